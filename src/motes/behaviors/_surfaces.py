"""What a particle's move is swept against: one shape, or the things of a `Targets`.

A surface that moves is swept as if it had got there already, from a start that is shifted by its
*lag*: how far it has yet to move. Each kind of surface keeps that in its own way.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from motes.math import where
from motes.shapes import (
    LEAST_SKIN,
    MISS,
    NEVER,
    ROUNDING,
    Hit,
    Path,
    Shape,
    TargetView,
    Thing,
    negate,
)
from motes.vector import Vec2


class Material(NamedTuple):
    """The way that a collider treats the particles that touch it."""

    restitution: float
    friction: float
    radius: float
    kills: Any


class Meeting(NamedTuple):
    """Where a move first meets a surface."""

    hit: Hit
    material: Material
    lag: Vec2
    target: int = 0  # the key of the thing, if it is one of a `Targets`


def moves(lag: Vec2) -> Any:
    return (lag.x != 0) | (lag.y != 0)


def _unless_squeezed(hit: Hit, lag: Vec2, squeezed: Any) -> Hit:
    """Squeezed between two shapes, a particle enters the one that moves, never the still one."""
    return hit._replace(time=where(squeezed & moves(lag), NEVER, hit.time))


class Surface(NamedTuple):
    """A collider's shape, as one particle sees it in this step."""

    shape: Shape
    inside: bool
    material: Material
    scale: Vec2  # with `offset`, takes a particle's position to the shape's coordinates
    offset: Vec2
    moved: Vec2  # since the last step, in the particle's coordinates
    heading: float | None = None  # by which the shape is turned, after the offset

    def path(self, start: Vec2, end: Vec2, up: Vec2) -> Path:
        scale, offset = self.scale, self.offset
        blur = LEAST_SKIN + (abs(offset.x) + abs(offset.y)) * ROUNDING
        start, end, up = start * scale + offset, end * scale + offset, up * scale
        if self.heading is not None:
            start, end, up = (vector.rotate(-self.heading) for vector in (start, end, up))
        return Path(start, end, self.material.radius * abs(scale.x), self.inside, up, blur)

    def _unturned(self, vector: Vec2) -> Vec2:
        return vector if self.heading is None else vector.rotate(self.heading)

    def particle_vector(self, vector: Vec2) -> Vec2:
        """From the shape's coordinates, as are the next three."""
        return self._unturned(vector) * Vec2(1 / self.scale.x, 1 / self.scale.y)

    def particle_point(self, point: Vec2) -> Vec2:
        return (self._unturned(point) - self.offset) * Vec2(1 / self.scale.x, 1 / self.scale.y)

    def particle_normal(self, normal: Vec2) -> Vec2:
        return self._unturned(normal) * Vec2(*(where(part < 0, -1.0, 1.0) for part in self.scale))

    def particle_hit(self, hit: Hit) -> Hit:
        point, normal = self.particle_point(hit.point), self.particle_normal(hit.normal)
        return hit._replace(point=point, normal=normal, skin=hit.skin * abs(1 / self.scale.x))

    def sweep(self, start: Vec2, end: Vec2, up: Vec2) -> Hit:
        return self.particle_hit(self.shape._sweep(self.path(start, end, up)))

    @property
    def first_lag(self) -> Vec2:
        return self.moved

    def is_near(self, start: Vec2, end: Vec2, up: Vec2) -> Any:
        return negate(self.shape._is_clear(self.path(start + self.moved, end, up)))

    def meet(self, start: Vec2, end: Vec2, up: Vec2, lag: Vec2, squeezed: Any) -> Meeting:
        hit = self.sweep(start + lag, end, up)
        if not self.material.kills:
            hit = _unless_squeezed(hit, lag, squeezed)
        return Meeting(hit, self.material, lag)

    def lag_left(self, lag: Vec2, share: float) -> Vec2:
        return lag * share

    def lag_to_free(self, lag: Vec2, target: int, way_out: Vec2) -> Vec2:
        """The lag with which it would only just have moved over the particle."""
        return way_out


class _Eviction(NamedTuple):
    """The lag that a thing is given, to get a particle out of it."""

    target: int = 0
    lag: Vec2 = Vec2()


class _Lags(NamedTuple):
    """The lags of all the things of a `Targets`."""

    share: float  # of each one's move
    newer: _Eviction = _Eviction()
    older: _Eviction = _Eviction()


class TargetsSurface(NamedTuple):
    """The things of a `Targets`, as one particle sees them in this step."""

    whole: Surface  # how they are placed, and have moved, together
    view: TargetView
    start: Vec2  # of the particle's move
    share: float  # of the step that the particle lives through
    is_newborn: bool  # those are few, so their kernels go without shortcuts, and compile sooner

    @property
    def material(self) -> Material:
        return self.whole.material

    @property
    def first_lag(self) -> _Lags:
        return _Lags(self.share)

    def _reach(self, start: Vec2, end: Vec2, share: float) -> tuple[Vec2, Vec2]:
        path = self.whole.path(start + self.whole.moved * share, end, Vec2())
        return path.box(path.radius + path.blur)

    def is_near(self, start: Vec2, end: Vec2, up: Vec2) -> Any:
        return self.is_newborn or self.view.any_near(*self._reach(start, end, self.share))

    def _material(self, thing: Thing) -> Material:
        shared = self.whole.material
        if not self.view.has_materials:
            return shared
        restitution, friction, radius = (
            a + b for a, b in zip(shared, thing.material(), strict=False)
        )
        return Material(restitution, friction, radius, shared.kills)

    def meet(self, start: Vec2, end: Vec2, up: Vec2, lags: _Lags, squeezed: Any) -> Meeting:
        whole = self.whole
        first = whole.path(self.start, self.start, up).start

        def visit(thing: Thing, best: tuple[Hit, Vec2, int]) -> tuple[Hit, Vec2, int]:
            lag = (whole.moved + whole.particle_vector(thing.carry(first))) * lags.share
            for push in (lags.older, lags.newer):
                lag = where(push.target == thing.key, push.lag, lag)
            path = whole._replace(material=self._material(thing)).path(start + lag, end, up)
            hit = thing.sweep(path, thing.box())
            if not whole.material.kills:
                hit = _unless_squeezed(hit, lag, squeezed)
            return where(hit.time < best[0].time, (hit, lag, thing.number), best)

        reach = self._reach(start, end, lags.share)
        hit, lag, number = self.view.fold(*reach, visit, (MISS, Vec2(), 0), not self.is_newborn)
        thing = Thing(self.view, number)
        return Meeting(whole.particle_hit(hit), self._material(thing), lag, thing.key)

    def lag_left(self, lags: _Lags, share: float) -> _Lags:
        pushes = (push._replace(lag=push.lag * share) for push in lags[1:])
        return _Lags(lags.share * share, *pushes)

    def lag_to_free(self, lags: _Lags, target: int, way_out: Vec2) -> _Lags:
        older = where(lags.newer.target == target, lags.older, lags.newer)
        return _Lags(lags.share, _Eviction(target, way_out), older)
