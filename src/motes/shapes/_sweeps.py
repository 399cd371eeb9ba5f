"""A moving circle against flat and round surfaces: the pieces that shapes are made of.

Rounding must never carry a particle across a surface, so each has a *skin*, a few float32 steps
thick. A path hits if it ends within half a skin, and is stopped a whole skin away. Only what was
put there can then be within a quarter, which counts as exactly on the surface.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from motes.math import clamp, loop, maximum, minimum, sqrt, where
from motes.vector import Vec2

T = TypeVar("T")

ROUNDING = 2e-6
"""The skin for each pixel of distance from the origin."""

LEAST_SKIN = 2e-4
TINY = 1e-30
NEVER = 2.0
_SHORT = 1 - 1e-6  # covers the rounding of a very long path


class Path(NamedTuple):
    """A particle's straight move, in the shape's coordinates."""

    start: Vec2
    end: Vec2
    radius: float
    inside: bool  # whether the particle belongs inside the shape; known when tracing
    up: Vec2  # against its acceleration: the side of a line that it lies on if it starts on it
    blur: float  # the least skin

    @property
    def move(self) -> Vec2:
        return self.end - self.start

    def box(self, margin: float | Vec2) -> tuple[Vec2, Vec2]:
        """The corners of a box that holds the centre's path, with a margin."""
        (x0, y0), (x1, y1) = self.start, self.end
        pad = Vec2(1, 1) * margin
        low, high = Vec2(minimum(x0, x1), minimum(y0, y1)), Vec2(maximum(x0, x1), maximum(y0, y1))
        return low - pad, high + pad

    def skin(self, magnitude: float) -> float:
        return self.blur + (magnitude + self.radius) * ROUNDING


class Hit(NamedTuple):
    """The first contact of a path with a shape, or `MISS`."""

    time: float  # the share of the path that is free: NEVER for a miss, negative if it starts in
    point: Vec2  # of the particle's centre as it touches; if it starts in, the nearest way out
    normal: Vec2  # toward the free side
    skin: float
    glides: Any = False  # it follows a hollow curve, and `point` is where that takes it


MISS = Hit(NEVER, Vec2(), Vec2(), 0.0)


def earliest(a: Hit, b: Hit) -> Hit:
    return where(b.time < a.time, b, a)


def negate(condition: Any) -> Any:
    return where(condition, False, True)


def only_if(condition: Any, change: Callable[[int, T], T], state: T) -> T:
    """`change(0, state)` or `state`. Unlike `where`, it is free while it holds for no particle.

    Only work that depends on one of the two arguments is spared, so add the 0 to any other input.
    """
    return loop(change, state, cap=1, count=where(condition, 1, 0))


def absolute(vector: Vec2) -> Vec2:
    return Vec2(abs(vector.x), abs(vector.y))


def apart(low: Vec2, high: Vec2, other_low: Vec2, other_high: Vec2) -> Any:
    """Whether two boxes have no point in common."""
    across = (high.x < other_low.x) | (low.x > other_high.x)
    return across | (high.y < other_low.y) | (low.y > other_high.y)


def direction(vector: Vec2, otherwise: tuple[float, float] = (0.0, -1.0)) -> Vec2:
    length = vector.length()
    return where(length > 0, vector / maximum(length, TINY), Vec2(*otherwise))


def turned_by(arm: Vec2, degrees: float) -> Vec2:
    """How far the end of an arm moves as it turns. Exactly nowhere for no turn."""
    cos, sin = Vec2.from_angle(degrees)
    return arm * (cos - 1) + Vec2(-arm.y, arm.x) * sin


def leeway(point: Vec2) -> float:
    """How near a shape counts as in it.

    That is more than a skin, so a move that ends on the surface does not enter again with the next.
    """
    return 0.01 + (abs(point.x) + abs(point.y)) * (8 * ROUNDING)


def free_share(gap: float, travel: float) -> float:
    """The share of a move that closes a gap, erring on the near side."""
    return clamp(gap / maximum(travel, TINY), 0.0, 1.0) * _SHORT


def side_of(height: float, skin: float, preferred: float, end_height: float) -> float:
    """1 or -1: the side of a thin wall that a path starts on."""
    tie = where(preferred != 0, preferred, end_height)
    return where(where(abs(height) > skin * 0.25, height, tie) < 0, -1.0, 1.0)


