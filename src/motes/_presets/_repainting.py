"""Giving an effect another colour, without flattening it.

The effect's usual colour becomes the new one, and every other stays as much paler, darker,
hotter or cooler than it. Hot and cool are a matter of hue: fire runs from yellow, the bright hue
next to it, down to red. So green fire runs from yellow to teal, and blue fire from cyan to violet.
"""

from __future__ import annotations

import colorsys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from motes import Choice, Color, Emitter, Gradient, Range
from motes.math import clamp, lerp

_NEARLY = 0.8  # colours with this share of the strongest's saturation count as strong too
_LIGHT_STRENGTH = 0.75  # added light needs some of every channel, or it never builds up to white
# In degrees of hue. Any further, and it would no longer be the colour that was asked for.
_COOLEST, _HOTTEST = -24, 36
_YELLOW, _CYAN, _MAGENTA = 60, 180, 300


def repaint(emitters: Sequence[Emitter], main: Emitter, color: Color) -> None:
    painted = [emitter for emitter in emitters if not emitter.inherit_color]
    originals = [old for emitter in painted for old in _colors_in(emitter.color)]
    purest = max(map(_saturation, _colors_in(main.color) if main in painted else originals))
    brightest, usual = max(max(old[:3]) for old in originals), _middle_hue(originals)
    # A white core stays white in a deep colour, but not in a grey.
    white = lerp(max(color[:3]), 255, _saturation(color))

    def change(is_light: bool, old: Color, is_option: bool) -> Color:
        heat = 0 if is_option else _heat(_hue(old), usual)  # options are equals, not hot and cool
        strength = min(_saturation(old) / (_NEARLY * purest), 1)
        if is_light:  # it builds up to white by way of the bright hue, as in a flame
            heat = max(heat, min(abs(_to_bright(_hue(color))) * 2 / 3, _HOTTEST))
            strength *= _LIGHT_STRENGTH
        light = max(old[:3]) / brightest
        red, green, blue = (
            round(lerp(white, new, strength) * light) for new in _heated(color, heat)
        )
        return Color(red, green, blue, round(old.a * color.a / 255))

    for emitter in painted:
        emitter.color = _map_colors(emitter.color, partial(change, emitter.blend == "add"))


def _chroma(color: Color) -> float:
    return max(color[:3]) - min(color[:3])


def _saturation(color: Color) -> float:
    return _chroma(color) / max(*color[:3], 1)


def _hue(color: Color) -> float:
    return colorsys.rgb_to_hsv(*color[:3])[0] * 360


def _turn(start: float, end: float) -> float:
    """The short way round."""
    return (end - start + 180) % 360 - 180


def _to_bright(hue: float) -> float:
    """The turn to the bright hue that this one heats toward."""
    return _turn(hue, _CYAN if 150 < hue <= 275 else _MAGENTA if 275 < hue <= 320 else _YELLOW)


def _middle_hue(colors: list[Color]) -> float:
    """That of the colour nearest to all the rest, counting each by how vivid it is."""
    weighted = [(_hue(color), _chroma(color)) for color in colors]

    def spread(hue: float) -> float:
        return sum(abs(_turn(hue, other)) * weight for other, weight in weighted)

    return min((hue for hue, _ in weighted), key=spread)


def _heat(hue: float, usual: float) -> float:
    """How many degrees hotter than `usual` it is."""
    return _turn(usual, hue) * (1 if _to_bright(usual) >= 0 else -1)


def _heated(color: Color, heat: float) -> tuple[float, float, float]:
    _, saturation, value = colorsys.rgb_to_hsv(*color[:3])
    hue = _hue(color)
    room = _to_bright(hue)
    heat = clamp(heat * (2 if 75 < hue < 170 else 1), _COOLEST, _HOTTEST)  # greens look alike
    if heat > abs(room):  # hotter than the bright hue is paler
        heat, saturation = abs(room), saturation * (1 - (heat - abs(room)) / 60)
    # The bright hues themselves cool toward orange, blue and violet.
    upward = room > 0 or (room == 0 and hue != _CYAN)
    return colorsys.hsv_to_rgb((hue + (heat if upward else -heat)) / 360 % 1, saturation, value)


def _colors_in(value: Any) -> list[Color]:
    found: list[Color] = []

    def note(color: Color, is_option: bool) -> Color:
        found.append(color)
        return color

    _map_colors(value, note)
    return found


def _map_colors(value: Any, change: Callable[[Color, bool], Color], is_option: bool = False) -> Any:
    if isinstance(value, Gradient):
        stops = [_map_colors(stop, change, is_option) for stop in value.values]
        return Gradient(dict(zip(value.times, stops, strict=True)), ease=value.ease)
    if isinstance(value, Choice):
        options = (_map_colors(option, change, True) for option in value.options)
        return Choice(*options, weights=value.weights)
    if isinstance(value, Range):
        return Range(*(_map_colors(end, change, is_option) for end in (value.lo, value.hi)))
    return change(Color(*value), is_option)
