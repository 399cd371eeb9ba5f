"""The painter for upright quads with one texel to a pixel.

All the pixels of such a quad have the same four bilinear weights. A stamp is a level of a texture
cut into tiles of 4x4 pixels, each stored four times, shifted by a texel in x, y and both, so that
a tile of the picture is the weighted sum of four vectors. Blank tiles are left out.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler._jit import Machine
from motes.compiler._rows import address_of
from motes.render._passes import Lanes
from motes.render._quads import NUDGE, Quad
from motes.render._shapes import Box
from motes.render._texture import Texture
from motes.render.native._blocks import (
    HALVES,
    ONE,
    Ink,
    blend_block,
    load_block,
    scale,
    store_block,
    tint_of,
    tint_word,
    to_channels,
)
from motes.render.native._ir import FLOAT, I16, I32, I64, LANES, POINTER, VOID, Function, Value
from motes.render.native._memory import (
    BAND,
    LARGEST_STAMP,
    SCRATCH,
    SCRATCH_SIDE,
    STAMP,
    Prepared,
    each_window,
    instance_arrays,
)

_MOST_TEXELS = 1 << 18  # in all the frames of one stamp
_SHIFTS = ((0, 0), (1, 0), (0, 1), (1, 1))
# The pixels of a tile in storage order: one lane each if it is white, and otherwise four.
_WHITE_ORDER = [4 * row + column for row in (0, 2, 1, 3) for column in range(4)]
_COLOR_ORDER = [8 * block + pixel for block in (0, 1) for half in HALVES for pixel in half]


class Stamps:
    """A texture's stamps, for each width at which it has a level in the sprite's proportions."""

    def __init__(self, texture: Texture, texels: NDArray[np.uint8]) -> None:
        full_width, full_height = len(texture.across) - 1, len(texture.down) - 1
        self._arrays: list[NDArray[Any]] = []
        records = []
        for width in range(min(full_width, LARGEST_STAMP) + 1):
            height, rest = divmod(width * full_height, full_width)
            left, columns = divmod(int(texture.across[width]), 1 << 16)
            top, rows = divmod(int(texture.down[height]), 1 << 16)
            small = height <= LARGEST_STAMP and len(texels) * width * height <= _MOST_TEXELS
            level = texels[:, top : top + rows, left : left + columns]
            if (columns, rows, rest) == (width, height, 0) and small and level.any():
                records.append(self._cut(level[..., :1] if texture.white else level))
            else:
                records.append(bytes(STAMP.size))
        self.count = len(records)
        self.directory = np.frombuffer(bytearray(b"".join(records)), np.uint8)

    def _cut(self, level: NDArray[np.uint8]) -> bytes:
        frames, height, width, channels = level.shape
        ys, xs = np.nonzero(level.any(axis=(0, 3)))
        top, left = int(ys[0]), int(xs.min())
        kept = level[:, top : ys[-1] + 1, left : xs.max() + 1].astype(np.int16)
        rows, columns = kept.shape[1:3]
        down, across = rows // 4 + 1, columns // 4 + 1
        shifted = np.zeros((frames, 4, down * 4, across * 4, channels), np.int16)
        for index, (x, y) in enumerate(_SHIFTS):
            shifted[:, index, y : y + rows, x : x + columns] = kept << 7 | kept >> 1
        tiles = shifted.reshape(frames, 4, down, 4, across, 4, channels)
        tiles = tiles.transpose(0, 2, 4, 1, 3, 5, 6).reshape(frames, -1, 4, 16, channels)
        used = np.flatnonzero(tiles.any(axis=(0, 2, 3, 4)))
        tiles = aligned(tiles[:, used][:, :, :, _WHITE_ORDER if channels == 1 else _COLOR_ORDER])
        places = np.array([used % across * 16, used // across * 4], np.int64).T.copy()
        self._arrays += [tiles, places]
        return STAMP.pack(
            *(address_of(tiles), address_of(places), tiles[0].nbytes, len(used), height),
            *(left - width / 2, top - height / 2, across * 4, down * 4),
        )


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -address_of(room) % 64)
    copy[...] = array
    return copy


def stamp_painter(machine: Machine, ink: Ink, one_tile: bool) -> str:
    """`kernel(band, pass, count, stamp)` paints a chunk of quads that all fit the stamp."""
    code = Function(machine, "kernel", VOID, POINTER, POINTER, I64, POINTER)
    band, _, count, stamp = code.arguments
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    tiles, places, frame_bytes, tile_count = STAMP.read(
        stamp, "tiles", "places", "frame_bytes", "tile_count"
    )
    with each_window(code, band, count) as window:
        with window.prepare() as index:
            window.keep(*_prepare(band, stamp, index, ink))
        with window.each_shown() as quad:
            # A stamp that overhangs the band is painted on a copy of the pixels under it.
            overhangs = quad["offset"] < 0
            with code.when(overhangs, rarely=True):
                _copy_overlap(band, stamp, quad, back=False)
            corner = code.select(overhangs, band.at(SCRATCH), pixels.at(quad["offset"]))
            step = code.select(overhangs, SCRATCH_SIDE * 4, pitch)
            weights = [quad[f"weight{i}"].spread().view(I16) for i in range(4)]
            tint = tint_of(quad["tint"], ink)
            first = tiles.at(quad["frame"].to(I64) * frame_bytes)
            if one_tile:
                _paint_tile(first, weights, tint, corner, step, ink)
            else:
                with code.loop(0, tile_count.to(I64)) as tile:
                    byte, row = (places.at(tile * 2 + axis, I64).load(I64) for axis in (0, 1))
                    texels = first.at(tile * (128 if ink.white else 512))
                    _paint_tile(texels, weights, tint, corner.at(row * step + byte), step, ink)
            with code.when(overhangs, rarely=True):
                _copy_overlap(band, stamp, quad, back=True)
    return code.text()


def _prepare(band: Value, stamp: Value, index: Value, ink: Ink) -> tuple[Value, dict[str, Value]]:
    arrays = instance_arrays(band, Quad._fields)
    quad = Quad(*(arrays.get(name, index, LANES) for name in Quad._fields))
    corner_x, corner_y, columns, rows = STAMP.read(stamp, "corner_x", "corner_y", "columns", "rows")
    x, y = quad.x + corner_x, quad.y + corner_y
    if not ink.smooth:
        x, y = -np.floor(NUDGE + 0.5 - x), -np.floor(NUDGE + 0.5 - y)
    left, top = np.floor(x).to(I32), np.floor(y).to(I32)
    across, down = x - left.to(FLOAT), y - top.to(FLOAT)

    strength = quad.alpha * ONE
    lower = strength * down
    upper = strength - lower
    shares = (upper - upper * across, upper * across, lower - lower * across, lower * across)
    weights = [share.to(I32) for share in shares]  # rounded down, so that no sum can overflow

    clip = Box(*BAND.read(band, *Box._fields))
    touches = (left > clip.left - columns) & (left < clip.right)
    touches &= (top > clip.top - rows) & (top < clip.bottom)
    # Any negative distance to an edge sets the sign bit.
    margins = left - clip.left | clip.right - columns - left
    margins |= top - clip.top | clip.bottom - rows - top
    offset = top * BAND.read(band, "pitch")[0].to(I32) + left * 4
    return touches & (quad.width > 0), {
        "offset": offset | margins >> 31,
        "left": left,
        "top": top,
        "tint": tint_word(quad.color, ink),
        "frame": quad.frame,
        **{f"weight{i}": weight | weight << 16 for i, weight in enumerate(weights)},
    }


def _paint_tile(
    tile: Value, weights: list[Value], tint: Value, corner: Value, pitch: Value, ink: Ink
) -> None:
    vectors = 1 if ink.white else 4

    def filtered(vector: int) -> Value:
        a, b, c, d = (
            scale(tile.at(32 * (shift * vectors + vector)).load(I16.times(16)), weight)
            for shift, weight in enumerate(weights)
        )
        return (a + b) + (c + d)

    sums = [filtered(vector) for vector in range(vectors)]
    rows = [corner, *(corner.at(pitch * row) for row in (1, 2, 3))]
    blocks = [load_block(*rows[:2]), load_block(*rows[2:])]
    for number, block in enumerate(blocks):
        lanes = [_WHITE_ORDER.index(8 * number + pixel) for pixel in range(8)]
        texels = to_channels(sums[0], lanes) if ink.white else sums[2 * number : 2 * number + 2]
        store_block(blend_block(block, texels, tint, ink), *rows[2 * number : 2 * number + 2])


def _copy_overlap(band: Value, stamp: Value, quad: Prepared, *, back: bool) -> None:
    """Copy the band's pixels that lie under a stamp to the scratch area, or back."""
    code = band.code
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    clip = Box(*BAND.read(band, *Box._fields))
    columns, rows = STAMP.read(stamp, "columns", "rows")
    left: Lanes = quad["left"]
    top: Lanes = quad["top"]
    first, end = np.fmax(left, clip.left), np.fmin(left + columns, clip.right)
    with code.loop(np.fmax(top, clip.top), np.fmin(top + rows, clip.bottom)) as y:
        real = pixels.at(y.to(I64) * pitch)
        copy = band.at(SCRATCH).at((y - top) * SCRATCH_SIDE - left, I32)
        source, destination = (copy, real) if back else (real, copy)
        with code.loop(first, end) as x:
            destination.at(x, I32).store(source.at(x, I32).load(I32))
