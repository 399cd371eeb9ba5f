"""Behaviours that act once, to place and aim a newborn."""

from __future__ import annotations

from motes.math import where
from motes.params import NumberValue, Param, VectorValue, built_in
from motes.particles import Behavior, Mote
from motes.vector import Vec2


@built_in(group="Births")
class Fan(Behavior):
    """One direction for each newborn, which its launch, its sprite and its place can share.

    With `count=8, spacing=45`, every eight particles make an even ring.
    """

    angle: Param[float, NumberValue] = Param(
        0, unit="deg", at_birth=True, description="The direction."
    )
    spacing: Param[float, NumberValue] = Param(
        0, unit="deg", at_birth=True, description="Added for each particle in turn."
    )
    count: Param[int, int] = Param(
        1, type=int, min=1, max=1e9, description="After this many, begin at `angle` again."
    )
    distance: Param[float, NumberValue] = Param(
        0, unit="px", at_birth=True, description="Start this far out in that direction."
    )
    turn_launch: Param[bool, bool] = Param(True, description="Turn the velocity by it.")
    turn_sprite: Param[bool, bool] = Param(
        True, description="Add it to the rotation, unless that follows a curve."
    )

    def spawn(self, p: Mote) -> None:
        angle = self.angle + self.spacing * (p.id % self.count)
        p.position += Vec2.from_angle(angle + p.heading, self.distance)
        p.velocity = where(self.turn_launch, p.velocity.rotate(angle), p.velocity)
        p.rotation += where(self.turn_sprite, angle, 0.0)


@built_in(group="Births")
class Displace(Behavior):
    """A scale and then a shift of each newborn's place about the emitter, to stretch a shape."""

    offset: Param[Vec2, VectorValue] = Param(
        (0, 0), unit="px", at_birth=True, description="The shift."
    )
    scale: Param[Vec2, VectorValue] = Param((1, 1), at_birth=True, description="Along each axis.")

    def spawn(self, p: Mote) -> None:
        arm = (p.position - p.origin).rotate(-p.heading)
        p.position = p.origin + (arm * self.scale + self.offset).rotate(p.heading)


@built_in(group="Births")
class FramesInTurn(Behavior):
    """A rota that gives each newborn the next of the image's frames."""

    count: Param[int, int] = Param(
        1, type=int, min=1, max=65536, description="After this many, begin at the first again."
    )

    def spawn(self, p: Mote) -> None:
        p.frame = p.id % self.count
