"""Outside state over time: in births, in copies, in snapshots, and as the game changes shape."""

import copy
import textwrap
from types import SimpleNamespace

import numpy as np
import pytest
from outside.trying import XS, kind_with, outs, started

from motes import (
    Behavior,
    Burst,
    Effect,
    Emitter,
    Field,
    Param,
    Particle,
    StandardParticle,
    TraceWarning,
    World,
)
from motes.simulation._access import membership_of

pytestmark = pytest.mark.filterwarnings("error")


def kernels_of(emitter):
    return membership_of(emitter).live.kernels


def test_every_particle_sees_the_present_value(engine):
    player = SimpleNamespace(x=10)

    class Shadow(StandardParticle):
        born_at = Field(0.0)

        def spawn(self, p):
            p.born_at = player.x

        def update(self, p, dt):
            p.x = player.x

    world = World(engine=engine)
    emitter = world.add(Emitter(Shadow, rate=60, bursts=[Burst(1, 0.04)], lifetime=None))
    for player.x in (10, 50, 90):
        world.step()
        assert set(emitter.particles.x) == {player.x}
    player.x = 7
    emitter.emit(1)
    assert emitter.particles.born_at.tolist() == [10, 50, 90, 90, 7]


def test_a_change_of_number_compiles_nothing():
    player = SimpleNamespace(x=10, flying=False)

    def update(self, p, dt):
        p.out = player.x * 2 + p.x if player.flying or player.x > 20 else -1

    world, emitter = started(kind_with(update), "native")
    assert outs(world, emitter) == [-1] * 3
    kernels = kernels_of(emitter)
    player.x = 30.5
    assert outs(world, emitter) == [61 + x for x in XS]
    player.x, player.flying = np.float32(1), True
    assert outs(world, emitter) == [2 + x for x in XS]
    assert kernels_of(emitter) is kernels


def test_class_attributes_and_inherited_methods_are_followed():
    wind = 1

    class Mixin:
        gain = 10

        @property
        def push(self):
            return wind * self.gain

    class Base(Mixin, Particle):
        out = Field(0.0)

        def update(self, p, dt):
            p.out = self.push + type(self).gain

    class Derived(Base):
        def update(self, p, dt):
            super().update(p, dt)
            p.out += super().push

    world, emitter = started(Derived)
    assert outs(world, emitter) == [30] * 3
    wind, Mixin.gain = 2, 100
    assert outs(world, emitter) == [500] * 3


def test_tracing_does_not_announce_a_subclass():
    seen = []

    class Registered(Behavior):
        def __init_subclass__(cls, **options):
            super().__init_subclass__(**options)
            seen.append(cls)

    class Mine(Registered):
        def update(self, p, dt):
            p.x = len(seen)

    World(engine="numpy").add(Emitter(behaviors=[Mine()]))
    assert seen == [Mine]


class Chase(Particle):
    prey = Param(type=object)
    out = Field(0.0)

    def update(self, p, dt):
        p.out = self.prey.x


def test_each_emitter_follows_its_own_object_with_the_same_kernels(engine):
    a, b, c = (SimpleNamespace(x=x) for x in (1, 2, 3))
    world = World(engine=engine)
    first, second = (world.add(Emitter(Chase, prey=prey, burst=1)) for prey in (a, b))
    a.x = 10
    assert (outs(world, first), second.particles.out.tolist()) == ([10], [2])
    second.prey = c
    assert outs(world, second) == [3]
    assert kernels_of(first) is kernels_of(second)


