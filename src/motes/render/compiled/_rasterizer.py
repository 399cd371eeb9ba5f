"""Draw a whole scene with one call of machine code for each thread."""

from __future__ import annotations

import functools
import itertools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.lowlevel import Bands, ThreadChooser
from motes.render._passes import View
from motes.render._pixels import PixelFormat, Pixels
from motes.render._scene_cache import SceneCache
from motes.render.compiled._draw_list import DrawList, draw_lists, painting_head
from motes.render.compiled._lazy_kernel import run
from motes.render.compiled._memory import BAND, new_workspace
from motes.scene import Scene, parts_of

if TYPE_CHECKING:
    from motes.render.grids._painter import GridRasterizer

_NARROWEST = 16  # pixels; the kernels work on this many side by side


def _painting_lists(format: PixelFormat) -> SceneCache[DrawList]:
    return draw_lists(functools.partial(painting_head, format))


class CompiledRasterizer:
    """One world's draw lists for each pixel format, and its threads' workspaces."""

    def __init__(self) -> None:
        self.lists = functools.cache(_painting_lists)
        self._sharing = functools.lru_cache(16)(lambda size, most: (Bands(), ThreadChooser(most)))
        self._workspaces: list[NDArray[Any]] = []

    def warm_up(self, scene: Scene, format: PixelFormat) -> None:
        """Compile every kernel that the scene may come to need."""
        self.lists(format).get(scene).compile()
        for grid in scene.grids:
            self._grids.warm_up(grid, format)

    @functools.cached_property
    def _grids(self) -> GridRasterizer:
        from motes.render.grids._painter import GridRasterizer

        return GridRasterizer()

    def draw(self, scene: Scene, view: View, threads: int | None, pixels: Pixels) -> None:
        for part in parts_of(scene) if scene.grids else (scene,):
            draw: Any = self._draw_layers if isinstance(part, Scene) else self._grids.draw
            draw(part, view, threads, pixels)

    def _draw_layers(self, scene: Scene, view: View, threads: int | None, pixels: Pixels) -> None:
        words, format, left, top = pixels
        (height, width), pitch = words.shape, words.strides[0]
        if width < _NARROWEST:
            wider = np.ascontiguousarray(np.pad(words, ((0, 0), (0, _NARROWEST - width))))
            self._draw_layers(scene, view, threads, pixels._replace(words=wider))
            words[:] = wider[:, :width]
            return
        passes = self.lists(format).get(scene)
        corner = address_of(words) if pitch == 4 * width else words.ctypes.data
        origin = corner - top * pitch - left * 4
        bands, chooser = self._sharing(words.shape, threads)
        edges = bands.split(height, chooser.threads)
        workspaces = self._workspaces
        while len(workspaces) < len(edges) - 1:
            workspaces.append(new_workspace())
        for workspace, (first, end) in zip(workspaces, itertools.pairwise(edges), strict=False):
            BAND.pack_into(
                *(workspace.data, 0, scene.address, passes.address, origin, pitch, passes.count),
                *(left, top + first, left + width, top + end, 0, 0, *view),
            )
        chooser.learn(bands.run(lambda number: run(address_of(workspaces[number]))))
