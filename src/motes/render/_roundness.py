"""Tells which sprites look the same at any angle. Those are drawn upright, which is much faster.

Turning a sprite also turns the grid that it is sampled on. That shows at a hard edge, and in a
small sprite; for a soft one of `LEAST_ROUND` pixels or more, it is a mean of under 2/255.
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from motes.images import Sprite

LEAST_ROUND = 10
_STEEPEST = 1500  # the step from a texel to the next, of 255, times the sprite's side
_SIDES = range(8, 513)  # a smaller one's texels show, and a larger one takes too long to test
_RINGS_TO_A_TEXEL = 8
_MEAN_ERROR, _WORST_ERROR = 0.75, 4  # of 255, between a texel and the mean of its ring

_known: WeakKeyDictionary[Sprite, bool] = WeakKeyDictionary()


def is_round(sprite: Sprite) -> bool:
    if (found := _known.get(sprite)) is None:
        count, height, width, _ = sprite.frames.shape
        could_be = count == 1 and width == height and width in _SIDES
        found = _known[sprite] = could_be and _has_even_rings(sprite.frames[0])
    return found


def _has_even_rings(pixels: NDArray[np.uint8]) -> bool:
    if not all(np.array_equal(pixels, other) for other in (pixels[::-1], pixels.swapaxes(0, 1))):
        return False
    middle = len(pixels) // 2
    if abs(np.diff(pixels[middle, :, 3].astype(int))).max() * len(pixels) > _STEEPEST:
        return False
    quarter = pixels[middle:, middle:].reshape(-1, 4).astype(float)
    quarter[:, :3] *= quarter[:, 3:] / 255
    squares = (np.arange(middle, len(pixels)) + 0.5 - len(pixels) / 2) ** 2
    radii = np.sqrt(squares[:, None] + squares).ravel()
    shown = quarter[:, 3] > 0
    if not shown.any() or radii[shown].max() > len(pixels) / 2 + 0.5:
        return False
    rings = (radii * _RINGS_TO_A_TEXEL).astype(np.intp)
    sums = np.stack([np.bincount(rings, channel) for channel in quarter.T], axis=1)
    errors = abs(quarter - sums[rings] / np.bincount(rings)[rings, None])
    return bool(errors[shown].mean(axis=0).max() <= _MEAN_ERROR and errors.max() <= _WORST_ERROR)
