"""Behaviours, emitters, effects and the stepping of a world. Import their names from `motes`."""

from motes.simulation._effect import Effect
from motes.simulation._emitter import Emitter, hold, points_up, settings_of
from motes.simulation._playback import Playback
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
    "points_up",
    "settings_of",
    "state_in",
]
