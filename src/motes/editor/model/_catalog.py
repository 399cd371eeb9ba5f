"""The classes that the editor offers, and a first value for a parameter that needs one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

import motes
from motes.editor.model._quantities import QUANTITIES, Slot, plain_value
from motes.editor.model._recipe import Node, Ref
from motes.images import Sprite
from motes.params import Declared, Table, params_of
from motes.particles import Behavior, Particle
from motes.shapes import Shape
from motes.simulation import Emitter

_STARTS: dict[str, dict[str, Any]] = {
    "Rect": {"x": -60, "y": -30, "w": 120, "h": 60},
    "Mask": {"tiles": ["#.#.#", ".###.", "#.#.#"], "cell": 20, "centered": True},
    "Attractor": {"position": (80, -80)},
    "Vortex": {"position": (0, -80)},
    "Seek": {"target": (80, -80)},
    "Polyline": {"points": [(-80, 20), (0, -20), (80, 20)]},
    "Polygon": {"points": [(0, -50), (55, 40), (-55, 40)]},
    "FlowField": {"field": [[(0.0, -1.0), (1.0, 0.0)], [(-1.0, 0.0), (0.0, 1.0)]], "strength": 200},
}
"""Where zero or nothing would show nothing to take hold of."""

_FLOOR = {"a": (-200, 120), "b": (200, 120)}


def classes_for(base: type[Any], kinds: Iterable[type[Behavior]] = ()) -> list[type[Declared]]:
    """The user's own, then the built-in ones. A kind is not offered as a behaviour."""
    public = [getattr(motes, name) for name in motes.__all__ if name[0].isupper()]
    return [
        cls
        for cls in (*kinds, *public)
        if isinstance(cls, type)
        and issubclass(cls, base)
        and cls not in (Behavior, Shape)
        and issubclass(cls, Particle) == issubclass(base, Particle)
    ]


def summary(documented: object) -> str:
    """The first paragraph of the docstring of a class or a function."""
    return " ".join((documented.__doc__ or "").split("\n\n")[0].replace("`", "").split())


def needs_emitter(cls: type[Declared]) -> bool:
    return any(param.required and param.type is Emitter for param in params_of(cls).values())


def new_node(cls: type[Declared], child: int | None = None) -> Node:
    """With a value for every required parameter; `child` is the key for one that is an emitter."""
    node = Node(cls)
    built_in = cls.__module__.startswith("motes.")
    starts = _STARTS.get(cls.__name__, {}) if built_in else {}
    if issubclass(cls, Behavior) and "relative" in params_of(cls) and built_in:
        starts = starts | {"relative": True}  # so that it goes wherever the effect is played
    for name, param in params_of(cls).items():
        if name in starts:
            node = node.with_value(name, starts[name])
        elif param.required:
            node = node.with_value(name, first_value(Slot.of(param), child))
    return node


def first_value(slot: Slot, child: int | None = None) -> Any:
    kind = slot.type
    if slot.many:
        return ()
    if kind in QUANTITIES:
        return plain_value(slot)
    if kind is Emitter:
        if child is None:
            raise ValueError("this needs another emitter to refer to: add one first")
        return Ref(child)
    if kind is Shape:
        return Node(motes.Line).with_value("a", _FLOOR["a"]).with_value("b", _FLOOR["b"])
    if issubclass(kind, Declared):
        return new_node(classes_for(kind)[0], child)
    if kind is str:
        return slot.param.choices[0] if slot.param and slot.param.choices else ""
    starts = {int: int(slot.limited(1)), bool: False, Sprite: "star", Table: np.zeros(4)}
    if kind not in starts:
        raise TypeError(f"the editor cannot make a value of type {kind.__name__}")
    return starts[kind]
