"""The index that answers each query, which is kept from one look to the next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.particles import Column, Query
from motes.simulation._crowds import Crowd, joined_column
from motes.spatial import (
    CompiledLists,
    Discs,
    Groups,
    GroupsOfOthers,
    NumpyLists,
    Tree,
    directory_of,
)

_X, _Y, _SIZE = (Column(name, "float", 0.0) for name in ("x", "y", "size"))
_VX, _VY = (Column(name, "float", 0.0) for name in ("vx", "vy"))
_ID = Column("id", "int", 0)


class _SearchIndex:
    """One query's tree or lists. They are built again only once what they depend on has changed."""

    def __init__(self, query: Query, is_compiled: bool) -> None:
        self._query, self._built_from = query, object()
        self._tree = Tree(is_compiled)
        self._lists = CompiledLists() if is_compiled else NumpyLists()
        self.order: NDArray[np.int32] | None = None
        self.tables: Sequence[NDArray[Any]] = ()

    def update(
        self, own: Crowd, crowds: Sequence[Crowd], radius: float, threads: int | None
    ) -> None:
        way, is_own = self._query.way, bool(crowds) and crowds[0] is own
        if way == "ids":
            ids = joined_column(crowds, _ID)
            if (living := ids.tobytes()) != self._built_from:
                self.tables, self._built_from = directory_of(ids), living
            return
        third = {"tree": [_ID], "touching": [_SIZE], "nearby": []}[way]
        points = [joined_column(crowds, column) for column in (_X, _Y, *third)]
        askers = [] if is_own or way == "tree" else [own.column(_X), own.column(_Y)]
        state = radius, is_own, own.count, *(column.tobytes() for column in points + askers)
        if state == self._built_from:
            return
        built: Any = self._tree if way == "tree" else self._lists
        self._built_from = None
        if way == "tree":
            self._tree.build(points[0], points[1], points[2] if is_own else None)
        else:
            searchers = own.count if is_own else Discs(*askers)
            self._lists.threads = threads
            self._lists.build(Discs(*points), searchers, radius, self._query.limit)
        self.order, self.tables, self._built_from = built.order, built.tables, state


class _GroupIndex:
    """The groups for one query. They too are built again only after a change."""

    order = None

    def __init__(self, query: Query, is_compiled: bool) -> None:
        self._weight, self._built_from = query.weight, object()
        self._own, self._of_others = Groups(is_compiled), GroupsOfOthers(is_compiled)
        self.tables: Sequence[NDArray[Any]] = ()

    @np.errstate(all="ignore")
    def update(self, own: Crowd, crowds: Sequence[Crowd], lead: float, threads: int | None) -> None:
        x, y, vx, vy = (joined_column(crowds, column) for column in (_X, _Y, _VX, _VY))
        x, y = (x + vx * np.float32(lead), y + vy * np.float32(lead)) if lead else (x, y)
        weights = joined_column(crowds, Column(self._weight, "float", float(not self._weight)))
        askers = [] if crowds and crowds[0] is own else [own.column(_X), own.column(_Y)]
        if (state := [each.tobytes() for each in (x, y, weights, *askers)]) != self._built_from:
            groups: Any = self._of_others if askers else self._own
            self._built_from = None
            groups.build(x, y, weights, *askers)
            self.tables, self._built_from = groups.tables, state


Index = _SearchIndex | _GroupIndex


def index_for(query: Query, is_compiled: bool) -> Index:
    return (_GroupIndex if query.way == "groups" else _SearchIndex)(query, is_compiled)
