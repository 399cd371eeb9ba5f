"""What makes the images of one filtered drawing, whether in memory or in OpenGL."""

from __future__ import annotations

import abc
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from motes.render._passes import Lanes
from motes.render.filtering._footprint import Area, Boxes, Footprint, LayerPlace
from motes.render.filtering._steps import FloatImage, Step, as_it_is, as_light
from motes.render.geometry._shapes import Box

_MOST_SHARED = 2560 * 2560  # texels


class ImageStore:
    """Room for an image, which is zero but for the area last written."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height, self.written = width, height, Area()


Stores = dict[Hashable, Any]
"""`ImageStore`s that are kept between drawings, by scale, channels and order of use."""


class Workbench(abc.ABC):
    """A runner of steps, each on only the area that it can reach."""

    footprint: Footprint
    """It must be set before the first step."""

    def __init__(self, stores: Stores, place: LayerPlace, clip: Box) -> None:
        """`clip` is the part of the target that may be drawn on."""
        self.place, self._stores = place, stores
        self._used: dict[tuple[int, int], int] = {}
        x, y = place.left, place.top
        self.clip = Box(clip.left - x, clip.top - y, clip.right - x, clip.bottom - y)
        """From the layer's corner, as all else is."""

    def blank_layer(self, area: Area) -> FloatImage:
        """For particles to be drawn on, within the area."""
        layer = self._next_image(4, self.place.scale, 0)
        self._clear(layer)
        layer.store.written = area
        return layer

    def make(self, step: Step) -> FloatImage:
        if step.rule is as_it_is:
            return step.images[0]
        image = self._next_image(step.channels, step.scale, step.reach)
        area = self.footprint.within(step.reach)
        if image.store.written != area:  # or it is all about to be replaced
            self._clear(image)
            image.store.written = area
        self._write(step, area, image.store)
        return image

    def add_light(self, light: FloatImage) -> None:
        """Add an image of three channels to the target, which is 2 or 4 times finer."""
        self.lay(Step(as_light, (light,), (), 4, 1, light.reach + light.scale, light.scale))

    def _next_image(self, channels: int, scale: int, reach: float) -> FloatImage:
        number = self._used[scale, channels] = self._used.get((scale, channels), -1) + 1
        store = self._store_for((scale, channels, number), *self.place.size_at(scale), channels)
        return FloatImage(store, channels, scale, reach)

    def _store_for(self, key: Hashable, width: int, height: int, channels: int) -> Any:
        store = self._stores.get(key)
        if store is not None:
            if store.width >= width and store.height >= height:
                return store
            # A tall target and a wide one may take turns: one store serves both, unless it is vast.
            wider, higher = max(width, store.width), max(height, store.height)
            if wider * higher <= max(width * height, _MOST_SHARED):
                width, height = wider, higher
            self._discard(self._stores.pop(key))
        store = self._stores[key] = self._new_store(width, height, channels)
        return store

    def _on_target(self, reach: float) -> Boxes:
        left, top, right, bottom = self.clip
        boxes = self.footprint.within(reach).boxes()
        boxes = np.minimum(np.maximum(boxes, (left, top) * 2), (right, bottom) * 2).astype(np.int32)
        return boxes[(boxes[:, 0] < boxes[:, 2]) & (boxes[:, 1] < boxes[:, 3])]

    def _discard(self, store: Any) -> None:  # noqa: B027 (memory needs no freeing)
        """Free one that has been outgrown."""

    @abc.abstractmethod
    def lay(self, step: Step) -> None:
        """Lay a picture over the target, without storing it first."""

    @abc.abstractmethod
    def bend(self, step: Step, furthest: float) -> None:
        """Give each pixel of the target the colour that lies the step's two channels from it."""

    @abc.abstractmethod
    def table(self, entries: Sequence[Sequence[Lanes]]) -> FloatImage:
        """An image of some colours, for `Reader.entry`. It lasts until the next is made."""

    @abc.abstractmethod
    def _new_store(self, width: int, height: int, channels: int) -> ImageStore:
        """One of zeros."""

    @abc.abstractmethod
    def _clear(self, image: FloatImage) -> None:
        """Put zeros in the area that was last written."""

    @abc.abstractmethod
    def _write(self, step: Step, area: Area, store: Any) -> None: ...
