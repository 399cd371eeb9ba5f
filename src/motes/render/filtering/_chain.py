"""Pass the layer through a list of filters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from motes.filters import Bloom, Distort, Filter, Liquid, Pixelate
from motes.render.filtering._bloom import bloom
from motes.render.filtering._distort import distort
from motes.render.filtering._liquid import liquid
from motes.render.filtering._pixelate import pixelate
from motes.render.filtering._steps import FloatImage, Step, unchanged
from motes.render.filtering._workbench import Workbench

_RECIPES: dict[type, Callable[[Workbench, FloatImage, Any, float], Step | None]] = {
    Bloom: bloom,
    Distort: distort,
    Liquid: liquid,
    Pixelate: pixelate,
}
TRIAL_ZOOMS = tuple(2 ** (power / 2) for power in range(-16, 21))
"""Between them these take every path through the filters, which choose steps by their radii."""


def apply_filters(
    bench: Workbench, layer: FloatImage, filters: Sequence[Filter], zoom: float
) -> None:
    """`zoom` is the target's pixels to one of the world's."""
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
