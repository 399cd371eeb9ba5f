"""Upright rectangles."""

from __future__ import annotations

from typing import Any

import numpy as np

from motes.math import maximum, minimum, where
from motes.params import NumberValue, Param, built_in
from motes.shapes._shape import Flags, Floats, Random, Sample, Shape
from motes.shapes._sweeps import Hit, Path, apart, earliest, side_of, sweep_corners, sweep_face
from motes.vector import Vec2

_AXES = Vec2(1, 0), Vec2(0, 1)


def sweep_box(path: Path, low: Vec2, high: Vec2) -> Hit:
    """Against an upright box, from outside."""
    sides, faces, skins = [], [], []
    for axis in (0, 1):  # only the two faces on the side of the start can be struck
        middle = (low[axis] + high[axis]) * 0.5
        before, after = path.start[axis] - middle, path.end[axis] - middle
        sides.append(side_of(before, path.skin(abs(middle)), path.up[axis], after))
        faces.append(where(sides[axis] < 0, low[axis], high[axis]))
        skins.append(path.skin(abs(faces[axis])))

    def face(axis: int, other: int) -> Hit:
        side = sides[axis]
        before, after = ((p[axis] - faces[axis]) * side - path.radius for p in path[:2])
        span = path.start[other], path.end[other], low[other], high[other], skins[other]
        return sweep_face(path, _AXES[axis] * side, (before, after), skins[axis], span)

    corners = [low, Vec2(high.x, low.y), high, Vec2(low.x, high.y)]
    return sweep_corners(path, corners, maximum(*skins), earliest(face(0, 1), face(1, 0)))


@built_in(group="Shapes")
class Rect(Shape):
    """An upright rectangle. A pygame Rect or FRect serves wherever a shape does, and is copied."""

    x: Param[float, NumberValue] = Param(0, unit="px", description="Of the corner of least x.")
    y: Param[float, NumberValue] = Param(0, unit="px", description="Of the corner of least y.")
    w: Param[float, NumberValue] = Param(100, min=0, unit="px", description="The width.")
    h: Param[float, NumberValue] = Param(100, min=0, unit="px", description="The height.")

    @property
    def _anchor(self) -> Vec2:
        return Vec2(self.x, self.y)

    @property
    def _bounds(self) -> tuple[Vec2, Vec2]:
        low = self._anchor
        return low, low + Vec2(self.w, self.h)

    def _sample(self, random: Random, edge: bool) -> Sample:
        size = Vec2(self.w, self.h)
        if not edge:
            within = size * (random(), random())
            return Sample(self._anchor + within, (within - size * 0.5).normalize())
        level = random() * (size.x + size.y) < size.x
        along, far = random(), where(random() < 0.5, 0.0, 1.0)
        within = size * where(level, Vec2(along, far), Vec2(far, along))
        return Sample(self._anchor + within, where(level, _AXES[1], _AXES[0]) * (far * 2 - 1))

    def _contains(self, point: Vec2) -> Any:
        low, high = self._bounds
        return (point.x >= low.x) & (point.x <= high.x) & (point.y >= low.y) & (point.y <= high.y)

    def _is_clear(self, path: Path) -> Any:
        low, high = self._bounds
        pad_low, pad_high = (
            Vec2(*(path.radius + path.skin(abs(face)) for face in corner)) for corner in (low, high)
        )
        near, far = path.box(0.0)
        if not path.inside:
            return apart(near, far, low - pad_low, high + pad_high)
        low, high = low + pad_low, high - pad_high
        return (near.x > low.x) & (near.y > low.y) & (far.x < high.x) & (far.y < high.y)

    def _sweep(self, path: Path) -> Hit:
        if path.inside:
            return earliest(self._sweep_wall(path, 0), self._sweep_wall(path, 1))
        return sweep_box(path, *self._bounds)

    def _sweep_wall(self, path: Path, axis: int) -> Hit:
        """From within, against the wall that the path starts beyond, or else ends nearer to."""
        low, high = (corner[axis] for corner in self._bounds)
        start, end, middle = path.start[axis], path.end[axis], (low + high) * 0.5
        beyond = (start < low - path.blur) | (start > high + path.blur)
        side, face = where(where(beyond, start, end) < middle, (1.0, low), (-1.0, high))
        skin = path.skin(abs(face))
        radius = minimum(path.radius, (high - low) * 0.5 - skin * 2)  # too big: keep to the middle
        heights = (start - face) * side - radius, (end - face) * side - radius
        return sweep_face(path, _AXES[axis] * side, heights, skin)

    def _overlaps(self, other: Shape) -> bool:
        return other._meets_box(*self._bounds)

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        low, high = self._bounds
        gap_x, gap_y = np.maximum(low.x - x, x - high.x), np.maximum(low.y - y, y - high.y)
        near = np.maximum(gap_x, 0) ** 2 + np.maximum(gap_y, 0) ** 2 < radius**2
        found: Flags = near | ((gap_x < 0) & (gap_y < 0))
        return found

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        near, far = self._bounds
        return near.x < high.x and low.x < far.x and near.y < high.y and low.y < far.y
