"""Randomly written behaviours give the same particles on all three engines."""

import random

import pytest
from compiler.running import COMPILED, same_bits

import motes
import motes.math
from motes import Emitter, Range, World

pytestmark = pytest.mark.filterwarnings("ignore:particles became NaN")

UNARY = ["sin", "cos", "exp", "log", "sqrt", "floor", "abs", "-", "helper"]
BINARY = ["atan2", "hypot", "pow", "minimum", "maximum", "min", "max"]


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def number(self, depth=2):
        """An expression that depends on the particle, so that plain `math` never sees it."""
        if depth == 0:
            leaves = ["p.x", "p.vy", "p.age", "p.a", "p.b", "p.random()", "self.k", "p.n", "p.size"]
            return self.pick(leaves)
        a, b = self.number(depth - 1), self.number(depth - 1)
        return self.pick(
            [
                f"({a} {self.pick(['+', '-', '*', '/', '%', '//'])} {b})",
                f"({a} {self.pick('+-*')} {self.random.uniform(-3, 3):.3f})",
                f"{self.pick(UNARY)}({a})",
                f"{self.pick(BINARY)}({a}, {b})",
                f"where(p.flag, {a}, {b})",
                f"self.table[{a}]",
                f"Vec2({a}, {b}).rotate(p.x).limit(3).dot(p.velocity)",
                f"loop(lambda i, s: s * 0.5 + i, {a} * 1.0, count=p.n % 5, cap=3)",
            ]
        )

    def condition(self, compound=True):
        if compound and self.random.random() < 0.4:
            joint = self.pick(["and", "or", "and not"])
            return f"{self.condition(False)} {joint} {self.condition(False)}"
        if self.random.random() < 0.3:
            return self.pick(["p.flag", "p.id % 3 == 1", "p.n != 2", "0 < p.vx < 20"])
        return f"{self.number(1)} {self.pick(['<', '>=', '>'])} {self.number(0)}"

    def block(self, depth, length):
        return [line for _ in range(length) for line in self.statement(depth)]

    def statement(self, depth):
        if depth and self.random.random() < 0.5:
            inner = [["    " + line for line in self.block(depth - 1, 1)] for _ in range(3)]
            ending = self.pick([[], ["    return"], ["    p.kill(p.random() < 0.05)"]])
            lines = [f"if {self.condition()}:", *inner[0], *ending]
            if self.random.random() < 0.4:
                lines += [f"elif {self.condition(False)}:", *inner[1], "else:", *inner[2]]
            return lines
        return self.pick(
            [
                [f"p.{self.pick('ab')} = {self.number()}"],
                [f"p.{self.pick(['x', 'vy', 'size'])} += sin({self.number()})"],
                [f"p.n = {self.pick(['p.n * 1103515245 + 12345', 'p.n // 3 - p.id', 'p.a'])}"],
                [f"p.flag = {self.condition(False)}"],
                [f"p.accelerate({self.number(1)}, 9)"],
                [f"p.color = (p.color.g, cos({self.number(1)}) * 99 + 128, 7)"],
                ["for k in range(3):", f"    p.b = p.b * 0.5 + k * sin({self.number(0)})"],
            ]
        )

    def kind(self):
        def method(lines):
            return "".join(f"        {line}\n" for line in lines)

        source = (
            "def helper(x):\n    return x * 0.5 if x > 1 else x - 1\n"
            "class Written(StandardParticle):\n"
            "    k = Param(Range(1, 2))\n    table = Table([0.5, -2.0, 7.0])\n"
            "    a = Field(0.5)\n    b = Field(-1.0)\n    n = Field(3)\n    flag = Field(False)\n"
            f"    def spawn(self, p):\n{method(['super().spawn(p)', *self.block(1, 2)])}"
            f"    def update(self, p, dt):\n{method(['super().update(p, dt)', *self.block(2, 3)])}"
        )
        names = ["StandardParticle", "Param", "Range", "Table", "Field", "Vec2"]
        scope = {name: getattr(motes.math, name) for name in motes.math.__all__}
        scope |= {name: getattr(motes, name) for name in names}
        exec(source, scope)
        return scope["Written"], source


def run(kind, engine):
    world = World(seed=5, engine=engine)
    emitter = world.add(
        Emitter(kind, rate=45, burst=9, speed=Range(0, 50), lifetime=Range(0.05, 1))
    )
    world.step(5)
    return {name: getattr(emitter.particles, name) for name in dir(emitter.particles)}


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.filterwarnings("ignore::motes.TraceWarning")  # they wrap and truncate on purpose
def test_engines_agree(seed):
    kind, source = Author(seed).kind()
    native = run(kind, COMPILED)
    for engine in ("numpy", "python") if COMPILED == "native" else ("numpy",):  # as Pyodide is slow
        for name, values in run(kind, engine).items():
            assert same_bits(values, native[name]), f"{name} on {engine}:\n{source}"
