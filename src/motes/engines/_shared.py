"""One run of a compiled kernel, shared between threads.

The rows of all the batch's stores are laid end to end and cut into bands, one for each thread.
A store that lies within a band is visited as usual. One that is cut is visited in parts, each
through a copy of its record that covers only that part:

    band     |        0        |        1        |
    store    | a |      b           | c |   d    |
    visits   | a |   b, part   | b  |   c, d     |

Each part packs the rows that it keeps within itself, and afterwards the gaps between parts are
closed. Rows do not see one another, and events are joined in the order of the bands, so the result
is that of one thread, wherever the cuts fall.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise, starmap
from operator import setitem
from typing import Any

from motes.engines._kernel import Batch, Output, joined_outputs
from motes.engines._storage import (
    COUNT,
    FLAG,
    PENDING,
    RECORD_WORDS,
    START,
    ColumnStore,
    RecordTable,
    address_of,
)
from motes.lowlevel import Sharing

Visits = tuple[int, int, int, int]
"""The addresses of some records and of the slots to visit, how many slots, and how many rows."""

_Write = tuple[Any, Any, Any]  # an array, a place in it, and what goes there

_LINE = 16  # rows. Cuts fall between cache lines, and so between vectors.


class SharedRuns:
    """The runs of one kernel, while they are slow enough for threads to help."""

    def __init__(self) -> None:
        self._sharing = Sharing()

    def run(
        self, call: Callable[..., Output | None], records: RecordTable, batch: Batch
    ) -> tuple[Output | None, float]:
        """Gives the output, and the seconds of work. `call` takes the items of a `Visits`."""
        rows = _Rows(records, batch)
        cuts = [rows.cut_near(edge) for edge in self._sharing.split(rows.total, records.threads)]
        bands = [list(rows.between(*ends)) for ends in pairwise(cuts)]
        outputs: list[list[Output | None]] = [[] for _ in bands]

        def visit(band: int) -> None:
            outputs[band] += [call(*visits) for visits in bands[band]]

        cost = self._sharing.run_bands(visit, rows.join)
        return joined_outputs([output for band in outputs for output in band]), cost.work


class _Rows:
    """The rows of a batch. A place among them is a store's position, and a row of that store."""

    def __init__(self, records: RecordTable, batch: Batch) -> None:
        self._records, self._batch = records, batch
        if len(batch.slots) == 1:
            self._ends = [records.ints[batch.slots[0] * RECORD_WORDS + COUNT]]
        else:
            self._ends = records.words[batch.array, COUNT].cumsum().tolist()
        self.total = self._ends[-1]
        self._parts: dict[ColumnStore, list[memoryview]] = {}  # the records of those that are cut
        self._writes: Iterator[_Write] | None = None  # those that `join` has yet to do

    def _store(self, position: int) -> ColumnStore:
        store = self._records.stores[self._batch.slots[position]]
        assert store is not None
        return store

    def _before(self, position: int) -> int:
        return self._ends[position - 1] if position else 0

    def cut_near(self, row: int) -> tuple[int, int]:
        if (position := bisect_right(self._ends, row)) == len(self._ends):
            return position, 0
        start = self._store(position).ints[START]
        return position, max((start + row - self._before(position) & -_LINE) - start, 0)

    def between(self, first: tuple[int, int], end: tuple[int, int]) -> Iterator[Visits]:
        (position, row), (last, end_row) = first, end
        if row and position < last:
            yield self._part(position, row, self._store(position).count)
            position, row = position + 1, 0
        if position < last:
            rows = self._before(last) - self._before(position)
            yield self._records.address, self._batch.address + 4 * position, last - position, rows
        if row < end_row:
            yield self._part(last, row, end_row)

    def _part(self, position: int, first: int, end: int) -> Visits:
        store = self._store(position)
        words = self._records.words[store.slot].copy()
        record = words.data
        record[START], record[COUNT], record[PENDING] = record[START] + first, end - first, ~first
        self._parts.setdefault(store, []).append(record)
        # As if the copy lay at its store's slot in some table, so that events bear that slot.
        table = address_of(words) - 4 * RECORD_WORDS * store.slot
        return table, self._batch.address + 4 * position, 1, end - first

    def join(self) -> None:
        """No Python runs between the writes, so no interrupt can find rows half moved."""
        if self._writes is None:
            self._writes = iter([each for cut in self._parts.items() for each in _joining(*cut)])
        deque(starmap(setitem, self._writes), maxlen=0)


def _joining(store: ColumnStore, parts: list[memoryview]) -> Iterator[_Write]:
    """The writes that make a store of the rows that its parts have kept."""
    kept = [(part[START], part[COUNT]) for part in parts if part[COUNT]]
    first = end = kept[0][0] if kept else 0
    for start, count in kept:
        if start != end:
            for column in store.words:  # one at a time, NumPy needs no temporary copy
                yield column, slice(end, end + count), column[start : start + count]
        end += count
    record = store.ints
    yield record, START, first
    yield record, COUNT, end - first
    yield record, FLAG, record[FLAG] | any(part[FLAG] for part in parts)
