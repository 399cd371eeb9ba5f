"""Finishing, playing, seeking and rewinding."""

import gc
import weakref

import numpy as np
import pytest

from motes import (
    Behavior,
    Burst,
    Canvas,
    Curve,
    Effect,
    Emitter,
    Param,
    Range,
    StandardParticle,
    Trail,
    World,
)
from motes.lowlevel import staged_code


class Splits(Behavior):
    child = Param(type=Emitter)

    def on_death(self, p):
        p.emit(self.child, 2)


def with_log(step, **params):
    world, times = World(step=step), []
    emitter = world.add(Emitter(on_finished=lambda _: times.append(world.time), **params))
    return world, emitter, times


def busy_effect():
    embers = Emitter(name="embers", speed=Range(0, 30), lifetime=0.3, inherit_velocity=0.5)
    return Effect(
        Emitter(
            name="sparks",
            rate=Curve(90, 20),
            duration=0.7,
            loop=True,
            bursts=[Burst(Range(2, 6), at=0.1, every=0.25)],
            speed=Range(0, 90),
            lifetime=Range(0.1, 0.5),
            gravity=(0, 90),
            trail=Trail(),
            behaviors=[Splits(embers)],
        )
    )


def state(emitters):
    return [getattr(e.particles, name).tobytes() for e in emitters for name in dir(e.particles)]


def test_a_short_one_shot_finishes_once():
    world, emitter, times = with_log(0.1, duration=0.01, burst=20, lifetime=0.95)
    world.step()
    assert len(emitter) == 20
    world.step(30)
    assert times == pytest.approx([1])


def test_emit_clears_finished():
    world, emitter, times = with_log(0.5, lifetime=5)
    counts = []
    for steps, burst in ((2, 10), (1, 10), (8, 0), (2, 0), (0, 1), (11, 0)):
        emitter.emit(burst)
        world.step(steps)
        counts.append((len(emitter), emitter.finished))
    assert counts == [(10, False), (20, False), (10, False), (0, True), (1, False), (0, True)]
    assert times == [6, 11.5]


def test_an_emitter_that_has_done_nothing_has_not_finished():
    world, emitter, times = with_log(0.5)
    world.step(3)
    assert (emitter.finished, times) == (False, [])


def test_stop_ends_births_only():
    world, emitter, times = with_log(0.01, rate=10)
    world.step(55)
    emitter.stop()
    world.step(90)
    assert (len(emitter), emitter.finished) == (1, False)
    world.step(155)
    assert times == pytest.approx([1.5])
    emitter.start()
    world.step(10)
    assert (len(emitter), emitter.finished) == (1, False)


def test_a_loop_is_not_finished_between_cycles():
    world, emitter, times = with_log(
        1 / 60, rate=30, delay=0.5, duration=0.2, lifetime=0.1, loop=True
    )
    polls = set()
    for _ in range(600):
        world.step()
        polls.add((len(emitter) > 0, emitter.finished))
    assert (polls, times) == ({(True, False), (False, False)}, [])


def test_finishing_waits_for_children():
    child = Emitter(lifetime=1)
    world, parent, times = with_log(0.25, burst=1, lifetime=0.5, behaviors=[Splits(child)])
    world.step(3)
    assert (len(parent), len(child), parent.finished) == (0, 2, False)
    world.step(9)
    assert times == [1.5]
    world.remove(parent)
    assert world.emitters == ()


def test_a_child_can_be_named_without_a_param(engine):
    child = Emitter()

    class Sheds(StandardParticle):
        def update(self, p, dt):
            if p.id == 1:
                p.emit(child, 2, spread=True)

    world = World(step=0.5, engine=engine)
    world.add(Emitter(Sheds)).emit(2, at=(7, 0))
    world.step()
    assert [(p.x, p.age) for p in child] == [(7, 0.25), (7, 0)]


def test_cycles_are_refused():
    a = Emitter(name="a")
    b = Emitter(name="b", behaviors=[Splits(a)])
    with pytest.raises(ValueError, match="a -> b -> a"):
        a.behaviors.append(Splits(b))
    with pytest.raises(ValueError, match="b -> b"):
        b.behaviors[0].child = b
    assert (a.behaviors, b.behaviors[0].child) == ([], a)


def test_an_effect_starts_fresh_in_an_old_world():
    world = World()
    world.step(1800)
    playback = world.play(Effect(Emitter(burst=1)))
    world.update(1 / 60)
    assert (playback.time, playback.finished) == (pytest.approx(1 / 60), False)
    assert playback.emitters[0].particles.age == pytest.approx(1 / 60)


