"""Draw a grid on pixels in memory, with NumPy or with machine code. The pixels are the same."""

from __future__ import annotations

import functools

import numpy as np

from motes.engines import address_of
from motes.lowlevel import (
    FLOAT,
    I32,
    LANES,
    POINTER,
    VOID,
    Expr,
    Function,
    Sharing,
    StagedCode,
    Struct,
)
from motes.render._passes import View
from motes.render._pixels import PixelFormat, Pixels
from motes.render.grids._rules import (
    axes_of,
    between,
    painted,
    painting,
    shade_gain,
    shade_of,
    with_edges,
)
from motes.scene import GridLayer

_BATCH = 1 << 14  # pixels at a time, so that NumPy's arrays stay in the cache

_JOB = Struct(
    **dict.fromkeys(("cells", "palette", "corner"), POINTER),
    **dict.fromkeys(("uppers", "lowers", "downs", "lefts", "acrosses"), POINTER),
    **dict.fromkeys(("columns", "width", "pitch", "before", "beyond", "begin", "end"), I32),
    **dict.fromkeys(("low", "gain"), FLOAT),
)
"""For each row of pixels, two rows of cells and the share of the second; for each column of pixels,
an `Axis`'s cell and share. `before` and `beyond` are the columns that stand for those past the
edges, and only those from `begin` to `end` are in sight."""
_FLOATS, _WORDS = FLOAT.times(LANES), I32.times(LANES)


class GridRasterizer:
    """One world's painter of grids in machine code."""

    def __init__(self) -> None:
        self._sharing = functools.lru_cache(16)(lambda *size: Sharing())

    def warm_up(self, grid: GridLayer, format: PixelFormat) -> None:
        for is_near in (False, True):
            _painter_code(format, painting(grid, format)[0], is_near).final()

    def draw(self, grid: GridLayer, view: View, threads: int | None, pixels: Pixels) -> None:
        across, down = axes_of(grid, view, pixels)
        if min(len(across.cells), grid.cells.shape[1]) < LANES or not len(down.cells):
            rasterize_grid(grid, view, pixels)
            return
        blend, palette = painting(grid, pixels.format)
        code = _painter_code(pixels.format, blend, across.step <= 1)
        paint, (rows, columns) = code.function or code.draft(), grid.cells.shape
        row_of, column_of = with_edges(rows, grid.wraps), with_edges(columns, grid.wraps)
        lists = row_of[down.cells], row_of[down.cells + 1], down.shares, across.cells, across.shares
        corner, seen = pixels.words[down.first :, across.first :], sorted(across.cells[[0, -1]])
        job = bytearray(_JOB.size)
        _JOB.pack_into(
            *(job, 0, address_of(grid.cells), address_of(palette), corner.ctypes.data),
            *map(address_of, lists),
            *(columns, len(across.cells), corner.strides[0], column_of[0], column_of[-1]),
            *(max(seen[0] - 1, 0), min(seen[1] + 1, columns), grid.low, shade_gain(grid)),
        )

        def paint_band(first: int, end: int) -> None:
            line = np.zeros(columns + 2 + LANES, np.float32)
            paint(bytes(job), address_of(line), first, end)

        self._sharing(rows, columns).run(len(down.cells), threads, paint_band)


