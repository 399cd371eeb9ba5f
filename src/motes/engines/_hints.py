"""How compiled code takes a graph's `Hints`. Both keep it from waiting for memory.

Rows lie in the order of birth, which has nothing to do with where they are. So reads of a large
table by position miss the cache, and a vector has nothing else to do in the meantime.

- For a few reads, `Lookahead` works out where they will be one vector early, and asks for those
  lines. The rest of the present vector hides the wait.
- A long walk through a tree cannot be foreseen. But neighbours take nearly the same one, so
  `ordered_function` does only that part of the graph, for all rows in the order of the tree. The
  kernel proper then looks the results up.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from motes.compiler import ORDER_PARTS, Graph, Layout, Node, needed_by
from motes.engines._lowering import WORDS, Lowering, from_words, to_words
from motes.engines._storage import RECORD, RECORD_WORDS
from motes.lowlevel import I32, I64, IN_BROWSER, LANES, POINTER, SIZE, Expr, Function, Variable

_LARGE = 1 << 16  # words; a smaller table stays in the cache
_ROOM = ORDER_PARTS - 2  # for the numbers of one table


def _table_of(record: Expr, table: int) -> tuple[Expr, Expr]:
    """Its address and its length."""
    entry = RECORD.get(record, "tables").at(2 * table, I64)
    return entry.load(POINTER), entry.at(1, I64).load(I32)


class OrderedValues(dict[Node, tuple[int, int]]):
    """The nodes that `ordered_function` computes, each with its table and its part of that."""

    def __init__(self, graph: Graph, appends: bool) -> None:
        self.nodes = graph.nodes  # those that the kernel proper needs
        if appends or not graph.hints.ordered:
            return
        present = set(graph.nodes)
        for table, hinted in graph.hints.ordered.items():
            used = [node for node in dict.fromkeys(hinted) if node in present and node.varies]
            if len(used) <= _ROOM:
                self.update({node: (table, part) for part, node in enumerate(used, 2)})
        self.nodes = [*self, *needed_by(graph.outputs, given=self)]

    def value_of(self, node: Node, record: Expr, rows: Expr) -> Expr:
        table, part = self[node]
        words, size = _table_of(record, table)
        length = size // ORDER_PARTS
        turns = words.at(length, I32).take(rows.min(length - 1).max(0))
        return from_words(words.at(length * part, I32).take(turns), node.type)


def ordered_function(graph: Graph, layout: Layout) -> Function:
    """It is called as a kernel is, but a part of a store stands for turns rather than rows."""
    code = Function(SIZE, POINTER, POINTER, I32, POINTER, I32)
    records, slots, slot_count, *_ = code.arguments
    wanted = OrderedValues(graph, appends=False)
    with code.loop(0, slot_count) as number:
        record = records.at(slots.at(number, I32).load(I32).to(SIZE) * RECORD_WORDS, I32)
        with code.when(RECORD.get(record, "count") > 0):
            for table in dict.fromkeys(table for table, _ in wanted.values()):
                parts = {node: part for node, (own, part) in wanted.items() if own == table}
                _compute_in_order(record, layout, table, parts)
    return code


def _compute_in_order(record: Expr, layout: Layout, table: int, parts: dict[Node, int]) -> None:
    code, nodes = record.code, needed_by(parts)
    lowering = Lowering(record, *RECORD.read(record, "inputs", "tables"))
    lowering.lower((node for node in nodes if not node.varies), code.constant(WORDS, -1))
    start, count, pending, stride = RECORD.read(record, "start", "count", "pending", "stride")
    first, (words, size) = (-1 - pending).max(0), _table_of(record, table)
    origin, length = RECORD.get(record, "columns").at(start - first, I32), size // ORDER_PARTS
    # Each vector of turns is done by the part that its first lies in.
    with code.loop(first + (LANES - 1) & -LANES, (first + count).min(length), LANES) as turn:
        rows = words.at(turn, I32).load(WORDS)
        for node in filter(lambda node: node.varies, nodes):
            if node.op == "load":
                column = origin.at(stride.to(SIZE) * list(layout).index(node.detail), I32)
                lowering.values[node] = from_words(column.take(rows), node.type)
            elif node.op == "index":
                lowering.values[node] = rows
            else:
                lowering.lower([node], code.constant(WORDS, -1))
        for node, part in parts.items():
            words.at(length * part + turn, I32).store(to_words(lowering.values[node], node.type))


class Lookahead:
    """The part of a graph that leads to its scattered reads, which runs a vector ahead of the rest.

    Making one writes the code for a store's first vector.
    """

    def __init__(
        self,
        graph: Graph,
        nodes: list[Node],
        lowering: Lowering,
        record: Expr,
        compute: Callable[[Iterable[Node], int], object],
    ) -> None:
        """`compute` lowers some of the `nodes`, for the vector so many rows on."""
        self._values, self._record, self._compute = lowering.values, record, compute
        self._reads = _foreseeable_reads(nodes, graph.hints.scattered)
        self._early = [n for n in needed_by(read.operands[0] for read in self._reads) if n.varies]
        done = {node for node in self._early if node.operands}  # a column is simply loaded again
        self._late = [node for node in nodes if node not in done]
        self._carried: dict[Node, Variable] = {}
        if self._reads:
            compute(self._early, 0)
            used = {*graph.outputs, *(operand for node in self._late for operand in node.operands)}
            self._carried = {n: Variable(self._values[n]) for n in self._early if n in done & used}

    def advance(self) -> list[Node]:
        """Write the early part for the next vector. Returns what is left to do for this one."""
        if self._reads:
            present = {node: variable.get() for node, variable in self._carried.items()}
            self._compute(self._early, LANES)
            for read in self._reads:
                words, size = _table_of(self._record, read.detail)
                with words.code.when(size > _LARGE):
                    for lane in range(LANES):
                        words.at(self._values[read.operands[0]].lane(lane), I32).prefetch()
            for node, variable in self._carried.items():
                variable.set(self._values[node])
            self._values.update(present)
        return self._late


def _foreseeable_reads(nodes: list[Node], tables: set[int]) -> list[Node]:
    """Those whose index waits for no loop, and for no other such read."""
    reads: list[Node] = []
    slow: set[Node] = set()
    for node in nodes if tables and not IN_BROWSER else ():  # which has no way to ask
        if node.op in ("loop", "result") or not slow.isdisjoint(node.operands):
            slow.add(node)
        elif node.op == "read" and node.varies and node.detail in tables:
            slow.add(node)
            reads.append(node)
    return reads
