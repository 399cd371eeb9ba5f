"""The machine code that sorts discs into cells, and lists those that each one overlaps.

It follows `_cell_rules`. A search tests eight slots at a time, and packs those that pass.
"""

from __future__ import annotations

from typing import NamedTuple

from motes.lowlevel import FLOAT, I32, I64, LANES, POINTER, VOID, Expr, Function, Struct, Variable
from motes.spatial import _cell_rules as rules

JOB = Struct(
    # The discs, and the searchers if those are others.
    **dict.fromkeys(("x", "y", "size", "searcher_x", "searcher_y"), POINTER),
    buckets_of=POINTER,  # by row
    # By slot.
    **dict.fromkeys(("order", "sorted_x", "sorted_y", "sorted_radius", "tags"), POINTER),
    starts=POINTER,  # the first slot of each bucket
    levels=POINTER,
    spans=POINTER,
    **dict.fromkeys(("count", "searchers", "buckets", "row_step", "limit"), I32),
    radius=FLOAT,  # of every disc, unless they have sizes
)

# `levels` has, for each, its largest radius (-1 if it is empty), its cells' width and one over
# that. Then comes the number of levels up to the last that is in use.
_LARGEST, _WIDTH, _PER_WIDTH, _IN_USE = (rules.LEVELS * part for part in range(4))
_WORDS, _FLOATS = I32.times(LANES), FLOAT.times(LANES)


def _int(array: Expr, index: Expr | int) -> Expr:
    return array.at(index, I32).load(I32)


def _float(array: Expr, index: Expr | int) -> Expr:
    return array.at(index, I32).load(FLOAT)


def _bits(number: Expr) -> Expr:
    return number.view(I32).lane(0)


def sorter(is_sized: bool) -> Function:
    """`sort(job)`: a counting sort by bucket, which keeps the order of rows within each."""
    code = Function(VOID, POINTER)
    (job,) = code.arguments
    x, y, size, levels, starts = JOB.read(job, "x", "y", "size", "levels", "starts")
    count, buckets, row_step = JOB.read(job, "count", "buckets", "row_step")
    buckets_of, order, tags = JOB.read(job, "buckets_of", "order", "tags")
    ordinary_bits = _measure_levels(job, is_sized)
    has_levels, per_width = _int(levels, _IN_USE) > 1, _float(levels, _PER_WIDTH)

    def place(row: Expr) -> tuple[Expr, Expr]:
        """The column of a disc's cell, and its tag."""
        level, scale = code.variable(I32), Variable(per_width)
        if is_sized:
            with code.when(has_levels):
                level.set(_level(_float(size, row), ordinary_bits))
                scale.set(_float(levels, level.get() + _PER_WIDTH))
        column, line = (rules.cell_of(_float(axis, row), scale.get()) for axis in (x, y))
        return column, rules.tag_of(line, level.get())

    with code.loop(0, buckets + 2, LANES) as bucket:
        starts.at(bucket, I32).store(code.constant(_WORDS, 0))
    with code.loop(0, count) as row:
        column, tag = place(row)
        bucket = tag * row_step + column & buckets - 1
        buckets_of.at(row, I32).store(bucket)
        starts.at(bucket + 2, I32).store(_int(starts, bucket + 2) + 1)
    _accumulate(starts, buckets + 2)
    # Counts were kept two buckets on, so that handing out slots leaves each start in its place.
    with code.loop(0, count) as row:
        following = starts.at(_int(buckets_of, row) + 1, I32)
        slot = following.load(I32)
        following.store(slot + 1)
        order.at(slot, I32).store(row)
    sorted_x, sorted_y, sorted_radius = JOB.read(job, "sorted_x", "sorted_y", "sorted_radius")
    with code.loop(0, count) as slot:
        row = _int(order, slot)
        tags.at(slot, I32).store(place(row)[1])
        sorted_x.at(slot, I32).store(_float(x, row))
        sorted_y.at(slot, I32).store(_float(y, row))
        if is_sized:
            sorted_radius.at(slot, I32).store(rules.radius_of(_float(size, row)))
    return code


def _level(size: Expr, ordinary_bits: Expr) -> Expr:
    level: Expr = rules.level_of(_bits(rules.radius_of(size)), ordinary_bits)
    return size.code.select(size > 0, level, 0)


