"""motes' own Canvas."""

from __future__ import annotations

from collections.abc import Callable

from motes.render._canvas import Canvas, words_of
from motes.render._painters import Painter, PixelPainter
from motes.render._pixels import CANVAS, PixelFormat, Pixels


def painter_for(target: object) -> Painter | None:
    return CanvasPainter() if isinstance(target, Canvas) else None


class CanvasPainter(PixelPainter):
    """The painter of a `Canvas`."""

    def height_of(self, canvas: Canvas) -> int:
        return canvas.height

    def format_of(self, canvas: Canvas) -> PixelFormat:
        return CANVAS

    def edit_pixels(self, canvas: Canvas, edit: Callable[[Pixels], None]) -> None:
        edit(Pixels(words_of(canvas), CANVAS))
