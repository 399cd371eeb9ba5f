"""Which circles overlap a shape, or each other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.shapes import Floats, as_shape, as_targets, meetings, runs

Indices = NDArray[np.intp]

MAX_PAIRS = 20_000_000
_CHUNK = 1 << 16  # candidates tested at once
_FARTHEST_CELL = 2**30  # outliers share the cells at the rim, which costs time but no pair
_ROW = 2**32


class Circles(NamedTuple):
    """Many circles, as arrays."""

    x: Floats
    y: Floats
    radius: Floats

    def take(self, indices: Indices) -> Circles:
        return Circles(*(column[indices] for column in self))

    def by_cell(self, chosen: Indices, cell: float) -> tuple[Indices, NDArray[np.int64]]:
        """Some of them in the order of a grid's cells, row by row, and those cells' numbers."""
        column, row = (
            np.floor(axis[chosen] / cell).clip(-_FARTHEST_CELL, _FARTHEST_CELL).astype(np.int64)
            for axis in (self.x, self.y)
        )
        cells = row * _ROW + column
        order = np.argsort(cells)
        return chosen[order], cells[order]


def with_radius(circles: Circles, radius: Any, name: str = "radius") -> Circles:
    """The same circles with a user's radius, one for all or one each, unless that is None."""
    if radius is None:
        return circles
    radii, count = np.asarray(radius), len(circles.x)
    if radii.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be a number, or one for each particle, not {radius!r}")
    if radii.shape not in ((), (count,)):
        raise ValueError(f"{name} must be one number or {count}, not of shape {radii.shape}")
    if not (np.isfinite(radii) & (radii >= 0)).all():
        raise ValueError(f"{name} must be finite and at least 0")
    return circles._replace(radius=np.full(count, radii, float))


def pairs_with_targets(circles: Circles, things: Any) -> Indices:
    if (targets := as_targets(things)) is None:
        raise TypeError(f"pairs takes another Emitter, or Targets, not {things!r}")
    return meetings(targets, *circles)


def hits(circles: Circles, shape: Any) -> Indices:
    return np.flatnonzero(as_shape(shape, "hits")._meets_circles(*circles))


def pairs(first: Circles, second: Circles) -> Indices:
    """Sorted rows of an index into each. Within one set, each pair is once, the lower first."""
    found, total = [np.empty(0, np.int64)], 0
    for i, j in _overlaps(first, second, same=first is second):
        found.append(i.astype(np.int64) << 32 | j)
        total += len(i)
        if total > MAX_PAIRS:
            raise ValueError(
                f"over {MAX_PAIRS:,} pairs of particles overlap, which is too many to list"
            )
    keys = np.sort(np.concatenate(found))
    return np.stack([keys >> 32, keys & (2**32 - 1)], axis=1).astype(np.intp)


def _overlaps(a: Circles, b: Circles, same: bool) -> Iterator[tuple[Indices, Indices]]:
    """Each power of two in size has its own grid, so that a few giants cannot coarsen it for all.

    A pair is found in the grid of the larger of the two.
    """
    a_level, b_level = (np.where(c.radius > 0, np.frexp(c.radius)[1], -9999) for c in (a, b))
    for level in np.unique(a_level[a.radius > 0]):
        for i, j in _search(a, a_level == level, b, b_level <= level):
            if same:
                once = (i < j) | (b_level[j] < level)
                i, j = np.minimum(i, j)[once], np.maximum(i, j)[once]
            yield i, j
    for level in () if same else np.unique(b_level[b.radius > 0]):
        for j, i in _search(b, b_level == level, a, a_level < level):
            yield i, j


def _search(
    large: Circles, gridded: NDArray[np.bool_], small: Circles, asking: NDArray[np.bool_]
) -> Iterator[tuple[Indices, Indices]]:
    if not asking.any():
        return
    cell = (large.radius[gridded].max() + small.radius[asking].max()) * 1.001
    members, cells = large.by_cell(np.flatnonzero(gridded), cell)
    askers, homes = small.by_cell(np.flatnonzero(asking), cell)
    large, small = large.take(members), small.take(askers)
    for row in (-_ROW, 0, _ROW):  # three cells side by side are one run of the sorted members
        first = np.searchsorted(cells, homes + (row - 1))
        counts = np.searchsorted(cells, homes + (row + 2)) - first
        totals, begin = np.cumsum(counts), 0
        while begin < len(askers):
            end = int(np.searchsorted(totals, totals[begin] + _CHUNK, "right"))
            i = runs(first[begin:end], counts[begin:end])
            j = np.repeat(np.arange(begin, end), counts[begin:end])
            one, other = large.take(i), small.take(j)
            gap = (one.x - other.x) ** 2 + (one.y - other.y) ** 2
            near = gap < (one.radius + other.radius) ** 2
            yield members[i[near]], askers[j[near]]
            begin = end
