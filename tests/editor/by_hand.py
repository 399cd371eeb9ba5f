"""Works a real editor window as a person does: through the X server's mouse and keyboard.

The script runs on a thread of its own, since dialogs block the editor's. It asks the window only
where things are and what they show; everything that it does goes through xdotool.
"""

import os
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import Future, wait
from pathlib import Path

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from motes.editor.widgets._application import new_application, start

PATIENCE = 120  # seconds


class Hand(QObject):
    asked = Signal(object, object)

    def __init__(self, window, pictures):
        super().__init__()
        self.window, self.pictures = window, pictures
        self.asked.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    def _answer(self, question, answer):
        try:
            answer.set_result(question())
        except Exception as error:
            answer.set_exception(error)

    def see(self, question):
        """Call a function on the window's thread."""
        self.asked.emit(question, answer := Future())
        return answer.result(PATIENCE)

    def wait_for(self, question):
        deadline = time.monotonic() + PATIENCE
        while not (answer := self.see(question)):
            assert time.monotonic() < deadline, "the window never got there"
            time.sleep(0.01)
        return answer

    def _send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True)
        level, synced = Future(), Future()

        def sync():
            level.set_result(self.thread().loopLevel())
            QApplication.sync()

        # If the events open a dialog or a menu within `sync`, that returns only when it closes.
        self.asked.emit(sync, synced)
        outer = level.result(PATIENCE)
        while not wait([synced], 0.2).done and self.see(lambda: self.thread().loopLevel()) <= outer:
            pass
        self.see(lambda: None)

    def focus(self, find):
        """As a window manager would, once the window is there."""
        window = self.wait_for(find)
        self.wait_for(lambda: window.windowHandle() and window.windowHandle().isExposed())
        self._send("windowfocus", self.see(window.winId))
        self.wait_for(window.isActiveWindow)
        return window

    def point(self, widget, where=None):
        """`where` is a function that gives a place in the widget; by default, its middle."""

        def find():
            local = QPointF(where() if where else widget.rect().center())
            return (widget.mapToGlobal(local) * widget.devicePixelRatioF()).toPoint().toTuple()

        self._send("mousemove", *self.see(find))

    def click(self, widget, where=None, times=1):
        self.point(widget, where)
        self._send("click", "--repeat", times, "--delay", 1, 1)

    def drag(self, widget, start, end, before_release=lambda: None):
        first, last = self.see(start), self.see(end)
        self.point(widget, lambda: first)
        self._send("mousedown", 1)
        for place in ((first + last) / 2, last):
            self.point(widget, lambda place=place: place)
        before_release()
        self._send("mouseup", 1)

    def press(self, *keys):
        self._send("key", "--delay", 1, *keys)

    def write(self, text):
        self._send("type", "--delay", 1, "--", text)
        self.press("Return")

    def type(self, field, text):
        self.click(field)
        self.write(str(text))

    def choose(self, button, text):
        self.click(button)
        menu = self.wait_for(lambda: isinstance(m := QApplication.activePopupWidget(), QMenu) and m)
        if action := self.see(lambda: next((a for a in menu.actions() if a.text() == text), None)):
            self.click(menu, lambda: menu.actionGeometry(action).center())
        else:
            self.photograph("2-images")
            self.click(self.see(lambda: menu.actions()[0].defaultWidget().buttons[text]))
        self.wait_for(lambda: QApplication.activePopupWidget() is None)

    def tab(self, bar, text):
        index = self.see(lambda: [bar.tabText(i) for i in range(bar.count())].index(text))
        if self.see(bar.currentIndex) != index:
            self.click(bar, lambda: bar.tabRect(index).center())

    def row(self, tab, *names):
        """Open a tab of the inspector, and turn the wheel until a row is in sight."""
        inspector = self.window.inspector
        self.tab(inspector.tabs, tab)
        row = self.see(
            lambda: next(f.rows[names[0]] for _, f in inspector.forms if names[0] in f.rows)
        )
        for name in names[1:]:
            row = row.editor.form.rows[name]
        sight = inspector.scroller.viewport()
        while not 0 <= (y := self.see(lambda: row.mapTo(sight, row.rect().topLeft()).y())) < 400:
            before = self.see(inspector.scroller.verticalScrollBar().value)
            self.point(sight, lambda: QPointF(5, 200))
            self._send("click", "--repeat", 2, "--delay", 1, 4 if y < 0 else 5)
            if self.see(inspector.scroller.verticalScrollBar().value) == before:
                break
        return row

    def save_as(self, name):
        self.focus(lambda: isinstance(w := QApplication.activeModalWidget(), QFileDialog) and w)
        self.press("ctrl+a")
        self.write(name)
        self.focus(lambda: QApplication.activeModalWidget() is None and self.window)

    def photograph(self, name):
        if self.pictures is not None:
            time.sleep(0.4)
            screen, file = self.window.screen(), str(self.pictures / f"{name}.png")
            self.see(lambda: screen.grabWindow(0).save(file))


def run(script):
    """Start the editor in the present folder. The first argument is a folder for screenshots."""
    application = new_application()
    application.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    pictures = Path(sys.argv[1]) if sys.argv[1:] else None
    hand = Hand(start(None, None, Path("home").absolute()), pictures)

    def fail(*error):
        traceback.print_exception(*error)
        os._exit(1)

    def work():
        try:
            script(hand)
        except Exception:
            hand.photograph("failure")
            fail(*sys.exc_info())
        os._exit(0)

    sys.excepthook = fail
    threading.Thread(target=work, daemon=True).start()
    application.exec()
