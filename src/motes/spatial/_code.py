"""Machine code for the indexes, compiled when it is first needed."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

from motes.engines import address_of
from motes.lowlevel import FLOAT, I32, Expr, Function, StagedCode


@functools.cache
def staged(write: Callable[..., Function], *structure: Any) -> StagedCode:
    work = f"{write.__module__}.{write.__qualname__}{structure}"
    return StagedCode(work, lambda: write(*structure))


def compiled(write: Callable[..., Function], *structure: Any) -> Any:
    """What `write(*structure)` makes, as Python can call it, with as little waiting as possible."""
    code = staged(write, *structure)
    return code.function or code.draft()


def int_at(array: Expr, index: Expr | int) -> Expr:
    return array.at(index, I32).load(I32)


def float_at(array: Expr, index: Expr | int) -> Expr:
    return array.at(index, I32).load(FLOAT)


class Addresses:
    """A finder of the addresses of some arrays, which is quick while those stay the same."""

    def __init__(self) -> None:
        self._arrays: Sequence[NDArray[Any] | None] = ()
        self._addresses: list[int] = []

    def of(self, *arrays: NDArray[Any] | None) -> list[int]:
        if len(arrays) != len(self._arrays) or any(map(operator.is_not, arrays, self._arrays)):
            addresses = [0 if array is None else address_of(array) for array in arrays]
            self._arrays, self._addresses = arrays, addresses
        return self._addresses
