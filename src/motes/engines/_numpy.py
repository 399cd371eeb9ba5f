"""The `numpy` engine: evaluates the graph an operation at a time, in chunks that stay in cache.

An operation costs about as much for one row as for a thousand. So a large store is visited in
place, a chunk at a time, while small ones are copied side by side and visited as one chunk.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import STORED_AS, Graph, Layout, Node
from motes.engines._engine import Engine, KernelSource
from motes.engines._kernel import (
    Batch,
    InterpretedKernel,
    Kernel,
    Output,
    VisitResult,
    joined_outputs,
    led_by,
)
from motes.engines._numpy_data import OneStore, SeveralStores, StoreData
from motes.engines._numpy_nodes import OPERATIONS, Values, evaluate, pick, typed
from motes.engines._storage import (
    COUNT,
    FLAG,
    PADDING,
    PENDING,
    SERIAL,
    START,
    STRIDE,
    ColumnStore,
    RecordTable,
)

CHUNK = 16384
_SMALL_STORE = 4096  # rows; to copy more would cost what their sharing a chunk saves
_FITS_CACHE = 512  # rows, for which every node's array can be kept
_MOST_SETTLED = 256
_NO_EVENTS: tuple[NDArray[np.intp], NDArray[np.int32]] = (
    np.empty(0, np.intp),
    np.empty((0, 0), np.int32),
)


class NumpyKernel(InterpretedKernel):
    """A graph, sorted by how often each node must be evaluated."""

    def __init__(self, graph: Graph, appends: bool) -> None:
        self._graph, self.appends = graph, appends
        self._settled: list[Node] = []  # the same for all rows, for as long as the inputs are
        self._uniform: list[Node] = []  # the same for all of a store's rows in one run
        self._varying: list[Node] = []
        changing: set[Node] = set()
        for node in graph.nodes:
            if node.varies:
                self._varying.append(node)
            elif node.op in ("signal", "read") or not changing.isdisjoint(node.operands):
                changing.add(node)
                self._uniform.append(node)
            else:
                self._settled.append(node)
        self._settled_values: dict[bytes, Values] = {}  # by inputs
        self._last_uses: dict[Node, list[Node]] = {}  # filled when first needed

    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        if len(batch.slots) == 1:
            return self.run_alone(records, batch.slots[0])
        counts = records.words[batch.array, PENDING if self.appends else COUNT]
        outputs = [
            self._run_together(records, slots)
            if len(slots) > 1
            else self.run_alone(records, int(slots[0]))
            for slots in _groups(batch.array[counts > 0], counts[counts > 0])
        ]
        return joined_outputs(outputs)

    @np.errstate(all="ignore")
    def visit(self, store: ColumnStore, first: int, count: int) -> VisitResult:
        graph, end, to, data = self._graph, first + count, first, OneStore(store)
        events: list[NDArray[np.int32]] = []
        flagged, skipped = False, 0
        uniform = self._uniform_values(data)
        for start in range(first, end, CHUNK):
            chunk = store.words[:, start : min(start + CHUNK, end)]
            size = chunk.shape[1]
            index = np.arange(start - first, start - first + size, dtype=np.int32)
            values = self._compute(dict(uniform), data, store, chunk, index)
            flagged |= bool(values[graph.flag].any())
            if len(words := self._events(values, size)[1]):
                events.append(words)
            keep = _for_each_row(values[graph.keep], size)
            self._write(values, store, chunk)
            kept = int(np.count_nonzero(keep))
            removed = size - kept
            if to == start == first + skipped and not self.appends and keep[removed:].all():
                skipped += removed  # only the oldest went, so nothing needs to move
                to += removed
            elif removed or to != start:
                for target, source in zip(store.words, chunk, strict=True):
                    target[to : to + kept] = source[keep] if removed else source
            to += kept
        return VisitResult(to - first - skipped, events, flagged, skipped)

    @np.errstate(all="ignore")
    def _run_together(self, records: RecordTable, slots: NDArray[np.int32]) -> Output | None:
        """Visit some stores' rows as one chunk. Python does as little as it can for each store."""
        graph, words = self._graph, records.words[slots]
        stores: list[Any] = [records.stores[slot] for slot in slots.tolist()]
        settled = words[:, COUNT] * self.appends
        firsts, counts = words[:, START] + settled, words[:, PENDING if self.appends else COUNT]
        assert (firsts + counts + PADDING <= words[:, STRIDE]).all()
        spans = zip(stores, firsts.tolist(), (firsts + counts).tolist(), strict=True)
        parts = [store.words[:, first:end] for store, first, end in spans]
        chunk, edges = np.concatenate(parts, axis=1), np.concatenate([[0], counts.cumsum()])
        data, size = SeveralStores(stores, words, counts), chunk.shape[1]

        index = (np.arange(size) - edges.take(data.owners)).astype(np.int32)
        values = self._compute(self._uniform_values(data), data, stores[0], chunk, index)
        flagged = data.owners[_for_each_row(values[graph.flag], size)]
        sources, events = self._events(values, size)
        kept = np.flatnonzero(_for_each_row(values[graph.keep], size))
        self._write(values, stores[0], chunk)

        if len(kept) < size:
            chunk, edges = chunk.take(kept, axis=1), kept.searchsorted(edges)
        for part, (first, end) in zip(parts, pairwise(edges.tolist()), strict=True):
            part[:, : end - first] = chunk[:, first:end]
        words[:, COUNT] = settled + np.diff(edges)
        if self.appends:
            words[:, SERIAL] += counts
            words[:, PENDING] = 0
        words[flagged, FLAG] = 1
        records.words[slots] = words
        if len(events) or len(flagged):
            return Output(led_by(slots[data.owners[sources]], events), bool(len(flagged)))
        return None

    def _uniform_values(self, data: StoreData) -> Values:
        inputs = data.shared_inputs
        if inputs is None or (settled := self._settled_values.get(inputs)) is None:
            settled = {}
            for node in self._settled:  # NumPy takes an array without axes faster than a scalar
                settled[node] = np.asarray(evaluate(node, settled, data, 0))
            if len(self._settled_values) >= _MOST_SETTLED:
                self._settled_values.clear()
            if inputs is not None:
                self._settled_values[inputs] = settled
        values = dict(settled)
        for node in self._uniform:
            values[node] = evaluate(node, values, data, 0)
        return values

    def _compute(
        self,
        values: Values,
        data: StoreData,
        store: ColumnStore,
        chunk: NDArray[np.int32],
        index: NDArray[np.int32],
    ) -> Values:
        """Add the nodes that vary. `chunk` has the columns of `store`."""
        value_of, operation_of = values.__getitem__, OPERATIONS.get
        finished = self._finished_after() if len(index) > _FITS_CACHE else None
        for node in self._varying:
            if operation := operation_of(node.op):
                values[node] = operation(*map(value_of, node.operands))
            elif node.op == "load":
                values[node] = typed(chunk[store.index[node.detail]], node.type)
            elif node.op == "index":
                values[node] = index
            else:
                values[node] = evaluate(node, values, data, len(index))
            if finished:
                for operand in finished[node]:
                    del values[operand]
        return values

    def _finished_after(self) -> dict[Node, list[Node]]:
        """For each node, those that nothing needs after it. Freeing them keeps the cache warm."""
        if not self._last_uses:
            graph, last_uses = self._graph, {}
            needed = {*graph.stores.values(), graph.keep, graph.flag}
            needed.update(node for event in graph.events for node in (event.when, *event.words))
            for node in reversed(self._varying):
                last_uses[node] = [n for n in set(node.operands) if n.varies and n not in needed]
                needed.update(last_uses[node])
            self._last_uses = last_uses
        return self._last_uses

    def _write(self, values: Values, store: ColumnStore, chunk: NDArray[np.int32]) -> None:
        # A value may be a view of a column, which must be copied before that is written.
        results = {
            column: value.copy() if (value := values[node]).base is not None else value
            for column, node in self._graph.stores.items()
        }
        for column, result in results.items():
            chunk[store.index[column]].view(STORED_AS[store.layout[column]])[:] = result

    def _events(self, values: Values, size: int) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """The row that each event comes from, in order, and the events' words."""
        sources, records = [], []
        for event in self._graph.events:
            if values[event.when].any():
                sources.append(np.flatnonzero(_for_each_row(values[event.when], size)))
                records.append(np.zeros((len(sources[-1]), self._graph.event_width), np.int32))
                for position, word in enumerate(event.words):
                    records[-1][:, position] = pick(values[word], sources[-1])
        if not records:
            return _NO_EVENTS
        rows = np.concatenate(sources)
        order = np.argsort(rows, kind="stable")
        return rows[order], np.concatenate(records)[order]


def _for_each_row(value: NDArray[np.bool_], size: int) -> NDArray[np.bool_]:
    return value if value.ndim else np.full(size, value)


def _groups(slots: NDArray[np.int32], counts: NDArray[np.int32]) -> list[NDArray[np.int32]]:
    """Split slots into large stores, each alone, and runs of small ones of about a chunk."""
    large, chunks = counts > _SMALL_STORE, counts.cumsum() // CHUNK
    cuts = np.flatnonzero(large[1:] | large[:-1] | (chunks[1:] != chunks[:-1])) + 1
    return np.split(slots, cuts) if len(slots) else []


class NumpyEngine(Engine):
    """The engine that evaluates graphs with NumPy."""

    name = "numpy"

    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        return NumpyKernel(source.graph.storing(layout), appends)