@np.errstate(all="ignore")
def rasterize_grid(grid: GridLayer, view: View, pixels: Pixels) -> None:
    """Draw with NumPy."""
    across, down = axes_of(grid, view, pixels)
    if not len(across.cells):
        return
    (rows, columns), (blend, palette) = grid.cells.shape, painting(grid, pixels.format)
    row_of, column_of = with_edges(rows, grid.wraps), with_edges(columns, grid.wraps)
    sides, width = (column_of[across.cells], column_of[across.cells + 1]), len(across.cells)
    planes = pixels.planes if pixels.format.floats else pixels.words[None]
    planes = planes[:, down.first :, across.first :][:, : len(down.cells), :width]
    for first in range(0, len(down.cells), step := max(_BATCH // width, 1)):
        band = slice(first, first + step)
        upper, lower = (grid.cells[row_of[down.cells[band] + n]] for n in (0, 1))
        lines = between(upper, lower, down.shares[band, None])
        numbers = between(lines.take(sides[0], axis=1), lines.take(sides[1], axis=1), across.shares)
        shades = palette.take(shade_of(numbers, np.float32(grid.low), np.float32(shade_gain(grid))))
        planes[:, band] = painted(blend, pixels.format, list(planes[:, band]), shades)


@functools.cache
def _painter_code(format: PixelFormat, blend: str, is_near: bool) -> StagedCode:
    work = f"the painter of grids {format} {blend} {is_near}"
    return StagedCode(work, lambda: _painter(format, blend, is_near))


def _painter(format: PixelFormat, blend: str, is_near: bool) -> Function:
    """`paint(job, line, first_row, end_row)`. `line` is room for a row of cells, with its edges.

    If cells are `near`, and so no smaller than pixels, those of eight pixels lie in one vector.
    """
    code = Function(VOID, POINTER, POINTER, I32, I32)
    job, line, first, end = code.arguments
    lefts, acrosses, width, pitch = _JOB.read(job, "lefts", "acrosses", "width", "pitch")
    palette, corner = _JOB.read(job, "palette", "corner")
    low, gain = (number.spread() for number in _JOB.read(job, "low", "gain"))
    with code.loop(first, end) as row:
        _blend_down(job, row, line)
        with code.loop(0, width, LANES) as start:
            x = start.min(width - LANES)  # the last vector overlaps the one before
            cells = lefts.at(x, I32).load(_WORDS)
            if is_near:
                least = lefts.at(x, I32).load(I32).min(lefts.at(x + (LANES - 1), I32).load(I32))
                pair = [line.at(least + n, I32).load(_WORDS).permute(cells - least) for n in (0, 1)]
            else:
                pair = [line.take(cells), line.take(cells + 1)]
            shares = acrosses.at(x, FLOAT).load(_FLOATS)
            number = between(pair[0].view(FLOAT), pair[1].view(FLOAT), shares)
            shades = palette.take(shade_of(number, low, gain))
            with code.when((shades != 0).as_bits() != 0):
                is_new = x + code.constant(I32, range(LANES)) >= start
                _paint(blend, format, corner.at(row * pitch).at(x, I32), pitch, shades, is_new)
    return code


def _blend_down(job: Expr, row: Expr, line: Expr) -> None:
    cells, columns, begin, end = _JOB.read(job, "cells", "columns", "begin", "end")
    upper, lower = (
        cells.at(rows.at(row, I32).load(I32) * columns, FLOAT)
        for rows in _JOB.read(job, "uppers", "lowers")
    )
    share = _JOB.get(job, "downs").at(row, FLOAT).load(FLOAT)
    with job.code.loop(begin, end, LANES) as start:
        column = start.min(columns - LANES)
        pair = [each.at(column, FLOAT).load(_FLOATS) for each in (upper, lower)]
        line.at(column + 1, FLOAT).store(between(pair[0], pair[1], share))
    for place, side in ((columns * 0, "before"), (columns + 1, "beyond")):
        column = _JOB.get(job, side)
        pair = [each.at(column, FLOAT).load(FLOAT) for each in (upper, lower)]
        line.at(place, FLOAT).store(between(pair[0], pair[1], share))


def _paint(
    blend: str, format: PixelFormat, at: Expr, pitch: Expr, shades: Expr, is_new: Expr
) -> None:
    places = [at.at((pitch >> 2) * n) for n in range(4)] if format.floats else [at]
    behind = [place.load(_FLOATS if format.floats else _WORDS) for place in places]
    for place, old, new in zip(places, behind, painted(blend, format, behind, shades), strict=True):
        place.store(at.code.select(is_new, new, old))
