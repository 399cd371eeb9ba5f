"""Draw many tiny sprites of one colour with NumPy, which is quicker than blitting each.

Layers of one colour can be laid in any order: all that counts at a pixel is how much of it they
leave showing, the product of their transparencies. So overlaps need no sorting.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.render._passes import Pass
from motes.render._pixels import Pixels
from motes.render._texture import texture_of
from motes.render.geometry._quads import Quad

_MOST_PIXELS = 25  # under one sprite
_FEWEST = 200  # fewer are blitted sooner
_PAIR = 0xFF00FF
_BATCH = 14_000  # pixels at a time; larger arrays would each be fetched from the system afresh

Fragments = Iterator[tuple[NDArray[np.intp], NDArray[np.float32]]]
"""Batches of the indices of pixels, and the share of each that a sprite leaves showing."""


def small_opacity(quads: Quad, drawing: Pass) -> NDArray[Any] | None:
    """The opacity of the sprite's texels, if these quads can be drawn by `SmallSprites`."""
    if drawing.blend != "alpha" or not drawing.smooth or len(quads.x) < _FEWEST:
        return None
    width, height, frame = float(quads.width[0]), float(quads.height[0]), quads.frame[0]
    if width < 1 or (width + 1) * (height + 1) > _MOST_PIXELS or quads.rotation.any():
        return None
    texture = texture_of(drawing.sprite, True)
    opacity = texture.level(int(width), int(height))[frame, :, :, 3]
    alike = (quads.width, quads.height, quads.color, quads.frame)
    if not texture.white or opacity.shape != (height, width):
        return None
    if any((field != field[0]).any() for field in alike):
        return None
    return np.divide(opacity, 255, dtype=np.float32)


class SmallSprites:
    """A painter of tiny sprites. It keeps the one large array that this needs."""

    def __init__(self) -> None:
        self._showing = np.ones(0, np.float32)  # all ones between batches

    def draw(self, quads: Quad, texels: NDArray[np.float32], pixels: Pixels) -> None:
        """Blend the quads onto an opaque target."""
        (height, width), (rows, columns) = pixels.words.shape, texels.shape
        pitch = pixels.words.strides[0] // 4
        length = (height - 1) * pitch + width
        words = np.lib.stride_tricks.as_strided(pixels.words, (length,), (4,)).view(np.uint32)
        if len(self._showing) < length:
            self._showing = np.ones(length, np.float32)
        color = int(quads.color[0])
        tint = sum((color >> 8 * i & 255) << 8 * byte for i, byte in enumerate(pixels.format.order))

        x, y = quads.x - (pixels.left + columns / 2), quads.y - (pixels.top + rows / 2)
        inside = (x >= 0) & (x < width - columns) & (y >= 0) & (y < height - rows)
        aligned = inside & (x == np.floor(x)) & (y == np.floor(y))
        cut = (x > -columns) & (x < width) & (y > -rows) & (y < height) & ~inside
        for batches in (
            _whole_pixels(texels, pitch, *(each[aligned] for each in (x, y, quads.alpha))),
            _between_pixels(
                texels, pixels, *(each[inside ^ aligned | cut] for each in (x, y, quads.alpha))
            ),
        ):
            for index, clear in batches:
                self._lay(words, index.ravel(), clear.ravel(), tint)

    def _lay(self, words: NDArray[np.uint32], index: Any, clear: Any, tint: int) -> None:
        try:
            np.multiply.at(self._showing, index, clear)
            showing = self._showing.take(index, out=clear, mode="wrap")
        finally:
            self._showing[index] = 1
        showing *= -256
        showing += 256.5
        cover = showing.astype(np.int32).view(np.uint32)
        # Two channels at a time, with a spare byte above each; and in place, to stay in the cache.
        even = words.take(index, mode="wrap")
        odd = even >> 8
        for pair, goal in ((even, tint), (odd, tint >> 8)):
            pair &= _PAIR
            change = (goal & _PAIR) - pair
            change *= cover
            change += 0x800080
            change >>= 8
            pair += change
            pair &= _PAIR
        odd <<= 8
        even |= odd
        words[index] = even


def _batches(count: int, pixels_each: int) -> Iterator[slice]:
    step = _BATCH // max(pixels_each, 1)
    return (slice(first, first + step) for first in range(0, count, step))


def _whole_pixels(texels: Any, pitch: int, left: Any, top: Any, alpha: Any) -> Fragments:
    dy, dx = np.nonzero(texels)
    offsets, opacity = (dy * pitch + dx)[:, None], texels[dy, dx, None]
    corner = top.astype(np.intp) * pitch + left.astype(np.intp)
    for batch in _batches(len(left), len(dx)):
        yield offsets + corner[batch], 1 - opacity * alpha[batch]


def _between_pixels(texels: Any, pixels: Pixels, x: Any, y: Any, alpha: Any) -> Fragments:
    """For sprites that need filtering, or clipping."""
    (height, width), (rows, columns) = pixels.words.shape, texels.shape
    shifted = np.zeros((4, rows + 1, columns + 1), np.float32)
    for number, (right, below) in enumerate(((0, 0), (1, 0), (0, 1), (1, 1))):
        shifted[number, below : below + rows, right : right + columns] = texels
    dy, dx = np.nonzero(shifted.any(axis=0))
    left, top = np.floor(x), np.floor(y)
    across, lower = x - left, alpha * (y - top)
    upper = alpha - lower
    weights = np.array(
        [upper - upper * across, upper * across, lower - lower * across, lower * across]
    )
    for batch in _batches(len(x), len(dx)):
        column, row = (
            left[batch].astype(np.intp) + dx[:, None],
            top[batch].astype(np.intp) + dy[:, None],
        )
        shown = (column.view(np.uintp) < width) & (row.view(np.uintp) < height)
        index = row * (pixels.words.strides[0] // 4) + column
        yield index[shown], 1 - (shifted[:, dy, dx].T @ weights[:, batch])[shown]
