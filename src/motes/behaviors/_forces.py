"""Forces: about a centre, and from a field."""

from __future__ import annotations

from numpy.typing import ArrayLike

from motes.behaviors._motion import Frame, midpoint, quarter_turn, relative_param
from motes.math import floor, lerp, maximum, noise_with_slope, radians, where
from motes.params import NumberValue, Param, Table, VectorValue, built_in, typed_keywords
from motes.particles import Behavior, Field, Mote
from motes.vector import Vec2

_TINY = 1e-6
_SWIRL_WIDTH = 0.6  # in the noise's units
_TYPICAL_SLOPE = 2.42  # the root mean square of the noise's slope in a plane


@built_in(group="Forces")
class RadialForce(Behavior):
    """A force away from, and around, where the emitter was at each particle's birth.

    With `space="local"` the centre moves with the emitter. A particle on it feels neither.
    """

    radial: Param[float, NumberValue] = Param(0, unit="px/s^2", description="Positive is outward.")
    tangential: Param[float, NumberValue] = Param(
        0, unit="px/s^2", description="Positive is from +x toward +y."
    )
    forward: Param[float | None, NumberValue | None] = Param(
        None, unit="px/s^2", description="Along the velocity. Negative brakes to a stop."
    )
    center = Field((0.0, 0.0))

    def spawn(self, p: Mote) -> None:
        p.center = p.origin

    def update(self, p: Mote, dt: float) -> None:
        outward = (midpoint(p) - (p.origin if p.local else p.center)).normalize()
        push = outward * self.radial + quarter_turn(outward) * self.tangential
        if self.forward is not None:
            stopping = -p.velocity.length() / maximum(dt, _TINY)
            push += p.velocity.with_length(maximum(self.forward, stopping))
        p.accelerate(push)


@typed_keywords
class _Well(Behavior):
    """A force about a point, which weakens with distance."""

    position: Param[Vec2, VectorValue] = Param((0, 0), unit="px", description="The centre.")
    strength: Param[float, NumberValue] = Param(300, unit="px/s^2")
    radius: Param[float | None, NumberValue | None] = Param(
        None, min=0, unit="px", description="Its reach; with None it is as strong everywhere."
    )
    falloff: Param[str, str] = Param(
        "linear",
        choices=("linear", "none", "inverse_square"),
        description="Fade to nothing at `radius`, stop short there, or weaken beyond it.",
    )
    relative: Param[bool, bool] = relative_param()

    def _push(self, inward: Vec2) -> Vec2:
        """The acceleration at full strength, given the unit vector toward the centre."""
        return inward * self.strength

    def update(self, p: Mote, dt: float) -> None:
        frame = Frame(p, self.relative)
        offset = self.position - frame.point(midpoint(p))
        push = self._push(offset.normalize()) * self._share(offset.length())
        p.accelerate(frame.to_particle(push))

    def _share(self, distance: float) -> float:
        if self.radius is None:
            return 1.0
        reach = distance / maximum(self.radius, _TINY)
        if self.falloff == "inverse_square":
            return 1 / maximum(reach * reach, 1.0)
        return where(reach < 1, 1 - reach if self.falloff == "linear" else 1.0, 0.0)


@built_in(group="Forces")
class Attractor(_Well):
    """A force toward a point. A particle exactly on the point feels nothing."""

    strength: Param[float, NumberValue] = Param(300, unit="px/s^2", description="Negative repels.")


@built_in(group="Forces")
class Vortex(_Well):
    """A force around a point. Particles spiral outward unless `pull` or drag holds them."""

    strength: Param[float, NumberValue] = Param(
        300, unit="px/s^2", description="Positive is from +x toward +y."
    )
    pull: Param[float, NumberValue] = Param(0, unit="px/s^2", description="Toward the centre.")

    def _push(self, inward: Vec2) -> Vec2:
        return inward * self.pull - quarter_turn(inward) * self.strength


