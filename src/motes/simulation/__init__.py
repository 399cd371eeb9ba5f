"""Behaviours, emitters, effects and the stepping of a world. Import their names from `motes`."""

from motes.simulation._access import (
    companions_of,
    hold,
    label_of,
    loaded_from,
    placement_of,
    points_up,
    set_ended,
    set_followed,
    set_loaded_from,
    settings_of,
    stretch_lines,
)
from motes.simulation._companions import Accompanied, Companion, CompanionState, Lines
from motes.simulation._effect import Effect, named
from motes.simulation._emitter import Emitter, has_finished
from motes.simulation._following import Followed
from motes.simulation._grids_state import GridsState
from motes.simulation._live import LiveEmitter
from motes.simulation._live_state import Identity, LiveState, Progress
from motes.simulation._origins import module_file, origins_of
from motes.simulation._playback import (
    Playback,
    PlaybackState,
    finish_callback_of,
    play_in_place_of,
    was_stopped,
)
from motes.simulation._registry import RegistryState
from motes.simulation._rehearsal import rehearse
from motes.simulation._scenes import as_layers
from motes.simulation._schedule import ScheduleState
from motes.simulation._simulation import Simulation
from motes.simulation._snapshot import SimulationState, Snapshot, state_in
from motes.simulation._sub_emitters import KinshipState

__all__ = [
    "Accompanied",
    "Companion",
    "CompanionState",
    "Effect",
    "Emitter",
    "Followed",
    "GridsState",
    "Identity",
    "KinshipState",
    "Lines",
    "LiveEmitter",
    "LiveState",
    "Playback",
    "PlaybackState",
    "Progress",
    "RegistryState",
    "ScheduleState",
    "Simulation",
    "SimulationState",
    "Snapshot",
    "as_layers",
    "companions_of",
    "finish_callback_of",
    "has_finished",
    "hold",
    "label_of",
    "loaded_from",
    "module_file",
    "named",
    "origins_of",
    "placement_of",
    "play_in_place_of",
    "points_up",
    "rehearse",
    "set_ended",
    "set_followed",
    "set_loaded_from",
    "settings_of",
    "state_in",
    "stretch_lines",
    "was_stopped",
]
