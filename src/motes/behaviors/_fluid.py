"""A liquid made of particles (smoothed-particle hydrodynamics).

Each sub-step has two passes. The first measures how crowded each particle is, which gives its
pressure, and evens out velocities. The second pushes each pair apart by the sum of their pressures,
as hard as the sub-step can stand. Both work in the middle of the sub-step, which keeps energy.
"""

from __future__ import annotations

from motes.behaviors._crowding import TINY, Crowding, firm_up, kick, nudge, substeps_param
from motes.math import clamp, maximum, minimum, where
from motes.params import NumberValue, Param, built_in
from motes.particles import Field, Mote, Neighbor, step_pass
from motes.vector import Vec2

_REACH = 1.8  # spacings
# At rest six neighbours lie at this share of the reach. Hexagons that each take up a square spacing
# are 1.075 apart; 3% more makes up for the squeezing of ordinary depths.
_AT_REST = 1.075 * 1.03 / _REACH
_REST_DENSITY = 6 * (1 - _AT_REST) ** 2
_MOST_PRESSURE = _REST_DENSITY / 2
_STIFFNESS = 0.33  # spacings, for each squared sub-step; it boils from about 0.45
_FULL_CROWD = 3.6  # the summed closeness beyond which it would boil, so that its push is weakened
_CALMING = 0.35  # the least evening in a sub-step at the most pressure, where it would boil
_PACKED, _HOPS = 4.0, 6.0  # the summed closeness from which it hops, and how often in a second
_COHESION = 10_000.0  # spacings/s^2

# What a viscosity of 1 means.
_EVENING = 120.0  # 1/s, toward its neighbours' velocity
_DRAG = 4.0  # 1/s, toward rest, as from a tank's front and back; this is what ends a slosh


@built_in(group="Interaction")
class Fluid(Crowding):
    """Makes an emitter's particles a liquid, which flows, splashes and comes level."""

    spacing: Param[float, float] = Param(
        6,
        min=0.01,
        max=10_000,
        unit="px",
        constant=True,
        description="At rest, each particle takes up the square of this.",
    )
    viscosity: Param[float, NumberValue] = Param(
        0.2, min=0, max=1, description="From 0, which sloshes for long, to 1, as thick as oil."
    )
    cohesion: Param[float, NumberValue] = Param(
        0.3, min=0, max=1, description="How strongly it draws itself into drops."
    )
    substeps: Param[int, int] = substeps_param(4)

    _midpoint = Field((0.0, 0.0))
    _pressure = Field(0.0)

    @step_pass(max_dt="_longest_step")
    def measure(self, p: Mote, dt: float) -> None:
        here, velocity, reach = p.midpoint, p.previous_velocity, self.spacing * _REACH

        def weigh(other: Neighbor) -> tuple[float, Vec2]:
            closeness = maximum(1 - (other.midpoint - here).length() * (1 / reach), 0.0)
            weight = closeness * closeness
            return weight, other.previous_velocity * weight

        density, flow = p.nearby(reach).sum(weigh)
        p._midpoint, p._pressure = here, clamp(density - _REST_DENSITY, 0.0, _MOST_PRESSURE)
        # Only what lies in a tank is dragged: neither a drop in flight, nor one in free space.
        is_lying = (p._pressure > 0) & ((p.velocity - velocity).length_squared() > 0)
        squeeze = p._pressure * (1 / _MOST_PRESSURE)
        evening = clamp(self.viscosity * _EVENING * dt, squeeze * squeeze * _CALMING, 0.5)
        p.velocity += (flow - velocity * density) * (
            evening / maximum(density, _REST_DENSITY * 1.5)
        )
        p.velocity -= velocity * where(is_lying, self.viscosity * _DRAG * dt, 0.0)

    @step_pass(max_dt="_longest_step")
    def press(self, p: Mote, dt: float) -> None:
        reach, stiffness = self.spacing * _REACH, self.spacing * _STIFFNESS / (dt * dt)
        pull = minimum(self.spacing * self.cohesion * _COHESION, stiffness)

        def repel(other: Neighbor) -> tuple[Vec2, float]:
            offset = p._midpoint - other._midpoint
            distance = offset.length()
            share = distance * (1 / reach)
            closeness = maximum(1 - share, 0.0)
            push = (p._pressure + other._pressure) * stiffness + (_AT_REST - share) * pull
            return offset * (push * closeness / maximum(distance, TINY)), closeness

        push, crowd = p.nearby(reach).sum(repel)
        change = push * (dt * _FULL_CROWD / maximum(crowd, _FULL_CROWD))
        firm_up(p, False, p._pressure > _MOST_PRESSURE / 2, dt)
        kick(p, change)
        p.position += change * (dt * 0.5) + _unsticking(p, push, crowd, dt) * self.spacing


def _unsticking(p: Mote, push: Vec2, crowd: float, dt: float) -> Vec2:
    """A move, in spacings, for those that pressure cannot help.

    Two on one spot have no direction to part in. Those that a hard blow has packed along a wall are
    only pressed against it, so now and then one of them hops out, against the push.
    """
    chance = p.random()
    hops = (crowd > _PACKED) & (chance < _HOPS * dt)
    return where(crowd > 0.99, nudge(chance) * 0.1, Vec2()) - push.normalize() * where(hops, 0.8, 0)
