"""What every engine makes of a body: a kernel that visits the rows of some jobs."""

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
    """The slots of the jobs that one call visits, in order."""

    __slots__ = ("address", "array", "slots")

    def __init__(self, slots: Iterable[int]) -> None:
        self.slots = list(slots)
        self.array = np.array(self.slots, np.int32)
        self.address = address_of(self.array)


@functools.lru_cache(maxsize=4096)
def batch_of(slot: int) -> Batch:
    return Batch([slot])


class Output(NamedTuple):
    """What a run has to report."""

    events: NDArray[np.int32]  # a row each, by job and then by row: the job's slot, then words
    flagged: bool  # whether it set the FLAG word of any job


class Kernel(ABC):
    """Either updates the rows of each job or, if `appends`, adds its PENDING new ones.

    Rows that are not kept are removed, and the rest stay in order. An appending kernel needs the
    room to be reserved; it moves PENDING over to SERIAL, the number of rows ever attempted.
    """

    appends: bool

    @abstractmethod
    def run(self, jobs: RecordTable, batch: Batch) -> Output | None:
        """Returns None when there is nothing to report."""


class VisitResult(NamedTuple):
    """The result of running a body over one job, in an engine that runs in Python."""

    kept: int
    events: list[NDArray[np.int32]]
    flagged: bool
    skipped: int = 0  # removed rows at the front, which the kept ones were not moved over


class InterpretedKernel(Kernel):
    """The book-keeping of the engines that take one job at a time."""

    @abstractmethod
    def visit(self, rows: ColumnStore, first: int, count: int) -> VisitResult:
        """Run `count` rows from position `first`, leaving the kept ones packed there."""

    def run(self, jobs: RecordTable, batch: Batch) -> Output | None:
        events: list[NDArray[np.int32]] = []
        flagged = False
        for slot in batch.slots:
            rows = jobs.stores[slot]
            assert rows is not None
            record = rows.ints
            settled = record[COUNT] if self.appends else 0
            count = record[PENDING] if self.appends else record[COUNT]
            if not count:
                continue
            first = record[START] + settled
            assert first + count + PADDING <= rows.words.shape[1]
            visit = self.visit(rows, first, count)
            record[START] += visit.skipped
            record[COUNT] = settled + visit.kept
            if self.appends:
                record[PENDING] = 0
                jobs.words[slot, SERIAL : SERIAL + 1] += count  # an array wraps silently
            record[FLAG] |= visit.flagged
            flagged |= visit.flagged
            events += [np.insert(words, 0, slot, axis=1) for words in visit.events]
        if not events:
            return Output(np.empty((0, 1), np.int32), True) if flagged else None
        width = max(words.shape[1] for words in events)
        padded = [np.pad(words, ((0, 0), (0, width - words.shape[1]))) for words in events]
        return Output(np.concatenate(padded), flagged)
