"""`Grid`: a field of numbers that particles add to and read."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from motes.color import Color
from motes.compiler import Visit, convert, current_visit, located, refuse_in_body, type_of
from motes.grids._palette import palette_of
from motes.grids._table import (
    HEADER_WORDS,
    GridHeader,
    GridReader,
    new_table,
    plain_reader,
    write_header,
)
from motes.images import BLENDS
from motes.outside import real_object
from motes.params import (
    LARGEST,
    PLAYED_AT,
    ColorValue,
    Declared,
    OwnedTable,
    Packed,
    Param,
    Reading,
    built_in,
    pack,
    walk,
    with_traits,
)
from motes.scene import GridLayer, Placement
from motes.vector import Vec2, _Pair

MOST_CELLS = 2**24  # kernels work out a cell's index as a float
_LONGEST_SIDE = 8192
_FARTHEST = 1e9

_keys = itertools.count(1)


def _setting(default: Any, description: str, **options: Any) -> Param[Any, Any]:
    return with_traits(Param(default, description=description, **options), affects="nothing")


def _keyword(default: Any, description: str, **options: Any) -> Param[Any, Any]:
    return with_traits(_setting(default, description, **options), late=True)


def _side(description: str) -> Param[Any, Any]:
    param = Param(type=int, min=1, max=_LONGEST_SIDE, description=description)
    return with_traits(param, affects="nothing")


@dataclass(slots=True)
class Lodging:
    """A grid's place in a world."""

    world: object = None  # stands for the world that it is in
    is_added: bool = False  # by the game, rather than brought along by an emitter
    placement: Placement = field(default_factory=Placement)  # of the effect that it came with
    start: NDArray[np.float32] | None = None  # the numbers that it was copied with, unless zeros


