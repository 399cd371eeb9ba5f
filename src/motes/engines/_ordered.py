"""How compiled code takes the advice in `Graph.ordered`.

Rows lie in the order of birth, which has nothing to do with where they are. So eight rows that walk
a large tree side by side go eight ways, miss the cache, and wait for the longest walk. Neighbours
take nearly the same one. `ordered_function` therefore does only that part of the graph, for all
rows in the order of the tree, and the kernel proper looks the results up.
"""

from __future__ import annotations

from motes.compiler import ORDER_PARTS, Graph, Layout, Node, needed_by
from motes.engines._lowering import WORDS, Lowering, from_words, to_words
from motes.engines._storage import RECORD, RECORD_WORDS
from motes.lowlevel import I32, I64, LANES, POINTER, SIZE, Expr, Function

_ROOM = ORDER_PARTS - 2  # for the numbers of one table


def _table_of(record: Expr, table: int) -> tuple[Expr, Expr]:
    """Its address and its length."""
    entry = RECORD.get(record, "tables").at(2 * table, I64)
    return entry.load(POINTER), entry.at(1, I64).load(I32)


class OrderedValues(dict[Node, tuple[int, int]]):
    """The nodes that `ordered_function` computes, each with its table and its part of that."""

    def __init__(self, graph: Graph, appends: bool) -> None:
        self.nodes = graph.nodes  # those that the kernel proper needs
        if appends or not graph.ordered:
            return
        present = set(graph.nodes)
        for table, hinted in graph.ordered.items():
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
