"""An emitter while it is in a world.

Each of its jobs is a class that builds on the one before, and calls nothing of those after it:

    `PosedEmitter`      moves
    `ScheduledEmitter`  knows when births are due
    `FittedEmitter`     takes up changes of its settings
    `LiveEmitter`       is made, gives birth, kills, and is saved

They are one object, as a game may play hundreds of effects in a frame.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from motes.engines import RECORD_WORDS, SERIAL, Output, RecordTable, batch_of
from motes.params import (
    values_of,
)
from motes.particles import (
    STARTS_TABLE,
    BirthMode,
    KernelSet,
    PassPlan,
    Settings,
    Task,
    look_of,
    plan_for,
    with_directory,
)
from motes.scene import Placement
from motes.simulation._fitted import NO_TABLE, FittedEmitter
from motes.simulation._live_state import Identity, LiveState, Progress
from motes.simulation._schedule import Schedule

if TYPE_CHECKING:
    from motes.simulation._lookout import Lookout


class LiveEmitter(FittedEmitter):
    """The running part of an emitter. It knows of no other emitter, and of no world."""

    _lookout: Lookout | None = None

    def __init__(
        self,
        settings: Settings,
        kernels: KernelSet,
        identity: Identity,
        placement: Placement,
        records: RecordTable,
        step_seconds: float,
    ) -> None:
        self.settings, self.values = settings, values_of(settings)
        self.kernels, self.identity, self.step_seconds = kernels, identity, step_seconds
        self.store = kernels.engine.new_store(kernels.layout, records)
        self.rewind()
        self.place(placement, look_of(settings, step_seconds))
        self._load_inputs()

    def rewind(self) -> None:
        """Back to no particles, at time zero, not yet started."""
        record, step = self.store.record, self.step_seconds
        record.start = record.count = record.serial = record.step = record.watch = 0
        record.owed = record.per_step = record.hurried = 0
        record.key, record.cycle_seconds, record.pace = self.identity.key, 1.0, 1.0
        record.step_seconds, record.steps_per_second = step, 1 / step
        self.schedule = Schedule(self.settings, step, self.identity.key)
        self.progress = Progress()
        if self.remains is not None:
            self.remains.clear()
        self.moves_simply = False
        self._jump()
        self._wake()
        if self._lookout is not None:
            self._lookout.forget()
        for companion in self.companions:
            companion.rewind()

    # In a step

    @property
    def lookout(self) -> Lookout:
        if self._lookout is None:
            from motes.simulation._lookout import Lookout  # few emitters look at others

            self._lookout = Lookout(self)
        return self._lookout

    @property
    def peers(self) -> Sequence[LiveEmitter]:
        """The other emitters whose particles its methods read."""
        return self.lookout.peers if self.kernels.searches else ()

    def plan_passes(self) -> PassPlan:
        behaviors = self.values["params"], *self._behaviors
        return plan_for(self.kernels.passes, behaviors, self.step_seconds)

    # Births and deaths

    def admit(self, count: int) -> range:
        """Make room for births. Returns those of them that can happen."""
        record = self.store.record
        if record.start + record.count + count <= record.limit:
            return range(count)
        capacity, alive = self.values["capacity"], record.count
        if alive + count <= capacity:
            allowed = range(count)
        elif self.values["overflow"] == "drop":
            allowed = range(min(count, max(capacity - alive, 0)))
            self.progress.overflowed += count - len(allowed)
        else:
            allowed = range(max(count - capacity, 0), count)
            displaced = max(alive + len(allowed) - capacity, 0)
            record.start += displaced
            record.count -= displaced
            record.serial += allowed.start
            self.progress.overflowed += displaced + allowed.start
        self.store.reserve(len(allowed))
        self._update_limit()
        return allowed

    def _run(self, task: Task, starts: NDArray[np.int32] | None) -> Output | None:
        """Run a kernel on this emitter alone."""
        store = self.store
        if starts is not None:
            self._set_tables(STARTS_TABLE, starts.ravel())
        try:
            return self.kernels.kernel(task).run(store.records, batch_of(store.slot))
        finally:
            store.record.pending = 0
            if starts is not None:
                self._set_tables(STARTS_TABLE, NO_TABLE)

    def give_birth(
        self,
        mode: BirthMode,
        count: int,
        starts: NDArray[np.int32] | None,
        names: Sequence[str] = (),
    ) -> Output | None:
        """`starts` has the mode's rows, or else those named. It may be cut short at capacity."""
        self.kernels.kernel(mode)  # any error in compiling comes before any change
        allowed = self.admit(count)
        if not allowed:
            return None
        if starts is not None:
            first = min(allowed.start, starts.shape[1] - len(allowed))
            starts = starts[:, first : first + len(allowed)]
            if mode.rows is None:
                starts = with_directory(starts, names, self.kernels.columns.starts)
        self.store.record.pending = len(allowed)
        output = self._run(mode, starts)
        if not self.progress.unannounced:
            self.expect_end()
        return output

    def kill(self, marked: NDArray[np.bool_]) -> Output | None:
        if not self.kernels.reacts_to_death:
            self.store.retain(~marked)
            return None
        return self._run("cull", marked.astype(np.int32))

    def leave_trails(self, rows: NDArray[np.int32]) -> None:
        """Keep the trails of particles that have just died."""
        if self.remains is not None:
            self.remains.add(rows, self.store.record.step, self.values["capacity"])
            self._wake()

    # Snapshots

    def save(self) -> LiveState:
        return LiveState(
            self.kernels,
            self.identity,
            self.placement,
            self.step_seconds,
            copy.copy(self.progress),
            self.schedule.save(),
            self.store.live.copy(),
            self.store.ints[SERIAL:RECORD_WORDS].tobytes(),
            tuple([companion.save() for companion in self.companions]),
            self.remains.store.live.copy() if self.remains else None,
        )

    def load(self, state: LiveState) -> None:
        """Fill a new one, which was made with the state's kernels, identity and placement."""
        self.store.replace(self.kernels.layout, state.columns)
        self.store.ints[SERIAL:RECORD_WORDS] = memoryview(state.record).cast("i")
        self.progress = copy.copy(state.progress)
        self.schedule.load(state.schedule)
        if state.remains is not None:
            self.leave_trails(state.remains.T)
        for companion, saved in zip(self.companions, state.companions, strict=True):
            companion.load(saved)
        self._update_limit()
