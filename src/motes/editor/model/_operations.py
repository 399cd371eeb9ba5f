"""Edits to the list of emitters and to their behaviours. Each is one step of the history."""

from __future__ import annotations

import itertools
import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import motes
from motes.behaviors import Muted, SubEmitter
from motes.editor.model._catalog import needs_emitter, new_node
from motes.editor.model._document import Document
from motes.editor.model._images import is_dot
from motes.editor.model._other_axis import for_other_axis
from motes.editor.model._problems import REFUSALS
from motes.formats import FILTERS, Recipe, implied_params
from motes.grids import Grid
from motes.params import (
    Address,
    Curve,
    Declared,
    Frozen,
    Range,
    Ref,
    freeze,
    mapped,
    params_of,
    thaw,
    traits_of,
)
from motes.particles import Settings, StandardParticle
from motes.simulation import Emitter, settings_of


def _starter(name: str, y_up: bool = False) -> Frozen:
    middle = 90 if y_up else -90
    emitter = Emitter(
        name=name,
        rate=60,
        lifetime=1.5,
        angle=Range(middle - 20, middle + 20),
        speed=Range(80, 140),
        alpha=Curve(1, 0),
    )
    node: Frozen = freeze(settings_of(emitter), {})
    return node


def blank() -> Recipe:
    """One emitter that shows something."""
    return Recipe({0: _starter("emitter")})


