"""Motion and ageing, against closed forms."""

import numpy as np
import pytest

from motes import Behavior, Curve, Emitter, Param, Particle, Range, StandardParticle, World


def reference_burst(engine="auto", count=200):
    world = World(seed=7, engine=engine)
    emitter = world.add(
        Emitter(speed=Range(0, 300), gravity=(0, 180), lifetime=2, alpha=Curve(1, 0.06))
    )
    emitter.emit(count, at=(640, 360))
    return world, emitter


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_the_reference_burst_follows_its_parabolas(engine):
    world, emitter = reference_burst(engine)
    vx, vy = emitter.particles.vx.astype(float), emitter.particles.vy.astype(float)
    assert 290 < np.hypot(vx, vy).max() <= 300.001
    assert np.histogram(np.arctan2(vy, vx), 8, (-np.pi, np.pi))[0].min() > 10
    for step in range(1, 120):
        world.step()
        t, particles = step / 60, emitter.particles
        assert np.abs(particles.x - (640 + vx * t)).max() < 0.01
        assert np.abs(particles.y - (360 + vy * t + 90 * t * t)).max() < 0.01
        assert particles.alpha == pytest.approx(1 - 0.47 * t, abs=1e-6)
    world.step()
    assert len(emitter) == 0


def test_the_frame_rate_does_not_change_a_byte():
    def after_a_second(fps):
        world, emitter = reference_burst()
        emitter.rate = 77
        for _ in range(fps):
            world.update(1 / fps)
        assert world.time == pytest.approx(1)
        return [getattr(emitter.particles, name).tobytes() for name in dir(emitter.particles)]

    assert after_a_second(30) == after_a_second(60) == after_a_second(144)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_the_step_length_does_not_change_the_motion(engine, fps):
    world = World(step=1 / fps, engine=engine)
    emitter = world.add(Emitter(burst=1, angle=0, speed=100, alpha=Curve(1, 0), spin=90))
    world.step(fps // 2)
    (particle,) = emitter
    assert (particle.x, particle.alpha, particle.rotation) == pytest.approx((50, 0.5, 45), abs=1e-3)


class Push(Behavior):
    by = Param((0, 0))

    def update(self, p, dt):
        p.accelerate(self.by)


class PushedFirst(StandardParticle):
    def update(self, p, dt):
        p.accelerate(0, 180)
        super().update(p, dt)


@pytest.mark.parametrize("step", [1 / 240, 1 / 60, 0.5])
@pytest.mark.parametrize("drag", [1e-4, 0.4, 3, 40])
@pytest.mark.parametrize("params", [{"gravity": (0, 180)}, {"behaviors": [Push((0, 180))]}])
def test_drag_with_acceleration_is_exact(step, drag, params):
    world = World(step=step)
    emitter = world.add(Emitter(burst=1, lifetime=9, angle=0, speed=200, drag=drag, **params))
    world.step(round(1 / step))
    (particle,), reach = emitter, -np.expm1(-drag) / drag
    assert particle.position == pytest.approx((200 * reach, 180 * (1 - reach) / drag), abs=5e-3)
    assert particle.velocity == pytest.approx((200 * np.exp(-drag), 180 * reach), abs=5e-3)


def test_accelerating_before_the_move_is_exact_too(engine):
    world = World(step=0.25, engine=engine)
    emitter = world.add(Emitter(PushedFirst, burst=1, lifetime=9))
    world.step(4)
    assert (emitter.particles.y[0], emitter.particles.vy[0]) == (90, 180)


def test_the_base_kind_does_not_move(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(Particle))
    emitter.emit(1, at=(3, 4), vx=100)
    world.step(3)
    assert next(iter(emitter)).position == (3, 4)


def test_updates_of_uneven_length():
    world = World()
    emitter = world.add(Emitter(position=(10, 0), burst=1, angle=0, speed=80))
    reached = []
    for dt in (0.1, 0.25, 0.15):
        world.update(dt)
        reached.append(emitter.particles.x[0])
    assert reached == pytest.approx([18, 38, 50], abs=1e-3)


@pytest.mark.parametrize(("lifetime", "steps"), [(2, 120), (0.1, 6), (0.101, 7), (700, 42_000)])
def test_a_life_is_counted_not_summed(lifetime, steps):
    world = World()
    emitter = world.add(Emitter(burst=1, lifetime=lifetime))
    world.step(steps - 1)
    assert len(emitter) == 1
    world.step()
    assert len(emitter) == 0


def test_no_lifetime_lives_on(engine):
    world = World(step=100, engine=engine)
    emitter = world.add(Emitter(burst=1, lifetime=None, size=Curve(0, 8, seconds=400)))
    world.step(3)
    assert [(p.age, p.size, p.lifetime) for p in emitter] == [(300, 6, np.inf)]


def test_mass_death_skips_no_survivor():
    world = World(seed=1)
    emitter = world.add(Emitter(angle=0, speed=60))
    doomed = np.random.default_rng(0).permutation(20_000) < 10_000
    emitter.emit(20_000, lifetime=np.where(doomed, 0.01, 5))
    world.step()
    assert np.array_equal(emitter.particles.id, np.flatnonzero(~doomed))
    assert emitter.particles.x == pytest.approx(1)


def test_the_order_of_a_step():
    calls = []

    def logging(base, label):
        def method(name):
            return lambda self, p, *dt: calls.append(
                (label, name, *map(float, (p.age, p.size, *dt)))
            )

        return type(label, (base,), {n: method(n) for n in ("spawn", "update", "collide")})

    world = World(step=1, engine="python")
    behaviors = [logging(Behavior, "b")()]
    size = Curve(0, 8, seconds=2)
    emitter = world.add(Emitter(logging(Particle, "k"), behaviors=behaviors, size=size, lifetime=9))
    emitter.emit(1)
    emitter.rate = 4 / 3
    world.step()

    def stages(age, size, dt):
        return [(who, what, age, size, dt) for what in ("update", "collide") for who in "kb"]

    spawns = [("k", "spawn", 0, 0), ("b", "spawn", 0, 0)]
    assert calls == spawns + stages(1, 4, 1) + spawns + stages(0.25, 1, 0.25)
