"""The format in which a small picture of the particles is drawn, for `Bloom` to make its glow from.

A spark that is thinner than a pixel of that picture is drawn dimmer, by an amount that changes as
it moves. Held against a threshold, it would flicker or not glow at all. So in place of alpha, which
a glow has no use for, each pixel sums the light of thin particles times their true brightness.
Divided by the pixel's light, that gives their brightness back.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from motes.render._blending import blend_floats
from motes.render._passes import Lanes, confine
from motes.render._pixels import RGBA, PixelFormat
from motes.render.geometry._quads import QuadShape
from motes.render.geometry._shapes import Patch

GLARE = PixelFormat(RGBA, "glare", floats=True)

THIN, THICK = 2, 5  # pixels across
TYPICAL = 0.7  # most of a soft dot's light is about this bright, beside its middle


def peak_of(texel: Sequence[Lanes]) -> Lanes:
    """The brightest of its colours."""
    return np.fmax(np.fmax(texel[0], texel[1]), texel[2])


def thinness_of(shape: Patch) -> Lanes:
    """The share of its brightness that a shape reports: none, if it is thick enough to show it."""
    reach, opacity = shape.reach_across, 1.0
    if isinstance(shape, QuadShape):
        reach = np.fmin(reach, shape.reach_along)
    else:
        opacity = shape.opacity
    share = (THICK - (2 * reach - 1)) * (1 / (THICK - THIN))
    return confine(share, 0, 1) * (opacity * TYPICAL)


def blend_glare(
    blend: str,
    behind: Sequence[Lanes],
    source: Sequence[Lanes],
    alpha: Lanes,
    coverage: Lanes,
    weighted: Lanes,
) -> list[Lanes]:
    """As `blend_floats`. The sum is blended as a fourth colour, over opaque black."""
    return blend_floats(blend, [*behind, 1.0], [*source[:3], weighted, source[3]], alpha, coverage)[
        :4
    ]


def weighted_light(source: Sequence[Lanes], alpha: Lanes, thinness: Lanes) -> Lanes:
    """What a tinted texel brings to the sum."""
    light = peak_of(source)
    return light * light / np.fmax(source[3], 1e-6) * (alpha * thinness)


def brightness_of(texel: Sequence[Lanes]) -> Lanes:
    """How bright the things in a pixel of `GLARE` are, however little of it they cover."""
    light = peak_of(texel)
    return np.fmax(light, texel[3] / np.fmax(light, 1e-6))
