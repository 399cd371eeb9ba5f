"""The formulas of the built-in sprites, each named as its sprite is.

A formula is given the coordinates of the texels, which run from -1 to 1 across the image, and the
number of the frame if there are several. It returns opacity, or brightness and opacity, or red,
green, blue and opacity. Those with a direction point along +x, except those that stand upright.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from motes.images.formulas import _contours, _pixel_art, _soft, _solid
from motes.images.formulas._planes import Plane

__all__ = ["generate"]

_STRIP = 4096  # texels; larger temporary arrays are each fetched from the system anew
_FORMULAS: dict[str, Callable[..., Plane | tuple[Plane, ...]]] = {
    **vars(_soft),
    **vars(_solid),
    **vars(_contours),
    **vars(_pixel_art),
}


def generate(name: str, width: int, height: int, frames: int) -> NDArray[np.uint8]:
    """The straight RGBA pixels of a built-in sprite: (frames, height, width, 4)."""
    x = (np.arange(width)[None, :] + 0.5) * (2 / width) - 1
    y = (np.arange(height)[:, None] + 0.5) * (2 / height) - 1
    pixels = np.full((frames, height, width, 4), 255, np.uint8)
    rows = _STRIP // width
    for frame in range(frames):
        for top in range(0, height, rows):
            planes = _FORMULAS[name](x, y[top : top + rows], *([frame] if frames > 1 else []))
            *colors, opacity = planes if isinstance(planes, tuple) else (planes,)
            strip = pixels[frame, top : top + rows]
            for channel, color in enumerate(colors * 3 if len(colors) == 1 else colors):
                strip[..., channel] = _byte(color)
            strip[..., 3] = _byte(opacity)
    return pixels


def _byte(plane: Plane) -> Plane:
    return np.rint(np.clip(plane, 0, 1) * 255)
