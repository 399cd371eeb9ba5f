"""Steering, and control of speed."""

from __future__ import annotations

from typing import Any

from motes.behaviors._motion import Frame, midpoint, relative_param
from motes.math import clamp, maximum, where
from motes.params import (
    Curve,
    Domain,
    NumberValue,
    Param,
    VectorValue,
    built_in,
    params_of,
    traits_of,
    values_of,
    with_traits,
)
from motes.particles import Behavior, Field, Mote, nearest, state_of, without_fields
from motes.shapes import Targets, as_targets
from motes.vector import Vec2


def _point_or_targets(value: Any) -> Any:
    targets = as_targets(value)
    return Domain(Vec2).check(value, "target") if targets is None else targets


@built_in(group="Speed")
class Seek(Behavior):
    """A force toward a point, or toward the nearest of some `Targets`.

    The pull is as hard at any distance. One that is on the point, or has no target, feels nothing.
    With `turn_rate` they steer instead, as a homing missile does, and keep their speed.
    """

    target: Param[Vec2, VectorValue | Targets] = with_traits(
        Param((0, 0), unit="px", description="Where to go: a point, or Targets."),
        convert=_point_or_targets,
        nests=True,
    )
    acceleration: Param[float, NumberValue] = Param(
        500, unit="px/s^2", description="Negative flees."
    )
    relative: Param[bool, bool] = relative_param()
    turn_rate: Param[float | None, NumberValue | None] = with_traits(
        Param(None, min=0, unit="deg/s", description="Turn at most this fast, at a steady speed."),
        late=True,
    )

    def update(self, p: Mote, dt: float) -> None:
        target: Any = self.target
        if isinstance(target, Targets):
            frame, middle = Frame(p, False), midpoint(p)
            offset = frame.point(nearest(state_of(p), target, middle).position) - frame.point(
                middle
            )
        else:
            frame = Frame(p, self.relative)
            offset = target - frame.point(midpoint(p))
        is_ours = traits_of(params_of(self)["turn_rate"]).late  # a subclass may have the name
        if (rate := values_of(self)["turn_rate"] if is_ours else None) is None:
            p.accelerate(frame.to_particle(offset.with_length(self.acceleration)))
        else:
            way = frame.to_particle(offset) * where(self.acceleration < 0, -1.0, 1.0)
            _steer(without_fields(p), way, rate * dt)


def _steer(p: Mote, way: Vec2, most: float) -> None:
    """Turn the velocity, and this step's move by half as much, as the turn is made along it."""
    turn, moved = clamp(p.velocity.angle_to(way), -most, most), p.travel
    p.velocity = p.velocity.rotate(turn)
    p.position += moved.rotate(turn * 0.5) - moved


@built_in(group="Speed")
class MaxSpeed(Behavior):
    """Limits the velocity, and the distance moved in each step. List it after the forces."""

    speed: Param[float, NumberValue] = Param(300, min=0, unit="px/s", description="The limit.")

    def update(self, p: Mote, dt: float) -> None:
        limit, moved = maximum(self.speed, 0.0), p.travel
        p.velocity = p.velocity.limit(limit)
        p.position += moved.limit(limit * dt) - moved


@built_in(group="Speed")
class SpeedOverLife(Behavior):
    """Multiplies how fast particles travel. List it after the forces.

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
