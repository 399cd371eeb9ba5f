"""Remember what has been worked out for each scene and each layer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from motes.scene import Layer, Scene

Item = TypeVar("Item")
Whole = TypeVar("Whole")


class SceneCache(Generic[Item, Whole]):
    """A painter's own form of each scene, joined from an item for each pass of each layer.

    A new scene costs a call of `describe` only for its new layers. Neither items nor wholes may
    refer to a layer or a scene, so that they go when it does.
    """

    def __init__(
        self, describe: Callable[[Layer], list[Item]], join: Callable[[list[Item]], Whole]
    ) -> None:
        self._describe, self._join = describe, join
        self._layers: WeakKeyDictionary[Layer, tuple[int, list[Item]]] = WeakKeyDictionary()
        self._scenes: WeakKeyDictionary[Scene, Whole] = WeakKeyDictionary()

    def get(self, scene: Scene) -> Whole:
        whole = self._scenes.get(scene)
        if whole is None:
            items = [item for layer in scene.layers for item in self._items(layer)]
            whole = self._scenes[scene] = self._join(items)
        return whole

    def __contains__(self, scene: Scene) -> bool:
        return scene in self._scenes

    def clear(self) -> None:
        self._layers.clear()
        self._scenes.clear()

    def _items(self, layer: Layer) -> list[Item]:
        known = self._layers.get(layer)
        if known is None or known[0] != layer.slot:  # a record can move between two scenes
            known = self._layers[layer] = layer.slot, self._describe(layer)
        return known[1]
