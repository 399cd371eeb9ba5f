"""Finding what is near what."""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_cell_rules": "MAX_LIMIT",
        "_cells": "CompiledLists Discs NumpyLists",
        "_copies": "WIDTH Copy Refill refillers",
        "_directory": "directory_of row_of",
        "_groups": "Group Groups GroupsOfOthers node_count sum_over_groups",
        "_kdtree": "NOBODY Search Tree",
        "_overlaps": "Circles hits pairs pairs_with_targets with_radius",
        "_warming": "warm_up_index",
    },
)
