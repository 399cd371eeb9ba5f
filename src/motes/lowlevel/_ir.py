"""A thin layer over LLVM IR text: values that behave like NumPy arrays, loops, and memory."""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

import numpy as np

from motes.lowlevel._jit import Machine


class Type(NamedTuple):
    kind: str  # "float", "ptr", "void" or an integer such as "i32"
    lanes: int = 0  # 0 for a scalar

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.kind}>" if self.lanes else self.kind

    @property
    def bits(self) -> int:
        return {"float": 32, "ptr": 64}.get(self.kind) or int(self.kind[1:])

    @property
    def suffix(self) -> str:
        """As the names of intrinsics spell it."""
        return (f"v{self.lanes}" if self.lanes else "") + self.kind.replace("float", "f32")

    def times(self, lanes: int) -> Type:
        return Type(self.kind, lanes)


BOOL, I8, I16, I32, I64 = (Type(f"i{bits}") for bits in (1, 8, 16, 32, 64))
FLOAT, POINTER, VOID = Type("float"), Type("ptr"), Type("void")
LANES = 8


def _operator(integer: str, real: str = "", *, swap: bool = False) -> Callable[[Any, Any], Value]:
    def apply(self: Value, other: Any) -> Value:
        a, b = self.code.unify(other, self) if swap else self.code.unify(self, other)
        name = real if a.type.kind == "float" else integer
        result = BOOL.times(a.type.lanes) if "cmp" in name else a.type
        return self.code.value(result, f"{name} {a}, {b.name}")

    return apply


