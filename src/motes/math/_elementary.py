"""Roots, trigonometry and exponentials."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from motes.compiler import Number, atan232, convert, exp32, log32, plainly, power, sin_cos, sqrt32


def _either(plain: Callable[..., float], graph: Callable[..., Any], *values: float) -> float:
    for value in values:
        if isinstance(value, Number):
            result: float = graph(*values)
            return result
    return plainly(plain, *values)


def sqrt(x: float) -> float:
    """The square root. Correctly rounded."""
    return _either(math.sqrt, sqrt32, x)


def sin(x: float) -> float:
    """The sine. Absolute error under 2e-7 for |x| up to 100,000; always within -1 to 1."""
    return _either(math.sin, lambda x: sin_cos(x)[0], x)


def cos(x: float) -> float:
    """The cosine. Absolute error under 2e-7 for |x| up to 100,000; always within -1 to 1."""
    return _either(math.cos, lambda x: sin_cos(x)[1], x)


def tan(x: float) -> float:
    """The tangent. Absolute error under 4e-7 * (1 + tan(x)**2) for |x| up to 100,000."""
    return _either(math.tan, lambda x: sin(x) / cos(x), x)


def atan2(y: float, x: float) -> float:
    """The angle of (x, y), from -pi to pi. Absolute error under 4e-7 for |x|, |y| below 1e38."""
    return _either(math.atan2, atan232, y, x)


def hypot(x: float, y: float) -> float:
    """The length of (x, y). Relative error under 2e-7 for lengths from 1e-18 to 1e18."""

    def length(x: Any, y: Any) -> Any:
        return sqrt32(convert(x, "float") ** 2 + convert(y, "float") ** 2)

    return _either(math.hypot, length, x, y)


def exp(x: float) -> float:
    """e to the power x. Relative error under 2e-7 for x from -87 to 88."""
    return _either(math.exp, exp32, x)


def log(x: float, base: float | None = None) -> float:
    """The natural logarithm, or that to `base`. Relative error under 3e-7 (7e-7 with a base)."""
    natural = _either(math.log, log32, x)
    return natural if base is None else natural / log(base)


def pow(x: float, y: float) -> float:
    """x to the power y, as is `x ** y`. Relative error under 3e-7 * (4 + |y * log(x)|)."""
    return _either(math.pow, lambda x, y: power(convert(x, "float"), y), x, y)


def radians(x: float) -> float:
    """Degrees as radians. Relative error under 2e-7."""
    return x * (math.pi / 180)


def degrees(x: float) -> float:
    """Radians as degrees. Relative error under 2e-7."""
    return x * (180 / math.pi)
