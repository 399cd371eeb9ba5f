"""Compile each drawing kernel when it is first needed."""

from __future__ import annotations

import ctypes
import functools
import threading
from collections.abc import Callable
from typing import Any

from motes.lowlevel import Function, machine_code
from motes.render.compiled._driver import driver
from motes.render.compiled._lazy_data import data_by_cell


class LazyKernel:
    """A kernel that others call through its `cell`, which is null until `compile` has run."""

    _by_cell: dict[int, LazyKernel] = {}  # noqa: RUF012 (kernels last as long as the process)

    def __init__(self, write: Callable[..., Function], *structure: Any) -> None:
        self.write, self.structure = write, structure
        self._address = ctypes.c_void_p()
        self.cell = ctypes.addressof(self._address)
        self._function: Any = None
        self._by_cell[self.cell] = self

    def compile(self) -> Any:
        """The kernel as a function that Python can call."""
        if self._function is None:
            with _compiling:
                if self._function is None:
                    function = machine_code(self.write(*self.structure))
                    self._address.value = ctypes.cast(function, ctypes.c_void_p).value
                    self._function = function
        return self._function


_compiling = threading.Lock()
kernel = functools.cache(LazyKernel)


def run(band: int) -> None:
    """Draw the band at this address, compiling what it turns out to need."""
    draw = kernel(driver).compile()
    while missing := draw(band):
        if data := data_by_cell.get(missing):
            data.fill()
        else:
            LazyKernel._by_cell[missing].compile()
