"""What a behaviour may do, and that whatever it may not fails at its own line, with a remedy."""

import contextlib
import copy
import math
import random
import time

import numpy as np
import pytest
from compiler.running import evaluate

from motes import Behavior, Emitter, Field, Param, Particle, Table, TraceError, World
from motes.lowlevel import staged_code
from motes.math import loop

OWN_GENERATOR = np.random.default_rng(1)


def stepped(update, engine, x):
    kind = type("Kind", (Particle,), {"update": update, "out": Field(0.0), "k": Param(2)})
    world = World(engine=engine)
    emitter = world.add(Emitter(kind))
    emitter.emit(len(x), x=x)
    world.step()
    return emitter.particles.out.tolist()


def classify(x):
    if x < 0 and not x < -5:
        return 1
    if x == 3 or x != x:
        return 2
    total = 0
    for limit in (1, 4):
        if x <= limit:
            break
        total += max(min(x, 5), abs(x - 7))
    else:
        return -total
    return total + 10


def test_control_flow_means_what_it_does_in_python(engine):
    def update(self, p, dt):
        p.out = classify(p.x)

    x = [-9, -2, 0, 1, 2, 3, 4, 6, 20]
    assert stepped(update, engine, x) == [classify(value) for value in x]


def test_a_fork_raises_nothing_that_try_can_catch(engine):
    def update(self, p, dt):
        try:
            p.out = 1 if p.x > 0 else 2
        except BaseException:
            p.out = 3

    assert stepped(update, engine, [-1, 1]) == [2, 1]


def test_a_plain_float_meets_an_int_in_32_bits(engine):
    def update(self, p, dt):
        p.out = 0.1 * p.id

    expected = np.float32(0.1) * np.arange(20, dtype=np.float32)
    assert stepped(update, engine, [0] * 20) == expected.tolist()


@pytest.mark.filterwarnings("ignore::motes.TraceWarning")
def test_the_python_engines_ints_serve_as_ints():
    seen = []

    def update(self, p, dt):
        seen.append(p.id)
        p.out = [5, 7][p.id] + len(range(p.id)) + math.sqrt(p.id) + isinstance(p.id, int)

    assert stepped(update, "python", [0, 0]) == [6, 10]
    assert (np.array(seen).tolist(), f"{seen[1]:02d}", {1: "a"}[seen[1]]) == ([0, 1], "01", "a")
    assert (copy.deepcopy(seen), seen[1].bit_length(), float(seen[1])) == ([0, 1], 1, 1.0)


def test_ten_ifs_fit():
    def update(self, p, dt):
        for bit in range(10):
            if p.x > bit:
                p.out += 1

    assert stepped(update, "numpy", [-1, 4.5, 99]) == [0, 5, 10]


def uses_math(self, p, dt):
    p.x = math.sin(p.x)


def uses_numpy(self, p, dt):
    p.x = np.sin(p.x)


def uses_int(self, p, dt):
    p.x = int(p.x)


def uses_float(self, p, dt):
    p.x = float(self.k)


def indexes_a_list(self, p, dt):
    p.x = [1, 2][p.id]


def hashes(self, p, dt):
    p.x = {1: 2}[p.id]


def writes_self(self, p, dt):
    self.k = p.x


def writes_undeclared(self, p, dt):
    p.phase = 1


def misspells(self, p, dt):
    p.x = p.velocty.x


def writes_age(self, p, dt):
    p.age = 0


def writes_text(self, p, dt):
    p.x = "left"


def draws_random(self, p, dt):
    p.x = random.random()


def discards_random(self, p, dt):
    random.uniform(0, 1)


def draws_numpy_random(self, p, dt):
    p.x = np.random.rand()


def branches_on_random(self, p, dt):
    p.x = 1 if p.x > random.random() else 2


def draws_from_a_generator(self, p, dt):
    p.kill(OWN_GENERATOR.random() < 1e-9)


def emits_directly(self, p, dt):
    Emitter().emit(3)


def plays(self, p, dt):
    World().play(Emitter())


def sets_a_parameter(self, p, dt):
    Emitter().rate = 3


def never_stops(self, p, dt):
    while p.x > 0:
        p.x -= 1


def never_stops_negated(self, p, dt):
    while not p.x > 0:
        p.x += 1


def spins_in_place(self, p, dt):
    while p.x > 0:
        pass


def writes_in_a_loop(self, p, dt):
    loop(lambda i, total: total + p.random(), 0.0, cap=3)


