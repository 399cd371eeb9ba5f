"""Paint quads that are not turned, at any size, in tiles 8 pixels wide.

The sampling rule then splits in two: a column's texels and weights are the same in every row, and
a row's in every column. So both are worked out once for a tile. Each row of the tile mixes two
rows of texels, and one shuffle hands every pixel its pair from the result. Nothing is fetched a
pixel at a time, and nothing is prepared for any particular size.

A shuffle stays within a window of eight texels, which has to serve four pixels. So a level cannot
be shrunk to less than half, which only `smooth=False` ever asks for.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.lowlevel import FLOAT, I8, I16, I32, LANES, SIZE, Expr
from motes.render._blending import LIGHTS
from motes.render._glare import GLARE, thinness_of
from motes.render.compiled._blocks import (
    ONE,
    PaintMode,
    Strength,
    blend_block,
    doubled,
    scale,
    tint_of,
)
from motes.render.compiled._float_blocks import FloatBrush
from motes.render.compiled._memory import BAND, PASS, Prepared
from motes.render.geometry._quads import QuadShape
from motes.render.geometry._shapes import Box

WINDOW = 8  # texels
TALLEST = 32  # rows in a tile


def texel_planes(rgba: NDArray[np.uint8], white: bool) -> list[NDArray[np.int16]]:
    """Fractions of `ONE`, by frame, row, channel and column. A white texture has one channel."""
    texels = np.moveaxis(rgba[..., 3:] if white else rgba, 3, 2)
    planes = np.zeros((*texels.shape[:3], texels.shape[3] + WINDOW), np.int16)
    planes[..., : texels.shape[3]] = texels * np.uint16(257) >> 1
    return [planes]


class ColumnTaps(NamedTuple):
    """Where eight columns of pixels lie in a row of texels."""

    starts: list[Expr]  # the first texel of one window, or of one for each four pixels
    order: Expr  # for each pixel, the four bytes of its pair of texels within the window
    weights: Expr  # and the weight of each of the pair
    coverage: Expr  # doubled; for a named blend it is in the weights already


class TilePainter:
    """The code that paints a tile, given the texels and weights of its rows and columns."""

    def __init__(self, band: Expr, drawing: Expr, planes: Expr, mode: PaintMode) -> None:
        self._planes, self._mode = planes, mode
        self.pixels, self.pitch = BAND.read(band, "pixels", "pitch")
        self._band = band
        per_frame, per_row = PASS.read(drawing, "frame_texels", "texels_per_row")
        self._plane_bytes = (per_row + WINDOW).to(SIZE) * 2
        self._row_bytes = self._plane_bytes * (1 if mode.white else 4)
        self.row_bytes = self._row_bytes.to(I32).spread()
        self.frame_bytes = (per_frame // per_row).spread() * self.row_bytes
        self._rows = [band.code.reserve(4 * TALLEST) for _ in range(4 if mode.by_factors else 3)]

    def place(self, box: Box, columns: Expr) -> Expr:
        """The first column for tiles that have room to spare around a box.

        They must not overhang the band, and are quicker if they stay within a cache line.
        """
        first, end = BAND.read(self._band, "left", "right")
        origin = self._band.at(BAND.offset("pixels")).load(I32)  # the low half of the address
        left: Expr = box.left.min(end - columns)
        moved = left - (((origin + box.top * self.pitch.to(I32) >> 2) + left & 15) - LANES).max(0)
        return left.code.select((moved + columns >= box.right) & (moved >= first), moved, left)

    def kept(self, left: Expr, top: Expr, shape: QuadShape) -> dict[str, Expr]:
        """What `begin` needs to have been kept, for quads whose first tiles are here."""
        offset = top * self.pitch.to(I32) + left * 4
        if self._mode.format.floats:
            look = {"color": shape.color, "alpha": shape.alpha, "thinness": thinness_of(shape)}
            return {"offset": offset, **look}
        even, odd = (half.view(I32) for half in tint_of(shape.color, self._mode))
        kept = {"offset": offset, "even_tint": even, "odd_tint": odd}
        if self._mode.by_factors:
            kept["alpha"] = doubled((shape.alpha * ONE).to(I32)).view(I32)
        return kept

    def begin(self, quad: Prepared, ahead: int) -> None:
        """While it is painted, the pixels are fetched for the one so many quads ahead."""
        self._ahead = (quad.later(ahead)["offset"] - quad["offset"]).to(SIZE)
        self._quad = quad
        if self._mode.format.floats:
            self._brush = FloatBrush(quad["color"], quad["alpha"], quad["thinness"], self._mode)
        else:
            self._tint = [quad[name].spread().view(I16) for name in ("even_tint", "odd_tint")]

    def set_rows(
        self, first: Expr | int, offsets: Expr, upper: Expr, lower: Expr, coverage: Expr
    ) -> None:
        """For eight rows, the byte at which the upper texels start. The rest are doubled."""
        for array, vector in zip(self._rows, (offsets, upper, lower, coverage), strict=False):
            array.at(first, I32).store(vector)

    def paint(self, corner: Expr, height: Expr, columns: ColumnTaps) -> None:
        code, mode = corner.code, self._mode
        place = code.variable(corner.type)
        place.set(corner)
        with code.loop(0, height.to(SIZE, signed=False), at_least_once=True) as row:
            offset, *words = (array.at(row, I32).load(I32) for array in self._rows)
            weights, strength = [word.spread().view(I16) for word in words], None
            if mode.by_factors:
                alpha = self._quad["alpha"].spread().view(I16)
                strength = Strength(alpha, scale(weights.pop(), columns.coverage))
            texels = self._planes.at(offset.to(SIZE, signed=False))
            products = [
                self._products(texels.at(self._plane_bytes * channel), weights, columns)
                for channel in ([0] if mode.white else mode.format.channels)
            ]
            halves = [_sums(*(products * 4)[half:4:2]) for half in (0, 1)]
            block = place.get()
            if mode.format.floats:
                self._paint_floats(block, halves, strength)
            else:
                old = block.load(I8.times(32))
                block.store(blend_block(old, halves, self._tint, mode, strength))
                for byte in (0, 31):
                    block.at(self._ahead).at(byte).prefetch()
            if len(columns.starts) > 1:  # a wide quad, which the last fetches may not have covered
                block.at(96).prefetch()
            place.set(block.at(self.pitch))

    def _paint_floats(self, block: Expr, halves: list[Expr], strength: Strength | None) -> None:
        run = self.pitch >> 2
        coverage = (strength.coverage.view(I32) >> 16).to(FLOAT) * (1 / ONE) if strength else 1.0
        self._brush.paint([(block, run)], halves, coverage)
        fetched = 0 if self._mode.format == GLARE else 3 if self._mode.blend in LIGHTS else 4
        for channel in range(fetched):  # glare is small enough to stay in the cache
            block.at(self._ahead).at(run * channel).at(16).prefetch()

    def _products(self, texels: Expr, weights: list[Expr], columns: ColumnTaps) -> Expr:
        """For each pixel, what the texels on its left and on its right contribute."""
        lines = []
        for row, weight in zip((texels, texels.at(self._row_bytes)), weights, strict=True):
            windows = [row.at(start, I16).load(I16.times(WINDOW)) for start in columns.starts]
            lines.append(scale(windows[0].pick(range(16), windows[-1]), weight))
        pairs = (lines[0] + lines[1]).view(I8).shuffle(columns.order)
        return scale(pairs.view(I16), columns.weights)


def _sums(even: Expr, odd: Expr) -> Expr:
    """A half, whose lanes take turns to add up each pair of lanes in the two vectors."""
    own = [lane + 16 * (lane & 1) for lane in range(16)]
    return even.pick(own, odd) + even.pick([lane ^ 1 for lane in own], odd)


def pair_order(texels: Expr) -> Expr:
    """`ColumnTaps.order`, from the first texel of each pixel within its window."""
    return (texels * 0x02020202 + 0x03020100).view(I8)
