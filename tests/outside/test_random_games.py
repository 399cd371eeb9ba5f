"""Random behaviours that read a changing game give the same particles on every engine.

The `python` engine runs a method on the game's real objects, so it is the independent answer.
"""

import math
import random
from types import SimpleNamespace

import numpy as np
import pytest

import motes.math
from motes import Emitter, Field, Param, StandardParticle, Vec2, World

OUTSIDE = [
    *("wind", "game.player.x", "game.stats['luck']", "game.spot.y", "game.heights[1]"),
    *("self.thing.x", "len(game.foes)", "game.foes[-1]", "helper(3)", "game.count", "game.on"),
]
INSIDE = ["p.x", "p.vy", "p.age", "p.out", "p.id", "p.random()"]


def expression(rng, depth, leaves):
    if depth == 0:
        return rng.choice([*leaves, "0.1", "3"])
    a, b, c = (expression(rng, depth - 1, leaves) for _ in range(3))
    plain = expression(rng, depth - 1, OUTSIDE)
    return rng.choice(
        [
            f"({a} {rng.choice('+-*')} {b})",
            f"({a} / (abs({b}) + 1.5))",
            f"({a} % 7.5)",
            f"maths.clamp({a} * 1.0, -9.0, {b} * 1.0)",
            f"maths.sin({a})",
            f"math.cos({plain})",
            f"int({plain})",
            f"Vec2({a}, {b}).rotate({c}).x",
        ]
    )


def statement(rng):
    value, other = (expression(rng, 2, OUTSIDE + INSIDE) for _ in range(2))
    line = f"p.{rng.choice(['out', 'vx', 'y'])} = maths.clamp({value} * 1.0, p.x - 99, p.x + 99)"
    return rng.choice(
        [
            line,
            f"if {other} > {rng.choice(OUTSIDE + INSIDE)}: {line}",
            f"if game.on: {line}",
            f"for foe in game.foes: p.out += foe * {rng.choice(INSIDE)}",
            f"p.call(log.append, ({rng.choice(INSIDE)}, {expression(rng, 1, OUTSIDE)}))",
        ]
    )


def change(rng, names):
    game = names["game"]
    names["wind"], game.count = (
        rng.choice([rng.randint(-5, 5), rng.uniform(-5, 5)]),
        rng.randrange(9),
    )
    game.player, game.spot = SimpleNamespace(x=rng.uniform(-50, 50)), Vec2(1, rng.random())
    game.stats["luck"], game.heights[:], game.on = rng.random(), rng.random(), rng.random() < 0.5
    names["thing"].x = rng.uniform(0, 9)
    if rng.random() < 0.2:
        game.foes.append(rng.random())


def played(seed, engine):
    rng = random.Random(seed)
    source = "def helper(x):\n return x * wind\n"
    for header in ("spawn(self, p)", "update(self, p, dt)"):
        source += f"def {header}:\n" + "".join(f" {statement(rng)}\n" for _ in range(2))
    game = SimpleNamespace(stats={}, heights=np.zeros(3), foes=[1.5])
    names = {"__name__": "game", "math": math, "maths": motes.math, "Vec2": Vec2}
    names |= {"game": game, "log": [], "thing": SimpleNamespace()}
    exec(source, names)
    change(rng, names)
    members = {"out": Field(0.0), "thing": Param(type=object)}
    kind = type("Kind", (StandardParticle,), members | {n: names[n] for n in ("spawn", "update")})
    world = World(engine=engine, seed=seed)
    emitter = world.add(Emitter(kind, thing=names["thing"], rate=50, speed=30, lifetime=None))
    history = []
    for _ in range(5):
        change(rng, names)
        emitter.emit(2)
        change(rng, names)
        world.step()
        history += [getattr(emitter.particles, name).tobytes() for name in ("y", "vx", "out")]
    assert len(emitter) > 10
    return history, names["log"]


@pytest.mark.filterwarnings("ignore:this line needs a plain value")
@pytest.mark.parametrize("seed", [*range(15), 36])
def test_the_engines_agree(seed):
    expected = played(seed, "python")
    assert played(seed, "numpy") == expected
    if seed < 2:
        assert played(seed, "native") == expected
