"""The motes effect file, and an importer for each foreign format."""

from motes.formats._files import load, readable_suffixes, save
from motes.formats._watch import watch
from motes.formats.common._errors import EffectError, EffectWarning
from motes.formats.common._recipe import FILTERS, Recipe, implied_params
from motes.formats.common._shared_grids import is_grid, share_grids

__all__ = [
    "FILTERS",
    "EffectError",
    "EffectWarning",
    "Recipe",
    "implied_params",
    "is_grid",
    "load",
    "readable_suffixes",
    "save",
    "share_grids",
    "watch",
]
