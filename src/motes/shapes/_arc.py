"""Arcs: parts of a circle or of a ring."""

from __future__ import annotations

from typing import Any

import numpy as np

from motes.math import clamp, lerp, maximum, sqrt, where
from motes.params import NumberValue, Param, VectorValue, built_in
from motes.shapes import _outlines
from motes.shapes._shape import Flags, Floats, Random, Sample, Shape
from motes.shapes._sweeps import (
    MISS,
    NEVER,
    ROUNDING,
    TINY,
    Chord,
    Hit,
    Path,
    earliest,
    negate,
    sweep_disc,
    sweep_hollow,
    sweep_segment,
)
from motes.vector import Vec2

_RADIAN = 0.017453292519943295  # of a degree


@built_in(group="Shapes")
class Arc(Shape):
    """A part of a circle, or with `thickness` of a ring. It is solid from every side.

    Births on it have normals that point away from the centre. Its edge is its middle line.
    """

    _has_inside = False

    center: Param[Vec2, VectorValue] = Param((0, 0), unit="px", description="Of the circle.")
    radius: Param[float, NumberValue] = Param(
        50, min=0, unit="px", description="To the middle of the band."
    )
    start: Param[float, NumberValue] = Param(
        -60, unit="deg", description="The direction of its first end."
    )
    sweep: Param[float, NumberValue] = Param(
        120, min=-360, max=360, unit="deg", description="From there to the other end."
    )
    thickness: Param[float, NumberValue] = Param(
        0, min=0, unit="px", description="Of the band; twice the radius makes a sector."
    )

    @property
    def _anchor(self) -> Vec2:
        return self.center

    @property
    def _bearing(self) -> float:
        return self.start + self.sweep * 0.5

    @property
    def _radii(self) -> tuple[float, float]:
        return maximum(self.radius - self.thickness * 0.5, 0.0), self.radius + self.thickness * 0.5

    @property
    def _bounds(self) -> tuple[Vec2, Vec2]:
        reach = Vec2(1, 1) * self._radii[1]
        return self.center - reach, self.center + reach

    def _sample(self, random: Random, edge: bool) -> Sample:
        (inner, outer), outward = self._radii, Vec2.from_angle(self.start + self.sweep * random())
        distance = self.radius if edge else sqrt(lerp(inner * inner, outer * outer, random()))
        return Sample(self.center + outward * distance, outward)

    def _from_end(self, arm: Vec2) -> Vec2:
        """An arm from the centre, measured along the nearer end's radius and then past that end."""
        middle, half = Vec2.from_angle(self._bearing), Vec2.from_angle(abs(self.sweep) * 0.5)
        folded = Vec2(arm.dot(middle), abs(middle.cross(arm)))
        return Vec2(half.dot(folded), half.cross(folded))

    def _spans(self, arm: Vec2) -> Any:
        """Whether an arm from the centre points between the ends."""
        along, past = self._from_end(arm)
        return (past < 0) | ((past == 0) & (along >= 0)) | (abs(self.sweep) >= 360)

    def _contains(self, point: Vec2) -> Any:
        (inner, outer), arm = self._radii, point - self.center
        place = where(self._spans(arm), Vec2(arm.length(), 0.0), self._from_end(arm))
        gap = Vec2(place.x - clamp(place.x, inner, outer), place.y)
        return gap.length() <= (abs(point.x) + abs(point.y) + outer + 1) * ROUNDING

    def _skin(self, path: Path) -> float:
        return path.skin(abs(self.center.x) + abs(self.center.y) + self._radii[1])

    def _is_clear(self, path: Path) -> Any:
        (inner, outer), margin = self._radii, path.radius + self._skin(path)
        start, end = (path.start - self.center).length(), (path.end - self.center).length()
        nearest = (start + end - path.move.length()) * 0.5  # no point of the path is nearer
        return (maximum(start, end) < inner - margin) | (nearest > outer + margin * 2)

    def _sweep(self, path: Path) -> Hit:
        center, (inner, outer), skin = self.center, self._radii, self._skin(path)
        arm = path.start - center
        height = arm.length() - (inner + outer) * 0.5
        height = where(abs(height) > skin * 0.25, height, path.up.dot(arm))  # as on a `Line`
        under = (height < 0) & self._spans(arm) & (inner > path.radius)

        convex = sweep_disc(path, center, outer + path.radius, skin)
        found = where(self._spans(convex.normal) & negate(under), convex, MISS)
        found = earliest(found, self._sweep_hollow_side(path, under, skin))
        for angle in (self.start, self.start + self.sweep):
            outward = Vec2.from_angle(angle)
            end = sweep_segment(path, center + outward * inner, center + outward * outer, skin)
            found = earliest(found, where(abs(self.sweep) < 360, end, MISS))
        return found

    def _sweep_hollow_side(self, path: Path, under: Any, skin: float) -> Hit:
        """A path may come in through the gap, so it starts again where it is nearest the centre."""
        center, radius = self.center, self._radii[0] - path.radius
        chord = Chord.through(path, center, radius - skin)
        is_within = under | (chord.arm.length() < radius)
        skipped = where(is_within, 0.0, clamp(chord.middle / maximum(chord.length, TINY), 0.0, 1.0))
        rest = path._replace(start=path.start + path.move * skipped)
        hit = sweep_hollow(rest, center, radius, skin)
        strikes = (hit.time < NEVER) & self._spans(chord.at(chord.middle + chord.half))
        time = where(hit.time < 0, hit.time, lerp(skipped, 1.0, hit.time))
        counts = where(hit.time < 0, under, strikes) & (radius > 0)
        return where(counts, hit._replace(time=time), MISS)

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        (inner, outer), x, y = self._radii, x - self.center.x, y - self.center.y
        aside = abs((np.degrees(np.arctan2(y, x)) - self._bearing + 180) % 360 - 180)
        past, distance = np.maximum(aside - abs(self.sweep) / 2, 0) * _RADIAN, np.hypot(x, y)
        along = distance * np.cos(past)
        gap = np.hypot(along - np.clip(along, inner, outer), distance * np.sin(past))
        found: Flags = (gap < radius) | ((past == 0) & (distance > inner) & (distance < outer))
        return found

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        angles = np.linspace(self.start, self.start + self.sweep, 361) * _RADIAN
        outward, (inner, outer) = np.stack([np.cos(angles), np.sin(angles)], axis=1), self._radii
        outline = np.concatenate([outward * outer, outward[::-1] * inner]) + tuple(self.center)
        edges = np.hstack([outline, np.roll(outline, -1, axis=0)])
        return _outlines.meet_box(edges, low, high) or bool(self._contains((low + high) / 2))
