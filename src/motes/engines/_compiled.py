"""The `native` engine: the graph as machine code for this processor.

A kernel starts as a program for the interpreter, so that no frame waits for the compiler. Once it
has done enough work to repay that, it is compiled in the background. The bits are the same.
"""

from __future__ import annotations

import functools
import threading
from hashlib import sha256
from typing import Any

import numpy as np

from motes.compiler import INT_MAX, Layout
from motes.engines._bytecode import header_field, program_for
from motes.engines._codegen import kernel_function
from motes.engines._engine import Engine, KernelSource
from motes.engines._interpreter import BLOCK, interpreter
from motes.engines._kernel import Batch, Kernel, Output
from motes.engines._storage import COUNT, PENDING, RecordTable, address_of
from motes.lowlevel import (
    StagedCode,
    Urgency,
    hold_background,
    in_background,
    native_obstacle,
    noted_bytes,
    staged_code,
)

# Work is instructions times rows. A million take the interpreter about half a millisecond.
_WORTH_COMPILING = 4_000_000  # in all of a kernel's runs
_WORTH_WAITING = 200_000_000  # in one run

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
        self._length, self._sites, self._event_words = (
            header_field(program, name)
            for name in ("instruction_count", "site_count", "event_words")
        )
        self._code = staged_code(f"kernel {sha256(program).hexdigest()}")
        self._code.write_with(
            lambda: kernel_function(source.graph.storing(layout), layout, appends)
        )
        if not in_background():
            self._code.final()

    def warm_up(self, wait: bool) -> None:
        if wait:
            self._code.final()
        else:
            self._code.start_final(Urgency.NOW)

    def run(self, records: RecordTable, batch: Batch) -> Output | None:
        function = self._code.function or self._stand_in(records, batch)
        if not self._sites:
            flagged = function(records.address, batch.address, len(batch.slots), None, 0)
            return Output(np.empty((0, 1), np.int32), True) if flagged else None
        capacity = min(self._rows(records, batch) * self._sites, INT_MAX)
        if not capacity:
            return None
        # Room for the worst case costs little: pages that are never written are never mapped.
        events = np.empty((capacity, self._event_words), np.int32)
        result = function(
            records.address, batch.address, len(batch.slots), address_of(events), capacity
        )
        return Output(events[: result >> 1].copy(), bool(result & 1)) if result else None

    def _rows(self, records: RecordTable, batch: Batch) -> int:
        counts = records.ints[PENDING if self.appends else COUNT :: records.words.shape[1]]
        return sum([counts[slot] for slot in batch.slots])

    def _stand_in(self, records: RecordTable, batch: Batch) -> Any:
        """The function for a run that comes before the kernel has been compiled."""
        rows = self._rows(records, batch)
        work = self._length * (rows + BLOCK * min(rows, len(batch.slots)))
        self._work += work
        if work >= _WORTH_WAITING:
            return self._code.final()
        if self._work >= _WORTH_COMPILING:
            if (function := self._code.recall()) is not None:
                return function
            self._code.start_final(Urgency.SOON)
        registers: Any = getattr(_scratch, "registers", ())
        if len(registers) < self._length * BLOCK:
            registers = _scratch.registers = np.empty(2 * self._length * BLOCK, np.int32)
        return functools.partial(_INTERPRETER().draft(), self._program, address_of(registers))


class NativeEngine(Engine):
    """The engine that compiles graphs to machine code."""

    name = "native"
    library = "llvmlite"
    compiles_drawing = True

    def obstacle(self) -> Exception | None:
        return native_obstacle()

    def prepare(self) -> None:
        _INTERPRETER().draft()

    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        return NativeKernel(source, layout, appends)
