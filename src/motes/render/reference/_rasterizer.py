"""The plain NumPy rasteriser: the reference for the native one, and its stand-in on a Canvas.

It lists every pixel of every shape as a fragment, shades them all at once, and blends them in
rounds, each of which takes the next fragment of each pixel.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from motes.render._blending import blend_floats, blend_pixels
from motes.render._glare import GLARE, blend_glare, thinness_of, weighted_light
from motes.render._passes import Lanes, Pass
from motes.render._pixels import Pixels
from motes.render._texture import Texture, texture_of
from motes.render.geometry._erosion import heights_of, remnant
from motes.render.geometry._instances import select
from motes.render.geometry._quads import Levels
from motes.render.geometry._shapes import Box, Instance, Patch, box_of, sample_point, shape_of
from motes.shapes import runs

_BATCH = 1 << 15  # fragments at a time, so that their arrays stay in the cache
_LARGE = 2500  # fragments that are worth a batch to themselves, which then needs no sorting


@np.errstate(all="ignore")
def rasterize(instances: Instance, drawing: Pass, pixels: Pixels) -> None:
    """Draw the quads or segments of one pass."""
    if pixels.format == GLARE:
        drawing = drawing._replace(smooth=True)
    texture = texture_of(drawing.sprite, drawing.smooth)
    levels = Levels(texture.across, texture.down, drawing.sprite.width, drawing.sprite.height)
    shapes = shape_of(instances, levels, drawing.smooth)
    height, width = pixels.words.shape
    clip = Box(pixels.left, pixels.top, pixels.left + width, pixels.top + height)
    boxes = Box(*(side.astype(np.int64) for side in box_of(shapes, clip)))
    areas = np.maximum(boxes.right - boxes.left, 0) * np.maximum(boxes.bottom - boxes.top, 0)
    for batch in _batches(areas):
        if len(batch) == 1:
            _draw_one(select(shapes, batch[0]), select(boxes, batch[0]), drawing, texture, pixels)
        else:
            _draw_many(select(shapes, batch), select(boxes, batch), drawing, texture, pixels)


def _batches(areas: NDArray[np.int64]) -> Iterator[NDArray[np.intp]]:
    shown = np.flatnonzero(areas)
    large = areas[shown] >= _LARGE
    cuts = (np.diff(np.cumsum(areas[shown]) // _BATCH) > 0) | large[1:] | large[:-1]
    if len(shown):
        yield from np.split(shown, np.flatnonzero(cuts) + 1)


def _sample(shape: Patch, x: Lanes, y: Lanes, drawing: Pass) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    coverage, u, v, color = sample_point(shape, x, y, drawing.smooth)
    if drawing.erosion is not None:
        heights = heights_of(texture_of(drawing.erosion.map, drawing.smooth))
        first, per_row = shape.frame * heights[0].size, heights.shape[2]
        coverage = coverage * remnant(
            heights, first, per_row, u, v, color, drawing.erosion.softness
        )
    return coverage, u, v, color


def _draw_one(shape: Patch, box: Box, drawing: Pass, texture: Texture, pixels: Pixels) -> None:
    x = np.arange(box.left, box.right, dtype=np.float32) + 0.5
    step = max(_BATCH // len(x), 1)
    for top in range(box.top, box.bottom, step):
        y = np.arange(top, min(top + step, box.bottom), dtype=np.float32)[:, None] + 0.5
        coverage, u, v, color = _sample(shape, x, y, drawing)
        source = shade(texture, shape.frame, u, v, color)
        row, column = top - pixels.top, box.left - pixels.left
        at = slice(row, row + len(y)), slice(column, column + len(x))
        thinness = thinness_of(shape) if pixels.format == GLARE else None
        _blend(drawing.blend, pixels, at, source, shape.alpha, coverage, thinness)


def _draw_many(shapes: Patch, boxes: Box, drawing: Pass, texture: Texture, pixels: Pixels) -> None:
    widths = boxes.right - boxes.left
    areas = widths * (boxes.bottom - boxes.top)
    owner = np.repeat(np.arange(len(areas)), areas)
    row, column = np.divmod(runs(np.zeros_like(areas), areas), widths[owner])
    row, column = row + boxes.top[owner], column + boxes.left[owner]
    x, y = column.astype(np.float32) + 0.5, row.astype(np.float32) + 0.5
    shapes = select(shapes, owner)
    coverage, u, v, color = _sample(shapes, x, y, drawing)

    covered = np.flatnonzero(coverage > 0)
    order, ends = _rounds(row[covered] << 32 | column[covered])
    order = covered[order]
    source = shade(texture, shapes.frame[order], u[order], v[order], color[order])
    row, column = row[order] - pixels.top, column[order] - pixels.left
    alpha, coverage = shapes.alpha[order], coverage[order]
    thinness = thinness_of(shapes)[order] if pixels.format == GLARE else None
    for now in map(slice, [0, *ends], ends):
        at, colors = (row[now], column[now]), [channel[now] for channel in source]
        thin = None if thinness is None else thinness[now]
        _blend(drawing.blend, pixels, at, colors, alpha[now], coverage[now], thin)


def _blend(
    blend: str,
    pixels: Pixels,
    at: Lanes,
    source: list[Lanes],
    alpha: Lanes,
    coverage: Lanes,
    thinness: Lanes,
) -> None:
    if pixels.format == GLARE:
        planes, weighted = pixels.planes, weighted_light(source, alpha, thinness)
        planes[:, *at] = blend_glare(blend, list(planes[:, *at]), source, alpha, coverage, weighted)
    elif pixels.format.floats:
        planes = pixels.planes
        planes[:, *at] = blend_floats(blend, list(planes[:, *at]), source, alpha, coverage)
    else:
        words = pixels.words
        words[at] = blend_pixels(blend, pixels.format, words[at], source, alpha, coverage)


def _rounds(pixel: NDArray[np.int64]) -> tuple[NDArray[np.intp], list[int]]:
    """An order of fragments with every pixel's first, then its second...; and where each ends."""
    by_pixel = np.argsort(pixel, kind="stable")
    starts = np.flatnonzero(np.diff(pixel[by_pixel], prepend=-1))
    depth = runs(np.zeros_like(starts), np.diff(starts, append=len(pixel)))
    by_depth = np.argsort(depth.astype(np.uint16), kind="stable")
    return by_pixel[by_depth], np.cumsum(np.bincount(depth)).tolist()


def shade(texture: Texture, frame: Lanes, u: Lanes, v: Lanes, color: Lanes) -> list[Lanes]:
    """Bilinear texels times a colour, as premultiplied RGBA from 0 to 1."""
    _, rows, columns, _ = texture.texels.shape
    words = texture.texels.view(np.int32).ravel()
    left, top = np.floor(u), np.floor(v)
    across, down = u - left, v - top
    index = (top.astype(np.intp) + frame * rows) * columns + left.astype(np.intp)
    corners = [words[offset:].take(index) for offset in (0, 1, columns, columns + 1)]

    def channel(byte: int) -> Lanes:
        a, b, c, d = ((corner >> 8 * byte & 255).astype(np.float32) for corner in corners)
        upper, lower = a + (b - a) * across, c + (d - c) * across
        return (upper + (lower - upper) * down) * (1 / 255)

    alpha = channel(3)
    tints = [(color >> 8 * byte & 255).astype(np.float32) * (1 / 255) for byte in range(3)]
    return [*((alpha if texture.white else channel(i)) * tints[i] for i in range(3)), alpha]
