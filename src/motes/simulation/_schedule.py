"""When an emitter's particles are born. Times are in steps, counted by the emitter."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from motes.clock import TOLERANCE
from motes.compiler import mix_bits, scalar, unit_interval
from motes.params import (
    Curve,
    Declared,
    derive_key,
    evaluate,
    packed_part,
    values_of,
    values_within,
)
from motes.particles import Burst, Settings

_SHORTEST_CYCLE = 1e-3  # seconds; keeps a loop of length zero from never ending


class CycleTime(NamedTuple):
    """A cycle of emission, as kernels read it."""

    key: int
    step: int
    age: float  # in seconds, at the end of that step
    seconds: float


class BirthRun(NamedTuple):
    """Evenly spaced births."""

    births: int
    first: float
    spacing: float = 0.0
    cycle: CycleTime | None = None  # theirs, if another has begun since


def slack(per_step: float) -> float:
    """By how much of a birth a steady birth may be early."""
    return min(per_step, 1.0) * TOLERANCE


@dataclass
class _Moment:
    """The moment that a scheduling parameter is read for. Ranges are drawn once in each cycle."""

    key: int
    age: float = 0.0
    progress: float = 0.0
    speed: float = 0.0
    draws: dict[int, float] = field(default_factory=dict)

    def draw(self, key: int) -> float:
        if key not in self.draws:
            self.draws[key] = float(unit_interval(mix_bits(scalar(self.key ^ key, "int"))))
        return self.draws[key]


@dataclass(frozen=True)
class ScheduleState:
    """A `Schedule` between two steps. The births that it is owed are in the emitter's record."""

    running: bool
    outdated: bool
    cycle: int
    births: int
    opened: float
    begin: float
    end: float
    steady_from: float
    covered: float
    age: float  # with `progress`, the moment that `rate` was last read for
    progress: float


