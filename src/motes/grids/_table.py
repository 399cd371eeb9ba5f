"""A grid as kernels see it: one table, with a header and then the cells, row after row.

All that can change is in the table, so every grid runs the same code.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.compiler import Type
from motes.engines import address_of
from motes.math import clamp, floor, lerp, trunc, where
from motes.params import OwnedTable
from motes.vector import Vec2

HEADER_WORDS = 16  # a cache line
_HUGE_PAGE = 2 << 20  # bytes


class GridHeader(NamedTuple):
    """The numbers at the start of a grid's table."""

    key: int  # tells its deposits from those for other grids
    wraps: int
    columns: float
    rows: float
    left: float  # these four place the cells in the world. A mirror makes a size negative.
    top: float
    cell_width: float
    cell_height: float
    cell: float  # and these are its parameters, for behaviours to read
    x: float
    y: float
    diffusion: float
    decay: float


_WORLD = Vec2(1, 1), Vec2(0, 0)
_WHOLE = 2  # of its words, the first that are ints
_PACKER = struct.Struct(f"{_WHOLE}i{len(GridHeader._fields) - _WHOLE}f")


def new_table(owner: object, cells: int) -> OwnedTable:
    """Zeros, of which the cells start on a cache line.

    Those of a large grid fill whole huge pages, where NumPy asks for those. Reads that are
    scattered over small pages spend much of their time finding them.
    """
    unit = _HUGE_PAGE if 4 * cells >= _HUGE_PAGE // 2 else 64
    room = np.zeros(HEADER_WORDS + cells + unit // 2, np.float32)
    skipped = -(address_of(room) + 4 * HEADER_WORDS) % unit // 4
    table = room[skipped:][: HEADER_WORDS + cells].view(OwnedTable)
    table.owner = owner
    return table


def write_header(table: NDArray[Any], header: GridHeader) -> None:
    _PACKER.pack_into(table.data, 0, *header)


class GridReader:
    """The cells of a grid, by way of a function that reads its table: in a kernel, or plainly."""

    def __init__(self, read: Callable[[Any, Type], Any]) -> None:
        self._read = read
        words = range(len(GridHeader._fields))
        self.header = GridHeader(
            *(read(word, "int" if word < _WHOLE else "float") for word in words)
        )

    def place_of(self, point: Vec2, frame: tuple[Vec2, Vec2] = _WORLD) -> Vec2:
        """A point, counted in cells. `frame` has the scale and offset that take it to the world."""
        grid, (scale, offset) = self.header, frame
        across = (point.x - (grid.left - offset.x) / scale.x) / (grid.cell_width / scale.x)
        down = (point.y - (grid.top - offset.y) / scale.y) / (grid.cell_height / scale.y)
        return Vec2(across, down)

    def cell_at(self, place: Vec2) -> tuple[Any, int]:
        """Whether there is a cell at a place, and its index."""
        grid = self.header
        column, row = self._wrapped(place.x, grid.columns), self._wrapped(place.y, grid.rows)
        inside = (column >= 0) & (column < grid.columns) & (row >= 0) & (row < grid.rows)
        return inside, trunc(row * grid.columns + column)

    def _wrapped(self, place: float, size: float) -> float:
        whole = floor(place)
        return whole - floor((whole + 0.5) * (1 / size)) * (size * self.header.wraps)

    def value_at(self, place: Vec2) -> float:
        inside, index = self.cell_at(place)
        return where(inside, self._value(index), 0.0)

    def blend_at(self, place: Vec2) -> float:
        """Between the middles of the four nearest cells."""
        grid, (x, y) = self.header, place - Vec2(0.5, 0.5)
        columns, rows = (
            [clamp(self._wrapped(floor(at) + n, size), 0.0, size - 1) for n in (0.0, 1.0)]
            for at, size in ((x, grid.columns), (y, grid.rows))
        )
        lines = ([self._value(trunc(row * grid.columns + c)) for c in columns] for row in rows)
        upper, lower = (lerp(left, right, x - floor(x)) for left, right in lines)
        return where(self.cell_at(place)[0], lerp(upper, lower, y - floor(y)), 0.0)

    def _value(self, index: int) -> float:
        value: float = self._read(index + HEADER_WORDS, "float")
        return value


def plain_reader(table: NDArray[Any]) -> GridReader:
    """A reader for outside any kernel."""
    views = {"float": table.data, "int": table.data.cast("B").cast("i")}
    return GridReader(lambda index, type: views[type][clamp(index, 0, len(table) - 1)])
