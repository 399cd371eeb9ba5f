"""One particle while a kernel visits it: its values, its randomness and its motion."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from motes.color import Color
from motes.compiler._functions import mix_bits, unit_interval
from motes.compiler._numbers import apply, common_type, convert
from motes.compiler._row import Row
from motes.math import clamp
from motes.simulation._columns import CHANNELS, Columns
from motes.simulation._signals import (
    CYCLE_AGE,
    CYCLE_KEY,
    CYCLE_SECONDS,
    CYCLE_STEP,
    KEY,
    PLACEMENT,
    STEP,
    STEPS_PER_SECOND,
    TO_POSE,
)
from motes.vector import Vec2

# An event starts with its channel: one of these, or the number of a child emitter.
CONTACT, DEATH = -1, -2

CONTACT_STATE = ("contact_x", "contact_y", "normal_x", "normal_y", "contact_speed")
_TRANSIENT: dict[str, Any] = {
    "alive": True,
    "touched": False,
    "draws": 0,
    **dict.fromkeys((*CONTACT_STATE, "gained_x", "gained_y", "reach", "sweep"), 0.0),
}


def pack_color(color: Color) -> Any:
    word = 0
    for shift, channel in zip((0, 8, 16, 24), color, strict=True):
        # Adding 2**23 rounds to a whole number, and leaves it in the float's low bits.
        byte = apply("to_bits", "float", clamp(channel, 0.0, 255.0) + 2.0**23) & 255
        word = word | byte << shift
    return word


def unpack_color(word: Any) -> Color:
    return Color(*((word >> shift & 255) * 1.0 for shift in (0, 8, 16, 24)))


class Cycle:
    """The emitter's present cycle of emission, as something to read values for."""

    speed = 0.0

    def __init__(self, row: Row) -> None:
        steps = row.signal(STEP, "int") - row.signal(CYCLE_STEP, "int")
        self.age = row.signal(CYCLE_AGE, "float") + steps / row.signal(STEPS_PER_SECOND, "float")
        self.progress = self.age / row.signal(CYCLE_SECONDS, "float")
        self._key = row.signal(CYCLE_KEY, "int")

    def draw(self, key: int) -> float:
        number: float = unit_interval(mix_bits(self._key ^ key))
        return number


class Life:
    def __init__(self, row: Row, columns: Columns, id: Any, values: dict[str, Any]) -> None:
        self.row, self.columns, self.id = row, columns, id
        self.state = {name: convert(v, common_type(v)) for name, v in _TRANSIENT.items()}
        self.state |= {name: convert(values[name], type) for name, type in columns.types.items()}
        self.step = row.signal(STEP, "int")
        self.origin, self.heading = self.pose(TO_POSE)
        self.reports_contacts = self.local = False
        self.stages: tuple[Any, ...] = ()  # the kind, then the behaviours
        self.channel_of: Callable[[Any], int]
        self._identity = mix_bits(id + row.signal(KEY, "int"))
        self.begin(0.0, 0.0)

    def begin(self, age: float, dt: float) -> None:
        """Start a step of `dt` seconds, at whose end the particle is `age` old."""
        self.age, self.dt = convert(age, "float"), convert(dt, "float")
        self.previous_position = self.start = self.vector("x", "y")
        self.previous_velocity = self.vector("vx", "vy")
        self.set(reach=self.dt, sweep=self.dt * self.dt * 0.5, gained_x=0.0, gained_y=0.0)

    def pose(self, word: int) -> tuple[Vec2, float]:
        x, y, heading = (self.row.signal(word + index, "float") for index in range(3))
        return Vec2(x, y), heading

    def vector(self, x: str, y: str) -> Vec2:
        return Vec2(self.state[x], self.state[y])

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            self.state[name] = convert(value, self.state[name]._type)

    @property
    def color(self) -> Color:
        return Color(*(self.state[channel] for channel in CHANNELS))

    @color.setter
    def color(self, color: Color) -> None:
        self.set(**dict(zip(CHANNELS, color, strict=True)))

    @property
    def cycle(self) -> Cycle:
        return Cycle(self.row)

    @property
    def time(self) -> float:
        seconds: float = self.step / self.row.signal(STEPS_PER_SECOND, "float")
        return seconds

    @property
    def placement(self) -> tuple[Vec2, Vec2]:
        """The scale and offset from the emitter's own frame to the world."""
        words = [self.row.signal(PLACEMENT + index, "float") for index in range(4)]
        return Vec2(*words[:2]), Vec2(*words[2:])

    @property
    def progress(self) -> float:
        share: float = self.age / self.state["lifetime"]  # 0 / 0 counts as 0 in a curve
        return share

    @property
    def speed(self) -> float:
        return self.vector("vx", "vy").length()

    def draw(self, key: int) -> float:
        """A random number that is fixed for the particle's whole life."""
        number: float = unit_interval(mix_bits(self._identity ^ key))
        return number

    def random(self, site: int) -> float:
        """The next random number of this step, in the method that `site` stands for."""
        ordinal = self.state["draws"]
        self.set(draws=ordinal + 1)
        return self.draw(mix_bits(self.step + mix_bits(ordinal + site)))

    def accelerate(self, acceleration: Vec2) -> None:
        """Over this step, a unit of acceleration adds `reach` of velocity and `sweep` of travel."""
        state = self.state
        gain = acceleration * state["reach"]
        self._move(acceleration * state["sweep"], self.vector("vx", "vy") + gain)
        self.set(gained_x=state["gained_x"] + gain.x, gained_y=state["gained_y"] + gain.y)

    def coast(self, gravity: Vec2, decay: float, reach: float, sweep: float) -> None:
        """Move for one step. Velocity gained by `accelerate` has had its travel already."""
        velocity = self.vector("vx", "vy")
        travel = (velocity - self.vector("gained_x", "gained_y")) * reach + gravity * sweep
        self._move(travel, velocity * decay + gravity * reach)
        self.set(reach=reach, sweep=sweep)

    def _move(self, travel: Vec2, velocity: Vec2) -> None:
        x, y = self.vector("x", "y") + travel
        self.set(x=x, y=y, vx=velocity.x, vy=velocity.y)
