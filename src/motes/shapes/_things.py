"""Reads the game's own objects, and shapes, as rounded boxes.

One box serves for nearly all of them: a circle is a box of no size with round corners, and a line
is a box of no height, turned.
"""

from __future__ import annotations

import math
import struct
from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes._structs import unpacked
from motes.params import values_of
from motes.shapes._lines import Line
from motes.shapes._rect import Rect
from motes.shapes._round import Circle
from motes.shapes._shape import Floats, Shape, as_shape

FARTHEST = 1e15
_PLACES = (*map(attrgetter, ("rect.center", "position", "center", "pos")), attrgetter("x", "y"))


class RoundedBox(NamedTuple):
    """A thing's place and size. Arrays of boxes have a row for each of these."""

    x: float  # of the middle
    y: float
    half_width: float = 0.0
    half_height: float = 0.0
    radius: float = 0.0  # added all round
    angle: float = 0.0


X, Y, HALF_WIDTH, HALF_HEIGHT, RADIUS, ANGLE = range(len(RoundedBox._fields))


def is_box(shape: Shape) -> bool:
    """Whether a shape is just its box, rather than something within it."""
    return isinstance(shape, Rect | Circle | Line)


def looks_like_a_thing(value: Any) -> bool:
    """Whether it is one thing, rather than a collection of them or a point."""
    if isinstance(value, Shape) or any(hasattr(value, name) for name in ("rect", "colliderect")):
        return True
    return not isinstance(value, Iterable) and (_is_arcade(value) or bool(place_reader(value)))


def place_reader(thing: Any) -> Callable[[Any], Any] | None:
    """What gets the middle of one of the game's objects, by whichever usual name it has."""
    for read in _PLACES:
        with suppress(AttributeError):
            if not callable(unpacked(read(thing), "xy")):
                return read
    return None


def box_of(thing: Any) -> RoundedBox:
    """Where a thing is now, or an error that says what it lacks."""
    if isinstance(thing, Shape):
        box = _box_of_shape(as_shape(thing, "Targets"))
    else:
        try:
            box = RoundedBox(*map(float, _numbers_of(thing)))
        except (AttributeError, TypeError, ValueError) as error:
            raise TypeError(
                f"the target {thing!r} has no position that motes can read ({error}). A target is "
                "a shape, a pygame Rect, or an object with a `rect`, a `position`, or `x` and `y`"
            ) from None
    if not all(abs(number) <= FARTHEST for number in box):
        raise ValueError(
            f"the place and size of the target {thing!r} must be finite and within "
            f"+-{FARTHEST:g}, but it is {box.half_width * 2:g} by {box.half_height * 2:g} "
            f"with radius {box.radius:g}, at ({box.x:g}, {box.y:g})"
        )
    return box


def _box_of_shape(shape: Shape) -> RoundedBox:
    if isinstance(shape, Circle):
        return RoundedBox(*shape.center, radius=shape.radius)
    if isinstance(shape, Line):
        along = shape.b - shape.a
        angle = (along.angle + 90) % 180 - 90
        return RoundedBox(*shape.a.lerp(shape.b, 0.5), along.length() / 2, angle=angle)
    low, high = shape._bounds
    return RoundedBox(*low.lerp(high, 0.5), *(high - low) / 2)


def _is_arcade(sprite_or_class: Any) -> bool:
    return hasattr(sprite_or_class, "center_x") and hasattr(sprite_or_class, "width")


def _numbers_of(thing: Any) -> tuple[Any, ...]:
    angle = 0
    if _is_arcade(type(thing)) or (_is_arcade(thing) and not hasattr(thing, "rect")):
        x, y, width, height = thing.center_x, thing.center_y, thing.width, thing.height
        angle = -getattr(thing, "angle", 0)  # it turns clockwise, with y up
    elif (rect := getattr(thing, "rect", None)) is not None or hasattr(thing, "colliderect"):
        left, top, width, height = _corner_and_size(thing if rect is None else rect)
        x, y = left + width / 2, top + height / 2
    else:
        if (read := place_reader(thing)) is None:
            raise AttributeError("its rect is None" if hasattr(thing, "rect") else "it has none")
        x, y, *_ = unpacked(read(thing), "xy")
        width, height = getattr(thing, "width", 0), getattr(thing, "height", 0)
    if (radius := getattr(thing, "radius", None)) is not None:
        return x, y, 0, 0, abs(radius), 0
    return x, y, abs(width) / 2, abs(height) / 2, 0, angle


def _corner_and_size(rect: Any) -> Any:
    if isinstance(rect, Rect):
        return rect.x, rect.y, rect.w, rect.h
    return unpacked(rect, ("x", "y", "width", "height"))


