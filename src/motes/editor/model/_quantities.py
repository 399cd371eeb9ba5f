"""The forms that a number, vector or colour can take, and how to go from one to another."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from motes.color import WHITE, Color
from motes.math import clamp, lerp
from motes.params import (
    Choice,
    Curve,
    Gradient,
    Mix,
    Normal,
    Param,
    PerCycle,
    Product,
    Range,
    Sum,
    Value,
    curve_options,
    operands_of,
    params_of,
    traits_of,
)
from motes.particles import MAX_COUNT, EmitterPath, Settings
from motes.vector import Vec2

QUANTITIES = (float, Vec2, Color)

_USUAL_REACH = {"px": 200, "px/s": 500, "px/s^2": 1000, "deg": 360, "deg/s": 720, "s": 5, "1/s": 10}
_WIDEST_SLIDER = 400
_SAMPLES = 32  # of a curve, for its mean


@dataclass(frozen=True)
class Slot:
    """A description of what one control may hold: a parameter, or a part of its value."""

    type: type[Any]
    min: float = -math.inf
    max: float = math.inf
    unit: str = ""
    optional: bool = False
    constant: bool = False
    at_birth: bool = False
    many: bool = False
    reach: float = 10
    """How far a slider goes where the limits do not say."""
    param: Param[Any, Any] | None = None
    cyclic: bool = False
    """Whether a curve here spans the emitter's duration rather than a particle's life."""

    @classmethod
    def of(cls, param: Param[Any, Any]) -> Slot:
        reach: float = _USUAL_REACH.get(param.unit, 2)
        if param.max == MAX_COUNT:
            reach = 200
        elif param.type is int:
            reach = 20
        if isinstance(param.default, float):
            reach = max(reach, min(abs(param.default) * 2, 1e4))
            if 0 < abs(param.default) < reach / 50 and param.unit not in _USUAL_REACH:
                reach = round_up(abs(param.default) * 5)
        limits = param.min, param.max, param.unit
        options = param.optional, param.constant, param.at_birth, traits_of(param).many
        cyclic = param in (params_of(Settings)["rate"], params_of(EmitterPath)["progress"])
        return cls(param.type, *limits, *options, reach, param, cyclic)

    @property
    def inner(self) -> Slot:
        """For an item of a list, an end of a range or a stop of a curve."""
        return replace(self, optional=False, many=False)

    @property
    def component(self) -> Slot:
        if self.type is Color:
            return Slot(float, 0, 255, constant=self.constant, at_birth=self.at_birth)
        return replace(self.inner, type=float)

    def slider_span(self, *numbers: float) -> tuple[float, float]:
        """The limits if they are close together, else a usual stretch that holds the numbers."""
        if 0 < self.max - self.min <= _WIDEST_SLIDER and self.unit != "s":
            return self.min, self.max
        reach = max([self.reach, *(round_up(abs(number) * 1.001) for number in numbers)])
        if self.min >= 0:
            return self.min, min(self.max, max(reach, self.min * 2))
        return max(self.min, -reach), min(self.max, reach)

    def limited(self, number: float) -> float:
        return float(clamp(number, self.min, self.max))


def round_up(number: float) -> float:
    """The least of 1, 2, 5, 10, 20, ... or their tenths that is no less than the number."""
    if number <= 0:
        return 0
    power = 10.0 ** math.floor(math.log10(number))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= number)


def snapped(number: float, span: float) -> float:
    """Without the digits that dragging across `span` could not have meant."""
    return round(number, math.ceil(2.3 - math.log10(span))) + 0.0


FORMS = {
    "none": "None",
    "constant": "Constant",
    "range": "Random range",
    "curve": "Curve",
    "curves": "Between two curves",
    "normal": "Bell curve",
    "choice": "Random choice",
    "components": "Each component apart",
    "mix": "Mix of two",
    "cycle": "Per cycle",
    "product": "Product of two",
    "sum": "Sum of two",
}

_COLOR_FORMS = {"curve": "Gradient", "curves": "Between two gradients"}

_FORM_OF_CLASS = {
    Range: "range",
    Curve: "curve",
    Gradient: "curve",
    Normal: "normal",
    Choice: "choice",
    Mix: "mix",
    PerCycle: "cycle",
    Product: "product",
    Sum: "sum",
    tuple: "components",
    type(None): "none",
}


def contents(value: Any) -> tuple[Any, ...]:
    """The components of a tuple, or the parts of a `Value`."""
    return value if isinstance(value, tuple) else operands_of(value)


def form_of(value: Any) -> str:
    if isinstance(value, Range) and isinstance(value.lo, Curve) and isinstance(value.hi, Curve):
        return "curves"
    return _FORM_OF_CLASS.get(type(value), "constant")


def form_name(form: str, slot: Slot) -> str:
    if form == "constant" and (slot.many or slot.type not in (*QUANTITIES, int)):
        return "Choose one"
    return (FORMS | _COLOR_FORMS if slot.type is Color else FORMS)[form]


def forms_for(slot: Slot) -> list[str]:
    refused = set() if slot.optional else {"none"}
    refused |= {"components"} if slot.type is float else {"normal", "product", "sum"}
    if slot.at_birth:
        refused |= {"curve", "curves"}
    if slot.cyclic or (slot.param is not None and traits_of(slot.param).affects != "inputs"):
        refused.add("cycle")
    if slot.constant:
        refused |= FORMS.keys() - {"none", "constant"}
    return [form for form in FORMS if form not in refused]


def typical(value: Any, kind: type[Any], share: float = 0.5) -> Any:
    """One constant to stand for a value: `share` of the way across its ranges, curves at birth."""
    if type(value) is tuple:
        return kind(*(typical(part, float, share) for part in value))
    if not isinstance(value, Value):
        return value
    if isinstance(value, Mix):
        a, b = typical(value.a, kind, share), typical(value.b, kind, share)
        return lerp(a, b, typical(value.by, float))
    parts = [typical(part, kind, share) for part in contents(value)]
    if isinstance(value, Range):
        return lerp(parts[0], parts[1], share)
    if isinstance(value, Sum | Product):
        return sum(parts) if isinstance(value, Sum) else math.prod(parts)
    return parts[0]


def average(value: Any, kind: type[Any]) -> Any:
    """As `typical`, but a curve counts over its whole span: many start from nothing."""
    if not isinstance(value, Value) and type(value) is not tuple:
        return value
    inner = float if type(value) is tuple else kind
    for index, part in enumerate(contents(value)):
        is_share = isinstance(value, Mix) and index == 2
        value = with_part(value, index, average(part, float if is_share else inner))
    if not isinstance(value, Curve) or len(set(value.values)) == 1:
        return typical(value, kind)
    mean = np.mean([value((step + 0.5) / _SAMPLES) for step in range(_SAMPLES)], axis=0)
    return float(f"{mean:.3g}") if kind is float else kind(*mean.round().tolist())


def scaled(value: Any, factor: float) -> Any:
    """A number's value multiplied, in the same form."""
    return _changed(value, lambda number: number * factor, shifts=False)


