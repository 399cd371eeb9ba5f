"""A 2D vector that is equally at home in plain Python and in a behaviour."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Literal, Protocol, Self

import numpy as np

from motes.compiler import Number, convert, plainly, sin_cos_degrees, type_of
from motes.math import atan2, degrees, hypot, where

__all__ = ["Vec2"]


class _Pair(Protocol):
    """Any two numbers: a tuple, a list, an array, a `Vec2` or a `pygame.Vector2`."""

    def __iter__(self) -> Iterator[Any]: ...
    def __len__(self) -> int: ...


def _component(value: Any) -> Any:
    if value.__class__ is float:
        return value
    if isinstance(value, Number):
        return convert(value, "float")
    if type_of(value) is None:
        raise TypeError(f"a Vec2 holds two numbers, not {value!r}")
    return float(value) if type(value) is int else plainly(float, value)


def _sin_cos(angle: float) -> tuple[float, float]:
    if isinstance(angle, Number):
        return sin_cos_degrees(angle)
    return plainly(_plain_sin_cos, angle)


def _plain_sin_cos(angle: float) -> tuple[float, float]:
    quarters = round(angle / 90)  # turned separately, so that right angles are exact
    rest = math.radians(angle - 90 * quarters)
    sine, cosine = math.sin(rest), math.cos(rest)
    for _ in range(quarters % 4):
        sine, cosine = cosine, 0.0 - sine
    return sine, cosine


class Vec2(tuple[float, float]):
    """An immutable pair of floats. Angles are in degrees: 0 is +x and 90 is +y.

    Wherever a method or an operator takes a vector, any pair of numbers will do. `*` and `/` take
    a number, or a pair to go axis by axis. The zero vector has no direction, and stays zero.
    """

    __slots__ = ()

    def __new__(cls, x: float = 0.0, y: float = 0.0) -> Self:
        return tuple.__new__(cls, (_component(x), _component(y)))

    def __getnewargs__(self) -> tuple[float, float]:
        return self[0], self[1]

    @classmethod
    def from_angle(cls, degrees: float, length: float = 1) -> Self:
        """The vector of this length that points along an angle."""
        sine, cosine = _sin_cos(degrees)
        return cls(cosine * length, sine * length)

    @property
    def x(self) -> float:
        return self[0]

    @property
    def y(self) -> float:
        return self[1]

    @property
    def angle(self) -> float:
        """The direction, from -180 to 180; 0 for the zero vector."""
        return degrees(atan2(self[1] + 0.0, self[0] + 0.0))  # adding 0 turns -0 into 0

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("x", "y", "angle"):
            raise AttributeError(
                f"a Vec2's {name} cannot be changed. Assign a whole vector, as in "
                "`p.velocity += (1, 0)`, or in a behaviour write p.x, p.y, p.vx or p.vy"
            )
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"Vec2({self[0]!r}, {self[1]!r})"

    def __bool__(self) -> bool:
        return bool((self[0] != 0) | (self[1] != 0))

    def __add__(self, other: _Pair) -> Vec2:
        x, y = other
        return Vec2(self[0] + x, self[1] + y)

    def __radd__(self, other: _Pair | Literal[0]) -> Vec2:
        return self if isinstance(other, int) and not other else self + other  # as `sum` starts

    def __sub__(self, other: _Pair) -> Vec2:
        x, y = other
        return Vec2(self[0] - x, self[1] - y)

    def __rsub__(self, other: _Pair) -> Vec2:
        return Vec2(*other) - self

    def __mul__(self, factor: float | _Pair) -> Vec2:  # type: ignore[override]
        x, y = _both(factor)
        return Vec2(self[0] * x, self[1] * y)

    def __rmul__(self, factor: float | _Pair) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float | _Pair) -> Vec2:
        """Dividing 0 by 0 gives 0, so `v / v.length()` is safe."""
        x, y = _both(divisor)
        return Vec2(_quotient(self[0], x), _quotient(self[1], y))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """A NumPy scalar times a `Vec2` is a `Vec2`; beside an array, it acts as an array."""
        if ufunc is np.multiply and isinstance(inputs[0], np.number):
            return self * inputs[0].item()
        arrays = [np.array(value) if isinstance(value, Vec2) else value for value in inputs]
        return getattr(ufunc, method)(*arrays, **options)

    def __neg__(self) -> Vec2:
        return Vec2(0.0 - self[0], 0.0 - self[1])

    def length(self) -> float:
        return hypot(self[0], self[1])

    def length_squared(self) -> float:
        return self.dot(self)

    def distance(self, other: _Pair) -> float:
        return (self - other).length()

    def dot(self, other: _Pair) -> float:
        x, y = Vec2(*other)
        return self[0] * x + self[1] * y

    def cross(self, other: _Pair) -> float:
        """Positive if `other` lies on the side that positive angles turn toward."""
        x, y = Vec2(*other)
        return self[0] * y - self[1] * x

    def normalize(self) -> Vec2:
        """The same direction, with length 1."""
        length = self.length()
        divisor = where(length > 0, length, math.inf)
        return Vec2(self[0] / divisor, self[1] / divisor)

    def with_length(self, length: float) -> Vec2:
        return self.normalize() * length

    def limit(self, length: float) -> Vec2:
        """The same direction, and no longer than `length`."""
        return where(self.length() > length, self.with_length(length), self)

    def rotate(self, degrees: float) -> Vec2:
        """Turned from +x toward +y."""
        sine, cosine = _sin_cos(degrees)
        return Vec2(self[0] * cosine - self[1] * sine, self[0] * sine + self[1] * cosine)

    def angle_to(self, other: _Pair) -> float:
        """The shortest turn to the direction of `other`, from -180 to 180; 0 if either is zero."""
        return Vec2(self.dot(other), self.cross(other)).angle

    def lerp(self, other: _Pair, t: float) -> Vec2:
        """This vector at t = 0, `other` at t = 1."""
        return self + (Vec2(*other) - self) * t

    def reflect(self, normal: _Pair) -> Vec2:
        """Bounced off a surface with this normal, which may have any length."""
        unit = Vec2(*normal).normalize()
        return self - unit * (2 * self.dot(unit))


def _both(value: Any) -> Any:
    return (value, value) if type_of(value) else value


def _quotient(a: float, b: float) -> float:
    return a / where((a == 0) & (b == 0), 1.0, b)
