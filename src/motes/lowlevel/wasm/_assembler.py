"""Collect a function's instructions as a graph, and then write them as bytes.

A browser does little to improve what it is given, so three things are done here. The same
computation is made only once; one that does not change in a loop moves out of it; and one whose
result nothing uses is left out. The rest keep their order, which alternates between the halves of
a long vector, and so gives the processor two chains of work at once.
"""

from __future__ import annotations

import ctypes
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any

from motes.lowlevel.wasm._encoding import OPCODES, Signature, module, result_type, signed, unsigned

_GET, _SET, _END = (OPCODES[name] for name in ("local.get", "local.set", "end"))
_NO_RESULT = b"\x40"
_FREE_VECTORS = bytes(16), b"\xff" * 16  # which take one instruction to make
_MAY_TRAP = {f"{type}.{op}" for type in ("i32", "i64") for op in ("div_s", "div_u", "rem_u")}
_LARGEST_OFFSET = 1 << 20
"""An access adds its offset without wrapping. No array lies this low, so no base is negative."""


class StaticMemory:
    """A function's constants and scratch space. With no threads and no recursion, one set does."""

    def __init__(self) -> None:
        self._blocks: list[ctypes.Array[ctypes.c_char]] = []
        self._free = self._end = 0
        self._placed: dict[bytes, int] = {}

    def reserve(self, size: int, alignment: int = 32) -> int:
        if self._free + size + alignment > self._end:
            self._blocks.append(block := ctypes.create_string_buffer(size + 1024))
            self._free = ctypes.addressof(block)
            self._end = self._free + len(block)
        address = self._free + -self._free % alignment
        self._free = address + size
        return address

    def place(self, content: bytes) -> int:
        if content not in self._placed:
            self._placed[content] = self.reserve(len(content), 16)
            ctypes.memmove(self._placed[content], content, len(content))
        return self._placed[content]


class Role(Enum):
    """What an instruction depends on, and whether it is needed for more than its value."""

    CONSTANT = 0  # written again wherever it is used
    PURE = 1
    LOAD = 2
    EFFECT = 3


class Instruction:
    """One instruction, and the value that it gives."""

    known: Any = None  # its value if it is a constant: an int, or the bytes of anything else
    detail: Any = None  # what a test compares, where and when a load read, or the blocks inside
    mask_bits = 0  # if not 0, each lane this wide is known to be all ones or all zeros

    def __init__(
        self,
        name: str,
        operands: tuple[Instruction, ...],
        immediate: bytes,
        type: str | None,
        role: Role,
        block: InstructionBlock,
    ) -> None:
        self.name, self.operands, self.immediate = name, operands, immediate
        self.type, self.role, self.block = type, role, block
        self.uses, self.escapes = 0, False  # and whether any use is in another block
        self.reading = b""  # the code that puts its value on the stack


class InstructionBlock:
    """The instructions of the function, of a loop, or of one side of a branch."""

    def __init__(self, outer: InstructionBlock | None, is_loop: bool = False) -> None:
        self.outer, self.is_loop = outer, is_loop
        self.depth: int = 0 if outer is None else outer.depth + 1
        # The block that holds the innermost loop around this one.
        self.before_loop: InstructionBlock | None = (
            outer if is_loop else outer and outer.before_loop
        )
        self.instructions: list[Instruction] = []
        self.keys: list[object] = []  # of the results that can be used again until it ends


