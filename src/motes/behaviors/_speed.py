"""Steering, and control of speed."""

from __future__ import annotations

from motes.behaviors._motion import Frame, midpoint, relative_param
from motes.math import maximum
from motes.params import Curve, NumberValue, Param, VectorValue, built_in
from motes.particles import Behavior, Field, Mote
from motes.vector import Vec2


@built_in(group="Speed")
class Seek(Behavior):
    """A force toward a point, as hard at any distance. A particle on it feels nothing."""

    target: Param[Vec2, VectorValue] = Param((0, 0), unit="px", description="Where to go.")
    acceleration: Param[float, NumberValue] = Param(
        500, unit="px/s^2", description="Negative flees."
    )
    relative: Param[bool, bool] = relative_param()

    def update(self, p: Mote, dt: float) -> None:
        frame = Frame(p, self.relative)
        offset = self.target - frame.point(midpoint(p))
        p.accelerate(frame.to_particle(offset.with_length(self.acceleration)))


@built_in(group="Speed")
class MaxSpeed(Behavior):
    """A limit on the velocity, and on the distance moved in each step. List it after the forces."""

    speed: Param[float, NumberValue] = Param(300, min=0, unit="px/s", description="The limit.")

    def update(self, p: Mote, dt: float) -> None:
        limit, moved = maximum(self.speed, 0.0), p.travel
        p.velocity = p.velocity.limit(limit)
        p.position += moved.limit(limit * dt) - moved


@built_in(group="Speed")
class SpeedOverLife(Behavior):
    """A multiplier of how fast particles travel. List it after the forces.

    The velocity itself is left alone, so a particle that stops sets off again the same way.
    """

    factor: Param[float, NumberValue] = Param(
        Curve(1, 0), description="Usually a curve. Negative goes backward."
    )
    last_factor = Field(1.0)
    _pace = Field(1.0, shared=True)

    def spawn(self, p: Mote) -> None:
        p._pace = p.last_factor = self.factor

    def update(self, p: Mote, dt: float) -> None:
        mean, moved = (p.last_factor + self.factor) * 0.5, p.travel
        p.position = p.position - moved + moved * mean
        p._pace = p.last_factor = self.factor
