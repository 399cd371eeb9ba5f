"""Bouncing off shapes, and dying on them."""

from __future__ import annotations

from typing import Any
from zlib import crc32

from motes.behaviors._contacts import MAX_CONTACTS, Material, Solver, Surface
from motes.behaviors._motion import relative_param
from motes.math import exp, maximum, where
from motes.params import NumberValue, Param, built_in, derived
from motes.particles import Collider, Field, Mote, state_of, without_fields
from motes.shapes import TINY, Shape
from motes.vector import Vec2


def _shape() -> Param[Any, Any]:
    return Param(type=Shape, description="The surface, in the world's coordinates.")


def _inside(description: str) -> Param[Any, Any]:
    return Param(False, description=description)


def _radius() -> Param[Any, Any]:
    return Param(0, min=0, unit="px", description="The particle's; 0 collides by its centre.")


def _fingerprint(text: str) -> float:
    return float(crc32(text.encode()) % 2**22 + 1)  # small, so that sums are exact in float32


class _ShapeCollider(Collider):
    """A collider whose surface is a shape."""

    _was_at = Field((0.0, 0.0), description="Where the shape was at the last step.")
    _was_of = Field(0.0, description="Whose shape that was, as behaviours may come and go.")

    def _validate(self) -> None:
        shape = self._values["shape"]
        if self._values["inside"] and not shape._has_inside:
            raise ValueError(
                f"a {type(shape).__name__} has no inside, and is solid from both sides: "
                "leave out inside=True, or use a Polygon"
            )

    @derived("inside", "relative")
    def _switches(self) -> str:
        """The options that are on, as structure: each side of a shape has code of its own."""
        return " ".join(name for name in ("inside", "relative") if self._values[name])

    @derived()
    def _first_shape(self) -> float:
        return _fingerprint(repr(self._values["shape"]))

    @property
    def _identity(self) -> float:
        kind = type(self._values["shape"]).__name__
        return self._first_shape + _fingerprint(f"{kind} {self._switches}")

    @property
    def _material(self) -> Material:
        raise NotImplementedError

    def spawn(self, p: Mote) -> None:
        if "relative" not in self._switches:
            p._was_at, p._was_of = p.from_world(self._values["shape"]._anchor), self._identity

    @staticmethod
    def _collide_together(group: list[tuple[Any, Mote]], dt: float) -> None:
        surfaces = [collider._surface(own) for collider, own in group]
        p = without_fields(group[0][1])
        state, coasted = state_of(p), p.previous_velocity
        if (drag := state.drag()) is not None:  # drag turns round with the particle; forces do not
            coasted = coasted * exp(-(drag * dt))
        solver = Solver(surfaces, (p.velocity - coasted) * (1 / maximum(dt, TINY)), dt)
        touches = MAX_CONTACTS if state.reports_contacts else 1
        move = solver.solve(p.previous_position, p.position, p.velocity, p.alive, touches)
        p.position, p.velocity = move.end, move.velocity
        for index, touch in enumerate(move.touches):
            p.touch(*touch, when=move.touched > index)
        p.kill(move.dead)

    def _surface(self, p: Mote) -> Surface:
        """The shape as it is now, noting where that is for the next step."""
        shape, state = self._values["shape"], state_of(p)
        if "relative" in self._switches:
            scale, offset, heading = Vec2(1, 1), -state.origin, state.heading
            anchor = shape._anchor.rotate(heading)
            moved = anchor - p._was_at + (state.origin - state.pose("from_pose")[0])
        else:
            (scale, offset), anchor = state.placement, without_fields(p).from_world(shape._anchor)
            moved, heading = anchor - p._was_at, None
        moved = where(p._was_of == self._identity, moved, Vec2())
        p._was_at, p._was_of = anchor, self._identity
        inside = "inside" in self._switches
        return Surface(shape, inside, self._material, scale, offset, moved, heading)


@built_in(group="Collisions")
class Bounce(_ShapeCollider):
    """A collider that keeps particles out of a shape, or in it. None passes through, however fast.

    One that starts on the wrong side is moved to the nearest surface. A shape that is moved pushes
    those in its way, but does not add to their speed.
    """

    shape: Param[Shape, Any] = _shape()
    restitution: Param[float, NumberValue] = Param(
        1, min=0, description="The share of the speed toward the surface that is given back."
    )
    friction: Param[float, NumberValue] = Param(
        0, min=0, description="Sliding slows by this times the force that presses on the surface."
    )
    inside: Param[bool, bool] = _inside("Particles live inside the shape, and cannot leave it.")
    radius: Param[float, NumberValue] = _radius()
    relative: Param[bool, bool] = relative_param()

    @property
    def _material(self) -> Material:
        return Material(self.restitution, self.friction, self.radius, False)


@built_in(group="Collisions")
class Kill(_ShapeCollider):
    """A collider that kills particles where they touch a shape or, with `inside`, leave it.

    One that starts on the wrong side dies where it is.
    """

    shape: Param[Shape, Any] = _shape()
    inside: Param[bool, bool] = _inside("Particles live inside the shape, and die on leaving it.")
    radius: Param[float, NumberValue] = _radius()
    relative: Param[bool, bool] = relative_param()

    @property
    def _material(self) -> Material:
        return Material(0.0, 0.0, self.radius, True)
