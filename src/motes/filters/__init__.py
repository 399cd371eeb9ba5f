"""The filters, as parameters. `motes.render` applies them."""

from motes.filters._filters import (
    MAX_COLORS,
    Bloom,
    Distort,
    Filter,
    Filters,
    Liquid,
    Pixelate,
    as_filters,
    cell_size_of,
)

__all__ = [
    "MAX_COLORS",
    "Bloom",
    "Distort",
    "Filter",
    "Filters",
    "Liquid",
    "Pixelate",
    "as_filters",
    "cell_size_of",
]
