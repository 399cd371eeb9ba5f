"""The first half of painting any instance: find its blocks of pixels, and queue them.

The sampler then works through the queue. Two short loops keep a processor busier than one long
one, and give the target's pixels time to arrive in the cache.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from motes.lowlevel import FLOAT, I32, LANES, POINTER, SIZE, VOID, Expr, Function, Variable
from motes.render._glare import thinness_of
from motes.render._passes import Lanes, confine
from motes.render.compiled._blocks import ONE
from motes.render.compiled._memory import (
    BAND,
    BLOCK,
    PASS,
    QUEUE,
    QUEUE_END,
    SCRATCH,
    Chunk,
    instance_arrays,
)
from motes.render.geometry._erosion import remnant
from motes.render.geometry._quads import Levels
from motes.render.geometry._shapes import Box, Patch, box_of, instance_type, sample_point, shape_of

_COLUMNS, _ROWS = [0.5, 1.5, 2.5, 3.5] * 2, [0.5] * 4 + [1.5] * 4


class _Strips(NamedTuple):
    """A turned rectangle as the overlap of two slanting strips, one for each pair of its sides.

    For the two rows `dy` from its centre, each strip spans `slope * dy ± reach` columns from it.
    """

    first_slope: Lanes
    first_reach: Lanes
    second_slope: Lanes
    second_reach: Lanes


def _strips_of(shape: Patch) -> _Strips:
    def strip(gain_x: Lanes, gain_y: Lanes, reach: Lanes) -> tuple[Lanes, Lanes]:
        level = abs(gain_x) < 0.001  # it runs along the rows, and limits no column
        slope = np.where(level, 0, -gain_y / gain_x)
        return slope, np.where(level, 1e9, (reach + 0.01) / abs(gain_x) + abs(slope) * 0.5)

    return _Strips(
        *strip(shape.cos, shape.sin, shape.reach_along),
        *strip(-shape.sin, shape.cos, shape.reach_across),
    )


def _span(strips: _Strips, box: Box, x: Lanes, dy: Lanes) -> tuple[Expr, Expr]:
    """The columns that a pair of rows may have in the shape."""
    first, second = strips.first_slope * dy + (x + 0.5), strips.second_slope * dy + (x + 0.5)
    start = np.fmax(first - strips.first_reach, second - strips.second_reach)
    stop = np.fmin(first + strips.first_reach, second + strips.second_reach)
    return confine(start, box.left, box.right).to(I32), confine(stop, box.left, box.right).to(I32)


def walker(
    ribbons: bool, smooth: bool, fades_out: bool, spans: bool, erodes: bool, glares: bool
) -> Function:
    """`kernel(band, pass, count, sampler)` paints a chunk of quads, segments or spans."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, drawing, count, sampler = code.arguments
    kind = instance_type(ribbons, spans)
    instances = instance_arrays(band, kind._fields)
    chunk = Chunk(band, count)
    with chunk.prepare() as index:
        instance = kind(*(instances.get(name, index, LANES) for name in kind._fields))
        levels = Levels(*PASS.read(drawing, "across", "down", "sprite_width", "sprite_height"))
        shape = shape_of(instance, levels, smooth)
        box = box_of(shape, Box(*(side.to(FLOAT) for side in BAND.read(band, *Box._fields))))
        shown = (instance.width != 0) & (box.left < box.right) & (box.top < box.bottom)
        chunk.keep(shown, shape._asdict() | box._asdict() | _strips_of(shape)._asdict())

    queued = Variable(band.at(QUEUE))

    def flush() -> None:
        code.call(sampler, VOID, band, drawing, queued.get())
        queued.set(band.at(QUEUE))

    pixels, pitch, right = BAND.read(band, "pixels", "pitch", "right")
    frame_texels, per_row = PASS.read(drawing, "frame_texels", "texels_per_row")
    per_row = per_row.spread()
    last_left = (right - 4).to(FLOAT).spread()

    def walk(shape: Patch, box: Box, strips: _Strips, sharp: bool) -> None:
        wide = type(shape)(*(field.spread() for field in shape))
        strength = wide.alpha * ONE if fades_out else ONE
        thinness = thinness_of(shape) if glares else None
        first_texel, bottom = (shape.frame * frame_texels).spread(), box.bottom.to(I32)
        with code.loop(box.top.to(I32), bottom, 2) as top:
            y = top.to(FLOAT) + code.constant(FLOAT, _ROWS)
            start, stop = _span(strips, box, shape.x, top.to(FLOAT) + 1 - shape.y)
            row = pixels.at(top.to(SIZE) * pitch)
            columns = Variable(start.spread().to(FLOAT))  # quicker than converting each
            with code.loop(start, stop, 4) as column:
                # A block that would overhang the band moves left, and skips the pixels done.
                left = column.min(right - 4)
                x = columns.get().min(last_left) + code.constant(FLOAT, _COLUMNS)
                coverage, u, v, colors = sample_point(wide, x, y, smooth, sharp)
                if erodes:
                    heights, softness = PASS.read(drawing, "heights", "softness")
                    coverage *= remnant(heights, first_texel, per_row, u, v, colors, softness)
                weight = code.select(x > columns.get(), coverage * strength, 0).to(I32)
                columns.add(4)
                u, v = (u * 32768).to(I32), (v * 32768).to(I32)
                upper = row.at(left, I32)
                lower = code.select(top + 1 < bottom, upper.at(pitch), band.at(SCRATCH))
                upper.prefetch()
                lower.prefetch()
                block = queued.get()
                BLOCK.write(
                    block,
                    upper=upper,
                    lower=lower,
                    color=shape.color & 0xFFFFFF if erodes else shape.color,
                    alpha=shape.alpha,
                    index=(v >> 15) * per_row + (u >> 15) + first_texel,
                    across=u,
                    down=v,
                    weight=weight,
                )
                if spans:
                    BLOCK.write(block, colors=colors & 0xFFFFFF)
                if thinness is not None:
                    BLOCK.write(block, thinness=thinness)
                queued.set(block.at(BLOCK.size))
                with code.when(queued.get() == band.at(QUEUE_END), rarely=True):
                    flush()

    with chunk.each_shown() as kept:
        one, box, strips = kept.unpack(type(shape)), kept.unpack(Box), kept.unpack(_Strips)
        if ribbons and not spans:  # a branch for each block of pixels would cost a tenth more
            with code.when(one.turns_sharply(), rarely=True):
                walk(one, box, strips, sharp=True)
            with code.otherwise():
                walk(one, box, strips, sharp=False)
        else:
            walk(one, box, strips, sharp=False)
    flush()
    return code
