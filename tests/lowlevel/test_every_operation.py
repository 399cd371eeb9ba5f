"""Each operation of the IR, on each type, against NumPy. Both printers are held to this."""

import itertools
import operator
import uuid

import numpy as np
import pytest

from motes.lowlevel import (
    FLOAT,
    I8,
    I16,
    I32,
    I64,
    POINTER,
    VOID,
    Function,
    StagedCode,
    Variable,
)

DTYPES = {I8: np.int8, I16: np.int16, I32: np.int32, I64: np.int64, FLOAT: np.float32}
SHAPES = [(type, 0) for type in DTYPES]
SHAPES += [(I8, 8), (I8, 32), (I16, 16), (I32, 3), (I32, 8), (I64, 4), (FLOAT, 4), (FLOAT, 8)]
SLOT, ROUNDS = 256, 24  # bytes for one operand or result, and sets of operands
FLOATS = [0.0, -0.0, 1, -1, 0.5, -2.5, 1e-40, 3e38, np.inf, -np.inf, np.nan, 8388607.5]


def samples(dtype, shape, seed):
    random = np.random.default_rng(seed)
    if dtype is np.float32:
        usual, odd = random.normal(0, 50, shape), random.choice(FLOATS, shape)
    else:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        usual = random.integers(low, high, shape, dtype, endpoint=True)
        odd = random.choice(np.array([0, 1, -1, 2, low, high], dtype), shape)
    return np.where(random.random(shape) < 0.5, usual, odd).astype(dtype)


def compiled(code):
    """Under a name of its own, so that no note from an earlier run stands in for it."""
    return StagedCode(str(uuid.uuid4()), lambda: code).final()


