"""Contacts and deaths, as game code hears of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.scene import Placement

REPORT = np.dtype([("id", "i4"), ("point", "f4", 2), ("normal", "f4", 2), ("speed", "f4")])


@dataclass(frozen=True, eq=False)
class Events:
    """One emitter's contacts or deaths in one step, as arrays with a row for each.

    For a contact, `normal` points to the side that the particle came from and `speed` is the
    speed of approach along it. For a death, `normal` is that of a contact in the same step, or
    zero, and `speed` is the particle's.
    """

    id: NDArray[np.int32]
    point: NDArray[np.float32]
    normal: NDArray[np.float32]
    speed: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.id)


def events_of(words: NDArray[np.int32], placement: Placement) -> Events:
    """Reports, in the world's coordinates."""
    words = np.ascontiguousarray(words[:, : REPORT.itemsize // 4])
    reports: NDArray[Any] = words.view(REPORT)[:, 0]
    scale, offset = np.array(placement, np.float32).reshape(2, 2)
    point, normal = reports["point"] * scale + offset, reports["normal"] * np.sign(scale)
    return Events(reports["id"], point, normal, reports["speed"] * scale[0])
