"""Where the layer lies on the target, and which parts of it have particles."""

from __future__ import annotations

import array
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.lowlevel import LANES
from motes.render._passes import Lanes, View
from motes.render.geometry._quads import NUDGE, Levels
from motes.render.geometry._shapes import Box, Instance, box_of, shape_of

Boxes = NDArray[np.int32]
"""A row for each of some rectangles: left, top, right and bottom."""


class LayerPlace(NamedTuple):
    """The layer's place on the target.

    It goes at least a tile beyond each edge, so that what is just out of sight still counts. Its
    tiles are fixed in the world, so a picture stays the same as the camera scrolls over it.
    """

    left: int  # in the target's pixels
    top: int
    scale: int  # the target's pixels to a texel of the layer
    tile: int  # texels to a tile
    across: int  # tiles
    down: int
    origin: tuple[float, float]  # where the world's is, in the target's pixels

    def size_at(self, scale: int) -> tuple[int, int]:
        """The texels of an image that covers it. A row is whole vectors."""
        side = self.tile * self.scale
        columns = -(-self.across * side // scale)
        return columns + -columns % LANES, -(-self.down * side // scale)

    @property
    def whole(self) -> Area:
        return Area(
            array.array("i", (0, 0, self.across, self.down)).tobytes(), self.tile * self.scale
        )

    def view_from(self, view: View) -> View:
        """The view of the layer, from one of the target."""
        x, y = (self.left - self.origin[0]) / view.zoom_x, (self.top - self.origin[1]) / view.zoom_y
        x, y = (min(max(axis, -1e38), 1e38) for axis in (x, y))  # it is packed as float32
        return View(view.lag, x, y, view.zoom_x / self.scale, view.zoom_y / self.scale, 0)


def place_layer(
    clip: Box, origin: tuple[float, float], cell: int | None, scale: int = 1
) -> LayerPlace:
    """With a grid of cells, a texel is a cell, and the world moves to the nearest whole pixel."""
    scale = cell or scale
    tile = 32 if scale == 1 else 16 if scale < 4 else 8
    side = tile * scale
    x, y = (math.floor(axis + 0.5 + NUDGE) for axis in origin)
    left, top = (edge - side - (edge - at) % side for edge, at in ((clip.left, x), (clip.top, y)))
    across, down = (-(-n // side) + 3 for n in (clip.right - clip.left, clip.bottom - clip.top))
    return LayerPlace(left, top, scale, tile, across, down, (x, y) if cell else origin)


class _AnyLevel:
    """A stand-in for a texture's tables, on which a shape's outline does not depend."""

    def take(self, sizes: Lanes) -> Lanes:
        return sizes & 0 | 1


def tiles_under(instance: Instance, clip: Box, tile: Lanes) -> tuple[Box, Lanes]:
    """The first and the last tile that each instance may touch, and whether it touches any."""
    box = box_of(shape_of(instance, Levels(_AnyLevel(), _AnyLevel(), 1, 1), True), clip)
    shown = (instance.width != 0) & (box.left < box.right) & (box.top < box.bottom)
    sides = box.left, box.top, box.right - 1, box.bottom - 1
    return Box(*((side * (1 / tile)).astype(np.int32) for side in sides)), shown


@np.errstate(all="ignore")
def mark_tiles(instances: Instance, place: LayerPlace, marks: NDArray[np.uint8]) -> None:
    """Set the mark of each tile that is touched. The kernel `marker` does the same."""
    boxes, shown = tiles_under(instances, Box(0, 0, *place.size_at(place.scale)), place.tile)
    left, top, right, bottom = (side[shown] for side in boxes)
    corners = np.zeros((place.down + 1, place.across + 1), np.int32)  # which add up to each box
    for rows, sign in ((top, 1), (bottom + 1, -1)):
        np.add.at(corners, (rows, left), sign)
        np.add.at(corners, (rows, right + 1), -sign)
    marks[:, : place.across] |= corners.cumsum(0).cumsum(1)[:-1, :-1] > 0


def new_marks(place: LayerPlace) -> NDArray[np.uint8]:
    """A byte for each tile. Each row ends with a spare one, which keeps it from the next."""
    return np.zeros((place.down, place.across + 1), np.uint8)


class Area(NamedTuple):
    """Some rectangles of tiles, which do not overlap."""

    tiles: bytes = b""  # as `Boxes`
    side: int = 0  # of a tile, in the target's pixels

    def boxes(self, scale: int = 1) -> Boxes:
        sides = np.frombuffer(self.tiles, np.int32).reshape(-1, 4).T
        return np.stack(texels_in(Box(*sides), self.side, scale), axis=1)


def texels_in(tiles: Box, side: Lanes, scale: Lanes) -> Box:
    """The texels of some scale that cover a rectangle of tiles. Rows are whole vectors."""
    left, top, right, bottom = (each * side for each in tiles)
    right, bottom = (right + scale - 1) // scale + (LANES - 1), (bottom + scale - 1) // scale
    return Box(left // scale & -LANES, top // scale, right & -LANES, bottom)


class Footprint:
    """The tiles that particles touch, as the bits of one integer, which shifts grow all at once."""

    def __init__(self, place: LayerPlace, marks: NDArray[np.uint8]) -> None:
        self._stride = place.across + 1
        self._grown = [int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")]
        self._side = place.tile * place.scale
        self._areas: dict[int, Area] = {}
        row_starts = ((1 << self._stride * place.down) - 1) // ((1 << self._stride) - 1)
        self._all = row_starts * ((1 << place.across) - 1)

    def __bool__(self) -> bool:
        return self._grown[0] != 0

    def within(self, reach: float) -> Area:
        """All that is so many of the target's pixels from the tiles, or less."""
        tiles = math.ceil(reach / self._side)
        if tiles not in self._areas:
            self._areas[tiles] = Area(self._rectangles(self._grow(tiles)), self._side)
        return self._areas[tiles]

    def _grow(self, tiles: int) -> int:
        grown, stride = self._grown, self._stride
        while len(grown) <= tiles and grown[-1] not in (0, self._all):
            bits = (grown[-1] | grown[-1] << 1 | grown[-1] >> 1) & self._all
            grown.append((bits | bits << stride | bits >> stride) & self._all)
        return grown[min(tiles, len(grown) - 1)]

    def _rectangles(self, bits: int) -> bytes:
        """Each run of tiles in a row, which takes in the rows below while they are the same."""
        stride, sides = self._stride, array.array("i")
        whole_row, top = (1 << stride) - 1, 0
        while bits:
            row, bottom = bits & whole_row, top + 1
            while (bits := bits >> stride) and bits & whole_row == row:
                bottom += 1
            while row:
                lowest = row & -row
                row += lowest  # which carries to the end of the run
                beyond = row & -row
                row ^= beyond
                sides.extend((lowest.bit_length() - 1, top, beyond.bit_length() - 1, bottom))
            top = bottom
        return sides.tobytes()
