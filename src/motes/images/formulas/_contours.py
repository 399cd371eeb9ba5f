"""Hills to be cut by `Erosion`, whose every contour is a good hard-edged shape.

Cut low, each is whole. As the cut rises it thins, breaks into slivers and is gone, so one small
image is a whole animation, and sharp at any size. Cuts at two or three heights, one over another,
make the bands of colour of cel shading. Uncut, they are soft sprites like any other.
"""

from __future__ import annotations

import numpy as np

from motes.images.formulas._planes import Plane, inside, length, mix, noise, ramp, turns, wobble


def _spikes(place: Plane, reaches: list[float]) -> tuple[Plane, Plane]:
    """For a place from 0 to 1 in a row of spikes: 1 on a crest, 0 between; and that one's reach."""
    place = np.clip(place, 0, 1 - 1e-9) * len(reaches)
    index = place.astype(np.int64)
    return 1 - 2 * np.abs(place - index - 0.5), np.array(reaches)[index]


def burst(x: Plane, y: Plane) -> Plane:
    """The star of an impact. Its middle goes first, and leaves a ring of splinters."""
    radius, around = length(x, y), turns(x, y)
    around = around + 0.02 * np.sin(6 * np.pi * around)
    crest, reach = _spikes(around, [1, 0.5, 0.74, 0.44, 0.97, 0.58, 0.68, 1, 0.46, 0.84, 0.56])
    # Straight sides: in polar form, it is the inverse of the radius that changes evenly.
    edge = 1 / mix(1 / 0.3, 1 / reach, crest)
    return np.minimum((1 - radius / edge) * 2.8, 0.2 + radius * (1.3 + 0.5 * crest))


def crescent(x: Plane, y: Plane) -> Plane:
    """The sweep of a blade, clockwise round the middle. Its tail frays first."""
    radius, along = length(x, y), np.clip((turns(x, y) - 0.16) / 0.6, 0, 1)
    width = 0.66 * np.sin(np.pi * along**1.5) * (0.5 + 0.5 * along) + 1e-6
    depth = (0.95 - radius) / width
    streaks = wobble(radius, 27, 5) * np.clip(depth * 2.5, 0, 1) * (1 - along)
    body = (1 - depth) * (0.4 + 0.72 * along) - 0.75 * streaks
    return np.asarray(np.minimum(body, (0.97 - radius) * 20) * ramp(0, 0.04, width))


def wave(x: Plane, y: Plane) -> Plane:
    """A ring, sheer outside and toothed within, that thins and then breaks into arcs."""
    radius, around = length(x, y), turns(x, y)
    tooth = np.abs(around * 44 % 1 - 0.5) * 2
    inward = np.maximum(0.91 - radius, 0)
    depth = np.minimum(
        inward / 0.17, 0.2 + inward / (0.17 + 0.5 * tooth**2 * wobble(around, 31, 1))
    )
    return np.asarray(
        np.minimum((1 - depth) * (0.76 + 0.24 * wobble(around, 11, 4)), (0.98 - radius) * 14)
    )


def blast(x: Plane, y: Plane) -> Plane:
    """The flame from a gun, whose muzzle is at the middle of the left edge."""
    u, v = (x + 0.94) / 1.92, y * 0.3125
    licks = noise(length(u, v) * 7, np.arctan2(v, u + 0.2) * 17, 6) - 0.5
    total = 1 - length(u - 0.1, v) / 0.11
    for angle, reach, width in (
        *((0, 1, 0.13), (0.36, 0.6, 0.06), (-0.38, 0.55, 0.06)),
        *((1.05, 0.32, 0.05), (-1.05, 0.32, 0.05)),
    ):
        along = (u * np.cos(angle) + v * np.sin(angle)) / reach
        across = np.abs(v * np.cos(angle) - u * np.sin(angle)) / width
        total = np.maximum(
            total, 1.9 * np.sqrt(np.abs(along)) * np.sign(along) * (1 - along) * 1.3 - across
        )
    return total + 0.5 * licks * ramp(0, 0.25, u) * ramp(1, 0.8, u)


