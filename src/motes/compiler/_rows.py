"""The memory that kernels work on: columns of 32-bit words, each set described by one record.

Records sit side by side in a `JobTable`, so that one native call can visit many sets of rows and
one NumPy operation can update them all.
"""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Type = Literal["float", "int", "bool"]
Layout = Mapping[str, Type]
"""The columns of a set of rows, in storage order. A bool column holds int32 0 or 1."""

STORED_AS: dict[Type, type[np.generic]] = {"float": np.float32, "int": np.int32, "bool": np.int32}

PADDING = 16
"""Words after a column's last row that vector code may read and overwrite."""

# A record starts with three 64-bit addresses; these are indices of 64-bit words.
COLUMNS_ADDRESS, INPUTS_ADDRESS, TABLES_ADDRESS = range(3)
# The rest are indices of 32-bit words. Row i of column c is word c * STRIDE + START + i.
STRIDE, START, COUNT, PENDING, SERIAL, FLAG = range(6, 12)
FIRST_SIGNAL = 12
"""Words from here on belong to the record's owner; kernels read them as signals."""
RECORD_WORDS = 48


def address_of(array: NDArray[Any]) -> int:
    """Where a contiguous array's data starts."""
    if array.flags.writeable and array.size:  # three times quicker than `array.ctypes.data`
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    return array.ctypes.data


@functools.lru_cache(maxsize=256)
def _input_block(inputs: bytes) -> tuple[NDArray[np.int32], int]:
    """Kernels never write their inputs, so all the copies of an effect can share them."""
    block = np.frombuffer(bytearray(inputs), np.int32)
    return block, address_of(block)


@functools.lru_cache(maxsize=256)
def _positions(*columns: str) -> dict[str, int]:
    return {name: position for position, name in enumerate(columns)}


@functools.lru_cache(maxsize=64)
def _no_rows(columns: int) -> NDArray[np.int32]:
    return np.empty((columns, 0), np.int32)


class Rows:
    """A growable set of rows, with the inputs and tables that kernels read while visiting it."""

    __slots__ = (
        "_addresses",
        "_directory",
        "doubles",
        "floats",
        "index",
        "inputs",
        "ints",
        "layout",
        "slot",
        "tables",
        "words",
    )

    def __init__(self, layout: Layout, jobs: JobTable) -> None:
        self.slot = jobs.admit(self)
        self.point_at(jobs)
        self.layout = layout
        self.index = _positions(*layout)
        self.words = _no_rows(len(layout))
        self.inputs = _input_block(b"")[0]
        self.tables: list[NDArray[Any]] = []
        self._directory: NDArray[np.int64] | None = None

    def point_at(self, jobs: JobTable) -> None:
        """View this set's record. Memory views index several times faster than arrays."""
        record = jobs.bytes[self.slot * RECORD_WORDS * 4 : (self.slot + 1) * RECORD_WORDS * 4]
        self.ints, self.floats = record.cast("i"), record.cast("f")
        self.doubles, self._addresses = record.cast("d"), record.cast("Q")

    def move(self, source: JobTable, destination: JobTable) -> None:
        """Carry the record over to another table."""
        record = source.words[self.slot].copy()
        source.release(self.slot)
        self.slot = destination.admit(self)
        destination.words[self.slot] = record
        self.point_at(destination)

    @property
    def count(self) -> int:
        return self.ints[COUNT]

    @property
    def room(self) -> int:
        """How many rows the storage holds."""
        return max(self.ints[STRIDE] - PADDING, 0)

    @property
    def live(self) -> NDArray[np.int32]:
        """A view of the rows in use, as raw words: (columns, count)."""
        start = self.ints[START]
        return self.words[:, start : start + self.ints[COUNT]]

    def column(self, name: str) -> NDArray[Any]:
        """A typed view of one column, good until the next kernel runs."""
        start = self.ints[START]
        words = self.words[self.index[name], start : start + self.ints[COUNT]]
        return words.view(STORED_AS[self.layout[name]])

    def set_inputs(self, inputs: bytes) -> None:
        self.inputs, self._addresses[INPUTS_ADDRESS] = _input_block(inputs)

    def set_tables(self, tables: Sequence[NDArray[Any]]) -> None:
        """Each table is a flat, contiguous, non-empty array of 32-bit values."""
        self.tables = list(tables)
        entries = [word for table in tables for word in (address_of(table), table.size)]
        self._directory = np.array(entries, np.int64)
        self._addresses[TABLES_ADDRESS] = address_of(self._directory)

    def reserve(self, extra: int) -> None:
        """Make sure that `extra` more rows fit after the last."""
        start, count = self.ints[START], self.ints[COUNT]
        needed, room = count + extra, self.room
        if start + needed <= room:
            return
        if needed > room - room // 32:  # any fuller, and rows would move back too often
            self._reallocate(self.live if count else _no_rows(0), needed + needed // 5 + 16)
            return
        for column in self.words:  # one at a time, NumPy needs no temporary copy
            column[:count] = column[start : start + count]
        self.ints[START] = 0

    def replace(self, layout: Layout, words: NDArray[np.int32]) -> None:
        """Take a copy of other rows, perhaps with other columns."""
        self.layout = layout
        self.index = _positions(*layout)
        self._reallocate(words, words.shape[1])

    def retain(self, keep: NDArray[np.bool_]) -> None:
        """Drop the rows that are not marked, keeping the order of the rest."""
        kept = self.live[:, keep]
        self.ints[COUNT] = kept.shape[1]
        self.live[:] = kept

    def _reallocate(self, content: NDArray[np.int32], room: int) -> None:
        # An odd number of cache lines per column keeps columns out of each other's cache sets.
        stride = (-(-(room + PADDING) // 16) | 1) * 16
        block = np.zeros(len(self.layout) * stride + 15, np.int32)
        address = address_of(block)
        skipped = -address % 64  # vectors that straddle cache lines are much slower to store
        words = np.ndarray((len(self.layout), stride), np.int32, block, skipped)
        count = content.shape[1]
        if count:
            words[:, :count] = content
        self.words = words
        self._addresses[COLUMNS_ADDRESS] = address + skipped
        self.ints[STRIDE], self.ints[START], self.ints[COUNT] = stride, 0, count


class JobTable:
    """The records of many sets of rows. A vacant record is all zeros."""

    def __init__(self) -> None:
        self.rows: list[Rows | None] = []
        self._vacant: list[int] = []
        self.words: NDArray[np.int32] = np.zeros((0, RECORD_WORDS), np.int32)
        self._grow(4)

    def admit(self, rows: Rows) -> int:
        if not self._vacant:
            self._grow(len(self.rows) * 3 // 2)
        slot = self._vacant.pop()
        self.rows[slot] = rows
        return slot

    def release(self, slot: int) -> None:
        self.words[slot] = 0
        self.rows[slot] = None
        self._vacant.append(slot)

    def _grow(self, size: int) -> None:
        used = len(self.rows)
        words = np.zeros((size, RECORD_WORDS), np.int32)
        words[:used] = self.words
        self.words, self.address = words, address_of(words)
        self.bytes = words.data.cast("B")
        for rows in self.rows:
            if rows is not None:
                rows.point_at(self)
        self.rows += [None] * (size - used)
        self._vacant += range(size - 1, used - 1, -1)
