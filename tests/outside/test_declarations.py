"""Enums as fields, tables of any length, and methods that would never run."""

import enum

import pytest
from outside.trying import XS, kind_with, outs, started

from motes import Behavior, Emitter, Field, Particle, Table, TraceError, TraceWarning, World
from motes.math import floor, trunc

pytestmark = pytest.mark.filterwarnings("error")


class State(enum.Enum):
    WAIT = "wait"
    FLY = "fly"
    FALL = "fall"


class Bird(Particle):
    state = Field(State.WAIT)
    out = Field(0.0)

    def update(self, p, dt):
        match p.state:
            case State.WAIT if p.x > 0:
                p.state = State.FLY
            case State.FLY if p.x > 10:
                p.state = State.FALL
        p.out = {State.WAIT: 0, State.FLY: 10, State.FALL: 20}[p.state] + (p.state is State.FLY)
        p.out += len(p.state.value) / 2


def test_a_field_holds_members_of_an_enum(engine):
    world, emitter = started(Bird, engine)
    assert outs(world, emitter) == [2, 12.5, 12.5]
    assert outs(world, emitter) == [2, 12.5, 22]
    assert (emitter.particles.state == State.FLY).tolist() == [False, True, False]


def test_game_code_gives_and_gets_members():
    _, emitter = started(Bird)
    emitter.particles.state = [State.FALL, State.FLY, State.WAIT]
    emitter.emit(1, state=State.FALL)
    assert [p.state.name for p in emitter] == ["FALL", "FLY", "WAIT", "FALL"]
    with pytest.raises(TypeError, match="state takes a member of State, not 1"):
        emitter.emit(1, state=1)
    with pytest.raises(TraceError, match=r"p\.state takes a member of State"):
        started(kind_with(lambda self, p, dt: setattr(p, "state", 1), state=Field(State.WAIT)))


def test_a_parent_passes_a_member():
    chicks = Emitter(Bird)
    world, _ = started(kind_with(lambda self, p, dt: p.emit(chicks, state=State.FALL)))
    world.step()
    assert list(chicks.particles.state) == [State.FALL] * 3


def test_a_table_has_a_plain_length(engine):
    def update(self, p, dt):
        p.out = sum(self.table[i] for i in range(self.table.shape[0] - 1))
        p.out += 10 * len(self.table) + 100 * sum(self.table) + self.table[p.x]

    world, emitter = started(kind_with(update, table=Table([1.0, 2.0])), engine)
    assert outs(world, emitter) == [322, 323, 323]
    emitter.table = [1.0, 2.0, 4.0]
    assert outs(world, emitter) == [734, 737, 737]
    emitter.table = []
    assert outs(world, emitter) == [0, 0, 0]


def test_whole_numbers_go_into_an_int_field_without_a_warning():
    def update(self, p, dt):
        p.cell = floor(p.x / 10) + p.x // 10 * 2.0
        p.cell += trunc(p.x / 3) + (p.id * 1103515245 & 0xFF) % 7 * 0

    world, emitter = started(kind_with(update, cell=Field(0)))
    world.step()
    assert emitter.particles.cell.tolist() == [x // 10 * 3 + int(x / 3) for x in XS]


class Yields(Behavior):
    def update(self, p, dt):
        yield


class Misnamed(Behavior):
    def on_update(self, p, dt):
        p.x = 1


class HalfRight(Behavior):
    def update(self, p, dt):
        p.x = 1

    def on_spawn(self, p):
        p.y = 1


class Invented(Behavior):
    def apply(self, p, dt):
        p.x = 1


@pytest.mark.parametrize(
    ("method", "behavior", "remedy"),
    [
        (Yields.update, Yields, "p.at"),
        (Misnamed.on_update, Misnamed, "Name it update"),
        (HalfRight.on_spawn, HalfRight, "Name it spawn"),
        (Invented.apply, Invented, "spawn, update"),
    ],
)
@pytest.mark.parametrize("engine", ["numpy", "python"])
def test_a_method_that_never_runs_warns(engine, method, behavior, remedy):
    with pytest.warns(TraceWarning, match=remedy) as caught:
        World(engine=engine).add(Emitter(behaviors=[behavior()]))
    assert [(w.filename, w.lineno) for w in caught] == [(__file__, method.__code__.co_firstlineno)]


def test_a_helper_does_not_warn():
    class Helped(Behavior):
        def update(self, p, dt):
            self.on_spawn(p)

        def on_spawn(self, p):
            p.x = 1

    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=1, behaviors=[Helped()]))
    world.step()
    assert emitter.particles.x.tolist() == [1]


def test_changing_a_copy_of_a_particle_warns():
    _, emitter = started(Bird)
    with pytest.warns(TraceWarning, match=r"emitter\.particles\.vx = ") as caught:
        for p in emitter:
            p.vx += 50
    assert caught[0].filename == __file__
