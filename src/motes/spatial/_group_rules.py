"""The arithmetic that builds the tree of `_groups`. It runs both as NumPy and as machine code."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

X, Y, REACH, SKIP, WEIGHT, XX, XY, YY = range(8)
"""A node's words: its centre, and how far that is from its members at most; where its descendants
end; its members' total weight, and their covariance."""
NODE_WORDS = 8  # two rows of four, each of which a kernel reads at once
JOINED = [X, Y, WEIGHT, XX, XY, YY]

FEW = 4  # particles, which are a group's members as they are
_FARTHEST, _HEAVIEST = 1e15, 1e25  # beyond these a particle weighs nothing, so nothing overflows


def sound(x: Any, y: Any, weight: Any) -> list[Any]:
    is_near = (abs(x) < _FARTHEST) & (abs(y) < _FARTHEST)
    counts = is_near & (weight > 0) & (weight < _HEAVIEST)
    return [np.where(is_near, x, 0), np.where(is_near, y, 0), np.where(counts, weight, 0)]


def middles(low: Any, high: Any) -> list[Any]:
    """Where a box is cut along each axis. A side that is much the shorter is left whole."""
    sides = [high[axis] - low[axis] for axis in (0, 1)]
    cuts = []
    for axis, side in enumerate(sides):
        middle = low[axis] + side * 0.5
        middle = np.where(middle < high[axis], middle, low[axis])  # there may be no float between
        cuts.append(np.where(side * 1.5 > sides[1 - axis], middle, math.inf))
    return cuts


def joined(group: Any, member: Any) -> list[Any]:
    """Each has the words of `JOINED`. Members on one spot give exactly that spot."""
    weight = group[2] + member[2]
    share = np.where(weight > 0, member[2] / weight, 0)
    dx, dy = member[0] - group[0], member[1] - group[1]
    moments = zip(group[3:], member[3:], (dx * dx, dx * dy, dy * dy), strict=True)
    covariance = [old + (new - old + apart * (1 - share)) * share for old, new, apart in moments]
    return [group[0] + dx * share, group[1] + dy * share, weight, *covariance]


def widened(group: Any, member: Any) -> Any:
    """A group's reach, once it covers a member. Each has a node's words."""
    dx, dy = member[X] - group[X], member[Y] - group[Y]
    reach = np.fmax(group[REACH], member[REACH] + np.sqrt(dx * dx + dy * dy))
    return np.where(member[WEIGHT] > 0, reach, group[REACH])
