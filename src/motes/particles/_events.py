"""What kernels output: reports of contacts and deaths for game code, and requests for births.

An event is a row of words: its channel, and then the fields of a report or a `REQUEST`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import Visit

CONTACT, DEATH, CALL, REMAINS = -1, -2, -3, -4
"""The channels of reports. Those from 0 up carry requests, each to one child emitter."""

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
    visit.output(when, channel, *words_of(layout, **fields))


def words_of(layout: np.dtype[Any], **fields: Any) -> list[Any]:
    values = [fields[name] for name in layout.names or ()]
    return [word for value in values for word in (value if isinstance(value, tuple) else [value])]


def by_name(words: NDArray[np.int32]) -> NDArray[Any]:
    """Requests as a structured array, from the words that follow the channel's."""
    return np.ascontiguousarray(words[:, : REQUEST.itemsize // 4]).view(REQUEST)[:, 0]
