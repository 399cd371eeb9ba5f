"""Timers, frame pacing and fixed steps. All are usable without a world."""

from motes.clock._clock import Clock
from motes.clock._fixed_step import FixedStep
from motes.clock._timers import Timer

__all__ = ["Clock", "FixedStep", "Timer"]
