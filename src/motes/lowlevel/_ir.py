"""The IR: a function as a tree of typed operations on scalars and vectors, for any target.

Writing a kernel is running Python: an operator on an `Expr` adds a step to its `Function`, and
`with code.when(...)` or `with code.loop(...)` opens a nested list of steps. There are no jumps,
and only a `Variable` changes, so the tree maps directly onto WebAssembly's blocks and locals.
An `Expr` may be used to the end of the list that it was made in.

| Step | Operands, and `detail` |
|---|---|
| `constant`, `data`, `argument` | none; a number or a tuple of them, bytes, a position |
| `get`, `set` | none, or the new value; the `Variable` |
| `if` | the condition; a `Branch` |
| `loop` | none; steps, which run again while the last of them is true |
| `call`, `return` | the function's address and its arguments; the result, if any |
| any other | as the method or operator of `Expr` that makes it |
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np


class ExprType(NamedTuple):
    """A type in the IR: a scalar, or a vector of them."""

    kind: str  # "int", "float", "pointer" or "void"
    bits: int = 0  # 0 for the width of the target's pointers
    lanes: int = 0  # 0 for a scalar

    @functools.cache  # noqa: B019 (there are few types)
    def times(self, lanes: int) -> ExprType:
        return ExprType(self.kind, self.bits, lanes)


BOOL, I8, I16, I32, I64 = (ExprType("int", bits) for bits in (1, 8, 16, 32, 64))
FLOAT, POINTER, VOID = ExprType("float", 32), ExprType("pointer"), ExprType("void")
SIZE = ExprType("int")
"""An integer as wide as a pointer, for counts and offsets."""
LANES = 8

# For each byte, the positions of its set bits and then of the others.
_SET_BITS = bytes(
    lane for bits in range(256) for lane in sorted(range(LANES), key=lambda n: ~bits >> n & 1)
)


def _binary(op: str, *, swap: bool = False, tests: bool = False) -> Callable[[Any, Any], Expr]:
    def apply(self: Expr, other: Any) -> Expr:
        code, a, b = self.code, self, self.code.typed(self.type, other)
        if a.type.lanes != b.type.lanes:
            a, b = code.unify(a, b)
        type = BOOL.times(a.type.lanes) if tests else a.type
        return code.add(op, type, b, a) if swap else code.add(op, type, a, b)

    return apply


def _unary(op: str) -> Callable[[Any], Expr]:
    return lambda self: self.code.add(op, self.type, self)


class Expr:
    """One step of a function, and the value that it gives.

    Integers are signed and wrap, and scalars spread to meet vectors. A few of NumPy's functions
    take one too, so that a rule can be written once for arrays and for machine code.
    """

    __slots__ = ("code", "detail", "op", "operands", "type")
    __hash__ = object.__hash__

    def __init__(
        self, code: Function, op: str, type: ExprType, operands: tuple[Expr, ...], detail: Any
    ) -> None:
        self.code, self.op, self.type, self.operands, self.detail = code, op, type, operands, detail

    def __bool__(self) -> bool:
        raise TypeError("a value is not known until the kernel runs: use np.where or `when`")

    __add__ = __radd__ = _binary("add")
    __mul__ = __rmul__ = _binary("multiply")
    __sub__, __rsub__ = _binary("subtract"), _binary("subtract", swap=True)
    __truediv__, __rtruediv__ = _binary("divide"), _binary("divide", swap=True)  # ints: toward 0
    __floordiv__, __mod__ = _binary("divide_unsigned"), _binary("remainder_unsigned")
    __and__, __or__, __xor__ = _binary("and"), _binary("or"), _binary("xor")
    __lshift__, __rshift__ = _binary("shift_left"), _binary("shift_right")
    shift_in_zeros = _binary("shift_right_unsigned")
    __lt__, __gt__ = _binary("less", tests=True), _binary("less", swap=True, tests=True)
    __le__, __ge__ = _binary("at_most", tests=True), _binary("at_most", swap=True, tests=True)
    is_below = _binary("less_unsigned", tests=True)  # and not negative
    __eq__ = _binary("equal", tests=True)  # type: ignore[assignment]
    __ne__ = _binary("unequal", tests=True)  # type: ignore[assignment]
    __abs__, sqrt, floor = _unary("abs"), _unary("sqrt"), _unary("floor")
    count_bits = _unary("count_bits")
    add_saturating = _binary("add_saturating")  # of unsigned lanes
    scale = _binary("scale")  # round(a * b / 32768), in sixteen 16-bit lanes
    permute = _binary("permute")  # for eight words: lane i becomes a[b[i]]
    shuffle = _binary("shuffle")  # the same for each half of 32 bytes, with b from 0 to 15

    def __neg__(self) -> Expr:
        return self.code.add("negate", self.type, self) if self.type.kind == "float" else 0 - self

    def min(self, other: Any) -> Expr:
        return self.code.select(self < other, self, other)  # `other` if either is NaN

    def max(self, other: Any) -> Expr:
        return self.code.select(self > other, self, other)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any) -> Any:
        first, *rest = inputs
        return getattr(self.code.typed(self.type, first), _UFUNCS[ufunc])(*rest)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        return self.code.select(*arguments) if function is np.where else NotImplemented

    def astype(self, dtype: Any) -> Expr:
        return self.to(FLOAT if dtype is np.float32 else I32, signed=self.type.bits > 1)

    def to(self, element: ExprType, *, signed: bool = True) -> Expr:
        """Convert each lane. A float beyond the integer's range gives an arbitrary number.

        A truth is one bit, so as a signed number it is -1.
        """
        return self.code.add("convert", element.times(self.type.lanes), self, detail=signed)

    def view(self, element: ExprType) -> Expr:
        """The same bits as a vector of other elements."""
        lanes = (self.type.lanes or 1) * self.type.bits // element.bits
        return self.code.add("view", element.times(lanes), self)

    def as_bits(self) -> Expr:
        """A vector of truths as one integer, lane 0 lowest."""
        return self.code.add("view", ExprType("int", self.type.lanes), self).to(SIZE, signed=False)

    def set_bits(self) -> Expr:
        """For a number below 256, eight bytes that start with the positions of its set bits."""
        return self.code.data(_SET_BITS).at(self, I64).load(I8.times(LANES))

    def spread(self, lanes: int = LANES) -> Expr:
        """A scalar in every lane."""
        if self.type.lanes == lanes:
            return self
        return self.code.add("spread", self.type.times(lanes), self)

    def pick(self, lanes: Iterable[int], other: Expr | None = None) -> Expr:
        """A vector of chosen lanes, numbered through this vector and on through `other` or 0s."""
        chosen = tuple(lanes)
        second = self.code.constant(self.type, 0) if other is None else other
        return self.code.add("pick", self.type.times(len(chosen)), self, second, detail=chosen)

    def lane(self, index: Expr | int) -> Expr:
        return self.code.add("lane", self.type.times(0), self, self.code.typed(I32, index))

    def at(self, offset: Expr | int, element: ExprType = I8) -> Expr:
        """This address, moved by so many elements."""
        return self.code.add("offset", POINTER, self, self.code.typed(SIZE, offset), detail=element)

    def load(self, type: ExprType) -> Expr:
        return self.code.add("load", type, self)

    def store(self, value: Expr) -> None:
        self.code.add("store", VOID, value, self)

    def prefetch(self) -> None:
        """Start bringing this address into the cache. Any address will do: it cannot fault."""
        self.code.add("prefetch", VOID, self)

    def take(self, indices: Expr) -> Expr:
        """The words that lie so many words past this address."""
        return self.code.add("gather", indices.type, self, indices)


_UFUNCS: dict[Any, str] = {np.sqrt: "sqrt", np.floor: "floor", np.fmin: "min", np.fmax: "max"}


class Branch(NamedTuple):
    """The detail of an `if` step."""

    then: list[Expr]
    otherwise: list[Expr]
    rarely: bool  # whether the condition is seldom true


class Variable:
    """A value that loops and branches can change. It stays in a register."""

    def __init__(self, first: Expr) -> None:
        self._code, self.type = first.code, first.type
        self.set(first)

    def get(self) -> Expr:
        return self._code.add("get", self.type, detail=self)

    def set(self, value: Expr | float) -> None:
        self._code.add("set", VOID, self._code.typed(self.type, value), detail=self)

    def add(self, amount: Expr | int) -> None:
        self.set(self.get() + amount)


class Function:
    """A function being written from top to bottom. If it runs off its end, it returns zero."""

    def __init__(self, result: ExprType, *parameters: ExprType) -> None:
        self.result = result
        self.steps: list[Expr] = []
        self._open = self.steps
        self.arguments = [self.add("argument", t, detail=i) for i, t in enumerate(parameters)]

    def add(self, op: str, type: ExprType, *operands: Expr, detail: Any = None) -> Expr:
        step = Expr(self, op, type, operands, detail)
        self._open.append(step)
        return step

    def constant(self, type: ExprType, number: float | Sequence[float]) -> Expr:
        """A number in every lane of `type`, or a vector of the numbers given."""
        if isinstance(number, (list, tuple, range)):
            return self.add("constant", type.times(len(number)), detail=tuple(number))
        return self.add("constant", type, detail=number)

    def typed(self, type: ExprType, value: Expr | float) -> Expr:
        """A Python number as a constant, or an `Expr` as it is."""
        return value if isinstance(value, Expr) else self.add("constant", type, detail=value)

    def variable(self, type: ExprType, number: float = 0) -> Variable:
        return Variable(self.constant(type, number))

    def data(self, content: bytes) -> Expr:
        """The address of some bytes that never change."""
        return self.add("data", POINTER, detail=content)

    def reserve(self, size: int) -> Expr:
        """The address of so many bytes on the stack. Call it before any loop or branch."""
        return self.add("reserve", POINTER, detail=size)

    def vector(self, scalars: Sequence[Expr]) -> Expr:
        return self.add("vector", scalars[0].type.times(len(scalars)), *scalars)

    def unify(self, a: Any, b: Any, lanes: int = 0) -> tuple[Expr, Expr]:
        """Bring values and Python numbers to one type, which for two numbers is `SIZE`."""
        type = a.type if isinstance(a, Expr) else b.type if isinstance(b, Expr) else SIZE
        a, b = self.typed(type, a), self.typed(type, b)
        lanes = a.type.lanes or b.type.lanes or lanes
        return a.spread(lanes), b.spread(lanes)

    def select(self, condition: Expr, yes: Any, no: Any) -> Expr:
        yes, no = self.unify(yes, no, lanes=condition.type.lanes)
        return self.add("select", yes.type, condition.spread(yes.type.lanes), yes, no)

    def call(self, address: Expr, result: ExprType, *arguments: Expr) -> Expr:
        return self.add("call", result, address, *arguments)

    def leave(self, result: Expr) -> None:
        """Return from the function."""
        self.add("return", VOID, result)

    @contextmanager
    def inside(self, steps: list[Expr]) -> Iterator[list[Expr]]:
        """Write into another list of steps for a while."""
        outer, self._open = self._open, steps
        yield steps
        self._open = outer

    def when(self, condition: Expr, *, rarely: bool = False) -> Any:
        return self.inside(
            self.add("if", VOID, condition, detail=Branch([], [], rarely)).detail.then
        )

    def otherwise(self) -> Any:
        """The other side of the `when` that has just ended."""
        return self.inside(self._open[-1].detail.otherwise)

    @contextmanager
    def repeat(self, goes_on: Callable[[], Expr], *, at_least_once: bool = False) -> Iterator[None]:
        """As `while goes_on()`."""
        entry = self.inside(self._open) if at_least_once else self.when(goes_on())
        with entry, self.inside(self.add("loop", VOID, detail=[]).detail):
            yield
            goes_on()

    @contextmanager
    def loop(
        self, start: Any, stop: Any, step: int = 1, *, at_least_once: bool = False
    ) -> Iterator[Expr]:
        """As `for index in range(start, stop, step)`. Addresses count in bytes, and must meet."""
        start, stop = self.unify(start, stop)
        index, addresses = Variable(start), start.type == POINTER
        with self.repeat(
            lambda: index.get() != stop if addresses else index.get() < stop,
            at_least_once=at_least_once,
        ):
            yield index.get()
            index.set(index.get().at(step) if addresses else index.get() + step)

    def search(self, count: Expr, found: Callable[[Expr], Expr]) -> Expr:
        """The first index for which `found` holds, or else `count`, which is tested too."""
        index = self.variable(count.type)
        with self.repeat(lambda: (index.get() < count) & (found(index.get()) == 0)):
            index.add(1)
        return index.get()


class Struct:
    """A record that Python packs and kernels read.

    An address or a size always has eight bytes, low half first, so one layout suits every target.
    """

    def __init__(self, **fields: ExprType) -> None:
        self._fields: dict[str, tuple[int, ExprType]] = {}
        codes = "<"
        for name, type in fields.items():
            self._fields[name] = struct.calcsize(codes), type
            codes += str(type.lanes or 1) + {FLOAT: "f", I32: "i"}.get(type.times(0), "q")
        packer = struct.Struct(codes)
        self.size, self._pack, self.pack_into = packer.size, packer.pack, packer.pack_into

    def pack(self, **values: float) -> bytes:
        """A record whose other fields are zero."""
        return self._pack(*(dict.fromkeys(self._fields, 0) | values).values())

    def offset(self, name: str) -> int:
        return self._fields[name][0]

    def get(self, record: Expr, name: str) -> Expr:
        return record.at(self.offset(name)).load(self._fields[name][1])

    def read(self, record: Expr, *names: str) -> list[Expr]:
        return [self.get(record, name) for name in names]

    def write(self, record: Expr, **values: Expr | int) -> None:
        for name, value in values.items():
            offset, type = self._fields[name]
            record.at(offset).store(record.code.typed(type, value))
