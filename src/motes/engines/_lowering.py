"""The graph's nodes as vectors of the IR.

A bool is a lane of all ones or all zeros: vectors of single bits compile poorly across branches.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any

from motes.compiler import INT_MAX, INT_MIN, Loop, Node, Type
from motes.lowlevel import FLOAT, I32, I64, LANES, POINTER, SIZE, Expr, Variable

WORDS = I32.times(LANES)
_ROW = 4
_ROW_WORDS = I32.times(_ROW)


def _truncate(x: Expr) -> Expr:
    select = x.code.select
    whole = select(x <= INT_MIN, INT_MIN, select(x >= 2**31, INT_MAX, x.to(I32)))
    return select(x != x, 0, whole)


def _floor_divide(a: Expr, b: Expr) -> Expr:
    traps = (b == 0) | (b == -1)
    divisor = a.code.select(traps, 1, b)
    quotient = a / divisor
    rounded_up = (quotient * divisor != a) & (a ^ b < 0)
    return a.code.select(traps, a * b, quotient + rounded_up.to(I32))


VECTOR_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "less": lambda a, b: (a < b).to(I32),
    "at_most": lambda a, b: (a <= b).to(I32),
    "equal": lambda a, b: (a == b).to(I32),
    "select": lambda mask, a, b: a.code.select(mask < 0, a, b),
    "divide": operator.truediv,
    "abs": abs,
    "sqrt": Expr.sqrt,
    "floor": Expr.floor,
    "truncate": _truncate,
    "to_bits": lambda x: x.view(I32),
    "floor_divide": _floor_divide,
    "shift_left": lambda a, n: a << (n & 31),
    "shift_right": lambda a, n: a >> (n & 31),
    "shift_right_unsigned": lambda a, n: a.shift_in_zeros(n & 31),
    "to_float": lambda x: x.to(FLOAT),
    "from_bits": lambda bits: bits.view(FLOAT),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


def from_words(words: Expr, type: Type) -> Expr:
    if type == "bool":
        return (words != 0).to(I32)
    return words.view(FLOAT) if type == "float" else words


def to_words(value: Expr, type: Type) -> Expr:
    return value & 1 if type == "bool" else value.view(I32)


def _row_of(read: Node) -> tuple[Node, int] | None:
    """For a read at `4 * n + word`, the node of `4 * n` and the word."""
    index, word = read.operands[0], 0
    if index.op == "add" and index.operands[1].op == "constant":
        index, word = index.operands[0], index.operands[1].detail
    is_row = index.op == "multiply" and index.operands[1].detail == _ROW
    return (
        (index, word)
        if is_row and index.operands[1].op == "constant" and 0 <= word < _ROW
        else None
    )


def _rows_read_by(nodes: list[Node]) -> dict[Node, dict[Node, int]]:
    """For each read that shares a row of four words with others: all of them, with their words."""
    rows: dict[tuple[Any, Node], dict[Node, int]] = {}
    for node in nodes:
        if node.op == "read" and node.varies and (place := _row_of(node)):
            rows.setdefault((node.detail, place[0]), {})[node] = place[1]
    return {node: row for row in rows.values() if len(row) > 1 for node in row}


def _transposed(rows: list[Expr]) -> list[Expr]:
    """Eight vectors of four as four of eight, by shuffles that stay within each half."""
    a, b, c, d = (rows[n].pick(range(LANES), rows[n + _ROW]).view(FLOAT) for n in range(_ROW))
    pairs = [
        (a.pick(lanes, b), c.pick(lanes, d))
        for lanes in ((0, 8, 1, 9, 4, 12, 5, 13), (2, 10, 3, 11, 6, 14, 7, 15))
    ]
    halves = (0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15)
    return [first.pick(lanes, second).view(I32) for first, second in pairs for lanes in halves]


class Lowering:
    """The vector that holds each node, for the store whose record is given."""

    def __init__(self, record: Expr, inputs: Expr, tables: Expr) -> None:
        self._code, self._tables = record.code, tables
        self._words = {"signal": record, "input": inputs}
        self.values: dict[Node, Any] = {}  # a loop has a list

    def lower(self, nodes: Iterable[Node], active: Expr) -> None:
        """`active` has the lanes that may keep a loop going."""
        nodes = list(nodes)
        rows = _rows_read_by(nodes)
        for node in nodes:
            if (row := rows.get(node)) is None:
                operands = [self.values[operand] for operand in node.operands]
                self.values[node] = self._node(node, operands, active)
            elif node is next(iter(row)):
                self._read_row(row)

    def _node(self, node: Node, operands: list[Any], active: Expr) -> Any:
        match node.op:
            case "constant" if node.type == "float":
                return self._code.constant(FLOAT.times(LANES), node.detail)
            case "constant":
                return self._code.constant(
                    WORDS, -node.detail if node.type == "bool" else node.detail
                )
            case "input" | "signal":
                word = self._words[node.op].at(node.detail, I32).load(I32)
                return from_words(word.spread(), node.type)
            case "read":
                return from_words(self._read(node.detail, operands[0], node.varies), node.type)
            case "loop":
                return self._loop(node.detail, operands, active)
            case "result":
                return operands[0][node.detail]
        return VECTOR_OPERATIONS[node.op](*operands)

    def _table(self, table: int | bytes) -> tuple[Expr, Any]:
        """Its address, and the index of its last word."""
        if isinstance(table, bytes):
            return self._code.data(table), len(table) // 4 - 1
        address, size = (self._tables.at(2 * table + word, I64) for word in (0, 1))
        return address.load(POINTER), size.load(I32) - 1

    def _read_row(self, row: dict[Node, int]) -> None:
        """Each lane loads its four words at once, which is far quicker than four gathers."""
        code, first = self._code, next(iter(row))
        place = _row_of(first)
        assert place is not None
        index = self.values[place[0]]
        start, last = self._table(first.detail)
        words = {word: code.variable(WORDS) for word in row.values()}
        with code.when((index | last - (_ROW - 1) - index < 0).as_bits() != 0, rarely=True):
            for word, variable in words.items():
                variable.set(self._read(first.detail, index + word, varies=True))
        with code.otherwise():
            places = (index.lane(lane).to(SIZE, signed=False) for lane in range(LANES))
            columns = _transposed([start.at(place, I32).load(_ROW_WORDS) for place in places])
            for word, variable in words.items():
                variable.set(columns[word])
        self.values |= {n: from_words(words[word].get(), n.type) for n, word in row.items()}

    def _read(self, table: int | bytes, index: Expr, varies: bool) -> Expr:
        start, last = self._table(table)
        if not varies:  # one load is much quicker to compile than a gather
            return start.at(index.lane(0).min(last).max(0), I32).load(I32).spread()
        return start.take(index.min(last if isinstance(last, int) else last.spread()).max(0))

    def _loop(self, loop: Loop, operands: list[Expr], outer: Expr) -> list[Expr]:
        """Runs while any lane does; a lane that has finished keeps its values."""
        code, turns = self._code, self._code.variable(I32)
        variables = [Variable(start) for start in operands[: len(loop.carried)]]
        going = variables[0]
        with code.repeat(
            lambda: ((going.get() & outer < 0).as_bits() != 0) & (turns.get() < loop.cap)
        ):
            self.values.update(zip(loop.carried, [each.get() for each in variables], strict=True))
            active = going.get() & outer
            self.lower(loop.body, active)
            for variable, following in zip(variables, loop.following, strict=True):
                variable.set(code.select(active < 0, self.values[following], variable.get()))
            turns.add(1)
        return [variable.get() for variable in variables]
