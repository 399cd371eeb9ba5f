"""Catch code that would give another result if it were run again, since it is only run once."""

from __future__ import annotations

import contextlib
import pickle
import random
import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

from motes.compiler._errors import Place, is_library, is_motes


def users_classes(owner: type) -> list[type]:
    return [base for base in owner.__mro__ if base is not object and not is_motes(base.__module__)]


def random_watcher(classes: list[type]) -> Callable[[], bytes]:
    """Gives the state of the global generators, and of any that the classes' methods can name."""
    nearby = [value for base in classes for value in vars(base).values()]
    for method in [value for value in nearby if isinstance(value, FunctionType)]:
        nearby += method.__globals__.values()
        for cell in method.__closure__ or ():
            with contextlib.suppress(ValueError):  # not assigned yet
                nearby.append(cell.cell_contents)
    states: dict[int, Callable[[], object]] = {0: random.getstate}
    states |= {id(value): value.getstate for value in nearby if type(value) is random.Random}
    if (numpy_random := sys.modules.get("numpy.random")) is not None:
        states[1] = numpy_random.get_state
        for value in nearby:
            if type(value) is numpy_random.RandomState:
                states[id(value)] = value.get_state
            elif type(value) is numpy_random.Generator:
                states[id(value)] = value.bit_generator.__getstate__
    return lambda: pickle.dumps([state() for state in states.values()])


def watch(
    function: Callable[[], object], random_state: Callable[[], bytes]
) -> tuple[Place | None, Place | None]:
    """Run a function again: the user's first line, and the line that drew a random number."""
    before = random_state()
    lines: list[Place] = []
    culprits: list[Place] = []

    def on_event(frame: FrameType, event: str, argument: Any) -> Any:
        if is_library(frame.f_globals.get("__name__")):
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
