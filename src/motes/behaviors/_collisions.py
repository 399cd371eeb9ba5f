"""Bouncing off shapes, dying on them, and sensing them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any
from zlib import crc32

from motes.behaviors._collider_rows import MATERIAL, ColliderRows
from motes.behaviors._contacts import MAX_CONTACTS, Solver
from motes.behaviors._motion import relative_param
from motes.behaviors._sensing import sense_shape, sense_targets
from motes.behaviors._surfaces import Material, Surface, TargetsSurface
from motes.math import exp, floor, maximum, where
from motes.params import NumberValue, Param, built_in, derived, values_of
from motes.particles import Behavior, Collider, Field, Mote, state_of, strike, without_fields
from motes.shapes import TINY, Shape, Targets, is_constant, only_if, turned_by, view_of
from motes.vector import Vec2


def _shape() -> Param[Any, Any]:
    return Param(
        type=Shape, description="The surface, in the world's coordinates: one, a list or Targets."
    )


def _inside(description: str) -> Param[Any, Any]:
    return Param(False, description=description)


def _radius() -> Param[Any, Any]:
    return Param(0, min=0, unit="px", description="The particle's; 0 collides by its centre.")


def _fingerprint(text: str) -> float:
    return float(crc32(text.encode()) % 2**22 + 1)  # small, so that sums are exact in float32


class _ShapeCollider(Collider):
    """A collider whose surface is a shape."""

    _was_at = Field((0.0, 0.0), description="Where the shape was at the last step.")
    _was_of = Field(0.0, description="What sort of shape that was; 0 if none is known.")
    _was_facing = Field(0.0, description="Which way it lay, if it is a shape that can turn.")

    def _validate(self) -> None:
        shape = self._values["shape"]
        if self._values.get("inside") and not shape._has_inside:
            if isinstance(shape, Targets):
                raise ValueError(
                    "inside=True needs one shape, not a list or Targets: use a Polygon or a Mask"
                )
            raise ValueError(
                f"a {type(shape).__name__} has no inside, and is solid from both sides: "
                "leave out inside=True, or use a Polygon"
            )

    @derived("inside", "relative")
    def _switches(self) -> str:
        """The options that are on, as structure: each side of a shape has code of its own."""
        names = [name for name in ("inside", "relative") if name in self._params]
        return " ".join(name for name in names if self._values[name])

    def _continues(self, former: Behavior) -> bool:
        """Another collider's shape is another shape, and not this one before a move."""
        ours, theirs = self._values["shape"], values_of(former).get("shape")
        return ours is theirs or (not isinstance(ours, Targets) and repr(ours) == repr(theirs))

    @property
    def _identity(self) -> float:
        return _fingerprint(f"{type(self._values['shape']).__name__} {self._switches}")

    @property
    def _material(self) -> Material:
        raise NotImplementedError

    def spawn(self, p: Mote) -> None:
        if "relative" not in self._switches:
            shape = self._values["shape"]
            p._was_at, p._was_of = p.from_world(shape._anchor), self._identity
            if shape._bearing is not None:
                p._was_facing = shape._bearing

    def _merge_key(self) -> Hashable | None:
        values, shape = self._values, self._values["shape"]
        if type(self) not in (Bounce, Kill) or values["inside"] or isinstance(shape, Targets):
            return None
        varying = [(name, values[name]) for name in MATERIAL if _varies(values.get(name))]
        return (type(self).__name__, values["relative"], *varying) if is_constant(shape) else None

    def _merged(self, members: Sequence[Collider], former: Collider | None) -> Collider:
        if former is None:
            values = {name: self._values[name] for name in MATERIAL if name in self._params}
            shared = {name: value if _varies(value) else 0 for name, value in values.items()}
            former = type(self)(ColliderRows([]), relative=self._values["relative"], **shared)
        values_of(former)["shape"].hold(members)
        return former

    @staticmethod
    def _collide_together(group: list[tuple[Any, Mote]], dt: float) -> None:
        p = without_fields(group[0][1])
        alive = p.alive
        if solid := [each._surface(own) for each, own in group if not isinstance(each, Sensor)]:
            _resolve(p, solid, dt)
        for collider, own in group:
            if isinstance(collider, Sensor):
                surface = collider._surface(own)
                if isinstance(surface, TargetsSurface):
                    sense_targets(own, surface, alive)
                else:
                    sense_shape(own, surface, alive)

    def _surface(self, p: Mote) -> Surface | TargetsSurface:
        """The shape as it is now, noting where that is for the next step."""
        shape, state = self._values["shape"], state_of(p)
        is_known, is_relative = p._was_of == self._identity, "relative" in self._switches
        anchor = shape._anchor
        if is_relative:
            scale, offset, heading = Vec2(1, 1), -state.origin, state.heading
            anchor = anchor.rotate(heading)
        else:
            (scale, offset), heading = state.placement, None
            anchor = without_fields(p).from_world(anchor)
        bearing, own_turn = shape._bearing, None
        if bearing is not None:
            own_turn = bearing - p._was_facing
            own_turn -= floor(own_turn / 180 + 0.5) * 180  # half a turn leaves a line as it was
        if (part := state.part) is not None:  # the shape has come only part of its way
            left = where(is_known, part.still_to_go, 0.0)
            behind = (anchor - p._was_at) * left
            anchor, offset = anchor - behind, offset + behind * scale
            if bearing is not None and own_turn is not None:
                unturned = own_turn * left
                bearing, own_turn = bearing - unturned, own_turn - unturned
                pivot = shape._anchor if heading is None else shape._anchor.rotate(heading)
                offset += turned_by(pivot, -unturned)
                heading = -unturned if heading is None else heading - unturned
        moved, pivot, turn = anchor - p._was_at, anchor, None
        if is_relative:
            before = state.pose("from_pose")
            moved += state.origin - before[0]
            pivot, turn = state.origin + anchor, state.heading - before[1]
        if own_turn is not None:
            own_turn *= where(scale.x * scale.y < 0, -1.0, 1.0)
            turn, p._was_facing = own_turn if turn is None else turn + own_turn, bearing
        if turn is not None:
            moved = _with_turn(moved, state.previous_position - pivot, turn)
        moved = where(is_known, moved, Vec2())
        p._was_at, p._was_of = anchor, self._identity
        inside = "inside" in self._switches
        surface = Surface(shape, inside, self._material, scale, offset, moved, heading)
        if isinstance(shape, Targets):
            start, is_newborn = state.previous_position, not state.loaded
            return TargetsSurface(
                surface, view_of(shape).during(part), start, state.share, is_newborn
            )
        return surface


