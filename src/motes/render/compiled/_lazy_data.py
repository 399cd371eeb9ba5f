"""Work out each form of a texture when the driver first asks for it."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from motes.engines import address_of


class LazyData:
    """Arrays that kernels reach through a `cell`, which `fill` points at the first of them."""

    def __init__(self, make: Callable[[], list[NDArray[Any]]]) -> None:
        self._make, self._address, self._lock = make, ctypes.c_void_p(), threading.Lock()
        self.cell = ctypes.addressof(self._address)
        data_by_cell[self.cell] = self

    def fill(self) -> None:
        with self._lock:  # another band may be painting from what a first call made
            if not self._address:
                self._arrays = self._make()
                self._address.value = address_of(self._arrays[0])


data_by_cell: weakref.WeakValueDictionary[int, LazyData] = weakref.WeakValueDictionary()
