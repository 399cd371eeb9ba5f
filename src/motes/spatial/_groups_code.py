"""The machine code that builds the tree of `_groups`.

Groups wait on a stack, each as a stretch of points. Cutting one moves its points, by quarters, to
the same stretch of a second array, and the next cut moves them back.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from motes.lowlevel import FLOAT, I32, POINTER, VOID, Expr, Function, Struct, Variable
from motes.spatial._group_rules import (
    FEW,
    JOINED,
    NODE_WORDS,
    REACH,
    SKIP,
    WEIGHT,
    X,
    Y,
    joined,
    middles,
    sound,
    widened,
)

JOB = Struct(
    **dict.fromkeys(("x", "y", "weights", "nodes", "turns"), POINTER),
    points=POINTER,  # room for two arrays, in which each has an x, a y, a weight and its row
    count=I32,
    part=I32,  # the length of each part of `turns`
)

_POINT = I32.times(4)
_MOST_WAITING = 1536  # a cut adds three, and a float can be halved only a few hundred times


def group_builder() -> Function:
    """`build(job)`."""
    code = Function(VOID, POINTER)
    builder = _BuilderWriter(code)
    builder.list_points()
    builder.write_nodes()
    builder.sum_up()
    return code


class _BuilderWriter:
    """The writer of the builder's three loops."""

    def __init__(self, code: Function) -> None:
        self._code, (self._job,) = code, code.arguments
        self._stack, self._ends = code.reserve(12 * _MOST_WAITING), code.reserve(16)
        self._nodes, self._turns, self._points, self._count, self._part = JOB.read(
            self._job, "nodes", "turns", "points", "count", "part"
        )
        self._waiting, self._written = code.variable(I32), code.variable(I32)

    def _word(self, node: Expr, number: int) -> Expr:
        return self._nodes.at(node * NODE_WORDS + number, I32)

    def _of_turn(self, part: int, turn: Expr) -> Expr:
        """The last part of `turns` is free for now, and has the node of each turn's particle."""
        return self._turns.at(self._part * part + turn, I32)

    def list_points(self) -> None:
        columns = JOB.read(self._job, "x", "y", "weights")
        with self._code.loop(0, self._count) as row:
            values = sound(*(column.at(row, FLOAT).load(FLOAT) for column in columns))
            for word, value in enumerate((*values, row)):
                self._points.at(row, _POINT).at(word, I32).store(value)

    def _push(self, first: Expr, end: Expr, shift: Expr) -> None:
        """`shift` leads to the array that has the points. An empty stretch is not kept."""
        for word, value in enumerate((first, end, shift)):
            self._stack.at(self._waiting.get() * 3 + word, I32).store(value)
        self._waiting.add((first < end).to(I32, signed=False))

    def write_nodes(self) -> None:
        """A group is given only the end of its stretch, in the place of its skip."""
        code, zero = self._code, self._count * 0
        self._push(zero, self._count, zero)
        with code.repeat(lambda: self._waiting.get() > 0, at_least_once=True):
            self._waiting.add(-1)
            top = self._stack.at(self._waiting.get() * 3, I32)
            first, end, shift = (top.at(word, I32).load(I32) for word in range(3))
            with code.when(end - first > 1):
                self._word(self._new_node(), SKIP).store(-end)
            with code.when(end - first > FEW):
                self._cut(first, end, shift)
            with code.otherwise(), code.loop(first, end) as turn:
                self._write_particle(turn, self._points.at(shift + turn, _POINT))

    def _new_node(self) -> Expr:
        node = self._written.get()
        self._word(node, 0).store(self._code.constant(I32.times(NODE_WORDS), 0))
        self._written.add(1)
        return node

    def _write_particle(self, turn: Expr, point: Expr) -> None:
        *values, row = (point.at(word, I32).load(I32) for word in range(4))
        node = self._new_node()
        for number, value in zip((X, Y, WEIGHT, SKIP), (*values, node + 1), strict=True):
            self._word(node, number).store(value)
        self._of_turn(0, turn).store(row)
        self._of_turn(1, row).store(turn)
        self._of_turn(5, turn).store(node)

    def _cut(self, first: Expr, end: Expr, shift: Expr) -> None:
        code, source = self._code, self._points.at(shift, _POINT)
        start = source.at(first, _POINT).load(FLOAT.times(4))
        least, most = Variable(start), Variable(start)
        with code.loop(first, end) as turn:
            point = source.at(turn, _POINT).load(FLOAT.times(4))
            least.set(least.get().min(point))
            most.set(most.get().max(point))
        low, high = ([corner.get().lane(axis) for axis in (0, 1)] for corner in (least, most))
        size = end - first
        with code.when((low[0] == high[0]) & (low[1] == high[1]), rarely=True):
            for part in (3, 2, 1, 0):  # on one spot, any four equal parts will do
                since, until = (first + (size * n + 3 >> 2) for n in (part, part + 1))
                self._push(since, until, shift)
        with code.otherwise():
            self._sort(first, end, shift, middles(low, high))

    def _sort(self, first: Expr, end: Expr, shift: Expr, cuts: list[Expr]) -> None:
        code, other = self._code, self._count - shift
        source, target = (self._points.at(each, _POINT) for each in (shift, other))

        @contextmanager
        def each_point() -> Iterator[tuple[Expr, Expr]]:
            """With the next place in its quarter."""
            with code.loop(first, end) as turn:
                point = source.at(turn, _POINT)
                right, lower = (point.at(n, FLOAT).load(FLOAT) > cuts[n] for n in (0, 1))
                quarter = right.to(I32, signed=False) + (lower.to(I32, signed=False) << 1)
                place = self._ends.at(quarter, I32).load(I32)
                self._ends.at(quarter, I32).store(place + 1)
                yield point, place

        self._ends.store(code.constant(_POINT, 0))
        with each_point():
            pass
        edges = [first]
        for quarter in range(4):
            edges.append(edges[-1] + self._ends.at(quarter, I32).load(I32))
            self._ends.at(quarter, I32).store(edges[-2])
        with each_point() as (point, place):
            target.at(place, _POINT).store(point.load(_POINT))
        for quarter in (3, 2, 1, 0):
            self._push(edges[quarter], edges[quarter + 1], other)

    def sum_up(self) -> None:
        code, total = self._code, self._written.get()
        with code.loop(0, self._count) as turn:
            row, node = (self._of_turn(part, turn).load(I32) for part in (0, 5))
            self._word(total, 0).at(row, I32).store(node)
        with code.loop(0, total) as number:  # backward, so that members come first
            node = total - 1 - number
            with code.when((minus_end := self._word(node, SKIP).load(I32)) < 0):
                skip = self._of_turn(5, -minus_end - 1).load(I32) + 1
                self._word(node, SKIP).store(skip)
                self._join(node, skip)

    def _join(self, node: Expr, skip: Expr) -> None:
        code = self._code

        @contextmanager
        def each_member() -> Iterator[list[Expr]]:
            place = Variable(node + 1)
            with code.repeat(lambda: place.get() < skip, at_least_once=True):
                yield [self._word(place.get(), n).load(FLOAT) for n in range(NODE_WORDS)]
                place.set(self._word(place.get(), SKIP).load(I32))

        group = {number: code.variable(FLOAT) for number in (*JOINED, REACH)}
        with each_member() as member:
            values = joined([group[n].get() for n in JOINED], [member[n] for n in JOINED])
            for number, value in zip(JOINED, values, strict=True):
                group[number].set(value)
        with each_member() as member:
            group[REACH].set(widened({n: word.get() for n, word in group.items()}, member))
        for number, word in group.items():
            self._word(node, number).store(word.get())