@built_in(group="Forces")
class Orbit(Behavior):
    """A path that carries particles round the emitter, exactly, at any step length.

    Without `radius` it turns their own motion too, so a launch outward makes a spiral. With
    `radius` it alone decides where they are.
    """

    speed: Param[float, NumberValue] = Param(
        90, unit="deg/s", description="Positive is from +x toward +y."
    )
    radius: Param[float | None, NumberValue | None] = Param(
        None, unit="px", description="Sets the distance; None leaves it to the particle."
    )
    angle: Param[float | None, NumberValue | None] = Param(
        None,
        unit="deg",
        at_birth=True,
        description="Where on the circle to start. None keeps the side of birth, or picks any.",
    )
    follow: Param[bool, bool] = Param(
        True, description="Circle the emitter as it moves; False circles the place of birth."
    )
    center = Field((0.0, 0.0))
    phase = Field(0.0)
    last_speed = Field(0.0)
    last_radius = Field(0.0)
    last_heading = Field(0.0)
    _swirl = Field((0.0, 0.0), shared=True)

    def spawn(self, p: Mote) -> None:
        p.center, p.last_speed = p.origin, self.speed
        arm = p.position - p.origin
        if self.angle is not None:
            p.phase = self.angle + p.heading
        else:
            p.phase = where(arm.length() > 0, arm.angle, p.random() * 360)
        if self.radius is not None:
            p.last_radius = self.radius
            arm = Vec2.from_angle(p.phase, self.radius)
            p.position, p.velocity = p.origin + arm, self._tangent(arm)
            return
        if self.angle is not None:
            arm = Vec2.from_angle(p.phase, arm.length())
            p.position = p.origin + arm
        p._swirl = self._tangent(arm)

    def update(self, p: Mote, dt: float) -> None:
        center = p.origin if p.local else where(self.follow, p.origin, p.center)
        turn = (p.last_speed + self.speed) * 0.5 * dt
        p.last_speed = self.speed
        if self.radius is None:
            arm = (p.position - center).rotate(turn)
            p.velocity, p._swirl = p.velocity.rotate(turn), self._tangent(arm)
        else:
            if p.local:  # `spawn` cannot note the heading, which may then be a shape's normal
                turn += where(p.age > dt * 1.001, p.heading - p.last_heading, 0.0)
                p.last_heading = p.heading
            p.phase = (p.phase + turn) % 360
            outward = Vec2.from_angle(p.phase)
            arm = outward * self.radius
            growth = (self.radius - p.last_radius) / maximum(dt, 1e-4)
            p.velocity, p.last_radius = self._tangent(arm) + outward * growth, self.radius
        p.position = center + arm

    def _tangent(self, arm: Vec2) -> Vec2:
        return quarter_turn(arm) * radians(self.speed)


@built_in(group="Forces")
class Turbulence(Behavior):
    """Stirs particles with swirls (curl noise).

    With drag they follow the swirls, at about `strength / drag` px/s. A drag of a few per second
    also lets the swirls fling them out, into webs of ten times the mean density or more. They stay
    evenly spread with no drag, or with one above about `10 * sqrt(strength / scale)`.
    """

    strength: Param[float, NumberValue] = Param(
        200, unit="px/s^2", description="The typical acceleration."
    )
    scale: Param[float, NumberValue] = Param(
        80, min=0.001, unit="px", description="About the width of a swirl."
    )
    speed: Param[float, NumberValue] = Param(
        0.5, unit="1/s", description="About how often the pattern renews; 0 freezes it."
    )

    def update(self, p: Mote, dt: float) -> None:
        x, y = midpoint(p) * (_SWIRL_WIDTH / maximum(self.scale, _TINY))
        _, slope_x, slope_y = noise_with_slope(x, y, (p.time - dt / 2) * self.speed * _SWIRL_WIDTH)
        p.accelerate(Vec2(slope_y, -slope_x) * (self.strength / _TYPICAL_SLOPE))


@built_in(group="Forces")
class FlowField(Behavior):
    """A force from a grid of vectors, blended between the centres of its cells.

    Outside the grid it does nothing. With drag, particles follow the vectors as velocities.
    """

    field: Param[Table, ArrayLike | Table] = Param(
        type=Table, description="An array of (rows, columns, 2): the x and y of each cell's vector."
    )
    cell: Param[float, NumberValue] = Param(
        32, min=0.001, unit="px", description="The side of a cell."
    )
    position: Param[Vec2, VectorValue] = Param(
        (0, 0), unit="px", description="The outer corner of the first cell."
    )
    strength: Param[float, NumberValue] = Param(
        1, unit="px/s^2", description="The acceleration for a vector of length 1."
    )
    relative: Param[bool, bool] = relative_param()

    def _validate(self) -> None:
        if self.field.shape[2:] != (2,):
            raise ValueError(
                f"field must have the shape (rows, columns, 2), not {self.field.shape}; "
                "numpy.stack([x, y], axis=-1) makes one"
            )

    def update(self, p: Mote, dt: float) -> None:
        frame, field = Frame(p, self.relative), self.field
        rows, columns, _ = field.shape
        x, y = (frame.point(midpoint(p)) - self.position) * (1 / maximum(self.cell, _TINY))
        inside = (x >= 0) & (x <= columns) & (y >= 0) & (y <= rows)
        x, y = x - 0.5, y - 0.5
        left, top = floor(x), floor(y)

        def across(row: float) -> Vec2:
            ends = (Vec2(field[row, at, 0], field[row, at, 1]) for at in (left, left + 1))
            return lerp(next(ends), next(ends), x - left)

        vector = lerp(across(top), across(top + 1), y - top)
        p.accelerate(frame.to_particle(where(inside, vector * self.strength, Vec2())))
