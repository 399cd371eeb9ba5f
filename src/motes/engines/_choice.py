"""The table of engines, and choosing one by its name."""

from __future__ import annotations

import functools

from motes._spelling import suggest
from motes.compiler import warn
from motes.engines._compiled import NativeEngine
from motes.engines._engine import Engine
from motes.engines._numpy import NumpyEngine
from motes.engines._python import PythonEngine

ENGINES: tuple[Engine, ...] = (NativeEngine(), NumpyEngine(), PythonEngine())
"""Fastest first."""


@functools.cache
def _fastest() -> Engine:
    usable = next(engine for engine in ENGINES if engine.obstacle() is None)
    for engine in ENGINES[: ENGINES.index(usable)]:
        obstacle = engine.obstacle()
        if not (isinstance(obstacle, ModuleNotFoundError) and obstacle.name == engine.library):
            warn(
                f"{engine.library} is installed but cannot run code here ({obstacle}); "
                f"motes is using its slower {usable.name} engine"
            )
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
        raise RuntimeError(
            f"the {name} engine needs a working {engine.library} ({obstacle}); "
            'install it, or use engine="auto"'
        ) from obstacle
    return engine
