"""motes' own Canvas."""

from __future__ import annotations

from collections.abc import Callable

from motes.render._canvas import Canvas, target_pixels
from motes.render._painters import Painter, PixelPainter
from motes.render._pixels import Pixels


def painter_for(target: object) -> Painter | None:
    return CanvasPainter() if isinstance(target, Canvas) else None


class CanvasPainter(PixelPainter):
    """The painter of a `Canvas`."""

    def height_of(self, canvas: Canvas) -> int:
        return canvas.height

    def edit_pixels(self, canvas: Canvas, edit: Callable[[Pixels], None]) -> None:
        edit(target_pixels(canvas))
