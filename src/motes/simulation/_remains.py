"""The trails that an emitter's dead particles have left, while they shorten to nothing.

They have a store and a layer of their own, so that no count, query or behaviour meets a particle
that has died. Each row stands still where its particle ended, while its history runs on.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from motes.compiler import INT_MAX, Layout
from motes.engines import ColumnStore, RecordTable
from motes.particles import remains_layout
from motes.scene import Layer, Look, Placement


class Remains:
    """One emitter's lingering trails, oldest first."""

    def __init__(self, segments: int, records: RecordTable) -> None:
        self.segments = segments
        self.layout: Layout = remains_layout(segments)
        self.store = ColumnStore(self.layout, records)
        self.store.record.limit = INT_MAX  # so that the stepper never looks at it

    def __len__(self) -> int:
        return self.store.count

    def place(self, look: Look, placement: Placement, records: RecordTable) -> None:
        """Make the layer anew, beside its emitter's."""
        assert look.trail is not None
        if self.store.records is not records:
            self.store.move(records)
        self._every = look.trail.every
        own = look._replace(glow=None, ribbon=None, erosion=None, heads=False)
        self.layer = Layer(self.store, own, placement)

    def add(self, rows: NDArray[np.int32], step: int, most: int) -> None:
        """Take rows as a kernel output them, in or after this step."""
        store, rows = self.store, rows[-most:, : len(self.layout)]
        self._drop(max(store.count + len(rows) - most, 0))
        store.reserve(len(rows))
        store.record.count += len(rows)
        store.live[:, store.count - len(rows) :] = rows.T
        store.record.step = step

    def advance(self, step: int) -> None:
        """Do for each row what a step does for a particle at rest."""
        store = self.store
        oldest = step - self.segments * self._every - 1
        self._drop(int(np.searchsorted(store.column("died"), oldest, "right")))
        points = store.live[store.index["previous_x"] :]  # then x and y, and then the history
        points[:2] = points[2:4]
        if (step - 1) % self._every == 0:
            points[4:] = points[2:-2]
        store.record.step = step

    def clear(self) -> None:
        self._drop(self.store.count)

    def release(self) -> None:
        self.store.records.release(self.store.slot)

    def _drop(self, count: int) -> None:
        self.store.record.start += count
        self.store.record.count -= count
