"""All of some particles as nested groups, so that a far group can stand for its members.

This is the method of Barnes and Hut. A group is cut into quarters at the middle of the box round
its members, until only a few are left. So groups are roughly square however the particles lie, and
a far outlier costs one level. (Cuts at the median, as in `_kdtree`, leave long thin groups round a
cluster, into which every walk must go.) The nodes lie in depth-first order, and each says where its
descendants end:

    root | group | particle  particle ... | group | particle ... | ...
           `----------------------------> skip

A walk therefore needs no stack. At a group that is too near for its size it goes on to the next
node, and at any other it takes that group as a whole and skips.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from motes.compiler import ORDER_PARTS, Visit, map_leaves
from motes.engines import address_of
from motes.math import MAX_LOOP, loop, where
from motes.spatial._code import compiled
from motes.spatial._group_rules import (
    FEW,
    JOINED,
    NODE_WORDS,
    REACH,
    SKIP,
    WEIGHT,
    XX,
    XY,
    YY,
    X,
    Y,
    joined,
    middles,
    sound,
    widened,
)
from motes.spatial._groups_code import JOB, group_builder
from motes.vector import Vec2

T = TypeVar("T")

Words = NDArray[np.int32]


class Group(NamedTuple):
    """One other particle, or several that are far enough away to be taken as one."""

    offset: Vec2  # to its centre of weight
    weight: float  # its members' total; by default, their number
    covariance: tuple[float, float, float]  # the means of x * x, x * y and y * y about that centre


def node_count(visit: Visit, tables: Sequence[Any]) -> int:
    """About one and a half for each particle."""
    count: int = visit.read(tables[0], SKIP, "int")
    return count


def sum_over_groups(
    visit: Visit,
    tables: Sequence[Any],
    point: Vec2,
    row: int | None,
    is_far: Callable[[float, float], Any],
    add: Callable[[T, Group], T],
    total: T,
) -> T:
    """Walk from a point, leaving out the particle of a row. `is_far` is given the squares of a
    group's distance and of its reach."""
    nodes, order = tables

    def word(node: int, number: int) -> Any:
        row, position = divmod(number, 4)
        first = node * 2 + row if row else node * 2
        return visit.read(nodes, first * 4 + position, "int" if number == SKIP else "float")

    end = node_count(visit, tables)
    own = -1 if row is None else visit.read(nodes, end * NODE_WORDS + row, "int")

    def visit_node(_: int, state: tuple[int, T]) -> tuple[int, T]:
        node, total = state
        offset = Vec2(word(node, X), word(node, Y)) - point
        reach, skip = word(node, REACH), word(node, SKIP)
        group = Group(offset, word(node, WEIGHT), (word(node, XX), word(node, XY), word(node, YY)))
        is_whole = is_far(offset.length_squared(), reach * reach) & ((own < node) | (own >= skip))
        return where(is_whole, skip, node + 1), where(
            is_whole & (group.weight > 0), add(total, group), total
        )

    total = loop(visit_node, (0, total), cap=MAX_LOOP, until=lambda state: state[0] >= end)[1]
    if row is not None and isinstance(order, int):
        sums: list[Any] = []
        map_leaves(sums.append, total)
        visit.ordered.setdefault(order, tuple(sums))
    return total


class Groups:
    """The tables that `sum_over_groups` reads.

    The first has the nodes, and then the node of each row. The second has the rows in the order of
    the tree, as `Graph.ordered` asks.
    """

    def __init__(self, is_compiled: bool) -> None:
        self._is_compiled, self._room = is_compiled, 0
        self.tables: list[Words] = []

    def build(self, x: NDArray[Any], y: NDArray[Any], weights: NDArray[Any]) -> None:
        if not len(x):
            x = y = weights = np.zeros(1, np.float32)
        if not (count := len(x)) < self._room <= 4 * count + 16:
            self._room = count + count // 8 + 16 & -16
            sizes = 2 * NODE_WORDS + 1, ORDER_PARTS, 8
            *self.tables, self._points = (np.zeros(self._room * size, np.int32) for size in sizes)
        nodes, turns = self.tables
        turns[count : self._room] = 0  # those that only fill a vector
        if self._is_compiled:
            arrays = {"x": x, "y": y, "weights": weights, "nodes": nodes, "turns": turns}
            addresses = {name: address_of(array) for name, array in arrays.items()}
            job = JOB.pack(
                **addresses, points=address_of(self._points), count=count, part=self._room
            )
            compiled(group_builder)(job)
        else:
            _build_by_numpy(nodes, turns.reshape(ORDER_PARTS, -1), x, y, weights)


