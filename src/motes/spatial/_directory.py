"""Finding a particle's row by its id, with one read.

The directory has a power of two of slots, at least four for each particle, and an id's low bits
pick its slot. So the entry needs to hold only the id's high bits, and has room below them for the
row and two marks. Ids are given in sequence, and so seldom share a slot. Where some do, the oldest
has it, and the rest are found by bisecting the ids themselves, which are in order.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import Visit
from motes.math import loop, where

_MASK, _COUNT, _HEADER = range(3)  # words of the first table


def directory_of(ids: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The header and slots, and the ids."""
    size = 4 << len(ids).bit_length()
    table = np.zeros(_HEADER + size, np.int32)
    table[:_HEADER] = size - 1, len(ids)
    slots, places = table[_HEADER:], ids & size - 1
    entries = ids - places + np.arange(size // 2, size // 2 + len(ids), dtype=np.int32)
    slots[places[::-1]] = entries[::-1]
    slots[places[slots.take(places) != entries]] |= size // 4
    return table, np.append(ids, np.int32(0))


def row_of(visit: Visit, tables: Sequence[Any], id: int) -> tuple[Any, int]:
    """In a kernel: whether a particle has this id, and if so its row."""
    directory, ids = tables
    mask, count = (visit.read(directory, word, "int") for word in (_MASK, _COUNT))
    taken, shared = (mask + 1) >> 1, (mask + 1) >> 2
    entry = visit.read(directory, (id & mask) + _HEADER, "int")
    is_here = (entry ^ (id | taken)) & -taken == 0

    def halve(_: int, search: tuple[int, int, Any]) -> tuple[int, int, Any]:
        low, high, _ = search
        middle = (low + high) >> 1
        ahead = visit.read(ids, middle, "int") - id  # a difference, as ids wrap round
        after = where(ahead < 0, (middle + 1, high, False), (low, middle, False))
        return where(ahead == 0, (middle, middle, True), after)

    row = where(is_here, entry & (shared - 1), 0)
    start = row, where(~is_here & (entry & shared != 0), count, row), is_here
    row, _, found = loop(halve, start, cap=32, until=lambda search: search[0] >= search[1])
    return found, row
