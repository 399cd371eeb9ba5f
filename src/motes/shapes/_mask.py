"""Shapes made of square cells: tile maps, the opaque pixels of images, and text."""

from __future__ import annotations

import math
import os
import pathlib
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from motes._optional import needed_for
from motes.color import Color
from motes.images import SpriteSource, as_sprite, sprite_origins
from motes.math import floor, trunc, where
from motes.params import (
    Domain,
    NumberValue,
    Param,
    Table,
    VectorValue,
    built_in,
    derived,
    table_from,
    table_origins,
    with_traits,
)
from motes.shapes._grid import MAX_SIDE, MaskView
from motes.shapes._shape import Flags, Floats, Random, Sample, Shape
from motes.shapes._sweeps import Hit, Path, negate
from motes.vector import Vec2, _Pair

_SHIFT = MAX_SIDE.bit_length() - 1  # a cell's number is its row, shifted by this, and its column
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def _check_size(width: int, height: int, what: str) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise ValueError(f"{what} must be from 1x1 to {MAX_SIDE}x{MAX_SIDE}, not {width}x{height}")


def _numbers(value: Any, wanted: str) -> NDArray[Any]:
    try:
        array = np.asarray(value.array if isinstance(value, Table) else value)
    except ValueError:
        raise ValueError(f"{wanted}, in rows of the same length") from None
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{wanted}, not {type(value).__name__} holding {array.dtype} values")
    return array


def _bits_of(mask: Any) -> NDArray[Any]:
    """A pygame Mask as rows and columns. As an array it would be the words that hold its bits."""
    width, height = mask.get_size()
    _check_size(width, height, "tiles")
    surface = mask.to_surface(setcolor=(255, 255, 255, 255), unsetcolor=(0, 0, 0, 0))
    return np.array(surface.get_view("2")).T.astype(bool)


def _as_tiles(tiles: Any) -> Table:
    wanted = 'tiles must be a grid of numbers, or a list of strings such as "#..#"'
    if isinstance(tiles, list | tuple) and tiles and all(isinstance(row, str) for row in tiles):
        rows = [row.rstrip("\r\n") for row in tiles]
        width = max(map(len, rows))
        _check_size(width, len(rows), "tiles")
        tiles = [[mark not in " .0" for mark in row.ljust(width)] for row in rows]
    elif hasattr(tiles, "to_surface") and hasattr(tiles, "overlap"):
        tiles = _bits_of(tiles)
    elif isinstance(tiles, str | os.PathLike):
        raise TypeError(f"{wanted}; for one string, use splitlines(), from_text or from_image")
    array = _numbers(tiles, wanted)
    if array.ndim != 2:
        raise ValueError(f"{wanted}, with rows and columns, not of shape {array.shape}")
    _check_size(array.shape[1], array.shape[0], "tiles")
    return table_from(array > 0, table_origins(tiles))


def _as_colors(colors: Any) -> Table:
    wanted = "colors must be a grid of RGB or RGBA from 0 to 255"
    array = _numbers(colors, wanted)
    if array.shape[2:] not in ((3,), (4,)) or not array.size:
        raise ValueError(f"{wanted}, of shape (rows, columns, 3 or 4), not {array.shape}")
    if not (array.min() >= 0 and array.max() <= 255):
        raise ValueError(wanted)
    rgba = np.full((*array.shape[:2], 4), 255, np.uint8)
    rgba[..., : array.shape[2]] = array
    return Table(rgba)


def _cell_numbers(chosen: Flags) -> NDArray[np.intp]:
    rows, columns = np.nonzero(chosen)
    numbers: NDArray[np.intp] = rows << _SHIFT | columns
    return numbers


