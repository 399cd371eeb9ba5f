"""The columns of one or more emitters, as another emitter's kernels are to read them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import STORED_AS
from motes.engines import ColumnStore
from motes.particles import Column
from motes.scene import Placement

_ACROSS, _DOWN = ("x", "vx"), ("y", "vy")


class Crowd:
    """One emitter's particles at some moment."""

    def __init__(
        self, store: ColumnStore, frame: Placement, seen_from: Placement, lasting: bool
    ) -> None:
        """Unless it is `lasting`, it is good only until the next kernel runs."""
        self._words = store.live.copy() if lasting else store.live
        self._index, self._record, self.count = store.index, store.record, store.count
        self._frames = None if frame == seen_from else (frame, seen_from)
        self._made_from = store.words, (store.record.start, store.count, frame, seen_from)
        # Handing out the same arrays at each sub-step saves finding their addresses again.
        self._columns: dict[Column, NDArray[Any]] = {}
        self.joined: dict[Column, NDArray[Any]] = {}

    def still_views(self, store: ColumnStore, frame: Placement, seen_from: Placement) -> bool:
        words, rest = self._made_from
        return words is store.words and rest == (store.record.start, store.count, frame, seen_from)

    def column(self, column: Column) -> NDArray[Any]:
        if (values := self._columns.get(column)) is None:
            values = self._find(column)
            if self._frames is None and column.name != "age":
                self._columns[column] = values
        return values

    def _find(self, column: Column) -> NDArray[Any]:
        name, type, default = column
        if name not in self._index and name.startswith("carried_"):
            name = name.replace("carried_", "start_")  # an emitter that carries none
        if name not in self._index:
            name = name.removeprefix("start_")  # an emitter that takes no sub-steps
        if name in self._index:
            values = self._words[self._index[name]].view(STORED_AS[type])
            return values if self._frames is None else _reframed(name, values, *self._frames)
        if name == "age":
            steps = np.int32(self._record.step) - self._words[self._index["born"]]
            offset = self._words[self._index["offset"]].view(np.float32)
            seconds = steps.astype(np.float32) / np.float32(self._record.steps_per_second)
            return np.asarray(seconds + offset)
        return np.full(self.count, default, STORED_AS[type])


def joined_column(crowds: Sequence[Crowd], column: Column) -> NDArray[Any]:
    """It is good until the same column is next asked for."""
    if len(crowds) == 1:
        return crowds[0].column(column)
    if not crowds:
        return np.zeros(0, STORED_AS[column.type])
    joined, count = crowds[0].joined.get(column), sum([crowd.count for crowd in crowds])
    if joined is None or len(joined) != count:
        joined = crowds[0].joined[column] = np.empty(count, STORED_AS[column.type])
    np.concatenate([crowd.column(column) for crowd in crowds], out=joined)
    return joined


def _reframed(name: str, values: Any, frame: Placement, seen_from: Placement) -> NDArray[Any]:
    """From the frame of one playing effect to that of another, or of the world."""
    name = name.removeprefix("start_").removeprefix("carried_")
    if name in (*_ACROSS, *_DOWN):
        axis = name in _DOWN
        shift = frame[2 + axis] - seen_from[2 + axis] if name in ("x", "y") else 0.0
        values = values * np.float32(frame[axis]) + np.float32(shift)
        values /= np.float32(seen_from[axis])
    elif name == "size":
        values = values * np.float32(abs(frame.scale_x / seen_from.scale_x))
    result: NDArray[Any] = values
    return result
