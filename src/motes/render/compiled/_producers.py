"""The kernels that turn a chunk of rows into quads or segments."""

from __future__ import annotations

from collections.abc import Callable

from motes.engines import RECORD
from motes.lowlevel import FLOAT, I32, LANES, POINTER, SIZE, Expr, Function, Variable
from motes.render._passes import Lanes, Style, View, transform_of
from motes.render.compiled._memory import BAND, PASS, Arrays, instance_arrays
from motes.render.geometry._instances import columns_read, is_integer
from motes.render.geometry._quads import COLUMNS, RARE_COLUMNS, Quad, quad_of
from motes.render.geometry._ribbons import Segment, State, emit_ribbon
from motes.scene import CARRY, STEP, Carry

Names = tuple[str, ...] | None
_NUMBERED = (*COLUMNS, *RARE_COLUMNS)
_WHEN_ABSENT = {"height": -1.0, "stretch": 1.0, "frame": 0.0}


def column_numbers(layout: dict[str, int]) -> list[int]:
    """Where each column is, or -1. What does not change is its own previous value."""
    return [layout.get(name, layout.get(name.removeprefix("previous_"), -1)) for name in _NUMBERED]


def quads_after(count: Expr, band: Expr) -> Arrays:
    return instance_arrays(band.at(count, I32), Quad._fields)


def row_in(record: Expr, row: Expr | int) -> Expr:
    """Its address in the first column."""
    return RECORD.get(record, "columns").at(RECORD.get(record, "start") + row, I32)


class Producer:
    """The start of `kernel(band, pass, record, first, count, waiting, coming)`.

    It returns how many instances it made, after the `waiting` ones that are there already. `coming`
    is the first row of the chunk that will follow. `names` are the columns that the layers have;
    with None it serves any layer that does not erode, a little more slowly.
    """

    def __init__(self, names: Names, lanes: int) -> None:
        parameters = POINTER, POINTER, POINTER, I32, I32, SIZE, POINTER
        self.code = Function(SIZE, *parameters)
        self.band, drawing, self.record, first, count, self.waiting, coming = self.code.arguments
        self.count, self._lanes = count.to(SIZE), lanes
        self.view = View(*BAND.read(self.band, *View._fields))
        self.style = Style(*PASS.read(drawing, *Style._fields))
        words = range(CARRY, CARRY + len(Carry._fields))
        carry = Carry(*(self.record.at(word, I32).load(FLOAT) for word in words))
        self.transform = transform_of(self.style, self.view, carry)
        self._numbers = PASS.get(drawing, "columns")
        self._stride = RECORD.get(self.record, "stride").to(SIZE)
        self._words, self._coming = row_in(self.record, first), coming
        self._is_general, read = names is None, names or columns_read(COLUMNS, ribbons=not lanes)
        self._offsets = {name: self._offset(_NUMBERED.index(name)) for name in read}

    def _number(self, position: Expr | int) -> Expr:
        return self._numbers.at(position, I32).load(I32)

    def _offset(self, position: Expr | int) -> Expr:
        number = self._number(position).max(0) if self._is_general else self._number(position)
        return number.to(SIZE) * self._stride

    def column(self, position: Expr | int) -> Expr:
        """Where the chunk starts in one of the pass's columns."""
        return self._words.at(self._offset(position), I32)

    def prefetch(self, row: Expr) -> None:
        """Warm the cache for the next chunk, supposing that its columns lie as these do."""
        for offset in self._offsets.values():
            self._coming.at(row, I32).at(offset, I32).prefetch()

    def columns(self, row: Expr) -> dict[str, Expr]:
        words = self._words.at(row, I32)
        columns = {
            name: words.at(offset, I32).load(
                (I32 if is_integer(name) else FLOAT).times(self._lanes)
            )
            for name, offset in self._offsets.items()
        }
        for name in columns if self._is_general else ():
            if (default := _WHEN_ABSENT.get(name.removeprefix("previous_"))) is not None:
                present = self._number(COLUMNS.index(name)) >= 0
                columns[name] = self.code.select(present, columns[name], default)
        return columns

    def quad(self, row: Expr, fades_out: bool, pivots: bool = False) -> Quad:
        columns = self.columns(row)
        return quad_of(columns, self.style, self.transform, self.view.lag, fades_out, pivots)


def quad_producer(names: Names, fades_out: bool, backward: bool, pivots: bool = False) -> Function:
    """It makes whole vectors of quads, in which those past the last row have no width."""
    producer = Producer(names, LANES)
    code, count = producer.code, producer.count
    quads = quads_after(producer.waiting, producer.band)
    made = count + (LANES - 1) & -LANES
    with code.loop(0, count, LANES) as row:
        producer.prefetch(row)
        fields = producer.quad(row, fades_out, pivots)._asdict()
        real = code.constant(I32, range(LANES)) < (count - row).to(I32)
        fields["width"] = code.select(real, fields["width"], 0)
        if backward:
            fields = {name: value.pick(reversed(range(LANES))) for name, value in fields.items()}
        quads.put(made - LANES - row if backward else row, fields)
    # A chunk with nothing to draw should not have a painter compiled for it.
    first = code.search(made, lambda index: quads.get("width", index) != 0)
    code.leave(code.select(first == made, 0, made))
    return code


class _ColumnHistory:
    """One particle's `History`, read from its columns by machine code."""

    def __init__(self, producer: Producer, first_column: int, row: Expr, made: Variable) -> None:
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
        self._made.set(made + (segment.width > 0).to(SIZE, signed=False))


def ribbon_producer(names: Names, fades_out: bool, backward: bool) -> Function:
    """It goes a particle at a time, which keeps each ribbon's segments together."""
    producer = Producer(names, 0)
    code, count = producer.code, producer.count
    step = producer.record.at(STEP, I32).load(I32)
    made = code.variable(SIZE)
    with code.loop(0, count) as index:
        row = count - 1 - index if backward else index
        head = producer.quad(row, fades_out)
        with code.when(head.width > 0):
            history = _ColumnHistory(producer, len(_NUMBERED), row, made)
            emit_ribbon(head, history, producer.style, producer.transform, producer.view.lag, step)
    code.leave(made.get())
    return code
