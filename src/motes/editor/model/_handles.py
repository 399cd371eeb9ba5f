"""The outlines and the draggable points of an emitter, its shapes and its behaviours."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from motes.behaviors import Links, Muted, Strand
from motes.editor.model._document import words
from motes.editor.model._quantities import bounds, typical
from motes.editor.model._relevance import idle_names
from motes.editor.model._stand_ins import stand_in
from motes.formats import Recipe
from motes.grids import Grid
from motes.math import clamp
from motes.params import Address, Frozen, Table, params_of, thaw, traits_of
from motes.particles import Behavior, EmitterPath
from motes.shapes import Arc, Line, Mask, Polygon, Polyline, Rect, Shape
from motes.vector import Vec2

_MOST_CORNERS = 200  # beyond this, a polygon is only moved whole
_SIDES = "size", "height"
_HEADING_ARM = 34  # screen pixels

Move = Callable[[Vec2], dict[str, Any]]
"""The parameters to set for a handle to be at a point."""


class Axes(NamedTuple):
    """The origin and turn of an object's own coordinates, within the effect's."""

    origin: Vec2 = Vec2(0, 0)
    turn: float = 0

    def outward(self, point: Vec2) -> Vec2:
        return self.origin + point.rotate(self.turn)

    def inward(self, point: Vec2) -> Vec2:
        return Vec2(*(round(axis) + 0.0 for axis in (point - self.origin).rotate(-self.turn)))


@dataclass(frozen=True)
class Handle:
    """A point in the viewport that changes parameters when it is dragged."""

    label: str
    role: str  # "emitter", "turn", "place" or "size"
    address: Address
    axes: Axes
    local: Vec2
    move: Move

    @property
    def point(self) -> Vec2:
        return self.axes.outward(self.local)

    def dragged(self, recipe: Recipe, point: Vec2) -> Recipe:
        """The recipe with this handle at a point, to the nearest pixel."""
        for name, value in self.move(self.axes.inward(point)).items():
            recipe = recipe.with_value((*self.address, name), value)
        return recipe


@dataclass
class Overlay:
    """The outlines and handles that are drawn over the preview."""

    outlines: list[list[Vec2]] = field(default_factory=list)
    handles: list[Handle] = field(default_factory=list)


class _Grip(NamedTuple):
    """A handle in its object's own coordinates, before it is placed."""

    names: tuple[str, ...]  # which must all be constants for it to be offered
    role: str
    point: Vec2
    move: Move


def overlay_of(recipe: Recipe, selected: int | None, zoom: float = 1) -> Overlay:
    """Every emitter's position, and all else of the selected one, whose handles come last.

    A pivot has a handle only once it is off centre, as its outline covers the art.
    """
    overlay = Overlay()
    for key in sorted(recipe.emitters, key=lambda key: key == selected):
        node = recipe.emitters[key]
        position, heading = node["position"], node["heading"]
        is_placed = "position" not in idle_names(recipe, key, node)
        if key == selected:
            own = Axes(position, heading) if is_placed else Axes(turn=heading)
            _add_parts(overlay, node, key, own)
            if "pivot" in node.values:
                _add_pivot(overlay, recipe, key, own)
        if key == selected and is_placed:
            arm = Vec2.from_angle(heading, _HEADING_ARM / zoom)
            turn = Handle("Heading", "turn", (key,), Axes(position), arm, _turned)
            overlay.handles.insert(0, turn)
        if is_placed:
            title, place = recipe.title(key), _setting("position")
            overlay.handles.append(Handle(title, "emitter", (key,), Axes(), position, place))
    return overlay


def _turned(point: Vec2) -> dict[str, Any]:
    return {"heading": round(point.angle)}


def _setting(name: str) -> Move:
    return lambda point: {name: point}


def _add_parts(overlay: Overlay, emitter: Frozen, key: int, own: Axes) -> None:
    axes = own
    for address, node in emitter.walk((key,)):
        if address[1:2] == ("behaviors",) and emitter["behaviors"][address[2]].cls is Muted:
            continue
        if issubclass(node.cls, Behavior):  # which is followed by its own shapes
            relative = "relative" in params_of(node.cls) and node["relative"] is True
            axes = own if relative or issubclass(node.cls, Strand | Links) else Axes()
        elif address[1:2] in (("shape",), ("path",)):
            axes = own
        if node.cls is EmitterPath and node["smooth"]:
            path = thaw(node, {})
            overlay.outlines.append([own.outward(path.point_at(n / 100)) for n in range(101)])
        if issubclass(node.cls, Grid):
            _add_grid(overlay, node, address)
        if not issubclass(node.cls, Behavior | Shape):
            continue
        for item in _features(node):
            if isinstance(item, list):
                overlay.outlines.append([axes.outward(point) for point in item])
            elif address[1] == "path" and item.names == ("thickness",):
                continue  # an emitter keeps to the middle line
            elif all(isinstance(node[name], float | Vec2 | Table) for name in item.names):
                label = f"{node.cls.__name__}: {', '.join(map(words, item.names)).lower()}"
                label = f"Path, {label}" if address[1] == "path" else label
                handle = Handle(label, item.role, address, axes, item.point, item.move)
                overlay.handles.append(handle)


def _add_grid(overlay: Overlay, grid: Frozen, address: Address) -> None:
    corner, size = grid["position"], Vec2(grid["columns"], grid["rows"]) * grid["cell"]
    overlay.outlines.append(_box(corner, size))
    move = _setting("position")
    overlay.handles.append(Handle("Grid: position", "place", address, Axes(), corner, move))


