"""Colliders that turn."""

from types import SimpleNamespace

import numpy as np
import pytest
from collisions.scenes import launch, points

from motes import Bounce, Effect, Emitter, Kill, Line, Polyline, Rect, Vec2, World

RESTING = [(x, -0.01) for x in np.linspace(-190, 190, 50)]


def heights(balls, degrees):
    """Above a floor through the origin."""
    return points(balls) @ Vec2(0, -1).rotate(degrees)


@pytest.mark.parametrize("degrees", [10, -40])
@pytest.mark.parametrize(
    "floor",
    [
        Line((-900, 0), (900, 0)),
        Polyline([(-900, 0), (3, 0), (900, 0)]),
        Rect(-900, 0, 1800, 0),
        [Line((-900, 0), (0, 0)), Line((0, 0), (900, 0))],
    ],
    ids=["line", "polyline", "rect", "list"],
)
def test_none_falls_through_a_floor_that_turns_with_its_emitter(floor, degrees):
    world, balls = launch([Bounce(floor, 0, relative=True)], RESTING, gravity=(0, 900))
    world.step(2)
    for step in range(1, 31):
        balls.heading = degrees * step / 30
        world.step()
    assert heights(balls, degrees).min() > 0


@pytest.mark.parametrize("way", ["line", "list", "sprite"])
def test_none_falls_through_a_floor_that_is_turned(way):
    line = Line((-900, 0), (900, 0))
    plank = SimpleNamespace(center_x=0, center_y=0, width=1800, height=0, angle=0)
    floor = {"line": line, "list": [line], "sprite": [plank]}[way]
    world, balls = launch([Bounce(floor, 0)], RESTING, gravity=(0, 900))
    world.step()
    for degrees in range(2, 32, 2):
        line.a, line.b = Vec2.from_angle(degrees, -900), Vec2.from_angle(degrees, 700)
        plank.angle = -degrees
        world.update(2 / 60)
    assert heights(balls, 30).min() > 0


@pytest.mark.parametrize("held", [lambda line: line, lambda line: [line]], ids=["lone", "list"])
@pytest.mark.parametrize("flip_x", [False, True])
def test_a_swung_blade_cuts_what_it_passes(held, flip_x):
    world = World(engine="numpy")
    recipe = Emitter(lifetime=9, burst=1, behaviors=[Kill(held(Line((0, 0), (100, 0))))])
    motes = world.play(Effect(recipe), at=(500, 500), flip_x=flip_x).emitters[0]
    shape = motes.behaviors[0].shape
    blade = shape if isinstance(shape, Line) else shape[0]
    bearings = np.arange(-25, 200, 10)
    motes.emit(len(bearings), at=[Vec2.from_angle(each, 80) for each in bearings.tolist()])
    world.step()
    for degrees in range(20, 140, 20):
        blade.b = Vec2.from_angle(degrees, 100)
        world.step()
    assert bearings[motes.particles.id[1:] - 1].tolist() == [b for b in bearings if not 0 < b < 120]
