"""Tables of starting values, for births that do not follow a steady flow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.scene import Placement
from motes.simulation._schedule import BirthRun


def timed_starts(runs: Sequence[BirthRun], now: int, step: float, most: int) -> NDArray[np.int32]:
    """The table for `TIMED` births, oldest first, with at most `most` from each run."""
    times = [run.first + run.spacing * np.arange(min(run.births, most)) for run in runs]
    rests = np.clip(now - np.sort(np.concatenate(times)), 0, 1) * step
    return np.array([rests], np.float32).view(np.int32)


def births_of(requests: NDArray[Any], most: int) -> NDArray[np.int64]:
    """How many births each request is granted, if there can be only `most` in all."""
    totals = np.minimum(np.cumsum(requests["count"], dtype=np.int64), most)
    return np.diff(totals, prepend=0)


def child_starts(
    requests: NDArray[Any], parent: Placement, child: Placement, most: int
) -> NDArray[np.int32]:
    """The table for `FROM_PARENTS` births, at most `most` of them, from `p.emit`'s requests."""
    counts = births_of(requests, most)
    totals = np.cumsum(counts)
    births = np.repeat(requests, counts)
    # How far back along the step each birth falls: 0 for a request's last.
    back = (np.repeat(totals - 1, counts) - np.arange(totals[-1])) / births["count"]
    start, end, push = births["start"].T, births["end"].T, births["velocity"].T
    origin = end + (start - end) * back
    if parent != child:
        (scale, offset), (to_scale, to_offset) = np.reshape([parent, child], (2, 2, 2, 1))
        origin, push = (origin * scale + offset - to_offset) / to_scale, push * scale / to_scale
    starts = np.empty((6, len(back)), np.float32)
    starts[0], starts[1:3], starts[3:5] = births["seconds"] * back, origin, push
    table = starts.view(np.int32)
    table[5] = births["color"]
    return table
