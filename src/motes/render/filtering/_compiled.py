"""Filtering pixels in memory with machine code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.filters import Filter
from motes.lowlevel import Function
from motes.render._glare import GLARE
from motes.render._passes import View
from motes.render._pixels import FLOATS, Pixels
from motes.render.compiled._lazy_kernel import kernel
from motes.render.compiled._rasterizer import CompiledRasterizer
from motes.render.filtering._arrays import ArrayStore, ArrayWorkbench
from motes.render.filtering._chain import apply_filters, trials_of
from motes.render.filtering._drawing import Filtering
from motes.render.filtering._footprint import Area, Footprint, LayerPlace, new_marks
from motes.render.filtering._kernels import (
    bender,
    clearer,
    image_writer,
    light_adder,
    light_finder,
    packer,
    picture_layer,
)
from motes.render.filtering._marker import CompiledMarker
from motes.render.filtering._steps import FloatImage, Step
from motes.render.filtering._workbench import Stores
from motes.scene import Scene


class CompiledWorkbench(ArrayWorkbench):
    """A workbench that runs each step as one call of a kernel."""

    warming = False
    """Whether it only compiles the kernels, and waits for each to be at its fastest."""

    def mark_lit(self, layer: FloatImage, marks: NDArray[np.uint8]) -> None:
        planes = marks.ctypes.data, marks.strides[0], 0, *layer.store.planes
        self._call(light_finder, [self.place.tile], layer.store.written, layer.scale, planes)

    def _clear(self, image: FloatImage) -> None:
        self._call(clearer, [image.channels], image.store.written, image.scale, image.store.planes)

    def _write(self, step: Step, area: Area, store: ArrayStore) -> None:
        self._call(image_writer, [step.form, step.channels], area, step.scale, store.planes, step)

    def lay(self, step: Step) -> None:
        area, target = self.footprint.within(step.reach), _planes_in(self._stored())
        self._call(picture_layer, [step.form, self._target.format], area, 1, target, step)

    def add_light(self, light: FloatImage) -> None:
        format = self._target.format
        if format.floats or format.alpha == "straight":
            super().add_light(light)
            return
        area = self.footprint.within(light.reach + light.scale)
        planes = _planes_in(self._stored()) + light.store.planes
        self._call(light_adder, [light.scale, format.order], area, 1, planes)

    def bend(self, step: Step, furthest: float) -> None:
        area, before = self.footprint.within(step.reach), self._copy_target(step.reach + furthest)
        both = _planes_in(self._stored()) + _planes_in(before)
        self._call(bender, [step.form, self._target.format], area, 1, both, step)

    def _call(
        self,
        write: Callable[..., Function],
        structure: Sequence[Any],
        area: Area,
        scale: int,
        planes: tuple[int, ...],
        step: Step | None = None,
    ) -> None:
        code = kernel(write, *structure)
        if self.warming:
            code.compile()
        elif area.tiles:
            numbers = step.numbers if step else ()
            for image in step.images if step else ():
                planes += image.store.planes
            pack = packer(len(planes) // 3, len(numbers))
            head = pack(len(area.tiles) // 16, area.side, scale, 0, *self.clip, *planes, *numbers)
            code.function()(head + area.tiles)


def _planes_in(array: Any) -> tuple[int, ...]:
    return array.ctypes.data, array.strides[1], array.strides[0]


class CompiledFiltering(Filtering):
    """One painter's way of drawing through filters, with machine code."""

    def __init__(self, rasterizer: CompiledRasterizer) -> None:
        self._rasterizer, self._marker = rasterizer, CompiledMarker()

    def _bench(self, stores: Stores, place: LayerPlace, pixels: Pixels) -> CompiledWorkbench:
        return CompiledWorkbench(stores, place, pixels)

    def _mark(self, scene: Scene, view: View, place: LayerPlace, marks: NDArray[np.uint8]) -> None:
        self._marker.mark(scene, view, place, marks)

    def _paint(self, scene: Scene, view: View, threads: int | None, pixels: Pixels) -> None:
        self._rasterizer.draw(scene, view, threads, pixels)

    def warm_up(self, scene: Scene, filters: Sequence[Filter], pixels: Pixels) -> None:
        """The filters are gone through with nothing to work on, which changes no pixel."""
        bloom, stores = self.lone_bloom(scene, filters), Stores()
        self._rasterizer.warm_up(scene, FLOATS if bloom is None else GLARE)
        if bloom is None:
            self._marker.warm_up(scene)
        for zoom, place in trials_of(filters, bloom):
            bench = self._bench(stores, place, pixels._replace(words=pixels.words[:1, :1]))
            bench.warming, bench.footprint = True, Footprint(place, new_marks(place))
            layer = bench.blank_layer(Area())
            if bloom is not None:
                bench.mark_lit(layer, new_marks(place))
            apply_filters(bench, layer, filters, zoom, bloom)
