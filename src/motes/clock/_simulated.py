"""The clock of a world, which runs on its steps."""

from typing import Any, NamedTuple

from motes.clock._clock import Clock
from motes.clock._fixed_step import TOLERANCE
from motes.clock._timers import Timers


class ClockState(NamedTuple):
    """A simulated clock at some moment."""

    steps: int
    pace: Any
    timers: Any


class SimulatedClock(Clock):
    """A `Clock` on simulated time, which its world ticks at the end of every step.

    Timers are due within 1/1000 of a step. `paused` and `time_scale` affect only the timers,
    on top of the world's own.
    """

    def __init__(self, step: float) -> None:
        self._step = step
        self._steps = 0
        super().__init__()
        self._timers = Timers(tolerance=TOLERANCE * step)

    def _check_may_tick(self, method: str) -> None:
        """Only the world advances this clock."""
        raise RuntimeError(
            "world.clock is ticked by the world after every step: call world.update(dt) or "
            "world.step(). To measure dt or limit the frame rate, make a motes.Clock(max_fps=60)"
        )

    def get_frequency(self) -> float:
        """Return the steps per simulated second."""
        return 1 / self._step

    @property
    def max_fps(self) -> float | None:
        """Always None: simulated time never waits."""
        return None

    @max_fps.setter
    def max_fps(self, value: float | None) -> None:
        if value is not None:
            raise RuntimeError(
                "world.clock runs on simulated time and has no frame limiter: "
                "tick a motes.Clock(max_fps=60) in the game's loop"
            )

    @property
    def steps(self) -> int:
        """How many steps it has counted."""
        return self._steps

    def advance(self) -> None:
        """Count one step and call what is due."""
        self._steps += 1
        timers = self._timers
        # Steps run from inside a callback are counted; their timers fire on the next step.
        if timers.entries and timers.running_at is None and not self._pace.paused:
            timers.run(self._pace.at(self._steps * self._step))

    def end_tick(self) -> None:
        """Note that no timer is being called, after an interrupt."""
        self._timers.running_at = None

    def save(self) -> ClockState:
        return ClockState(self._steps, self._pace, dict(self._timers.entries))

    def load(self, state: ClockState) -> None:
        """Rewind time and timers. From a callback, this ends the tick."""
        self._steps, self._pace, entries = state
        self._timers.restore(entries)

    def _now(self) -> float:
        return self._pace.at(self._read())

    def _read(self) -> float:
        return self._steps * self._step
