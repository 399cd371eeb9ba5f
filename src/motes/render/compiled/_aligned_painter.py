"""The painters for quads that fit a stamp."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from motes.lowlevel import BOOL, I16, I32, I64, LANES, POINTER, VOID, Function, Machine, Value
from motes.render._passes import Lanes
from motes.render.compiled._aligned_tiles import WHITE_ORDER
from motes.render.compiled._blocks import (
    ONE,
    Ink,
    blend_block,
    doubled,
    load_block,
    scale,
    store_block,
    tint_of,
)
from motes.render.compiled._memory import (
    BAND,
    SCRATCH,
    SCRATCH_PITCH,
    SPILL,
    STAMP,
    Chunk,
    Prepared,
    instance_arrays,
)
from motes.render.geometry._quads import NUDGE, Quad
from motes.render.geometry._shapes import Box

_Plane = list[Value]  # one vector if the stamp is white, and otherwise two blocks of two halves


class _Brush(NamedTuple):
    """A quad's weights and colour."""

    right: Value  # the share of a texel that falls on the next column
    upper: Value  # the shares that fall on its own row and on the next, times alpha
    lower: Value
    even_tint: Value
    odd_tint: Value

    @classmethod
    def of(cls, quad: Prepared) -> _Brush:
        return cls(*(word.spread().view(I16) for word in quad.unpack(cls)))

    def across(self, texels: _Plane, slopes: _Plane) -> _Plane:
        pairs = zip(texels, slopes, strict=True)
        return [texel + scale(slope, self.right) for texel, slope in pairs]

    def handed_down(self, line: _Plane) -> _Plane:
        return [scale(vector, self.lower) for vector in line]

    def down(self, line: _Plane, from_above: _Plane) -> _Plane:
        pairs = zip(line, from_above, strict=True)
        return [scale(own, self.upper) + handed for own, handed in pairs]

    def square(self, planes: list[_Plane]) -> _Plane:
        return self.down(self.across(*planes[:2]), self.handed_down(self.across(*planes[2:])))

    def paint(self, texels: _Plane, rows: list[Value], ink: Ink) -> None:
        """Paint a square on four rows, or a strip on one."""
        places = [rows, [rows[0].at(32)]] if len(rows) == 1 else [rows[:2], rows[2:]]
        for number, block in enumerate([load_block(*place) for place in places]):
            halves = texels[2 * number : 2 * number + 2]
            if ink.white:
                lanes = (WHITE_ORDER.index(8 * number + lane // 2) for lane in range(16))
                halves = [texels[0].pick(lanes)] * 2
            blended = blend_block(block, halves, [self.even_tint, self.odd_tint], ink)
            store_block(blended, *places[number])


def square_painter(machine: Machine, ink: Ink, smooth: bool, animated: bool) -> str:
    """`kernel(band, count, stamp)` paints a chunk of quads that fit a stamp of one square."""
    code = Function(machine, "kernel", VOID, POINTER, I64, POINTER)
    band, count, stamp = code.arguments
    chunk = _prepared(band, count, stamp, ink, smooth, animated=animated, clips_rows=False)
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    (tiles,) = STAMP.read(stamp, "tiles")
    still = None if animated or not ink.white else _planes(tiles, 4, ink)  # they fit in registers

    def fetch(quad: Prepared) -> None:
        for row in _rows(pixels.at(quad["offset"]), pitch):
            row.prefetch()
            row.at(15).prefetch()  # it may end on the next cache line

    with chunk.each_shown(fetch) as quad:
        brush, overhangs = _Brush.of(quad), quad["margin"] < 0
        planes = still or _planes(tiles.at(quad["tiles"]) if animated else tiles, 4, ink)
        texels = brush.square(planes)
        with code.when(overhangs == 0):
            brush.paint(texels, _rows(pixels.at(quad["offset"]), pitch), ink)
        # As a loop the copying is compiled only once. The second painting goes unused.
        with code.when(overhangs, rarely=True), code.loop(0, code.constant(I32, 2)) as turn:
            _copy_overlap(band, stamp, quad, back=turn == 1)
            brush.paint(texels, _rows(band.at(SCRATCH), SCRATCH_PITCH), ink)
    return code.text()


def tile_painter(machine: Machine, ink: Ink, smooth: bool) -> str:
    """As `square_painter`, for a stamp of any size."""
    code = Function(machine, "kernel", VOID, POINTER, I64, POINTER)
    band, count, stamp = code.arguments
    chunk = _prepared(band, count, stamp, ink, smooth, animated=True, clips_rows=True)
    pixels, pitch, top, bottom = BAND.read(band, "pixels", "pitch", "top", "bottom")
    tiles, places, strip_count, tile_count = STAMP.read(
        stamp, "tiles", "places", "strip_count", "tile_count"
    )
    height, spill, vectors = (bottom - top).to(I64), band.at(SPILL), _vectors(ink)
    # One stamp is time enough to fetch the pixels under the next, unless it is a small one.
    ahead = code.select(strip_count > 0, code.constant(I64, 1), 4)
    with chunk.each_shown() as quad:
        overhangs = quad["margin"] < 0
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, stamp, quad, back=code.constant(BOOL, 0))
        corner = code.select(overhangs, band.at(SCRATCH), pixels.at(quad["offset"]))
        step = code.select(overhangs, SCRATCH_PITCH, pitch)
        first, coming = tiles.at(quad["tiles"]), pixels.at(quad.later(ahead)["offset"])
        brush, first_row = _Brush.of(quad), (quad["top"] - top).to(I64)

        def rows_of(tile: Value, count: int, *bytes_to_fetch: int) -> list[Value]:
            byte, row = (places.at(tile * 2 + axis, I64).load(I64) for axis in (0, 1))
            place = row * step + byte
            for address in _rows(coming.at(place), step, count):
                for each in bytes_to_fetch:
                    address.at(each).prefetch()
            return [
                code.select((first_row + row + number).is_below(height), address, spill)
                for number, address in enumerate(_rows(corner.at(place), step, count))
            ]

        from_above = [code.constant(I16.times(16), 0)] * vectors
        with code.loop(0, strip_count, carried=from_above) as tile:
            line = brush.across(*_planes(first.at(tile * (64 * vectors)), 2, ink))
            brush.paint(brush.down(line, from_above), rows_of(tile, 1, 0, 63), ink)
            from_above[:] = brush.handed_down(line)
        squares = first.at(strip_count * (64 * vectors))
        with code.loop(strip_count, tile_count) as tile:
            planes = _planes(squares.at((tile - strip_count) * (128 * vectors)), 4, ink)
            brush.paint(brush.square(planes), rows_of(tile, 4, 15), ink)
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, stamp, quad, back=code.constant(BOOL, 1))
    return code.text()


