"""An effect as immutable data: what files and Python source are printed from, and undo keeps."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from motes.filters import Filter, as_filters
from motes.formats.common._shared_grids import share_grids, with_grid_edited, with_grids_named
from motes.params import Address, Frozen, family, freeze, mapped, replaced, thaw
from motes.particles import default_angle
from motes.simulation import Effect, Emitter, hold, loaded_from, set_loaded_from, settings_of

FILTERS = "filters"
"""What an address starts with, in place of an emitter's key, to lead to a filter."""


@dataclass(frozen=True, eq=False)
class Recipe:
    """An effect as data: each emitter's frozen `Settings`, in drawing order, by a lasting key."""

    emitters: Mapping[int, Frozen] = field(default_factory=dict)
    y_up: bool = False
    loaded_from: frozenset[Path] = frozenset()
    """Its effect file, and the files that this names. No part of its value."""
    filters: tuple[Frozen, ...] = ()

    @classmethod
    def of(cls, effect: Effect) -> Recipe:
        keys = {emitter: key for key, emitter in enumerate(effect.emitters)}
        emitters = {key: freeze(settings_of(emitter), keys) for emitter, key in keys.items()}
        emitters = with_grids_named(emitters, keys)
        files = frozenset().union(*map(loaded_from, keys))
        return cls(emitters, effect.y_up, files, freeze(effect.filters, {}))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Recipe)
            and self.y_up == other.y_up
            and self.filters == other.filters
            and list(self.emitters.items()) == list(other.emitters.items())
        )

    def __getitem__(self, address: Address) -> Any:
        value: Any = {FILTERS: self.filters} if address[:1] == (FILTERS,) else self.emitters
        for step in address:
            value = value[step]
        return value

    def with_value(self, address: Address, value: Any) -> Recipe:
        key = address[0]
        if key == FILTERS:
            return replace(self, filters=replaced(self.filters, address[1:], value))
        node = replaced(self.emitters[key], address[1:], value)
        return replace(self, emitters=with_grid_edited({**self.emitters, key: node}, address))

    def mapped(self, change: Callable[[Any], Any]) -> Recipe:
        """With every value and node, from the inside out, passed through `change`."""
        emitters = {key: mapped(node, change) for key, node in self.emitters.items()}
        return replace(self, emitters=emitters, filters=mapped(self.filters, change))

    def title(self, key: int) -> str:
        name: str = self.emitters[key]["name"]
        return name or f"Emitter {list(self.emitters).index(key) + 1}"

    def parents(self, key: int) -> list[int]:
        return [parent for parent, node in self.emitters.items() if key in node.links]

    def arguments(self, key: int) -> tuple[Frozen, dict[str, Any], dict[str, Any]]:
        """An emitter's kind, and the keywords that it needs: its own, and then the kind's."""
        own = self.emitters[key].given()
        kind: Frozen = own.pop("params")
        params = kind.given()
        for name, usual in implied_params(kind.cls, own.get("along_normal")).items():
            params[name] = kind[name]
            if params[name] == usual:
                del params[name]
        return kind, own, params

    def build_emitters(self) -> dict[int, Emitter]:
        """Raises whatever the engine would for these values."""
        emitters = {key: Emitter.__new__(Emitter) for key in self.emitters}  # for links to name
        for key, node in self.emitters.items():
            hold(emitters[key], thaw(node, emitters))
            set_loaded_from(emitters[key], self.loaded_from)
        family(emitters.values(), {emitters[key]: self.title(key) for key in emitters})
        share_grids(emitters.values())
        return emitters

    def build_filters(self) -> tuple[Filter, ...]:
        return as_filters(thaw(self.filters, {}))

    def build(self) -> Effect:
        return Effect(*self.build_emitters().values(), y_up=self.y_up, filters=self.build_filters())


def implied_params(kind: type[Any], along_normal: object) -> dict[str, Any]:
    """The kind's parameters that take another default because of the emitter's `along_normal`."""
    angle = default_angle(kind, along_normal)
    return {} if angle is default_angle(kind, False) else {"angle": angle}