def splat(x: Plane, y: Plane) -> Plane:
    """Liquid thrown along +x, in arms that end in beads. It tears into strings, then drops."""
    x, y = x + 0.3 + 0.04 * np.sin(5 * y), y + 0.05 * np.sin(4 * x + 1)
    radius = length(x, y)
    reaches = [0.4, 0.3, 0.6, 0.5, 1.02, 1.13, 0.7, 0.86, 0.42, 0.52, 0.3]
    crest, reach = _spikes(turns(x, y), reaches)
    aside, left = (1 - crest) * radius * (np.pi / len(reaches)), np.maximum(1 - radius / reach, 0)
    arm = np.minimum(0.028 + 0.34 * left**3 + 0.025 * (1 - left) ** 4 - aside, reach - radius)
    bead = 1 - (length((radius - reach) * 0.75, aside) / (0.03 + 0.042 * reach)) ** 2
    holes = 0.2 + 0.7 * noise(x * 7, y * 11, 3)
    return np.asarray(np.maximum(np.minimum(np.maximum(arm, 0.27 - radius) * 10, holes), bead))


def crown(x: Plane, y: Plane) -> Plane:
    """A sheet of water thrown up from the bottom edge, which draws into fingers and beads."""
    up = (0.97 - y) / 1.94
    flare = 0.4 + 0.25 * up + 1.1 * up * up  # the sides curl outward as they rise
    across = x / flare / 2 + 0.5 + 0.012 * np.sin(9 * up)
    reaches = [0.36, 0.62, 0.44, 0.76, 0.92, 0.5, 0.68, 0.42, 0.5]
    crest, reach = _spikes(across, reaches)
    aside, rise = (1 - crest) * flare / len(reaches), (up - reach) * 1.94
    web = 0.3 - 0.35 * x * x + 0.04 * np.sin(9 * x)
    neck = np.clip((reach - up) / (reach - web), 0, 1)
    finger = np.minimum(0.034 + (0.2 * neck + 0.8 * neck**5) * flare / 8 - aside, -rise) * 8
    holes = 0.22 + 0.9 * up + 0.36 * noise(across * 17, up * 3, 8)
    sheet = np.minimum(np.maximum(finger, (web - up) * 10), holes)
    bead = 0.9 - length(rise * 0.7, aside) * 14
    bounds = np.minimum((0.5 - np.abs(across - 0.5)) * 14, (up - 0.25 * x * x) * 14)
    return np.asarray(np.minimum(np.maximum(sheet, bead), bounds))


def cloud(x: Plane, y: Plane) -> tuple[Plane, Plane]:
    """A cartoon puff in two shades, which shrinks and parts into small round ones."""
    height = light = np.zeros(1)
    for u, v, radius in (
        *((-0.12, -0.42, 0.52), (0.46, -0.16, 0.48), (-0.54, 0.06, 0.42)),
        *((0.32, 0.44, 0.4), (-0.16, 0.3, 0.56)),
    ):
        ball = (radius - length(x - u, y - v)) / 0.56
        lit = inside(radius - length(x - u + 0.08, y - v + 0.17), x)
        light, height = np.where(ball > height - 0.04, lit, light), np.maximum(height, ball)
    return mix(0.74, 1, light), height


def tongue(x: Plane, y: Plane) -> Plane:
    """A lick of flame with a round head, and a tail that curls and forks."""
    tail = np.clip((0.45 - x) / 1.42, 0, 1)
    bent = y - 0.42 * tail * np.sin(6 * tail + 0.5)
    head = 1 - length(np.maximum(x - 0.45, 0) / 0.52, bent / 0.9)
    return head - tail**1.4 - 0.5 * tail * (noise(x * 2, bent * 4, 2) - 0.3)


def fork(x: Plane, y: Plane, frame: int) -> Plane:
    """A branch of lightning from the middle of the left edge, with two twigs."""

    def jagged(seed: int) -> Plane:
        corners = np.arange(12)
        offsets = (corners * (7 + seed) + 5 * seed) ** 2 % 13 / 13 - 0.5
        return np.asarray(
            np.interp(x, corners / 5.5 - 1, 0.34 * offsets * np.minimum(corners / 2, 1))
        )

    trunk = jagged(frame)
    height = (1 - 0.36 * (x + 1) - np.abs(y - trunk) * 7) * ramp(0.98, 0.85, np.abs(x))
    for start, slope in ((-0.45 + 0.1 * frame, 0.7), (-0.05 - 0.2 * frame, -0.75)):
        along = np.clip(x - start, 0, 0.8)
        twig = trunk + slope * along + jagged(frame + 4) * along
        height = np.maximum(height, (0.6 - 0.75 * along - np.abs(y - twig) * 6) * (x > start))
    return np.asarray(height)
