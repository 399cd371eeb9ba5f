"""What a behaviour can read of other particles, and the searches that list them."""

import copy
import enum

import numpy as np
import pytest
from behaviors.running import positions, run, scatter, start
from pytest import approx

from motes import (
    Behavior,
    Color,
    Effect,
    Emitter,
    Field,
    Param,
    Range,
    StandardParticle,
    TraceError,
    World,
    step_pass,
)
from motes.math import loop
from motes.particles import state_of


class Mood(enum.Enum):
    CALM, CROSS = "calm", "cross"


class Plant(StandardParticle):
    lifetime = None
    sugar = Field(2.5)
    mood = Field(Mood.CROSS)
    petal = Field(Color(1, 2, 3))


class Bee(Behavior):
    plants = Param(type=Emitter)
    seen = Field(0.0, shared=True)
    listed = Field(0.0, shared=True)
    looks = Field((0.0, 0.0), shared=True)

    def update(self, p, dt):
        for plant in p.neighbors(50, 1, of=self.plants):
            p.seen = plant.sugar + plant.petal.b * 100 + (1000 if plant.mood is Mood.CROSS else 0)
            p.looks = plant.color.g + plant.alpha, plant.age + plant.stretch
        p.listed = p.nearby(50, of=self.plants).sum(lambda plant: plant.sugar * plant.x)


def meadow(engine):
    world = World(engine=engine)
    plants = world.add(Emitter(Plant, color=(0, 77, 0), alpha=0.5))
    bees = world.add(Emitter(lifetime=None, behaviors=[Bee(plants)]))
    plants.emit(2, x=[10, 30], y=0, sugar=[4, 8], vx=600)
    bees.emit(3, x=[0, 70, 500], y=0)
    return world, plants, bees


def test_another_emitters_particles_have_every_field_as_before_the_step(engine):
    world, _, bees = meadow(engine)
    world.step()
    assert bees.particles.seen.tolist() == [1304, 1308, 0]
    assert bees.particles.listed.tolist() == [280, 240, 0]
    assert np.array(bees.particles.looks)[0] == approx([77.5, 1 + 1 / 60])


def test_an_emitter_that_has_left_has_no_particles():
    world, plants, bees = meadow("auto")
    world.step()
    world.remove(plants)
    world.step()
    assert bees.particles.listed.tolist() == [0, 0, 0]


def test_emitters_named_as_globals_may_read_each_other_and_survive_a_copy(engine):
    class Chaser(Behavior):
        gap = Field(0.0, shared=True)

        def update(self, p, dt):
            p.gap = p.nearby(reach, of=mice).sum(lambda other: other.x - p.previous_position.x)

    class Runner(Behavior):
        def update(self, p, dt):
            p.vx = p.neighbors(99, 1, of=cats).count * 60

    world, reach = World(engine=engine), 50.0
    mice = Emitter(lifetime=None, name="mice", behaviors=[Runner()])
    cats = Emitter(lifetime=None, name="cats", behaviors=[Chaser()])
    world.add(mice).emit(1, at=(20, 0))
    world.add(cats).emit(1, at=(0, 0))
    world.step(3)
    assert cats.particles.gap.tolist() == [21]
    twin = copy.deepcopy(world)
    twin.step(2)
    assert twin["cats"].particles.gap.tolist() == [23]
    reach = 10.0
    world.step()
    assert cats.particles.gap.tolist() == [0]


def test_a_scaled_effect_sees_the_worlds_particles_in_its_own_frame():
    class Look(Behavior):
        seen = Field((0.0, 0.0), shared=True)

        def update(self, p, dt):
            p.seen = p.nearby(6, of=stones).sum(lambda other: other.position - p.position)

    world = World()
    stones = world.add(Emitter(lifetime=None))
    stones.emit(1, at=(108, 54))
    playback = world.play(Effect(Emitter(burst=1, behaviors=[Look()])), at=(100, 50), scale=2)
    world.step()
    assert np.ravel(playback.emitters[0].particles.seen).tolist() == [4, 2]


class Tally(Behavior):
    radius = Param(30)
    near = Field(0, shared=True)
    touched = Field(0, shared=True)

    def update(self, p, dt):
        p.near = p.nearby(self.radius).sum(lambda other: (other.id + 1) ** 2)
        p.touched = p.touching().sum(lambda other: (other.id + 1) ** 2)


def test_lists_agree_with_brute_force_whatever_the_sizes(engine):
    count = 30 if engine == "python" else 600
    points = np.append(scatter(count, 25 * count**0.5) - 200, [1e9, 1e9 + 1j, 1e30j])
    world, emitter = start(Tally(), points=points, engine=engine, size=Range(2, 20))
    emitter.particles.size = [150, 0, 0.01, 90, *emitter.particles.size[4:]]
    sizes, points = emitter.particles.size.copy(), positions(emitter)
    world.step()
    distances, weights = abs(points[:, None] - points), np.arange(1, count + 4) ** 2
    np.fill_diagonal(distances, np.inf)
    overlaps = (distances <= (sizes[:, None] + sizes) / 2) & (sizes[:, None] * sizes > 0)
    assert emitter.particles.near.tolist() == ((distances <= 30) @ weights).tolist()
    assert emitter.particles.touched.tolist() == (overlaps @ weights).tolist()


class Spread(Behavior):
    heat = Field(0.0, shared=True)

    @step_pass(repeat=2)
    def conduct(self, p, dt):
        p.heat = p.nearby(11).sum(lambda other: other.heat)


def test_a_pass_sees_what_the_last_one_wrote(engine):
    world, emitter = start(Spread(), points=[0, 10, 20, 30], engine=engine)
    emitter.particles.heat = [1, 0, 0, 0]
    world.step()
    assert emitter.particles.heat.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda p: p.nearby(p.size).count, "same for all particles"),
        (lambda p: p.nearby(10, of="mice").count, "takes an Emitter, not 'mice'"),
        (lambda p: p.touching(limit=0).count, "p.touching must be .* from 1 to 256"),
    ],
)
def test_mistakes_are_named(use, message):
    class Mistaken(Behavior):
        def update(self, p, dt):
            p.x = use(p)

    with pytest.raises(TraceError, match=message):
        run(Mistaken(), seconds=0.1)


class ByFours(Behavior):
    """It reads a table as neighbours' copies are read, which compiled code does by whole rows."""

    total = Field(0.0, shared=True)

    def update(self, p, dt):
        read, table = state_of(p).visit.read, np.arange(10, dtype=np.float32)

        def add(row, total):
            first = (p.id // 8 - 2 + row) * 4
            return total + read(table, first, "float") + read(table, first + 3, "float") * 10

        p.total = loop(add, 0.0, cap=2)


def test_four_words_in_a_row_are_each_clamped_to_the_table(engine):
    totals = run(ByFours(), points=range(48), seconds=1 / 60, engine=engine).particles.total
    words = np.clip((np.arange(48)[:, None, None] // 8 - 2 + [[0], [1]]) * 4 + [0, 3], 0, 9)
    assert totals.tolist() == (words @ [1, 10]).sum(axis=1).tolist()
