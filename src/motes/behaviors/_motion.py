"""What the built-in behaviours share: where a force is sampled, and in whose coordinates."""

from __future__ import annotations

from motes.math import where
from motes.params import Param
from motes.particles import Mote, without_fields
from motes.vector import Vec2


def relative_param() -> Param[bool, bool]:
    return Param(False, description="Place it relative to the emitter, rather than in the world.")


def midpoint(p: Mote) -> Vec2:
    """`p.midpoint`, which in a subclass of a built-in force could be a user's field."""
    return without_fields(p).midpoint


class Frame:
    """The coordinates that a behaviour's points are given in: the world's, or the emitter's."""

    def __init__(self, p: Mote, relative: bool) -> None:
        world_scale = p.to_world((1, 1)) - p.to_world((0, 0))
        self._origin = where(relative, p.origin, p.from_world((0, 0)))
        self._scale = where(relative, Vec2(1, 1), world_scale)
        self._heading = where(relative, p.heading, 0.0)

    def point(self, position: Vec2) -> Vec2:
        """A particle's position in these coordinates."""
        return (position - self._origin).rotate(-self._heading) * self._scale

    def to_particle(self, vector: Vec2) -> Vec2:
        """A vector in these coordinates, in the particle's own."""
        return (vector * (Vec2(1, 1) / self._scale)).rotate(self._heading)


def quarter_turn(vector: Vec2) -> Vec2:
    """Turned from +x toward +y."""
    return Vec2(-vector.y, vector.x)
