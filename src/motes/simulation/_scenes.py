"""The scenes that a world's emitters make."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any
from weakref import WeakKeyDictionary

from motes.engines import Engine, RecordTable
from motes.scene import Scene
from motes.simulation._live import LiveEmitter


class Scenes:
    """A cache of scenes. Renderers do least work when they are given the same one again."""

    def __init__(
        self, emitters: Collection[LiveEmitter], records: RecordTable, y_up: bool, engine: Engine
    ) -> None:
        """`emitters` is a view that follows the world, in the order that they were added."""
        self._emitters, self._records, self._y_up, self._engine = emitters, records, y_up, engine
        self._by_target: list[tuple[Any, Scene]] | None = None
        self._single: WeakKeyDictionary[LiveEmitter, Scene] = WeakKeyDictionary()

    def forget(self) -> None:
        """Call this when an emitter comes, goes, is hidden, or has a new layer."""
        self._by_target = None

    def of(self, emitters: Iterable[LiveEmitter]) -> Scene:
        """A new scene of these emitters, from back to front."""
        layers = tuple([live.layer for live in emitters])
        return Scene(layers, self._records, self._y_up, self._engine.compiles_drawing)

    def alone(self, live: LiveEmitter) -> Scene:
        scene = self._single.get(live)
        if scene is None or scene.layers[0] is not live.layer:
            scene = self._single[live] = self.of([live])
        return scene

    def by_target(self) -> list[tuple[Any, Scene]]:
        """All that is visible: a scene for the world's target, None here, and for each other."""
        if self._by_target is None:
            shown = [live for live in self._emitters if live.values["visible"]]
            shown.sort(key=lambda live: live.values["layer"])
            groups: dict[int, tuple[Any, list[LiveEmitter]]] = {id(None): (None, [])}
            for live in shown:
                target = live.values["target"]
                groups.setdefault(id(target), (target, []))[1].append(live)
            self._by_target = [(target, self.of(group)) for target, group in groups.values()]
        return self._by_target
