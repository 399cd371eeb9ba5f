"""Whoever adds state to a world must have it saved, or say here why that is needless."""

import dataclasses

import pytest

from motes import Emitter, FixedStep, World
from motes.clock import ClockState
from motes.grids._grid import Lodging
from motes.particles import RECORD_FIELDS, Reports
from motes.saves import _live, _simulation, _world
from motes.shapes._tracker import Course, TrackerState
from motes.simulation import (
    GridsState,
    Identity,
    KinshipState,
    LiveState,
    PlaybackState,
    Progress,
    RegistryState,
    ScheduleState,
    SimulationState,
)
from motes.simulation._schedule import Schedule


def names_in(state):
    if dataclasses.is_dataclass(state):
        return {field.name for field in dataclasses.fields(state)}
    return set(getattr(state, "_fields", state))


STORAGE = "columns inputs tables stride start count limit"
FROM_SETTINGS = "key step_seconds steps_per_second placement trail_every goal"
FROM_THE_FLOW = "slack interval"
SET_BEFORE_EACH_USE = "pending flag emit_pose lead substeps substep repeat"

# For each state: its entries; what is saved by code of its own; what is worked out on loading.
STATES = {
    "record": (
        RECORD_FIELDS,
        _live.RECORD,
        "",
        f"{STORAGE} {FROM_SETTINGS} {FROM_THE_FLOW} {SET_BEFORE_EACH_USE}",
    ),
    "live": (
        LiveState,
        {},
        "identity placement step_seconds progress schedule columns record remains companions",
        "kernels",
    ),
    "identity": (Identity, _live.IDENTITY, "", ""),
    "progress": (Progress, _live.PROGRESS, "", ""),
    "schedule": (ScheduleState, _live.SCHEDULE, "", ""),
    "playback": (PlaybackState, _simulation.PLAYBACK, "identities", ""),
    "kinship": (KinshipState, {}, "guardians leaving", ""),
    "reports": (Reports, {}, "words targets", "columns"),
    "tracker": (TrackerState, {}, "course jumps", ""),
    "course": (Course, {}, "reached", "goal underway"),
    "registry": (
        RegistryState,
        {},
        "emitters values kinship playing followers reports targets added keys grids",
        "",
    ),
    "grids": (GridsState, {}, "members numbers values stand_ins", ""),
    "lodging": (Lodging, {}, "is_added start", "world placement"),
    "simulation": (
        SimulationState,
        _simulation.TIME,
        "registry playbacks clock fixed_step callbacks",
        "source",
    ),
    "clock": (ClockState, {}, "pace timers", "steps"),
    "clock's pace": (World().clock.save().pace, _simulation.CLOCK, "", ""),
    "fixed step": (FixedStep.__slots__, {}, "_carry _max_steps _step", ""),
    "options": (_world.WorldOptions, _world.OPTIONS, "", ""),
    "world": (vars(World()), {}, "_seed _simulation _time_scale", "_long_frames _threads"),
}


@pytest.mark.parametrize("name", STATES)
def test_every_field_is_saved_or_derived(name):
    state, entries, saved, derived = STATES[name]
    assert names_in(state) == {*entries, *saved.split(), *derived.split()}


def test_a_schedule_keeps_nothing_that_its_state_lacks():
    schedule = Schedule(Emitter(rate=1).settings, 0.1, 7)
    schedule.start(0)
    schedule.advance(1, 0)
    saved = names_in(ScheduleState) - {"births", "age", "progress"} | {"total", "moment"}
    given, within_a_step = {"settings", "values", "step", "key"}, {"owed", "tops_up", "flowed_in"}
    assert {name.lstrip("_") for name in vars(schedule)} == saved | given | within_a_step
