# Written by tools/make_stubs.py: edit what it reads, and run it again.

from motes.spatial._cell_rules import MAX_LIMIT as MAX_LIMIT
from motes.spatial._cells import CompiledLists as CompiledLists
from motes.spatial._cells import Discs as Discs
from motes.spatial._cells import NumpyLists as NumpyLists
from motes.spatial._copies import WIDTH as WIDTH
from motes.spatial._copies import Copy as Copy
from motes.spatial._copies import Refill as Refill
from motes.spatial._copies import refillers as refillers
from motes.spatial._directory import directory_of as directory_of
from motes.spatial._directory import row_of as row_of
from motes.spatial._groups import Group as Group
from motes.spatial._groups import Groups as Groups
from motes.spatial._groups import GroupsOfOthers as GroupsOfOthers
from motes.spatial._groups import node_count as node_count
from motes.spatial._groups import sum_over_groups as sum_over_groups
from motes.spatial._kdtree import NOBODY as NOBODY
from motes.spatial._kdtree import Search as Search
from motes.spatial._kdtree import Tree as Tree
from motes.spatial._overlaps import Circles as Circles
from motes.spatial._overlaps import hits as hits
from motes.spatial._overlaps import pairs as pairs
from motes.spatial._overlaps import pairs_with_targets as pairs_with_targets
from motes.spatial._overlaps import with_radius as with_radius
from motes.spatial._warming import warm_up_index as warm_up_index

__all__: list[str]