class GroupsOfOthers:
    """As `Groups`, for particles that are not among them."""

    def __init__(self, is_compiled: bool) -> None:
        self._others, self._askers = Groups(is_compiled), Groups(is_compiled)
        self.tables: list[Words] = []

    def build(self, x: Any, y: Any, weights: Any, own_x: Any, own_y: Any) -> None:
        self._others.build(x, y, weights)
        self._askers.build(own_x, own_y, np.ones_like(own_x))  # only for their order
        nodes = self._others.tables[0]
        nodes = nodes[: (nodes[SKIP] + 1) * NODE_WORDS]
        nodes[-NODE_WORDS:] = -1  # the node of every row, as an index is clamped
        self.tables = [nodes, self._askers.tables[1]]


class _Level(NamedTuple):
    """The nodes at one depth."""

    firsts: NDArray[np.int64]  # the turn of each one's first member
    counts: NDArray[np.int64]
    parents: NDArray[np.int64]  # in the level above


@np.errstate(all="ignore")
def _build_by_numpy(table: Words, turns: Words, *columns: NDArray[Any]) -> None:
    """A level at a time, to the same bits as the machine code."""
    points, count = np.array(sound(*columns), np.float32), len(columns[0])
    rows, levels = np.arange(count), [_Level(*np.array([[0], [count], [0]]))]
    while (levels[-1].counts > 1).any():
        levels.append(_cut(levels[-1], points, rows))
    # In depth-first order, nodes go by their first member, and a group comes before its members.
    firsts = np.concatenate([level.firsts for level in levels])
    counts = np.concatenate([level.counts for level in levels])
    order = np.argsort(firsts, kind="stable")
    numbers, leaves = np.argsort(order), np.flatnonzero(counts[order] == 1)
    nodes = table[: len(order) * NODE_WORDS].reshape(-1, NODE_WORDS)
    words = nodes.view(np.float32).T
    nodes[:], nodes[:, SKIP] = 0, firsts[order].searchsorted((firsts + counts)[order])
    words[np.array([[X], [Y], [WEIGHT]]), leaves] = points[:, rows]
    turns[0, :count], turns[1, rows], table[nodes.size + rows] = rows, np.arange(count), leaves
    by_level = np.split(numbers, np.cumsum([len(level.firsts) for level in levels[:-1]]))
    for depth in range(len(levels) - 1, 0, -1):
        parents = levels[depth].parents
        ranks = np.arange(len(parents)) - parents.searchsorted(parents)
        pairs = [
            (by_level[depth - 1][parents[ranks == rank]], words[:, by_level[depth][ranks == rank]])
            for rank in range(ranks.max() + 1)
        ]
        for groups, members in pairs:
            words[np.ix_(JOINED, groups)] = joined(words[np.ix_(JOINED, groups)], members[JOINED])
        for groups, members in pairs:
            words[REACH, groups] = widened(words[:, groups], members)


def _cut(level: _Level, points: NDArray[np.float32], rows: NDArray[Any]) -> _Level:
    """The next level. It sorts the `rows` of each group by its quarters."""
    parents = np.flatnonzero(level.counts > 1)
    counts = level.counts[parents]
    starts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(parents)), counts)
    places = np.arange(len(owners), dtype=np.int64) - starts[owners]
    turns = level.firsts[parents][owners] + places
    x, y = members = points[:2, rows[turns]]
    low, high = (end.reduceat(members, starts, axis=1) for end in (np.minimum, np.maximum))
    across, down = middles(low, high)
    parts = (x > across[owners]) + 2 * (y > down[owners])
    parts = np.where((low == high).all(axis=0)[owners], places * 4 // counts[owners], parts)
    keys = owners.astype(np.int64) * FEW + np.where(counts[owners] <= FEW, places, parts)
    order = np.argsort(keys, kind="stable")
    rows[turns] = rows[turns][order]
    heads = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return _Level(turns[heads], np.diff(heads, append=len(keys)), parents[owners[heads]])
