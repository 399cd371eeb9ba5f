"""Works the editor's real widgets with mouse and key events."""

from contextlib import contextmanager

from editor.effects import content
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMessageBox, QWidgetAction

import motes
from motes.editor.model._document import Document
from motes.editor.model._operations import blank
from motes.editor.widgets._inspector import TABS
from motes.formats import Recipe

LEFT = Qt.MouseButton.LeftButton


def point(where):
    return where.toPoint() if isinstance(where, QPointF) else QPoint(*where)


def tile_in(menu, text):
    """The button of a built-in sprite, if this is the menu of images."""
    grids = [each.defaultWidget() for each in menu.actions() if isinstance(each, QWidgetAction)]
    return grids[0].buttons.get(text) if grids else None


def answer_next(caption):
    """Press a button of the next message box, which is also noted in the list returned."""
    seen = []

    def press():
        box = QApplication.activeModalWidget()
        if not isinstance(box, QMessageBox):
            QTimer.singleShot(5, press)
            return
        seen.append((box.text(), box.textFormat()))
        next(button for button in box.buttons() if button.text() == caption).click()

    QTimer.singleShot(0, press)
    return seen


class Driver:
    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self._monkeypatch = window, qtbot, monkeypatch
        self.session, self.preview_panel = window.session, window.preview_panel
        self.viewport, self.timeline = window.preview_panel.viewport, window.preview_panel.timeline
        window.preview_panel.timer.stop()
        self.activate()

    @staticmethod
    def blank_file(folder):
        motes.save(blank().build(), folder / "blank.toml")
        return folder / "blank.toml"

    @staticmethod
    def destroy(window):
        """As a crash would: with no question asked and nothing tidied."""
        window.files._lock.unlock()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def activate(self):
        self.window.activateWindow()
        QApplication.processEvents()

    @property
    def document(self):
        return self.session.document

    @property
    def effect(self):
        return self.document.recipe.build()

    @property
    def emitter(self):
        return self.document.recipe.build_emitters()[self.session.key]

    def show(self, *emitters, **options):
        self.session.open(Document(Recipe.of(motes.Effect(*emitters, **options))))
        QApplication.processEvents()

    @contextmanager
    def one_step(self):
        """What is done within is undone by one Ctrl+Z, is redone, and survives saving."""
        before = content(self.effect)
        yield
        after = content(self.effect)
        assert after != before
        self.press("Ctrl+Z")
        assert content(self.effect) == before
        self.press("Ctrl+Shift+Z")
        motes.save(self.effect, "step.toml")
        assert content(Document.open("step.toml").recipe.build()) == after

    def row(self, name):
        """The selected emitter's row for a parameter, on whichever tab it is."""
        inspector = self.window.inspector
        for tab in range(len(TABS)):
            inspector.tabs.setCurrentIndex(tab)
            for _, form in inspector.forms:
                if name in form.rows:
                    QApplication.processEvents()
                    return form.rows[name]
        raise KeyError(name)

    def click(self, widget, where=None, button=LEFT):
        QTest.mouseClick(widget, button, pos=point(where) if where else QPoint())

    def type(self, field, text):
        self.click(field)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def drag(self, widget, start, *stops):
        QTest.mousePress(widget, LEFT, pos=point(start))
        for stop in stops:
            QTest.mouseMove(widget, point(stop))
        QTest.mouseRelease(widget, LEFT, pos=point(stops[-1]))

    def choose(self, holder, text):
        """Pick from a menu, or from the menu of a button."""
        if isinstance(holder, QAbstractButton) and holder.menu() is None:
            self.click(holder)
            self.search(text)
            return
        menu = holder if hasattr(holder, "aboutToShow") else holder.menu()
        menu.aboutToShow.emit()
        if tile := tile_in(menu, text):
            tile.click()
        else:
            (action,) = [action for action in menu.actions() if action.text() == text]
            action.trigger()
        QApplication.processEvents()

    def search(self, text):
        """Type in the search menu that is open, and take the best match."""
        QTest.keyClicks(QApplication.activePopupWidget().search, text + "\r")
        if QApplication.activePopupWidget() is None:  # with no screen, events would close the next
            QApplication.processEvents()

    def settle(self, dialog):
        """Let an export dialog finish its preview."""
        dialog.tick()
        while not dialog.is_ready:
            dialog.tick()

    def press(self, keys):
        self.activate()
        QTest.keySequence(self.window.focusWidget() or self.window, keys)

    def pick_file(self, path):
        """What every file dialog answers from now on."""
        for name, answer in (("getSaveFileName", str(path)), ("getOpenFileName", str(path))):
            self._monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer: (answer, ""))
        self._monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))

    def picture(self):
        self.preview_panel.tick()
        while self.session.preview.is_behind:
            self.preview_panel.tick()
        self.viewport.grab()
        return self.viewport._canvas.to_array()[..., :3].astype(int)
