"""Worlds whose opposite edges meet."""

from __future__ import annotations

from typing import Any

from motes.behaviors._motion import Frame, relative_param
from motes.math import clamp, floor, where
from motes.params import Param, built_in
from motes.particles import Behavior, Mote, without_fields
from motes.shapes import Rect
from motes.vector import Vec2


@built_in(group="Collisions")
class Wrap(Behavior):
    """Brings a particle that leaves a rectangle back in at the opposite side.

    A side of length 0 turns that axis off. List it after `Bounce` and `Kill`.
    """

    rect: Param[Rect, Any] = Param(
        Rect(0, 0, 640, 360), type=Rect, description="In the world's coordinates."
    )
    relative: Param[bool, bool] = relative_param()

    def collide(self, p: Mote, dt: float) -> None:
        p, rect = without_fields(p), self.rect
        frame = Frame(p, self.relative)
        start, end = frame.point(p.previous_position), frame.point(p.position)
        jump_x, entry_x = _cross(start.x, end.x, rect.x, rect.w)
        jump_y, entry_y = _cross(start.y, end.y, rect.y, rect.h)
        if (jump_x != 0) | (jump_y != 0):
            arrival = p.position + frame.to_particle(Vec2(jump_x, jump_y))
            p.teleport(p.previous_position + frame.to_particle(Vec2(entry_x, entry_y) - start))
            p.position = arrival  # the way in from the edge is travel


def _cross(start: float, end: float, low: float, length: float) -> tuple[float, float]:
    """Along one axis: the jump that brings a move's end inside, and where the move then begins."""
    jump = where(length > 0, -floor((end - low) / length) * length, 0.0)
    return jump, where(jump != 0, clamp(start + jump, low, low + length), start)
