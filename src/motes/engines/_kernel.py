"""What every engine makes of a body: a kernel that visits the rows of some stores."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.engines._storage import (
    COUNT,
    FLAG,
    PADDING,
    PENDING,
    SERIAL,
    START,
    ColumnStore,
    RecordTable,
    address_of,
)


class Batch:
    """The slots of the stores that one call visits, in order."""

    __slots__ = ("address", "array", "slots")

    def __init__(self, slots: Iterable[int]) -> None:
        self.slots = list(slots)
        self.array = np.array(self.slots, np.int32)
        self.address = address_of(self.array)


@functools.lru_cache(maxsize=4096)
def batch_of(slot: int) -> Batch:
    return Batch([slot])


class Output(NamedTuple):
    """The report of a run."""

    events: NDArray[np.int32]  # a row each, by store and then by row: its slot, then words
    flagged: bool  # whether it set the FLAG word of any record


class Kernel(ABC):
    """A compiled body. It updates each store's rows or, if `appends`, adds its PENDING new ones.

    Rows that are not kept are removed, and the rest stay in order. An appending kernel needs the
    room to be reserved; it moves PENDING over to SERIAL, the number of rows ever attempted.
    """

    appends: bool

    @abstractmethod
    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        """Returns None when there is nothing to report."""


class VisitResult(NamedTuple):
    """The result of running a body over one store, in an engine that runs in Python."""

    kept: int
    events: list[NDArray[np.int32]]
    flagged: bool
    skipped: int = 0  # removed rows at the front, which the kept ones were not moved over


class InterpretedKernel(Kernel):
    """A kernel that Python runs, one store at a time."""

    @abstractmethod
    def visit(self, store: ColumnStore, first: int, count: int) -> VisitResult:
        """Run `count` rows from position `first`, leaving the kept ones packed there."""

    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        events: list[NDArray[np.int32]] = []
        flagged = False
        for slot in batch.slots:
            store = records.stores[slot]
            assert store is not None
            record = store.ints
            settled = record[COUNT] if self.appends else 0
            count = record[PENDING] if self.appends else record[COUNT]
            if not count:
                continue
            first = record[START] + settled
            assert first + count + PADDING <= store.words.shape[1]
            visit = self.visit(store, first, count)
            record[START] += visit.skipped
            record[COUNT] = settled + visit.kept
            if self.appends:
                record[PENDING] = 0
                records.words[slot, SERIAL : SERIAL + 1] += count  # an array wraps silently
            record[FLAG] |= visit.flagged
            flagged |= visit.flagged
            events += [np.insert(words, 0, slot, axis=1) for words in visit.events]
        if not events:
            return Output(np.empty((0, 1), np.int32), True) if flagged else None
        width = max(words.shape[1] for words in events)
        padded = [np.pad(words, ((0, 0), (0, width - words.shape[1]))) for words in events]
        return Output(np.concatenate(padded), flagged)
