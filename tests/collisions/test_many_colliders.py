"""Many separate colliders, which act as the rows of one."""

import numpy as np
import pytest
from collisions.scenes import launch, points, velocities

from motes import Bounce, Circle, Emitter, Kill, Line, Polygon, Range, Rect, World
from motes.engines._numpy import NumpyEngine


def platforms(count, **options):
    return [Bounce(Rect(20 * index, 100, 10, 5), **options) for index in range(count)]


def above(count):
    return [(20 * index + 5, 90) for index in range(count)]


def test_each_keeps_its_own_numbers_and_they_can_be_changed():
    behaviors = [Bounce(each.shape, k / 10, radius=k / 2) for k, each in enumerate(platforms(8))]
    heard = []
    world, balls = launch(behaviors, above(8), (0, 100), on_contact=heard.extend)
    world.step()
    behaviors[0].restitution, behaviors[1].shape.y = 2, 500
    behaviors[2].shape = Polygon([(40, 100), (50, 100), (45, 120)])
    world.step(9)
    assert velocities(balls)[:, 1] == pytest.approx([-200, 100, -20, -30, -40, -50, -60, -70])
    assert sorted(event.id for event in heard) == [0, 2, 3, 4, 5, 6, 7]
    assert all(e.target is None and e.point.y == pytest.approx(100, abs=0.01) for e in heard)
    assert list(balls.behaviors) == behaviors


@pytest.mark.parametrize("written", ["behaviours", "list"])
def test_adding_one_compiles_nothing(written, monkeypatch):
    shapes = [each.shape for each in platforms(50)]
    behaviors = [Bounce(shapes)] if written == "list" else [Bounce(each) for each in shapes]
    world, balls = launch(behaviors, [(-50, 80), (-100, 80)], (0, 600))
    world.step()
    monkeypatch.setattr(NumpyEngine, "compile", None)
    for new in (Circle((-50, 105), 10), Line((-110, 95), (-90, 95))):
        shapes.append(new) if written == "list" else balls.behaviors.append(Bounce(new))
    world.step()
    assert velocities(balls)[:, 1] == pytest.approx([-600, -600])


def test_a_shared_range_and_other_colliders_still_act():
    behaviors = [Kill(Rect(0, 95, 10, 1)), *platforms(6, restitution=Range(0.2, 0.8))]
    world, balls = launch(behaviors, above(6), (0, 100))
    world.step(10)
    speeds = -velocities(balls)[:, 1]
    assert balls.particles.id.tolist() == [1, 2, 3, 4, 5]
    assert ((speeds > 20) & (speeds < 80)).all()
    assert len(set(speeds)) == 5


def test_a_moved_one_pushes_however_many_there_are():
    behaviors = platforms(6, restitution=0)
    world, balls = launch(behaviors, (5, 100), gravity=(0, 900))
    for lift in range(1, 6):
        world.step()
        behaviors[0].shape.y = 100 - 30 * lift
        if lift in (2, 3):  # down to four, which have code of their own
            balls.behaviors.pop()
        world.step()
        if lift != 3:
            assert points(balls)[0, 1] == pytest.approx(100 - 30 * lift, abs=0.01)
        balls.particles.y = 100 - 30 * lift


def test_each_copy_has_its_own_and_relative_ones_go_with_it():
    drop = Emitter(
        burst=1, lifetime=9, angle=90, speed=600, behaviors=platforms(6, relative=True, radius=1)
    )
    world = World(engine="numpy")
    first, second = (world.play(drop, at=(x, 0), rotation=90).emitters[0] for x in (500, 900))
    second.behaviors[0].shape.y = 1000
    world.step(15)
    assert np.vstack([velocities(first), velocities(second)]) == pytest.approx(
        np.array([(600, 0), (-600, 0)]), abs=0.01
    )
    assert drop.behaviors[0].shape.y == 100
