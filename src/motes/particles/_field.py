"""Values that each particle has its own of."""

from __future__ import annotations

from enum import Enum, Flag
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.color import Color
from motes.compiler import Type, type_of
from motes.params import Domain, describe, finite, params_of, values_of
from motes.vector import Vec2


class Field:
    """One value per particle, read and written as `p.NAME`.

    `Field(0.0)` is float32, `Field(0)` int32 and `Field(False)` bool; a pair makes a `Vec2`, and a
    `Color` a colour. With a member of an `Enum`, it holds one of that class's members. A kind's
    fields are open to every behaviour. A behaviour's are private to it unless `shared`, which also
    puts them in `emitter.particles`.
    """

    def __init__(self, default: Any = 0.0, *, shared: bool = False, description: str = "") -> None:
        self.shared, self.description = shared, description
        self._members: tuple[Enum, ...] = ()  # of a plain Enum, each stored as its position
        if isinstance(default, Enum) and not isinstance(default, int):
            self._members = _members_for(default)
        elif isinstance(default, tuple | list):
            default = Domain(Vec2 if len(default) == 2 else Color).check(default, "a Field")
            for component in default:
                finite(component, "a Field's default")
        elif type_of(default) == "int":
            Domain(int, -(2**31), 2**31 - 1).within(default, "an int Field's default")
        elif type_of(default) != "bool":
            finite(default, "a Field's default")
        self.default = default
        self.__doc__ = f"{description} (per particle; starts as {describe(default)})".strip()

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Field({self.default!r}{', shared=True' if self.shared else ''})"

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        if self.name in params_of(instance):  # a built-in kind still needs its own parameter
            return values_of(instance)[self.name]
        raise AttributeError(
            f"{self.name} is a Field, with a value for each particle: "
            f"use p.{self.name}, not self.{self.name}"
        )


class StoredField(NamedTuple):
    """A field, and the columns that hold it. Their names include its type, which may change."""

    field: Field
    type: Type
    defaults: dict[str, Any]  # by column

    @classmethod
    def of(cls, field: Field, stem: str) -> StoredField:
        default, type = field.default, type_of(field.default) or "float"
        if members := field._members:
            column = f"{stem}:{default.__class__.__name__}"
            return cls(field, "int", {column: members.index(default)})
        if isinstance(default, tuple):
            return cls(field, type, {f"{stem}[{axis}]": part for axis, part in enumerate(default)})
        return cls(field, type, {f"{stem}:{type}": default})

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.defaults)

    @property
    def members(self) -> tuple[Enum, ...]:
        """If it holds an `Enum`, the member that each stored number stands for."""
        members: tuple[Enum, ...] = self.field._members
        return members

    def member_of(self, number: Any) -> Enum:
        """A trace takes a path for each member, so `is`, `match` and `.value` all work on it."""
        *others, last = self.members
        return next((member for at, member in enumerate(others) if number == at), last)

    def number_of(self, member: Any) -> int:
        if not self.members:
            remedy = f"declare `{self.field.name} = Field({member})`"
            raise TypeError(f"{self.field.name} holds a number, not {member}: {remedy}")
        if not any(member is each for each in self.members):
            kind = type(self.members[0]).__name__
            raise TypeError(f"{self.field.name} takes a member of {kind}, not {member!r}")
        return self.members.index(member)

    def numbers_of(self, values: Any) -> Any:
        """What to store for a user's values: one for all, or one for each."""
        if not self.members:
            return values
        many = hasattr(values, "__len__") and not isinstance(values, Enum | str)
        return [self.number_of(each) for each in values] if many else self.number_of(values)

    def shown(self, stored: NDArray[Any]) -> NDArray[Any]:
        """A column as game code gets it."""
        return np.array(self.members, object).take(stored, mode="clip") if self.members else stored


def _members_for(default: Enum) -> tuple[Enum, ...]:
    if isinstance(default, Flag):
        raise TypeError(f"a Field cannot combine flags like {default!r}: use an enum.IntFlag")
    return tuple(type(default))
