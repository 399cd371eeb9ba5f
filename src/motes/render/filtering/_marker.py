"""Find the tiles that a scene's particles touch, before any of them is painted."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.lowlevel import FLOAT, I8, LANES, POINTER, SIZE, VOID, Function
from motes.render._passes import Pass, View
from motes.render.compiled._draw_list import PassHead, draw_lists, pack_head
from motes.render.compiled._lazy_kernel import kernel, run
from motes.render.compiled._memory import BAND, Chunk, instance_arrays, new_workspace
from motes.render.filtering._footprint import LayerPlace, tiles_under
from motes.render.geometry._shapes import Box, instance_type
from motes.scene import Scene


def marker(ribbons: bool, spans: bool) -> Function:
    """A painter whose pixels are the marks of tiles, a byte each. The band's right is in texels."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, _, count, _ = code.arguments
    kind = instance_type(ribbons, spans)
    instances, chunk = instance_arrays(band, kind._fields), Chunk(band, count)
    marks, pitch = BAND.read(band, "pixels", "pitch")
    clip = Box(*(side.to(FLOAT).spread() for side in BAND.read(band, *Box._fields)))
    stride = pitch.to(BAND.get(band, "right").type)
    tile = clip.right / (stride - 1).to(FLOAT)
    with chunk.prepare() as index:
        instance = kind(*(instances.get(name, index, LANES) for name in kind._fields))
        box, shown = tiles_under(instance, clip, tile)
        first, wide, high = box.top * stride + box.left, box.right - box.left, box.bottom - box.top
        kept = {"first": first, "wide": wide, "down": high * stride, "more": (wide | high) >> 1}
        chunk.keep(shown, kept)

    mark = code.constant(I8, 1)
    with chunk.each_shown() as each:
        start, wide, down = marks.at(each["first"]), each["wide"], each["down"]
        for row in (start, start.at(down)):  # most touch no tile but those of their corners
            row.store(mark)
            row.at(wide).store(mark)
        with code.when(each["more"] != 0, rarely=True):
            offset = code.variable(down.type)
            with code.repeat(lambda: offset.get() <= down):
                with code.loop(0, wide + 1) as column:
                    start.at(offset.get() + column).store(mark)
                offset.add(stride)
    return code


def _marking_head(drawing: Pass, layout: dict[str, int]) -> PassHead:
    mark = kernel(marker, drawing.ribbons, drawing.spans)
    return pack_head(drawing, layout, {"walk": mark, "sample": mark})


class CompiledMarker:
    """The compiled counterpart of `mark_tiles`, for all the passes of a scene at once."""

    def __init__(self) -> None:
        self._lists, self._workspace = draw_lists(_marking_head), new_workspace()

    def warm_up(self, scene: Scene) -> None:
        self._lists.get(scene).compile()

    def mark(self, scene: Scene, view: View, place: LayerPlace, marks: NDArray[np.uint8]) -> None:
        passes = self._lists.get(scene)
        BAND.pack_into(
            *(self._workspace.data, 0, scene.address, passes.address),
            *(address_of(marks), place.across + 1, passes.count),
            *(0, 0, *place.size_at(place.scale), 0, 0, *view),
        )
        run(address_of(self._workspace))
