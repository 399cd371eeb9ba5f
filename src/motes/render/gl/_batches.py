"""Turn a scene into the words that the shaders read, and into as few draw calls as will do."""

from __future__ import annotations

import ctypes
import itertools
import struct
import weakref
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.render._passes import Pass, View, passes_of
from motes.render._texture import texture_of
from motes.render.geometry._instances import instances_of
from motes.render.geometry._quads import INTEGER_FIELDS
from motes.render.gl._atlas import Atlas
from motes.render.gl._blends import blend_of
from motes.render.gl._shaders import LINE, Record
from motes.scene import Layer, Scene

Words = NDArray[np.int32]

_RECORD = struct.Struct(f"{len(Record._fields)}f")


class Setup(NamedTuple):
    """All that must stay the same throughout a draw call."""

    variant: str
    page: int
    source: int
    destination: int


Batch = tuple[Setup, int, int, int]
"""One draw call: its first and last passes, and how many instances they have."""


class _Entry(NamedTuple):
    setup: Setup
    record: bytes


class DrawCalls:
    """The first three parts of a scene's buffer, and its runs of passes that can go together."""

    def __init__(self, entries: list[_Entry]) -> None:
        self.passes = len(entries) + 1
        self.variants = {entry.setup.variant for entry in entries}
        head = bytearray(8 * self.passes) + b"".join([entry.record for entry in entries])
        head += bytes(_RECORD.size)
        self.head = memoryview(head + bytes(-len(head) % (4 * LINE))).cast("i")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.head))
        self._runs: list[tuple[Setup, int, int]] = []
        first = 0
        for setup, run in itertools.groupby([entry.setup for entry in entries]):
            end = first + len(list(run))
            self._runs.append((setup, first, end))
            first = end

    def instance_words(self) -> int:
        """The size of the fourth part, once a `Collector` has written it."""
        return self.head[2 * self.passes - 1]

    def batches(self) -> list[Batch]:
        """The draw calls for what a `Collector` has written."""
        starts = self.head
        batches: list[Batch] = []
        for setup, first, end in self._runs:
            if starts[end] > starts[first]:
                if batches and batches[-1][0] == setup:  # only empty passes lie between
                    first = batches.pop()[1]
                batches.append((setup, first, end - 1, starts[end] - starts[first]))
        return batches


class Planner:
    """Keeps a plan for each scene drawn in one context. It keeps no scene or sprite alive."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._plans: weakref.WeakKeyDictionary[Scene, DrawCalls] = weakref.WeakKeyDictionary()
        self._layers: weakref.WeakKeyDictionary[Layer, list[_Entry]] = weakref.WeakKeyDictionary()

    def plan(self, scene: Scene) -> DrawCalls:
        plan = self._plans.get(scene)
        if plan is None:
            if self._atlas.sweep():
                self._plans.clear()
                self._layers.clear()
            entries = [entry for layer in scene.layers for entry in self._entries(layer)]
            plan = self._plans[scene] = DrawCalls(entries)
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
        )


class Collector(Protocol):
    """Gathers one world's instances. `Instancer` describes the methods."""

    def warm_up(self, scene: Scene) -> None: ...

    def prepare(self, scene: Scene, view: View) -> int: ...

    def write(self, instances: int, starts: int) -> None: ...


def collector_for(scene: Scene) -> Collector:
    if not scene.native:
        return _NumPyCollector()
    from motes.render.compiled._instancer import Instancer

    return Instancer()


class _NumPyCollector:
    def warm_up(self, scene: Scene) -> None:
        """There is nothing to compile."""

    def prepare(self, scene: Scene, view: View) -> int:
        parts = [_words(layer, each, view) for layer in scene.layers for each in passes_of(layer)]
        sizes = [(0, 0), *((len(part), part.size) for part in parts)]
        self._starts = np.cumsum(sizes, axis=0, dtype=np.int32).T.tobytes()
        self._words = np.concatenate(parts, axis=None)
        return len(self._words)

    def write(self, instances: int, starts: int) -> None:
        ctypes.memmove(instances, address_of(self._words), self._words.nbytes)
        ctypes.memmove(starts, self._starts, len(self._starts))


def _words(layer: Layer, drawing: Pass, view: View) -> Words:
    if not layer.rows.count:
        return np.empty(0, np.int32)
    instances = instances_of(layer.rows, drawing, view)
    words = np.empty((len(instances.x), len(instances)), np.int32)
    for column, (name, values) in enumerate(zip(instances._fields, instances, strict=True)):
        (words if name in INTEGER_FIELDS else words.view(np.float32))[:, column] = values
    return words
