"""One filtered drawing on pixels in memory, from the scene to the target."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from motes.filters import Bloom, Filter, cell_size_of
from motes.render._glare import GLARE
from motes.render._passes import Pass, View
from motes.render._pixels import MOST_FLOAT_PIXELS, Pixels
from motes.render.filtering._arrays import ArrayWorkbench, clip_of
from motes.render.filtering._bloom import coarseness_of
from motes.render.filtering._chain import apply_filters, lone_bloom
from motes.render.filtering._footprint import (
    Footprint,
    LayerPlace,
    mark_tiles,
    new_marks,
    place_layer,
)
from motes.render.filtering._workbench import Stores
from motes.render.geometry._shapes import Instance
from motes.render.grids._painter import rasterize_grid
from motes.render.grids._rules import box_on
from motes.render.reference._rasterizer import rasterize
from motes.scene import Scene, parts_of

_MOST_KEPT = 4096 * 2304  # pixels; the images for a larger target are freed after each drawing


class _ThreadStores(threading.local):
    """The images that all worlds share, which last from one drawing to the next."""

    def __init__(self) -> None:
        self.stores: Stores = {}


_kept = _ThreadStores()


def place_on(
    pixels: Pixels, view: View, cell: int | None, scale: int = 1
) -> tuple[Stores, LayerPlace]:
    if pixels.words.size > MOST_FLOAT_PIXELS * scale**2:
        height, width = pixels.words.shape
        raise ValueError(
            f"filters work on at most {MOST_FLOAT_PIXELS:,} pixels, not {width}x{height}"
        )
    origin = -view.offset_x * view.zoom_x, view.origin_y - view.offset_y * view.zoom_y
    place = place_layer(clip_of(pixels), origin, cell, scale)
    return _kept.stores if pixels.words.size <= _MOST_KEPT else {}, place


def mark_grids(scene: Scene, view: View, place: LayerPlace, marks: NDArray[np.uint8]) -> None:
    for grid in scene.grids:
        left, top, right, bottom = (max(int(side // place.tile), 0) for side in box_on(grid, view))
        marks[:, : place.across][top : bottom + 1, left : right + 1] = 1


class Filtering:
    """One painter's way of drawing through filters, with NumPy."""

    def __init__(self, passes_in: Callable[[Scene, View], Iterable[tuple[Instance, Pass]]]) -> None:
        self._passes_in = passes_in

    lone_bloom = staticmethod(lone_bloom)

    def draw(
        self,
        scene: Scene,
        view: View,
        threads: int | None,
        filters: Sequence[Filter],
        pixels: Pixels,
    ) -> None:
        bench = self._bench(*place_on(pixels, view, cell_size_of(filters)), pixels)
        place = bench.place
        on_layer, marks = place.view_from(view), new_marks(place)
        self._mark(scene, on_layer, place, marks)
        mark_grids(scene, on_layer, place, marks)
        bench.footprint = Footprint(place, marks)
        if bench.footprint:
            layer = bench.blank_layer(bench.footprint.within(0))
            self._paint(scene, on_layer, threads, layer.store.pixels(place))
            apply_filters(bench, layer, filters, view.zoom_x)

    def add_glow(
        self, scene: Scene, view: View, threads: int | None, bloom: Bloom, pixels: Pixels
    ) -> None:
        """For a `lone_bloom`, once the scene has been drawn with no filter.

        Its layer is so small that looking for light on it is quicker than marking particles.
        """
        scale = coarseness_of(bloom, view.zoom_x)
        bench = self._bench(*place_on(pixels, view, None, scale), pixels)
        place, marks = bench.place, new_marks(bench.place)
        layer = bench.blank_layer(place.whole)
        self._paint(scene, place.view_from(view), threads, layer.store.pixels(place, GLARE))
        bench.mark_lit(layer, marks)
        bench.footprint = Footprint(place, marks)
        layer.store.written = bench.footprint.within(0)
        if bench.footprint:
            apply_filters(bench, layer, [bloom], view.zoom_x, bloom)

    def _bench(self, stores: Stores, place: LayerPlace, pixels: Pixels) -> ArrayWorkbench:
        return ArrayWorkbench(stores, place, pixels)

    def _mark(self, scene: Scene, view: View, place: LayerPlace, marks: NDArray[np.uint8]) -> None:
        for instances, _ in self._passes_in(scene, view):
            mark_tiles(instances, place, marks)

    def _paint(self, scene: Scene, view: View, threads: int | None, pixels: Pixels) -> None:
        for part in parts_of(scene):
            if isinstance(part, Scene):
                for instances, drawing in self._passes_in(part, view):
                    rasterize(instances, drawing, pixels)
            else:
                rasterize_grid(part, view, pixels)
