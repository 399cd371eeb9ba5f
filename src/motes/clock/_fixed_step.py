"""Turns frames of any length into whole steps of one length."""

import math
from numbers import Integral

from motes.clock._checks import check_finite, check_seconds

TOLERANCE = 1e-3
"""The fraction of a step by which something may be early and still count as due."""

_CATCH_UP_SECONDS = 0.25
_SHORTEST_STEP = 1e-9
_LONGEST_DT = 1e200  # Longer frames are cut to this, so that dt / step cannot overflow.


class FixedStep:
    """A counter of the steps of `step` seconds that are due as frames of varying length pass.

    One `advance` returns at most `max_steps`. The default is the fewest steps that cover
    0.25 s, so a frame of up to 0.25 s loses no time.

    >>> fixed = FixedStep(0.010)
    >>> [fixed.advance(dt) for dt in (0.007, 0.018, 0.008)]
    [0, 2, 1]
    """

    __slots__ = ("_carry", "_max_steps", "_step")

    def __init__(self, step: float, max_steps: int | None = None) -> None:
        self._step = check_finite(step, "step")
        if self._step < _SHORTEST_STEP:
            raise ValueError(
                f"step must be a positive number of seconds (at least 1e-9), such as 1/60, "
                f"not {step}"
            )
        self.max_steps = max_steps
        # In steps. Just below 0 after a step ran early: that debt is kept, so nothing drifts.
        self._carry = 0.0

    def advance(self, dt: float) -> int:
        """Add `dt` seconds and return the number of steps to run now.

        A step is due within 1/1000 of its length. Whole steps beyond `max_steps` are dropped;
        the part of a step left over is kept. A negative, NaN or infinite `dt` raises ValueError
        and changes nothing.
        """
        if type(dt) is not float or not 0.0 <= dt <= _LONGEST_DT:
            dt = min(check_seconds(dt, "dt"), _LONGEST_DT)
        steps = self._carry + dt / self._step
        due = int(steps + TOLERANCE)
        self._carry = steps - due
        return due if due < self._max_steps else self._max_steps

    @property
    def step(self) -> float:
        """The length of a step in seconds."""
        return self._step

    @property
    def max_steps(self) -> int:
        """The most steps that one `advance` returns. Assign None for the default."""
        return self._max_steps

    @max_steps.setter
    def max_steps(self, value: int | None) -> None:
        if value is None:
            value = max(1, math.ceil(_CATCH_UP_SECONDS / self._step - TOLERANCE))
        elif isinstance(value, bool) or not isinstance(value, (int, Integral)):
            raise TypeError(f"max_steps must be a whole number or None, not {value!r}")
        elif value < 1:
            raise ValueError(f"max_steps must be at least 1, not {value}")
        self._max_steps = int(value)

    @property
    def fraction(self) -> float:
        """The part of the next step that has passed, in [0, 1): the weight to interpolate by."""
        return self._carry if self._carry > 0.0 else 0.0

    @property
    def remainder(self) -> float:
        """The seconds that have passed but are not yet stepped."""
        return self.fraction * self._step

    def __repr__(self) -> str:
        return f"FixedStep({self._step!r}, max_steps={self._max_steps})"


def part_step_of(fixed: FixedStep) -> float:
    """As `fraction`, but just below 0 after a step ran early."""
    return fixed._carry


def set_part_step(fixed: FixedStep, part: float) -> None:
    fixed._carry = part
