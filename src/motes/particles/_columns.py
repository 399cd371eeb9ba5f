"""What is stored for each particle."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.compiler import STORED_AS, Layout, Type
from motes.engines import ColumnStore
from motes.params import labels
from motes.particles._field import Field, StoredField
from motes.particles._starts import CIRCUMSTANCES, NOT_GIVEN, GivenParam

CHANNELS = ("red", "green", "blue", "opacity")
"""The colour as floats. Stored only when behaviours read it back; `color` packs it for drawing."""

BASICS = ("x", "y", "vx", "vy", "lifetime", "size", "rotation", "alpha")
OPTIONAL = {"height": -1.0, "stretch": 1.0, "frame": 0.0}
"""Stored only when something sets them to other than these values."""

MUST_BE_FINITE = (*(name for name in BASICS if name != "lifetime"), *OPTIONAL)

INTERPOLATED = ("x", "y", "size", "rotation", "alpha", "color", "height", "stretch")
"""Each has a `previous_` column, if steps change it."""

DEFAULTS = dict.fromkeys(BASICS, 0.0) | OPTIONAL | dict.fromkeys(CHANNELS, 255.0)

CONTACT_STATE = ("contact_x", "contact_y", "normal_x", "normal_y", "contact_speed")

WORKING: dict[str, Type] = {
    **dict.fromkeys(("start_x", "start_y", "start_vx", "start_vy"), "float"),  # of the sub-step
    **dict.fromkeys(("carried_x", "carried_y"), "float"),  # that start, once carried
    **dict.fromkeys(("first_vx", "first_vy"), "float"),  # at the start of the step
    **dict.fromkeys(("force_x", "force_y", "shift_x", "shift_y", *CONTACT_STATE), "float"),
    **dict.fromkeys(("alive", "touched"), "bool"),
    **dict.fromkeys(("target", "struck"), "int"),
}
"""What the kernels of a step with passes hand on to one another. It means nothing between steps."""


class FieldOwner(NamedTuple):
    """A kind or a behaviour, as far as storage is concerned."""

    label: str  # "kind", or a name that no other behaviour of the emitter has
    class_name: str
    fields: dict[str, Field]
    is_built_in: bool
    has_passes: bool = False


Scope = dict[str, StoredField]
"""The fields that some code can name."""


class Columns:
    """Every column that an emitter's structure could need, and how its behaviours name them."""

    def __init__(
        self,
        owners: Sequence[FieldOwner],
        trail: int = 0,
        params: Mapping[str, GivenParam] | None = None,
        extras: Collection[str] = (),
        further: Collection[str] = (),
    ) -> None:
        """`extras` are wanted as well: `tint`, `scale`, or the rows of `params` that last."""
        self.labels = [owner.label for owner in owners]
        self.defaults: dict[str, Any] = dict(DEFAULTS)
        self.types: dict[str, Type] = dict.fromkeys(DEFAULTS, "float")
        self.public: Scope = {}
        own = [{name: self._place(owner, name) for name in owner.fields} for owner in owners]
        # A user's field must not change what a built-in behaviour means by the same name.
        self.scopes = [
            scope if owner.is_built_in else self.public | scope
            for owner, scope in zip(owners, own, strict=True)
        ]
        self.trail = [(f"trail_x{k}", f"trail_y{k}") for k in range(trail + 1) if trail]
        self.layout: dict[str, Type] = {"id": "int", "born": "int", "offset": "float"}
        self.layout |= self.types | {"color": "int"}
        self.layout |= {f"previous_{name}": self.layout[name] for name in INTERPOLATED}
        self.layout |= {column: "float" for pair in self.trail for column in pair}
        self.layout |= dict.fromkeys(further, "float")  # which the step's own rules keep
        self.defaults |= dict.fromkeys(further, 0.0)
        self.users_fields = tuple(
            dict.fromkeys(
                column
                for owner, scope in zip(owners, own, strict=True)
                for field in scope.values()
                for column in field.columns
                if not owner.is_built_in
            )
        )
        self.params = params or {}
        self.lasting = [row for given in self.params.values() if given.lasts for row in given.rows]
        possible = {"tint": -1, "scale": 1.0} | dict.fromkeys(self.lasting, NOT_GIVEN)
        self.extras = {name: default for name, default in possible.items() if name in extras}
        self.defaults |= self.extras
        self.layout |= {name: "int" if name == "tint" else "float" for name in self.extras}
        self.working = WORKING if any(owner.has_passes for owner in owners) else {}
        self.defaults |= dict.fromkeys(self.working, 0)
        self.layout |= self.working

    @cached_property
    def starts(self) -> dict[str, Type]:
        """Every starting value that a newborn can be given."""
        own = {name: self.types[name] for name in (*DEFAULTS, *self.users_fields)}
        own |= {column: f.type for f in self.public.values() for column in f.columns}
        for given in self.params.values():
            if not given.lasts or given.rows[0] in self.extras:
                own |= dict.fromkeys(given.rows, "float")
        return CIRCUMSTANCES | own

    def _place(self, owner: FieldOwner, name: str) -> StoredField:
        field = owner.fields[name]
        is_public = field.shared or owner.label == "kind"
        stored = StoredField.of(field, f"{'' if is_public else owner.label}.{name}")
        if is_public and self.public.setdefault(name, stored).columns != stored.columns:
            raise TypeError(
                f"{owner.class_name} shares the field {name!r} as {field!r}, "
                f"but it is already {self.public[name].field!r}"
            )
        self.defaults = stored.defaults | self.defaults
        self.types |= dict.fromkeys(stored.columns, stored.type)
        return stored

    def carried_over(
        self, store: ColumnStore, layout: Layout, former: dict[str, str]
    ) -> NDArray[np.int32]:
        """Live particles in another layout; a new column starts from what is already known.

        `former` gives, for a behaviour's label, the one that its private fields were under.
        """

        def column(name: str) -> Any:
            label, dot, field = name.partition(".")
            if (source := former.get(label, label) + dot + field) in store.layout:
                return store.column(source)
            if name in CHANNELS:
                return store.column("color") >> 8 * CHANNELS.index(name) & 255
            if name.startswith("previous_"):
                return column(name.removeprefix("previous_"))
            if name.startswith("trail_"):
                return column(name[len("trail_")])
            return self.defaults[name]

        words = np.empty((len(layout), store.count), np.int32)
        for target, (name, type) in zip(words, layout.items(), strict=True):
            target.view(STORED_AS[type])[:] = column(name)
        return words


def drop_unsound(store: ColumnStore) -> None:
    """Remove the particles that have become NaN or infinite."""
    checks = [np.isfinite(store.column(name)) for name in MUST_BE_FINITE if name in store.layout]
    store.retain(np.logical_and.reduce(checks))


def former_labels(before: Sequence[Any], after: Sequence[Any]) -> dict[str, str]:
    """For the behaviours whose labels have changed hands, the label that each had, or "?"."""
    had = dict(zip(map(id, before), labels(map(type, before)), strict=True))
    claimed = {had[id(behavior)] for behavior in after if id(behavior) in had}
    pairs = list(zip(labels(map(type, after)), after, strict=True))
    holder = dict(zip(labels(map(type, before)), before, strict=True))
    claimed |= {label for label, new in pairs if not new._continues(holder.get(label, new))}
    former = {label: had.get(id(new), "?" if label in claimed else label) for label, new in pairs}
    return {label: old for label, old in former.items() if old != label}
