"""Turn a scene into the words that the shaders read, and into as few draw calls as will do."""

from __future__ import annotations

import functools
import itertools
import struct
import weakref
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes._scene import Layer, Scene
from motes.compiler._rows import address_of
from motes.render._instances import instances_of
from motes.render._passes import Pass, View, passes_of
from motes.render._quads import INTEGER_FIELDS, Quad
from motes.render._ribbons import Segment
from motes.render._texture import texture_of
from motes.render.gl._atlas import Atlas
from motes.render.gl._blends import blend_of
from motes.render.gl._shaders import Record

if TYPE_CHECKING:
    from motes.render.native._instancer import Instancer

Words = NDArray[np.int32]

_RECORD = struct.Struct(f"{len(Record._fields)}f")


class Setup(NamedTuple):
    """All that must stay the same throughout a draw call."""

    variant: str
    page: int
    source: int
    destination: int


class Batch(NamedTuple):
    """One draw call, of the passes numbered from `first` to `last`."""

    setup: Setup
    first: int
    last: int
    instances: int


class _Entry(NamedTuple):
    setup: Setup
    record: bytes
    instance_words: int


class Plan:
    """The first three parts of a scene's buffer, and its runs of passes that can go together."""

    def __init__(self, entries: list[_Entry]) -> None:
        self.passes = len(entries)
        self.variants = {entry.setup.variant for entry in entries}
        head = bytearray(8 * self.passes) + b"".join([entry.record for entry in entries])
        self.head = np.frombuffer(head, np.int32)
        self.address = address_of(self.head)
        self._starts = self.head[: 2 * self.passes].reshape(2, -1)
        self._sizes = np.ones((2, self.passes), np.int32)
        self._sizes[1] = [entry.instance_words for entry in entries]
        self._runs: list[tuple[Setup, int, int]] = []
        first = 0
        for setup, run in itertools.groupby([entry.setup for entry in entries]):
            end = first + len(list(run))
            self._runs.append((setup, first, end))
            first = end

    def batches(self, counts: Words) -> list[Batch]:
        """Bring `head` up to date with how many instances each pass has now."""
        np.add.accumulate((self._sizes * counts)[:, :-1], axis=1, out=self._starts[:, 1:])
        each, batches = counts.tolist(), list[Batch]()
        for setup, first, end in self._runs:
            if instances := sum(each[first:end]):
                if batches and batches[-1].setup == setup:  # only empty passes lie between
                    _, first, _, earlier = batches.pop()
                    instances += earlier
                batches.append(Batch(setup, first, end - 1, instances))
        return batches


class Planner:
    """Keeps a plan for each scene drawn in one context. It keeps no scene or sprite alive."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._plans: weakref.WeakKeyDictionary[Scene, Plan] = weakref.WeakKeyDictionary()
        self._layers: weakref.WeakKeyDictionary[Layer, list[_Entry]] = weakref.WeakKeyDictionary()

    def plan(self, scene: Scene) -> Plan:
        plan = self._plans.get(scene)
        if plan is None:
            if self._atlas.sweep():
                self._plans.clear()
                self._layers.clear()
            entries = [entry for layer in scene.layers for entry in self._entries(layer)]
            plan = self._plans[scene] = Plan(entries)
        return plan

    def _entries(self, layer: Layer) -> list[_Entry]:
        entries = self._layers.get(layer)
        if entries is None:
            entries = self._layers[layer] = [self._entry(drawing) for drawing in passes_of(layer)]
        return entries

    def _entry(self, drawing: Pass) -> _Entry:
        page, _, *place = self._atlas.place(texture_of(drawing.sprite, drawing.smooth))
        blend = blend_of(drawing.blend)
        return _Entry(
            Setup(blend.variant, page, blend.source, blend.destination),
            _RECORD.pack(drawing.ribbons, drawing.smooth, *place, *blend.gain, *blend.keep),
            len((Segment if drawing.ribbons else Quad)._fields),
        )


class Collector:
    """Gathers one world's instances, with native code if its scenes allow that."""

    @functools.cached_property
    def _instancer(self) -> Instancer:
        from motes.render.native._instancer import Instancer

        return Instancer()

    def collect(self, scene: Scene, view: View) -> tuple[Words, Words]:
        """As `Instancer.collect`: all the instances as raw words, and how many each pass has."""
        if scene.native:
            return self._instancer.collect(scene, view)
        parts = [_words(layer, each, view) for layer in scene.layers for each in passes_of(layer)]
        return np.concatenate(parts, axis=None), np.array([len(part) for part in parts], np.int32)

    def warm_up(self, scene: Scene) -> None:
        if scene.native:
            self._instancer.warm_up(scene)


def _words(layer: Layer, drawing: Pass, view: View) -> Words:
    if not layer.rows.count:
        return np.empty(0, np.int32)
    instances = instances_of(layer.rows, drawing, view)
    words = np.empty((len(instances.x), len(instances)), np.int32)
    for column, (name, values) in enumerate(zip(instances._fields, instances, strict=True)):
        (words if name in INTEGER_FIELDS else words.view(np.float32))[:, column] = values
    return words
