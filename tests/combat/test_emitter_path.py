"""An emitter's path within its effect, against closed forms."""

import numpy as np
import pytest
from combat.pictured import played, points_of

from motes import Arc, Circle, Curve, Emitter, EmitterPath, Line, Mask, Polygon, Range, Rect, World

SWING = Arc(radius=40, start=-90, sweep=180)


def swinging(**settings):
    path = EmitterPath(SWING, Curve(0, 1, ease="in"), turn=True)
    return Emitter(
        **{"path": path, "duration": 0.2, "rate": 200, "lifetime": 9, "angle": 0} | settings
    )


def on_swing(seconds):
    angles = np.radians(-90 + 180 * (seconds / 0.2) ** 2)
    return np.c_[np.cos(angles), np.sin(angles)] * 40


TIMES = np.arange(1, 41) / 200


@pytest.mark.parametrize("step", [1 / 240, 1 / 60, 1 / 7])
def test_each_birth_is_where_the_path_is_at_that_moment(step):
    world = World(step=step, engine="numpy")
    emitter = world.add(swinging(position=(100, 50)))
    world.step(round(0.3 / step))
    assert abs(points_of(emitter) - on_swing(TIMES) - (100, 50)).max() < 0.01
    assert abs(emitter.particles.rotation - 180 * (TIMES / 0.2) ** 2).max() < 0.01


def test_the_engines_agree_to_the_bit():
    worlds = [
        played(swinging(rate=40, inherit_velocity=0.5), 14, engine=engine)
        for engine in ("auto", "numpy", "python")
    ]
    assert len({points_of(world.emitters[0]).tobytes() for world in worlds}) == 1


def test_it_turns_flips_scales_and_seeks_with_its_effect():
    world = played(swinging(), 0, (100, 50), rotation=90, scale=2, flip_x=True, time_scale=0.5)
    world.playbacks[0].seek(0.25)
    x, y = (on_swing(TIMES) * (-2, 2)).T
    assert abs(points_of(world.emitters[0]) - np.c_[100 - y, 50 + x]).max() < 0.02


def test_per_pixel_counts_the_way_along_it():
    line = EmitterPath(Line((0, 0), (100, 0)), Curve(0, 1, ease="smooth"))
    world = played(swinging(path=line, rate=0, per_pixel=0.5, duration=1, delay=0.21), 80, (0, 0))
    x = world.emitters[0].particles.x
    assert len(x) in (49, 50) and abs(np.diff(x) - 2).max() < 0.1


def test_its_velocity_is_inherited():
    path = EmitterPath(Line((0, 0), (0, 100)))
    world = played(swinging(path=path, inherit_velocity=0.5, heading=90), 6)
    particles = world.emitters[0].particles
    assert np.allclose(particles.vx, -250, atol=0.1) and np.allclose(particles.vy, 0, atol=0.1)


def test_local_particles_ride_along_and_return_with_each_cycle():
    rider = swinging(space="local", rate=0, loop=True, shape=Line((5, 0), (5, 0)))
    world = played(rider, 0, (0, 0))
    (emitter,) = world.emitters
    emitter.emit(1)
    for step in range(1, 40):
        world.step()
        seconds = step % 12 / 60
        ahead = np.exp(1j * np.pi * (seconds / 0.2) ** 2) * 5
        assert abs(points_of(emitter) - on_swing(seconds) - (ahead.real, ahead.imag)).max() < 0.01


@pytest.mark.parametrize(
    ("shape", "progress", "point"),
    [
        (Line((0, 0), (10, 20)), 1.5, (10, 20)),
        (Circle((1, 2), 10), 1.25, (1, 12)),
        (Arc(radius=10, start=0, sweep=-180), 0.5, (0, -10)),
        (Rect(0, 0, 30, 10), 0.5, (30, 10)),
        (Polygon([(0, 0), (0, 4), (3, 4)], offset=(1, 1)), 0.5, (3, 5)),
        ([(0, 0), (10, 0), (10, 0), (10, 30)], 0.5, (10, 10)),
        ([(3, 4), (3, 4)], 0.5, (3, 4)),
    ],
)
def test_progress_is_a_share_of_the_length(shape, progress, point):
    assert EmitterPath(shape).point_at(progress) == pytest.approx(point, abs=1e-3)


def test_a_smooth_path_goes_through_its_points_without_corners():
    path = EmitterPath([(0, 0), (50, 0), (50, 50)], smooth=True)
    points = np.array([path.point_at(share) for share in np.linspace(0, 1, 101)])
    assert points[50] == pytest.approx((50, 0), abs=0.01)
    assert abs(np.diff(np.arctan2(*np.diff(points, axis=0).T))).max() < 0.2


def test_a_change_to_its_shape_takes_effect():
    world = played(swinging(path=EmitterPath(Line((0, 0), (10, 0)), 1.0), rate=0), 0, (0, 0))
    (emitter,) = world.emitters
    for x in (20, 30):
        emitter.path.shape.b = (x, 0)
        emitter.emit(1)
    assert emitter.particles.x.tolist() == [20, 30]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Emitter(path=EmitterPath(SWING)), "needs a duration"),
        (lambda: EmitterPath(Mask(["#"])), "list of points or one of Line"),
        (lambda: EmitterPath(Circle(radius=Range(1, 2))), "plain numbers"),
        (lambda: Emitter(path=SWING), "EmitterPath"),
    ],
)
def test_mistakes_are_named(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()


@pytest.mark.parametrize("duration", [0.01, 0.03, 0.5])
def test_a_quick_stroke_backward_gives_births_all_along_it(duration):
    path = EmitterPath(Line((0, 0), (100, 0)), Curve(1, 0, ease="out"))
    world = played(Emitter(path=path, duration=duration, per_pixel=1, lifetime=9), 40)
    assert len(world.emitters[0]) == pytest.approx(100, abs=1)


def test_a_repeating_progress_gives_no_births_for_its_jump_back():
    path = EmitterPath(Line((0, 0), (100, 0)), Curve(0, 1, seconds=0.21, repeat=True))
    world = played(Emitter(path=path, duration=0.63, per_pixel=1, lifetime=9), 40)
    assert len(world.emitters[0]) == pytest.approx(300, abs=1)
