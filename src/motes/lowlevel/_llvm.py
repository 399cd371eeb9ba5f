"""Print the IR as LLVM's text. All that is particular to LLVM, or to a processor, is here.

LLVM's optimising passes are never run, as they would take longer than all the rest. So the printer
puts variables in registers itself: it tracks the register that holds each, and writes a `phi`
wherever two paths meet with different ones. That is simple because the tree has no jumps.
"""

from __future__ import annotations

import functools
import operator
import struct
from collections.abc import Callable, Iterator
from ctypes import c_float
from typing import Any, NamedTuple

from motes.lowlevel._ir import FLOAT, I8, I16, I32, LANES, VOID, Expr, ExprType, Function, Variable

ENTRY = "kernel"
"""The name of every printed function."""


class Machine(NamedTuple):
    """A processor to generate code for."""

    triple: str
    cpu: str = "generic"
    features: str = ""
    pointer_bits: int = 64

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")


# Each operation on integers or addresses, and on floats.
_INSTRUCTIONS = {
    "add": ("add", "fadd"),
    "subtract": ("sub", "fsub"),
    "multiply": ("mul", "fmul"),
    "divide": ("sdiv", "fdiv"),
    "divide_unsigned": ("udiv",),
    "remainder_unsigned": ("urem",),
    "and": ("and",),
    "or": ("or",),
    "xor": ("xor",),
    "shift_left": ("shl",),
    "shift_right": ("ashr",),
    "shift_right_unsigned": ("lshr",),
    "less": ("icmp slt", "fcmp olt"),
    "at_most": ("icmp sle", "fcmp ole"),
    "less_unsigned": ("icmp ult",),
    "equal": ("icmp eq", "fcmp oeq"),
    "unequal": ("icmp ne", "fcmp une"),
}
# With the typed operands by position, and the result's type by name.
_TEMPLATES = {
    "negate": "fneg {0}",
    "select": "select {0}, {1}, {2}",
    "view": "bitcast {0} to {type}",
    "lane": "extractelement {0}, {1}",
    "load": "load {type}, {0}, align 1",
    "store": "store {0}, {1}, align 1",
}
_INTRINSICS = {
    "abs": "fabs.{}",
    "sqrt": "sqrt.{}",
    "floor": "floor.{}",
    "count_bits": "ctpop.{}",
    "add_saturating": "uadd.sat.{}",
    "scale": "x86.avx2.pmul.hr.sw",
    "permute": "x86.avx2.permd",
    "shuffle": "x86.avx2.pshuf.b",
    "neon_scale": "aarch64.neon.sqrdmulh.{}",
    "neon_shuffle": "aarch64.neon.tbl1.{}",
    "ssse3_scale": "x86.ssse3.pmul.hr.sw.128",
    "ssse3_shuffle": "x86.ssse3.pshuf.b.128",
}


def _floor_by_truncating(x: Expr) -> Expr:
    """Without a rounding instruction LLVM would call the C library, a lane at a time."""
    select, whole = x.code.select, x.to(I32).to(FLOAT)
    whole = select(whole > x, whole - 1, whole)
    return select((abs(x) < 2**23) & (whole != x), whole, x)  # which keeps -0, NaN and infinity


def _permute_by_lanes(words: Expr, lanes: Expr) -> Expr:
    return words.code.vector([words.lane(lanes.lane(lane)) for lane in range(LANES)])


def _scale_in_sse2(a: Expr, b: Expr) -> Expr:
    """The two halves of the product are one instruction each, even in SSE2."""
    high = (a.to(I32) * b.to(I32) >> 16).to(I16)
    return (high << 1) + ((a * b).shift_in_zeros(14) + 1 >> 1)


def _shuffle_by_lanes(bytes_: Expr, lanes: Expr) -> Expr:
    sources = lanes & 15 | lanes.code.constant(I8, [0] * 16 + [16] * 16)
    return bytes_.code.vector([bytes_.lane(sources.lane(lane)) for lane in range(32)])


