"""Shapes made of straight edges: lines, polylines and polygons."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import numpy as np

from motes.math import clamp, inf, loop, maximum, minimum, sqrt, trunc, where
from motes.params import Param, Table, VectorValue, built_in, derived, typed_keywords, with_traits
from motes.shapes import _outlines
from motes.shapes._shape import Flags, Floats, Random, Sample, Shape
from motes.shapes._sweeps import (
    MISS,
    ROUNDING,
    TINY,
    Hit,
    Path,
    absolute,
    apart,
    direction,
    earliest,
    negate,
    sweep_segment,
)
from motes.vector import Vec2

T = TypeVar("T")

MAX_POINTS = 100_000
_MAX_NODES = 4 * MAX_POINTS


def _normal(a: Vec2, b: Vec2) -> Vec2:
    return Vec2(b.y - a.y, a.x - b.x).normalize()


def _share(point: Vec2, a: Vec2, b: Vec2) -> float:
    """How far from a to b the nearest place to a point is."""
    return clamp((point - a).dot(b - a) / maximum((b - a).length_squared(), TINY), 0.0, 1.0)


def _distance(point: Vec2, a: Vec2, b: Vec2) -> float:
    return point.distance(a.lerp(b, _share(point, a, b)))


def _tolerance(point: Vec2) -> float:
    """How near a line a point must be to count as on it."""
    return (abs(point.x) + abs(point.y) + 1) * ROUNDING


def _pick(shares: Table, draw: float) -> int:
    """The first entry above a draw, by halving."""

    def halve(_: int, bounds: tuple[int, int]) -> tuple[int, int]:
        low, high = bounds
        middle = (low + high) >> 1
        return where(shares[middle] > draw, (low, middle), (middle + 1, high))

    return loop(halve, (0, shares.shape[0] - 1), cap=32, until=lambda ends: ends[0] >= ends[1])[0]


@built_in(group="Shapes")
class Line(Shape):
    """A segment of no width, solid from both sides. From a to b along +x, its normal is -y."""

    _has_inside = False

    a: Param[Vec2, VectorValue] = Param((-50, 0), unit="px", description="One end.")
    b: Param[Vec2, VectorValue] = Param((50, 0), unit="px", description="The other end.")

    @property
    def _anchor(self) -> Vec2:
        return (self.a + self.b) * 0.5

    @property
    def _bearing(self) -> float:
        return (self.b - self.a).angle

    def _sample(self, random: Random, edge: bool) -> Sample:
        return Sample(self.a.lerp(self.b, random()), _normal(self.a, self.b))

    def _contains(self, point: Vec2) -> Any:
        return _distance(point, self.a, self.b) <= _tolerance(point)

    def _skin(self, path: Path) -> float:
        """Only rounding across the line counts, so a level floor may be as long as one likes."""
        a, b = self.a, self.b
        across = absolute(direction(Vec2(b.y - a.y, a.x - b.x)))
        return path.skin(across.dot(absolute(a) + absolute(b)))

    def _is_clear(self, path: Path) -> Any:
        a, normal, margin = self.a, _normal(self.a, self.b), path.radius + self._skin(path)
        before, after = (path.start - a).dot(normal), (path.end - a).dot(normal)
        return ((before > margin) & (after > margin)) | ((before < -margin) & (after < -margin))

    def _sweep(self, path: Path) -> Hit:
        return sweep_segment(path, self.a, self.b, self._skin(path))

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        return _outlines.meet_circles(np.array([[*self.a, *self.b]]), x, y, radius, filled=False)

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        return _outlines.meet_box(np.array([[*self.a, *self.b]]), low, high)


def _points(least: int) -> Param[Any, Any]:
    def check(points: Any) -> Table:
        wanted = "points must be a list of (x, y) pairs"
        try:
            array = np.asarray(points.array if isinstance(points, Table) else points, float)
        except (TypeError, ValueError) as error:
            raise TypeError(f"{wanted}: {error}") from None
        if array.size and (array.ndim != 2 or array.shape[1] != 2):
            raise TypeError(f"{wanted}, not an array of shape {array.shape}")
        if not least <= len(array) <= MAX_POINTS:
            raise ValueError(f"there must be {least} to {MAX_POINTS:,} points, not {len(array):,}")
        if not (np.abs(array) <= 1e15).all():
            raise ValueError("points must be finite numbers within +-1e15")
        return Table(array)

    return with_traits(
        Param(type=Table, unit="px", description="The corners, in order."), convert=check
    )


@typed_keywords
class _Chain(Shape):
    """Points joined by edges, in a tree of boxes so that a particle visits only those near it."""

    _is_closed: ClassVar[bool] = False

    points: Param[Table, Any] = _points(2)
    offset: Param[Vec2, VectorValue] = Param(
        (0, 0), unit="px", description="Added to every point: the cheap way to move it."
    )

    @property
    def _anchor(self) -> Vec2:
        return self.offset + self._middle

    @derived("points")
    def _edges(self) -> Table:
        points = self.points.array.astype(float)
        edges = np.hstack([points, np.roll(points, -1, axis=0)])[: None if self._is_closed else -1]
        has_length = (edges[:, :2] != edges[:, 2:]).any(axis=1)
        edges = edges[has_length] if has_length.any() else edges[:1]
        if not self._is_closed:
            return Table(edges)
        area = (edges[:, 0] * edges[:, 3] - edges[:, 2] * edges[:, 1]).sum()
        return Table(edges if area >= 0 else edges[:, [2, 3, 0, 1]])  # so that normals face out

    @property
    def _edge_array(self) -> Floats:
        return self._edges.array.astype(float)

    @derived("points")
    def _edge_shares(self) -> Table:
        edges = self._edge_array
        return Table(_outlines.shares(np.hypot(*(edges[:, 2:] - edges[:, :2]).T)))

    @derived("points")
    def _tree(self) -> Table:
        return Table(_outlines.box_tree(self._edge_array))

    @derived("points")
    def _low(self) -> Vec2:
        return Vec2(*self.points.array.min(axis=0))

    @derived("points")
    def _high(self) -> Vec2:
        return Vec2(*self.points.array.max(axis=0))

    @property
    def _middle(self) -> Vec2:
        return (self._low + self._high) * 0.5

    @property
    def _bounds(self) -> tuple[Vec2, Vec2]:
        return self._low + self.offset, self._high + self.offset

    def _edge(self, index: int) -> tuple[Vec2, Vec2]:
        edges = self._edges
        return Vec2(edges[index, 0], edges[index, 1]), Vec2(edges[index, 2], edges[index, 3])

    def _fold(self, low: Vec2, high: Vec2, visit: Callable[[Vec2, Vec2, T], T], state: T) -> T:
        """Run `state = visit(a, b, state)` for each edge whose box meets this one."""
        tree = self._tree
        leaves = tree.shape[0] >> 1

        def search(_: int, place: tuple[int, Any]) -> tuple[int, Any]:
            node = place[0]
            corners = [tree[node, column] for column in range(4)]
            misses = apart(low, high, Vec2(*corners[:2]), Vec2(*corners[2:]))
            onward = where(misses, trunc(tree[node, 4]), where(node < leaves, node * 2, node))
            return onward, (onward == node) | (onward == 0)

        def next_leaf(node: int) -> int:
            return loop(search, (node, node == 0), cap=_MAX_NODES, until=lambda place: place[1])[0]

        def step(_: int, progress: tuple[int, T]) -> tuple[int, T]:
            leaf, state = progress
            return next_leaf(trunc(tree[leaf, 4])), visit(*self._edge(leaf - leaves), state)

        return loop(step, (next_leaf(1), state), cap=_MAX_NODES, until=lambda now: now[0] == 0)[1]

    def _closest(self, point: Vec2, reach: float) -> tuple[float, Vec2, Vec2]:
        """The distance to the nearest edge, and its ends; infinite if none is within reach."""

        def visit(a: Vec2, b: Vec2, best: tuple[float, Vec2, Vec2]) -> tuple[float, Vec2, Vec2]:
            distance = _distance(point, a, b)
            return where(distance < best[0], (distance, a, b), best)

        pad = Vec2(reach, reach)
        return self._fold(point - pad, point + pad, visit, (inf, point, point))

    def _sample(self, random: Random, edge: bool) -> Sample:
        a, b = self._edge(_pick(self._edge_shares, random()))
        return Sample(a.lerp(b, random()) + self.offset, _normal(a, b))

    def _contains(self, point: Vec2) -> Any:
        return self._closest(point - self.offset, _tolerance(point))[0] <= _tolerance(point)

    def _skin(self, path: Path) -> float:
        low, high = absolute(self._low), absolute(self._high)
        x, y = absolute(self.offset) + Vec2(maximum(low.x, high.x), maximum(low.y, high.y))
        return path.skin(x + y)

    def _is_clear(self, path: Path) -> Any:
        if path.inside:
            return False
        box = path.box(path.radius + self._skin(path))
        return apart(*box, self._low + self.offset, self._high + self.offset)

    def _sweep(self, path: Path) -> Hit:
        offset = self.offset
        local = path._replace(start=path.start - offset, end=path.end - offset)
        hit = self._sweep_edges(local, self._skin(path))
        return hit._replace(point=hit.point + offset, glides=False)

    def _sweep_edges(self, path: Path, skin: float) -> Hit:
        facing = (-1.0 if path.inside else 1.0) if self._is_closed else None

        def visit(a: Vec2, b: Vec2, best: Hit) -> Hit:
            return earliest(best, sweep_segment(path, a, b, skin, facing))

        return self._fold(*path.box(path.radius + skin), visit, MISS)

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        x, y = x - self.offset.x, y - self.offset.y
        return _outlines.meet_circles(self._edge_array, x, y, radius, self._is_closed)

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        crosses = _outlines.meet_box(self._edge_array, low - self.offset, high - self.offset)
        return crosses or (self._is_closed and self._contains((low + high) / 2))


@built_in(group="Shapes")
class Polyline(_Chain):
    """An open chain of lines through `points`, each with the normal that a `Line` would have."""

    _has_inside = False


@built_in(group="Shapes")
class Polygon(_Chain):
    """The area within `points`, given either way round. It may be concave.

    Where the outline crosses itself, what it encloses an odd number of times is inside.
    """

    _is_closed = True

    points: Param[Table, Any] = _points(3)

    def _validate(self) -> None:
        _ = self._triangles  # one that is too intricate is refused now, rather than on first use

    @derived("points")
    def _triangles(self) -> Table:
        return Table(_outlines.triangles(self._edge_array))

    @derived("points")
    def _area_shares(self) -> Table:
        a, b, c = self._triangles.array.astype(float).transpose(1, 2, 0)
        return Table(_outlines.shares(np.abs((b - a)[0] * (c - a)[1] - (b - a)[1] * (c - a)[0])))

    def _sample(self, random: Random, edge: bool) -> Sample:
        if edge:
            return super()._sample(random, edge)
        triangles, index = self._triangles, _pick(self._area_shares, random())
        a, b, c = (Vec2(triangles[index, k, 0], triangles[index, k, 1]) for k in range(3))
        point = a.lerp(b.lerp(c, random()), sqrt(random()))
        return Sample(point + self.offset, (point - self._middle).normalize())

    def _encloses(self, point: Vec2) -> Any:
        def visit(a: Vec2, b: Vec2, odd: Any) -> Any:
            spans = (a.x > point.x) != (b.x > point.x)
            return odd ^ (spans & (((b - a).cross(point - a) > 0) == (b.x > a.x)))

        return self._fold(Vec2(point.x, -inf), point, visit, False)

    def _contains(self, point: Vec2) -> Any:
        return self._encloses(point - self.offset) | super()._contains(point)

    def _sweep_edges(self, path: Path, skin: float) -> Hit:
        enclosed = self._encloses(path.start)
        astray = negate(enclosed) if path.inside else enclosed
        # For the others, a box turned inside out visits no edge.
        distance, a, b = self._closest(path.start, where(astray, inf, -inf))
        share, normal = _share(path.start, a, b), _normal(a, b)
        beside = (share > 0) & (share < 1)
        outward = where(beside, (a - path.start).dot(normal) > 0, not path.inside)
        normal = where(outward, normal, -normal)
        inset = minimum(skin * 64 / maximum(a.distance(b), TINY), 0.5)  # a corner's tip has no room
        place = a.lerp(b, clamp(share, inset, 1 - inset)) + normal * path.radius
        found = super()._sweep_edges(path, skin)
        return where(astray & (distance > skin * 0.25), Hit(-3.0, place, normal, skin), found)
