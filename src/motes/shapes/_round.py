"""Circles and rings."""

from __future__ import annotations

from typing import Any

import numpy as np

from motes.math import clamp, lerp, maximum, minimum, sqrt, where
from motes.params import NumberValue, Param, VectorValue, built_in
from motes.shapes._shape import Flags, Floats, Random, Sample, Shape
from motes.shapes._sweeps import MISS, Hit, Path, apart, earliest, sweep_disc, sweep_hollow
from motes.vector import Vec2


def _skin(path: Path, center: Vec2, radius: float) -> float:
    return path.skin(abs(center.x) + abs(center.y) + radius)


def _stays_out(path: Path, center: Vec2, radius: float) -> Any:
    return apart(*path.box(radius + path.radius + _skin(path, center, radius)), center, center)


def _stays_in(path: Path, center: Vec2, radius: float) -> Any:
    room = maximum(radius - path.radius - _skin(path, center, radius), 0.0)
    farthest = maximum((path.start - center).length_squared(), (path.end - center).length_squared())
    return farthest < room * room


def _distance_to_box(point: Vec2, low: Vec2, high: Vec2) -> float:
    return point.distance((clamp(point.x, low.x, high.x), clamp(point.y, low.y, high.y)))


@built_in(group="Shapes")
class Circle(Shape):
    """A disc. Its normals point away from the centre."""

    center: Param[Vec2, VectorValue] = Param((0, 0), unit="px", description="The middle.")
    radius: Param[float, NumberValue] = Param(50, min=0, unit="px", description="Half the width.")

    @property
    def _anchor(self) -> Vec2:
        return self.center

    def _sample(self, random: Random, edge: bool) -> Sample:
        outward = Vec2.from_angle(random() * 360)
        distance = self.radius if edge else self.radius * sqrt(random())
        return Sample(self.center + outward * distance, outward)

    def _contains(self, point: Vec2) -> Any:
        return point.distance(self.center) <= self.radius

    def _is_clear(self, path: Path) -> Any:
        return (_stays_in if path.inside else _stays_out)(path, self.center, self.radius)

    def _sweep(self, path: Path) -> Hit:
        center, radius = self.center, self.radius
        if path.inside:
            return sweep_hollow(path, center, radius - path.radius, _skin(path, center, radius))
        return sweep_disc(path, center, radius + path.radius, _skin(path, center, radius))

    def _overlaps(self, other: Shape) -> bool:
        x, y, radius = np.array([*self.center, self.radius])[:, None]
        return bool(other._meets_circles(x, y, radius)[0])

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        return (x - self.center.x) ** 2 + (y - self.center.y) ** 2 < (radius + self.radius) ** 2

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        x, y = self.center
        within = low.x < x < high.x and low.y < y < high.y
        return within or _distance_to_box(self.center, low, high) < self.radius


@built_in(group="Shapes")
class Ring(Shape):
    """The band between two circles. Both are its edge; the inner one's normals face the centre."""

    center: Param[Vec2, VectorValue] = Param((0, 0), unit="px", description="The middle.")
    inner_radius: Param[float, NumberValue] = Param(
        40, min=0, unit="px", description="Of the hole."
    )
    radius: Param[float, NumberValue] = Param(50, min=0, unit="px", description="Of the outside.")

    def _validate(self) -> None:
        inner, outer = self._values["inner_radius"], self._values["radius"]
        if isinstance(inner, float) and isinstance(outer, float) and inner > outer:
            raise ValueError(
                f"a Ring's inner_radius ({inner:g}) cannot be more than its radius ({outer:g})"
            )

    @property
    def _anchor(self) -> Vec2:
        return self.center

    @property
    def _bounds(self) -> tuple[Vec2, Vec2]:
        reach = Vec2(self.radius, self.radius)
        return self.center - reach, self.center + reach

    @property
    def _radii(self) -> tuple[float, float]:
        return minimum(self.inner_radius, self.radius), self.radius

    def _sample(self, random: Random, edge: bool) -> Sample:
        (inner, outer), outward = self._radii, Vec2.from_angle(random() * 360)
        if edge:
            on_inner = random() * (inner + outer) < inner
            distance, normal = where(on_inner, (inner, -outward), (outer, outward))
        else:
            distance, normal = sqrt(lerp(inner * inner, outer * outer, random())), outward
        return Sample(self.center + outward * distance, normal)

    def _contains(self, point: Vec2) -> Any:
        distance = point.distance(self.center)
        return (distance >= self.inner_radius) & (distance <= self.radius)

    def _is_clear(self, path: Path) -> Any:
        center, (inner, outer) = self.center, self._radii
        if path.inside:
            return _stays_in(path, center, outer) & _stays_out(path, center, inner)
        return _stays_out(path, center, outer) | _stays_in(path, center, inner)

    def _sweep(self, path: Path) -> Hit:
        center, (inner, outer) = self.center, self._radii
        skin = _skin(path, center, outer)
        if path.inside:
            hole = where(inner > 0, sweep_disc(path, center, inner + path.radius, skin), MISS)
            return earliest(sweep_hollow(path, center, outer - path.radius, skin), hole)
        in_hole = (path.start.distance(center) * 2 < inner + outer) & (inner > path.radius)
        return where(
            in_hole,
            sweep_hollow(path, center, inner - path.radius, skin),
            sweep_disc(path, center, outer + path.radius, skin),
        )

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        distance = np.hypot(x - self.center.x, y - self.center.y)
        found: Flags = (distance < self.radius + radius) & (distance > self.inner_radius - radius)
        return found

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        farthest = max(
            self.center.distance((x, y)) for x in (low.x, high.x) for y in (low.y, high.y)
        )
        nearest = _distance_to_box(self.center, low, high)
        return nearest < self.radius and farthest > self.inner_radius
