"""The protocol that kinds and behaviours share."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar

from motes import outside
from motes.color import Color
from motes.compiler import is_motes
from motes.params import BUILT_IN_GROUPS, Declared, Param, labels
from motes.particles._columns import FieldOwner
from motes.particles._field import Field
from motes.particles._mote import Mote
from motes.particles._passes import PassOptions, declared_passes

METHODS = ("spawn", "update", "collide", "on_contact", "on_death")


class Behavior(Declared):
    """A piece of what particles do. Declare `Param`s and `Field`s, and define any of the methods.

    The methods are traced once and run as vector code, so they can change nothing but `p`. They
    may read the game's own objects, and reach the game with `p.call`.
    """

    _fields: ClassVar[dict[str, Field]] = {}
    _step_passes: ClassVar[dict[str, PassOptions]] = {}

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
        cls._step_passes = declared_passes(cls, METHODS)
        if not is_motes(cls.__module__):
            outside.note_definition(cls)

    def _continues(self, former: Behavior) -> bool:
        """Whether it takes over the private fields of one of its class, when put in its place."""
        return True

    def _new_companion(self, live: Any) -> Any:
        """For one with passes, what is to keep its state in a running emitter, if it needs that."""
        return None

    def _have_last_word(self, p: Mote, dt: float) -> None:
        """For one with passes, act in each sub-step after every `collide`."""

    @property
    def _gives_color(self) -> bool:
        """Whether it has a `_tint_of` each birth."""
        return False

    def _tint_of(self, id: int) -> Color:
        """What multiplies a particle's colour for all its life, even where that is a gradient."""
        raise NotImplementedError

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


class Collider(Behavior):
    """A behaviour that corrects a move together with the emitter's other colliders.

    They act as one, in the place of the first, so that their order cannot matter. A subclass with
    a `collide` of its own decides when it collides, and so acts alone.
    """

    def collide(self, p: Mote, dt: float) -> None:
        self._collide_together([(self, p)], dt)

    @staticmethod
    def _collide_together(group: list[tuple[Any, Mote]], dt: float) -> None:
        """`group` has each collider with its own view of the particle."""
        raise NotImplementedError

    def _merge_key(self) -> Hashable | None:
        """The same for those that could act as one; None if this one cannot."""
        return None

    def _merged(self, members: Sequence[Collider], former: Collider | None) -> Collider:
        """One that acts for all these, which have its key. `former` did so until now."""
        raise NotImplementedError


def fields_of(behavior: type[Behavior]) -> dict[str, Field]:
    return behavior._fields


def field_owners(kind: type[Behavior], *behaviors: type[Behavior]) -> list[FieldOwner]:
    """What `Columns` needs to know of an emitter's kind and behaviours."""
    return [
        FieldOwner(label, cls.__name__, cls._fields, cls in BUILT_IN_GROUPS, bool(cls._step_passes))
        for label, cls in zip(("kind", *labels(behaviors)), (kind, *behaviors), strict=True)
    ]
