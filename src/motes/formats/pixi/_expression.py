"""PixiJS path expressions: arithmetic in x, parsed to a tree and tabulated, never executed."""

from __future__ import annotations

import ast
import functools
import math
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.formats.common._errors import MAX_DEPTH, EffectError, brief

_MAX_LENGTH = 1000
_CONSTANTS = {
    "E": math.e,
    "LN2": math.log(2),
    "LN10": math.log(10),
    "LOG2E": math.log2(math.e),
    "LOG10E": math.log10(math.e),
    "PI": math.pi,
    "SQRT1_2": math.sqrt(0.5),
    "SQRT2": math.sqrt(2),
}
_SAME_NAME = (
    "abs acos acosh asin asinh atan atanh cbrt ceil cos cosh exp expm1 floor log log1p log10 log2 "
    "sign sin sinh sqrt tan tanh trunc"
)


def _of_one(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """NumPy would take a second argument for an array to write to."""
    return lambda x: function(x)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _of_one(getattr(np, name)) for name in _SAME_NAME.split()},
    "atan2": lambda y, x: np.atan2(y, x),
    "pow": lambda x, y: np.power(x, y),
    "round": lambda x: np.floor(x + 0.5),
    "fround": lambda x: x,
    "hypot": lambda *parts: functools.reduce(np.hypot, parts, 0.0),
    "max": lambda *parts: functools.reduce(np.maximum, parts),
    "min": lambda *parts: functools.reduce(np.minimum, parts),
    "random": lambda: 0.5,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
}


def tabulate(expression: str, x: NDArray[np.float64]) -> NDArray[np.float64]:
    """The expression at each x; NaN where it has no value."""

    def value(node: ast.expr, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise RecursionError
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name("x"):
                return x
            case ast.Name(name):
                return _CONSTANTS[name]
            case ast.BinOp(left, operator, right):
                return _OPERATORS[type(operator)](value(left, depth + 1), value(right, depth + 1))
            case ast.UnaryOp(operator, operand):
                return _OPERATORS[type(operator)](value(operand, depth + 1))
            case ast.Call(ast.Name(name), arguments, []):
                return _FUNCTIONS[name](*[value(part, depth + 1) for part in arguments])
        raise TypeError

    if len(expression) > _MAX_LENGTH:
        raise EffectError(f"the path is longer than the limit of {_MAX_LENGTH:,} characters")
    text = " ".join(expression.replace("Math.", "").split())
    try:
        if not re.fullmatch(r"[A-Za-z0-9_.,()*/+ -]+", text):
            raise TypeError
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            return np.zeros_like(x) + value(ast.parse(text, mode="eval").body, 0)  # type: ignore[no-any-return]
    except (SyntaxError, TypeError, KeyError, OverflowError, MemoryError):
        raise EffectError(
            f"the path {brief(expression)} is not arithmetic in x and JavaScript's Math names"
        ) from None
