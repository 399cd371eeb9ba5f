"""What kernels output: reports of contacts and deaths for game code, and requests for births.

An event is a row of words: its channel, and then the fields of a `REPORT` or a `REQUEST`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import Visit
from motes.scene import Placement

CONTACT, DEATH = -1, -2
"""The channels of reports. Those from 0 up carry requests, each to one child emitter."""

REPORT = np.dtype([("id", "i4"), ("point", "f4", 2), ("normal", "f4", 2), ("speed", "f4")])
REQUEST = np.dtype(
    [
        ("count", "i4"),
        ("end", "f4", 2),  # where the last of them is born
        ("velocity", "f4", 2),  # the parent's
        ("color", "i4"),  # likewise
        ("start", "f4", 2),  # they are spread from here
        ("seconds", "f4"),  # and over this long
    ]
)


def output(visit: Visit, when: Any, channel: int, layout: np.dtype[Any], **fields: Any) -> None:
    """Output an event from a kernel, if `when` holds."""
    values = [fields[name] for name in layout.names or ()]
    words = [word for value in values for word in (value if isinstance(value, tuple) else [value])]
    visit.output(when, channel, *words)


def by_name(words: NDArray[np.int32], channel: int) -> NDArray[Any]:
    """Events of one channel as a structured array, from the words that follow the channel's."""
    layout = REPORT if channel < 0 else REQUEST
    return np.ascontiguousarray(words[:, : layout.itemsize // 4]).view(layout)[:, 0]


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


def events_of(reports: NDArray[Any], placement: Placement) -> Events:
    """Reports, in the world's coordinates."""
    scale, offset = np.array(placement, np.float32).reshape(2, 2)
    point, normal = reports["point"] * scale + offset, reports["normal"] * np.sign(scale)
    return Events(reports["id"], point, normal, reports["speed"] * scale[0])
