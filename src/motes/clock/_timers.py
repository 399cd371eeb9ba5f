"""The timers of one clock: which are due at a given time, and in what order."""

import heapq
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

_RESOLUTION = 1e-9  # Seconds. Due times are compared on this grid, so 3 * 0.1 ties with 0.3.
_CROWD = 256  # Above this many timers, searching for a gap between them costs too much.
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True, slots=True)
class TimerPlan:
    """A function and its times: call k is due at `first + k * interval`, while before `end`."""

    func: Callable[..., object]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    first: float | None = None  # None: on every tick
    interval: float = 0.0  # 0: once
    end: float = math.inf


class _TimerProgress(NamedTuple):
    """A plan's progress. It is replaced and never changed, so snapshots can share it."""

    plan: TimerPlan
    last: float
    due: float


class Timer:
    """The handle that every `schedule...` method of a clock returns.

    Dropping the handle does not cancel the timer.
    """

    __slots__ = ("_key", "_timers")

    def __init__(self, timers: "Timers", key: int) -> None:
        self._timers = timers
        self._key = key

    @property
    def active(self) -> bool:
        """Whether another call is to come: false once cancelled or finished."""
        return self._key in self._timers.entries

    def cancel(self) -> None:
        """Prevent all further calls, even one due later in this tick. Safe to repeat."""
        self._timers.cancel(self._key)

    def __repr__(self) -> str:
        entry = self._timers.entries.get(self._key)
        return f"<Timer of {entry.plan.func!r}>" if entry else "<Timer, inactive>"


class Timers:
    """A clock's timers by key. Keys rise in the order scheduled and are never used again."""

    def __init__(self, tolerance: float) -> None:
        self.entries: dict[int, _TimerProgress] = {}
        self.running_at: float | None = None  # The time of the tick in progress.
        self._tolerance = tolerance
        self._next_key = 0
        self._rewound = False
        # Two indexes into `entries`. The heap of (due, key) may hold cancelled keys.
        self._every_tick: dict[int, None] = {}
        self._heap: list[tuple[float, int]] = []

    def add(self, plan: TimerPlan, now: float) -> Timer:
        key = self._next_key
        self._next_key += 1
        if plan.first is None:
            self._put(key, _TimerProgress(plan, now, now))
        elif plan.first <= plan.end + self._tolerance:
            self._put(key, _TimerProgress(plan, now, plan.first))
        return Timer(self, key)

    def cancel(self, key: int) -> None:
        self.entries.pop(key, None)
        self._every_tick.pop(key, None)
        if len(self._heap) > 2 * len(self.entries) + 64:
            self._heap = [item for item in self._heap if item[1] in self.entries]
            heapq.heapify(self._heap)

    def cancel_function(self, func: object) -> None:
        # Compared by equality, since each look-up of a bound method makes a new object.
        for key in [key for key, entry in self.entries.items() if entry.plan.func == func]:
            self.cancel(key)

    def run(self, now: float, tick_dt: float | None = None) -> bool:
        """Call what is due, and return whether anything was. New timers wait for the next run.

        Those of every tick are given `tick_dt`, if there is one.
        """
        heap, horizon = self._heap, now + self._tolerance
        if not self._every_tick and not (heap and heap[0][0] <= horizon):
            return False
        due = []
        while heap and heap[0][0] <= horizon:
            due.append(heapq.heappop(heap))
        waiting, called = iter(due), False
        self.running_at, self._rewound = now, False
        try:
            for key in itertools.chain(list(self._every_tick), (key for _, key in waiting)):
                called |= key in self.entries
                self._call(key, now, tick_dt)
                if self._rewound:
                    break
        finally:
            self.running_at = None
            if not self._rewound:
                for item in waiting:  # Any that an exception kept from their turn.
                    heapq.heappush(self._heap, item)
        return called

    def next_due(self) -> float | None:
        """When the next call is due; minus infinity if on every tick, None if never."""
        if self._every_tick:
            return -math.inf
        while self._heap and self._heap[0][1] not in self.entries:
            heapq.heappop(self._heap)
        return self.entries[self._heap[0][1]].due if self._heap else None

    def quiet_delay(self, now: float, interval: float) -> float:
        """A first delay of up to `interval` that is out of phase with the other timers."""
        if interval < _RESOLUTION:
            return interval
        if len(self.entries) > _CROWD:
            # Multiples of the golden ratio spread evenly however many there are.
            return interval * (1 - self._next_key * _GOLDEN % 1)
        phases = sorted(
            (entry.due - now) / interval % 1
            for entry in self.entries.values()
            if entry.plan.first is not None and entry.due - now <= 1.25 * interval
        )
        if all(0.25 < phase < 0.75 for phase in phases):
            return interval
        gaps = itertools.pairwise([*phases, phases[0] + 1])
        start, end = max(gaps, key=lambda gap: round(gap[1] - gap[0], 9))
        return interval * ((start + end) / 2 % 1 or 1)

    def restore(self, entries: dict[int, _TimerProgress]) -> None:
        """Go back to an earlier copy of `entries`, which ends any run in progress."""
        self.entries, self._every_tick, self._heap = {}, {}, []
        self._rewound = True
        for key, entry in entries.items():
            self._put(key, entry)

    def _put(self, key: int, entry: _TimerProgress) -> None:
        self.entries[key] = entry
        if entry.plan.first is None:
            self._every_tick[key] = None
        else:
            heapq.heappush(self._heap, (round(entry.due, 9), key))

    def _call(self, key: int, now: float, tick_dt: float | None) -> None:
        entry = self.entries.get(key)
        if entry is None:
            return
        plan = entry.plan
        # Rescheduled before the call, so the callback may cancel, raise or take a snapshot.
        due = self._due_after(plan, now)
        if due < plan.end - self._tolerance:
            self._put(key, _TimerProgress(plan, now, due))
        else:
            del self.entries[key]
        dt = tick_dt if plan.first is None and tick_dt is not None else now - entry.last
        plan.func(dt, *plan.args, **plan.kwargs)

    def _due_after(self, plan: TimerPlan, now: float) -> float:
        if plan.first is None:
            return now
        if not plan.interval:
            return math.inf
        # Counted from the first call, so a late tick shifts no later call.
        interval = max(plan.interval, _RESOLUTION)
        passed = math.floor((now + self._tolerance + _RESOLUTION - plan.first) / interval)
        return plan.first + (passed + 1) * interval
