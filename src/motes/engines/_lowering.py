"""The graph's nodes as explicit vector LLVM IR.

A bool is a lane of all ones or all zeros: vectors of `i1` compile poorly across basic blocks.
The function being written must have `%record`, `%inputs` and `%tables` pointers.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable

from motes.compiler import INT_MAX, INT_MIN, Loop, Node, Type
from motes.lowlevel import Machine

LANES = 8
FLOATS, INTS, BITS = (f"<{LANES} x {element}>" for element in ("float", "i32", "i1"))
VECTORS: dict[Type, str] = {"float": FLOATS, "int": INTS, "bool": INTS}

DECLARATIONS = f"""
declare {FLOATS} @llvm.sqrt.v8f32({FLOATS})
declare {FLOATS} @llvm.fabs.v8f32({FLOATS})
declare {FLOATS} @llvm.floor.v8f32({FLOATS})
declare {INTS} @llvm.masked.gather.v8i32.v8p0(<8 x ptr>, i32, {BITS}, {INTS})
"""

_ARITHMETIC = {"add": "add", "subtract": "sub", "multiply": "mul", "divide": "div"}
_COMPARISONS = {"less": ("olt", "slt"), "at_most": ("ole", "sle"), "equal": ("oeq", "eq")}
_SHIFTS = {"shift_left": "shl", "shift_right": "ashr", "shift_right_unsigned": "lshr"}


def ints(value: int) -> str:
    return f"splat (i32 {value})"


def floats(value: float) -> str:
    return f"splat (float 0x{struct.pack('>d', value).hex()})"


class Lowering:
    """Writes instructions, and remembers which register holds each node."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.lines: list[str] = []
        self.values: dict[Node, str] = {}
        self.fixed_tables: dict[bytes, str] = {}
        self.active = ints(-1)  # the lanes that may keep a loop going
        self._block = ""
        self._names = 0
        self._loop_results: dict[Node, list[str]] = {}

    def name(self, stem: str = "v") -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def let(self, instruction: str) -> str:
        register = f"%{self.name()}"
        self.lines.append(f"{register} = {instruction}")
        return register

    def write(self, text: str) -> None:
        self.lines.append(text)

    def begin(self, block: str) -> None:
        self._block = block
        self.lines.append(f"{block}:")

    def splat(self, word: str) -> str:
        first = self.let(f"insertelement {INTS} poison, i32 {word}, i32 0")
        return self.let(f"shufflevector {INTS} {first}, {INTS} poison, {INTS} zeroinitializer")

    def compare(self, test: str, vector: str, a: str, b: str) -> str:
        return self.let(f"{'f' if vector == FLOATS else 'i'}cmp {test} {vector} {a}, {b}")

    def choose(self, bits: str, vector: str, a: str, b: str) -> str:
        return self.let(f"select {BITS} {bits}, {vector} {a}, {vector} {b}")

    def widen(self, bits: str) -> str:
        return self.let(f"sext {BITS} {bits} to {INTS}")

    def narrow(self, mask: str) -> str:
        return self.compare("slt", INTS, mask, "zeroinitializer")

    def lane_bits(self, mask: str) -> str:
        """An i32 with a bit for each true lane."""
        byte = self.let(f"bitcast {BITS} {self.narrow(mask)} to i{LANES}")
        return self.let(f"zext i{LANES} {byte} to i32")

    def from_words(self, words: str, type: Type) -> str:
        if type == "bool":
            return self.widen(self.compare("ne", INTS, words, "zeroinitializer"))
        return self.let(f"bitcast {INTS} {words} to {FLOATS}") if type == "float" else words

    def to_words(self, node: Node) -> str:
        value = self.values[node]
        if node.type == "bool":
            return self.let(f"and {INTS} {value}, {ints(1)}")
        return self.let(f"bitcast {FLOATS} {value} to {INTS}") if node.type == "float" else value

    def lower(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.values[node] = self._node(node, *[self.values[n] for n in node.operands])

    def _node(self, node: Node, a: str = "", b: str = "", *rest: str) -> str:
        op, vector = node.op, VECTORS[node.type]
        is_float = bool(node.operands) and node.operands[0].type == "float"
        if op in _ARITHMETIC:
            return self.let(f"{'f' * is_float}{_ARITHMETIC[op]} {vector} {a}, {b}")
        if op in _COMPARISONS:
            test = _COMPARISONS[op][0 if is_float else 1]
            return self.widen(self.compare(test, FLOATS if is_float else INTS, a, b))
        if op in _SHIFTS:
            return self.let(f"{_SHIFTS[op]} {INTS} {a}, {self.let(f'and {INTS} {b}, {ints(31)}')}")
        match op:
            case "constant" if node.type == "float":
                return floats(node.detail)
            case "constant":
                return ints(-node.detail if node.type == "bool" else node.detail)
            case "input" | "signal":
                base = "%inputs" if op == "input" else "%record"
                address = self.let(f"getelementptr i32, ptr {base}, i32 {node.detail}")
                return self.from_words(self.splat(self.let(f"load i32, ptr {address}")), node.type)
            case "and" | "or" | "xor":
                return self.let(f"{op} {INTS} {a}, {b}")
            case "negate":
                return self.let(f"fneg {FLOATS} {a}" if is_float else f"sub {INTS} {ints(0)}, {a}")
            case "select":
                return self.choose(self.narrow(a), vector, b, rest[0])
            case "abs" | "sqrt":
                return self._intrinsic("fabs" if op == "abs" else op, a)
            case "floor":
                return self._floor(a)
            case "truncate":
                return self._truncate(a)
            case "to_float":
                return self.let(f"sitofp {INTS} {a} to {FLOATS}")
            case "to_bits":
                return self.let(f"bitcast {FLOATS} {a} to {INTS}")
            case "from_bits":
                return self.from_words(a, "float")
            case "floor_divide":
                return self._floor_divide(a, b)
            case "read":
                return self.from_words(self._read(node.detail, a), node.type)
            case "result":
                return self._loop_results[node.operands[0]][int(node.detail)]
        self._loop(node)
        return ""

    def _intrinsic(self, name: str, x: str) -> str:
        return self.let(f"call {FLOATS} @llvm.{name}.v8f32({FLOATS} {x})")

    def _floor(self, x: str) -> str:
        if not self.machine.triple.startswith("x86") or self.machine.has("sse4.1"):
            return self._intrinsic("floor", x)
        # Without a rounding instruction LLVM would call the C library, a lane at a time.
        whole = self.let(f"sitofp {INTS} {self._truncate(x)} to {FLOATS}")
        below = self.let(f"fsub {FLOATS} {whole}, {floats(1)}")
        whole = self.choose(self.compare("ogt", FLOATS, whole, x), FLOATS, below, whole)
        whole = self.choose(self.compare("oeq", FLOATS, whole, x), FLOATS, x, whole)  # keeps -0
        small = self.compare("olt", FLOATS, self._intrinsic("fabs", x), floats(2**23))
        return self.choose(small, FLOATS, whole, x)

    def _truncate(self, x: str) -> str:
        whole = self.let(f"fptosi {FLOATS} {x} to {INTS}")  # poison where it is replaced below
        for test, bound, result in (
            ("oge", 2**31, INT_MAX),
            ("ole", INT_MIN, INT_MIN),
            ("uno", 0, 0),
        ):
            whole = self.choose(
                self.compare(test, FLOATS, x, floats(bound)), INTS, ints(result), whole
            )
        return whole

    def _floor_divide(self, a: str, b: str) -> str:
        by_zero = self.compare("eq", INTS, b, ints(0))
        by_minus_one = self.compare("eq", INTS, b, ints(-1))
        traps = self.let(f"or {BITS} {by_zero}, {by_minus_one}")
        divisor = self.choose(traps, INTS, ints(1), b)
        quotient = self.let(f"sdiv {INTS} {a}, {divisor}")
        product = self.let(f"mul {INTS} {quotient}, {divisor}")
        inexact = self.compare("ne", INTS, product, a)
        negative = self.narrow(self.let(f"xor {INTS} {a}, {b}"))
        rounded_up = self.widen(self.let(f"and {BITS} {inexact}, {negative}"))
        floored = self.let(f"add {INTS} {quotient}, {rounded_up}")
        return self.choose(traps, INTS, self.let(f"mul {INTS} {a}, {b}"), floored)

    def _read(self, table: int | bytes, index: str) -> str:
        if isinstance(table, bytes):
            start = self.fixed_tables.setdefault(table, f"@{self.name('table')}")
            last = ints(len(table) // 4 - 1)
        else:
            entry = self.let(f"getelementptr i64, ptr %tables, i32 {2 * table}")
            start = self.let(f"load ptr, ptr {entry}")
            size = self.let(f"load i64, ptr {self.let(f'getelementptr i64, ptr {entry}, i32 1')}")
            last = self.splat(self.let(f"sub i32 {self.let(f'trunc i64 {size} to i32')}, 1"))
        index = self.choose(self.compare("slt", INTS, index, last), INTS, index, last)
        index = self.choose(self.compare("sgt", INTS, index, ints(0)), INTS, index, ints(0))
        addresses = self.let(f"getelementptr i32, ptr {start}, {INTS} {index}")
        return self.let(
            f"call {INTS} @llvm.masked.gather.v8i32.v8p0(<8 x ptr> {addresses}, i32 4, "
            f"{BITS} splat (i1 true), {INTS} poison)"
        )

    def _loop(self, node: Node) -> None:
        """Runs while any lane does; a lane that has finished keeps its values."""
        loop: Loop = node.detail
        label, entry, outer = self.name("loop"), self._block, self.active
        start = [self.values[operand] for operand in node.operands[: len(loop.carried)]]
        registers = [f"%{label}.{i}" for i in range(len(start))]
        self.write(f"br label %{label}")
        self.begin(label)
        self.write(f"%{label}.n = phi i32 [0, %{entry}], [%{label}.n.next, %{label}.end]")
        for variable, register, value in zip(loop.carried, registers, start, strict=True):
            sources = f"[{value}, %{entry}], [{register}.next, %{label}.end]"
            self.write(f"{register} = phi {VECTORS[variable.type]} {sources}")
            self.values[variable] = register
        self.active = self.let(f"and {INTS} {registers[0]}, {outer}")
        running = self.let(f"icmp ne i32 {self.lane_bits(self.active)}, 0")
        allowed = self.let(f"icmp slt i32 %{label}.n, {loop.cap}")
        again = self.let(f"and i1 {running}, {allowed}")
        self.write(f"br i1 {again}, label %{label}.body, label %{label}.exit")
        self.begin(f"{label}.body")
        self.lower(loop.body)
        self.write(f"br label %{label}.end")
        self.begin(f"{label}.end")
        going = self.narrow(self.active)
        for following, register in zip(loop.following, registers, strict=True):
            vector, value = VECTORS[following.type], self.values[following]
            choice = f"select {BITS} {going}, {vector} {value}, {vector} {register}"
            self.write(f"{register}.next = {choice}")
        self.write(f"%{label}.n.next = add i32 %{label}.n, 1\nbr label %{label}")
        self.begin(f"{label}.exit")
        self.active, self._loop_results[node] = outer, registers