class BoxReader:
    """Reads many things again and again, sparing what work it can."""

    def __init__(self) -> None:
        self._shapes: dict[
            int, tuple[dict[str, Any], RoundedBox]
        ] = {}  # by id: values, and their box

    @property
    def saw_shapes(self) -> bool:
        """Whether there were any among the things last read."""
        return bool(self._shapes)

    def read(self, things: Sequence[Any]) -> Floats:
        kinds = set(map(type, things))
        known, self._shapes = self._shapes, {}
        boxes = None
        if kinds and all(map(_is_arcade, kinds)):
            boxes = _arcade_boxes(things)
        elif kinds and not any(issubclass(k, Shape) or _is_arcade(k) for k in kinds):
            boxes = _pygame_boxes(things)
        if boxes is not None:
            return boxes
        rows = [
            self._shape(thing, known) if isinstance(thing, Shape) else box_of(thing)
            for thing in things
        ]
        return _columns(list(chain.from_iterable(rows))).copy()

    def _shape(
        self, shape: Shape, known: dict[int, tuple[dict[str, Any], RoundedBox]]
    ) -> RoundedBox:
        values, entry = values_of(shape), known.get(id(shape))
        if entry is None or entry[0] != values:
            entry = dict(values), box_of(shape)
        self._shapes[id(shape)] = entry
        return entry[1]


def _columns(numbers: list[float], width: int = len(RoundedBox._fields)) -> Floats:
    """An array with a column for every so many numbers. This is the quickest way to one."""
    return np.frombuffer(array("d", numbers)).reshape(-1, width).T


def _pygame_boxes(sprites: Sequence[Any]) -> Floats | None:
    """The usual case, in a hurry. None if anything is amiss, for `box_of` to deal with."""
    numbers: list[float] = []
    boxes = np.zeros((len(RoundedBox._fields), len(sprites)))
    try:
        for sprite in sprites:
            numbers += sprite.rect[:]  # a slice is far quicker than looping over a Rect
        try:  # ints are several times quicker to pack as ints
            words = np.frombuffer(struct.pack(f"{len(numbers)}i", *numbers), np.int32)
            boxes[:RADIUS] = words.reshape(-1, 4).T
        except struct.error:
            boxes[:RADIUS] = _columns(numbers, 4)
    except (AttributeError, TypeError, ValueError):
        return None
    halves = boxes[HALF_WIDTH:RADIUS]
    halves *= 0.5
    boxes[:HALF_WIDTH] += halves
    return _rounded(boxes, sprites)


def _arcade_boxes(sprites: Sequence[Any]) -> Floats | None:
    try:
        rows = [(*each.position, each.width, each.height, 0, -each.angle) for each in sprites]
        boxes = _columns(list(chain.from_iterable(rows))).copy()
    except (AttributeError, TypeError, ValueError):
        return None
    boxes[HALF_WIDTH:RADIUS] *= 0.5
    return _rounded(boxes, sprites)


def _rounded(boxes: Floats, sprites: Sequence[Any]) -> Floats | None:
    """Make circles of the sprites that have a radius."""
    radii = [getattr(sprite, "radius", None) for sprite in sprites]
    if radii.count(None) < len(radii):
        circles = np.array([radius is not None for radius in radii])
        boxes[HALF_WIDTH:, circles] = 0
        try:
            boxes[RADIUS, circles] = [math.fabs(radius) for radius in radii if radius is not None]
        except TypeError:
            return None
    sizes = np.abs(boxes)
    boxes[HALF_WIDTH:RADIUS] = sizes[HALF_WIDTH:RADIUS]  # a flipped sprite's is negative
    return boxes if np.maximum.reduce(sizes, axis=None) <= FARTHEST else None


def turned_halves(boxes: NDArray[Any]) -> Floats:
    """Half the width and half the height of upright boxes that hold these, less their radii."""
    halves, angles = boxes[HALF_WIDTH:RADIUS], np.radians(boxes[ANGLE], dtype=float)
    found: Floats = halves * np.abs(np.cos(angles)) + halves[::-1] * np.abs(np.sin(angles))
    return found


def distances(boxes: Floats, x: Floats, y: Floats) -> Floats:
    """From each box to its own point; negative within it."""
    dx, dy, angles = x - boxes[X], y - boxes[Y], np.radians(boxes[ANGLE])
    cos, sin = np.cos(angles), np.sin(angles)
    gaps = np.abs([dx * cos + dy * sin, dy * cos - dx * sin]) - boxes[HALF_WIDTH:RADIUS]
    found: Floats = np.hypot(*np.maximum(gaps, 0)) + np.minimum(gaps.max(axis=0), 0)
    found -= boxes[RADIUS]
    return found
