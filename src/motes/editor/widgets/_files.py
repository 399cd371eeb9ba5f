"""Opening, saving and recovering documents, and keeping up with the file of kinds."""

from __future__ import annotations

import uuid
import warnings
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QSettings, QTimer, Signal
from PySide6.QtWidgets import QWidget

from motes._kinds_file import load_kinds
from motes.editor.model._document import SUFFIX, Document
from motes.editor.model._operations import blank
from motes.editor.model._problems import REFUSALS, explain
from motes.editor.model._recovery import Recovery
from motes.editor.widgets._questions import Button, ask, choose_file, choose_output
from motes.editor.widgets._session import Session
from motes.formats import readable_suffixes

EFFECT_FILTER = f"Effects (*{' *'.join(readable_suffixes())});;All files (*)"
_MOST_RECENT = 10
_KEEP_AFTER = 1500  # milliseconds from an edit to its copy for recovery
_LOOK_EVERY = 300  # milliseconds between looks at the images and the file of kinds


class Files(QObject):
    """The window's dealings with files. `home` holds its settings and copies of unsaved work."""

    kinds_problem = Signal(str)
    saved = Signal()

    def __init__(self, window: QWidget, session: Session, home: Path) -> None:
        super().__init__(window)
        self._window, self._session, self._shelf = window, session, home / "recovery"
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)
        self.recovery = Recovery(self._shelf / uuid.uuid4().hex)
        self._lock = _lock_for(self.recovery)
        self._keeper = QTimer(self, singleShot=True, interval=_KEEP_AFTER)
        self._keeper.timeout.connect(self.keep)
        session.changed.connect(lambda: self._keeper.isActive() or self._keeper.start())
        self._watcher = QTimer(self, interval=_LOOK_EVERY)
        self._watcher.timeout.connect(self.check_kinds)
        self._repaints = QTimer(self, interval=_LOOK_EVERY)
        self._repaints.timeout.connect(self.check_images)
        self._repaints.start()
        self._image_problem = ""
        self._kinds_file: Path | None = None
        self._kinds_text: bytes | None = None
        self._waiting: str | Path | None = None  # could not be opened, perhaps for want of a kind

    @property
    def _document(self) -> Document:
        return self._session.document

    # Opening and saving

    @property
    def recent(self) -> list[str]:
        return [str(path) for path in self.settings.value("recent", [], list)]  # type: ignore[attr-defined]

    @property
    def folder(self) -> Path:
        """Where file dialogs start."""
        near = self._document.path or self._document.imported
        return near.parent if near else Path.cwd()

    def _remember(self, path: Path) -> None:
        others = [other for other in self.recent if other != str(path)]
        self.settings.setValue("recent", [str(path), *others][:_MOST_RECENT])

    def _switch_to(self, make: Callable[[], Document]) -> bool:
        """The new document is made first, so that a bad file is refused before any question."""
        made: list[Document] = []
        if not self._session.attempt(lambda: made.append(make())):
            return False
        saved_at = self._document.path, self._document.modified
        if not self.may_discard():
            return False
        if saved_at != (self._document.path, self._document.modified):
            self._session.attempt(lambda: made.append(make()))  # that save may have been over it
        self._waiting = None
        self._session.open(made[-1])
        if (path := made[-1].path or made[-1].imported) is not None:
            self._remember(path)
        return True

    def new(self, preset: str = "") -> None:
        kinds = self._document.kinds
        self._switch_to(
            lambda: Document.of_preset(preset, kinds) if preset else Document(blank(), kinds)
        )

    def open(self, source: str | Path) -> bool:
        return self._switch_to(lambda: Document.open(source, self._document.kinds))

    def open_when_possible(self, source: str) -> None:
        """If it cannot be opened now, try again when the kinds have been reloaded."""
        if not self.open(source):
            self._waiting = source

    def browse(self) -> None:
        if path := choose_file(self._window, "Open an effect", EFFECT_FILTER, self.folder):
            self.open(path)

    def save(self) -> bool:
        path = self._document.path
        return self.save_as() if path is None else self._save_to(path)

    def save_as(self) -> bool:
        suggested = self.folder / f"{self._document.name}{SUFFIX}"
        path = choose_output(self._window, "Save the effect", suggested)
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path) -> bool:
        self._window.setFocus()  # which completes any typing
        with warnings.catch_warnings(record=True, action="always") as caught:
            if not self._session.attempt(lambda: self._document.save(path)):
                return False
        self._remember(path.absolute())
        self.keep()
        self.saved.emit()
        self._session.tell(f"Saved {path}", caught)
        return True

    def may_discard(self) -> bool:
        """Whether the document may go, having offered to save any changes."""
        self._window.setFocus()
        if not self._document.modified:
            return True
        answers = {Button.Save: "Save", Button.Discard: "Discard", Button.Cancel: "Cancel"}
        answer = ask(self._window, f"Save the changes to {self._document.name}?", answers)
        return self.save() if answer == Button.Save else answer == Button.Discard

    # Recovery

    def keep(self) -> None:
        if self._document.is_held:  # writing would make a drag stutter
            self._keeper.start()
            return
        try:
            if self._document.modified and not self._lock.isLocked():
                self._shelf.mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
            self.recovery.keep(self._document)
        except (OSError, ValueError) as error:
            self._session.refused.emit(f"No copy could be kept for recovery: {error}")

    def offer_recovery(self) -> bool:
        """Ask about the work of each editor that did not close, until the user wants some back."""
        for folder in sorted(path for path in self._shelf.glob("*") if path.is_dir()):
            left = Recovery(folder)
            lock = _lock_for(left)
            if not left.has_work or not lock.tryLock(0):  # its editor is still running
                continue
            try:
                if self._recover(left):
                    return True
            finally:
                lock.unlock()
        return False

    def _recover(self, left: Recovery) -> bool:
        answers = {Button.Yes: "Recover", Button.Discard: "Discard", Button.Cancel: "Not now"}
        text = f"The editor closed with unsaved changes to {left.title}. Recover them?"
        answer = ask(self._window, text, answers)
        kinds = self._document.kinds
        recovered = answer == Button.Yes and self._switch_to(lambda: left.restore(kinds))
        if recovered:
            self.keep()
        if answer == Button.Discard or (recovered and self.recovery.has_work):
            left.discard()
        return answer == Button.Yes

    def close(self) -> None:
        self._keeper.stop()
        self._watcher.stop()
        self._repaints.stop()
        self.recovery.discard()
        self._lock.unlock()
        self.settings.sync()

    def check_images(self) -> None:
        """Take up repainted images. One that the effect cannot use is complained of once."""
        problem = ""
        try:
            if self._document.reload_images():
                self._session.told.emit("Reloaded a repainted image")
        except REFUSALS as error:
            problem = f"A repainted image cannot be used: {error}"
        if problem and problem != self._image_problem:
            self._session.refused.emit(problem)
        self._image_problem = problem

    # The user's kinds

    def watch_kinds(self, path: Path) -> None:
        self._kinds_file, self._kinds_text = path, None
        self.check_kinds()
        self._watcher.start()

    def browse_kinds(self) -> None:
        title = "Run a Python file of kinds"
        if path := choose_file(self._window, title, "Python (*.py)", self.folder):
            self.watch_kinds(path)

    def check_kinds(self) -> None:
        """Reload the file if its text has changed. On any error the last good classes stay."""
        if (path := self._kinds_file) is None:
            return
        try:
            before, self._kinds_text = self._kinds_text, None
            text = self._kinds_text = path.read_bytes()
            if text == before:
                return
            self._document.use_kinds(load_kinds(path))
        except (Exception, SystemExit) as error:
            self.kinds_problem.emit(f"{path.name} could not be loaded. {explain(error)}")
            return
        self.kinds_problem.emit("")
        if before is not None:
            self._session.told.emit(f"Reloaded {path.name}")
        if self._waiting is not None and not self._document.modified:
            self.open(self._waiting)


def _lock_for(recovery: Recovery) -> QLockFile:
    """Held while an editor runs; Qt sees it as free once that process has gone."""
    lock = QLockFile(f"{recovery.folder}.lock")
    lock.setStaleLockTime(0)
    return lock
