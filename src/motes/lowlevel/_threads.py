"""Share work between threads, as bands of rows: of pixels, of particles or of a grid's cells.

No result may depend on the split, which follows the clock. The work must be machine code, which
runs without Python's lock.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

MOST_THREADS = 64
WORTH_SHARING = 300e-6  # seconds; waking a thread takes a good part of this
_AUTOMATIC_THREADS = 4  # in a drawing each visits every particle, so many more gain little
_REPEATED = 1.3  # the work of a shared run, over that of one done alone
_TRIAL, _PAUSE = 20, 240  # runs
_EASING = 0.2

HAS_THREADS = sys.platform not in ("emscripten", "wasi")
# Windows counts a thread's time in ticks that are longer than a run.
_working_time = time.thread_time if HAS_THREADS and sys.platform != "win32" else time.perf_counter


@functools.cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _see_through(action: Callable[[], object]) -> None:
    """Finish an action that is safe to repeat, before passing on any interrupt that comes."""
    try:
        action()
    except (KeyboardInterrupt, SystemExit):
        _see_through(action)
        raise


class _Pool:
    """Daemon threads that help the caller. `ThreadPoolExecutor` adds some 40 µs to each run."""

    def __init__(self) -> None:
        from queue import SimpleQueue

        self._tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._size = 0

    def share(self, work: Callable[[int], None], count: int) -> None:
        """Do each band once, on whichever thread reaches it first. The caller's is one."""
        waiting, errors = list(range(count)), []
        numbers, locks = iter(waiting), [threading.Lock() for _ in range(count - 1)]

        def assist(busy: threading.Lock) -> None:
            with busy:
                try:
                    for number in numbers:
                        work(number)
                except Exception as error:
                    errors.append(error)

        def wait() -> None:
            waiting.clear()
            for lock in locks:
                with lock:
                    pass

        try:
            self._grow(count - 1)
            for lock in locks[: self._size]:
                self._tasks.put(functools.partial(assist, lock))
            for number in numbers:
                work(number)
        finally:
            _see_through(wait)  # the caller may free the memory that the helpers are writing
        if errors:
            raise errors[0]

    def _grow(self, size: int) -> None:
        with contextlib.suppress(RuntimeError):  # no threads to be had: the caller does the work
            while self._size < size:
                threading.Thread(target=self._serve, name="motes helper", daemon=True).start()
                self._size += 1

    def _serve(self) -> None:
        while True:
            self._tasks.get()()


@functools.cache
def _pool(process: int) -> _Pool:
    """A forked child has none of its parent's threads, so each process has its own."""
    return _Pool()


class Cost(NamedTuple):
    """The cost of one run."""

    threads: int
    seconds: float
    work: float  # seconds, over all the threads


class Bands:
    """The split of some rows, which follows the time that each band took in the last runs."""

    def __init__(self) -> None:
        self._count = 1
        self._shares: list[float] = []  # kept through runs that have one band

    def split(self, rows: int, threads: int) -> list[int]:
        """The edges of the bands, from 0 to `rows`."""
        self._count = count = max(min(threads, rows, MOST_THREADS), 1)
        if count == 1:
            return [0, rows]
        if count != len(self._shares):
            self._shares = [1 / count] * count
        inner = itertools.accumulate(self._shares[:-1])
        return [0, *(round(share * rows) for share in inner), rows]

    def run(self, do: Callable[[int], None]) -> Cost:
        """Call `do` with the number of each band of the last split, and wait for them all."""
        count, began = self._count, time.perf_counter()
        if count == 1:
            do(0)
            seconds = time.perf_counter() - began
            return Cost(1, seconds, seconds)

        finishes, work = [0.0] * count, [0.0] * count  # finishes include the time to wake up

        def timed(number: int) -> None:
            start = _working_time()
            do(number)
            work[number], finishes[number] = _working_time() - start, time.perf_counter() - began

        _pool(os.getpid()).share(timed, count)
        self._rebalance(finishes)
        return Cost(count, time.perf_counter() - began, sum(work))

    def _rebalance(self, seconds: list[float]) -> None:
        mean = sum(seconds) / len(seconds)
        shares = [
            max(share, 0.01) * min(max(mean / max(taken, 1e-9), 0.5), 2) ** _EASING
            for share, taken in zip(self._shares, seconds, strict=True)
        ]
        total = sum(shares)
        self._shares = [share / total for share in shares]


class ThreadChooser:
    """The choice of how many threads work: one if the work is small, or other cores are busy."""

    def __init__(self, most: int | None) -> None:
        self._most = (most or min(_cores(), _AUTOMATIC_THREADS)) if HAS_THREADS else 1
        self._work = 3 * WORTH_SHARING if most else 0.0  # seconds that one thread would take
        self._gains: list[bool] = []
        self._pause = 0

    @property
    def threads(self) -> int:
        return self._most if self._work > WORTH_SHARING and self._pause <= 0 else 1

    def learn(self, cost: Cost) -> None:
        alone = cost.work if cost.threads == 1 else cost.work / _REPEATED
        # One slow run, such as the one that compiles, should not start threads by itself.
        self._work += (min(alone, 3 * WORTH_SHARING) - self._work) * _EASING
        self._pause -= 1
        if cost.threads > 1:
            self._gains.append(cost.seconds < 0.9 * cost.work)
        if len(self._gains) == _TRIAL:
            if sum(self._gains) < _TRIAL / 4:
                self._pause = _PAUSE
            self._gains.clear()


class Sharing:
    """A job that is done again and again, on as many threads as have lately paid."""

    def __init__(self) -> None:
        self._bands, self._most, self._chooser = Bands(), 0, ThreadChooser(None)

    def split(self, rows: int, most: int | None) -> list[int]:
        """The edges of the bands, from 0 to `rows`. `most` is a world's `threads`."""
        if (most or 0) != self._most:
            self._most, self._chooser = most or 0, ThreadChooser(most)
        return self._bands.split(rows, self._chooser.threads)

    def run_bands(self, do: Callable[[int], None], join: Callable[[], object] = tuple) -> Cost:
        """Call `do` with the number of each band of the last split, and wait for them all.

        `join` is called last, come what may, and again if it is interrupted. Its time counts
        against the use of threads.
        """
        began = time.perf_counter()
        try:
            cost = self._bands.run(do)
        finally:
            _see_through(join)
        self._chooser.learn(cost._replace(seconds=time.perf_counter() - began))
        return cost

    def run(self, rows: int, most: int | None, do: Callable[[int, int], object]) -> None:
        """Call `do(first, end)` for bands that make up the rows. Some may be empty."""
        edges = self.split(rows, most)

        def band(number: int) -> None:
            do(edges[number], edges[number + 1])

        self.run_bands(band)