class Assembler:
    """A function being written from top to bottom."""

    def __init__(self, signature: Signature, memory: StaticMemory) -> None:
        self.memory = memory
        self._signatures, self._calls = [signature], False
        self._locals = list(signature[0])
        self._top = self._block = InstructionBlock(None)
        self._all: list[Instruction] = []
        self._made: dict[object, Instruction] = {}
        self._epoch = 0  # goes up whenever memory may have changed

    def _add(
        self,
        name: str,
        operands: tuple[Instruction, ...],
        immediate: bytes,
        type: str | None,
        role: Role,
        block: InstructionBlock | None = None,
    ) -> Instruction:
        made = Instruction(name, operands, immediate, type, role, block or self._block)
        made.block.instructions.append(made)
        self._all.append(made)
        return made

    def constant(self, type: str, value: Any) -> Instruction:
        """An int, which wraps, or the bytes of a float or a vector."""
        if type[0] == "i":
            half = 1 << int(type[1:]) - 1
            value = (value + half) % (2 * half) - half
        if (made := self._made.get((type, value))) is None:
            immediate = signed(value) if type[0] == "i" else value
            made = Instruction(f"{type}.const", (), immediate, type, Role.CONSTANT, self._top)
            made.known, self._made[type, value] = value, made
            if type == "v128" and set(struct.unpack("4i", value)) <= {0, -1}:
                made.mask_bits = 32
        return made

    def argument(self, position: int) -> Instruction:
        type = self._locals[position]
        return Instruction("local.get", (), unsigned(position), type, Role.CONSTANT, self._top)

    def compute(self, name: str, *operands: Instruction, immediate: bytes = b"") -> Instruction:
        """An instruction whose result depends on its operands alone."""
        key = name, operands, immediate
        if (made := self._made.get(key)) is None:
            block = self._block
            depth = 0
            for position, each in enumerate(operands):
                if each.known is not None and block.before_loop is not None:
                    each = self._fetched(each, block.before_loop)
                    operands = (*operands[:position], each, *operands[position + 1 :])
                if each.block.depth > depth:
                    depth = each.block.depth
            while block.is_loop and block.outer and depth < block.depth and name not in _MAY_TRAP:
                block = block.outer
            type = operands[0].type if name == "select" else result_type(name)
            made = self._made[key] = self._add(name, operands, immediate, type, Role.PURE, block)
            block.keys.append(key)
        return made

    def _fetched(self, value: Instruction, block: InstructionBlock) -> Instruction:
        """A constant vector as loaded once, in a block that comes before a loop."""
        if value.type != "v128" or value.known in _FREE_VECTORS:
            return value
        if (made := self._made.get(value)) is None:
            immediate, zero = self.place_of(value), (self.constant("i32", 0),)
            made = self._made[value] = self._add(
                "v128.load", zero, immediate, "v128", Role.PURE, block
            )
            block.keys.append(value)
        return made

    def place_of(self, vector: Instruction) -> bytes:
        """The immediate that loads a constant vector, from a base of 0."""
        return b"\0" + unsigned(self.memory.place(vector.known))

    def literal(self, content: bytes) -> Instruction:
        """A vector that is spelt out in the code, for the browser to examine."""
        if (made := self._made.get(content)) is None:
            made = self._made[content] = self._add(
                "v128.const", (), content, "v128", Role.PURE, self._top
            )
        return made

    def _access(self, address: Instruction, lane: int | None) -> tuple[Instruction, bytes]:
        """The base of an address, and the immediate that has the rest of it."""
        offset = 0
        if address.name == "i32.add" and 0 < (address.operands[1].known or 0) < _LARGEST_OFFSET:
            address, offset = address.operands[0], address.operands[1].known
        return address, b"\0" + unsigned(offset) + (b"" if lane is None else bytes([lane]))

    def load(
        self, name: str, address: Instruction, *vector: Instruction, lane: int | None = None
    ) -> Instruction:
        """With a vector, it loads into that lane of it."""
        key = name, address, vector, lane, self._epoch
        if (made := self._made.get(key)) is None:
            base, immediate = self._access(address, lane)
            made = self._add(name, (base, *vector), immediate, result_type(name), Role.LOAD)
            made.detail, self._made[key] = (address, self._epoch), made
        return made

    def address_of(self, value: Instruction) -> Instruction | None:
        """Where a scalar was loaded from, if loading it now would give the same."""
        is_current = value.role is Role.LOAD and value.detail[1] == self._epoch
        return value.detail[0] if is_current else None

    def store(
        self, name: str, address: Instruction, value: Instruction, lane: int | None = None
    ) -> None:
        base, immediate = self._access(address, lane)
        self._add(name, (base, value), immediate, None, Role.EFFECT)
        self._epoch += 1

    def new_local(self, type: str | None) -> int:
        assert type is not None
        self._locals.append(type)
        return len(self._locals) - 1

    def get(self, local: int) -> Instruction:
        return self._add("local.get", (), unsigned(local), self._locals[local], Role.PURE)

    def set(self, local: int, value: Instruction) -> None:
        self._add("local.set", (value,), unsigned(local), None, Role.EFFECT)

    def call(self, address: Instruction, result: str | None, *values: Instruction) -> Instruction:
        signature = tuple(str(value.type) for value in values), result
        if signature not in self._signatures:
            self._signatures.append(signature)
        immediate = unsigned(self._signatures.index(signature)) + b"\0"
        self._calls, self._epoch = True, self._epoch + 1
        return self._add("call_indirect", (*values, address), immediate, result, Role.EFFECT)

    def leave(self, *result: Instruction) -> None:
        self._add("return", result, b"", None, Role.EFFECT)

    @contextmanager
    def block(self, is_loop: bool = False) -> Iterator[InstructionBlock]:
        """Write instructions for `branch` or `loop`."""
        outer, self._epoch = self._block, self._epoch + 1
        inner = self._block = InstructionBlock(outer, is_loop)
        yield inner
        for key in inner.keys:
            del self._made[key]
        self._block, self._epoch = outer, self._epoch + 1

    def branch(
        self,
        condition: Instruction,
        then: InstructionBlock,
        otherwise: InstructionBlock,
        rarely: bool,
    ) -> None:
        self._add("if", (condition,), _NO_RESULT, None, Role.EFFECT).detail = (
            [then, otherwise] if otherwise.instructions else [then],
            rarely,
        )

    def repeat_if(self, condition: Instruction) -> None:
        """The last instruction in a loop."""
        self._add("br_if", (condition,), b"\0", None, Role.EFFECT)

    def loop(self, body: InstructionBlock) -> None:
        self._add("loop", (), _NO_RESULT, None, Role.EFFECT).detail = [body], False

    def finish(self) -> bytes:
        """The module."""
        for instruction in reversed(self._all):  # so each comes after all that use it
            if instruction.uses or instruction.role is Role.EFFECT:
                for operand in instruction.operands:
                    operand.uses += 1
                    operand.escapes |= operand.block is not instruction.block
        writer = _ByteWriter(self)
        writer.write(self._top)
        locals_ = self._locals[len(self._signatures[0][0]) :]
        return module(self._signatures, locals_, bytes(writer.code), writer.unlikely, self._calls)


