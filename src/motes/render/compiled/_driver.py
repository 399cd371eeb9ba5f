"""The kernel that goes through the passes, and calls a producer and a painter for each chunk."""

from __future__ import annotations

from motes.engines import RECORD, RECORD_WORDS
from motes.lowlevel import FLOAT, I32, LANES, POINTER, SIZE, VOID, Expr, Function, Variable
from motes.render._passes import confine
from motes.render.compiled._memory import (
    BAND,
    CHUNK,
    PASS,
    SMALL,
    STAMP_ENTRY,
    Arrays,
    instance_arrays,
)
from motes.render.compiled._producers import quads_after, row_in
from motes.render.geometry._quads import Quad

_SLIGHT = 0.001  # pixels or degrees that make no difference


class _WaitingQuads:
    """Quads that wait to be painted, so that small passes which look alike are painted as one."""

    def __init__(self, band: Expr) -> None:
        self._band, self._code = band, band.code
        self.count = self._code.variable(SIZE)
        self._painter, self._pass, self._detail, self._texels = (
            self._code.variable(POINTER) for _ in range(4)
        )

    def paint(self, only_if: Expr | bool = True) -> None:
        count, painter = self.count.get(), self._painter.get()
        with self._code.when((count > 0) & only_if):
            self._code.call(painter, VOID, self._band, self._pass.get(), count, self._detail.get())
            self.count.set(0)

    def switch_to(self, painter: Expr, drawing: Expr, detail: Expr) -> None:
        """If the quads just made cannot join these, paint these, and put those in their place."""
        waiting, texels = self.count.get(), PASS.get(drawing, "texels")
        differs = (painter != self._painter.get()) | (detail != self._detail.get())
        self.paint(only_if=differs | (texels != self._texels.get()))
        with self._code.when(self.count.get() != waiting):
            instance_arrays(self._band, Quad._fields).drop_first(waiting)
        self._painter.set(painter)
        self._pass.set(drawing)
        self._detail.set(detail)
        self._texels.set(texels)


def driver() -> Function:
    """`kernel(band)` draws every pass, or returns an empty cell that it needs to have filled."""
    code = Function(POINTER, POINTER)
    (band,) = code.arguments
    held = _WaitingQuads(band)

    def require(content: Expr, cell: Expr) -> None:
        """No quads may be waiting if it is null."""
        with code.when(content == 0, rarely=True):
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
            cell, alone = PASS.get(drawing, "produce"), PASS.get(drawing, "paints_quads") == 0
            produce, full = cell.load(POINTER), held.count.get() + rows.to(SIZE) > CHUNK
            held.paint(only_if=full | alone | (produce == 0))
            require(produce, cell)
            waiting = held.count.get()
            made = code.call(produce, SIZE, band, drawing, record, first, rows, waiting, coming)
            with code.when(made > 0):
                cells = _choose_painter(quads_after(waiting, band), drawing, made)
                painter, detail = (cell.load(POINTER) for cell in cells)
                held.switch_to(painter, drawing, detail)
                require(painter, cells[0])
                require(detail, cells[1])
                held.count.add(made)
                held.paint(only_if=alone)
        BAND.write(band, next_chunk=0)
    held.paint()
    return code


def _choose_painter(quads: Arrays, drawing: Expr, count: Expr) -> tuple[Expr, Expr]:
    """The cells of the quickest painter that suits the whole chunk, and of its last argument."""
    code = drawing.code
    painter, detail = map(Variable, PASS.read(drawing, "walk", "sample"))
    with code.when(PASS.get(drawing, "paints_quads") != 0):
        stamps, widest, narrowest = PASS.read(
            drawing, "stamps", "widest_stamp", "narrowest_upright"
        )
        first = code.search(count, lambda index: quads.get("width", index) != 0)
        stamp_width = confine(quads.get("width", first) + 0.5, 0, widest).to(I32)
        stamp = stamps.at(stamp_width * STAMP_ENTRY.size)
        stamp_size = stamp_width.to(FLOAT).spread(), STAMP_ENTRY.get(stamp, "height").spread()

        turned, uneven, narrow, large = (code.variable(I32.times(LANES)) for _ in range(4))
        with code.loop(0, count, LANES, at_least_once=True) as index:
            width, height, rotation = (
                quads.get(name, index, LANES) for name in ("width", "height", "rotation")
            )
            for lanes, found in (
                (turned, abs(rotation) > _SLIGHT),
                (uneven, abs(width - stamp_size[0]) + abs(height - stamp_size[1]) > _SLIGHT),
                (narrow, width < narrowest),
                (large, width.max(height) > SMALL),
            ):
                lanes.set(lanes.get() | ((width != 0) & found).to(I32))

        def none(lanes: Variable) -> Expr:
            return (lanes.get() < 0).as_bits() == 0

        with code.when(none(turned) & none(narrow)):
            painter.set(code.select(none(large), *PASS.read(drawing, "small", "upright")))
            detail.set(PASS.get(drawing, "planes"))
        with code.when(none(turned) & none(uneven)):
            cells = PASS.read(drawing, "stamp_square", "stamp_tiles")
            painter.set(code.select(STAMP_ENTRY.get(stamp, "is_square") != 0, *cells))
            detail.set(STAMP_ENTRY.get(stamp, "cell"))
    return painter.get(), detail.get()
