"""Compile each drawing kernel when it is first needed."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from motes.lowlevel import Function, StagedCode, Urgency
from motes.render.compiled._driver import driver
from motes.render.compiled._lazy_data import data_by_cell


class LazyKernel:
    """A kernel that others call through its `cell`, which is null until it is needed.

    What is in the cell gets faster as the background thread gets to it, and always draws the
    same pixels.
    """

    def __init__(self, write: Callable[..., Function], *structure: Any) -> None:
        """The `repr` of each part of the structure must tell all that matters about it."""
        self.write, self.structure = write, structure
        self.stand_in: LazyKernel | None = None  # a more general kernel, which can do its work
        work = f"{write.__module__}.{write.__qualname__}{structure}"
        self._code = StagedCode(work, lambda: write(*structure))
        self.cell = ctypes.addressof(self._code.cell)
        _by_cell[self.cell] = self

    def function(self) -> Any:
        """The kernel as Python can call it, with as little waiting as possible."""
        code = self._code
        if code.function is None and code.recall() is None:
            if self.stand_in is None:
                return code.draft()
            code.borrow(self.stand_in.function())
            code.start_final(Urgency.LATER)
        return code.function

    def compile(self) -> Any:
        """The kernel at its fastest."""
        return self._code.final()


_by_cell: dict[int, LazyKernel] = {}
_kernels: dict[tuple[Any, ...], LazyKernel] = {}  # they last as long as the process


def kernel(write: Callable[..., Function], *structure: Any) -> LazyKernel:
    """The one kernel that `write(*structure)` makes."""
    key = write, *structure
    return _kernels.get(key) or _kernels.setdefault(key, LazyKernel(write, *structure))


def run(band: int) -> None:
    """Draw the band at this address, compiling what it turns out to need."""
    draw = kernel(driver).function()
    while missing := draw(band):
        if data := data_by_cell.get(missing):
            data.fill()
        else:
            _by_cell[missing].function()
