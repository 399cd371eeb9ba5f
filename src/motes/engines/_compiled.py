"""The `native` engine: the graph as machine code for this processor.

A kernel starts as a program for the interpreter, so that no frame waits for the compiler. Once it
has done enough work to repay that, it is compiled in the background. The bits are the same.
"""

from __future__ import annotations

import copy
import functools
import threading
from hashlib import sha256
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from motes.compiler import INT_MAX, Layout
from motes.engines._bytecode import header_field, program_for
from motes.engines._codegen import kernel_function
from motes.engines._engine import Engine, EngineName, KernelSource
from motes.engines._interpreter import BLOCK, interpreter
from motes.engines._kernel import Batch, Kernel, Output
from motes.engines._ordered import ordered_function
from motes.engines._storage import COUNT, PENDING, RecordTable, address_of
from motes.lowlevel import (
    HAS_THREADS,
    IN_BROWSER,
    WORTH_SHARING,
    StagedCode,
    Urgency,
    hold_background,
    may_put_off,
    native_obstacle,
    noted_bytes,
    staged_code,
)

if TYPE_CHECKING:
    from motes.engines._shared import SharedRuns

# Work is instructions times rows. A million take the interpreter about half a millisecond.
# In a browser a frame waits for the compiler, so the interpreter is first given about as long.
_WORTH_COMPILING = 20_000_000 if IN_BROWSER else 4_000_000  # in all of a kernel's runs
_WORTH_WAITING = 200_000_000  # in one run
_LONG_WALK = 150  # about how often a graph that has an order of its own goes round its loop

_clock = perf_counter if HAS_THREADS else float  # a browser's clock is slow, and would go unused
_INTERPRETER = functools.cache(lambda: StagedCode("the interpreter", interpreter))
_scratch = threading.local()


class NativeKernel(Kernel):
    """A graph as machine code, which visits a whole batch in one call."""

    def __init__(self, source: KernelSource, layout: Layout, appends: bool) -> None:
        def write_program() -> bytes:
            return program_for(source.graph.storing(layout), layout, appends)

        if source.fingerprint is None:
            hold_background()
            program = write_program()
        else:
            program = noted_bytes(f"{source.fingerprint} program {layout} {appends}", write_program)
        self.appends, self._program, self._work = appends, program, 0
        self._length, self._sites, self._event_words, self._sums = (
            header_field(program, name)
            for name in ("instruction_count", "site_count", "event_words", "sum_count")
        )
        self._is_slow = False  # whether its last run took long enough for threads to pay
        self._shared: SharedRuns | None = None
        self._code = staged_code(f"kernel {sha256(program).hexdigest()}")
        self._code.write_with(
            lambda: kernel_function(source.graph.storing(layout), layout, appends)
        )
        self._first: NativeKernel | None = None  # what its compiled code needs to have run
        if header_field(program, "ordered_count"):
            self._first = first = copy.copy(self)
            first._sites = first._sums = 0  # it has no output
            first._code = staged_code(f"order {sha256(program).hexdigest()}")
            first._code.write_with(lambda: ordered_function(source.graph.storing(layout), layout))
        if not may_put_off():
            self._code.final()

    def warm_up(self, wait: bool) -> None:
        if self._first is not None:
            self._first.warm_up(wait)
        if wait:
            self._code.final()
        else:
            self._code.start_final(Urgency.NOW)

    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        function = self._code.function or self._stand_in(records, batch)
        if self._first is not None and function is self._code.function:
            self._first._code.final()
            self._first.run(records, batch)
        if self._is_slow and function is self._code.function and self._can_share(records):
            return self._share(records, batch)
        began = _clock()
        if self._sites:
            visit = records.address, batch.address, len(batch.slots), self._rows(records, batch)
            output = self._call(function, *visit)
        elif function(records.address, batch.address, len(batch.slots), None, 0):
            output = Output(np.empty((0, 1), np.int32), True)
        else:
            output = None
        self._is_slow = _clock() - began > WORTH_SHARING
        return output

    def _call(
        self, function: Any, records: int, slots: int, slot_count: int, rows: int
    ) -> Output | None:
        """Visit so many rows, of the records and slots at these addresses."""
        if not rows:
            return None
        # Room for the worst case costs little: pages that are never written are never mapped.
        capacity = min(rows * self._sites, INT_MAX)
        events = np.empty((capacity, self._event_words), np.int32)
        arguments = records, slots, slot_count, address_of(events), capacity
        sums: tuple[Any, ...] = ()
        if self._sums and function is self._code.function:
            buffer = np.empty((rows * self._sums + 2, 4), np.int32)
            result = function(*arguments, address_of(buffer))
            sums = (buffer[1 : 1 + count],) if (count := buffer[0, 0]) else ()
        else:
            result = function(*arguments)
        if result or sums:
            return Output(events[: result >> 1].copy(), bool(result & 1), sums)
        return None

    def _can_share(self, records: RecordTable) -> bool:
        return HAS_THREADS and not self.appends and records.threads != 1

    def _share(self, records: RecordTable, batch: Batch) -> Output | None:
        if self._shared is None:
            from motes.engines._shared import SharedRuns

            self._shared = SharedRuns()
        call = functools.partial(self._call, self._code.function)
        output, seconds = self._shared.run(call, records, batch)
        self._is_slow = seconds > WORTH_SHARING
        return output

    def _rows(self, records: RecordTable, batch: Batch) -> int:
        counts = records.ints[PENDING if self.appends else COUNT :: records.words.shape[1]]
        return sum([counts[slot] for slot in batch.slots])

    def _stand_in(self, records: RecordTable, batch: Batch) -> Any:
        """The function for a run that comes before the kernel has been compiled."""
        rows = self._rows(records, batch)
        work = self._length * (rows + BLOCK * min(rows, len(batch.slots)))
        work *= 1 if self._first is None else _LONG_WALK
        self._work += work
        if work >= _WORTH_WAITING:
            return self._code.final()
        if self._work >= _WORTH_COMPILING:
            if (function := self._code.recall()) is not None:
                return function
            for kernel in filter(None, (self._first, self)):
                kernel._code.start_final(Urgency.SOON)
        registers: Any = getattr(_scratch, "registers", ())
        if len(registers) < self._length * BLOCK:
            registers = _scratch.registers = np.empty(2 * self._length * BLOCK, np.int32)
        return functools.partial(_INTERPRETER().draft(), self._program, address_of(registers))


class NativeEngine(Engine):
    """The engine that compiles graphs to machine code."""

    name: ClassVar[EngineName] = "native"
    library = "llvmlite"
    runs_ir = True

    def obstacle(self) -> Exception | None:
        return native_obstacle()

    def prepare(self) -> None:
        _INTERPRETER().draft()

    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        return NativeKernel(source, layout, appends)
