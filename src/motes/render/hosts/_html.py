"""An HTML canvas, or its 2D context, in Pyodide.

Its pixels are read, drawn on and put back. So every blend and filter works as it does on a pygame
Surface, over whatever the page has drawn.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyodide.ffi import JsProxy, create_proxy

from motes.render._painters import Painter
from motes.render._pixels import RGBA, PixelFormat, Pixels
from motes.render.hosts._borrowing import BorrowingPainter, PlainPixelsPainter


def painter_for(target: object) -> Painter | None:
    return HTMLCanvasPainter() if isinstance(target, JsProxy) else None


class HTMLCanvasPainter(BorrowingPainter):
    """The painter of a canvas's own pixels. The context's transform and clip do not apply."""

    def __init__(self) -> None:
        super().__init__(PlainPixelsPainter())
        self._words = np.empty((0, 0), np.int32)

    def borrow(self, target: Any) -> Iterator[Pixels]:
        context = _context_of(target)
        shape = context.canvas.height, context.canvas.width
        if self._words.shape != shape:
            self._words = np.empty(shape, np.int32)
        pixels = Pixels(self._words, PixelFormat(RGBA, "straight"))
        if not self._words.size:
            yield pixels
            return
        # Copied, as a view of Python's memory would be emptied if that grew in the meantime.
        image = context.getImageData(0, 0, *shape[::-1])
        _copy(image.data, self._words, into_python=True)
        yield pixels
        _copy(image.data, self._words, into_python=False)
        context.putImageData(image, 0, 0)


def _copy(data: Any, words: NDArray[np.int32], into_python: bool) -> None:
    """Between JavaScript's bytes and Python's."""
    content = words.data.cast("B")
    if words.ctypes.data + words.nbytes < 2**31:
        (data.assign_to if into_python else data.assign)(content)
        return
    # Those two make no view that could be emptied, but take a higher address for a negative one.
    proxy = create_proxy(content)
    view = proxy.getBuffer("u8clamped")
    try:
        target, source = (view.data, data) if into_python else (data, view.data)
        target.set(source)
    finally:
        view.release()
        proxy.destroy()


def _context_of(target: Any) -> Any:
    """All JavaScript's objects have much the same type in Python, so each is checked."""
    if hasattr(target, "putImageData"):
        return target
    if not hasattr(target, "getContext"):
        raise TypeError(f"the target must be an HTML canvas or its 2D context, not {target!r}")
    if not (context := target.getContext("2d", willReadFrequently=True)):
        raise TypeError("this HTML canvas has another kind of context than 2D, such as WebGL")
    return context
