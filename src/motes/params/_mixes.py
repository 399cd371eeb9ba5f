"""Values made of other values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from motes.color import blendable
from motes.math import lerp
from motes.params._domain import (
    NUMBERS,
    Domain,
    Value,
    describe,
    parts_with_transparent,
    transparent_among,
)
from motes.params._draws import require_numbers
from motes.params._packing import Packed, Reading, pack

_SHARES = Domain(float, 0, 1)


@dataclass(frozen=True, eq=False, repr=False)
class Mix(Value):
    """A blend: `a` where `by` is 0 and `b` where it is 1. All three can be values themselves."""

    a: Any
    b: Any
    by: float | Value

    def __repr__(self) -> str:
        return f"Mix({', '.join(map(describe, self._parts))})"

    @property
    def _parts(self) -> tuple[Any, ...]:
        return self.a, self.b, self.by

    def _checked(self, domain: Domain, name: str) -> Mix:
        by = _SHARES.check(self.by, f"the share in {name}")
        return Mix(domain.check(self.a, name), domain.check(self.b, name), by)

    def _pack(self, domain: Domain) -> Packed:
        parts = [domain.pack(self.a), domain.pack(self.b), _SHARES.pack(self.by)]
        return pack(_read_mix, transparent_among(self._parts), parts=parts)


def _read_mix(reading: Reading) -> Any:
    a, b, by = parts_with_transparent(reading, reading.detail)
    return lerp(*blendable(a, b), by)


@dataclass(frozen=True, eq=False, repr=False)
class _Arithmetic(Value):
    """The base of values that combine two numbers."""

    a: float | Value
    b: float | Value
    _bounded = False

    @property
    def _parts(self) -> tuple[Any, ...]:
        return self.a, self.b

    def _checked(self, domain: Domain, name: str) -> Self:
        require_numbers(self, domain, name)
        return type(self)(NUMBERS.check(self.a, name), NUMBERS.check(self.b, name))

    def _pack(self, domain: Domain) -> Packed:
        # The constant goes last, so that `2 * x` and `x * 2` draw the same numbers.
        parts = self._parts if isinstance(self.a, Value) else self._parts[::-1]
        return pack(_read_arithmetic, type(self), parts=[NUMBERS.pack(part) for part in parts])


class Sum(_Arithmetic):
    """The value that `+` and `-` make."""

    def __repr__(self) -> str:
        return f"({describe(self.a)} + {describe(self.b)})"


class Product(_Arithmetic):
    """The value that `*` and `/` make."""

    def __repr__(self) -> str:
        return f"({describe(self.a)} * {describe(self.b)})"


def _read_arithmetic(reading: Reading) -> Any:
    a, b = reading.parts()
    return a + b if reading.detail is Sum else a * b