def _by_halves(op: str, a: Expr, b: Expr) -> Expr:
    """For a processor that has the operation, but on vectors of half the length."""
    half = a.type.lanes // 2
    low, high = (
        a.code.add(op, a.type.times(half), a.pick(lanes), b.pick(lanes))
        for lanes in (range(half), range(half, 2 * half))
    )
    return low.pick(range(2 * half), high)


@functools.cache
def _rewrites(machine: Machine) -> dict[str, Callable[..., Expr]]:
    """What stands in for each operation that the processor lacks, with the same result."""
    rules: dict[str, Callable[..., Expr]] = {}
    arm = machine.triple.startswith(("aarch64", "arm64"))
    if not (arm or machine.has("sse4.1")):
        rules["floor"] = _floor_by_truncating
    if not machine.has("avx2"):
        rules["permute"] = _permute_by_lanes
        rules["scale"], rules["shuffle"] = _scale_in_sse2, _shuffle_by_lanes
        if arm or machine.has("ssse3"):
            for op in ("scale", "shuffle"):
                rules[op] = functools.partial(_by_halves, f"{'neon' if arm else 'ssse3'}_{op}")
    return rules


def llvm_text(function: Function, machine: Machine) -> str:
    """A module that defines the function under the name `ENTRY`."""
    return _Printer(machine).module(function)


class _Phi(NamedTuple):
    """A variable's register where paths meet, and what it holds on coming from each block."""

    line: int
    type: ExprType
    sources: dict[str, str]


