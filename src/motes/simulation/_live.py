"""An emitter while it is in a world: its particles, its pose and its schedule."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.engines import RECORD_WORDS, SERIAL, Output, RecordTable, batch_of
from motes.images import Sprite
from motes.params import (
    WORDS,
    Declared,
    Sink,
    packed,
    params_of,
    traits_of,
    values_of,
    word_offsets,
)
from motes.particles import (
    FIRST_PARAM_TABLE,
    OPTIONAL,
    STARTS_TABLE,
    Behavior,
    BirthMode,
    KernelCache,
    KernelSet,
    PassPlan,
    Settings,
    Task,
    acting_behaviors,
    array_writer,
    former_labels,
    look_of,
    plan_for,
    targets_in,
    with_directory,
)
from motes.scene import Layer, Look, Placement
from motes.shapes import TARGETS_TABLE
from motes.simulation._companions import Companion, CompanionState, companions_for
from motes.simulation._lookout import Lookout
from motes.simulation._remains import Remains
from motes.simulation._schedule import BirthRun, CycleTime, Schedule, ScheduleState, slack
from motes.simulation._travel import AT_REST, Pose, carry, carry_between
from motes.vector import Vec2

_NO_TABLE = np.zeros(1, np.int32)
_write_goal, _GOAL = array_writer("goal")
_write_placement, _PLACEMENT = array_writer("placement")
_write_carry, _CARRY = array_writer("carry")
_POSES = [array_writer(name) for name in ("from_pose", "to_pose", "pose", "goal")]
_AFFECTS = {name: traits_of(param).affects for name, param in params_of(Settings).items()}


class Identity(NamedTuple):
    """An emitter's place in its world, given as it is added."""

    ordinal: int  # the order of adding
    key: int  # seeds its randomness


class Change(Flag):
    """The consequences of a changed setting that reach beyond its emitter."""

    NONE = 0
    POSE = 1  # it has a way to travel
    SCENE = 2
    LINKS = 4  # its sub-emitters may be others
    KERNELS = 8


@dataclass(slots=True)
class Progress:
    """How far an emitter has got."""

    started: bool = False
    unannounced: bool = False  # whether its end, when it comes, is still to be reported
    stepped: bool = False  # until it has, moving it is a teleport
    overflowed: int = 0


@dataclass(frozen=True)
class LiveState:
    """A `LiveEmitter` at some moment, less its settings."""

    kernels: KernelSet
    identity: Identity
    placement: Placement
    step_seconds: float
    progress: Progress
    schedule: ScheduleState
    columns: NDArray[np.int32]
    record: bytes  # from `serial` on; the words before it say where the columns lie
    companions: tuple[CompanionState, ...] = ()
    remains: NDArray[np.int32] | None = None  # the columns of lingering trails


