"""Finding what is near what."""

from motes.spatial._cell_rules import MAX_LIMIT
from motes.spatial._cells import CompiledLists, Discs, NumpyLists
from motes.spatial._copies import WIDTH, Copy, Refill, refillers
from motes.spatial._directory import directory_of, row_of
from motes.spatial._groups import Group, Groups, GroupsOfOthers, node_count, sum_over_groups
from motes.spatial._kdtree import NOBODY, Search, Tree
from motes.spatial._overlaps import Circles, hits, pairs, pairs_with_targets, with_radius

__all__ = [
    "MAX_LIMIT",
    "NOBODY",
    "WIDTH",
    "Circles",
    "CompiledLists",
    "Copy",
    "Discs",
    "Group",
    "Groups",
    "GroupsOfOthers",
    "NumpyLists",
    "Refill",
    "Search",
    "Tree",
    "directory_of",
    "hits",
    "node_count",
    "pairs",
    "pairs_with_targets",
    "refillers",
    "row_of",
    "sum_over_groups",
    "with_radius",
]
