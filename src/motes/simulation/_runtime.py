"""An emitter while it is in a world: its particles, its motion and its schedule."""

from __future__ import annotations

import copy
import struct
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes._scene import Layer, Look, Placement, Scene
from motes.compiler._kernel import Kernel, batch_of
from motes.compiler._rows import COUNT, PENDING, RECORD_WORDS, SERIAL, START, Rows
from motes.simulation import _signals as signals
from motes.simulation._births import timed_starts
from motes.simulation._columns import OPTIONAL, former_labels
from motes.simulation._neighbors import grid_tables
from motes.simulation._plan import Plan
from motes.simulation._program import AT_ONCE, TIMED, Births
from motes.simulation._schedule import Run, Schedule, slack
from motes.simulation._signals import (
    EMIT_POSE,
    LIMIT,
    OWED,
    PER_STEP,
    STEP,
    WAKE,
    WATCH,
)
from motes.simulation._travel import Pose, advance, carry, jump, publish

if TYPE_CHECKING:
    from motes.simulation._behavior import Behavior
    from motes.simulation._effect import Playback
    from motes.simulation._emitter import Emitter
    from motes.simulation._roster import Roster

_CYCLE = struct.Struct("2i2f")
_PLACEMENT = struct.Struct("4f")
_NO_TABLE = np.zeros(1, np.int32)
_FLAGS = ("leaving", "stepped", "hurried", "started", "unannounced")
_SAVED = ("playback", "pose", "overflowed", *_FLAGS)
_MOTION = frozenset({"position", "heading"})
_TIMING = frozenset(
    {
        "rate",
        "per_pixel",
        "burst",
        "bursts",
        "delay",
        "duration",
        "loop",
        "limit",
        "minimum",
        "on_finished",
    }
)


class Identity(NamedTuple):
    """What a world gives an emitter on adding it."""

    ordinal: int  # the order of adding
    key: int  # seeds its randomness


