"""Stamps: textures laid out for upright quads with one texel to a pixel.

All the pixels of such a quad have the same bilinear weights. A stamp is a level of a texture cut
into upright strips 16 pixels wide, of which the last may use only 8. Each row of a strip is a tile
with two planes, from which a product and a sum filter it across: its texels, and the slope from
each to the one on its left. A strip is painted from its first row that is not blank to its last,
and each row hands itself on to the next.

A stamp that covers at most 4x4 pixels is also kept as a single square tile, with two more planes
for the texels one row up.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.render._texture import Texture
from motes.render.compiled._lazy_data import LazyData
from motes.render.compiled._memory import LARGEST_STAMP, STAMP, STAMP_ENTRY, aligned

WHITE_ORDER = [4 * row + column for row in (0, 2, 1, 3) for column in range(4)]
"""The pixels in the lanes of a white tile, which x86 turns into a block with one shuffle."""

_MOST_TEXELS = 1 << 18  # in all the frames of one stamp
_SHIFTS = ((0, 0), (1, 0), (0, 1), (1, 1))


_NO_STAMP = STAMP_ENTRY.pack(height=-1)
NO_STAMPS = np.array([_NO_STAMP])


class StampDirectory:
    """A texture's stamps, for each width at which it has a level in the sprite's proportions."""

    def __init__(self, texture: Texture, channels: list[int]) -> None:
        full_width, full_height = len(texture.across) - 1, len(texture.down) - 1
        self._stamps: list[LazyData] = []
        entries = [_NO_STAMP] * (min(full_width, LARGEST_STAMP) + 1)
        for width in set((texture.across & 0xFFFF).tolist()).intersection(range(len(entries))):
            height, rest = divmod(width * full_height, full_width)
            level = texture.level(width, height)
            small = height <= LARGEST_STAMP and len(level) * width * height <= _MOST_TEXELS
            if (*level.shape[1:3], rest) == (height, width, 0) and small and level[..., 3].any():
                cut = functools.partial(_cut, level, [3] if texture.white else channels)
                self._stamps.append(stamp := LazyData(cut))
                is_square = max(width, height) < 4
                entries[width] = STAMP_ENTRY.pack(
                    cell=stamp.cell, height=height, is_square=is_square
                )
        self.entries = np.array(entries)


def _cut(level: NDArray[np.uint8], order: list[int]) -> list[NDArray[Any]]:
    """A `STAMP`, and the arrays that it points to."""
    level = level[..., order]
    frames, height, width, channels = level.shape
    ys, xs = np.nonzero(level.any(axis=(0, 3)))
    top, left = int(ys[0]), int(xs.min())
    kept = level[:, top : ys[-1] + 1, left : xs.max() + 1].astype(np.int16)
    rows, columns = kept.shape[1] + 1, kept.shape[2] + 1  # the pixels that it covers
    wide = -(-columns // 16) * 16
    pixels = np.arange((max(rows, 4) + 1) * wide).reshape(-1, wide)  # with a blank row above
    planes = np.zeros((frames, 4, pixels.size, channels), np.int16)
    for index, (x, y) in enumerate(_SHIFTS):
        planes[:, index, pixels[1 + y : rows + y, x : columns - 1 + x]] = kept << 7 | kept >> 1
    strips = pixels.reshape(len(pixels), -1, 16).swapaxes(0, 1).copy()
    halves, lefts = -(-columns // 8), np.arange(0, wide, 16)
    # The last strip ends with the stamp, so as to touch no more cache lines than it must. Its
    # lanes that overlap the strip before read pixel 0, which is blank.
    spare = halves * 8 - columns if columns > 16 else 0
    strips[-1], lefts[-1] = (
        np.where(np.arange(16) < spare, 0, strips[-1] - spare),
        lefts[-1] - spare,
    )
    inked = (planes.max(axis=(0, 1, 3)) > 0)[strips[:, 1:]].any(axis=2)
    ends = np.where(inked.any(axis=1), inked.shape[1] - inked[:, ::-1].argmax(axis=1), 0)
    spans = np.stack([lefts, inked.argmax(axis=1), ends], axis=1).astype(np.int32)
    planes[:, 1::2] -= planes[:, 0::2]  # the slopes

    tiles = aligned(_tiles(planes[:, :2], strips.reshape(-1, 16)))
    square = aligned(_tiles(planes, pixels[1:5, :4].reshape(1, 16)))
    record = STAMP.pack(
        tiles=address_of(tiles),
        square=address_of(square),
        spans=address_of(spans),
        frame_bytes=tiles[0].nbytes,
        strip_bytes=tiles[0].nbytes // len(strips),
        corner_x=left - width / 2,
        corner_y=top - height / 2,
        halves=halves,
        columns=halves * 8 - spare,
        rows=rows,
    )
    return [np.array([record]), tiles, square, spans]


def _tiles(planes: NDArray[np.int16], pixels: NDArray[np.intp]) -> NDArray[np.int16]:
    """For each frame, the vectors of the tiles that have these pixels, end to end."""
    frames, count, _, channels = planes.shape
    if channels == 1:
        tiles = planes[:, :, pixels[:, WHITE_ORDER]]
    else:  # two blocks of two halves
        tiles = planes[:, :, pixels].reshape(frames, count, len(pixels), 2, 8, 2, 2)
        tiles = np.moveaxis(tiles, -1, -3)
    return tiles.swapaxes(1, 2).reshape(frames, -1)
