"""A shape made of many things: the game's own objects, or other shapes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from motes.compiler import current_visit, refuse_in_body
from motes.params import Form, Packed, Param, Reading, Value, built_in, pack, packed, with_traits
from motes.shapes._in_kernels import on_capture
from motes.shapes._lines import Line, Polygon
from motes.shapes._outlines import runs
from motes.shapes._rect import Rect
from motes.shapes._round import Circle
from motes.shapes._shape import Flags, Floats, Shape
from motes.shapes._sweeps import LEAST_SKIN
from motes.shapes._target_table import Intricate
from motes.shapes._target_view import MAX_THINGS, TargetView, Thing
from motes.shapes._things import (
    RADIUS,
    BoxReader,
    X,
    Y,
    box_of,
    distances,
    is_box,
    looks_like_a_thing,
    turned_halves,
)
from motes.vector import Vec2

_CHUNK = 1 << 18  # pairs tested at once

ALL_TARGETS: WeakValueDictionary[int, Targets] = WeakValueDictionary()
"""Each that exists, by the number that kernels know it by."""


class _Things(Param[Any, Iterable[Any]]):
    """A list of shapes to files and the editor, but any collection to a game. It is not copied."""

    def _check(self, value: Any) -> Any:
        return _check_things(list(value) if type(value) is tuple and value else value)


def _check_things(things: Any) -> Any:
    if isinstance(things, Targets):
        return things.things
    if looks_like_a_thing(things):
        things = [things]
    if isinstance(things, Mapping):
        raise TypeError("Targets takes the things themselves: for a dict, pass its values()")
    if isinstance(things, Iterator):
        raise TypeError(
            "Targets reads its things at every step, and a generator can be read only once: "
            "pass a list, a pygame Group or an arcade SpriteList"
        )
    if not isinstance(things, Iterable) or isinstance(things, str):
        raise TypeError(
            f"Targets takes a list, a pygame Group or an arcade SpriteList, not {things!r}"
        )
    for thing in _listed(things):
        box_of(thing)
    return things


def _listed(things: Iterable[Any]) -> list[Any]:
    listed = list(things)
    if len(listed) > MAX_THINGS:
        raise ValueError(f"Targets holds at most {MAX_THINGS:,} things, not {len(listed):,}")
    return listed


@built_in(group="Shapes")
class Targets(Shape):
    """A shape made of many things, which are read again at each step as they move, come and go.

    `things` is a pygame Group, an arcade SpriteList or a list. A thing is a shape, a pygame Rect,
    a sprite, or any object with a `position` or with `x` and `y`; one with a `radius` is a circle.
    It serves `Bounce`, `Kill`, `Sensor`, `Seek`, `p.nearest`, `hits` and `pairs`, and their
    `Events` name the thing that was hit. Copies of an emitter or effect share it.
    """

    _has_inside = False
    _has_materials: ClassVar[bool] = False
    _is_named: ClassVar[bool] = True  # whether events give its things as their `target`

    things: Param[Any, Iterable[Any]] = with_traits(
        _Things(type=Shape, description="Sprites or shapes, in a group or a list."),
        many=True,
        affects="nothing",
    )

    # Each has its own of these, but as class variables they are no arguments to a type checker.
    _number: ClassVar[int]
    _forms: ClassVar[tuple[Form, ...]]  # of the shapes that it has held which are more than a box
    _jumps: ClassVar[WeakKeyDictionary[object, list[Any]]]  # teleports that each tracker has missed
    _indexed: ClassVar[list[Any] | None] = None  # the things as they were last given indices
    _view: ClassVar[TargetView | None] = None  # if it stands in for a parameter, in a kernel

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        number = next(number for number in count() if number not in ALL_TARGETS)
        ALL_TARGETS[number] = self
        vars(self).update(_number=number, _forms=(), _jumps=WeakKeyDictionary())
        return self

    def teleport(self, thing: Any) -> None:
        """Take the thing's next move to be a jump, which meets nothing on the way."""
        refuse_in_body("teleporting a target", "Use p.call to reach the game")
        box_of(thing)
        for unseen in self._jumps.values():
            unseen.append(thing)

    def __len__(self) -> int:
        return len(self._things_for_user())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._things_for_user())

    def __getitem__(self, index: int) -> Any:
        """The thing at an index from the latest step or `pairs`, even if some have gone since."""
        if self._indexed is None or current_visit.get() is not None:
            return self._things_for_user()[index]
        return self._indexed[index]

    def _things_for_user(self) -> list[Any]:
        refuse_in_body("counting or listing a Targets", "Use p.nearest(targets), and its `found`")
        return self._things()

    def __repr__(self) -> str:
        if self._view is not None:
            return "<Targets>"
        things = self._things()
        return f"Targets({things!r})" if holds_shapes(self) else f"<Targets holding {len(things)}>"

    def _things(self) -> list[Any]:
        return _listed(self._values["things"])

    def _materials(self) -> Floats | None:
        """A restitution, a friction and a radius for each thing, if they have their own."""
        return None

    def _clone(self, memo: dict[int, Any]) -> Self:
        return self

    def _to_freeze(self) -> dict[str, Any] | None:
        return {"things": tuple(self.things)} if holds_shapes(self) else None

    def _validate(self) -> None:
        intricate_shapes(self, self._things(), announce=False)

    def _pack(self) -> Packed:
        return pack(_read_targets, (self._forms, self._has_materials), ints=[self._number])

    @property
    def _bounds(self) -> tuple[Vec2, Vec2]:
        raise TypeError("a Targets cannot be a thing in another: list its things there instead")

    @property
    def _anchor(self) -> Vec2:
        return Vec2()

    def _contains(self, point: Vec2) -> Any:
        if current_visit.get() is None:
            x, y = np.array([point]).T
            return len(_meetings(self, x, y, np.array([1e-9]))) > 0

        def visit(thing: Thing, found: Any) -> Any:
            return found | thing.touches(point, LEAST_SKIN, thing.box())

        return view_of(self).fold(point, point, visit, False)

    def _meets_circles(self, x: Floats, y: Floats, radius: Floats) -> Flags:
        found = np.zeros(len(x), bool)
        found[_meetings(self, x, y, radius)[:, 0]] = True
        return found

    def _meets_box(self, low: Vec2, high: Vec2) -> bool:
        return any(_thing_meets_box(thing, low, high) for thing in self._things())


