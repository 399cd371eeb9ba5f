"""A running emitter in a saved game: where it is, how far its schedule has got, its particles."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from motes.engines import SERIAL
from motes.particles import KernelCache, Record, Settings, drop_unsound, remains_layout
from motes.saves._document import Entries, JsonObject, SavedNumber, whole, write_entries
from motes.saves._game_things import GameThings
from motes.saves._particles import (
    fill,
    read_columns,
    read_particles,
    write_columns,
    write_particles,
)
from motes.scene import Placement
from motes.simulation import Identity, LiveEmitter, LiveState, Progress, ScheduleState

_MOST_BIRTHS = 1e30


def _pose(name: str) -> SavedNumber:
    return SavedNumber(name, length=3)


def _steps(name: str) -> SavedNumber:
    return SavedNumber(name, low=-math.inf, high=math.inf)


RECORD: Entries = {
    "step": whole("steps"),
    "serial": whole("next_id"),
    "wake": whole("next_scheduled_step"),
    "watch": SavedNumber("finishes_when_empty", bool),
    "pose": _pose("pose"),
    "from_pose": _pose("pose_before_step"),
    "to_pose": _pose("pose_after_step"),
    "moved": SavedNumber("moved_in_step", length=2),
    "carry": SavedNumber("carried_since_step", length=5),
    "hurried": SavedNumber("arrives_in_one_step", bool),
    "pace": SavedNumber("pace", low=0),
    "owed": SavedNumber("births_owed", low=-0.5, high=1),
    "per_step": SavedNumber("births_per_step", low=0, high=_MOST_BIRTHS),
    "cycle_key": whole("cycle_key"),
    "cycle_step": whole("cycle_step"),
    "cycle_age": SavedNumber("cycle_age"),
    "cycle_seconds": SavedNumber("cycle_seconds", low=0),
}
IDENTITY: Entries = {"ordinal": whole("order", 0, 2**63), "key": whole("key")}
PROGRESS: Entries = {
    "started": SavedNumber("started", bool),
    "unannounced": SavedNumber("end_unannounced", bool),
    "stepped": SavedNumber("stepped", bool),
    "overflowed": whole("overflowed", 0, math.inf),
}
SCHEDULE: Entries = {
    "running": SavedNumber("running", bool),
    "outdated": SavedNumber("outdated", bool),
    "cycle": whole("cycle", 0, 2**63),
    "births": whole("births", 0, math.inf),
    "opened": SavedNumber("opened"),
    "begin": _steps("begin"),
    "end": _steps("end"),
    "steady_from": _steps("steady_from"),
    "covered": _steps("bursts_until"),
    "age": SavedNumber("age"),
    "progress": _steps("progress"),
}
STEP_SECONDS = SavedNumber("step_seconds", low=1e-13)
_PLACEMENT = SavedNumber("placement", length=4)


def write_live(state: LiveState) -> dict[str, Any]:
    record = Record.from_buffer_copy(bytes(4 * SERIAL) + state.record)
    return {
        **write_entries(state, {"step_seconds": STEP_SECONDS, "placement": _PLACEMENT}),
        **write_entries(state.identity, IDENTITY),
        **write_entries(state.progress, PROGRESS),
        **write_entries(record, RECORD),
        "schedule": write_entries(state.schedule, SCHEDULE),
        **write_particles(state.kernels.columns, state.kernels.layout, state.columns),
        **_write_remains(state),
        **({"links": list(map(dict, state.companions))} if state.companions else {}),
    }


def _write_remains(state: LiveState) -> dict[str, Any]:
    if state.remains is None:
        return {}
    layout = remains_layout(len(state.kernels.columns.trail) - 1)
    return {"lingering": write_columns(layout, state.remains)}


def _read_remains(saved: JsonObject, live: LiveEmitter, things: GameThings) -> None:
    if "lingering" in saved and live.remains is not None:
        layout = live.remains.layout
        arrays = read_columns(saved.section("lingering"), layout, things)
        if arrays.keys() != layout.keys():
            raise saved.error("a column is missing", "lingering")
        live.leave_trails(np.stack([arrays[name].view(np.int32) for name in layout], axis=1))


def read_live(
    saved: JsonObject, settings: Settings, cache: KernelCache, things: GameThings
) -> LiveState:
    """All that is not saved is what a new emitter works out from its settings."""
    placement = Placement(*saved.read(_PLACEMENT))
    if not (placement.scale_x and placement.scale_y):
        raise saved.error("a scale cannot be 0", _PLACEMENT.name)
    layout, arrays, kept = read_particles(saved, settings, things)
    kernels, identity = cache.kernels_for(settings, kept), Identity(**saved.read_all(IDENTITY))
    records, step = cache.engine.new_records(Record), saved.read(STEP_SECONDS)
    live = LiveEmitter(settings, kernels, identity, placement, records, step)
    live.progress = Progress(**saved.read_all(PROGRESS))
    live.schedule.load(ScheduleState(**saved.section("schedule").read_all(SCHEDULE)))
    store = live.store
    for name, value in saved.read_all(RECORD).items():
        setattr(store.record, name, value)
    live.set_flow(store.record.per_step)
    fill(store, layout, arrays)
    store.replace(kernels.layout, kernels.columns.carried_over(store, kernels.layout, {}))
    drop_unsound(store)
    _read_remains(saved, live, things)
    for companion, links in zip(live.companions, saved.sections("links"), strict=False):
        with links.blamed():
            companion.load({name: links.array(name) for name in links})
    return live.save()
