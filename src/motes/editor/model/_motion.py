"""Moving the whole effect about in the preview, as a game would, to see what it leaves behind."""

from __future__ import annotations

import math
from typing import NamedTuple

from motes.vector import Vec2

MOTIONS = {
    "still": "Still",
    "circle": "Circle",
    "sway": "Back and forth",
    "pointer": "Follow the mouse",
}
PACES = {"Slow": 4.0, "Medium": 2.0, "Fast": 0.8}
"""Seconds for one lap."""


class Motion(NamedTuple):
    """A test motion. It is no part of the effect."""

    kind: str = "still"
    reach: float = 100  # pixels from the origin
    period: float = PACES["Medium"]

    def at(self, seconds: float, pointer: Vec2) -> Vec2:
        turn = math.tau * seconds / self.period
        if self.kind == "circle":
            return Vec2(math.cos(turn), math.sin(turn)) * self.reach
        if self.kind == "sway":
            return Vec2(math.sin(turn) * self.reach, 0)
        return pointer if self.kind == "pointer" else Vec2(0, 0)
