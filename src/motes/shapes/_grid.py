"""A square moving through a grid of solid cells, at a cost that ignores the size of the grid."""

from __future__ import annotations

from typing import Any, NamedTuple

from motes.math import clamp, floor, inf, loop, maximum, minimum, where
from motes.params import Table
from motes.shapes._sweeps import NEVER, TINY, Hit, Path, direction, free_share
from motes.vector import Vec2

MAX_SIDE = 8192
_RINGS = 40


class _Walk(NamedTuple):
    """The state of a particle's walk from cell to cell of a mask."""

    cell: Vec2  # the farthest column and row that the square's leading sides have reached
    time: float
    across: Any  # whether it last entered a column, rather than a row
    blocked: Any


class MaskView(NamedTuple):
    """A mask as one particle sees it."""

    totals: Table  # of the solid cells before each row and column
    corner: Vec2
    cell: float
    path: Path

    @property
    def size(self) -> Vec2:
        return Vec2(self.totals.shape[1] - 1, self.totals.shape[0] - 1)

    @property
    def skin(self) -> Vec2:
        magnitudes = zip(self.path.start, self.corner, strict=True)
        return Vec2(*(self.path.skin(abs(a) + abs(b)) for a, b in magnitudes))

    @property
    def half(self) -> Vec2:
        """Of the square's side. It is never 0, so that nothing slips between two cells."""
        return self.skin * 0.25 + (self.path.radius, self.path.radius)

    def cell_at(self, point: Vec2) -> Vec2:
        x, y = (point - self.corner) * (1 / self.cell)
        return Vec2(floor(x), floor(y))

    def blocks(self, first: Vec2, last: Vec2) -> Any:
        """Whether the particle is barred from any cell from `first` to `last`."""
        totals, (left, top), (right, bottom) = self.totals, first, last + Vec2(1, 1)
        solid = totals[bottom, right] - totals[bottom, left] - totals[top, right]
        solid += totals[top, left]
        return (right - left) * (bottom - top) > solid if self.path.inside else solid > 0

    def blocks_box(self, low: Vec2, high: Vec2) -> Any:
        return self.blocks(self.cell_at(low), self.cell_at(high))

    def sweep(self, refuge: Vec2) -> Hit:
        """`refuge` is a free place, for a buried particle that has none near it."""
        start, half = self.path.start, self.half
        buried = self.blocks_box(start - half, start + half)
        return where(buried, self._way_out(buried, refuge), self._walk(buried))

    def _walk(self, skip: Any) -> Hit:
        """Cross the grid's lines in order, testing the cells that each crossing enters."""
        path, half, size, skin = self.path, self.half, self.size, self.skin
        sign = Vec2(*(where(part < 0, -1.0, 1.0) for part in path.move))
        lead, travel = path.start + sign * half, path.move * sign
        # Beyond the grid there is nothing to cross, so one cell stands for all on each side.
        first = Vec2(*map(clamp, self.cell_at(lead), (-1.0, -1.0), size))

        def line(cell: Vec2, axis: int) -> float:
            """Where a cell begins, for one who enters it."""
            return self.corner[axis] + (cell[axis] + where(sign[axis] < 0, 1.0, 0.0)) * self.cell

        def arrival(cell: Vec2, axis: int) -> float:
            time = (line(cell, axis) - lead[axis]) * sign[axis] / maximum(travel[axis], TINY)
            exists = (cell[axis] >= -1) & (cell[axis] <= size[axis]) & (travel[axis] > 0)
            return where(exists, time, inf)

        def cross(_: int, walk: _Walk) -> _Walk:
            ahead = walk.cell + sign
            times = arrival(ahead, 0), arrival(ahead, 1)
            across, time = times[0] < times[1], minimum(*times)
            cell = where(across, Vec2(ahead.x, walk.cell.y), Vec2(walk.cell.x, ahead.y))
            tail = self.cell_at(path.start + path.move * clamp(time, 0.0, 1.0) - sign * half)
            tail = Vec2(*map(clamp, tail, (-1.0, -1.0), size))
            tail = where(across, Vec2(cell.x, tail.y), Vec2(tail.x, cell.y))
            blocked = self.blocks(Vec2(*map(minimum, cell, tail)), Vec2(*map(maximum, cell, tail)))
            return _Walk(cell, time, across, blocked & (time <= 1))

        walk = loop(
            cross,
            _Walk(first, where(skip, NEVER, 0.0), False, False),
            cap=2 * MAX_SIDE + 4,
            until=lambda walk: walk.blocked | (walk.time > 1),
        )

        def hit(axis: int, normal: Vec2) -> Hit:
            stop = line(walk.cell, axis) - sign[axis] * path.radius
            gap = (stop - path.start[axis]) * sign[axis]
            point = path.start + path.move * free_share(gap, travel[axis])
            time = where(walk.blocked, free_share(gap - skin[axis], travel[axis]), NEVER)
            return Hit(
                time, Vec2(point.x, stop) if axis else Vec2(stop, point.y), normal, skin[axis]
            )

        return where(walk.across, hit(0, Vec2(-sign.x, 0)), hit(1, Vec2(0, -sign.y)))

    def _way_out(self, buried: Any, refuge: Vec2) -> Hit:
        """The nearest free place in eight directions, searched in ever wider rings."""
        start, half, skin = self.path.start, self.half, self.skin
        first, last = self.cell_at(start - half), self.cell_at(start + half)
        clearance = skin + Vec2(self.path.radius, self.path.radius)

        def attempt(index: int, best: tuple[Vec2, float, Any]) -> tuple[Vec2, float, Any]:
            ring, turn = (index >> 3) * 1.0, index & 7
            cells = floor(ring + ring * ring * ring / 16)
            after = self.corner + (first + Vec2(cells + 1, cells + 1)) * self.cell + clearance
            before = self.corner + (last - (cells, cells)) * self.cell - clearance
            choice = where(turn > 3, turn + 1, turn)  # of 3 by 3 places, all but the middle
            row = (choice * 11) >> 5  # a third of it, without dividing
            place = Vec2(
                *(
                    where(way == 0, before[axis], where(way == 1, start[axis], after[axis]))
                    for axis, way in enumerate((choice - row * 3, row))
                )
            )
            distance = where(
                self.blocks_box(place - half, place + half), inf, place.distance(start)
            )
            place, distance = where(distance < best[1], (place, distance), best[:2])
            return place, distance, (turn == 7) & (distance < inf)

        count = where(buried, 8 * _RINGS, 0)
        place = loop(
            attempt, (refuge, inf, False), cap=8 * _RINGS, count=count, until=lambda best: best[2]
        )[0]
        normal = direction(place - start)
        thickness = abs(normal.x) * skin.x + abs(normal.y) * skin.y
        return Hit(-1.0, place - normal * thickness, normal, thickness)
