"""Gives birth: by schedule, by `emit`, and to what particles ask for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.particles import (
    AT_ONCE,
    FROM_PARENTS,
    OWN_EMITTER,
    STEADY,
    TIMED,
    WITH_VALUES,
    BirthMode,
    Task,
    array_writer,
)
from motes.simulation._births import child_starts, timed_starts
from motes.simulation._live import LiveEmitter
from motes.simulation._requests import Cascade, Order, noting_errors
from motes.simulation._roster import Roster
from motes.simulation._schedule import BirthRun
from motes.simulation._starts import Keyword, Rows, columns_for, table_of
from motes.simulation._travel import Pose

ChildFinder = Callable[[LiveEmitter, int], LiveEmitter | None]
"""Gives the sub-emitter on a parent's channel, if it is in the world."""

Widener = Callable[[LiveEmitter, frozenset[str]], None]
"""Gives an emitter further columns, and so other kernels."""

_write_emit_pose, _EMIT_POSE = array_writer("emit_pose")


class Nursery:
    """The giver of all births in a roster's emitters."""

    def __init__(self, roster: Roster, find_child: ChildFinder, widen: Widener) -> None:
        self.roster, self._find_child, self._widen = roster, find_child, widen
        self.timed: list[tuple[LiveEmitter, list[BirthRun]]] = []  # those due in this step
        self.errors: list[Exception] = []  # of requests, to be raised once the step is whole
        self.homes = {roster.records: self}  # a child may be in another roster than its parent

    def branch(self, roster: Roster) -> Nursery:
        """One for a further roster of the same world, until that is taken out of `homes`."""
        other = self.homes[roster.records] = Nursery(roster, self._find_child, self._widen)
        other.errors, other.homes = self.errors, self.homes
        return other

    def find(self, emitter: Any) -> LiveEmitter | None:
        """An emitter's running part in this world. In a copy of its world, that of its copy."""
        live: LiveEmitter | None = emitter._live_emitter()
        if live is None or live.store.records in self.homes:
            return live
        everyone = (each for home in self.homes.values() for each in home.roster.cohort_of)
        return next((each for each in everyone if each.identity == live.identity), None)

    def show_others(self, live: LiveEmitter, task: Task) -> None:
        """Show the particles that it reads to a kernel that gives birth, or kills."""
        if live.kernels.looks_in(task):
            if not (self.roster.steps_left and live.kernels.searches):
                live.lookout.meet(self.find)
            live.lookout.look_back(task)

    # In a step

    def give_steady(self) -> None:
        if not (flowing := [cohort for cohort in self.roster.cohorts.values() if cohort.flowing]):
            return
        fields = self.roster.fields
        fields.owed += fields.per_step
        births = np.trunc(fields.owed + fields.slack)  # a debt from an early birth gives 0
        fields.lead[:] = fields.owed - 1
        fields.owed -= births
        for live in self.roster.where(fields.start + fields.count + births > fields.limit):
            slot = live.store.slot
            if births[slot]:
                allowed = live.admit(int(births[slot]))
                births[slot] = len(allowed)
                fields.lead[slot] -= allowed.start
        fields.pending[:] = births
        for cohort in flowing:
            if not (cohort.kernels.has_kernel(STEADY) or births[list(cohort.flowing)].any()):
                continue  # an effect's first frame has enough to trace without this
            for slot in cohort.flowing if cohort.kernels.looks_in(STEADY) else ():
                self.show_others(cohort.members[slot], STEADY)
            self.roster.collect(cohort.run(STEADY, self.roster.records))

    def give_timed(self) -> None:
        for live, runs in self.timed:
            self._give_runs(live, runs)
            if live.schedule.tops_up:
                self._give_runs(live, live.top_up())
        self.timed.clear()

    def give_requested(self) -> None:
        """Give birth to what `p.emit` asked for, and then to what those newborns ask for."""
        if not (self.roster.requests or self.roster.with_values):
            return
        cascade = Cascade()
        while self.roster.requests or self.roster.with_values:
            orders = self._take_orders()
            inbox, self.roster.requests = self.roster.requests, defaultdict(list)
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
        inbox, self.roster.with_values, orders = self.roster.with_values, defaultdict(list), []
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
            record.emit_pose = tuple(record.to_pose) if self.roster.steps_left else child.goal()
            self._give_children(child, order.mode, order.count, starts, names)

    def _give_children(self, child: LiveEmitter, *birth: Any) -> None:
        home = self.homes[child.store.records]
        home._give_birth(child, *birth)
        if home is not self:
            home.give_requested()

    # Births in one emitter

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
        if not self.roster.steps_left:
            self.roster.feed(live)
        self.show_others(live, mode)
        self.roster.show_grids(live, mode)
        if live.kernels.spawn_reads_targets or (mode.in_step and live.kernels.reads_targets):
            self.roster.show_targets(live)
        self.roster.collect(live.give_birth(mode, count, starts, names))

    def make_room(self, live: LiveEmitter, keywords: dict[str, Keyword]) -> None:
        """Give an emitter the columns in which its particles remember some starting values."""
        if columns := columns_for(keywords, live):
            self._widen(live, columns)
            home = self.homes[live.store.records].roster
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
        self.give_requested()
        if live.values["space"] == "local":
            live.hold_back(serial)
        self.raise_errors()

    def raise_errors(self) -> None:
        """Raise the first error of the requests that could not be met."""
        if self.errors:
            first, self.errors[:] = self.errors[0], []
            raise first


def joined(events: list[NDArray[Any]]) -> NDArray[Any]:
    """One channel's events as one array. Joining structured arrays is slow, even just one."""
    return events[0] if len(events) == 1 else np.concatenate(events)
