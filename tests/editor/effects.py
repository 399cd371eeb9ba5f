"""Effects and checks that the editor's tests share."""

import numpy as np
from formats.support import corpus

import motes
from motes import (
    Attractor,
    Bounce,
    Burst,
    Choice,
    Curve,
    Effect,
    Emitter,
    Flipbook,
    FlowField,
    Glow,
    Gradient,
    Line,
    Mask,
    Mix,
    Normal,
    PerCycle,
    Polygon,
    Range,
    SubEmitter,
    Trail,
    World,
)
from motes.params import params_of, traits_of, values_of

KINDS = """
from motes import Behavior, Param, StandardParticle


class Firefly(StandardParticle):
    wobble = Param(40.0, min=0, max=90, unit="px/s", description="Sideways <b>drift</b>.")

    def update(self, p, dt):
        super().update(p, dt)
        p.x += self.wobble * dt


class Wind(Behavior):
    strength = Param(10.0, unit="px/s^2")

    def update(self, p, dt):
        p.accelerate(self.strength, 0)
"""


def every_source():
    return [*motes.presets(), *corpus()]


def intricate():
    """Every form of value, nested, with numbers that no control shows in full."""
    random = np.random.default_rng(1)
    sheet = random.integers(0, 256, (8, 16, 4), np.uint8)
    child = Emitter(name="class", image=["star", sheet], lifetime=0.3, speed=Normal(40, 1 / 3))
    parent = Emitter(
        name='it\'s "<b>odd</b>" & so\\',
        rate=Curve(20, 90.123456789, seconds=1, repeat=True),
        bursts=[Burst(Range(3, 9), at=0.1, every=0.2, times=3)],
        shape=Mask(random.random((30, 40)) > 0.5, centered=True),
        along_normal=True,
        spin=PerCycle(Curve(0, 90, seconds=1)),
        angle=Range(0, 360),
        lifetime=Choice(0.4, Range(0.5, 2 / 3), weights=[1, 2.5]),
        speed=Range(10, 50) * 1.0000001 + Normal(0, 3),
        gravity=(Range(-5, 5), Curve({0.123456789: 0, 1: 200})),
        size=Range(Curve(1, 9, ease="step"), Curve({0: Range(3, 4), 0.3333333: 12})),
        color=Mix(Gradient("red", (0.5, 20.25, 255, 128)), Choice("blue", "gold"), Range(0, 1)),
        alpha=Curve(*random.random(40)),
        image=Flipbook(sheet, columns=2, play="loop"),
        blend="src_alpha/one",
        trail=Trail(0.1),
        glow=Glow(),
        behaviors=[
            SubEmitter(child, count=2),
            Attractor(Range((0, 0), (9, 9)), radius=80),
            FlowField(random.normal(size=(20, 20, 2)), cell=5),
            Bounce(Polygon([(0, 30), (40, 60.1), (-40, 60)])),
            Bounce(Line((-50, 80), (50, 80)), relative=True),
        ],
    )
    return Effect(child, parent, y_up=True)


def columns(emitters):
    names = ("id", "x", "y", "vx", "vy", "size", "rotation", "color", "alpha", "lifetime")
    return [[getattr(e.particles, name).tobytes() for name in names] for e in emitters]


def played(effect, steps, seed=1, engine="auto"):
    """The bytes of an effect's particles, and their number, as a game would have them."""
    world = World(seed, y_up=effect.y_up, engine=engine)
    playback = world.play(effect)
    world.step(steps)
    return columns(playback.emitters), len(world)


def content(value):
    """All that an effect holds, as plain data, with images as pixels and not as paths."""
    if isinstance(value, Effect):
        return value.y_up, content(value.filters), [content(emitter) for emitter in value.emitters]
    if isinstance(value, Emitter):
        return content(value.settings)
    if hasattr(value, "_params"):
        values = dict(values_of(value))
        for name, param in params_of(value).items():
            if traits_of(param).peers:  # which may lead back here
                values[name] = [peer.name for peer in values[name]]
        return type(value).__name__, {name: content(values[name]) for name in params_of(value)}
    if hasattr(value, "natural_width"):
        return value.frames.shape, value.frames.tobytes(), value.natural_width
    if isinstance(value, motes.Table):
        return value.shape, value.array.dtype, value.array.tobytes()
    return tuple(map(content, value)) if isinstance(value, tuple) else value


def run_python(code):
    namespace = {}
    exec(code, namespace)
    return namespace["effect"]
