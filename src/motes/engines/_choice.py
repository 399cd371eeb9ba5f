"""The table of engines, and choosing one by its name."""

from __future__ import annotations

import functools

from motes._spelling import suggest
from motes.compiler import warn
from motes.engines._compiled import NativeEngine
from motes.engines._engine import Engine
from motes.engines._numpy import NumpyEngine
from motes.engines._python import PythonEngine
from motes.engines._wasm import WasmEngine

ENGINES: tuple[Engine, ...] = (NativeEngine(), WasmEngine(), NumpyEngine(), PythonEngine())
"""Fastest first."""


@functools.cache
def _fastest() -> Engine:
    usable = next(engine for engine in ENGINES if engine.obstacle() is None)
    for engine in ENGINES[: ENGINES.index(usable)]:
        obstacle = engine.obstacle()
        absent = isinstance(obstacle, ModuleNotFoundError) and obstacle.name == engine.library
        if obstacle is not None and not absent:
            warn(f"{engine.complaint(obstacle)}; motes is using its slower {usable.name} engine")
    return usable


def choose_engine(name: str) -> Engine:
    """The engine of that name, or for "auto" the fastest that can run here."""
    if name == "auto":
        return _fastest()
    names = [engine.name for engine in ENGINES]
    if name not in names:
        raise ValueError(f"engine cannot be {name!r}{suggest(str(name), ['auto', *names])}")
    engine = ENGINES[names.index(name)]
    if (obstacle := engine.obstacle()) is not None:
        raise RuntimeError(engine.refusal(obstacle)) from obstacle
    return engine
