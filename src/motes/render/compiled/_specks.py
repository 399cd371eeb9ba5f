"""Paint glare for upright quads so small that their level is a single texel.

In a picture an eighth of the size, most sparks are. Their colour is then the same all over, and is
worked out for eight of them at a time, which leaves only the coverage of a block or two.
"""

from __future__ import annotations

from contextlib import AbstractContextManager

from motes.lowlevel import FLOAT, I32, LANES, SIZE, Expr
from motes.render._glare import blend_glare, thinness_of, weighted_light
from motes.render._passes import confine
from motes.render.compiled._blocks import PaintMode
from motes.render.compiled._float_blocks import edit_floats
from motes.render.compiled._memory import BAND, PASS, SCRATCH, Chunk, instance_arrays
from motes.render.geometry._quads import Quad, QuadShape
from motes.render.geometry._shapes import Box

_LARGEST = 1.8  # pixels; from about 1.85, `level_for` gives two texels
_COLUMNS, _ROWS = [0.5, 1.5, 2.5, 3.5] * 2, [0.5] * 4 + [1.5] * 4
_SOURCE = "red", "green", "blue", "opacity"


def are_specks(band: Expr, count: Expr) -> Expr:
    """Whether all the quads of the chunk that show are."""
    code, quads = band.code, instance_arrays(band, Quad._fields)
    larger = code.variable(SIZE)
    with code.loop(0, count, LANES) as index:
        width, height = (quads.get(name, index, LANES) for name in ("width", "height"))
        larger.set(larger.get() | ((width != 0) & (width.max(height) > _LARGEST)).as_bits())
    is_none: Expr = larger.get() == 0
    return is_none


def paint_specks(
    band: Expr,
    drawing: Expr,
    chunk: Chunk,
    shapes: AbstractContextManager[tuple[QuadShape, Box, Expr]],
    mode: PaintMode,
) -> None:
    """`shapes` prepares the chunk."""
    code = band.code
    pixels, pitch, right = BAND.read(band, "pixels", "pitch", "right")
    texels, per_frame, per_row = PASS.read(drawing, "texels", "frame_texels", "texels_per_row")
    with shapes as (shape, box, shown):
        index = shape.frame * per_frame + shape.v_middle.to(I32) * per_row + shape.u_middle.to(I32)
        texel = texels.take(code.select(shown, index, 0))
        *color, opacity = (_fraction(texel, 0 if mode.white else byte) for byte in range(4))
        source = [
            *(each * _fraction(shape.color, byte) for byte, each in enumerate(color)),
            opacity,
        ]
        left = box.left.min(right - 4)
        kept = dict(zip(_SOURCE, source, strict=True))
        kept |= {"x": left.to(FLOAT) - shape.x, "left": left, "top": box.top, "bottom": box.bottom}
        kept["weighted"] = weighted_light(source, shape.alpha, thinness_of(shape))
        for name in ("y", "alpha", "reach_along", "reach_across", "full_along", "full_across"):
            kept[name] = getattr(shape, name)
        chunk.keep(shown, kept)

    with chunk.each_shown() as speck:
        source = [speck[name].spread() for name in _SOURCE]
        alpha, weighted = speck["alpha"].spread(), speck["weighted"].spread()
        x = speck["x"] + code.constant(FLOAT, _COLUMNS)
        across = confine(speck["reach_along"] - abs(x), 0, speck["full_along"])
        with code.loop(speck["top"], speck["bottom"], 2, at_least_once=True) as top:
            y = top.to(FLOAT) - speck["y"] + code.constant(FLOAT, _ROWS)
            coverage = across * confine(speck["reach_across"] - abs(y), 0, speck["full_across"])
            upper, run = pixels.at(top.to(SIZE) * pitch).at(speck["left"], I32), pitch >> 2
            has_lower = top + 1 < speck["bottom"]
            lower = code.select(has_lower, upper.at(pitch), band.at(SCRATCH))
            edit_floats(
                [(upper, run), (lower, code.select(has_lower, run, 16))],
                lambda old: blend_glare(mode.blend, old, source, alpha, coverage, weighted),
            )


def _fraction(words: Expr, byte: int) -> Expr:
    return (words >> 8 * byte & 255).to(FLOAT) * (1 / 255)
