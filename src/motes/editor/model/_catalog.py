"""The classes that the editor offers, and a first value for a parameter that needs one."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from motes._built_ins import built_in_classes
from motes.behaviors import Attractor, FlowField, Gravitation, Links, Muted, Seek, Vortex
from motes.editor.model._quantities import QUANTITIES, Slot, plain_value
from motes.formats import Recipe
from motes.grids import Grid
from motes.images import Sprite
from motes.params import BUILT_IN_GROUPS, Declared, Frozen, Ref, Table, params_of, thaw
from motes.particles import Behavior, EmitterPath, Particle, Settings
from motes.shapes import Arc, Circle, Line, Mask, Polygon, Polyline, Rect, Shape, Targets
from motes.simulation import Emitter

_STARTS: dict[type[Declared], dict[str, Any]] = {
    Rect: {"x": -60, "y": -30, "w": 120, "h": 60},
    Mask: {"tiles": ["#.#.#", ".###.", "#.#.#"], "cell": 20, "centered": True},
    Attractor: {"position": (80, -80)},
    Links: {"columns": 12, "rows": 10},
    Vortex: {"position": (0, -80)},
    Targets: {"things": (Frozen(Rect, {"x": -60.0, "y": 100.0, "w": 120.0, "h": 20.0}),)},
    Grid: {"columns": 100, "rows": 100, "cell": 4, "position": (-200, -200), "color": "orange"},
    Gravitation: {"strength": 2000},
    Seek: {"target": (80, -80)},
    Polyline: {"points": [(-80, 20), (0, -20), (80, 20)]},
    Polygon: {"points": [(0, -50), (55, 40), (-55, 40)]},
    FlowField: {"field": [[(0.0, -1.0), (1.0, 0.0)], [(-1.0, 0.0), (0.0, 1.0)]], "strength": 200},
}
"""Where zero or nothing would show nothing to take hold of."""


def classes_for(base: type[Any], kinds: Iterable[type[Behavior]] = ()) -> list[type[Declared]]:
    """The user's own, then the built-in ones. A kind is not offered as a behaviour."""
    classes = *kinds, *(cls for _, cls in sorted(built_in_classes().items()))
    fitting = [cls for cls in classes if issubclass(cls, base) and cls is not Muted]
    return [cls for cls in fitting if issubclass(cls, Particle) == issubclass(base, Particle)]


def classes_in(slot: Slot) -> list[type[Declared]]:
    """Those that a control offers. Births need one shape, and so does a thing in a `Targets`."""
    if slot.param is params_of(EmitterPath)["shape"]:
        return [Arc, Circle, Line, Polygon, Polyline, Rect]
    is_single = slot.param in (params_of(Settings)["shape"], params_of(Targets)["things"])
    return [cls for cls in classes_for(slot.type) if not (is_single and cls is Targets)]


def summary(documented: object) -> str:
    """The first paragraph of the docstring of a class or a function."""
    return " ".join((documented.__doc__ or "").split("\n\n")[0].replace("`", "").split())


def describe_emitter(recipe: Recipe, key: int) -> str:
    """A line by which to tell it from the others."""
    node = recipe.emitters[key]
    image = node["params"]["image"]
    name = image.source if isinstance(image, Sprite) and isinstance(image.source, str) else "image"
    births = "A sub-emitter" if recipe.parents(key) else "A flow" if node["rate"] else "A burst"
    children = ", ".join(map(recipe.title, dict.fromkeys(node.links)))
    return f"{births} of the {name.replace('_', ' ')} sprite" + (
        f", with {children}." if children else "."
    )


def needs_emitter(cls: type[Declared]) -> bool:
    return any(param.required and param.type is Emitter for param in params_of(cls).values())


def new_node(cls: type[Declared], child: int | None = None) -> Frozen:
    """With a value for every required parameter; `child` is the key for one that is an emitter."""
    node = Frozen(cls)
    starts = _STARTS.get(cls, {})
    if cls in BUILT_IN_GROUPS and "relative" in params_of(cls):
        starts = starts | {"relative": True}  # so that it goes wherever the effect is played
    for name, param in params_of(cls).items():
        if name in starts:
            node = node.with_value(name, starts[name])
        elif param.required:
            node = node.with_value(name, first_value(Slot.of(param), child))
    return node


def changed_class(node: Frozen | None, cls: type[Declared]) -> Frozen:
    """A node of another class, with the values that it has parameters for and accepts."""
    made = new_node(cls)
    for name, value in node.given().items() if node else ():
        with suppress(KeyError, TypeError, ValueError):
            thaw(trial := made.with_value(name, value), {})
            made = trial
    return made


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
        return Frozen(Line).with_value("a", (-200, 120)).with_value("b", (200, 120))  # a floor
    if issubclass(kind, Declared):
        return new_node(classes_for(kind)[0], child)
    if kind is str:
        return slot.param.choices[0] if slot.param and slot.param.choices else ""
    starts = {int: int(slot.limited(1)), bool: False, Sprite: "star", Table: np.zeros(4)}
    if kind not in starts:
        raise TypeError(f"the editor cannot make a value of type {kind.__name__}")
    return starts[kind]
