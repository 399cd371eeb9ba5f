"""The way that an emitter takes within its effect.

Kernels work it out, for the very moment of each birth, so it is as smooth within a step as between
steps, and needs no Python. Every shape becomes the same kind of table, and so shares one kernel.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from motes.math import clamp, floor, lerp, loop, maximum, where
from motes.params import (
    Curve,
    Declared,
    NumberValue,
    Param,
    PerCycle,
    Table,
    built_in,
    derived,
    finite,
    values_within,
    with_traits,
)
from motes.shapes import Arc, Circle, Floats, Line, Polygon, Polyline, Rect, Shape, is_constant
from motes.vector import Vec2

PATH_COLUMNS = ("path_x", "path_y", "path_turn")
"""For local particles, the `Waypoint` that they have been carried to."""

_SHAPES = (Line, Arc, Circle, Rect, Polyline, Polygon)
_CHORDS = 360  # of an arc, and at least of a smooth curve
_SHARE, _X, _Y, _LEAVING, _ARRIVING = range(5)  # the last is the direction at the next point


class Waypoint(NamedTuple):
    """A place on a path, in its emitter's frame, and the degrees that it adds to the heading."""

    point: Vec2
    turn: float

    def placed(self, origin: Vec2, heading: float) -> tuple[Vec2, float]:
        return origin + self.point.rotate(heading), heading + self.turn


def _as_course(value: Any) -> Shape:
    is_points = isinstance(value, list | tuple | np.ndarray) and not hasattr(value, "colliderect")
    shape = Polyline(value) if is_points else Shape._coerce(value)
    if not isinstance(shape, _SHAPES):
        names = ", ".join(each.__name__ for each in _SHAPES)
        raise TypeError(f"a path's shape is a list of points or one of {names}; not {value!r}")
    return shape


@built_in(group="Emission")
class EmitterPath(Declared):
    """A way for an emitter to go in each cycle, placed by its `position` and `heading`."""

    shape: Param[Shape, Any] = with_traits(
        Param(
            Line((0, 0), (100, 0)),
            type=Shape,
            description="A Line, Arc, Circle, Rect, Polyline or Polygon, or a list of points.",
        ),
        convert=_as_course,
        affects="structure",
    )
    progress: Param[float, NumberValue] = Param(
        Curve(0, 1), description="The share of the way gone. A curve spans `duration`."
    )
    turn: Param[bool, bool] = Param(False, description="Add the path's direction to the heading.")
    smooth: Param[bool, bool] = with_traits(
        Param(False, description="Curve through the corners."), affects="structure"
    )

    def _validate(self) -> None:
        if not is_constant(self.shape):
            raise TypeError(f"a path needs a shape of plain numbers, not {self.shape!r}")

    def point_at(self, progress: float) -> Vec2:
        """The point at a share of the way. A closed shape goes round again, and any other ends."""
        return self._place(finite(progress, "progress"))[0]

    def _as_packed(self, name: str) -> Any:
        value = self._values[name]
        return PerCycle(value) if name == "progress" and not isinstance(value, float) else value

    @derived("progress", numbers=False)
    def _repeats(self) -> bool:
        values = values_within(self._values["progress"])
        return any(isinstance(value, Curve) and value.repeat for value in values)

    @derived("shape")
    def _is_closed(self) -> bool:
        shape = self.shape
        return abs(shape.sweep) == 360 if isinstance(shape, Arc) else shape._has_inside

    @derived("shape", "smooth")
    def _table(self) -> Table:
        points, is_curved = _points_of(self.shape), isinstance(self.shape, Arc | Circle)
        if self.smooth and not is_curved:
            points, is_curved = _spline(points, self._is_closed), True
        return Table(_rows(points, is_curved, self._is_closed))

    @derived("shape", "smooth")
    def _length(self) -> float:
        return float(np.hypot(*np.diff(self._table.array[:, _X : _Y + 1], axis=0).T).sum())

    def _place(self, progress: float) -> tuple[Vec2, float]:
        """A point, and the direction there."""
        table = self._table
        share = where(self._is_closed, progress - floor(progress), clamp(progress, 0.0, 1.0))

        def halve(_: int, rows: tuple[int, int]) -> tuple[int, int]:
            middle = (rows[0] + rows[1]) >> 1
            return where(table[middle, _SHARE] > share, (rows[0], middle), (middle, rows[1]))

        ends = loop(halve, (0, table.shape[0] - 1), cap=32, until=lambda at: at[1] - at[0] <= 1)
        low, high = (table[row, _SHARE] for row in ends)
        part = (share - low) / maximum(high - low, 1e-12)
        start, end = (Vec2(table[row, _X], table[row, _Y]) for row in ends)
        return start.lerp(end, part), lerp(
            table[ends[0], _LEAVING], table[ends[0], _ARRIVING], part
        )

    def _waypoint(self) -> Waypoint:
        point, direction = self._place(self.progress)
        return Waypoint(point, where(self.turn, direction, 0.0))

    def _distance(self, start: float, end: float) -> float:
        """From one progress to another soon after, without a repeating curve's jump back."""
        change = where(self._is_closed, end - start, clamp(end, 0.0, 1.0) - clamp(start, 0.0, 1.0))
        return where(self._repeats & (change < -0.5), change + 1, change) * self._length


