"""The machine code for `_stepping`, and the arithmetic that it shares with NumPy there."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from motes.lowlevel import FLOAT, I32, LANES, POINTER, VOID, Expr, Function, Struct

SWEEP = Struct(
    **dict.fromkeys(("cells", "before", "after"), POINTER),  # those have each column's neighbours
    **dict.fromkeys(("columns", "stride", "reach"), I32),  # the last is the stride down
    **dict.fromkeys(("share", "remains"), FLOAT),
)

_FAINTEST = 1e-20  # anything less becomes 0, as processors are slow with the very smallest floats
_AHEAD = 32  # deposits, by which a cell is asked for before it is needed
_FLOATS, _SUM = FLOAT.times(LANES), I32.times(4)


def mixed(own: Any, around: Sequence[Any], share: Any) -> Any:
    return own + ((around[0] + around[1]) - (own + own)) * share


def tidied(value: Any) -> Any:
    """A NaN or an infinity would fill the grid, so those become 0 too."""
    return np.where((abs(value) > _FAINTEST) & (abs(value) < math.inf), value, 0)


def adder() -> Function:
    """`add(sums, count, key, cells, size)`."""
    code = Function(VOID, POINTER, I32, I32, POINTER, I32)
    sums, count, key, cells, size = code.arguments

    def word(number: Expr, position: int) -> Expr:
        return sums.at(number, _SUM).at(position, I32)

    with code.loop(0, count) as number:
        cells.at(word((number + _AHEAD).min(count - 1), 2).load(I32), FLOAT).prefetch()
        index = word(number, 2).load(I32)
        with code.when((word(number, 1).load(I32) == key) & index.is_below(size)):
            cell = cells.at(index, FLOAT)
            cell.store(cell.load(FLOAT) + word(number, 3).load(FLOAT))
    return code


def sweeper() -> Function:
    """`sweep(job, border, ring, first_row, end_row)`, in place, so that memory is crossed once.

    Each row is mixed across into the `ring`, which holds the last `2 * reach + 1`. The middle one
    of those can then be mixed down, and written back. `border` has `reach` rows from above the
    band, and then as many from below it.
    """
    code = Function(VOID, POINTER, POINTER, POINTER, I32, I32)
    job, border, ring, first, end = code.arguments
    cells, columns, reach = SWEEP.read(job, "cells", "columns", "reach")
    share, remains = (number.spread() for number in SWEEP.read(job, "share", "remains"))

    def line(rows: Expr, number: Expr) -> Expr:
        return rows.at(number * columns, FLOAT)

    def in_ring(row: Expr) -> Expr:
        return line(ring, (row - first + reach) % (reach * 2 + 1))

    with code.loop(first - reach, end + reach) as row:
        outer = line(border, reach + row - code.select(row < first, first, end))
        source = code.select((row < first) | (row >= end), outer, line(cells, row))
        _mix_across(job, source, in_ring(row), share)
        with code.when(row - reach >= first):
            own, *around = (in_ring(row - reach * back) for back in (1, 2, 0))
            target = line(cells, row - reach)
            with _vectors(columns) as column:
                value = mixed(_load(own, column), [_load(each, column) for each in around], share)
                target.at(column, FLOAT).store(tidied(value * remains))
    return code


def _mix_across(job: Expr, source: Expr, target: Expr, share: Expr) -> None:
    code, (columns, stride, *sides) = (
        job.code,
        SWEEP.read(job, "columns", "stride", "before", "after"),
    )

    def write(around: list[Expr]) -> None:
        target.at(column, FLOAT).store(mixed(_load(source, column), around, share))

    with _vectors(columns) as column:
        with code.when((column < stride) | (column > columns - stride - LANES), rarely=True):
            places = [side.at(column, I32).load(I32.times(LANES)) for side in sides]
            write([source.take(each).view(FLOAT) for each in places])
        with code.otherwise():
            write([_load(source, column - stride), _load(source, column + stride)])


@contextmanager
def _vectors(columns: Expr) -> Iterator[Expr]:
    """A loop along a row, whose last vector overlaps the one before."""
    with columns.code.loop(0, columns, LANES) as start:
        yield start.min(columns - LANES)


def _load(line: Expr, column: Expr) -> Expr:
    return line.at(column, FLOAT).load(_FLOATS)
