"""The births that libGDX makes up for after its rate has been at or near zero.

It counts the time since its last birth, and divides that by the interval of the moment. So time
spent at a low rate is paid for at the next high one, all at once. motes integrates the rate, and
is given the difference as bursts.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motes.formats.common._translating import FRAME

LONGEST_CYCLE = 60.0
"""Seconds; a longer one is not worked through."""

_LEAST_JUMP = 1.5  # births; a rate that stays high gains less than one, whatever it does


class Backlog(NamedTuple):
    """What one cycle makes up for."""

    bursts: dict[float, int]  # births, by the seconds into the cycle
    saved: float  # the seconds not yet paid for at its end


def backlog_of(
    times: Sequence[float], rates: Sequence[float], seconds: float, saved: float = 0
) -> Backlog:
    """`times` are shares of the cycle, which starts with `saved` seconds not yet paid for."""
    moments = np.minimum(np.arange(math.ceil(seconds / FRAME) + 1) * FRAME, seconds)
    sampled = np.maximum(np.interp(moments / seconds, times, rates), 0).tolist()
    surplus: dict[float, float] = {}
    for moment, before, rate in zip(moments[1:].tolist(), sampled, sampled[1:], strict=False):
        if saved * rate >= 1 + _LEAST_JUMP or saved * (rate - before) >= _LEAST_JUMP:
            surplus[moment] = 0.0
        saved += FRAME
        births = int(saved * rate)
        saved -= births / rate if births else 0
        if surplus:  # what the rest of the rise gains is added to its burst
            surplus[next(reversed(surplus))] += births - rate * FRAME
    bursts = {moment: round(births) for moment, births in surplus.items() if births >= 1}
    return Backlog(bursts, saved)
