"""The `Renderer` of `pygame._sdl2`. Particles are drawn on a clear layer, which is laid over it.

The layer is premultiplied, and added light has colour but no alpha. So one texture carries both
what particles hide and what they add, and nothing is read back from the graphics card.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pygame
from pygame._sdl2 import video

from motes.render._painters import Painter
from motes.render._pixels import PixelFormat, Pixels
from motes.render.hosts._borrowing import BorrowingPainter, PlainPixelsPainter
from motes.render.hosts._versions import check_version

_FORMAT = PixelFormat((2, 1, 0, 3), "premultiplied")  # a texture's own, so nothing is converted
# SDL's numbers: two blend modes, and the factors and operation of another.
_BLEND, _ADD = 1, 2
_PREMULTIPLIED = 2, 6, 1  # ONE, ONE_MINUS_SRC_ALPHA, ADD


def painter_for(target: object) -> Painter | None:
    if not isinstance(target, video.Renderer):
        return None
    check_version("pygame")
    return SDLRendererPainter()


class SDLRendererPainter(BorrowingPainter):
    """The painter of a Renderer's viewport, in its logical units, or of its `target` texture."""

    def __init__(self) -> None:
        super().__init__(PlainPixelsPainter())
        self._overlay_for = functools.lru_cache(maxsize=4)(_RendererLayer)

    def borrow(self, renderer: Any) -> Iterator[Pixels]:
        _, _, width, height = renderer.get_viewport()
        if width <= 0 or height <= 0:
            yield Pixels(np.empty((0, 0), np.int32), _FORMAT)
            return
        overlay = self._overlay_for(renderer, width, height)
        overlay.words.fill(0)
        yield Pixels(overlay.words, _FORMAT)
        overlay.show()


class _RendererLayer:
    """A layer of pixels, and the textures that take it to one renderer."""

    def __init__(self, renderer: Any, width: int, height: int) -> None:
        size = width, height
        self.words = np.zeros((height, width), np.int32)
        self._surface = pygame.image.frombuffer(self.words.data, size, "BGRA")
        self._texture: Any = video.Texture(renderer, size, streaming=True)
        self._light: Any = None
        try:
            mode = renderer.compose_custom_blend_mode(_PREMULTIPLIED, _PREMULTIPLIED)
            self._texture.blend_mode = mode
        except RuntimeError:  # the software renderer lacks it: darken first, and then add
            self._texture.blend_mode, self._texture.color = _BLEND, pygame.Color("black")
            self._light = video.Texture(renderer, size, streaming=True)
            self._light.blend_mode = _ADD

    def show(self) -> None:
        area = self._surface.get_rect()
        self._texture.update(self._surface)
        self._texture.draw(area, area)
        if self._light is not None:
            self.words |= np.int32(-1 << 24)  # as adding multiplies by alpha
            self._light.update(self._surface)
            self._light.draw(area, area)
