"""Write a whole scene's quads and segments into one buffer, for a renderer that has a GPU."""

from __future__ import annotations

import ctypes

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.render._passes import Pass, View
from motes.render.compiled._draw_list import Planner, Recipe, recipe_for
from motes.render.compiled._instances import SPILL, measurer, recorder, tallier
from motes.render.compiled._lazy_kernel import kernel, run
from motes.render.compiled._memory import BAND, new_workspace
from motes.render.geometry._quads import Quad
from motes.render.geometry._ribbons import Segment
from motes.scene import Scene


def _recording_recipe(drawing: Pass, layout: dict[str, int]) -> Recipe:
    record = kernel(recorder, (Segment if drawing.ribbons else Quad)._fields)
    return recipe_for(drawing, layout, {"walk": record, "sample": record}, {})


class Instancer:
    """The native counterpart of `instances_of`, for all the passes of a scene at once."""

    def __init__(self) -> None:
        self._planner = Planner(_recording_recipe)
        self._workspace = new_workspace().data
        self._band = ctypes.addressof(ctypes.c_char.from_buffer(self._workspace))
        self._pixels = ctypes.c_void_p.from_buffer(self._workspace, BAND.offset("pixels"))
        self._measure, self._tally = kernel(measurer).compile(), kernel(tallier).compile()

    def warm_up(self, scene: Scene) -> None:
        self._planner.plan(scene).compile()

    def prepare(self, scene: Scene, view: View) -> int:
        """The words of room that `write` will need, or 0 if the scene has no particles."""
        plan = self._planner.plan(scene)
        BAND.pack_into(
            *(self._workspace, 0, scene.jobs.address, plan.address, 0, 0, plan.count),
            *(0, 0, 0, 0, 0, 0, *view),
        )
        most: int | None = self._measure(self._band)
        return most + SPILL if most else 0

    def write(self, instances: int, starts: int) -> None:
        """Write the prepared scene at the first address, which is never read from.

        At the second are two rows of words that begin with 0. After each pass they get how many
        instances, and how many words, there are so far.
        """
        self._pixels.value = instances
        run(self._band)
        self._pixels.value = starts
        self._tally(self._band)

    def collect(self, scene: Scene, view: View) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The instances as an array of raw words, and how many each pass has."""
        words = np.empty(self.prepare(scene, view), np.int32)
        starts = np.zeros((2, self._planner.plan(scene).count + 1), np.int32)
        self.write(address_of(words), address_of(starts))
        return words[: starts[1, -1]], np.diff(starts[0])
