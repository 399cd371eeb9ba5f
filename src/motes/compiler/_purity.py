"""Catch code that would give another result if it were run again, since it is only run once."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from motes.compiler._errors import is_ours

Place = tuple[str, int]


def random_state() -> object:
    """The state of the global generators."""
    state: list[object] = [random.getstate()]
    if (numpy_random := sys.modules.get("numpy.random")) is not None:
        _, key, *rest = numpy_random.get_state()
        state += [key.tobytes(), rest]
    return state


def watch(function: Callable[[], object]) -> tuple[Place | None, Place | None]:
    """Run a function again: the user's first line, and the line that drew a random number."""
    before = random_state()
    lines: list[Place] = []
    culprits: list[Place] = []

    def on_event(frame: FrameType, event: str, argument: Any) -> Any:
        if is_ours(frame) or frame.f_globals.get("__name__") == "random":
            return None
        if lines and not culprits and random_state() != before:
            culprits.append(lines[-1])
        lines.append((frame.f_code.co_filename, frame.f_lineno))
        return on_event

    debugger = sys.gettrace()
    sys.settrace(on_event)
    try:
        function()
    finally:
        sys.settrace(debugger)
    return next(iter(lines), None), next(iter(culprits), None)
