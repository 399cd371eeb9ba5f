"""Steps many emitters together, with one kernel call for all that share their kernels.

A step is a list of stages, each done for every emitter before the next begins. Python only visits
an emitter whose record asks for it, so a quiet emitter costs next to nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from motes.engines import Engine
from motes.simulation._live import LiveEmitter
from motes.simulation._nursery import ChildFinder, Nursery, Widener
from motes.simulation._roster import Retracer, Roster
from motes.simulation._tracking import show_targets
from motes.simulation._travel import advance


class Stepper(Roster):
    """Some live emitters that move through time together."""

    def __init__(
        self, engine: Engine, find_child: ChildFinder, widen: Widener, retrace: Retracer
    ) -> None:
        super().__init__(engine, retrace)
        self.births = Nursery(self, find_child, widen)
        self.travelling = False  # whether any emitter may have moved or have a way to go
        self._engine, self._find_child, self._widen = engine, find_child, widen
        self._is_apart = False
        self._pace = 1.0  # see `advance`

    @contextmanager
    def apart(self, emitters: Sequence[LiveEmitter]) -> Iterator[Stepper]:
        """Lend some emitters to a stepper of their own, to run while the rest wait."""
        other = Stepper(self._engine, self._find_child, self._widen, self._retrace)
        other.births, other.faulty = self.births.branch(other), self.faulty
        other.targets, other._is_apart = self.targets, True
        other.grids_for, other.records.threads = self.grids_for, self.records.threads
        other._take(emitters)
        try:
            yield other
        finally:
            self._take(emitters)
            del self.births.homes[other.records]

    def _take(self, emitters: Sequence[LiveEmitter]) -> None:
        for live in emitters:
            self.births.homes[live.store.records].roster.release(live)
            live.store.move(self.records)
            live.place(live.placement)  # as its layer stands for the record too
            self.admit(live)
        self.travelling = True

    # A step

    def step(self, steps_left: int = 1, pace: float = 1.0) -> None:
        """An emitter that was moved covers 1 / `steps_left` of the way that it has to go."""
        self.steps_left, self._pace = steps_left, pace
        try:
            for stage in self.STAGES:
                stage(self)
        finally:
            self.steps_left = 0

    def _read_outside(self) -> None:
        stale: list[LiveEmitter] = []
        for cohort in self.cohorts.values():
            if (outside := cohort.kernels.outside) is None:
                continue
            if outside.shared is None:
                feeds = dict.fromkeys([live.feed for live in cohort.members.values()])
                if failed := [feed for feed in feeds if feed and not feed.refresh()]:
                    stale += [live for live in cohort.members.values() if live.feed in failed]
            elif not outside.shared.refresh():
                stale += cohort.members.values()
        for live in stale:
            self.trace_again(live)

    def _read_targets(self) -> None:
        """Before anything moves, so that a thing that cannot be read leaves the step undone."""
        cohorts = [cohort for cohort in self.cohorts.values() if cohort.kernels.reads_targets]
        if cohorts or self.targets.trackers:
            users = [live for cohort in cohorts for live in cohort.members.values()]
            show_targets(self.targets, users, None if self._is_apart else self.steps_left)

    def _travel(self) -> None:
        if self.travelling:
            self.travelling = advance(self.fields, self.steps_left, self._pace)

    def _run_schedules(self) -> None:
        fields, self.births.timed = self.fields, []
        fields.step += 1
        for live in self.where(fields.step == fields.wake):
            if (runs := live.prepare()) or live.schedule.tops_up or live.schedule.flowed_in:
                self.births.timed.append((live, runs))
            self.note_flow(live)

    def _look_at_others(self) -> None:
        if cohorts := [cohort for cohort in self.cohorts.values() if cohort.kernels.searches]:
            from motes.simulation._lookout import introduce

            looking = [live for cohort in cohorts for live in cohort.members.values()]
            introduce(looking, self.births.find)
            for live in looking:
                live.lookout.look("step")

    def _update_particles(self) -> None:
        if passing := [cohort for cohort in self.cohorts.values() if cohort.kernels.passes]:
            from motes.simulation._passes import step_in_passes

            step_in_passes(self, passing)  # first, so that they see the rest as yet unmoved
        for cohort in self.cohorts.values():
            if not cohort.kernels.passes:
                self.collect(cohort.run("step", self.records))

    def _give_births(self) -> None:
        self.births.give_steady()
        self.births.give_timed()
        self.births.give_requested()

    STAGES = (
        _read_outside,
        _read_targets,
        _travel,
        _run_schedules,
        _look_at_others,
        _update_particles,
        _give_births,
    )

    # Between steps

    def kill(self, live: LiveEmitter, marked: NDArray[np.bool_]) -> None:
        self.feed(live)
        if live.kernels.reads_targets and live.kernels.reacts_to_death:
            self.show_targets(live)
        if live.kernels.reacts_to_death:
            self.births.show_others(live, "cull")
            self.show_grids(live, "cull")
        self.collect(live.kill(marked))
        self.births.give_requested()
        self.births.raise_errors()
