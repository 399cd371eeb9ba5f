"""All the `Targets` that a world uses, in the one table that its kernels read."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from motes.compiler import Type

if TYPE_CHECKING:  # every world has a pool, and most never use it
    from motes.shapes._entries import Entry, Probe
    from motes.shapes._target_table import Words
    from motes.shapes._targets import Targets
    from motes.shapes._tracker import Sighting, Tracker, TrackerState

PoolState = dict["Targets", "TrackerState"]
"""A `TargetPool` at some moment."""


class TargetPool:
    """A tracker for each `Targets` in use, and the table that holds all their blocks and stores."""

    def __init__(self, compiled: bool) -> None:

        self._compiled = compiled  # whether machine code may be generated
        self.table: Words = np.zeros(1, np.int32)
        self.trackers: dict[Targets, Tracker] = {}
        self._spare: set[Targets] = set()  # tracked only in case they are used
        self._sizes: list[tuple[int, int, int]] = []  # what the table is laid out for
        self._parts: list[Words] = []  # what lies in it: each tracker's store, then its block
        self._starts: list[int] = []

    def advance(self, used: Collection[Targets], steps_left: int, or_any: bool) -> None:
        """Read the things and take them through a step, forgetting those that are not used.

        `or_any` is for an engine that cannot tell what a method will use until it does.
        """
        sightings = self._sight(used, or_any)
        self.trackers = {tracker.targets: tracker for tracker in sightings}
        for tracker, sighting in sightings.items():
            tracker.advance(sighting, steps_left)
        self._write()

    def stand(self, used: Collection[Targets], or_any: bool) -> None:
        """Read the things, and show them at rest. Their next step is as it would have been."""
        for tracker, sighting in self._sight(used, or_any).items():
            self.trackers[tracker.targets] = tracker
            tracker.stand(sighting)
        self._write()

    def _sight(self, used: Collection[Targets], or_any: bool) -> dict[Tracker, Sighting]:
        from motes.shapes._targets import ALL_TARGETS
        from motes.shapes._tracker import Tracker

        sightings = {}
        for targets in used:
            tracker = self.trackers.get(targets)
            if tracker is None or targets in self._spare:
                tracker = Tracker(targets, self._compiled)
            sightings[tracker] = tracker.sight()
        self._spare.difference_update(used)
        for targets in list(ALL_TARGETS.values()) if or_any else ():
            if targets not in used:
                tracker = self.trackers.get(targets) or Tracker(targets, self._compiled)
                with suppress(Exception):  # it is raised once a method has used them
                    sightings[tracker] = tracker.sight()
                    self._spare.add(targets)
        return sightings

    def forget(self) -> None:
        """For a step in which nothing reads the things, so that no later one sweeps their moves."""
        if self.trackers:
            self.advance((), 1, or_any=False)

    def keep(self, targets: Collection[Targets]) -> None:
        """These turn out to have been in use all along."""
        self._spare.difference_update(targets)

    def _write(self) -> None:
        trackers = list(self.trackers.values())
        parts = [part for tracker in trackers for part in (tracker.store, tracker.block)]
        sizes = [(each.number, len(each.store), len(each.block)) for each in trackers]
        if sizes != self._sizes:
            self._lay_out(trackers, parts)
            self._sizes = sizes
        for part, written, start in zip(parts, self._parts, self._starts, strict=True):
            if part is not written:
                self.table[start : start + len(part)] = part
        self._parts = parts

    def _lay_out(self, trackers: list[Tracker], parts: list[Words]) -> None:
        end, starts = 2 * max((tracker.number + 1 for tracker in trackers), default=0), []
        for part in parts:
            starts.append(end)
            end += len(part)
        stayed = dict(zip(self._starts, self._parts, strict=True))
        if end > len(self.table):
            self.table, stayed = np.zeros(end + end // 2, np.int32), {}
        self._starts, self._parts = starts, [stayed.get(start, self.table) for start in starts]
        for tracker, store, block in zip(trackers, starts[::2], starts[1::2], strict=True):
            self.table[2 * tracker.number : 2 * tracker.number + 2] = block, store

    # What kernels' reports refer to

    def things_at(self, keys: list[int]) -> list[Any]:
        """The game's object for each key of this step; None for 0."""
        starts, trackers = self._starts[1::2], list(self.trackers.values())
        first, last = (bisect_right(starts, key) - 1 for key in (min(keys), max(keys)))
        if first != last:
            return [self.things_at([key])[0] for key in keys]
        if first < 0 or not trackers[first].targets._is_named:
            return [None] * len(keys)
        things, start = trackers[first].things, starts[first]
        return [things[key - start] for key in keys]

    def entries(self, key: int, probe: Probe) -> list[Entry]:
        """All that a probe entered, of the things that this key is one of."""
        from motes.shapes._entries import all_entries
        from motes.shapes._target_view import TargetView

        targets = list(self.trackers)[bisect_right(self._starts[1::2], key) - 1]
        return all_entries(TargetView(self, targets._number, targets._forms), probe)

    def read(self, table: Any, index: Any, type: Type) -> Any:
        """As a kernel would."""
        word = self.table.take([int(index)], mode="clip")
        return bool(word[0]) if type == "bool" else word.view(_DTYPES[type]).item()

    # Snapshots

    def save(self) -> PoolState:
        return {
            each: self.trackers[each].save() for each in self.trackers if each not in self._spare
        }

    def load(self, state: PoolState) -> None:
        from motes.shapes._tracker import Tracker

        self.trackers, self._spare = (
            {targets: Tracker(targets, self._compiled) for targets in state},
            set(),
        )
        for targets, tracker in self.trackers.items():
            tracker.load(state[targets])
        self._write()


_DTYPES = {"float": np.float32, "int": np.int32}
