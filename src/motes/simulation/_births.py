"""Tables of starting values, for births that do not follow a steady flow."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motes._scene import Placement
from motes.simulation._schedule import Run


def timed_starts(runs: Sequence[Run], now: int, step: float, most: int) -> NDArray[np.int32]:
    """The table for `TIMED` births, oldest first, with at most `most` from each run."""
    times = [run.first + run.spacing * np.arange(min(run.births, most)) for run in runs]
    rests = np.clip(now - np.sort(np.concatenate(times)), 0, 1) * step
    return np.array([rests], np.float32).view(np.int32)


def child_starts(
    words: NDArray[np.int32], parent: Placement, child: Placement, most: int
) -> NDArray[np.int32]:
    """The table for `FROM_PARENTS` births, at most `most` of them, from `p.emit`'s events."""
    asked = words[:, 0]
    totals = np.minimum(np.cumsum(asked, dtype=np.int64), most)
    counts = np.diff(totals, prepend=0)
    events = np.repeat(words[:, :9], counts, axis=0).T
    floats = events.view(np.float32)
    # How far back along the step each birth falls: 0 for an event's last.
    back = (np.repeat(totals - 1, counts) - np.arange(totals[-1])) / events[0]
    origin, push = floats[1:3] + (floats[6:8] - floats[1:3]) * back, floats[3:5]
    if parent != child:
        (scale, offset), (to_scale, to_offset) = np.reshape([parent, child], (2, 2, 2, 1))
        origin, push = (origin * scale + offset - to_offset) / to_scale, push * scale / to_scale
    starts = np.empty((6, len(back)), np.float32)
    starts[0], starts[1:3], starts[3:5] = floats[8] * back, origin, push
    table = starts.view(np.int32)
    table[5] = events[5]
    return table
