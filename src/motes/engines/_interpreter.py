"""One function of machine code that runs any program, so that a new kernel needs no compiling.

    for each store:
        for each block of rows:
            for each instruction:    for each vector of the block: compute
            for each row:            output its events; if it is kept, write its columns

Operations are lowered just as for compiled kernels, and give the same bits. It is some twenty times
slower than those, which nobody notices in an effect of a few hundred particles.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from motes.engines._bytecode import ARITHMETIC, INSTRUCTION_WORDS, OTHERS, PROGRAM
from motes.engines._lowering import VECTOR_OPERATIONS, WORDS
from motes.engines._storage import PADDING, RECORD, RECORD_WORDS
from motes.lowlevel import FLOAT, I32, I64, LANES, POINTER, SIZE, Expr, Function, Variable

BLOCK = 4 * LANES
"""The words in a register."""
_ARITIES = dict.fromkeys(("negate", "abs", "sqrt", "floor", "truncate", "to_float"), 1)
_ARITIES["select"] = 3


def interpreter() -> Function:
    """`kernel(program, registers, ...)`. The rest is as for `kernel_function`."""
    code = Function(SIZE, POINTER, POINTER, POINTER, POINTER, I32, POINTER, I32)
    program, registers, records, slots, slot_count, buffer, capacity = code.arguments
    appends = PROGRAM.get(program, "appends") != 0
    events, flagged = code.variable(I32), code.variable(I32)
    with code.loop(0, slot_count) as number:
        slot = _word(slots, number)
        record = records.at(slot.to(SIZE) * RECORD_WORDS, I32)
        start, count, pending, stride = RECORD.read(record, "start", "count", "pending", "stride")
        first = code.select(appends, start + count, start)
        total = code.select(appends, pending.min(stride - PADDING - first), count)
        target = Variable(first)
        with code.loop(0, total, BLOCK) as done:
            block = _Block(program, registers, record, first + done, (total - done).min(BLOCK))
            block.run(done)
            with code.loop(0, block.rows) as row:
                with code.when(block.cell(PROGRAM.get(program, "flag"), row) != 0):
                    RECORD.write(record, flag=1)
                    flagged.set(1)
                block.output(row, slot, buffer, capacity, events)
                with code.when(block.cell(PROGRAM.get(program, "keep"), row) != 0):
                    block.store(row, target.get())
                    target.add(1)
        RECORD.write(record, count=target.get() - start)
        with code.when(appends & (total > 0)):
            RECORD.write(record, serial=RECORD.get(record, "serial") + total, pending=0)
    code.leave(events.get().to(SIZE) << 1 | flagged.get().to(SIZE))
    return code


def _word(address: Expr, index: Expr | int) -> Expr:
    return address.at(index, I32).load(I32)


def _switch(opcode: Expr, cases: Sequence[Callable[[], None]], first: int = 0) -> None:
    """Write each case, under a tree of tests that leads to the one with this number."""
    if half := len(cases) // 2:
        with opcode.code.when(opcode < first + half):
            _switch(opcode, cases[:half], first)
        with opcode.code.otherwise():
            _switch(opcode, cases[half:], first + half)
    else:
        cases[0]()


class _Block:
    """The code for up to `BLOCK` rows of one store, from its row `first`."""

    def __init__(
        self, program: Expr, registers: Expr, record: Expr, first: Expr, rows: Expr
    ) -> None:
        self._code, self._program, self._registers = program.code, program, registers
        self._record, self._first, self.rows = record, first, rows

    def _register(self, number: Expr) -> Expr:
        return self._registers.at(number * BLOCK, I32)

    def cell(self, register: Expr, row: Expr) -> Expr:
        return _word(self._register(register), row)

    def _column(self, position: Expr, row: Expr) -> Expr:
        columns, stride = RECORD.read(self._record, "columns", "stride")
        return columns.at(position.to(SIZE) * stride.to(SIZE), I32).at(row, I32)

    def run(self, done: Expr) -> None:
        """Fill the registers. `done` rows of the store have been visited."""
        code, program = self._code, self._program
        counter, end = code.variable(I32), PROGRAM.get(program, "instruction_count")
        with code.repeat(lambda: counter.get() < end, at_least_once=True):
            instruction = program.at(PROGRAM.size).at(counter.get() * INSTRUCTION_WORDS, I32)
            opcode, target, *operands = (_word(instruction, n) for n in range(INSTRUCTION_WORDS))
            counter.add(1)
            result = self._register(target)
            sources = [self._register(number) for number in operands]
            cases = [functools.partial(self._compute, result, sources, *op) for op in ARITHMETIC]
            for op in OTHERS[:-1]:
                cases.append(functools.partial(self._other, op, result, operands, done))
            cases.append(functools.partial(self._jump_if_none, counter, sources[0], operands[1]))
            _switch(opcode, cases)

    def _fill(self, result: Expr, value_at: Callable[[Expr], Expr]) -> None:
        row = self._code.variable(I32)
        with self._code.repeat(lambda: row.get() < self.rows, at_least_once=True):
            result.at(row.get(), I32).store(value_at(row.get()))
            row.add(LANES)

    def _compute(self, result: Expr, sources: list[Expr], op: str, on_floats: bool) -> None:
        type, used = FLOAT.times(LANES) if on_floats else WORDS, sources[: _ARITIES.get(op, 2)]
        operation = VECTOR_OPERATIONS[op]
        self._fill(result, lambda row: operation(*[each.at(row, I32).load(type) for each in used]))

    def _other(self, op: str, result: Expr, operands: list[Expr], done: Expr) -> None:
        code, record, (a, b, c) = self._code, self._record, operands

        def words_at(row: Expr) -> Expr:
            return self._register(a).at(row, I32).load(WORDS)

        def lanes_at(row: Expr) -> Expr:
            return row + code.constant(I32, range(LANES))

        def read(table: Expr, size: Expr, row: Expr) -> Expr:
            return table.take(words_at(row).min((size - 1).spread()).max(0))

        def read_table(row: Expr) -> Expr:
            entry = RECORD.get(record, "tables").at(b * 2, I64)
            return read(entry.load(POINTER), entry.at(1, I64).load(I32), row)

        values: dict[str, Callable[[Expr], Expr]] = {
            "constant": lambda row: a.spread(),
            "input": lambda row: _word(RECORD.get(record, "inputs"), a).spread(),
            "signal": lambda row: _word(record, a).spread(),
            "load": lambda row: self._column(a, self._first + row).load(WORDS),
            "index": lambda row: lanes_at(done + row),
            "present": lambda row: (lanes_at(row) < self.rows).to(I32),
            "copy": words_at,
            "truth": lambda row: (words_at(row) != 0).to(I32),
            "read": read_table,
            "read_fixed": lambda row: read(self._program.at(b, I32), c, row),
        }
        self._fill(result, values[op])

    def _jump_if_none(self, counter: Variable, lanes: Expr, target: Expr) -> None:
        found = self._code.variable(I32)
        with self._code.loop(0, self.rows) as row:
            found.set(found.get() | _word(lanes, row))
        counter.set(self._code.select(found.get() == 0, target, counter.get()))

    def output(self, row: Expr, slot: Expr, buffer: Expr, capacity: Expr, count: Variable) -> None:
        """Append one row's events to the buffer."""
        code, program = self._code, self._program
        first, site_count, width = PROGRAM.read(program, "events", "site_count", "event_words")
        with code.loop(0, site_count) as number:
            site = program.at(first + number * width, I32)
            with code.when((self.cell(_word(site, 0), row) != 0) & (count.get() < capacity)):
                event = buffer.at(count.get().to(SIZE) * width.to(SIZE), I32)
                event.store(slot)
                with code.loop(1, width) as word:
                    event.at(word, I32).store(self.cell(_word(site, word), row))
                count.add(1)

    def store(self, row: Expr, target: Expr) -> None:
        """Write one row's columns at another place in the store, which is never further on."""
        first, column_count = PROGRAM.read(self._program, "columns", "column_count")
        with self._code.loop(0, column_count) as position:
            value = self.cell(_word(self._program, first + position), row)
            self._column(position, target).store(value)
