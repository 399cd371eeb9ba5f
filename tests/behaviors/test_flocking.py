import numpy as np
import pytest
from behaviors.running import STEPS, positions, run, scatter, start, velocities
from pytest import approx

from motes import Flock


def headings(count):
    return np.exp(2j * np.pi * np.random.default_rng(2).random(count))


def gaps(emitter):
    points = positions(emitter)
    return np.sort(abs(points[:, None] - points))[:, 1]


def test_each_rule_alone(engine):
    def pair(*weights, **options):
        flock = Flock(40, *weights, speed=None)
        return run(flock, points=[0, 10], seconds=0.2, engine=engine, **options)

    assert gaps(pair(1, 0, 0))[0] > 15
    assert gaps(pair(0, 0, 1))[0] == approx(10 * np.cos(8**0.5 * 0.2), abs=0.01)
    assert velocities(pair(0, 1, 0, velocity=[10j, 0])) == approx([6j, 4j], abs=0.1)


@pytest.mark.parametrize("step", STEPS)
def test_a_jumble_becomes_a_spaced_flock_at_cruising_speed(step):
    birds = run(
        Flock(), points=scatter(150, 150), velocity=50 * headings(150), seconds=5, step=step
    )
    points, moving = positions(birds), velocities(birds)
    nearest = np.argsort(abs(points[:, None] - points))[:, 1]
    assert np.median(abs(moving - moving[nearest])) < 10
    assert np.median(abs(moving)) == approx(120, rel=0.05)
    assert 8 < np.median(gaps(birds)) < 25


def test_a_burst_on_one_spot_comes_apart():
    birds = run(Flock(speed=None), points=np.zeros(200), seconds=3)
    assert len(birds) == 200
    assert gaps(birds).min() > 3


def test_a_crowd_over_the_limit_does_not_drift():
    points = scatter(5000, 300)
    birds = run(Flock(limit=4, speed=None), points=points, seconds=0.5)
    moved = positions(birds) - points
    assert abs(moved.mean()) < 0.1 * abs(moved).mean()


def test_rewinding_gives_the_same_flock():
    world, birds = start(Flock(), points=scatter(300, 200), velocity=headings(300))
    world.step(5)
    snapshot = world.snapshot()
    world.step(20)
    first = positions(birds)
    world.restore(snapshot)
    world.step(20)
    assert positions(birds).tolist() == first.tolist()