class Runtime:
    def __init__(
        self,
        emitter: Emitter,
        world: Roster,
        plan: Plan,
        identity: Identity,
        placement: Placement,
    ) -> None:
        self.emitter, self.settings, self.world = emitter, emitter._settings, world
        self.plan, self.identity, self.stage = plan, identity, world._stage
        self.playback: Playback | None = None
        self.adopted: list[Emitter] = []  # children that came into the world with it
        self.leaving = False  # a child that no parent has now, and that goes when it is empty
        self.rows = Rows(plan.layout, self.stage.jobs)
        self.layer: Layer | None = None
        self.own_scene: Scene | None = None
        self.rewind()
        self._place(placement)
        self._load_settings()
        self.stage.admit(self)

    def rewind(self) -> None:
        """Back to no particles, at time zero, not yet started."""
        ints, floats, step = self.rows.ints, self.rows.floats, self.stage.step_seconds
        ints[START] = ints[COUNT] = ints[SERIAL] = ints[STEP] = ints[WATCH] = 0
        ints[signals.KEY] = self.identity.key
        floats[signals.STEP_SECONDS], floats[signals.STEPS_PER_SECOND] = step, 1 / step
        self.rows.doubles[OWED] = self.rows.doubles[PER_STEP] = 0.0
        self.schedule = Schedule(self.settings, step, self.identity.key)
        self.started = self.unannounced = self.stepped = False
        self.hurried = False  # moved between two steps of one update, so the next must do it all
        self.overflowed = 0
        floats[signals.CYCLE_SECONDS] = 1.0
        self.pose = self.wanted_pose()
        jump(self.rows, self.pose)
        self._wake()

    # Settings

    def notice(self, name: str) -> None:
        """Take up a changed setting. If this raises, the caller puts the old value back."""
        if name in _MOTION:
            self._wake()
            self.hurried = self.world._calling_back
            if not self.stepped:
                self.teleport()
        elif name in _TIMING:
            self.schedule.revise()
            self._rescheduled()
        else:
            links = self._links
            self._change_plan()
            self._load_settings()
            if name in ("visible", "layer", "target"):
                self.world._scenes = None
            if self._links != links or self.plan.captured:
                self.world._relink(self, links)

    def _change_plan(self) -> None:
        rows, plan, behaviors = self.rows, self.plan, self.settings.behaviors
        if self.settings._pack().form is not plan.form:
            kept = frozenset(OPTIONAL.keys() & rows.layout.keys() if rows.count else ())
            plan = self.world._plans.plan_for(self.settings, kept)
        former = {} if behaviors is self._behaviors else former_labels(self._behaviors, behaviors)
        if former or (
            plan is not self.plan and list(plan.layout.items()) != list(rows.layout.items())
        ):
            rows.replace(plan.layout, plan.columns.carried_over(rows, plan.layout, former))
            self.layer = None
        if plan is not self.plan:
            self.stage.release(self)
            self.plan = plan
            self.stage.admit(self)

    def _load_settings(self) -> None:
        packed, values, rows = self.settings._pack(), self.settings._values, self.rows
        self._links: tuple[Emitter, ...] = packed.links
        self._behaviors: tuple[Behavior, ...] = values["behaviors"]
        rows.set_inputs(packed.words)
        self._tables = [_NO_TABLE] * signals.FIRST_PARAM_TABLE + list(packed.tables)
        if self.plan.reads_tables:
            rows.set_tables(self._tables)
        self._update_limit()
        kind, trail, glow = values["params"], values["trail"], values["glow"]
        trail = trail and trail._look(self.stage.step_seconds)
        rows.ints[signals.TRAIL_EVERY] = trail.every if trail else 1
        newest_first = values["order"] == "newest_first"
        look = Look(
            kind._sprite,
            kind._values["blend"],
            values["smooth"],
            newest_first,
            trail,
            glow and glow._look(),
        )
        if self.layer is None or self.layer.look != look:
            self._show(look)

    def _show(self, look: Look) -> None:
        self.layer = Layer(self.rows, look, self.placement)
        self.own_scene = self.world._scenes = None

    def _place(self, placement: Placement) -> None:
        self.placement = placement
        _PLACEMENT.pack_into(self.rows.floats, 4 * signals.PLACEMENT, *placement)

    def place(self, placement: Placement) -> None:
        self._place(placement)
        if self.layer is not None:
            self._show(self.layer.look)

    def _update_limit(self) -> None:
        self.rows.ints[LIMIT] = min(self.rows.room, self.settings._values["capacity"])

    def set_table(self, index: int, *tables: NDArray[Any]) -> None:
        self._tables[index : index + len(tables)] = tables
        self.rows.set_tables(self._tables)

    def index_neighbors(self) -> None:
        self.set_table(signals.GRID_TABLE, *grid_tables(self.rows))

    # Motion and time

    def wanted_pose(self) -> Pose:
        values = self.settings._values
        return *values["position"], values["heading"]

    def teleport(self) -> None:
        """Be at the position that the settings hold, without having travelled there."""
        before, self.pose = self.pose, self.wanted_pose()
        jump(self.rows, self.pose)
        if self.settings.space == "local":
            carry(self.rows, self.plan.columns.trail, before, self.pose)

    def rest(self) -> None:
        """After a prewarm, let the emitter still be put in its place without leaving a trail."""
        self.stepped = False
        self._wake()

    def _wake(self) -> None:
        self.rows.ints[WAKE] = self.rows.ints[STEP] + 1

    def _rescheduled(self) -> None:
        self._wake()
        self._publish_cycle()
        if self.schedule.pending(self.rows.ints[STEP]):
            self.started = self.unannounced = True
            self.rows.ints[WATCH] = 0
        else:
            self._watch()

    def _publish_cycle(self) -> None:
        if self.schedule.running:
            cycle = self.schedule.cycle(self.rows.ints[STEP])
            _CYCLE.pack_into(self.rows.ints, 4 * signals.CYCLE_KEY, *cycle)

    def _watch(self) -> None:
        """Have the stage look at this emitter whenever it is empty."""
        self.rows.ints[WATCH] = self.unannounced

    def expect_end(self) -> None:
        self.started = self.unannounced = True
        self.rows.ints[WATCH] = not self.schedule.pending(self.rows.ints[STEP])

    def announce_end(self) -> None:
        self.unannounced = False
        self._watch()

    def start(self) -> bool:
        """Returns False if the schedule was under way already."""
        if self.schedule.pending(self.rows.ints[STEP]):
            return False
        self.rows.doubles[OWED] = 0.0
        count = self.schedule.start(self.rows.ints[STEP])
        self.unannounced |= count > 0
        self.started |= count > 0
        self._rescheduled()
        if count:
            self.emit(count, self.wanted_pose())
        return True

    def stop(self) -> None:
        self.schedule.running = False
        self._rescheduled()

    def prepare(self, steps_left: int) -> list[Run]:
        """Move, and work out this step's births. Returns those that need times of their own."""
        rows, schedule, wanted = self.rows, self.schedule, self.wanted_pose()
        now, moves = rows.ints[STEP], wanted != self.pose
        self.pose, distance = advance(rows, self.pose, wanted, 1 if self.hurried else steps_left)
        self.stepped = True
        schedule.owed = rows.doubles[OWED]
        flow, runs = schedule.advance(now, distance)
        rows.doubles[OWED], rows.doubles[PER_STEP] = schedule.owed, flow
        self._publish_cycle()
        rows.doubles[signals.SLACK] = slack(flow)
        rows.floats[signals.INTERVAL] = min(self.stage.step_seconds / flow, 1e30) if flow else 0.0
        unsettled = moves or runs or (flow and not schedule.running)
        wake = now + 1 if unsettled else max(schedule.next_change(now), now + 1)
        rows.ints[WAKE] = int(min(wake, 2**31 - 1))
        if not schedule.pending(now):
            self._watch()
        return runs

    @property
    def idle(self) -> bool:
        """Whether nothing is alive or scheduled, children included."""
        if self.rows.count or self.schedule.pending(self.rows.ints[STEP]):
            return False
        runtimes = (child._runtime for child in self.emitter._children())
        return all(runtime is None or runtime.idle for runtime in runtimes)

    # Births

    def admit(self, count: int) -> range:
        """Make room for births. Returns those of them that can happen."""
        rows, values = self.rows, self.settings._values
        if rows.ints[START] + rows.ints[COUNT] + count <= rows.ints[LIMIT]:
            return range(count)
        capacity, live = values["capacity"], rows.count
        if values["overflow"] == "drop":
            allowed = range(min(count, max(capacity - live, 0)))
            self.overflowed += count - len(allowed)
        else:
            allowed = range(max(count - capacity, 0), count)
            displaced = max(live + len(allowed) - capacity, 0)
            rows.ints[START] += displaced
            rows.ints[COUNT] -= displaced
            rows.ints[SERIAL] = (rows.ints[SERIAL] + allowed.start + 2**31) % 2**32 - 2**31
            self.overflowed += displaced + allowed.start
        rows.reserve(len(allowed))
        self._update_limit()
        return allowed

    def _run_alone(self, kernel: Kernel) -> None:
        self.stage.collect(kernel.run(self.stage.jobs, batch_of(self.rows.slot)))

    def give_birth(self, births: Births, count: int, starts: NDArray[np.int32] | None) -> None:
        """`starts` has a row for each name in `births.given`, and may be cut short at capacity."""
        kernel = self.plan.kernel(births)  # any error in compiling comes before any change
        if self.plan.searches and not self.stage.stepping:
            self.index_neighbors()
        allowed = self.admit(count)
        if not allowed:
            return
        if starts is not None:
            first = min(allowed.start, starts.shape[1] - len(allowed))
            self.set_table(signals.STARTS_TABLE, starts[:, first : first + len(allowed)].ravel())
        self.rows.ints[PENDING] = len(allowed)
        try:
            self._run_alone(kernel)
        finally:
            self.rows.ints[PENDING] = 0
            if starts is not None:
                self.set_table(signals.STARTS_TABLE, _NO_TABLE)
        if not self.unannounced:
            self.expect_end()

    def emit(
        self,
        count: int,
        pose: Pose,
        births: Births = AT_ONCE,
        starts: NDArray[np.int32] | None = None,
    ) -> None:
        rows = self.rows
        publish(rows, EMIT_POSE, pose)
        serial = rows.ints[SERIAL]
        self.give_birth(births, count, starts)
        if (
            self.settings._values["space"] == "local"
            and (wanted := self.wanted_pose()) != self.pose
        ):
            # The coming step carries local particles along, so these must wait at its start.
            older = np.count_nonzero(rows.column("id") - np.int32(serial) < 0)
            carry(rows, self.plan.columns.trail, wanted, self.pose, int(older))
        self.stage.deliver_births()

    def give_timed_births(self, runs: list[Run]) -> None:
        if runs:
            now, capacity = self.rows.ints[STEP], self.settings.capacity
            starts = timed_starts(runs, now, self.stage.step_seconds, capacity)
            self.give_birth(TIMED, sum(run.births for run in runs), starts)

    def top_up(self) -> None:
        self.give_timed_births(self.schedule.top_up(self.rows.ints[STEP], self.rows.count))
        if not self.schedule.running:  # it has reached its limit
            self._watch()

    def kill(self, marked: NDArray[np.bool_]) -> None:
        if not self.plan.reacts_to_death:
            self.rows.retain(~marked)
            return
        if self.plan.searches:
            self.index_neighbors()
        self.set_table(signals.STARTS_TABLE, marked.astype(np.int32))
        self._run_alone(self.plan.kernel("cull"))
        self.set_table(signals.STARTS_TABLE, _NO_TABLE)
        self.stage.deliver_births()

    # Snapshots

    def save(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SAVED} | {
            "adopted": tuple(self.adopted),
            "schedule": copy.copy(self.schedule),
            "words": self.rows.live.copy(),
            "record": self.rows.ints[SERIAL:RECORD_WORDS].tobytes(),
        }

    def load(self, saved: dict[str, Any]) -> None:
        state = dict(saved)
        self.rows.replace(self.plan.layout, state.pop("words"))
        self.rows.ints[SERIAL:RECORD_WORDS] = memoryview(state.pop("record")).cast("i")
        vars(self).update(
            state, adopted=list(state["adopted"]), schedule=copy.copy(state["schedule"])
        )
        self._update_limit()
