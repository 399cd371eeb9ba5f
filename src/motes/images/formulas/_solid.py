"""Things with hard edges. Some have a dark rim, so that they show against a pale sky too."""

from __future__ import annotations

import numpy as np

from motes.images.formulas._planes import Plane, bell, inside, length, mix, ramp, turns, wobble

_RIM = 0.55  # the brightness of an outline
_SHADOW = 0.27, 0.42, 0.68  # the colour of the dark side of water and ice
_HALF_ROOT_3 = 3**0.5 / 2


def _shadowed(light: Plane, opacity: Plane) -> tuple[Plane, ...]:
    return *(mix(dark, 1, light) for dark in _SHADOW), opacity


def needle(x: Plane, y: Plane) -> Plane:
    half_width = np.minimum((x + 0.98) / 1.5, (0.98 - x) / 0.46)
    return np.asarray(np.clip((0.88 * half_width - np.abs(y)) * 10 + 0.2, 0, 1))


def glint(x: Plane, y: Plane) -> Plane:
    """Four points: what a square has left when an oval is cut from each corner."""
    u, v = 1 - np.abs(x), 1 - np.abs(y)
    return inside((u**2.3 + v**2.3) ** (1 / 2.3) - 0.995, x) * ramp(0, 0.12, np.minimum(u, v))


