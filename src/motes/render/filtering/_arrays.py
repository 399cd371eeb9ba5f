"""The workbench for pixels in memory, in NumPy: the reference for the compiled one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.render._blending import lay_over, pack_pixels, unpack_pixels
from motes.render._passes import Lanes
from motes.render._pixels import FLOATS, PixelFormat, Pixels, new_float_rows
from motes.render.filtering._distort import bent, is_shifted
from motes.render.filtering._footprint import Area, Boxes, LayerPlace
from motes.render.filtering._steps import FloatImage, Step, Texel, mix
from motes.render.filtering._workbench import ImageStore, Stores, Workbench
from motes.render.geometry._shapes import Box

_BEFORE, _AFTER = 16, 64  # texels of zeros round an image; the last vector of a row reads furthest
_STRIP = 1 << 15  # texels at a time, so that their arrays stay in the cache


class ArrayStore(ImageStore):
    """An image in memory, laid out as float pixels are."""

    def __init__(self, width: int, height: int, channels: int) -> None:
        super().__init__(width, height)
        self.rows = new_float_rows(_BEFORE + width + _AFTER, _BEFORE + height + _BEFORE, channels)
        self.planes = self.rows[_BEFORE, 0, _BEFORE:].ctypes.data, *self.rows.strides[:2]
        """For kernels: its corner, and the bytes from row to row and from channel to channel."""

    def area(self, left: int, top: int, right: int, bottom: int) -> NDArray[np.float32]:
        """A view: (channels, rows, columns)."""
        rows = self.rows[_BEFORE + top : _BEFORE + bottom, :, _BEFORE + left : _BEFORE + right]
        return rows.transpose(1, 0, 2)

    def pixels(self, place: LayerPlace, format: PixelFormat = FLOATS) -> Pixels:
        """For painting on it as the layer."""
        return Pixels(self.area(0, 0, *place.size_at(place.scale))[0], format)


class ArrayWorkbench(Workbench):
    """A workbench that runs rules on NumPy arrays."""

    def __init__(self, stores: Stores, place: LayerPlace, target: Pixels) -> None:
        super().__init__(stores, place, clip_of(target))
        self._target = target

    def mark_lit(self, layer: FloatImage, marks: NDArray[np.uint8]) -> None:
        """Mark the tiles in which the layer is not all zero."""
        place, tile = self.place, self.place.tile
        colors = layer.store.area(0, 0, *place.size_at(place.scale)).any(axis=0)
        marks[:, :-1] = colors.reshape(place.down, tile, place.across, tile).any(axis=(1, 3))

    def table(self, entries: Sequence[Sequence[Lanes]]) -> FloatImage:
        store = self._store_for("table", len(entries), 1, 3)
        store.area(0, 0, len(entries), 1)[:, 0] = np.transpose(entries)
        return FloatImage(store, 3, 1, 0)

    def _new_store(self, width: int, height: int, channels: int) -> ArrayStore:
        return ArrayStore(width, height, channels)

    def _clear(self, image: FloatImage) -> None:
        for box in image.store.written.boxes(image.scale).tolist():
            image.store.area(*box).fill(0)

    def _write(self, step: Step, area: Area, store: ArrayStore) -> None:
        for box in _strips(area.boxes(step.scale)):
            for plane, channel in zip(store.area(*box), _run(step, box), strict=True):
                plane[:] = channel

    def lay(self, step: Step) -> None:
        format = self._target.format
        for box in _strips(self._on_target(step.reach)):
            old = self._in_target(self._stored(), box)
            old[:] = lay_over(format, list(old), _run(step, box))

    def bend(self, step: Step, furthest: float) -> None:
        format, before = self._target.format, self._copy_target(step.reach + furthest)

        def behind(x: Lanes, y: Lanes) -> Texel:
            row, column = y.astype(np.int32) - self.clip.top, x.astype(np.int32) - self.clip.left
            return unpack_pixels(format, list(before[:, row, column]))

        for box in _strips(self._on_target(step.reach)):
            shift, old = _run(step, box), self._in_target(self._stored(), box)
            new = pack_pixels(format, list(old), bent(_ArraySite(box), shift, self.clip, behind))
            old[:] = np.where(is_shifted(shift), new, old)

    def _stored(self) -> NDArray[Any]:
        """The target's words: (1 or 4, rows, columns)."""
        return self._target.planes if self._target.format.floats else self._target.words[None]

    def _copy_target(self, reach: float) -> NDArray[Any]:
        """Only the pixels within reach are copied."""
        stored = self._stored()
        room = self._stores.get("target")
        if room is None or room.size < stored.size:
            room = self._stores["target"] = np.empty(stored.size, np.int32)
        copy: NDArray[Any] = room[: stored.size].view(stored.dtype).reshape(stored.shape)
        for box in self._on_target(reach).tolist():
            self._in_target(copy, box)[:] = self._in_target(stored, box)
        return copy

    def _in_target(self, planes: NDArray[Any], box: Sequence[int]) -> NDArray[Any]:
        (left, top, right, bottom), (x, y) = box, self.clip[:2]
        return planes[:, top - y : bottom - y, left - x : right - x]


