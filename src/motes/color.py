"""Colours, in plain Python and in a behaviour."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from motes._css import channels_of
from motes._structs import unpacked
from motes.compiler import Number, plainly, type_of
from motes.math import lerp, where

__all__ = ["Color"]

ColorLike: TypeAlias = str | Iterable[float]


class Color(NamedTuple):
    """Red, green, blue and opacity, each from 0 to 255."""

    r: float
    g: float
    b: float
    a: float = 255.0

    def __mul__(self, factor: float) -> Color:  # type: ignore[override]
        """Brighter or dimmer, with the same opacity."""
        return Color(self.r * factor, self.g * factor, self.b * factor, self.a)

    def __rmul__(self, factor: float) -> Color:  # type: ignore[override]
        return self * factor

    def lerp(self, other: ColorLike, t: float) -> Color:
        """This colour at t = 0, `other` at t = 1."""
        start, end = blendable(self, as_color(other))
        return Color(*lerp(start, end, t))


class _Transparent(Color):
    """The type of `TRANSPARENT`, which stays the same object when it is copied or pickled."""

    __slots__ = ()

    def __reduce_ex__(self, protocol: object) -> Any:
        return "TRANSPARENT" if self is TRANSPARENT else (Color, tuple(self))


class _PerhapsTransparent(Color):
    """A colour that was drawn from some options, of which `TRANSPARENT` is one."""

    is_clear: Any = False


TRANSPARENT = _Transparent(0.0, 0.0, 0.0, 0.0)
"""The word "transparent". It has no colour of its own, so a fade to it does not darken."""
WHITE = Color(255.0, 255.0, 255.0)


def as_color(value: Any, name: str = "color") -> Color:
    """From 0-255 RGB or RGBA (a `pygame.Color` too), a hex string or a CSS name."""
    if is_transparent(value):
        return TRANSPARENT
    if isinstance(value, str):
        return Color(*map(float, channels_of(value, name)))
    value = unpacked(value, "rgba")
    channels: list[Any] = list(value) if hasattr(value, "__len__") else []
    if len(channels) not in (3, 4) or not all(map(type_of, channels)):
        raise TypeError(
            f"{name} must be a colour: (r, g, b) or (r, g, b, a) from 0 to 255, "
            f'"#rrggbb" or a CSS name, not {value!r}'
        )
    try:
        return Color(
            *[c * 1.0 if isinstance(c, Number) else plainly(_channel, c) for c in channels]
        )
    except ValueError:
        raise ValueError(f"{name} must have channels from 0 to 255, not {value!r}") from None


def _channel(number: float) -> float:
    if not 0 <= number <= 255:
        raise ValueError(number)
    return float(number)


def is_transparent(value: object) -> bool:
    return (
        value.strip().lower() == "transparent" if isinstance(value, str) else value is TRANSPARENT
    )


def blendable(a: Any, b: Any) -> tuple[Any, Any]:
    """The two ends of a blend, with `TRANSPARENT` in the colour of the other."""
    a = _beside(a, b)
    return a, _beside(b, a)


def _beside(color: Any, neighbor: Any) -> Any:
    if (is_clear := _is_clear(color)) is False:
        return color
    return where(is_clear, Color(neighbor.r, neighbor.g, neighbor.b, 0.0), Color(*color))


def _is_clear(color: Any) -> Any:
    return color.is_clear if isinstance(color, _PerhapsTransparent) else color is TRANSPARENT


def choose(condition: Any, a: Any, b: Any) -> Any:
    """As `where`, but a later blend can still tell whether `TRANSPARENT` was chosen."""
    if _is_clear(a) is False and _is_clear(b) is False:
        return where(condition, a, b)
    chosen = _PerhapsTransparent(*where(condition, Color(*a), Color(*b)))
    chosen.is_clear = where(condition, _is_clear(a), _is_clear(b))
    return chosen
