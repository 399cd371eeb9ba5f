"""What every engine makes of a body: a kernel that visits the rows of some stores."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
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
    # What `Visit.accumulate` asked for, unless it is among the events: arrays whose rows, taken
    # together, are in that same order. Each row has a slot, a key, an index and an amount.
    sums: tuple[NDArray[np.int32], ...] = ()


class Kernel(ABC):
    """A compiled body. It updates each store's rows or, if `appends`, adds its PENDING new ones.

    Rows that are not kept are removed, and the rest stay in order. An appending kernel needs the
    room to be reserved; it moves PENDING over to SERIAL, the number of rows ever attempted.
    """

    appends: bool

    @abstractmethod
    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        """Returns None when there is nothing to report."""

    def warm_up(self, wait: bool) -> None:  # noqa: B027 (most engines have nothing to do)
        """Compile it in full: now, or without `wait` as soon as the background thread can."""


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
        return joined_outputs([self.run_alone(records, slot) for slot in batch.slots])

    def run_alone(self, records: RecordTable, slot: int) -> Output | None:
        store = records.stores[slot]
        assert store is not None
        record = store.ints
        settled = record[COUNT] if self.appends else 0
        if not (count := record[PENDING if self.appends else COUNT]):
            return None
        first = record[START] + settled
        assert first + count + PADDING <= store.words.shape[1]
        visit = self.visit(store, first, count)
        record[START] += visit.skipped
        record[COUNT] = settled + visit.kept
        if self.appends:
            record[PENDING] = 0
            record[SERIAL] = (record[SERIAL] + count - INT_MIN) % 2**32 + INT_MIN
        record[FLAG] |= visit.flagged
        outputs = [Output(led_by(slot, words), False) for words in visit.events]
        if visit.flagged:
            outputs.append(Output(np.empty((0, 1), np.int32), True))
        return joined_outputs(outputs)


def led_by(slots: int | NDArray[np.int32], words: NDArray[np.int32]) -> NDArray[np.int32]:
    """Events with their slots in front."""
    events = np.empty((len(words), 1 + words.shape[1]), np.int32)
    events[:, 0], events[:, 1:] = slots, words
    return events


def joined_outputs(outputs: Sequence[Output | None]) -> Output | None:
    """Several reports as one. Short events are padded with zeros."""
    present = [output for output in outputs if output is not None]
    if len(present) < 2:
        return present[0] if present else None
    parts = [output.events for output in present]
    table = np.zeros((sum(map(len, parts)), max(events.shape[1] for events in parts)), np.int32)
    row = 0
    for events in parts:
        table[row : row + len(events), : events.shape[1]] = events
        row += len(events)
    sums = tuple(each for output in present for each in output.sums)
    return Output(table, any(output.flagged for output in present), sums)
