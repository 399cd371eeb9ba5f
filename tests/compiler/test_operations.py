"""The pinned meaning of each operator, on every engine, at the values where engines differ."""

import itertools
import math
import operator

import numpy as np
import pytest
from compiler.running import evaluate, same_bits

from motes.math import floor, maximum, minimum, trunc

FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 7.25, 1e-40, 3e38, -3e9, math.inf, -math.inf, math.nan]
INTS = [0, 1, -1, 2, -2, 7, -7, 33, 2**31 - 1, -(2**31)]


def pairs(values, dtype):
    return np.array(list(itertools.product(values, values)), dtype).T


def wrapped(number):
    return (number + 2**31) % 2**32 - 2**31


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_float_arithmetic_is_ieee_and_keeps_denormals(engine, op):
    a, b = pairs(FLOATS, np.float32)
    with np.errstate(all="ignore"):
        assert same_bits(evaluate(engine, op, a, b), op(a, b))


@pytest.mark.parametrize("name", ["lt", "le", "gt", "ge", "eq", "ne"])
def test_comparisons(engine, name):
    op = getattr(operator, name)
    a, b = pairs(FLOATS, np.float32)
    assert evaluate(engine, lambda x, y: op(x, y) * 1.0, a, b).tolist() == op(a, b).tolist()


@pytest.mark.parametrize(
    ("op", "reference"),
    [
        (operator.add, operator.add),
        (operator.mul, operator.mul),
        (operator.xor, operator.xor),
        (operator.floordiv, lambda a, b: a // b if b else 0),
        (operator.mod, lambda a, b: a % b if b else 0),
        (operator.lshift, lambda a, b: a << (b & 31)),
        (operator.rshift, lambda a, b: a >> (b & 31)),
        (lambda a, b: abs(a) - ~b, lambda a, b: abs(a) - ~b),
    ],
)
def test_ints_wrap_and_floor(engine, op, reference):
    a, b = pairs(INTS, np.int32)
    expected = [wrapped(reference(x, y)) for x, y in zip(a.tolist(), b.tolist(), strict=True)]
    assert evaluate(engine, op, a, b, result=np.int32).tolist() == expected


@pytest.mark.parametrize("op", [operator.floordiv, operator.mod])
def test_float_division_floors(engine, op):
    a, b = pairs([7.25, -7.25, 2.0, -2.0, 0.5, 360.0], np.float32)
    assert evaluate(engine, op, a, b).tolist() == op(a, b).tolist()


def test_a_remainder_never_reaches_its_divisor(engine):
    x = np.array([-1e-9, -1e-30, 359.99997, 720, 1e9], np.float32)
    rest = evaluate(engine, lambda x: x % 360, x)
    assert ((rest >= 0) & (rest < 360)).all()


def test_float_to_int_saturates(engine):
    x = np.array([1.9, -1.9, 3e9, -3e9, 2**31, math.inf, math.nan], np.float32)
    top = 2**31 - 1
    assert evaluate(engine, trunc, x, result=np.int32).tolist() == [
        1,
        -1,
        top,
        -top - 1,
        top,
        top,
        0,
    ]


def test_floor_is_exact(engine):
    x = np.array([*FLOATS, -1e-40, 8388607.5, -8388607.5], np.float32)
    assert same_bits(evaluate(engine, floor, x), np.floor(x))


def test_round_goes_to_even(engine):
    x = np.array([0.5, 1.5, 2.5, -0.5, -1.5, 2.4, -2.6], np.float32)
    assert evaluate(engine, round, x, result=np.int32).tolist() == [round(v) for v in x.tolist()]


@pytest.mark.parametrize(("ours", "pythons"), [(minimum, min), (maximum, max), (min, min)])
def test_min_and_max_compare_and_select(engine, ours, pythons):
    a, b = pairs(FLOATS, np.float32)
    expected = np.array(list(map(pythons, a.tolist(), b.tolist())), np.float32)
    assert same_bits(evaluate(engine, ours, a, b), expected)


def test_int_with_float_gives_float32(engine):
    whole = np.array([2**24 + 1], np.int32)
    assert evaluate(engine, lambda n: (n + 0.0) - 2**24, whole).tolist() == [0]


def test_numpy_scalars_mix_in(engine):
    x = np.array([1.5], np.float32)
    assert evaluate(engine, lambda x: np.float64(2) * x + np.int64(1), x).tolist() == [4]
