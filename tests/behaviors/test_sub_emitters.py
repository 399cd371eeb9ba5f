import numpy as np
import pytest
from behaviors.running import STEPS, positions, run, start, velocities
from pytest import approx

from motes import (
    Behavior,
    Curve,
    Effect,
    Emitter,
    Gradient,
    Kill,
    Line,
    Param,
    Range,
    SubEmitter,
    World,
)


def still(**settings):
    return Emitter(lifetime=100, **settings)


class Split(Behavior):
    child = Param(type=Emitter)

    def update(self, p, dt):
        if p.x > 49:
            p.emit(self.child, 2 + p.id)
            p.kill()


def test_on_death(engine):
    child = still()
    world, _ = start(SubEmitter(child, count=3), velocity=100, lifetime=0.1, engine=engine)
    world.step(5)
    assert len(child) == 0
    world.step(3)
    assert positions(child) == approx([10] * 3)
    assert velocities(child) == approx([0] * 3)


def test_on_birth(engine):
    child = still()
    run(SubEmitter(child, "birth", 2), points=[3, 4j], velocity=50, seconds=0.1, engine=engine)
    assert positions(child) == approx([3, 3, 4j, 4j])


def test_killing_from_the_game_is_a_death():
    child = still()
    _, parent = start(SubEmitter(child), points=[1, 2, 3])
    parent.kill([1])
    assert positions(child) == approx([2])


@pytest.mark.parametrize("on", ["contact", "death"])
def test_a_drop_makes_one_splash_where_it_lands(engine, on):
    splash, floor = still(), Kill(Line((-500, 100), (500, 100)))
    options = {"points": [90j], "velocity": 600 + 1200j, "step": 1 / 30, "engine": engine}
    drops = run(SubEmitter(splash, on), floor, seconds=0.1, **options)
    assert len(drops) == 0
    assert positions(splash) == approx([5 + 100j], abs=1e-2)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(
    ("rate", "expected"), [(7, 6), (100, 95), (1000, 950), (Curve(210, 0), 99)]
)
def test_along_a_life_the_count_is_the_same_at_any_step(step, rate, expected):
    child = still()
    run(SubEmitter(child, "life", rate=rate), lifetime=0.95, seconds=2, step=step)
    assert len(child) == expected


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(("rate", "error"), [(20, 0.01), (100, 1), (1000, 1)])
def test_along_a_life_they_are_spread_along_the_path(step, rate, error):
    child = still()
    run(SubEmitter(child, "life", rate=rate), velocity=rate, step=step)
    assert np.sort(child.particles.x) == approx(np.arange(1, rate + 1), abs=error)


@pytest.mark.parametrize("on", ["birth", "death", "life"])
def test_chance_picks_whole_parents(on):
    child = still()
    behavior = SubEmitter(child, on, count=4, rate=10, chance=0.25)
    run(behavior, points=np.arange(4000), lifetime=0.15, seconds=0.2)
    parents, counts = np.unique(child.particles.x, return_counts=True)
    assert len(parents) == approx(1000, abs=90)
    assert set(counts) == {4}


def test_a_ranged_count_reaches_both_ends():
    child = still()
    start(SubEmitter(child, "birth", Range(2, 4)), points=np.arange(200))
    assert set(np.unique(child.particles.x, return_counts=True)[1]) == {2, 3, 4}


@pytest.mark.parametrize("make", [Split, SubEmitter])
def test_children_inherit_velocity_and_colour(engine, make):
    child = still(inherit_velocity=0.5, inherit_color=True, color=(255, 128, 255))
    options = {"velocity": 600 + 20j, "color": (200, 100, 0), "lifetime": 0.1, "engine": engine}
    run(make(child), seconds=0.2, **options)
    assert velocities(child)[0] == approx(300 + 10j)
    assert child.particles.color[0][:3].tolist() == [200, 50, 0]


def test_users_emit_a_count_of_their_own_from_a_branch(engine):
    child = still()
    run(Split(child), points=[0, 9j], velocity=600, seconds=0.2, engine=engine)
    assert positions(child) == approx([50] * 2 + [50 + 9j] * 3)


def test_an_effect_lasts_until_its_grandchildren_die():
    crackle = Emitter(lifetime=0.5)
    stars = Emitter(lifetime=0.5, behaviors=[SubEmitter(crackle, count=3)])
    rocket = Emitter(burst=1, lifetime=0.5, behaviors=[SubEmitter(stars, count=5)])
    world = World(seed=1)
    playing = world.play(Effect(rocket), at=(0, 0))
    seen = []
    for _ in range(4):
        seen.append((len(world), playing.finished))
        world.step(31)
    assert seen == [(1, False), (5, False), (15, False), (0, True)]


@pytest.mark.parametrize("make", [Split, SubEmitter])
@pytest.mark.parametrize("length", [1, 3])
def test_cycles_are_refused_and_change_nothing(make, length):
    first = last = still()
    for _ in range(length - 1):
        first = still(behaviors=[make(first)])
    World().add(first)
    with pytest.raises(ValueError, match=r"cycle|itself"):
        last.behaviors = [make(first)]
    assert len(last.behaviors) == 0


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="death"):
        SubEmitter(still(), on="deth")
    with pytest.raises(TypeError, match="child must be of type Emitter"):
        SubEmitter("sparks")


def test_a_killed_particle_passes_on_the_colour_that_a_curve_gave_it(engine):
    child = Emitter(inherit_color=True)
    parent = Emitter(burst=1, color=Gradient("red", "blue"), behaviors=[SubEmitter(child)])
    world = World(engine=engine)
    world.add(parent)
    world.step(20)
    color = parent.particles.color.tolist()
    parent.kill([0])
    assert child.particles.color.tolist() == color == [[170, 0, 85, 255]]
