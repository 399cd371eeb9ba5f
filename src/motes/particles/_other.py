"""Another particle, as a behaviour sees it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from motes._spelling import suggest
from motes.color import Color
from motes.compiler import Type, located
from motes.particles._columns import DEFAULTS, Scope
from motes.particles._sights import Column, Reference, Sight, read_column, reference_to
from motes.particles._state import ParticleState, unpack_color
from motes.vector import Vec2

Reader = Callable[[Column], Any]
"""Gives one of a particle's columns."""

_NUMBERS = ("lifetime", "height", "stretch", "rotation", "alpha", "frame", "age")
_LATER = (*_NUMBERS, "color", "previous_position", "previous_velocity")
"""Built-in names that give way to a field of the same name."""


class Neighbor:
    """Another particle, as it was before this step or pass. It has every field, read-only."""

    def __init__(self, state: ParticleState, scope: Scope, read: Reader) -> None:
        vars(self).update(_state=state, _scope=scope, _read=read)

    _state: ParticleState
    _scope: Scope
    _read: Reader

    def _column(self, name: str, type: Type = "float") -> Any:
        return self._read(Column(name, type, DEFAULTS.get(name, 0)))

    def _at_start(self, x: str, y: str) -> Vec2:
        prefix = "start_" if self._state.in_pass else ""
        return Vec2(self._column(prefix + x), self._column(prefix + y))

    @property
    def id(self) -> int:
        number: int = self._column("id", "int")
        return number

    @property
    def size(self) -> float:
        width: float = self._column("size")
        return width

    @property
    def position(self) -> Vec2:
        return Vec2(self._column("x"), self._column("y"))

    @property
    def velocity(self) -> Vec2:
        return Vec2(self._column("vx"), self._column("vy"))

    @property
    def midpoint(self) -> Vec2:
        """The middle of its move in this step or sub-step, to go with `p.midpoint`."""
        half: float = self._state.dt * 0.5
        start = self._at_start("x", "y")
        if self._state.in_pass and self._state.local:  # its emitter has carried it since
            start = Vec2(self._column("carried_x"), self._column("carried_y"))
        return start + self._at_start("vx", "vy") * half

    @property
    def x(self) -> float:
        return self.position.x

    @property
    def y(self) -> float:
        return self.position.y

    @property
    def vx(self) -> float:
        return self.velocity.x

    @property
    def vy(self) -> float:
        return self.velocity.y

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise located(f"a neighbour's {name} cannot be written: a behaviour changes only p")

    def __getattr__(self, name: str) -> Any:
        if (field := self._scope.get(name)) is not None:
            parts = [self._read(Column(c, field.type, d)) for c, d in field.defaults.items()]
            if len(parts) > 1:
                return Vec2(*parts) if len(parts) == 2 else Color(*parts)
            return field.member_of(parts[0]) if field.members else parts[0]
        if name in _NUMBERS:
            return self._column(name)
        if name == "color":
            return unpack_color(self._column(name, "int"))
        if name == "previous_position":
            return self._at_start("x", "y")
        if name == "previous_velocity":
            return self._at_start("vx", "vy")
        own = [each for each in vars(Neighbor) if not each.startswith("_")]
        raise AttributeError(
            f"a neighbour has no field {name!r}{suggest(name, [*self._scope, *own, *_LATER])}"
        )


class Others:
    """The particles of some emitter, as a sight shows them."""

    def __init__(self, state: ParticleState, scope: Scope, sight: Sight) -> None:
        self.state, self.scope, self.sight = state, scope, sight

    def at(self, slot: Any) -> Neighbor:
        visit, sight = self.state.visit, self.sight
        return Neighbor(
            self.state, self.scope, lambda column: read_column(visit, sight, column, slot)
        )


def source_for(
    state: ParticleState, scope: Scope, of: Any, where: str
) -> tuple[tuple[Reference, ...], Scope]:
    """For an `of` argument, the `Query.of` and the fields that can be read there.

    Those are the other emitter's open fields, and the ones that are private to this behaviour.
    """
    if of is None:
        return (), scope
    reference = reference_to(state.visit, of, f"`of` in {where}")
    private = {name: f for name, f in scope.items() if state.columns.public.get(name) is not f}
    return (reference,), state.sights.columns_of(reference).public | private
