"""Emitters that start as a rope or a cloth."""

from __future__ import annotations

import copy
import math
from typing import Any

from motes.behaviors._links import SUBSTEPS, Links, substeps_to_hang
from motes.params import Domain, as_point
from motes.shapes import Rect, as_shape
from motes.simulation import Emitter
from motes.vector import Vec2, _Pair

_DEFAULTS = {"lifetime": None, "size": 2, "drag": 1.5}
_OF_LINKS = ("stiffness", "tear", "substeps", "width")
_ROPE_STRETCH = 0.01  # of its length, that a rope may gain by hanging
_MOST_ROPE_SUBSTEPS = 64
_USUAL_GRAVITY = Vec2(0, 900)


def rope(a: _Pair, b: _Pair, count: int, **params: Any) -> Emitter:
    """An emitter of `count` particles in a line from `a` to `b`, each linked to the next.

    The first is pinned to the emitter, which is at `a`. Its `Links` is `behaviors[0]`, and takes
    `stiffness`, `tear`, `substeps` and `width`. Other keywords are the emitter's. Unless they say
    otherwise, particles live for ever, have a `size` of 2, and have a `drag` of 1.5 to bring them
    to rest; and a long or fine rope takes more `substeps`, so as not to stretch.
    """
    start, end, count = as_point(a, "a"), as_point(b, "b"), _as_count(count, "count")
    net = {"columns": 1, "rows": count, "down": (end - start) / (count - 1)}
    length, gravity = (end - start).length(), _gravity_in(params).length()
    needed = substeps_to_hang(count, length, gravity, _ROPE_STRETCH) if length else 0
    return _net(start, net, params, math.ceil(min(max(needed, SUBSTEPS), _MOST_ROPE_SUBSTEPS)))


def cloth(rect: Any, columns: int, rows: int, **params: Any) -> Emitter:
    """An emitter of particles that fill a rectangle, each linked to the four beside it.

    Ids run along the top row, which is pinned to the emitter, and then along each row below it. If
    `gravity` is toward -y, as where y points up, the top is at the greatest y. Keywords are as for
    `rope`.
    """
    is_plain = isinstance(rect, tuple | list) and len(rect) == 4
    area = Rect(*rect) if is_plain else as_shape(rect, "cloth")
    if not isinstance(area, Rect):
        raise TypeError(f"cloth takes a Rect, a pygame Rect or (x, y, w, h), not {rect!r}")
    columns, rows = _as_count(columns, "columns"), _as_count(rows, "rows")
    corner, down = Vec2(area.x, area.y), Vec2(0, area.h / (rows - 1))
    if _gravity_in(params).y < 0:
        corner, down = corner + Vec2(0, area.h), -down
    net = {"columns": columns, "rows": rows, "across": (area.w / (columns - 1), 0), "down": down}
    return _net(corner, net, params, SUBSTEPS)


def _as_count(count: Any, name: str) -> int:
    if not Domain(float, 2).check(count, name).is_integer():
        raise TypeError(f"{name} must be a whole number, not {count!r}")
    return int(count)


def _gravity_in(params: dict[str, Any]) -> Vec2:
    try:
        return as_point(params.get("gravity"), "gravity")
    except (TypeError, ValueError):  # it is not a constant, or is yet to be set
        return _USUAL_GRAVITY


def _net(corner: Vec2, net: dict[str, Any], params: dict[str, Any], substeps: int) -> Emitter:
    """The first `Links` among the behaviours becomes the net's own, or a copy if it is a net."""
    for name in params.keys() & {"position", "burst"}:
        raise TypeError(f"a rope or a cloth sets its own {name}")
    behaviors = list(params.pop("behaviors", ()))
    given = next((each for each in behaviors if isinstance(each, Links)), Links())
    links = copy.copy(given) if given.rows else given
    if given.substeps == SUBSTEPS:
        net["substeps"] = substeps
    net |= {name: params.pop(name) for name in _OF_LINKS if name in params}
    Links(**net)  # so that any mistake is found before the one that was given changes
    behaviors = [links, *(each for each in behaviors if each is not given)]
    count = net["columns"] * net["rows"]
    params = _DEFAULTS | {"capacity": max(count, Emitter().capacity)} | params
    emitter = Emitter(position=corner, burst=count, behaviors=behaviors, **params)
    links.rows = 0  # or for a moment it might be too large
    for name, value in net.items():
        setattr(links, name, value)
    return emitter
