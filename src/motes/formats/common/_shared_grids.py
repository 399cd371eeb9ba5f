"""A recipe is a tree, so a grid that several behaviours hold is in each. Its name ties them."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from motes.formats.common._errors import check_limit
from motes.grids import MOST_CELLS, Grid
from motes.params import Address, Frozen, assign, mapped, replaced, values_of, walk
from motes.simulation import Emitter, settings_of


def is_grid(node: Any) -> bool:
    return isinstance(node, Frozen) and issubclass(node.cls, Grid)


def with_grids_named(nodes: Mapping[int, Frozen], emitters: Iterable[Emitter]) -> dict[int, Frozen]:
    """Some emitters' frozen settings, in which a name stands for one grid, and any that is held
    twice has a name."""
    grids = [each for e in emitters for each in walk(settings_of(e)) if isinstance(each, Grid)]
    names: dict[Grid, str] = {}
    named, taken = dict(nodes), {grid.name for grid in grids}
    spare = (name for n in itertools.count(1) if (name := f"grid {n}") not in taken)
    for grid, holders in Counter(grids).items():
        is_clear = grid.name not in names.values() if grid.name else holders == 1
        names[grid] = grid.name if is_clear else next(spare)
    places = [(key, at) for key in nodes if grids for at, n in nodes[key].walk() if is_grid(n)]
    for (key, address), grid in zip(places, grids, strict=True):
        named[key] = replaced(named[key], (*address, "name"), names[grid])
    return named


def share_grids(emitters: Iterable[Emitter]) -> None:
    """Have the first grid of each name take the place of the others."""
    firsts: dict[object, Grid] = {}
    for owner in [owner for emitter in emitters for owner in walk(settings_of(emitter))]:
        for name, grid in list(values_of(owner).items()):
            if isinstance(grid, Grid) and firsts.setdefault(grid.name or grid, grid) is not grid:
                assign(owner, name, firsts[grid.name])
    cells = sum(grid.columns * grid.rows for grid in firsts.values())
    check_limit(cells, 4 * MOST_CELLS, "cells of grids")


def with_grid_edited(nodes: Mapping[int, Frozen], address: Address) -> Mapping[int, Frozen]:
    """After a change at an address, if that is a setting of a named grid, make the others match."""
    grid: Any = nodes
    for step in address[:-1]:
        grid = grid[step]
    if not is_grid(grid) or not grid["name"] or address[-1] == "name":
        return nodes

    def matched(node: Any) -> Any:
        return grid if is_grid(node) and node["name"] == grid["name"] else node

    return {key: new if (new := mapped(old, matched)) != old else old for key, old in nodes.items()}
