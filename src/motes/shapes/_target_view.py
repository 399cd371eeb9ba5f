"""The things of a `Targets`, as a kernel finds and sweeps them. See `_target_table`."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from motes.compiler import Number, Type, apply
from motes.math import clamp, floor, inf, loop, maximum, trunc, where
from motes.params import Form, Reading
from motes.shapes import _target_table as layout
from motes.shapes._in_kernels import TARGETS_TABLE
from motes.shapes._rect import sweep_box
from motes.shapes._shape import Shape
from motes.shapes._sweeps import LEAST_SKIN, NEVER, ROUNDING, Hit, Path, leeway, only_if, turned_by
from motes.shapes._things import RoundedBox
from motes.vector import Vec2

T = TypeVar("T")

MAX_THINGS = 100_000
_MAX_ROUNDS = 2 * MAX_THINGS


class _Cursor(NamedTuple):
    """How far a search of the index has got."""

    groups: int  # the bits of the summary that are left
    word: int
    bits: int  # those of that word's masks that are left


def _lowest_bit(bits: Any) -> int:
    """Which is the lowest bit that is set: the exponent of that bit alone, as a float."""
    if not isinstance(bits, Number):
        return int(bits & -bits).bit_length() - 1
    exponent: int = apply("to_bits", "float", (bits & -bits) * 1.0) >> 23 & 255
    return exponent - 127


def _without_lowest(bits: Any) -> Any:
    rest = bits & (bits - 1)
    return rest if isinstance(bits, Number) else rest & 0xFFFFFFFF  # plain ints do not wrap


class _Tables(Protocol):
    """Where the table is read from: a visit of a kernel, or the pool itself."""

    def read(self, table: int, index: Any, type: Type) -> Any: ...


class TargetView:
    """One `Targets`, in a kernel."""

    def __init__(
        self, tables: _Tables, number: int, forms: tuple[Form, ...], has_materials: bool = False
    ) -> None:
        self._tables, self.forms, self.has_materials = tables, forms, has_materials
        self.block, self.store = self.read(number * 2, "int"), self.read(number * 2 + 1, "int")
        self.count: int = self.read(self.block + layout.COUNT, "int")
        self.part: tuple[float, float] | None = None

    def during(self, part: tuple[float, float] | None) -> TargetView:
        """The same things as they move between two shares of the step; None is all of it."""
        view = copy.copy(self)
        view.part = part
        return view

    def read(self, address: Any, type: Type = "float") -> Any:
        return self._tables.read(TARGETS_TABLE, address, type)

    def fold(
        self, low: Vec2, high: Vec2, visit: Callable[[Thing, T], T], state: T, sift: bool = True
    ) -> T:
        """Run `state = visit(thing, state)` for each thing whose move may have met this box.

        Without `sift` it visits some more that are nearby, and has less code.
        """
        search = _IndexSearch(self, low, high)

        def step(_: int, progress: tuple[_Cursor, T]) -> tuple[_Cursor, T]:
            cursor, slot, meets = search.try_next(progress[0], sift)

            def visit_found(zero: int, state: T) -> T:
                return visit(Thing(self, search.index_at(slot + zero)), state)

            return cursor, only_if(meets, visit_found, progress[1])

        start = search.start, state
        return loop(step, start, cap=_MAX_ROUNDS, until=lambda now: search.is_spent(now[0]))[1]

    def any_near(self, low: Vec2, high: Vec2) -> Any:
        """Whether `fold` would visit any."""
        search = _IndexSearch(self, low, high)

        def step(_: int, progress: tuple[_Cursor, Any]) -> tuple[_Cursor, Any]:
            cursor, _, meets = search.try_next(progress[0])
            return cursor, meets

        start = search.start, False
        return loop(step, start, cap=_MAX_ROUNDS, until=lambda s: s[1] | search.is_spent(s[0]))[1]

    def nearest(self, point: Vec2) -> tuple[int, Vec2]:
        """The index and middle of the thing whose middle is nearest; -1 if there is none."""

        def visit(index: int, best: tuple[float, int]) -> tuple[float, int]:
            distance = (Thing(self, index).middle() - point).length_squared()
            return where(distance < best[0], (distance, index), best)

        index = loop(visit, (inf, -1), cap=MAX_THINGS, count=self.count)[1]
        return index, where(index < 0, point, Thing(self, index).middle())


class _IndexSearch:
    """The things whose bounds meet a box, one after another."""

    def __init__(self, view: TargetView, low: Vec2, high: Vec2) -> None:
        read, block = view.read, view.block
        low, high = low - Vec2(1, 1) * leeway(low), high + Vec2(1, 1) * leeway(high)
        self._read, self._limits, self._count = read, (high.x, high.y, -low.x, -low.y), view.count
        words, self._span = read(block + layout.WORDS, "int"), read(block + layout.SPAN, "int")
        self._bounds = block + layout.HEADER + view.count * layout.ROWS
        self._order = self._bounds + view.count * 4
        masks, lines = self._order + view.count, []
        for side, limit in enumerate(self._limits):
            origin = read(block + layout.ORIGINS + side)
            scale = read(block + layout.SCALES + side % 2)
            bin = trunc(clamp((limit - origin) * scale, 0.0, layout.BINS - 1.0))
            lines.append(masks + bin * (words * 4 + 2))
        self._masks = [line + words * side for side, line in enumerate(lines)]
        is_tall = read(block + layout.IS_TALL, "bool")
        first, last = where(is_tall, (lines[1], lines[3]), (lines[0], lines[2]))
        groups = read(first + words * 4, "int") & read(last + (words * 4 + 1), "int")
        self.start = _Cursor(groups, -1, 0)

    def index_at(self, slot: int) -> int:
        index: int = self._read(self._order + slot, "int")
        return index

    def _ends_group(self, cursor: _Cursor) -> Any:
        following = cursor.word + 1
        return following >> self._span << self._span == following

    def is_spent(self, cursor: _Cursor) -> Any:
        return (cursor.bits == 0) & (cursor.groups == 0) & self._ends_group(cursor)

    def _next_word(self, _: int, cursor: _Cursor) -> _Cursor:
        groups, word = where(
            self._ends_group(cursor),
            (_without_lowest(cursor.groups), _lowest_bit(cursor.groups) << self._span),
            (cursor.groups, cursor.word + 1),
        )
        bits = -1
        for mask in self._masks:
            bits &= self._read(mask + word, "int")
        return _Cursor(groups, word, bits)

    def try_next(self, cursor: _Cursor, sift: bool = True) -> tuple[_Cursor, int, Any]:
        """Move to the next that the masks allow. Gives its slot, and whether it meets the box."""
        cursor = loop(
            self._next_word,
            cursor,
            cap=_MAX_ROUNDS,
            until=lambda now: (now.bits != 0) | self.is_spent(now),
        )
        slot, meets = cursor.word * 32 + _lowest_bit(cursor.bits), cursor.bits != 0
        for side, limit in enumerate(self._limits if sift else ()):
            meets &= self._read(self._bounds + self._count * side + slot) <= limit
        return cursor._replace(bits=_without_lowest(cursor.bits)), slot, meets


class Thing(NamedTuple):
    """One of the things, in a kernel."""

    view: TargetView
    number: int  # its place among them

    def _row(self, row: int) -> Any:
        view = self.view
        return view.read(view.block + layout.HEADER + view.count * row + self.number)

    @property
    def key(self) -> int:
        """Tells it from every other thing in the world, until the next step. Never 0."""
        address: int = self.view.block + self.number
        return address

    def middle(self) -> Vec2:
        return Vec2(self._row(layout.NOW), self._row(layout.NOW + 1))

    def box(self) -> RoundedBox:
        part = self.view.part
        return self._stored_box(layout.NOW) if part is None else self._box_at(part[1])

    def former_box(self) -> RoundedBox:
        part, was = self.view.part, self._stored_box(layout.WAS)
        return was if part is None else where(part[0] > 0, self._box_at(part[0]), was)

    def _stored_box(self, when: int) -> RoundedBox:
        return RoundedBox(*(self._row(when + row) for row in range(len(RoundedBox._fields))))

    def _box_at(self, share: float) -> RoundedBox:
        """Part of the way through the step. It moves and turns smoothly, but grows at once."""
        now, was, left = self._stored_box(layout.NOW), self._stored_box(layout.WAS), 1 - share
        x, y = now.x - (now.x - was.x) * left, now.y - (now.y - was.y) * left
        return now._replace(x=x, y=y, angle=now.angle - _turn_between(was, now) * left)

    @property
    def is_known(self) -> Any:
        """Whether it was there a step ago, and has not been teleported."""
        return self._row(layout.KNOWN) != 0

    def material(self) -> tuple[float, ...]:
        """What it adds to its collider's restitution, friction and radius."""
        rows = range(layout.MATERIAL, layout.ROWS)
        return tuple(self._row(row) for row in rows)

    def carry(self, point: Vec2) -> Vec2:
        """How far this step's move would have taken a point that was fixed to it."""
        now, was = self.box(), self.former_box()
        turn = _turn_between(was, now)
        return Vec2(now.x - was.x, now.y - was.y) + turned_by(point - (was.x, was.y), turn)

    def sweep(self, path: Path, box: RoundedBox) -> Hit:
        """Where a path first meets it, if it is at this box."""
        hit, form = _sweep_box(path, box), self._row(layout.FORM)
        for number, known in enumerate(self.view.forms, 1):

            def sweep_shape(zero: int, _: Hit, known: Form = known) -> Hit:
                return self._sweep_shape(path, box, known, zero)

            hit = only_if(form == number, sweep_shape, hit)
        return hit

    def touches(self, point: Vec2, radius: float, box: RoundedBox) -> Any:
        """Whether a circle at rest touches it, if it is at this box."""
        x, y = (point - (box.x, box.y)).rotate(-box.angle)
        gap = Vec2(maximum(abs(x) - box.half_width, 0.0), maximum(abs(y) - box.half_height, 0.0))
        found, form = gap.length() <= radius + box.radius, self._row(layout.FORM)
        path = Path(point, point, radius, False, Vec2(), LEAST_SKIN)
        for number, known in enumerate(self.view.forms, 1):

            def test_shape(zero: int, _: Any, known: Form = known) -> Any:
                return self._sweep_shape(path, box, known, zero).time < NEVER

            found = only_if(found & (form == number), test_shape, found)
        return found

    def _sweep_shape(self, path: Path, box: RoundedBox, form: Form, zero: int) -> Hit:
        """By the shape's own code, which takes its numbers from the thing's record."""
        view = self.view
        record = view.block + trunc(self._row(layout.RECORD)) + zero
        shift = Vec2(view.read(record), view.read(record + 1)) - (box.x, box.y)
        source = _ShapeData(view, record + 2, form.size[1])
        shape: Shape = Reading(form, source, None).value()  # type: ignore[arg-type]
        hit = shape._sweep(path._replace(start=path.start + shift, end=path.end + shift))
        return hit._replace(point=hit.point - shift)