def check(element, lanes, cases):
    """Each case is a rule for three `Expr`s, and one for three arrays with a row each round."""
    type, dtype = element.times(lanes), DTYPES[element]
    code = Function(VOID, POINTER, POINTER)
    operands = [code.arguments[0].at(n * SLOT).load(type) for n in range(3)]
    for number, (rule, _) in enumerate(cases.values()):
        result = rule(*operands)
        result = result.to(I8, signed=False) if result.type.bits == 1 else result
        code.arguments[1].at(number * SLOT).store(result)
    function = compiled(code)
    inputs = samples(dtype, (ROUNDS, 3, SLOT // dtype().itemsize), lanes)
    outputs = np.full((ROUNDS, len(cases), SLOT), 0x5A, np.uint8)
    for given, got in zip(inputs, outputs, strict=True):
        function(given.ctypes.data, got.ctypes.data)
    for number, (name, (_, reference)) in enumerate(cases.items()):
        with np.errstate(all="ignore"):
            expected = np.ascontiguousarray(reference(*inputs[..., : lanes or 1].swapaxes(0, 1)))
        size = expected[0].nbytes
        got = outputs[:, number, :size].copy()
        differs = got != expected.view(np.uint8).reshape(ROUNDS, size)
        if expected.dtype.kind == "f":  # only the bits of a NaN may differ
            differs &= ~(np.isnan(expected) & np.isnan(got.view(np.float32))).repeat(4, axis=1)
        assert not differs.any(), name
        assert (outputs[:, number, size:] == 0x5A).all(), f"{name} wrote too much"


def both(rule):
    return rule, rule


def unsigned(array):
    return array.view(f"u{array.itemsize}")


def two(op):
    return both(lambda a, b, c: op(a, b))


@pytest.mark.parametrize(("element", "lanes"), SHAPES)
def test_arithmetic(element, lanes):
    names = ["add", "sub", "mul", "lt", "le", "gt", "ge", "eq", "ne"]
    cases = {name: two(getattr(operator, name)) for name in names}
    cases |= {
        "negate": both(lambda a, b, c: -a),
        "min": (lambda a, b, c: a.min(b), lambda a, b, c: np.where(a < b, a, b)),
        "max": (lambda a, b, c: a.max(b), lambda a, b, c: np.where(a > b, a, b)),
        "min of a constant": (lambda a, b, c: a.min(3), lambda a, b, c: np.where(a < 3, a, 3)),
        "select": both(lambda a, b, c: np.where((a < b) ^ (c > 1), b, c)),
        "select or 0": both(lambda a, b, c: np.where(a <= b, c, 0) + np.where(a == b, 0, b)),
        "truths": both(lambda a, b, c: ((a < b) & (b < c) | (a == c)) == 0),
    }
    if element == FLOAT:
        cases |= {
            "divide": two(operator.truediv),
            "abs": both(lambda a, b, c: abs(a)),
            "sqrt": both(lambda a, b, c: np.sqrt(a)),
            "floor": both(lambda a, b, c: np.floor(a)),
        }
    else:
        cases |= integer_cases(element.bits)
    check(element, lanes, cases)


def integer_cases(bits):
    def toward_zero(a, b, c):
        divisor = b & 63 | 2
        return a // divisor + ((a % divisor != 0) & (a < 0))

    def saturating(a, b, c):
        total = unsigned(a + b)
        return np.where(total < unsigned(a), ~(total & 0), total)

    cases = {name: two(getattr(operator, name)) for name in ("and_", "or_", "xor")}
    return cases | {
        "divide": (lambda a, b, c: a / (b & 63 | 2), toward_zero),
        "quotient": (lambda a, b, c: a // (b | 1), lambda a, b, c: unsigned(a) // unsigned(b | 1)),
        "remainder": (lambda a, b, c: a % (b | 1), lambda a, b, c: unsigned(a) % unsigned(b | 1)),
        "shifts": both(lambda a, b, c: (a << (b & bits - 1)) ^ (c >> (b & bits - 1))),
        "constant shifts": both(lambda a, b, c: (a << 3) + (b >> 5)),
        "zeros": (lambda a, b, c: a.shift_in_zeros(2), lambda a, b, c: unsigned(a) >> 2),
        "below": (lambda a, b, c: a.is_below(b), lambda a, b, c: unsigned(a) < unsigned(b)),
        "saturating": (lambda a, b, c: a.add_saturating(b), saturating),
        "count": (
            lambda a, b, c: a.count_bits(),
            lambda a, b, c: np.bitwise_count(unsigned(a)).astype(a.dtype),
        ),
    }


@pytest.mark.parametrize(("element", "lanes"), SHAPES)
def test_conversions(element, lanes):
    def conversion(new, signed):
        def reference(a, b, c):
            return (a if signed else unsigned(a)).astype(DTYPES[new])

        if element != FLOAT:
            return lambda a, b, c: a.to(new, signed=signed), reference
        return (  # within every integer's range, and never NaN
            lambda a, b, c: np.where(abs(a) < 100, a, 7).to(new),
            lambda a, b, c: np.where(abs(a) < 100, a, 7).astype(DTYPES[new]),
        )

    def truth(new, signed):
        return (
            lambda a, b, c: (a < b).to(new, signed=signed),
            lambda a, b, c: np.where(a < b, -1 if signed else 1, 0).astype(DTYPES[new]),
        )

    pairs = list(itertools.product(DTYPES, (True, False)))
    cases = {
        f"{make.__name__} {each}": make(*each) for make in (conversion, truth) for each in pairs
    }
    check(element, lanes, cases)


@pytest.mark.parametrize(("element", "lanes"), [shape for shape in SHAPES if shape[1]])
def test_moving_lanes(element, lanes):
    def picking(order):
        return lambda a, b, c: a.pick(order, b), lambda a, b, c: np.hstack([a, b])[:, order]

    def with_zeros(order):
        return lambda a, b, c: a.pick(order), lambda a, b, c: np.hstack([a, b & 0])[:, order]

    random = np.random.default_rng(lanes)
    orders = [random.integers(2 * lanes, size=n).tolist() for n in (1, 2, 5, lanes, 2 * lanes)]
    orders += [[n ^ 1 for n in range(2 * lanes)], [n + lanes * (n & 1) for n in range(lanes)]]
    cases = {f"pick {order}": picking(order) for order in orders}
    cases |= {
        "a lane": (lambda a, b, c: a.lane(lanes - 1), lambda a, b, c: a[:, -1:]),
        "spread": (lambda a, b, c: a.lane(1).spread(lanes), lambda a, b, c: a[:, [1] * lanes]),
        "vector": (
            lambda a, b, c: a.code.vector([b.lane(2), a.lane(0), c.lane(1)]),
            lambda a, b, c: np.stack([b[:, 2], a[:, 0], c[:, 1]], axis=1),
        ),
        "bits": (
            lambda a, b, c: (a < b).as_bits().to(I32),
            lambda a, b, c: ((a < b) @ (1 << np.arange(lanes, dtype=np.int64))).astype(np.int32),
        ),
        "picked truths": (
            lambda a, b, c: (a < b).pick([2, 0] * 8),
            lambda a, b, c: (a < b)[:, [2, 0] * 8],
        ),
    }
    if element != FLOAT:
        cases |= {f"zeros {order}": with_zeros(order) for order in orders}
        cases["any lane"] = (
            lambda a, b, c: a.lane(b.lane(0).to(I32) & 2),
            lambda a, b, c: np.take_along_axis(a, (b[:, :1] & 2).astype(int), axis=1),
        )
        cases["shift by a lane"] = (
            lambda a, b, c: a >> (b.lane(1) & 7),
            lambda a, b, c: a >> (b[:, 1:2] & 7),
        )
    check(element, lanes, cases)


def test_the_operations_that_have_one_type():
    table, halves = np.arange(100, 164, dtype=np.int32), np.arange(32) // 16 * 16

    def scaled(a, b, c):
        return (a.astype(np.int32) * (b | 1) + 16384 >> 15).astype(np.int16)

    def along(array, places):
        return np.take_along_axis(array, places.astype(int), axis=1)

    check(I16, 16, {"scale": (lambda a, b, c: a.scale(b | 1), scaled)})
    shuffle = lambda a, b, c: a.shuffle(b & 15), lambda a, b, c: along(a, (b & 15) + halves)
    check(I8, 32, {"shuffle": shuffle})
    permute = lambda a, b, c: a.permute(b & 7), lambda a, b, c: along(a, b & 7)
    take = (
        lambda a, b, c: a.code.data(table.tobytes()).at(32, I32).take(a >> 26),
        lambda a, b, c: table[32 + (a >> 26)],
    )
    check(I32, 8, {"permute": permute, "take": take})


def test_reads_see_memory_and_variables_as_they_were_at_the_time():
    code = Function(VOID, POINTER)
    (words,) = code.arguments
    first, x, y = words.load(I32), code.variable(I32, 1), code.variable(I32, 2)
    words.store(first + 10)
    words.at(1, I32).store(first.spread(4))  # which must not be loaded again
    with code.loop(0, 3):
        old_x, old_y = x.get(), y.get()
        x.set(old_y)
        y.set(old_x + words.load(I32))
        words.store(words.load(I32) + 1)
    words.at(5, I32).store(code.vector([x.get(), y.get(), first]))
    result = np.array([5, 0, 0, 0, 0, 0, 0, 0], np.int32)
    compiled(code)(result.ctypes.data)
    assert result.tolist() == [18, 5, 5, 5, 5, 18, 33, 5]


def test_a_division_stays_behind_the_test_that_guards_it():
    code = Function(I32, I32)
    (divisor,) = code.arguments
    total = Variable(divisor)
    with code.loop(0, 3):
        with code.when(divisor == 0):
            code.leave(code.constant(I32, -1))
        total.add(12 / divisor)
    code.leave(total.get())
    function = compiled(code)
    assert [function(4), function(0)] == [13, -1]
