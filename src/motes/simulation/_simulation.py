"""A world without its drawing: the passing of time, and what game code hears of it."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from motes._spelling import suggest
from motes.clock import Clock, FixedStep
from motes.clock._checks import check_seconds
from motes.clock._simulated import SimulatedClock
from motes.compiler._engines import Engine, choose_engine
from motes.compiler._errors import warn
from motes.compiler._numbers import type_of
from motes.params._domain import Domain
from motes.simulation._effect import Playback
from motes.simulation._events import decode
from motes.simulation._life import CONTACT
from motes.simulation._roster import Roster
from motes.simulation._runtime import Runtime
from motes.simulation._snapshot import Snapshot

_ENGINES = ("auto", "native", "numpy", "python")
_LONG_FRAMES = 3


class Simulation(Roster):
    paused: bool = False
    """While true, `update` does nothing; `step` still steps."""

    def __init__(
        self,
        seed: int | None = None,
        step: float = 1 / 60,
        max_steps: int | None = None,
        y_up: bool = False,
        engine: Engine | Literal["auto"] = "auto",
    ) -> None:
        if seed is not None and type_of(seed) != "int":
            raise TypeError(f"seed must be a whole number or None, not {seed!r}")
        if not isinstance(y_up, bool):
            raise TypeError(f"y_up must be True or False, not {y_up!r}")
        if engine not in _ENGINES:
            raise ValueError(f"engine cannot be {engine!r}{suggest(str(engine), _ENGINES)}")
        self._fixed_step = FixedStep(step, max_steps)
        self._seed = random.SystemRandom().getrandbits(63) if seed is None else int(seed)
        super().__init__(self._seed, self._fixed_step.step, y_up, choose_engine(engine))
        self._clock = SimulatedClock(self._fixed_step.step)
        self._callbacks: deque[tuple[Callable[[Any], object], Any]] = deque()
        self._time_scale, self._long_frames, self._clock_steps = 1.0, 0, 0
        self._fraction = 1.0  # how far between the last two steps to draw

    @property
    def seed(self) -> int:
        """The seed given, or the one that was picked; with it a run can be repeated."""
        return self._seed

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return self._steps * self._stage.step_seconds

    @property
    def time_scale(self) -> float:
        """Multiplies the time given to `update`: 0.25 is slow motion."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._time_scale = Domain(float, 0, 1e6).number(scale, "time_scale")

    @property
    def clock(self) -> Clock:
        """Timers on simulated time. They fire at the end of a step."""
        return self._clock

    def __repr__(self) -> str:
        counts = f"{len(self._runtimes)} emitters, {len(self)} particles"
        return f"<World at {self.time:.2f} s: {counts}, {self.engine} engine>"

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass, and run the whole steps that fall due, at most `max_steps`."""
        if dt.__class__ is not float or not 0 <= dt < 1:
            dt = check_seconds(dt, "dt")
        if self._long_frames < _LONG_FRAMES:
            self._long_frames = self._long_frames + 1 if dt >= 1 else 0
            if self._long_frames == _LONG_FRAMES:
                warn(
                    f"world.update got dt={dt:g} after two other very long frames, but dt is in "
                    "seconds. From pygame, pass clock.tick(60) / 1000"
                )
        dt = min(dt * self._time_scale, 1e9)
        if dt and not self.paused:
            steps = self._fixed_step.advance(dt)
            self._fraction = self._fixed_step.fraction
            self._run(steps, pausable=True)

    def step(self, n: int = 1) -> None:
        """Run exactly `n` steps, even if paused."""
        if type_of(n) != "int":
            raise TypeError(f"the number of steps must be whole, not {n!r}; update takes seconds")
        if n < 0:
            raise ValueError(f"the number of steps must be at least 0, not {n}")
        if n:
            self._fraction = 1.0
        self._run(n, pausable=False)

    def _run(self, steps: int, pausable: bool) -> None:
        stage = self._stage
        for steps_left in range(steps, 0, -1):
            if self._runtimes:
                stage.step(steps_left)
            self._steps += 1
            outer, self._calling_back = self._calling_back, True
            try:
                self._call_back()
            finally:
                self._calling_back = outer
            if pausable and self.paused:
                break

    def _call_back(self) -> None:
        """If a callback raises, the rest are called after the next step."""
        stage = self._stage
        try:
            if stage.reports:
                self._report_events()
            self._warn_of_faults()
            self._drain()
            if emptied := stage.emptied():  # only now, as those callbacks may have emitted
                self._report_finished(emptied)
                self._drain()
        finally:
            while self._clock_steps < self._steps:  # a callback may have restored a snapshot
                self._clock_steps += 1
                self._clock._advance()

    def _drain(self) -> None:
        while self._callbacks:
            callback, argument = self._callbacks.popleft()
            callback(argument)

    def _report_events(self) -> None:
        reports = self._stage.reports
        for runtime, channel in sorted(reports, key=lambda key: (key[0].identity, -key[1])):
            settings = runtime.settings
            callback = settings.on_contact if channel == CONTACT else settings.on_death
            if callback is not None:
                words = np.concatenate(reports[runtime, channel])
                self._callbacks.append((callback, decode(words, runtime.placement)))
        reports.clear()

    def _report_finished(self, emptied: list[Runtime]) -> None:
        playbacks: dict[Playback, None] = {}
        for runtime in sorted(emptied, key=lambda runtime: runtime.identity):
            if runtime.idle:
                runtime.announce_end()
                if runtime.settings.on_finished is not None:
                    self._callbacks.append((runtime.settings.on_finished, runtime.emitter))
                if runtime.playback is not None:
                    playbacks[runtime.playback] = None
                if runtime.leaving:
                    self._callbacks.append((self._dismiss, runtime.emitter))
        self._callbacks += [(self._retire, playback) for playback in playbacks]

    def _retire(self, playback: Playback) -> None:
        if playback in self._playbacks and playback.finished:
            self._end(playback)
            if playback._on_finished is not None:
                playback._on_finished(playback)

    def snapshot(self) -> Snapshot:
        """Save this moment in memory."""
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot. Emitters and playbacks that you hold stay valid."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore takes what world.snapshot() returned, not {snapshot!r}")
        snapshot._restore(self)
