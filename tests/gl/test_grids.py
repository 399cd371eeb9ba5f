"""OpenGL draws grids as the CPU does."""

import numpy as np
import pytest
from gl.pictures import error_between, on_canvas, on_framebuffer, spray, world_of

from motes import Camera, Gradient, Grid, World

LOOKS = {
    "opaque": {"color": Gradient("navy", "gold", "white"), "levels": (1, -0.2)},
    "squares": {"smooth": False, "layer": 1},
    "wrapped": {"edges": "wrap", "cell": 11},
    **{blend: {"blend": blend} for blend in ("add", "multiply", "screen")},
}


def noise(**look):
    grid = Grid(13, 9, **{"cell": 8, "position": (20, 10), "color": "orange", **look})
    grid.array = np.random.default_rng(1).normal(0.5, 0.4, (9, 13))
    return grid


@pytest.mark.parametrize("look", LOOKS)
def test_each_look_among_particles(framebuffer, look):
    world = world_of(spray(layer=-1), spray(layer=1, position=(40, 30)))
    plain = on_canvas(world)
    world.add(noise(**LOOKS[look]))
    assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 0.2
    assert error_between(plain, on_canvas(world)) > 3


@pytest.mark.parametrize("y_up", [False, True])
def test_grids_alone_through_a_camera(framebuffer, y_up):
    world, camera = World(y_up=y_up), Camera((12, 4), 1.5)
    world.add(noise())
    world.add(Grid(2, 1, 20, color=Gradient("red", "lime"))).array = [0, 1]
    drawn = on_framebuffer(world, framebuffer, camera)
    assert error_between(drawn, on_canvas(world, camera=camera)) < 0.2
