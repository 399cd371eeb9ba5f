"""Update one large job on several threads, with exactly the result of one."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from motes._threads import Bands
from motes.compiler._lowering import LANES
from motes.compiler._rows import COLUMNS_ADDRESS, COUNT, FLAG, START, JobTable, address_of

ROWS_PER_THREAD = 25_000
"""With fewer, waking a thread costs about what it saves."""

_PAUSE = 60  # runs
_FIRST_SLOT = np.zeros(1, np.int32)


class Sharer:
    """Each thread packs a part where it lies, and then the gaps between the parts are closed.

    Where only the oldest rows go there are no gaps. Closing them costs more than sharing saves,
    so after a gap the job is left to one thread for a while.
    """

    def __init__(self, function: Callable[[int, int, int, None, int], int]) -> None:
        self._function, self._bands, self._pause = function, Bands(), 0
        self._slots = address_of(_FIRST_SLOT)

    def is_ready(self) -> bool:
        self._pause -= 1
        return self._pause < 0

    def run(self, jobs: JobTable, slot: int, threads: int) -> bool:
        """Returns whether any row was flagged."""
        rows = jobs.rows[slot]
        assert rows is not None
        start, end = rows.ints[START], rows.ints[START] + rows.count
        # Parts meet between vectors, and each has the address of its first vector as its origin.
        *edges, _ = self._bands.split(rows.count, threads)
        origins = [(start + edge) // LANES * LANES for edge in edges]
        records = jobs.words[[slot] * len(origins)]
        for record, (origin, limit) in zip(records, pairwise([*origins, end]), strict=True):
            record[START] = max(start - origin, 0)
            record[COUNT] = limit - max(start, origin)
            record.view(np.int64)[COLUMNS_ADDRESS] += 4 * origin
        address, size = address_of(records), records.strides[0]

        def run_part(part: int) -> None:
            self._function(address + part * size, self._slots, 1, None, 0)

        self._bands.run(run_part)
        results = records[:, (START, COUNT, FLAG)].tolist()
        spans = [(o + s, count) for o, (s, count, _) in zip(origins, results, strict=True) if count]
        first = to = spans[0][0] if spans else 0
        for source, count in spans:
            if source != to:
                self._pause = _PAUSE
                for column in rows.words:
                    column[to : to + count] = column[source : source + count]
            to += count
        flagged = any(flag for _, _, flag in results)
        rows.ints[START], rows.ints[COUNT] = first, to - first
        rows.ints[FLAG] |= flagged
        return flagged
