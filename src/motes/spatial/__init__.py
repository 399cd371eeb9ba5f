"""Finding what is near what."""

from motes.spatial._kdtree import NOBODY, Search, tree_tables
from motes.spatial._overlaps import Circles, hits, pairs, pairs_with_targets, with_radius

__all__ = [
    "NOBODY",
    "Circles",
    "Search",
    "hits",
    "pairs",
    "pairs_with_targets",
    "tree_tables",
    "with_radius",
]
