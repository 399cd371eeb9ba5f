"""The second half of painting any quad or segment: sample and blend the queued blocks."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from motes.compiler._jit import Machine
from motes.images._blend import BLENDS
from motes.render._texture import Texture
from motes.render.native._blocks import (
    HALVES,
    ONE,
    Ink,
    blend_block,
    blend_floats,
    load_block,
    mix,
    scale,
    store_block,
    tint_of,
    to_channels,
)
from motes.render.native._ir import FLOAT, I8, I16, I32, I64, POINTER, VOID, Function, Value
from motes.render.native._memory import BLOCK, PASS, QUEUE

_LOW_WORDS = range(0, 16, 2)


def sampled_texels(texture: Texture) -> NDArray[np.uint8]:
    """Texels as the painter reads them. A white one holds the alphas of a whole 2x2 square."""
    texels = texture.texels
    if not texture.white:
        return texels
    alpha, squares = texels[..., 3], np.zeros(texels.shape, np.uint8)
    for byte, (x, y) in enumerate(((0, 0), (1, 0), (0, 1), (1, 1))):
        squares[:, :-1, :-1, byte] = alpha[
            :, y : alpha.shape[1] - 1 + y, x : alpha.shape[2] - 1 + x
        ]
    return squares


def sampler(machine: Machine, ink: Ink) -> str:
    """`kernel(band, pass, end)` paints the queue up to the address `end`."""
    code = Function(machine, "kernel", VOID, POINTER, POINTER, POINTER)
    band, drawing, end = code.arguments
    texels, per_row = PASS.read(drawing, "texels", "texels_per_row")
    with code.each_record(band.at(QUEUE), end, BLOCK.size) as block:
        upper, lower, color = BLOCK.read(block, "upper", "lower", "color")
        pixels, tint = load_block(upper, lower), tint_of(color, ink)
        named = ink.blend in BLENDS
        colors = _sample(texels, per_row, block, named, ink)
        if named:
            pixels = blend_block(pixels, colors, tint, ink)
        else:
            alpha, weight = BLOCK.read(block, "alpha", "weight")
            pixels = blend_floats(pixels, colors, tint, ink, alpha, weight.to(FLOAT) * (1 / ONE))
        store_block(pixels, upper, lower)
    return code.text()


def _sample(texels: Value, per_row: Value, block: Value, weighted: bool, ink: Ink) -> list[Value]:
    """Halves of bilinear texels."""
    across, down, weight = (
        each.view(I16) for each in BLOCK.read(block, "across", "down", "weight")
    )
    across, down = across & 32767, down & 32767
    indices = [block.at(BLOCK.offset("index") + 4 * pixel).load(I32) for pixel in range(8)]

    def fractions(words: Value, bytes_: list[int]) -> Value:
        """Doubling a byte and halving the word takes 255 to `ONE`."""
        doubled = words.view(I8).pick(byte for byte in bytes_ for _ in range(2))
        return doubled.view(I16).shift_in_zeros(1)

    if ink.white:
        squares = texels.gather(I32, indices)
        upper, lower = (
            fractions(squares, [4 * pixel + row + side for pixel in range(8) for side in (0, 1)])
            for row in (0, 2)
        )
        sides = mix(upper, lower, down.pick(lane & ~1 for lane in range(16)))
        value = mix(sides, sides.view(I32).shift_in_zeros(16).view(I16), across)
        return to_channels(scale(value, weight) if weighted else value, _LOW_WORDS)

    halves = []
    lefts = [8 * pixel + channel for pixel in range(4) for channel in ink.format.channels]
    rights = [byte + 4 for byte in lefts]
    for number, half in enumerate(HALVES):
        pairs = [
            row.gather(I64, [indices[pixel] for pixel in half])
            for row in (texels, texels.at(per_row, I32))
        ]
        share = to_channels(across, _LOW_WORDS)[number]
        upper, lower = (mix(fractions(p, lefts), fractions(p, rights), share) for p in pairs)
        value = mix(upper, lower, to_channels(down, _LOW_WORDS)[number])
        if weighted:
            value = scale(value, to_channels(weight, _LOW_WORDS)[number])
        halves.append(value)
    return halves
