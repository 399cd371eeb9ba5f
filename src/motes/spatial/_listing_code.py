"""The machine code that lists, for each searcher, the sorted discs that it overlaps.

It follows `_cell_rules`. A search tests a block of eight slots at once, and packs those that pass.

Nearly every search is of three short runs, which need no loop. For a batch of searchers these
are all found, then all tested, and then all packed. In one loop, each would wait for the last.
"""

from __future__ import annotations

from typing import NamedTuple

from motes.lowlevel import FLOAT, I8, I32, LANES, POINTER, SIZE, Expr, ExprType, Function, Variable
from motes.spatial import _cell_rules as rules
from motes.spatial._cell_rules import MAX_LIMIT
from motes.spatial._code import float_at, int_at
from motes.spatial._sorting_code import IN_USE, JOB, LARGEST, PER_WIDTH, WIDTH

MOST_FOUND = rules.plenty_for(MAX_LIMIT) + 2 * (rules.window_for(MAX_LIMIT, rules.MOST_SPAN) + 32)
"""The most that one search writes, before it is cut down to its limit."""

_WORDS, _FLOATS = I32.times(LANES), FLOAT.times(LANES)
_BATCH = 64


class _Notes(NamedTuple):
    """The addresses of what is known of one searcher in a batch."""

    span: Expr  # negative if its search is not a usual one
    tag: Expr
    firsts: list[Expr]  # for each run, its first bucket, and later its first slot
    hits: list[Expr]


class _Searcher(NamedTuple):
    """The disc for which a list is being made."""

    row: Expr
    slot: Expr | None  # if it is among the sorted discs
    x: Expr
    y: Expr
    radius: Expr


class _CellSpan(NamedTuple):
    """The cells that a search covers on one level."""

    tag: Expr  # of the top row
    left: Expr
    span: Expr
    rows: Expr


def lister(is_sized: bool, is_own: bool) -> Function:
    """`list(job, first, end, lists, start, stop)`: for some searchers, into a part of `lists`.

    It returns 1 if that part is too small. Searchers that are among the discs go by slot, so that
    each finds in the cache what the last one read.
    """
    code = Function(I32, POINTER, I32, I32, POINTER, I32, I32)
    job, first, end, lists, start, stop = code.arguments
    stack = code.reserve(8 * _BATCH * 4)
    search = _CellSearch(job, lists, Variable(start), is_sized)
    order, spans, searchers, radius = JOB.read(job, "order", "spans", "searchers", "radius")
    names = ("sorted_x", "sorted_y") if is_own else ("searcher_x", "searcher_y")
    x, y, sorted_radius = JOB.read(job, *names, "sorted_radius")

    def searcher(visit: Expr, type: ExprType = FLOAT) -> _Searcher:
        row, slot = (int_at(order, visit), visit) if is_own else (visit, None)
        own_radius = sorted_radius.at(visit, I32).load(type) if is_sized else radius
        return _Searcher(
            row, slot, x.at(visit, I32).load(type), y.at(visit, I32).load(type), own_radius
        )

    def notes(place: Expr) -> _Notes:
        words = [stack.at(place, I32).at(n * _BATCH, I32) for n in range(8)]
        return _Notes(words[0], words[1], words[2:5], words[5:])

    with code.loop(first, end, _BATCH) as batch:
        batch_end = (batch + _BATCH).min(end)
        with code.loop(batch, batch_end, LANES) as visit:
            search.find_runs(searcher(visit, _FLOATS), notes(visit - batch))
        with code.loop(batch, batch_end) as visit:
            search.test_runs(searcher(visit), notes(visit - batch))
        with code.loop(batch, batch_end) as visit:
            asker, begin = searcher(visit), search.cursor.get()
            with code.when(begin > stop - MOST_FOUND, rarely=True):
                code.leave(code.constant(I32, 1))
            with code.when(asker.row < searchers):
                search.run(asker, notes(visit - batch))
                span = searchers + visit * 2
                spans.at(span, I32).store(begin)
                spans.at(span + 1, I32).store(search.cursor.get())
                if not is_own:
                    spans.at(visit, I32).store(span)
                search.cursor.set(search.cursor.get() + 3 & -4)
    return code


