"""What the panels share: the document, its preview, and what is selected."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from warnings import WarningMessage

from PySide6.QtCore import QObject, Signal

from motes.editor.model._document import Document
from motes.editor.model._export_setup import ExportSetups
from motes.editor.model._preview import Preview
from motes.editor.model._problems import explain
from motes.editor.model._relevance import feeders_of
from motes.editor.model._staging import Staging
from motes.params import Frozen


class Session(QObject):
    """The state that the panels share, and the signals by which they hear of changes."""

    changed = Signal()
    """The recipe, the selection or what is hidden."""
    opened = Signal()
    ticked = Signal()
    refused = Signal(str)
    told = Signal(str)
    described = Signal(str)
    noted = Signal(str)
    """Something to know that should stay on show."""
    behavior_chosen = Signal(int)
    curve_opened = Signal(object)
    curve_touched = Signal(object)
    closing = Signal()
    """The document is about to be replaced."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.open(document)

    def open(self, document: Document) -> None:
        self.closing.emit()
        document.begin_with(Staging(self.document.staging.backdrop))
        self.document, self.preview = document, Preview(document.recipe)
        named = (k for k, node in document.recipe.emitters.items() if node["name"] == document.name)
        self.key: int | None = next(named, None)  # a preset's main emitter has its name
        self.exports = ExportSetups()
        self.hidden: set[int] = set()
        self.solo: set[int] = set()
        document.listeners.append(self._refresh)
        self._refresh()
        self.opened.emit()

    @property
    def emitter(self) -> Frozen | None:
        return None if self.key is None else self.document.recipe.emitters[self.key]

    @property
    def unseen(self) -> frozenset[int]:
        keys = self.document.recipe.emitters.keys()
        return frozenset(keys - self.solo if self.solo else self.hidden)

    def _refresh(self) -> None:
        emitters = self.document.recipe.emitters
        if self.key not in emitters:
            self.key = next(iter(emitters), None)
        self.hidden &= emitters.keys()
        self.solo &= emitters.keys()
        staging = self.document.staging
        if self.preview.seed != staging.seed:
            self.preview.seed = staging.seed
        if self.preview.motion != staging.motion:
            self.preview.motion = staging.motion
        self.preview.show(self.document.recipe, self.document.is_held)
        self.preview.hide(self.unseen)
        self.changed.emit()

    def select(self, key: int) -> None:
        if key != self.key:
            self.key = key
            self._refresh()

    def undo(self) -> None:
        self._travel(self.document.undo)

    def redo(self) -> None:
        self._travel(self.document.redo)

    def _travel(self, go: Callable[[], None]) -> None:
        """Go through the history, and select the emitter that this changes."""
        before, triggers = self.document.recipe.emitters, self._triggers()
        go()
        after = self.document.recipe.emitters
        changed = [key for key in after if after[key] != before.get(key)]
        was_a_trigger = after.keys() == before.keys() and triggers != self._triggers()
        if changed and self.key not in changed and not was_a_trigger:
            self.select(changed[0])

    def _triggers(self) -> list[Frozen]:
        """What gives birth in the selected emitter, which the inspector shows with it."""
        recipe = self.document.recipe
        return [] if self.key is None else [recipe[each] for each in feeders_of(recipe, self.key)]

    def toggle(self, keys: set[int], key: int) -> None:
        """Put an emitter in, or take it out of, `hidden` or `solo`."""
        keys ^= {key}
        self._refresh()

    def hold(self, held: bool) -> None:
        self.document.hold(held)
        self.preview.show(self.document.recipe, held)
        self.preview.hide(self.unseen)

    def tell(self, news: str, warnings: Iterable[WarningMessage]) -> None:
        self.told.emit("; ".join([news, *(str(warning.message) for warning in warnings)]))

    def attempt(self, action: Callable[[], object]) -> bool:
        """Do something that may be refused, and if it is, say why."""
        try:
            action()
        except (Exception, SystemExit) as error:  # a user's own class may raise anything
            self.refused.emit(explain(error))
            return False
        return True