def _vectors(ink: Ink) -> int:
    return 1 if ink.white else 4


def _planes(tile: Value, count: int, ink: Ink) -> list[_Plane]:
    size = _vectors(ink)
    vectors = [tile.at(32 * number).load(I16.times(16)) for number in range(count * size)]
    return [vectors[first : first + size] for first in range(0, len(vectors), size)]


def _rows(corner: Value, pitch: Value | int, count: int = 4) -> list[Value]:
    return [corner.at(pitch * row) for row in range(count)]


def _prepared(
    band: Value,
    count: Value,
    stamp: Value,
    ink: Ink,
    smooth: bool,
    *,
    animated: bool,
    clips_rows: bool,
) -> Chunk:
    """Keep each quad's place and `_Brush`.

    Its `margin` is negative if it overhangs the band, and so must be painted on a copy of the
    pixels under it. The top and bottom do not count for a painter that clips rows itself.
    """
    chunk, arrays = Chunk(band, count), instance_arrays(band, Quad._fields)
    corner_x, corner_y, columns, rows = STAMP.read(stamp, "corner_x", "corner_y", "columns", "rows")
    clip = Box(*(side.spread() for side in BAND.read(band, *Box._fields)))
    last_left, last_top = clip.right - columns, clip.bottom - rows  # that do not overhang
    first_left, first_top = clip.left - columns, clip.top - rows  # that do not touch
    pitch = BAND.read(band, "pitch")[0].to(I32).spread()
    frame_bytes = STAMP.read(stamp, "frame_bytes")[0].to(I32).spread()
    with chunk.prepare() as index:
        quad = Quad(*(arrays.get(name, index, LANES) for name in Quad._fields))
        x, y = quad.x + corner_x, quad.y + corner_y
        if not smooth:
            x, y = -np.floor(NUDGE + 0.5 - x), -np.floor(NUDGE + 0.5 - y)
        across, down = x - np.floor(x), y - np.floor(y)
        left, top = np.floor(x).to(I32), np.floor(y).to(I32)

        strength = quad.alpha * ONE
        lower = strength * down
        shares = (across * ONE, strength - lower, lower)  # rounded down, so no sum can overflow
        brush = (*(doubled(share.to(I32)) for share in shares), *tint_of(quad.color, ink))

        touches = (
            (left > first_left) & (left < clip.right) & (top > first_top) & (top < clip.bottom)
        )
        margin = left - clip.left | last_left - left  # any negative distance sets the sign bit
        if not clips_rows:
            margin |= top - clip.top | last_top - top
        kept = {"offset": top * pitch + left * 4, "margin": margin, "left": left, "top": top}
        kept |= {name: value.view(I32) for name, value in zip(_Brush._fields, brush, strict=True)}
        if animated:
            kept["tiles"] = quad.frame * frame_bytes
        chunk.keep(touches & (quad.width > 0), kept)
    return chunk


def _copy_overlap(band: Value, stamp: Value, quad: Prepared, *, back: Value) -> None:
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
        source, destination = code.select(back, copy, real), code.select(back, real, copy)
        with code.loop(first, end, 4) as x:  # this takes up to 3 pixels from beside the stamp too
            inside = code.select(x < clip.right - 4, x, clip.right - 4)
            destination.at(inside, I32).store(source.at(inside, I32).load(I32.times(4)))
