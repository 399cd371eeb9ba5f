"""Timers, frame pacing and fixed steps. All are usable without a world."""

from motes.clock._checks import check_seconds, why_not_callable
from motes.clock._clock import Clock
from motes.clock._fixed_step import TOLERANCE, FixedStep, part_step_of, set_part_step
from motes.clock._simulated import ClockState, SimulatedClock
from motes.clock._timers import Timer

__all__ = [
    "TOLERANCE",
    "Clock",
    "ClockState",
    "FixedStep",
    "SimulatedClock",
    "Timer",
    "check_seconds",
    "part_step_of",
    "set_part_step",
    "why_not_callable",
]
