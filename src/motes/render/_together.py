"""Filter, as one picture, whatever some function draws: the particles of several worlds, say."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from motes.render._camera import Camera
from motes.render._canvas import Canvas, target_pixels
from motes.render._passes import view_of

if TYPE_CHECKING:
    from motes.filters import Filter


def filter_together(
    draw: Callable[[Canvas, Camera], None],
    canvas: Canvas,
    camera: Camera,
    filters: Sequence[Filter],
    *,
    y_up: bool,
    compiled: bool,
) -> None:
    """`draw` is given the layer as a float canvas, and the camera for that."""
    from motes.filters import cell_size_of
    from motes.render.filtering._arrays import ArrayWorkbench
    from motes.render.filtering._chain import apply_filters
    from motes.render.filtering._drawing import place_on
    from motes.render.filtering._footprint import Footprint, new_marks

    pixels, view = target_pixels(canvas), view_of(y_up, canvas.height, 1, camera)
    stores, place = place_on(pixels, view, cell_size_of(filters))
    (width, height), on_layer = place.size_at(place.scale), place.view_from(view)
    workbench = ArrayWorkbench
    if compiled:
        from motes.render.filtering._compiled import CompiledWorkbench as workbench
    marks = new_marks(place)
    marks[:, : place.across] = 1
    bench = workbench(stores, place, pixels)
    bench.footprint = Footprint(place, marks)
    layer = bench.blank_layer(place.whole)
    offset = on_layer.offset_x, on_layer.offset_y - y_up * height / on_layer.zoom_x
    drawn = Canvas(width, height, hdr=True)
    draw(drawn, Camera(offset, on_layer.zoom_x))
    layer.store.area(0, 0, width, height)[:] = drawn.buffer.transpose(2, 0, 1)
    apply_filters(bench, layer, filters, camera.zoom)