def shifted(value: Any, by: float) -> Any:
    """A number's value with something added, in the same form where it can be."""
    if isinstance(value, Product):
        return Sum(value, by) if by else value
    return _changed(value, lambda number: number + by, shifts=True)


def _changed(value: Any, change: Callable[[float], float], shifts: bool) -> Any:
    if not isinstance(value, Value):
        return round(change(value), 4) + 0.0
    parts = contents(value)
    only_first = isinstance(value, Normal | Sum) if shifts else isinstance(value, Product)
    for index in range(1 if only_first else 2 if isinstance(value, Mix) else len(parts)):
        value = with_part(value, index, _changed(parts[index], change, shifts))
    return value


def bounds(value: Any) -> tuple[float, float]:
    """The least and the most that a number can be; three deviations for a bell curve."""
    if not isinstance(value, Value):
        return value, value
    parts = [bounds(part) for part in contents(value)]
    if isinstance(value, Normal):
        ends = [parts[0][0] - 3 * parts[1][1], parts[0][1] + 3 * parts[1][1]]
    elif isinstance(value, Sum | Product):
        ends = [a + b if isinstance(value, Sum) else a * b for a in parts[0] for b in parts[1]]
    else:
        ends = [end for part in (parts[:2] if isinstance(value, Mix) else parts) for end in part]
    return min(ends), max(ends)


def plain_value(slot: Slot) -> Any:
    """A constant to start from, where there was nothing."""
    if slot.type is Color:
        return WHITE
    if slot.type is Vec2:
        return Vec2(slot.limited(0), slot.limited(0))
    return slot.limited({"px": 20, "px/s": 100, "px/s^2": 100}.get(slot.unit, 1))


def _two_ends(value: Any, slot: Slot) -> tuple[Any, Any]:
    """Two constants that differ if they can, taken from the value as far as it has them."""
    if isinstance(value, Curve) and slot.type is float:
        return bounds(value)
    if isinstance(value, Range | Curve | Choice):
        return average(operands_of(value)[0], slot.type), average(operands_of(value)[-1], slot.type)
    middle = _constant(value, slot)
    return middle, middle


def _constant(value: Any, slot: Slot) -> Any:
    constant = plain_value(slot) if value is None else average(value, slot.type)
    return slot.limited(constant) if slot.type is float else constant


def _spread(number: float, slot: Slot) -> float:
    low, high = slot.slider_span(number)
    return float(f"{abs(number) / 4 or (high - low) / 20:.2g}")


