"""Steps many emitters together, with one kernel call for all that share their kernels.

A step is a list of passes, each done for every emitter before the next begins. Python only visits
an emitter whose record asks for it, so a quiet emitter costs next to nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import warn
from motes.engines import Batch, Engine, Output, RecordTable
from motes.particles import (
    AT_ONCE,
    CALL,
    FIRST_FORM_CHANNEL,
    FROM_PARENTS,
    OWN_EMITTER,
    RECORD_FIELDS,
    STEADY,
    TIMED,
    WITH_VALUES,
    BirthMode,
    KernelSet,
    Record,
    Reports,
    RequestForm,
    Task,
    array_writer,
    by_name,
    calls_in,
    drop_unsound,
    reports_of,
)
from motes.shapes import TargetPool
from motes.simulation._births import child_starts, timed_starts
from motes.simulation._live import LiveEmitter
from motes.simulation._requests import Cascade, Order, noting_errors
from motes.simulation._schedule import BirthRun
from motes.simulation._starts import Keyword, Rows, columns_for, table_of
from motes.simulation._tracking import show_targets
from motes.simulation._travel import Pose, advance

Inbox = dict[tuple[LiveEmitter, int], list[NDArray[Any]]]
"""Events, by the emitter that output them and by channel."""

ChildFinder = Callable[[LiveEmitter, int], LiveEmitter | None]
"""Gives the sub-emitter on a parent's channel, if it is in the world."""

Widener = Callable[[LiveEmitter, frozenset[str]], None]
"""Gives an emitter further columns, and so other kernels."""

Retracer = Callable[[LiveEmitter], None]
"""Gives an emitter kernels that suit what its methods now find outside."""

_write_emit_pose, _EMIT_POSE = array_writer("emit_pose")


class _Cohort:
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


