"""What an engine is."""

from __future__ import annotations

import ctypes
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Literal

from motes.compiler import Body, Graph, Layout, trace
from motes.engines._kernel import Kernel
from motes.engines._storage import ColumnStore, RecordTable

EngineName = Literal["native", "numpy", "python"]


class KernelSource:
    """The makings of a kernel: a body, and the graph that tracing it gives."""

    def __init__(self, body: Body, trace: Callable[[Body], Graph] = trace) -> None:
        self.body, self._trace = body, trace

    @functools.cached_property
    def graph(self) -> Graph:
        return self._trace(self.body)


class Engine(ABC):
    """A way to run kernels, which also provides the memory that they work on."""

    name: ClassVar[EngineName]
    library: ClassVar[str] = "numpy"  # the package that it needs
    traces: ClassVar[bool] = True  # whether it runs a body's graph, rather than the body itself
    compiles_drawing: ClassVar[bool] = False  # whether renderers may generate code too

    def obstacle(self) -> Exception | None:
        """What keeps it from running here: a `ModuleNotFoundError` if a library is just absent."""
        return None

    @abstractmethod
    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        """A kernel for stores of this layout."""

    def new_records(self, type: type[ctypes.Structure]) -> RecordTable:
        return RecordTable(type)

    def new_store(self, layout: Layout, records: RecordTable) -> ColumnStore:
        return ColumnStore(layout, records)
