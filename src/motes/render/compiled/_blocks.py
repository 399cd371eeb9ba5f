"""Blend a block of pixels, four across and two down, in 16-bit fixed point.

A block is 32 bytes. Widened to 16 bits it is two halves: the even bytes, then the odd ones. Both
have two lanes to a pixel, so one vector of opacities serves them both. Texels and weights are
fractions, with `ONE` standing for 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from motes.lowlevel import FLOAT, I8, I16, I32, Expr, Variable
from motes.render._blending import LIGHTS, blend_pixels
from motes.render._pixels import PixelFormat

ONE = 32767


class PaintMode(NamedTuple):
    """The blend and formats that a painting kernel is specialised for."""

    blend: str
    format: PixelFormat
    white: bool  # whether a texel's channels are all equal

    @property
    def by_factors(self) -> bool:
        return "/" in self.blend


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


class Strength(NamedTuple):
    """Halves of a particle's alpha and of its coverage, which a pair of factors needs apart."""

    alpha: Expr
    coverage: Expr


def blend_block(
    block: Expr,
    texels: list[Expr],
    tint: list[Expr],
    mode: PaintMode,
    strength: Strength | None = None,
) -> Expr:
    """Blend halves of texels, which for a named blend are already scaled by their strength."""
    if "color" in mode.blend:
        return _blend_floats(block, texels, tint, mode, strength)
    blended = _blend_premultiplied(block, texels, tint, mode, strength)
    if mode.format.alpha != "straight":
        return blended
    # Opaque pixels are the same premultiplied, and a window's Surface has no others.
    opaque = block.view(I32) >> 8 * mode.format.order[3] & 255 == 255
    words = Variable(blended.view(I32))
    with block.code.when(opaque.as_bits() != 255):
        if mode.blend == "alpha":
            straight = _cover_straight(block, texels, tint, mode, words.get())
        else:
            straight = _blend_floats(block, texels, tint, mode, strength).view(I32)
        words.set(block.code.select(opaque, words.get(), straight))
    return words.get().view(I8)


def _cover_straight(
    block: Expr, texels: list[Expr], tint: list[Expr], mode: PaintMode, premultiplied: Expr
) -> Expr:
    """Straight colours mix as premultiplied ones do, once texels are divided by the new alpha."""
    shift, old = 8 * mode.format.order[3], block.view(I32)
    alpha = (_alpha_of(texels, mode).view(I32) >> 16).to(FLOAT)
    gain = ONE / (alpha + (ONE - alpha) * ((old >> shift & 255).to(FLOAT) * (1 / 255))).max(1)

    def divided(lanes: Expr) -> Expr:
        return (lanes.to(FLOAT) * gain + 0.5).to(I32)

    if mode.white:
        texels = [doubled(divided(texels[0].view(I32) >> 16))] * 2
    else:
        pairs = (half.view(I32) for half in texels)
        texels = [(divided(pair & ONE) | divided(pair >> 16) << 16).view(I16) for pair in pairs]
    colors = _blend_premultiplied(block, texels, tint, mode, None)
    lanes = (byte + 32 * (byte % 4 == mode.format.order[3]) for byte in range(32))
    new = colors.pick(lanes, premultiplied.view(I8)).view(I32)
    return block.code.select(new >> shift & 255 == 0, old, new)


def _fraction(bytes_: Expr) -> Expr:
    return bytes_ << 7 | bytes_ >> 1


def _alpha_of(halves: list[Expr], mode: PaintMode) -> Expr:
    """A half with each pixel's alpha in both of its lanes."""
    side, half = divmod(mode.format.order[3], 2)
    return halves[half].pick(lane & ~1 | side for lane in range(16))


def _blend_premultiplied(
    block: Expr, texels: list[Expr], tint: list[Expr], mode: PaintMode, strength: Strength | None
) -> Expr:
    if mode.blend == "add":
        return block.add_saturating(_join(*map(scale, texels, tint)))
    words = block.view(I16)
    olds = [words & 255, words.shift_in_zeros(8)]
    alpha = texels[0] if mode.white else _alpha_of(texels, mode)

    def change(half: int) -> Expr:
        old, new, hue = olds[half], texels[half], tint[half]
        if strength is not None:
            return _change_by_factors(half, old, scale(new, _fraction(hue)), alpha, mode, strength)
        if mode.blend == "screen":
            return scale(255 - old, scale(new, _fraction(hue)))
        if mode.blend == "alpha" and mode.white:
            return scale(hue - old, new)
        # Seven more bits, so that what is added and what is hidden are rounded only once. No
        # channel of a texel exceeds its alpha, so the result fits in a byte.
        if mode.blend == "alpha":
            return scale(hue << 7, new) - scale(old << 7, alpha) + 64 >> 7
        # To multiply. Where there is nothing to darken, the particle itself shows.
        lit = old if mode.format.alpha == "opaque" else old + 255 - _alpha_of(olds, mode)
        added = scale(scale(lit << 6, _fraction(hue)), new)
        return (added - scale(old << 6, alpha) + 32 >> 6).min(255 - old)

    return (words + change(0) + (change(1) << 8)).view(I8)  # each byte ends within 0 to 255


def _change_by_factors(
    half: int, old: Expr, new: Expr, opacity: Expr, mode: PaintMode, strength: Strength
) -> Expr:
    """For a pair of factors that are the same for every channel."""
    alpha, old = scale(opacity, strength.alpha), _fraction(old)

    def times(value: Expr, factor: str) -> Expr:
        if factor.startswith("one_minus_"):
            return value - times(value, factor.removeprefix("one_minus_"))
        return scale(value, alpha) if factor == "src_alpha" else value & -(factor != "zero")

    first, second = mode.blend.split("/")
    added, kept = times(new, first), times(old, second)
    side, alpha_half = divmod(mode.format.order[3], 2)
    if half == alpha_half:  # the target gets as much more opaque as is hidden of it
        hidden = ONE - times(old.code.constant(old.type, ONE), second)
        added = added.pick([lane + 16 * (lane & 1 == side) for lane in range(16)], hidden)
    full = kept + added.min(ONE - kept)
    return scale(scale(full - old, strength.coverage), old.code.constant(old.type, 255))


def _blend_floats(
    block: Expr, texels: list[Expr], tint: list[Expr], mode: PaintMode, strength: Strength | None
) -> Expr:
    """Apply any blend to any format, by its definition."""

    def plane(halves: Sequence[Expr], byte: int) -> Expr:
        words = halves[byte % 2].view(I32)
        return (words >> 16 if byte // 2 else words << 16 >> 16).to(FLOAT)

    *colors, last = mode.format.order
    opacity = plane(texels, last)
    source = [
        (opacity if mode.white else plane(texels, byte)) * (plane(tint, byte) * (1 / 255 / ONE))
        for byte in colors
    ]
    source.append(opacity * (1 / ONE))
    weights = [plane(strength, half) * (1 / ONE) if strength else 1.0 for half in (0, 1)]
    words: Expr = blend_pixels(mode.blend, mode.format, block.view(I32), source, *weights)
    return words.view(I8)
