"""Sprites that point the way they move."""

from __future__ import annotations

from motes.math import floor, maximum, minimum, where
from motes.params import NumberValue, Param, built_in
from motes.particles import Behavior, Field, Mote
from motes.vector import Vec2


class _Facing(Behavior):
    """The base of behaviours that turn sprites: at birth, after the forces, and after a bounce."""

    # SpeedOverLife and Orbit move particles in ways that their velocity does not show.
    _pace = Field(1.0, shared=True)
    _swirl = Field((0.0, 0.0), shared=True)

    def spawn(self, p: Mote) -> None:
        self._face(p)

    def collide(self, p: Mote, dt: float) -> None:
        self._face(p)

    def on_contact(self, p: Mote) -> None:
        self._face(p)

    def _face(self, p: Mote) -> None:
        _turn(p, 0.0)


def _motion(p: Mote) -> Vec2:
    motion: Vec2 = p.velocity * p._pace + p._swirl
    return motion


def _turn(p: Mote, offset: float) -> None:
    """By at most half a turn, as drawing between steps must not spin the long way round."""
    motion = _motion(p)
    heading = motion.angle + offset
    heading += floor((p.rotation - heading) * (1 / 360) + 0.5) * 360
    p.rotation = where(motion.length_squared() > 1e-6, heading, p.rotation)


@built_in(group="Orientation")
class AlignToVelocity(_Facing):
    """A look that points each sprite's +x side the way it moves. One at rest keeps its rotation."""

    offset: Param[float, NumberValue] = Param(
        0, unit="deg", description="Added to the heading: 90 suits an image that points up."
    )

    def _face(self, p: Mote) -> None:
        _turn(p, self.offset)


@built_in(group="Orientation")
class Stretch(_Facing):
    """A look that points each sprite the way it moves, and lengthens it by `1 + amount * speed`."""

    amount: Param[float, NumberValue] = Param(
        0.01, min=0, unit="s/px", description="0.01 adds the sprite's own width for every 100 px/s."
    )
    limit: Param[float | None, NumberValue | None] = Param(
        None, min=1, description="The longest it gets, as a multiple of the size."
    )

    def _face(self, p: Mote) -> None:
        super()._face(p)
        stretch = 1 + maximum(self.amount, 0.0) * _motion(p).length()
        p.stretch = stretch if self.limit is None else minimum(stretch, self.limit)
