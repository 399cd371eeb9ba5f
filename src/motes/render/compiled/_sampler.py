"""The second half of painting any quad or segment: sample and blend the queued blocks."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from motes.lowlevel import FLOAT, I8, I16, I32, I64, POINTER, SIZE, VOID, Expr, ExprType, Function
from motes.render._texture import Texture, alpha_squares
from motes.render.compiled._blocks import (
    ONE,
    PaintMode,
    Strength,
    blend_block,
    doubled,
    load_block,
    mix,
    scale,
    store_block,
    tint_of,
)
from motes.render.compiled._float_blocks import FloatBrush
from motes.render.compiled._memory import BAND, BLOCK, PASS, QUEUE, SCRATCH


def sampled_texels(texture: Texture) -> NDArray[np.uint8]:
    """Texels as the painter reads them. A white one holds the alphas of a whole 2x2 square."""
    return alpha_squares(texture) if texture.white else texture.texels


def sampler(mode: PaintMode, graded: bool) -> Function:
    """`kernel(band, pass, end)` paints the queue up to the address `end`.

    If `graded`, each pixel has a colour of its own.
    """
    code = Function(VOID, POINTER, POINTER, POINTER)
    band, drawing, end = code.arguments
    texels, per_row = PASS.read(drawing, "texels", "texels_per_row")
    with code.loop(band.at(QUEUE), end, BLOCK.size) as block:
        upper, lower, color = BLOCK.read(block, "upper", "lower", "colors" if graded else "color")
        pixels, tint = load_block(upper, lower), tint_of(color.spread(), mode)
        colors, strength = _sample(texels, per_row, block, not mode.by_factors, mode), None
        if mode.by_factors:
            alpha, weight = BLOCK.read(block, "alpha", "weight")
            strength = Strength((alpha * ONE).to(I16).spread(16), doubled(weight))
        store_block(blend_block(pixels, colors, tint, mode, strength), upper, lower)
    return code


def float_sampler(mode: PaintMode, graded: bool) -> Function:
    """As `sampler`, for float pixels. A block's weight must be its coverage alone."""
    code = Function(VOID, POINTER, POINTER, POINTER)
    band, drawing, end = code.arguments
    texels, per_row = PASS.read(drawing, "texels", "texels_per_row")
    run = BAND.get(band, "pitch") >> 2
    with code.loop(band.at(QUEUE), end, BLOCK.size) as block:
        upper, lower, alpha = BLOCK.read(block, "upper", "lower", "alpha")
        color = BLOCK.get(block, "colors" if graded else "color")
        rows = [(upper, run), (lower, code.select(lower == band.at(SCRATCH), 0, run))]
        coverage = BLOCK.get(block, "weight").to(FLOAT) * (1 / ONE)
        halves = _sample(texels, per_row, block, False, mode)
        brush = FloatBrush(color, alpha, BLOCK.get(block, "thinness"), mode)
        brush.paint(rows, halves, coverage)
    return code


def _sample(
    texels: Expr, per_row: Expr, block: Expr, weighted: bool, mode: PaintMode
) -> list[Expr]:
    """Halves of bilinear texels."""
    across, down, weight = (
        each.view(I16) for each in BLOCK.read(block, "across", "down", "weight")
    )
    across, down = across & 32767, down & 32767
    indices = [block.at(BLOCK.offset("index") + 4 * pixel).load(I32) for pixel in range(8)]

    def gather(start: Expr, type: ExprType, pixels: Iterable[int]) -> Expr:
        places = (start.at(indices[pixel].to(SIZE, signed=False), I32) for pixel in pixels)
        return start.code.vector([place.load(type) for place in places])

    def fractions(words: Expr, bytes_: list[int]) -> Expr:
        """Doubling a byte and halving the word takes 255 to `ONE`."""
        twice = words.view(I8).pick(byte for byte in bytes_ for _ in range(2))
        return twice.view(I16).shift_in_zeros(1)

    if mode.white:
        squares = gather(texels, I32, range(8))
        upper, lower = (
            fractions(squares, [4 * pixel + row + side for pixel in range(8) for side in (0, 1)])
            for row in (0, 2)
        )
        sides = mix(upper, lower, doubled(down))
        value = mix(sides, sides.view(I32).shift_in_zeros(16).view(I16), across)
        return [doubled(scale(value, weight) if weighted else value)] * 2

    corners = []
    for row in (texels, texels.at(per_row, I32)):
        # Pairs of texels, in the order from which x86 separates lefts and rights most quickly.
        one, other = (
            gather(row, I64, [first + pixel for pixel in (0, 1, 4, 5)]).view(I32)
            for first in (0, 2)
        )
        corners += [
            one.pick((left + side for left in (0, 2, 8, 10, 4, 6, 12, 14)), other)
            for side in (0, 1)
        ]
    halves = []
    for channels in (mode.format.channels[0::2], mode.format.channels[1::2]):
        bytes_ = [4 * pixel + channel for pixel in range(8) for channel in channels]
        a, b, c, d = (fractions(corner, bytes_) for corner in corners)
        value = mix(mix(a, b, doubled(across)), mix(c, d, doubled(across)), doubled(down))
        halves.append(scale(value, doubled(weight)) if weighted else value)
    return halves
