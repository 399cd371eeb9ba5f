"""Blend a block of pixels, four across and two down, in 16-bit fixed point.

A block is 32 bytes. Widened to 16 bits it is two halves: the left two pixels of both rows, then
the right two, which is the order that costs x86 no shuffles between its 128-bit lanes. Texels and
weights are fractions, with `ONE` standing for 1.
"""

from __future__ import annotations

from typing import NamedTuple

from motes.render._blending import LIGHTS, blend_pixels
from motes.render._passes import Lanes, clamp
from motes.render._targets import Format
from motes.render.native._ir import FLOAT, I8, I16, I32, Value

ONE = 32767
HALVES = ((0, 1, 4, 5), (2, 3, 6, 7))
"""The pixels of a block that each half holds."""


class Ink(NamedTuple):
    """All that a painting kernel is specialised for."""

    blend: str
    format: Format
    white: bool  # whether a texel's channels are all equal


def scale(value: Value, fraction: Value) -> Value:
    """`round(value * fraction / 32768)` in 16-bit lanes, with the same result on any processor."""
    code = value.code
    if code.machine.has("avx2"):
        return code.call("llvm.x86.avx2.pmul.hr.sw", value.type, value, fraction)
    if code.machine.triple.startswith(("aarch64", "arm64")):
        low, high = (
            code.intrinsic("aarch64.neon.sqrdmulh", value.pick(lanes), fraction.pick(lanes))
            for lanes in (range(8), range(8, 16))
        )
        return low.pick(range(16), high)
    # The two halves of the product are one instruction each, even in SSE2.
    high = (value.to(I32) * fraction.to(I32) >> 16).to(I16)
    return (high << 1) + ((value * fraction).shift_in_zeros(14) + 1 >> 1)


def mix(start: Value, end: Value, fraction: Value) -> Value:
    return start + scale(end - start, fraction)


def load_block(upper: Value, lower: Value | None = None) -> Value:
    """Without `lower`, the two rows of the block lie end to end."""
    if lower is None:
        return upper.load(I8.times(32))
    return upper.load(I8.times(16)).pick(range(32), lower.load(I8.times(16)))


def store_block(block: Value, upper: Value, lower: Value | None = None) -> None:
    if lower is None:
        upper.store(block)
    else:
        upper.store(block.pick(range(16)))
        lower.store(block.pick(range(16, 32)))


def _widen(block: Value) -> list[Value]:
    zero = 32
    return [
        block.pick(lane for p in half for c in range(4) for lane in (4 * p + c, zero)).view(I16)
        for half in HALVES
    ]


def _lane_of(pixel: int, channel: int) -> int:
    """Where a channel is, counting through both halves."""
    return (*HALVES[0], *HALVES[1]).index(pixel) * 4 + channel


def _narrow(halves: list[Value]) -> Value:
    """Bytes from two halves, saturating."""
    code = halves[0].code
    if code.machine.has("avx2"):
        return code.call("llvm.x86.avx2.packuswb", I8.times(32), *halves)
    left, right = (clamp(half, 0, 255).to(I8) for half in halves)
    block: Value = left.pick((_lane_of(p, c) for p in range(8) for c in range(4)), right)
    return block


def to_channels(values: Value, lanes: range | list[int]) -> list[Value]:
    """Halves in which all four channels of each pixel hold its lane of `values`."""
    return [values.pick(lanes[pixel] for pixel in half for _ in range(4)) for half in HALVES]


def tint_of(color: Value, ink: Ink) -> Value:
    """A half with every pixel set to a colour, from 0 to 255, in the target's order.

    Its alpha is 0 for light, which leaves a target's alpha alone, and otherwise 255.
    """
    channels = ink.format.channels
    lanes = (lane for p in (0, 0, 4, 4) for c in channels for lane in (4 * p + c, 32))
    tint = color.spread().view(I8).pick(lanes).view(I16)
    opaque = color.code.constant(I16, [255 * (channel == 3) for channel in channels] * 4)
    return tint if ink.blend in LIGHTS else tint | opaque


def blend_block(block: Value, texels: list[Value], tint: Value, ink: Ink) -> Value:
    """Apply a named blend, given halves of texels already scaled by alpha and coverage."""
    if ink.format.alpha == "straight" or ink.blend == "multiply":
        return blend_floats(block, texels, tint, ink, 1.0, 1.0)
    if ink.blend == "add":
        light = _narrow([scale(half, tint) for half in texels])
        return block.code.intrinsic("uadd.sat", block, light)
    pairs = zip(_widen(block), texels, strict=True)
    if ink.blend == "screen":
        fraction = tint << 7 | tint >> 1
        return _narrow([old + scale(255 - old, scale(new, fraction)) for old, new in pairs])
    if ink.white:
        return _narrow([mix(old, tint, new) for old, new in pairs])
    # Seven more bits, so that what is added and what is hidden are rounded only once.
    alphas = [4 * pixel + ink.format.order[3] for pixel in range(4) for _ in range(4)]
    return _narrow(
        [
            old + (scale(tint << 7, new) - scale(old << 7, new.pick(alphas)) + 64 >> 7)
            for old, new in pairs
        ]
    )


def blend_floats(
    block: Value, texels: list[Value], tint: Value, ink: Ink, alpha: Lanes, coverage: Lanes
) -> Value:
    """Apply any blend to any format, by its definition."""

    def plane(byte: int) -> Value:
        lanes = (_lane_of(pixel, byte) for pixel in range(8))
        return texels[0].pick(lanes, texels[1]).to(I32).to(FLOAT)

    *colors, last = ink.format.order
    opacity = plane(last)
    source = [
        (opacity if ink.white else plane(byte)) * (tint.lane(byte).to(FLOAT) * (1 / 255 / ONE))
        for byte in colors
    ]
    source.append(opacity * (1 / ONE))
    words: Value = blend_pixels(ink.blend, ink.format, block.view(I32), source, alpha, coverage)
    return words.view(I8)
