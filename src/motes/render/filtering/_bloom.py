"""`Bloom`: what is bright is blurred by three radii, and their sum is added as light.

One blur looks like fog. Three, each twice as wide as the last, give the tight core and long skirt
of real glare.

A glow needs no detail, so a Bloom that is the only filter takes a shortcut. The particles
are drawn straight on the target, and again on a small layer in the format `GLARE`.
"""

from __future__ import annotations

import functools
import math

import numpy as np

from motes.filters import Bloom
from motes.render._glare import brightness_of, peak_of
from motes.render._passes import Lanes, confine
from motes.render.filtering._blur import WIDEST, blurred, halved
from motes.render.filtering._steps import FloatImage, Reader, Site, Step, Texel, unchanged
from motes.render.filtering._workbench import Workbench

_SHARES = 2.2, 1.2, 1.0  # of the three blurs, from the narrowest
_BRIGHTEST = 6  # times white; any more would show where a blur ends
_CEILING = 0.8  # that a glow of strength 1 tends to, so that it keeps its hue and does not clip
_OVER_ITSELF = 0.25  # the share of the glow that is added to what is already white
_COARSEST = 8  # texels of a picture to one of its glow's
_SPAN = 2.5  # the fewest of the glow's texels that its radius spans
_NARROWEST = 3  # pixels of radius; a glow can be no narrower, so it fades instead
_SMEAR = 7  # shrinking and enlarging add this many texels squared to the radius squared


def bloom(bench: Workbench, picture: FloatImage, settings: Bloom, zoom: float) -> Step:
    if not (settings.strength and settings.radius):
        return unchanged(picture)
    factor = coarseness_of(settings, zoom, picture.scale)
    scale = picture.scale * factor
    reach = picture.reach and picture.reach + scale  # the layer's own tiles are whole texels
    step = Step(_bright, (picture,), _ramp_of(settings), 3, scale, reach, factor)
    glow = _glow_from(bench, bench.make(step), settings, zoom, factor)
    return Step(_lit, (picture, glow), (), 4, picture.scale, glow.reach + scale, factor)


def glow_of(bench: Workbench, glare: FloatImage, settings: Bloom, zoom: float) -> FloatImage:
    """The light to add to the target, in the shortcut."""
    step = Step(_bright_in_glare, (glare,), _ramp_of(settings), 3, glare.scale, glare.reach)
    return _glow_from(bench, bench.make(step), settings, zoom, glare.scale)


def coarseness_of(settings: Bloom, zoom: float, scale: int = 1) -> int:
    """The texels of a picture to one of its glow's."""
    most = settings.radius * zoom / scale / _SPAN
    return next((factor for factor in (_COARSEST, 4, 2) if factor <= most), 2 if scale == 1 else 1)


def _blur_radius(radius: float, scale: int, factor: int) -> float:
    """For a glow whose texels are `scale` pixels, and `factor` of the picture's.

    Coarse texels blur by themselves. Finer ones are made up for here, or the glow would jump in
    size as a zoom takes it from one coarseness to the next.
    """
    ideal = min(radius / _SPAN, scale / factor * _COARSEST)
    return min(math.sqrt(radius**2 + _SMEAR * max(ideal**2 - scale**2, 0)), WIDEST)


def _ramp_of(settings: Bloom) -> tuple[float, float]:
    start = max(settings.threshold / 2, 1e-6)
    return start, 1 / start


def _glow_from(
    bench: Workbench, bright: FloatImage, settings: Bloom, zoom: float, factor: int
) -> FloatImage:
    radius = _blur_radius(min(settings.radius * zoom, WIDEST), bright.scale, factor)
    strength = settings.strength * min(radius / _NARROWEST, 1)
    narrow = blurred(bench, bright, radius / 2)
    middle = blurred(bench, halved(bench, narrow), radius)
    wide = blurred(bench, halved(bench, middle), radius * 2)
    skirt = bench.make(
        Step(_skirt, (middle, wide), (), 3, middle.scale, wide.reach + wide.scale, 2)
    )
    images, reach = (bright, narrow, skirt), skirt.reach + skirt.scale
    return bench.make(Step(_glow, images, (strength,), 3, bright.scale, reach, 2))


def _glowing(texel: Texel, brightness: Lanes, start: Lanes, per_ramp: Lanes) -> Texel:
    share = confine((brightness - start) * per_ramp, 0, 1)
    return [channel * share for channel in texel[:3]]


def _limited(light: Texel) -> Texel:
    gain = _BRIGHTEST / np.fmax(peak_of(light), _BRIGHTEST)
    return [channel * gain for channel in light]


def _bright(site: Site, picture: Reader, *ramp: Lanes) -> Texel:
    return _limited(picture.mean(lambda texel: _glowing(texel, peak_of(texel), *ramp)))


def _bright_in_glare(site: Site, glare: Reader, *ramp: Lanes) -> Texel:
    texel = glare.near()
    return _limited(_glowing(texel, brightness_of(texel), *ramp))


def _skirt(site: Site, middle: Reader, wide: Reader) -> Texel:
    pairs = zip(middle.near(), wide.enlarged(), strict=True)
    return [one * _SHARES[1] + other * _SHARES[2] for one, other in pairs]


def _glow(site: Site, bright: Reader, narrow: Reader, skirt: Reader, strength: Lanes) -> Texel:
    pairs = zip(narrow.near(), skirt.enlarged(), strict=True)
    light = [one * _SHARES[0] + other for one, other in pairs]
    # Only well inside what is bright, or there would be a dark line round its edge.
    around = (peak_of(bright.near(*way)) for way in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)))
    share = 1 - np.fmin(functools.reduce(np.fmin, around), 1) * (1 - _OVER_ITSELF)
    gain = strength * share / (1 + peak_of(light) * (1 / _CEILING))
    return [channel * gain for channel in light]


def _lit(site: Site, picture: Reader, glow: Reader) -> Texel:
    *color, alpha = picture.near()
    return [*(own + light for own, light in zip(color, glow.enlarged(), strict=True)), alpha]
