"""Share a drawing between threads, as bands of rows. The pixels do not depend on the split."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

MOST_THREADS = 64
_AUTOMATIC_THREADS = 4  # each thread visits every particle, so many more gain little
_WORTH_SHARING = 250e-6  # seconds; waking a thread takes a good part of this
_EASING = 0.2


@functools.cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool:
    """Daemon threads that run whatever is queued."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._size = 0

    def offer(self, task: Callable[[], None], helpers: int) -> None:
        with contextlib.suppress(RuntimeError):  # no threads to be had: the caller does the work
            while self._size < helpers:
                threading.Thread(target=self._serve, name="motes-draw", daemon=True).start()
                self._size += 1
        for _ in range(min(helpers, self._size)):
            self._tasks.put(task)

    def _serve(self) -> None:
        while True:
            self._tasks.get()()


@functools.cache
def _pool(process: int) -> _Pool:
    """A forked child has none of its parent's threads, so each process has its own."""
    return _Pool()


class _Team:
    """The bands of one drawing, each drawn by whichever thread reaches it first."""

    def __init__(self, draw: Callable[[int], None], count: int) -> None:
        self._draw = draw
        self._waiting = set(range(count))
        self._locks = [threading.Lock() for _ in range(count)]
        self._began = time.perf_counter()
        self.finishes = [0.0] * count  # in seconds from the start, waking up included
        self.errors: list[Exception] = []

    def take(self, number: int) -> None:
        """Return once the band has been drawn, by this thread or another."""
        with self._locks[number]:
            if number in self._waiting:
                self._waiting.discard(number)
                try:
                    self._draw(number)
                except Exception as error:
                    self.errors.append(error)
                self.finishes[number] = time.perf_counter() - self._began

    def help(self) -> None:
        for number in reversed(range(1, len(self._locks))):
            if number in self._waiting:
                self.take(number)

    def dismiss(self) -> None:
        self._waiting.clear()
        for number in range(len(self._locks)):
            self.take(number)


class Bands:
    """The split of one target, which follows the time that each band took in the last drawings."""

    def __init__(self) -> None:
        self._shares = [1.0]
        self._work = 0.0  # seconds that a drawing takes, over all its threads

    def split(self, rows: int, threads: int | None) -> list[int]:
        """The edges of the bands, from 0 to `rows`. `None` chooses the number of threads."""
        if threads is None:
            enough = _WORTH_SHARING * (1 if len(self._shares) == 1 else 0.8)
            threads = min(_cores(), _AUTOMATIC_THREADS) if self._work > enough else 1
        threads = min(threads, rows, MOST_THREADS)
        if threads != len(self._shares):
            self._shares = [1 / threads] * threads
        inner = itertools.accumulate(self._shares[:-1])
        return [0, *(round(share * rows) for share in inner), rows]

    def run(self, draw: Callable[[int], None]) -> None:
        """Call `draw` with the number of each band of the last split, and wait for them all."""
        count, began = len(self._shares), time.perf_counter()
        if count == 1:
            draw(0)
            self._note_work(time.perf_counter() - began)
            return

        team = _Team(draw, count)
        try:
            _pool(os.getpid()).offer(team.help, count - 1)
            for number in range(count):  # also those that no thread has woken up for yet
                team.take(number)
        finally:
            team.dismiss()  # even after an interrupt, nothing may draw once this has returned
        if team.errors:
            raise team.errors[0]
        self._note_work(sum(team.finishes))
        self._rebalance(team.finishes)

    def _note_work(self, seconds: float) -> None:
        # One slow drawing, such as the one that compiles, should not start threads by itself.
        self._work += (min(seconds, 3 * _WORTH_SHARING) - self._work) * _EASING

    def _rebalance(self, seconds: list[float]) -> None:
        mean = sum(seconds) / len(seconds)
        shares = [
            max(share, 0.01) * min(max(mean / max(taken, 1e-9), 0.5), 2) ** _EASING
            for share, taken in zip(self._shares, seconds, strict=True)
        ]
        total = sum(shares)
        self._shares = [share / total for share in shares]