@built_in(group="Shapes")
class Mask(Shape):
    """The solid cells of a grid, such as a tile map. `mask[row, column] = False` changes one.

    `tiles` is rows of numbers, where those above 0 are solid, or of strings, where all but a space,
    "." and "0" are, or a `pygame.mask.Mask`. The first row has the least y, unless `y_up`.
    """

    tiles: Param[Table, Any] = with_traits(
        Param(type=Table, description="Which cells are solid."), convert=_as_tiles
    )
    cell: Param[float, NumberValue] = Param(1, min=1e-6, unit="px", description="A cell's width.")
    position: Param[Vec2, VectorValue] = Param(
        (0, 0), unit="px", description="Of the corner of least x and y, unless `centered`."
    )
    centered: Param[bool, bool] = Param(False, description="`position` is the grid's middle.")
    y_up: Param[bool, bool] = Param(
        False, description="The first row has the greatest y: upright in a y_up world."
    )
    colors: Param[Table | None, Any] = with_traits(
        Param(
            None, type=Table, description="RGB or RGBA for each cell, to tint particles born there."
        ),
        convert=_as_colors,
    )

    @classmethod
    def from_image(
        cls,
        image: SpriteSource,
        *,
        size: float | None = None,
        threshold: float = 0.5,
        colors: bool = False,
        position: _Pair = (0, 0),
        centered: bool = True,
        y_up: bool = False,
    ) -> Self:
        """The pixels of an image whose opacity is at least `threshold`, from 0 to 1.

        `image` is anything that a particle's can be, and `size` its width in px. With `colors`,
        a particle's colour is multiplied by that of the pixel that it is born on.
        """
        least = Domain(float, 0, 1, "it is an opacity").check(threshold, "threshold") * 255
        sprite = as_sprite(image)
        pixels = sprite.frames[0]
        width = sprite.natural_width if size is None else Domain(float, 0.01).check(size, "size")
        tiles = table_from(pixels[..., 3] >= max(least, 1), sprite_origins(sprite))
        cell = width / sprite.width
        return cls(tiles, cell, position, centered, y_up, pixels if colors else None)

    @classmethod
    def from_text(
        cls,
        text: str,
        size: float = 48,
        font: str | os.PathLike[str] | None = None,
        *,
        position: _Pair = (0, 0),
        centered: bool = True,
        y_up: bool = False,
    ) -> Self:
        """The letters of a text, `size` px to the em, with its lines centred on each other.

        `font` is the path or file name of a TrueType or OpenType font. The default, Pillow's own,
        has few letters beyond ASCII.
        """
        with needed_for("Mask.from_text"):
            from PIL import Image, ImageDraw, ImageFont

        if not isinstance(text, str):
            raise TypeError(f"text must be a string, not {text!r}")
        size = Domain(float, 1, MAX_SIDE).check(size, "size")
        try:
            face = ImageFont.load_default(size) if font is None else ImageFont.truetype(font, size)
        except OSError as error:
            raise ValueError(f"cannot read the font {font!r}: {error}") from None
        style: dict[str, Any] = {"text": "\n".join(text.splitlines()), "font": face}
        box = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), align="center", **style)
        left, top = math.floor(box[0]), math.floor(box[1])
        width, height = max(math.ceil(box[2]) - left, 1), max(math.ceil(box[3]) - top, 1)
        _check_size(width, height, "the text's size in pixels")
        image = Image.new("L", (width, height))
        ImageDraw.Draw(image).text((-left, -top), fill=255, align="center", **style)
        file = getattr(face, "path", None)  # where Pillow found it
        origins = [pathlib.Path(file).absolute()] if isinstance(file, str | os.PathLike) else []
        return cls(table_from(np.asarray(image) >= 128, origins), 1, position, centered, y_up)

    def __getitem__(self, index: Any) -> Any:
        return self.tiles.array[index]

    def __setitem__(self, index: Any, solid: Any) -> None:
        tiles = self.tiles.array.copy()
        tiles[index] = np.asarray(solid) > 0
        self.tiles = table_from(tiles, table_origins(self.tiles))

    def _validate(self) -> None:
        if self.colors is not None and self.colors.shape[:2] != self.tiles.shape:
            raise ValueError(
                f"colors has {self.colors.shape[:2]} rows and columns, but tiles has "
                f"{self.tiles.shape}; to resize a Mask, first set its colors to None"
            )

    @property
    def _gives_color(self) -> bool:
        return self.colors is not None

    @property
    def _anchor(self) -> Vec2:
        return self.position

    @property
    def _size(self) -> Vec2:
        return Vec2(*self.tiles.shape[::-1]) * self.cell

    @property
    def _corner(self) -> Vec2:
        return self.position - self._size * where(self.centered, 0.5, 0.0)

    @property
    def _bounds(self) -> tuple[Vec2, Vec2]:
        return self._corner, self._corner + self._size

    @property
    def _solid(self) -> Flags:
        """With the row of least y first, as in the tables below."""
        return self.tiles.array[:: -1 if self.y_up else 1]

    @derived("tiles", "y_up")
    def _totals(self) -> Table:
        solid = np.pad(self._solid, ((1, 0), (1, 0)))
        return Table(solid.cumsum(axis=1, dtype=np.int32).cumsum(axis=0, dtype=np.int32))

    @derived("tiles", "y_up")
    def _cells(self) -> Table:
        """The number of each solid cell; -1 if there is none."""
        numbers = _cell_numbers(self._solid)
        return Table(numbers if len(numbers) else [-1])

    @derived("tiles", "y_up")
    def _faces(self) -> Table:
        """For each bare side of a solid cell, four times the cell's number, plus the side's."""
        solid = self._solid
        (rows, columns), empty = solid.shape, ~np.pad(solid, 1)
        beyond = [empty[1 + dy : 1 + dy + rows, 1 + dx : 1 + dx + columns] for dx, dy in _SIDES]
        faces = np.concatenate([_cell_numbers(solid & beyond[k]) * 4 + k for k in range(4)])
        return Table(faces if len(faces) else [-1])

    def _sample(self, random: Random, edge: bool) -> Sample:
        table = self._faces if edge else self._cells
        entry = table[trunc(random() * table.shape[0])]
        number = entry >> 2 if edge else entry
        row, column = number >> _SHIFT, number & (MAX_SIDE - 1)
        within = Vec2(random(), random())
        if edge:
            side = entry & 3
            far = where((side == 1) | (side == 2), 1.0, 0.0)
            within, normal = where(
                side & 1 == 1,
                (Vec2(far, within.y), Vec2(far * 2 - 1, 0)),
                (Vec2(within.x, far), Vec2(0, far * 2 - 1)),
            )
        offset = (within + Vec2(column, row)) * self.cell
        if not edge:
            normal = (offset - self._size * 0.5).normalize()
        point = where(entry < 0, self.position, self._corner + offset)
        if (colors := self.colors) is None:
            return Sample(point, normal)
        row = where(self.y_up, colors.shape[0] - 1 - row, row)
        return Sample(point, normal, Color(*(colors[row, column, k] * 1.0 for k in range(4))))

    def _contains(self, point: Vec2) -> Any:
        totals, (x, y) = self._totals, (point - self._corner) / self.cell
        # On the line between two cells, this takes in both.
        left, top, right, bottom = -floor(-x) - 1, -floor(-y) - 1, floor(x) + 1, floor(y) + 1
        return totals[bottom, right] - totals[bottom, left] > totals[top, right] - totals[top, left]

    def _grid(self, path: Path) -> MaskView:
        return MaskView(self._totals, self._corner, self.cell, path)

    def _is_clear(self, path: Path) -> Any:
        grid = self._grid(path)
        return negate(grid.blocks_box(*path.box(grid.half)))

    def _sweep(self, path: Path) -> Hit:
        if path.inside:
            first = self._cells[0]
            refuge = (Vec2(first & (MAX_SIDE - 1), first >> _SHIFT) + Vec2(0.5, 0.5)) * self.cell
        else:
            refuge = Vec2(path.start.x - self._corner.x, -self.cell - path.radius)
        return self._grid(path).sweep(self._corner + refuge)

    def _count(self, left: Any, top: Any, right: Any, bottom: Any) -> Any:
        """The solid cells that boxes overlap, in units of cells. A point is in one cell."""
        totals = self._totals.array
        bounds = []
        for low, high, size in ((left, right, totals.shape[1]), (top, bottom, totals.shape[0])):
            first = np.floor(low)
            ends = first, np.maximum(np.ceil(high), first + 1)
            bounds += [np.clip(end, 0, size - 1).astype(np.intp) for end in ends]
        x0, x1, y0, y1 = bounds
        return totals[y1, x1] - totals[y1, x0] - totals[y0, x1] + totals[y0, x0]

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        corner, cell = self._corner, self.cell
        x, y, radius = (x - corner.x) / cell, (y - corner.y) / cell, radius / cell
        found = np.zeros(len(x), bool)
        unsure = np.flatnonzero(self._count(x - radius, y - radius, x + radius, y + radius))
        row = np.maximum(np.floor(y - radius), 0)[unsure]
        while len(unsure):  # a row at a time, across the circle's widest chord in that row
            cx, cy, r = x[unsure], y[unsure], radius[unsure]
            half = np.sqrt(np.maximum(r**2 - (np.clip(cy, row, row + 1) - cy) ** 2, 0))
            found[unsure] = self._count(cx - half, row, cx + half, row) > 0
            more = ~found[unsure] & (row + 1 < np.minimum(cy + r, self.tiles.shape[0]))
            unsure, row = unsure[more], row[more] + 1
        return found

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        corner = self._corner
        return bool(self._count(*(low - corner) / self.cell, *(high - corner) / self.cell))
