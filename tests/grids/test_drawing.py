"""Grids on pixels in memory. `tests/gl/test_grids.py` compares OpenGL with these."""

import numpy as np
import pygame
import pytest

from motes import Bloom, Camera, Canvas, Emitter, Gradient, Grid, World


def picture(world, size=(40, 24), camera=None, **options):
    canvas = Canvas(*size, "black")
    world.draw(canvas, camera, **options)
    return canvas.to_array()[..., :3].astype(int)


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_levels_span_the_gradient_and_cells_follow_the_camera(engine):
    world = World(engine=engine)
    color = Gradient("red", "lime", "blue")
    grid = world.add(Grid(10, 2, 2, position=(3, 1), color=color, levels=(10, 30), smooth=False))
    grid.array[0, :6] = -5, 10, 20, 25, 99, 0
    grid.array[0, 8] = np.nan
    pixels = picture(world, camera=Camera((1, 0), 2))
    expected = [(255, 0, 0), (255, 0, 0), (0, 255, 0), (0, 128, 128), (0, 0, 255), (255, 0, 0)]
    assert abs(pixels[2:6, 4:28] - np.repeat(expected, 4, axis=0)).max() <= 2
    assert not (pixels[:2].any() or pixels[10:].any() or pixels[:, :4].any())
    grid.color = None
    assert not picture(world).any()


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("edges", ["closed", "wrap"])
def test_a_smooth_grid_shows_what_at_reads(edges, y_up):
    world = World(y_up=y_up)
    grid = world.add(Grid(9, 5, 4, position=(2, 1), color="white", edges=edges))
    grid.array = np.random.default_rng(1).random((5, 9))
    rows = [24 - y if y_up else y for y in np.arange(24) + 0.5]
    expected = [[255 * grid.at((x + 0.5, y), smooth=True) for x in range(40)] for y in rows]
    assert abs(picture(world)[..., 0] - expected)[3:21, 2:38].max() <= 1


@pytest.mark.parametrize(
    ("blend", "color", "zoom", "target"),
    [
        ("alpha", Gradient("navy", "gold"), 1, lambda: pygame.Surface((45, 20))),
        ("alpha", "gold", 2.3, lambda: pygame.Surface((45, 20), pygame.SRCALPHA)),
        ("add", "gold", 0.6, lambda: Canvas(45, 20, "teal")),
        ("multiply", "gold", 1.1, lambda: Canvas(45, 20, "teal", hdr=True)),
    ],
)
def test_machine_code_and_numpy_give_the_same_pixels(blend, color, zoom, target):
    def drawn(engine):
        world, surface = World(engine=engine, threads=3), target()
        grid = world.add(Grid(61, 33, color=color, blend=blend, edges="wrap"))
        grid.array = np.random.default_rng(1).normal(0.4, 0.5, (33, 61))
        if isinstance(surface, pygame.Surface):
            surface.fill((9, 80, 30, 120))
            surface.set_clip((2, 3, 41, 15))
        world.draw(surface, Camera((7.3, -6), zoom))
        return (
            surface.to_array().tobytes()
            if isinstance(surface, Canvas)
            else surface.get_buffer().raw
        )

    assert drawn("native") == drawn("numpy")


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_a_grid_lies_under_the_emitters_of_its_layer(engine):
    world = World(engine=engine)
    for layer in (0, 1):
        square = {"image": "square", "size": 8, "speed": 0, "burst": 1, "color": "red"}
        world.add(Emitter(**square, position=(10 + 20 * layer, 10), layer=layer))
    grid = world.add(Grid(40, 24, color=Gradient("blue", "blue")))

    def reds(**options):
        pixels = picture(world, **options)
        return [pixels[10, x, 0] > 200 for x in (10, 30)], pixels[22, 20, 2] == 255

    assert reds() == ([True, True], True)
    grid.layer = 1
    assert reds() == reds(filters=[Bloom(0)]) == ([False, True], True)
    assert reds(layers=0) == ([True, False], False)
    grid.layer = 2
    assert reds() == ([False, False], True)
    with pytest.raises(TypeError, match="needs a target"):
        world.draw(layers=2)


def test_a_playback_draws_its_own_grid_and_not_the_worlds():
    from grids.scenes import Forage

    world = World()
    world.add(Grid(40, 24, color=Gradient("blue", "blue")))
    own = Grid(4, 4, color=Gradient("lime", "lime"))
    playback = world.play(Emitter(rate=1, behaviors=[Forage(own)]), (20, 8), scale=2, flip_x=True)
    playback.draw(canvas := Canvas(40, 24, "black"))
    expected = np.zeros((24, 40, 3))
    expected[8:16, 12:20, 1] = 255
    assert np.array_equal(canvas.to_array()[..., :3], expected)
