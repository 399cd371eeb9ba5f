"""`Bloom`: what is bright is blurred by three radii, and their sum is added as light.

One blur looks like fog. Three, each twice as wide as the last, give the tight core and long skirt
of real glare.
"""

from __future__ import annotations

import numpy as np

from motes.filters import Bloom
from motes.render._passes import Lanes, confine
from motes.render.filtering._blur import WIDEST, blurred, halved, peak_of
from motes.render.filtering._steps import FloatImage, Reader, Site, Step, Texel, unchanged
from motes.render.filtering._workbench import Workbench

_SHARES = 0.6, 0.7, 0.9  # of the three blurs, from the narrowest
_BRIGHTEST = 6  # times white; any more would show where a blur ends
_CEILING = 0.9  # that a glow of strength 1 tends to, so that it keeps its hue and does not clip
_OVER_ITSELF = 0.25  # the share of the glow that is added to what is already white


def bloom(bench: Workbench, picture: FloatImage, settings: Bloom, zoom: float) -> Step:
    radius = min(settings.radius * zoom, WIDEST)
    if not (settings.strength and radius):
        return unchanged(picture)
    texels = radius / picture.scale
    factor = 4 if texels >= 16 else 2 if texels >= 8 else 1
    scale, start = picture.scale * factor, settings.threshold / 2
    numbers = start, 1 / max(start, 1e-6)
    bright = bench.make(Step(_bright, (picture,), numbers, 3, scale, picture.reach + scale, factor))

    narrow = blurred(bench, bright, radius / 2)
    middle = blurred(bench, halved(bench, narrow), radius)
    wide = blurred(bench, halved(bench, middle), radius * 2)
    reach = wide.reach + wide.scale
    skirt = bench.make(Step(_skirt, (middle, wide), (), 3, middle.scale, reach, 2))
    reach += middle.scale
    glow = bench.make(Step(_glow, (narrow, skirt), (settings.strength,), 3, scale, reach, 2))
    return Step(_lit, (picture, glow), (), 4, picture.scale, reach + scale, factor)


def _bright(site: Site, picture: Reader, start: Lanes, per_ramp: Lanes) -> Texel:
    def glowing(texel: Texel) -> Texel:
        share = confine((peak_of(texel) - start) * per_ramp, 0, 1)
        return [channel * share for channel in texel[:3]]

    light = picture.mean(glowing)
    gain = _BRIGHTEST / np.fmax(peak_of(light), _BRIGHTEST)
    return [channel * gain for channel in light]


def _skirt(site: Site, middle: Reader, wide: Reader) -> Texel:
    pairs = zip(middle.near(), wide.enlarged(), strict=True)
    return [one * _SHARES[1] + other * _SHARES[2] for one, other in pairs]


def _glow(site: Site, narrow: Reader, skirt: Reader, strength: Lanes) -> Texel:
    pairs = zip(narrow.near(), skirt.enlarged(), strict=True)
    light = [one * _SHARES[0] + other for one, other in pairs]
    gain = strength / (1 + peak_of(light) * (1 / _CEILING))
    return [channel * gain for channel in light]


def _lit(site: Site, picture: Reader, glow: Reader) -> Texel:
    *color, alpha = picture.near()
    share = 1 - np.fmin(peak_of(color), 1) * (1 - _OVER_ITSELF)
    return [
        *(own + light * share for own, light in zip(color, glow.enlarged(), strict=True)),
        alpha,
    ]
