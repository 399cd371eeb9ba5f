"""WebAssembly's binary format, as far as motes uses it. Names are those of the specification."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence

ENTRY = "kernel"
"""The name under which every module exports its function."""
Signature = tuple[tuple[str, ...], str | None]
"""The types of a function's parameters, and of its result if it has one."""

_TYPES = {"i32": b"\x7f", "i64": b"\x7e", "f32": b"\x7d", "v128": b"\x7b"}
_TESTS = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
_INTEGER = "popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u"
_EXTEND_AND_SHIFT = "extend_low_s extend_high_s extend_low_u extend_high_u shl shr_s shr_u add"

# Runs of consecutive opcodes: the first, what the names start with, and how they end.
_PLAIN = (
    (0x03, "", "loop if else"),
    (0x0B, "", "end br br_if br_table return call call_indirect"),
    (0x1A, "", "drop select"),
    (0x20, "local.", "get set tee"),
    (0x28, "", "i32.load i64.load f32.load - - i32.load8_u - i32.load16_u"),
    (0x36, "", "i32.store i64.store f32.store - i32.store8 i32.store16"),
    (0x41, "", "i32.const i64.const f32.const"),
    (0x46, "i32.", _TESTS),
    (0x51, "i64.", _TESTS),
    (0x5B, "f32.", "eq ne lt gt le ge"),
    (0x69, "i32.", _INTEGER),
    (0x7B, "i64.", _INTEGER),
    (0x8B, "f32.", "abs neg ceil floor trunc nearest sqrt add sub mul div"),
    (0xA7, "", "i32.wrap_i64 - - - - i64.extend_i32_s i64.extend_i32_u"),
    (0xB2, "f32.convert_", "i32_s i32_u i64_s i64_u"),
    (0xBC, "", "i32.reinterpret_f32 - f32.reinterpret_i32"),
)
_SATURATING = ((0, "", "i32.trunc_sat_f32_s - - - i64.trunc_sat_f32_s"),)
_SIMD = (
    (0, "v128.", "load - - - - - - load8_splat load16_splat load32_splat load64_splat store const"),
    (13, "", "i8x16.shuffle i8x16.swizzle"),
    (15, "", "i8x16.splat i16x8.splat i32x4.splat i64x2.splat f32x4.splat"),
    (22, "i8x16.", "extract_lane replace_lane"),  # these two shapes extract without a sign
    (25, "i16x8.", "extract_lane replace_lane"),
    (27, "i32x4.", "extract_lane replace_lane"),
    (29, "i64x2.", "extract_lane replace_lane"),
    (31, "f32x4.", "extract_lane replace_lane"),
    (35, "i8x16.", _TESTS),
    (45, "i16x8.", _TESTS),
    (55, "i32x4.", _TESTS),
    (65, "f32x4.", "eq ne lt gt le ge"),
    (77, "v128.", "not and andnot or xor bitselect any_true"),
    (84, "v128.", "load8_lane load16_lane load32_lane load64_lane"),
    (88, "v128.", "store8_lane store16_lane store32_lane store64_lane load32_zero load64_zero"),
    (98, "", "i8x16.popcnt - i8x16.bitmask - - - f32x4.floor"),
    (107, "i8x16.", "shl shr_s shr_u add - add_sat_u sub - - - - min_s - max_s"),
    (130, "i16x8.", f"q15mulr_sat_s - bitmask - - {_EXTEND_AND_SHIFT} - add_sat_u sub"),
    (149, "i16x8.", "mul min_s - max_s"),
    (164, "i32x4.", f"bitmask - - {_EXTEND_AND_SHIFT} - - sub - - - mul min_s - max_s"),
    (196, "i64x2.", f"bitmask - - {_EXTEND_AND_SHIFT} - - sub - - - mul eq ne lt_s gt_s le_s"),
    (224, "f32x4.", "abs neg - sqrt add sub mul div min max pmin pmax"),
    (248, "", "i32x4.trunc_sat_f32x4_s - f32x4.convert_i32x4_s f32x4.convert_i32x4_u"),
    (256, "", "i8x16.relaxed_swizzle i32x4.relaxed_trunc_f32x4_s"),
    (265, "", "i8x16.relaxed_laneselect - i32x4.relaxed_laneselect"),
    (273, "", "i16x8.relaxed_q15mulr_s"),
)


@functools.lru_cache(maxsize=4096)
def unsigned(number: int) -> bytes:
    """LEB128: seven bits to a byte, lowest first, with the top bit set while more follow."""
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + unsigned(number >> 7)


def signed(number: int) -> bytes:
    if -64 <= number < 64:
        return bytes([number & 127])
    return bytes([number & 127 | 128]) + signed(number >> 7)


OPCODES = {
    start + end: prefix + unsigned(number) if prefix else bytes([number])
    for prefix, runs in ((b"", _PLAIN), (b"\xfc", _SATURATING), (b"\xfd", _SIMD))
    for first, start, ends in runs
    for number, end in enumerate(ends.split(), first)
    if end != "-"
}


@functools.cache
def result_type(name: str) -> str:
    """The type that an instruction which computes or loads leaves on the stack."""
    shape, _, operation = name.partition(".")
    if operation == "extract_lane":
        return shape[:3] if shape in ("i64x2", "f32x4") else "i32"
    if operation == "bitmask" or ("x" not in shape and operation[:2] in ("eq", "ne", "lt", "le")):
        return shape if operation == "neg" else "i32"
    return "v128" if "x" in shape else shape


def _list(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)


def _sized(content: bytes) -> bytes:
    return unsigned(len(content)) + content


def module(
    signatures: Sequence[Signature],
    local_types: Sequence[str],
    code: bytes,
    unlikely: Sequence[int] = (),
    imports_table: bool = False,
) -> bytes:
    """A module whose one function has the first signature. It imports `env.memory`.

    `unlikely` has the place in `code` of each `if` that is seldom taken. A browser that does not
    know of such hints skips them.
    """
    runs = [(type, len(list(run))) for type, run in itertools.groupby(local_types)]
    declared = _list(unsigned(count) + _TYPES[type] for type, count in runs)
    types = (
        b"\x60" + _list(map(_TYPES.__getitem__, taken)) + _list([_TYPES[given]] if given else [])
        for taken, given in signatures
    )
    imports = [_sized(b"env") + _sized(b"memory") + b"\x02\x00\x00"]  # of any size
    if imports_table:  # which in some browsers makes each instance copy it
        imports.append(_sized(b"env") + _sized(b"table") + b"\x01\x70\x00\x00")
    hints = _list(unsigned(len(declared) + place) + b"\x01\x00" for place in unlikely)
    sections = (
        (1, _list(types)),
        (2, _list(imports)),
        (3, _list([b"\x00"])),
        (7, _list([_sized(ENTRY.encode()) + b"\x00\x00"])),
        (0, _sized(b"metadata.code.branch_hint") + _list([b"\x00" + hints])),
        (10, _list([_sized(declared + code + OPCODES["end"])])),
    )
    return b"\0asm\x01\0\0\0" + b"".join(bytes([id]) + _sized(body) for id, body in sections)
