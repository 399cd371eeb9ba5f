"""How loading and saving complain, and the limits that they hold files to."""

from __future__ import annotations

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 64
MAX_EMITTERS = 1000
MAX_BEHAVIORS = 256
MAX_IMPORTED_PARTICLES = 2_000_000
MAX_FRAMES = 4096
MAX_ENTRIES = 16384
"""In any one list of a foreign file."""


class EffectError(ValueError):
    """An effect file cannot be read, or an effect cannot be written. Names the file and cause."""

    __module__ = "motes"


class MissingEffectError(EffectError, FileNotFoundError):
    """There is no such effect file."""


class EffectWarning(UserWarning):
    """Part of an effect was not reproduced in loading it, or was left out in saving it."""

    __module__ = "motes"


def brief(value: object) -> str:
    """Something from a file, short enough for a message of one line."""
    from reprlib import Repr

    shortener = Repr()
    shortener.maxlevel, shortener.maxstring = 2, 80
    return shortener.repr(value)
