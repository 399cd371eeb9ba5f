"""Turn a scene into the words that the shaders read, and into as few draw calls as will do."""

from __future__ import annotations

import array
import ctypes
import itertools
import struct
from typing import NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.images import Sprite
from motes.render._passes import Pass, View, passes_of
from motes.render._texture import texture_of
from motes.render.geometry._instances import instances_of
from motes.render.geometry._quads import INTEGER_FIELDS
from motes.render.gl import _functions as gl
from motes.render.gl._atlas import Atlas
from motes.render.gl._blends import blend_of
from motes.render.gl._shaders import LINE, PassRecord
from motes.scene import Layer, Scene

_RECORD = struct.Struct(f"{len(PassRecord._fields)}f")


class CallState(NamedTuple):
    """The OpenGL state that must stay the same throughout a draw call."""

    variant: str  # the shaders' switches, separated by spaces
    page: int
    source: int
    destination: int


DrawCall = tuple[CallState, int, int, int]
"""One draw call: its first and last passes, and how many instances they have."""


class DrawCalls:
    """The first three parts of a scene's buffer, and its runs of passes that can go together."""

    def __init__(self) -> None:
        self._numbers: dict[CallState, int] = {}
        self._states = array.array("i")  # the number of each pass's
        self._records = bytearray()

    def splice(self, span: slice, passes: list[tuple[CallState, bytes]]) -> None:
        numbers = self._numbers
        new = [numbers.setdefault(state, len(numbers)) for state, _ in passes]
        self._states[span] = array.array("i", new)
        records = b"".join([record for _, record in passes])
        self._records[span.start * _RECORD.size : span.stop * _RECORD.size] = records
        self.passes = len(self._states) + 1
        self.head_words = -(-self.passes * (2 + len(PassRecord._fields)) // LINE) * LINE
        starts = np.zeros(2 * self.passes, np.int32)
        self._starts, self.address = starts.data, address_of(starts)
        self._records_address = address_of(np.frombuffer(self._records, np.uint8))
        self._runs: list[tuple[CallState, int, int]] | None = None

    def runs(self) -> list[tuple[CallState, int, int]]:
        """The state, the first pass and the end of each run of passes that have the same."""
        if self._runs is None:
            states, numbers = list(self._numbers), np.frombuffer(self._states, np.int32)
            changes = (numbers[1:] != numbers[:-1]).nonzero()[0] + 1
            edges = itertools.pairwise([0, *changes.tolist(), len(numbers)])
            self._runs = [(states[self._states[first]], first, end) for first, end in edges]
        return self._runs

    def write_head(self, address: int) -> None:
        """Copy out the first three parts, once a `Collector` has written the first two."""
        ctypes.memmove(address, self.address, 8 * self.passes)
        ctypes.memmove(address + 8 * self.passes, self._records_address, len(self._records))

    def instance_words(self) -> int:
        """The size of the fourth part, once a `Collector` has written it."""
        return self._starts[-1]

    def merged(self) -> list[DrawCall]:
        """The draw calls for what a `Collector` has written."""
        starts = self._starts
        calls: list[DrawCall] = []
        for state, first, end in self.runs():
            if starts[end] > starts[first]:
                if calls and calls[-1][0] == state:  # only empty passes lie between
                    first = calls.pop()[1]
                calls.append((state, first, end - 1, starts[end] - starts[first]))
        return calls


def describe_layer(
    atlas: Atlas, layer: Layer, glare: bool = False
) -> list[tuple[CallState, bytes]]:
    """The state and the `PassRecord` of each pass. It uploads the sprites that are new."""
    passes = []
    for drawing in passes_of(layer):
        drawing = drawing._replace(smooth=True) if glare else drawing
        page, _, *place = atlas.place(texture_of(_with_map(drawing), drawing.smooth))
        blend = blend_of(drawing.blend)
        kind, style = drawing.ribbons + drawing.spans, drawing.style
        record = _RECORD.pack(
            kind, drawing.smooth, *place, *blend.gain, *blend.keep, style.softness, style.frames
        )
        variant = blend.variant + " SPANS_AND_EROSION" * bool(drawing.spans or drawing.erosion)
        destination = blend.destination
        if glare:  # whose alpha is a sum, so a second output says what is kept
            variant += " GLARE"
            destination = gl.SRC1_COLOR if destination == gl.ONE_MINUS_SRC_ALPHA else destination
        passes.append((CallState(variant, page, blend.source, destination), record))
    return passes


_with_maps: WeakKeyDictionary[Sprite, WeakKeyDictionary[Sprite, Sprite]] = WeakKeyDictionary()


def _with_map(drawing: Pass) -> Sprite:
    """The sprite's frames and then those of its map of erosion, which must share their page."""
    if drawing.erosion is None:
        return drawing.sprite
    sprite, map = drawing.sprite, drawing.erosion.map
    known = _with_maps.setdefault(map, WeakKeyDictionary())
    if sprite not in known:
        known[sprite] = Sprite(np.concatenate([sprite.frames, map.frames]))
    return known[sprite]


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