def _turn_between(was: RoundedBox, now: RoundedBox) -> float:
    turn = now.angle - was.angle
    return turn - floor(turn / 180 + 0.5) * 180  # half a turn leaves a box as it was


def _sweep_box(path: Path, box: RoundedBox) -> Hit:
    middle, half = Vec2(box.x, box.y), Vec2(box.half_width, box.half_height)
    upright, size = box.angle == 0, abs(box.x) + abs(box.y) + half.x + half.y
    pivot = where(upright, Vec2(), middle)  # an upright one is swept just as a Rect is
    axis = Vec2.from_angle(box.angle)
    start, end, up = (
        Vec2(axis.dot(each), axis.cross(each))
        for each in (path.start - pivot, path.end - pivot, path.up)
    )
    blur = path.blur + where(upright, 0.0, size * ROUNDING)
    local = Path(start, end, path.radius + box.radius, False, up, blur)
    hit = sweep_box(local, middle - pivot - half, middle - pivot + half)
    point, normal = hit.point.rotate(box.angle) + pivot, hit.normal.rotate(box.angle)
    return hit._replace(point=point, normal=normal)


class _ShapeData(NamedTuple):
    """A shape's packed data, where it lies in the table."""

    view: TargetView
    start: int
    tables: int

    def input(self, word: int, type: Type) -> Any:
        return self.view.read(self.start + 2 * self.tables + word, type)

    def read(self, table: int, index: Any, type: Type) -> Any:
        view = self.view
        first, length = (view.read(self.start + 2 * table + part, "int") for part in (0, 1))
        return view.read(view.store + first + clamp(trunc(index), 0, length - 1), type)
