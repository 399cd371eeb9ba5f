"""One thread that compiles while the game runs, and its manners at exit and across a fork.

The thread lives only while it has work. Nothing depends on when it gets to a job: whoever cannot
do without a result calls `Job.finish`, and does the work there if it has not been begun.
"""

from __future__ import annotations

import atexit
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum

IN_BROWSER = sys.platform == "emscripten"
"""Whether this Python is itself WebAssembly, as in Pyodide and pygbag. It has no threads."""

_PAUSE = 0.05
"""Seconds of quiet before a job begins. A frame that is meeting an effect for the first time needs
Python's lock more than this thread does."""
_MOST_WAITING = 1024  # of each urgency


class Urgency(IntEnum):
    """The order in which waiting jobs are taken."""

    NOW = 0  # with no pause
    SOON = 1
    LATER = 2


def may_put_off() -> bool:
    """False if `MOTES_BACKGROUND=0` asks for everything to be compiled in full, when needed."""
    return os.environ.get("MOTES_BACKGROUND") != "0"


def in_background() -> bool:
    """Whether jobs go to the thread. If not, whoever starts one does it."""
    return not IN_BROWSER and may_put_off()


class Job:
    """Work that is done once: in the background, or by the first thread that needs it."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work: Callable[[], object] | None = work
        self._lock = threading.Lock()
        self.failed = False  # in the background, where it is not tried again

    def start(self, urgency: Urgency) -> None:
        """Have it done in the background. To ask again is cheap."""
        if not in_background():
            self.finish()
        elif self._work is not None and not self.failed:
            _worker.take(self, urgency)

    def finish(self) -> None:
        """Do it, or wait for the thread that is doing it. After an error it is still to do."""
        if self._work is None:
            return
        with no_fork(), self._lock:
            if self._work is not None:
                self._work()
                self._work = None


class _Worker:
    """The waiting jobs, and the thread that works through them."""

    def __init__(self) -> None:
        self._waiting: list[dict[Job, None]] = [{} for _ in Urgency]
        self._latest = 0.0  # when a frame was last busy with something new
        self._closed = False
        self.forget_thread()

    def forget_thread(self) -> None:
        """In a forked child, where the thread is gone."""
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def take(self, job: Job, urgency: Urgency) -> None:
        with self._changed:
            waiting = self._waiting[urgency]
            if job not in waiting:
                if len(waiting) >= _MOST_WAITING:  # if it is still wanted, it will come again
                    del waiting[next(iter(waiting))]
                waiting[job] = None
                self.hold()
                self._changed.notify()
            if self._thread is not None or self._closed or self._start_thread():
                return
            del waiting[job]
        job.finish()

    def hold(self) -> None:
        if threading.current_thread() is not self._thread:
            self._latest = time.monotonic()

    def _start_thread(self) -> bool:
        self._thread = threading.Thread(target=self._work, name="motes compiler", daemon=True)
        try:
            self._thread.start()
        except RuntimeError:  # there are no threads here, or no more
            self._thread = None
        return self._thread is not None

    def _work(self) -> None:
        while (job := self._next()) is not None:
            self._do(job)

    def _do(self, job: Job) -> None:
        try:
            job.finish()
        except Exception as error:
            job.failed = True
            _report(error)
        with self._changed:  # only now, so that a forked child still has it to do
            for waiting in self._waiting:
                waiting.pop(job, None)

    def finish_all(self) -> None:
        while True:
            with self._changed:
                jobs = [job for waiting in self._waiting for job in waiting]
            if not jobs:
                return
            self._do(jobs[-1])  # the thread works from the other end

    def _next(self) -> Job | None:
        with self._changed:
            while not self._closed and (jobs := next(filter(None, self._waiting), None)):
                job, pause = next(iter(jobs)), self._latest + _PAUSE - time.monotonic()
                if jobs is self._waiting[Urgency.NOW] or pause <= 0:
                    return job
                self._changed.wait(pause)
            self._thread = None
            return None

    def close(self) -> None:
        """Drop what has not been begun. LLVM must not be running while Python is torn down."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        if (thread := self._thread) is not None:
            thread.join()


def _report(error: Exception) -> None:
    message = (
        f"motes could not compile in the background ({error!r}), so some particles will be "
        "slower. Set MOTES_BACKGROUND=0 to have the error raised"
    )
    try:
        warnings.warn(message, RuntimeWarning, stacklevel=1)
    except RuntimeWarning as warning:  # warnings are errors, but this thread has other jobs
        threading.excepthook(
            threading.ExceptHookArgs([RuntimeWarning, warning, warning.__traceback__, None])
        )


class _ForkGate:
    """Makes `os.fork` wait for other threads to leave code whose locks a child could not undo."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._changed = threading.Condition()
        self._inside: list[int] = []  # a thread's id for each time that it has entered
        self._forking = 0

    @contextmanager
    def entered(self) -> Iterator[None]:
        me, changed, inside = threading.get_ident(), self._changed, self._inside
        with changed:
            changed.wait_for(lambda: not self._forking or me in inside)
            inside.append(me)
        try:
            yield
        finally:
            if changed is self._changed:  # unless this is a child that was forked from within
                with changed:
                    inside.remove(me)
                    changed.notify_all()

    def shut(self) -> None:
        with self._changed:
            self._forking += 1
            self._changed.wait_for(lambda: set(self._inside) <= {threading.get_ident()})

    def open(self) -> None:
        with self._changed:
            self._forking -= 1
            self._changed.notify_all()


_worker, _gate = _Worker(), _ForkGate()
no_fork = _gate.entered
"""A context in which no other thread forks. It must not run users' code, which might wait."""
hold_background = _worker.hold
"""Say that a frame is busy with something new, so that no job should begin just now."""
finish_background = _worker.finish_all
"""Help with the jobs that have been started, until all are done."""

atexit.register(_worker.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_gate.shut, after_in_parent=_gate.open, after_in_child=_gate.reset)
    os.register_at_fork(after_in_child=_worker.forget_thread)
