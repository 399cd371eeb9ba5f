"""`Liquid`: the particles' opacity is blurred, and the surface lies where it meets a threshold.

The field's excess over the threshold, divided by its slope, is the distance to the surface. That
gives an edge one pixel soft and a rim of even width, however steep the field is.
"""

from __future__ import annotations

import numpy as np

from motes.color import Color
from motes.filters import Liquid
from motes.render._glare import peak_of
from motes.render._passes import Lanes, confine
from motes.render.filtering._blur import WIDEST, blurred, opacity_of
from motes.render.filtering._steps import FloatImage, Reader, Site, Step, Texel, mix, mixed
from motes.render.filtering._workbench import Workbench

_OUTSIDE = 4  # texels; depths count from so far out, so that zero means no liquid
_LIGHT = 0.45, 0.89  # the way that it shines: from above, and a little from the left
_WHITE = 1, 1, 1, 1
_PALER = 0.55  # the rim's share of white


def liquid(bench: Workbench, picture: FloatImage, settings: Liquid, zoom: float) -> Step:
    radius = min(settings.radius * zoom, WIDEST)
    factor = 2 if radius >= 4 * picture.scale else 1
    scale = picture.scale * factor
    cover = bench.make(
        Step(_cover, (picture,), (), 4, scale, picture.reach + scale - picture.scale, factor)
    )
    field = blurred(bench, cover, radius)
    rim = settings.edge_width * zoom / picture.scale
    bevel = max(radius / picture.scale, 2)  # how far in the surface curves
    reach, shape = field.reach + scale, (settings.threshold, 0.5 / factor, rim, bevel)
    depths = bench.make(Step(_depth, (field,), shape, 1, scale, reach))
    numbers = *shape, settings.shine, *_numbers_of(settings.color)
    body = bench.make(Step(_body, (field,), numbers, 4, scale, reach))
    numbers = rim, *_numbers_of(settings.edge)
    return Step(_surface, (depths, body), numbers, 4, picture.scale, reach + scale, factor)


def _numbers_of(color: Color | None) -> tuple[float, ...]:
    """Whether it was given, and straight RGBA."""
    return (0, 0, 0, 0, 1) if color is None else (1, *(level / 255 for level in color))


def _cover(site: Site, picture: Reader) -> Texel:
    *color, level = picture.mean(lambda texel: [*texel[:3], opacity_of(texel)])
    gain = level / np.fmax(np.fmax(peak_of(color), level), 1e-6)  # for light beyond white
    return [*(channel * gain for channel in color), level]


def _relief(field: Reader, threshold: Lanes, per_span: Lanes, rim: Lanes, bevel: Lanes) -> Texel:
    """The depth below the surface, and how squarely that faces the light, from -1 to 1."""
    across = (field.near(1, 0)[3] - field.near(-1, 0)[3]) * per_span
    down = (field.near(0, 1)[3] - field.near(0, -1)[3]) * per_span
    level, run = field.near()[3], 1 / (np.sqrt(across * across + down * down) + 1e-6)
    depth = confine((level - threshold) * run, -_OUTSIDE, rim + bevel + _OUTSIDE)
    depth = np.where(level > 0, depth, -_OUTSIDE)
    return [depth, (across * _LIGHT[0] + down * _LIGHT[1]) * run]


def _depth(site: Site, field: Reader, *shape: Lanes) -> Texel:
    return [_relief(field, *shape)[0] + _OUTSIDE]


def _body(site: Site, field: Reader, *numbers: Lanes) -> Texel:
    """The lit colour, wherever there is any field."""
    threshold, per_span, rim, bevel, shine, has_color, *color, alpha = numbers
    depth, facing = _relief(field, threshold, per_span, rim, bevel)
    inward = confine((depth - rim * 0.5) / bevel, 0, 1)  # from the rim to where it lies flat
    ridge = confine(inward * (1 - inward) * 5, 0, 1)
    glint = confine((facing - 0.72) * 4, 0, 1) * ridge * ridge
    light = (glint + facing * (1 - inward) * 0.5) * shine

    *own, level = field.near()
    gain = 1 / np.fmax(level, 1e-6)
    hue = mixed([channel * gain for channel in own], color, has_color)
    shade = (1 + np.fmin(light, 0)) * alpha
    lit = mixed([*(channel * shade for channel in hue), alpha], _WHITE, confine(light, 0, 1))
    return [np.where(level > 0, channel, 0) for channel in lit]


def _surface(site: Site, depths: Reader, body: Reader, *numbers: Lanes) -> Texel:
    rim, has_edge, *edge, opacity = numbers
    depth = depths.enlarged()[0] - (_OUTSIDE - 0.5)
    site.clear_unless(depth > 0)
    color, inside = body.enlarged(), confine(depth, 0, 1)
    on_rim = (inside - confine(depth - rim, 0, 1)) * mix(_PALER, opacity, has_edge)
    border = mixed(_WHITE, [*edge, 1], has_edge)
    return [own * (inside - on_rim) + new * on_rim for own, new in zip(color, border, strict=True)]
