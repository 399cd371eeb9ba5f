"""What every shape can do."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from motes.color import Color
from motes.params._declared import Declared
from motes.vector import Vec2


class Sample(NamedTuple):
    point: Vec2
    normal: Vec2  # outward, of length 1; or zero where there is no such direction
    color: Color | None = None  # multiplies the particle's


class Shape(Declared):
    """The base of all shapes."""

    _is_family = True

    def _sample(self, random: Callable[[], float], edge: bool) -> Sample:
        """A point spread evenly over the area, or along the edge."""
        raise NotImplementedError
