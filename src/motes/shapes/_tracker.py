"""Follows the things of one `Targets` from step to step, for one world."""

from __future__ import annotations

from itertools import compress
from operator import is_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.params import values_of
from motes.shapes._shape import Floats, Shape
from motes.shapes._target_blocks import block_of
from motes.shapes._target_table import Intricate, Words, store_of
from motes.shapes._targets import Targets, intricate_shapes, note_indices
from motes.shapes._things import ANGLE, FARTHEST, HALF_WIDTH, BoxReader, RoundedBox


class Sighting(NamedTuple):
    """The things as the game has them at some moment."""

    things: list[Any]
    boxes: Floats
    shapes: list[Intricate]
    materials: Floats | None


class Course(NamedTuple):
    """How far the things had got at the end of a step."""

    goal: Sighting
    reached: Floats
    underway: bool  # whether more steps of the same update were to follow


class TrackerState(NamedTuple):
    """A `Tracker` at some moment."""

    course: Course | None
    jumps: tuple[Any, ...]


class Tracker:
    """Keeps the block and the store that kernels read of a `Targets`."""

    def __init__(self, targets: Targets, compiled: bool) -> None:
        self._compiled = compiled
        self.targets, self.number = targets, targets._number
        self.things: list[Any] = []  # in the order of the block
        self.block: Words = np.zeros(0, np.int32)
        self.store: Words = store_of([])
        self._jumps = targets._jumps[self] = []
        self._reader, self._course = BoxReader(), None
        self._latest: Sighting | None = None
        self._values: tuple[list[Any], list[Any]] | None = None  # if all are shapes: now, and then
        self._still: Sighting | None = None  # what the block shows, if nothing moves in it
        self._stored: list[NDArray[Any]] = []

    _course: Course | None

    def sight(self) -> Sighting:
        """Read the things. If that fails, nothing has changed."""
        targets, latest = self.targets, self._latest
        things, materials = targets._things(), targets._materials()
        same = latest is not None and _are_same(things, latest.things)
        if latest is not None and same:
            things = latest.things
            if self._values and self._values[0] == self._values[1]:
                return latest if materials is latest.materials else self._note(latest, materials)
        boxes = self._reader.read(things)
        has_shapes = self._reader.saw_shapes
        shapes = intricate_shapes(targets, things) if has_shapes else []
        self._values = None
        if has_shapes and all(isinstance(thing, Shape) for thing in things):
            values = [values_of(thing) for thing in things]
            self._values = values, [dict(each) for each in values]
        elif latest and same and not shapes and boxes.tobytes() == latest.boxes.tobytes():
            return latest
        return self._note(Sighting(things, boxes, shapes, None), materials)

    def _note(self, sighting: Sighting, materials: Floats | None) -> Sighting:
        self._latest = sighting._replace(materials=materials)
        return self._latest

    def stand(self, sighting: Sighting) -> None:
        """Show the things at rest where they are, for what happens between two steps."""
        if self._still is not sighting:
            self._show(sighting, sighting.boxes, sighting.boxes, True)
            self._still = sighting

    def advance(self, goal: Sighting, steps_left: int) -> None:
        """Have the things cover one step's share of their way."""
        course, now = self._course, goal.boxes
        note_indices(self.targets, goal.things)
        if course is None or (course.reached is now and not self._jumps):
            self.stand(goal)
        else:
            was, former_goal, known = self._match(course, goal)
            if steps_left > 1:
                # What a callback has moved, between two steps of one update, is there already.
                hurried = course.underway and (former_goal != now).any(axis=0)
                now = _part_way(was, now, np.where(hurried, 0, 1 - 1 / steps_left))
            self._show(goal, now, was, known)
        self._jumps.clear()
        self._course = Course(goal, now, steps_left > 1)

    def _match(
        self, course: Course, goal: Sighting
    ) -> tuple[Floats, Floats, NDArray[np.bool_] | bool]:
        """For each thing: where it was, where it was going, and whether it was there at all."""
        if goal.things is course.goal.things and not self._jumps:
            return course.reached, course.goal.boxes, True
        rows = dict(zip(map(id, course.goal.things), range(len(course.goal.things)), strict=True))
        for thing in self._jumps:
            rows.pop(id(thing), None)
        if not rows:
            return goal.boxes, goal.boxes, False
        former = np.array([rows.get(key, -1) for key in map(id, goal.things)], np.intp)
        known = former >= 0
        was = np.where(known, course.reached.take(former, axis=1), goal.boxes)
        return was, course.goal.boxes.take(former, axis=1), known

    def _show(
        self, sighting: Sighting, now: Floats, was: Floats, known: NDArray[np.bool_] | bool
    ) -> None:
        self.things, self._still = sighting.things, None
        self.block = block_of(now, was, known, sighting.shapes, sighting.materials, self._compiled)
        tables = [table for shape in sighting.shapes for table in shape.packed.tables]
        if not _are_same(tables, self._stored):
            self.store, self._stored = store_of(sighting.shapes), tables

    def save(self) -> TrackerState:
        return TrackerState(self._course, tuple(self._jumps))

    def load(self, state: TrackerState) -> None:
        self._course, self._jumps[:] = state


def places_reached(targets: Targets, state: TrackerState) -> Floats:
    """A row for each thing: its box at the last step, or NaN if its next move is not swept."""
    course, things = state.course, targets._things()
    places = np.full((len(things), len(RoundedBox._fields)), np.nan)
    if course is not None:
        rows = {id(thing): row for row, thing in enumerate(course.goal.things)}
        for thing in state.jumps:
            rows.pop(id(thing), None)
        for place, thing in zip(places, things, strict=True):
            if id(thing) in rows:
                place[:] = course.reached[:, rows[id(thing)]]
    return places


def state_reached(targets: Targets, places: Floats) -> TrackerState:
    """The inverse of `places_reached`."""
    things = targets._things()
    if places.shape != (len(things), len(RoundedBox._fields)):
        raise ValueError(f"expected a box for each of {len(things)} things")
    known: Any = (np.abs(places) <= FARTHEST).all(axis=1)
    boxes = np.ascontiguousarray(places[known].T, float)
    goal = Sighting(list(compress(things, known.tolist())), boxes, [], None)
    return TrackerState(Course(goal, boxes, False), ())


def _are_same(these: list[Any], those: list[Any]) -> bool:
    return len(these) == len(those) and all(map(is_, these, those))


def _part_way(start: Floats, goal: Floats, share_left: Floats) -> Floats:
    """Boxes move and turn smoothly, but take their new size at once."""
    way = goal - start
    way[HALF_WIDTH:ANGLE] = 0
    way[ANGLE] = (way[ANGLE] + 90) % 180 - 90
    return goal - way * share_left
