"""The built-in sprites, generated from formulas. They are white or pale grey, so that they tint.

Each formula maps coordinates that run from -1 to 1 across the image to opacity, or to a pair of
brightness and opacity. Those with a direction point along +x, except the flame, which points up.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float64]
_STRIP = 32  # rows; larger temporary arrays are each fetched from the system anew


def _ramp(low: float, high: float, value: Plane) -> Plane:
    """An eased rise from 0 at `low` to 1 at `high`, which may be the smaller."""
    t = np.clip((value - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def _bell(value: Plane, width: float | Plane) -> Plane:
    return np.exp(-((value / width) ** 2))


def _noise(x: Plane, y: Plane, seed: int) -> Plane:
    """Smooth value noise in [0, 1], with features one unit across."""
    column, row = np.floor(x).astype(np.int64), np.floor(y).astype(np.int64)
    across, down = _ramp(0, 1, x - column), _ramp(0, 1, y - row)
    # There are far fewer corners than texels, so each is worked out once and looked up.
    columns = np.arange(column.min(), column.max() + 2)
    rows = np.arange(row.min(), row.max() + 2)[:, None]
    mixed = (columns * 73_856_093 ^ rows * 19_349_663) + seed * 83_492_791
    mixed = ((mixed ^ mixed >> 13) & 0xFFFFFFF) * 1_274_126_177
    corners = ((mixed >> 16 & 0xFFFF) / 0xFFFF).ravel()
    cell = (row - rows[0]) * len(columns) + (column - columns[0])

    def corner(right: int, below: int) -> Plane:
        return np.asarray(corners[below * len(columns) + right :].take(cell))

    top = corner(0, 0) * (1 - across) + corner(1, 0) * across
    bottom = corner(0, 1) * (1 - across) + corner(1, 1) * across
    return top * (1 - down) + bottom * down


def _clouds(x: Plane, y: Plane, seed: int) -> Plane:
    """Four octaves of noise, each turned so that no grid shows."""
    total = np.zeros(1)
    for octave, weight in enumerate((0.48, 0.28, 0.16, 0.08)):
        total = total + weight * _noise(x, y, seed + octave)
        x, y = 1.6 * x + 1.2 * y + 3.7, 1.6 * y - 1.2 * x + 1.3
    return total


def _dot(x: Plane, y: Plane) -> Plane:
    return _ramp(1, 0.08, np.hypot(x, y)) ** 1.3


def _disc(x: Plane, y: Plane) -> Plane:
    return np.asarray(np.clip((1 - np.hypot(x, y)) * x.size / 2 + 0.3, 0, 1))


def _square(x: Plane, y: Plane) -> Plane:
    return np.ones((y.size, x.size))


def _ring(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    band = _bell(radius - 0.84, 0.06) + 0.22 * _bell(radius - 0.78, 0.16)
    return band * _ramp(1, 0.92, radius)


def _glow(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    return (1 + (radius / 0.42) ** 2) ** -1.5 * _ramp(1, 0.3, radius)


def _orb(x: Plane, y: Plane) -> Plane:
    """A small, solid light in a wide halo, which keeps its colour on a pale background."""
    radius = np.hypot(x, y)
    return _ramp(0.2, 0.06, radius) + 0.62 * np.exp(-2.6 * radius) * _ramp(1, 0.25, radius)


def _spark(x: Plane, y: Plane) -> Plane:
    body = _ramp(-1.05, 0.55, x) * _ramp(1, 0.55, x)
    width = 0.14 + 0.3 * body
    return body**0.7 * (_bell(y, width) + 0.25 * _bell(y, 2 * width)) * _ramp(1, 0.7, np.abs(y))


def _star(x: Plane, y: Plane) -> Plane:
    def ray(along: Plane, across: Plane, length: float, width: float) -> Plane:
        left = np.clip(1 - np.abs(along) / length, 0, 1)
        return left**0.7 * _bell(across, 0.012 + width * left**2)

    radius, u, v = np.hypot(x, y), (x + y) * 0.5**0.5, (x - y) * 0.5**0.5
    long = np.maximum(ray(x, y, 1, 0.15), ray(y, x, 1, 0.15))
    short = 0.55 * np.maximum(ray(u, v, 0.55, 0.09), ray(v, u, 0.55, 0.09))
    halo = _bell(radius, 0.2) + 0.3 * _ramp(0.8, 0, radius) ** 2
    return np.asarray(1 - (1 - long) * (1 - short) * (1 - np.minimum(halo, 1)))


def _smoke(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    curl = _clouds(1.7 * x + 3, 1.7 * y + 8, 41) - 0.5
    wisps = _clouds(2.6 * x + 1.6 * curl + 1, 2.6 * y - 1.6 * curl + 9, 23)
    radius = np.hypot(x, y)
    body = _ramp(0.95, 0.05, radius + 0.7 * (0.5 - wisps)) * _ramp(1, 0.7, radius)
    return 0.78 + 0.22 * _ramp(0.25, 0.7, wisps), body * (0.55 + 0.65 * wisps)


def _puff(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    """A heap of ragged balls, each lit from above, painted from the rim to the middle."""
    ragged = _clouds(6 * x + 2, 6 * y + 5, 7) - 0.5
    light = opacity = np.zeros(1)
    for ball in range(15, -1, -1):
        reach, turn = 0.165 * ball**0.5, 2.4 * ball
        radius = 0.41 - 0.009 * ball + 0.05 * np.sin(5 * ball)
        u, v = (x - reach * np.cos(turn)) / radius, (y - reach * np.sin(turn)) / radius
        cover = _ramp(1.05, 0.55, np.sqrt(u * u + v * v) + 0.6 * ragged)
        shade = 0.83 - 0.17 * v - 0.05 * u - 0.12 * y - 0.16 * ragged
        light, opacity = light + (shade - light) * cover, opacity + (1 - opacity) * cover
    brightness = np.clip(light / (opacity + 1e-6), 0.635, 1)
    return brightness, opacity * _ramp(1, 0.85, np.hypot(x, y))


def _wisp(x: Plane, y: Plane) -> Plane:
    """A lick of flame: wavy sheets seen edge on, sharp on one side and fading on the other."""
    drift = _clouds(1.3 * x + 9, 1.6 * y + 4, 17) - 0.5
    total = 0.1 * _ramp(1, 0, np.hypot(x, 1.4 * y))
    for offset, phase, middle, side in (
        (-0.24, 0.3, -0.15, 1),
        (0.02, 1.2, 0.1, -1),
        (0.3, 2, 0, -1),
    ):
        across = side * (y - offset * (1 - 0.7 * x) - 0.17 * np.sin(3.6 * x + phase) - 0.5 * drift)
        along = _ramp(0.95, 0.1, np.abs(x - middle))
        sheet = _ramp(-0.05, 0.02, across) * np.exp(-np.abs(across) / (0.02 + 0.2 * along))
        total = total + 0.85 * sheet * along
    return total * _ramp(1, 0.6, np.hypot(x, y))


def _flame(x: Plane, y: Plane) -> Plane:
    height = _ramp(0.7, -1.2, y)
    licks = _clouds(3.2 * x + 4, 1.5 * y + 6, 11)
    bent = x + height * (0.13 * np.sin(4 * y + 0.6) + 0.45 * (licks - 0.5))
    radius = np.hypot(bent / (0.8 - 0.58 * height), (y - 0.35) / np.where(y > 0.35, 0.63, 1.35))
    return _ramp(1, 0.15, radius) * (1 - height * (0.9 - 1.1 * licks))


def _bird(x: Plane, y: Plane) -> Plane:
    """A swallow from above."""
    out = np.abs(y)
    leading = 0.34 + 0.5 * out - 1.25 * out**2
    chord = 0.46 * (1 - out**2) + 0.02
    wing = np.minimum(leading - x, x - leading + chord)
    body = 0.14 * (1 - np.hypot((x - 0.12) / 0.6, y / 0.14))
    tail = np.minimum(0.05 - 0.27 * (x + 0.2) - out, 0.5 * (x + 0.55 + 1.1 * out))
    return _ramp(-0.025, 0.02, np.maximum(np.maximum(wing, body), tail)) * _ramp(0.99, 0.9, out)


def _bubble(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    film = 0.07 + 0.36 * radius**4 + 0.6 * radius**14
    u, v = (x + y) * 0.5**0.5, (x - y) * 0.5**0.5
    shine = _ramp(1, 0.45, np.hypot((radius - 0.64) / 0.13, v / 0.27)) * (u < 0)
    bounce = 0.4 * _bell(radius - 0.78, 0.055) * _ramp(0.5, 0.8, u)
    return np.asarray((film + 0.85 * shine + bounce) * _disc(x, y))


def _flake(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    angle = np.abs((np.arctan2(y, x) % (np.pi / 3)) - np.pi / 6)  # one half of one arm
    u, v = radius * np.cos(angle), radius * np.sin(angle)

    def gap(start: float, turn: float, length: float) -> Plane:
        along = np.clip((u - start) * np.cos(turn) + v * np.sin(turn), 0, length)
        return np.asarray(np.hypot(u - start - along * np.cos(turn), v - along * np.sin(turn)))

    nearest = np.minimum.reduce([gap(0, 0, 0.9), gap(0.36, 0.9, 0.24), gap(0.62, 0.9, 0.2)])
    return _ramp(0.07, 0.035, nearest) + _ramp(0.22, 0.16, u) + 0.16 * _ramp(1, 0.2, radius)


class BuiltInSprite(NamedTuple):
    """A built-in sprite: the formula for its texels, and its sizes."""

    formula: Callable[[Plane, Plane], Plane | tuple[Plane, Plane]]
    width: int  # in texels
    height: int
    natural_width: int  # in pixels


BUILT_IN_SPRITES = {
    "dot": BuiltInSprite(_dot, 64, 64, 16),
    "disc": BuiltInSprite(_disc, 128, 128, 16),
    "square": BuiltInSprite(_square, 16, 16, 8),
    "ring": BuiltInSprite(_ring, 128, 128, 32),
    "glow": BuiltInSprite(_glow, 64, 64, 32),
    "spark": BuiltInSprite(_spark, 128, 32, 32),
    "star": BuiltInSprite(_star, 128, 128, 32),
    "smoke": BuiltInSprite(_smoke, 128, 128, 64),
    "flame": BuiltInSprite(_flame, 64, 64, 32),
    "bubble": BuiltInSprite(_bubble, 128, 128, 32),
    "flake": BuiltInSprite(_flake, 64, 64, 16),
    "orb": BuiltInSprite(_orb, 64, 64, 32),
    "puff": BuiltInSprite(_puff, 128, 128, 64),
    "wisp": BuiltInSprite(_wisp, 128, 128, 64),
    "bird": BuiltInSprite(_bird, 64, 64, 16),
}


def generate(name: str) -> NDArray[np.uint8]:
    """The straight RGBA pixels of a built-in sprite: (height, width, 4)."""
    formula, width, height, _ = BUILT_IN_SPRITES[name]
    x = (np.arange(width)[None, :] + 0.5) * (2 / width) - 1
    y = (np.arange(height)[:, None] + 0.5) * (2 / height) - 1
    pixels = np.empty((height, width, 4), np.uint8)
    for top in range(0, height, _STRIP):
        planes, strip = formula(x, y[top : top + _STRIP]), pixels[top : top + _STRIP]
        brightness, opacity = planes if isinstance(planes, tuple) else (np.ones((1, 1)), planes)
        strip[..., :3] = np.rint(brightness * 255)[..., None]
        strip[..., 3] = np.rint(np.clip(opacity, 0, 1) * 255)
    return pixels
