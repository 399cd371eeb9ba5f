"""Particles that pull on each other, however far apart they are."""

from __future__ import annotations

from typing import Any

from motes.math import sqrt, where
from motes.params import NumberValue, Param, built_in
from motes.particles import Behavior, Mote, without_fields
from motes.vector import Vec2


@built_in(group="Interaction")
class Gravitation(Behavior):
    """Pulls each particle toward all the others of its emitter, as stars do.

    Each other one, at offset d, adds `strength * d / (length(d)^2 + softening^2)^1.5` to its
    acceleration. Far ones are taken in groups, which keeps the sum within 2%.
    """

    strength: Param[float, NumberValue] = Param(
        type=float, unit="px^3/s^2", description="The pull of one particle. Below 0 it pushes."
    )
    softening: Param[float, NumberValue] = Param(
        5, min=0, unit="px", description="Within about this distance the pull fades to nothing."
    )

    def update(self, p: Mote, dt: float) -> None:
        p, softening = without_fields(p), self.softening

        def pull(group: Any) -> Vec2:
            """The law's series about the group's centre, up to the second order."""
            (xx, xy, yy), offset = group.covariance, group.offset
            softened = offset.length_squared() + softening * softening
            inverse = where(softened > 1e-12, 1 / softened, 0.0)
            x, y = offset * inverse
            bend = Vec2(xx * x + xy * y, xy * x + yy * y)
            gain = 1 + (7.5 * offset.dot(bend) - 1.5 * (xx + yy)) * inverse
            pulled: Vec2 = (offset * gain - bend * 3) * (group.weight * inverse * sqrt(inverse))
            return pulled

        p.accelerate(p.groups(softening=softening).sum(pull) * self.strength)
