"""What a step does to a grid's numbers: it adds the deposits, and then spreads and fades them.

Diffusion for a time is a blur whose variance is 2 * diffusion * time, along each axis. A *sweep*
gives every cell a share of the difference to the two cells `stride` away, across and then down,
which adds a variance of 2 * share * stride^2. A share of up to a third takes no cell past its
neighbours, so nothing can swing or blow up. One sweep is often enough. A wider blur takes two each
with strides of 1, 2, 4 and so on, which together are close to a bell curve, and a last that makes
up the variance exactly. So the cost grows only with the logarithm of the rate.

The arithmetic is written once, and runs both as NumPy and as machine code, with the same bits.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.grids._grid import Grid
from motes.grids._sweep_code import SWEEP, adder, mixed, sweeper, tidied
from motes.lowlevel import LANES, Function, Sharing, StagedCode, Urgency, staged_code
from motes.scene import Placement

Cells = NDArray[np.float32]

_WORTH_COMPILING = 1024  # cells, or deposits
_CHUNK = 1 << 15  # cells at a time, so that NumPy's temporary arrays stay in the cache


class GridStepper:
    """The stepper of one grid, which keeps what it learns about threads."""

    def __init__(self, grid: Grid, compiled: bool) -> None:
        self.grid, self._compiled = grid, compiled
        self.seconds = 0.0  # in a step
        self._sharing = Sharing()

    def place(self, placement: Placement) -> None:
        self.grid._place(placement)

    def add(self, sums: NDArray[np.int32]) -> None:
        """Add, in order, those of some rows of `Output.sums` that are for this grid."""
        cells, key = self.grid.array, vars(self.grid)["_key"]
        if add := self._function(adder, len(sums)):
            add(address_of(sums), len(sums), key, address_of(cells), cells.size)
            return
        ours = sums[sums[:, 1] == key]
        with np.errstate(all="ignore"):
            np.add.at(cells.reshape(-1), ours[:, 2].astype(np.intp), ours[:, 3].view(np.float32))

    def spread(self, threads: int | None) -> None:
        """Diffuse and decay for a step."""
        grid = self.grid
        if not (grid.diffusion or grid.decay):
            return
        cells, wraps = grid.array, grid.edges == "wrap"
        level = 4.0 * max(cells.shape) ** 2  # any more would change nothing
        variance = min(2 * grid.diffusion * self.seconds / grid.cell**2, level)
        remains = math.exp(-grid.decay * self.seconds)
        code = grid.columns >= LANES and self._function(sweeper, cells.size)
        for stride, share in _sweeps(variance):
            if code:
                self._sweep_by_code(code, cells, stride, (share, remains), wraps, threads)
            else:
                _sweep_by_numpy(cells, stride, np.float32(share), np.float32(remains), wraps)
            remains = 1.0

    def _sweep_by_code(
        self,
        sweep: Callable[..., None],
        cells: Cells,
        stride: int,
        factors: tuple[float, float],
        wraps: bool,
        threads: int | None,
    ) -> None:
        """Each band has a copy of the rows around it, as another may be first to change them."""
        rows, columns = cells.shape
        reach = min(stride % (period := rows if wraps else 2 * rows), -stride % period)
        bands = list(pairwise(self._sharing.split(rows, threads if 8 * reach < rows else 1)))
        outer = [[*range(first - reach, first), *range(end, end + reach)] for first, end in bands]
        borders = cells.take(_folded(np.array(outer, np.int32), rows, wraps), axis=0)
        sides, job = _around(columns, stride, wraps), bytearray(SWEEP.size)
        SWEEP.pack_into(job, 0, *map(address_of, (cells, *sides)), columns, stride, reach, *factors)

        def sweep_band(band: int) -> None:
            ring = np.empty((2 * reach + 1, columns), np.float32)
            sweep(bytes(job), address_of(borders[band]), address_of(ring), *bands[band])

        self._sharing.run_bands(sweep_band)

    def _function(self, write: Callable[[], Function], size: int) -> Any:
        """None for a small job, or until it has been compiled in the background."""
        if not self._compiled:
            return None
        code = _code(write)
        if code.function is None and size >= _WORTH_COMPILING and code.recall() is None:
            code.start_final(Urgency.SOON)
        return code.function


@np.errstate(all="ignore")
def _sweep_by_numpy(cells: Cells, stride: int, share: Any, remains: Any, wraps: bool) -> None:
    (rows, columns), halfway = cells.shape, np.empty_like(cells)
    step = max(_CHUNK // columns, 1)
    bands = [slice(first, first + step) for first in range(0, rows, step)]
    for band in bands:
        around = [cells[band].take(side, axis=1) for side in _around(columns, stride, wraps)]
        halfway[band] = mixed(cells[band], around, share)
    for band in bands:
        around = [halfway.take(side[band], axis=0) for side in _around(rows, stride, wraps)]
        cells[band] = tidied(mixed(halfway[band], around, share) * remains)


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
    """For each place along an axis, the one so far before it, and the one so far after it."""
    return _folded(np.arange(size) + np.array([[-stride], [stride]]), size, wraps)


def _folded(places: NDArray[Any], size: int, wraps: bool) -> NDArray[np.int32]:
    """Places beyond the edges, brought within. A closed edge is a mirror: nothing gets through."""
    places = places % (size if wraps else 2 * size)
    return np.asarray(np.minimum(places, 2 * size - 1 - places), np.int32)


@functools.cache
def _code(write: Callable[[], Function]) -> StagedCode:
    code = staged_code(f"a grid's {write.__name__}")
    code.write_with(write)
    return code


def stepping_code() -> list[StagedCode]:
    return [_code(adder), _code(sweeper)]
