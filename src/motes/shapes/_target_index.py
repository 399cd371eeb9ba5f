"""The index of a `Targets`, built by machine code.

It is built on every step in which a thing moves. For a few hundred things, NumPy's thirty calls
take as long as thousands of bullets do. `_target_blocks._index` is the reference for it.
"""

from __future__ import annotations

import functools
import math
from typing import Any

from motes.lowlevel import FLOAT, I32, POINTER, Expr, Function, StagedCode, Urgency, staged_code
from motes.shapes import _target_table as layout
from motes.shapes._shape import Floats
from motes.shapes._target_table import BINS
from motes.shapes._things import RADIUS


@functools.cache
def indexer_code() -> StagedCode:
    code = staged_code("the index of targets")
    code.write_with(_indexer)
    return code


def compiled_indexer(now: Floats, was: Floats) -> Any:
    """The function; or None, until things have moved and it has been compiled in the background."""
    code = indexer_code()
    if code.function is None and (now != was).any() and code.recall() is None:
        code.start_final(Urgency.LATER)
    return code.function


def _indexer() -> Function:
    """`indexer(block, halves, scratch)`, for a block that has only its counts and rows."""
    code = Function(I32, POINTER, POINTER, POINTER)
    index = _IndexWriter(code)
    index.find_bounds()
    index.count_bins()
    index.sort_and_mark()
    index.spread_marks_upward()
    return code


def _word(start: Expr, index: Any) -> Expr:
    return start.at(index, I32)


class _IndexWriter:
    """The writer of the indexer's four loops."""

    def __init__(self, code: Function) -> None:
        self._code = code
        self._block, self._halves, self._unsorted = code.arguments
        self._next_slots = code.reserve(4 * (BINS + 1))  # for each bin along the sorted axis
        self._count, self._words, self._span = (
            _word(self._block, at).load(I32) for at in (layout.COUNT, layout.WORDS, layout.SPAN)
        )
        self._bounds = _word(self._block, self._count * layout.ROWS + layout.HEADER)
        self._order = _word(self._bounds, self._count * 4)
        self._masks, self._line = _word(self._order, self._count), self._words * 4 + 2

    def _row(self, row: int, thing: Expr) -> Expr:
        return _word(self._block, self._count * row + thing + layout.HEADER).load(FLOAT)

    def find_bounds(self) -> None:
        """Each thing's, and from their least the rest of the header."""
        code, count = self._code, self._count
        least = [code.variable(FLOAT, math.inf) for _ in range(4)]
        with code.loop(0, count) as thing:
            radius = self._row(RADIUS, thing) + self._row(layout.ROWS - 1, thing)
            for axis in (0, 1):
                now, was = self._row(layout.NOW + axis, thing), self._row(layout.WAS + axis, thing)
                reach = (
                    _word(self._halves, count * axis + thing).load(FLOAT) + radius
                ) * layout.SKIN
                for side, bound in (axis, now.min(was) - reach), (axis + 2, -now.max(was) - reach):
                    _word(self._unsorted, count * side + thing).store(bound)
                    least[side].set(least[side].get().min(bound))
        origins = self._origins = [each.get() for each in least]
        self._scales = [(BINS - 1) / (-origins[axis + 2] - origins[axis]).max(1) for axis in (0, 1)]
        self._is_tall = self._scales[1] < self._scales[0]
        _word(self._block, layout.IS_TALL).store(self._is_tall.to(I32, signed=False))
        for at, number in enumerate([*origins, *self._scales], layout.ORIGINS):
            _word(self._block, at).store(number)

    def _bound(self, side: int, thing: Expr) -> Expr:
        return _word(self._unsorted, self._count * side + thing).load(FLOAT)

    def _bins(self, thing: Expr) -> list[Expr]:
        """One for each side, and then the two of them along the sorted axis."""
        places = [
            (self._bound(side, thing) - self._origins[side]) * self._scales[side % 2]
            for side in range(4)
        ]
        bins = [place.min(BINS - 1).max(0).to(I32) for place in places]
        return bins + [self._code.select(self._is_tall, bins[end + 1], bins[end]) for end in (0, 2)]

    def count_bins(self) -> None:
        """The first half of a counting sort: the slot at which each bin starts."""
        code, slots = self._code, self._next_slots
        with code.loop(0, BINS + 1) as bin:
            _word(slots, bin).store(code.constant(I32, 0))
        with code.loop(0, self._count) as thing:
            following = _word(slots, self._bins(thing)[4] + 1)
            following.store(following.load(I32) + 1)
        with code.loop(1, BINS) as bin:
            _word(slots, bin).store(_word(slots, bin).load(I32) + _word(slots, bin - 1).load(I32))

    def sort_and_mark(self) -> None:
        """Give each thing its slot, and set its bits in its own bins."""
        code, words, one = self._code, self._words, self._code.constant(I32, 1)
        with code.loop(0, self._count) as thing:
            bins = self._bins(thing)
            slot = _word(self._next_slots, bins[4]).load(I32)
            _word(self._next_slots, bins[4]).store(slot + 1)
            _word(self._order, slot).store(thing)
            for side in range(4):
                _word(self._bounds, self._count * side + slot).store(self._bound(side, thing))
            marks = [(words * side + (slot >> 5), slot & 31) for side in range(4)]
            marks += [(words * 4 + end, slot >> 5 >> self._span) for end in (0, 1)]
            for bin, (cell, bit) in zip(bins, marks, strict=True):
                mask = _word(self._masks, bin * self._line + cell)
                mask.store(mask.load(I32) | one << bit)

    def spread_marks_upward(self) -> None:
        """A thing passes in every bin above its own too."""
        with self._code.loop(self._line, self._line * BINS) as cell:
            mask, below = _word(self._masks, cell), _word(self._masks, cell - self._line)
            mask.store(mask.load(I32) | below.load(I32))
