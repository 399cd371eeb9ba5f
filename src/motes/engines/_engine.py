"""What an engine is."""

from __future__ import annotations

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal

from motes.compiler import Body, Graph, Layout, trace
from motes.engines._kernel import Kernel
from motes.engines._storage import ColumnStore, RecordTable
from motes.lowlevel import noted

EngineName = Literal["native", "wasm", "numpy", "python"]


class KernelSource:
    """The makings of a kernel: a body, and the graph that tracing it gives."""

    def __init__(
        self, body: Body, trace: Callable[[Body], Graph] = trace, fingerprint: str | None = None
    ) -> None:
        """Give a `fingerprint` only if that and motes' source code decide the graph."""
        self.body, self._trace, self.fingerprint = body, trace, fingerprint
        self._graph: Graph | None = None

    @property
    def graph(self) -> Graph:
        if self._graph is None:  # `cached_property` has a lock, which a forked child would inherit
            self._graph = self._trace(self.body)
        return self._graph

    def fact(self, name: str, find: Callable[[], Any]) -> Any:
        """Something about the graph, as JSON's types. With a fingerprint it is found only once."""
        return find() if self.fingerprint is None else noted(f"{self.fingerprint} {name}", find)


class Engine(ABC):
    """A way to run kernels, which also provides the memory that they work on."""

    name: ClassVar[EngineName]
    library: ClassVar[str] = "numpy"  # the package that it needs
    traces: ClassVar[bool] = True  # whether it runs a body's graph, rather than the body itself
    runs_ir: ClassVar[bool] = False  # whether drawing, indexes and grids may generate code too

    def obstacle(self) -> Exception | None:
        """What keeps it from running here: a `ModuleNotFoundError` if a library is just absent."""
        return None

    def complaint(self, obstacle: Exception) -> str:
        """The start of the warning for when "auto" has to pass it over."""
        return f"{self.library} is installed but cannot run code here ({obstacle})"

    def refusal(self, obstacle: Exception) -> str:
        """The error for when it is asked for by name."""
        return (
            f"the {self.name} engine needs a working {self.library} ({obstacle}); "
            'install it, or use engine="auto"'
        )

    def prepare(self) -> None:  # noqa: B027 (most engines need nothing)
        """Get ready whatever every kernel needs, as a world is made."""

    @abstractmethod
    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        """A kernel for stores of this layout."""

    def new_records(self, type: type[ctypes.Structure]) -> RecordTable:
        return RecordTable(type)

    def new_store(self, layout: Layout, records: RecordTable) -> ColumnStore:
        return ColumnStore(layout, records)
