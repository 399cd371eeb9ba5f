"""Finding what is near what."""

from motes.spatial._cells import CompiledLists, Discs, NumpyLists
from motes.spatial._copies import WIDTH, Copy
from motes.spatial._kdtree import NOBODY, Search, Tree
from motes.spatial._overlaps import Circles, hits, pairs, pairs_with_targets, with_radius

__all__ = [
    "NOBODY",
    "WIDTH",
    "Circles",
    "CompiledLists",
    "Copy",
    "Discs",
    "NumpyLists",
    "Search",
    "Tree",
    "hits",
    "pairs",
    "pairs_with_targets",
    "with_radius",
]
