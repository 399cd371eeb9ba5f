"""How deep particles lie on each other, judged from a coarse count rather than by drawing."""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_SIDE = 2**20  # cells; those beyond share the outermost


class Blobs(NamedTuple):
    """Particles as discs, in arrays."""

    x: Any
    y: Any
    radius: Any
    alpha: Any


def pile_depths(groups: list[Blobs]) -> list[NDArray[np.float64]]:
    """For each particle, the sum of the opacities of those of about its size and place.

    Its own is included. Sizes are rounded to powers of two, and neighbours are those in the block
    of 3x3 cells round it, which is one or two of its radii wide.
    """
    if not groups:
        return []
    columns = np.concatenate([np.broadcast_arrays(*group) for group in groups], axis=1)
    x, y, radius, alpha = np.nan_to_num(columns.astype(float), nan=0, posinf=0, neginf=0)
    level = np.floor(np.log2(np.maximum(radius, 1e-6))).astype(np.int64)
    cell = 2.0**level * (2 / 3)
    column, row = (np.clip(axis // cell + _SIDE // 2, 1, _SIDE - 2) for axis in (x, y))
    keys = (level * _SIDE + row.astype(np.int64)) * _SIDE + column.astype(np.int64)
    cells, place = np.unique(keys, return_inverse=True)
    own, around = np.bincount(place, alpha), np.zeros(len(cells))
    for down, across in itertools.product((-_SIDE, 0, _SIDE), (-1, 0, 1)):
        found = np.minimum(np.searchsorted(cells, cells + down + across), len(cells) - 1)
        around += np.where(cells[found] == cells + down + across, own[found], 0)
    return np.split(around[place], np.cumsum([len(group.x) for group in groups])[:-1])
