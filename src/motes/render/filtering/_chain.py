"""Pass the layer through a list of filters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from motes.filters import Bloom, Distort, Filter, Liquid, Pixelate, cell_size_of
from motes.render.filtering._bloom import bloom, coarseness_of, glow_of
from motes.render.filtering._distort import distort
from motes.render.filtering._footprint import LayerPlace, place_layer
from motes.render.filtering._liquid import liquid
from motes.render.filtering._pixelate import pixelate
from motes.render.filtering._steps import FloatImage, Step, unchanged
from motes.render.filtering._workbench import Workbench
from motes.render.geometry._shapes import Box
from motes.scene import Scene

_RECIPES: dict[type, Callable[[Workbench, FloatImage, Any, float], Step | None]] = {
    Bloom: bloom,
    Distort: distort,
    Liquid: liquid,
    Pixelate: pixelate,
}


def lone_bloom(scene: Scene, filters: Sequence[Filter]) -> Bloom | None:
    """The one that may take the shortcut, if any. Grids cannot be drawn as `GLARE`."""
    only = filters[0] if len(filters) == 1 and not scene.grids else None
    return only if isinstance(only, Bloom) and only.radius else None


def trials_of(filters: Sequence[Filter], lone: Bloom | None) -> Iterator[tuple[float, LayerPlace]]:
    """Zooms, each with a tiny layer, that between them need every step that any zoom would."""
    for zoom in (2 ** (power / 3) for power in range(-24, 31)):
        scale = 1 if lone is None else coarseness_of(lone, zoom)
        yield zoom, place_layer(Box(0, 0, 1, 1), (0, 0), cell_size_of(filters), scale)


def apply_filters(
    bench: Workbench,
    layer: FloatImage,
    filters: Sequence[Filter],
    zoom: float,
    lone: Bloom | None = None,
) -> None:
    """`zoom` is the target's pixels to one of the world's. For a lone Bloom the layer is glare."""
    if lone is not None:
        bench.add_light(glow_of(bench, layer, lone, zoom))
        return
    step: Step | None = unchanged(layer)
    for settings in _in_working_order(filters):
        if step is None:
            return
        recipe = next(_RECIPES[cls] for cls in type(settings).__mro__ if cls in _RECIPES)
        step = recipe(bench, bench.make(step), settings, zoom)
    if step is not None:
        bench.lay(step)


def _in_working_order(filters: Sequence[Filter]) -> Sequence[Filter]:
    """Up to a `Pixelate` all is done in its cells, which are too coarse to bend the target by."""
    for index, each in enumerate(filters):
        if isinstance(each, Pixelate):
            start = sorted(filters[: index + 1], key=lambda other: isinstance(other, Distort))
            return [*start, *filters[index + 1 :]]
    return filters
