"""The rule by which every renderer erodes a sprite.

A map has a height for each texel, and is sampled as the sprite is. A pixel's coverage is multiplied
by `(height - erosion) / softness`, within 0 and 1. So an edge is as crisp at any size, and painters
need know nothing of erosion. An instance carries its erosion in its colour's top byte.
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from motes.render._passes import Lanes, confine
from motes.render._texture import Texture, alpha_squares

_heights: WeakKeyDictionary[Texture, NDArray[np.int32]] = WeakKeyDictionary()


def heights_of(map: Texture) -> NDArray[np.int32]:
    """A word for each texel, as (frames, rows, columns), with the heights of a 2x2 square."""
    if map not in _heights:
        _heights[map] = alpha_squares(map).view(np.int32)[..., 0]
    return _heights[map]


def remnant(
    heights: Lanes, first: Lanes, per_row: Lanes, u: Lanes, v: Lanes, color: Lanes, softness: Lanes
) -> Lanes:
    """The share that is left of a pixel, whose frame starts at the texel `first`."""
    left, top = np.floor(u), np.floor(v)
    square = heights.take(top.astype(np.int32) * per_row + left.astype(np.int32) + first)
    a, b, c, d = ((square >> 8 * byte & 255).astype(np.float32) for byte in range(4))
    upper, lower = a + (b - a) * (u - left), c + (d - c) * (u - left)
    above = upper + (lower - upper) * (v - top) - (color >> 24 & 255).astype(np.float32)
    return confine(above / (softness * 255), 0, 1)
