"""Changing a world while it runs, from game code and from callbacks."""

import pickle

import numpy as np
import pytest

from motes import (
    Behavior,
    Bounce,
    Circle,
    Curve,
    Effect,
    Emitter,
    Field,
    Param,
    Range,
    StandardParticle,
    SubEmitter,
    Vec2,
    World,
)


def test_moving_then_emitting_in_local_space(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(space="local", burst=1))
    world.step()
    emitter.position = (100, 0)
    emitter.emit(1)
    emitter.emit(1, at=(100, 5))
    world.step()
    assert [p.position for p in emitter] == [(100, 0), (100, 0), (100, 5)]


def test_moves_from_a_timer_are_the_same_at_any_frame_rate():
    def run(fps):
        world = World(seed=1)
        emitter = world.add(Emitter(rate=120, lifetime=9))
        world.clock.schedule(lambda dt: setattr(emitter, "position", (world.time * 600, 0)))
        for _ in range(fps):
            world.update(1 / fps)
        return emitter.particles.x.tolist()

    assert run(15) == run(60) == run(144)


def test_pausing_from_a_timer_stops_at_once():
    world = World(step=0.01)
    world.clock.schedule_once(lambda dt: setattr(world, "paused", True), 0.03)
    world.update(0.2)
    assert world.time == pytest.approx(0.03)


def test_emitting_from_the_last_death_keeps_an_effect_alive():
    def revive(deaths):
        if deaths.id[0] < 2:
            playback.emitters[0].emit(1)

    world, ends = World(step=0.5, y_up=True), []
    recipe = Emitter(burst=1, on_death=revive, on_finished=lambda e: ends.append(e.position))
    playback = world.play(Effect(recipe), at=(1, 2), on_finished=lambda _: ends.append(world.time))
    world.step(9)
    assert ends == [(1, 2), 3]


@pytest.mark.parametrize("action", ["snapshot", "restore"])
def test_the_clock_stays_in_step_through_a_callback_that_rewinds(action):
    world, fired, saved = World(step=0.1), [], []

    def act(deaths):
        if len(saved) == 1:
            saved.append(world.snapshot() if action == "snapshot" else world.restore(saved[0]))

    world.add(Emitter(burst=1, lifetime=0.2, on_death=act))
    world.clock.schedule_once(lambda dt: fired.append(world.time), 0.5)
    saved.append(world.snapshot())
    world.step(3)
    if action == "snapshot":
        world.restore(saved[1])
    world.step(9)
    assert fired == pytest.approx([0.5])


class Tally(Behavior):
    by = Param(1)
    total = Field(0.0)

    def update(self, p, dt):
        p.total += self.by
        p.x = p.total


def test_private_fields_stay_with_their_behaviour(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(burst=1, behaviors=[Tally(1000), Tally(10), Tally(1)]))
    seen = []
    for change in (lambda b: b.pop(0), lambda b: b.reverse(), lambda b: b.append(Tally(7))):
        world.step()
        change(emitter.behaviors)
        world.step()
        seen.append(emitter.particles.x[0])
    assert seen == [2, 40, 7]


def test_a_height_given_at_birth_outlives_the_parameter(engine):
    class Measure(Behavior):
        def update(self, p, dt):
            p.y = p.height

    world = World(engine=engine)
    emitter = world.add(Emitter(burst=1, height=9))
    emitter.height = None
    emitter.emit(1)
    emitter.behaviors.append(Measure())
    world.step()
    assert emitter.particles.y.tolist() == [9, -1]


def test_prewarming_leaves_a_child_of_the_world_alone():
    world = World()
    child = world.add(Emitter(burst=3))
    world.add(Emitter(rate=10, prewarm=2, behaviors=[SubEmitter(child)]))
    assert child.particles.id[:3].tolist() == [0, 1, 2]


def test_a_child_of_two_prewarmed_parents_ages_once():
    child = Emitter(lifetime=9)
    parents = [
        Emitter(burst=1, lifetime=0.5, prewarm=2, behaviors=[SubEmitter(child)]) for _ in "ab"
    ]
    playback = World().play(Effect(*parents))
    assert playback.emitters[1].particles.age == pytest.approx([1.5, 1.5])


def test_a_replaced_child_leaves_when_it_is_empty():
    world, link = World(step=0.25), SubEmitter(Emitter(), on="birth")
    parent = world.add(Emitter(behaviors=[link]))
    for _ in range(20):
        parent.emit(1)
        link.child = Emitter(behaviors=[SubEmitter(Emitter(lifetime=0.25))])
        world.step()
        assert len(world.emitters) < 16
    world.step(12)
    assert world.emitters == (parent, link.child, link.child.behaviors[0].child)


@pytest.mark.parametrize("recipe", [Effect(), Effect(Emitter(rate=9))])
def test_an_effect_with_nothing_left_to_do_is_forgotten(recipe):
    world, ends = World(), []
    playback = world.play(recipe, on_finished=ends.append)
    playback.emitters[0].reset()
    world.step(2)
    assert (ends, world.emitters) == ([playback], ())


class Owned(Emitter):
    def __init__(self, owner):
        self.owner = owner
        super().__init__(burst=2)
        self.hit_points = 3


def test_an_emitter_can_be_subclassed():
    (played,) = World().play(Owned("ship")).emitters
    assert (played.owner, played.hit_points, len(played)) == ("ship", 3, 2)


@pytest.mark.parametrize("base", [Emitter, StandardParticle])
def test_a_rate_in_a_class_body_is_not_silently_ignored(base):
    with pytest.raises(TypeError, match="rate="):
        type("Mine", (base,), {"rate": 50})


def test_a_kind_may_give_a_motion_parameter_another_type(engine):
    class Mine(StandardParticle):
        drag = Param((1, 2))
        angle = Param(Curve(0, 8))

        def update(self, p, dt):
            super().update(p, dt)
            p.size = self.drag.y + self.angle

    world = World(step=0.5, engine=engine)
    emitter = world.add(Emitter(Mine, burst=1, speed=10))
    world.step()
    (particle,) = emitter
    assert (particle.size, particle.position.length()) == pytest.approx((6, 5))


def test_recipes_can_be_pickled():
    behaviors = [Bounce(Circle((0, 30), 9)), SubEmitter(Emitter(speed=Range(1, 9)))]
    effect = Effect(Emitter(rate=50, gravity=(0, 900), lifetime=0.4, behaviors=behaviors), Owned(1))

    def run(recipe):
        world = World(seed=1)
        playback = world.play(recipe)
        playback.emitters[0].behaviors[0].shape.radius = 12
        world.step(40)
        return np.concatenate([emitter.particles.y for emitter in playback.emitters]).tolist()

    assert run(pickle.loads(pickle.dumps(effect))) == run(effect) != []


def test_slips_are_named():
    world = World()
    with pytest.raises(AttributeError, match="did you mean 'time_scale'"):
        world.timescale = 2
    with pytest.raises(AttributeError, match="did you mean 'position'"):
        world.play(Emitter()).postion = (1, 2)
    with pytest.raises(TypeError, match="one argument"):
        Emitter(on_finished=lambda: None)
    with pytest.raises(TypeError, match=r"Range\(0, 300\)"):
        Emitter(speed=(0, 300))


def test_natural_inputs():
    emitter = World().add(Emitter(size=Curve(np.linspace(1, 2, 3))))
    emitter.emit(0, at=[])
    assert (len(emitter), emitter.size) == (0, Curve(1, 1.5, 2))
    assert sum([Vec2(1, 2), Vec2(3, 4)]) == (4, 6)
