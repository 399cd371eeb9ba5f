"""Starting Qt and the window."""

from __future__ import annotations

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication

from motes.editor.widgets._theme import apply_theme
from motes.editor.widgets._window import Window

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def start(source: str | None, kinds: Path | None, home: Path) -> Window:
    window = Window(home)
    window.show()
    if kinds is not None:
        window.files.watch_kinds(Path(kinds))
    QApplication.processEvents()  # so that the effect is framed for the viewport's real size
    if window.files.offer_recovery():
        return window
    if source is None:
        window.show_gallery()
    else:
        window.files.open_when_possible(source)
    return window


def new_application() -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        application = QApplication(["motes"])
    apply_theme(application)
    gc.freeze()  # a full collection would visit all of Qt's classes, in the middle of some drag
    return application


def run(source: str | None, kinds: Path | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):  # Qt would abort
        raise OSError("the editor needs a display, and DISPLAY is not set")
    application = new_application()
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    window = start(source, kinds, Path(data, "motes", "editor"))
    earlier = signal.signal(signal.SIGINT, lambda *_: window.close())
    try:
        return application.exec()
    finally:
        signal.signal(signal.SIGINT, earlier)
