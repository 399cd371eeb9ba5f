"""Share a drawing between threads, as bands of rows. The pixels do not depend on the split."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sys
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import NamedTuple

MOST_THREADS = 64
_AUTOMATIC_THREADS = 4  # each thread visits every particle, so many more gain little
_WORTH_SHARING = 300e-6  # seconds; waking a thread takes a good part of this
_REPEATED = 1.3  # the work of a shared drawing, over that of one done alone
_TRIAL, _PAUSE = 20, 240  # drawings
_EASING = 0.2

# Windows counts a thread's time in ticks that are longer than a drawing.
_working_time = time.perf_counter if sys.platform == "win32" else time.thread_time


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
        self.work = [0.0] * count
        self.errors: list[Exception] = []

    def take(self, number: int) -> None:
        """Return once the band has been drawn, by this thread or another."""
        with self._locks[number]:
            if number in self._waiting:
                self._waiting.discard(number)
                began = _working_time()
                try:
                    self._draw(number)
                except Exception as error:
                    self.errors.append(error)
                self.work[number] = _working_time() - began
                self.finishes[number] = time.perf_counter() - self._began

    def help(self) -> None:
        for number in reversed(range(1, len(self._locks))):
            if number in self._waiting:
                self.take(number)

    def dismiss(self) -> None:
        self._waiting.clear()
        for number in range(len(self._locks)):
            self.take(number)


class Cost(NamedTuple):
    """What one drawing took."""

    threads: int
    seconds: float
    work: float  # seconds, over all the threads


class Bands:
    """The split of one target, which follows the time that each band took in the last drawings."""

    def __init__(self) -> None:
        self._count = 1
        self._shares: list[float] = []  # kept through drawings that have one band

    def split(self, rows: int, threads: int) -> list[int]:
        """The edges of the bands, from 0 to `rows`."""
        self._count = count = min(threads, rows, MOST_THREADS)
        if count == 1:
            return [0, rows]
        if count != len(self._shares):
            self._shares = [1 / count] * count
        inner = itertools.accumulate(self._shares[:-1])
        return [0, *(round(share * rows) for share in inner), rows]

    def run(self, draw: Callable[[int], None]) -> Cost:
        """Call `draw` with the number of each band of the last split, and wait for them all."""
        count, began = self._count, time.perf_counter()
        if count == 1:
            draw(0)
            seconds = time.perf_counter() - began
            return Cost(1, seconds, seconds)

        team = _Team(draw, count)
        try:
            _pool(os.getpid()).offer(team.help, count - 1)
            for number in range(count):  # also those that no thread has woken up for yet
                team.take(number)
        finally:
            team.dismiss()  # even after an interrupt, nothing may draw once this has returned
        if team.errors:
            raise team.errors[0]
        self._rebalance(team.finishes)
        return Cost(count, time.perf_counter() - began, sum(team.work))

    def _rebalance(self, seconds: list[float]) -> None:
        mean = sum(seconds) / len(seconds)
        shares = [
            max(share, 0.01) * min(max(mean / max(taken, 1e-9), 0.5), 2) ** _EASING
            for share, taken in zip(self._shares, seconds, strict=True)
        ]
        total = sum(shares)
        self._shares = [share / total for share in shares]


class ThreadChooser:
    """Chooses how many threads draw: one if the work is small, or if the other cores are busy."""

    def __init__(self, most: int | None) -> None:
        self._most = most or min(_cores(), _AUTOMATIC_THREADS)
        self._work = 3 * _WORTH_SHARING if most else 0.0  # seconds that one thread would take
        self._gains: list[bool] = []
        self._pause = 0

    @property
    def threads(self) -> int:
        return self._most if self._work > _WORTH_SHARING and self._pause <= 0 else 1

    def learn(self, cost: Cost) -> None:
        alone = cost.work if cost.threads == 1 else cost.work / _REPEATED
        # One slow drawing, such as the one that compiles, should not start threads by itself.
        self._work += (min(alone, 3 * _WORTH_SHARING) - self._work) * _EASING
        self._pause -= 1
        if cost.threads > 1:
            self._gains.append(cost.seconds < 0.9 * cost.work)
        if len(self._gains) == _TRIAL:
            if sum(self._gains) < _TRIAL / 4:
                self._pause = _PAUSE
            self._gains.clear()
