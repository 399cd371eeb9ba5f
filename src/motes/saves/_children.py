"""Sub-emitters that methods refer to without a Param, as through a global.

After loading, such a method still names the game's own emitter, and not the loaded one. The two
are matched by the order in which tracing meets them.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from motes.engines import choose_engine
from motes.particles import KernelCache, KernelSet, Settings
from motes.simulation import Emitter


def captured_by(settings: Settings, kernels: KernelSet, cache: KernelCache) -> list[Emitter]:
    """In the order of tracing, even on an engine that only finds them as it runs."""
    if not kernels.engine.traces:
        with suppress(TypeError):  # that engine also runs what cannot be traced
            return (
                KernelCache(choose_engine("numpy"), cache.child_for).kernels_for(settings).captured
            )
    return kernels.captured


class LoadedChildren:
    """For each emitter that a method names, the loaded one that takes its place."""

    def __init__(self) -> None:
        self._loaded: dict[Emitter, Emitter] = {}
        self._expected: list[Emitter] = []

    def expect(self, children: list[Emitter]) -> None:
        """The next that are met for the first time stand for these, unless they are taken."""
        self._expected = [child for child in children if child not in self._loaded]

    def __call__(self, named: Any) -> Any:
        if named not in self._loaded and self._expected:
            child = self._expected.pop(0)
            self._loaded[named] = self._loaded[child] = child
        return self._loaded.get(named, named)
