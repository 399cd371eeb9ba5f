"""Numbers, vectors, colours and `Value`s as plain data, and back.

Effect files and saved games both hold them in this form.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from motes._spelling import brief, suggest
from motes.color import Color
from motes.params._curves import CURVE_OPTIONS, Curve, Gradient, curve_options, even_times
from motes.params._cycles import PerCycle
from motes.params._domain import Value, describe, finite, operands_of
from motes.params._draws import Choice, Normal, Range
from motes.params._mixes import Mix, Product, Sum

MAX_DEPTH = 64
TOO_DEEP = f"the nesting is deeper than the limit of {MAX_DEPTH}"

Place = tuple[str | int, ...]
"""The keys and indices that lead to something in the data."""

_FORMS: dict[str, tuple[type[Any], tuple[str, ...]]] = {
    "range": (Range, ()),
    "normal": (Normal, ()),
    "choice": (Choice, ("weights",)),
    "curve": (Curve, ("at", *CURVE_OPTIONS)),
    "gradient": (Gradient, ("at", *CURVE_OPTIONS)),
    "mix": (Mix, ("by",)),
    "per_cycle": (PerCycle, ()),
    "clamp": (Sum, ()),
    "sum": (Sum, ()),
    "product": (Product, ()),
}
"""The key that holds each value's parts, and the other keys that may stand beside it."""


class PlacedError(ValueError):
    """A mistake at a known place in the data."""

    def __init__(self, cause: str, place: Place = ()) -> None:
        steps = [f"[{step + 1}]" if isinstance(step, int) else f".{step:.40}" for step in place]
        super().__init__(f"{''.join(steps)[1:]}: {cause}" if place else cause)
        self.place = place


def _shortest(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def write_quantity(value: Any, number: Callable[[float], float] = _shortest) -> Any:
    """Raises TypeError for what has no form in a file. `number=float` keeps the sign of zero."""
    if isinstance(value, float):
        return number(value)
    if isinstance(value, int | str):
        return value
    if isinstance(value, Color) and (text := describe(value)).startswith("'"):
        return text.strip("'")
    if isinstance(value, tuple):
        return [write_quantity(part, number) for part in value]
    if isinstance(value, PerCycle):
        return {"per_cycle": write_quantity(value.value, number)}
    if isinstance(value, Sum) and value.b == 0:  # which is how Python spells it
        return {"clamp": write_quantity(value.a, number)}
    for key, (cls, _) in _FORMS.items():
        if type(value) is cls and key != "clamp":
            parts = operands_of(value)[:2] if cls is Mix else operands_of(value)
            fields = {key: parts, **_options(value)}
            return {name: write_quantity(field, number) for name, field in fields.items()}
    raise TypeError(value)


def _options(value: Value) -> dict[str, Any]:
    if isinstance(value, Curve):
        even = value.times == even_times(len(value.times), value.ease)
        return ({} if even else {"at": value.times}) | curve_options(value)
    if isinstance(value, Choice) and value.weights:
        return {"weights": value.weights}
    return {"by": value.by} if isinstance(value, Mix) else {}


def read_quantity(data: Any, place: Place) -> Any:
    """What comes back is still to be checked by its parameter."""
    if len(place) > MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if isinstance(data, list):
        return tuple(read_quantity(item, (*place, index)) for index, item in enumerate(data))
    if not isinstance(data, Mapping):
        return data
    key = next((name for name in data if name in _FORMS), None)
    if key is None:
        name = next(iter(data), "")
        raise PlacedError(f"unknown value {brief(name)}{suggest(name[:80], _FORMS)}", place)
    cls, allowed = _FORMS[key]
    for name in data:
        if name != key and name not in allowed:
            message = f"a {key} has no option {brief(name)}{suggest(name[:80], allowed)}"
            raise PlacedError(message, (*place, name))
    options = {name: read_quantity(item, (*place, name)) for name, item in data.items()}
    parts = options.pop(key)
    if key == "clamp":
        return Sum(parts, 0)
    if cls is PerCycle:
        return PerCycle(parts)
    if not isinstance(parts, tuple):
        raise TypeError(f"{key} takes a list, as in {key} = [0, 1], not {brief(data[key])}")
    if issubclass(cls, Curve):
        return _curve(cls, parts, options)
    if cls is not Choice and len(parts) != 2:
        raise ValueError(f"a {key} has two parts, not {len(parts)}")
    if cls is Mix and "by" not in options:
        raise ValueError("a mix needs `by`, the share of its second part")
    if not isinstance(options.get("weights", ()), tuple):
        raise TypeError("weights must be a list of numbers")
    return cls(*parts, **options)


def _curve(cls: type[Curve], stops: tuple[Any, ...], options: dict[str, Any]) -> Curve:
    if not isinstance(options.get("repeat", False), bool):
        raise TypeError(f"repeat must be true or false, not {brief(options['repeat'])}")
    if "at" not in options:
        return cls(*stops, **options)
    times = options.pop("at")
    if not isinstance(times, tuple) or len({finite(t, "at") for t in times}) != len(times):
        raise ValueError("at must be a list of different times from 0 to 1")
    if len(times) != len(stops):
        raise ValueError(f"there are {len(stops)} stops, but at has {len(times)} times")
    return cls(dict(zip(times, stops, strict=True)), **options)
