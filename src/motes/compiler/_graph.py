"""The graph: what to compute for each row, free of anything specific to one engine.

Besides the operations in `_operations`, a node is one of:

| Node | Value |
|---|---|
| `constant` | a number |
| `input`, `signal` | a word of the store's inputs, or of its record; the same for all rows |
| `load`, `index` | a column of this row; the row's ordinal in this run |
| `read` | an entry of a table, at an index that is clamped to the table |
| `loop`, `carried`, `result` | a capped loop; its variables, seen from inside and from outside |
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any
from zlib import crc32

from motes.compiler._operations import OPERATIONS, RESULT_TYPES, Type, narrow


@dataclass(eq=False, slots=True)
class Node:
    """One operation in a graph, and the value that it gives."""

    op: str
    type: Type
    operands: tuple[Node, ...]
    detail: Any
    order: int  # operands always come earlier
    varies: bool  # from row to row
    loops: int  # a bit for the depth of each enclosing loop whose variables it depends on

    if sys.platform == "emscripten":

        def __del__(self) -> None:
            """Free a chain by a loop. Python's own recursion would overflow a browser's stack."""
            _being_freed.append(self.operands)
            self.operands = ()
            if len(_being_freed) == 1:  # or a call further out is at work, and will come to them
                _being_freed.insert(0, ())  # which stays until the end, to tell other calls so
                while _being_freed:
                    _being_freed.pop()


_being_freed: list[tuple[Node, ...]] = []


@dataclass(frozen=True)
class Loop:
    """The detail of a `loop` node.

    It replaces `carried` by `following` while the first of them is true, at most `cap` times.
    The loop node's operands are the starting values, then the outer nodes that `body` uses.
    """

    cap: int
    carried: tuple[Node, ...]
    following: tuple[Node, ...]
    body: tuple[Node, ...]


@dataclass(frozen=True)
class Event:
    """A record of int words, output by the rows where `when` holds."""

    when: Any
    words: tuple[Any, ...]
    is_sum: bool = False  # whether it came from `Visit.accumulate`


Ordered = dict[int, tuple[Any, ...]]
"""Advice that an engine may take, and that changes no result: some numbers are quicker to compute
for all rows first, in the order that the table of this number gives.

That has `ORDER_PARTS` parts of one length, a multiple of 16 and more than the rows: the row for
each turn, the turn of each row, and then room for the engine to keep the numbers."""
ORDER_PARTS = 6

_ORDER = attrgetter("order")


def _reach(roots: Iterable[Node], within: int = 0) -> tuple[list[Node], list[Node]]:
    """The nodes under `roots` that depend on the loops `within`, and those just beyond them."""
    inside: set[Node] = set()
    beyond: set[Node] = set()
    found = list(roots)
    for node in found:
        if within and not node.loops & within:
            beyond.add(node)
        elif node not in inside:
            inside.add(node)
            found += node.operands
    return sorted(inside, key=_ORDER), sorted(beyond, key=_ORDER)


def needed_by(roots: Iterable[Node], given: Container[Node] = ()) -> list[Node]:
    """The nodes that must be computed to have the roots, in order, if some are `given`."""
    found = dict.fromkeys(roots)
    for node in (waiting := list(found)):
        new = [] if node in given else [each for each in node.operands if each not in found]
        found |= dict.fromkeys(new)
        waiting += new
    return sorted((node for node in found if node not in given), key=_ORDER)


class GraphBuilder:
    """A maker of nodes, which folds constants and reuses any node that already exists."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Node] = {}
        self._constants: dict[tuple[Type, object], Node] = {}  # by value before rounding
        self.on_ints: Callable[[Node], None] | None = None  # hears of each new operation on ints
        self.on_wide_int: Callable[[Node, int], None] | None = None  # and of a constant that wraps

    @property
    def nodes(self) -> Iterable[Node]:
        """All that it has made, operands first."""
        return self._known.values()

    def node(
        self, op: str, type: Type, operands: tuple[Node, ...] = (), detail: Any = None
    ) -> Node:
        # repr tells 0.0 from -0.0, and makes NaN equal to itself.
        key = (op, type, operands, repr(detail) if op == "constant" else detail)
        if (node := self._known.get(key)) is None:
            varies = op in ("load", "index", "carried", "loop")
            loops = 1 << detail[0] if op == "carried" else 0
            for operand in operands:
                varies |= operand.varies
                loops |= operand.loops
            node = Node(op, type, operands, detail, len(self._known), varies, loops)
            self._known[key] = node
        return node

    def constant(self, value: Any, type: Type) -> Node:
        """`value` is a plain number."""
        key = type, value or repr(value)  # 0.0 equals -0.0
        if (node := self._constants.get(key)) is None:
            node = self._constants[key] = self.node("constant", type, (), narrow(value, type))
            if type == "int" and node.detail != value and self.on_wide_int is not None:
                self.on_wide_int(node, value)
        return node

    def apply(self, op: str, *operands: Node) -> Node:
        key = op, operands
        if (node := self._known.get(key)) is not None:
            return node
        first, last = operands[0], operands[-1]
        type = RESULT_TYPES.get(op, last.type)
        varies, loops = first.varies or last.varies, first.loops | last.loops
        if op == "select":
            if first.op == "constant":
                return operands[1] if first.detail else last
            if operands[1] is last:
                return last
            varies, loops = varies or operands[1].varies, loops | operands[1].loops
        elif last.op == "constant":
            if first.op == "constant":
                values = [operand.detail for operand in operands]
                return self.constant(OPERATIONS[op](*values), type)
            if last.detail in (0, 1):
                if (op, repr(last.detail)) in _IDENTITIES:
                    return first
                if (op, repr(last.detail)) in (("and", "False"), ("or", "True")):
                    return last
        elif first.op == "constant" and op in ("and", "or", "multiply"):
            return self.apply(op, last, first)
        node = self._known[key] = Node(op, type, operands, None, len(self._known), varies, loops)
        if self.on_ints is not None and last.type == "int":
            self.on_ints(node)
        return node

    def loop(
        self, cap: int, start: Sequence[Node], carried: Sequence[Node], following: Sequence[Node]
    ) -> list[Node]:
        inside, captured = _reach(following, within=carried[0].loops)
        body = tuple(node for node in inside if node.op != "carried")
        detail = Loop(cap, tuple(carried), tuple(following), body)
        loop = self.node("loop", "bool", (*start, *captured), detail)
        return [self.node("result", node.type, (loop,), i) for i, node in enumerate(carried)]


