"""The painter for upright quads with one texel to a pixel.

All the pixels of such a quad have the same four bilinear weights. A stamp is a level of a texture
cut into tiles of 16 pixels, each stored four times, shifted by a texel in x, y and both, so that a
tile of the picture is the weighted sum of four vectors. Tiles are strips of 16x1 as far as those
fit, and squares of 4x4 for the rest. Blank tiles are left out.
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
    to_channels,
)
from motes.render.native._ir import I16, I32, I64, LANES, POINTER, VOID, Function, Value
from motes.render.native._memory import (
    BAND,
    LARGEST_STAMP,
    SCRATCH,
    SCRATCH_PITCH,
    STAMP,
    Chunk,
    Prepared,
    aligned,
    instance_arrays,
)

_MOST_TEXELS = 1 << 18  # in all the frames of one stamp
_SHIFTS = ((0, 0), (1, 0), (0, 1), (1, 1))
# The pixels of a tile in storage order: one lane each if it is white, and otherwise four.
_WHITE_ORDER = [4 * row + column for row in (0, 2, 1, 3) for column in range(4)]
_COLOR_ORDER = [8 * block + pixel for block in (0, 1) for half in HALVES for pixel in half]


class Stamps:
    """A texture's stamps, for each width at which it has a level in the sprite's proportions."""

    def __init__(self, texture: Texture, channels: list[int]) -> None:
        full_width, full_height = len(texture.across) - 1, len(texture.down) - 1
        self._arrays: list[NDArray[Any]] = []
        records = []
        for width in range(min(full_width, LARGEST_STAMP) + 1):
            height, rest = divmod(width * full_height, full_width)
            level = texture.level(width, height)
            small = height <= LARGEST_STAMP and len(level) * width * height <= _MOST_TEXELS
            if (*level.shape[1:3], rest) == (height, width, 0) and small and level.any():
                records.append(self._cut(level[..., [3] if texture.white else channels]))
            else:
                records.append(STAMP.pack())
        self.count = len(records)
        self.directory = np.frombuffer(bytearray(b"".join(records)), np.uint8)

    def _cut(self, level: NDArray[np.uint8]) -> bytes:
        frames, height, width, channels = level.shape
        ys, xs = np.nonzero(level.any(axis=(0, 3)))
        top, left = int(ys[0]), int(xs.min())
        kept = level[:, top : ys[-1] + 1, left : xs.max() + 1].astype(np.int16)
        rows, columns = kept.shape[1:3]
        high, wide = rows // 4 * 4 + 4, columns // 4 * 4 + 4
        shifted = np.zeros((frames, 4, high * wide, channels), np.int16)
        pixels = np.arange(high * wide).reshape(high, wide)
        for index, (x, y) in enumerate(_SHIFTS):
            shifted[:, index, pixels[y : y + rows, x : x + columns]] = kept << 7 | kept >> 1

        inked, split = shifted.max(axis=(0, 1, 3)) > 0, wide // 16 * 16
        strips = pixels[:, :split].reshape(-1, 16)
        squares = pixels[:, split:].reshape(high // 4, 4, -1, 4).swapaxes(1, 2).reshape(-1, 16)
        strips, squares = (each[inked[each].any(axis=1)] for each in (strips, squares))
        chosen = np.concatenate([strips, squares])[
            :, _WHITE_ORDER if channels == 1 else _COLOR_ORDER
        ]
        tiles = aligned(shifted[:, :, chosen].swapaxes(1, 2))
        places = np.stack([chosen[:, 0] % wide * 4, chosen[:, 0] // wide], axis=1, dtype=np.int64)
        self._arrays += [tiles, places]
        return STAMP.pack(
            tiles=address_of(tiles),
            places=address_of(places),
            frame_bytes=tiles[0].nbytes,
            strip_count=len(strips),
            tile_count=len(chosen),
            height=height,
            corner_x=left - width / 2,
            corner_y=top - height / 2,
            columns=wide,
            rows=high,
        )


def stamp_painter(machine: Machine, ink: Ink, smooth: bool, one_square: bool) -> str:
    """`kernel(band, pass, count, stamp)` paints a chunk of quads that all fit the stamp."""
    code = Function(machine, "kernel", VOID, POINTER, POINTER, I64, POINTER)
    band, _, count, stamp = code.arguments
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    tiles, places, frame_bytes, strip_count, tile_count = STAMP.read(
        stamp, "tiles", "places", "frame_bytes", "strip_count", "tile_count"
    )
    chunk = Chunk(band, count)
    _prepare(chunk, band, stamp, smooth)

    def fetch(quad: Prepared) -> None:
        for row in range(4):
            pixels.at(quad["offset"]).at(pitch * row + 8).prefetch()

    with chunk.each_shown(fetch if one_square else None) as quad:
        # A stamp that overhangs the band is painted on a copy of the pixels under it.
        overhangs = quad["offset"] < 0
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, stamp, quad, back=False)
        corner = code.select(overhangs, band.at(SCRATCH), pixels.at(quad["offset"]))
        step = code.select(overhangs, SCRATCH_PITCH, pitch)
        weights = [quad[f"weight{i}"].spread().view(I16) for i in range(4)]
        tint = tint_of(quad["color"], ink)
        first = tiles.at(quad["frame"].to(I64) * frame_bytes)
        if one_square:
            _paint_tile(first, weights, tint, corner, step, ink)
        else:
            to_next = (quad.later(1)["offset"] - quad["offset"]).to(I64)
            for start, stop, rows in ((0, strip_count, None), (strip_count, tile_count, step)):
                with code.loop(start, stop) as tile:
                    byte, row = (places.at(tile * 2 + axis, I64).load(I64) for axis in (0, 1))
                    place = corner.at(row * step + byte)
                    for ahead in (0, 64) if rows is None else (0,):
                        place.at(to_next + ahead).prefetch()
                    texels = first.at(tile * (128 if ink.white else 512))
                    _paint_tile(texels, weights, tint, place, rows, ink)
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, stamp, quad, back=True)
    return code.text()


def _prepare(chunk: Chunk, band: Value, stamp: Value, smooth: bool) -> None:
    arrays = instance_arrays(band, Quad._fields)
    corner_x, corner_y, columns, rows = STAMP.read(stamp, "corner_x", "corner_y", "columns", "rows")
    clip = Box(*(side.spread() for side in BAND.read(band, *Box._fields)))
    last_left, last_top = clip.right - columns, clip.bottom - rows  # that do not overhang
    first_left, first_top = clip.left - columns, clip.top - rows  # that do not touch
    pitch = BAND.read(band, "pitch")[0].to(I32).spread()
    with chunk.prepare() as index:
        quad = Quad(*(arrays.get(name, index, LANES) for name in Quad._fields))
        x, y = quad.x + corner_x, quad.y + corner_y
        if not smooth:
            x, y = -np.floor(NUDGE + 0.5 - x), -np.floor(NUDGE + 0.5 - y)
        across, down = x - np.floor(x), y - np.floor(y)
        left, top = np.floor(x).to(I32), np.floor(y).to(I32)

        strength = quad.alpha * ONE
        lower = strength * down
        upper = strength - lower
        shares = (upper - upper * across, upper * across, lower - lower * across, lower * across)
        weights = [share.to(I32) for share in shares]  # rounded down, so that no sum can overflow

        touches = (
            (left > first_left) & (left < clip.right) & (top > first_top) & (top < clip.bottom)
        )
        # Any negative distance to an edge sets the sign bit.
        margins = left - clip.left | last_left - left | top - clip.top | last_top - top
        kept = {"offset": top * pitch + left * 4 | margins >> 31, "left": left, "top": top}
        kept |= {f"weight{i}": weight | weight << 16 for i, weight in enumerate(weights)}
        chunk.keep(touches & (quad.width > 0), {**kept, "color": quad.color, "frame": quad.frame})


def _paint_tile(
    tile: Value, weights: list[Value], tint: Value, corner: Value, pitch: Value | None, ink: Ink
) -> None:
    """Paint a square, or a strip if there is no `pitch`."""
    vectors = 1 if ink.white else 4

    def filtered(vector: int) -> Value:
        a, b, c, d = (
            scale(tile.at(32 * (shift * vectors + vector)).load(I16.times(16)), weight)
            for shift, weight in enumerate(weights)
        )
        return (a + b) + (c + d)

    sums = [filtered(vector) for vector in range(vectors)]
    if pitch is None:
        places: list[tuple[Value, ...]] = [(corner,), (corner.at(32),)]
    else:
        places = [(corner, corner.at(pitch)), (corner.at(pitch * 2), corner.at(pitch * 3))]
    for number, block in enumerate([load_block(*place) for place in places]):
        lanes = [_WHITE_ORDER.index(8 * number + pixel) for pixel in range(8)]
        texels = to_channels(sums[0], lanes) if ink.white else sums[2 * number : 2 * number + 2]
        store_block(blend_block(block, texels, tint, ink), *places[number])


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
        copy = band.at(SCRATCH).at((y - top) * SCRATCH_PITCH - left * 4)
        source, destination = (copy, real) if back else (real, copy)
        with code.loop(first, end, 4) as x:  # this takes up to 3 pixels from beside the stamp too
            inside = code.select(x < clip.right - 4, x, clip.right - 4)
            destination.at(inside, I32).store(source.at(inside, I32).load(I32.times(4)))
