"""A world's own options in a saved game."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from motes.params import PlacedError
from motes.saves._container import pack_document, unpack_document
from motes.saves._document import Entries, JsonObject, SavedNumber, whole, write_entries
from motes.saves._game_things import GameThings
from motes.saves._simulation import write_simulation
from motes.simulation import Simulation


class WorldOptions(NamedTuple):
    """What a world was made with, and what it has been set to."""

    seed: int
    step: float
    max_steps: int
    y_up: bool
    time_scale: float
    paused: bool


OPTIONS: Entries = {
    "seed": whole("seed", -math.inf, math.inf),
    "step": SavedNumber("step_seconds", low=1e-9),
    "max_steps": whole("max_steps", 1, math.inf),
    "y_up": SavedNumber("y_up", bool),
    "time_scale": SavedNumber("time_scale", low=0, high=1e6),
    "paused": SavedNumber("paused", bool),
}


def write_world(
    simulation: Simulation, seed: int, time_scale: float, paused: bool, things: GameThings
) -> bytes:
    state = simulation.save()
    step, y_up = state.fixed_step, simulation.registry.y_up
    options = WorldOptions(seed, step.step, step.max_steps, y_up, time_scale, paused)
    return pack_document(
        write_entries(options, OPTIONS) | write_simulation(simulation, state, things)
    )


@contextmanager
def opened(data: bytes) -> Iterator[tuple[WorldOptions, JsonObject]]:
    """Read a saved game. A mistake that is found in it meanwhile is reported as damage."""
    try:
        document = unpack_document(data)
        yield WorldOptions(**document.read_all(OPTIONS)), document
    except PlacedError as error:
        raise ValueError(f"the saved game cannot be loaded: {error}") from None
