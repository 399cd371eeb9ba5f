"""Choose the way to draw a scene on a target."""

from __future__ import annotations

import functools
import itertools
from typing import TYPE_CHECKING, Any

from motes.render._camera import Camera
from motes.render._canvas import Canvas
from motes.render._passes import View, passes_of, view_of
from motes.render._targets import (
    CANVAS,
    PixelFormat,
    edit_pixels,
    format_of,
    height_of,
    is_surface,
)
from motes.render._texture import texture_of
from motes.render.geometry._instances import concatenate, instances_of
from motes.scene import Scene

if TYPE_CHECKING:
    from motes.render.blit._blits import Blitter
    from motes.render.compiled._rasterizer import NativeRasterizer

_USUAL_WINDOW = PixelFormat((2, 1, 0, 3), "opaque")


class Renderer:
    """Draws one world's scenes, and keeps whatever makes the next drawing quick."""

    def __init__(self) -> None:
        self._painters: dict[type, Any] = {}

    @functools.cached_property
    def _native(self) -> NativeRasterizer:
        from motes.render.compiled._rasterizer import NativeRasterizer

        return NativeRasterizer()

    @functools.cached_property
    def _blitter(self) -> Blitter:
        from motes.render.blit._blits import Blitter

        return Blitter()

    def draw(
        self,
        scene: Scene,
        target: Any,
        fraction: float = 1.0,
        camera: Camera | None = None,
        threads: int | None = None,
    ) -> None:
        """Draw the moment `fraction` of the way from the last step but one to the last."""
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a motes.Camera or None, not {camera!r}")
        if not (isinstance(target, Canvas) or is_surface(target)):
            self._painter_for(target).draw(scene, target, fraction, camera)
            return
        view = view_of(scene.y_up, height_of(target), fraction, camera)
        if scene.native:
            edit_pixels(target, functools.partial(self._native.draw, scene, view, threads))
        else:
            self._draw_without_kernels(scene, target, view)

    def _draw_without_kernels(self, scene: Scene, target: Any, view: View) -> None:
        from motes.render.reference._rasterizer import rasterize

        blits = not isinstance(target, Canvas)
        # NumPy costs much for each call, so neighbouring passes that look alike go together.
        passes = (
            (layer.rows, each)
            for layer in scene.layers
            if layer.rows.count
            for each in passes_of(layer)
        )
        for _, alike in itertools.groupby(passes, lambda pair: pair[1].appearance):
            group = list(alike)
            drawing = group[0][1]
            instances = concatenate([instances_of(*pair, view, snap=blits) for pair in group])
            if not (blits and self._blitter.draw(instances, drawing, target)):
                edit_pixels(target, functools.partial(rasterize, instances, drawing))

    def warm_up(self, scene: Scene, target: Any = None) -> None:
        """Compile and cache what the scene needs. With no target, prepare for the usual ones."""
        if not (target is None or isinstance(target, Canvas) or is_surface(target)):
            self._painter_for(target).warm_up(scene, target)
        elif scene.native:
            for format in (CANVAS, _USUAL_WINDOW) if target is None else (format_of(target),):
                self._native.warm_up(scene, format)
        for layer in scene.layers:
            for drawing in passes_of(layer):
                texture_of(drawing.sprite, drawing.smooth)

    def _painter_for(self, target: object) -> Any:
        if type(target) not in self._painters:
            from motes.render.gl._hosts import painter_for

            painter = painter_for(target)
            if painter is None:
                raise TypeError(
                    "the target must be a motes.Canvas, a pygame Surface, a pyglet or arcade"
                    f" window, or a ModernGL context or framebuffer, not {type(target).__name__}"
                )
            self._painters[type(target)] = painter
        return self._painters[type(target)]