def clip_of(pixels: Pixels) -> Box:
    height, width = pixels.words.shape
    return Box(pixels.left, pixels.top, pixels.left + width, pixels.top + height)


def _strips(boxes: Boxes) -> list[Box]:
    strips = []
    for left, top, right, bottom in boxes.tolist():
        rows = max(_STRIP // (right - left), 1)
        strips += [Box(left, y, right, min(y + rows, bottom)) for y in range(top, bottom, rows)]
    return strips


def _run(step: Step, box: Box) -> Texel:
    readers = (_ArrayReader(image.store, box, step.factor) for image in step.images)
    return step.rule(_ArraySite(box), *readers, *step.details, *np.array(step.numbers, np.float32))


class _ArraySite:
    """A `Site` that is all the texels of a box."""

    def __init__(self, box: Box) -> None:
        self.x = np.arange(box.left, box.right, dtype=np.float32)
        self.y = np.arange(box.top, box.bottom, dtype=np.float32)[:, None]

    def fold(
        self,
        count: Lanes,
        state: Texel,
        step: Callable[[Lanes, Texel], Texel],
        needed: Lanes = None,
    ) -> Texel:
        if needed is None or needed.any():
            for index in np.arange(count, dtype=np.float32):
                state = step(index, state)
        return state

    def clear_unless(self, condition: Lanes) -> None:
        """Nothing would be saved."""


class _ArrayReader:
    """The `Reader` of an `_ArraySite`."""

    def __init__(self, store: ArrayStore, box: Box, factor: int) -> None:
        self._store, self._box, self._factor = store, box, factor

    def near(self, across: int = 0, down: int = 0) -> Texel:
        left, top, right, bottom = self._box
        return list(self._store.area(left + across, top + down, right + across, bottom + down))

    def mean(self, change: Callable[[Texel], Texel]) -> Texel:
        factor, means = self._factor, []
        for fine in change(list(self._store.area(*(side * factor for side in self._box)))):
            total = fine[::factor]
            for row in range(1, factor):
                total = total + fine[row::factor]
            for _ in range(factor.bit_length() - 1):
                total = total[:, 0::2] + total[:, 1::2]
            means.append(total * (1 / factor**2))
        return means

    def enlarged(self) -> Texel:
        if self._factor == 1:
            return self.near()
        site = _ArraySite(self._box)
        x, y = ((axis + 0.5) * (1 / self._factor) - 0.5 for axis in (site.x, site.y))
        left, top = np.floor(x), np.floor(y)
        area, column, row = self._around(left, top)
        lines = mix(area[:, row], area[:, row + 1], y - top)
        return list(mix(lines.take(column, 2), lines.take(column + 1, 2), x - left))

    def cell(self, size: Lanes) -> Texel:
        site = _ArraySite(self._box)
        area, column, row = self._around(site.x // size, site.y // size)
        return list(area[:, row].take(column, 2))

    def entry(self, index: Lanes) -> Texel:
        return [run[_BEFORE + int(index)] for run in self._store.rows[_BEFORE]]

    def _around(self, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes, Lanes]:
        """The area that has some rising columns and rows and one more, and their places in it."""
        columns, rows = x.astype(np.int32), y[:, 0].astype(np.int32)
        area = self._store.area(columns[0], rows[0], columns[-1] + 2, rows[-1] + 2)
        return area, columns - columns[0], rows - rows[0]