def sweep_face(
    path: Path,
    normal: Vec2,
    heights: tuple[float, float],
    skin: float,
    span: tuple[float, float, float, float, float] | None = None,
) -> Hit:
    """Against a one-sided face, given the particle's clearance at each end of the path.

    `span` is its place along the face at each end of the path, where the face begins and ends, and
    the skin there.
    """
    before, after = heights
    fall = before - after
    touch = clamp(before / maximum(fall, TINY), 0.0, 1.0)
    buried = before < skin * -0.25
    hits = buried | (after < skin * 0.5)
    if span is not None:
        first, last, begin, end, end_skin = span
        graze = free_share(before - skin * 0.5, fall)
        a, b = (first + (last - first) * where(buried, 0.0, share) for share in (graze, touch))
        seal = end_skin * where(buried, -0.25, 0.25)  # so that faces which meet leave no crack
        hits = hits & (maximum(a, b) >= begin - seal) & (minimum(a, b) <= end + seal)
    # Of two ways out, the shorter sorts first.
    time = where(buried, -1 - 1 / (1 - before), free_share(before - skin, fall))
    point = path.start + path.move * touch - normal * (before - fall * touch)
    return Hit(where(hits, time, NEVER), point, normal, skin)


def sweep_segment(path: Path, a: Vec2, b: Vec2, skin: float, facing: float | None = None) -> Hit:
    """Against a wall of no width. A start on it is on the side `facing`, or else the upper."""
    along = direction(b - a, (1.0, 0.0))
    normal = Vec2(along.y, -along.x)
    start, end = path.start - a, path.end - a
    before, after = start.dot(normal), end.dot(normal)
    side = side_of(before, skin, path.up.dot(normal) if facing is None else facing, after)
    heights = before * side - path.radius, after * side - path.radius
    span = start.dot(along), end.dot(along), 0.0, (b - a).length(), skin
    return sweep_corners(path, [a, b], skin, sweep_face(path, normal * side, heights, skin, span))


def sweep_corners(path: Path, corners: list[Vec2], skin: float, found: Hit) -> Hit:
    """Add the points that a particle with a radius can strike; one without pays nothing."""

    def visit(index: int, best: Hit) -> Hit:
        corner = corners[0]
        for position, other in enumerate(corners[1:], 1):
            corner = where(index == position, other, corner)
        return earliest(best, sweep_disc(path, corner, path.radius, skin))

    count = where(path.radius > 0, len(corners), 0)
    return loop(visit, found, cap=len(corners), count=count)._replace(glides=False)


class Chord(NamedTuple):
    """A path as seen from the centre of a circle."""

    arm: Vec2
    heading: Vec2
    length: float
    middle: float  # the distance along it to the point nearest the centre
    half: float  # from there to the circle

    @classmethod
    def through(cls, path: Path, center: Vec2, radius: float) -> Chord:
        arm, length = path.start - center, path.move.length()
        heading = path.move / maximum(length, TINY)
        offset = arm.cross(heading)
        half = sqrt(maximum((radius - offset) * (radius + offset), 0.0))
        return cls(arm, heading, length, -arm.dot(heading), half)

    def at(self, distance: float) -> Vec2:
        return self.arm + self.heading * clamp(distance, 0.0, self.length)


def sweep_disc(path: Path, center: Vec2, radius: float, skin: float) -> Hit:
    """Against a circle that the particle's centre must stay out of."""
    chord = Chord.through(path, center, radius + skin)
    entry = chord.middle - chord.half
    buried = chord.arm.length() < radius - skin * 0.25
    hits = (chord.middle > 0) & (chord.at(chord.middle).length() < radius + skin * 0.5)
    normal = direction(where(buried, chord.arm, chord.at(entry)))
    time = where(buried, -0.5, where(hits, free_share(entry, chord.length), NEVER))
    return Hit(time, center + normal * radius, normal, skin)


def sweep_hollow(path: Path, center: Vec2, radius: float, skin: float) -> Hit:
    """Against a circle that the particle's centre must stay in."""
    radius = maximum(radius, skin * 2)
    chord = Chord.through(path, center, radius - skin)
    leave, last = chord.middle + chord.half, path.end - center
    buried = chord.arm.length() > radius + skin * 0.25
    hits = last.length() > radius - skin * 0.5
    # A shallow path would strike again and again within the step, so it follows the wall instead.
    glides = negate(buried) & (chord.half < minimum((chord.length - leave) * 0.75, radius * 0.3))
    outward = direction(where(buried, chord.arm, where(glides, last, chord.at(leave))))
    time = where(buried, -0.5, where(hits, free_share(leave, chord.length), NEVER))
    return Hit(time, center + outward * radius, -outward, skin, glides)