def _add_pivot(overlay: Overlay, recipe: Recipe, key: int, own: Axes) -> None:
    """The outline of a typical sprite, born at the emitter. Its corner slides it over the pivot."""
    kind = recipe[key, "params"]
    sides = (stand_in(recipe, kind, name) if kind[name] is None else kind[name] for name in _SIDES)
    try:
        width, height = (bounds(side)[1] for side in sides)
        size = Vec2(width, -height if recipe.y_up else height)
    except TypeError:  # a kind has given `height` a meaning of its own
        return
    if not all(size):
        return
    corner = -recipe[key, "pivot"] * size

    def move(to: Vec2) -> dict[str, Any]:
        return {"pivot": [round(share, 2) + 0.0 for share in -to / size]}

    overlay.outlines.append([own.outward(point) for point in _box(corner, size)])
    overlay.handles.append(Handle("Pivot", "place", (key,), own, corner, move))


def _features(node: Frozen) -> Iterator[list[Vec2] | _Grip]:
    """Any point in px can be dragged, and any `radius` about the first, in a user's class too."""
    params = params_of(node.cls)

    def read(name: str) -> Any:
        return typical(node[name], params[name].type)

    if issubclass(node.cls, Rect):
        yield from _rectangle(Vec2(read("x"), read("y")), Vec2(read("w"), read("h")))
        return
    if issubclass(node.cls, Polygon | Polyline):
        yield from _chain(node["points"], read("offset"), issubclass(node.cls, Polygon))
        return
    points = {
        name: read(name)
        for name, param in params.items()
        if param.type is Vec2
        and param.unit == "px"
        and not traits_of(param).many
        and not isinstance(node[name], Frozen | None)
    }
    for name, point in points.items():
        yield _Grip((name,), "place", point, _setting(name))
    if issubclass(node.cls, Arc):
        yield from _arc(points["center"], *map(read, ("radius", "start", "sweep", "thickness")))
        return
    if issubclass(node.cls, Line):
        a, b = points["a"], points["b"]
        yield [a, b]
        half = (b - a) / 2
        yield _Grip(("a", "b"), "size", a + half, lambda to: {"a": to - half, "b": to + half})
    elif issubclass(node.cls, Mask):
        size = Vec2(*reversed(node["tiles"].shape)) * read("cell")
        yield _box(points["position"] - size / 2 * node["centered"], size)
    for name, degrees in (("radius", 45), ("inner_radius", 135)):
        if points and name in params and params[name].type is float and node[name] is not None:
            yield from _circle(next(iter(points.values())), name, read(name), degrees)


def _circle(center: Vec2, name: str, radius: float, degrees: float) -> Iterator[list[Vec2] | _Grip]:
    yield [center + Vec2.from_angle(step * 5, radius) for step in range(73)]
    point = center + Vec2.from_angle(degrees, radius)
    yield _Grip((name,), "size", point, lambda to: {name: round((to - center).length())})


def _arc(
    center: Vec2, radius: float, start: float, sweep: float, thickness: float
) -> Iterator[list[Vec2] | _Grip]:
    def at(share: float, outward: float = 0) -> Vec2:
        return center + Vec2.from_angle(start + sweep * share, max(radius + outward, 0))

    def turned(to: Vec2, share: float) -> int:
        """The degrees from a point of the arc to another, the short way round."""
        return round(((to - center).angle - start - sweep * share + 180) % 360 - 180)

    def move_start(to: Vec2) -> dict[str, Any]:
        left = clamp(sweep - turned(to, 0), -360, 360)
        return {"start": start + sweep - left, "sweep": left}

    def move_end(to: Vec2) -> dict[str, Any]:
        return {"sweep": clamp(sweep + turned(to, 1), -360, 360)}

    def thicken(to: Vec2) -> dict[str, Any]:
        return {"thickness": 2 * round(abs(to.distance(center) - radius))}

    outer, inner = ([at(n / 72, side * thickness / 2) for n in range(73)] for side in (1, -1))
    yield [*outer, *reversed(inner), outer[0]] if thickness else outer
    yield _Grip(("thickness",), "size", at(0.75, thickness / 2), thicken)
    yield _Grip(("radius",), "size", at(0.5), lambda to: {"radius": round(to.distance(center))})
    yield _Grip(("sweep",), "size", at(1), move_end)
    yield _Grip(("start", "sweep"), "place", at(0), move_start)


def _box(corner: Vec2, size: Vec2) -> list[Vec2]:
    return [corner + size * share for share in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]


def _rectangle(corner: Vec2, size: Vec2) -> Iterator[list[Vec2] | _Grip]:
    corners = _box(corner, size)
    yield corners

    def stretched_from(fixed: Vec2) -> Move:
        def move(to: Vec2) -> dict[str, Any]:
            w, h = to - fixed
            return {"x": min(to.x, fixed.x), "y": min(to.y, fixed.y), "w": abs(w), "h": abs(h)}

        return move

    for index, point in enumerate(corners[:4]):
        yield _Grip(("x", "y", "w", "h"), "size", point, stretched_from(corners[(index + 2) % 4]))
    half = size / 2
    yield _Grip(
        ("x", "y"), "place", corner + half, lambda to: dict(zip("xy", to - half, strict=True))
    )


def _chain(table: Table, offset: Vec2, closed: bool) -> Iterator[list[Vec2] | _Grip]:
    points = [Vec2(*point) + offset for point in table]
    yield [*points, points[0]] if closed else points

    def corner(index: int) -> Move:
        def move(to: Vec2) -> dict[str, Any]:
            array = table.array.copy()
            array[index] = to - offset
            return {"points": array}

        return move

    for index, point in enumerate(points if len(points) <= _MOST_CORNERS else ()):
        yield _Grip(("points",), "size", point, corner(index))
    middle = Vec2(*table.array.mean(axis=0).round().tolist())
    yield _Grip(("offset",), "place", middle + offset, lambda to: {"offset": to - middle})