class _ByteWriter:
    """The writer of a finished graph. Each value has a local until the last use of it."""

    def __init__(self, assembler: Assembler) -> None:
        self._assembler = assembler
        self.code = bytearray()
        self.unlikely: list[int] = []
        self._spare: defaultdict[str | None, list[bytes]] = defaultdict(list)  # locals, by type

    def write(self, block: InstructionBlock) -> None:
        code, spare = self.code, self._spare
        for instruction in block.instructions:
            if not instruction.uses and instruction.role is not Role.EFFECT:
                continue
            for operand in instruction.operands:
                code += operand.reading or self._constant(operand)
                operand.uses -= 1
                # A loop may come back for a value that escapes, so that keeps its local.
                if not (operand.uses or operand.escapes or operand.role is Role.CONSTANT):
                    spare[operand.type].append(operand.reading[len(_GET) :])
            if instruction.name in ("if", "loop"):
                self._write_blocks(instruction)
                continue
            code += OPCODES[instruction.name] + instruction.immediate
            if (type := instruction.type) is not None:
                local = spare[type].pop() if spare[type] else self._new_local(type)
                code += _SET + local
                instruction.reading = _GET + local

    def _new_local(self, type: str) -> bytes:
        return unsigned(self._assembler.new_local(type))

    def _write_blocks(self, opening: Instruction) -> None:
        blocks, rarely = opening.detail
        if rarely:
            self.unlikely.append(len(self.code))
        self.code += OPCODES[opening.name] + opening.immediate
        for inner in blocks:
            self.write(inner)
            self.code += _END if inner is blocks[-1] else OPCODES["else"]

    def _constant(self, value: Instruction) -> bytes:
        """Browsers build a constant vector from four instructions each time. A load is one."""
        value.reading = OPCODES[value.name] + value.immediate
        if value.type == "v128" and value.known not in _FREE_VECTORS:
            load = OPCODES["v128.load"] + self._assembler.place_of(value)
            value.reading = OPCODES["i32.const"] + b"\0" + load
        return value.reading
