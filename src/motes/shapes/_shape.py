"""What every shape can do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.color import Color
from motes.params import Declared, values_within
from motes.shapes._sweeps import Hit, Path
from motes.vector import Vec2, _Pair

Random = Callable[[], float]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Sample(NamedTuple):
    """A point picked on or in a shape, for a birth."""

    point: Vec2
    normal: Vec2  # outward, of length 1; or zero where there is no such direction
    color: Color | None = None  # multiplies the particle's


class Shape(Declared):
    """The base of all shapes. Their parameters are attributes, and can change at any time."""

    _is_family = True
    _has_inside: ClassVar[bool] = True

    @classmethod
    def _coerce(cls, value: Any) -> Any:
        """A copy of a pygame Rect as a `Rect`, and sprites or a list as `Targets`."""
        if isinstance(value, Shape | type):
            return value
        from motes.shapes._rect import Rect
        from motes.shapes._targets import as_targets

        if not hasattr(value, "colliderect"):
            return value if (targets := as_targets(value)) is None else targets
        x, y, w, h = value
        return Rect(min(x, x + w), min(y, y + h), abs(w), abs(h))

    def contains(self, point: _Pair) -> bool:
        """Whether a point is in the shape or on its edge. This works in a behaviour too."""
        self._require_constants("contains")
        if not hasattr(point, "__len__") or len(point) != 2:
            raise TypeError(f"contains takes a point such as (10, 20), not {point!r}")
        found: bool = self._contains(Vec2(*point))
        return found

    def overlaps(self, other: Any) -> bool:
        """Whether two shapes overlap, by more than just touching. One must be a Circle or Rect."""
        other = as_shape(other, "overlaps")
        self._require_constants("overlaps")
        for first, second in ((self, other), (other, self)):
            if (found := first._overlaps(second)) is not None:
                return found
        kinds = f"{type(self).__name__} and {type(other).__name__}"
        raise TypeError(f"overlaps needs one of the two shapes to be a Circle or Rect, not {kinds}")

    def _require_constants(self, purpose: str) -> None:
        for name, value in self._values.items():  # which is empty inside a behaviour
            if any(True for _ in values_within(value)):
                raise TypeError(
                    f"{purpose} needs a shape of plain numbers, but this "
                    f"{type(self).__name__}'s {name} differs between particles: {value!r}"
                )

    # These run in kernels.

    @property
    def _anchor(self) -> Vec2:
        """A point that moves as the whole shape does."""
        raise NotImplementedError

    @property
    def _bearing(self) -> float | None:
        """An angle that turns as the whole shape does, about its anchor; None if it cannot turn."""
        return None

    def _sample(self, random: Random, edge: bool) -> Sample:
        """A point spread evenly over the area, or along the edge."""
        raise NotImplementedError

    def _contains(self, point: Vec2) -> Any:
        raise NotImplementedError

    def _is_clear(self, path: Path) -> Any:
        """A cheap test that holds for most paths that miss, and for none that hit."""
        raise NotImplementedError

    def _sweep(self, path: Path) -> Hit:
        """Where a path first meets the surface."""
        raise NotImplementedError

    # These run in plain Python.

    @property
    def _bounds(self) -> tuple[Vec2, Vec2]:
        """The corners of an upright box that holds it."""
        raise NotImplementedError

    def _overlaps(self, other: Shape) -> bool | None:
        """None if it is for the other shape to say."""
        return None

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        raise NotImplementedError

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        raise NotImplementedError


def is_constant(shape: Shape) -> bool:
    """Whether it is the same for every particle."""
    return not any(True for value in shape._values.values() for _ in values_within(value))


def as_shape(value: Any, purpose: str) -> Shape:
    """A shape of plain numbers, for a query."""
    shape = Shape._coerce(value)
    if not isinstance(shape, Shape):
        raise TypeError(
            f"{purpose} takes a shape, such as Circle(center, radius), Rect(x, y, w, h) "
            f"or a pygame Rect, not {value!r}"
        )
    shape._require_constants(purpose)
    return shape
