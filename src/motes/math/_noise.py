"""Gradient noise on a lattice of tetrahedra, which has four corners to a cell, not eight."""

from __future__ import annotations

from typing import Any

from motes.math._elementary import sqrt
from motes.math._piecewise import clamp, floor, maximum, trunc, where

_AXIS_FACTORS = (0x1F1F1F1F, 0x5BD1E995, 0x27D4EB2F)
_AMPLITUDE = 107.0  # the corners' sum peaks at 1 / 108, when every gradient points at the sample


def noise(x: float, y: float = 0, z: float = 0) -> float:
    """Smooth gradient noise from -1 to 1, the same in every run. Hills are about 1 apart.

    Inside a behaviour it differs from the plain result by under 1e-5 * (1 + |x| + |y| + |z|).
    """
    return clamp(noise_with_slope(x, y, z)[0], -1.0, 1.0)


def noise_with_slope(x: float, y: float, z: float) -> tuple[float, float, float]:
    """The noise, and its exact derivatives along x and y."""
    skew = (x + y + z) * (1 / 3)
    cell = [floor(axis + skew) for axis in (x, y, z)]
    unskew = (cell[0] + cell[1] + cell[2]) * (1 / 6)
    within = [axis - (corner - unskew) for axis, corner in zip((x, y, z), cell, strict=True)]
    words = [trunc(corner) * factor for corner, factor in zip(cell, _AXIS_FACTORS, strict=True)]
    # The corners are reached by stepping along each axis in turn, the largest offset first.
    xy, yz, xz = within[0] >= within[1], within[1] >= within[2], within[0] >= within[2]
    yx, zy, zx = within[0] < within[1], within[1] < within[2], within[0] < within[2]
    corners = [
        (False, False, False),
        (xy & xz, yx & yz, zx & zy),
        (xy | xz, yx | yz, zx | zy),
        (True, True, True),
    ]
    value = slope_x = slope_y = 0.0
    for number, steps in enumerate(corners):
        dx, dy, dz = (
            offset - where(step, 1 - number / 6, -number / 6)
            for offset, step in zip(within, steps, strict=True)
        )
        a, b, c = (
            where(step, word + factor, word)
            for step, word, factor in zip(steps, words, _AXIS_FACTORS, strict=True)
        )
        gx, gy, gz = _gradient(a + b + c)
        nearness = maximum(0.5 - (dx * dx + dy * dy + dz * dz), 0.0)
        cube = nearness * nearness * nearness / sqrt(gx * gx + gy * gy + gz * gz)
        rise = gx * dx + gy * dy + gz * dz
        value += cube * nearness * rise
        slope_x += cube * (nearness * gx - 8 * rise * dx)
        slope_y += cube * (nearness * gy - 8 * rise * dy)
    return value * _AMPLITUDE, slope_x * _AMPLITUDE, slope_y * _AMPLITUDE


def _gradient(word: Any) -> list[float]:
    """A random vector, never zero. The masks make Python's long ints agree with 32-bit ones."""
    word = (word ^ (word >> 15 & 0x1FFFF)) * 0x2C1B3C6D
    word = (word ^ (word >> 13 & 0x7FFFF)) * 0x297A2D39
    return [(word >> shift & 255) - 127.5 for shift in (8, 16, 24)]
