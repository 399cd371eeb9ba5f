"""The IR's operations on vectors.

WebAssembly's vectors have 128 bits, so one of the IR's is a tuple of *parts*: two for eight words,
and the low bytes of one for a short vector. A truth is a lane of all ones or all zeros. What has
no instruction is done a lane at a time, so every operation works on every type.

"Relaxed" instructions are one x86 instruction each, where the plain ones are three to six. They
may differ between processors only for operands that the IR rules out or calls arbitrary.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from motes.lowlevel._ir import BOOL, FLOAT, I8, I32, ExprType
from motes.lowlevel.wasm._assembler import Assembler, Instruction
from motes.lowlevel.wasm._encoding import OPCODES
from motes.lowlevel.wasm._scalars import NAMES, TESTS, Scalars, bits_of, bytes_of
from motes.lowlevel.wasm._shuffles import ZERO, assembled, swizzled

Parts = tuple[Instruction, ...]

_BITWISE = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_BITS_LOADED = {
    "i32.load8_u": 8,
    "i32.load16_u": 16,
    "i32.load": 32,
    "f32.load": 32,
    "i64.load": 64,
}
_ONES = b"\xff" * 16


@functools.cache
def stored_as(type: ExprType) -> ExprType:
    """The type of the lanes that really hold a vector. Truths are as wide as the usual data."""
    if type.bits != 1:
        return ExprType("float" if type.kind == "float" else "int", bits_of(type), type.lanes)
    return ExprType("int", 32 if type.lanes <= 8 else 16 if type.lanes <= 16 else 8, type.lanes)


@functools.cache
def _shape(type: ExprType) -> str:
    held = stored_as(type)
    return f"{held.kind[0]}{held.bits}x{128 // held.bits}"


def size_of(type: ExprType) -> int:
    """A vector's bytes."""
    return stored_as(type).bits // 8 * type.lanes


def _sixteens(items: Sequence[Any]) -> list[Any]:
    return [items[first : first + 16] for first in range(0, len(items), 16)]