class _Printer:
    """The state of printing one function."""

    def __init__(self, machine: Machine) -> None:
        self._pointer_bits, self._rewrites = machine.pointer_bits, _rewrites(machine)
        self._type = functools.cache(self._spell)
        self._lines: list[str] = []
        self._globals: dict[str | bytes, str] = {}  # declarations by name, and data by content
        self._names: dict[Expr, str] = {}
        self._operands: dict[Expr, str] = {}  # the same with their types in front
        self._typed = self._operands.__getitem__
        self._held: dict[Variable, str] = {}
        self._phis: dict[str, _Phi] = {}
        self._read: list[str] = []  # the registers that were taken from variables
        self._block = "entry"

    def module(self, function: Function) -> str:
        self._print(function.steps)
        while self._read:  # a phi that nothing reads is left out: it would slow its loop down
            if phi := self._phis.pop(name := self._read.pop(), None):
                sources = ", ".join(f"[{value}, %{block}]" for block, value in phi.sources.items())
                self._lines[phi.line] = f"{name} = phi {self._type(phi.type)} {sources}"
                self._read += phi.sources.values()
        result, arguments = self._type(function.result), self._listed(function.arguments)
        return "\n".join(
            [
                # Without realigning, spilled vectors would straddle cache lines.
                f'define {result} @{ENTRY}({arguments}) nounwind "stackrealign" alignstack(32) {{',
                "entry:",
                *self._lines,
                "ret void }" if function.result == VOID else f"ret {result} zeroinitializer }}",
                *self._globals.values(),
                '!0 = !{!"branch_weights", i32 1, i32 1000}',
            ]
        )

    def _spell(self, type: ExprType) -> str:
        names = {"int": f"i{type.bits or self._pointer_bits}", "pointer": "ptr"}
        element = names.get(type.kind, type.kind)
        return f"<{type.lanes} x {element}>" if type.lanes else element

    def _listed(self, values: Any) -> str:
        return ", ".join(map(self._typed, values))

    def _write(self, instruction: str, type: ExprType | None = None) -> str:
        """Returns the register of the result, which is named after its line."""
        name = f"%v{len(self._lines)}"
        self._lines.append(instruction if type == VOID else f"{name} = {instruction}")
        return name

    def _print(self, steps: list[Expr]) -> None:
        for step in steps:
            type = self._type(step.type)
            name = self._names[step] = self._step(step, type)
            self._operands[step] = f"{type} {name}"

    def _step(self, step: Expr, type: str) -> str:
        op, operands = step.op, step.operands
        if op == "constant":
            return _literal(self._type(step.type.times(0)), step.type.lanes, step.detail)
        if op in _INSTRUCTIONS:
            instruction = _INSTRUCTIONS[op][operands[0].type.kind == "float"]
            return self._write(
                f"{instruction} {self._typed(operands[0])}, {self._names[operands[1]]}"
            )
        if op in ("view", "convert") and type == self._type(operands[0].type):
            return self._names[operands[0]]
        if op in _TEMPLATES:
            text = _TEMPLATES[op].format(*map(self._typed, operands), type=type)
            return self._write(text, step.type)
        if op in self._rewrites:
            with step.code.inside([]) as steps:
                result = self._rewrites[op](*operands)
            self._print(steps)
            return self._names[result]
        if op in _INTRINSICS:
            suffix = type.strip("<>").replace(" x ", "").replace("float", "f32")
            name = _INTRINSICS[op].format(f"v{suffix}" if step.type.lanes else suffix)
            return self._intrinsic(name, step.type, *map(self._typed, operands))
        return getattr(self, f"_print_{op}")(step, *operands) or ""

    def _intrinsic(self, name: str, result: ExprType, *arguments: str) -> str:
        head = f"{self._type(result)} @llvm.{name}"
        types = [
            each[: each.find(">") + 1] if each[0] == "<" else each.split()[0] for each in arguments
        ]
        self._globals[name] = f"declare {head}({', '.join(types)})"
        return self._write(f"call {head}({', '.join(arguments)})", result)

    def _print_argument(self, step: Expr) -> str:
        return f"%a{step.detail}"

    def _print_data(self, step: Expr) -> str:
        if step.detail not in self._globals:
            escaped = f"\\{step.detail.hex(chr(92))}" if step.detail else ""
            content = f'[{len(step.detail)} x i8] c"{escaped}"'
            name = f"@data{len(self._globals)}"
            self._globals[step.detail] = f"{name} = private constant {content}, align 8"
        return self._globals[step.detail].partition(" ")[0]

    def _print_reserve(self, step: Expr) -> str:
        return self._write(f"alloca [{step.detail} x i8], align 32")

    def _print_convert(self, step: Expr, value: Expr) -> str:
        old, new, signed = value.type, step.type, step.detail
        operand = f"{self._typed(value)} to {self._type(new)}"
        if old.kind == "float":  # out of range it would be poison, and not just arbitrary
            return self._write(f"freeze {self._type(new)} {self._write(f'fptosi {operand}')}")
        if new.kind == "float":
            return self._write(f"{'sitofp' if signed else 'uitofp'} {operand}")
        narrows = (new.bits or self._pointer_bits) < (old.bits or self._pointer_bits)
        return self._write(f"{'trunc' if narrows else 'sext' if signed else 'zext'} {operand}")

    def _print_vector(self, step: Expr, *scalars: Expr) -> str:
        type, vector = self._type(step.type), "poison"
        for lane, scalar in enumerate(scalars):
            vector = self._write(
                f"insertelement {type} {vector}, {self._typed(scalar)}, i32 {lane}"
            )
        return vector

    def _print_spread(self, step: Expr, scalar: Expr) -> str:
        type, first = self._type(step.type), self._print_vector(step, scalar)
        mask = f"<{step.type.lanes} x i32> zeroinitializer"
        return self._write(f"shufflevector {type} {first}, {type} poison, {mask}")

    def _print_pick(self, step: Expr, *vectors: Expr) -> str:
        mask = f"<{step.type.lanes} x i32> {_literal('i32', step.type.lanes, step.detail)}"
        return self._write(f"shufflevector {self._listed(vectors)}, {mask}")

    def _print_offset(self, step: Expr, *operands: Expr) -> str:
        return self._write(f"getelementptr {self._type(step.detail)}, {self._listed(operands)}")

    def _print_gather(self, step: Expr, *operands: Expr) -> str:
        addresses = f"<8 x ptr> {self._write(f'getelementptr i32, {self._listed(operands)}')}"
        rest = "i32 4", "<8 x i1> splat (i1 true)", "<8 x i32> poison"
        return self._intrinsic("masked.gather.v8i32.v8p0", step.type, addresses, *rest)

    def _print_prefetch(self, step: Expr, address: Expr) -> None:
        for_reading, to_keep, data = "i32 0", "i32 3", "i32 1"
        self._intrinsic("prefetch.p0", VOID, self._typed(address), for_reading, to_keep, data)

    def _print_call(self, step: Expr, address: Expr, *arguments: Expr) -> str:
        callee = f"{self._type(step.type)} {self._names[address]}"
        return self._write(f"call {callee}({self._listed(arguments)})", step.type)

    def _print_return(self, step: Expr, result: Expr) -> None:
        self._begin(f"unreached{len(self._lines)}", f"ret {self._typed(result)}")

    def _print_get(self, step: Expr) -> str:
        self._read.append(self._held[step.detail])
        return self._held[step.detail]

    def _print_set(self, step: Expr, value: Expr) -> None:
        self._held[step.detail] = self._names[value]

    def _begin(self, block: str, jump: str = "") -> None:
        """End this block with the jump, or by going on to the new one."""
        self._lines += [jump or f"br label %{block}", f"{block}:"]
        self._block = block

    def _phi(self, variable: Variable, sources: dict[str, str]) -> None:
        name = self._held[variable] = self._write("", VOID)  # filled in at the end
        self._phis[name] = _Phi(len(self._lines) - 1, variable.type, sources)

    def _print_if(self, step: Expr, condition: Expr) -> None:
        then, otherwise, after = (f"{name}{len(self._lines)}" for name in ("then", "else", "after"))
        jump = f"br {self._typed(condition)}, label %{then}, label %{otherwise}"
        jump += ", !prof !0" if step.detail.rarely else ""
        before, ends = self._held, {}
        for block, steps in ((then, step.detail.then), (otherwise, step.detail.otherwise)):
            self._begin(block, jump)
            self._held = dict(before)
            self._print(steps)
            ends[self._block], jump = self._held, f"br label %{after}"
        self._begin(after)
        self._held = before
        for variable in before:
            sources = {block: held[variable] for block, held in ends.items()}
            if set(sources.values()) != {before[variable]}:
                self._phi(variable, sources)

    def _print_loop(self, step: Expr) -> None:
        entry, top, after = self._block, f"loop{len(self._lines)}", f"after{len(self._lines)}"
        self._begin(top)
        changing = {v: {entry: self._held[v]} for v in _changed(step.detail) if v in self._held}
        for variable, sources in changing.items():
            self._phi(variable, sources)
        self._print(step.detail)
        for variable, sources in changing.items():
            sources[self._block] = self._held[variable]
        self._begin(after, f"br {self._typed(step.detail[-1])}, label %{top}, label %{after}")


def _changed(steps: list[Expr]) -> Iterator[Variable]:
    for step in steps:
        if step.op == "set":
            yield step.detail
        elif step.op == "if":
            yield from _changed(step.detail.then + step.detail.otherwise)
        elif step.op == "loop":
            yield from _changed(step.detail)


def _literal(element: str, lanes: int, number: Any) -> str:
    if isinstance(number, tuple):
        return f"<{', '.join([f'{element} {_literal(element, 0, each)}' for each in number])}>"
    if lanes:
        return f"splat ({element} {_literal(element, 0, number)})"
    if element == "float":  # LLVM wants the bits of a double that a float holds exactly
        return "0x" + struct.pack(">d", c_float(number).value).hex()
    return "null" if element == "ptr" else str(operator.index(number))
