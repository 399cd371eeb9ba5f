"""Rewriting an emitter for the other y axis, so that it looks as it did.

Units say what to do, in a user's class too: an angle changes sign, and so does the y of a vector
in pixels. The built-in classes add what units cannot say, such as which corner places a box.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from motes.behaviors import FlowField, Mosaic, RadialForce, Vortex, Weave
from motes.editor.model._quantities import contents, typical, with_part
from motes.grids import Grid
from motes.params import (
    Frozen,
    Mix,
    Normal,
    Param,
    Product,
    Range,
    Table,
    Value,
    mapped,
    params_of,
    traits_of,
)
from motes.particles import Settings
from motes.shapes import Arc, Circle, Line, Mask, Polygon, Polyline, Rect
from motes.vector import Vec2

_TURNING = (RadialForce, "tangential"), (Vortex, "strength"), (Weave, "offsets")
"""Whose sign says which way round, though they are not angles."""
_POINTS = (Polygon, "points"), (Polyline, "points"), (Mosaic, "points")


def for_other_axis(emitter: Frozen) -> Frozen:
    if (path := emitter["path"]) is not None:
        emitter = emitter.with_value("path", _with_direction(path))
    mirrored: Frozen = mapped(emitter, lambda v: _mirrored(v) if isinstance(v, Frozen) else v)
    return mirrored


def _with_direction(path: Frozen) -> Frozen:
    """A circle or a box is its own mirror image, but the way round it is not."""
    shape = path["shape"]
    if shape.cls is Circle:
        shape = Frozen(Arc, {**shape.values, "start": 0.0, "sweep": 360.0})
    elif shape.cls is Rect:
        x, y, w, h = (typical(shape[name], float) for name in "xywh")
        corners = [(x, y), (x + w, y), (x + w, y + h), (x, y + h)]
        shape = Frozen(Polygon).with_value("points", corners)
    return path.with_value("shape", shape)


def _mirrored(node: Frozen) -> Frozen:
    """One node's own values; the nodes within it are done already."""
    for name, param in params_of(node.cls).items():
        if isinstance(value := node[name], Frozen | None):
            continue
        if _is_angle(param, value) or _is_among(_TURNING, node, name):
            node = node.with_value(name, _negated(value))
        elif _is_among(_POINTS, node, name):
            node = node.with_value(name, value.array * (1, -1))
        elif param.type is Vec2 and param.unit.startswith("px"):
            many = traits_of(param).many
            value = tuple(map(_upside_down, value)) if many else _upside_down(value)
            node = node.with_value(name, value)
    if issubclass(node.cls, Rect):
        return node.with_value("y", _negated(node["y"] + node["h"]))
    if issubclass(node.cls, Grid):
        return _lowered(node, node["rows"])
    if issubclass(node.cls, Mask):
        node = node.with_value("y_up", not node["y_up"])
        return node if node["centered"] else _lowered(node, node["tiles"].shape[0])
    if issubclass(node.cls, FlowField):
        field = node["field"].array
        return _lowered(node.with_value("field", field[::-1] * (1, -1)), len(field))
    if node.cls is Settings and node["along_normal"] and node["shape"] is not None:
        return node.with_value("shape", _reversed(node["shape"]))
    return node


def _is_angle(param: Param[Any, Any], value: Any) -> bool:
    """One that cannot be negative is an amount, as a rate of steering is."""
    is_signed = param.type is float and param.unit.startswith("deg") and param.min == -param.max
    return is_signed and value != Range(0, 360)


def _is_among(listed: tuple[tuple[type, str], ...], node: Frozen, name: str) -> bool:
    return any(issubclass(node.cls, cls) and name == each for cls, each in listed)


def _lowered(node: Frozen, rows: int) -> Frozen:
    """Cells are placed by their corner of least y, which is now at the other end."""
    drop = Vec2(0, rows * typical(node["cell"], float))
    return node.with_value("position", typical(node["position"], Vec2) - drop)


def _reversed(shape: Frozen) -> Frozen:
    """A line's normal is on one side of its direction, and a mirror swaps the sides."""
    if shape.cls is Line:
        return shape.with_value("a", shape["b"]).with_value("b", shape["a"])
    if shape.cls is Polyline:
        return shape.with_value("points", shape["points"].array[::-1])
    return shape


def _negated(value: Any) -> Any:
    if isinstance(value, Value):
        return _with_parts(value, _negated)
    if type(value) is tuple:
        return tuple(map(_negated, value))
    return -value.array if isinstance(value, Table) else 0.0 - value


def _upside_down(value: Any) -> Any:
    if isinstance(value, Value):
        return _with_parts(value, _upside_down)
    if isinstance(value, Vec2):
        return Vec2(value.x, 0.0 - value.y)
    return value[0], _negated(value[1])  # each component apart


def _with_parts(value: Value, change: Callable[[Any], Any]) -> Any:
    """A deviation, a second factor and a mix's share keep their signs."""
    parts = contents(value)
    count = 1 if isinstance(value, Normal | Product) else 2 if isinstance(value, Mix) else None
    for index, part in enumerate(parts[:count]):
        value = with_part(value, index, change(part))
    return value
