"""Effects that one call makes from a game's own sprites, words and places."""

from motes._ready_made._beam import beam
from motes._ready_made._breaking import dissolve, shatter
from motes._ready_made._text import floating_text

__all__ = ["beam", "dissolve", "floating_text", "shatter"]
