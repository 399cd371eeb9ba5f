"""The thing of a `Targets` that is nearest to a particle."""

from __future__ import annotations

from typing import Any, NamedTuple

from motes.compiler import located
from motes.math import inf, where
from motes.particles._state import ParticleState
from motes.shapes import Targets, view_of
from motes.vector import Vec2


class Nearest(NamedTuple):
    """The result of `p.nearest`. It is true if there was any thing to find."""

    found: bool
    position: Vec2  # of its middle; the particle's own if there is none
    distance: float  # to its middle; infinite if there is none
    index: int  # type: ignore[assignment]  # its place among the things; -1 if there is none

    def __bool__(self) -> bool:
        return bool(self.found)


def nearest(state: ParticleState, targets: Any, point: Vec2) -> Nearest:
    """The point and the result are in the particle's coordinates."""
    if not isinstance(targets, Targets):
        problem = (
            f"p.nearest takes a Targets, not a {type(targets).__name__}. Make one outside the "
            "behaviour, as in foes = Targets(enemies), and write p.nearest(foes)"
        )
        raise state.visit.refuse(located(problem))
    scale, offset = state.placement
    index, middle = view_of(targets).nearest(point * scale + offset)
    found = index >= 0
    position = where(found, (middle - offset) * Vec2(1 / scale.x, 1 / scale.y), point)
    return Nearest(found, position, where(found, position.distance(point), inf), index)
