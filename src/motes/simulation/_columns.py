"""What is stored for each particle."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.compiler._rows import STORED_AS, Layout, Rows, Type
from motes.params._param import labels
from motes.simulation._behavior import Behavior, Field

CHANNELS = ("red", "green", "blue", "opacity")
"""The colour as floats. Stored only when behaviours read it back; `color` packs it for drawing."""

BASICS = ("x", "y", "vx", "vy", "lifetime", "size", "rotation", "alpha")
OPTIONAL = {"height": -1.0, "stretch": 1.0, "frame": 0.0}
"""Stored only when something sets them to other than these values."""

MUST_BE_FINITE = (*(name for name in BASICS if name != "lifetime"), *OPTIONAL)

INTERPOLATED = ("x", "y", "size", "rotation", "alpha", "color", "height", "stretch")
"""Each has a `previous_` column, if steps change it."""

DEFAULTS = dict.fromkeys(BASICS, 0.0) | OPTIONAL | dict.fromkeys(CHANNELS, 255.0)


class Slot(NamedTuple):
    """Where a declared field is kept."""

    field: Field
    columns: tuple[str, ...]


class Columns:
    """Every column that an emitter's structure could need, and how its behaviours name them."""

    def __init__(self, stages: Iterable[type[Behavior]], trail: int, tinted: bool) -> None:
        kind, *behaviors = stages
        self.labels = ("kind", *labels(behaviors))
        self.defaults: dict[str, Any] = dict(DEFAULTS)
        self.types: dict[str, Type] = dict.fromkeys(DEFAULTS, "float")
        self.public: dict[str, Slot] = {}
        own = [
            {name: self._place(stage, label, name) for name in stage._fields}
            for stage, label in zip((kind, *behaviors), self.labels, strict=True)
        ]
        # A user's field must not change what a built-in behaviour means by the same name.
        self.scopes = [
            slots if stage.__module__.startswith("motes.behaviors") else self.public | slots
            for stage, slots in zip((kind, *behaviors), own, strict=True)
        ]
        self.trail = [(f"trail_x{k}", f"trail_y{k}") for k in range(trail + 1) if trail]
        self.layout: dict[str, Type] = {"id": "int", "born": "int", "offset": "float"}
        self.layout |= self.types | {"color": "int"}
        self.layout |= {f"previous_{name}": self.layout[name] for name in INTERPOLATED}
        self.layout |= {column: "float" for pair in self.trail for column in pair}
        if tinted:
            self.layout["tint"] = "int"

    def _place(self, stage: type[Behavior], label: str, name: str) -> Slot:
        field = stage._fields[name]
        is_public = field.shared or label == "kind"
        columns = field._columns(f"{'' if is_public else label}.{name}")
        slot = Slot(field, tuple(columns))
        if is_public and self.public.setdefault(name, slot).columns != slot.columns:
            raise TypeError(
                f"{stage.__name__} shares the field {name!r} as {field!r}, "
                f"but it is already {self.public[name].field!r}"
            )
        self.defaults = columns | self.defaults
        self.types |= dict.fromkeys(columns, field._type)
        return slot

    def carried_over(self, rows: Rows, layout: Layout, former: dict[str, str]) -> NDArray[np.int32]:
        """Live particles in another layout; a new column starts from what is already known.

        `former` gives, for a behaviour's label, the one that its private fields were under.
        """

        def column(name: str) -> Any:
            label, dot, field = name.partition(".")
            if (source := former.get(label, label) + dot + field) in rows.layout:
                return rows.column(source)
            if name in CHANNELS:
                return rows.column("color") >> 8 * CHANNELS.index(name) & 255
            if name.startswith("previous_"):
                return column(name.removeprefix("previous_"))
            if name.startswith("trail_"):
                return column(name[len("trail_")])
            return -1 if name == "tint" else self.defaults[name]

        words = np.empty((len(layout), rows.count), np.int32)
        for target, (name, type) in zip(words, layout.items(), strict=True):
            target.view(STORED_AS[type])[:] = column(name)
        return words


def drop_unsound(rows: Rows) -> None:
    """Remove the particles that have become NaN or infinite."""
    checks = [np.isfinite(rows.column(name)) for name in MUST_BE_FINITE if name in rows.layout]
    rows.retain(np.logical_and.reduce(checks))


def former_labels(before: Sequence[Behavior], after: Sequence[Behavior]) -> dict[str, str]:
    """For the behaviours whose labels have changed hands, the label that each had, or "?"."""
    had = dict(zip(map(id, before), labels(map(type, before)), strict=True))
    claimed = {had[id(behavior)] for behavior in after if id(behavior) in had}
    pairs = zip(labels(map(type, after)), after, strict=True)
    former = {label: had.get(id(new), "?" if label in claimed else label) for label, new in pairs}
    return {label: old for label, old in former.items() if old != label}
