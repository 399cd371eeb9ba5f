"""The scenes that a world's emitters make."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from motes.compiler import type_of
from motes.engines import Engine, RecordTable
from motes.scene import GridLayer, Layer, Rank, Scene
from motes.simulation._live import LiveEmitter

if TYPE_CHECKING:
    from motes.simulation._lines import LineLayer

Layers = range | frozenset[int] | None
ByTarget = dict[int, tuple[Any, Scene]]
"""Each target and its scene, by the target's `id`. The first is None, for the world's."""
GridLayers = Callable[[Layers, Collection[LiveEmitter] | None], list[GridLayer]]

_MOST_SELECTIONS = 1024


class Scenes:
    """The scenes of a world, kept up to date. Painters do least work on one that they know."""

    def __init__(self, records: RecordTable, y_up: bool, engine: Engine) -> None:
        self._records, self._y_up, self._engine = records, y_up, engine
        self._shown: dict[LiveEmitter, tuple[Rank, Any]] = {}  # with its own target, or None
        self._by_layers: dict[Layers, ByTarget] = {}
        self._by_owner: WeakKeyDictionary[Any, tuple[int, ByTarget]] = WeakKeyDictionary()
        self._single: WeakKeyDictionary[LiveEmitter, Scene] = WeakKeyDictionary()
        self._lines: dict[LiveEmitter, list[LineLayer]] = {}  # of the emitters that have links
        self._lingering: set[LiveEmitter] = set()  # those that are shown with their `remains`
        self._changes = 0
        # Gives the grids to draw: those in some layers, or the own ones of some emitters.
        self.grid_layers: GridLayers | None = None

    def update(self, live: LiveEmitter) -> None:
        """Call this when an emitter comes, or has a new layer, target or visibility."""
        before, values = self._shown.get(live), live.values
        if live in self._lines or live in self._lingering:
            self.remove(live)
        if not values["visible"]:
            self.remove(live)
            return
        serial = self._changes if before is None else before[0][-1]  # ordinals recur on restoring
        rank, target = (values["layer"], live.identity.ordinal, serial), values["target"]
        if before is not None and (before[0] != rank or before[1] is not target):
            self.remove(live)
        self._shown[live] = rank, target
        if live.remains is not None:
            self._lingering.add(live)
        for place, layer in self._ranked(live, rank):
            self._put(place, target, layer)

    def remove(self, live: LiveEmitter) -> None:
        if live in self._shown:
            rank, target = self._shown[live]
            for place, _ in self._ranked(live, rank, self._lines.get(live, ())):
                self._put(place, target, None)
            if live in self._lingering:  # it may have lost them since
                self._put(_under(rank, -1), target, None)
                self._lingering.remove(live)
            del self._shown[live]
        for lines in self._lines.pop(live, ()):
            lines.release()

    def _ranked(
        self, live: LiveEmitter, rank: Rank, lines: Sequence[LineLayer] | None = None
    ) -> list[tuple[Rank, Layer]]:
        """An emitter's layers and their ranks: lingering trails, lines, and the particles."""
        ranked = [(rank, live.layer)]
        if lines := self._lines_of(live) if lines is None and live.companions else lines:
            ranked[:0] = [(_under(rank, k), each.layer) for k, each in enumerate(lines)]
        if live.remains is not None:
            ranked.insert(0, (_under(rank, -1), live.remains.layer))
        return ranked

    def _lines_of(self, live: LiveEmitter) -> list[LineLayer]:
        if live not in self._lines:
            from motes.simulation._lines import LineLayer

            self._lines[live] = [LineLayer(each, self._records) for each in live.companions]
        return self._lines[live]

    def _refresh_lines(self, emitters: Iterable[LiveEmitter]) -> None:
        for live in emitters:
            for lines in self._lines.get(live, ()):
                lines.refresh()

    def _put(self, rank: Rank, target: Any, layer: Layer | None) -> None:
        self._changes += 1
        for layers, scenes in self._by_layers.items():
            if layers is None or rank[0] in layers:
                scene = self._scene_for(target, scenes)
                scene.put(rank, layer)
                if target is not None and not scene.layers:
                    del scenes[id(target)]

    def _scene_for(self, target: Any, scenes: ByTarget) -> Scene:
        if id(target) not in scenes:
            scenes[id(target)] = target, self.of([])
        return scenes[id(target)][1]

    def of(self, emitters: Iterable[LiveEmitter]) -> Scene:
        """A new scene of these emitters, from back to front."""
        layers = [layer for live in emitters for _, layer in self._ranked(live, (0,))]
        return Scene(layers, self._records, self._y_up, self._engine.runs_ir)

    def alone(self, live: LiveEmitter) -> Scene:
        scene = self._single.get(live)
        if scene is None or scene.layers != [layer for _, layer in self._ranked(live, (0,))]:
            scene = self._single[live] = self.of([live])
        self._refresh_lines([live])
        return scene

    def by_target(self, layers: Layers = None) -> list[tuple[Any, Scene]]:
        """What is visible in some layers: a scene for the world's target, None here, and for each
        other target."""
        if layers not in self._by_layers:
            if len(self._by_layers) >= _MOST_SELECTIONS:
                self._by_layers.clear()
            shown = self._shown.items()
            chosen = (live for live, (rank, _) in shown if layers is None or rank[0] in layers)
            self._by_layers[layers] = self._sort_out(chosen)
        scenes = list(self._by_layers[layers].values())
        if self._lines:
            chosen = (live for live in self._lines if live in self._shown)
            self._refresh_lines(e for e in chosen if layers is None or e.values["layer"] in layers)
        if self.grid_layers is not None:
            scenes[0][1].grids = self.grid_layers(layers, None)
        if len(scenes) > 2:  # targets may overlap, as subsurfaces do
            scenes[1:] = sorted(scenes[1:], key=lambda pair: pair[1].ranks[0])
        return scenes

    def select(self, owner: Any, emitters: Iterable[LiveEmitter]) -> list[tuple[Any, Scene]]:
        """As `by_target`, for an owner's few emitters. They are gone through after any change."""
        changes, scenes = self._by_owner.get(owner, (-1, {}))
        emitters = list(emitters) if self._lines or self.grid_layers else emitters
        if changes != self._changes:
            new = self._sort_out(filter(self._shown.__contains__, emitters))
            if _layers_in(new) != _layers_in(scenes):
                scenes = new
            self._by_owner[owner] = self._changes, scenes
        if self.grid_layers is not None:
            scenes[id(None)][1].grids = self.grid_layers(None, list(emitters))
        if self._lines:
            self._refresh_lines(emitters)
        return list(scenes.values())

    def _sort_out(self, emitters: Iterable[LiveEmitter]) -> ByTarget:
        scenes: ByTarget = {id(None): (None, self.of([]))}
        for live in sorted(emitters, key=lambda live: self._shown[live][0]):
            rank, target = self._shown[live]
            scene = self._scene_for(target, scenes)
            for place, layer in self._ranked(live, rank):
                scene.ranks.append(place)
                scene.layers.append(layer)
        return scenes


def _under(rank: Rank, number: int) -> Rank:
    return *rank[:-1], rank[-1] - 1, number


def _layers_in(scenes: ByTarget) -> list[tuple[int, list[Layer]]]:
    return [(target, scene.layers) for target, (_, scene) in scenes.items()]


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
