"""The `native` engine: the graph as machine code for this processor."""

from __future__ import annotations

import numpy as np

from motes.compiler import INT_MAX, Graph, Layout
from motes.engines._codegen import kernel_function
from motes.engines._engine import Engine, KernelSource
from motes.engines._kernel import Batch, Kernel, Output
from motes.engines._storage import COUNT, PENDING, RecordTable, address_of
from motes.lowlevel import machine_code, native_obstacle


class NativeKernel(Kernel):
    """A graph as machine code, which visits a whole batch in one call."""

    def __init__(self, graph: Graph, layout: Layout, appends: bool) -> None:
        self.appends = appends
        self._sites, self._event_words = len(graph.events), graph.event_width + 1
        self._function = machine_code(kernel_function(graph, layout, appends))

    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        if not self._sites:
            flagged = self._function(records.address, batch.address, len(batch.slots), None, 0)
            return Output(np.empty((0, 1), np.int32), True) if flagged else None
        word = PENDING if self.appends else COUNT
        counts = records.ints[word :: records.words.shape[1]]
        capacity = min(sum([counts[slot] for slot in batch.slots]) * self._sites, INT_MAX)
        if not capacity:
            return None
        # Room for the worst case costs little: pages that are never written are never mapped.
        events = np.empty((capacity, self._event_words), np.int32)
        result = self._function(
            records.address, batch.address, len(batch.slots), address_of(events), capacity
        )
        return Output(events[: result >> 1].copy(), bool(result & 1)) if result else None


class NativeEngine(Engine):
    """The engine that compiles graphs to machine code."""

    name = "native"
    library = "llvmlite"
    compiles_drawing = True

    def obstacle(self) -> Exception | None:
        return native_obstacle()

    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        return NativeKernel(source.graph.storing(layout), layout, appends)
