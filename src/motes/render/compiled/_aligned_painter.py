"""The painters for quads that fit a stamp."""

from __future__ import annotations

import itertools

import numpy as np

from motes.lowlevel import BOOL, I8, I16, I32, LANES, POINTER, SIZE, VOID, Expr, Function, Variable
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
    STAMP,
    Chunk,
    Prepared,
    instance_arrays,
)
from motes.render.geometry._quads import NUDGE, Quad
from motes.render.geometry._shapes import Box

_Plane = list[Expr]  # one vector if the stamp is white, and otherwise two blocks of two halves
_Size = tuple[Expr, Expr] | tuple[int, int]  # the columns and rows of pixels that a stamp covers


_BRUSH = ("right", "upper", "lower", "even_tint", "odd_tint")


class _Brush:
    """A quad's weights and colour."""

    def __init__(self, quad: Prepared, mode: PaintMode) -> None:
        self._mode = mode
        # The share of a texel that falls on the next column; then those that fall on its own row
        # and on the next, times alpha.
        self.right, self.upper, self.lower, *self._tint = (
            quad[name].spread().view(I16) for name in _BRUSH
        )
        self._hues = [self._tint[byte % 2].pick([byte // 2] * 16) for byte in range(4)]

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

    def paint(self, texels: _Plane, blocks: list[list[Expr]]) -> None:
        """Paint a tile, or its first half. Each block is one row of 8 pixels, or two of 4."""
        tint, mode = self._tint, self._mode
        for number, block in enumerate([load_block(*rows) for rows in blocks]):
            lanes = [WHITE_ORDER.index(8 * number + lane // 2) for lane in range(16)]
            if not mode.white:
                blended = blend_block(block, texels[2 * number : 2 * number + 2], tint, mode)
            elif mode.blend == "add" and mode.format.alpha != "straight":
                blended = block.add_saturating(self._light(texels[0], lanes))
            else:
                blended = blend_block(block, [texels[0].pick(lanes)] * 2, tint, mode)
            store_block(blended, *blocks[number])

    def _light(self, texels: Expr, lanes: list[int]) -> Expr:
        """The bytes that white texels add to a block.

        All 16 are tinted before they are dealt out, which is work that a tile's blocks share.
        """
        a, b, c, d = (
            texels & 0 if channel == 3 else scale(texels, hue)
            for channel, hue in zip(self._mode.format.channels, self._hues, strict=True)
        )
        order = (lane + 16 * (position % 2) for position, lane in enumerate(lanes))
        return (a | b << 8).pick(order, c | d << 8).view(I8)


def square_painter(mode: PaintMode, smooth: bool, animated: bool) -> Function:
    """`kernel(band, pass, count, stamp)` paints a chunk of quads that fit a stamp of one square."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, _, count, stamp = code.arguments
    frame_bytes = 128 * _vectors(mode) if animated else None
    chunk = _prepared(band, count, stamp, mode, smooth, (4, 4), frame_bytes)
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    tiles = STAMP.get(stamp, "square")
    still = None if animated or not mode.white else _planes(tiles, 4, mode)  # they fit in registers

    def blocks(corner: Expr, pitch: Expr | int) -> list[list[Expr]]:
        return [[corner.at(pitch * row) for row in pair] for pair in ((0, 1), (2, 3))]

    def fetch(quad: Prepared) -> None:
        for row in itertools.chain(*blocks(pixels.at(quad["offset"]), pitch)):
            row.prefetch()
            row.at(15).prefetch()  # it may end on the next cache line

    with chunk.each_shown(fetch) as quad:
        brush, overhangs = _Brush(quad, mode), quad["margin"] < 0
        planes = still or _planes(tiles.at(quad["tiles"]) if animated else tiles, 4, mode)
        texels = brush.square(planes)
        with code.when(overhangs == 0):
            brush.paint(texels, blocks(pixels.at(quad["offset"]), pitch))
        # As a loop the copying is compiled only once. The second painting goes unused.
        with code.when(overhangs, rarely=True), code.loop(0, 2) as turn:
            _copy_overlap(band, quad, (4, 4), back=turn == 1)
            brush.paint(texels, blocks(band.at(SCRATCH), SCRATCH_PITCH))
    return code


def tile_painter(mode: PaintMode, smooth: bool) -> Function:
    """As `square_painter`, for a stamp of any size."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, _, count, stamp = code.arguments
    columns, rows, frame_bytes, halves = STAMP.read(
        stamp, "columns", "rows", "frame_bytes", "halves"
    )
    chunk = _prepared(band, count, stamp, mode, smooth, (columns, rows), frame_bytes)
    pixels, pitch, top, bottom = BAND.read(band, "pixels", "pitch", "top", "bottom")
    tiles, spans, strip_bytes = STAMP.read(stamp, "tiles", "spans", "strip_bytes")
    tile_bytes, whole_strips = 64 * _vectors(mode), halves >> 1
    # One stamp is time enough to fetch the pixels under the next, unless it is a small one.
    ahead = code.select(rows > 24, 1, 4)
    with chunk.each_shown() as quad:
        overhangs = quad["margin"] < 0
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, quad, (columns, rows), back=code.constant(BOOL, 0))
        corner = code.select(overhangs, band.at(SCRATCH), pixels.at(quad["offset"]))
        step = code.select(overhangs, SCRATCH_PITCH, pitch)
        brush, coming = _Brush(quad, mode), (quad.later(ahead)["offset"] - quad["offset"]).to(SIZE)

        def paint_strip(strip: Expr, blocks: int) -> None:
            left, first, end = (spans.at(strip * 3 + word, I32).load(I32) for word in range(3))
            first, end = first.max(top - quad["top"]), end.min(bottom - quad["top"])
            with code.when(first < end):
                start = tiles.at(quad["tiles"] + strip * strip_bytes + first * tile_bytes)
                above = brush.across(*_planes(start, 2, mode))
                handed = [Variable(vector) for vector in brush.handed_down(above)]
                place = Variable(corner.at(first.to(SIZE) * step).at(left, I32))
                stop = start.at((end - first) * tile_bytes)
                with code.loop(start, stop, tile_bytes, at_least_once=True) as previous:
                    row, line = (
                        place.get(),
                        brush.across(*_planes(previous.at(tile_bytes), 2, mode)),
                    )
                    texels = brush.down(line, [each.get() for each in handed])
                    brush.paint(texels, [[row.at(32 * block)] for block in range(blocks)])
                    for variable, vector in zip(handed, brush.handed_down(line), strict=True):
                        variable.set(vector)
                    for byte in (0, 32 * blocks - 1):
                        row.at(coming).at(byte).prefetch()
                    place.set(row.at(step))

        with code.loop(0, whole_strips) as strip:
            paint_strip(strip, 2)
        with code.when(halves & 1 != 0):
            paint_strip(whole_strips, 1)
        with code.when(overhangs, rarely=True):
            _copy_overlap(band, quad, (columns, rows), back=code.constant(BOOL, 1))
    return code


def _vectors(mode: PaintMode) -> int:
    return 1 if mode.white else 4


def _planes(tile: Expr, count: int, mode: PaintMode) -> list[_Plane]:
    size = _vectors(mode)
    vectors = [tile.at(32 * number).load(I16.times(16)) for number in range(count * size)]
    return [vectors[first : first + size] for first in range(0, len(vectors), size)]


def _prepared(
    band: Expr,
    count: Expr,
    stamp: Expr,
    mode: PaintMode,
    smooth: bool,
    size: _Size,
    frame_bytes: Expr | int | None,
) -> Chunk:
    """Keep each quad's place and `_Brush`.

    Its `margin` is negative if it overhangs the band, and so must be painted on a copy of the
    pixels under it. The top and bottom count only for a square, as strips clip their own rows.
    """
    chunk, arrays = Chunk(band, count), instance_arrays(band, Quad._fields)
    (corner_x, corner_y), (columns, rows) = STAMP.read(stamp, "corner_x", "corner_y"), size
    clip = Box(*(side.spread() for side in BAND.read(band, *Box._fields)))
    last_left, last_top = clip.right - columns, clip.bottom - rows  # that do not overhang
    first_left, first_top = clip.left - columns, clip.top - rows  # that do not touch
    pitch = BAND.get(band, "pitch").to(I32).spread()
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
        if isinstance(rows, int):
            margin |= top - clip.top | last_top - top
        kept = {"offset": top * pitch + left * 4, "margin": margin, "left": left, "top": top}
        kept |= {name: value.view(I32) for name, value in zip(_BRUSH, brush, strict=True)}
        if frame_bytes is not None:
            kept["tiles"] = quad.frame * frame_bytes
        chunk.keep(touches & (quad.width > 0), kept)
    return chunk


def _copy_overlap(band: Expr, quad: Prepared, size: _Size, *, back: Expr) -> None:
    """Copy the band's pixels that lie under a stamp to the scratch area, or back."""
    code = band.code
    pixels, pitch = BAND.read(band, "pixels", "pitch")
    clip = Box(*BAND.read(band, *Box._fields))
    (columns, rows), left, top = size, quad["left"], quad["top"]
    first, end = left.max(clip.left), (left + columns).min(clip.right)
    with code.loop(top.max(clip.top), (top + rows).min(clip.bottom)) as y:
        real = pixels.at(y.to(SIZE) * pitch)
        copy = band.at(SCRATCH).at((y - top) * SCRATCH_PITCH - left * 4)
        source, destination = code.select(back, copy, real), code.select(back, real, copy)
        with code.loop(first, end, 4) as x:  # this takes up to 3 pixels from beside the stamp too
            inside = x.min(clip.right - 4)
            destination.at(inside, I32).store(source.at(inside, I32).load(I32.times(4)))