def _thing_meets_box(thing: Any, low: Vec2, high: Vec2) -> bool:
    if isinstance(thing, Shape):
        return thing._meets_box(low, high)
    box = box_of(thing)
    middle, half = Vec2(box.x, box.y), Vec2(box.half_width, box.half_height)
    if box.radius:
        return Circle(middle, box.radius)._meets_box(low, high)
    signs = (-1, -1), (1, -1), (1, 1), (-1, 1)
    corners = [middle + (half * sign).rotate(box.angle) for sign in signs]
    return Polygon(corners)._meets_box(low, high)


def _read_targets(reading: Reading) -> Targets:
    visit = current_visit.get()
    assert visit is not None
    stand_in = object.__new__(Targets)
    view = TargetView(visit, reading.number(0, "int"), *reading.detail)
    vars(stand_in).update(_values={}, _view=view)
    return stand_in


def view_of(targets: Targets) -> TargetView:
    """Its things, for the kernel that is running."""
    if targets._view is not None:
        return targets._view
    visit = current_visit.get()
    assert visit is not None
    on_capture.get()(targets)
    return TargetView(visit, targets._number, targets._forms)


def as_targets(value: Any) -> Targets | None:
    """A sprite, or a group or list of things, as a `Targets`. None for anything else."""
    if isinstance(value, Targets):
        return value
    if isinstance(value, type | str | bytes | Mapping | Iterator | np.ndarray):
        return None
    if looks_like_a_thing(value):
        return Targets([value])
    if isinstance(value, Iterable):
        plain = (int, float, str, tuple, list, np.generic, Value)
        if not any(isinstance(item, plain) for item in value):
            return Targets(value)
    return None


def note_indices(targets: Targets, things: list[Any]) -> None:
    """The game is about to be given indices into these, and may remove things as it uses them."""
    vars(targets)["_indexed"] = things


def holds_shapes(targets: Targets) -> bool:
    """Whether it is a plain list of shapes, and so can be written down."""
    things = targets.things
    return type(things) in (list, tuple) and all(isinstance(each, Shape) for each in things)


def intricate_shapes(targets: Targets, things: list[Any], announce: bool = True) -> list[Intricate]:
    """The things that are more than a box. The first of a new form changes what is compiled."""
    kinds = {kind for kind in set(map(type, things)) if issubclass(kind, Shape)}
    found, forms = [], targets._forms
    for row, thing in enumerate(things if kinds - {Rect, Circle, Line} else ()):
        if isinstance(thing, Shape) and not is_box(thing):
            box, data = box_of(thing), packed(thing)
            if data.form not in forms:
                forms += (data.form,)
            found.append(Intricate(row, forms.index(data.form) + 1, (box.x, box.y), data))
    if forms is not targets._forms:
        vars(targets)["_forms"] = forms
        if announce:
            targets._changed("things")
    return found


def meetings(targets: Targets, x: Floats, y: Floats, radius: Floats) -> NDArray[np.intp]:
    """Sorted rows of a circle's index and a thing's, for each two that overlap."""
    found = _meetings(targets, x, y, radius)
    note_indices(targets, targets._things())
    return found[np.lexsort(found.T[::-1])]


def _meetings(targets: Targets, x: Floats, y: Floats, radius: Floats) -> NDArray[np.intp]:
    things, found = targets._things(), [np.empty((0, 2), np.intp)]
    boxes = BoxReader().read(things)
    if not (things and len(x)):
        return found[0]
    intricate = {shape.row for shape in intricate_shapes(targets, things)}
    order, reach = np.argsort(x), turned_halves(boxes) + boxes[RADIUS] + radius.max()
    first = np.searchsorted(x[order], boxes[X] - reach[0])
    counts = np.searchsorted(x[order], boxes[X] + reach[0], "right") - first
    totals, begin = np.cumsum(counts), 0
    while begin < len(things):
        end = int(np.searchsorted(totals, totals[begin] + _CHUNK, "right"))
        circle = order[runs(first[begin:end], counts[begin:end])]
        row = np.repeat(np.arange(begin, end), counts[begin:end])
        level = np.abs(y[circle] - boxes[Y, row]) <= reach[1, row]
        circle, row = circle[level], row[level]
        meets = distances(boxes[:, row], x[circle], y[circle]) < radius[circle]
        for each in intricate.intersection(range(begin, end)):
            mine = circle[row == each]
            if len(mine):
                meets[row == each] = things[each]._meets_circles(x[mine], y[mine], radius[mine])
        found.append(np.stack([circle[meets], row[meets]], axis=1))
        begin = end
    return np.concatenate(found)
