"""Contacts and deaths, as they reach game code."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motes._scene import Placement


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


def decode(words: NDArray[np.int32], placement: Placement) -> Events:
    """From the words that follow an event's channel, into the world's coordinates."""
    floats = words.view(np.float32)
    scale, offset = np.array(placement, np.float32).reshape(2, 2)
    point, normal = floats[:, 1:3] * scale + offset, floats[:, 3:5] * np.sign(scale)
    return Events(words[:, 0], point, normal, floats[:, 5] * scale[0])
