"""Keep a painter's own form of each scene in step with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakKeyDictionary

from motes.scene import Layer, Rank, Scene, span_of


class PassList(Protocol):
    """A painter's list of passes. It refers to no layer or scene, so that it goes when they do."""

    def splice(self, span: slice, passes: list[Any]) -> None:
        """Put these passes in the place of some others."""


Passes = TypeVar("Passes", bound=PassList)


@dataclass(slots=True)
class _Mirror(Generic[Passes]):
    """A scene's passes as of one of its versions, and the rank of the layer that each is from."""

    passes: Passes
    ranks: list[Rank]
    version: int


class SceneCache(Generic[Passes]):
    """The passes of each scene. `describe`, which gives a layer's, is called once for a layer."""

    def __init__(self, describe: Callable[[Layer], list[Any]], new: Callable[[], Passes]) -> None:
        self._describe, self._new = describe, new
        self._layers: WeakKeyDictionary[Layer, tuple[int, list[Any]]] = WeakKeyDictionary()
        self._scenes: WeakKeyDictionary[Scene, _Mirror[Passes]] = WeakKeyDictionary()

    def get(self, scene: Scene) -> Passes:
        mirror = self._scenes.get(scene)
        if mirror is None or mirror.version != scene.version:
            self._scenes.pop(scene, None)  # after an error or an interrupt, start afresh
            changes = None if mirror is None else scene.changes_since(mirror.version)
            if mirror is None or changes is None:
                mirror = _Mirror(self._new(), [], 0)
                self._copy(scene, slice(None), mirror, slice(0, 0))
            else:
                for first, last in _stretches(changes, scene.ranks):
                    source, span = (span_of(first, last, each.ranks) for each in (scene, mirror))
                    self._copy(scene, source, mirror, span)
            mirror.version = scene.version
            self._scenes[scene] = mirror
        return mirror.passes

    def is_current(self, scene: Scene) -> bool:
        return scene in self._scenes and self._scenes[scene].version == scene.version

    def clear(self) -> None:
        self._layers.clear()
        self._scenes.clear()

    def _copy(self, scene: Scene, source: slice, mirror: _Mirror[Passes], span: slice) -> None:
        ranks, passes = [], []
        for rank, layer in zip(scene.ranks[source], scene.layers[source], strict=True):
            known = self._layers.get(layer)
            if known is None or known[0] != layer.slot:  # a record can move between two scenes
                known = self._layers[layer] = layer.slot, self._describe(layer)
            ranks += [rank] * len(known[1])
            passes += known[1]
        mirror.ranks[span] = ranks
        mirror.passes.splice(span, passes)


def _stretches(changes: list[Rank], ranks: list[Rank]) -> list[tuple[Rank, Rank]]:
    """The first and last of each run of changes with no other layer between them.

    An effect's emitters come and go together, and each splice moves all that follows it.
    """
    stretches: list[tuple[Rank, Rank]] = []
    end = -1
    for rank in changes:
        at = span_of(rank, rank, ranks)
        stretches.append((stretches.pop()[0] if at.start == end else rank, rank))
        end = at.stop
    return stretches
