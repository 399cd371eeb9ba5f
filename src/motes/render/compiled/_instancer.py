"""Write a whole scene's quads and segments into one buffer, for a renderer that has a GPU."""

from __future__ import annotations

import ctypes

from motes.render._passes import Pass, View
from motes.render.compiled._draw_list import PassHead, draw_lists, pack_head
from motes.render.compiled._instances import SPILL, measurer, recorder, tallier
from motes.render.compiled._lazy_kernel import kernel, run
from motes.render.compiled._memory import BAND, new_workspace
from motes.render.geometry._shapes import instance_type
from motes.scene import Scene


def _recording_head(drawing: Pass, layout: dict[str, int]) -> PassHead:
    record = kernel(recorder, instance_type(drawing.ribbons, drawing.spans)._fields)
    return pack_head(drawing, layout, {"walk": record, "sample": record})


class Instancer:
    """The compiled counterpart of `instances_of`, for all the passes of a scene at once."""

    def __init__(self) -> None:
        self._lists = draw_lists(_recording_head)
        self._workspace = new_workspace().data
        self._band = ctypes.addressof(ctypes.c_char.from_buffer(self._workspace))
        self._pixels = ctypes.c_void_p.from_buffer(self._workspace, BAND.offset("pixels"))
        self._measure, self._tally = kernel(measurer), kernel(tallier)

    def warm_up(self, scene: Scene) -> None:
        self._lists.get(scene).compile()
        self._measure.compile()
        self._tally.compile()

    def prepare(self, scene: Scene, view: View) -> int:
        """The words of room that `write` will need, or 0 if the scene has no particles."""
        passes = self._lists.get(scene)
        BAND.pack_into(
            *(self._workspace, 0, scene.address, passes.address, 0, 0, passes.count),
            *(0, 0, 0, 0, 0, 0, *view),
        )
        most: int | None = self._measure.function()(self._band)
        return most + SPILL if most else 0

    def write(self, instances: int, starts: int) -> None:
        """Write the prepared scene at the first address, which is never read from.

        At the second are two rows of words that begin with 0. After each pass they get how many
        instances, and how many words, there are so far.
        """
        self._pixels.value = instances
        run(self._band)
        self._pixels.value = starts
        self._tally.function()(self._band)