class Value:
    """A scalar or a vector. Integers are signed, and scalars spread to meet vectors."""

    __slots__ = ("code", "name", "type")

    def __init__(self, code: Function, type: Type, name: str) -> None:
        self.code, self.type, self.name = code, type, name

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    def __bool__(self) -> bool:
        raise TypeError("a value is not known until the kernel runs: use np.where or `when`")

    __add__ = __radd__ = _operator("add", "fadd")
    __mul__ = __rmul__ = _operator("mul", "fmul")
    __sub__, __rsub__ = _operator("sub", "fsub"), _operator("sub", "fsub", swap=True)
    __truediv__, __rtruediv__ = _operator("", "fdiv"), _operator("", "fdiv", swap=True)
    __floordiv__, __mod__ = _operator("udiv"), _operator("urem")  # of natural numbers
    __and__, __or__ = _operator("and"), _operator("or")
    __lshift__, __rshift__ = _operator("shl"), _operator("ashr")
    shift_in_zeros = _operator("lshr")
    __lt__, __le__ = _operator("icmp slt", "fcmp olt"), _operator("icmp sle", "fcmp ole")
    __gt__, __ge__ = _operator("icmp sgt", "fcmp ogt"), _operator("icmp sge", "fcmp oge")
    is_below = _operator("icmp ult")  # and not negative
    __eq__ = _operator("icmp eq", "fcmp oeq")  # type: ignore[assignment]
    __ne__ = _operator("icmp ne", "fcmp une")  # type: ignore[assignment]

    def __neg__(self) -> Value:
        return self.code.value(self.type, f"fneg {self}")

    def __abs__(self) -> Value:
        return self.code.intrinsic("fabs", self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any) -> Any:
        if ufunc is np.sqrt:
            return self.code.intrinsic("sqrt", self)
        if ufunc is np.floor:
            return self._floor()
        a, b = self.code.unify(*inputs)
        beats = {"fmin": operator.lt, "fmax": operator.gt}[ufunc.__name__]
        return self.code.select(beats(a, b), a, b)  # NaN gives way only as the first argument

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        if function is np.where:
            return self.code.select(*arguments)
        if function is np.take:
            return self.gather(I32, [arguments[1].lane(lane) for lane in range(LANES)])
        return NotImplemented

    def _floor(self) -> Value:
        machine = self.code.machine
        if machine.has("sse4.1") or not machine.triple.startswith("x86"):
            return self.code.intrinsic("floor", self)
        whole = self.to(I32).to(FLOAT)  # LLVM would call the C library, lane by lane
        return self.code.select(whole > self, whole - 1, whole)

    def astype(self, dtype: Any) -> Value:
        return self.to(FLOAT if dtype is np.float32 else I32)

    def to(self, element: Type, *, signed: bool = True) -> Value:
        """Convert each lane. A float beyond the integer's range gives an arbitrary number."""
        old, new = self.type, element.times(self.type.lanes)
        signed = signed and old.kind != "i1"
        if old == new:
            return self
        if old.kind == "float":
            return self.code.value(new, f"freeze {self._cast('fptosi', new)}")
        if new.kind == "float":
            return self._cast("sitofp" if signed else "uitofp", new)
        return self._cast("trunc" if new.bits < old.bits else "sext" if signed else "zext", new)

    def view(self, element: Type) -> Value:
        """The same bits as a vector of other elements."""
        new = element.times((self.type.lanes or 1) * self.type.bits // element.bits)
        return self if new == self.type else self._cast("bitcast", new)

    def as_bits(self) -> Value:
        """A vector of truths as one integer, lane 0 lowest."""
        return self._cast("bitcast", Type(f"i{self.type.lanes}"))

    def _cast(self, name: str, new: Type) -> Value:
        return self.code.value(new, f"{name} {self} to {new}")

    def spread(self, lanes: int = LANES) -> Value:
        """A scalar in every lane."""
        if self.type.lanes == lanes:
            return self
        one = self.type.times(1)
        return self.code.value(one, f"insertelement {one} poison, {self}, i32 0").pick([0] * lanes)

    def pick(self, lanes: Iterable[int], other: Value | None = None) -> Value:
        """A vector of chosen lanes, numbered through this vector and on through `other`."""
        mask = self.code.constant(I32, list(lanes))
        second = f"{self.type} zeroinitializer" if other is None else other
        result = self.type.times(mask.type.lanes)
        return self.code.value(result, f"shufflevector {self}, {second}, {mask}")

    def lane(self, index: int) -> Value:
        return self.code.value(self.type.times(0), f"extractelement {self}, i32 {index}")

    def at(self, offset: Value | int, element: Type = I8) -> Value:
        """This address, moved by so many elements."""
        index = offset if isinstance(offset, Value) else f"i64 {offset}"
        return self.code.value(POINTER, f"getelementptr {element}, {self}, {index}")

    def load(self, type: Type) -> Value:
        return self.code.value(type, f"load {type}, {self}, align 1")

    def store(self, value: Value) -> None:
        self.code.lines.append(f"store {value}, {self}, align 1")

    def prefetch(self) -> None:
        """Start bringing this address into the cache. Any address will do: it cannot fault."""
        for_reading, to_keep, data = (self.code.constant(I32, flag) for flag in (0, 3, 1))
        self.code.call("llvm.prefetch.p0", VOID, self, for_reading, to_keep, data)

    def gather(self, element: Type, indices: Sequence[Value]) -> Value:
        """A vector of the elements that start so many 32-bit words past this address."""
        result = Value(self.code, element.times(len(indices)), "poison")
        for lane, index in enumerate(indices):
            loaded = self.at(index.to(I64, signed=False), I32).load(element)
            result = self.code.value(result.type, f"insertelement {result}, {loaded}, i32 {lane}")
        return result


class Variable:
    """A value that loops and branches can change."""

    def __init__(self, first: Value) -> None:
        self._type, self._address = first.type, first.code.reserve(first.type)
        self.set(first)

    def get(self) -> Value:
        return self._address.load(self._type)

    def set(self, value: Value) -> None:
        self._address.store(value)


class Function:
    """The text of one function, written from top to bottom."""

    def __init__(self, machine: Machine, name: str, result: Type, *parameters: Type) -> None:
        self.machine, self.name, self.result = machine, name, result
        self.arguments = [Value(self, type, f"%a{i}") for i, type in enumerate(parameters)]
        self.lines: list[str] = []
        self._reserved: list[str] = []
        self._declarations: dict[str, str] = {}
        self._block = "entry"
        self._names = 0

    def text(self) -> str:
        """The finished module, which returns zero if it runs off the end."""
        self._return(None)
        head = f"define {self.result} @{self.name}({_listed(self.arguments)}) nounwind {{\nentry:"
        rarely = '!0 = !{!"branch_weights", i32 1, i32 1000}'
        body = [head, *self._reserved, *self.lines, "}"]
        return "\n".join([*body, *self._declarations.values(), rarely])

    def _fresh(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def value(self, type: Type, instruction: str) -> Value:
        result = Value(self, type, f"%{self._fresh()}")
        self.lines.append(f"{result.name} = {instruction}")
        return result

    def reserve(self, type: Type) -> Value:
        """The address of room on the stack."""
        address = Value(self, POINTER, f"%{self._fresh()}")
        self._reserved.append(f"{address.name} = alloca {type}")
        return address

    def constant(self, type: Type, number: float | Sequence[float]) -> Value:
        """A number in every lane of `type`, or a vector of the numbers given."""
        if not isinstance(number, Sequence):
            if not type.lanes:
                return Value(self, type, _literal(type, number))
            number = [number] * type.lanes
        lanes = ", ".join([f"{type.kind} {_literal(type, each)}" for each in number])
        return Value(self, type.times(len(number)), f"<{lanes}>")

    def unify(self, *operands: Any, lanes: int = 0) -> list[Value]:
        """Bring values and Python numbers to one type."""
        types = [each.type for each in operands if isinstance(each, Value)]
        type = types[0].times(max(lanes, *(each.lanes for each in types)))
        return [
            each.spread(type.lanes) if isinstance(each, Value) else self.constant(type, each)
            for each in operands
        ]

    def select(self, condition: Value, yes: Any, no: Any) -> Value:
        yes, no = self.unify(yes, no, lanes=condition.type.lanes)
        condition = condition.spread(yes.type.lanes)
        return self.value(yes.type, f"select {condition}, {yes}, {no}")

    def call(self, callee: str | Value, result: Type, *arguments: Value) -> Value:
        """Call an intrinsic by its name, or a function by its address."""
        if isinstance(callee, str):
            types = _listed(each.type for each in arguments)
            self._declarations[callee] = f"declare {result} @{callee}({types})"
        name = f"@{callee}" if isinstance(callee, str) else callee.name
        instruction = f"call {result} {name}({_listed(arguments)})"
        if result != VOID:
            return self.value(result, instruction)
        self.lines.append(instruction)
        return Value(self, VOID, "")

    def intrinsic(self, name: str, first: Value, *rest: Value) -> Value:
        """One of LLVM's own functions whose result is of its first argument's type."""
        return self.call(f"llvm.{name}.{first.type.suffix}", first.type, first, *rest)

    def leave(self, result: Value) -> None:
        """Return from the function."""
        self._return(result)
        self._begin(self._fresh())

    def _return(self, result: Value | None) -> None:
        zero = "void" if self.result == VOID else f"{self.result} zeroinitializer"
        self.lines.append(f"ret {zero if result is None else result}")

    def _begin(self, block: str) -> None:
        self.lines.append(f"{block}:")
        self._block = block

    @contextmanager
    def when(self, condition: Value, *, rarely: bool = False) -> Iterator[None]:
        body, after = self._fresh(), self._fresh()
        self.lines.append(f"br {condition}, label %{body}, label %{after}{', !prof !0' * rarely}")
        self._begin(body)
        yield
        self.lines.append(f"br label %{after}")
        self._begin(after)

    @contextmanager
    def _repeat(
        self,
        first: Value,
        advance: Callable[[Value], Value],
        goes_on: Callable[[Value], Any],
        carried: list[Value] | None = None,
    ) -> Iterator[Value]:
        body, after, carried = self._fresh(), self._fresh(), carried or []
        self.lines.append(f"br {goes_on(first)}, label %{body}, label %{after}")
        entered_from = self._block
        self._begin(body)
        phis = len(self.lines)
        current, *carried[:] = (
            self.value(each.type, f"phi {each.type} [{each.name}, %{entered_from}]")
            for each in [first, *carried]
        )
        yield current
        following = advance(current)
        self.lines.append(f"br {goes_on(following)}, label %{body}, label %{after}")
        for line, each in enumerate([following, *carried], phis):
            self.lines[line] += f", [{each.name}, %{self._block}]"
        self._begin(after)

    def loop(
        self, start: Any, stop: Any, step: int = 1, carried: list[Value] | None = None
    ) -> AbstractContextManager[Value]:
        """As `for index in range(start, stop, step)`.

        What one turn puts in the list `carried`, the next finds there. Unlike a `Variable` it stays
        in registers, and is of no use after the loop.
        """
        start, stop = self.unify(start, stop)
        return self._repeat(start, lambda index: index + step, lambda index: index < stop, carried)

    def search(self, count: Value, found: Callable[[Value], Value]) -> Value:
        """The first index for which `found` holds, or else `count`, which is tested too."""
        zero = self.constant(count.type, 0)
        result = Variable(zero)
        with self._repeat(zero, lambda i: i + 1, lambda i: (i < count) & (found(i) == 0)) as index:
            result.set(index + 1)
        return result.get()

    def each_record(self, start: Value, end: Value, size: int) -> AbstractContextManager[Value]:
        """Loop over the addresses of records that lie end to end."""
        return self._repeat(start, lambda record: record.at(size), lambda record: record != end)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def _literal(type: Type, number: float) -> str:
    if type.kind == "float":  # LLVM wants the bits of a double that a float holds exactly
        (rounded,) = struct.unpack("f", struct.pack("f", number))
        return "0x" + struct.pack(">d", rounded).hex()
    return "null" if type.kind == "ptr" else str(operator.index(number))  # type: ignore[arg-type]


class Struct:
    """A record that Python packs and kernels read."""

    def __init__(self, **fields: Type) -> None:
        self._fields: dict[str, tuple[int, Type]] = {}
        codes = "="
        for name, type in fields.items():
            self._fields[name] = struct.calcsize(codes), type
            codes += {"float": "f", "i32": "i", "i64": "q", "ptr": "q"}[type.kind] * (
                type.lanes or 1
            )
        packer = struct.Struct(codes)
        self.size, self._pack, self.pack_into = packer.size, packer.pack, packer.pack_into

    def pack(self, **values: float) -> bytes:
        """A record whose other fields are zero."""
        return self._pack(*(dict.fromkeys(self._fields, 0) | values).values())

    def offset(self, name: str) -> int:
        return self._fields[name][0]

    def read(self, record: Value, *names: str) -> list[Value]:
        return [record.at(self.offset(name)).load(self._fields[name][1]) for name in names]

    def write(self, record: Value, **values: Value) -> None:
        for name, value in values.items():
            record.at(self.offset(name)).store(value)