class LiveEmitter:
    """The running part of an emitter. It knows of no other emitter, and of no world."""

    companions: Sequence[Companion] = ()
    remains: Remains | None = None  # if its trails linger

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
        self.moves_simply = False  # whether a move needs no `aim`, but only its record's new goal
        self._jump()
        self._wake()
        if "lookout" in vars(self):
            self.lookout.forget()
        for companion in self.companions:
            companion.rewind()

    # Settings

    def apply(self, name: str, cache: KernelCache) -> Change:
        """Take up a changed setting. If this raises, the caller puts the old value back."""
        self.moves_simply = False
        match _AFFECTS[name]:
            case "pose":
                return Change.POSE
            case "schedule":
                self.schedule.revise()
                self._rescheduled()
            case "scene":
                return Change.SCENE
            case "room":
                self._update_limit()
            case "inputs" | "structure" | "look":
                return self._reload(cache)
        return Change.NONE

    def _reload(self, cache: KernelCache) -> Change:
        kernels, links, layer = self.kernels, self.links, self.layer
        carried_over = self._change_kernels(cache)
        look = look_of(self.settings, self.step_seconds)
        if carried_over or look != self._look or self._lingering() != self._lingers_with:
            self.place(self.placement, look)
        self._load_inputs()
        self._update_limit()
        change = Change.NONE if self.layer is layer else Change.SCENE
        if self.kernels is not kernels:
            change |= Change.KERNELS
        if self.links != links or self.kernels.captured:
            change |= Change.LINKS
        return change

    def _change_kernels(self, cache: KernelCache) -> bool:
        """Returns whether the particles had to move to other columns."""
        store, behaviors = self.store, acting_behaviors(self.settings)
        if packed(self.settings).form is not self.kernels.form:
            kept = self.kernels.kept.difference(OPTIONAL)
            kept |= OPTIONAL.keys() & store.layout.keys() if store.count else set()
            self.kernels = cache.kernels_for(self.settings, kept)
        former = {} if behaviors is self._behaviors else former_labels(self._behaviors, behaviors)
        layout = self.kernels.layout
        if not former and list(layout.items()) == list(store.layout.items()):
            return False
        store.replace(layout, self.kernels.columns.carried_over(store, layout, former))
        return True

    def widen(self, columns: frozenset[str], cache: KernelCache) -> None:
        """Keep further columns from now on. The world's scenes are then out of date."""
        self._take(cache.kernels_for(self.settings, self.kernels.kept | columns))

    def _take(self, kernels: KernelSet) -> None:
        self.kernels, layout = kernels, kernels.layout
        self.store.replace(layout, self.kernels.columns.carried_over(self.store, layout, {}))
        self.place(self.placement)
        self._connect()
        self._update_limit()

    def _load_inputs(self) -> None:
        inputs = packed(self.settings)
        self.links: tuple[Any, ...] = inputs.links
        self._behaviors: tuple[Behavior, ...] = acting_behaviors(self.settings)
        self.store.set_inputs(inputs.words)
        self._tables = [_NO_TABLE] * FIRST_PARAM_TABLE + list(inputs.tables)
        self._connect()
        if self.kernels.passes or self.companions:
            before, behaviors = self.companions, (self.values["params"], *self._behaviors)
            self.companions = companions_for(self, behaviors)
            if list(before) != self.companions:
                self.place(self.placement)  # as their lines come with its layer

    def _connect(self) -> None:
        """Give the kernels their tables, the last of which has the outside state that they read."""
        self.targets = targets_in(self.settings) if self.kernels.reads_targets else []
        kernels, outside = self.kernels, self.kernels.outside
        self.feed = None if outside is None else outside.feed(packed(self.settings))
        if self.feed is not None:
            self._tables[FIRST_PARAM_TABLE + kernels.form.size[1] :] = [self.feed.table]
        if kernels.reads_tables:
            self.store.set_tables(self._tables)

    def retrace(self, cache: KernelCache) -> bool:
        """Take kernels that suit the outside state as it is now. False if it keeps the old ones."""
        kept = OPTIONAL.keys() & self.store.layout.keys() if self.store.count else set()
        kernels = cache.kernels_for(self.settings, self.kernels.kept | kept, self.kernels)
        if kernels is self.kernels:
            return False
        self._take(kernels)
        return True

    def sinks(self, owner: Declared, name: str) -> list[Sink] | None:
        """Where a number of its settings, or of an object within them, must go when it changes."""
        affects = traits_of(params_of(owner)[name]).affects
        if affects == "inputs":
            words, inputs = WORDS[type(values_of(owner)[name])], self.store.writable_inputs().data
            offsets = word_offsets(self.settings, self.kernels.form, owner, name)
            return [partial(words.pack_into, inputs, 4 * word) for word in offsets]
        if affects == "schedule" and owner is self.settings:
            return [partial(self._retime, [self.values[name]])]
        if affects == "room":
            return [lambda _: self._update_limit()]
        return [] if affects == "nothing" else None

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

    @property
    def children(self) -> tuple[Any, ...]:
        """The emitters that it gives birth in, by channel."""
        return (*self.links, *self.kernels.captured)

    def place(self, placement: Placement, look: Look | None = None) -> None:
        """Make the layer anew. The world's scenes are then out of date."""
        self._look: Look = look or self._look
        if self.remains is not None or self.values["trail"] is not None:
            self._fit_remains()  # first, as a new record may move the others
        look, record = self._look, self.store.record
        self.placement = placement
        _write_placement(self.store.ints, _PLACEMENT, *placement)
        if placement.scale_x < 0:
            look = mirrored(look)
        record.trail_every = look.trail.every if look.trail else 1
        if self.remains is not None:
            self.remains.place(look, placement, self.store.records)
        self.layer: Layer = Layer(self.store, look, placement)

    def _lingering(self) -> int:
        """How many segments its trails leave behind."""
        trail = self.values["trail"]
        return trail.segments if trail is not None and trail._lingers else 0

    @property
    def _lingers_with(self) -> int:
        return 0 if self.remains is None else self.remains.segments

    def _fit_remains(self) -> None:
        if (segments := self._lingering()) != self._lingers_with:
            if self.remains is not None:
                self.remains.release()
            self.remains = Remains(segments, self.store.records) if segments else None

    def leave_trails(self, rows: NDArray[np.int32]) -> None:
        """Keep the trails of particles that have just died."""
        if self.remains is not None:
            self.remains.add(rows, self.store.record.step, self.values["capacity"])
            self._wake()

    def _update_limit(self) -> None:
        self.store.record.limit = min(self.store.room, self.values["capacity"])

    def _set_tables(self, index: int, *tables: NDArray[Any]) -> None:
        self._tables[index : index + len(tables)] = tables
        self.store.set_tables(self._tables)

    def use_targets(self, table: NDArray[np.int32]) -> None:
        if self._tables[TARGETS_TABLE] is not table:
            self._set_tables(TARGETS_TABLE, table)

    def use_tables(self, tables: dict[int, NDArray[Any]]) -> None:
        """Give its kernels these, by number."""
        own, changed = self._tables, False
        for number, table in tables.items():
            own += [_NO_TABLE] * (number + 1 - len(own))
            if own[number] is not table:
                own[number], changed = table, True
        if changed:
            self.store.set_tables(own)

    @cached_property
    def lookout(self) -> Lookout:
        return Lookout(self)

    @property
    def peers(self) -> Sequence[LiveEmitter]:
        """The other emitters whose particles its methods read."""
        return self.lookout.peers if self.kernels.searches else ()

    def plan_passes(self) -> PassPlan:
        behaviors = self.values["params"], *self._behaviors
        return plan_for(self.kernels.passes, behaviors, self.step_seconds)

    # Motion

    def goal(self) -> Pose:
        """Where it has been put."""
        return *self.values["position"], self.values["heading"]

    def aim(self, hurried: bool) -> None:
        """Set out for the goal. If `hurried`, the next step must cover all the way."""
        values, store = self.values, self.store
        if not self.progress.stepped:
            self.teleport()
        _write_goal(store.ints, _GOAL, *values["position"], values["heading"])
        store.record.hurried = hurried
        if values["space"] == "local":
            _write_carry(store.ints, _CARRY, *carry_between(store.record.pose[:], self.goal()))
        if values["per_pixel"]:
            self._wake()
        self.moves_simply = not (hurried or values["per_pixel"] or values["space"] == "local")
        self.moves_simply &= self.progress.stepped

    def _jump(self) -> None:
        words, (x, y, heading) = self.store.ints, self.goal()
        for write, offset in _POSES:
            write(words, offset, x, y, heading)
        _write_carry(words, _CARRY, *AT_REST)

    def teleport(self) -> None:
        """Be at the goal, without having travelled there."""
        if self.values["space"] == "local":
            pose = tuple(self.store.record.pose)
            carry(self.store, self.kernels.columns.trail, pose, self.goal())
        self._jump()

    def shift_particles(self, shift: Vec2) -> None:
        """Move those that a teleport leaves behind."""
        if self.values["space"] != "local":
            carry(self.store, self.kernels.columns.trail, (0, 0, 0), (*shift, 0))

    def rest(self) -> None:
        """After a prewarm, let the emitter still be put in its place without leaving a trail."""
        self.progress.stepped = self.moves_simply = False
        self._wake()

    # The schedule

    @property
    def scheduled(self) -> bool:
        """Whether any birth is still to come."""
        return self.schedule.pending(self.store.record.step)

    @property
    def quiet(self) -> bool:
        """Whether nothing is alive, scheduled or lingering."""
        return not (self.store.count or self.scheduled or self.remains)

    def _wake(self) -> None:
        self.store.record.wake = self.store.record.step + 1

    def _rescheduled(self) -> None:
        self._wake()
        self.publish_cycle()
        if self.scheduled:
            self.progress.started = self.progress.unannounced = True
            self.store.record.watch = 0
        else:
            self._watch()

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
                self._set_tables(STARTS_TABLE, _NO_TABLE)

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

    def hold_back(self, serial: int) -> None:
        """Local particles from this id on wait at the start of the coming step's journey."""
        pose, goal = tuple(self.store.record.pose), self.goal()
        if pose != goal:
            older = np.count_nonzero(self.store.column("id") - np.int32(serial) < 0)
            carry(self.store, self.kernels.columns.trail, goal, pose, int(older))

    def kill(self, marked: NDArray[np.bool_]) -> Output | None:
        if not self.kernels.reacts_to_death:
            self.store.retain(~marked)
            return None
        return self._run("cull", marked.astype(np.int32))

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


def mirrored(look: Look) -> Look:
    """The same look, facing the other way."""
    (x, y), glow, erosion = look.pivot, look.glow, look.erosion
    return look._replace(
        sprite=_mirror_image(look.sprite),
        pivot=(1 - x, y),
        glow=glow and glow._replace(sprite=glow.sprite and _mirror_image(glow.sprite)),
        erosion=erosion and erosion._replace(map=_mirror_image(erosion.map)),
    )


@lru_cache(maxsize=64)
def _mirror_image(sprite: Sprite) -> Sprite:
    """The same frames, facing the other way. A symmetrical sprite is its own mirror image."""
    frames = sprite.frames[:, :, ::-1]
    return sprite if np.array_equal(frames, sprite.frames) else Sprite(np.ascontiguousarray(frames))
