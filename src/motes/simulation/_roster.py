"""The emitters that step together, grouped by their kernels, and what those kernels report."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import SUM, warn
from motes.engines import Batch, Engine, Output, RecordTable
from motes.particles import (
    CALL,
    FIRST_FORM_CHANNEL,
    RECORD_FIELDS,
    REMAINS,
    KernelSet,
    Record,
    Reports,
    RequestForm,
    Task,
    by_name,
    calls_in,
    drop_unsound,
    reports_of,
)
from motes.shapes import TargetPool
from motes.simulation._live import LiveEmitter
from motes.simulation._tracking import show_targets

if TYPE_CHECKING:
    from motes.simulation._grids import Grids

Inbox = dict[tuple[LiveEmitter, int], list[NDArray[Any]]]
"""Events, by the emitter that output them and by channel."""

Retracer = Callable[[LiveEmitter], None]
"""Gives an emitter kernels that suit what its methods now find outside."""


class Cohort:
    """The emitters that share a set of kernels."""

    def __init__(self, kernels: KernelSet) -> None:
        self.kernels = kernels
        self.members: dict[int, LiveEmitter] = {}  # by slot
        self.flowing: set[int] = set()  # those with a steady flow of births
        self.batch: Batch | None = None  # None when the members have changed

    def run(self, task: Task, records: RecordTable) -> Output | None:
        if self.batch is None:
            self.batch = Batch(self.members)
        return self.kernels.kernel(task).run(records, self.batch)


class Roster:
    """Some live emitters whose records lie in one table, and the events that they have output."""

    def __init__(self, engine: Engine, retrace: Retracer) -> None:
        self.records = engine.new_records(Record)
        self.cohorts: dict[KernelSet, Cohort] = {}
        self.targets = TargetPool(engine.runs_ir)
        self.steps_left = 0  # of this update; 0 between steps
        # Contacts and deaths, by emitter and channel, for the world to take.
        self.reports: dict[tuple[LiveEmitter, int], list[Reports]] = defaultdict(list)
        self.requests: Inbox = defaultdict(list)
        self.with_values: dict[tuple[LiveEmitter, RequestForm], list[Any]] = defaultdict(list)
        self.faulty: list[LiveEmitter] = []  # those that have just lost particles to NaN
        # Gives the world's grids, once they include all that an emitter has been found to use.
        self.grids_for: Callable[[LiveEmitter], Grids]
        self._retrace = retrace
        self._emitters: dict[int, LiveEmitter] = {}  # by slot
        self.cohort_of: dict[LiveEmitter, Cohort] = {}
        self._views = SimpleNamespace(words=None)

    # Membership

    def admit(self, live: LiveEmitter) -> None:
        if (cohort := self.cohorts.get(live.kernels)) is None:
            cohort = self.cohorts[live.kernels] = Cohort(live.kernels)
        self._emitters[live.store.slot] = cohort.members[live.store.slot] = live
        self.cohort_of[live], cohort.batch = cohort, None
        self.note_flow(live)

    def release(self, live: LiveEmitter) -> None:
        slot, cohort = live.store.slot, self.cohort_of.pop(live)
        del self._emitters[slot], cohort.members[slot]
        cohort.flowing.discard(slot)
        cohort.batch = None
        if not cohort.members:
            del self.cohorts[cohort.kernels]

    def note_flow(self, live: LiveEmitter) -> None:
        flowing = self.cohort_of[live].flowing
        if live.store.record.per_step:
            flowing.add(live.store.slot)
        else:
            flowing.discard(live.store.slot)

    @property
    def fields(self) -> SimpleNamespace:
        """For each field of the record, an array that views it in every record."""
        if self._views.words is not self.records.words:
            views = {name: self.records.field(name) for name in RECORD_FIELDS}
            self._views = SimpleNamespace(words=self.records.words, **views)
        return self._views

    @property
    def population(self) -> int:
        return int(self.fields.count.sum(where=self.fields.step_seconds > 0))  # else it has lines

    def emptied(self) -> list[LiveEmitter]:
        """The emitters that may just have finished."""
        fields = self.fields
        return self.where(fields.count < fields.watch)

    def where(self, marks: NDArray[np.bool_]) -> list[LiveEmitter]:
        if b"\1" not in marks.tobytes():  # the quickest way to ask, and the usual answer
            return []
        slots = marks.nonzero()[0].tolist()
        return [self._emitters[slot] for slot in slots if slot in self._emitters]

    # What kernels read

    def trace_again(self, live: LiveEmitter) -> None:
        try:
            self._retrace(live)
        finally:
            if self.cohort_of[live].kernels is not live.kernels:
                self.release(live)
                self.admit(live)

    def feed(self, live: LiveEmitter) -> None:
        """Fetch the outside state that an emitter's kernels read, between two steps."""
        if not (live.feed is None or live.feed.refresh()):
            self.trace_again(live)

    def show_targets(self, live: LiveEmitter) -> None:
        if self.steps_left:
            live.use_targets(self.targets.table)
        else:
            show_targets(self.targets, [live], None)

    def show_grids(self, live: LiveEmitter, task: Task) -> None:
        """A kernel that is traced late may name a grid on a path that no other takes."""
        if live.kernels.outside is not None:
            live.kernels.kernel(task)
            if live.kernels.captured_grids:
                self.grids_for(live)

    # What kernels report

    def collect(self, output: Output | None) -> None:
        """File a kernel's events by emitter and channel."""
        if output is None:
            return
        if output.flagged:
            flags = self.fields.flag
            for live in self.where(flags != 0):
                drop_unsound(live.store)
                self.faulty.append(live)
            flags[:] = 0
        for sums in output.sums:
            self._deposit(sums)
        events = output.events
        if not len(events):
            return
        # Slot and channel as one sort key; a stable sort keeps each channel's events in order.
        keys = events[:, 0].astype(np.int64) << 32 | events[:, 1].view(np.uint32)
        if (keys != keys[0]).any():
            order = np.argsort(keys, kind="stable")
            sections = np.split(events[order], np.flatnonzero(np.diff(keys[order])) + 1)
        else:
            sections = [events]
        for section in sections:
            slot, channel = section[0, :2].tolist()
            live, words = self._emitters[slot], section[:, 2:]
            if channel >= FIRST_FORM_CHANNEL:
                form = live.kernels.forms[channel - FIRST_FORM_CHANNEL]
                self.with_values[live, form].append(words[:, : form.width])
            elif channel == SUM:
                self._deposit(section.take((0, 2, 3, 4), axis=1))
            elif channel == REMAINS:
                live.leave_trails(words)
            elif channel == CALL:
                calls: Any = calls_in(words, live.kernels.calls, live.settings)
                self.reports[live, channel].append(calls)
            elif channel < 0:
                reports = reports_of(words, live.kernels.columns, live.placement, self.targets)
                self.reports[live, channel].append(reports)
            else:
                self.requests[live, channel].append(by_name(words))

    def _deposit(self, sums: NDArray[np.int32]) -> None:
        """Each emitter's rows lie together."""
        slots = sums[:, 0]
        cuts = () if slots[0] == slots[-1] else np.flatnonzero(slots[1:] != slots[:-1]) + 1
        for section in np.split(sums, cuts) if len(cuts) else [sums]:
            live = self._emitters[section[0, 0]]
            self.grids_for(live).take(live, section, at_once=not self.steps_left)

    def warn_of_faults(self) -> None:
        while self.faulty:
            live = self.faulty.pop()
            if not live.kernels.warned:
                live.kernels.warned = True
                behaviors = (live.settings.params, *live.settings.behaviors)
                warn(
                    "particles became NaN or infinite, and were removed, in an emitter of "
                    f"{' with '.join(type(each).__name__ for each in behaviors)}. Look for a "
                    'division by zero; World(engine="python") lets you print the values'
                )
