"""Open a Canvas or a pygame Surface as a rectangle of 32-bit pixels."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.render._canvas import Canvas

MIN_WIDTH = 4
"""Native code works on blocks of pixels this wide."""


class PixelFormat(NamedTuple):
    """What the four bytes of a pixel mean."""

    order: tuple[int, ...]  # the bytes that hold red, green, blue and alpha (or nothing)
    alpha: Literal["opaque", "premultiplied", "straight"]

    @property
    def channels(self) -> list[int]:
        """The inverse of `order`: the channel in each byte."""
        return [self.order.index(byte) for byte in range(4)]


RGBA = (0, 1, 2, 3)
CANVAS = PixelFormat(RGBA, "premultiplied")
_BYTES = {0xFF << 8 * byte: byte for byte in range(4)}


class Pixels(NamedTuple):
    """The part of a target that may be drawn on. It is at least `MIN_WIDTH` wide."""

    words: NDArray[np.int32]  # (rows, columns), with any distance between rows
    format: PixelFormat
    left: int = 0
    top: int = 0


def is_surface(target: object) -> bool:
    pygame = sys.modules.get("pygame")
    return pygame is not None and isinstance(target, pygame.Surface)


def height_of(target: Any) -> int:
    return target.height if isinstance(target, Canvas) else int(target.get_height())


def format_of(target: Any) -> PixelFormat:
    """The format of the pixels that `edit_pixels` hands out for this target."""
    if isinstance(target, Canvas):
        return CANVAS
    masks = target.get_masks()
    own = _surface_format(target.get_bytesize(), masks)
    return own or PixelFormat(RGBA, "straight" if masks[3] else "opaque")


def edit_pixels(target: Any, edit: Callable[[Pixels], None]) -> None:
    """Call `edit` on the target's pixels within its clip rectangle, unless there are none."""
    if isinstance(target, Canvas):
        _edit_wide_enough(Pixels(target._words, CANVAS), edit)
        return
    left, top, width, height = target.get_clip()
    if width <= 0 or height <= 0:
        return
    depth, pitch = target.get_bytesize(), target.get_pitch()
    if pitch * target.get_height() >= 2**31:
        raise ValueError(f"cannot draw on {target}: the limit is 2 GiB of pixels")
    start = top * pitch + left * depth
    buffer = target.get_buffer()  # locks the surface for as long as it lives
    if own := _surface_format(depth, target.get_masks()):
        words = np.ndarray((height, width), np.int32, buffer, start, (pitch, 4))
        _edit_wide_enough(Pixels(words, own, left, top), edit)
        return
    stored = np.ndarray((height, width, depth), np.uint8, buffer, start, (pitch, depth, 1))
    before = _decode(target, stored)
    after = before.copy()
    _edit_wide_enough(Pixels(after, format_of(target), left, top), edit)
    changed = after != before  # the rest keep their exact bits, and their palette entries
    stored[changed] = _encode(target, after[changed]).view(np.uint8).reshape(-1, 4)[:, :depth]


@functools.cache
def _surface_format(depth: int, masks: tuple[int, ...]) -> PixelFormat | None:
    """The format of a surface with a byte to each channel."""
    order = [_BYTES.get(mask & 0xFFFFFFFF, -1) for mask in masks[:3]]
    if depth != 4 or -1 in order:
        return None
    return PixelFormat((*order, 6 - sum(order)), "straight" if masks[3] else "opaque")


def _edit_wide_enough(pixels: Pixels, edit: Callable[[Pixels], None]) -> None:
    width = pixels.words.shape[1]
    if width >= MIN_WIDTH:
        edit(pixels)
        return
    wider = np.pad(pixels.words, ((0, 0), (0, MIN_WIDTH - width)))
    edit(pixels._replace(words=np.ascontiguousarray(wider)))
    pixels.words[:] = wider[:, :width]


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
