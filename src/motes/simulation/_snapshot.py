"""A world at one moment, kept in memory."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from motes.clock import ClockState, FixedStep
from motes.simulation._playback import Playback, PlaybackState
from motes.simulation._registry import Registry, RegistryState

Callback = tuple[Callable[[Any], object], Any]
"""A function that is waiting to be called, and its argument."""


@dataclass(frozen=True)
class SimulationState:
    """A `Simulation` at some moment: what each of its parts saved, and its own time."""

    source: Registry
    registry: RegistryState
    playbacks: dict[Playback, PlaybackState]
    clock: ClockState
    fixed_step: FixedStep
    callbacks: tuple[Callback, ...]
    steps: int
    fraction: float
    unstepped: float


class Snapshot:
    """A world at one moment: its particles, parameters, time, randomness and timers.

    Give it to `world.restore`, as often as you like. It holds no part of your own game's state.
    """

    def __init__(self, state: SimulationState) -> None:
        self._state = state


def state_in(snapshot: Snapshot) -> SimulationState:
    if not isinstance(snapshot, Snapshot):
        raise TypeError(f"restore takes what world.snapshot() returned, not {snapshot!r}")
    return snapshot._state
