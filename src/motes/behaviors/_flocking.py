"""Flocks, schools and swarms."""

from __future__ import annotations

from motes.math import exp, maximum, where
from motes.params import NumberValue, Param, built_in
from motes.particles import Behavior, Mote, Neighbor
from motes.spatial import MAX_LIMIT
from motes.vector import Vec2

# What a weight of 1 means. Lengths are in radii, so a flock of any scale behaves alike.
_PERSONAL_SPACE = 0.5
_SEPARATION = 12.0  # radii/s^2, from each neighbour that is touching
_COHESION = 4.0  # 1/s^2
_ALIGNMENT = 4.0  # 1/s
_CRUISING = 3.0  # 1/s
_GOLDEN_ANGLE = 137.50776


@built_in(group="Flocking")
class Flock(Behavior):
    """A steering by each particle's nearest neighbours: not too close, the same way, together."""

    radius: Param[float, NumberValue] = Param(
        40, min=0, unit="px", description="How far each one sees."
    )
    separation: Param[float, NumberValue] = Param(
        1, min=0, description="How hard it avoids those within half the radius."
    )
    alignment: Param[float, NumberValue] = Param(
        1, min=0, description="How quickly it matches their velocity."
    )
    cohesion: Param[float, NumberValue] = Param(
        1, min=0, description="How hard it steers toward their centre."
    )
    limit: Param[int, int] = Param(
        8, type=int, min=1, max=MAX_LIMIT, description="How many of the nearest it heeds."
    )
    speed: Param[float | None, NumberValue | None] = Param(
        120, min=0, unit="px/s", optional=True, description="It returns to this, unless None."
    )

    def update(self, p: Mote, dt: float) -> None:
        here, velocity, radius = p.previous_position, p.previous_velocity, self.radius
        space = maximum(radius * _PERSONAL_SPACE, 1e-6)
        escape = Vec2.from_angle((p.id & 1023) * _GOLDEN_ANGLE)  # where nothing else gives a way

        def heed(other: Neighbor) -> tuple[Vec2, Vec2, Vec2]:
            gain = other.velocity - velocity
            offset = other.position - here + gain * (dt * 0.5)  # at mid-step, as forces are
            distance = offset.length()
            away = where(distance > 0, -offset.normalize(), escape)
            return offset, gain, away * maximum(1 - distance / space, 0.0)

        near = p.neighbors(radius, self.limit)
        offsets, gains, crowding = near.sum(heed)
        share = 1 / maximum(near.count, 1)
        push = (
            crowding * (self.separation * _SEPARATION * radius)
            + offsets * (share * self.cohesion * _COHESION)
            + gains * (share * _approach(self.alignment * _ALIGNMENT, dt))
        )
        if self.speed is not None:
            ahead = where(velocity.length() > 0, velocity.normalize(), escape)
            push += (ahead * self.speed - velocity) * _approach(_CRUISING, dt)
        p.accelerate(push)


def _approach(rate: float, dt: float) -> float:
    """`rate`, lessened so that a step of any length never overshoots what it approaches."""
    return where(rate * dt < 1e-3, rate, (1 - exp(-rate * dt)) / dt)
