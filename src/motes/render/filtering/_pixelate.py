"""`Pixelate`. The layer is drawn with a texel to each cell, so it remains only to colour them."""

from __future__ import annotations

import numpy as np

from motes.filters import Pixelate
from motes.render._passes import Lanes, confine
from motes.render.filtering._blur import opacity_of
from motes.render.filtering._steps import FloatImage, Reader, Site, Step, Texel, mix, mixed
from motes.render.filtering._workbench import Workbench

_SENSITIVITY = 3, 4, 2  # of the eye to red, green and blue, roughly
_SLACK = 1 / 512  # of opacity, so that rounding cannot fill a clear cell or lose one at the cutoff
_LEVELS = 255


def pixelate(bench: Workbench, picture: FloatImage, settings: Pixelate, zoom: float) -> Step:
    palette = [[round(level) / _LEVELS for level in color[:3]] for color in settings.palette or ()]
    cutoff = max(settings.cutoff - _SLACK, _SLACK)
    spread = 2 * min(cutoff, 1 - cutoff) * settings.dither
    images = picture, bench.table(palette or [[0, 0, 0]])
    numbers = len(palette), cutoff, spread, settings.dither
    cells = bench.make(Step(_decide, images, numbers, 4, picture.scale, picture.reach))
    if settings.outline is not None:
        wanted = [level / _LEVELS for level in settings.outline[:3]]
        color = min(palette or [wanted], key=lambda entry: _distance(entry, wanted))
        reach = cells.reach + cells.scale
        cells = bench.make(Step(_outline, (cells,), tuple(color), 4, cells.scale, reach))
    return Step(_blocks, (cells,), (cells.scale,), 4, 1, cells.reach)


def _decide(
    site: Site,
    picture: Reader,
    palette: Reader,
    colors: Lanes,
    cutoff: Lanes,
    spread: Lanes,
    dither: Lanes,
) -> Texel:
    texel, pattern = picture.near(), _bayer(site.x, site.y)
    opacity = opacity_of(texel)
    filled = opacity >= cutoff + (pattern - 0.5) * spread
    # Matter is shown in its own colour however thin it is; light, as bright as it is.
    cover = np.fmax(texel[3] + (1 - texel[3] / np.fmax(opacity, 1e-6)), 1e-6)
    color = [confine(channel / cover, 0, 1) for channel in texel[:3]]

    def compare(index: Lanes, state: Texel) -> Texel:
        """The state is the nearest so far and the next nearest, each after its distance."""
        entry = palette.entry(index)
        this, best, second = [_distance(entry, color), *entry], state[:4], state[4:]
        is_best, is_second = this[0] < best[0], this[0] < second[0]
        second = _chosen(is_best, best, _chosen(is_second, this, second))
        return [*_chosen(is_best, this, best), *second]

    far = [opacity * 0 + 100, *color]
    found = site.fold(colors, [*far, *far], compare, filled)
    best, second = found[1:4], found[5:]
    # How far the colour lies along the line from the one to the other, by the law of cosines.
    apart = np.fmax(_distance(best, second), 1e-9)
    along = (found[0] - found[4] + apart) / (2 * apart)
    shown = _chosen(along * dither > pattern, second, best)
    alpha = filled.astype(np.float32)
    return [*(channel * alpha for channel in shown), alpha]


def _chosen(condition: Lanes, yes: Texel, no: Texel) -> Texel:
    return [np.where(condition, one, other) for one, other in zip(yes, no, strict=True)]


def _distance(one: Texel, other: Texel) -> Lanes:
    """Squared."""
    red, green, blue = (a - b for a, b in zip(one, other, strict=True))
    weights = _SENSITIVITY
    return red * red * weights[0] + green * green * weights[1] + blue * blue * weights[2]


def _bayer(x: Lanes, y: Lanes) -> Lanes:
    """An ordered pattern of sixteen levels between 0 and 1, which repeats every four cells."""

    def of_four(x: Lanes, y: Lanes) -> Lanes:
        odd_x, odd_y = x - np.floor(x * 0.5) * 2, y - np.floor(y * 0.5) * 2
        return mix(odd_x * 2, 3 - odd_x * 2, odd_y)

    return (of_four(x, y) * 4 + of_four(np.floor(x * 0.5), np.floor(y * 0.5)) + 0.5) * (1 / 16)


def _outline(site: Site, cells: Reader, red: Lanes, green: Lanes, blue: Lanes) -> Texel:
    own = cells.near()
    left, right, up, down = (cells.near(*way)[3] for way in ((-1, 0), (1, 0), (0, -1), (0, 1)))
    is_rim = np.fmax(np.fmax(left, right), np.fmax(up, down)) > own[3] + 0.5
    return mixed(own, [red, green, blue, 1], is_rim.astype(np.float32))


def _blocks(site: Site, cells: Reader, size: Lanes) -> Texel:
    texel = cells.cell(size)
    site.clear_unless(texel[3] > 0)
    return texel
