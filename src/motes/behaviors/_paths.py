"""Motion that is laid down beforehand, rather than caused by forces."""

from __future__ import annotations

from typing import Any

from motes.behaviors._motion import quarter_turn
from motes.math import floor, lerp, maximum, where
from motes.params import NumberValue, Param, Table, VectorValue, built_in
from motes.particles import Behavior, Field, Mote
from motes.vector import Vec2


def _launch_angle(p: Mote) -> float:
    return where(p.velocity.length_squared() > 0, p.velocity.angle, p.heading)


@built_in(group="Paths")
class Drive(Behavior):
    """A velocity set from values, usually curves, in place of the launch. Forces add to it.

    Each step is made at the velocity of its end, as in the engines whose files motes opens.
    """

    speed: Param[float, NumberValue] = Param(100, unit="px/s", description="Along `angle`.")
    angle: Param[float, NumberValue] = Param(
        0, unit="deg", description="From the direction of launch, or else the emitter's heading."
    )
    drift: Param[Vec2, VectorValue] = Param((0, 0), unit="px/s", description="Added, as by wind.")
    facing: Param[float | None, NumberValue | None] = Param(
        None, unit="deg", description="Holds the sprite at this rotation from `angle`."
    )
    head_start: Param[float, NumberValue] = Param(
        0, min=0, unit="s", at_birth=True, description="Begin this much travel along the way."
    )
    bearing = Field(0.0)
    driven = Field((0.0, 0.0))

    def spawn(self, p: Mote) -> None:
        p.bearing = _launch_angle(p)
        p.velocity = p.driven = self._steer(p)
        p.position += p.velocity * self.head_start

    def update(self, p: Mote, dt: float) -> None:
        wanted = self._steer(p)
        change, p.driven = wanted - p.driven, wanted
        p.velocity += change
        p.position += change * dt

    def _steer(self, p: Mote) -> Vec2:
        angle = p.bearing + self.angle
        if self.facing is not None:
            p.rotation = angle + self.facing
        return Vec2.from_angle(angle, self.speed) + self.drift


@built_in(group="Paths")
class Weave(Behavior):
    """A sideways shift from the line of launch, by how far along it each particle has come."""

    offsets: Param[Table, Any] = Param(
        Table([0.0, 20.0, 0.0, -20.0, 0.0]),
        unit="px",
        description="At even distances from `start` to `end`. Positive is from +x toward +y.",
    )
    end: Param[float, NumberValue] = Param(200, unit="px", description="The last one's distance.")
    start: Param[float, NumberValue] = Param(0, unit="px", description="The first one's distance.")
    birthplace = Field((0.0, 0.0))
    forward = Field((0.0, 0.0))
    shift = Field(0.0)

    def _validate(self) -> None:
        if len(self.offsets.shape) != 1:
            raise ValueError(
                f"offsets must be a list of numbers, not of shape {self.offsets.shape}"
            )

    def spawn(self, p: Mote) -> None:
        p.birthplace, p.forward = p.position, Vec2.from_angle(_launch_angle(p))
        self.update(p, 0.0)

    def update(self, p: Mote, dt: float) -> None:
        distance = (p.position - p.birthplace).dot(p.forward)
        share = (distance - self.start) / maximum(self.end - self.start, 1e-6)
        index = maximum(share, 0.0) * (self.offsets.shape[0] - 1)
        shift = lerp(self.offsets[index], self.offsets[index + 1], index - floor(index))
        p.position += quarter_turn(p.forward) * (shift - p.shift)
        p.shift = shift
