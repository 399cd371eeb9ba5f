"""Describe a scene to the kernels, as a list of `PASS` records."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from motes.engines import address_of
from motes.render._passes import Pass, passes_of
from motes.render._pixels import PixelFormat
from motes.render._scene_cache import SceneCache
from motes.render.compiled._driver import driver
from motes.render.compiled._lazy_kernel import LazyKernel, kernel
from motes.render.compiled._memory import CHUNK, PASS, PASS_TAIL
from motes.render.compiled._painter_choices import painters_for
from motes.render.compiled._producers import column_numbers, quad_producer, ribbon_producer
from motes.render.geometry._instances import columns_read
from motes.render.geometry._ribbons import EXTRA_SEGMENTS
from motes.render.geometry._shapes import instance_type
from motes.render.geometry._spans import SPANS_PER_ROW
from motes.scene import Layer, Look


class PassHead(NamedTuple):
    """The part of a `PASS` that depends on neither the layer's slot nor its placement."""

    packed: bytes
    kernels: list[LazyKernel]  # all that it may call
    keep_alive: object


def pack_head(
    drawing: Pass,
    layout: dict[str, int],
    painters: dict[str, LazyKernel],
    owner: object = None,
    **fields: Any,
) -> PassHead:
    """Add the producer and its columns to the other fields of a `PASS`, numbers or arrays.

    `owner` holds any memory that the arrays point to.
    """
    kernels = {**painters, "produce": _producer_for(drawing, layout)}
    per_chunk, numbers = CHUNK, column_numbers(layout)
    if drawing.spans:
        per_chunk //= SPANS_PER_ROW
    elif drawing.ribbons:
        segments = drawing.style.segments
        per_chunk //= segments + EXTRA_SEGMENTS
        if not per_chunk:
            raise ValueError(f"a trail has at most {CHUNK - EXTRA_SEGMENTS} segments: {segments}")
        numbers += [layout[f"trail_{axis}{k}"] for k in range(segments + 1) for axis in "xy"]
    fields["columns"] = np.array(numbers, np.int32)
    arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    record = PASS.pack(
        **{name: each.cell for name, each in kernels.items()},
        **(fields | {name: address_of(array) for name, array in arrays.items()}),
        newest_first=drawing.newest_first,
        rows_per_chunk=per_chunk,
        instance_words=len(instance_type(drawing.ribbons, drawing.spans)._fields),
    )
    return PassHead(record[: PASS.offset("slot")], list(kernels.values()), (arrays, owner))


def _producer_for(drawing: Pass, layout: dict[str, int]) -> LazyKernel:
    names = columns_read(layout, drawing.ribbons, drawing.spans)
    if drawing.spans:
        from motes.render.compiled._span_producer import span_producer

        return kernel(span_producer, names)
    write = ribbon_producer if drawing.ribbons else quad_producer
    structure = drawing.fades_out, drawing.newest_first, *([True] if drawing.pivots else [])
    produce = kernel(write, names, *structure)
    if "erosion" not in names:
        produce.stand_in = kernel(write, None, *structure)
    return produce


def painting_head(format: PixelFormat, drawing: Pass, layout: dict[str, int]) -> PassHead:
    painters, owner, fields = painters_for(drawing, format, "previous_size" in layout)
    return pack_head(drawing, layout, painters, owner, **fields)


class DrawList:
    """A scene as an array of `PASS` records. It keeps no scene, layer or particle alive."""

    def __init__(self) -> None:
        self._heads: list[PassHead] = []
        self._records = bytearray()
        self.address = self.count = 0

    def splice(self, span: slice, passes: list[tuple[PassHead, bytes]]) -> None:
        self._heads[span] = [head for head, _ in passes]
        records = b"".join([record for _, record in passes])
        self._records[span.start * PASS.size : span.stop * PASS.size] = records
        self.address = address_of(np.frombuffer(self._records, np.uint8))
        self.count = len(self._heads)

    def kernels(self) -> set[LazyKernel]:
        """All that drawing it may come to need."""
        return {kernel(driver), *(each for head in self._heads for each in head.kernels)}

    def compile(self) -> None:
        for each in self.kernels():
            each.compile()


def draw_lists(head_for: Callable[[Pass, dict[str, int]], PassHead]) -> SceneCache[DrawList]:
    """A cache of draw lists, in which layers that look the same share their heads."""
    heads: dict[tuple[Look, tuple[str, ...]], list[PassHead]] = {}

    def describe(layer: Layer) -> list[tuple[PassHead, bytes]]:
        key, passes = (layer.look, tuple(layer.columns)), passes_of(layer)
        if key not in heads:
            if len(heads) >= 64:  # their layers keep those that are still in use
                heads.clear()
            heads[key] = [head_for(drawing, layer.columns) for drawing in passes]
        return [
            (head, head.packed + PASS_TAIL.pack(layer.slot, *drawing.style))
            for head, drawing in zip(heads[key], passes, strict=True)
        ]

    return SceneCache(describe, DrawList)
