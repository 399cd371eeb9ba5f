"""How a grid's cells become pixels. The arithmetic runs both as NumPy and as machine code.

Each pixel whose middle lies on the grid takes the number there, blended down and then across if the
grid is smooth. That number picks one of the palette's shades, which is blended with the pixel.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.render._blending import blend_floats, blend_pixels
from motes.render._passes import Lanes, View, confine
from motes.render._pixels import PixelFormat, Pixels
from motes.scene import SHADES, GridLayer, Placement


class Axis(NamedTuple):
    """The pixels that a grid covers, along one axis, and the two cells that each lies between."""

    first: int  # counted from the corner of the pixels that may be drawn on
    cells: NDArray[np.int32]  # the first of the two, where 0 is the one beyond the edge
    shares: NDArray[np.float32]  # of the second
    step: float  # cells from one pixel to the next


def on_target(grid: GridLayer, view: View) -> Placement:
    """The way from its cells to a target's pixels."""
    across, down, x, y = grid.placement
    left, top = (x - view.offset_x) * view.zoom_x, (y - view.offset_y) * view.zoom_y
    return Placement(across * view.zoom_x, down * view.zoom_y, left, top + view.origin_y)


def box_on(grid: GridLayer, view: View) -> tuple[float, float, float, float]:
    """Its left, top, right and bottom on a target."""
    (rows, columns), (across, down, x, y) = grid.cells.shape, on_target(grid, view)
    (left, right), (top, bottom) = sorted((x, x + across * columns)), sorted((y, y + down * rows))
    return left, top, right, bottom


def axes_of(grid: GridLayer, view: View, pixels: Pixels) -> tuple[Axis, Axis]:
    across, down, left, top = on_target(grid, view)
    (rows, columns), (height, width) = grid.cells.shape, pixels.words.shape
    return (
        _axis(width, left - pixels.left, across, columns, grid.smooth),
        _axis(height, top - pixels.top, down, rows, grid.smooth),
    )


@np.errstate(all="ignore")
def _axis(pixels: int, start: float, cell: float, cells: int, smooth: bool) -> Axis:
    places = (np.arange(pixels) + (0.5 - start)) / cell
    covered = np.flatnonzero((places >= 0) & (places < cells))
    places = places[covered] + 0.5 if smooth else np.floor(places[covered]) + 1
    whole = np.floor(places)
    first, step = int(covered[0]) if len(covered) else 0, 1 / abs(cell) if cell else math.inf
    return Axis(first, whole.astype(np.int32), (places - whole).astype(np.float32), step)


def with_edges(size: int, wraps: bool) -> NDArray[np.int32]:
    """The cells of an axis, and at each end the one that stands for what is beyond it."""
    cells = np.arange(size, dtype=np.int32)
    return cells.take(np.arange(-1, size + 1), mode="wrap" if wraps else "clip")


def shade_gain(grid: GridLayer) -> float:
    return (SHADES - 1) / (grid.high - grid.low)


def between(first: Lanes, second: Lanes, share: Lanes) -> Lanes:
    return first + (second - first) * share


def shade_of(number: Lanes, low: Lanes, gain: Lanes) -> Lanes:
    return (confine((number - low) * gain, 0, SHADES - 1) + 0.5).astype(np.int32)


def painting(grid: GridLayer, format: PixelFormat) -> tuple[str, NDArray[np.int32]]:
    """The blend and the palette. Opaque shades need no blending: "copy" has them as pixels."""
    shades = grid.palette.view(np.uint8).reshape(-1, 4)
    if grid.blend != "alpha" or format.floats or shades[:, 3].min() < 255:
        return grid.blend, grid.palette
    return "copy", np.ascontiguousarray(shades[:, format.channels]).view(np.int32).ravel()


def painted(blend: str, format: PixelFormat, behind: Sequence[Lanes], shades: Lanes) -> list[Lanes]:
    """New pixels, as `behind` has them: their words, or for floats their four channels."""
    if blend == "copy":
        spare = int(np.int32(255) << 8 * format.order[3]) if format.alpha == "opaque" else 0
        return [shades & ~spare | behind[0] & spare]
    source = [(shades >> 8 * byte & 255).astype(np.float32) * (1 / 255) for byte in range(4)]
    if format.floats:
        return blend_floats(blend, behind, source, 1.0, 1.0)
    return [blend_pixels(blend, format, behind[0], source, 1.0, 1.0)]
