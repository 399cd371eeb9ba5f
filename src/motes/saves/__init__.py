"""Saved games: a simulation as versioned data, and back. `docs/saved-games.md` has the format."""

from motes.saves._game_things import GameThings
from motes.saves._simulation import read_simulation
from motes.saves._world import opened, write_world

__all__ = ["GameThings", "opened", "read_simulation", "write_world"]
