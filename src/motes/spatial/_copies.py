"""Columns copied into the order of an index, four side by side.

A kernel then finds four values of a neighbour with one load, and close neighbours in one cache
line. It is also free to overwrite the columns themselves.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.lowlevel import I32, I64, POINTER, SIZE, VOID, Function
from motes.spatial._code import Addresses, compiled, int_at

WIDTH = 4
"""The words for each particle in a copy."""

_SPARE_ROWS = 32  # which lanes that have run out of neighbours may read


class Copy:
    """Up to four columns, in a table that is used again while it is large enough."""

    def __init__(self, is_compiled: bool) -> None:
        self._is_compiled, self._addresses = is_compiled, Addresses()
        self.table: NDArray[np.int32] = np.zeros(0, np.int32)

    def fill(self, columns: Sequence[NDArray[Any]], order: NDArray[np.int32] | None) -> None:
        """`order` has the row for each slot. Without it, they are the same."""
        count = len(columns[0] if order is None else order)
        if len(self.table) < (count + _SPARE_ROWS) * WIDTH:
            self.table = np.zeros((count + count // 4 + _SPARE_ROWS) * WIDTH, np.int32)
        if self._is_compiled:
            copy = compiled(copier, len(columns), order is not None)
            copy(count, *self._addresses.of(self.table, order, *columns))
            return
        for word, column in enumerate(columns):
            ordered = column if order is None else column.take(order)
            self.table[word : count * WIDTH : WIDTH] = ordered.view(np.int32)


class Refill:
    """A copy that is to be filled again and again from the same memory, in the same order."""

    def __init__(self, copy: Copy, columns: Sequence[NDArray[Any]]) -> None:
        self.copy, self.columns = copy, columns
        sources = [*columns, *[columns[0]] * WIDTH][:WIDTH]
        cells = address_of(copy.table), len(columns[0]), *map(address_of, sources)
        self.cells = np.array(cells, np.int64).tobytes()


def refillers(refills: Sequence[Refill], is_compiled: bool) -> list[Callable[[], None]]:
    """The calls that do them all. As machine code that is one, however many they are."""
    if not is_compiled:
        return [functools.partial(each.copy.fill, each.columns, None) for each in refills]
    cells = b"".join([each.cells for each in refills])
    return [functools.partial(compiled(refiller), cells, len(refills))]


def refiller() -> Function:
    code = Function(VOID, POINTER, SIZE)
    refills, count = code.arguments
    with code.loop(0, count) as number:
        cells = refills.at(number * (2 + WIDTH), I64)
        table, rows = cells.load(POINTER), cells.at(1, I64).load(SIZE)
        columns = [cells.at(2 + word, I64).load(POINTER) for word in range(WIDTH)]
        with code.loop(0, rows) as row:
            for word, column in enumerate(columns):
                table.at(row * WIDTH + word, I32).store(column.at(row, I32).load(I32))
    return code


def copier(width: int, reorders: bool) -> Function:
    code = Function(VOID, SIZE, POINTER, POINTER, *[POINTER] * width)
    count, table, order, *columns = code.arguments
    with code.loop(0, count) as slot:
        row = int_at(order, slot) if reorders else slot
        for word, value in enumerate([int_at(column, row) for column in columns]):
            table.at(slot * WIDTH + word, I32).store(value)
    return code
