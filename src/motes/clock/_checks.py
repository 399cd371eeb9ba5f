"""Argument checks for times and callbacks."""

import inspect
import math
from collections.abc import Mapping
from numbers import Real
from typing import Any


def check_finite(value: object, name: str, what: str = "a number of seconds") -> float:
    """Return `value` as a float, refusing bools, non-numbers, NaN and infinity."""
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        raise TypeError(f"{name} must be {what}, not {value!r}")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, not {number}")
    return number


def check_seconds(value: object, name: str) -> float:
    """Return `value` as a finite float of at least 0, or raise an error that mentions `name`."""
    seconds = check_finite(value, name)
    if seconds < 0:
        raise ValueError(f"{name} must be 0 or more seconds, not {seconds}")
    return seconds


def why_not_callable(func: Any, /, *args: object, **kwargs: object) -> str | None:
    """Why `func(*args, **kwargs)` would fail before it began; None if it would not."""
    if not callable(func):
        return "it is not a function"
    try:
        # A decorator may add or drop arguments, so only the outermost signature counts.
        signature = inspect.signature(func, follow_wrapped=False)
    except (TypeError, ValueError):
        return None  # Many functions written in C have no signature to check.
    try:
        signature.bind(*args, **kwargs)
    except TypeError as error:
        return str(error)
    return None


def check_callback(func: object, args: tuple[object, ...], kwargs: Mapping[str, object]) -> None:
    """Raise TypeError now if `func(dt, *args, **kwargs)` could not be called later."""
    if not callable(func):
        raise TypeError(
            f"the first argument must be the function to call, not {func!r}: "
            "pass it without parentheses, as `start` and not `start()`"
        )
    name = getattr(func, "__name__", type(func).__name__)
    if inspect.iscoroutinefunction(func):
        raise TypeError(
            f"{name} is async and a clock cannot await it: "
            "schedule a plain function that starts it as a task"
        )
    if cause := why_not_callable(func, 0.0, *args, **kwargs):
        given = ["dt", *(f"arg{i + 1}" for i in range(len(args))), *(f"{k}=..." for k in kwargs)]
        raise TypeError(
            f"{name} cannot be called as {name}({', '.join(given)}): {cause}. "
            "A callback receives dt, the seconds since its last call, and then the extra "
            "arguments given when it was scheduled. Make dt its first parameter, or wrap it: "
            f"`lambda dt: {name if name.isidentifier() else 'func'}(...)`"
        )