def _unused_name(recipe: Recipe, wanted: str) -> str:
    taken = {node["name"] for node in recipe.emitters.values()}
    stem = re.sub(r" \d+$", "", wanted)
    names = itertools.chain([wanted], (f"{stem} {number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


def _inserted(recipe: Recipe, node: Frozen, after: int | None) -> tuple[Recipe, int]:
    key, items = max(recipe.emitters, default=-1) + 1, list(recipe.emitters.items())
    index = len(items) if after is None else list(recipe.emitters).index(after) + 1
    items.insert(index, (key, node.with_value("name", _unused_name(recipe, node["name"]))))
    return replace(recipe, emitters=dict(items)), key


def add_emitter(document: Document, kind: type[Declared] = StandardParticle) -> int:
    """Returns the new emitter's key, as the other ways of making one do."""
    node = _starter("emitter", document.recipe.y_up)
    if kind is not StandardParticle:  # whose own defaults say how it should look
        node = Frozen(Settings, {"name": kind.__name__.lower(), "rate": node["rate"]})
        node = node.with_value("params", new_node(kind, next(iter(document.recipe.emitters), None)))
    recipe, key = _inserted(document.recipe, node, None)
    document.commit(recipe, "Add emitter")
    return key


def duplicate_emitter(document: Document, key: int) -> int:
    recipe = document.recipe
    node = recipe.emitters[key].with_value("name", recipe.title(key))
    recipe, twin = _inserted(recipe, node, key)
    document.commit(recipe, "Duplicate emitter")
    return twin


def add_sub_emitter(document: Document, parent: int, cls: type[Declared] = SubEmitter) -> int:
    """Add a new emitter, and to the parent a behaviour that refers to it."""
    name = f"{document.recipe.title(parent)} child"
    sparks = Emitter(name=name, lifetime=0.5, speed=Range(20, 60), size=6, alpha=Curve(1, 0))
    recipe, child = _inserted(document.recipe, freeze(settings_of(sparks), {}), parent)
    link = new_node(cls, child)
    if cls is SubEmitter:
        link = link.with_value("count", 5)
    address = parent, "behaviors"
    document.commit(recipe.with_value(address, (*recipe[address], link)), "Add sub-emitter")
    return child


def bring_in(document: Document, source: Recipe, keys: Iterable[int]) -> int:
    """Add copies of another effect's emitters, with their sub-emitters. Returns the first's key."""
    wanted, recipe = list(keys), document.recipe
    for key in wanted:  # which grows
        wanted += [link for link in dict.fromkeys(source.emitters[key].links) if link not in wanted]
    first = max(recipe.emitters, default=-1) + 1
    new_keys = {key: first + n for n, key in enumerate(k for k in source.emitters if k in wanted)}
    taken, brought = _grid_names(recipe), _grid_names(source)
    spare = (name for n in itertools.count(1) if (name := f"grid {n}") not in taken | brought)
    new_names = dict(zip(sorted(taken & brought), spare, strict=False))

    def relinked(value: Any) -> Any:
        if _is_grid(value) and value["name"] in new_names:  # one name would make them one grid
            return value.with_value("name", new_names[value["name"]])
        return Ref(new_keys[value.key]) if isinstance(value, Ref) else value

    for key in new_keys:
        node = source.emitters[key].with_value("name", source.title(key))
        node = _without_peers(node, source.emitters.keys() - new_keys)
        node = node if source.y_up == recipe.y_up else for_other_axis(node)
        recipe, _ = _inserted(recipe, mapped(node, relinked), None)
    files = recipe.loaded_from | source.loaded_from
    document.commit(replace(recipe, loaded_from=files), "Bring in emitters")
    return new_keys[wanted[0]]


def _is_grid(value: Any) -> bool:
    return isinstance(value, Frozen) and issubclass(value.cls, Grid)


def _grid_names(recipe: Recipe) -> set[str]:
    nodes = (node for emitter in recipe.emitters.values() for _, node in emitter.walk())
    return {node["name"] for node in nodes if _is_grid(node)} - {""}


def _without_peers(node: Frozen, keys: Iterable[int]) -> Frozen:
    """With these emitters taken out of every list, such as of those to collide with."""
    gone = set(map(Ref, keys))

    def pruned(value: Any) -> Any:
        for name, held in value.given().items() if isinstance(value, Frozen) else ():
            if traits_of(params_of(value.cls)[name]).peers:
                value = value.with_value(name, tuple(each for each in held if each not in gone))
        return value

    result: Frozen = mapped(node, pruned)
    return result


def remove_emitter(document: Document, key: int) -> None:
    """Behaviours that cannot do without it go too."""
    recipe, gone = document.recipe, Ref(key)

    def unlink(value: Any) -> Any:
        if not isinstance(value, Frozen):
            return value
        if value.cls is Settings:
            kept = tuple(item for item in value["behaviors"] if key not in item.links)
            return value.with_value("behaviors", kept)
        for name, held in value.given().items():
            if held == gone and params_of(value.cls)[name].optional:
                value = value.with_value(name, None)
        return value

    others = {k: _without_peers(node, [key]) for k, node in recipe.emitters.items() if k != key}
    remaining = replace(recipe, emitters=others).mapped(unlink)
    for parent in remaining.parents(key):
        raise ValueError(f"{recipe.title(key)} is needed by the kind of {recipe.title(parent)}")
    document.commit(remaining, "Delete emitter")


def rename_emitter(document: Document, key: int, name: str) -> None:
    recipe, name = document.recipe, name.strip()
    if name and name != recipe[key, "name"] and _unused_name(recipe, name) != name:
        raise ValueError(f"another emitter is already named {name!r}")
    document.commit(recipe.with_value((key, "name"), name), "Rename emitter")


def _moved(items: Iterable[Any], source: int, target: int) -> list[Any]:
    moved = list(items)
    moved.insert(max(target, 0), moved.pop(source))
    return moved


def move_emitter(document: Document, source: int, target: int) -> None:
    emitters = dict(_moved(document.recipe.emitters.items(), source, target))
    document.commit(replace(document.recipe, emitters=emitters), "Reorder emitters")


def change_kind(document: Document, key: int, kind: type[Declared]) -> None:
    """Keeps the values that the new kind has a parameter for and accepts."""
    recipe = document.recipe
    node = new_node(kind, next((other for other in recipe.emitters if other != key), None))
    for name, value in recipe[key, "params"].given().items():
        try:
            node = node.with_value(name, value)
        except (KeyError, TypeError, ValueError):
            continue
    document.commit(recipe.with_value((key, "params"), node), "Change kind")


def _set_behaviors(document: Document, key: int, behaviors: Iterable[Frozen], label: str) -> None:
    document.commit(document.recipe.with_value((key, "behaviors"), tuple(behaviors)), label)


def add_behavior(document: Document, key: int, cls: type[Declared]) -> None:
    if needs_emitter(cls):
        add_sub_emitter(document, key, cls)
    else:
        behaviors = (*document.recipe[key, "behaviors"], new_node(cls))
        _set_behaviors(document, key, behaviors, f"Add {cls.__name__}")


def remove_behavior(document: Document, key: int, index: int) -> None:
    behaviors = list(document.recipe[key, "behaviors"])
    removed = behaviors.pop(index)
    _set_behaviors(document, key, behaviors, f"Remove {unmuted(removed).cls.__name__}")


def move_behavior(document: Document, key: int, source: int, target: int) -> None:
    behaviors = _moved(document.recipe[key, "behaviors"], source, target)
    _set_behaviors(document, key, behaviors, "Reorder behaviours")


def unmuted(node: Frozen) -> Frozen:
    inner: Frozen = unmuted(node["behavior"]) if node.cls is Muted else node
    return inner


def toggle_mute(document: Document, key: int, index: int) -> None:
    address = key, "behaviors", index
    node = document.recipe[address]
    other = unmuted(node) if node.cls is Muted else Frozen(Muted, {"behavior": node})
    label = f"{'Unmute' if node.cls is Muted else 'Mute'} {unmuted(node).cls.__name__}"
    document.commit(document.recipe.with_value(address, other), label)


def add_filter(document: Document, cls: type[Declared]) -> None:
    filters = (*document.recipe.filters, new_node(cls))
    document.commit(replace(document.recipe, filters=filters), f"Add {cls.__name__}")


def remove_filter(document: Document, index: int) -> None:
    filters = list(document.recipe.filters)
    label = f"Remove {filters.pop(index).cls.__name__}"
    document.commit(replace(document.recipe, filters=tuple(filters)), label)


def move_filter(document: Document, source: int, target: int) -> None:
    filters = tuple(_moved(document.recipe.filters, source, target))
    document.commit(replace(document.recipe, filters=filters), "Reorder filters")


def set_y_up(document: Document, y_up: bool) -> None:
    document.commit(replace(document.recipe, y_up=y_up), "Change y axis")


def set_parameter(document: Document, owner: Address, name: str, value: Any) -> None:
    """As `Document.set`, with what the same keyword implies in code and in `load`."""
    recipe, key, place = document.recipe, owner[0], (*owner[1:], name)
    kind = None if key == FILTERS else recipe[key, "params"]
    implied = kind and implied_params(kind.cls, place == ("along_normal",) and value)
    if kind and implied and "angle" not in kind.values:
        recipe = recipe.with_value((key, "params", "angle"), implied["angle"])
        document.commit(recipe.with_value((key, name), True), "Launch along the normal")
    elif place == ("path",) and value is not None and recipe[key, "duration"] is None:
        recipe = recipe.with_value((key, "duration"), 1)  # for the way to take
        document.commit(recipe.with_value((key, name), value), "Change path")
    elif kind and place == ("params", "image") and document.imported:
        kind = _as_if_loaded(document, key, value).with_value(name, value)
        document.commit(recipe.with_value(owner, kind), "Change image")
    else:
        document.set((*owner, name), value)


def _as_if_loaded(document: Document, key: int, image: Any) -> Frozen:
    """An imported emitter's kind, with the unedited values that its file gives for another image.

    In PixiJS, for one, a size is a multiple of the image's.
    """
    kind: Frozen = document.recipe[key, "params"]

    def loaded(image: Any) -> Frozen:
        with warnings.catch_warnings(action="ignore"):
            effect = motes.load(document.imported or "", image=thaw(image, {}))
        found: Frozen = Recipe.of(effect)[key, "params"]
        return found

    try:
        before, after = loaded(None if is_dot(kind["image"]) else kind["image"]), loaded(image)
    except (*REFUSALS, KeyError):  # the file has gone, or this emitter is not from it
        return kind
    for name in params_of(kind.cls) if kind.cls is before.cls else ():
        if kind[name] == before[name]:
            kind = kind.with_value(name, after[name])
    return kind