def converted(value: Any, form: str, slot: Slot) -> Any:
    """The value in another form, and as like what it was as that form allows."""
    if form == form_of(value):
        return value
    if isinstance(value, PerCycle) and form == form_of(value.value):
        return value.value
    middle, (first, last) = _constant(value, slot), _two_ends(value, slot)
    whole = middle if value is None else value
    curve = Gradient if slot.type is Color else Curve
    match form:
        case "none":
            return None
        case "constant":
            return middle
        case "range":
            if slot.type is float and first == last:
                spread = _spread(middle, slot)
                first, last = (slot.limited(round(middle + by, 9)) for by in (-spread, spread))
            return Range(*sorted((first, last))) if slot.type is float else Range(first, last)
        case "curve":
            if isinstance(value, Range) and isinstance(value.lo, Curve):
                return value.lo
            if isinstance(value, Product) and (found := _scaled_curve(value, slot)):
                return found
            return curve(middle, middle) if slot.type is float else curve(first, last)
        case "curves":
            if isinstance(value, Curve):
                return Range(value, value)
            return Range(curve(first, first), curve(last, last))
        case "normal":
            return Normal(middle, abs(last - first) / 4 or _spread(middle, slot))
        case "choice":
            return Choice(first, last)
        case "components":
            return (Range(first[0], last[0]), *middle[1:])
        case "mix":
            return Mix(whole, middle, Range(0.0, 1.0))
        case "cycle":
            return PerCycle(whole)
        case "product":
            return Product(whole, Range(0.8, 1.2) if slot.at_birth else Curve(1.0, 1.0))
    return Sum(whole, Range(0.0, _spread(middle, slot)))


def _scaled_curve(product: Product, slot: Slot) -> Curve | None:
    """As in `Range(4, 12) * Curve(0, 1, 0)`: the curve, at the typical size."""
    for curve, factor in ((product.a, product.b), (product.b, product.a)):
        if isinstance(curve, Curve):
            stops = scaled(curve, average(factor, float)).values
            numbers = (slot.limited(typical(stop, float)) for stop in stops)
            return with_stops(curve, dict(zip(curve.times, numbers, strict=True)))
    return None


class ValuePart(NamedTuple):
    """One part of a value, such as an end of a range, with its label."""

    label: str
    slot: Slot
    value: Any


def parts_of(value: Any, slot: Slot) -> list[ValuePart]:
    """What a value other than a curve is made of."""
    inner, share = slot.inner, Slot(float, 0, 1, at_birth=slot.at_birth, cyclic=slot.cyclic)
    free = replace(inner, min=-math.inf, max=math.inf)
    layout: list[tuple[str, Slot]]
    if isinstance(value, tuple):
        names = ("X", "Y") if slot.type is Vec2 else ("Red", "Green", "Blue", "Opacity")
        return [ValuePart(n, slot.component, part) for n, part in zip(names, value, strict=True)]
    if isinstance(value, Range):
        layout = [("From", inner), ("To", inner)]
    elif isinstance(value, Normal):
        layout = [("Mean", inner), ("Deviation", replace(free, min=0))]
    elif isinstance(value, Mix):
        layout = [("From", inner), ("To", inner), ("Share", share)]
    elif isinstance(value, PerCycle):
        layout = [("Value", replace(inner, at_birth=False, cyclic=True))]
    elif isinstance(value, Product):
        layout = [("Value", free), ("Times", replace(free, unit="", reach=2))]
    elif isinstance(value, Sum):
        layout = [("Value", free), ("Plus", free)]
    else:
        layout = [(f"Option {index + 1}", inner) for index in range(len(operands_of(value)))]
    return [ValuePart(*entry, part) for entry, part in zip(layout, contents(value), strict=True)]


def with_part(value: Any, index: int, part: Any) -> Any:
    """The value with one part replaced, and the very same objects for the others."""
    parts = list(contents(value))
    parts[index] = part
    if isinstance(value, tuple):
        return tuple(parts)
    if isinstance(value, Choice):
        return Choice(*parts, weights=value.weights)
    if isinstance(value, Curve):
        return with_stops(value, dict(zip(value.times, parts, strict=True)))
    return type(value)(*parts)


def with_stops(curve: Curve, stops: dict[float, Any] | None = None, **changes: Any) -> Curve:
    """The curve with other stops or options. Stops keep their times when the ease changes."""
    stops = dict(zip(curve.times, curve.values, strict=True)) if stops is None else stops
    return type(curve)(stops, **curve_options(curve) | changes)


def over_seconds(value: Any, seconds: float) -> Any:
    """The value with each curve that spans a life made to span so many seconds."""
    if not isinstance(value, Value) and type(value) is not tuple:
        return value
    for index, part in enumerate(contents(value)):
        value = with_part(value, index, over_seconds(part, seconds))
    spans_life = isinstance(value, Curve) and not (value.seconds or value.speed)
    return with_stops(value, seconds=seconds) if spans_life else value


def parse_number(text: str, unit: str = "") -> float:
    """A number as people type it: perhaps with its unit, a decimal comma or a true minus sign."""
    bare = text.strip().removesuffix(unit).strip().replace("\N{MINUS SIGN}", "-")
    whole, comma, decimals = bare.partition(",")
    if comma and len(decimals) == 3 and whole.lstrip("+-") not in ("", "0"):
        raise ValueError(f"{text!r} is ambiguous: type {whole}{decimals} or {whole}.{decimals}")
    try:
        return float(bare.replace(",", "."))
    except ValueError:
        raise ValueError(f"{text!r} is not a number") from None