class Vectors:
    """The writer of operations on vectors."""

    def __init__(self, assembler: Assembler, scalars: Scalars, relaxed: bool) -> None:
        self._assembler, self._scalars, self._relaxed = assembler, scalars, relaxed
        self._compute = assembler.compute

    # Making vectors, and taking them apart

    def constant(self, type: ExprType, number: Any) -> Parts:
        numbers = number if isinstance(number, tuple) else [number]
        if type.bits == 1:
            numbers = [-(each & 1) for each in numbers]
        content = b"".join([bytes_of(stored_as(type), each) for each in numbers])
        # A short vector is repeated to fill its part, so that one number is in every lane.
        content = (content * (size_of(type) + 16))[: -(-size_of(type) // 16) * 16]
        return tuple([self._assembler.constant("v128", part) for part in _sixteens(content)])

    def spread(self, scalar: Instruction, type: ExprType) -> Parts:
        held = stored_as(type)
        if type.bits == 1:
            scalar = self._compute("i32.sub", self._scalars.word(0), scalar)
        if scalar.known is not None and held.kind == "int":
            return self.constant(held, scalar.known)
        if (address := self._loaded_from(scalar, held)) is not None:
            part = self._assembler.load(f"v128.load{held.bits}_splat", address)
        else:
            part = self._compute(f"{_shape(type)}.splat", scalar)
        return (part,) * -(-size_of(type) // 16)

    def _loaded_from(self, scalar: Instruction, held: ExprType) -> Instruction | None:
        """Where to load a whole lane from, to spare it the trip through a scalar register."""
        whole = _BITS_LOADED.get(scalar.name) == held.bits
        return self._assembler.address_of(scalar) if whole else None

    def joined(self, scalars: Sequence[Instruction], type: ExprType) -> Parts:
        held, parts = stored_as(type), []
        if type.bits == 1:
            scalars = [self._compute("i32.sub", self._scalars.word(0), each) for each in scalars]
        per_part = 128 // held.bits
        for first in range(0, len(scalars), per_part):
            (part,) = self.spread(scalars[first], held.times(1))
            for lane, scalar in enumerate(scalars[first + 1 : first + per_part], 1):
                if (address := self._loaded_from(scalar, held)) is not None:
                    name = f"v128.load{held.bits}_lane"
                    part = self._assembler.load(name, address, part, lane=lane)
                else:
                    name = f"{_shape(type)}.replace_lane"
                    part = self._compute(name, part, scalar, immediate=bytes([lane]))
            parts.append(part)
        return tuple(parts)

    def lane(self, vector: Parts, type: ExprType, index: int) -> Instruction:
        held = stored_as(type)
        number, lane = divmod(index, 128 // held.bits)
        part, size = vector[number], held.bits // 8
        if part.known is not None and held.kind == "int":
            content = part.known[lane * size : (lane + 1) * size]
            return self._scalars.constant(type.times(0), int.from_bytes(content, "little"))
        scalar = self._compute(f"{_shape(type)}.extract_lane", part, immediate=bytes([lane]))
        if type.bits == 1:
            return self._compute("i32.and", scalar, self._scalars.word(1))
        return scalar

    def lane_at(self, vector: Parts, type: ExprType, index: Instruction) -> Instruction:
        """The lane at an index that is not known yet, by way of memory."""
        scalars, held = self._scalars, stored_as(type)
        scratch = scalars.word(self._assembler.memory.reserve(size_of(type)))
        self.store(scratch, vector, held)
        within = self._compute("i32.rem_u", index, scalars.word(type.lanes))
        scalar = scalars.load(scalars.moved(scratch, within, held.bits // 8), held.times(0))
        return scalars.convert(scalar, held.times(0), type.times(0), signed=False)

    def _by_lanes(
        self, rule: Callable[..., Instruction], type: ExprType, result: ExprType, *vectors: Parts
    ) -> Parts:
        lanes = ([self.lane(each, type, lane) for each in vectors] for lane in range(type.lanes))
        return self.joined([rule(*operands) for operands in lanes], result)

    def _rearranged(self, parts: Parts, positions: Sequence[int]) -> Parts:
        """The vector of these bytes, which are counted through all the parts."""
        wanted = [(parts[position >> 4], position & 15) for position in positions]
        return tuple([assembled(self._assembler, run, self._relaxed) for run in _sixteens(wanted)])

    def pick(self, one: Parts, other: Parts, type: ExprType, lanes: Sequence[int]) -> Parts:
        size, gap = stored_as(type).bits // 8, 16 * len(one) - size_of(type)
        firsts = [lane * size + gap * (lane >= type.lanes) for lane in lanes]
        width = stored_as(type.times(len(lanes))).bits // 8  # which for truths may be another
        positions = [first + byte % size for first in firsts for byte in range(width)]
        return self._rearranged(one + other, positions)

    def _resized(self, vector: Parts, lanes: int, old: int, new: int) -> Parts:
        """Lanes cut to fewer bits, or masks of any new width."""
        if old == new:
            return vector
        size, width = old // 8, new // 8
        positions = [lane * size + byte % size for lane in range(lanes) for byte in range(width)]
        return self._rearranged(vector, positions)

    # Arithmetic

    def operate(self, op: str, type: ExprType, *operands: Parts) -> Parts:
        """One of `NAMES`, on operands of this type."""
        if op in _BITWISE:
            return tuple([self._bitwise(op, *parts) for parts in zip(*operands, strict=True)])
        name, held = f"{_shape(type)}.{NAMES[op][type.kind == 'float']}", stored_as(type)
        result = BOOL.times(type.lanes) if op in TESTS else type
        count = self._common_lane(operands[1], type) if op.startswith("shift") else None
        possible = name in OPCODES and (type.bits > 1 or op in ("equal", "unequal"))
        if not possible or (op.startswith("shift") and count is None):
            rule = functools.partial(self._scalars.operate, op, type.times(0))
            return self._by_lanes(rule, type, result, *operands)
        if count is not None:
            return tuple([self._compute(name, part, count) for part in operands[0]])
        if op not in TESTS:
            return tuple([self._compute(name, *parts) for parts in zip(*operands, strict=True)])
        masks = tuple([self._test(name, held.bits, *each) for each in zip(*operands, strict=True)])
        return self._resized(masks, type.lanes, held.bits, stored_as(result).bits)

    def _bitwise(self, op: str, a: Instruction, b: Instruction) -> Instruction:
        if a.known is not None and b.known is not None:
            return self._assembler.constant("v128", bytes(map(_BITWISE[op], a.known, b.known)))
        neutral = _ONES if op == "and" else ZERO
        if neutral in (a.known, b.known):
            return a if b.known == neutral else b
        result = self._compute(f"v128.{op}", a, b)
        result.mask_bits = min(a.mask_bits, b.mask_bits)
        return result

    def _test(self, name: str, bits: int, a: Instruction, b: Instruction) -> Instruction:
        if name[0] == "i" and b.known == ZERO and a.mask_bits >= bits:
            if name.endswith((".lt_s", ".ne")):  # which is how kernels turn a mask into truths
                return a
        elif name == "i32x4.eq" and a.known is not None and b.known is not None:
            words = (a.known[at : at + 4] == b.known[at : at + 4] for at in range(0, 16, 4))
            return self.constant(BOOL.times(4), tuple(words))[0]
        result = self._compute(name, a, b)
        result.mask_bits, result.detail = bits, (a, b)
        return result

    def _common_lane(self, vector: Parts, type: ExprType) -> Instruction | None:
        """The word that is known to be in every lane, if there is one."""
        part, size = vector[0], stored_as(type).bits // 8
        if any(each is not part for each in vector):
            return None
        if part.known is not None and part.known == part.known[:size] * (16 // size):
            return self._scalars.word(part.known[0])
        if part.name in (f"{_shape(type)}.splat", f"v128.load{8 * size}_splat"):
            return self._scalars.convert(self.lane(vector, type, 0), type.times(0), I32, False)
        return None

    def select(self, truths: Parts, yes: Parts, no: Parts, type: ExprType) -> Parts:
        held = stored_as(type)
        masks = self._resized(truths, type.lanes, stored_as(BOOL.times(type.lanes)).bits, held.bits)
        return tuple([self._select(*parts, held) for parts in zip(masks, yes, no, strict=True)])

    def _select(
        self, mask: Instruction, yes: Instruction, no: Instruction, held: ExprType
    ) -> Instruction:
        shape, floats = _shape(held), held.kind == "float"
        if mask.known in (ZERO, _ONES):
            return no if mask.known == ZERO else yes
        if mask.name == f"{shape}.{'lt' if floats else 'lt_s'}" and held.bits < 64:
            if mask.detail == (yes, no):
                return self._compute(f"{shape}.{'pmin' if floats else 'min_s'}", no, yes)
            if mask.detail == (no, yes):
                return self._compute(f"{shape}.{'pmax' if floats else 'max_s'}", no, yes)
        if no.known == ZERO:
            result = self._compute("v128.and", yes, mask)
        elif yes.known == ZERO:
            result = self._compute("v128.andnot", no, mask)
        else:
            relaxed = f"{'i32x4' if held.bits >= 32 else 'i8x16'}.relaxed_laneselect"
            result = self._compute(relaxed if self._relaxed else "v128.bitselect", yes, no, mask)
        result.mask_bits = min(yes.mask_bits, no.mask_bits, held.bits)
        return result

    def convert(self, vector: Parts, old: ExprType, new: ExprType, signed: bool) -> Parts:
        before, after, words = stored_as(old), stored_as(new), I32.times(old.lanes)
        if old == new:
            return vector
        if new.bits == 1 or {before.times(0), after.times(0)} == {FLOAT, ExprType("int", 64)}:
            rule = functools.partial(
                self._scalars.convert, old=old.times(0), new=new.times(0), signed=signed
            )
            return self._by_lanes(rule, old, new, vector)
        if old.kind == "float":
            name = f"i32x4.{'relaxed_trunc' if self._relaxed else 'trunc_sat'}_f32x4_s"
            return self.convert(tuple([self._compute(name, x) for x in vector]), words, new, True)
        if new.kind == "float":
            name = f"f32x4.convert_i32x4_{'s' if signed or before.bits < 32 else 'u'}"
            return tuple([self._compute(name, x) for x in self.convert(vector, old, words, signed)])
        if old.bits == 1 or after.bits <= before.bits:
            vector = self._resized(vector, old.lanes, before.bits, after.bits)
            if old.bits == 1 and not signed:
                return self.operate("and", new, vector, self.constant(new, 1))
            return vector
        wider = ExprType("int", 2 * before.bits, old.lanes)
        names = [f"{_shape(wider)}.extend_{half}_{'us'[signed]}" for half in ("low", "high")]
        halves = [self._compute(name, part) for part in vector for name in names]
        return self.convert(tuple(halves[: -(-size_of(wider) // 16)]), wider, new, signed)

    def as_bits(self, truths: Parts, type: ExprType) -> Instruction:
        compute, word, shape = self._compute, self._scalars.word, _shape(type)
        per_part, groups = 128 // stored_as(type).bits, []
        for number, part in enumerate(truths):
            if part.name == f"{shape}.lt_s" and part.operands[1].known == ZERO:
                part = part.operands[0]  # only the signs are read
            bits = compute(f"{shape}.bitmask", part)
            groups.append(compute("i32.shl", bits, word(number * per_part)) if number else bits)
        bits = functools.reduce(functools.partial(compute, "i32.or"), groups)
        return compute("i32.and", bits, word(2**type.lanes - 1)) if type.lanes % per_part else bits

    def scale(self, a: Parts, b: Parts) -> Parts:
        name = "i16x8.relaxed_q15mulr_s" if self._relaxed else "i16x8.q15mulr_sat_s"
        return tuple([self._compute(name, *parts) for parts in zip(a, b, strict=True)])

    def shuffle(self, vector: Parts, order: Parts) -> Parts:
        pairs = zip(vector, order, strict=True)
        return tuple([swizzled(self._assembler, *pair, self._relaxed) for pair in pairs])

    def permute(self, words: Parts, lanes: Parts) -> Parts:
        """Each part of the result takes what it can from either part of `words`."""
        compute, result = self._compute, []
        for part in lanes:
            order = compute("v128.and", part, *self.constant(I32.times(4), 7))
            order = compute("i32x4.mul", order, *self.constant(I32.times(4), 0x04040404))
            order = compute("i8x16.add", order, *self.constant(I32.times(4), 0x03020100))
            is_high = compute("i8x16.lt_s", *self.constant(I8.times(16), 15), order)
            low = compute("v128.or", order, is_high)
            high = compute("i8x16.sub", order, *self.constant(I8.times(16), 16))
            result.append(compute("v128.or", *self.shuffle(words, (low, high))))
        return tuple(result)

    # Memory

    def _pieces(self, start: Instruction, type: ExprType) -> list[tuple[Instruction, int, int]]:
        """The address, first byte and bytes of each access. None touches a byte past the vector."""
        pieces, done = [], 0
        while left := size_of(type) - done:
            size = min(1 << left.bit_length() - 1, 16)
            pieces.append((self._scalars.moved(start, done), done, size))
            done += size
        return pieces

    def load(self, start: Instruction, type: ExprType) -> Parts:
        load, parts = self._assembler.load, list[Instruction]()
        for address, first, size in self._pieces(start, type):
            if first % 16:
                name, lane = f"v128.load{8 * size}_lane", first % 16 // size
                parts[-1] = load(name, address, parts[-1], lane=lane)
            else:
                name = "v128.load" if size == 16 else f"v128.load{8 * size}_splat"
                parts.append(load(name, address))
        return tuple(parts)

    def store(self, start: Instruction, vector: Parts, type: ExprType) -> None:
        for address, first, size in self._pieces(start, type):
            if size == 16:
                self._assembler.store("v128.store", address, vector[first // 16])
            else:
                name, lane = f"v128.store{8 * size}_lane", first % 16 // size
                self._assembler.store(name, address, vector[first // 16], lane)

    def gather(self, start: Instruction, indices: Parts, type: ExprType) -> Parts:
        def word_at(index: Instruction) -> Instruction:
            return self._scalars.load(self._scalars.moved(start, index, 4), I32)

        return self._by_lanes(word_at, type, type, indices)
