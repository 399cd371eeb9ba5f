"""The game that check_release.py freezes: dodge, with every preset, a file and a kind of its own.

It records into the current folder, then prints its state as JSON.
"""

import hashlib
import json
import sys
from importlib.util import find_spec

from dodge import Dodge  # a copy of the demo, beside this file

import motes
from motes import Curve, Effect, Emitter, Field, Param, StandardParticle
from motes.math import sin, tau

INPUT = "0 move 210 90; 2 move 440 160"
UNUSED = ["motes.cli", "motes.editor", "PySide6", "av", "moderngl", "pyglet", "typer", "rich"]


class Firefly(StandardParticle):
    wobble = Param(40.0, min=0)
    phase = Field(0.0)

    def spawn(self, p):
        super().spawn(p)
        p.phase = p.random() * tau

    def update(self, p, dt):
        super().update(p, dt)
        p.x += self.wobble * sin(p.age * 6 + p.phase) * dt
        if p.y > 200:
            p.kill()


def fingerprint(world):
    digest = hashlib.sha256()
    for emitter in world.emitters:
        for name in ("id", "x", "y", "vx", "vy", "age", "size", "alpha"):
            digest.update(getattr(emitter.particles, name).tobytes())
    return f"{len(world)} particles, {digest.hexdigest()[:16]}"


def played(effect):
    world, canvas = motes.World(seed=1), motes.Canvas(200, 200)
    world.play(effect, at=(100, 100))
    world.step(20)
    world.draw(canvas)
    return fingerprint(world)


game = Dodge(seed=1)
game.record("dodge.gif", 3, INPUT, fps=5)
flies = Emitter(Firefly, rate=200, speed=400, wobble=80, color="gold", alpha=Curve(1, 0))
motes.save(Effect(flies), "flies.toml")
state = {
    "player": [*game.player, game.alive, game.survived],
    "balls": fingerprint(game.world),
    "flies": played(motes.load("flies.toml", kinds=[Firefly])),
    **{name: played(motes.preset(name)) for name in motes.presets()},
}
report = {
    "state": state,
    "engine": game.world.engine,
    "missing": [name for name in motes.__all__ if not hasattr(motes, name)],
    "unused": [name for name in UNUSED if hasattr(sys, "frozen") and find_spec(name)],
}
print(json.dumps(report))
