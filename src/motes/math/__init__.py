"""Mathematics that works inside a behaviour, and on plain numbers too. Angles are in radians.

On plain numbers these are the standard `math` functions. Inside a behaviour they are float32, give
the same bits on every engine and never raise: where `math` would, the result is NaN or infinite.
Each docstring gives its error bound in float32.
"""

from math import e, inf, pi, tau

from motes.math._elementary import (
    atan2,
    cos,
    degrees,
    exp,
    hypot,
    log,
    pow,
    radians,
    sin,
    sqrt,
    tan,
)
from motes.math._noise import noise
from motes.math._noise import noise_with_slope as noise_with_slope  # for motes only
from motes.math._piecewise import MAX_LOOP as MAX_LOOP  # for motes only
from motes.math._piecewise import (
    ceil,
    clamp,
    floor,
    lerp,
    loop,
    maximum,
    minimum,
    smoothstep,
    trunc,
    where,
)

__all__ = [
    "atan2",
    "ceil",
    "clamp",
    "cos",
    "degrees",
    "e",
    "exp",
    "floor",
    "hypot",
    "inf",
    "lerp",
    "log",
    "loop",
    "maximum",
    "minimum",
    "noise",
    "pi",
    "pow",
    "radians",
    "sin",
    "smoothstep",
    "sqrt",
    "tan",
    "tau",
    "trunc",
    "where",
]
