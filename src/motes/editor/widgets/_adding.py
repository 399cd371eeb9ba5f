"""The menus that add a behaviour or a filter, or bring in emitters from another effect."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from motes._presets import GROUPS, recipe_for
from motes.editor.model import _catalog as catalog
from motes.editor.model import _operations as operations
from motes.editor.model._document import Document, words
from motes.editor.widgets._files import EFFECT_FILTER
from motes.editor.widgets._questions import choose_file
from motes.editor.widgets._search import MenuEntry, SearchMenu
from motes.editor.widgets._session import Session
from motes.filters import Filter
from motes.params import BUILT_IN_GROUPS, Declared
from motes.particles import Behavior


def offer_behaviors(session: Session, anchor: QWidget) -> None:
    """Every behaviour that can be added to the selected emitter, the user's own first."""

    def add(key: int, cls: type[Declared]) -> None:
        if session.attempt(lambda: operations.add_behavior(session.document, key, cls)):
            session.behavior_chosen.emit(len(session.document.recipe[key, "behaviors"]) - 1)

    if session.key is None:
        return
    groups: dict[str, list[type[Declared]]] = {}  # the user's own are in the one with no name
    for cls in catalog.classes_for(Behavior, session.document.kinds):
        groups.setdefault(BUILT_IN_GROUPS.get(cls, ""), []).append(cls)
    order = sorted(groups, key=lambda group: (bool(group), -len(groups[group])))
    entries = [
        MenuEntry(
            group or "Your own",
            cls.__name__,
            catalog.summary(cls),
            functools.partial(add, session.key, cls),
        )
        for group in order
        for cls in groups[group]
    ]
    SearchMenu(anchor, "Search the behaviours", entries)


def offer_filters(session: Session, anchor: QWidget) -> None:
    def add(cls: type[Declared]) -> None:
        session.attempt(lambda: operations.add_filter(session.document, cls))

    entries = [
        MenuEntry("", cls.__name__, catalog.summary(cls), functools.partial(add, cls))
        for cls in catalog.classes_for(Filter)
    ]
    SearchMenu(anchor, "Search the filters", entries)


def offer_effects(session: Session, anchor: QWidget) -> None:
    """Choose a preset or a file, and then which of its emitters to bring in."""

    def take_from(source: str | Path) -> None:
        opener = Document.of_preset if isinstance(source, str) else Document.open
        session.attempt(
            lambda: _offer_emitters(session, anchor, opener(str(source), session.document.kinds))
        )

    def browse() -> None:
        near = session.document.path or session.document.imported
        if path := choose_file(anchor, "Bring in from", EFFECT_FILTER, near.parent if near else ""):
            take_from(path)

    entries = [MenuEntry("", "A file...", "Of motes, Particle Designer, libGDX or PixiJS.", browse)]
    for heading, names in GROUPS.items():
        for name in names:
            take = functools.partial(take_from, name)
            entries.append(MenuEntry(heading, words(name), catalog.summary(recipe_for(name)), take))
    SearchMenu(anchor, "Bring in emitters from a preset or a file", entries)


def _offer_emitters(session: Session, anchor: QWidget, source: Document) -> None:
    recipe = source.recipe

    def bring(keys: Iterable[int]) -> None:
        document = session.document
        if session.attempt(lambda: session.select(operations.bring_in(document, recipe, keys))):
            session.noted.emit("\n".join(source.notes))

    if not recipe.emitters:
        raise ValueError(f"{source.name} has no emitters")
    if len(recipe.emitters) == 1:
        bring(recipe.emitters)
        return
    entries = [MenuEntry("", f"All of {source.name}", "", lambda: bring(recipe.emitters))]
    for key in recipe.emitters:
        about, take = catalog.describe_emitter(recipe, key), functools.partial(bring, [key])
        entries.append(MenuEntry("One emitter", recipe.title(key), about, take))
    SearchMenu(anchor, f"Which part of {source.name}?", entries)
