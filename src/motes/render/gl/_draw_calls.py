"""Turn a scene into the words that the shaders read, and into as few draw calls as will do."""

from __future__ import annotations

import ctypes
import itertools
import struct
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
from motes.render.gl._shaders import LINE, PassRecord
from motes.scene import Layer, Scene

_RECORD = struct.Struct(f"{len(PassRecord._fields)}f")


class CallState(NamedTuple):
    """The OpenGL state that must stay the same throughout a draw call."""

    variant: str
    page: int
    source: int
    destination: int


DrawCall = tuple[CallState, int, int, int]
"""One draw call: its first and last passes, and how many instances they have."""


class DrawCalls:
    """The first three parts of a scene's buffer, and its runs of passes that can go together."""

    def __init__(self, passes: list[tuple[CallState, bytes]]) -> None:
        self.passes = len(passes) + 1
        self.variants = {state.variant for state, _ in passes}
        head = bytearray(8 * self.passes) + b"".join([record for _, record in passes])
        head += bytes(_RECORD.size)
        self.head = memoryview(head + bytes(-len(head) % (4 * LINE))).cast("i")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.head))
        self._runs: list[tuple[CallState, int, int]] = []
        first = 0
        for state, run in itertools.groupby([state for state, _ in passes]):
            end = first + len(list(run))
            self._runs.append((state, first, end))
            first = end

    def instance_words(self) -> int:
        """The size of the fourth part, once a `Collector` has written it."""
        return self.head[2 * self.passes - 1]

    def merged(self) -> list[DrawCall]:
        """The draw calls for what a `Collector` has written."""
        starts = self.head
        calls: list[DrawCall] = []
        for state, first, end in self._runs:
            if starts[end] > starts[first]:
                if calls and calls[-1][0] == state:  # only empty passes lie between
                    first = calls.pop()[1]
                calls.append((state, first, end - 1, starts[end] - starts[first]))
        return calls


def describe_layer(atlas: Atlas, layer: Layer) -> list[tuple[CallState, bytes]]:
    """The state and the `PassRecord` of each pass. It uploads the sprites that are new."""
    passes = []
    for drawing in passes_of(layer):
        page, _, *place = atlas.place(texture_of(drawing.sprite, drawing.smooth))
        blend = blend_of(drawing.blend)
        record = _RECORD.pack(drawing.ribbons, drawing.smooth, *place, *blend.gain, *blend.keep)
        passes.append((CallState(blend.variant, page, blend.source, blend.destination), record))
    return passes


class Collector(Protocol):
    """A gatherer of one world's instances. `Instancer` describes the methods."""

    def warm_up(self, scene: Scene) -> None: ...

    def prepare(self, scene: Scene, view: View) -> int: ...

    def write(self, instances: int, starts: int) -> None: ...


def collector_for(scene: Scene) -> Collector:
    if not scene.compiled:
        return _NumPyCollector()
    from motes.render.compiled._instancer import Instancer

    return Instancer()


class _NumPyCollector:
    """The collector for scenes that may not generate machine code."""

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


def _words(layer: Layer, drawing: Pass, view: View) -> NDArray[np.int32]:
    if not layer.count:
        return np.empty(0, np.int32)
    instances = instances_of(layer, drawing, view)
    words = np.empty((len(instances.x), len(instances)), np.int32)
    for column, (name, values) in enumerate(zip(instances._fields, instances, strict=True)):
        (words if name in INTEGER_FIELDS else words.view(np.float32))[:, column] = values
    return words
