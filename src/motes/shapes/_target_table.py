"""The things of a `Targets` as numbers for kernels: how they are laid out, and how that is built.

A world has one table for all its `Targets`. It starts with two words for each one's number, which
say where its *block* and its *store* lie. The store has the tables of its polygons and masks, which
are large and seldom change. The block is made anew whenever anything moves:

    header | rows | bounds | order | masks | records

The bounds, order and masks are an index. Each thing has four bounds: its least x and y, and minus
its greatest. A box meets it if each of these is at most the box's opposite one. For each of the
four, and each of `BINS` values, a mask has a bit for every thing that passes; so four reads and
three ANDs try 32 things. Things are sorted along one axis, and a summary beside the masks says
which of their words are worth reading. Unlike a grid, this takes a few array operations to build,
suits any mixture of sizes, and finds nothing twice.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from struct import Struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.params import Packed
from motes.shapes._shape import Floats
from motes.shapes._sweeps import ROUNDING
from motes.shapes._things import ANGLE, HALF_WIDTH, RADIUS, RoundedBox, turned_halves

Words = NDArray[np.int32]

TARGETS_TABLE = 3
"""Which of an emitter's tables it is."""

BINS = 128
COUNT, WORDS, SPAN, IS_TALL, ORIGINS, SCALES, HEADER = 0, 1, 2, 3, 4, 8, 10
"""The header: things; words to a mask; log2 of words to a summary's bit; whether things are sorted
by y rather than x; where each bound's bins start; and the bins to a pixel, along x and y."""

NOW, WAS = 0, len(RoundedBox._fields)
KNOWN, FORM, RECORD, MATERIAL, ROWS = 12, 13, 14, 15, 18
"""The rows, each with a float for every thing, which start with its box now and a step ago.

KNOWN is 0 for a newcomer. FORM is 0 for a plain box; any other shape has a RECORD, which holds
where its middle is, the start and length in the store of each of its tables, and then its words.
MATERIAL is a restitution, a friction and a radius, for a thing that has its own.
"""

_HEADER = Struct("4i4f")
_SKIN = 1 + 16 * ROUNDING  # for a thing's size; a search adds the rest, for its own place


class Intricate(NamedTuple):
    """A thing that is more than its box."""

    row: int
    form: int  # from 1
    middle: tuple[float, float]
    packed: Packed


def store_of(shapes: Sequence[Intricate]) -> Words:
    tables = [table.view(np.int32) for shape in shapes for table in shape.packed.tables]
    return np.concatenate([np.zeros(1, np.int32), *tables])


class _Plan(NamedTuple):
    """The part of building a block that depends only on how many things there are."""

    words: int
    span: int
    line: int  # the words for each bin: four masks, then two of the summary
    starts: tuple[int, ...]  # of the bounds, order, masks and records
    groups: NDArray[np.intp]  # the first slot that each bit of the summary stands for
    cells: NDArray[np.intp]  # in a line, the word for each bound of each slot, then of each group
    bits: Floats  # and the bit in that word


@lru_cache(maxsize=64)
def _plan(count: int) -> _Plan:
    words = max(-(-count // 32), 1)
    span = ((words - 1) // 32).bit_length()
    words = -(-words >> span) << span
    line = 4 * words + 2
    starts = accumulate([HEADER + ROWS * count, 4 * count, count, BINS * line])
    slots, groups = np.arange(count), np.arange(0, count, 32 << span)
    cells = [side * words + slots // 32 for side in range(4)]
    cells += [np.full(len(groups), 4 * words + end) for end in (0, 1)]
    bits = 2.0 ** np.concatenate([slots % 32] * 4 + [np.arange(len(groups))] * 2)
    return _Plan(
        words, span, line, tuple(starts), groups, np.concatenate(cells), bits.astype(float)
    )


def block_of(
    now: Floats,
    was: Floats,
    known: NDArray[np.bool_] | bool,
    shapes: Sequence[Intricate],
    materials: Floats | None,
) -> Words:
    count = now.shape[1]
    plan = _plan(count)
    bounds_at, order_at, masks_at, records_at = plan.starts
    block = np.zeros(records_at, np.int32)
    if not count:
        return block
    floats = block.view(np.float32)
    rows = floats[HEADER:bounds_at].reshape(ROWS, count)
    rows[NOW:WAS], rows[WAS:KNOWN], rows[KNOWN] = now, was, known
    if materials is not None:
        rows[MATERIAL:] = materials

    bounds = _swept_bounds(rows)
    origins = np.minimum.reduce(bounds, axis=1, keepdims=True)
    left, top, right, bottom = origins.ravel().tolist()
    scales = [(BINS - 1) / max(extent, 1) for extent in (-right - left, -bottom - top)]
    is_tall = int(scales[1] < scales[0])
    _HEADER.pack_into(
        block.data, 0, count, plan.words, plan.span, is_tall, left, top, right, bottom
    )
    floats[SCALES:HEADER] = scales

    block[order_at:masks_at] = order = bounds[is_tall].argsort(kind="stable")
    bounds = bounds.take(order, axis=1, out=floats[bounds_at:order_at].reshape(4, count))
    places = (bounds - origins).reshape(2, 2, count) * floats[SCALES:HEADER, None]  # as kernels do
    bins = places.astype(np.intp).reshape(4, count)
    lowest = np.minimum.reduceat(bins[is_tall::2], plan.groups, axis=1)
    cells = np.concatenate([bins, lowest], axis=None) * plan.line + plan.cells
    # A thing passes in its own bin and all above, and adding bits that differ is the same as OR.
    masks = np.bincount(cells, plan.bits, BINS * plan.line).astype(np.uint32).reshape(BINS, -1)
    np.add.accumulate(masks, axis=0, out=block[masks_at:].view(np.uint32).reshape(BINS, -1))
    return _with_records(block, rows, shapes) if shapes else block


def _swept_bounds(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Bounds on all that each thing passes over."""
    now, was = rows[NOW:WAS], rows[WAS:KNOWN]
    reach = now[HALF_WIDTH:RADIUS]
    if np.count_nonzero(rows[ANGLE : KNOWN : WAS - NOW]):
        swept = np.hypot(*reach)  # by one that turns
        reach = np.where(now[ANGLE] != was[ANGLE], swept, turned_halves(now)).astype(np.float32)
    reach = (reach + (now[RADIUS] + rows[ROWS - 1])) * _SKIN
    bounds = np.empty((2, *reach.shape), np.float32)
    np.minimum(now[:2], was[:2], out=bounds[0])
    np.negative(np.maximum(now[:2], was[:2]), out=bounds[1])
    bounds -= reach
    return bounds.reshape(4, -1)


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
