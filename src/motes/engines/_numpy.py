"""The `numpy` engine: evaluates the graph an operation at a time, in chunks that stay in cache."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import INT_MAX, INT_MIN, STORED_AS, Graph, Layout, Loop, Node, Type
from motes.engines._engine import Engine, KernelSource
from motes.engines._kernel import InterpretedKernel, Kernel, VisitResult
from motes.engines._storage import ColumnStore

CHUNK = 16384

Values = dict[Node, Any]
"""An array for each node that varies, and a single NumPy value for each that does not."""

_DTYPES: dict[Type, Any] = {"float": np.float32, "int": np.int32, "bool": np.bool_}


def _truncate(x: Any) -> Any:
    if abs(x).max() < INT_MAX:
        return x.astype(np.int32)
    exact = np.asarray(x, np.float64).clip(INT_MIN, INT_MAX)
    return np.where(x == x, exact, 0).astype(np.int32)[()]


def _select(condition: Any, a: Any, b: Any) -> Any:
    return np.where(condition, a, b) if condition.ndim else a if condition else b


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "less": operator.lt,
    "at_most": operator.le,
    "equal": operator.eq,
    "select": _select,
    "divide": operator.truediv,
    "abs": abs,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "truncate": _truncate,
    "to_bits": lambda x: x.view(np.int32),
    "floor_divide": lambda a, b: (a.astype(np.int64) // b).astype(np.int32),
    "shift_left": lambda a, n: a << (n & 31),
    "shift_right": lambda a, n: a >> (n & 31),
    "shift_right_unsigned": lambda a, n: (a.view(np.uint32) >> (n & 31).view(np.uint32)).view(
        np.int32
    ),
    "to_float": lambda x: x.astype(np.float32),
    "from_bits": lambda bits: bits.view(np.float32),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


def _typed(words: Any, type: Type) -> Any:
    return words != 0 if type == "bool" else words.view(_DTYPES[type])


def _with_last_uses(
    nodes: Sequence[Node], outputs: Iterable[Node]
) -> list[tuple[Node, list[Node]]]:
    """Each node with those that nothing needs after it; freeing them keeps the cache warm."""
    needed, steps = set(outputs), []
    for node in reversed(nodes):
        finished = [n for n in set(node.operands) if n.varies and n not in needed]
        needed.update(finished)
        steps.append((node, finished))
    return steps[::-1]


class NumpyKernel(InterpretedKernel):
    """A graph, sorted by how often each node must be evaluated."""

    def __init__(self, graph: Graph, appends: bool) -> None:
        self._graph, self.appends = graph, appends
        outputs = [*graph.stores.values(), graph.keep, graph.flag]
        outputs += [node for event in graph.events for node in (event.when, *event.words)]
        changing: dict[Node, None] = {}  # from run to run, even while the inputs stay the same
        for node in graph.nodes:
            if node.op in ("signal", "read") or any(n in changing for n in node.operands):
                changing[node] = None
        self._settled = [n for n in graph.nodes if not n.varies and n not in changing]
        self._uniform = [n for n in changing if not n.varies]
        self._settled_values: dict[int, tuple[bytes, Values]] = {}  # by slot
        self._varying = _with_last_uses([n for n in graph.nodes if n.varies], outputs)

    def visit(self, store: ColumnStore, first: int, count: int) -> VisitResult:
        graph, end, to = self._graph, first + count, first
        events: list[NDArray[np.int32]] = []
        flagged, skipped = False, 0
        with np.errstate(all="ignore"):
            uniform = self._uniform_values(store)
            for start in range(first, end, CHUNK):
                chunk = store.words[:, start : min(start + CHUNK, end)]
                values = self._compute(dict(uniform), store, chunk, start - first)
                flagged |= bool(values[graph.flag].any())
                events += self._events(values, chunk.shape[1])
                keep = np.broadcast_to(values[graph.keep], chunk.shape[1])
                self._write(values, store, chunk)
                kept = int(np.count_nonzero(keep))
                removed = len(keep) - kept
                if to == start == first + skipped and not self.appends and keep[removed:].all():
                    skipped += removed  # only the oldest went, so nothing needs to move
                    to += removed
                elif removed or to != start:
                    for target, source in zip(store.words, chunk, strict=True):
                        target[to : to + kept] = source[keep] if removed else source
                to += kept
        return VisitResult(to - first - skipped, events, flagged, skipped)

    def _uniform_values(self, store: ColumnStore) -> Values:
        inputs, settled = self._settled_values.get(store.slot, (None, {}))
        if inputs != store.inputs.tobytes():
            settled = {}
            for node in self._settled:  # NumPy takes an array without axes faster than a scalar
                settled[node] = np.asarray(_evaluate(node, settled, store, 0))
            self._settled_values[store.slot] = store.inputs.tobytes(), settled
        values = dict(settled)
        for node in self._uniform:
            values[node] = _evaluate(node, values, store, 0)
        return values

    def _write(self, values: Values, store: ColumnStore, chunk: NDArray[np.int32]) -> None:
        # A value may be a view of a column, which must be copied before that is written.
        results = {
            column: value.copy() if (value := values[node]).base is not None else value
            for column, node in self._graph.stores.items()
        }
        for column, result in results.items():
            chunk[store.index[column]].view(STORED_AS[store.layout[column]])[:] = result

    def _compute(
        self, values: Values, store: ColumnStore, chunk: NDArray[np.int32], done: int
    ) -> Values:
        size = chunk.shape[1]
        value_of = values.__getitem__
        for node, finished in self._varying:
            if operation := _OPERATIONS.get(node.op):
                values[node] = operation(*map(value_of, node.operands))
            elif node.op == "load":
                values[node] = _typed(chunk[store.index[node.detail]], node.type)
            elif node.op == "index":
                values[node] = np.arange(done, done + size, dtype=np.int32)
            else:
                values[node] = _evaluate(node, values, store, size)
            for operand in finished:
                del values[operand]
        return values

    def _events(self, values: Values, size: int) -> list[NDArray[np.int32]]:
        sources, records = [], []
        for event in self._graph.events:
            if values[event.when].any():
                sources.append(np.flatnonzero(np.broadcast_to(values[event.when], size)))
                records.append(np.zeros((len(sources[-1]), self._graph.event_width), np.int32))
                for position, word in enumerate(event.words):
                    records[-1][:, position] = _pick(values[word], sources[-1])
        if not records:
            return []
        return [np.concatenate(records)[np.argsort(np.concatenate(sources), kind="stable")]]


def _pick(value: Any, lanes: NDArray[np.intp]) -> Any:
    return value[lanes] if value.ndim else value


def _evaluate(node: Node, values: Values, store: ColumnStore, size: int) -> Any:
    operands = [values[operand] for operand in node.operands]
    if operation := _OPERATIONS.get(node.op):
        return operation(*operands)
    match node.op:
        case "constant":
            return _DTYPES[node.type](node.detail)
        case "input":
            return _typed(store.inputs[node.detail], node.type)
        case "signal":
            return _typed(np.int32(store.ints[node.detail]), node.type)
        case "read":
            fixed = isinstance(node.detail, bytes)
            table = np.frombuffer(node.detail, np.int32) if fixed else store.tables[node.detail]
            return _typed(table.take(operands[0], mode="clip"), node.type)
        case "result":
            return operands[0][node.detail]
    return _run_loop(node, operands, store, size)


def _run_loop(node: Node, operands: list[Any], store: ColumnStore, size: int) -> list[Any]:
    """Rows leave the arrays as they finish, so the work follows the rows that still run."""
    loop: Loop = node.detail
    variables = len(loop.carried)
    values = dict(zip((*loop.carried, *node.operands[variables:]), operands, strict=True))
    outer = list(values)
    results = [np.empty(size, _DTYPES[variable.type]) for variable in loop.carried]
    lanes = np.arange(size)
    for _ in range(loop.cap):
        going = np.broadcast_to(values[loop.carried[0]], len(lanes))
        if not going.any():
            break
        if not going.all():
            finished, running = np.flatnonzero(~going), np.flatnonzero(going)
            for result, variable in zip(results, loop.carried, strict=True):
                result[lanes[finished]] = _pick(values[variable], finished)
            lanes, values = lanes[running], {n: _pick(values[n], running) for n in outer}
        for inner in loop.body:
            values[inner] = _evaluate(inner, values, store, len(lanes))
        values.update(zip(loop.carried, [values[n] for n in loop.following], strict=True))
    for result, variable in zip(results, loop.carried, strict=True):
        result[lanes] = values[variable]
    return results


class NumpyEngine(Engine):
    """The engine that evaluates graphs with NumPy."""

    name = "numpy"

    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        return NumpyKernel(source.graph.storing(layout), appends)
