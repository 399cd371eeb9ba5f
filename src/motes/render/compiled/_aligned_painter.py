"""The painters for quads that fit a stamp."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from motes.lowlevel import BOOL, I16, I32, I64, LANES, POINTER, SIZE, VOID, Expr, Function
from motes.render.compiled._aligned_tiles import WHITE_ORDER
from motes.render.compiled._blocks import (
    ONE,
    PaintMode,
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

_Plane = list[Expr]  # one vector if the stamp is white, and otherwise two blocks of two halves


class _Brush(NamedTuple):
    """A quad's weights and colour."""

    right: Expr  # the share of a texel that falls on the next column
    upper: Expr  # the shares that fall on its own row and on the next, times alpha
    lower: Expr
    even_tint: Expr
    odd_tint: Expr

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

    def paint(self, texels: _Plane, rows: list[Expr], mode: PaintMode) -> None:
        """Paint a square on four rows, or a strip on one."""
        places = [rows, [rows[0].at(32)]] if len(rows) == 1 else [rows[:2], rows[2:]]
        for number, block in enumerate([load_block(*place) for place in places]):
            halves = texels[2 * number : 2 * number + 2]
            if mode.white:
                lanes = (WHITE_ORDER.index(8 * number + lane // 2) for lane in range(16))
                halves = [texels[0].pick(lanes)] * 2
            blended = blend_block(block, halves, [self.even_tint, self.odd_tint], mode)
            store_block(blended, *places[number])


def square_painter(mode: PaintMode, smooth: bool, animated: bool) -> Function:
    """`kernel(band, pass, count, stamp)` paints a chunk of quads that fit a stamp of one square."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, _, count, stamp = code.arguments
    chunk = _prepared(band, count, stamp, mode, smooth, animated=animated, clips_rows=False)
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    tiles = STAMP.get(stamp, "tiles")
    still = None if animated or not mode.white else _planes(tiles, 4, mode)  # they fit in registers

    def fetch(quad: Prepared) -> None:
        for row in _rows(pixels.at(quad["offset"]), pitch):
            row.prefetch()
            row.at(15).prefetch()  # it may end on the next cache line

    with chunk.each_shown(fetch) as quad:
        brush, overhangs = _Brush.of(quad), quad["margin"] < 0
        planes = still or _planes(tiles.at(quad["tiles"]) if animated else tiles, 4, mode)
        texels = brush.square(planes)
        with code.when(overhangs == 0):
            brush.paint(texels, _rows(pixels.at(quad["offset"]), pitch), mode)
        # As a loop the copying is compiled only once. The second painting goes unused.
        with code.when(overhangs, rarely=True), code.loop(0, 2) as turn:
            _copy_overlap(band, stamp, quad, back=turn == 1)
            brush.paint(texels, _rows(band.at(SCRATCH), SCRATCH_PITCH), mode)
    return code


def tile_painter(mode: PaintMode, smooth: bool) -> Function:
    """As `square_painter`, for a stamp of any size."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, _, count, stamp = code.arguments
    chunk = _prepared(band, count, stamp, mode, smooth, animated=True, clips_rows=True)
    pixels, pitch, top, bottom = BAND.read(band, "pixels", "pitch", "top", "bottom")
    tiles, places, strip_count, tile_count = STAMP.read(
        stamp, "tiles", "places", "strip_count", "tile_count"
    )
    height, spill, vectors = (bottom - top).to(SIZE), band.at(SPILL), _vectors(mode)
    # One stamp is time enough to fetch the pixels under the next, unless it is a small one.
    ahead = code.select(strip_count > 0, 1, 4)
    with chunk.each_shown() as quad:
        overhangs = quad["margin"] < 0
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, stamp, quad, back=code.constant(BOOL, 0))
        corner = code.select(overhangs, band.at(SCRATCH), pixels.at(quad["offset"]))
        step = code.select(overhangs, SCRATCH_PITCH, pitch)
        first, coming = tiles.at(quad["tiles"]), pixels.at(quad.later(ahead)["offset"])
        brush, first_row = _Brush.of(quad), (quad["top"] - top).to(SIZE)

        def rows_of(tile: Expr, count: int, *bytes_to_fetch: int) -> list[Expr]:
            byte, row = (places.at(tile * 2 + axis, I64).load(SIZE) for axis in (0, 1))
            place = row * step + byte
            for address in _rows(coming.at(place), step, count):
                for each in bytes_to_fetch:
                    address.at(each).prefetch()
            return [
                code.select((first_row + row + number).is_below(height), address, spill)
                for number, address in enumerate(_rows(corner.at(place), step, count))
            ]

        handed = [code.variable(I16.times(16)) for _ in range(vectors)]
        with code.loop(0, strip_count) as tile:
            line = brush.across(*_planes(first.at(tile * (64 * vectors)), 2, mode))
            brush.paint(
                brush.down(line, [each.get() for each in handed]), rows_of(tile, 1, 0, 63), mode
            )
            for variable, vector in zip(handed, brush.handed_down(line), strict=True):
                variable.set(vector)
        squares = first.at(strip_count * (64 * vectors))
        with code.loop(strip_count, tile_count) as tile:
            planes = _planes(squares.at((tile - strip_count) * (128 * vectors)), 4, mode)
            brush.paint(brush.square(planes), rows_of(tile, 4, 15), mode)
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, stamp, quad, back=code.constant(BOOL, 1))
    return code


def _vectors(mode: PaintMode) -> int:
    return 1 if mode.white else 4


def _planes(tile: Expr, count: int, mode: PaintMode) -> list[_Plane]:
    size = _vectors(mode)
    vectors = [tile.at(32 * number).load(I16.times(16)) for number in range(count * size)]
    return [vectors[first : first + size] for first in range(0, len(vectors), size)]


def _rows(corner: Expr, pitch: Expr | int, count: int = 4) -> list[Expr]:
    return [corner.at(pitch * row) for row in range(count)]


def _prepared(
    band: Expr,
    count: Expr,
    stamp: Expr,
    mode: PaintMode,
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
    pitch = BAND.get(band, "pitch").to(I32).spread()
    frame_bytes = STAMP.get(stamp, "frame_bytes").to(I32).spread()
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
        brush = (*(doubled(share.to(I32)) for share in shares), *tint_of(quad.color, mode))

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


def _copy_overlap(band: Expr, stamp: Expr, quad: Prepared, *, back: Expr) -> None:
    """Copy the band's pixels that lie under a stamp to the scratch area, or back."""
    code = band.code
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    clip = Box(*BAND.read(band, *Box._fields))
    columns, rows = STAMP.read(stamp, "columns", "rows")
    left, top = quad["left"], quad["top"]
    first, end = left.max(clip.left), (left + columns).min(clip.right)
    with code.loop(top.max(clip.top), (top + rows).min(clip.bottom)) as y:
        real = pixels.at(y.to(SIZE) * pitch)
        copy = band.at(SCRATCH).at((y - top) * SCRATCH_PITCH - left * 4)
        source, destination = code.select(back, copy, real), code.select(back, real, copy)
        with code.loop(first, end, 4) as x:  # this takes up to 3 pixels from beside the stamp too
            inside = x.min(clip.right - 4)
            destination.at(inside, I32).store(source.at(inside, I32).load(I32.times(4)))
