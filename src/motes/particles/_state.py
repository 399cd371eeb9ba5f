"""One particle while a kernel visits it: its values, its randomness and its motion."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from motes.clock import TOLERANCE
from motes.color import Color
from motes.compiler import Visit, apply, common_type, convert, mix_bits, unit_interval
from motes.math import clamp, exp, floor, maximum, where
from motes.particles._columns import CHANNELS, CONTACT_STATE, Columns
from motes.particles._record import signal
from motes.particles._sights import Sights
from motes.vector import Vec2

_TRANSIENT: dict[str, Any] = {
    "alive": True,
    "touched": False,
    "target": 0,  # the key of the thing that the first contact was with
    "struck": 0,  # in a step with passes, a bit for each direction that it has been struck from
    "draws": 0,
    "jumped": False,  # whether it has teleported in this step
    **dict.fromkeys(("landed_x", "landed_y"), 0.0),  # and if so, where to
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


def drag_integrals(drag: float, dt: float) -> tuple[float, float, float]:
    """What is left of a velocity after `dt` seconds, and that decay's first two integrals."""
    rate = drag * dt
    decay = exp(-rate)
    # The closed forms cancel badly when the rate is small, so a series takes over.
    series = 1 / 2 - rate * (1 / 6 - rate * (1 / 24 - rate * (1 / 120 - rate * (1 / 720))))
    first = where(rate < 0.25, 1 - rate * series, (1 - decay) / rate)
    second = where(rate < 0.25, series, (1 - first) / rate)
    return decay, first * dt, second * dt * dt


class Part(NamedTuple):
    """A sub-step: the shares of the step that have passed at its start and at its end."""

    start: float
    end: float

    @property
    def still_to_go(self) -> float:
        """Of a way that is to be covered from its start to the step's end, the share after it."""
        return (1 - self.end) / (1 - self.start)


class Cycle:
    """The emitter's present cycle of emission, as something to read values for."""

    speed = 0.0

    def __init__(self, visit: Visit, earlier: float) -> None:
        """It is read so many seconds before the end of the step."""
        steps = signal(visit, "step") - signal(visit, "cycle_step")
        self.age = signal(visit, "cycle_age") + steps / signal(visit, "steps_per_second") - earlier
        self.progress = self.age / signal(visit, "cycle_seconds")
        self._key = signal(visit, "cycle_key")

    def draw(self, key: int) -> float:
        number: float = unit_interval(mix_bits(self._key ^ key))
        return number


