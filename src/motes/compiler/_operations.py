"""What each operation means, on one value at a time. Every engine must give these results."""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable, Mapping
from ctypes import c_float
from typing import Any, Literal

import numpy as np

Type = Literal["float", "int", "bool"]
Layout = Mapping[str, Type]
"""The columns of a set of rows, in storage order. A bool column holds int32 0 or 1."""

STORED_AS: dict[Type, type[np.generic]] = {"float": np.float32, "int": np.int32, "bool": np.int32}

INT_MIN, INT_MAX = -(2**31), 2**31 - 1
_FLOAT, _INT = struct.Struct("f"), struct.Struct("i")


def narrow(value: Any, type: Type) -> Any:
    """Round a float to 32 bits, or wrap an int.

    One double operation on float32 operands, then rounded, equals the float32 operation.
    """
    if type == "float":
        return c_float(value).value
    if type == "int":
        return (int(value) - INT_MIN) % 2**32 + INT_MIN
    return bool(value)


def _divide(a: float, b: float) -> float:
    if b:
        return a / b
    return math.copysign(math.inf, a) * math.copysign(1, b) if abs(a) > 0 else math.nan


def _floor(x: float) -> float:
    return math.copysign(math.floor(x), x) if math.isfinite(x) else x


def _truncate(x: float) -> int:
    return 0 if math.isnan(x) else int(min(max(x, INT_MIN), INT_MAX))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "less": operator.lt,
    "at_most": operator.le,
    "equal": operator.eq,
    "select": lambda condition, a, b: a if condition else b,
    # On floats.
    "divide": _divide,
    "abs": abs,
    "sqrt": lambda x: math.sqrt(x) if x >= 0 else math.nan,
    "floor": _floor,
    "truncate": _truncate,
    "to_bits": lambda x: _INT.unpack(_FLOAT.pack(x))[0],
    # On ints.
    "floor_divide": lambda a, b: a // b if b else 0,
    "shift_left": lambda a, n: a << (n & 31),
    "shift_right": lambda a, n: a >> (n & 31),
    "shift_right_unsigned": lambda a, n: (a & 0xFFFFFFFF) >> (n & 31),
    "to_float": float,
    "from_bits": lambda bits: _FLOAT.unpack(_INT.pack(bits))[0],
    # On ints or bools.
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}

RESULT_TYPES: dict[str, Type] = {
    "less": "bool",
    "at_most": "bool",
    "equal": "bool",
    "truncate": "int",
    "to_bits": "int",
    "to_float": "float",
    "from_bits": "float",
}
"""The operations whose result is not of the type of their last operand."""
