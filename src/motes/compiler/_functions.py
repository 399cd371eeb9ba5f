"""Elementary functions from basic float32 operations, so that every engine gives the same bits.

Each reduces its argument to a short interval and sums a Taylor series there.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from motes.compiler._followed import plainly
from motes.compiler._numbers import Number, apply, convert, select

SINE = [(-1) ** n / math.factorial(2 * n + 1) for n in range(1, 5)]
COSINE = [(-1) ** n / math.factorial(2 * n) for n in range(5)]
_EXPONENTIAL = [1 / math.factorial(n) for n in range(8)]
_ARCTANGENT = [(-1) ** n / (2 * n + 1) for n in range(1, 8)]
_AREA_TANGENT = [1 / (2 * n + 1) for n in range(1, 5)]


def _split(value: float, *bits: int) -> list[float]:
    """Parts that sum to `value`, the leading ones so short that small multiples are exact."""
    parts = []
    for places in bits:
        parts.append(round(value * 2**places) / 2**places)
        value -= parts[-1]
    return [*parts, value]


_HALF_PI = _split(math.pi / 2, 7, 15, 23)
_LN2 = _split(math.log(2), 12)


def series(x: Any, coefficients: Sequence[float]) -> Any:
    """A polynomial, lowest power first, of anything that adds and multiplies."""
    total: Any = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * x + coefficient
    return total


def floor32(x: Any) -> Any:
    return apply("floor", "float", x)


def sqrt32(x: Any) -> Any:
    return apply("sqrt", "float", x)


def _clamp(x: Any, low: float, high: float) -> Any:
    return select(x < low, low, select(x > high, high, x))


def _turn_by_quarters(rest: Any, quarters: Any) -> tuple[Any, Any]:
    rest = _clamp(rest, -0.8, 0.8)  # keeps huge angles, which have no fraction left, in range
    square = rest * rest
    sine = rest + rest * square * series(square, SINE)
    cosine = series(square, COSINE)
    quadrant = convert(quarters, "int")
    odd = quadrant & 1 == 1
    sine, cosine = select(odd, cosine, sine), select(odd, sine, cosine)
    return (
        select(quadrant & 2 == 0, sine, 0.0 - sine),
        select((quadrant + 1) & 2 == 0, cosine, 0.0 - cosine),
    )


def sin_cos(radians: Any) -> tuple[Any, Any]:
    rest = convert(radians, "float")
    quarters = floor32(rest * (2 / math.pi) + 0.5)
    for part in _HALF_PI:
        rest = rest - quarters * part
    return _turn_by_quarters(rest, quarters)


def sin_cos_degrees(degrees: Any) -> tuple[Any, Any]:
    """Exact at the multiples of 90."""
    quarters = floor32(degrees * (1 / 90) + 0.5)
    return _turn_by_quarters((degrees - quarters * 90) * (math.pi / 180), quarters)


def _is_negative(x: Any) -> Any:
    return apply("to_bits", "float", x) < 0


def atan232(y: Any, x: Any) -> Any:
    y, x = convert(y, "float"), convert(x, "float")
    steep = abs(y) > abs(x)
    short, long = select(steep, (abs(x), abs(y)), (abs(y), abs(x)))
    diagonal = short > long * math.tan(math.pi / 8)
    top, bottom = select(diagonal, (short - long, short + long), (short, long))
    ratio = select(top == 0, 0.0, top / bottom)
    square = ratio * ratio
    angle = ratio + ratio * square * series(square, _ARCTANGENT)
    angle = select(diagonal, angle + math.pi / 4, angle)
    angle = select(steep, math.pi / 2 - angle, angle)
    angle = select(_is_negative(x), math.pi - angle, angle)
    return select(x != x, x, select(_is_negative(y), -angle, angle))


def _two_to(whole: Any) -> Any:
    return apply("from_bits", "int", (whole + 127) << 23)


def exp32(x: Any) -> Any:
    x = _clamp(convert(x, "float"), -105, 89)
    doublings = floor32(x * (1 / math.log(2)) + 0.5)
    rest = x - doublings * _LN2[0] - doublings * _LN2[1]
    whole = convert(doublings, "int")
    half = whole >> 1  # two factors reach denormals and infinity, which one cannot
    return series(rest, _EXPONENTIAL) * _two_to(half) * _two_to(whole - half)


def log32(x: Any) -> Any:
    x = convert(x, "float")
    tiny = x < 2.0**-126
    bits = apply("to_bits", "float", select(tiny, x * 2.0**24, x))
    exponent = (bits - apply("to_bits", "float", math.sqrt(0.5))) >> 23
    mantissa = apply("from_bits", "int", bits - (exponent << 23))
    exponent = convert(exponent - select(tiny, 24, 0), "float")
    ratio = (mantissa - 1) / (mantissa + 1)
    square = ratio * ratio
    result = 2 * (ratio + ratio * square * series(square, _AREA_TANGENT))
    result = result + exponent * _LN2[1] + exponent * _LN2[0]
    result = select(x == math.inf, x, result)
    return select(x > 0, result, select(x == 0, -math.inf, math.nan))


def _shortcut_for(exponent: float) -> str:
    if exponent == 0.5:
        return "root"
    if not (abs(exponent) <= 16 and exponent == int(exponent)):
        return "none"
    return "ints" if isinstance(exponent, int) and exponent >= 0 else "floats"


def power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, Number):
        shortcut = plainly(_shortcut_for, exponent)
        if shortcut == "root":
            return sqrt32(base)
        if shortcut != "none":
            count = int(exponent)
            factor = base if shortcut == "ints" else convert(base, "float")
            product = math.prod([factor] * abs(count))
            return product if count >= 0 else 1 / product
    base, exponent = convert(base, "float"), convert(exponent, "float")
    magnitude = exp32(exponent * log32(abs(base)))
    odd = floor32(exponent * 0.5) * 2 != exponent
    signed = select(floor32(exponent) == exponent, select(odd, -magnitude, magnitude), math.nan)
    return select((exponent == 0) | (base == 1), 1.0, select(base < 0, signed, magnitude))


def mix_bits(word: Any) -> Any:
    """Scramble an int so that each input bit flips about half of the output's."""
    for shift, factor in ((16, 0x21F0AAAD), (15, 0x735A2D97)):
        word = (word ^ apply("shift_right_unsigned", "int", word, shift)) * factor
    return word ^ apply("shift_right_unsigned", "int", word, 15)


def unit_interval(word: Any) -> Any:
    """The top 24 bits of an int as a float in [0, 1)."""
    return apply("shift_right_unsigned", "int", word, 8) * 2.0**-24
