"""Light, smoke and other soft things, and the plainest shapes."""

from __future__ import annotations

import numpy as np

from motes.images.formulas._planes import Plane, bell, clouds, ramp, wobble


def dot(x: Plane, y: Plane) -> Plane:
    return ramp(1, 0.08, np.hypot(x, y)) ** 1.3


def disc(x: Plane, y: Plane) -> Plane:
    return np.asarray(np.clip((1 - np.hypot(x, y)) * x.size / 2 + 0.3, 0, 1))


def square(x: Plane, y: Plane) -> Plane:
    return np.ones((y.size, x.size))


def ring(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    band = bell(radius - 0.84, 0.06) + 0.22 * bell(radius - 0.78, 0.16)
    return band * ramp(1, 0.92, radius)


def glow(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    return (1 + (radius / 0.42) ** 2) ** -1.5 * ramp(1, 0.3, radius)


def orb(x: Plane, y: Plane) -> Plane:
    """A small, solid light in a wide halo, which keeps its colour on a pale background."""
    radius = np.hypot(x, y)
    return ramp(0.2, 0.06, radius) + 0.62 * np.exp(-2.6 * radius) * ramp(1, 0.25, radius)


def spark(x: Plane, y: Plane) -> Plane:
    body = ramp(-1.05, 0.55, x) * ramp(1, 0.55, x)
    width = 0.14 + 0.3 * body
    return body**0.7 * (bell(y, width) + 0.25 * bell(y, 2 * width)) * ramp(1, 0.7, np.abs(y))


def star(x: Plane, y: Plane) -> Plane:
    def ray(along: Plane, across: Plane, length: float, width: float) -> Plane:
        left = np.clip(1 - np.abs(along) / length, 0, 1)
        return left**0.7 * bell(across, 0.012 + width * left**2)

    radius, u, v = np.hypot(x, y), (x + y) * 0.5**0.5, (x - y) * 0.5**0.5
    long = np.maximum(ray(x, y, 1, 0.15), ray(y, x, 1, 0.15))
    short = 0.55 * np.maximum(ray(u, v, 0.55, 0.09), ray(v, u, 0.55, 0.09))
    halo = bell(radius, 0.2) + 0.3 * ramp(0.8, 0, radius) ** 2
    return np.asarray(1 - (1 - long) * (1 - short) * (1 - np.minimum(halo, 1)))


def smoke(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    curl = clouds(1.7 * x + 3, 1.7 * y + 8, 41) - 0.5
    wisps = clouds(2.6 * x + 1.6 * curl + 1, 2.6 * y - 1.6 * curl + 9, 23)
    radius = np.hypot(x, y)
    body = ramp(0.95, 0.05, radius + 0.7 * (0.5 - wisps)) * ramp(1, 0.7, radius)
    return 0.78 + 0.22 * ramp(0.25, 0.7, wisps), body * (0.55 + 0.65 * wisps)


def puff(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    """A heap of ragged balls, each lit from above, painted from the rim to the middle."""
    ragged = clouds(6 * x + 2, 6 * y + 5, 7) - 0.5
    light = opacity = np.zeros(1)
    for ball in range(15, -1, -1):
        reach, turn = 0.165 * ball**0.5, 2.4 * ball
        radius = 0.41 - 0.009 * ball + 0.05 * np.sin(5 * ball)
        u, v = (x - reach * np.cos(turn)) / radius, (y - reach * np.sin(turn)) / radius
        cover = ramp(1.05, 0.55, np.sqrt(u * u + v * v) + 0.6 * ragged)
        shade = 0.83 - 0.17 * v - 0.05 * u - 0.12 * y - 0.16 * ragged
        light, opacity = light + (shade - light) * cover, opacity + (1 - opacity) * cover
    brightness = np.clip(light / (opacity + 1e-6), 0.635, 1)
    return brightness, opacity * ramp(1, 0.85, np.hypot(x, y))


def wisp(x: Plane, y: Plane) -> Plane:
    """A lick of flame: wavy sheets seen edge on, sharp on one side and fading on the other."""
    drift = clouds(1.3 * x + 9, 1.6 * y + 4, 17) - 0.5
    total = 0.1 * ramp(1, 0, np.hypot(x, 1.4 * y))
    for offset, phase, middle, side in (
        (-0.24, 0.3, -0.15, 1),
        (0.02, 1.2, 0.1, -1),
        (0.3, 2, 0, -1),
    ):
        across = side * (y - offset * (1 - 0.7 * x) - 0.17 * np.sin(3.6 * x + phase) - 0.5 * drift)
        along = ramp(0.95, 0.1, np.abs(x - middle))
        sheet = ramp(-0.05, 0.02, across) * np.exp(-np.abs(across) / (0.02 + 0.2 * along))
        total = total + 0.85 * sheet * along
    return total * ramp(1, 0.6, np.hypot(x, y))


def flame(x: Plane, y: Plane) -> Plane:
    height = ramp(0.7, -1.2, y)
    licks = clouds(3.2 * x + 4, 1.5 * y + 6, 11)
    bent = x + height * (0.13 * np.sin(4 * y + 0.6) + 0.45 * (licks - 0.5))
    radius = np.hypot(bent / (0.8 - 0.58 * height), (y - 0.35) / np.where(y > 0.35, 0.63, 1.35))
    return ramp(1, 0.15, radius) * (1 - height * (0.9 - 1.1 * licks))


def bird(x: Plane, y: Plane) -> Plane:
    """A swallow from above."""
    out = np.abs(y)
    leading = 0.34 + 0.5 * out - 1.25 * out**2
    chord = 0.46 * (1 - out**2) + 0.02
    wing = np.minimum(leading - x, x - leading + chord)
    body = 0.14 * (1 - np.hypot((x - 0.12) / 0.6, y / 0.14))
    tail = np.minimum(0.05 - 0.27 * (x + 0.2) - out, 0.5 * (x + 0.55 + 1.1 * out))
    return ramp(-0.025, 0.02, np.maximum(np.maximum(wing, body), tail)) * ramp(0.99, 0.9, out)


def bubble(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    film = 0.07 + 0.36 * radius**4 + 0.6 * radius**14
    u, v = (x + y) * 0.5**0.5, (x - y) * 0.5**0.5
    shine = ramp(1, 0.45, np.hypot((radius - 0.64) / 0.13, v / 0.27)) * (u < 0)
    bounce = 0.4 * bell(radius - 0.78, 0.055) * ramp(0.5, 0.8, u)
    return np.asarray((film + 0.85 * shine + bounce) * disc(x, y))


def flake(x: Plane, y: Plane) -> Plane:
    radius = np.hypot(x, y)
    angle = np.abs((np.arctan2(y, x) % (np.pi / 3)) - np.pi / 6)  # one half of one arm
    u, v = radius * np.cos(angle), radius * np.sin(angle)

    def gap(start: float, turn: float, length: float) -> Plane:
        along = np.clip((u - start) * np.cos(turn) + v * np.sin(turn), 0, length)
        return np.asarray(np.hypot(u - start - along * np.cos(turn), v - along * np.sin(turn)))

    nearest = np.minimum.reduce([gap(0, 0, 0.9), gap(0.36, 0.9, 0.24), gap(0.62, 0.9, 0.2)])
    return ramp(0.07, 0.035, nearest) + ramp(0.22, 0.16, u) + 0.16 * ramp(1, 0.2, radius)


def shaft(x: Plane, y: Plane) -> Plane:
    """A column of light, made of rays of several heights, that stands on a round base."""
    rays = 0.55 * wobble(x / 2, 19, 3) + 0.45 * (1 - np.abs(x))
    rise = ramp(-1, 0.85, y - 1.1 * (1 - rays) * ramp(0.9, -0.4, y))
    base = ramp(1, 0.88, y + 0.12 * (1 - np.sqrt(1 - x * x)))
    return np.asarray((0.7 + 0.4 * rays) * rise * base * ramp(1, 0.75, np.abs(x)))
