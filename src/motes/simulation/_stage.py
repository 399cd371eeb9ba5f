"""Steps many emitters together, with one kernel call for all that share a plan.

Python only visits an emitter whose record asks for it, so a quiet emitter costs next to nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from motes.compiler._kernel import Batch, Output
from motes.compiler._rows import COUNT, FLAG, PENDING, START, JobTable
from motes.simulation._births import child_starts
from motes.simulation._columns import drop_unsound
from motes.simulation._plan import Plan
from motes.simulation._program import FROM_PARENTS, STEADY
from motes.simulation._signals import LEAD, LIMIT, OWED, PER_STEP, SLACK, STEP, WAKE, WATCH

if TYPE_CHECKING:
    from motes.simulation._runtime import Runtime

Words = NDArray[np.int32]


class _Fields:
    """Views of one word of every record."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.start, self.count, self.pending = words[:, START], words[:, COUNT], words[:, PENDING]
        self.step, self.wake = words[:, STEP], words[:, WAKE]
        self.limit, self.watch = words[:, LIMIT], words[:, WATCH]
        self.lead = words.view(np.float32)[:, LEAD]
        doubles = words.view(np.float64)
        self.owed, self.per_step, self.slack = (doubles[:, i] for i in (OWED, PER_STEP, SLACK))


class _Group:
    """The emitters that share a plan."""

    def __init__(self) -> None:
        self.members: dict[int, Runtime] = {}
        self.flowing: set[int] = set()  # those with a steady flow of births
        self._batch: Batch | None = None

    def changed(self) -> None:
        self._batch = None

    @property
    def batch(self) -> Batch:
        if self._batch is None:
            self._batch = Batch(self.members)
        return self._batch


class Stage:
    def __init__(self, step_seconds: float) -> None:
        self.step_seconds = step_seconds
        self.stepping = False
        self.jobs = JobTable()
        self.runtimes: dict[int, Runtime] = {}  # by slot
        self.reports: dict[tuple[Runtime, int], list[Words]] = defaultdict(list)  # by channel
        self.faulty: list[Runtime] = []  # those that have just lost particles to NaN
        self._groups: dict[Plan, _Group] = {}
        self._requests: dict[tuple[Runtime, int], list[Words]] = defaultdict(list)
        self._views = _Fields(self.jobs.words)

    def admit(self, runtime: Runtime) -> None:
        slot = runtime.rows.slot
        if (group := self._groups.get(runtime.plan)) is None:
            group = self._groups[runtime.plan] = _Group()
        self.runtimes[slot] = group.members[slot] = runtime
        group.changed()
        self._note_flow(runtime)

    def release(self, runtime: Runtime) -> None:
        slot, group = runtime.rows.slot, self._groups[runtime.plan]
        del self.runtimes[slot], group.members[slot]
        group.flowing.discard(slot)
        group.changed()
        if not group.members:
            del self._groups[runtime.plan]

    def take(self, runtimes: Iterable[Runtime]) -> None:
        """Move emitters here from another stage."""
        for runtime in runtimes:
            runtime.stage.release(runtime)
            runtime.rows.move(runtime.stage.jobs, self.jobs)
            runtime.stage = self
            self.admit(runtime)

    def _note_flow(self, runtime: Runtime) -> None:
        flowing = self._groups[runtime.plan].flowing
        if runtime.rows.doubles[PER_STEP]:
            flowing.add(runtime.rows.slot)
        else:
            flowing.discard(runtime.rows.slot)

    @property
    def _fields(self) -> _Fields:
        if self._views.words is not self.jobs.words:
            self._views = _Fields(self.jobs.words)
        return self._views

    @property
    def population(self) -> int:
        return int(self._fields.count.sum())

    def _where(self, marks: NDArray[np.bool_]) -> list[Runtime]:
        if b"\1" not in marks.tobytes():  # the quickest way to ask, and the usual answer
            return []
        slots = marks.nonzero()[0].tolist()
        return [self.runtimes[slot] for slot in slots if slot in self.runtimes]

    def step(self, steps_left: int = 1) -> None:
        """An emitter that was moved covers 1 / `steps_left` of the way that it has to go."""
        self.stepping = True
        try:
            self._step(steps_left)
        finally:
            self.stepping = False

    def _step(self, steps_left: int) -> None:
        fields = self._fields
        fields.step += 1
        timed = []
        for runtime in self._where(fields.step == fields.wake):
            if (runs := runtime.prepare(steps_left)) or runtime.schedule.tops_up:
                timed.append((runtime, runs))
            self._note_flow(runtime)
        flowing = []
        for plan, group in self._groups.items():
            if plan.searches:
                for runtime in group.members.values():
                    runtime.index_neighbors()
            self.collect(plan.kernel("step").run(self.jobs, group.batch))
            if group.flowing:
                flowing.append((plan, group))
        if flowing:
            self._count_steady_births(fields)
            for plan, group in flowing:
                self.collect(plan.kernel(STEADY).run(self.jobs, group.batch))
        for runtime, runs in timed:
            runtime.give_timed_births(runs)
            if runtime.schedule.tops_up:
                runtime.top_up()
        self.deliver_births()

    def _count_steady_births(self, fields: _Fields) -> None:
        fields.owed += fields.per_step
        births = np.trunc(fields.owed + fields.slack)  # a debt from an early birth gives 0
        fields.lead[:] = fields.owed - 1
        fields.owed -= births
        for runtime in self._where(fields.start + fields.count + births > fields.limit):
            slot = runtime.rows.slot
            if births[slot]:
                allowed = runtime.admit(int(births[slot]))
                births[slot] = len(allowed)
                fields.lead[slot] -= allowed.start
        fields.pending[:] = births

    def emptied(self) -> list[Runtime]:
        """The emitters that may just have finished."""
        fields = self._fields
        return self._where(fields.count < fields.watch)

    def collect(self, output: Output | None) -> None:
        """File a kernel's events by emitter and channel."""
        if output is None:
            return
        if output.flagged:
            flags = self.jobs.words[:, FLAG]
            for runtime in self._where(flags != 0):
                drop_unsound(runtime.rows)
                self.faulty.append(runtime)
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
            inbox = self.reports if channel < 0 else self._requests
            inbox[self.runtimes[slot], channel].append(section[:, 2 : 8 if channel < 0 else 11])

    def deliver_births(self) -> None:
        """Give birth to what `p.emit` asked for, and then to what those newborns ask for."""
        while self._requests:
            requests, self._requests = self._requests, defaultdict(list)
            tables: dict[Runtime, list[Words]] = defaultdict(list)
            asked: dict[Runtime, int] = defaultdict(int)
            for parent, channel in sorted(requests, key=lambda key: (key[0].identity, key[1])):
                child = parent.world._child_of(parent, channel)
                if child is not None:
                    words, most = np.concatenate(requests[parent, channel]), child.settings.capacity
                    tables[child].append(
                        child_starts(words, parent.placement, child.placement, most)
                    )
                    asked[child] += int(words[:, 0].sum(dtype=np.int64))
            for child, parts in tables.items():
                starts = np.concatenate(parts, axis=1)
                rests = starts[0].view(np.float32)
                if rests.any():
                    starts = starts[:, np.argsort(-rests, kind="stable")]
                child.give_birth(FROM_PARENTS, asked[child], starts)
                if child.stage is not self:
                    child.stage.deliver_births()
