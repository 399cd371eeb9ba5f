"""Blurring, at a cost that does not grow with the radius."""

from __future__ import annotations

import math

import numpy as np

from motes.render._passes import Lanes
from motes.render.filtering._steps import FURTHEST, FloatImage, Reader, Site, Step, Texel
from motes.render.filtering._workbench import Workbench

WIDEST = 2048
"""No radius is more of the target's pixels than this, whatever the zoom."""


def peak_of(texel: Texel) -> Lanes:
    """The brightest of its colours."""
    return np.fmax(np.fmax(texel[0], texel[1]), texel[2])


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
    texels = max(texels, 1)
    taps = math.ceil(texels) - 1
    total = 1 + 2 * sum(_weight(distance, 1 / texels) for distance in range(1, taps + 1))
    reach = image.reach + taps * image.scale
    for direction in ((1, 0), (0, 1)):
        numbers = *direction, taps, 1 / texels, 1 / total
        image = bench.make(Step(_blur, (image,), numbers, image.channels, image.scale, reach))
    return image


def halved(bench: Workbench, image: FloatImage) -> FloatImage:
    reach = image.reach + image.scale
    return bench.make(Step(_halve, (image,), (), image.channels, image.scale * 2, reach, 2))


def _weight(distance: Lanes, per_radius: Lanes) -> Lanes:
    share = distance * per_radius
    left = 1 - share * share
    return left * left


def _blur(
    site: Site, image: Reader, across: Lanes, down: Lanes, taps: Lanes, per: Lanes, gain: Lanes
) -> Texel:
    def add_pair(index: Lanes, totals: Texel) -> Texel:
        distance = index + 1
        x, y, weight = distance * across, distance * down, _weight(distance, per)
        sides = zip(totals, image.near(x, y), image.near(-x, -y), strict=True)
        return [total + (one + other) * weight for total, one, other in sides]

    return [total * gain for total in site.fold(taps, image.near(), add_pair)]


def _halve(site: Site, image: Reader) -> Texel:
    return image.mean(lambda texel: texel)


def _enlarge(site: Site, image: Reader) -> Texel:
    return image.enlarged()
