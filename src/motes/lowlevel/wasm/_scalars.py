"""The IR's operations on single values.

An address or a size is an `i32`. So is any narrower integer, with its upper bits kept at zero.
"""

from __future__ import annotations

import operator
import struct
from ctypes import c_float
from typing import Any

from motes.lowlevel._ir import I32, ExprType
from motes.lowlevel.wasm._assembler import Assembler, Instruction

# How each operation's name ends: on integers, and on floats.
NAMES = {
    "add": ("add", "add"),
    "subtract": ("sub", "sub"),
    "multiply": ("mul", "mul"),
    "divide": ("div_s", "div"),
    "divide_unsigned": ("div_u", ""),
    "remainder_unsigned": ("rem_u", ""),
    "and": ("and", ""),
    "or": ("or", ""),
    "xor": ("xor", ""),
    "shift_left": ("shl", ""),
    "shift_right": ("shr_s", ""),
    "shift_right_unsigned": ("shr_u", ""),
    "less": ("lt_s", "lt"),
    "at_most": ("le_s", "le"),
    "less_unsigned": ("lt_u", ""),
    "equal": ("eq", "eq"),
    "unequal": ("ne", "ne"),
    "count_bits": ("popcnt", ""),
    "add_saturating": ("add_sat_u", ""),
    "negate": ("", "neg"),
    "abs": ("", "abs"),
    "sqrt": ("", "sqrt"),
    "floor": ("", "floor"),
}
TESTS = frozenset({"less", "at_most", "less_unsigned", "equal", "unequal"})
_MAY_OVERFLOW = frozenset({"add", "sub", "mul", "shl", "div_s", "shr_s"})


def bits_of(type: ExprType) -> int:
    return type.bits or 32


def value_type(type: ExprType) -> str:
    """What holds a scalar of this type."""
    return "f32" if type.kind == "float" else "i64" if type.bits == 64 else "i32"


def bytes_of(type: ExprType, number: Any) -> bytes:
    """One number as it lies in memory."""
    if type.kind == "float":
        return struct.pack("<f", c_float(number).value)  # which takes too large a one to infinity
    return (operator.index(number) % (1 << bits_of(type))).to_bytes(bits_of(type) // 8, "little")


class Scalars:
    """The writer of operations on scalars."""

    def __init__(self, assembler: Assembler) -> None:
        self._assembler, self._compute = assembler, assembler.compute

    def constant(self, type: ExprType, number: Any) -> Instruction:
        if type.kind == "float":
            return self._assembler.constant("f32", bytes_of(type, number))
        wrapped = operator.index(number) % (1 << bits_of(type))
        return self._assembler.constant(value_type(type), wrapped)

    def word(self, number: int) -> Instruction:
        return self._assembler.constant("i32", number)

    def operate(self, op: str, type: ExprType, *operands: Instruction) -> Instruction:
        """One of `NAMES`, on operands of this type."""
        name, held = NAMES[op][type.kind == "float"], value_type(type)
        if op == "add_saturating":
            total = self.operate("add", type, *operands)
            overflowed = self.operate("less_unsigned", type, total, operands[0])
            return self._compute("select", self.constant(type, -1), total, overflowed)
        if type.kind == "pointer":  # memory may go on past 2 GiB
            name = name.replace("_s", "_u")
        if bits_of(type) >= 32:
            return self._compute(f"{held}.{name}", *operands)
        if name.endswith("_s"):
            operands = tuple(self.convert(each, type, I32, signed=True) for each in operands)
        result = self._compute(f"i32.{name}", *operands)
        return self._narrowed(result, type) if name in _MAY_OVERFLOW else result

    def _narrowed(self, word: Instruction, type: ExprType) -> Instruction:
        if bits_of(type) >= 32:
            return word
        return self._compute("i32.and", word, self.word((1 << type.bits) - 1))

    def convert(
        self, value: Instruction, old: ExprType, new: ExprType, signed: bool
    ) -> Instruction:
        compute, before, after = self._compute, bits_of(old), bits_of(new)
        if old.kind == "float":
            if new.kind == "float":
                return value
            return self._narrowed(compute(f"{value_type(new)}.trunc_sat_f32_s", value), new)
        if signed and before < min(32, after):
            spare = self.word(32 - before)
            value = compute("i32.shr_s", compute("i32.shl", value, spare), spare)
        elif before < after <= 32 and new.kind != "float":
            return value
        sign = "s" if signed else "u"
        if new.kind == "float":
            return compute(f"f32.convert_{value_type(old)}_{sign}", value)
        if after == 64:
            return value if before == 64 else compute(f"i64.extend_i32_{sign}", value)
        return self._narrowed(compute("i32.wrap_i64", value) if before == 64 else value, new)

    def moved(self, address: Instruction, index: Instruction | int, size: int = 1) -> Instruction:
        """`address + index * size`, with any constant part last, where an access takes it free."""
        address, offset = self._split(address)
        index, first = self._split(self.word(index) if isinstance(index, int) else index)
        if index.known is None:
            scaled = index if size == 1 else self._compute("i32.mul", index, self.word(size))
            address = scaled if address.known == 0 else self._compute("i32.add", address, scaled)
        offset += first * size
        return self._compute("i32.add", address, self.word(offset)) if offset else address

    def _split(self, word: Instruction) -> tuple[Instruction, int]:
        """A word as the sum of another and a constant."""
        if word.known is not None:
            return self.word(0), word.known
        if word.name == "i32.add" and word.operands[1].known is not None:
            return word.operands[0], word.operands[1].known
        return word, 0

    def load(self, address: Instruction, type: ExprType) -> Instruction:
        narrow = f"{max(type.bits, 8)}_u" if bits_of(type) < 32 else ""
        return self._assembler.load(f"{value_type(type)}.load{narrow}", address)

    def store(self, address: Instruction, value: Instruction, type: ExprType) -> None:
        narrow = max(type.bits, 8) if bits_of(type) < 32 else ""
        self._assembler.store(f"{value_type(type)}.store{narrow}", address, value)
