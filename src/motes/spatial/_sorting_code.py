"""The machine code that sorts discs into cells, as `_cell_rules` says."""

from __future__ import annotations

from motes.lowlevel import FLOAT, I32, I64, LANES, POINTER, VOID, Expr, Function, Struct, Variable
from motes.spatial import _cell_rules as rules
from motes.spatial._code import float_at, int_at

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
LARGEST, WIDTH, PER_WIDTH, IN_USE = (rules.LEVELS * part for part in range(4))
_WORDS = I32.times(LANES)


def _bits(number: Expr) -> Expr:
    return number.view(I32).lane(0)


def sorter(is_sized: bool) -> Function:
    """`sort(job)`: a counting sort by bucket, which keeps the order of rows within each."""
    code = Function(VOID, POINTER)
    (job,) = code.arguments
    x, y, size, levels, starts = JOB.read(job, "x", "y", "size", "levels", "starts")
    count, buckets, row_step = JOB.read(job, "count", "buckets", "row_step")
    buckets_of, order, tags = JOB.read(job, "buckets_of", "order", "tags")
    spans, searchers = JOB.read(job, "spans", "searchers")
    ordinary_bits = _measure_levels(job, is_sized)
    has_levels, per_width = int_at(levels, IN_USE) > 1, float_at(levels, PER_WIDTH)

    def place(row: Expr) -> tuple[Expr, Expr]:
        """The column of a disc's cell, and its tag."""
        level, scale = code.variable(I32), Variable(per_width)
        if is_sized:
            with code.when(has_levels):
                level.set(_level(float_at(size, row), ordinary_bits))
                scale.set(float_at(levels, level.get() + PER_WIDTH))
        column, line = (rules.cell_of(float_at(axis, row), scale.get()) for axis in (x, y))
        return column, rules.tag_of(line, level.get())

    with code.loop(0, buckets + 2, LANES) as bucket:
        starts.at(bucket, I32).store(code.constant(_WORDS, 0))
    with code.loop(0, count) as row:
        column, tag = place(row)
        bucket = tag * row_step + column & buckets - 1
        buckets_of.at(row, I32).store(bucket)
        starts.at(bucket + 2, I32).store(int_at(starts, bucket + 2) + 1)
    _accumulate(starts, buckets + 2)
    # Counts were kept two buckets on, so that handing out slots leaves each start in its place.
    with code.loop(0, count) as row:
        following = starts.at(int_at(buckets_of, row) + 1, I32)
        slot = following.load(I32)
        following.store(slot + 1)
        order.at(slot, I32).store(row)
        with code.when(row < searchers):
            spans.at(row, I32).store(searchers + slot * 2)
    sorted_x, sorted_y, sorted_radius = JOB.read(job, "sorted_x", "sorted_y", "sorted_radius")
    with code.loop(0, count) as slot:
        row = int_at(order, slot)
        tags.at(slot, I32).store(place(row)[1])
        sorted_x.at(slot, I32).store(float_at(x, row))
        sorted_y.at(slot, I32).store(float_at(y, row))
        if is_sized:
            sorted_radius.at(slot, I32).store(rules.radius_of(float_at(size, row)))
    return code


def _level(size: Expr, ordinary_bits: Expr) -> Expr:
    level: Expr = rules.level_of(_bits(rules.radius_of(size)), ordinary_bits)
    return size.code.select(size > 0, level, 0)


def _measure_levels(job: Expr, is_sized: bool) -> Expr:
    """Fill in `levels`. Gives the bits of twice the radii's geometric mean, or near enough."""
    code = job.code
    size, count, levels = JOB.read(job, "size", "count", "levels")
    with code.loop(0, rules.LEVELS) as level:
        levels.at(level + LARGEST, I32).store(code.constant(FLOAT, -1))
    ordinary_bits = code.constant(I32, 0)
    if is_sized:
        total, solid = code.variable(I64), code.variable(I64)
        with code.loop(0, count) as row, code.when((width := float_at(size, row)) > 0):
            total.add(_bits(rules.radius_of(width)).to(I64))
            solid.add(1)
        ordinary_bits = (total.get() // solid.get().max(1)).to(I32) + 2**23
        last = code.variable(FLOAT)
        with code.loop(0, count) as row, code.when((width := float_at(size, row)) != last.get()):
            last.set(width)
            largest = levels.at(_level(width, ordinary_bits) + LARGEST, I32)
            largest.store(rules.radius_of(width).max(largest.load(FLOAT)))
    else:
        levels.at(LARGEST, I32).store(JOB.get(job, "radius"))
    in_use, ordinary = code.variable(I32), ordinary_bits.view(FLOAT).lane(0)
    with code.loop(code.constant(I32, 0), rules.LEVELS) as level:
        largest = float_at(levels, level + LARGEST)
        width = rules.cell_width(largest, ordinary)
        levels.at(level + WIDTH, I32).store(width)
        levels.at(level + PER_WIDTH, I32).store(1 / width)
        in_use.set(code.select(largest >= 0, level + 1, in_use.get()))
    levels.at(IN_USE, I32).store(in_use.get())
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
