"""Sorts particles into cells of a few each, and finds the nearest to a point inside a kernel.

Space is halved again and again at the median particle (a k-d tree), so cells are small where
particles are dense, and neither a clump nor a far outlier makes a search long. Node 1 is the root,
the halves of node n are 2n and 2n + 1, and every cell is at the same depth.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.compiler import Type, Visit, apply
from motes.engines import address_of
from motes.math import MAX_LOOP, loop, maximum, minimum, where
from motes.spatial._code import compiled
from motes.spatial._tree_code import CELL_BITS, JOB, NODE_WORDS, SCRATCH_ROWS, tree_builder
from motes.vector import Vec2

NOBODY = 2**31 - 1
"""The key of a neighbour that is not there, which sorts after any other."""

_COLUMNS = ("x", "y", "id")
_NAN = np.float32(np.nan).view(np.int32)


class Tree:
    """The tables that a `Search` reads, and the `order`: the row of the particle in each slot.

    The first table has the nodes. The second has each of `_COLUMNS` by slot, and then the slot of
    each row. Cells are filled up with stand-ins: copies of the first rows, near to nothing.
    """

    def __init__(self, is_compiled: bool) -> None:
        self._is_compiled = is_compiled
        self._clear()

    def _clear(self) -> None:
        self.tables: tuple[NDArray[Any], ...] = (np.zeros(1, np.int32),) * 2
        self.order: NDArray[np.int32] = np.zeros(0, np.int32)

    def build(self, x: NDArray[Any], y: NDArray[Any], ids: NDArray[np.int32] | None) -> None:
        """Without `ids` the searchers are other particles, and none finds itself here."""
        if not (count := len(x)):
            return self._clear()
        depth = max((count - 1).bit_length() - CELL_BITS, 0)
        columns = x, y, np.full(count, -1, np.int32) if ids is None else ids
        build = self._build_by_code if self._is_compiled else self._build_by_numpy
        return build(columns, depth, -(-count // (1 << depth)))

    def _build_by_code(self, columns: Sequence[NDArray[Any]], depth: int, per_cell: int) -> None:
        slots, points = 1 << depth + CELL_BITS, per_cell << depth
        arrays = dict(zip(_COLUMNS, columns, strict=True)) | {
            "nodes": np.zeros((2 << depth) * NODE_WORDS, np.int32),
            "slots": np.zeros(len(_COLUMNS) * slots + points, np.int32),
            "order": np.zeros(slots, np.int32),
            "scratch": np.empty(SCRATCH_ROWS * points, np.int32),
        }
        addresses = {name: address_of(array) for name, array in arrays.items()}
        job = JOB.pack(count=len(columns[0]), depth=depth, per_cell=per_cell, **addresses)
        compiled(tree_builder)(job)
        self.tables, self.order = (arrays["nodes"], arrays["slots"]), arrays["order"]

    def _build_by_numpy(self, columns: Sequence[NDArray[Any]], depth: int, per_cell: int) -> None:
        count, cells = len(columns[0]), 1 << depth
        rows = np.arange(cells * per_cell, dtype=np.int32) % count
        words = np.array([column.view(np.int32) for column in columns]).take(rows, axis=1)
        nodes, members = _halve(words[:2], depth)
        nodes[0].view(np.int32)[:2] = depth, per_cell
        words[0, count:] = _NAN
        occupants = np.zeros((cells, 1 << CELL_BITS), np.intp)
        occupants[:, :per_cell] = members
        slots = np.empty(members.size, np.int32)
        slots[members] = np.arange(occupants.size).reshape(cells, -1)[:, :per_cell]
        by_slot = np.concatenate([words.take(occupants, axis=1), slots], axis=None)
        self.tables, self.order = (nodes.ravel(), by_slot), rows.take(occupants).ravel()


def _halve(bits: NDArray[np.int32], depth: int) -> tuple[NDArray[np.float32], NDArray[Any]]:
    """The nodes and each cell's points, from the bits of their x and y.

    It works on ranks, which never tie, so the result is the same whichever sort NumPy picks.
    """
    count = bits.shape[1]
    ordered = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64)
    by_rank = np.sort(ordered << 32 | np.arange(count)) & 0xFFFFFFFF
    # Ranks along y follow on from those along x, so that one number names an axis and a point.
    places = np.concatenate([by_rank[0], by_rank[1] + count])
    coordinate = bits.view(np.float32).take(places)
    rank_of = np.empty(2 * count, np.int32)
    rank_of[places] = np.arange(2 * count)
    on_other_axis = rank_of.take(places + count, mode="wrap")
    nodes = np.zeros((2 << depth, NODE_WORDS), np.float32)
    ranks: NDArray[np.int32] = np.arange(count, dtype=np.int32)
    for level in range(depth + 1):
        ranks = ranks.reshape(1 << level, -1)
        twins = on_other_axis.take(ranks)
        both = np.array([np.minimum(ranks, twins), np.maximum(ranks, twins)])
        starts, flat = np.arange(0, count, count >> level), both.reshape(2, -1)
        low = coordinate.take(np.minimum.reduceat(flat, starts, axis=1))
        high = coordinate.take(np.maximum.reduceat(flat, starts, axis=1))
        row = nodes[1 << level : 2 << level].T
        row[:2], row[2:4] = low, high
        if level < depth:
            with np.errstate(all="ignore"):
                width, height = high - low
            ranks, half = np.where((height > width)[:, None], both[1], both[0]), count >> level + 1
            ranks.partition(half)
            row[4] = coordinate.take(ranks[:, half])
    return nodes, by_rank[0].take(np.sort(both[0]))


class _Descent(NamedTuple):
    """A place in a depth-first walk. Past the end, `node` is 0."""

    node: int
    height: int  # levels above the cells
    untried: int  # a bit for each level above the node: whether its other half is still to come


_Keys = tuple[int, ...]


class Search:
    """The particles near one of them.

    Each is known by a key, which sorts by distance: the squared distance's leading bits, and then
    its slot. The slot is XORed with the searcher's own, so that ties favour no direction.
    """

    def __init__(
        self, visit: Visit, tables: Sequence[Any], id: int, position: Vec2, radius: float
    ) -> None:
        """`tables` are those of a `Tree`, as the visit reads them."""
        self._visit, self._position = visit, position
        self._node_table, self._slot_table = tables
        self._reach = radius * abs(radius)
        self._depth, self._per_cell = (visit.read(self._node_table, word, "int") for word in (0, 1))
        self._slots = 1 << self._depth + CELL_BITS
        self._home = visit.read(
            self._slot_table, len(_COLUMNS) * self._slots + visit.index(), "int"
        )
        # A newborn is not in the tables, and only borrows a slot.
        self._own_slot = where(self._read("id", self._home) == id, self._home, -1)

    def slot(self, key: int) -> int:
        slot: int = (key & self._slots - 1) ^ self._home
        return slot

    def nearest(self, count: int, after: int) -> _Keys:
        """The lowest keys above `after`, in order, filled up with `NOBODY`."""

        def next_cell(_: int, state: tuple[_Descent, _Keys]) -> tuple[_Descent, _Keys]:
            walk = self._next_cell(state[0], worst=state[1][-1])
            return _onward(walk), self._scan(walk.node, state[1], after)

        # Starting from its own cell rules out most of the rest at once.
        listed, wanted = self._own_slot >= 0, after != NOBODY
        cell = self._slots + self._home >> CELL_BITS
        keys = self._scan(where(listed & wanted, cell, 0), (NOBODY,) * count, after)

        def note(height: int, untried: int) -> int:
            promising = self._look_at(cell >> height ^ 1, height)[0] < keys[-1]
            return untried | where(promising, 1 << height, 0)

        untried = loop(note, 0, cap=31, count=where(listed & wanted, self._depth, 0))
        root = _Descent(where(wanted, 1, 0), self._depth, 0)
        start = where(listed, _onward(_Descent(cell, 0, untried)), root), keys
        return loop(next_cell, start, cap=MAX_LOOP, until=lambda state: state[0].node == 0)[1]

    def _read(self, column: str, slot: int) -> Any:
        type: Type = "int" if column == "id" else "float"
        return self._visit.read(self._slot_table, _COLUMNS.index(column) * self._slots + slot, type)

    def _key(self, offset: Vec2, rank: int) -> int:
        square = offset.length_squared()
        key = apply("to_bits", "float", square) & -self._slots | rank
        return where(square <= self._reach, key, NOBODY)

    def _scan(self, cell: int, keys: _Keys, after: int) -> _Keys:
        """Merge a cell's particles into the sorted keys. Node 0 has none."""

        def insert(place: int, keys: _Keys) -> _Keys:
            slot = (cell << CELL_BITS) - self._slots + place
            offset = Vec2(self._read("x", slot), self._read("y", slot)) - self._position
            key = self._key(offset, slot ^ self._home)
            key = where((key > after) & (slot != self._own_slot), key, NOBODY)
            return tuple(map(minimum, keys, [key, *(maximum(key, held) for held in keys)]))

        return loop(insert, keys, cap=1 << CELL_BITS, count=where(cell == 0, 0, self._per_cell))

    def _look_at(self, node: int, height: int) -> tuple[int, int]:
        """The lowest key that a node could hold, and which of its halves is the nearer."""
        (x, y), span = self._position, height + CELL_BITS
        left, top, right, bottom, split = (
            self._visit.read(self._node_table, node * NODE_WORDS + word, "float")
            for word in range(NODE_WORDS)
        )
        gap = Vec2(_gap(x, left, right), _gap(y, top, bottom))
        lowest_rank = (node << span ^ self._slots ^ self._home) >> span << span
        along = where(bottom - top > right - left, y, x)
        side = where(along == split, self._home >> span - 1 & 1, where(along > split, 1, 0))
        return self._key(gap, lowest_rank), side

    def _next_cell(self, walk: _Descent, worst: int) -> _Descent:
        """The first cell from here on that could hold a key below `worst`."""

        def advance(_: int, state: tuple[_Descent, bool]) -> tuple[_Descent, bool]:
            node, height, untried = walk = state[0]
            lowest, side = self._look_at(node, height)
            inner = where(height == 0, walk, _Descent(node * 2 + side, height - 1, untried * 2 + 1))
            walk = where(lowest < worst, inner, _onward(walk))
            return walk, (lowest < worst) & (height == 0) | (walk.node == 0)

        return loop(advance, (walk, False), cap=MAX_LOOP, until=lambda state: state[1])[0]


def _gap(value: float, low: float, high: float) -> float:
    return maximum(0.0, maximum(low - value, value - high))


def _onward(walk: _Descent) -> _Descent:
    """Climb to the nearest level with a half that is still untried, and enter that half."""
    node, height, untried = walk
    climb = (apply("to_bits", "float", untried & -untried) >> 23) - 127  # its trailing zeros
    following = _Descent(node >> climb ^ 1, height + climb, untried >> climb ^ 1)
    return where(untried == 0, _Descent(0, 0, 0), following)
