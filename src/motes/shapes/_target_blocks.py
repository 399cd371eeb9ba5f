"""Builds the block of a `Targets`, as `_target_table` lays it out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.shapes._shape import Floats
from motes.shapes._target_index import compiled_indexer
from motes.shapes._target_table import (
    BINS,
    FORM,
    HEADER,
    IS_TALL,
    KNOWN,
    MATERIAL,
    NOW,
    ORIGINS,
    RECORD,
    ROWS,
    SCALES,
    SKIN,
    WAS,
    Intricate,
    Words,
)
from motes.shapes._things import ANGLE, HALF_WIDTH, RADIUS, turned_halves

Rows = NDArray[np.float32]


class _BlockShape(NamedTuple):
    """The part of building a block that depends only on how many things there are."""

    words: int
    span: int
    line: int  # the words for each bin: four masks, then two of the summary
    starts: tuple[int, ...]  # of the bounds, order, masks and records
    groups: NDArray[np.intp]  # the first slot that each bit of the summary stands for
    cells: NDArray[np.intp]  # in a line, the word for each bound of each slot, then of each group
    bits: Floats  # and the bit in that word


@lru_cache(maxsize=64)
def _shape_for(count: int) -> _BlockShape:
    words = max(-(-count // 32), 1)
    span = ((words - 1) // 32).bit_length()
    words = -(-words >> span) << span
    line = 4 * words + 2
    starts = accumulate([HEADER + ROWS * count, 4 * count, count, BINS * line])
    slots, groups = np.arange(count), np.arange(0, count, 32 << span)
    cells = [side * words + slots // 32 for side in range(4)]
    cells += [np.full(len(groups), 4 * words + end) for end in (0, 1)]
    bits = 2.0 ** np.concatenate([slots % 32] * 4 + [np.arange(len(groups))] * 2)
    return _BlockShape(
        words, span, line, tuple(starts), groups, np.concatenate(cells), bits.astype(float)
    )


def block_of(
    now: Floats,
    was: Floats,
    known: NDArray[np.bool_] | bool,
    shapes: Sequence[Intricate],
    materials: Floats | None,
    compiled: bool,
) -> Words:
    """`compiled` allows machine code, which gives the same words."""
    count = now.shape[1]
    shape = _shape_for(count)
    block = np.zeros(shape.starts[-1], np.int32)
    if not count:
        return block
    block[:IS_TALL] = count, shape.words, shape.span
    rows = np.ndarray((ROWS, count), np.float32, block, 4 * HEADER)
    rows[NOW:WAS], rows[WAS:KNOWN], rows[KNOWN] = now, was, known
    if materials is not None:
        rows[MATERIAL:] = materials
    halves = _swept_halves(rows)
    if compiled and (indexer := compiled_indexer(now, was)) is not None:
        scratch = np.empty(4 * count, np.float32)
        indexer(address_of(block), address_of(halves), address_of(scratch))
    else:
        _index(block, rows, halves, shape)
    return _with_records(block, rows, shapes) if shapes else block


def _swept_halves(rows: Rows) -> Rows:
    """Half the width and half the height of all that each box covers as it turns."""
    now, was = rows[NOW:WAS], rows[WAS:KNOWN]
    halves = now[HALF_WIDTH:RADIUS]
    if not np.count_nonzero(rows[ANGLE : KNOWN : WAS - NOW]):
        return halves
    turns = now[ANGLE] != was[ANGLE]
    return np.where(turns, np.hypot(*halves), turned_halves(now)).astype(np.float32, order="C")


def _index(block: Words, rows: Rows, halves: Rows, shape: _BlockShape) -> None:
    """Fill in the rest of the header, the bounds, the order and the masks."""
    bounds_at, order_at, masks_at, _ = shape.starts
    floats, now, was = block.view(np.float32), rows[NOW:WAS], rows[WAS:KNOWN]
    reach = (halves + (now[RADIUS] + rows[ROWS - 1])) * SKIN
    bounds = np.array([np.minimum(now[:2], was[:2]), -np.maximum(now[:2], was[:2])]) - reach
    origins = bounds.min(axis=2)
    scales = (BINS - 1) / np.maximum(-origins[1] - origins[0], 1)
    floats[ORIGINS:SCALES], floats[SCALES:HEADER] = origins.ravel(), scales
    block[IS_TALL] = is_tall = int(scales[1] < scales[0])

    places = (bounds - origins[..., None]) * scales[:, None]  # as kernels do
    bins = np.fmin(places, BINS - 1).astype(np.intp).reshape(4, -1)
    block[order_at:masks_at] = order = bins[is_tall].argsort(kind="stable")
    floats[bounds_at:order_at] = bounds.reshape(4, -1).take(order, axis=1).ravel()
    bins = bins.take(order, axis=1)
    lowest = np.minimum.reduceat(bins[is_tall::2], shape.groups, axis=1)
    cells = np.concatenate([bins, lowest], axis=None) * shape.line + shape.cells
    # A thing passes in its own bin and all above, and adding bits that differ is the same as OR.
    masks = np.bincount(cells, shape.bits, BINS * shape.line).astype(np.uint32).reshape(BINS, -1)
    np.add.accumulate(masks, axis=0, out=block[masks_at:].view(np.uint32).reshape(BINS, -1))


def _with_records(block: Words, rows: NDArray[np.float32], shapes: Sequence[Intricate]) -> Words:
    parts, end, stored = [block], len(block), 1
    for shape in shapes:
        rows[FORM, shape.row], rows[RECORD, shape.row] = shape.form, end
        places = []
        for table in shape.packed.tables:
            places += [stored, table.size]
            stored += table.size
        record = [np.array(shape.middle, np.float32).view(np.int32), np.array(places, np.int32)]
        record.append(np.frombuffer(shape.packed.words, np.int32))
        parts += record
        end += sum(map(len, record))
    return np.concatenate(parts)
