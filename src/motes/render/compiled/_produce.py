"""The kernels that turn a chunk of rows into quads or segments, and the loop that drives all."""

from __future__ import annotations

from collections.abc import Callable

from motes.engines import COUNT, RECORD_WORDS, START, STRIDE
from motes.lowlevel import (
    FLOAT,
    I8,
    I32,
    I64,
    LANES,
    POINTER,
    VOID,
    Function,
    Machine,
    Value,
    Variable,
)
from motes.render._passes import Lanes, Style, View, confine, transform_of
from motes.render.compiled._memory import BAND, CHUNK, PASS, STAMP, Arrays, instance_arrays
from motes.render.geometry._quads import Quad, quad_of
from motes.render.geometry._ribbons import Segment, State, emit_ribbon
from motes.scene import STEP


class _Batch:
    """Quads that wait to be painted, so that small passes with one stamp are painted as one."""

    def __init__(self, band: Value) -> None:
        self._band, self._code = band, band.code
        self.count = Variable(self._code.constant(I64, 0))
        self._painter, self._stamp = (Variable(self._code.constant(POINTER, 0)) for _ in range(2))

    def paint(self, only_if: Value | bool = True) -> None:
        count = self.count.get()
        with self._code.when((count > 0) & only_if):
            self._code.call(self._painter.get(), VOID, self._band, count, self._stamp.get())
            self.count.set(self._code.constant(I64, 0))

    def switch_to(self, painter: Value, stamp: Value) -> None:
        """If the quads just made cannot join these, paint these, and put those in their place."""
        waiting = self.count.get()
        self.paint(only_if=(painter != self._painter.get()) | (stamp != self._stamp.get()))
        with self._code.when(self.count.get() != waiting):
            instance_arrays(self._band, Quad._fields).drop_first(waiting)
        self._painter.set(painter)
        self._stamp.set(stamp)


def driver(machine: Machine) -> str:
    """`kernel(band)` draws every pass, or returns the empty cell of a kernel that it needs."""
    code = Function(machine, "kernel", POINTER, POINTER)
    (band,) = code.arguments
    batch = _Batch(band)

    def require(kernel: Value, cell: Value) -> None:
        """No quads may be waiting if it is null."""
        with code.when(kernel == 0, rarely=True):
            code.leave(cell)

    def record_of(drawing: Value) -> Value:
        return BAND.read(band, "jobs")[0].at(PASS.read(drawing, "slot")[0] * RECORD_WORDS, I32)

    next_pass, pass_count = BAND.read(band, "next_pass", "pass_count")
    with code.loop(next_pass, pass_count) as number:
        BAND.write(band, next_pass=number)
        drawing = BAND.read(band, "passes")[0].at(number * PASS.size)
        per_chunk, backward = PASS.read(drawing, "rows_per_chunk", "newest_first")
        record = record_of(drawing)
        following = record_of(code.select(number + 1 < pass_count, drawing.at(PASS.size), drawing))
        count = record.at(COUNT, I32).load(I32)
        chunks = (count + per_chunk - 1) // per_chunk
        with code.loop(BAND.read(band, "next_chunk")[0], chunks) as chunk:
            BAND.write(band, next_chunk=chunk)
            first = code.select(backward != 0, chunks - 1 - chunk, chunk) * per_chunk
            rows = code.select(count - first < per_chunk, count - first, per_chunk)
            onward = first + code.select(backward != 0, 0 - per_chunk, per_chunk)
            coming = code.select(chunk + 1 < chunks, _row_in(record, onward), _row_in(following, 0))
            cell, stamp_count = PASS.read(drawing, "produce", "stamp_count")
            produce, full = cell.load(POINTER), batch.count.get() + rows.to(I64) > CHUNK
            batch.paint(only_if=full | (stamp_count == 0) | (produce == 0))
            require(produce, cell)
            waiting = batch.count.get()
            made = code.call(produce, I64, band, drawing, record, first, rows, waiting, coming)
            with code.when(made > 0):
                stamp, cell = _find_painter(_quads_after(waiting, band), drawing, made)
                painter = cell.load(POINTER)
                batch.switch_to(painter, stamp)
                require(painter, cell)
                with code.when(stamp == 0):
                    (cell,) = PASS.read(drawing, "sample")
                    require(sample := cell.load(POINTER), cell)
                    code.call(painter, VOID, band, drawing, made, sample)
                batch.count.set(batch.count.get() + code.select(stamp == 0, 0, made))
        BAND.write(band, next_chunk=code.constant(I32, 0))
    batch.paint()
    return code.text()


def _quads_after(count: Value, band: Value) -> Arrays:
    return instance_arrays(band.at(count, I32), Quad._fields)


def _row_in(record: Value, row: Value | int) -> Value:
    """Its address in the first column."""
    return record.load(POINTER).at(record.at(START, I32).load(I32) + row, I32)


