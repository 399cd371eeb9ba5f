"""Keeping an emitter or an effect on one of the game's objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from motes import shapes
from motes.params import as_point
from motes.vector import Vec2, _Pair


class Followed:
    """A thing whose place is read again and again, and an offset from it."""

    def __init__(self, thing: Any, offset: _Pair) -> None:
        self.thing, self._offset, self._read = thing, as_point(offset, "offset"), _reader(thing)
        self._name = f"the place of the {type(thing).__name__} being followed"

    def point(self) -> Vec2:
        point = as_point(self._read(self.thing), self._name)
        return point + self._offset if any(self._offset) else point

    def lead(self, follower: Any) -> None:
        """Bring an emitter or a playback to where the thing is now."""
        follower.position = self.point()


def _reader(thing: Any) -> Callable[[Any], Any]:
    if (read := shapes.place_reader(thing)) is not None and not isinstance(thing, Vec2):
        return read
    if callable(thing):
        return lambda function: function()
    hint = ", which never moves: pass the object that has it" if isinstance(thing, tuple) else ""
    raise TypeError(
        "follow takes a sprite with a rect or a position, or a function that returns a point, "
        f"not {thing!r}{hint}"
    )
