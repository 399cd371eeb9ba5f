"""Values that are drawn once for each particle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from motes.color import blendable, choose
from motes.math import cos, lerp, log, sqrt, tau
from motes.params._domain import (
    NUMBERS,
    Domain,
    Value,
    describe,
    finite,
    parts_with_transparent,
    transparent_among,
)
from motes.params._packing import Packed, Reading, pack
from motes.vector import Vec2

MAX_OPTIONS = 256


@dataclass(frozen=True, eq=False, repr=False)
class Range(Value):
    """Anything from `lo` to `hi`, evenly, drawn once per particle.

    Between two vectors each axis is drawn alone, which fills a box. Between two colours or two
    curves one draw blends them.
    """

    lo: Any
    hi: Any

    def __repr__(self) -> str:
        return f"Range({describe(self.lo)}, {describe(self.hi)})"

    @property
    def _parts(self) -> tuple[Any, ...]:
        return self.lo, self.hi

    def _checked(self, domain: Domain, name: str) -> Range:
        return Range(domain.check(self.lo, name), domain.check(self.hi, name))

    def _pack(self, domain: Domain) -> Packed:
        parts = [domain.pack(self.lo), domain.pack(self.hi)]
        return pack(_read_range, transparent_among(self._parts), parts=parts)


def _read_range(reading: Reading) -> Any:
    lo, hi = blendable(*parts_with_transparent(reading, reading.detail))
    if isinstance(lo, Vec2):
        return lo + (hi - lo) * (reading.draw("x"), reading.draw("y"))
    return lerp(lo, hi, reading.draw())


@dataclass(frozen=True, eq=False, repr=False)
class Normal(Value):
    """A number from a bell curve, drawn once per particle and clamped to the parameter's limits."""

    mean: float | Value
    deviation: float | Value
    _bounded = False

    def __repr__(self) -> str:
        return f"Normal({describe(self.mean)}, {describe(self.deviation)})"

    @property
    def _parts(self) -> tuple[Any, ...]:
        return self.mean, self.deviation

    def _checked(self, domain: Domain, name: str) -> Normal:
        require_numbers(self, domain, name)
        deviation = Domain(float, low=0).check(self.deviation, f"the deviation of {name}")
        return Normal(domain.check(self.mean, name), deviation)

    def _pack(self, domain: Domain) -> Packed:
        return pack(_read_normal, parts=[NUMBERS.pack(part) for part in self._parts])


def require_numbers(value: Value, domain: Domain, name: str) -> None:
    if domain.type is not float:
        raise TypeError(
            f"{name} takes a {domain.type.__name__}, but {value!r} gives a number; "
            "it can be used for one component, inside a tuple"
        )


def _read_normal(reading: Reading) -> Any:
    mean, deviation = reading.parts()
    radius = sqrt(-2 * log(1 - reading.draw("radius")))  # the Box-Muller transform
    return mean + deviation * (radius * cos(tau * reading.draw("angle")))


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Choice(Value):
    """One of the options, drawn once per particle: evenly, or in proportion to `weights`."""

    options: tuple[Any, ...]
    weights: tuple[float, ...] | None

    def __init__(self, *options: Any, weights: Sequence[float] | None = None) -> None:
        if len(options) == 1 and isinstance(options[0], list):
            options = tuple(options[0])
        if not 1 <= len(options) <= MAX_OPTIONS:
            raise ValueError(f"a Choice has 1 to {MAX_OPTIONS} options, not {len(options)}")
        if weights is not None:
            weights = tuple(finite(weight, "a weight") for weight in weights)
            if len(weights) != len(options) or min(weights) < 0 or not sum(weights):
                raise ValueError(
                    f"weights must be {len(options)} numbers, none negative and not all zero, "
                    f"not {weights}"
                )
        vars(self).update(options=options, weights=weights)

    def __repr__(self) -> str:
        weights = f", weights={describe(self.weights)}" if self.weights else ""
        return f"Choice({', '.join(map(describe, self.options))}{weights})"

    @property
    def _parts(self) -> tuple[Any, ...]:
        return self.options

    def _checked(self, domain: Domain, name: str) -> Choice:
        return Choice(
            *(domain.check(option, name) for option in self.options), weights=self.weights
        )

    def _pack(self, domain: Domain) -> Packed:
        *totals, total = accumulate(self.weights or [1.0] * len(self.options))
        parts = [domain.pack(option) for option in self.options]
        floats = [subtotal / total for subtotal in totals]
        return pack(_read_choice, transparent_among(self.options), floats=floats, parts=parts)


def _read_choice(reading: Reading) -> Any:
    draw = reading.draw()
    chosen, *others = parts_with_transparent(reading, reading.detail)
    for index, option in enumerate(others):
        chosen = choose(draw >= reading.number(index), option, chosen)
    return chosen
