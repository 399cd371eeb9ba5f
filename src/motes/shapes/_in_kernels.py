"""How kernels reach `Targets`. Every emitter needs this much, even one that uses none."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

TARGETS_TABLE = 3
"""Which of an emitter's tables has them."""

on_capture: ContextVar[Callable[[Any], None]] = ContextVar("on_capture")
"""Told of each `Targets` that a running method uses without a `Param`."""
