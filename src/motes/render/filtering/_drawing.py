"""One filtered drawing on pixels in memory, from the scene to the target."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from motes.filters import Filter, cell_size_of
from motes.render._passes import Pass, View
from motes.render._pixels import FLOATS, MOST_FLOAT_PIXELS, Pixels
from motes.render.filtering._arrays import ArrayWorkbench, clip_of
from motes.render.filtering._chain import TRIAL_ZOOMS, apply_filters
from motes.render.filtering._footprint import (
    Footprint,
    LayerPlace,
    mark_tiles,
    new_marks,
    place_layer,
)
from motes.render.filtering._workbench import Stores
from motes.render.geometry._shapes import Box, Instance
from motes.render.grids._painter import rasterize_grid
from motes.render.grids._rules import box_on
from motes.render.reference._rasterizer import rasterize
from motes.scene import Scene, parts_of

if TYPE_CHECKING:
    from motes.render.compiled._rasterizer import CompiledRasterizer
    from motes.render.filtering._marker import CompiledMarker

_MOST_KEPT = 4096 * 2304  # pixels; the images for a larger target are freed after each drawing


class _ThreadStores(threading.local):
    """The images that all worlds share, which last from one drawing to the next."""

    def __init__(self) -> None:
        self.stores: Stores = {}


_kept = _ThreadStores()


def place_on(pixels: Pixels, view: View, filters: Sequence[Filter]) -> tuple[LayerPlace, Stores]:
    origin = -view.offset_x * view.zoom_x, view.origin_y - view.offset_y * view.zoom_y
    place = place_layer(clip_of(pixels), origin, cell_size_of(filters))
    if pixels.words.size > MOST_FLOAT_PIXELS:
        height, width = pixels.words.shape
        raise ValueError(
            f"filters work on at most {MOST_FLOAT_PIXELS:,} pixels, not {width}x{height}"
        )
    return place, _kept.stores if pixels.words.size <= _MOST_KEPT else {}


def mark_grids(scene: Scene, view: View, place: LayerPlace, marks: NDArray[np.uint8]) -> None:
    for grid in scene.grids:
        left, top, right, bottom = (max(int(side // place.tile), 0) for side in box_on(grid, view))
        marks[:, : place.across][top : bottom + 1, left : right + 1] = 1


def draw_with_numpy(
    scene: Scene,
    passes_in: Callable[[Scene, View], Iterable[tuple[Instance, Pass]]],
    view: View,
    filters: Sequence[Filter],
    pixels: Pixels,
) -> None:
    place, stores = place_on(pixels, view, filters)
    layer_view, marks = place.view_from(view), new_marks(place)
    mark_grids(scene, layer_view, place, marks)
    paints: list[Callable[[Pixels], None]] = []
    for part in parts_of(scene):
        if isinstance(part, Scene):
            for instances, drawing in passes_in(part, layer_view):
                mark_tiles(instances, place, marks)
                paints.append(partial(rasterize, instances, drawing))
        else:
            paints.append(partial(rasterize_grid, part, layer_view))
    if footprint := Footprint(place, marks):
        bench = ArrayWorkbench(stores, place, footprint, pixels)
        layer = bench.blank_layer()
        for paint in paints:
            paint(layer.store.pixels(*place.size_at(place.scale)))
        apply_filters(bench, layer, filters, view.zoom_x)


class CompiledFiltering:
    """The counterpart of `draw_with_numpy` in machine code, for one painter."""

    def __init__(self, rasterizer: CompiledRasterizer) -> None:
        from motes.render.filtering._compiled import CompiledWorkbench
        from motes.render.filtering._marker import CompiledMarker

        self._rasterizer, self._workbench = rasterizer, CompiledWorkbench
        self._marker: CompiledMarker = CompiledMarker()

    def draw(
        self,
        scene: Scene,
        view: View,
        threads: int | None,
        filters: Sequence[Filter],
        pixels: Pixels,
    ) -> None:
        place, stores = place_on(pixels, view, filters)
        layer_view, marks = place.view_from(view), new_marks(place)
        self._marker.mark(scene, layer_view, place, marks)
        mark_grids(scene, layer_view, place, marks)
        if footprint := Footprint(place, marks):
            bench = self._workbench(stores, place, footprint, pixels)
            layer = bench.blank_layer()
            canvas = layer.store.pixels(*place.size_at(place.scale))
            self._rasterizer.draw(scene, layer_view, threads, canvas)
            apply_filters(bench, layer, filters, view.zoom_x)

    def warm_up(self, scene: Scene, filters: Sequence[Filter], pixels: Pixels) -> None:
        """The filters are run on an empty footprint, which changes no pixel."""
        self._marker.warm_up(scene)
        self._rasterizer.warm_up(scene, FLOATS)
        place = place_layer(Box(0, 0, 1, 1), (0, 0), cell_size_of(filters))
        corner, stores = pixels._replace(words=pixels.words[:1, :1]), Stores()
        for zoom in TRIAL_ZOOMS:
            bench = self._workbench(stores, place, Footprint(place, new_marks(place)), corner)
            bench.warming = True
            apply_filters(bench, bench.blank_layer(), filters, zoom)
