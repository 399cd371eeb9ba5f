"""The protocol that kinds and behaviours share, and per-particle fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from motes.color import Color
from motes.compiler._numbers import type_of
from motes.compiler._rows import Type
from motes.params._declared import Declared
from motes.params._domain import Domain, describe, finite
from motes.params._param import Param
from motes.vector import Vec2

if TYPE_CHECKING:
    from motes.simulation._mote import Mote

METHODS = ("spawn", "update", "collide", "on_contact", "on_death")


class Field:
    """One value per particle, read and written as `p.NAME`.

    `Field(0.0)` is float32, `Field(0)` int32 and `Field(False)` bool; a pair makes a `Vec2`, and a
    `Color` a colour. A kind's fields are open to every behaviour. A behaviour's are private to it
    unless `shared`, which also puts them in `emitter.particles`.
    """

    def __init__(self, default: Any = 0.0, *, shared: bool = False, description: str = "") -> None:
        self.shared, self.description = shared, description
        self._type: Type = type_of(default) or "float"
        if isinstance(default, tuple | list):
            default = Domain(Vec2 if len(default) == 2 else Color).check(default, "a Field")
            for component in default:
                finite(component, "a Field's default")
        elif self._type == "int":
            Domain(int, -(2**31), 2**31 - 1).within(default, "an int Field's default")
        elif self._type == "float":
            finite(default, "a Field's default")
        self.default = default
        self.__doc__ = f"{description} (per particle; starts as {describe(default)})".strip()

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Field({self.default!r}{', shared=True' * self.shared})"

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        if self.name in instance._params:  # a built-in kind still needs its own parameter
            return instance._values[self.name]
        raise AttributeError(
            f"{self.name} is a Field, with a value for each particle: "
            f"use p.{self.name}, not self.{self.name}"
        )

    def _columns(self, stem: str) -> dict[str, Any]:
        """Each column's name and starting value. The name holds the type, which may change."""
        if isinstance(self.default, tuple):
            return {f"{stem}[{axis}]": part for axis, part in enumerate(self.default)}
        return {f"{stem}:{self._type}": self.default}


class Behavior(Declared):
    """A piece of what particles do. Declare `Param`s and `Field`s, and define any of the methods.

    The methods are traced once and run as vector code, so they can change nothing but `p`.
    """

    _fields: ClassVar[dict[str, Field]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._fields = {
            name: attribute
            for base in reversed(cls.__mro__)
            for name, attribute in vars(base).items()
            if isinstance(attribute, Field)
        }
        for name in METHODS:
            if isinstance(getattr(cls, name), Param | Field):
                raise TypeError(f"{cls.__name__}.{name} is a method, so it cannot be declared")

    def spawn(self, p: Mote) -> None:
        """Set up a new particle."""

    def update(self, p: Mote, dt: float) -> None:
        """Advance a particle by `dt` seconds. For a newborn, that is the rest of the step."""

    def collide(self, p: Mote, dt: float) -> None:
        """Correct the move from `p.previous_position`, once every `update` has run."""

    def on_contact(self, p: Mote) -> None:
        """React to `p.contact`, after every `collide` of a step in which there was one."""

    def on_death(self, p: Mote) -> None:
        """Act as a particle dies, most usefully with `p.emit`."""
