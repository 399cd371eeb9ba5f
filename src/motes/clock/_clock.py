"""A clock with the scheduling interface of pyglet's."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from motes.clock._checks import check_callback, check_finite, check_seconds
from motes.clock._limiter import Limiter
from motes.clock._timers import Timer, TimerPlan, Timers

_FREQUENCY_TICKS = 60


class _Pace(NamedTuple):
    """The map from readings of the time source to clock time, since the last change of pace."""

    reading: float
    elapsed: float = 0.0
    scale: float = 1.0
    paused: bool = False

    def at(self, reading: float) -> float:
        return self.elapsed if self.paused else self.elapsed + (reading - self.reading) * self.scale

    def rebased(self, reading: float) -> "_Pace":
        return self._replace(reading=reading, elapsed=self.at(reading))


class Clock:
    """A clock that measures frames, calls functions on a schedule and limits the frame rate.

    Call `tick()` once a frame. A callback is called as `func(dt, *args, **kwargs)`, where `dt`
    is the seconds of clock time since its last call, or since it was scheduled.

    `time_function` returns seconds and `sleep_function` waits for some; replace them to test
    without real time. With `max_fps`, `tick()` waits so as to hold that frame rate.

    >>> clock = Clock(max_fps=60)
    >>> timer = clock.schedule_interval(lambda dt: print("blink"), 0.5)
    >>> dt = clock.tick()
    """

    def __init__(
        self,
        time_function: Callable[[], float] = time.perf_counter,
        *,
        max_fps: float | None = None,
        sleep_function: Callable[[float], object] = time.sleep,
    ) -> None:
        for name, function in ("time_function", time_function), ("sleep_function", sleep_function):
            if not callable(function):
                raise TypeError(
                    f"{name} must be a function, passed without parentheses, not {function!r}; "
                    "to limit the frame rate, write Clock(max_fps=60)"
                )
        self._time_function = time_function
        self._sleep = sleep_function
        self._latest = -math.inf
        self._set_back = 0.0
        self._origin = self._read()
        self._pace = _Pace(self._origin)
        self._timers = Timers(tolerance=1e-6)  # Absorbs the rounding of a summed time source.
        self._last_tick: float | None = None
        self._tick_readings: deque[float] = deque(maxlen=_FREQUENCY_TICKS + 1)
        self._limiter: Limiter | None = None
        self.max_fps = max_fps

    def tick(self, poll: bool = False) -> float:
        """Wait for `max_fps` (unless `poll`), call what is due, and return the frame's seconds.

        The result follows `time_scale`, and is 0 on the first tick and while paused. If a
        callback raises, the exception reaches the caller and the other timers that were due
        fire on the next tick.
        """
        if not isinstance(poll, bool):
            raise TypeError(
                f"tick() takes no frame rate (got {poll!r}): set the frame limiter with "
                "Clock(max_fps=60) or clock.max_fps = 60, then call tick(), which returns seconds"
            )
        self._check_may_tick("tick")
        reading = self._read()
        if self._limiter and not poll and (wait := self._limiter.next_wait(reading)):
            self._sleep(wait)
            reading = self._read()
        dt = self._begin_frame(reading)
        if not self._pace.paused:
            self._timers.run(self._pace.at(reading))
        return dt

    def update_time(self) -> float:
        """The first half of `tick`, without its wait: begin a frame, and return its seconds."""
        self._check_may_tick("update_time")
        return self._begin_frame(self._read())

    def call_scheduled_functions(self, dt: float) -> bool:
        """The second half of `tick`: call what was due at the last `update_time`, if anything.

        Functions that are scheduled for every tick are given `dt`. Returns whether any was called.
        """
        self._check_may_tick("call_scheduled_functions")
        dt = check_finite(dt, "dt")
        now = self._now() if self._last_tick is None else self._last_tick
        return not self._pace.paused and self._timers.run(now, dt)

    def _check_may_tick(self, method: str) -> None:
        if self._timers.running_at is not None:
            raise RuntimeError(f"{method}() cannot be called from its own clock's callbacks")

    def _begin_frame(self, reading: float) -> float:
        self._tick_readings.append(reading)
        if self._pace.paused:
            return 0.0
        now = self._pace.at(reading)
        dt = 0.0 if self._last_tick is None else now - self._last_tick
        self._last_tick = now
        return dt

    def schedule(self, func: Callable[..., object], *args: Any, **kwargs: Any) -> Timer:
        """Call `func` on every tick, before the timed callbacks."""
        check_callback(func, args, kwargs)
        return self._timers.add(TimerPlan(func, args, kwargs), self._now())

    def schedule_once(
        self, func: Callable[..., object], delay: float, *args: Any, **kwargs: Any
    ) -> Timer:
        """Call `func` once, after `delay` seconds; on the next tick if that is 0 or less."""
        check_callback(func, args, kwargs)
        delay = check_finite(delay, "delay")
        now = self._now()
        return self._timers.add(TimerPlan(func, args, kwargs, now + max(delay, 0.0)), now)

    def schedule_interval(
        self, func: Callable[..., object], interval: float, *args: Any, **kwargs: Any
    ) -> Timer:
        """Call `func` at each multiple of `interval` seconds from now, at most once a tick.

        Calls missed in a long gap become one call with the true `dt`. An interval of 0 calls
        once, as in pyglet; use `schedule` for every tick.
        """
        check_callback(func, args, kwargs)
        interval = check_seconds(interval, "interval")
        now = self._now()
        return self._timers.add(TimerPlan(func, args, kwargs, now + interval, interval), now)

    def schedule_interval_soft(
        self, func: Callable[..., object], interval: float, *args: Any, **kwargs: Any
    ) -> Timer:
        """Like `schedule_interval`, but may start early, to be out of phase with other timers."""
        check_callback(func, args, kwargs)
        interval = check_seconds(interval, "interval")
        now = self._now()
        first = now + self._timers.quiet_delay(now, interval)
        return self._timers.add(TimerPlan(func, args, kwargs, first, interval), now)

    def schedule_interval_for_duration(
        self,
        func: Callable[..., object],
        interval: float,
        duration: float,
        *args: Any,
        **kwargs: Any,
    ) -> Timer:
        """Like `schedule_interval`, but ends after `duration` seconds.

        As in pyglet, a call due exactly at the end is left out unless it is the first: every
        1 s for 5 s calls at 1, 2, 3 and 4 s.
        """
        check_callback(func, args, kwargs)
        interval = check_seconds(interval, "interval")
        duration = check_seconds(duration, "duration")
        now = self._now()
        plan = TimerPlan(func, args, kwargs, now + interval, interval, now + duration)
        return self._timers.add(plan, now)

    def unschedule(self, func: Callable[..., object] | Timer) -> None:
        """Cancel every timer of a function, or one `Timer`. There need not be any."""
        if isinstance(func, Timer):
            func.cancel()
        else:
            self._timers.cancel_function(func)

    def get_sleep_time(self, sleep_idle: bool = True) -> float | None:
        """Return the unscaled seconds until a callback is due, or None if none will be.

        It is 0 if `sleep_idle` is false, or if a function is scheduled for every tick.
        """
        if not sleep_idle:
            return 0.0
        due = self._timers.next_due()
        if due is None or self.paused:
            return None
        wait = due - self._pace.at(self._read())
        if wait <= 0:
            return 0.0
        return wait / self.time_scale if self.time_scale else None

    def get_frequency(self) -> float:
        """Return the ticks per unscaled second over the last 60 ticks; 0 before the second."""
        readings = self._tick_readings
        span = readings[-1] - readings[0] if readings else 0.0
        return (len(readings) - 1) / span if span else 0.0

    def time(self) -> float:
        """Return clock time in seconds: the time source's, until the clock is paused or scaled."""
        return self._origin + self._pace.at(self._read())

    @property
    def paused(self) -> bool:
        """While true, clock time stands still and nothing is called. The limiter still waits."""
        return self._pace.paused

    @paused.setter
    def paused(self, value: bool) -> None:
        self._pace = self._pace.rebased(self._read())._replace(paused=bool(value))

    @property
    def time_scale(self) -> float:
        """Seconds of clock time per second of the time source, from 0 up: 0.5 is slow motion."""
        return self._pace.scale

    @time_scale.setter
    def time_scale(self, value: float) -> None:
        scale = check_finite(value, "time_scale", "a number")
        if scale < 0:
            raise ValueError(f"time_scale must be 0 or more, not {value}")
        self._pace = self._pace.rebased(self._read())._replace(scale=scale)

    @property
    def max_fps(self) -> float | None:
        """The frames per unscaled second that `tick()` holds, or None for no limit."""
        return self._limiter.fps if self._limiter else None

    @max_fps.setter
    def max_fps(self, value: float | None) -> None:
        if value is None:
            self._limiter = None
            return
        fps = check_finite(value, "max_fps", "a number of frames per second or None")
        if fps <= 0:
            raise ValueError(f"max_fps must be above 0, or None for no limit, not {value}")
        if fps != self.max_fps:  # Assigning the same rate on every frame must not restart it.
            self._limiter = Limiter(fps, self._read())

    def _now(self) -> float:
        """The time that new timers count from: in a callback, that of its tick."""
        running_at = self._timers.running_at
        return self._pace.at(self._read()) if running_at is None else running_at

    def _read(self) -> float:
        """Read the time source, leaving out any jump backwards."""
        reading = check_finite(self._time_function(), "the result of time_function")
        if reading + self._set_back < self._latest:
            self._set_back = self._latest - reading
        else:
            self._latest = reading + self._set_back
        return self._latest
