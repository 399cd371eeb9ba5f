"""`p.at` and `p.every`, and values that are read at the moment of a birth."""

import numpy as np
import pytest

from motes import (
    Behavior,
    Burst,
    Circle,
    Curve,
    Emitter,
    Fan,
    Field,
    Param,
    PerCycle,
    Range,
    StandardParticle,
    TraceError,
    World,
)


class Alarm(StandardParticle):
    time = Param(0.5)
    rings = Field(0)
    rang_at = Field(-1.0)
    ticks = Field(0)

    def update(self, p, dt):
        if p.at(self.time):
            p.rings += 1
            p.rang_at = p.age
        p.ticks += p.every(0.1)


@pytest.mark.parametrize("fps", [20, 60, 144])
@pytest.mark.parametrize("time", [0, 0.5, 0.503, Range(0, 0.9)])
def test_at_is_true_in_exactly_one_step(fps, time):
    world = World(step=1 / fps, engine="numpy")
    emitter = world.add(Emitter(Alarm, time=time, lifetime=None, rate=fps * 3.5, duration=0.5))
    emitter.emit(20)
    world.step(fps * 2)
    particles = emitter.particles
    assert len(particles) > 50 and (particles.rings == 1).all()
    if not isinstance(time, Range):
        late = particles.rang_at - time
        assert late.min() > -1e-4 and late.max() < 1 / fps + 1e-6


def test_a_time_on_a_step_is_met_in_that_step(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(Alarm, burst=1, lifetime=None))
    seen = []
    for _ in range(61):
        world.step()
        seen.append((emitter.particles.rings[0], emitter.particles.ticks[0]))
    assert seen == [(step >= 30, step // 6) for step in range(1, 62)]


def test_a_particle_sees_its_own_lifetime_come():
    class Last(Behavior):
        def update(self, p, dt):
            if p.at(p.lifetime):
                p.emit(child)

    child = Emitter(lifetime=None)
    world = World(engine="numpy")
    world.add(Emitter(burst=200, lifetime=Range(0.1, 0.4), behaviors=[Last()]))
    world.step(30)
    assert len(child) == 200


@pytest.mark.parametrize("seconds", [0, -1, "1"])
def test_every_refuses_what_is_no_interval(seconds):
    class Odd(Behavior):
        def update(self, p, dt):
            p.kill(p.every(seconds))

    with pytest.raises(TraceError, match=r"test_moments.*p\.every takes a time"):
        World(engine="numpy").add(Emitter(behaviors=[Odd()]))


def test_fields_keep_the_names_of_new_members():
    class Old(Behavior):
        at, every, midpoint, teleport, split = (Field(float(n)) for n in range(5))

        def update(self, p, dt):
            p.x = p.at + p.every + p.midpoint + p.teleport + p.split

    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=1, behaviors=[Old()]))
    world.step()
    assert emitter.particles.x[0] == 10


def fanned(engine="numpy", angle=Curve(-80, 80), steps=40, **settings):  # noqa: B008
    world = World(seed=1, engine=engine)
    fan = Fan(PerCycle(angle))
    emitter = world.add(Emitter(lifetime=None, behaviors=[fan], **settings))
    world.step(steps)
    return emitter.particles.rotation


def test_each_birth_reads_a_curve_at_its_own_time(engine):
    angles = fanned(engine, steps=20, rate=400, duration=0.3)
    assert angles == pytest.approx(np.linspace(-80, 80, 121)[1:], abs=0.01)


@pytest.mark.parametrize("duration", [0.3, 0.255, 0.005])
def test_the_last_births_of_a_loop_read_their_own_cycle(duration):
    angles = fanned(rate=400, duration=duration, loop=True)
    each = round(duration * 400)
    expected = np.resize(np.linspace(-80, 80, each + 1)[1:], len(angles))
    assert len(angles) == 266 and angles == pytest.approx(expected, abs=0.05)


def test_a_cycle_draws_once_for_all_of_its_births():
    angles = fanned(angle=Range(0, 360), rate=400, duration=0.11, loop=True)[:220].reshape(5, 44)
    assert (angles == angles[:, :1]).all() and len(set(angles[:, 0])) == 5


def test_bursts_within_a_step_read_the_curve_at_their_times():
    angles = fanned(bursts=[Burst(1, every=0.004)], duration=0.2)
    assert angles == pytest.approx(np.linspace(-80, 80, 51)[:-1], abs=0.01)


def launches(emitter):
    World(seed=1, engine="numpy").add(emitter).emit(20)
    return emitter.particles.vx.tolist()


@pytest.mark.parametrize("angle", [{}, {"angle": 0}, {"angle": 30}, {"angle": Range(0, 360)}])
@pytest.mark.parametrize("on", [True, False])
def test_setting_along_normal_equals_the_keyword(angle, on):
    settings = {"shape": Circle((0, 0), 9), "speed": 5, **angle}
    changed = Emitter(along_normal=not on, **settings).copy()
    changed.along_normal = on
    assert launches(changed) == launches(Emitter(along_normal=on, **settings))
