"""How loading and saving complain, and the limits that they hold files to."""

from motes._spelling import brief as brief
from motes.params import MAX_DEPTH as MAX_DEPTH
from motes.params import TOO_DEEP as TOO_DEEP

MAX_BYTES = 32 * 2**20
MAX_EMITTERS = 1000
MAX_BEHAVIORS = 256
MAX_IMPORTED_PARTICLES = 2_000_000
MAX_FRAMES = 4096
MAX_ENTRIES = 16384
"""In any one list of a foreign file."""


class EffectError(ValueError):
    """The error for an effect file that cannot be read or written. Names the file and cause."""

    __module__ = "motes"


class MissingEffectError(EffectError, FileNotFoundError):
    """The error for an effect file that does not exist."""


class EffectWarning(UserWarning):
    """A warning that part of an effect was not reproduced in loading, or was left out in saving."""

    __module__ = "motes"


def check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise EffectError(f"there are more {things} than the limit of {limit:,}")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise EffectError(TOO_DEEP)