def test_finished_effects_are_forgotten():
    world, ended = World(), []
    effect = Effect(Emitter(burst=3, lifetime=0.02, behaviors=[Splits(Emitter(lifetime=0.02))]))
    references = []
    for _ in range(1000):
        playback = world.play(effect, on_finished=lambda _: ended.append(1))
        references += map(weakref.ref, (playback, *playback.emitters))
        world.step()
    world.play(Effect(Emitter()))
    world.draw(Canvas(4, 4))
    world.step(5)
    assert playback.finished and playback.emitters[0].finished
    del playback
    gc.collect()
    assert (world.emitters, len(ended)) == ((), 1000)
    assert not any(reference() for reference in references)


def test_playing_copies_the_recipe():
    effect, world = busy_effect(), World()
    before = repr(effect)
    first, second = world.play(effect, at=(5, 5)), world.play(effect)
    first["embers"].speed = 1
    world.step(20)
    assert first["sparks"].behaviors[0].child is first["embers"]
    assert (repr(effect), len(effect["sparks"])) == (before, 0)
    assert second["embers"].speed == Range(0, 30)
    first.stop()
    world.step(60)
    assert world.emitters == second.emitters
    world.remove(second)
    assert len(world) == 0


@pytest.mark.parametrize("y_up", [False, True])
def test_position_rotation_and_scale(engine, y_up):
    flip = -1 if y_up else 1
    jet = Emitter(position=(10, 0), burst=1, angle=0, speed=20, gravity=(0, 8), size=3, lifetime=9)
    world = World(step=0.5, y_up=y_up, engine=engine)
    playback = world.play(Effect(jet), at=(100, 50), rotation=90, scale=2)
    (emitter,) = playback.emitters
    world.step(2)
    (particle,) = emitter
    assert (emitter.position, emitter.heading) == ((100, 70), 90)
    assert (particle.position, particle.velocity) == ((100, 110 + 8 * flip), (0, 40 + 16 * flip))
    assert (particle.size, particle.rotation) == (6, 90)
    playback.scale = 1
    assert next(iter(emitter)).position == (100, 80 + 4 * flip)
    playback.position, playback.rotation = (0, 7), 180
    emitter.clear()
    emitter.emit(1)
    emitter.emit(1, at=(3, 4), vx=0, vy=5)
    assert [(p.position, p.velocity) for p in emitter] == [((-10, 7), (-20, 0)), ((3, 4), (0, 5))]


def test_seeking_equals_having_played(engine):
    world = World(seed=2, engine=engine, step=0.05)
    playback, bystander = world.play(busy_effect(), at=(9, 9)), world.add(Emitter(rate=20))
    world.step(8)
    early = state(playback.emitters)
    world.step(8)
    late, order, others = state(playback.emitters), world.emitters, state([bystander])
    playback.seek(0.4)
    assert (state(playback.emitters), playback.time) == (early, pytest.approx(0.4))
    assert (world.emitters, state([bystander])) == (order, others)
    world.step(8)
    assert state(playback.emitters) == late
    playback.seek(0)
    playback.seek(0.8)
    assert state(playback.emitters) == late


def test_a_finished_effect_can_be_sought_back():
    world = World()
    playback = world.play(Effect(Emitter(burst=4)))
    world.step(70)
    playback.seek(0.5)
    assert (len(world), playback.finished) == (4, False)
    playback.seek(5)
    world.step()
    assert (world.emitters, playback.finished) == ((), True)


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_restoring_replays_the_same_bytes(engine):
    world, ticks = World(seed=3, engine=engine), []
    held = world.add(busy_effect().emitters[0])
    playback = world.play(busy_effect())
    world.clock.schedule_interval(lambda dt: ticks.append(world.time), 0.2)
    world.update(0.21)
    held.position = (40, 0)
    snapshot, before = world.snapshot(), repr(held)

    def run_on():
        ticks.clear()
        world.update(0.24)
        held.behaviors[0].child.speed, held.alpha, held.trail = 3, Curve(1, 0), None
        playback.scale = 2
        world.play(busy_effect(), at=(30, 30))
        world.update(0.21)
        world.draw(canvas := Canvas(64, 64))
        result = state(world.emitters), canvas.to_array().tobytes(), world.time, list(ticks)
        world.remove(held)
        playback.stop()
        world.step(70)
        return result

    first = run_on()
    for _ in range(2):
        world.restore(snapshot)
        assert (repr(held), playback.finished, playback.scale) == (before, False, 1)
        assert run_on() == first
    with pytest.raises(ValueError, match="another world"):
        World().restore(snapshot)


def test_warming_up_compiles_all_and_changes_nothing():
    def played(warm):
        world, canvas = World(seed=1), Canvas(8, 8)
        if warm:
            world.warm_up(busy_effect(), target=canvas)
        lookups = staged_code.cache_info()
        playback = world.play(busy_effect())
        world.step(60)
        return state(playback.emitters), staged_code.cache_info() == lookups

    (cold, cold_was_ready), (warm, warm_was_ready) = played(False), played(True)
    assert (cold_was_ready, warm_was_ready) == (False, True)
    assert np.array_equal(cold, warm)