def _measure_levels(job: Expr, is_sized: bool) -> Expr:
    """Fill in `levels`. Gives the bits of twice the radii's geometric mean, or near enough."""
    code = job.code
    size, count, levels = JOB.read(job, "size", "count", "levels")
    with code.loop(0, rules.LEVELS) as level:
        levels.at(level + _LARGEST, I32).store(code.constant(FLOAT, -1))
    ordinary_bits = code.constant(I32, 0)
    if is_sized:
        total, solid = code.variable(I64), code.variable(I64)
        with code.loop(0, count) as row, code.when((width := _float(size, row)) > 0):
            total.add(_bits(rules.radius_of(width)).to(I64))
            solid.add(1)
        ordinary_bits = (total.get() // solid.get().max(1)).to(I32) + 2**23
        last = code.variable(FLOAT)
        with code.loop(0, count) as row, code.when((width := _float(size, row)) != last.get()):
            last.set(width)
            largest = levels.at(_level(width, ordinary_bits) + _LARGEST, I32)
            largest.store(rules.radius_of(width).max(largest.load(FLOAT)))
    else:
        levels.at(_LARGEST, I32).store(JOB.get(job, "radius"))
    in_use, ordinary = code.variable(I32), ordinary_bits.view(FLOAT).lane(0)
    with code.loop(code.constant(I32, 0), rules.LEVELS) as level:
        largest = _float(levels, level + _LARGEST)
        width = rules.cell_width(largest, ordinary)
        levels.at(level + _WIDTH, I32).store(width)
        levels.at(level + _PER_WIDTH, I32).store(1 / width)
        in_use.set(code.select(largest >= 0, level + 1, in_use.get()))
    levels.at(_IN_USE, I32).store(in_use.get())
    return ordinary_bits


def _accumulate(counts: Expr, length: Expr) -> None:
    """Replace each count by the sum up to it."""
    code = counts.code
    carried = code.variable(_WORDS)
    with code.loop(0, length, LANES) as first:
        sums = counts.at(first, I32).load(_WORDS)
        for shift in (1, 2, 4):
            sums += sums.pick([LANES] * shift + list(range(LANES - shift)))
        counts.at(first, I32).store(sums + carried.get())
        carried.add(sums.pick([LANES - 1] * LANES))


class _Searcher(NamedTuple):
    """The disc for which a list is being made."""

    row: Expr
    slot: Expr | None  # if it is among the sorted discs
    x: Expr
    y: Expr
    radius: Expr


def lister(is_sized: bool, is_own: bool) -> Function:
    """`list(job, first, end, lists, start, stop)`: for some searchers, into a part of `lists`.

    It returns 1 if that part is too small. Searchers that are among the discs go by slot, so that
    each finds in the cache what the last one read.
    """
    code = Function(I32, POINTER, I32, I32, POINTER, I32, I32)
    job, first, end, lists, start, stop = code.arguments
    search = _Search(job, lists, Variable(start), is_sized)
    order, spans, searchers, radius = JOB.read(job, "order", "spans", "searchers", "radius")
    names = ("sorted_x", "sorted_y") if is_own else ("searcher_x", "searcher_y")
    x, y, sorted_radius = JOB.read(job, *names, "sorted_radius")
    last_start = stop - search.most_found
    with code.loop(first, end) as visit:
        row, begin = _int(order, visit) if is_own else visit, search.cursor.get()
        with code.when(begin > last_start, rarely=True):
            code.leave(code.constant(I32, 1))
        with code.when(row < searchers):
            own_radius = _float(sorted_radius, visit) if is_sized else radius
            slot = visit if is_own else None
            search.run(_Searcher(row, slot, _float(x, visit), _float(y, visit), own_radius))
            spans.at(row * 2, I32).store(begin)
            spans.at(row * 2 + 1, I32).store(search.cursor.get())
    return code


class _Search:
    """The code that appends one searcher's list at the `cursor`."""

    def __init__(self, job: Expr, lists: Expr, cursor: Variable, is_sized: bool) -> None:
        self._code, self._lists, self.cursor, self._is_sized = job.code, lists, cursor, is_sized
        self._levels, self._starts, self._limit = JOB.read(job, "levels", "starts", "limit")
        self._buckets, self._row_step = JOB.read(job, "buckets", "row_step")
        self._sorted = JOB.read(job, "sorted_x", "sorted_y", "sorted_radius", "tags")
        self._in_use, self._first_level = _int(self._levels, _IN_USE), self._level(0)
        window = rules.window_for(self._limit, rules.MOST_SPAN)
        self.most_found: Expr = rules.plenty_for(self._limit) + (window + 4 * LANES) * 2

    def _level(self, level: Expr | int) -> list[Expr]:
        return [_float(self._levels, level + part) for part in (_LARGEST, _WIDTH, _PER_WIDTH)]

    def run(self, searcher: _Searcher) -> None:
        code, begin = self._code, self.cursor.get()
        plenty = begin + rules.plenty_for(self._limit)
        if self._is_sized:
            levels = code.select(searcher.radius == searcher.radius, self._in_use, 0)
            with code.loop(0, levels) as level:
                measures = self._level(level)
                with code.when(measures[0] >= 0):
                    self._search_level(searcher, level, measures, plenty)
        else:
            self._search_level(searcher, 0, self._first_level, plenty)
        found = self.cursor.get() - begin
        with code.when(found > self._limit, rarely=True):
            with code.loop(0, self._limit) as place:
                sample = _int(self._lists, begin + place * found // self._limit)
                self._lists.at(begin + place, I32).store(sample)
            self.cursor.set(begin + self._limit)

    def _search_level(
        self, searcher: _Searcher, level: Expr | int, measures: list[Expr], plenty: Expr
    ) -> None:
        code, (largest, width, per_width) = self._code, measures
        reach = rules.reach_of(searcher.radius, largest, width)
        centre = code.vector([searcher.x, searcher.y] * 2)
        box = rules.cell_of(centre + reach * code.constant(FLOAT, [-1, -1, 1, 1]), per_width)
        left, top, right, bottom = map(box.lane, range(4))
        span = (right - left + 1).max(0).min(rules.MOST_SPAN)
        window = rules.window_for(self._limit, span)
        tag = Variable(rules.tag_of(top, level))
        left_to_do = Variable((bottom - top + 1).min(rules.MOST_SPAN))
        with code.repeat(lambda: (left_to_do.get() > 0) & (self.cursor.get() < plenty)):
            first = tag.get() * self._row_step + left & self._buckets - 1
            last = first + span
            self._scan(searcher, first, last.min(self._buckets), tag.get(), window)
            with code.when(last > self._buckets, rarely=True):
                self._scan(searcher, 0, last - self._buckets, tag.get(), window)
            tag.add(1)
            left_to_do.add(-1)

    def _scan(
        self, searcher: _Searcher, first: Expr | int, last: Expr, tag: Expr, window: Expr
    ) -> None:
        """Look through the buckets from `first` up to `last`."""
        code = self._code
        begin, end = (_int(self._starts, bucket) for bucket in (first, last))
        slot = Variable(begin)
        with code.when(end - begin > window, rarely=True):
            skipped, step = rules.blocks_of(searcher.row, end - begin, window)
            slot.add(skipped)
            with code.repeat(lambda: slot.get() < end):
                self._test(searcher, slot.get(), end, tag)
                slot.add(step)
        # A run is nearly always done in one round, so the loop's end is easy to predict.
        with code.otherwise(), code.repeat(lambda: slot.get() < end, at_least_once=True):
            for _ in range(1 if self._is_sized else 2):
                self._test(searcher, slot.get(), end, tag)
                slot.add(rules.BLOCK)

    def _test(self, searcher: _Searcher, first: Expr, end: Expr, tag: Expr) -> None:
        x, y, radius, tags = (column.at(first, I32) for column in self._sorted)
        slots = first + self._code.constant(I32, range(LANES))
        radii = searcher.radius + (radius.load(_FLOATS) if self._is_sized else searcher.radius)
        hits = rules.overlaps(x.load(_FLOATS) - searcher.x, y.load(_FLOATS) - searcher.y, radii)
        hits &= (slots < end) & (tags.load(_WORDS) == tag)
        if searcher.slot is not None:
            hits &= slots != searcher.slot
        bits = hits.as_bits()
        packed = bits.set_bits().to(I32, signed=False) + first
        self._lists.at(self.cursor.get(), I32).store(packed)
        self.cursor.add(bits.count_bits().to(I32))
