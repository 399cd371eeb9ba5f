"""What formulas are built from. A plane is one number for each texel."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float64]


def ramp(low: float, high: float, value: Plane) -> Plane:
    """An eased rise from 0 at `low` to 1 at `high`, which may be the smaller."""
    t = np.clip((value - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def bell(value: Plane, width: float | Plane) -> Plane:
    return np.exp(-((value / width) ** 2))


def noise(x: Plane, y: Plane, seed: int) -> Plane:
    """Smooth value noise in [0, 1], with features one unit across."""
    column, row = np.floor(x).astype(np.int64), np.floor(y).astype(np.int64)
    across, down = ramp(0, 1, x - column), ramp(0, 1, y - row)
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


def clouds(x: Plane, y: Plane, seed: int) -> Plane:
    """Four octaves of noise, each turned so that no grid shows."""
    total = np.zeros(1)
    for octave, weight in enumerate((0.48, 0.28, 0.16, 0.08)):
        total = total + weight * noise(x, y, seed + octave)
        x, y = 1.6 * x + 1.2 * y + 3.7, 1.6 * y - 1.2 * x + 1.3
    return total


def inside(depth: Plane, x: Plane) -> Plane:
    """A hard shape, whose edge is a texel wide, from each texel's distance within that edge."""
    return np.asarray(np.clip(depth * (x.size / 2) + 0.5, 0, 1))


def length(x: Plane, y: Plane) -> Plane:
    """Several times as quick as `np.hypot`, and the same to the last bit on every platform."""
    return np.sqrt(x * x + y * y)


def turns(x: Plane, y: Plane) -> Plane:
    """The direction from the middle, from 0 to 1."""
    return np.arctan2(y, x) * (0.5 / np.pi) + 0.5


def wobble(along: Plane, hills: int, seed: int) -> Plane:
    """Smooth noise from 0 to 1 with so many hills, which repeats as `along` passes 1."""
    places = np.arange(hills * 8 + 1) / 8
    heights = np.array([(17 * seed + 61 * hill + 29 * hill**2) ** 2 % 101 for hill in range(hills)])
    first = places.astype(np.int64)
    low, high = heights[first % hills], heights[(first + 1) % hills]
    table = (low + (high - low) * ramp(0, 1, places - first)) / 100
    return np.asarray(np.interp((along - np.floor(along)) * hills, places, table))


def mix(a: Plane | float, b: Plane | float, share: Plane) -> Plane:
    return np.asarray(a + (b - a) * share)
