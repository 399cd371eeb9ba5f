"""Behaviours, emitters, effects and the stepping of a world. Import their names from `motes`."""

from motes.simulation._effect import Effect
from motes.simulation._emitter import (
    Emitter,
    hold,
    loaded_from,
    points_up,
    set_loaded_from,
    settings_of,
)
from motes.simulation._origins import module_file, origins_of
from motes.simulation._playback import Playback, play_in_place_of, was_stopped
from motes.simulation._rehearsal import rehearse
from motes.simulation._scenes import as_layers
from motes.simulation._simulation import Simulation
from motes.simulation._snapshot import Snapshot, state_in

__all__ = [
    "Effect",
    "Emitter",
    "Playback",
    "Simulation",
    "Snapshot",
    "as_layers",
    "hold",
    "loaded_from",
    "module_file",
    "origins_of",
    "play_in_place_of",
    "points_up",
    "rehearse",
    "set_loaded_from",
    "settings_of",
    "state_in",
    "was_stopped",
]
