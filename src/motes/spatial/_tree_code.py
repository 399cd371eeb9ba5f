"""The machine code that builds the tree of `_kdtree`, to the same bits as NumPy does there.

The points are sorted along each axis once. A node is then a stretch of both lists, whose ends give
its box. Halving it cuts one list in the middle, and parts the other to match, keeping its order.
"""

from __future__ import annotations

from motes.lowlevel import FLOAT, I32, LANES, POINTER, VOID, Expr, Function, Struct, Variable
from motes.spatial._code import int_at

CELL_BITS = 4  # a cell has 2**4 slots, more than half of them in use
NODE_WORDS = 5  # left, top, right, bottom, where it is split; node 0 has the depth and cell size
SCRATCH_ROWS = 6

JOB = Struct(
    **dict.fromkeys(("x", "y", "id", "nodes", "slots", "order"), POINTER),
    scratch=POINTER,  # `SCRATCH_ROWS` words for each point, stand-ins included
    **dict.fromkeys(("count", "depth", "per_cell"), I32),
)

_DIGITS = 256


def _put(array: Expr, index: Expr | int, word: Expr) -> None:
    array.at(index, I32).store(word)


def tree_builder() -> Function:
    """`build(job)`."""
    code = Function(VOID, POINTER)
    (job,) = code.arguments
    counts = code.reserve(4 * _DIGITS)
    count, depth, per_cell, nodes = JOB.read(job, "count", "depth", "per_cell", "nodes")
    total, scratch = per_cell << depth, JOB.get(job, "scratch")
    xs, ys, by_x, by_y, spare, sides = (scratch.at(total * n, I32) for n in range(SCRATCH_ROWS))
    for name, bits, ranked in (("x", xs, by_x), ("y", ys, by_y)):
        column = JOB.get(job, name)
        with code.loop(0, total) as point:
            _put(bits, point, int_at(column, code.select(point < count, point, point - count)))
            _put(ranked, point, point)
        _sort(bits, ranked, spare, total, counts)
    _put(nodes, 0, depth)
    _put(nodes, 1, per_cell)
    with code.loop(0, depth + 1) as level:
        size, first_node = total >> level, code.constant(I32, 1) << level
        with code.loop(0, first_node) as number:
            node = nodes.at((first_node + number) * NODE_WORDS, I32)
            across, down = by_x.at(number * size, I32), by_y.at(number * size, I32)
            left, top, right, bottom = box = [
                bits.at(int_at(ranked, end), I32).load(FLOAT)
                for end in (0, size - 1)
                for bits, ranked in ((xs, across), (ys, down))
            ]
            for word, edge in enumerate(box):
                _put(node, word, edge)
            with code.when(level < depth):
                is_tall = bottom - top > right - left
                cut, other = code.select(is_tall, down, across), code.select(is_tall, across, down)
                _put(node, 4, int_at(code.select(is_tall, ys, xs), int_at(cut, size >> 1)))
                _part(cut, other, size, sides, spare)
    _fill_slots(job, xs, ys, by_x)
    return code


def _sort(bits: Expr, ranked: Expr, spare: Expr, total: Expr, counts: Expr) -> None:
    """A radix sort of points by the floats that they have in `bits`. Ties keep their order."""
    code = bits.code
    source, target = Variable(ranked), Variable(spare)
    with code.loop(code.constant(I32, 0), 32, 8) as shift:

        def counter(point: Expr) -> Expr:
            word = int_at(bits, point)
            return counts.at((word ^ (word >> 31 | -(2**31))) >> shift & _DIGITS - 1, I32)

        with code.loop(0, _DIGITS, LANES) as digit:
            _put(counts, digit, code.constant(I32.times(LANES), 0))
        with code.loop(0, total) as point:
            tally = counter(point)
            tally.store(tally.load(I32) + 1)
        before = code.variable(I32)
        with code.loop(0, _DIGITS) as digit:
            here = int_at(counts, digit)
            _put(counts, digit, before.get())
            before.add(here)
        with code.loop(0, total) as place:
            point = int_at(source.get(), place)
            tally = counter(point)
            following = tally.load(I32)
            tally.store(following + 1)
            _put(target.get(), following, point)
        emptied = source.get()
        source.set(target.get())
        target.set(emptied)


def _part(cut: Expr, other: Expr, size: Expr, sides: Expr, spare: Expr) -> None:
    """Bring to the front of `other` the points that are in the first half of `cut`."""
    code, half = cut.code, size >> 1
    with code.loop(0, size) as place:
        _put(sides, int_at(cut, place), (place >= half).to(I32, signed=False))
    seconds = code.variable(I32)
    with code.loop(0, size) as place:  # with no branch, as it could not be predicted
        point = int_at(other, place)
        _put(other, place - seconds.get(), point)
        _put(spare, seconds.get(), point)
        seconds.add(int_at(sides, point))
    with code.loop(0, half) as place:
        _put(other, half + place, int_at(spare, place))


def _fill_slots(job: Expr, xs: Expr, ys: Expr, by_x: Expr) -> None:
    code = job.code
    count, depth, per_cell = JOB.read(job, "count", "depth", "per_cell")
    ids, table, order = JOB.read(job, "id", "slots", "order")
    cells = code.constant(I32, 1) << depth
    slots = cells << CELL_BITS
    with code.loop(0, cells) as cell, code.loop(0, per_cell) as place:
        point, slot = int_at(by_x, cell * per_cell + place), (cell << CELL_BITS) + place
        is_real = point < count
        row = code.select(is_real, point, point - count)
        _put(table, slot, code.select(is_real, int_at(xs, point), 0x7FC00000))
        _put(table, slots + slot, int_at(ys, point))
        _put(table, slots * 2 + slot, int_at(ids, row))
        _put(table, slots * 3 + point, slot)
        _put(order, slot, row)
