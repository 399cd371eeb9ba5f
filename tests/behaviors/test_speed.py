import numpy as np
import pytest
from behaviors.running import STEPS, positions, run, start, velocities
from pytest import approx

from motes import Curve, MaxSpeed, Seek, SpeedOverLife


@pytest.mark.parametrize("step", STEPS)
def test_seek_accelerates_evenly(step):
    emitter = run(Seek((3000, 4000), 720), step=step)
    assert positions(emitter) == approx([360 * (0.6 + 0.8j)], abs=1e-2)


def test_a_limited_seeker_never_moves_further_than_the_limit(engine):
    seek = Seek((500, 0), 720)
    world, emitter = start(seek, MaxSpeed(300), velocity=5000j, engine=engine)
    path = [positions(emitter)[0]]
    for k in range(120):
        seek.target = (500, 0) if k < 60 else (0, 900)
        world.step()
        path.append(positions(emitter)[0])
        assert abs(velocities(emitter)) <= 300.001
    assert abs(np.diff(path)).max() == approx(5, abs=1e-3)


@pytest.mark.parametrize("step", STEPS)
def test_reaching_the_limit_takes_the_same_distance_at_any_step(step):
    emitter = run(Seek((9000, 0), 720), MaxSpeed(300), step=step)
    assert positions(emitter) == approx([300 - 300**2 / 1440], abs=0.11)


def test_max_speed_leaves_slower_particles_alone():
    options = {"velocity": 30 + 7j, "gravity": (0, 50), "drag": 1}
    assert positions(run(MaxSpeed(300), **options)) == positions(run(**options))


@pytest.mark.parametrize("step", STEPS)
def test_speed_over_life_is_the_integral_and_survives_a_stop(step):
    emitter = run(SpeedOverLife(Curve(1, 0, 0, 3, seconds=1.5)), velocity=60j, seconds=2, step=step)
    assert positions(emitter) == approx([60j * (0.25 + 0.75 + 1.5)], abs=1e-2)
    assert velocities(emitter) == approx([60j])


@pytest.mark.parametrize("halt", [MaxSpeed(0), SpeedOverLife(0)])
def test_a_local_emitter_still_carries_halted_particles(halt):
    world, emitter = start(halt, velocity=100, space="local")
    world.step()
    emitter.position = (0, 50)
    world.step()
    assert positions(emitter) == approx([50j], abs=1e-4)