class _CellSearch:
    """The code that appends one searcher's list at the `cursor`."""

    def __init__(self, job: Expr, lists: Expr, cursor: Variable, is_sized: bool) -> None:
        self._code, self._lists, self.cursor, self._is_sized = job.code, lists, cursor, is_sized
        self._levels, self._starts, self._limit = JOB.read(job, "levels", "starts", "limit")
        self._buckets, self._row_step = JOB.read(job, "buckets", "row_step")
        self._sorted = JOB.read(job, "sorted_x", "sorted_y", "sorted_radius", "tags")
        self._usual = range(0, LANES if is_sized else 2 * LANES, LANES)  # the blocks of a run
        self._in_use, self._first_level = int_at(self._levels, IN_USE), self._measures(0)

    def _measures(self, level: Expr | int) -> list[Expr]:
        return [float_at(self._levels, level + part) for part in (LARGEST, WIDTH, PER_WIDTH)]

    def _box(self, searcher: _Searcher, level: Expr | int, measures: list[Expr]) -> _CellSpan:
        """For one searcher, or a vector of them."""
        (largest, width, per_width), x, y = measures, searcher.x, searcher.y
        reach = rules.reach_of(searcher.radius, largest, width)
        edges = x - reach, y - reach, x + reach, y + reach
        left, top, right, bottom = (rules.cell_of(edge, per_width) for edge in edges)
        return _CellSpan(rules.tag_of(top, level), left, right - left + 1, bottom - top + 1)

    def find_runs(self, searchers: _Searcher, notes: _Notes) -> None:
        """On level 0, for a vector of searchers. A usual search has three, and none wraps round."""
        box = self._box(searchers, 0, self._first_level)
        firsts = [self._bucket(box.tag + row, box.left) for row in range(3)]
        last = firsts[0].max(firsts[1]).max(firsts[2]) + box.span
        is_usual = (box.rows == 3) & box.span.is_below(rules.MOST_SPAN) & (last <= self._buckets)
        notes.span.store(self._code.select(is_usual, box.span, -1))
        notes.tag.store(box.tag)
        for place, first in zip(notes.firsts, firsts, strict=True):
            place.store(first)

    def test_runs(self, searcher: _Searcher, notes: _Notes) -> None:
        """Note the hits of a usual search, unless a run proves too long."""
        code, span, tag = self._code, notes.span.load(I32), notes.tag.load(I32)
        with code.when(span >= 0):
            buckets = [self._starts.at(place.load(I32), I32) for place in notes.firsts]
            begins, ends = ([int_at(each, n) for each in buckets] for n in (0, span))
            room = [b + self._usual.stop - e for b, e in zip(begins, ends, strict=True)]
            notes.span.store(room[0] | room[1] | room[2])
            for row, (begin, end) in enumerate(zip(begins, ends, strict=True)):
                notes.firsts[row].store(begin)
                for block in self._usual:
                    hits = self._hits(searcher, begin + block, end, tag + row)
                    notes.hits[row].at(block // LANES).store(hits.to(I8))

    def run(self, searcher: _Searcher, notes: _Notes) -> None:
        code, begin = self._code, self.cursor.get()
        next_level = code.variable(I32)
        with code.when(notes.span.load(I32) >= 0):
            blocks = [
                (first.load(I32) + block, hits.at(block // LANES).load(I8))
                for first, hits in zip(notes.firsts, notes.hits, strict=True)
                for block in self._usual
            ]
            for first, hits in blocks:
                self._append(first, hits.to(SIZE, signed=False))
            next_level.set(1)
        levels = code.select(searcher.radius == searcher.radius, self._in_use, 0)
        with code.loop(next_level.get(), levels) as level:
            measures = self._measures(level)
            with code.when(measures[0] >= 0):
                plenty = begin + rules.plenty_for(self._limit)
                self._search_box(searcher, self._box(searcher, level, measures), plenty)
        found = self.cursor.get() - begin
        with code.when(found > self._limit, rarely=True):
            with code.loop(0, self._limit) as place:
                sample = int_at(self._lists, begin + place * found // self._limit)
                self._lists.at(begin + place, I32).store(sample)
            self.cursor.set(begin + self._limit)

    def _bucket(self, tag: Expr, column: Expr) -> Expr:
        return tag * self._row_step + column & self._buckets - 1

    def _search_box(self, searcher: _Searcher, box: _CellSpan, plenty: Expr) -> None:
        code, span = self._code, box.span.max(0).min(rules.MOST_SPAN)
        window = rules.window_for(self._limit, span)
        tag, rows_left = Variable(box.tag), Variable(box.rows.min(rules.MOST_SPAN))
        with code.repeat(lambda: (rows_left.get() > 0) & (self.cursor.get() < plenty)):
            first = self._bucket(tag.get(), box.left)
            last = first + span
            self._scan(searcher, first, last.min(self._buckets), tag.get(), window)
            with code.when(last > self._buckets, rarely=True):
                self._scan(searcher, 0, last - self._buckets, tag.get(), window)
            tag.add(1)
            rows_left.add(-1)

    def _scan(
        self, searcher: _Searcher, first: Expr | int, last: Expr, tag: Expr, window: Expr
    ) -> None:
        """Look through the buckets from `first` up to `last`."""
        code = self._code
        begin, end = (int_at(self._starts, bucket) for bucket in (first, last))
        slot, step = Variable(begin), code.variable(I32, rules.BLOCK)
        with code.when(end - begin > window, rarely=True):
            skipped, stride = rules.blocks_of(searcher.row, end - begin, window)
            slot.add(skipped)
            step.set(stride)
        with code.repeat(lambda: slot.get() < end):
            self._append(slot.get(), self._hits(searcher, slot.get(), end, tag))
            slot.add(step.get())

    def _hits(self, searcher: _Searcher, first: Expr, end: Expr, tag: Expr) -> Expr:
        """A bit for each slot of a block, set if its disc is one to list."""
        x, y, radius, tags = (column.at(first, I32) for column in self._sorted)
        slots = first + self._code.constant(I32, range(LANES))
        radii = searcher.radius + (radius.load(_FLOATS) if self._is_sized else searcher.radius)
        hits = rules.overlaps(x.load(_FLOATS) - searcher.x, y.load(_FLOATS) - searcher.y, radii)
        hits &= (slots < end) & (tags.load(_WORDS) == tag)
        if searcher.slot is not None:
            hits &= slots != searcher.slot
        bits: Expr = hits.as_bits()
        return bits

    def _append(self, first: Expr, hits: Expr) -> None:
        packed = hits.set_bits().to(I32, signed=False) + first
        self._lists.at(self.cursor.get(), I32).store(packed)
        self.cursor.add(hits.count_bits().to(I32))
