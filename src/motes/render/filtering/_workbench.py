"""What makes the images of one filtered drawing, whether in memory or in OpenGL."""

from __future__ import annotations

import abc
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from motes.render._passes import Lanes
from motes.render.filtering._footprint import Boxes, Footprint, LayerPlace
from motes.render.filtering._steps import FloatImage, Step, as_it_is
from motes.render.geometry._shapes import Box

_NOWHERE: Boxes = np.empty((0, 4), np.int32)


class ImageStore:
    """Room for an image, which is zero but for some boxes."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height, self.written = width, height, _NOWHERE


Stores = dict[Hashable, Any]
"""`ImageStore`s that are kept between drawings, by scale, channels and order of use."""


class Workbench(abc.ABC):
    """A runner of steps, each on only the area that it can reach."""

    def __init__(self, stores: Stores, place: LayerPlace, footprint: Footprint, clip: Box) -> None:
        """`clip` is the part of the target that may be drawn on."""
        self.place, self._footprint, self._stores = place, footprint, stores
        self._used: dict[tuple[int, int], int] = {}
        self.clip = Box(*(np.subtract(clip, (place.left, place.top) * 2).tolist()))
        """From the layer's corner, as all else is."""

    def blank_layer(self) -> FloatImage:
        """For the particles to be drawn on."""
        layer = self._next_image(4, self.place.scale, 0)
        self._clear(layer.store, layer.store.written)
        layer.store.written = self._footprint.boxes(0, layer.scale)
        return layer

    def make(self, step: Step) -> FloatImage:
        if step.rule is as_it_is:
            return step.images[0]
        image = self._next_image(step.channels, step.scale, step.reach)
        store, boxes = image.store, self._footprint.boxes(step.reach, step.scale)
        if store.written.tobytes() != boxes.tobytes():  # or it is all about to be replaced
            self._clear(store, store.written)
            store.written = boxes
        self._write(step, boxes, store)
        return image

    def lay(self, step: Step) -> None:
        """Lay a picture over the target, without storing it first."""
        self._lay(step, self._on_target(step.reach))

    def bend(self, step: Step, furthest: float) -> None:
        """Give each pixel of the target the colour that lies the step's two channels from it."""
        self._bend(step, self._on_target(step.reach), self._on_target(step.reach + furthest + 2))

    def _on_target(self, reach: float) -> Boxes:
        """Their rows lie within the clip, and their columns to within a vector."""
        left, top, right, bottom = self.clip
        low, high = (left & -8, top) * 2, (right + 7 & -8, bottom) * 2
        boxes = np.minimum(np.maximum(self._footprint.boxes(reach, 1), low), high).astype(np.int32)
        return boxes[(boxes[:, 0] < boxes[:, 2]) & (boxes[:, 1] < boxes[:, 3])]

    def _next_image(self, channels: int, scale: int, reach: float) -> FloatImage:
        number = self._used[scale, channels] = self._used.get((scale, channels), -1) + 1
        store = self._store_for((scale, channels, number), *self.place.size_at(scale), channels)
        return FloatImage(store, channels, scale, reach)

    def _store_for(self, key: Hashable, width: int, height: int, channels: int) -> Any:
        store = self._stores.get(key)
        if store is not None and (store.width < width or store.height < height):
            # A tall target and a wide one may take turns.
            width, height = max(width, store.width), max(height, store.height)
            self._discard(self._stores.pop(key))
        if key not in self._stores:
            self._stores[key] = self._new_store(width, height, channels)
        return self._stores[key]

    def _within_clip(self, boxes: Boxes) -> Boxes:
        left, top, right, bottom = self.clip
        return boxes.clip((left, top) * 2, (right, bottom) * 2).astype(np.int32)

    def _discard(self, store: Any) -> None:  # noqa: B027 (memory needs no freeing)
        """Free one that has been outgrown."""

    @abc.abstractmethod
    def table(self, entries: Sequence[Sequence[Lanes]]) -> FloatImage:
        """An image of some colours, for `Reader.entry`. It lasts until the next is made."""

    @abc.abstractmethod
    def _new_store(self, width: int, height: int, channels: int) -> ImageStore:
        """One of zeros."""

    @abc.abstractmethod
    def _clear(self, store: Any, boxes: Boxes) -> None: ...

    @abc.abstractmethod
    def _write(self, step: Step, boxes: Boxes, store: Any) -> None: ...

    @abc.abstractmethod
    def _lay(self, step: Step, boxes: Boxes) -> None: ...

    @abc.abstractmethod
    def _bend(self, step: Step, boxes: Boxes, read: Boxes) -> None:
        """`read` holds all the pixels that colours may be taken from."""
