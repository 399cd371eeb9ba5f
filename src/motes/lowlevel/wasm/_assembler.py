"""Collect a function's instructions as a graph, and then write them for a machine with a stack.

A browser does little to improve what it is given, so three things are done here. The same
computation is made only once; one that does not change in a loop moves out of it; and one whose
result nothing uses is left out. Each value is then written where it is first needed, and is given
a local only if it is needed again.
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

_GET, _SET, _TEE, _END = (OPCODES[name] for name in ("local.get", "local.set", "local.tee", "end"))
_NO_RESULT = b"\x40"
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
    """How freely an instruction may be moved."""

    CONSTANT = 0  # written again wherever it is used
    PURE = 1
    READ = 2  # of memory or a variable: it must come before the next effect
    EFFECT = 3
    CONTROL = 4  # an effect after which this block's later code may not run


class Instruction:
    """One instruction, and the value that it gives."""

    __slots__ = ("block", "detail", "escapes", "immediate", "local", "mask_bits")
    __slots__ += ("name", "operands", "role", "type", "uses", "written")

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
        self.detail: Any = None  # a constant's value, a load's `Access`, or the blocks inside
        self.mask_bits = 0  # if not 0, each lane this wide is known to be all ones or all zeros
        self.uses, self.escapes = 0, False  # and whether any use is in another block
        self.local, self.written = b"", False

    @property
    def known(self) -> Any:
        """Its value if it is a constant, and otherwise None: bytes for a vector."""
        return self.detail if self.role is Role.CONSTANT else None


class InstructionBlock:
    """The instructions of the function, of a loop, or of one side of a branch."""

    def __init__(self, outer: InstructionBlock | None, is_loop: bool = False) -> None:
        self.outer, self.is_loop = outer, is_loop
        self.depth: int = 0 if outer is None else outer.depth + 1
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
            made.detail, self._made[type, value] = value, made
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
            if block.is_loop and name not in _MAY_TRAP:
                depth = max([each.block.depth for each in operands])
                while block.is_loop and block.outer is not None and depth < block.depth:
                    block = block.outer
            type = operands[0].type if name == "select" else result_type(name)
            made = self._made[key] = self._add(name, operands, immediate, type, Role.PURE, block)
            block.keys.append(key)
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
            made = self._add(name, (base, *vector), immediate, result_type(name), Role.READ)
            made.detail, self._made[key] = (address, self._epoch), made
        return made

    def address_of(self, value: Instruction) -> Instruction | None:
        """Where a scalar was loaded from, if loading it now would give the same."""
        is_load = value.role is Role.READ and value.name != "local.get"
        return value.detail[0] if is_load and value.detail[1] == self._epoch else None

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
        return self._add("local.get", (), unsigned(local), self._locals[local], Role.READ)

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
        self._add("return", result, b"", None, Role.CONTROL)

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
        self._add("if", (condition,), _NO_RESULT, None, Role.CONTROL).detail = (
            [then, otherwise] if otherwise.instructions else [then],
            rarely,
        )

    def repeat_if(self, condition: Instruction) -> None:
        """The last instruction in a loop."""
        self._add("br_if", (condition,), b"\0", None, Role.CONTROL)

    def loop(self, body: InstructionBlock) -> None:
        self._add("loop", (), _NO_RESULT, None, Role.CONTROL).detail = [body], False

    def finish(self) -> bytes:
        """The module."""
        for instruction in reversed(self._all):  # so each comes after all that use it
            if instruction.uses or instruction.role in (Role.EFFECT, Role.CONTROL):
                for operand in instruction.operands:
                    operand.uses += 1
                    operand.escapes |= operand.block is not instruction.block
        writer = _StackWriter(self)
        writer.write(self._top)
        locals_ = self._locals[len(self._signatures[0][0]) :]
        return module(self._signatures, locals_, bytes(writer.code), writer.unlikely, self._calls)


class _StackWriter:
    """The writer of a finished graph's bytes."""

    def __init__(self, assembler: Assembler) -> None:
        self._assembler = assembler
        self.code = bytearray()
        self.unlikely: list[int] = []
        self._spare: defaultdict[str | None, list[bytes]] = defaultdict(list)  # locals, by type

    def write(self, block: InstructionBlock) -> None:
        reads: list[Instruction] = []
        escaping: list[Instruction] = []
        for instruction in block.instructions:
            role = instruction.role
            if role is Role.PURE or role is Role.READ:
                if instruction.escapes:
                    escaping.append(instruction)
                if role is Role.READ and instruction.uses:
                    reads.append(instruction)
                continue
            if role is Role.CONTROL:
                self._keep(escaping)
            for operand in instruction.operands:
                self._push(operand)
            self._keep(reads)
            self._write_effect(instruction)
        self._keep(escaping)

    def _write_effect(self, effect: Instruction) -> None:
        blocks, rarely = effect.detail or ([], False)
        if rarely:
            self.unlikely.append(len(self.code))
        self.code += OPCODES[effect.name] + effect.immediate
        for inner in blocks:
            self.write(inner)
            self.code += _END if inner is blocks[-1] else OPCODES["else"]
        if effect.type is not None:  # the result of a call
            self.code += _SET + self._give_local(effect) if effect.uses else OPCODES["drop"]
            effect.written = True

    def _keep(self, waiting: list[Instruction]) -> None:
        """Put in locals those that have not been needed yet, as it will be too late after this."""
        for value in waiting:
            if not value.written:
                for operand in value.operands:
                    self._push(operand)
                self.code += OPCODES[value.name] + value.immediate + _SET + self._give_local(value)
                value.written = True
        waiting.clear()

    def _give_local(self, value: Instruction) -> bytes:
        spare = self._spare[value.type]
        value.local = spare.pop() if spare else unsigned(self._assembler.new_local(value.type))
        return value.local

    def _push(self, wanted: Instruction) -> None:
        """Leave a value on the stack. Chains are too long for Python's recursion."""
        code, todo = self.code, [(wanted, False)]
        while todo:
            value, has_operands = todo.pop()
            if has_operands:
                code += OPCODES[value.name] + value.immediate
                value.uses, value.written = value.uses - 1, True
                if value.uses:
                    code += _TEE + self._give_local(value)
            elif value.written:
                code += _GET + value.local
                value.uses -= 1
                if not value.uses and not value.escapes:  # a loop may come back for one that does
                    self._spare[value.type].append(value.local)
            elif value.role is Role.CONSTANT:
                code += self._constant(value)
            else:
                todo.append((value, True))
                todo += [(operand, False) for operand in reversed(value.operands)]

    def _constant(self, value: Instruction) -> bytes:
        """Browsers build a constant vector from four instructions each time. A load is one."""
        if not value.local:
            value.local = OPCODES[value.name] + value.immediate
            if value.name == "v128.const" and value.known not in (bytes(16), b"\xff" * 16):
                address = unsigned(self._assembler.memory.place(value.known))
                value.local = OPCODES["i32.const"] + b"\0" + OPCODES["v128.load"] + b"\0" + address
        return value.local