@built_in(group="Settings")
class Grid(Declared):
    """A field of numbers in square cells, which spread and fade: a scent, heat, ink.

    Add it with `world.add`. Behaviours add to it with `p.deposit(grid, amount)` and read it with
    `grid.at(point)`. With a `color` the world draws it.
    """

    _is_family = True

    columns: Param[int, int] = _side("Cells across.")
    rows: Param[int, int] = _side("Cells down.")
    cell: Param[float, float] = _setting(
        1, "The side of a cell.", min=1e-6, max=1e6, unit="px", constant=True
    )
    diffusion: Param[float, float] = _setting(
        0,
        "How fast numbers spread: a spot's standard deviation is sqrt(2 * diffusion * seconds).",
        min=0,
        unit="px^2/s",
        constant=True,
    )
    decay: Param[float, float] = _setting(
        0, "Each second leaves exp(-decay) of every number.", min=0, unit="1/s", constant=True
    )
    position: Param[Vec2, _Pair] = _keyword(
        (0, 0),
        "The corner with the least x and y.",
        min=-_FARTHEST,
        max=_FARTHEST,
        unit="px",
        constant=True,
    )
    edges: Param[str, str] = _keyword(
        "closed",
        "Closed edges let nothing out, and all is 0 beyond them. Wrapped ones meet each other.",
        choices=("closed", "wrap"),
    )
    color: Param[Any, ColorValue | None] = _keyword(
        None,
        "A Gradient that spans `levels`, or a colour that fades in. None is unseen.",
        type=Color,
    )
    levels: Param[Vec2, _Pair] = _keyword(
        (0, 1), "The numbers at the start and the end of `color`.", constant=True
    )
    blend: Param[str, str] = _keyword("alpha", "How it meets what is behind.", choices=BLENDS)
    smooth: Param[bool, bool] = _keyword(True, "False draws each cell as a square.")
    layer: Param[int, int] = _keyword(0, "It is drawn under the emitters of this layer.", type=int)
    name: Param[str, str] = _keyword("", "A label. In a file, grids of one name are one grid.")

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        vars(self).update(_new_state())
        return self

    @property
    def array(self) -> NDArray[np.float32]:
        """Its numbers, to read and write between steps, as `array[row, column]`."""
        if "_reader" in vars(self):
            _refuse("a behaviour reads a grid with grid.at(point), and writes with p.deposit")
        self._own_table()
        cells: NDArray[np.float32] = vars(self)["_cells"]
        return cells

    @array.setter
    def array(self, numbers: Any) -> None:
        refuse_in_body("setting a grid's array", "Use p.deposit(grid, amount)")
        self.array[...] = numbers

    def at(self, point: _Pair, *, smooth: bool = False) -> float:
        """The number in the cell at a point; in a behaviour, as it was at the start of the step.

        With `smooth` it is blended from the four nearest cells, so that it has a slope.
        """
        place = _as_point(point, "grid.at")
        if (visit := current_visit.get()) is not None:
            reader = _reader_of(real_object(self), visit)
            place = reader.place_of(place, visit.subject.placement)
        elif math.isfinite(place.x + place.y) and max(map(abs, place)) <= LARGEST:
            reader = plain_reader(self._own_table())
            place = reader.place_of(place)
        else:
            return 0.0
        return (reader.blend_at if smooth else reader.value_at)(place)

    def _validate(self) -> None:
        if self.columns * self.rows > MOST_CELLS:
            raise ValueError(
                f"a Grid has at most {MOST_CELLS:,} cells, not {self.columns:,} x {self.rows:,}"
            )
        if not abs(self.levels.y - self.levels.x) > 1e-20:
            raise ValueError(f"levels must be two different numbers, not {tuple(self.levels)}")

    # Its table

    def _own_table(self) -> OwnedTable:
        """Brought up to date. One of another size keeps the cells that still fit."""
        state, values = vars(self), self._values
        if state["_is_stale"]:
            shape, old = (values["rows"], values["columns"]), state["_cells"]
            if old.shape != shape:
                state["_table"] = new_table(self, math.prod(shape))
                state["_cells"] = np.asarray(state["_table"])[HEADER_WORDS:].reshape(shape)
                kept = np.s_[: min(shape[0], len(old)), : min(shape[1], old.shape[1])]
                state["_cells"][kept] = old[kept]
                if old.size:
                    state["_lodging"].start = None
            write_header(state["_table"], self._header())
            state["_is_stale"], state["_layer"] = False, None
        table: OwnedTable = state["_table"]
        return table

    def _header(self) -> GridHeader:
        across, down, shift_x, shift_y = vars(self)["_lodging"].placement
        (x, y), cell = self.position, self.cell
        return GridHeader(
            *(vars(self)["_key"], self.edges == "wrap", self.columns, self.rows),
            *(x * across + shift_x, y * down + shift_y, cell * across, cell * down),
            *(cell, x, y, self.diffusion, self.decay),
        )

    def _place(self, placement: Placement) -> None:
        vars(self)["_lodging"].placement, vars(self)["_is_stale"] = placement, True
        self._own_table()

    def _new_writer(self, name: str) -> None:
        """No number has a shortcut, as each change must reach the table."""

    def _changed(self, name: str) -> None:
        if len(self._values) == len(self._params):
            self._validate()  # before a wrong size can cost it any cells
            vars(self)["_is_stale"] = True
            self._own_table()
        super()._changed(name)

    def _pack(self) -> Packed:
        return pack(_read_grid, type(self), tables=(self._own_table(),))

    # Copies

    def _clone(self, memo: dict[int, Any]) -> Self:
        """For a copy of an emitter, which shares its world's grids and has new ones of its own."""
        lodging: Lodging = vars(self)["_lodging"]
        world, anchor = memo.get(PLAYED_AT, (lodging.world, (0, 0)))
        if id(self) in memo:
            return super()._clone(memo)
        if lodging.is_added and world is lodging.world:
            return self
        twin = super()._clone(memo)
        vars(twin).update(_new_state())
        twin._values["position"] += Vec2(*anchor)
        if vars(self)["_cells"].any():
            twin.array = lodging_of(twin).start = self.array.copy()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._from_values, (self._values,), (self.array,)

    def __setstate__(self, state: tuple[NDArray[np.float32]]) -> None:
        self.array = state[0]

    def __copy__(self) -> Self:
        twin = self._from_values(self._values)
        twin.array = self.array
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()