class Stepper:
    """Some live emitters that move through time together."""

    def __init__(
        self, engine: Engine, find_child: ChildFinder, widen: Widener, retrace: Retracer
    ) -> None:
        self.records = engine.new_records(Record)
        # Contacts and deaths, by emitter and channel, for the world to take.
        self.reports: dict[tuple[LiveEmitter, int], list[Reports]] = defaultdict(list)
        self.targets = TargetPool(engine.compiles_drawing)  # shared with those that are `apart`
        self._is_apart = False
        self.faulty: list[LiveEmitter] = []  # those that have just lost particles to NaN
        self.travelling = False  # whether any emitter may have moved or have a way to go
        self.errors: list[Exception] = []  # of requests, to be raised once the step is whole
        self._engine, self._find_child, self._widen = engine, find_child, widen
        self._retrace = retrace
        self._homes = {self.records: self}  # shared with the steppers that are `apart`
        self._emitters: dict[int, LiveEmitter] = {}  # by slot
        self._cohorts: dict[KernelSet, _Cohort] = {}
        self._cohort_of: dict[LiveEmitter, _Cohort] = {}
        self._requests: Inbox = defaultdict(list)
        self._with_values: dict[tuple[LiveEmitter, RequestForm], list[Any]] = defaultdict(list)
        self._timed: list[tuple[LiveEmitter, list[BirthRun]]] = []
        self._steps_left = 0  # of this update; 0 between steps
        self._pace = 1.0  # see `advance`
        self._views = SimpleNamespace(words=None)

    # Membership

    def admit(self, live: LiveEmitter) -> None:
        if (cohort := self._cohorts.get(live.kernels)) is None:
            cohort = self._cohorts[live.kernels] = _Cohort(live.kernels)
        self._emitters[live.store.slot] = cohort.members[live.store.slot] = live
        self._cohort_of[live], cohort.batch = cohort, None
        self._note_flow(live)

    def release(self, live: LiveEmitter) -> None:
        slot, cohort = live.store.slot, self._cohort_of.pop(live)
        del self._emitters[slot], cohort.members[slot]
        cohort.flowing.discard(slot)
        cohort.batch = None
        if not cohort.members:
            del self._cohorts[cohort.kernels]

    @contextmanager
    def apart(self, emitters: Sequence[LiveEmitter]) -> Iterator[Stepper]:
        """Lend some emitters to a stepper of their own, to run while the rest wait."""
        other = Stepper(self._engine, self._find_child, self._widen, self._retrace)
        other.errors = self.errors
        other._homes, other.faulty, self._homes[other.records] = self._homes, self.faulty, other
        other.targets, other._is_apart = self.targets, True
        other._take(emitters)
        try:
            yield other
        finally:
            self._take(emitters)
            del self._homes[other.records]

    def _take(self, emitters: Sequence[LiveEmitter]) -> None:
        for live in emitters:
            self._homes[live.store.records].release(live)
            live.store.move(self.records)
            live.place(live.placement)  # as its layer stands for the record too
            self.admit(live)
        self.travelling = True

    def _note_flow(self, live: LiveEmitter) -> None:
        flowing = self._cohort_of[live].flowing
        if live.store.record.per_step:
            flowing.add(live.store.slot)
        else:
            flowing.discard(live.store.slot)

    @property
    def _fields(self) -> SimpleNamespace:
        """For each field of the record, an array that views it in every record."""
        if self._views.words is not self.records.words:
            views = {name: self.records.field(name) for name in RECORD_FIELDS}
            self._views = SimpleNamespace(words=self.records.words, **views)
        return self._views

    @property
    def population(self) -> int:
        return int(self._fields.count.sum())

    def emptied(self) -> list[LiveEmitter]:
        """The emitters that may just have finished."""
        fields = self._fields
        return self._where(fields.count < fields.watch)

    def _where(self, marks: NDArray[np.bool_]) -> list[LiveEmitter]:
        if b"\1" not in marks.tobytes():  # the quickest way to ask, and the usual answer
            return []
        slots = marks.nonzero()[0].tolist()
        return [self._emitters[slot] for slot in slots if slot in self._emitters]

    # A step

    def step(self, steps_left: int = 1, pace: float = 1.0) -> None:
        """An emitter that was moved covers 1 / `steps_left` of the way that it has to go."""
        self._steps_left, self._pace = steps_left, pace
        try:
            for step_pass in self.PASSES:
                step_pass(self)
        finally:
            self._steps_left = 0

    def _read_outside(self) -> None:
        stale: list[LiveEmitter] = []
        for cohort in self._cohorts.values():
            if (outside := cohort.kernels.outside) is None:
                continue
            if outside.shared is None:
                feeds = dict.fromkeys([live.feed for live in cohort.members.values()])
                if failed := [feed for feed in feeds if feed and not feed.refresh()]:
                    stale += [live for live in cohort.members.values() if live.feed in failed]
            elif not outside.shared.refresh():
                stale += cohort.members.values()
        for live in stale:
            self._trace_again(live)

    def _trace_again(self, live: LiveEmitter) -> None:
        try:
            self._retrace(live)
        finally:
            if self._cohort_of[live].kernels is not live.kernels:
                self.release(live)
                self.admit(live)

    def _read_targets(self) -> None:
        """Before anything moves, so that a thing that cannot be read leaves the step undone."""
        cohorts = [cohort for cohort in self._cohorts.values() if cohort.kernels.reads_targets]
        if cohorts or self.targets.trackers:
            users = [live for cohort in cohorts for live in cohort.members.values()]
            show_targets(self.targets, users, None if self._is_apart else self._steps_left)

    def _travel(self) -> None:
        if self.travelling:
            self.travelling = advance(self._fields, self._steps_left, self._pace)

    def _run_schedules(self) -> None:
        fields, self._timed = self._fields, []
        fields.step += 1
        for live in self._where(fields.step == fields.wake):
            if (runs := live.prepare()) or live.schedule.tops_up or live.schedule.flowed_in:
                self._timed.append((live, runs))
            self._note_flow(live)

    def _index_neighbors(self) -> None:
        for cohort in self._cohorts.values():
            if cohort.kernels.searches:
                for live in cohort.members.values():
                    live.index_neighbors()

    def _update_particles(self) -> None:
        for cohort in self._cohorts.values():
            self._collect(cohort.run("step", self.records))

    def _give_steady_births(self) -> None:
        if not (flowing := [cohort for cohort in self._cohorts.values() if cohort.flowing]):
            return
        fields = self._fields
        fields.owed += fields.per_step
        births = np.trunc(fields.owed + fields.slack)  # a debt from an early birth gives 0
        fields.lead[:] = fields.owed - 1
        fields.owed -= births
        for live in self._where(fields.start + fields.count + births > fields.limit):
            slot = live.store.slot
            if births[slot]:
                allowed = live.admit(int(births[slot]))
                births[slot] = len(allowed)
                fields.lead[slot] -= allowed.start
        fields.pending[:] = births
        for cohort in flowing:
            self._collect(cohort.run(STEADY, self.records))

    def _give_timed_births(self) -> None:
        for live, runs in self._timed:
            self._give_runs(live, runs)
            if live.schedule.tops_up:
                self._give_runs(live, live.top_up())
        self._timed.clear()

    def _give_requested_births(self) -> None:
        """Give birth to what `p.emit` asked for, and then to what those newborns ask for."""
        if not (self._requests or self._with_values):
            return
        cascade = Cascade()
        while self._requests or self._with_values:
            orders = self._take_orders()
            inbox, self._requests = self._requests, defaultdict(list)
            tables: dict[LiveEmitter, list[NDArray[np.int32]]] = defaultdict(list)
            asked: dict[LiveEmitter, int] = defaultdict(int)
            for parent, channel in sorted(inbox, key=lambda key: (key[0].identity, key[1])):
                if (child := self._find_child(parent, channel)) is not None:
                    requests, most = joined(inbox[parent, channel]), child.values["capacity"]
                    tables[child].append(
                        child_starts(requests, parent.placement, child.placement, most)
                    )
                    asked[child] += int(requests["count"].sum(dtype=np.int64))
            for order in orders:
                self.make_room(order.child, order.keywords)
            for child, parts in tables.items():
                starts = np.concatenate(parts, axis=1)
                rests = starts[0].view(np.float32)
                if rests.any():
                    starts = starts[:, np.argsort(-rests, kind="stable")]
                self._give_children(child, FROM_PARENTS, asked[child], starts)
            for order in orders:
                self._meet(order, cascade)
            cascade.generation += any(order.splits for order in orders)

    def _take_orders(self) -> list[Order]:
        """The requests with values, in an order that is the same on every engine."""
        inbox, self._with_values, orders = self._with_values, defaultdict(list), []
        for parent, form in sorted(inbox, key=lambda key: (key[0].identity, key[1].order)):
            child = parent if form.child == OWN_EMITTER else self._find_child(parent, form.child)
            if child is not None:
                with noting_errors(form, self.errors):
                    orders.append(Order(parent, child, form, joined(inbox[parent, form])))
        return orders

    def _meet(self, order: Order, cascade: Cascade) -> None:
        child, starts = order.child, None
        record = child.store.record
        with noting_errors(order.form, self.errors):
            cascade.check(order)
            names, starts = order.starts()
        if starts is not None:
            record.emit_pose = tuple(record.to_pose) if self._steps_left else child.goal()
            self._give_children(child, order.mode, order.count, starts, names)

    def _give_children(self, child: LiveEmitter, *birth: Any) -> None:
        home = self._homes[child.store.records]
        home._give_birth(child, *birth)
        if home is not self:
            home._give_requested_births()

    PASSES = (
        _read_outside,
        _read_targets,
        _travel,
        _run_schedules,
        _index_neighbors,
        _update_particles,
        _give_steady_births,
        _give_timed_births,
        _give_requested_births,
    )

    # Births and deaths in one emitter

    def _give_runs(self, live: LiveEmitter, runs: list[BirthRun]) -> None:
        now, capacity = live.store.record.step, live.values["capacity"]
        for cycle, group in groupby(runs, lambda run: run.cycle):
            together = list(group)
            live.publish_cycle(cycle)
            starts = timed_starts(together, now, live.step_seconds, capacity)
            self._give_birth(live, TIMED, sum(run.births for run in together), starts)
        live.publish_cycle()

    def _give_birth(
        self,
        live: LiveEmitter,
        mode: BirthMode,
        count: int,
        starts: NDArray[np.int32] | None,
        names: Sequence[str] = (),
    ) -> None:
        if not (self._steps_left or _is_fed(live)):
            self._trace_again(live)
        if live.kernels.searches and not self._steps_left:
            live.index_neighbors()
        if live.kernels.spawn_reads_targets or (mode.in_step and live.kernels.reads_targets):
            self._show_targets(live)
        self._collect(live.give_birth(mode, count, starts, names))

    def _show_targets(self, live: LiveEmitter) -> None:
        if self._steps_left:
            live.use_targets(self.targets.table)
        else:
            show_targets(self.targets, [live], None)

    def make_room(self, live: LiveEmitter, keywords: dict[str, Keyword]) -> None:
        """Give an emitter the columns in which its particles remember some starting values."""
        if columns := columns_for(keywords, live):
            self._widen(live, columns)
            home = self._homes[live.store.records]
            home.release(live)
            home.admit(live)

    def emit(self, live: LiveEmitter, count: int, pose: Pose, rows: Rows | None = None) -> None:
        """Give birth between two steps, perhaps with starting values."""
        serial = live.store.record.serial
        _write_emit_pose(live.store.ints, _EMIT_POSE, *pose)
        if rows:
            starts = table_of(rows, min(count, live.values["capacity"]))
            self._give_birth(live, WITH_VALUES, count, starts, tuple(rows))
        else:
            self._give_birth(live, AT_ONCE, count, None)
        self._give_requested_births()
        if live.values["space"] == "local":
            live.hold_back(serial)
        self.raise_errors()

    def kill(self, live: LiveEmitter, marked: NDArray[np.bool_]) -> None:
        if not _is_fed(live):
            self._trace_again(live)
        if live.kernels.reads_targets and live.kernels.reacts_to_death:
            self._show_targets(live)
        self._collect(live.kill(marked))
        self._give_requested_births()
        self.raise_errors()

    def raise_errors(self) -> None:
        """Raise the first error of the requests that could not be met."""
        if self.errors:
            first, self.errors[:] = self.errors[0], []
            raise first

    # What kernels report

    def _collect(self, output: Output | None) -> None:
        """File a kernel's events by emitter and channel."""
        if output is None:
            return
        if output.flagged:
            flags = self._fields.flag
            for live in self._where(flags != 0):
                drop_unsound(live.store)
                self.faulty.append(live)
            flags[:] = 0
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
                self._with_values[live, form].append(words[:, : form.width])
            elif channel == CALL:
                calls: Any = calls_in(words, live.kernels.calls, live.settings)
                self.reports[live, channel].append(calls)
            elif channel < 0:
                reports = reports_of(words, live.kernels.columns, live.placement, self.targets)
                self.reports[live, channel].append(reports)
            else:
                self._requests[live, channel].append(by_name(words))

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


def _is_fed(live: LiveEmitter) -> bool:
    """Fetch the outside state that its kernels read. False if they no longer suit it."""
    return live.feed is None or live.feed.refresh()


def joined(events: list[NDArray[Any]]) -> NDArray[Any]:
    """One channel's events as one array. Joining structured arrays is slow, even just one."""
    return events[0] if len(events) == 1 else np.concatenate(events)
