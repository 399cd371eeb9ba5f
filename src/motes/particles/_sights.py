"""What a kernel is shown of other particles.

A kernel overwrites the rows that it visits, so it reads other particles from copies. Tracing notes
each way in which it looks for them, a `Query`, and the columns that it reads of those that it
finds. Before the kernel runs, the simulation builds each query's index and copies those columns.

The `python` engine has no trace, so there the same is done as each is first asked for.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

from numpy.typing import NDArray

from motes import outside, spatial
from motes.compiler import OPERATIONS, Node, Traced, Type, Visit, located, narrow
from motes.engines import ColumnStore
from motes.params import Link, Linkable, Peer

Table = int | NDArray[Any]

Reference = tuple[Literal["link", "peer", "emitter"], Any]
"""Another emitter: by its number among the links, by the table that holds it, or itself."""

Formula = tuple[Any, ...]
"""A number that is the same for all particles: an operation, a type, a detail and operands."""


class Query(NamedTuple):
    """A way to look for other particles."""

    way: Literal["ids", "tree", "nearby", "touching", "groups"]
    of: tuple[Reference, ...] = ()  # in place of its own emitter; for "touching", as well as that
    radius: Formula | float = 0.0  # for "groups", the seconds by which all are moved on
    limit: int = 0
    weight: str = ""  # for "groups", its column


class Column(NamedTuple):
    """A column to copy."""

    name: str
    type: Type
    default: Any  # for an emitter that does not store it


class Sight(Protocol):
    """The answer to a query, as a kernel reads it."""

    @property
    def tables(self) -> Sequence[Table]:
        """The two that its index has."""

    def place_of(self, column: Column) -> tuple[Table, int]:
        """The copy that has a column, and its word there."""


class Sights(Protocol):
    """All that one kernel is shown."""

    def sight(self, query: Query) -> Sight: ...
    def columns_of(self, reference: Reference) -> Any:
        """The `Columns` of another emitter."""


def read_column(visit: Visit, sight: Sight, column: Column, slot: Any) -> Any:
    table, word = sight.place_of(column)
    return visit.read(table, slot * spatial.WIDTH + word, column.type)


def reference_to(visit: Visit, emitter: Any, where: str) -> Reference:
    emitter = outside.real_object(emitter)
    if isinstance(emitter, Link):
        return "link", emitter.number
    if isinstance(emitter, Peer):
        return "peer", emitter.table
    if isinstance(emitter, Linkable):
        return "emitter", emitter
    problem = (
        f"{where} takes an Emitter, not {emitter!r}. "
        "Name one of your own, or declare `other = Param(type=Emitter)` and pass self.other"
    )
    raise visit.refuse(located(problem))


def formula_for(number: Any) -> Formula | float | None:
    """None if it may differ from particle to particle."""

    def formula(node: Node) -> Formula:
        return node.op, node.type, node.detail, *map(formula, node.operands)

    if not isinstance(number, Traced):
        return float(number)
    return None if number._node.varies else formula(number._node)


def value_of(formula: Formula, store: ColumnStore) -> Any:
    """What a kernel would make of it, for this store and at this moment."""
    op, type, detail, *parts = formula
    operands = [value_of(part, store) for part in parts]
    if op == "constant":
        return detail
    word: Any
    if op == "input":
        word = store.inputs[detail]
    elif op == "signal":
        word = store.ints[detail]
    elif op == "read":
        table = store.tables[detail].data if isinstance(detail, int) else memoryview(detail)
        words = table.cast("B").cast("i")
        word = words[min(max(operands[0], 0), len(words) - 1)]
    else:
        return narrow(OPERATIONS[op](*operands), type)
    return OPERATIONS["from_bits"](int(word)) if type == "float" else narrow(word, type)