def _new_state() -> dict[str, Any]:
    """What a grid has besides its parameters. Its table is made when it is first needed."""
    return {
        "_key": next(_keys) % 2**31,
        "_lodging": Lodging(),
        "_cells": np.empty((0, 0), np.float32),
        "_is_stale": True,
    }


def lodging_of(grid: Grid) -> Lodging:
    lodging: Lodging = vars(grid)["_lodging"]
    return lodging


def table_of(grid: Grid) -> OwnedTable:
    return grid._own_table()


def grids_in(owner: Declared) -> list[Grid]:
    """Those that it holds in parameters, at any depth."""
    return list(dict.fromkeys(each for each in walk(owner) if isinstance(each, Grid)))


def grid_layer(grid: Grid) -> GridLayer | None:
    """How it is drawn, if it is."""
    cells, state = grid.array, vars(grid)
    if state["_layer"] is None and grid.color is not None:
        header, (low, high) = grid._header(), grid.levels
        state["_layer"] = GridLayer(
            cells,
            Placement(header.cell_width, header.cell_height, header.left, header.top),
            palette_of(grid.color),
            low,
            high,
            grid.blend,
            grid.smooth,
            grid.edges == "wrap",
            grid.layer,
        )
    layer: GridLayer | None = state["_layer"]
    return layer


# In a kernel


class _ReadableValues(dict[str, Any]):
    """The parameters that a behaviour can read of a grid that it holds."""

    def __missing__(self, name: str) -> NoReturn:
        _refuse(f"a grid's {name} cannot be read inside a behaviour")


def _read_grid(reading: Reading) -> Grid:
    reader = GridReader(partial(reading.source.read, reading.table))
    header, stand_in = reader.header, object.__new__(reading.detail)
    values = _ReadableValues(
        {name: getattr(header, name) for name in ("cell", "diffusion", "decay")},
        columns=convert(header.columns, "int"),
        rows=convert(header.rows, "int"),
        position=Vec2(header.x, header.y),
    )
    vars(stand_in).update(_values=values, _writers={}, _reader=reader)
    grid: Grid = stand_in
    return grid


def _reader_of(grid: Grid, visit: Visit) -> GridReader:
    if "_reader" in vars(grid):
        reader: GridReader = vars(grid)["_reader"]
        return reader
    return GridReader(partial(visit.read, visit.subject.table_of_grid(grid)))


def deposit(visit: Visit, grid: Any, amount: Any, point: Any) -> None:
    """Have an amount added to the cell at a point, unless either is NaN or infinite."""
    if not isinstance(grid, Grid):
        _refuse(f"p.deposit takes a Grid and then an amount, not {grid!r}")
    if type_of(amount) is None:
        _refuse(f"the amount of p.deposit is a number, not {amount!r}")
    reader, amount = _reader_of(real_object(grid), visit), convert(amount, "float")
    place = reader.place_of(_as_point(point, "p.deposit"), visit.subject.placement)
    inside, index = reader.cell_at(place)
    counts = inside & (amount - amount == 0) & (amount != 0)
    visit.accumulate(counts, reader.header.key, index, amount)


def _as_point(point: Any, user: str) -> Vec2:
    parts = list(point) if hasattr(point, "__len__") else []
    if len(parts) != 2 or not all(map(type_of, parts)):
        _refuse(f"{user} takes a point, such as p.position or (x, y), not {point!r}")
    return Vec2(*parts)


def _refuse(problem: str) -> NoReturn:
    visit = current_visit.get()
    raise TypeError(problem) if visit is None else visit.refuse(located(problem))
