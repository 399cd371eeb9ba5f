"""Recognise the targets that are drawn on with OpenGL, without importing any host."""

from __future__ import annotations

from motes.render.gl._moderngl import ModernGLPainter, is_moderngl
from motes.render.gl._painter import Painter
from motes.render.gl._pyglet import PygletPainter, is_window


def painter_for(target: object) -> Painter | None:
    """A new painter for all targets of this one's type, or None if it is of no known host."""
    if is_window(target):
        return PygletPainter()
    return ModernGLPainter() if is_moderngl(target) else None
