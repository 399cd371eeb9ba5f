"""Targets whose pixels are not in Python's memory, so that a drawing is made on a copy."""

from __future__ import annotations

import abc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from motes.render._painters import Painter, PixelPainter
from motes.render._pixels import Pixels
from motes.scene import Scene


class PlainPixelsPainter(PixelPainter):
    """The painter whose targets are `Pixels` themselves."""

    def height_of(self, pixels: Pixels) -> int:
        return len(pixels.words)

    def edit_pixels(self, pixels: Pixels, edit: Callable[[Pixels], None]) -> None:
        if pixels.words.size:
            edit(pixels)


class BorrowingPainter(Painter):
    """A painter that borrows something from its target for each drawing, for another to draw on."""

    def __init__(self, inner: Painter) -> None:
        self._inner = inner

    @abc.abstractmethod
    def borrow(self, target: Any) -> Iterator[Any]:
        """Yield the inner painter's target, and then show what was drawn on it."""

    def _borrowed(self, target: Any) -> AbstractContextManager[Any]:
        return contextmanager(self.borrow)(target)

    def draw(self, scene: Scene, target: Any, *how: Any) -> None:
        with self._borrowed(target) as inner:
            self._inner.draw(scene, inner, *how)

    def draw_filtered(self, scene: Scene, target: Any, *how: Any) -> None:
        with self._borrowed(target) as inner:
            self._inner.draw_filtered(scene, inner, *how)

    def warm_up(self, scene: Scene, target: Any) -> None:
        with self._borrowed(target) as inner:
            self._inner.warm_up(scene, inner)

    def warm_up_filtered(self, scene: Scene, target: Any, filters: Any) -> None:
        with self._borrowed(target) as inner:
            self._inner.warm_up_filtered(scene, inner, filters)
