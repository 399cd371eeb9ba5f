"""Values that each particle has its own of."""

from __future__ import annotations

from typing import Any, NamedTuple

from motes.color import Color
from motes.compiler import Type, type_of
from motes.params import Domain, describe, finite, params_of, values_of
from motes.vector import Vec2


class Field:
    """One value per particle, read and written as `p.NAME`.

    `Field(0.0)` is float32, `Field(0)` int32 and `Field(False)` bool; a pair makes a `Vec2`, and a
    `Color` a colour. A kind's fields are open to every behaviour. A behaviour's are private to it
    unless `shared`, which also puts them in `emitter.particles`.
    """

    def __init__(self, default: Any = 0.0, *, shared: bool = False, description: str = "") -> None:
        self.shared, self.description = shared, description
        if isinstance(default, tuple | list):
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
        if isinstance(default, tuple):
            return cls(field, type, {f"{stem}[{axis}]": part for axis, part in enumerate(default)})
        return cls(field, type, {f"{stem}:{type}": default})

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.defaults)