class ParticleState:
    """One particle while a kernel visits it. `values` has all that its methods can change."""

    def __init__(self, visit: Visit, columns: Columns, id: Any, stored: dict[str, Any]) -> None:
        self.visit, self.columns, self.id = visit, columns, id
        self.values = {name: convert(v, common_type(v)) for name, v in _TRANSIENT.items()}
        self.values |= {name: convert(stored[name], type) for name, type in columns.types.items()}
        self.loaded: dict[str, Any] = {}  # the values as they were stored; none for a newborn
        self.step = signal(visit, "step")
        self.part: Part | None = None  # the sub-step under way, to which poses and times refer
        self.former_pose: tuple[Vec2, float]  # the origin and heading as that sub-step began
        self.in_pass = False
        self.turn = 0  # tells apart the sub-steps and repeats of a step, for random numbers
        self.struck_earlier: int | None = None  # "struck", before this sub-step
        self.origin, self.heading = self.pose("to_pose")
        self.rest = 0.0  # while it is being born, the seconds of the step that are still to come
        self.reports_contacts = self.local = False
        self.drag: Callable[[], float | None]  # the kind's, if it has any
        self.sights: Sights
        self.table_of_grid: Callable[[Any], Any]  # of one that is not held in a parameter
        self.channel_of: Callable[[Any], int]
        self.words_of_call: Callable[[tuple[Any, ...]], list[Any]]  # a function and its arguments
        self._identity = mix_bits(id + signal(visit, "key"))
        self.begin(0.0, 0.0)

    def begin(self, age: float, dt: float, age_before: float | None = None) -> None:
        """Start a step of `dt` seconds, at whose end the particle is `age` old.

        `age_before` is exactly the `age` of its last step, so that no moment falls between the two.
        """
        self.age, self.dt = convert(age, "float"), convert(dt, "float")
        self.age_before = self.age if age_before is None else convert(age_before, "float")
        self._stood_at = self._carried_to = self.vector("x", "y")
        self.set(jumped=False)
        self.previous_velocity = self.vector("vx", "vy")
        self.set(reach=self.dt, sweep=self.dt * self.dt * 0.5, gained_x=0.0, gained_y=0.0)

    def resume(self, stood_at: Vec2, carried_to: Vec2, velocity: Vec2) -> None:
        """Take up a move that an earlier kernel began."""
        self._stood_at, self._carried_to, self.previous_velocity = stood_at, carried_to, velocity

    @property
    def previous_position(self) -> Vec2:
        return self.unless_teleported(self._stood_at)

    @property
    def start(self) -> Vec2:
        """Where its own move began, after any carrying by its emitter."""
        return self.unless_teleported(self._carried_to)

    @start.setter
    def start(self, point: Vec2) -> None:
        self._carried_to = point

    @property
    def midpoint(self) -> Vec2:
        """Sampling a force here makes `accelerate` a leapfrog step, which keeps energy."""
        position = self.vector("x", "y")
        half: float = self.dt * 0.5
        return position - (position - self.start) + self.previous_velocity * half

    def teleport(self, point: Vec2) -> None:
        self.set(x=point.x, y=point.y, landed_x=point.x, landed_y=point.y, jumped=True)

    def unless_teleported(self, earlier: Vec2) -> Vec2:
        """A point of its past, all of which a teleport moves to where it landed."""
        landed = self.vector("landed_x", "landed_y")
        return where(self.values["jumped"], landed, earlier)

    def reaches(self, seconds: float) -> bool:
        """Whether the age gets to so many seconds in this step; 0 is reached by living at all."""
        moment = maximum(convert(seconds, "float") - self._leeway, 1e-30)
        reached: bool = (self.age_before < moment) & (moment <= self.age)
        return reached

    def reaches_multiple(self, seconds: float) -> bool:
        before, now = (floor((age + self._leeway) / seconds) for age in (self.age_before, self.age))
        return now > before

    @property
    def _leeway(self) -> float:
        """By how much a moment may be early, as ages are rounded."""
        seconds: float = signal(self.visit, "step_seconds") * TOLERANCE
        return seconds

    def pose(self, name: str) -> tuple[Vec2, float]:
        x, y, heading = signal(self.visit, name)
        if self.part is not None:
            left = 1 - (self.part.start if name == "from_pose" else self.part.end)
            ends = zip(signal(self.visit, "from_pose"), signal(self.visit, "to_pose"), strict=True)
            x, y, heading = (end - (end - start) * left for start, end in ends)
        return Vec2(x, y), heading

    def vector(self, x: str, y: str) -> Vec2:
        return Vec2(self.values[x], self.values[y])

    def set(self, **changes: Any) -> None:
        for name, value in changes.items():
            self.values[name] = convert(value, self.values[name]._type)

    @property
    def color(self) -> Color:
        return Color(*(self.values[channel] for channel in CHANNELS))

    @color.setter
    def color(self, color: Color) -> None:
        self.set(**dict(zip(CHANNELS, color, strict=True)))

    @property
    def cycle(self) -> Cycle:
        return Cycle(self.visit, self.rest)

    @property
    def time(self) -> float:
        steps = self.step if self.part is None else self.step - (1 - self.part.end)
        seconds: float = steps / signal(self.visit, "steps_per_second")
        return seconds

    @property
    def placement(self) -> tuple[Vec2, Vec2]:
        """The scale and offset from the emitter's own frame to the world."""
        words = signal(self.visit, "placement")
        return Vec2(*words[:2]), Vec2(*words[2:])

    @property
    def share(self) -> float:
        """Of the step or sub-step, that the particle lives through."""
        if self.part is not None:
            return 1.0
        share: float = self.dt / signal(self.visit, "step_seconds")
        return share

    @property
    def progress(self) -> float:
        share: float = self.age / self.values["lifetime"]  # 0 / 0 counts as 0 in a curve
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
        ordinal = self.values["draws"]
        self.set(draws=ordinal + 1)
        return self.draw(mix_bits(self.step + mix_bits(ordinal + site + (self.turn << 12))))

    def accelerate(self, acceleration: Vec2) -> None:
        """Over this step, a unit of acceleration adds `reach` of velocity and `sweep` of travel."""
        values = self.values
        gain = acceleration * values["reach"]
        self._move(acceleration * values["sweep"], self.vector("vx", "vy") + gain)
        self.set(gained_x=values["gained_x"] + gain.x, gained_y=values["gained_y"] + gain.y)

    def coast(self, gravity: Vec2, decay: float, reach: float, sweep: float) -> None:
        """Move for one step. Velocity gained by `accelerate` has had its travel already."""
        velocity = self.vector("vx", "vy")
        travel = (velocity - self.vector("gained_x", "gained_y")) * reach + gravity * sweep
        self._move(travel, velocity * decay + gravity * reach)
        self.set(reach=reach, sweep=sweep)

    def _move(self, travel: Vec2, velocity: Vec2) -> None:
        x, y = self.vector("x", "y") + travel
        self.set(x=x, y=y, vx=velocity.x, vy=velocity.y)
