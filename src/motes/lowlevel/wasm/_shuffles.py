"""Make a 128-bit vector from chosen bytes of others.

`i8x16.shuffle` can do any of it, but is quick only for the patterns that x86 has an instruction
for. For the rest a browser builds a table in a register every time, and it is quicker to load one.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence

from motes.lowlevel.wasm._assembler import Assembler, Instruction

Byte = tuple[Instruction, int]
"""A vector, and a position in it."""

ZERO = bytes(16)
_NOTHING = 0x80  # a position that gives 0, to either kind of swizzle


def swizzled(
    assembler: Assembler, vector: Instruction, order: Instruction, relaxed: bool
) -> Instruction:
    """Each byte of `order` is a position from 0 to 15, or is negative for a zero."""
    if relaxed:
        return assembler.compute("i8x16.relaxed_swizzle", vector, order)
    if order.known is not None:  # an order that the browser can see needs no check of its range
        order = assembler.literal(order.known)
    return assembler.compute("i8x16.swizzle", vector, order)


def assembled(assembler: Assembler, wanted: Sequence[Byte], relaxed: bool) -> Instruction:
    """A vector that starts with these bytes. Any that follow are arbitrary."""
    wanted = [*wanted, *[(wanted[0][0], place) for place in range(len(wanted), 16)]]
    sources = list(dict.fromkeys([source for source, _ in wanted]))
    if all(source.known is not None for source in sources):
        return assembler.constant("v128", bytes([source.known[at] for source, at in wanted]))
    if len(sources) <= 2:
        order = bytes([at if source is sources[0] else at + 16 for source, at in wanted])
        if order == bytes(range(16)):
            return sources[0]
        if _is_quick(order):
            return assembler.compute("i8x16.shuffle", sources[0], sources[-1], immediate=order)
    shares = []
    for source in sources:
        if source.known != ZERO:
            order = bytes([at if each is source else _NOTHING for each, at in wanted])
            shares.append(_share(assembler, source, order, relaxed))
    return functools.reduce(functools.partial(assembler.compute, "v128.or"), shares)


def _share(assembler: Assembler, source: Instruction, order: bytes, relaxed: bool) -> Instruction:
    """One source's bytes in their new places, and zeros in the rest."""
    if all(at in (place, _NOTHING) for place, at in enumerate(order)):
        kept = bytes([0 if at == _NOTHING else 255 for at in order])
        return assembler.compute("v128.and", source, assembler.constant("v128", kept))
    return swizzled(assembler, source, assembler.constant("v128", order), relaxed)


@functools.cache
def _is_quick(order: bytes) -> bool:
    """Whether it moves whole words, or moves 16-bit lanes only within their own half."""

    def moves_whole(size: int) -> bool:
        firsts = order[::size]
        whole = bytes([first - first % size + byte for first in firsts for byte in range(size)])
        return order == whole

    within_halves = all(at & 8 == place & 8 for place, at in enumerate(order))
    return moves_whole(4) or (moves_whole(2) and within_halves)
