"""What a step does to a grid's numbers: it adds the deposits, and then spreads and fades them.

Diffusion for a time is a blur whose variance is 2 * diffusion * time, along each axis. A *sweep*
gives every cell a share of the difference to the two cells `stride` away, down and then across,
which adds a variance of 2 * share * stride^2. A share of up to a third takes no cell past its
neighbours, so nothing can swing or blow up. One sweep is often enough. A wider blur takes two each
with strides of 1, 2, 4 and so on, which together are close to a bell curve, and a last that makes
up the variance exactly. So the cost grows only with the logarithm of the rate.

The arithmetic is written once, and runs both as NumPy and as machine code, with the same bits.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.grids._grid import Grid
from motes.lowlevel import (
    FLOAT,
    I32,
    LANES,
    POINTER,
    VOID,
    Expr,
    Function,
    Sharing,
    StagedCode,
    Struct,
    Urgency,
    staged_code,
)
from motes.scene import Placement

_FAINTEST = 1e-20  # anything less becomes 0, as processors are slow with the very smallest floats
_WORTH_COMPILING = 1024  # cells, or deposits
_CHUNK = 1 << 15  # cells at a time, so that NumPy's temporary arrays stay in the cache

_SWEEP = Struct(
    **dict.fromkeys(("source", "target", "before", "after"), POINTER),
    **dict.fromkeys(("columns", "stride"), I32),
    **dict.fromkeys(("share", "remains"), FLOAT),
)
"""Half of a sweep. `before` and `after` have the neighbours of each row, or of each column."""


class GridStepper:
    """The stepper of one grid, with the memory and the threads for that."""

    def __init__(self, grid: Grid, compiled: bool) -> None:
        self.grid, self._compiled = grid, compiled
        self.seconds = 0.0  # in a step
        self._spare = np.empty((0, 0), np.float32)
        self._sharing = Sharing(), Sharing()

    def place(self, placement: Placement) -> None:
        self.grid._place(placement)

    @np.errstate(all="ignore")
    def add(self, sums: NDArray[np.int32]) -> None:
        """Add, in order, those of some rows of `Output.sums` that are for this grid."""
        cells, key = self.grid.array, vars(self.grid)["_key"]
        if add := self._function(_adder, len(sums)):
            add(address_of(sums), len(sums), key, address_of(cells), cells.size)
        else:
            ours = sums[sums[:, 1] == key]
            np.add.at(cells.reshape(-1), ours[:, 2].astype(np.intp), ours[:, 3].view(np.float32))

    def spread(self, threads: int | None) -> None:
        """Diffuse and decay for a step."""
        grid, seconds = self.grid, self.seconds
        if not (grid.diffusion or grid.decay):
            return
        cells, wraps = grid.array, grid.edges == "wrap"
        if self._spare.shape != cells.shape:
            self._spare = np.empty_like(cells)
        variance = min(2 * grid.diffusion * seconds / grid.cell**2, 4.0 * max(cells.shape) ** 2)
        remains = math.exp(-grid.decay * seconds)
        for stride, share in _sweeps(variance):
            self._half_sweep(0, cells, self._spare, stride, share, 1.0, wraps, threads)
            self._half_sweep(1, self._spare, cells, stride, share, remains, wraps, threads)
            remains = 1.0

    @np.errstate(all="ignore")
    def _half_sweep(
        self,
        axis: int,
        source: NDArray[np.float32],
        target: NDArray[np.float32],
        stride: int,
        share: float,
        remains: float,
        wraps: bool,
        threads: int | None,
    ) -> None:
        (rows, columns), (before, after) = source.shape, _around(source.shape[axis], stride, wraps)
        if columns >= LANES and (run := self._function((_down, _across)[axis], source.size)):
            addresses = map(address_of, (source, target, before, after))
            _SWEEP.pack_into(
                job := bytearray(_SWEEP.size), 0, *addresses, columns, stride, share, remains
            )
            self._sharing[axis].run(rows, threads, functools.partial(run, bytes(job)))
            return
        for first in range(0, rows, step := max(_CHUNK // columns, 1)):
            band = slice(first, first + step)
            if axis:
                around = (source[band].take(side, axis=1) for side in (before, after))
                mixed = _mixed(source[band], around, np.float32(share))
                target[band] = _tidy(mixed * np.float32(remains))
            else:
                around = (source.take(side[band], axis=0) for side in (before, after))
                target[band] = _mixed(source[band], around, np.float32(share))

    def _function(self, write: Callable[[], Function], size: int) -> Any:
        """None for a small job, or until it has been compiled in the background."""
        if not self._compiled:
            return None
        code = _code(write)
        if code.function is None and size >= _WORTH_COMPILING and code.recall() is None:
            code.start_final(Urgency.SOON)
        return code.function


@functools.lru_cache(maxsize=256)
def _sweeps(variance: float) -> list[tuple[int, float]]:
    """The stride and the share of each, for a variance in cells squared."""
    sweeps: list[tuple[int, float]] = []
    while variance > 2 / 3 * (stride := 1 << len(sweeps) // 2) ** 2:
        sweeps.append((stride, 1 / 4))
        variance -= stride**2 / 2
    return [*sweeps, (stride, variance / (2 * stride**2))]


@functools.lru_cache(maxsize=128)
def _around(size: int, stride: int, wraps: bool) -> NDArray[np.int32]:
    """For each place along an axis, the one so far before it, and the one so far after it.

    A closed edge acts as a mirror, which lets nothing through.
    """
    places = (np.arange(size) + np.array([[-stride], [stride]])) % (size if wraps else 2 * size)
    return np.asarray(np.where(places < size, places, 2 * size - 1 - places), np.int32)


def _mixed(own: Any, around: Iterable[Any], share: Any) -> Any:
    before, after = around
    return own + ((before + after) - (own + own)) * share


def _tidy(value: Any) -> Any:
    """A NaN or an infinity would fill the grid, so those become 0 too."""
    return np.where((abs(value) > _FAINTEST) & (abs(value) < math.inf), value, 0)


# The same as machine code

_FLOATS = FLOAT.times(LANES)


@functools.cache
def _code(write: Callable[[], Function]) -> StagedCode:
    code = staged_code(f"a grid's {write.__name__}")
    code.write_with(write)
    return code


def stepping_code() -> list[StagedCode]:
    return [_code(write) for write in (_adder, _down, _across)]


def _adder() -> Function:
    """`add(sums, count, key, cells, size)`."""
    code = Function(VOID, POINTER, I32, I32, POINTER, I32)
    sums, count, key, cells, size = code.arguments
    with code.loop(sums, sums.at(count, I32.times(4)), 16) as row:
        index = row.at(2, I32).load(I32)
        with code.when((row.at(1, I32).load(I32) == key) & index.is_below(size)):
            cell = cells.at(index, FLOAT)
            cell.store(cell.load(FLOAT) + row.at(3, I32).load(FLOAT))
    return code


def _down() -> Function:
    return _sweeper(axis=0)


def _across() -> Function:
    return _sweeper(axis=1)


def _sweeper(axis: int) -> Function:
    """`sweep(job, first_row, end_row)`. A row's last vector overlaps the one before it."""
    code = Function(VOID, POINTER, I32, I32)
    job, first, end = code.arguments
    source, target, *sides = _SWEEP.read(job, "source", "target", "before", "after")
    columns, stride = _SWEEP.read(job, "columns", "stride")
    share, remains = (number.spread() for number in _SWEEP.read(job, "share", "remains"))

    def load(line: Expr, column: Expr) -> Expr:
        return line.at(column, FLOAT).load(_FLOATS)

    def write(line: Expr, column: Expr, around: list[Expr]) -> None:
        mixed = _mixed(load(own, column), around, share)
        line.at(column, FLOAT).store(_tidy(mixed * remains) if axis else mixed)

    with code.loop(first, end) as row:
        own, line = (cells.at(row * columns, FLOAT) for cells in (source, target))
        if axis == 0:
            others = [source.at(side.at(row, I32).load(I32) * columns, FLOAT) for side in sides]
        with code.loop(0, columns, LANES) as start:
            column = start.min(columns - LANES)
            if axis == 0:
                write(line, column, [load(other, column) for other in others])
            else:
                with code.when((column >= stride) & (column <= columns - stride - LANES)):
                    write(line, column, [load(own, column - stride), load(own, column + stride)])
                with code.otherwise():
                    places = [side.at(column, I32).load(I32.times(LANES)) for side in sides]
                    write(line, column, [own.take(each).view(FLOAT) for each in places])
    return code