def test_what_spawn_reads_only_for_given_values_is_followed_too():
    class Aimed(Chase):
        aims = Field(False)

        def spawn(self, p):
            if p.aims:
                p.out = self.prey.x + wind

        def update(self, p, dt):
            pass

    world, wind = World(engine="numpy"), 0
    emitters = [world.add(Emitter(Aimed, prey=SimpleNamespace(x=x))) for x in (1, 2)]
    kernels = kernels_of(emitters[0])
    for wind in (10, 20):  # noqa: B007
        for emitter in emitters:
            emitter.emit(1, aims=True)
    assert [each.particles.out.tolist() for each in emitters] == [[11, 21], [12, 22]]
    assert kernels_of(emitters[0]) is kernels_of(emitters[1]) is kernels


def test_an_object_parameter_may_be_a_function_a_list_or_none():
    def update(self, p, dt):
        source = self.source
        p.out = -1 if source is None else source() if callable(source) else sum(source)

    numbers = [1, 2]
    world, emitter = started(kind_with(update, source=Param(None, type=object)))
    assert outs(world, emitter)[0] == -1
    emitter.source = numbers
    numbers.append(4)
    assert outs(world, emitter)[0] == 7
    emitter.source = lambda: numbers[0] * 5
    numbers[0] = 3
    assert outs(world, emitter)[0] == 15


def test_copies_share_the_object():
    prey = SimpleNamespace(x=1)
    original, world = Emitter(Chase, prey=prey, burst=1), World(engine="numpy")
    copies = [world.add(original.copy()), world.add(copy.deepcopy(original))]
    copies += world.play(Effect(original)).emitters
    prey.x = 5
    world.step()
    assert [(each.prey is prey, *each.particles.out) for each in copies] == [(True, 5)] * 3


def test_a_snapshot_goes_on_with_the_game_as_it_is_now():
    foes = [1]
    world, emitter = started(kind_with(lambda self, p, dt: setattr(p, "out", p.out + sum(foes))))
    world.step()
    snapshot = world.snapshot()
    foes.append(10)
    assert outs(world, emitter)[0] == 12
    world.restore(snapshot)
    foes[0] = 100
    assert outs(world, emitter)[0] == 111


def test_going_back_to_a_known_state_traces_nothing():
    mode = SimpleNamespace(name="a")
    world, emitter = started(kind_with(lambda self, p, dt: setattr(p, "out", ord(mode.name))))
    seen = set()
    for mode.name in "ab" * 10:
        assert outs(world, emitter)[0] == ord(mode.name)
        seen.add(kernels_of(emitter))
    assert len(seen) == 2


def test_tracing_again_and_again_warns_once():
    count = 0

    def update(self, p, dt):
        p.out = sum(1 for _ in range(count))

    world, emitter = started(kind_with(update))
    with pytest.warns(TraceWarning, match="keeps changing") as caught:
        for count in range(12):
            assert outs(world, emitter)[0] == count
    assert [warning.lineno for warning in caught] == [update.__code__.co_firstlineno + 1]


def test_a_new_trace_may_need_new_columns_and_children():
    sparks, game = Emitter(lifetime=None), SimpleNamespace(sparks=None)

    def update(self, p, dt):
        if game.sparks is not None:
            p.stretch = 2
            p.emit(game.sparks)

    world, emitter = started(kind_with(update))
    world.step()
    game.sparks = sparks
    world.step()
    assert (emitter.particles.x.tolist(), sparks.particles.x.tolist()) == (XS, XS)


def test_a_game_that_can_no_longer_be_traced_warns_and_goes_on():
    player = SimpleNamespace(x=4)

    def update(self, p, dt):
        p.out = player.x

    world, emitter = started(kind_with(update))
    world.step()
    player = None
    with pytest.warns(TraceWarning, match="'NoneType' object has no attribute 'x'") as caught:
        assert [outs(world, emitter)[0] for _ in range(3)] == [4] * 3
    assert [warning.lineno for warning in caught] == [update.__code__.co_firstlineno + 1]
    player = SimpleNamespace(x=6)
    assert outs(world, emitter)[0] == 6