def _find_painter(quads: Arrays, drawing: Value, count: Value) -> tuple[Value, Value]:
    """The stamp that fits the whole chunk, or null; and the cell of the kernel that paints it.

    For a stamp, the quads must be upright and of one size.
    """
    code = drawing.code
    stamps, stamp_count, walk = PASS.read(drawing, "stamps", "stamp_count", "walk")
    stamp, cell = Variable(code.constant(POINTER, 0)), Variable(walk)
    with code.when(stamp_count > 0):
        first = code.search(count, lambda index: quads.get("width", index) != 0)
        width = confine(quads.get("width", first) + 0.5, 0, stamp_count.to(FLOAT) - 1).to(I32)
        candidate = stamps.at(width * STAMP.size)
        tile_count, height = STAMP.read(candidate, "tile_count", "height")
        with code.when(tile_count > 0):
            misfits = Variable(code.constant(I8, 0))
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


class _Producer:
    """The start of `kernel(band, pass, record, first, count, waiting, coming)`.

    It returns how many instances it made, after the `waiting` ones that are there already. `coming`
    is the first row of the chunk that will follow.
    """

    def __init__(self, machine: Machine, names: tuple[str, ...], lanes: int) -> None:
        parameters = POINTER, POINTER, POINTER, I32, I32, I64, POINTER
        self.code = Function(machine, "kernel", I64, *parameters)
        self.band, drawing, self.record, first, count, self.waiting, coming = self.code.arguments
        self.count, self._lanes = count.to(I64), lanes
        self.view = View(*BAND.read(self.band, *View._fields))
        self.style = Style(*PASS.read(drawing, *Style._fields))
        self.transform = transform_of(self.style, self.view)
        (self._numbers,) = PASS.read(drawing, "columns")
        self._stride = self.record.at(STRIDE, I32).load(I32).to(I64)
        self._words, self._coming = _row_in(self.record, first), coming
        self._offsets = {name: self._offset(position) for position, name in enumerate(names)}

    def _offset(self, position: Value | int) -> Value:
        return self._numbers.at(position, I32).load(I32).to(I64) * self._stride

    def column(self, position: Value | int) -> Value:
        """Where the chunk starts in one of the pass's columns."""
        return self._words.at(self._offset(position), I32)

    def prefetch(self, row: Value) -> None:
        """Warm the cache for the next chunk, supposing that its columns lie as these do."""
        for offset in self._offsets.values():
            self._coming.at(row, I32).at(offset, I32).prefetch()

    def quad(self, row: Value, fades_out: bool) -> Quad:
        words = self._words.at(row, I32)
        columns = {
            name: words.at(offset, I32).load((I32 if "color" in name else FLOAT).times(self._lanes))
            for name, offset in self._offsets.items()
        }
        return quad_of(columns, self.style, self.transform, self.view.lag, fades_out)


def quad_producer(machine: Machine, names: tuple[str, ...], fades_out: bool, backward: bool) -> str:
    """It makes whole vectors of quads, in which those past the last row have no width."""
    producer = _Producer(machine, names, LANES)
    code, count = producer.code, producer.count
    quads = _quads_after(producer.waiting, producer.band)
    made = count + (LANES - 1) & -LANES
    with code.loop(0, count, LANES) as row:
        producer.prefetch(row)
        fields = producer.quad(row, fades_out)._asdict()
        real = code.constant(I32, range(LANES)) < (count - row).to(I32)
        fields["width"] = code.select(real, fields["width"], 0)
        if backward:
            fields = {name: value.pick(reversed(range(LANES))) for name, value in fields.items()}
        quads.put(made - LANES - row if backward else row, fields)
    # A chunk with nothing to draw should not have a painter compiled for it.
    first = code.search(made, lambda index: quads.get("width", index) != 0)
    code.leave(code.select(first == made, 0, made))
    return code.text()


class _History:
    def __init__(self, producer: _Producer, first_column: int, row: Value, made: Variable) -> None:
        self._producer, self._first_column = producer, first_column
        self._row, self._made = row, made

    def position(self, index: Lanes) -> tuple[Lanes, Lanes]:
        x, y = (self._producer.column(index * 2 + (self._first_column + axis)) for axis in (0, 1))
        return x.at(self._row, I32).load(FLOAT), y.at(self._row, I32).load(FLOAT)

    def fold(self, count: Lanes, state: State, step: Callable[[Lanes, State], State]) -> State:
        variables = [Variable(value) for value in state]
        with self._producer.code.loop(0, count) as index:
            following = step(index, tuple(variable.get() for variable in variables))
            for variable, value in zip(variables, following, strict=True):
                variable.set(value)
        return tuple(variable.get() for variable in variables)

    def emit(self, segment: Segment) -> None:
        made = self._made.get()
        instance_arrays(self._producer.band, Segment._fields).put(made, segment._asdict())
        self._made.set(made + (segment.width > 0).to(I64))


def ribbon_producer(
    machine: Machine, names: tuple[str, ...], fades_out: bool, backward: bool
) -> str:
    """It goes a particle at a time, which keeps each ribbon's segments together."""
    producer = _Producer(machine, names, 0)
    code, count = producer.code, producer.count
    step = producer.record.at(STEP, I32).load(I32)
    made = Variable(code.constant(I64, 0))
    with code.loop(0, count) as index:
        row = count - 1 - index if backward else index
        head = producer.quad(row, fades_out)
        with code.when(head.width > 0):
            history = _History(producer, len(names), row, made)
            emit_ribbon(head, history, producer.style, producer.transform, producer.view.lag, step)
    code.leave(made.get())
    return code.text()
