"""The four filters, and the check of a list of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from motes._spelling import brief
from motes.color import Color, ColorLike
from motes.params import Declared, Param, built_in, with_traits

MAX_COLORS = 256
MAX_FILTERS = 16


def _number(default: float, low: float, high: float, description: str, unit: str = "") -> Any:
    return Param(default, min=low, max=high, unit=unit, constant=True, description=description)


def _color(default: ColorLike | None, description: str) -> Any:
    return Param(default, type=Color, optional=True, constant=True, description=description)


class Filter(Declared):
    """A change to the picture of many particles together, made before it is laid on the target."""


@built_in(group="Filters")
class Bloom(Filter):
    """A glow round whatever is bright. Light beyond white is kept, and spreads."""

    strength: Param[float, float] = _number(1, 0, 16, "How much light is spread.")
    radius: Param[float, float] = _number(24, 0, 512, "How far most of it goes.", "px")
    threshold: Param[float, float] = _number(
        0.5, 0, 16, "The brightness from which things glow in full, where 1 is white."
    )


@built_in(group="Filters")
class Pixelate(Filter):
    """Pixel art: a coarse grid, the palette's colours only, and each cell opaque or clear."""

    size: Param[int, int] = Param(
        4, type=int, min=1, max=64, unit="px", description="Of a cell, in the target's pixels."
    )
    palette: Param[tuple[Color, ...] | None, Iterable[ColorLike] | None] = with_traits(
        _color(None, "Each cell takes the nearest of these; `None` allows any colour."), many=True
    )
    cutoff: Param[float, float] = _number(0.5, 0, 1, "The opacity from which a cell is filled.")
    outline: Param[Color | None, ColorLike | None] = _color(
        None, "Fills the clear cells that are next to filled ones."
    )
    dither: Param[bool, bool] = Param(
        False, description="Show fades, and colours between the palette's, as a pattern."
    )

    def _validate(self) -> None:
        if self.palette is not None and not 1 <= len(self.palette) <= MAX_COLORS:
            raise ValueError(
                f"palette must have from 1 to {MAX_COLORS} colours, not {len(self.palette)}"
            )


@built_in(group="Filters")
class Liquid(Filter):
    """One surface with an edge, into which soft particles merge."""

    color: Param[Color | None, ColorLike | None] = _color(
        None, "Of the body, which may be translucent; `None` mixes the particles' own."
    )
    radius: Param[float, float] = _number(7, 0, 128, "How far apart particles still merge.", "px")
    threshold: Param[float, float] = _number(
        0.2, 0.01, 0.99, "The opacity at which the surface lies. Lower is fatter."
    )
    edge: Param[Color | None, ColorLike | None] = _color(
        None, "Of the rim; `None` is a paler shade of the body."
    )
    edge_width: Param[float, float] = _number(1.5, 0, 16, "Of the rim.", "px")
    shine: Param[float, float] = _number(0.6, 0, 1, "Highlights and shade, lit from the top left.")


@built_in(group="Filters")
class Distort(Filter):
    """A lens made of the particles, which bends what is behind them: heat haze, shock waves."""

    strength: Param[float, float] = _number(
        8, -128, 128, "The furthest that it shifts the picture. Positive magnifies.", "px"
    )
    opacity: Param[float, float] = _number(0, 0, 1, "How much of the particles themselves shows.")


Filters: TypeAlias = Filter | Iterable[Filter] | None
_KINDS = Bloom, Pixelate, Liquid, Distort


def as_filters(filters: Any) -> tuple[Filter, ...]:
    """From a list of filters, a single one, or None."""
    if filters is None:
        return ()
    is_list = isinstance(filters, Iterable) and not isinstance(filters, str)
    chain = tuple(filters) if is_list else (filters,)
    for each in chain:
        if not isinstance(each, _KINDS):
            is_class = isinstance(each, type) and issubclass(each, _KINDS)
            hint = f"; write {each.__name__}() to make one" if is_class else ""
            raise TypeError(
                f"filters takes Bloom, Pixelate, Liquid and Distort, not {brief(each)}{hint}"
            )
    if len(chain) > MAX_FILTERS:
        raise ValueError(f"filters takes at most {MAX_FILTERS}, not {len(chain)}")
    if sum(isinstance(each, Pixelate) for each in chain) > 1:
        raise ValueError("filters takes only one Pixelate, as a picture has one grid")
    return chain


def cell_size_of(filters: Iterable[Filter]) -> int | None:
    """The side of the grid's cells, if one of these is a `Pixelate`."""
    return next((each.size for each in filters if isinstance(each, Pixelate)), None)