def _points_of(shape: Shape) -> Floats:
    """In order. A closed shape ends where it starts."""
    if isinstance(shape, Arc | Circle):
        start, sweep = (shape.start, shape.sweep) if isinstance(shape, Arc) else (0, 360)
        angles = np.radians(np.linspace(start, start + sweep, _CHORDS + 1))
        outward = np.stack([np.cos(angles), np.sin(angles)], axis=1).round(9)  # as on any platform
        return np.asarray(outward * shape.radius + tuple(shape.center))
    if isinstance(shape, Line):
        return np.array([shape.a, shape.b], float)
    if isinstance(shape, Rect):
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], float)
        return np.asarray(corners * (shape.w, shape.h) + (shape.x, shape.y))
    assert isinstance(shape, Polyline | Polygon)
    points: Floats = shape.points.array.astype(float) + tuple(shape.offset)
    return np.concatenate([points, points[:1]]) if isinstance(shape, Polygon) else points


def _spline(points: Floats, is_closed: bool) -> Floats:
    """Many points on the Catmull-Rom curve through a few."""
    before = points[-2] if is_closed else 2 * points[0] - points[1]
    after = points[1] if is_closed else 2 * points[-1] - points[-2]
    padded = np.vstack([before, points, after])
    slopes = (padded[2:] - padded[:-2])[:, None] / 2
    pieces = max(_CHORDS // (len(points) - 1), 8)
    t = (np.arange(pieces) / pieces)[:, None]
    rest, start, end = 1 - t, points[:-1, None], points[1:, None]
    curve = start + (end - start) * t * t * (3 - 2 * t)
    curve += t * rest * (slopes[:-1] * rest - slopes[1:] * t)
    return np.vstack([curve.reshape(-1, 2), points[-1]])


def _rows(points: Floats, is_curved: bool, is_closed: bool) -> Floats:
    moves = np.diff(points, axis=0).any(axis=1)
    points = points[np.append(True, moves)] if moves.any() else points[:2]
    dx, dy = np.diff(points, axis=0).T
    distances = np.append(0, np.sqrt(dx * dx + dy * dy).cumsum())
    leaving = arriving = np.unwrap(np.degrees(np.arctan2(dy, dx)), period=360).round(6)
    if is_curved and len(leaving) > 1:  # so that the direction has no steps
        bends = np.diff(leaving) / 2
        seam = ((leaving[0] - leaving[-1] + 180) % 360 - 180) / 2
        leaving = leaving - np.append(seam if is_closed else bends[0], bends)
        arriving = arriving + np.append(bends, seam if is_closed else bends[-1])
    shares = distances / max(distances[-1], 1e-30)
    return np.column_stack([shares, points, np.append(leaving, 0), np.append(arriving, 0)])
