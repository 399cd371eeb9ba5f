"""What every engine makes of a body: a kernel that visits the rows of some stores."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.compiler import INT_MIN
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


class Span(NamedTuple):
    """The rows of one store that a run visits."""

    store: ColumnStore
    first: int
    rows: int


class InterpretedKernel(Kernel):
    """A kernel that Python runs. This class keeps the records, and its subclasses the rows."""

    @abstractmethod
    def visit(self, store: ColumnStore, first: int, count: int) -> VisitResult:
        """Run `count` rows from position `first`, leaving the kept ones packed there."""

    def visit_all(self, spans: Sequence[Span]) -> Iterator[VisitResult]:
        """Visit each span. A subclass may take several at once."""
        return (self.visit(*span) for span in spans)

    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        spans = list(self._spans(records, batch))
        events: list[tuple[int, NDArray[np.int32]]] = []
        flagged = False
        for (store, _, count), visit in zip(spans, self.visit_all(spans), strict=True):
            record = store.ints
            if self.appends:
                record[COUNT] += visit.kept
                record[PENDING] = 0
                record[SERIAL] = (record[SERIAL] + count - INT_MIN) % 2**32 + INT_MIN
            else:
                record[START] += visit.skipped
                record[COUNT] = visit.kept
            if visit.flagged:
                record[FLAG], flagged = 1, True
            for words in visit.events:
                events.append((store.slot, words))
        return Output(_joined(events), flagged) if events or flagged else None

    def _spans(self, records: RecordTable, batch: Batch) -> Iterator[Span]:
        for slot in batch.slots:
            store = records.stores[slot]
            assert store is not None
            record = store.ints
            if count := record[PENDING if self.appends else COUNT]:
                first = record[START] + (record[COUNT] if self.appends else 0)
                assert first + count + PADDING <= store.words.shape[1]
                yield Span(store, first, count)


def _joined(events: Sequence[tuple[int, NDArray[np.int32]]]) -> NDArray[np.int32]:
    """Blocks of events as one table, each row led by its slot and padded with zeros."""
    width = max((words.shape[1] for _, words in events), default=0)
    table, row = np.zeros((sum(len(words) for _, words in events), 1 + width), np.int32), 0
    for slot, words in events:
        block, row = table[row : row + len(words)], row + len(words)
        block[:, 0], block[:, 1 : 1 + words.shape[1]] = slot, words
    return table
