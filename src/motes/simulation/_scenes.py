"""The scenes that a world's emitters make."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable
from typing import Any
from weakref import WeakKeyDictionary

from motes.compiler import type_of
from motes.engines import Engine, RecordTable
from motes.scene import Scene
from motes.simulation._live import LiveEmitter

Layers = range | frozenset[int] | None

_MOST_SELECTIONS = 4096


class Scenes:
    """A cache of scenes. Renderers do least work when they are given the same one again."""

    def __init__(
        self, emitters: Collection[LiveEmitter], records: RecordTable, y_up: bool, engine: Engine
    ) -> None:
        """`emitters` is a view that follows the world, in the order that they were added."""
        self._emitters, self._records, self._y_up, self._engine = emitters, records, y_up, engine
        self._selections: dict[Hashable, list[tuple[Any, Scene]]] = {}
        self._single: WeakKeyDictionary[LiveEmitter, Scene] = WeakKeyDictionary()

    def forget(self) -> None:
        """Call this when an emitter comes, goes, is hidden, or has a new layer."""
        self._selections.clear()

    def of(self, emitters: Iterable[LiveEmitter]) -> Scene:
        """A new scene of these emitters, from back to front."""
        layers = tuple([live.layer for live in emitters])
        return Scene(layers, self._records, self._y_up, self._engine.compiles_drawing)

    def alone(self, live: LiveEmitter) -> Scene:
        scene = self._single.get(live)
        if scene is None or scene.layers[0] is not live.layer:
            scene = self._single[live] = self.of([live])
        return scene

    def by_target(self, layers: Layers = None) -> list[tuple[Any, Scene]]:
        """What is visible in some layers: a scene for the world's target, None here, and for each
        other target."""
        chosen = (
            live for live in self._emitters if layers is None or live.values["layer"] in layers
        )
        return self.select(layers, chosen)

    def select(self, key: Hashable, emitters: Iterable[LiveEmitter]) -> list[tuple[Any, Scene]]:
        """As `by_target`, for any emitters. They are only gone through if the key is new."""
        if (scenes := self._selections.get(key)) is None:
            shown = [live for live in emitters if live.values["visible"]]
            shown.sort(key=lambda live: live.values["layer"])
            groups: dict[int, tuple[Any, list[LiveEmitter]]] = {id(None): (None, [])}
            for live in shown:
                target = live.values["target"]
                groups.setdefault(id(target), (target, []))[1].append(live)
            if len(self._selections) >= _MOST_SELECTIONS:
                self._selections.clear()
            scenes = self._selections[key] = [
                (own, self.of(group)) for own, group in groups.values()
            ]
        return scenes


def as_layers(layers: Any) -> Layers:
    """From None for all, one layer's number, or any collection of them."""
    if layers is None or isinstance(layers, range):
        return layers
    numbers = list(layers) if isinstance(layers, Iterable) else [layers]
    if not all(type_of(number) == "int" for number in numbers):
        raise TypeError(
            f"layers takes a layer's number, or a list or range of them, not {layers!r}"
        )
    return frozenset(numbers)
