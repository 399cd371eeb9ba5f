"""A live emitter's `Schedule`, put in its record for kernels and the stepper to read."""

from __future__ import annotations

import math

from motes.simulation._posed import PosedEmitter
from motes.simulation._remains import Remains
from motes.simulation._schedule import BirthRun, CycleTime, Schedule, slack


class ScheduledEmitter(PosedEmitter):
    """The part of a `LiveEmitter` that knows when births are due, and when it has ended."""

    schedule: Schedule
    step_seconds: float
    remains: Remains | None = None  # if its trails linger

    @property
    def scheduled(self) -> bool:
        """Whether any birth is still to come."""
        return self.schedule.pending(self.store.record.step)

    @property
    def quiet(self) -> bool:
        """Whether nothing is alive, scheduled or lingering."""
        return not (self.store.count or self.scheduled or self.remains)

    def _rescheduled(self) -> None:
        self._wake()
        self.publish_cycle()
        if self.scheduled:
            self.progress.started = self.progress.unannounced = True
            self.store.record.watch = 0
        else:
            self._watch()

    def _retime(self, last: list[float], number: float) -> None:
        """Only a change to or from zero can start or end births; any other can wait for a step."""
        before, last[0] = last[0], number
        if before and number:
            self.schedule.outdated = True
            self._wake()
        elif before or number:
            self.moves_simply = False
            self.schedule.revise()
            self._rescheduled()

    def publish_cycle(self, cycle: CycleTime | None = None) -> None:
        """Have kernels read the present cycle, or for the last births of an earlier one, that."""
        record = self.store.record
        if cycle := cycle or (self.schedule.cycle(record.step) if self.schedule.running else None):
            record.cycle_key, record.cycle_step, record.cycle_age, record.cycle_seconds = cycle

    def _watch(self) -> None:
        """Have the stepper look at this emitter whenever it is empty."""
        self.store.record.watch = self.progress.unannounced

    def expect_end(self) -> None:
        self.progress.started = self.progress.unannounced = True
        self.store.record.watch = not self.scheduled

    def announce_end(self) -> None:
        self.progress.unannounced = False
        self._watch()

    def start(self) -> int:
        """Begin the schedule. Returns how many particles are due at once."""
        self.store.record.owed = 0.0
        count = self.schedule.start(self.store.record.step)
        if count:
            self.progress.started = self.progress.unannounced = True
        self._rescheduled()
        return count

    def resume(self) -> None:
        """Work out again all that follows from the schedule, after a step was cut short."""
        self.store.record.pending = 0
        self.schedule.revise()
        self._rescheduled()

    def stop(self) -> None:
        self.schedule.running = False
        self._rescheduled()

    def prepare(self) -> list[BirthRun]:
        """Work out this step's births. Returns those that need times of their own."""
        record, schedule = self.store.record, self.schedule
        now, distance, travels = record.step, 0.0, False
        if self.values["per_pixel"]:
            distance = math.hypot(*record.moved)
            travels = distance > 0 or tuple(record.pose) != self.goal()
            travels |= schedule.running and self.values["path"] is not None
        self.progress.stepped = True
        schedule.owed = record.owed
        flow, runs = schedule.advance(now, distance)
        record.owed = schedule.owed
        self.set_flow(flow)
        self.publish_cycle(schedule.flowed_in)
        if self.remains:
            self.remains.advance(now)
        unsettled = travels or runs or self.remains or (flow and not schedule.running)
        wake = now + 1 if unsettled else max(schedule.next_change(now), now + 1)
        record.wake = int(min(wake, 2**31 - 1))
        if not schedule.pending(now):
            self._watch()
        return runs

    def set_flow(self, per_step: float) -> None:
        """Have so many steady births in each step."""
        record = self.store.record
        record.per_step, record.slack = per_step, slack(per_step)
        record.interval = min(self.step_seconds / per_step, 1e30) if per_step else 0.0

    def top_up(self) -> list[BirthRun]:
        """The births that bring it up to its `minimum`."""
        runs = self.schedule.top_up(self.store.record.step, self.store.count)
        if not self.schedule.running:  # it has reached its limit
            self._watch()
        return runs
