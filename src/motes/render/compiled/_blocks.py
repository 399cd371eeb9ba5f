"""Blend a block of pixels, four across and two down, in 16-bit fixed point.

A block is 32 bytes. Widened to 16 bits it is two halves: the even bytes, then the odd ones. Both
have two lanes to a pixel, so one vector of opacities serves them both. Texels and weights are
fractions, with `ONE` standing for 1.
"""

from __future__ import annotations

from typing import NamedTuple

from motes.lowlevel import FLOAT, I8, I16, I32, Expr
from motes.render._blending import LIGHTS, blend_pixels
from motes.render._passes import Lanes
from motes.render._pixels import PixelFormat

ONE = 32767


class PaintMode(NamedTuple):
    """The blend and formats that a painting kernel is specialised for."""

    blend: str
    format: PixelFormat
    white: bool  # whether a texel's channels are all equal


scale = Expr.scale


def mix(start: Expr, end: Expr, fraction: Expr) -> Expr:
    return start + scale(end - start, fraction)


def load_block(upper: Expr, lower: Expr | None = None) -> Expr:
    """Without `lower`, the two rows of the block lie end to end."""
    if lower is None:
        return upper.load(I8.times(32))
    return upper.load(I8.times(16)).pick(range(32), lower.load(I8.times(16)))


def store_block(block: Expr, upper: Expr, lower: Expr | None = None) -> None:
    if lower is None:
        upper.store(block)
    else:
        upper.store(block.pick(range(16)))
        lower.store(block.pick(range(16, 32)))


def doubled(words: Expr) -> Expr:
    """A half in which both lanes of each pixel hold the low 16 bits of its word."""
    return words.view(I16).pick(lane & ~1 for lane in range(16))


def _join(even: Expr, odd: Expr) -> Expr:
    """Bytes from two halves that are within 0 to 255."""
    return (even | odd << 8).view(I8)


def tint_of(colors: Expr, mode: PaintMode) -> list[Expr]:
    """The halves of eight colours, from 0 to 255, in the target's order.

    Their alpha is 0 for light, which leaves a target's alpha alone, and otherwise 255.
    """
    halves, zero = [], 32
    for channels in (mode.format.channels[0::2], mode.format.channels[1::2]):
        lanes = (lane for pixel in range(8) for c in channels for lane in (4 * pixel + c, zero))
        half = colors.view(I8).pick(lanes).view(I16)
        if mode.blend not in LIGHTS and 3 in channels:
            half |= colors.code.constant(I16, [255 * (channel == 3) for channel in channels] * 8)
        halves.append(half)
    return halves


def blend_block(block: Expr, texels: list[Expr], tint: list[Expr], mode: PaintMode) -> Expr:
    """Apply a named blend, given halves of texels already scaled by alpha and coverage."""
    if mode.format.alpha == "straight" or mode.blend == "multiply":
        return blend_floats(block, texels, tint, mode, 1.0, 1.0)
    if mode.blend == "add":
        return block.add_saturating(_join(*map(scale, texels, tint)))
    words = block.view(I16)
    halves = zip((words & 255, words.shift_in_zeros(8)), texels, tint, strict=True)
    if mode.blend == "screen":
        return _join(
            *(old + scale(255 - old, scale(new, hue << 7 | hue >> 1)) for old, new, hue in halves)
        )
    if mode.white:
        return _join(*(mix(old, hue, new) for old, new, hue in halves))
    side, half = divmod(mode.format.order[3], 2)
    alpha = texels[half].pick(lane & ~1 | side for lane in range(16))
    # Seven more bits, so that what is added and what is hidden are rounded only once. No channel
    # of a texel exceeds its alpha, so the result fits in a byte.
    return _join(
        *(
            old + (scale(hue << 7, new) - scale(old << 7, alpha) + 64 >> 7)
            for old, new, hue in halves
        )
    )


def blend_floats(
    block: Expr,
    texels: list[Expr],
    tint: list[Expr],
    mode: PaintMode,
    alpha: Lanes,
    coverage: Lanes,
) -> Expr:
    """Apply any blend to any format, by its definition."""

    def plane(halves: list[Expr], byte: int) -> Expr:
        words = halves[byte % 2].view(I32)
        return (words >> 16 if byte // 2 else words << 16 >> 16).to(FLOAT)

    *colors, last = mode.format.order
    opacity = plane(texels, last)
    source = [
        (opacity if mode.white else plane(texels, byte)) * (plane(tint, byte) * (1 / 255 / ONE))
        for byte in colors
    ]
    source.append(opacity * (1 / ONE))
    words: Expr = blend_pixels(mode.blend, mode.format, block.view(I32), source, alpha, coverage)
    return words.view(I8)
