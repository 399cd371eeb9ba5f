"""Machine code for the indexes, compiled when it is first needed."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from motes.lowlevel import FLOAT, I32, Expr, Function, StagedCode


@functools.cache
def _staged(write: Callable[..., Function], *structure: Any) -> StagedCode:
    work = f"{write.__module__}.{write.__qualname__}{structure}"
    return StagedCode(work, lambda: write(*structure))


def compiled(write: Callable[..., Function], *structure: Any) -> Any:
    """What `write(*structure)` makes, as Python can call it, with as little waiting as possible."""
    code = _staged(write, *structure)
    return code.function or code.draft()


def int_at(array: Expr, index: Expr | int) -> Expr:
    return array.at(index, I32).load(I32)


def float_at(array: Expr, index: Expr | int) -> Expr:
    return array.at(index, I32).load(FLOAT)
