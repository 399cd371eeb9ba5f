"""The view of a world that a target shows."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real

from motes._structs import unpacked
from motes.vector import Vec2


class Camera:
    """A view that scrolls and zooms a drawing: `screen = (world - offset) * zoom`.

    `offset` is the point of the world, in pixels, that appears at the target's top-left corner
    (bottom-left in a `y_up` world). `zoom` is above zero, and scales sizes as well as positions.
    Both may be changed at any time.
    """

    __slots__ = ("_offset", "_zoom")

    def __init__(self, offset: Iterable[float] = (0, 0), zoom: float = 1) -> None:
        self.offset = offset
        self.zoom = zoom

    @property
    def offset(self) -> Vec2:
        return self._offset

    @offset.setter
    def offset(self, value: Iterable[float]) -> None:
        try:
            x, y = unpacked(value, "xy")
        except (TypeError, ValueError):
            raise TypeError(f"offset must be a pair of numbers, not {value!r}") from None
        self._offset = Vec2(_finite("offset", x), _finite("offset", y))

    @property
    def zoom(self) -> float:
        return self._zoom

    @zoom.setter
    def zoom(self, value: float) -> None:
        if _finite("zoom", value) <= 0:
            raise ValueError(f"zoom must be above 0, not {value!r}")
        self._zoom = float(value)

    def __repr__(self) -> str:
        return f"Camera(offset={tuple(self._offset)}, zoom={self._zoom})"


def _finite(name: str, value: object) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{name} takes numbers, not {value!r}")
    if not abs(value) <= 1e30:  # type: ignore[operator]
        raise ValueError(f"{name} must be finite and within 1e30, not {value!r}")
    return float(value)
