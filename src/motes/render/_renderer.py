"""Hand each scene to the painter for its target."""

from __future__ import annotations

from typing import Any

import numpy as np

from motes.render._camera import Camera
from motes.render._painters import Painter
from motes.render._passes import passes_of
from motes.render._pixels import CANVAS, PixelFormat, Pixels
from motes.render._texture import texture_of
from motes.render.hosts import new_painter
from motes.scene import Scene

_USUAL_FORMATS = CANVAS, PixelFormat((2, 1, 0, 3), "opaque")  # the second is a window's


class Renderer:
    """One world's painters, which keep whatever makes the next drawing quick."""

    def __init__(self) -> None:
        self._painters: dict[type, Painter] = {}

    def draw(
        self,
        scene: Scene,
        target: Any,
        fraction: float = 1.0,
        camera: Camera | None = None,
        threads: int | None = None,
        filters: Any = (),
    ) -> None:
        """Draw the moment `fraction` of the way from the last step but one to the last."""
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a motes.Camera or None, not {camera!r}")
        painter = self._painters.get(type(target)) or self.painter_for(target)
        if filters != () and (filters := _checked(filters)):
            painter.draw_filtered(scene, target, fraction, camera, threads, filters)
        else:
            painter.draw(scene, target, fraction, camera, threads)

    def warm_up(self, scene: Scene, target: Any = None, filters: Any = ()) -> None:
        """Compile and cache what the scene needs. With no target, prepare for the usual ones."""
        filters = _checked(filters)
        if scene.compiled:
            from motes.render.compiled._first_draw import stop_guessing

            stop_guessing()
        if target is not None:
            self.painter_for(target).warm_up(scene, target)
            if filters:
                self.painter_for(target).warm_up_filtered(scene, target, filters)
        elif scene.compiled:
            from motes.render.compiled._rasterizer import CompiledRasterizer

            for format in _USUAL_FORMATS:  # kernels and textures are shared by all painters
                CompiledRasterizer().warm_up(scene, format)
                if filters:
                    from motes.render.filtering._compiled import CompiledFiltering

                    pixels = Pixels(np.zeros((1, 1), np.int32), format)
                    CompiledFiltering(CompiledRasterizer()).warm_up(scene, filters, pixels)
        for layer in scene.layers:
            for drawing in passes_of(layer):
                texture_of(drawing.sprite, drawing.smooth)

    def painter_for(self, target: object) -> Painter:
        if type(target) not in self._painters:
            self._painters[type(target)] = new_painter(target)
        return self._painters[type(target)]


def _checked(filters: Any) -> tuple[Any, ...]:
    if filters == ():
        return ()
    from motes.filters import as_filters

    return as_filters(filters)
