"""Keeps a live emitter's kernels, tables and layer true to its settings as these change."""

from __future__ import annotations

from enum import Flag
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.params import (
    WORDS,
    Declared,
    Sink,
    packed,
    params_of,
    traits_of,
    values_of,
    word_offsets,
)
from motes.particles import (
    FIRST_PARAM_TABLE,
    OPTIONAL,
    Behavior,
    KernelCache,
    KernelSet,
    Settings,
    acting_behaviors,
    array_writer,
    former_labels,
    look_of,
    targets_in,
)
from motes.scene import Layer, Look, Placement
from motes.shapes import TARGETS_TABLE
from motes.simulation._companions import companions_for
from motes.simulation._mirroring import mirrored
from motes.simulation._remains import Remains
from motes.simulation._scheduled import ScheduledEmitter

NO_TABLE = np.zeros(1, np.int32)
_write_placement, _PLACEMENT = array_writer("placement")
_AFFECTS = {name: traits_of(param).affects for name, param in params_of(Settings).items()}


class Change(Flag):
    """The consequences of a changed setting that reach beyond its emitter."""

    NONE = 0
    POSE = 1  # it has a way to travel
    SCENE = 2
    LINKS = 4  # its sub-emitters may be others
    KERNELS = 8


class FittedEmitter(ScheduledEmitter):
    """The part of a `LiveEmitter` that follows from its settings."""

    settings: Settings
    placement: Placement

    # Changes

    def apply(self, name: str, cache: KernelCache) -> Change:
        """Take up a changed setting. If this raises, the caller puts the old value back."""
        self.moves_simply = False
        match _AFFECTS[name]:
            case "pose":
                return Change.POSE
            case "schedule":
                self.schedule.revise()
                self._rescheduled()
            case "scene":
                return Change.SCENE
            case "room":
                self._update_limit()
            case "inputs" | "structure" | "look":
                return self._reload(cache)
        return Change.NONE

    def _reload(self, cache: KernelCache) -> Change:
        kernels, links, layer = self.kernels, self.links, self.layer
        carried_over = self._change_kernels(cache)
        look = look_of(self.settings, self.step_seconds)
        if carried_over or look != self._look or self._lingering() != self._lingers_with:
            self.place(self.placement, look)
        self._load_inputs()
        self._update_limit()
        change = Change.NONE if self.layer is layer else Change.SCENE
        if self.kernels is not kernels:
            change |= Change.KERNELS
        if self.links != links or self.kernels.captured:
            change |= Change.LINKS
        return change

    def _change_kernels(self, cache: KernelCache) -> bool:
        """Returns whether the particles had to move to other columns."""
        store, behaviors = self.store, acting_behaviors(self.settings)
        if packed(self.settings).form is not self.kernels.form:
            kept = self.kernels.kept.difference(OPTIONAL)
            kept |= OPTIONAL.keys() & store.layout.keys() if store.count else set()
            self.kernels = cache.kernels_for(self.settings, kept)
        former = {} if behaviors is self._behaviors else former_labels(self._behaviors, behaviors)
        layout = self.kernels.layout
        if not former and list(layout.items()) == list(store.layout.items()):
            return False
        store.replace(layout, self.kernels.columns.carried_over(store, layout, former))
        return True

    def widen(self, columns: frozenset[str], cache: KernelCache) -> None:
        """Keep further columns from now on. The world's scenes are then out of date."""
        self._take(cache.kernels_for(self.settings, self.kernels.kept | columns))

    def _take(self, kernels: KernelSet) -> None:
        self.kernels, layout = kernels, kernels.layout
        self.store.replace(layout, self.kernels.columns.carried_over(self.store, layout, {}))
        self.place(self.placement)
        self._connect()
        self._update_limit()

    def _load_inputs(self) -> None:
        inputs = packed(self.settings)
        self.links: tuple[Any, ...] = inputs.links
        self._behaviors: tuple[Behavior, ...] = acting_behaviors(self.settings)
        self.store.set_inputs(inputs.words)
        self._tables = [NO_TABLE] * FIRST_PARAM_TABLE + list(inputs.tables)
        self._connect()
        if self.kernels.passes or self.companions:
            before, behaviors = self.companions, (self.values["params"], *self._behaviors)
            self.companions = companions_for(self, behaviors)
            if list(before) != self.companions:
                self.place(self.placement)  # as their lines come with its layer

    def _connect(self) -> None:
        """Give the kernels their tables, the last of which has the outside state that they read."""
        self.targets = targets_in(self.settings) if self.kernels.reads_targets else []
        kernels, outside = self.kernels, self.kernels.outside
        self.feed = None if outside is None else outside.feed(packed(self.settings))
        if self.feed is not None:
            self._tables[FIRST_PARAM_TABLE + kernels.form.size[1] :] = [self.feed.table]
        if kernels.reads_tables:
            self.store.set_tables(self._tables)

    def retrace(self, cache: KernelCache) -> bool:
        """Take kernels that suit the outside state as it is now. False if it keeps the old ones."""
        kept = OPTIONAL.keys() & self.store.layout.keys() if self.store.count else set()
        kernels = cache.kernels_for(self.settings, self.kernels.kept | kept, self.kernels)
        if kernels is self.kernels:
            return False
        self._take(kernels)
        return True

    def sinks(self, owner: Declared, name: str) -> list[Sink] | None:
        """Where a number of its settings, or of an object within them, must go when it changes."""
        affects = traits_of(params_of(owner)[name]).affects
        if affects == "inputs":
            words, inputs = WORDS[type(values_of(owner)[name])], self.store.writable_inputs().data
            offsets = word_offsets(self.settings, self.kernels.form, owner, name)
            return [partial(words.pack_into, inputs, 4 * word) for word in offsets]
        if affects == "schedule" and owner is self.settings:
            return [partial(self._retime, [self.values[name]])]
        if affects == "room":
            return [lambda _: self._update_limit()]
        return [] if affects == "nothing" else None

    @property
    def children(self) -> tuple[Any, ...]:
        """The emitters that it gives birth in, by channel."""
        return (*self.links, *self.kernels.captured)

    # The layer

    def place(self, placement: Placement, look: Look | None = None) -> None:
        """Make the layer anew. The world's scenes are then out of date."""
        self._look: Look = look or self._look
        if self.remains is not None or self.values["trail"] is not None:
            self._fit_remains()  # first, as a new record may move the others
        look, record = self._look, self.store.record
        self.placement = placement
        _write_placement(self.store.ints, _PLACEMENT, *placement)
        if placement.scale_x < 0:
            look = mirrored(look)
        record.trail_every = look.trail.every if look.trail else 1
        if self.remains is not None:
            self.remains.place(look, placement, self.store.records)
        self.layer: Layer = Layer(self.store, look, placement)

    def _lingering(self) -> int:
        """How many segments its trails leave behind."""
        trail = self.values["trail"]
        return trail.segments if trail is not None and trail._lingers else 0

    @property
    def _lingers_with(self) -> int:
        return 0 if self.remains is None else self.remains.segments

    def _fit_remains(self) -> None:
        if (segments := self._lingering()) != self._lingers_with:
            if self.remains is not None:
                self.remains.release()
            self.remains = Remains(segments, self.store.records) if segments else None

    # What kernels read

    def _update_limit(self) -> None:
        self.store.record.limit = min(self.store.room, self.values["capacity"])

    def _set_tables(self, index: int, *tables: NDArray[Any]) -> None:
        self._tables[index : index + len(tables)] = tables
        self.store.set_tables(self._tables)

    def use_targets(self, table: NDArray[np.int32]) -> None:
        if self._tables[TARGETS_TABLE] is not table:
            self._set_tables(TARGETS_TABLE, table)

    def use_tables(self, tables: dict[int, NDArray[Any]]) -> None:
        """Give its kernels these, by number."""
        own, changed = self._tables, False
        for number, table in tables.items():
            own += [NO_TABLE] * (number + 1 - len(own))
            if own[number] is not table:
                own[number], changed = table, True
        if changed:
            self.store.set_tables(own)