def drop(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    taper = ramp(-1.25, 0.55, x)
    depth = 0.42 * taper - length(np.maximum(x - 0.52, 0), y / 2)
    shine = inside(0.11 - length((x - 0.55) / 1.7, y / 2 + 0.14), x)
    shade = mix(0.76, 0.92, inside(0.12 * taper - y / 2, x))
    return np.maximum(shade, shine), inside(depth, x) * ramp(-0.98, -0.8, x)


def plus(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    far, near = np.maximum(np.abs(x), np.abs(y)), np.minimum(np.abs(x), np.abs(y))
    depth = 0.24 - length(np.maximum(far - 0.7, 0), np.maximum(near - 0.14, 0))
    return mix(_RIM, 0.95 - 0.08 * y, inside(depth - 0.13, x)), inside(depth, x)


def chevron(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    """It points up."""
    depth = np.minimum(0.27 - 0.76 * np.abs(y + 0.36 - 0.85 * np.abs(x)), 0.92 - np.abs(x))
    face = np.where(x < 0, 1, 0.92)
    return mix(_RIM, face, inside(depth - 0.08, x)), inside(depth, x)


def rock(x: Plane, y: Plane, frame: int) -> tuple[Plane, Plane]:
    """A flat top within sloping sides, which are lit from the upper left."""
    count = 5 + frame % 3
    side = np.arange(count)[:, None, None]
    angle = (side + 0.27 * np.sin(7 * side + 3 * frame)) * (2 * np.pi / count) + frame
    across, down = np.cos(angle), np.sin(angle)
    depths = 0.57 + 0.13 * np.sin(2 * angle + 5 * frame) - across * x - down * y
    slopes = depths / (0.3 + 0.12 * across + 0.12 * down)
    lights = (0.73 - 0.13 * across - 0.23 * down).ravel()
    light = np.where(slopes.min(axis=0) > 1, 0.9, lights[slopes.argmin(axis=0)])
    depth = np.minimum(depths.min(axis=0), 0.92 - length(x, y))
    return light * mix(0.7, 1.06, inside(depth - 0.06, x)), inside(depth, x)


def leaf(x: Plane, y: Plane, frame: int) -> tuple[Plane, Plane]:
    """Beech, oak and maple. Each is folded along its midrib, so that one half is in shade."""
    y = y + 0.1 * (x * x - 0.4)
    out = np.abs(y)
    if frame == 2:
        radius, lobes = length(x + 0.25, y), np.arctan2(out, x + 0.25) / 0.86
        off = np.abs(lobes - np.rint(lobes))
        reach = (1.18 - 0.21 * lobes) * (1 - 0.85 * off + 0.09 * bell(off - 0.24, 0.07))
        depth = 0.6 * (reach * ramp(3.2, 2.1, lobes) - radius)
        veins = off * radius * 0.86
    else:
        along = np.clip((x + 0.66) / 1.6, 0, 1)
        width = np.sin(np.pi * along ** (0.75, 1.15)[frame])
        lobes = 1 + frame * 0.24 * np.sin(15 * (x - 0.6 * out))
        depth = (0.5, 0.43)[frame] * width * lobes - out - 0.02
        veins = np.minimum(out, 0.012 + 0.38 * np.abs((x - 0.9 * out) / 0.38 % 1 - 0.5))
    stalk = np.minimum(0.035 - out, 0.3 - np.abs(x + 0.62))
    light = mix(0.8, 1, inside(-y, x)) * mix(1, 0.78, inside(0.018 - veins, x))
    return mix(0.62, light, inside(depth - 0.035, x)), inside(np.maximum(depth, stalk), x)


def sigil(x: Plane, y: Plane) -> Plane:
    """A magic circle: a band of marks between two rings, round a star of two squares."""
    radius, around = length(x, y), turns(x, y) * 16
    u, v = np.abs(x), np.abs(y)
    star = np.minimum(np.abs(np.maximum(u, v) - 0.5), np.abs((u + v) * 0.5**0.5 - 0.5))
    rings = np.minimum(np.abs(radius - 0.73), np.abs(radius - 0.33))
    lines = np.minimum(np.where(radius < 0.73, np.minimum(star, rings), rings) - 0.014, 1)
    marks = np.abs(around - np.floor(around) - 0.5) * 0.2 + np.abs(radius - 0.83) - 0.055
    depth = -np.minimum(np.minimum(lines, marks), np.abs(radius - 0.945) - 0.028)
    return np.maximum(inside(depth, x), 0.22 * radius * (radius < 0.95))


def _hexagons(x: Plane, y: Plane) -> tuple[Plane, Plane, Plane]:
    """Hexagons on a ball: the distance from its middle, that within a cell, and the cell's own
    number from 0 to 1."""
    radius = length(x, y) / 0.96
    spread = 5.2 / (1 + np.sqrt(np.maximum(1 - 0.9 * radius * radius, 0)))
    u, v = x * spread, y * spread / (2 * _HALF_ROOT_3)
    # The middles of hexagons lie on two rectangular grids, one shifted by half a cell.
    du, dv = np.abs(u - np.rint(u)), np.abs(v - np.rint(v))
    shifted = du * 0.5 + dv * 1.5 > 0.5
    du, dv = np.where(shifted, 0.5 - du, du), np.where(shifted, 0.5 - dv, dv)
    column = np.where(shifted, np.floor(u) + 20, np.rint(u))
    row = np.where(shifted, np.floor(v), np.rint(v))
    number = ((column * 37 + row * 59 + 1003) ** 2).astype(np.int64) % 97 / 96
    return radius, (0.5 - np.maximum(du, du * 0.5 + dv * 1.5)) / spread, number


def dome(x: Plane, y: Plane) -> Plane:
    """A ball of hexagons that is clear in the middle and dense at the rim."""
    radius, depth, _ = _hexagons(x, y)
    square = radius * radius
    film = 0.1 + 0.6 * square * square * square + inside(radius - 0.975, x)
    return (film + (0.1 + 0.5 * square) * inside(0.006 - depth, x)) * inside(1 - radius, x)


def cells(x: Plane, y: Plane) -> Plane:
    """A few of the dome's hexagons, lit. They fit it again after every turn of 60 degrees."""
    radius, depth, number = _hexagons(x, y)
    lit = (number > 0.8) * (0.35 + 0.65 * ramp(0.07, 0.01, depth)) * (0.3 + 0.8 * radius)
    return np.asarray(lit * inside(depth - 0.008, x) * inside(0.98 - radius, x))


def raindrop(x: Plane, y: Plane) -> tuple[Plane, ...]:
    """A streak that is bright along one side and dark along the other."""
    body = ramp(-1, 0.6, x) * ramp(1, 0.85, x)
    return _shadowed(ramp(0.3, -0.1, y), body * ramp(0.9, 0.55, np.abs(y)))


def snowball(x: Plane, y: Plane) -> tuple[Plane, ...]:
    light = mix(0.4, 1, ramp(0.9, 0.6, length(x + 0.08, y + 0.14)))
    return _shadowed(light, ramp(0.98, 0.7, length(x, y)))


def crystal(x: Plane, y: Plane) -> tuple[Plane, ...]:
    """A stout snowflake with an outline."""
    radius, angle = length(x, y), np.abs(turns(x, y) * 6 % 1 - 0.5) * (np.pi / 3)
    u, v = radius * np.cos(angle), radius * np.sin(angle)
    twig = np.clip(0.6 * (u - 0.45) + 0.8 * v, 0, 0.25)
    gap = np.minimum(
        length(np.maximum(u - 0.8, 0), v), length(u - 0.45 - 0.6 * twig, v - 0.8 * twig)
    )
    gap = np.minimum(gap, u - 0.15)
    return _shadowed(mix(0.3, 1, inside(0.075 - gap, x)), ramp(0.17, 0.1, gap))


def soap(x: Plane, y: Plane) -> tuple[Plane, ...]:
    """A bubble with a rainbow film, white highlights and a dark edge."""
    radius, u, v = length(x, y), (x + y) * 0.5**0.5, (x - y) * 0.5**0.5
    shine = ramp(1, 0.7, length((radius - 0.62) / 0.13, v / 0.26)) * (u < 0)
    shine += bell(radius - 0.74, 0.05) * ramp(0.5, 0.7, u)
    shine += ramp(0.09, 0.05, length(x - 0.05, y + 0.66))
    edge, phase = ramp(0.82, 0.9, radius), 5 * wobble(turns(x, y), 5, 2) + 3 * radius
    film = (0.88 + 0.2 * np.sin(phase + 1.5), 0.9 + 0.14 * np.sin(phase + 4), np.ones(1))
    colors = (
        mix(mix(tint, dark, edge), 1, np.minimum(shine, 1))
        for tint, dark in zip(film, (0.26, 0.34, 0.74), strict=True)
    )
    return *colors, (0.1 + 0.85 * ramp(0.45, 0.95, radius) ** 2 + shine) * inside(0.97 - radius, x)