@pytest.mark.parametrize(
    ("update", "remedy"),
    [
        (uses_math, "motes.math"),
        (uses_numpy, "motes.math"),
        (uses_int, "trunc"),
        (uses_float, "float()"),
        (indexes_a_list, "Table"),
        (hashes, "hashed"),
        (writes_self, "Field"),
        (writes_undeclared, "phase = Field"),
        (misspells, "did you mean 'velocity'"),
        (writes_age, "read-only"),
        (writes_text, "takes a number"),
        (draws_random, "p.random()"),
        (discards_random, "p.random()"),
        (draws_numpy_random, "p.random()"),
        (branches_on_random, "p.random()"),
        (draws_from_a_generator, "p.random()"),
        (emits_directly, "p.emit"),
        (plays, "p.emit"),
        (sets_a_parameter, "your game's code"),
        (never_stops, "motes.math.loop"),
        (never_stops_negated, "motes.math.loop"),
        (spins_in_place, "motes.math.loop"),
        (writes_in_a_loop, "after the loop"),
    ],
)
def test_untraceable_code_fails_at_its_line(update, remedy):
    with pytest.raises(TraceError) as caught:
        stepped(update, "numpy", [1])
    assert f"{__file__}, line {update.__code__.co_firstlineno + 1}:" in str(caught.value)
    assert remedy in str(caught.value)


def test_code_that_differs_from_run_to_run_is_refused():
    def update(self, p, dt):
        p.x = time.perf_counter_ns() % 1000003

    with pytest.raises(TraceError, match="another result"):
        stepped(update, "numpy", [1])


def test_too_many_paths():
    def update(self, p, dt):
        for bit in range(11):
            p.out += max(p.x, bit)

    with pytest.raises(TraceError, match=r"1,024 paths.*maximum"):
        stepped(update, "numpy", [1])


def test_a_caught_tracing_error_is_not_miscompiled():
    def update(self, p, dt):
        with contextlib.suppress(Exception):
            p.out = math.sin(p.x)

    with pytest.raises(TraceError, match=r"motes\.math"):
        stepped(update, "numpy", [1])


def test_a_traced_value_cannot_leak_into_another_trace():
    kept = []

    def leaky(x):
        kept.append(x)
        return kept[0]

    evaluate("numpy", leaky, np.ones(1, np.float32))
    with pytest.raises(TraceError, match="Field"):
        evaluate("numpy", leaky, np.ones(1, np.float32))


def test_the_python_engine_can_print(capsys):
    def update(self, p, dt):
        print(f"{p.id} {p.x:.2f} {p.x > 0} {p.x}")

    stepped(update, "python", [0.1, -2])
    assert capsys.readouterr().out == "0 0.10 True 0.1\n1 -2.00 False -2.0\n"


class Tuned(Behavior):
    gain = Param(1.0)
    on = Param(True)
    push = Param((1, 0))
    shade = Param((1, 2, 3))
    steps = Table([1.0, 2.0])
    axis = Param("x", choices=("x", "y"))

    def update(self, p, dt):
        if self.on:
            value = self.gain * self.steps[99] + self.push.x + self.shade.b
            setattr(p, self.axis, value)


def test_numbers_are_inputs_and_strings_are_structure():
    world, tuned = World(engine="native"), Tuned()
    emitter = world.add(Emitter(burst=1, size=4, behaviors=[tuned]))
    world.step()
    assert emitter.particles.x.tolist() == [6]
    lookups = staged_code.cache_info()
    tuned.gain, tuned.push, tuned.shade, tuned.steps = 3, (10, 0), "navy", [0.0, 0.0, 5.0]
    emitter.gravity, emitter.drag, emitter.size = (0, 0), 2, 9
    world.step()
    tuned.on, tuned.gain = False, 0
    world.step()
    assert emitter.particles.x.tolist() == [153]
    assert staged_code.cache_info() == lookups
    tuned.on, tuned.axis = True, "y"
    world.step()
    assert (emitter.particles.x.tolist(), emitter.particles.y.tolist()) == ([153], [138])


def test_equal_graphs_share_a_kernel():
    def play():
        world = World(engine="native")
        world.add(Emitter(burst=1, behaviors=[type("Twin", (Tuned,), {})()]))
        world.step()
        return staged_code.cache_info().misses

    assert play() == play()


def test_the_graph_can_be_printed():
    text = Emitter(behaviors=[Tuned()]).graph()
    assert "store x = " in text
    assert "read(" in text
    assert "read(" not in Emitter().graph()
