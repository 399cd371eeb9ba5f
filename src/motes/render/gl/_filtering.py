"""One filtered drawing in OpenGL, from the scene to the target."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from motes.filters import Filter, cell_size_of
from motes.render._camera import Camera
from motes.render._glare import GLARE
from motes.render._passes import View, passes_of
from motes.render._pixels import FLOATS, PixelFormat
from motes.render.filtering._bloom import coarseness_of
from motes.render.filtering._chain import apply_filters, lone_bloom, trials_of
from motes.render.filtering._drawing import mark_grids
from motes.render.filtering._footprint import (
    Area,
    Footprint,
    LayerPlace,
    mark_tiles,
    new_marks,
    place_layer,
)
from motes.render.geometry._instances import instances_of
from motes.render.geometry._shapes import Box
from motes.render.gl._device import Device
from motes.render.gl._framing import Framing
from motes.render.gl._textures import FilterObjects, HostState, TextureWorkbench
from motes.scene import Scene


class GLFiltering:
    """What one painter keeps for drawing through filters."""

    def __init__(self, compiled: bool) -> None:
        self._marker = None
        if compiled:
            from motes.render.filtering._marker import CompiledMarker

            self._marker = CompiledMarker()

    def draw(
        self,
        device: Device,
        scene: Scene,
        paint: Callable[[View, Framing, PixelFormat | None], None],
        framing: Framing,
        fraction: float,
        camera: Camera | None,
        filters: Sequence[Filter],
    ) -> None:
        """`paint` draws the scene in the bound framebuffer."""
        host = HostState(device.call)
        width, height = size = host.viewport[2:]
        (x, y), zoom = ((0.0, 0.0), 1.0) if camera is None else (camera.offset, camera.zoom)
        origin = framing.pixel_of(-x * zoom, -y * zoom, width, height)
        zoom, bloom, scale = zoom * framing.scale, lone_bloom(scene, filters), 1
        if bloom is not None:
            paint(framing.view(scene.y_up, fraction, camera), framing, None)
            scale = coarseness_of(bloom, zoom)
        place = place_layer(Box(0, 0, width, height), origin, cell_size_of(filters), scale)
        left, top = np.add((place.left, place.top), origin) - place.origin
        texels = place.size_at(place.scale)
        on_layer = framing.part(size, (left, top), place.scale, texels, scene.y_up)
        if on_layer is None:
            return
        footprint = self._footprint(scene, on_layer, fraction, camera, place)
        if not footprint:
            return
        with host.kept():
            bench = TextureWorkbench(device.call, _objects_of(device), host, place, footprint)
            layer = bench.blank_layer(footprint.within(0))
            bench.draw_on(layer.store, *texels)
            paint(on_layer.view(scene.y_up, fraction, camera), on_layer, GLARE if bloom else FLOATS)
            with device.borrowed:
                apply_filters(bench, layer, filters, zoom, bloom)

    def _footprint(
        self,
        scene: Scene,
        framing: Framing,
        fraction: float,
        camera: Camera | None,
        place: LayerPlace,
    ) -> Footprint:
        marks, (width, height) = new_marks(place), place.size_at(place.scale)
        view = framing.view(scene.y_up, fraction, camera)  # whose origin is the layer's middle
        view = view._replace(offset_x=view.offset_x - width / 2 / view.zoom_x, origin_y=height / 2)
        mark_grids(scene, view, place, marks)
        if not framing.is_plain(width, height):
            marks[:, : place.across] = 1
        elif self._marker is not None:
            self._marker.mark(scene, view, place, marks)
        else:
            for layer in scene.layers:
                for drawing in passes_of(layer) if layer.count else ():
                    mark_tiles(instances_of(layer, drawing, view), place, marks)
        return Footprint(place, marks)

    def warm_up(self, device: Device, scene: Scene, filters: Sequence[Filter]) -> None:
        """The filters are run on an empty footprint, which links shaders and changes no pixel."""
        if self._marker is not None:
            self._marker.warm_up(scene)
        host = HostState(device.call)
        if min(host.viewport[2:]) <= 0:
            return
        bloom = lone_bloom(scene, filters)
        if bloom is not None and scene.layers:
            device.warm_up(scene, GLARE)
        with host.kept(), device.borrowed:
            for zoom, place in trials_of(filters, bloom):
                nothing = Footprint(place, new_marks(place))
                bench = TextureWorkbench(device.call, _objects_of(device), host, place, nothing)
                apply_filters(bench, bench.blank_layer(Area()), filters, zoom, bloom)


def _objects_of(device: Device) -> FilterObjects:
    if device.for_filters is None:
        device.for_filters = FilterObjects()
    return device.for_filters
