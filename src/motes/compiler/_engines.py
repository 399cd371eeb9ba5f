"""Choosing an engine, and making its kernels."""

from __future__ import annotations

import functools
from typing import Literal

from motes.compiler import _jit
from motes.compiler._errors import warn
from motes.compiler._graph import Graph
from motes.compiler._kernel import Kernel
from motes.compiler._rows import Layout

Engine = Literal["native", "numpy", "python"]


@functools.cache
def _best_engine() -> Engine:
    obstacle = _jit.obstacle()
    if obstacle is None:
        return "native"
    if not (isinstance(obstacle, ModuleNotFoundError) and obstacle.name == "llvmlite"):
        warn(
            f"llvmlite is installed but cannot run code here ({obstacle}); "
            "motes is using its slower numpy engine"
        )
    return "numpy"


def choose_engine(name: Engine | Literal["auto"]) -> Engine:
    if name == "auto":
        return _best_engine()
    if name == "native" and (obstacle := _jit.obstacle()) is not None:
        raise RuntimeError(
            f"the native engine needs a working llvmlite ({obstacle}); "
            'install it, or use engine="auto"'
        ) from obstacle
    return name


def compile_graph(engine: Engine, graph: Graph, layout: Layout, appends: bool) -> Kernel:
    """A kernel of one of the two engines that run graphs."""
    if engine == "native":
        from motes.compiler._native import NativeKernel

        return NativeKernel(graph, layout, appends)
    from motes.compiler._numpy import NumpyKernel

    return NumpyKernel(graph, appends)
