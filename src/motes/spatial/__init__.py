"""Finding what is near what."""

from motes.spatial._kdtree import NOBODY, Search, tree_tables
from motes.spatial._overlaps import Circles, hits, pairs

__all__ = ["NOBODY", "Circles", "Search", "hits", "pairs", "tree_tables"]
