"""The effect that is being edited: its history, its file, and the user's own kinds."""

from __future__ import annotations

import itertools
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import motes
from motes._atomic import refuse_replacing
from motes.editor.model._images import image_name, is_dot, with_fresh_images
from motes.editor.model._problems import REFUSALS
from motes.editor.model._staging import Staging
from motes.formats import Recipe
from motes.images import Sprite
from motes.params import BUILT_IN_GROUPS, Address, Frozen, mapped, packed, thaw
from motes.particles import Behavior
from motes.simulation import Emitter, origins_of

SUFFIX = ".toml"
MAX_UNDO = 1000
_NO_IMAGE = "image= can supply one"  # how a warning that a soft dot stands in ends


class HistoryStep(NamedTuple):
    """A state that undo or redo can go to."""

    recipe: Recipe
    staging: Staging
    label: str  # of the edit that led to it


def words(name: str) -> str:
    """A parameter's name as a label."""
    text = name.replace("_", " ").strip()
    return text[:1].upper() + text[1:]


class Document:
    """The effect being edited. An edit that the engine would refuse raises, and changes nothing."""

    def __init__(self, recipe: Recipe, kinds: Iterable[type[Behavior]] = ()) -> None:
        self.kinds = tuple(kinds)
        self.listeners: list[Callable[[], object]] = []
        self.path: Path | None = None
        """The motes file that it is saved in."""
        self.imported: Path | None = None
        """The other engine's file that it came from, which is never written."""
        self.name = "Untitled"
        self._warnings: list[str] = []
        self._dotted = [key for key, n in recipe.emitters.items() if is_dot(n["params"]["image"])]
        self._steps, self._at = [HistoryStep(recipe, Staging(), "")], 0
        self._saved: Recipe | None = recipe
        self._held_at: int | None = None

    @classmethod
    def open(cls, source: str | Path, kinds: Iterable[type[Behavior]] = ()) -> Document:
        """From a file of any supported format or, if there is no such file, a preset."""
        path, kinds = Path(source), tuple(kinds)
        if isinstance(source, str) and not path.is_file() and path.stem == source:
            return cls.of_preset(source, kinds)
        with warnings.catch_warnings(record=True, action="always") as caught:
            document = cls(Recipe.of(motes.load(path, kinds=kinds)), kinds)
        document._warnings = [str(warning.message) for warning in caught]
        document.name = path.stem
        if path.suffix.lower() == SUFFIX:
            document.path = path.absolute()
        else:
            document.imported = path.absolute()
        return document

    @classmethod
    def of_preset(cls, name: str, kinds: Iterable[type[Behavior]] = ()) -> Document:
        document = cls(Recipe.of(motes.preset(name)), kinds)
        document.name = name
        return document

    @property
    def recipe(self) -> Recipe:
        return self._steps[self._at].recipe

    @property
    def staging(self) -> Staging:
        return self._steps[self._at].staging

    @property
    def notes(self) -> list[str]:
        """What loading warned of, less any lack of an image that has been made good since."""
        emitters = self.recipe.emitters
        lacks = any(is_dot(emitters[k]["params"]["image"]) for k in self._dotted if k in emitters)
        kept = [text for text in self._warnings if lacks or not text.endswith(_NO_IMAGE)]
        return [text.replace(_NO_IMAGE, "choose one on the Look tab") for text in kept]

    def _announce(self) -> None:
        for listener in list(self.listeners):
            listener()

    # Editing

    def set(self, address: Address, value: Any) -> None:
        name = next(step for step in reversed(address) if isinstance(step, str))
        self.commit(self.recipe.with_value(address, value), f"Change {words(name).lower()}")

    def commit(self, recipe: Recipe, label: str) -> None:
        if recipe == self.recipe:
            return
        _check(recipe, self.recipe)
        self._add_step(HistoryStep(recipe, self.staging, label))

    def restage(self, label: str, **changes: Any) -> None:
        """Change the staging. Edits that were undone, perhaps to compare, can still be redone."""
        if (staging := self.staging._replace(**changes)) == self.staging:
            return
        undone = [
            step._replace(staging=staging)
            for before, step in itertools.pairwise(self._steps[self._at :])
            if step.recipe != before.recipe
        ]
        self._add_step(HistoryStep(self.recipe, staging, label), undone)

    def begin_with(self, staging: Staging) -> None:
        """Give a document that has just been opened its staging. This is not an edit."""
        self._steps = [step._replace(staging=staging) for step in self._steps]
        self._announce()

    def _add_step(self, step: HistoryStep, redoable: Iterable[HistoryStep] = ()) -> None:
        base = self._at if self._held_at is None else self._held_at
        del self._steps[base + 1 :]
        began = self._steps[base]
        if (step.recipe, step.staging) != (began.recipe, began.staging):  # else a drag came back
            self._steps.append(step)
        if self._held_at is None:
            del self._steps[: -MAX_UNDO - 1]
        self._at = len(self._steps) - 1
        self._steps += redoable
        self._announce()

    def hold(self, held: bool) -> None:
        """While held, as during a drag, edits add up to one step of the history."""
        self._held_at = self._at if held else None

    @property
    def is_held(self) -> bool:
        return self._held_at is not None

    @property
    def undo_label(self) -> str | None:
        return self._steps[self._at].label if self._at else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._at + 1].label if self._at + 1 < len(self._steps) else None

    def undo(self) -> None:
        self._go(self._at - 1)

    def redo(self) -> None:
        self._go(self._at + 1)

    def _go(self, index: int) -> None:
        if self._held_at is None and 0 <= index < len(self._steps):
            self._at = index
            step = self._steps[index]
            with suppress(*REFUSALS):  # values that the new classes refuse keep the old ones
                self._steps[index] = step._replace(recipe=_rebound(step.recipe, self.kinds))
            with suppress(*REFUSALS):
                self._refresh_images()
            self._announce()

    def use_kinds(self, kinds: Iterable[type[Behavior]]) -> None:
        """Swap the user's classes for new ones of the same names. This is not an edit."""
        kinds, step = tuple(kinds), self._steps[self._at]
        self._steps[self._at] = step._replace(recipe=_rebound(step.recipe, kinds))
        self.kinds = kinds
        self._announce()

    def reload_images(self) -> bool:
        """Take up any whose files have been repainted. This is not an edit."""
        if changed := not self.is_held and self._refresh_images():
            self._announce()
        return changed

    def _refresh_images(self) -> bool:
        step = self._steps[self._at]
        if (fresh := with_fresh_images(step.recipe)) is step.recipe:
            return False
        fresh.build()
        self._steps[self._at] = step._replace(recipe=fresh)
        return True

    # The file

    @property
    def modified(self) -> bool:
        if self._saved is None:
            return True
        pairs = zip(self.recipe.emitters.values(), self._saved.emitters.values(), strict=False)
        if any(now is not was and _unbound(now) != _unbound(was) for now, was in pairs):
            return True
        return _outline(self.recipe) != _outline(self._saved)

    def mark_unsaved(self) -> None:
        self._saved = None

    def refuse_overwriting(self, *paths: Path) -> None:
        """Raises ValueError if the effect was made from any of them."""
        own = [file for file in (self.imported, self.path) if file is not None]
        refuse_replacing(paths, [*own, *origins_of(self.recipe.build().emitters)])

    def save(self, path: Path) -> None:
        refuse_replacing([path], [self.imported] if self.imported else [])
        if path.suffix.lower() != SUFFIX:
            raise ValueError(f"a motes file's name ends in {SUFFIX}, which {path.name} does not")
        motes.save(self.recipe.build(), path)
        self.path, self.name, self._saved = path.absolute(), path.stem, self.recipe
        self._announce()