class Schedule:
    """One emitter's cycles of emission: a delay, then bursts and a steady flow for a duration."""

    def __init__(self, settings: Settings, step: float, key: int) -> None:
        self._settings, self._step, self._key = settings, step, key
        self._values = values_of(settings)  # quicker than its attributes
        self.running = False
        self.owed = 0.0  # the part of the next steady birth that has built up
        self.tops_up = False  # whether the last step must end with `minimum` particles
        self.flowed_in: CycleTime | None = None  # that step's flow, if another cycle began since
        self.outdated = False  # whether it must `revise` before it is next asked anything
        self._cycle = self._total = 0
        self._opened = self._begin = self._end = self._steady_from = self._covered = 0.0
        self._moment = _Moment(key)

    def start(self, now: int) -> int:
        """Returns how many particles are due at once."""
        self.running, self.owed, self._total = True, 0.0, 0
        self._open_cycle(now)
        if self._begin > now + TOLERANCE:
            return 0
        return sum([run.births for run in self._within_limit(self._bursts_until(now))])

    @property
    def span(self) -> tuple[float, float]:
        """When the births of the present cycle begin and end."""
        return self._begin, self._end

    def _open_cycle(self, time: float) -> None:
        self._cycle += 1
        self._opened, self._covered = time, -math.inf  # bursts up to `_covered` have happened
        self._moment = _Moment(self._cycle_key)
        self.revise()

    @property
    def _cycle_key(self) -> int:
        return (self._key + self._cycle * 0x9E3779B9) % 2**31

    def revise(self) -> None:
        """Take up changed settings, without restarting."""
        self.outdated = False
        if not self.running:
            return
        settings = self._settings
        self._begin = self._opened + self._read(settings, "delay") / self._step
        self._end = self._begin + self._read(settings, "duration") / self._step
        self._steady_from = self._begin  # after this, the rate no longer changes
        if self._values["rate"].__class__ is not float:
            for curve in values_within(settings.rate):
                if isinstance(curve, Curve):
                    span = curve.seconds if curve.seconds and not curve.repeat else math.inf
                    self._steady_from = max(self._steady_from, self._begin + span / self._step)

    def _read(self, owner: Declared, name: str, occasion: object = "") -> float:
        value: Any = (self._values if owner is self._settings else values_of(owner))[name]
        if value is None or value.__class__ is float:
            return math.inf if value is None else value
        number: float = evaluate(
            packed_part(owner, name), self._moment, derive_key(0, (name, occasion))
        )
        return number

    def _go_to(self, time: float) -> None:
        moment = self._moment
        moment.age = (time - self._begin) * self._step
        moment.progress = (time - self._begin) / max(self._end - self._begin, 1e-9)

    def _per_step(self, time: float) -> float:
        self._go_to(time)
        return self._read(self._settings, "rate") * self._step

    def _along_path(self, start: float, stop: float) -> float:
        """The pixels that the emitter's path takes it in a step, between two times."""
        if (path := self._values["path"]) is None:
            return 0.0
        shares = []
        for time in (start, stop):
            self._go_to(time)
            shares.append(self._read(path, "progress"))
        return float(abs(path._distance(*shares)) / (stop - start))

    def _occasions(self, burst: Burst, time: float) -> int:
        """How many times in this cycle a burst falls due, up to `time`."""
        first = self._begin + burst.at / self._step
        if time + TOLERANCE < first:
            return 0
        if burst.every is None:
            return int(burst.times != 0 and first <= self._end + TOLERANCE)
        interval = burst.every / self._step
        # A repeat that falls on the cycle's end belongs to the next cycle.
        last = min(time + TOLERANCE, max(self._end - TOLERANCE, self._begin))
        count = max(math.floor((last - first) / interval) + 1, 0)
        return count if burst.times is None else min(count, burst.times)

    def _time_of(self, burst: Burst, occasion: int) -> float:
        return self._begin + (burst.at + occasion * (burst.every or 0)) / self._step

    def _bursts_until(self, time: float) -> list[BirthRun]:
        runs = []
        if self._covered + TOLERANCE < self._begin <= time + TOLERANCE:
            runs.append(BirthRun(round(self._read(self._settings, "burst")), self._begin))
        for index, burst in enumerate(self._values["bursts"]):
            for k in range(self._occasions(burst, self._covered), self._occasions(burst, time)):
                count = round(self._read(burst, "count", (index, k)))
                runs.append(BirthRun(count, self._time_of(burst, k)))
                self._moment.draws.clear()  # a burst that repeats for ever must not pile them up
        self._covered = time
        return runs

    def _next_burst(self) -> float:
        times = [math.inf]
        if self._covered + TOLERANCE < self._begin and self._settings.burst != 0:
            times.append(self._begin)
        for burst in self._values["bursts"]:
            done = self._occasions(burst, self._covered)
            if self._occasions(burst, time := self._time_of(burst, done)) > done:
                times.append(time)
        return min(times)

    def _within_limit(self, runs: list[BirthRun]) -> list[BirthRun]:
        limit, allowed = self._values["limit"], []
        for run in sorted(runs, key=lambda run: run.first) if len(runs) > 1 else runs:
            births = run.births if limit is None else min(run.births, limit - self._total)
            if births > 0:
                self._total += births
                allowed.append(run if births == run.births else run._replace(births=births))
        if limit is not None and self._total >= limit:
            self.running = False
        return allowed

    def advance(self, now: int, distance: float) -> tuple[float, list[BirthRun]]:
        """The step that ends at `now`, in which the emitter moves `distance`.

        Returns the births that flow evenly through the whole step, which the caller adds to
        `owed`, and those that need times of their own.
        """
        settings, flow, runs = self._settings, 0.0, []
        self.tops_up, self.flowed_in = False, None
        if self.outdated:
            self.revise()
        while self.running:
            runs += self._bursts_until(now)
            start, stop = max(now - 1, self._begin), min(now, self._end)
            if stop > start:
                self.tops_up = settings.minimum > 0
                way = distance + self._along_path(start, stop) if settings.per_pixel else 0.0
                per_step = self._per_step((start + stop) / 2) + settings.per_pixel * way
                if stop - start == 1 and not runs and settings.limit is None:
                    flow = per_step
                elif per_step > 0:
                    runs.append(self._flow(start, stop, per_step))
            if self._end > now + TOLERANCE:
                break
            if settings.loop:
                ended = self.cycle(now)
                runs = [run if run.cycle else run._replace(cycle=ended) for run in runs]
                self.flowed_in = self.flowed_in or (ended if flow else None)
                shortest = self._opened + _SHORTEST_CYCLE / self._step
                self._open_cycle(max(self._end, shortest, now - 1))
            else:
                self.running = False
        return flow, self._within_limit(runs) if runs else runs

    def top_up(self, now: int, live: int) -> list[BirthRun]:
        return self._within_limit([BirthRun(self._settings.minimum - live, now)] * self.tops_up)

    def cycle(self, now: int) -> CycleTime:
        """The present cycle, at the end of the step `now`."""
        length = min(max((self._end - self._begin) * self._step, 1e-9), 1e30)
        return CycleTime(
            self._moment.key, now, max((now - self._begin) * self._step, -1e30), length
        )

    def _flow(self, start: float, stop: float, per_step: float) -> BirthRun:
        first = start + (1 - self.owed) / per_step
        self.owed += per_step * (stop - start)
        births = max(math.floor(self.owed + slack(per_step)), 0)
        self.owed -= births
        return BirthRun(births, first, 1 / per_step)

    def pending(self, now: int) -> bool:
        """Whether any birth is still to come."""
        if not self.running:
            return False
        if self.outdated:
            self.revise()
        values = self._values
        if values["minimum"] or values["per_pixel"]:
            return True
        if values["loop"] and self._end < math.inf:
            return bool(values["rate"] != 0 or values["burst"] != 0 or values["bursts"])
        if values["rate"] != 0 and (now < self._steady_from or self._per_step(now) > 0):
            return True
        return self._next_burst() < math.inf

    def next_change(self, now: int) -> float:
        """The next step that may differ from the one that ended at `now`, if nothing moves."""
        if not self.running:
            return math.inf
        if now + 1 <= self._begin + TOLERANCE and self._opened < now - 1:
            return math.ceil(self._begin - TOLERANCE)
        if (
            now - 1 < self._steady_from
            or self._settings.limit is not None
            or self._settings.minimum
        ):
            return now + 1
        time = min(self._end, self._next_burst())
        return math.ceil(time - TOLERANCE) if time < math.inf else time

    def save(self) -> ScheduleState:
        counts = self._cycle, self._total
        times = self._opened, self._begin, self._end, self._steady_from, self._covered
        moment = self._moment.age, self._moment.progress
        return ScheduleState(self.running, self.outdated, *counts, *times, *moment)

    def load(self, state: ScheduleState) -> None:
        self.running, self.outdated = state.running, state.outdated
        self._cycle, self._total, self._opened = state.cycle, state.births, state.opened
        self._begin, self._end = state.begin, state.end
        self._steady_from, self._covered = state.steady_from, state.covered
        self._moment = _Moment(self._cycle_key, state.age, state.progress)
