"""The memory that kernels work on: columns of 32-bit words, in stores that each have a record.

Records sit side by side in a `RecordTable`, so that one native call can visit many stores and one
NumPy operation can update them all.
"""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import STORED_AS, Layout
from motes.lowlevel import I32, POINTER, Struct

PADDING = 16
"""Words after a column's last row that vector code may read and overwrite."""

HEADER = [
    ("columns", ctypes.c_uint64),  # these three are addresses
    ("inputs", ctypes.c_uint64),
    ("tables", ctypes.c_uint64),
    ("stride", ctypes.c_int32),  # row i of column c is word c * stride + start + i
    ("start", ctypes.c_int32),
    ("count", ctypes.c_int32),
    ("pending", ctypes.c_int32),  # the rows that an appending kernel is to add; see also `_shared`
    ("serial", ctypes.c_int32),  # how many it has ever been asked for
    ("flag", ctypes.c_int32),
]
"""The fields that every record starts with."""


RECORD = Struct(**{name: POINTER if n < 3 else I32 for n, (name, _) in enumerate(HEADER)})
"""The same, as generated code sees it."""


class Header(ctypes.Structure):
    """A record with nothing in it but what the engines use."""

    _fields_ = HEADER


STRIDE, START, COUNT, PENDING, SERIAL, FLAG = (
    getattr(Header, name).offset // 4 for name, _ in HEADER[3:]
)
FIRST_SIGNAL = ctypes.sizeof(Header) // 4
"""Words from here on belong to the record's owner; kernels read them as signals."""
RECORD_WORDS = 80


def address_of(array: NDArray[Any]) -> int:
    """Where a contiguous array's data starts."""
    if array.flags.writeable and array.size:  # three times quicker than `array.ctypes.data`
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    return array.ctypes.data


@functools.lru_cache(maxsize=256)
def _input_block(inputs: bytes) -> tuple[NDArray[np.int32], int]:
    """All the copies of an effect share their inputs, until one of them is changed."""
    block = np.frombuffer(bytearray(inputs), np.int32)
    return block, address_of(block)


@functools.lru_cache(maxsize=256)
def _positions(*columns: str) -> dict[str, int]:
    return {name: position for position, name in enumerate(columns)}


@functools.lru_cache(maxsize=64)
def _no_rows(columns: int) -> NDArray[np.int32]:
    return np.empty((columns, 0), np.int32)


@functools.cache
def _dtype_of(record: type[ctypes.Structure]) -> np.dtype[Any]:
    return np.dtype(record)  # which is slow


_NO_INPUTS = np.zeros(0, np.int32)


class ColumnStore:
    """A growable set of rows, with the inputs and tables that kernels read while visiting it."""

    def __init__(self, layout: Layout, records: RecordTable) -> None:
        self.slot = records.admit(self)
        self.point_at(records)
        self.layout = layout
        self.index = _positions(*layout)
        self.words = _no_rows(len(layout))
        self.inputs, self._shares_inputs = _NO_INPUTS, True
        self.tables: list[NDArray[Any]] = []
        self._directory: NDArray[np.int64] | None = None

    def point_at(self, records: RecordTable) -> None:
        """View this store's record, by field and by word. Both are much faster than an array."""
        self.records = records
        self.ints: memoryview = records.ints[
            self.slot * RECORD_WORDS : (self.slot + 1) * RECORD_WORDS
        ]
        self.record: Any = records.type.from_buffer(self.ints)

    def move(self, destination: RecordTable) -> None:
        """Carry the record over to another table."""
        record = self.records.words[self.slot].copy()
        self.records.release(self.slot)
        self.slot = destination.admit(self)
        destination.words[self.slot] = record
        self.point_at(destination)

    @property
    def count(self) -> int:
        count: int = self.ints[COUNT]
        return count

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
        self.inputs, self.record.inputs = _input_block(inputs)
        self._shares_inputs = True

    def writable_inputs(self) -> NDArray[np.int32]:
        """The inputs, to be changed in place until the next `set_inputs`."""
        if self._shares_inputs:
            self.inputs, self._shares_inputs = self.inputs.copy(), False
            self.record.inputs = address_of(self.inputs)
        return self.inputs

    def set_tables(self, tables: Sequence[NDArray[Any]]) -> None:
        """Each table is a flat, contiguous, non-empty array of 32-bit values."""
        self.tables = list(tables)
        entries = [word for table in tables for word in (address_of(table), table.size)]
        self._directory = np.array(entries, np.int64)
        self.record.tables = address_of(self._directory)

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
        # One statement, so that no interrupt finds the record describing other memory.
        record, moved = self.record, (words, address + skipped, stride, 0, count)
        self.words, record.columns, record.stride, record.start, record.count = moved


class RecordTable:
    """The records of many stores. Each starts with `HEADER`, and a vacant one is all zeros."""

    def __init__(self, type: type[ctypes.Structure] = Header) -> None:
        self.type = type
        self.threads: int | None = None  # the most that a kernel may use on them; None chooses
        self.stores: list[ColumnStore | None] = []
        self._vacant: list[int] = []
        self.words: NDArray[np.int32] = np.zeros((0, RECORD_WORDS), np.int32)
        self._grow(4)

    def field(self, name: str) -> NDArray[Any]:
        """A view of one field of every record, good until the table next grows."""
        dtype, strides = _dtype_of(self.type), self.words.strides[:1]
        return np.ndarray(len(self.words), dtype, self.words, strides=strides)[name]

    def admit(self, store: ColumnStore) -> int:
        if not self._vacant:
            self._grow(len(self.stores) * 3 // 2)
        slot = self._vacant.pop()
        self.stores[slot] = store
        return slot

    def release(self, slot: int) -> None:
        self.words[slot] = 0
        self.stores[slot] = None
        self._vacant.append(slot)

    def _grow(self, size: int) -> None:
        used = len(self.stores)
        words = np.zeros((size, RECORD_WORDS), np.int32)
        words[:used] = self.words
        self.words, self.address = words, address_of(words)
        self.ints = words.data.cast("B").cast("i")
        for store in self.stores:
            if store is not None:
                store.point_at(self)
        self.stores += [None] * (size - used)
        self._vacant += range(size - 1, used - 1, -1)
