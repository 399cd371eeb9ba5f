"""`Distort`: the particles' opacity is the thickness of a lens, whose slope bends the target."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from motes.filters import Distort
from motes.render._passes import Lanes, confine
from motes.render.filtering._blur import WIDEST, blurred, opacity_of
from motes.render.filtering._steps import FloatImage, Reader, Site, Step, Texel, mixed, unchanged
from motes.render.filtering._workbench import Workbench
from motes.render.geometry._shapes import Box

_SMOOTHING = 6  # the world's pixels; a hard edge would bend just a line one pixel wide
_STEEP = 24  # a lens that goes from clear to opaque in so many bends by 0.7 of the strength


def distort(bench: Workbench, picture: FloatImage, settings: Distort, zoom: float) -> Step | None:
    """Bends the target now. Returns what is left of the picture, if anything."""
    strength = min(max(settings.strength * zoom, -WIDEST), WIDEST)
    if strength:
        lens = bench.make(Step(_thickness, (picture,), (), 1, 2, picture.reach + 2, 2))
        lens = blurred(bench, lens, min(_SMOOTHING * zoom, WIDEST))
        numbers = min(_STEEP * zoom, 4 * WIDEST) / 4, strength
        shifts = bench.make(Step(_shift, (lens,), numbers, 2, 2, lens.reach + 2))
        bench.bend(Step(_each_shift, (shifts,), (), 2, 1, shifts.reach + 2, 2), abs(strength) + 2)
    if settings.opacity in (0, 1):
        return unchanged(picture) if settings.opacity else None
    return Step(_faded, (picture,), (settings.opacity,), 4, 1, picture.reach)


def bent(site: Site, shift: Texel, clip: Box, behind: Callable[[Lanes, Lanes], Texel]) -> Texel:
    """The target's colour at a shift from the site. `behind` gives that of a whole pixel."""
    last_x, last_y = clip.right - 1, clip.bottom - 1
    x, y = (
        confine(site.x + shift[0], clip.left, last_x),
        confine(site.y + shift[1], clip.top, last_y),
    )
    left, top = np.floor(x), np.floor(y)
    right, bottom = np.fmin(left + 1, last_x), np.fmin(top + 1, last_y)
    upper, lower = (mixed(behind(left, row), behind(right, row), x - left) for row in (top, bottom))
    return mixed(upper, lower, y - top)


def is_shifted(shift: Texel) -> Lanes:
    """Other pixels keep their exact bits."""
    return abs(shift[0]) + abs(shift[1]) > 1 / 512


def _thickness(site: Site, picture: Reader) -> Texel:
    return picture.mean(lambda texel: [opacity_of(texel)])


def _shift(site: Site, lens: Reader, gain: Lanes, strength: Lanes) -> Texel:
    across = (lens.near(1, 0)[0] - lens.near(-1, 0)[0]) * gain
    down = (lens.near(0, 1)[0] - lens.near(0, -1)[0]) * gain
    length = strength / np.sqrt(1 + across * across + down * down)
    return [across * length, down * length]


def _each_shift(site: Site, shifts: Reader) -> Texel:
    return shifts.enlarged()


def _faded(site: Site, picture: Reader, opacity: Lanes) -> Texel:
    return [channel * opacity for channel in picture.near()]