_IDENTITIES = {
    ("multiply", "1.0"),
    ("multiply", "1"),
    ("subtract", "0.0"),
    ("add", "0"),
    ("and", "True"),
    ("or", "False"),
}


@dataclass
class Graph:
    """A traced body. For each row: what to store, whether it stays, a flag and its events."""

    stores: Mapping[str, Node]
    keep: Node
    flag: Node
    events: Sequence[Event]
    ordered: Ordered = field(default_factory=dict)
    nodes: list[Node] = field(init=False)  # all that the outputs need, in a valid order

    def __post_init__(self) -> None:
        self.nodes = _reach(self.outputs)[0]

    @property
    def outputs(self) -> list[Node]:
        roots = [*self.stores.values(), self.keep, self.flag]
        for event in self.events:
            roots += [event.when, *event.words]
        return roots

    @property
    def loads(self) -> set[str]:
        return {node.detail for node in self.nodes if node.op == "load"}

    @property
    def tables(self) -> set[int | bytes]:
        """Every table that is read, inside loops too."""
        nodes = list(self.nodes)
        for node in nodes:
            nodes += node.detail.body if node.op == "loop" else ()
        return {node.detail for node in nodes if node.op == "read"}

    @property
    def event_width(self) -> int:
        return max((len(event.words) for event in self.events), default=0)

    def storing(self, names: Iterable[str]) -> Graph:
        """The same graph without the work that only other columns need."""
        stores = {name: self.stores[name] for name in names if name in self.stores}
        if list(stores) == list(self.stores):
            return self
        return Graph(stores, self.keep, self.flag, self.events, self.ordered)

    def __str__(self) -> str:
        names: dict[Node, str] = {}
        lines = list(_describe(self.nodes, names, ""))
        lines += [f"store {column} = {names[node]}" for column, node in self.stores.items()]
        for event in self.events:
            words = ", ".join(names[word] for word in event.words)
            lines.append(f"output ({words}) if {names[event.when]}")
        return "\n".join([*lines, f"flag if {names[self.flag]}", f"keep if {names[self.keep]}"])


def _describe(nodes: Iterable[Node], names: dict[Node, str], indent: str) -> Iterator[str]:
    for node in nodes:
        if node.op == "constant":
            names[node] = f"{node.detail:#.9g}" if node.type == "float" else str(node.detail)
            continue
        name = names.setdefault(node, f"v{len(names)}")
        operands = [names[operand] for operand in node.operands]
        if node.op == "loop":
            loop: Loop = node.detail
            carried = ", ".join(names.setdefault(n, f"v{len(names)}") for n in loop.carried)
            start = ", ".join(operands[: len(loop.carried)])
            yield f"{indent}{name} = loop at most {loop.cap} times from ({carried}) = ({start}):"
            yield from _describe(loop.body, names, indent + "    ")
            yield f"{indent}    next ({', '.join(names[n] for n in loop.following)})"
            continue
        if isinstance(node.detail, bytes):
            operands.append(f"fixed table {crc32(node.detail):08x}")
        elif node.detail is not None:
            operands.append(str(node.detail))
        yield f"{indent}{name}: {node.type} = {node.op}({', '.join(operands)})"
