"""The things of a `Targets` as numbers for kernels: how they are laid out, and how that is built.

A world has one table for all its `Targets`. It starts with two words for each one's number, which
say where its *block* and its *store* lie. The store has the tables of its polygons and masks, which
are large and seldom change. The block is made anew whenever anything moves:

    header | rows | bounds | order | summary | masks | records

The middle four are an index. Each thing has four bounds: its least x and y, and minus its greatest.
A box meets it if each of these is at most the box's opposite one. For each of the four, and each of
`BINS` values, a mask has a bit for every thing that passes; so four reads and three ANDs try 32
things. The summary does the same for whole words of the masks, in which things are sorted by place.
Unlike a grid, this takes a few array operations to build, suits any mixture of sizes, and finds
nothing twice.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.params import Packed
from motes.shapes._shape import Floats
from motes.shapes._sweeps import ROUNDING
from motes.shapes._things import ANGLE, HALF_WIDTH, RADIUS, RoundedBox, reach_of

Words = NDArray[np.int32]

TARGETS_TABLE = 3
"""Which of an emitter's tables it is."""

BINS = 128
COUNT, WORDS, SPAN, ORIGINS, SCALES, HEADER = 0, 1, 2, 3, 7, 11
"""The header: things; words to a mask; log2 of words to a summary's bit; each bound's bins."""

NOW, WAS = 0, len(RoundedBox._fields)
KNOWN, FORM, RECORD, MATERIAL, ROWS = 12, 13, 14, 15, 18
"""The rows, each with a float for every thing, which start with its box now and a step ago.

KNOWN is 0 for a newcomer. FORM is 0 for a plain box; any other shape has a RECORD, which holds
where its middle is, the start and length in the store of each of its tables, and then its words.
MATERIAL is a restitution, a friction and a radius, for a thing that has its own.
"""

_BIN_NUMBERS = np.arange(BINS, dtype=np.uint8)[:, None]
_LEAST_MARGIN = 0.01


class Intricate(NamedTuple):
    """A thing that is more than its box."""

    row: int
    form: int  # from 1
    middle: tuple[float, float]
    packed: Packed


def store_of(shapes: Sequence[Intricate]) -> Words:
    tables = [table.view(np.int32) for shape in shapes for table in shape.packed.tables]
    return np.concatenate([np.zeros(1, np.int32), *tables])


def block_of(
    now: Floats,
    was: Floats,
    known: NDArray[np.bool_] | bool,
    shapes: Sequence[Intricate],
    materials: Floats | None,
) -> Words:
    count = now.shape[1]
    words = max(-(-count // 32), 1)
    span = ((words - 1) // 32).bit_length()
    words = -(-words >> span) << span
    slots = words * 32
    bounds_at = HEADER + ROWS * count
    order_at = bounds_at + 4 * slots
    summary_at = order_at + slots
    masks_at = summary_at + 4 * BINS
    records_at = masks_at + 4 * BINS * words

    block = np.zeros(records_at, np.int32)
    block[:ORIGINS] = count, words, span
    if not count:
        return block
    floats = block.view(np.float32)
    rows = floats[HEADER:bounds_at].reshape(ROWS, count)
    rows[NOW:WAS], rows[WAS:KNOWN], rows[KNOWN] = now, was, known
    if materials is not None:
        rows[MATERIAL:] = materials

    bounds = _swept_bounds(now, was, None if materials is None else materials[-1])
    least, most = bounds.min(axis=1), bounds.max(axis=1)
    width, height, *_ = (extents := most - least).tolist()
    block[order_at : order_at + count] = order = bounds[int(height > width)].argsort(kind="stable")
    bounds = floats[bounds_at:order_at].reshape(4, slots)[:, :count] = bounds.take(order, axis=1)
    scales = (BINS - 1) / np.maximum(extents, 1)
    floats[ORIGINS:SCALES], floats[SCALES:HEADER] = least, scales

    bins = np.full((4, 1, slots), BINS, np.uint8)  # spare slots pass no test
    bins[:, 0, :count] = (bounds - least[:, None]) * scales[:, None]  # in float32, as kernels do
    block[masks_at:] = _bits(bins <= _BIN_NUMBERS)
    lowest = np.full((4, 1, 32), BINS, np.uint8)
    lowest[:, 0, : words >> span] = bins.reshape(4, words >> span, -1).min(axis=2)
    block[summary_at:masks_at] = _bits(lowest <= _BIN_NUMBERS)
    return _with_records(block, rows, shapes) if shapes else block


def _bits(flags: NDArray[np.bool_]) -> Words:
    return np.packbits(flags, bitorder="little").view("<i4")


def _swept_bounds(now: Floats, was: Floats, radii: Floats | None) -> NDArray[np.float32]:
    """Bounds on all that each thing passes over, with room for its skin."""
    reach = reach_of(now)
    if was is not now and (turning := now[ANGLE] != was[ANGLE]).any():
        reach = np.where(turning, np.hypot(*now[HALF_WIDTH:RADIUS]) + now[RADIUS], reach)
    if radii is not None:
        reach += radii
    low, high = np.minimum(now[:2], was[:2]) - reach, np.maximum(now[:2], was[:2]) + reach
    bounds = np.concatenate([low, -high])
    bounds -= np.abs(bounds).max(axis=0) * (16 * ROUNDING) + _LEAST_MARGIN
    return bounds.astype(np.float32)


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
