"""How long an effect lasts, and when an endless one has got going."""

from __future__ import annotations

from typing import NamedTuple

from motes._export._run import STEP, Run
from motes.params import values_of
from motes.particles import Settings
from motes.simulation import Effect

LONGEST_ONE_SHOT = 30.0
"""An effect that lasts longer, in seconds, is treated as endless."""
LONGEST_LIFE = 20.0
"""Particles that last longer, in seconds, are treated as immortal."""

_LONGEST_OPENING = 10.0
_LONGEST_FILL = 8.0


class EffectTiming(NamedTuple):
    """An effect's times, in seconds. All but `duration` describe endless effects."""

    duration: float | None  # None if it is endless
    opening: float = 0.0  # by now the delays are over, and births are in their stride
    lingering: float | None = None  # how long it outlives its last birth; None for ever
    period: float | None = None  # of its slowest regular rhythm

    @property
    def settled(self) -> float:
        """A time by which it is as full as it will get."""
        return self.opening + min(self.lingering or _LONGEST_FILL / 2, _LONGEST_FILL)

    def loop_length(self, about: float) -> float:
        """A whole number of periods."""
        if self.period is None or self.period > LONGEST_LIFE:
            return about
        return max(round(about / self.period), 1) * self.period


def timing_of(effect: Effect, seed: int) -> EffectTiming:
    settings = [emitter.settings for emitter in effect.emitters]
    if not any(map(_never_ends, settings)):
        duration = Run(effect, seed).run_out(LONGEST_ONE_SHOT)
        if duration is not None:
            return EffectTiming(duration)
    run = Run(effect, seed)
    running = [schedule for schedule in run.simulation.schedules() if schedule.running]
    turns = [time * STEP for schedule in running for time in schedule.span]
    opening = max([1.0, *[time for time in turns if time <= _LONGEST_OPENING]])
    period = max([period for each in settings for period in _periods(each)], default=None)
    stopped = opening + min(period or 0, _LONGEST_OPENING)
    run.wind_to(stopped)
    run.playback.stop()
    end = run.run_out(stopped + LONGEST_LIFE)
    return EffectTiming(None, opening, None if end is None else max(end - stopped, STEP), period)


def _never_ends(settings: Settings) -> bool:
    """Whether that is plain without running it."""
    if settings.limit is not None or not settings.autostart:
        return False
    if settings.duration is not None:
        return settings.loop
    repeats = any(burst.every and burst.times is None for burst in settings.bursts)
    return repeats or (isinstance(settings.rate, float) and settings.rate > 0)


def _periods(settings: Settings) -> list[float]:
    delay, duration = values_of(settings)["delay"], values_of(settings)["duration"]
    if duration is None:
        return [burst.every for burst in settings.bursts if burst.every and burst.times is None]
    if settings.loop and isinstance(delay, float) and isinstance(duration, float):
        return [max(delay + duration, STEP)]
    return []
