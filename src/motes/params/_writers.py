"""The quick way to set a number on an object that is in use, as a game does on every frame.

The first time that a number replaces a number, the object asks its holders where that number is
needed. Each answers with sinks, such as "these words of that emitter's inputs". From then on a
writer checks the new number and hands it to the sinks, and nothing is packed or traced again.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from struct import Struct
from typing import Any

from motes.color import Color, as_color
from motes.compiler import current_visit
from motes.params._domain import LARGEST
from motes.params._param import Param, check_value
from motes.vector import Vec2

Sink = Callable[..., object]
"""Takes a new value: one number, or the components of a vector or a colour."""

Writer = Callable[[Any], bool]
"""Sets a parameter. If it returns False it has done nothing, and the value needs the long way."""

WORDS = {float: Struct("f"), bool: Struct("i"), Vec2: Struct("2f"), Color: Struct("4f")}
"""How kernels read each type of plain number."""

_NUMBERS = (float, int)
_PAIRS = (tuple, Vec2)
_COLORS = (tuple, Color)


def writer_for(param: Param[Any, Any], values: dict[str, Any], sinks: list[Sink]) -> Writer:
    """A writer for new values of the same type as the present one."""
    name, type = param.name, values[param.name].__class__
    low, high, visit = max(param.min, -LARGEST), min(param.max, LARGEST), current_visit.get

    new_tuple = tuple.__new__

    def write_number(value: Any) -> bool:
        if value.__class__ not in _NUMBERS or not low <= value <= high or visit() is not None:
            return False
        values[name] = number = float(value)
        for sink in sinks:
            sink(number)
        return True

    def write_pair(value: Any) -> bool:
        if value.__class__ not in _PAIRS or len(value) != 2:
            return write_checked(value)
        x, y = value
        if x.__class__ is not float or y.__class__ is not float:
            if x.__class__ not in _NUMBERS or y.__class__ not in _NUMBERS:
                return write_checked(value)
            if not (abs(x) <= LARGEST and abs(y) <= LARGEST):
                return False
            value = x, y = float(x), float(y)
        if not (low <= x <= high and low <= y <= high) or visit() is not None:
            return False
        values[name] = value if value.__class__ is Vec2 else new_tuple(Vec2, value)
        for sink in sinks:
            sink(x, y)
        return True

    def write_whole(value: Any) -> bool:
        if value.__class__ is not int or not low <= value <= high or visit() is not None:
            return False
        values[name] = value
        for sink in sinks:
            sink(value)
        return True

    def write_color(value: Any) -> bool:
        color = _plain_color(value)
        if color is None or visit() is not None:
            return write_checked(value)
        values[name] = color
        for sink in sinks:
            sink(*color)
        return True

    def write_checked(value: Any) -> bool:
        if visit() is not None or (checked := check_value(param, value)).__class__ is not type:
            return False
        values[name] = checked
        for sink in sinks:
            sink(*checked) if isinstance(checked, tuple) else sink(checked)
        return True

    quickest = {float: write_number, int: write_whole, Vec2: write_pair, Color: write_color}
    return quickest.get(type, write_checked) if param.type is type else write_checked


def _plain_color(value: Any) -> Color | None:
    """The colour, if it is written in one of the usual ways and is valid."""
    if value.__class__ is str:
        return _named_color(value)
    if value.__class__ not in _COLORS or not 3 <= len(value) <= 4:
        return None
    channels = [0.0, 0.0, 0.0, 255.0]
    for index, channel in enumerate(value):
        if channel.__class__ not in _NUMBERS or not 0 <= channel <= 255:
            return None
        channels[index] = float(channel)
    return tuple.__new__(Color, channels)


@functools.lru_cache(maxsize=256)
def _named_color(text: str) -> Color | None:
    try:
        color = as_color(text)
    except ValueError:
        return None
    return color if color.__class__ is Color else None
