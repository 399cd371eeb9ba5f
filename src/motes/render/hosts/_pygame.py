"""pygame Surfaces, in every pixel format."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pygame
from numpy.typing import NDArray

from motes.compiler import warn
from motes.lowlevel import in_background
from motes.render._camera import Camera
from motes.render._painters import Painter, PixelPainter
from motes.render._passes import Pass
from motes.render._pixels import RGBA, Alpha, PixelFormat, Pixels
from motes.render.geometry._shapes import Instance
from motes.render.hosts._versions import check_version
from motes.scene import Scene

if TYPE_CHECKING:
    from motes.render.blit._blits import Blitter

_BYTES = {0xFF << 8 * byte: byte for byte in range(4)}


def painter_for(target: object) -> Painter | None:
    if not isinstance(target, pygame.Surface):
        return None
    check_version("pygame")
    return SurfacePainter()


def prepare() -> bool:
    """Get ready to draw on the display. Returns whether there is one."""
    display = pygame.display.get_surface()
    if display is not None and not _is_opengl_window(display):
        from motes.render.compiled._first_draw import prepare_for

        own = _own_format(display.get_bytesize(), display.get_masks(), "opaque")
        prepare_for(own or PixelFormat(RGBA, "opaque"))
    return display is not None


def _is_opengl_window(surface: Any) -> bool:
    """The flag is not enough: SDL sets it on ordinary windows too, if it shows them with OpenGL."""
    flags = surface.get_flags()
    if not flags & pygame.OPENGL or flags & pygame.PREALLOC:  # those pixels are the window's own
        return False
    return _refuses_updates(surface)


@functools.lru_cache(maxsize=1)  # as asking makes a SCALED window show what it has so far
def _refuses_updates(display: Any) -> bool:
    try:
        pygame.display.update([])
    except pygame.error:
        return True
    return False


class SurfacePainter(PixelPainter):
    """The painter of pygame Surfaces. It keeps within their clip rectangles."""

    snaps = True
    _has_warned = _has_drawn = False

    def draw(
        self, scene: Scene, target: Any, fraction: float, camera: Camera | None, threads: int | None
    ) -> None:
        self._check_shown(target)
        if not self._has_drawn:  # the display may have been opened after the world was made
            self._has_drawn = True
            if scene.compiled and in_background():
                prepare()
        super().draw(scene, target, fraction, camera, threads)

    def draw_filtered(self, scene: Scene, target: Any, *arguments: Any) -> None:
        self._check_shown(target)
        super().draw_filtered(scene, target, *arguments)

    def _check_shown(self, surface: Any) -> None:
        if not self._has_warned and _is_opengl_window(surface.get_abs_parent()):
            self._has_warned = True  # it is no error, as a game may upload it as a texture
            warn(
                "pygame does not show what is drawn on the Surface of an OPENGL window. Draw on"
                " moderngl.create_context() instead, or open the window without pygame.OPENGL"
            )

    def height_of(self, surface: Any) -> int:
        return int(surface.get_height())

    def edit_pixels(self, surface: Any, edit: Callable[[Pixels], None]) -> None:
        left, top, width, height = surface.get_clip()
        if width <= 0 or height <= 0:
            return
        depth, pitch = surface.get_bytesize(), surface.get_pitch()
        if pitch * surface.get_height() >= 2**31:
            raise ValueError(f"cannot draw on {surface}: the limit is 2 GiB of pixels")
        start = top * pitch + left * depth
        buffer = surface.get_buffer()  # locks the surface for as long as it lives
        alpha: Alpha = "straight" if _is_transparent(surface) else "opaque"
        if own := _own_format(depth, surface.get_masks(), alpha):
            words = np.ndarray((height, width), np.int32, buffer, start, (pitch, 4))
            edit(Pixels(words, own, left, top))
            return
        stored = np.ndarray((height, width, depth), np.uint8, buffer, start, (pitch, depth, 1))
        before = _decode(surface, stored)
        after = before.copy()
        edit(Pixels(after, PixelFormat(RGBA, alpha), left, top))
        changed = after != before  # the rest keep their exact bits, and their palette entries
        stored[changed] = _encode(surface, after[changed]).view(np.uint8).reshape(-1, 4)[:, :depth]

    @functools.cached_property
    def blitter(self) -> Blitter:
        from motes.render.blit._blits import Blitter

        return Blitter()

    def paint(self, instances: Instance, drawing: Pass, surface: Any) -> None:
        is_opaque = not _is_transparent(surface)
        if not self.blitter.draw(instances, drawing, surface, is_opaque, self):
            super().paint(instances, drawing, surface)


def _is_transparent(surface: Any) -> bool:
    """Whether a surface's alpha means anything.

    On macOS the display has an alpha mask, and so has every surface that is made to match it.
    """
    has_alpha = surface.get_flags() & pygame.SRCALPHA and surface.get_masks()[3]
    return bool(has_alpha) and surface.get_abs_parent() is not pygame.display.get_surface()


@functools.cache
def _own_format(depth: int, masks: tuple[int, ...], alpha: Alpha) -> PixelFormat | None:
    """The format of a surface with a byte to each channel, which can be drawn on in place."""
    order = [_BYTES.get(mask & 0xFFFFFFFF, -1) for mask in masks[:3]]
    if depth != 4 or -1 in order:
        return None
    return PixelFormat((*order, 6 - sum(order)), alpha)


def _channels(surface: Any) -> list[tuple[int, int]]:
    """The shift and the largest value of red, green, blue and, if it is stored, alpha."""
    pairs = zip(surface.get_shifts(), surface.get_masks(), strict=True)
    return [(shift, (mask & 0xFFFFFFFF) >> shift) for shift, mask in pairs if mask]


def _palette(surface: Any) -> NDArray[np.int32]:
    return np.array([tuple(color)[:3] for color in surface.get_palette()], np.int32)


def _decode(surface: Any, stored: NDArray[np.uint8]) -> NDArray[np.int32]:
    """RGBA words from the bytes of a surface in any format."""
    rgba = np.full((*stored.shape[:2], 4), 255, np.uint8)
    if surface.get_bytesize() == 1:
        rgba[..., :3] = _palette(surface).take(stored[..., 0], axis=0, mode="clip")
    elif surface.get_bytesize() == 3:
        for channel, (shift, _) in enumerate(_channels(surface)):
            rgba[..., channel] = stored[..., shift // 8]
    else:
        values = stored.view(f"u{surface.get_bytesize()}")[..., 0]
        for channel, (shift, largest) in enumerate(_channels(surface)):
            levels = np.rint(np.linspace(0, 255, largest + 1)).astype(np.uint8)
            rgba[..., channel] = levels[values >> shift & largest]
    return rgba.view(np.int32)[..., 0]


def _encode(surface: Any, words: NDArray[np.int32]) -> NDArray[np.uint32]:
    """The surface's nearest pixel values for a list of RGBA words."""
    if surface.get_bytesize() == 1:
        colors, which = np.unique(words, return_inverse=True)
        palette = _palette(surface)
        rgb = colors.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)
        distances = (palette**2).sum(axis=1) - 2 * rgb @ palette.T
        nearest: NDArray[np.uint32] = distances.argmin(axis=1).astype(np.uint32)[which]
        return nearest
    values = np.zeros(len(words), np.uint32)
    for channel, (shift, largest) in enumerate(_channels(surface)):
        level = (words >> 8 * channel & 255).astype(np.uint32)
        values |= (level * largest + 127) // 255 << shift
    return values
