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
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.params import Packed
from motes.shapes._sweeps import ROUNDING
from motes.shapes._things import RoundedBox

Words = NDArray[np.int32]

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

SKIN = 1 + 16 * ROUNDING  # for a thing's size; a search adds the rest, for its own place


class Intricate(NamedTuple):
    """A thing that is more than its box."""

    row: int
    form: int  # from 1
    middle: tuple[float, float]
    packed: Packed


def store_of(shapes: Sequence[Intricate]) -> Words:
    tables = [table.view(np.int32) for shape in shapes for table in shape.packed.tables]
    return np.concatenate([np.zeros(1, np.int32), *tables])
