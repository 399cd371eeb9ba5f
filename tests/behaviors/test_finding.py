"""`p.find`, against a dict of the particles, and passes that build on one another's results."""

import numpy as np
import pytest

from motes import Behavior, Emitter, Field, Param, TraceError, World, step_pass
from motes.spatial import directory_of, row_of


class Looks(Behavior):
    wanted = Field(0, shared=True)
    seen = Field(0.0, shared=True)
    there = Field(False, shared=True)

    def update(self, p, dt):
        other = p.find(p.wanted)
        p.seen, p.there = other.x, other.found


def test_it_finds_the_living_and_no_others(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(lifetime=None, behaviors=[Looks()]))
    emitter.emit(40, x=np.arange(40) + 0.5, wanted=np.arange(40) * 7 % 50 - 4)
    emitter.kill(np.arange(40) % 3 == 0)
    world.step()
    particles = emitter.particles
    x_of = dict(zip(particles.id.tolist(), particles.x.tolist(), strict=True))
    wanted = particles.wanted.tolist()
    assert particles.seen.tolist() == [x_of.get(id, 0) for id in wanted]
    assert particles.there.tolist() == [id in x_of for id in wanted]
    assert 0 < particles.there.sum() < len(particles)


class Tables:
    def read(self, table, index, type):
        return np.int32(table[index])


@pytest.mark.parametrize(
    "ids",
    [
        [],
        np.arange(9) * 1024,  # all in one slot
        [0, 1, 2, *range(4096, 4110)],  # a few old ones among many young
        2**31 - 5 + np.arange(10) * 3,  # past the greatest id
    ],
    ids=["none", "one slot", "old and young", "wrapped"],
)
def test_the_directory_with_ids_that_share_slots(ids):
    ids = np.array(ids, np.int64).astype(np.int32)
    tables, rows = directory_of(ids), {id: row for row, id in enumerate(ids.tolist())}
    with np.errstate(over="ignore"):
        for id in np.concatenate([ids, ids + 1, ids + 64, ids - 1024, np.int32([0, -1])]):
            found, row = row_of(Tables(), tables, id)
            assert (row if found else None) == rows.get(int(id))


class Relay(Behavior):
    """Each pass takes a value from the particle with the id before, here or in another emitter."""

    other = Param(None, type=Emitter)
    baton = Field(0, shared=True)

    @step_pass(repeat=3)
    def hand_on(self, p, dt):
        p.baton = p.find(p.id - 1, of=self.other).baton


def test_a_pass_sees_the_last_pass_and_never_its_own(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(behaviors=[Relay()]))
    emitter.emit(20, baton=np.arange(1, 21))
    world.step()
    assert emitter.particles.baton.tolist() == [0, 0, 0, *range(1, 18)]


@pytest.mark.parametrize("reader_first", [True, False])
def test_emitters_that_read_one_another_go_in_lockstep(engine, reader_first):
    world, source = World(engine=engine), Emitter(behaviors=[Relay()])
    reader = Emitter(behaviors=[Relay(source)])
    for emitter in (reader, source) if reader_first else (source, reader):
        world.add(emitter)
    source.emit(6, baton=np.arange(1, 7))
    reader.emit(6)
    world.step()
    assert reader.particles.baton.tolist() == source.particles.baton.tolist() == [0, 0, 0, 1, 2, 3]


def test_one_that_a_pass_has_killed_is_no_longer_found():
    class Domino(Behavior):
        @step_pass(repeat=4)
        def topple(self, p, dt):
            if not p.find(p.id - 1):
                p.kill()

    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=10, behaviors=[Domino()]))
    world.step()
    assert emitter.particles.id.tolist() == [4, 5, 6, 7, 8, 9]
    world.step()
    assert emitter.particles.id.tolist() == [8, 9]


def test_a_newborn_finds_the_one_that_it_was_split_from():
    class Bud(Behavior):
        parent = Field(-1, shared=True)
        seen = Field(0.0, shared=True)

        def update(self, p, dt):
            p.seen = p.find(p.parent).size
            if (p.id == 0) & p.at(0.02):
                p.split(1, parent=p.id, size=1)

    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=1, size=7, behaviors=[Bud()]))
    world.step(3)
    assert emitter.particles.seen.tolist() == [0, 7]


def test_an_id_must_be_whole():
    class Vague(Behavior):
        partner = Field(0.0)

        def update(self, p, dt):
            p.x = p.find(p.partner).x

    with pytest.raises(TraceError, match=r"Field\(0\)"):
        World(engine="numpy").add(Emitter(behaviors=[Vague()]))
