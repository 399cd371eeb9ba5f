"""The numbers, vectors or colours that a parameter allows, as constants or as `Value`s."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from motes._structs import unpacked
from motes.color import TRANSPARENT, Color, as_color
from motes.compiler import type_of
from motes.math import clamp
from motes.params._packing import Packed, Reading, pack
from motes.vector import Vec2

if TYPE_CHECKING:
    from motes.params._mixes import Product, Sum

LARGEST = 3e38
"""A little under the largest float32."""


class Value:
    """A quantity that differs between particles, or over time. Immutable.

    Values nest: a curve's stops can be ranges, a range's ends can be curves. Values of numbers
    combine with `+`, `-`, `*` and `/`, and the result is clamped to the parameter's limits.
    """

    __slots__ = ()
    _bounded: ClassVar[bool] = True  # whether it stays within any limits that its parts do
    _changes: ClassVar[bool] = False  # whether it changes during a life, whatever its parts

    @property
    def _parts(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @property
    def _operands(self) -> tuple[Any, ...]:
        """The arguments that made it, where those are not its `_parts`."""
        return self._parts

    def _checked(self, domain: Domain, name: str) -> Value:
        """A copy whose parts have been checked against the domain."""
        raise NotImplementedError

    def _pack(self, domain: Domain) -> Packed:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __add__(self, other: float | Value) -> Sum:
        from motes.params._mixes import Sum  # which is itself a Value

        return Sum(self, other)

    def __mul__(self, other: float | Value) -> Product:
        from motes.params._mixes import Product

        return Product(self, other)

    def __radd__(self, other: float) -> Sum:
        from motes.params._mixes import Sum

        return Sum(other, self)

    def __rmul__(self, other: float) -> Product:
        from motes.params._mixes import Product

        return Product(other, self)

    def __neg__(self) -> Product:
        return self * -1

    def __sub__(self, other: float | Value) -> Sum:
        return self + -other

    def __rsub__(self, other: float) -> Sum:
        return -self + other

    def __truediv__(self, divisor: float) -> Product:
        return self * (1 / divisor)


def operands_of(value: Value) -> tuple[Any, ...]:
    """What a value is made of: a range's ends, a curve's stops."""
    return value._operands


def values_within(value: Any) -> Iterator[Value]:
    """Every `Value` in a checked value, at any depth."""
    if isinstance(value, Value):
        yield value
        value = value._parts
    if isinstance(value, tuple):
        for part in value:
            yield from values_within(part)


def changes(value: Any) -> bool:
    """Whether a checked value holds a curve."""
    return any(inner._changes for inner in values_within(value))


def finite(value: Any, name: str) -> float:
    if value.__class__ in (float, int) and -LARGEST <= value <= LARGEST:
        return float(value)
    if type_of(value) in (None, "bool"):
        pair = isinstance(value, tuple | list) and len(value) == 2
        hint = f"; for a spread of values write Range{tuple(value)!r}" if pair else ""
        raise TypeError(f"{name} must be a number, not {value!r}{hint}")
    if not abs(value) <= LARGEST:
        hint = "; None means for ever" if name in ("lifetime", "duration") else ""
        raise ValueError(f"{name} must be a finite number, not {value!r}{hint}")
    return float(value)


@dataclass(frozen=True)
class Domain:
    """The numbers, vectors or colours within some limits."""

    type: type[Any]  # float, Vec2 or Color
    low: float = -math.inf
    high: float = math.inf
    hint: str = ""

    @cached_property
    def component(self) -> Domain:
        return Domain(float, 0, 255) if self.type is Color else replace(self, type=float)

    @property
    def bounds(self) -> list[str]:
        """The limits that it has, in words."""
        limits = {"at least": self.low, "at most": self.high}
        return [f"{word} {limit:,.10g}" for word, limit in limits.items() if math.isfinite(limit)]

    def check(self, value: Any, name: str) -> Any:
        """The value in its normal form, or an error that names the cause."""
        if isinstance(value, Value):
            return value._checked(self, name)
        if self.type is float:
            return self.number(value, name)
        value = unpacked(value, "xy" if self.type is Vec2 else "rgba")
        sized = hasattr(value, "__len__") and not isinstance(value, str | bytes | dict | set)
        parts = list(value) if sized and getattr(value, "shape", None) != () else []
        varying = any(isinstance(part, Value) for part in parts)
        if self.type is Color and not (varying and len(parts) in (3, 4)):
            return as_color(value, name)
        if self.type is Vec2 and len(parts) != 2:
            raise TypeError(f"{name} must be a pair of numbers such as (0, 100), not {value!r}")
        if len(parts) == 3:
            parts.append(255)
        parts = [self.component.check(part, name) for part in parts]
        return tuple(parts) if varying else Vec2(*parts)

    def number(self, value: Any, name: str) -> float:
        """A constant within the limits."""
        if (
            value.__class__ in (float, int)
            and self.low <= value <= self.high
            and abs(value) <= LARGEST
        ):
            return float(value)
        return self.within(finite(value, name), name)

    def within(self, number: float, name: str) -> float:
        if not self.low <= number <= self.high:
            hint = f" ({self.hint})" if self.hint else ""
            raise ValueError(f"{name} must be {' and '.join(self.bounds)}, not {number:.10g}{hint}")
        return number

    def pack(self, value: Any) -> Packed:
        if isinstance(value, Value):
            packed = value._pack(self)
            if value._bounded or (self.low, self.high) == (-math.inf, math.inf):
                return packed
            return pack(_read_clamped, (self.low, self.high), parts=[packed])
        if self.type is float:
            return pack(Reading.number, floats=[value])
        return pack(_read_tuple, self.type, parts=[self.component.pack(part) for part in value])


NUMBERS = Domain(float)


def as_point(value: Any, name: str) -> Vec2:
    return tuple.__new__(Vec2, point_numbers(value, name))


def point_numbers(value: Any, name: str) -> tuple[float, float]:
    """The two finite floats of a point."""
    if value.__class__ in (tuple, Vec2) and len(value) == 2:  # the usual case, in a hurry
        x, y = value
        if x.__class__ is not float or not -LARGEST <= x <= LARGEST:
            x = finite(x, name)
        if y.__class__ is not float or not -LARGEST <= y <= LARGEST:
            y = finite(y, name)
        return x, y
    point = Domain(Vec2).check(value, name)
    if not isinstance(point, Vec2):
        raise TypeError(f"{name} must be a constant, not {value!r}")
    return point


def transparent_among(parts: Sequence[Any]) -> tuple[int, ...]:
    """The places of the word "transparent". They are structure, which packing must keep."""
    return tuple([place for place, part in enumerate(parts) if part is TRANSPARENT])


def parts_with_transparent(reading: Reading, places: tuple[int, ...]) -> list[Any]:
    return [TRANSPARENT if place in places else part for place, part in enumerate(reading.parts())]


def _read_clamped(reading: Reading) -> Any:
    low, high = reading.detail
    return clamp(reading.part(0), float(low), float(high))


def _read_tuple(reading: Reading) -> Any:
    return reading.detail(*reading.parts())


def describe(value: Any) -> str:
    """A checked value as short Python source."""
    if value is TRANSPARENT:
        return repr("transparent")
    if isinstance(value, Color) and all(isinstance(c, float) and c.is_integer() for c in value):
        return repr("#" + bytes(map(int, value[: 3 if value.a == 255 else 4])).hex())
    if isinstance(value, tuple):
        return f"({', '.join(map(describe, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return repr(value)