def _with_turn(moved: Vec2, arm: Vec2, turn: float) -> Vec2:
    """How far a shape has moved where a particle is, at the end of an arm from its anchor."""

    def add_turn(zero: int, moved: Vec2) -> Vec2:
        return moved + turned_by(arm + moved, turn + zero)

    return only_if(turn != 0, add_turn, moved)


def _varies(value: Any) -> bool:
    return value is not None and not isinstance(value, float)


def _resolve(p: Mote, surfaces: list[Surface | TargetsSurface], dt: float) -> None:
    state, coasted = state_of(p), p.previous_velocity
    if (drag := state.drag()) is not None:  # drag turns round with the particle; forces do not
        coasted = coasted * exp(-(drag * dt))
    step = dt if state.part is None else dt / (state.part.end - state.part.start)
    solver = Solver(surfaces, (p.velocity - coasted) * (1 / maximum(dt, TINY)), dt, step)
    touches = MAX_CONTACTS if state.reports_contacts and solver.bounces else 1
    move = solver.solve(p.previous_position, p.position, p.velocity, p.alive, touches)
    p.position, p.velocity = move.end, move.velocity
    for index, each in enumerate(move.touches):
        strike(state, move.touched > index, *each, is_fatal=move.dead)
    p.kill(move.dead)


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


@built_in(group="Collisions")
class Sensor(_ShapeCollider):
    """Reports a contact each time that a particle enters a shape, or is born in it.

    Particles pass through unchanged. With `Targets`, each thing is entered on its own.
    """

    shape: Param[Shape, Any] = _shape()
    radius: Param[float, NumberValue] = _radius()

    _was_in = Field(False, description="Whether it was in a lone shape at the last step.")
    _last = Field((0.0, 0.0), description="Where it was then, for Targets.")
    _last_radius = Field(-1.0, description="Its radius then; negative before its first step.")

    @property
    def _material(self) -> Material:
        return Material(0.0, 0.0, self.radius, False)
