"""The motes effect file, and an importer for each foreign format."""

from motes.formats._errors import EffectError, EffectWarning
from motes.formats._files import load, save
from motes.formats._watch import watch

__all__ = ["EffectError", "EffectWarning", "load", "save", "watch"]
