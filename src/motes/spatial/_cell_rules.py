"""How points are put in cells and found again. Each rule works on arrays and on the IR.

Space is cut into square cells as wide as a search reaches, so a search covers three rows of three.
A cell's *bucket* is a hash in which a row's cells follow one another. With the points sorted by
bucket, each row of a search is one run of slots, and an outlier costs no more than any point:

    cells   . a b c .        slots   ... g h i ... a b c ... d e f ...
            . d e f .
            . g h i .

Every point is a disc. Discs far larger than is typical go on higher *levels*, each with cells of
its own, so that a giant does not put all the dust in one cell. Rows and levels that share a bucket
are told apart by each point's *tag*.

In a crowd, a search looks at only some blocks of each run, stops once it has plenty, and keeps an
even sample of what it found. So its cost has a bound, even if all the points are on one spot.
"""

from __future__ import annotations

from typing import Any

import numpy as np

MAX_LIMIT = 256  # of the neighbours that one search gives
LEVELS = 16  # each takes discs four times as large as the last
MOST_SPAN = 256  # the cells that a search covers, across or down
BLOCK = 8  # slots that are looked at together
LARGEST_RADIUS = 1e18  # whose square is still a float32

_FARTHEST_CELL = 2.0**22  # outliers share the cells at the rim
_SMALLEST_CELL = 1e-6
_MARGIN = 1.0 + 2.0**-10  # so that rounding hides no one


def buckets_for(count: int) -> tuple[int, int]:
    """How many buckets to have, and how far apart two rows of cells start in them."""
    buckets = max(1 << (2 * count).bit_length(), 4 * MOST_SPAN)
    return buckets, int(buckets * 0.6180339887) | 1


def radius_of(size: Any) -> Any:
    """NaN, and so near to nothing, unless the size is above 0."""
    return np.where(size > 0, np.fmin(size * 0.5, LARGEST_RADIUS), np.nan)


def level_of(radius_bits: Any, ordinary_bits: Any) -> Any:
    """A float's bits grow by 2**24 as it grows fourfold. Level 0 ends at the `ordinary` radius."""
    return np.fmin(np.fmax((radius_bits - ordinary_bits - 1 >> 24) + 1, 0), LEVELS - 1)


def cell_width(largest: Any, ordinary: Any) -> Any:
    """For the level whose largest radius is given."""
    return np.fmax(np.fmax(largest * 2, ordinary), _SMALLEST_CELL) * _MARGIN * _MARGIN


def reach_of(radius: Any, largest: Any, width: Any) -> Any:
    """How far a disc must search a level."""
    return np.fmin((radius + largest) * _MARGIN, width * (MOST_SPAN // 2 - 2))


def cell_of(coordinate: Any, per_width: Any) -> Any:
    cell = np.floor(coordinate * per_width)
    return np.fmin(np.fmax(cell, -_FARTHEST_CELL), _FARTHEST_CELL).astype(np.int32)


def tag_of(row: Any, level: Any) -> Any:
    return row + level * 0x0F0F0F0F


def window_for(limit: Any, span: Any) -> Any:
    """The most slots to look at in a run that covers so many cells."""
    return limit * 2 + span * 4 + 256


def plenty_for(limit: Any) -> Any:
    """Having found so many, a search begins no further run. Three runs never come to it."""
    return window_for(limit, 4) * 3


def blocks_of(searcher: Any, length: Any, window: Any) -> tuple[Any, Any]:
    """For a run that is longer than the window, where its first block is and how far the next."""
    stride = (length + window - 1) // window
    return (searcher * 0x61C88647 >> 8 & 0xFFFFFF) % stride * BLOCK, stride * BLOCK


def overlaps(across: Any, down: Any, radii: Any) -> Any:
    return across * across + down * down <= radii * radii
