"""Draw a whole scene with one native call for each thread."""

from __future__ import annotations

import functools
import itertools
from typing import Any

from numpy.typing import NDArray

from motes.engines import address_of
from motes.render._passes import View
from motes.render._targets import PixelFormat, Pixels
from motes.render.compiled._draw_list import Plan, Planner, painting_recipe
from motes.render.compiled._lazy_kernel import run
from motes.render.compiled._memory import BAND, new_workspace
from motes.render.compiled._threads import Bands, ThreadChooser
from motes.scene import Scene


class NativeRasterizer:
    """One world's plans and workspaces."""

    def __init__(self) -> None:
        self._planners: dict[PixelFormat, Planner] = {}
        self._sharing: dict[tuple[object, ...], tuple[Bands, ThreadChooser]] = {}
        self._workspaces: list[NDArray[Any]] = []

    def _plan(self, scene: Scene, format: PixelFormat) -> Plan:
        if format not in self._planners:
            self._planners[format] = Planner(functools.partial(painting_recipe, format))
        return self._planners[format].plan(scene)

    def warm_up(self, scene: Scene, format: PixelFormat) -> None:
        """Compile every kernel that the scene may come to need."""
        self._plan(scene, format).compile()

    def draw(self, scene: Scene, view: View, threads: int | None, pixels: Pixels) -> None:
        words, format, left, top = pixels
        plan = self._plan(scene, format)
        (height, width), pitch = words.shape, words.strides[0]
        origin = words.ctypes.data - top * pitch - left * 4
        bands, staffing = self._sharing_for(height, width, threads)
        edges = bands.split(height, staffing.threads)
        workspaces = self._workspaces
        workspaces += [new_workspace() for _ in range(len(edges) - 1 - len(workspaces))]
        for workspace, (first, end) in zip(workspaces, itertools.pairwise(edges), strict=False):
            BAND.pack_into(
                *(workspace.data, 0, scene.jobs.address, plan.address, origin, pitch, plan.count),
                *(left, top + first, left + width, top + end, 0, 0, *view),
            )
        staffing.learn(bands.run(lambda number: run(address_of(workspaces[number]))))

    def _sharing_for(
        self, height: int, width: int, threads: int | None
    ) -> tuple[Bands, ThreadChooser]:
        key = height, width, threads
        if key not in self._sharing:
            if len(self._sharing) >= 16:
                self._sharing.clear()
            self._sharing[key] = Bands(), ThreadChooser(threads)
        return self._sharing[key]
