"""Machine code that arrives in stages, so that no frame has to wait long for it.

    nothing  ->  a draft, quickly compiled  ->  the final code

Every stage gives the same bits, so it never matters which one a frame happened to get. Each is
taken from the cache if it is there. In a browser the code is WebAssembly, and comes in one stage.
"""

from __future__ import annotations

import ctypes
import functools
import threading
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from motes.lowlevel import _cache
from motes.lowlevel._background import IN_BROWSER, Job, Urgency, in_background, no_fork
from motes.lowlevel._ir import Function
from motes.lowlevel._jit import Listing, compiler_identity, load


class CodeStage(IntEnum):
    """How good the code is."""

    NONE = 0
    BORROWED = 1  # another function's, which does the same more slowly
    DRAFT = 2
    FINAL = 3


class StagedCode:
    """The best machine code so far for one function.

    `work` describes the function in full. With that, a later run finds its code in the cache
    without writing it.
    """

    def __init__(self, work: str, write: Callable[[], Function] | None = None) -> None:
        self.stage = CodeStage.NONE
        self.function: Any = None
        self.cell = ctypes.c_void_p()  # its address, for other machine code to call it through
        self._work = work if IN_BROWSER else f"{compiler_identity()} {work}"
        self._write = write
        self._listing: Listing | None = None
        self._earlier: list[Any] = []  # kept, as another thread may still be running them
        self._recall = Job(self._load_noted)
        self._draft = Job(functools.partial(self._compile, CodeStage.DRAFT))
        final = functools.partial(self._compile, CodeStage.FINAL)
        self._final = Job(self._compile_for_browser if IN_BROWSER else final)

    def write_with(self, write: Callable[[], Function]) -> None:
        """Say how to make the function, if that was not given. Any thread may call `write`."""
        if self.stage < CodeStage.FINAL:
            self._write = write

    def recall(self) -> Any:
        """The function, if this run or an earlier one has compiled it; otherwise None.

        Without a background thread it is compiled now.
        """
        if not in_background():
            return self.final()
        self._recall.finish()
        if self.stage is CodeStage.DRAFT:
            self.start_final(Urgency.LATER)
        return self.function

    def start_final(self, urgency: Urgency) -> None:
        """Have the final code compiled in the background, with no draft."""
        self._final.start(urgency)

    def draft(self) -> Any:
        """A draft or better, at once. The final code follows in the background."""
        if self.recall() is None:
            self._draft.finish()
        return self.function

    def final(self) -> Any:
        """The final code, at once."""
        self._final.finish()
        return self.function

    def borrow(self, function: Any) -> None:
        """Use another function until there is a draft."""
        self._install(function, CodeStage.BORROWED)

    def _load_noted(self) -> None:
        if (note := _cache.read_note(self._work)) is not None:
            stage, name = note.decode().split()
            if (entry := _cache.read(name)) is not None:
                self._install(load(entry), CodeStage[stage])

    def _compile(self, stage: CodeStage) -> None:
        self._recall.finish()
        write = self._writer()
        if write is not None and self.stage < stage:
            listing = self._listing = self._listing or Listing(write())
            draft = stage < CodeStage.FINAL and _cache.read(listing.entry_name(draft=False)) is None
            stage = CodeStage.DRAFT if draft else CodeStage.FINAL
            self._install(listing.compile(draft), stage)
            if stage is self.stage:
                _cache.write_note(self._work, f"{stage.name} {listing.entry_name(draft)}".encode())
        if self.stage < CodeStage.FINAL:
            self._final.start(Urgency.LATER)

    def _compile_for_browser(self) -> None:
        from motes.lowlevel.wasm._runtime import wasm_code

        if (write := self._writer()) is not None:
            self._install(wasm_code(write()), CodeStage.FINAL)

    def _writer(self) -> Callable[[], Function] | None:
        """None once the code is final."""
        if (write := self._write) is None and self.stage < CodeStage.FINAL:
            raise RuntimeError("this code was asked for before `write_with` said how to make it")
        return write

    def _install(self, function: Any, stage: CodeStage) -> None:
        with no_fork(), _installing:
            if stage > self.stage:
                self._earlier.append(self.function)
                self.cell.value = ctypes.cast(function, ctypes.c_void_p).value
                self.function, self.stage = function, stage
            if self.stage is CodeStage.FINAL:
                self._write = self._listing = None


_installing = threading.Lock()


@functools.lru_cache(maxsize=1024)
def staged_code(work: str) -> StagedCode:
    """The one `StagedCode` for this work, which all worlds share."""
    return StagedCode(work)
