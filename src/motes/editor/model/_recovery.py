"""A copy of unsaved work, kept in a folder of its own in case the editor does not close."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import motes
from motes._atomic import replacing
from motes.editor.model._document import Document
from motes.formats import Recipe
from motes.images import Sprite
from motes.particles import Behavior
from motes.simulation import origins_of


class Recovery:
    """One editor's copy of its unsaved work."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._effect, self._about = folder / "effect.toml", folder / "about.json"
        self._kept: Recipe | None = None

    @property
    def has_work(self) -> bool:
        return self._about.is_file()

    @property
    def title(self) -> str:
        """The file that the work belongs to, or else the effect's name."""
        try:
            about = json.loads(self._about.read_bytes())
            return str(about["path"] or about["imported"] or about["name"])
        except (OSError, ValueError, KeyError, TypeError):
            return "an unknown effect"

    def keep(self, document: Document) -> None:
        """Hold the document if it has unsaved changes, and nothing otherwise."""
        if not document.modified:
            self.discard()
        elif document.recipe is not self._kept:
            self.folder.mkdir(parents=True, exist_ok=True)
            motes.save(effect := document.recipe.build(), self._effect)
            about = {
                "name": document.name,
                "path": document.path,
                "imported": document.imported,
                "origins": list(origins_of(effect.emitters)),
            }
            with replacing(self._about) as temporary:
                temporary.write_text(json.dumps(about, default=str), "utf-8")
            self._kept = document.recipe

    def restore(self, kinds: Iterable[type[Behavior]] = ()) -> Document:
        """The kept document, unsaved. It needs nothing in the folder."""
        about, kinds = json.loads(self._about.read_bytes()), tuple(kinds)
        folder = self.folder.resolve()

        def detached(value: Any) -> Any:
            if not isinstance(value, Sprite):
                return value
            if isinstance(value.source, Path) and value.source.is_relative_to(folder):
                return replace(value, source=None)
            return replace(value, parts=tuple(map(detached, value.parts))) if value.parts else value

        recipe = Document.open(self._effect, kinds).recipe.mapped(detached)
        origins = frozenset(map(Path, about.get("origins", ())))
        document = Document(replace(recipe, loaded_from=origins), kinds)
        document.name = about["name"]
        document.path = about["path"] and Path(about["path"])
        document.imported = about["imported"] and Path(about["imported"])
        document.mark_unsaved()
        return document

    def discard(self) -> None:
        self._kept = None
        shutil.rmtree(self.folder, ignore_errors=True)
