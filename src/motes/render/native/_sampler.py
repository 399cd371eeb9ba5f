"""The painter for any quad or segment: it walks the shape's rows and samples the texture."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.compiler._jit import Machine
from motes.render._passes import Lanes, clamp
from motes.render._quads import Levels, Quad
from motes.render._ribbons import Segment
from motes.render._shapes import Box, Shape, box_of, sample_point, shape_of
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
    tint_word,
    to_channels,
)
from motes.render.native._ir import FLOAT, I8, I16, I32, I64, LANES, POINTER, VOID, Function, Value
from motes.render.native._memory import BAND, PASS, SCRATCH, each_window, instance_arrays

_LOW_WORDS = range(0, 16, 2)
_COLUMNS, _ROWS = [0.5, 1.5, 2.5, 3.5] * 2, [0.5] * 4 + [1.5] * 4


def sampled_texels(texels: NDArray[np.uint8], white: bool) -> NDArray[np.uint8]:
    """Texels as the painter reads them. A white one holds the alphas of a whole 2x2 square."""
    if not white:
        return np.ascontiguousarray(texels)
    alpha, squares = texels[..., 3], np.zeros(texels.shape, np.uint8)
    for byte, (x, y) in enumerate(((0, 0), (1, 0), (0, 1), (1, 1))):
        squares[:, :-1, :-1, byte] = alpha[
            :, y : alpha.shape[1] - 1 + y, x : alpha.shape[2] - 1 + x
        ]
    return squares


class _Strips(NamedTuple):
    """A turned rectangle as the overlap of two slanting strips, one for each pair of its sides.

    For the two rows `dy` from its centre, each strip spans `slope * dy ± reach` columns from it.
    """

    first_slope: Lanes
    first_reach: Lanes
    second_slope: Lanes
    second_reach: Lanes


def _strips_of(shape: Shape) -> _Strips:
    def strip(gain_x: Lanes, gain_y: Lanes, reach: Lanes) -> tuple[Lanes, Lanes]:
        level = abs(gain_x) < 0.001  # it runs along the rows, and limits no column
        slope = np.where(level, 0, -gain_y / gain_x)
        return slope, np.where(level, 1e9, (reach + 0.01) / abs(gain_x) + abs(slope) * 0.5)

    return _Strips(
        *strip(shape.cos, shape.sin, shape.reach_along),
        *strip(-shape.sin, shape.cos, shape.reach_across),
    )


def _span(strips: _Strips, box: Box, x: Lanes, dy: Lanes) -> tuple[Value, Value]:
    """The columns that a pair of rows may have in the shape."""
    first, second = strips.first_slope * dy + (x + 0.5), strips.second_slope * dy + (x + 0.5)
    start = np.fmax(first - strips.first_reach, second - strips.second_reach)
    stop = np.fmin(first + strips.first_reach, second + strips.second_reach)
    return clamp(start, box.left, box.right).to(I32), clamp(stop, box.left, box.right).to(I32)


def sample_painter(machine: Machine, ink: Ink, ribbons: bool) -> str:
    """`kernel(band, pass, count, unused)` paints a chunk of quads or segments."""
    code = Function(machine, "kernel", VOID, POINTER, POINTER, I64, POINTER)
    band, drawing, count, _ = code.arguments
    kind = Segment if ribbons else Quad
    instances = instance_arrays(band, kind._fields)
    with each_window(code, band, count) as window:
        with window.prepare() as index:
            instance = kind(*(instances.get(name, index, LANES) for name in kind._fields))
            levels = Levels(*PASS.read(drawing, "across", "down", "sprite_width", "sprite_height"))
            shape = shape_of(instance, levels, ink.smooth)
            box = box_of(shape, Box(*(side.to(FLOAT) for side in BAND.read(band, *Box._fields))))
            shown = (instance.width != 0) & (box.left < box.right) & (box.top < box.bottom)
            shape = shape._replace(color=tint_word(shape.color, ink))
            window.keep(shown, shape._asdict() | box._asdict() | _strips_of(shape)._asdict())
        with window.each_shown() as kept:
            shape, box, strips = (
                fields(*(kept[name] for name in fields._fields))
                for fields in (type(shape), Box, _Strips)
            )  # type: ignore[assignment]
            _paint_shape(band, drawing, shape, box, strips, ink)  # type: ignore[arg-type]
    return code.text()


def _paint_shape(
    band: Value, drawing: Value, shape: Shape, box: Box, strips: _Strips, ink: Ink
) -> None:
    code = band.code
    pixels, pitch, right = BAND.read(band, "pixels", "pitch", "right")
    texels, frame_bytes, per_row = PASS.read(drawing, "texels", "frame_bytes", "texels_per_row")
    texels = texels.at(shape.frame.to(I64) * frame_bytes)
    tint, bottom = tint_of(shape.color, ink), box.bottom.to(I32)
    wide = type(shape)(*(field.spread() for field in shape))

    with code.loop(box.top.to(I32), bottom, 2) as top:
        y = top.to(FLOAT) + code.constant(FLOAT, _ROWS)
        start, stop = _span(strips, box, shape.x, top.to(FLOAT) + 1 - shape.y)
        row = pixels.at(top.to(I64) * pitch)
        with code.loop(start, stop, 4) as column:
            # A block that would overhang the band moves left, and skips the pixels already done.
            left = code.select(column < right - 4, column, right - 4)
            x = left.to(FLOAT) + code.constant(FLOAT, _COLUMNS)
            coverage, u, v = sample_point(wide, x, y, ink.smooth)
            coverage = code.select(x > column.to(FLOAT), coverage, 0)
            upper = row.at(left, I32)
            lower = code.select(top + 1 < bottom, upper.at(pitch), band.at(SCRATCH))
            block = load_block(upper, lower)
            if "/" in ink.blend:
                colors = _sample(texels, per_row, u, v, None, ink.white)
                block = blend_floats(block, colors, tint, ink, wide.alpha, coverage)
            else:
                weight = (coverage * (wide.alpha * ONE)).to(I32).view(I16)
                colors = _sample(texels, per_row, u, v, weight, ink.white)
                block = blend_block(block, colors, tint, ink)
            store_block(block, upper, lower)


def _sample(
    texels: Value, per_row: Value, u: Value, v: Value, weight: Value | None, white: bool
) -> list[Value]:
    """Halves of bilinear texels. Each pixel's weight is the low word of a 32-bit lane."""
    u, v = (u * 32768).to(I32), (v * 32768).to(I32)
    index = (v >> 15) * per_row + (u >> 15)
    across, down = (u & 32767).view(I16), (v & 32767).view(I16)

    def fractions(words: Value, bytes_: list[int]) -> Value:
        """Doubling a byte and halving the word takes 255 to `ONE`."""
        doubled = words.view(I8).pick(byte for byte in bytes_ for _ in range(2))
        return doubled.view(I16).shift_in_zeros(1)

    if white:
        squares = texels.gather(I32, index, 4)
        upper, lower = (
            fractions(squares, [4 * pixel + row + side for pixel in range(8) for side in (0, 1)])
            for row in (0, 2)
        )
        sides = mix(upper, lower, down.pick(lane & ~1 for lane in range(16)))
        value = mix(sides, sides.view(I32).shift_in_zeros(16).view(I16), across)
        return to_channels(value if weight is None else scale(value, weight), _LOW_WORDS)

    halves = []
    lefts = [8 * pixel + channel for pixel in range(4) for channel in range(4)]
    rights = [byte + 4 for byte in lefts]
    for number, half in enumerate(HALVES):
        pairs = [row.gather(I64, index.pick(half), 4) for row in (texels, texels.at(per_row, I32))]
        share = to_channels(across, _LOW_WORDS)[number]
        upper, lower = (mix(fractions(p, lefts), fractions(p, rights), share) for p in pairs)
        value = mix(upper, lower, to_channels(down, _LOW_WORDS)[number])
        if weight is not None:
            value = scale(value, to_channels(weight, _LOW_WORDS)[number])
        halves.append(value)
    return halves
