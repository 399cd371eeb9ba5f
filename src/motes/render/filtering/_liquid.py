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
    bevel = max(radius / picture.scale * 0.6, 2)
    numbers = settings.threshold, 0.5 / factor, rim, bevel, settings.shine
    relief = bench.make(Step(_relief, (field,), numbers, 2, scale, field.reach + scale))
    colors = *_numbers_of(settings.color), *_numbers_of(settings.edge), rim
    return Step(_surface, (field, relief), colors, 4, picture.scale, relief.reach + scale, factor)


def _numbers_of(color: Color | None) -> tuple[float, ...]:
    """Straight RGBA, and whether it was given."""
    return (0, 0, 0, 1, 0) if color is None else (*(level / 255 for level in color), 1)


def _cover(site: Site, picture: Reader) -> Texel:
    def within_white(texel: Texel) -> Texel:
        gain = 1 / np.fmax(peak_of(texel), 1)
        return [*(channel * gain for channel in texel[:3]), opacity_of(texel)]

    return picture.mean(within_white)


def _relief(
    site: Site,
    field: Reader,
    threshold: Lanes,
    per_span: Lanes,
    rim: Lanes,
    bevel: Lanes,
    shine: Lanes,
) -> Texel:
    """The depth below the surface, and the highlight or, if negative, the shade."""
    across = (field.near(1, 0)[3] - field.near(-1, 0)[3]) * per_span
    down = (field.near(0, 1)[3] - field.near(0, -1)[3]) * per_span
    slope = np.sqrt(across * across + down * down) + 1e-6
    level = field.near()[3]
    depth = confine((level - threshold) / slope, -_OUTSIDE, rim + bevel + _OUTSIDE)
    depth = np.where(level > threshold * 0.05, depth, -_OUTSIDE)

    facing = (across * _LIGHT[0] + down * _LIGHT[1]) / slope
    inward = confine((depth - rim) / bevel, 0, 1)  # from the rim to where the surface is flat
    ridge = confine(inward * (1 - inward) * 5, 0, 1)
    glint = confine((facing - 0.72) * 4, 0, 1) * ridge * ridge
    return [depth + _OUTSIDE, (glint + facing * (1 - inward) * 0.4) * shine]


def _surface(site: Site, field: Reader, relief: Reader, *numbers: Lanes) -> Texel:
    color, has_color, edge, has_edge, rim = numbers[:4], numbers[4], numbers[5:9], *numbers[9:]
    *own, level = field.enlarged()
    depth, light = relief.enlarged()
    gain = 1 / np.fmax(level, 1e-6)
    hue = mixed([channel * gain for channel in own], color[:3], has_color)
    pale = [mix(channel, 1, _PALER) for channel in hue]
    shade, glint = 1 + np.fmin(light, 0), confine(light, 0, 1)
    body = mixed(_premultiplied([c * shade for c in hue], color[3]), [1, 1, 1, 1], glint)
    border = _premultiplied(mixed(pale, edge[:3], has_edge), edge[3])

    inside = confine(depth - (_OUTSIDE - 0.5), 0, 1)
    past_rim = confine(depth - (_OUTSIDE - 0.5) - rim, 0, 1)
    on_rim = inside - past_rim
    shown = inside - on_rim * edge[3]  # a translucent rim lies over the body
    return [b * shown + r * on_rim for b, r in zip(body, border, strict=True)]


def _premultiplied(color: Texel, alpha: Lanes) -> Texel:
    return [*(channel * alpha for channel in color), alpha]
