"""Choosing, limiting, blending and repeating, all without a branch to trace."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

from motes.compiler import Number, convert, current_visit, floor32, iterate, map_leaves, select

T = TypeVar("T")
Real = TypeVar("Real", int, float)

MAX_LOOP = 1_000_000


def where(condition: object, a: T, b: T) -> T:
    """`a` if the condition holds, else `b`: numbers, or tuples of them such as `Vec2`. Exact.

    Both are computed first. Combine conditions with `&` and `|`.
    """
    if isinstance(condition, Number):
        return cast(T, select(condition, a, b))
    return a if condition else b


def minimum(a: Real, b: Real) -> Real:
    """The smaller of two numbers, or `a` if either is NaN, as with `min`. Exact."""
    return where(b < a, b, a)


def maximum(a: Real, b: Real) -> Real:
    """The larger of two numbers, or `a` if either is NaN, as with `max`. Exact."""
    return where(b > a, b, a)


def clamp(x: Real, low: Real, high: Real) -> Real:
    """`x`, kept from `low` to `high`. Exact."""
    return minimum(maximum(x, low), high)


def floor(x: float) -> float:
    """The largest whole number not above x: a float in a behaviour, an int outside. Exact."""
    if isinstance(x, Number):
        return cast(float, floor32(x))
    return math.floor(x)


def ceil(x: float) -> float:
    """The smallest whole number not below x: a float in a behaviour, an int outside. Exact."""
    return -floor(-x)


def trunc(x: float) -> int:
    """x as an int, rounded toward zero. Exact; in a behaviour it saturates, and NaN gives 0."""
    if isinstance(x, Number):
        return cast(int, convert(x, "int"))
    return math.trunc(x)


def lerp(a: T, b: T, t: float) -> T:
    """`a + (b - a) * t`, for numbers, vectors or colours.

    For t from 0 to 1 the error is under 3e-7 times the larger of |a| and |b|.
    """
    return cast(T, map_leaves(lambda start, end: start + (end - start) * t, a, b))


def smoothstep(low: float, high: float, x: float) -> float:
    """0 at `low`, 1 at `high`, an S-curve between; a step if they are equal. Error under 5e-7."""
    span = high - low
    t = where(span == 0, where(x < low, 0.0, 1.0), (x - low) / where(span == 0, 1.0, span))
    t = clamp(t, 0.0, 1.0)
    return t * t * (3 - 2 * t)


def loop(
    body: Callable[[int, T], T],
    state: T,
    *,
    cap: int,
    count: int | None = None,
    until: Callable[[T], object] | None = None,
) -> T:
    """Repeat `state = body(i, state)` for i = 0, 1, ... and return the last state.

    It stops after `count` rounds, or as soon as `until(state)` holds; both may differ from particle
    to particle. It never runs more than `cap` rounds, which is a plain number. The state is a
    number or a tuple of them. The body may branch and read `p`, but not change it.
    """
    if isinstance(cap, Number) or not isinstance(cap, int) or not 0 <= cap <= MAX_LOOP:
        raise ValueError(f"cap must be a plain whole number from 0 to {MAX_LOOP:,}, not {cap!r}")

    def going(pair: tuple[int, T]) -> Any:
        more = True if count is None else pair[0] < count
        return more if until is None else where(until(pair[1]), False, more)

    row = current_visit.get()
    run = iterate if row is None else row.loop
    return run(lambda pair: (pair[0] + 1, body(*pair)), going, (0, state), cap)[1]
