"""Sprites whose texels are whole pixels, each opaque or clear.

Scaling would make their pixels uneven, so they grow and shrink by changing frame instead.
"""

from __future__ import annotations

import numpy as np

from motes.images.formulas._planes import Plane, length

# A quarter of each frame of a twinkle, from its middle outward, with "/" between the rows.
_STARS = (
    "",
    "#",
    "##/#",
    "###/#/#",
    "#####/##/#/#/#",
    "########/###/##/#/#/#/#/#",
    "...#####/./..#/#/#/#/#/#",
    ".....#.#/././...#/./#/./#",
    ".......#/././././././#",
)

# The balls that a puff has broken into, in each of its last frames: x, y and width.
_SCRAPS = (
    ((-2, -2, 10), (3, 0, 8), (-1, 4, 6)),
    ((-3, -3, 8), (4, -1, 6), (-1, 4, 4)),
    ((-4, -4, 6), (5, -2, 4), (-1, 4, 2)),
    ((-4, -5, 4), (5, -3, 2)),
    ((-4, -6, 2),),
)


def _whole(x: Plane, y: Plane, width: int, height: int) -> tuple[Plane, Plane]:
    """In pixels from the middle, rounded so that no comparison hangs on the last bit."""
    return np.rint(x * width) / 2, np.rint(y * height) / 2


def _ball(x: Plane, y: Plane, width: float) -> Plane:
    """A little under its width, which rounds off the corners of the smallest."""
    return (length(x, y) < width / 2 - 0.1).astype(np.float64)


def pixel_ball(x: Plane, y: Plane, frame: int) -> Plane:
    """A disc as many pixels across as the number of its frame."""
    x, y = _whole(x, y, 24, 24)
    return _ball(x + frame % 2 / 2, y + frame % 2 / 2, frame)


def pixel_flame(x: Plane, y: Plane, frame: int) -> Plane:
    """An upright teardrop as many pixels across as the number of its frame."""
    x, y = _whole(x, y, 15, 24)
    x, y = x + (frame + 1) % 2 / 2, y - 0.5
    tip = (y < 0) & (np.abs(x + 0.012 * y * y) < frame / 2 - 0.1 + y * 0.52)
    return np.maximum(_ball(x, y, frame), tip)


def pixel_puff(x: Plane, y: Plane, frame: int) -> tuple[Plane, Plane]:
    """A ball in three shades that swells until frame 6, and then breaks up."""
    x, y = _whole(x, y, 16, 16)
    light = np.zeros((y.size, x.size))
    for across, down, width in _SCRAPS[frame - 7] if frame > 6 else [(0, 0, 2 + 2 * frame)]:
        u, v = x - across, y - down
        lit = _ball(u + width * 0.09, v + width * 0.14, width * 0.95)
        bright = _ball(u + width * 0.16, v + width * 0.22, width * 0.55)
        light = np.where(_ball(u, v, width), 0.6 + 0.2 * lit + 0.2 * bright, light)
    return np.maximum(light, 0.6), np.sign(light)


def pixel_star(x: Plane, y: Plane, frame: int) -> Plane:
    """Nothing, a point, a star that grows until frame 5, and its rays flying apart."""
    rows = (_STARS[frame] + "/" * 8).split("/")
    quarter = np.array([[mark == "#" for mark in row.ljust(8)] for row in rows], np.float64)
    x, y = _whole(x, y, 15, 15)
    return quarter[np.abs(y).astype(np.int64), np.abs(x).astype(np.int64)]


def pixel_ring(x: Plane, y: Plane, frame: int) -> Plane:
    """A ring that widens, thins and breaks up."""
    x, y = _whole(x, y, 64, 64)
    width, thickness = ((30, 4), (42, 3), (50, 2), (56, 1), (60, 1), (62, 1))[frame]
    slope = np.minimum(np.abs(x), np.abs(y)) / np.maximum(np.abs(x), np.abs(y))
    gaps = np.abs(slope - 0.42) < (-1, -1, -1, -1, 0.14, 0.33)[frame]
    return _ball(x, y, width) * (1 - _ball(x, y, width - 2 * thickness)) * ~gaps
