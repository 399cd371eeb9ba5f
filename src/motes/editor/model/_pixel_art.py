"""Effects that are pixel art, and must be shown and exported on a grid."""

from __future__ import annotations

from collections.abc import Iterable

from motes.filters import Filter, Pixelate
from motes.formats import Recipe
from motes.params import clone, params_of

LARGEST_CELL = int(params_of(Pixelate)["size"].max)


def cell_of(recipe: Recipe) -> int | None:
    """How many of the effect's pixels make one of the art's; None if it is not pixel art."""
    for node in recipe.filters:
        if node.cls is Pixelate:
            return int(node["size"])
    nodes = recipe.emitters.values()
    return 1 if nodes and not any(node["smooth"] for node in nodes) else None


def zoomed(filters: Iterable[Filter], zoom: float) -> tuple[Filter, ...]:
    """Filters that look the same through a camera. Only `Pixelate` does not follow one itself."""
    copies = tuple(clone(each, {}) if isinstance(each, Pixelate) else each for each in filters)
    for each in copies:
        if isinstance(each, Pixelate):
            each.size = min(max(round(each.size * zoom), 1), LARGEST_CELL)
    return copies
