"""`p`: a particle as a behaviour sees it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, overload

from motes._spelling import suggest
from motes.color import Color, ColorLike, as_color
from motes.compiler import Number, convert, located, type_of
from motes.math import where
from motes.params import Linkable
from motes.particles._columns import CHANNELS, CONTACT_STATE, Scope
from motes.particles._contact import Contact, strike
from motes.particles._events import CALL
from motes.particles._field import StoredField
from motes.particles._requests import OWN_EMITTER, request
from motes.particles._state import ParticleState
from motes.vector import Vec2, _Pair

if TYPE_CHECKING:  # these are imported when they are used, as few programs need them
    from motes.grids import Grid
    from motes.particles._groups import OtherGroups
    from motes.particles._lookup import FoundNeighbor
    from motes.particles._nearest import Nearest
    from motes.particles._neighbors import Neighbors
    from motes.shapes import Targets

Read = TypeVar("Read")
Write = TypeVar("Write")


def _read(state: ParticleState, columns: tuple[str, ...]) -> Any:
    values = [state.values[column] for column in columns]
    return values[0] if len(values) == 1 else Vec2(*values) if len(values) == 2 else Color(*values)


def _write(state: ParticleState, name: str, columns: tuple[str, ...], value: Any) -> None:
    if len(columns) == len(CHANNELS):
        parts = list(as_color(value, f"p.{name}"))
    else:
        parts = list(value) if len(columns) == 2 and hasattr(value, "__len__") else [value]
    if len(parts) != len(columns) or not all(map(type_of, parts)):
        wanted = "a number" if len(columns) == 1 else "a pair of numbers"
        raise state.visit.refuse(located(f"p.{name} takes {wanted}, not {value!r}"))
    state.set(**dict(zip(columns, parts, strict=True)))


def _write_field(state: ParticleState, name: str, field: StoredField, value: Any) -> None:
    if field.members or (isinstance(value, Enum) and not type_of(value)):
        try:
            value = field.number_of(value)
        except TypeError as error:
            raise state.visit.refuse(located(f"p.{error}")) from None
    state.visit.note_store(name, value, field.type)
    _write(state, name, field.columns, value)


def _seconds(state: ParticleState, method: str, seconds: float) -> float:
    if type_of(seconds) is None:
        raise state.visit.refuse(located(f"p.{method} takes a time in seconds, not {seconds!r}"))
    return seconds


def _call_with_keywords(
    names: tuple[str, ...], function: Callable[..., object], *values: Any
) -> None:
    """The last of the values are those of the keywords."""
    first = len(values) - len(names)
    function(*values[:first], **dict(zip(names, values[first:], strict=True)))


class _Stored(Generic[Read, Write]):
    """A member of `p` that is kept in columns."""

    def __init__(self, doc: str, *columns: str) -> None:
        self.__doc__, self.columns = doc, columns

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.columns = name, self.columns or (name,)

    @overload
    def __get__(self, p: None, owner: Any = None) -> Any: ...
    @overload
    def __get__(self, p: Mote, owner: Any = None) -> Read: ...
    def __get__(self, p: Mote | None, owner: Any = None) -> Any:
        return self if p is None else _read(p._state, self.columns)

    def __set__(self, p: Mote, value: Write) -> None:
        _write(p._state, self.name, self.columns, value)


_Number = _Stored[float, float]


class Mote:
    """The particle `p` in a behaviour's methods. It also has every `Field` in reach."""

    __slots__ = ("_scope", "_site", "_state")
    _state: ParticleState
    _scope: Scope
    _site: int

    x = _Number("Of the sprite's centre, in px.")
    y = _Number("Of the sprite's centre, in px.")
    vx = _Number("In px/s.")
    vy = _Number("In px/s.")
    position = _Stored[Vec2, _Pair]("x and y.", "x", "y")
    velocity = _Stored[Vec2, _Pair]("vx and vy.", "vx", "vy")
    lifetime = _Number("The age at which it dies, in seconds; infinite if it never does.")
    size = _Number("The width, in px.")
    height = _Number("In px. A negative one, the default, keeps the image's proportions.")
    stretch = _Number("Multiplies the width, and not the height.")
    rotation = _Number("In degrees, from +x toward +y.")
    color = _Stored[Color, ColorLike]("Multiplies the image.", *CHANNELS)
    alpha = _Number("From 0 to 1.")
    frame = _Number("Which of the image's frames shows: rounded down, and wrapped round.")

    def __init__(self, state: ParticleState, scope: Scope, site: int) -> None:
        for name, value in (("_state", state), ("_scope", scope), ("_site", site)):
            object.__setattr__(self, name, value)

    @property
    def id(self) -> int:
        """Counts the emitter's particles from 0, in order of birth."""
        number: int = self._state.id
        return number

    @property
    def age(self) -> float:
        """Seconds since birth, at the end of this step."""
        seconds: float = self._state.age
        return seconds

    @property
    def previous_position(self) -> Vec2:
        """At the start of this step, or where it has teleported to since."""
        return self._state.previous_position

    @property
    def midpoint(self) -> Vec2:
        """The middle of this step's move, where a force that depends on position is sampled."""
        return self._state.midpoint

    @property
    def previous_velocity(self) -> Vec2:
        """At the start of this step."""
        return self._state.previous_velocity

    @property
    def travel(self) -> Vec2:
        """How far it has moved so far in this step, not counting being carried by its emitter."""
        return self._state.vector("x", "y") - self._state.start

    @property
    def local(self) -> bool:
        """Whether the emitter carries it along, as with `space="local"`. A plain bool."""
        return self._state.local

    @property
    def origin(self) -> Vec2:
        """Where the emitter is. In `spawn`, for a sub-emitter, where the parent particle is."""
        return self._state.origin

    @property
    def heading(self) -> float:
        """The emitter's heading in degrees; in `spawn` with `along_normal`, the normal's."""
        return self._state.heading

    @property
    def time(self) -> float:
        """Seconds that the emitter has been simulated for, at the end of this step."""
        return self._state.time

    @property
    def alive(self) -> bool:
        """False once `kill` has been called."""
        alive: bool = self._state.values["alive"]
        return alive

    @property
    def contact(self) -> Contact:
        """The first contact of this step; all zeros if there was none."""
        x, y, normal_x, normal_y, speed = (self._state.values[name] for name in CONTACT_STATE)
        return Contact(Vec2(x, y), Vec2(normal_x, normal_y), speed)

    def random(self) -> float:
        """A new number in [0, 1) at each call, the same in every run with the same seed."""
        return self._state.random(self._site)

    @overload
    def accelerate(self, ax: _Pair, /) -> None: ...
    @overload
    def accelerate(self, ax: float, ay: float) -> None: ...
    def accelerate(self, ax: Any, ay: float | None = None) -> None:
        """Apply an acceleration in px/s^2, exactly, over this step. It takes a vector too."""
        self._state.accelerate(Vec2(*ax) if ay is None else Vec2(ax, ay))

    def at(self, seconds: float) -> bool:
        """True in the one step in which the age reaches this time."""
        return self._state.reaches(_seconds(self._state, "at", seconds))

    def every(self, seconds: float) -> bool:
        """True in each step in which the age reaches a multiple of this time, other than 0."""
        if not isinstance(_seconds(self._state, "every", seconds), Number) and not seconds > 0:
            raise self._state.visit.refuse(located(f"p.every takes a time above 0, not {seconds}"))
        return self._state.reaches_multiple(seconds)

    @overload
    def teleport(self, x: _Pair, /) -> None: ...
    @overload
    def teleport(self, x: float, y: float) -> None: ...
    def teleport(self, x: Any, y: float | None = None) -> None:
        """Jump to a point. No trail, interpolation or collision treats that as travel."""
        _write(self._state, "teleport", ("x", "y"), x if y is None else (x, y))
        self._state.teleport(self._state.vector("x", "y"))

    def kill(self, when: object = True) -> None:
        """Remove the particle at the end of this step, if `when` holds."""
        self._state.set(alive=where(when, False, self._state.values["alive"]))

    def emit(
        self,
        child: Linkable,
        n: float = 1,
        *,
        at: _Pair | None = None,
        spread: bool = False,
        **values: Any,
    ) -> None:
        """Give birth to `n` particles (rounded down) in another emitter, here or `at` a point.

        Keywords give starting values, as for `Emitter.emit`; an `angle` is measured from +x. With
        `spread` the births are spaced along this step's path and time. The child's
        `inherit_velocity` and `inherit_color` say what they take from this particle.
        """
        request(self._state, self._state.channel_of(child), n, at, spread, values)

    def split(self, n: float = 1, *, at: _Pair | None = None, **values: Any) -> None:
        """Give birth to `n` more in its own emitter, here, with copies of its fields.

        Keywords are as for `p.emit`. This particle lives on unless it is killed.
        """
        request(self._state, OWN_EMITTER, n, at, False, values)

    def call(self, function: Callable[..., object], /, *values: object, **named: object) -> None:
        """Call ordinary Python after the step, once for each particle that gets here.

        The oldest particle's calls come first, and its values arrive as plain numbers.
        """
        state = self._state
        if not callable(function):
            advice = "leave its brackets off, as in p.call(sound.play)"
            raise state.visit.refuse(
                located(f"p.call takes a function, not {function!r}: {advice}")
            )
        call = (function, *values)
        if named:
            call = (_call_with_keywords, tuple(named), *call, *named.values())
        state.visit.output(True, CALL, state.id, *state.words_of_call(call))

    def touch(self, point: _Pair, normal: _Pair, speed: float, when: object = True) -> None:
        """From `collide`, report a contact to `on_contact` methods and callbacks."""
        strike(self._state, when, Contact(Vec2(*point), Vec2(*normal), convert(speed, "float")))

    def nearest(self, targets: Targets) -> Nearest:
        """The thing whose middle is closest: `found`, `position`, `distance` and `index`."""
        from motes.particles._nearest import nearest

        return nearest(self._state, targets, self._state.vector("x", "y"))

    def neighbors(self, radius: float, limit: int, of: Linkable | None = None) -> Neighbors:
        """The `limit` nearest within `radius`, nearest first: of this emitter, or `of` another."""
        from motes.particles._neighbors import nearest_others

        return nearest_others(self._state, self._scope, radius, limit, of)

    def nearby(self, radius: float, limit: int = 64, of: Linkable | None = None) -> Neighbors:
        """All within `radius`, in no order, or a sample if over `limit`. Faster than `neighbors`.

        The radius must be the same for all particles. In the step of its birth it finds none.
        """
        from motes.particles._neighbors import nearby_others

        return nearby_others(self._state, self._scope, radius, limit, of)

    def touching(self, limit: int = 64, others: Sequence[Linkable] = ()) -> Neighbors:
        """As `nearby`, those that overlap it as discs `size` across.

        They are of this emitter, of `others`, and of emitters that have this one among theirs.
        """
        from motes.particles._neighbors import touching_others

        return touching_others(self._state, self._scope, limit, others)

    def groups(
        self,
        *,
        weight: str | None = None,
        softening: float = 0,
        ratio: float | None = None,
        of: Linkable | None = None,
    ) -> OtherGroups:
        """All the others, for a force of any reach: the near ones singly, and the far in groups.

        weight: the name of a field that has each one's, such as a mass; by default 1.
        softening: the distance below which the force no longer grows, if there is one.
        ratio: the most that a group's radius may be of its distance. Less is exacter, and slower.
            By default it is about a third.
        """
        from motes.particles._groups import OtherGroups

        return OtherGroups(self._state, self._scope, weight, softening, ratio, of)

    def deposit(self, grid: Grid, amount: float, *, at: _Pair | None = None) -> None:
        """Add to the cell of a grid that it is in, or that is `at` a point, as the step ends.

        For an amount per second, multiply by `dt`.
        """
        from motes.grids import deposit

        state = self._state
        deposit(state.visit, grid, amount, state.vector("x", "y") if at is None else at)

    def find(self, id: int, of: Linkable | None = None) -> FoundNeighbor:
        """The particle with this id, in its own emitter or in `of`: a neighbour, with `found`."""
        from motes.particles._lookup import FoundNeighbor

        return FoundNeighbor(self._state, self._scope, id, of)

    def to_world(self, point: _Pair) -> Vec2:
        """A point in the world's coordinates, which differ in a scaled or mirrored effect."""
        scale, offset = self._state.placement
        return Vec2(*point) * scale + offset

    def from_world(self, point: _Pair) -> Vec2:
        """The inverse of `to_world`."""
        scale, offset = self._state.placement
        return (Vec2(*point) - offset) * Vec2(1 / scale.x, 1 / scale.y)

    def __repr__(self) -> str:
        names = ("id", "age", "x", "y", "vx", "vy", *self._scope)
        return f"<Mote {' '.join(f'{name}={getattr(self, name)!r}' for name in names)}>"

    def __getattribute__(self, name: str) -> Any:
        attribute = super().__getattribute__
        if (field := attribute("_scope").get(name)) is not None:
            value = _read(attribute("_state"), field.columns)
            return field.member_of(value) if field.members else value
        if name.startswith("_") or hasattr(Mote, name):
            return attribute(name)
        return self._unknown(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if (field := self._scope.get(name)) is not None:
            _write_field(self._state, name, field, value)
        elif isinstance(vars(Mote).get(name), _Stored):
            super().__setattr__(name, value)
        elif hasattr(Mote, name):
            raise self._state.visit.refuse(located(f"p.{name} is read-only"))
        else:
            self._unknown(name)

    def _unknown(self, name: str) -> NoReturn:
        hint = suggest(name, [*self._scope, *vars(Mote)])
        error = located(
            f"p has no field {name!r}{hint if hint.endswith('?') else '.'} To keep a value for "
            f"each particle, declare `{name} = Field(0.0)` in the class; another behaviour's "
            "field needs shared=True"
        )
        raise self._state.visit.refuse(error)


def state_of(p: Mote) -> ParticleState:
    return p._state


def without_fields(p: Mote) -> Mote:
    """The same particle without the users' fields, which may hide built-in names."""
    return Mote(p._state, {}, p._site)
