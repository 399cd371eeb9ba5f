"""Pygame Zero's `screen`, which holds a pygame Surface."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pgzero.screen import Screen

from motes.render._painters import Painter
from motes.render.hosts._borrowing import BorrowingPainter
from motes.render.hosts._pygame import SurfacePainter


def painter_for(target: object) -> Painter | None:
    return PygameZeroPainter(SurfacePainter()) if isinstance(target, Screen) else None


class PygameZeroPainter(BorrowingPainter):
    """The painter of a `Screen`."""

    def borrow(self, screen: Any) -> Iterator[Any]:
        yield screen.surface
