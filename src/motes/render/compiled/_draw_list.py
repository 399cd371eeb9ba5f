"""Describe a scene to the kernels, as a list of `PASS` records."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.render._passes import Pass, passes_of
from motes.render._pixels import RGBA, PixelFormat
from motes.render._scene_cache import SceneCache
from motes.render._texture import Texture, texture_of
from motes.render.compiled._aligned_painter import square_painter, tile_painter
from motes.render.compiled._aligned_tiles import Stamps
from motes.render.compiled._blocks import PaintMode
from motes.render.compiled._coverage import walker
from motes.render.compiled._driver import driver
from motes.render.compiled._lazy_kernel import LazyKernel, kernel
from motes.render.compiled._memory import CHUNK, PASS, PASS_TAIL
from motes.render.compiled._producers import quad_producer, ribbon_producer
from motes.render.compiled._sampler import sampled_texels, sampler
from motes.render.geometry._instances import columns_read
from motes.render.geometry._ribbons import EXTRA_SEGMENTS
from motes.scene import Layer, Look

_Forms = tuple[NDArray[np.uint8], dict[tuple[int, ...], Stamps]]
_forms: weakref.WeakKeyDictionary[Texture, _Forms] = weakref.WeakKeyDictionary()


def _forms_of(texture: Texture, format: PixelFormat) -> tuple[NDArray[np.uint8], Stamps]:
    """The texture as the sampler reads it, and as tiles in the target's order of channels."""
    texels, tiles = _forms.get(texture) or _forms.setdefault(texture, (sampled_texels(texture), {}))
    order = RGBA if texture.white else format.order
    if order not in tiles:
        tiles[order] = Stamps(texture, format.channels)
    return texels, tiles[order]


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
    names = columns_read(layout, drawing.ribbons)
    write = ribbon_producer if drawing.ribbons else quad_producer
    kernels = {**painters, "produce": kernel(write, names, drawing.fades_out, drawing.newest_first)}
    per_chunk = CHUNK
    if drawing.ribbons:
        segments = drawing.style.segments
        per_chunk //= segments + EXTRA_SEGMENTS
        if not per_chunk:
            raise ValueError(f"a trail has at most {CHUNK - EXTRA_SEGMENTS} segments: {segments}")
        names += tuple(f"trail_{axis}{k}" for k in range(segments + 1) for axis in "xy")
    fields["columns"] = np.array([layout[name] for name in names], np.int32)
    arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    record = PASS.pack(
        **{name: each.cell for name, each in kernels.items()},
        **(fields | {name: address_of(array) for name, array in arrays.items()}),
        newest_first=drawing.newest_first,
        rows_per_chunk=per_chunk,
    )
    return PassHead(record[: PASS.offset("slot")], list(kernels.values()), (arrays, owner))


def painting_head(format: PixelFormat, drawing: Pass, layout: dict[str, int]) -> PassHead:
    texture = texture_of(drawing.sprite, drawing.smooth)
    texels, stamps = _forms_of(texture, format)
    if format.alpha == "opaque" and drawing.blend != "multiply":  # the same code serves both
        format = format._replace(alpha="premultiplied")
    mode = PaintMode(drawing.blend, format, texture.white)
    painters = {
        "walk": kernel(walker, drawing.ribbons, drawing.smooth, drawing.fades_out),
        "sample": kernel(sampler, mode),
    }
    stamped = drawing.fades_out and not drawing.ribbons
    if stamped:
        animated = len(texels) > 1
        painters["stamp_square"] = kernel(square_painter, mode, drawing.smooth, animated)
        painters["stamp_tiles"] = kernel(tile_painter, mode, drawing.smooth)
    return pack_head(
        drawing,
        layout,
        painters,
        stamps,
        stamps=stamps.directory,
        texels=texels,
        across=texture.across,
        down=texture.down,
        frame_texels=texels[0].size // 4,
        texels_per_row=texels.shape[2],
        sprite_width=drawing.sprite.width,
        sprite_height=drawing.sprite.height,
        stamp_count=stamps.count if stamped else 0,
    )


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