def _check(recipe: Recipe, good: Recipe) -> None:
    """Raise what the engine would. A drag comes here often, so only what differs is built."""
    links = {key: node.links for key, node in recipe.emitters.items()}
    if links != {key: node.links for key, node in good.emitters.items()}:
        recipe.build()
        return
    recipe.build_filters()
    for key, node in recipe.emitters.items():
        if node is not good.emitters[key]:
            packed(thaw(node, defaultdict(Emitter)))


def _rebound(recipe: Recipe, kinds: tuple[type[Behavior], ...]) -> Recipe:
    named = {kind.__name__: kind for kind in kinds}

    def rebind(value: Any) -> Any:
        is_behavior = isinstance(value, Frozen) and issubclass(value.cls, Behavior)
        if not is_behavior or value.cls in BUILT_IN_GROUPS:
            return value
        if value.cls.__name__ not in named:
            raise ValueError(f"the effect uses {value.cls.__name__}, which is no longer defined")
        return Frozen(named[value.cls.__name__], value.values)

    rebound = recipe.mapped(rebind)
    if rebound == recipe:
        return recipe
    rebound.build_emitters()
    return rebound


def _outline(recipe: Recipe) -> object:
    """All of a recipe but its emitters' values."""
    return list(recipe.emitters), recipe.y_up, recipe.filters


def _unbound(node: Frozen) -> object:
    """For comparing: classes and images by name only, as a file has them."""

    def named(value: Any) -> Any:
        if isinstance(value, Frozen):
            return value.cls.__name__, value.values
        return image_name(value) if isinstance(value, Sprite) else value

    return mapped(node, named)
