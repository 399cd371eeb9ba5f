"""The kernel that goes through the passes, and calls a producer and a painter for each chunk."""

from __future__ import annotations

from motes.engines import RECORD, RECORD_WORDS
from motes.lowlevel import FLOAT, I32, LANES, POINTER, SIZE, VOID, Expr, Function, Variable
from motes.render._passes import confine
from motes.render.compiled._memory import BAND, CHUNK, PASS, STAMP, Arrays, instance_arrays
from motes.render.compiled._producers import quads_after, row_in
from motes.render.geometry._quads import Quad


class _WaitingQuads:
    """Quads that wait to be painted, so that small passes with one stamp are painted as one."""

    def __init__(self, band: Expr) -> None:
        self._band, self._code = band, band.code
        self.count = self._code.variable(SIZE)
        self._painter, self._stamp = (self._code.variable(POINTER) for _ in range(2))

    def paint(self, only_if: Expr | bool = True) -> None:
        count = self.count.get()
        with self._code.when((count > 0) & only_if):
            self._code.call(self._painter.get(), VOID, self._band, count, self._stamp.get())
            self.count.set(0)

    def switch_to(self, painter: Expr, stamp: Expr) -> None:
        """If the quads just made cannot join these, paint these, and put those in their place."""
        waiting = self.count.get()
        self.paint(only_if=(painter != self._painter.get()) | (stamp != self._stamp.get()))
        with self._code.when(self.count.get() != waiting):
            instance_arrays(self._band, Quad._fields).drop_first(waiting)
        self._painter.set(painter)
        self._stamp.set(stamp)


def driver() -> Function:
    """`kernel(band)` draws every pass, or returns the empty cell of a kernel that it needs."""
    code = Function(POINTER, POINTER)
    (band,) = code.arguments
    held = _WaitingQuads(band)

    def require(kernel: Expr, cell: Expr) -> None:
        """No quads may be waiting if it is null."""
        with code.when(kernel == 0, rarely=True):
            code.leave(cell)

    def record_of(drawing: Expr) -> Expr:
        return BAND.get(band, "records").at(PASS.get(drawing, "slot") * RECORD_WORDS, I32)

    next_pass, pass_count = BAND.read(band, "next_pass", "pass_count")
    with code.loop(next_pass, pass_count) as number:
        BAND.write(band, next_pass=number)
        drawing = BAND.get(band, "passes").at(number * PASS.size)
        per_chunk, backward = PASS.read(drawing, "rows_per_chunk", "newest_first")
        record = record_of(drawing)
        following = record_of(code.select(number + 1 < pass_count, drawing.at(PASS.size), drawing))
        count = RECORD.get(record, "count")
        chunks = (count + per_chunk - 1) // per_chunk
        with code.loop(BAND.get(band, "next_chunk"), chunks) as chunk:
            BAND.write(band, next_chunk=chunk)
            first = code.select(backward != 0, chunks - 1 - chunk, chunk) * per_chunk
            rows = (count - first).min(per_chunk)
            onward = first + code.select(backward != 0, 0 - per_chunk, per_chunk)
            coming = code.select(chunk + 1 < chunks, row_in(record, onward), row_in(following, 0))
            cell, stamp_count = PASS.read(drawing, "produce", "stamp_count")
            produce, full = cell.load(POINTER), held.count.get() + rows.to(SIZE) > CHUNK
            held.paint(only_if=full | (stamp_count == 0) | (produce == 0))
            require(produce, cell)
            waiting = held.count.get()
            made = code.call(produce, SIZE, band, drawing, record, first, rows, waiting, coming)
            with code.when(made > 0):
                stamp, cell = _find_painter(quads_after(waiting, band), drawing, made)
                painter = cell.load(POINTER)
                held.switch_to(painter, stamp)
                require(painter, cell)
                with code.when(stamp == 0):
                    cell = PASS.get(drawing, "sample")
                    require(sample := cell.load(POINTER), cell)
                    code.call(painter, VOID, band, drawing, made, sample)
                held.count.add(code.select(stamp == 0, 0, made))
        BAND.write(band, next_chunk=0)
    held.paint()
    return code


def _find_painter(quads: Arrays, drawing: Expr, count: Expr) -> tuple[Expr, Expr]:
    """The stamp that fits the whole chunk, or null; and the cell of the kernel that paints it.

    For a stamp, the quads must be upright and of one size.
    """
    code = drawing.code
    stamps, stamp_count, walk = PASS.read(drawing, "stamps", "stamp_count", "walk")
    stamp, cell = code.variable(POINTER), Variable(walk)
    with code.when(stamp_count > 0):
        first = code.search(count, lambda index: quads.get("width", index) != 0)
        width = confine(quads.get("width", first) + 0.5, 0, stamp_count.to(FLOAT) - 1).to(I32)
        candidate = stamps.at(width * STAMP.size)
        tile_count, height = STAMP.read(candidate, "tile_count", "height")
        with code.when(tile_count > 0):
            misfits = code.variable(SIZE)
            with code.loop(0, count, LANES) as index:
                widths, heights, rotations = (
                    quads.get(name, index, LANES) for name in ("width", "height", "rotation")
                )
                error = abs(widths - width.to(FLOAT)) + abs(heights - height) + abs(rotations)
                misfits.set(misfits.get() | ((widths != 0) & (error > 0.001)).as_bits())
            with code.when(misfits.get() == 0):
                columns, rows = STAMP.read(candidate, "columns", "rows")
                cells = PASS.read(drawing, "stamp_square", "stamp_tiles")
                stamp.set(candidate)
                cell.set(code.select(columns + rows == 8, *cells))
    return stamp.get(), cell.get()
