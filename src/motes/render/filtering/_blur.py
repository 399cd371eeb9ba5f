"""Blurring, at a cost that does not grow with the radius."""

from __future__ import annotations

import functools
import math

import numpy as np

from motes.render._glare import peak_of
from motes.render._passes import Lanes
from motes.render.filtering._steps import FURTHEST, FloatImage, Reader, Site, Step, Texel
from motes.render.filtering._workbench import Workbench

WIDEST = 2048
"""No radius is more of the target's pixels than this, whatever the zoom."""


def opacity_of(texel: Texel) -> Lanes:
    """Its alpha; or for light, which has none, the least that would show it over black."""
    return np.fmin(np.fmax(peak_of(texel), texel[3]), 1)


def blurred(bench: Workbench, image: FloatImage, radius: float) -> FloatImage:
    """With weights that fall smoothly to zero at `radius` of the target's pixels."""
    texels = radius / image.scale
    if texels > FURTHEST - 1:
        coarse = blurred(bench, halved(bench, image), radius)
        reach = coarse.reach + coarse.scale
        return bench.make(Step(_enlarge, (coarse,), (), image.channels, image.scale, reach, 2))
    taps = math.ceil(texels) - 1
    if taps <= 0:
        return image
    weights = _weights(texels)
    reach = image.reach + taps * image.scale
    for way in ((1, 0), (0, 1)):
        step = Step(_blur, (image,), weights, image.channels, image.scale, reach, details=way)
        image = bench.make(step)
    return image


def halved(bench: Workbench, image: FloatImage) -> FloatImage:
    reach = image.reach + image.scale
    return bench.make(Step(_halve, (image,), (), image.channels, image.scale * 2, reach, 2))


@functools.lru_cache(maxsize=64)
def _weights(radius: float) -> tuple[float, ...]:
    """From the middle outward. Only a few lengths occur, as each needs a kernel of its own."""
    taps = math.ceil((radius - 1) / 2) * 2
    weights = [max(1 - (distance / radius) ** 2, 0) ** 2 for distance in range(taps + 1)]
    total = 2 * math.fsum(weights) - 1
    return tuple(weight / total for weight in weights)


def _blur(site: Site, image: Reader, across: int, down: int, *weights: Lanes) -> Texel:
    totals = [channel * weights[0] for channel in image.near()]
    for distance, weight in enumerate(weights[1:], 1):
        x, y = distance * across, distance * down
        sides = zip(totals, image.near(x, y), image.near(-x, -y), strict=True)
        totals = [total + (one + other) * weight for total, one, other in sides]
    return totals


def _halve(site: Site, image: Reader) -> Texel:
    return image.mean(lambda texel: texel)


def _enlarge(site: Site, image: Reader) -> Texel:
    return image.enlarged()
