"""What drawing on any host comes to, once its context is current."""

from __future__ import annotations

import abc
import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from motes.render._camera import Camera
from motes.render._painters import Painter
from motes.render._passes import View
from motes.render._pixels import PixelFormat
from motes.render.gl import _functions as gl
from motes.render.gl._device import Device
from motes.render.gl._draw_calls import Collector, collector_for
from motes.render.gl._framing import Framing
from motes.scene import Scene, parts_of

if TYPE_CHECKING:
    from motes.filters import Filter
    from motes.render.gl._filtering import GLFiltering


class GLPainter(Painter):
    """A painter of targets that are drawn on with OpenGL. A host says how to get at them."""

    _collector: Collector | None = None
    _filtering: GLFiltering | None = None

    def _collector_for(self, scene: Scene) -> Collector:
        self._collector = self._collector or collector_for(scene)
        return self._collector

    @abc.abstractmethod
    def within(self, target: Any, work: Callable[[Device], None]) -> None:
        """Do some work with the target's context current and its framebuffer bound."""

    @abc.abstractmethod
    def framing_of(self, target: Any, viewport: tuple[int, ...], y_up: bool) -> Framing | None:
        """The target's camera."""

    def draw(
        self, scene: Scene, target: Any, fraction: float, camera: Camera | None, threads: int | None
    ) -> None:
        def work(device: Device) -> None:
            framing = self.framing_of(target, device.call.four(gl.VIEWPORT), scene.y_up)
            if framing is not None:
                self._draw_parts(device, scene, framing.view(scene.y_up, fraction, camera), framing)

        self.within(target, work)

    def _draw_parts(
        self,
        device: Device,
        scene: Scene,
        view: View,
        framing: Framing,
        layer: PixelFormat | None = None,
    ) -> None:
        for part in parts_of(scene) if scene.grids else (scene,):
            if not isinstance(part, Scene):
                device.draw_grid(part, view, framing)
            elif part.layers and (room := self._collector_for(part).prepare(part, view)):
                device.draw(part, self._collector_for(part), room, framing, layer)

    def warm_up(self, scene: Scene, target: Any) -> None:
        def work(device: Device) -> None:
            if scene.layers:
                self._collector_for(scene).warm_up(scene)
                device.warm_up(scene)
            if scene.grids:
                device.grid_program()

        self.within(target, work)

    def _filtering_for(self, scene: Scene) -> GLFiltering:
        if self._filtering is None:
            from motes.render.gl._filtering import GLFiltering

            self._filtering = GLFiltering(scene.compiled)
        return self._filtering

    def draw_filtered(
        self,
        scene: Scene,
        target: Any,
        fraction: float,
        camera: Camera | None,
        threads: int | None,
        filters: Sequence[Filter],
    ) -> None:
        def work(device: Device) -> None:
            framing = self.framing_of(target, device.call.four(gl.VIEWPORT), scene.y_up)
            if framing is not None:
                paint = functools.partial(self._draw_parts, device, scene)
                self._filtering_for(scene).draw(
                    device, scene, paint, framing, fraction, camera, filters
                )

        self.within(target, work)

    def warm_up_filtered(self, scene: Scene, target: Any, filters: Sequence[Filter]) -> None:
        filtering = self._filtering_for(scene)
        self.within(target, lambda device: filtering.warm_up(device, scene, filters))
