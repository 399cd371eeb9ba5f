"""Each function meets the error bound in its docstring, against double precision."""

import math

import numpy as np
import pytest
from compiler.running import evaluate, same_bits

from motes import math as m

RANDOM = np.random.default_rng(0)
N = 100_000


def uniform(low, high):
    return RANDOM.uniform(low, high, N).astype(np.float32)


def spread(low, high, signed=False):
    signs = RANDOM.choice([-1, 1], N) if signed else 1
    return (signs * 10 ** RANDOM.uniform(low, high, N)).astype(np.float32)


def absolute(bound):
    return lambda exact, *arguments: bound


def relative(bound):
    return lambda exact, *arguments: bound * np.abs(exact)


def exact_smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


ANGLES = np.r_[uniform(-7, 7), uniform(-1e5, 1e5)]
CASES = {
    "sqrt": (np.sqrt, relative(2.0**-24), [spread(-40, 38)]),
    "sin": (np.sin, absolute(2e-7), [ANGLES]),
    "cos": (np.cos, absolute(2e-7), [ANGLES]),
    "tan": (np.tan, lambda exact, x: 4e-7 * (1 + exact**2), [ANGLES]),
    "ceil": (np.ceil, absolute(0), [ANGLES]),
    "atan2": (
        np.arctan2,
        absolute(4e-7),
        [np.r_[uniform(-9, 9), spread(-30, 37, True)] for _ in range(2)],
    ),
    "hypot": (np.hypot, relative(2e-7), [spread(-18, 17.8, True), spread(-18, 17.8, True)]),
    "exp": (np.exp, relative(2e-7), [uniform(-87, 88)]),
    "log": (np.log, relative(3e-7), [np.r_[spread(-44, 38), uniform(0.5, 2)]]),
    "pow": (
        np.power,
        lambda exact, x, y: 3e-7 * (4 + np.abs(y * np.log(x))) * exact,
        [spread(-3, 3), uniform(-10, 10)],
    ),
    "radians": (np.radians, relative(2e-7), [ANGLES]),
    "degrees": (np.degrees, relative(2e-7), [ANGLES]),
    "floor": (np.floor, absolute(0), [ANGLES]),
    "minimum": (np.minimum, absolute(0), [uniform(-1, 1), uniform(-1, 1)]),
    "maximum": (np.maximum, absolute(0), [uniform(-1, 1), uniform(-1, 1)]),
    "clamp": (np.clip, absolute(0), [uniform(-2, 2), uniform(-1, 0), uniform(0, 1)]),
    "where": (np.where, absolute(0), [uniform(0, 2).round(), uniform(-1, 0), uniform(0, 1)]),
    "lerp": (
        lambda a, b, t: a + (b - a) * t,
        lambda exact, a, b, t: 3e-7 * np.maximum(np.abs(a), np.abs(b)),
        [uniform(-99, 99), uniform(-99, 99), uniform(0, 1)],
    ),
    "smoothstep": (
        exact_smoothstep,
        absolute(5e-7),
        [uniform(-9, 0), uniform(1, 9), uniform(-9, 9)],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_error_bound_on_every_engine(name):
    function, (reference, bound, arguments) = getattr(m, name), CASES[name]
    wide = [argument.astype(np.float64) for argument in arguments]
    exact, native = reference(*wide), evaluate("native", function, *arguments)
    assert (np.abs(native - exact) <= bound(exact, *wide)).all()
    assert same_bits(evaluate("numpy", function, *arguments), native)
    assert same_bits(evaluate("python", function, *(a[::4000] for a in arguments)), native[::4000])
    plain = [function(*row) for row in zip(*(a[:50].tolist() for a in wide), strict=True)]
    assert plain == pytest.approx(exact[:50].tolist(), rel=1e-12)


def test_log_with_a_base():
    x, base = spread(-9, 9), uniform(1.5, 20)
    exact = np.log(x.astype(float)) / np.log(base.astype(float))
    assert (np.abs(evaluate("native", m.log, x, base) - exact) <= 7e-7 * np.abs(exact)).all()


INF, NAN = math.inf, math.nan


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("sqrt", [[-1, 0, INF]], [NAN, 0, INF]),
        ("sin", [[0, INF, NAN]], [0, NAN, NAN]),
        ("exp", [[0, 1000, -1000, -INF, NAN]], [1, INF, 0, 0, NAN]),
        ("log", [[1, 0, -1, INF, NAN]], [0, -INF, NAN, INF, NAN]),
        ("atan2", [[0, 0, -0.0, 1, NAN], [0, -1, -1, NAN, 1]], [0, math.pi, -math.pi, NAN, NAN]),
        ("pow", [[0, 0, -2, -2, -2, 0], [0, 2, 3, 2, 0.5, -1]], [1, 0, -8, 4, NAN, INF]),
        ("smoothstep", [[1, 1], [1, 1], [0, 1]], [0, 1]),
    ],
)
def test_special_values(engine, name, arguments, expected):
    result = evaluate(engine, getattr(m, name), *np.array(arguments, np.float32))
    np.testing.assert_allclose(result, expected, rtol=1e-6)


def test_sine_stays_in_range_for_huge_angles():
    assert np.abs(evaluate("native", m.sin, spread(5, 38, True))).max() <= 1