def test_code_that_will_not_take_a_stand_in_still_runs():
    data, log = bytearray(b"\x07"), []

    def update(self, p, dt):
        p.out = memoryview(data)[0]
        p.call(log.append, p.id)

    with pytest.warns(TraceWarning, match="keeps the value that it has now") as caught:
        world, emitter = started(kind_with(update))
    assert caught[0].lineno == update.__code__.co_firstlineno + 1
    assert outs(world, emitter)[0] == 7
    assert log == [0, 1, 2]


def test_a_method_sees_its_own_writes_but_the_game_does_not():
    scratch, total = SimpleNamespace(x=0, stack=[]), 0

    def update(self, p, dt):
        nonlocal total
        scratch.x = p.x
        scratch.stack.append(scratch.x * 2)
        total = scratch.stack.pop()
        p.out = total

    with pytest.warns(TraceWarning, match="p.call") as caught:
        world, emitter = started(kind_with(update))
    assert outs(world, emitter) == [2 * x for x in XS]
    assert (vars(scratch), total, len(caught)) == ({"x": 0, "stack": []}, 0, 3)


def test_many_outside_conditions_still_trace():
    flags = [False] * 14

    def update(self, p, dt):
        p.out = sum(p.x for flag in flags if flag)

    world, emitter = started(kind_with(update))
    flags[3] = flags[9] = True
    assert outs(world, emitter) == [2 * x for x in XS]


def test_a_print_that_is_switched_off_does_not_warn():
    debug = False

    def update(self, p, dt):
        if debug:
            print(p.x)

    world, _ = started(kind_with(update))
    debug = True
    with pytest.warns(TraceWarning, match="print"):
        world.step()


def test_built_in_emitters_follow_nothing():
    assert kernels_of(World(engine="numpy").add(Emitter(rate=5))).outside is None


LOOP = """
emitters, wind = [], 0
def scaled(x):
    return x * k
for k in (1, 2, 3):
    class Kind(Particle):
        out = Field(0.0)
        def update(self, p, dt):
            p.out = scaled(10) + late + wind
    late = k * 100
    emitters.append(world.add(Emitter(Kind, burst=1)))
    world.step()
k, late, wind = 9, 9, 0.5
"""


@pytest.mark.parametrize("scope", ["module", "function"])
def test_classes_defined_in_a_loop_keep_their_own_values(engine, scope):
    """This also has no source text to be found, as in a notebook or a frozen game."""
    source = LOOP
    if scope == "function":
        source = f"def main():{textwrap.indent(LOOP, ' ')} return emitters\nemitters = main()"
    world = World(engine=engine)
    names = {"Particle": Particle, "Field": Field, "Emitter": Emitter, "world": world}
    exec(source, names := names | {"__name__": "game"})
    world.step()
    assert [each.particles.out[0] for each in names["emitters"]] == [110.5, 220.5, 330.5]


def test_classes_from_a_loop_may_be_used_after_it():
    kinds = []
    for k in (1, 2, 3):

        class Kind(Particle):
            out = Field(0.0)

            def update(self, p, dt):
                p.out = k  # noqa: B023

        kinds.append(Kind)
    k = 9
    assert [outs(*started(kind))[0] for kind in kinds] == [1, 2, 3]


def test_only_the_loops_own_variables_are_kept():
    def blow():
        nonlocal wind
        wind += 1

    wind, runs = 0, []
    for k in (10, 20):
        blow()

        class Kind(Particle):
            out = Field(0.0)

            def update(self, p, dt):
                p.out = k + wind  # noqa: B023

        runs.append(started(Kind))
    blow()
    assert [outs(*run)[0] for run in runs] == [13, 23]


def test_a_factory_is_not_a_loop():
    def make():
        class Kind(Particle):
            out = Field(0.0)

            def update(self, p, dt):
                p.out = wind

        return started(Kind)

    wind = 1
    first = make()
    wind = 2
    second = make()
    wind = 3
    assert (outs(*first)[0], outs(*second)[0]) == (3, 3)
