"""The dialog that exports an animation, a sprite sheet or a video."""

from __future__ import annotations

import functools
import warnings
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFormLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QWidget,
)

from motes._export import MAX_SIDE, export
from motes.editor.model._problems import explain
from motes.editor.model._quantities import Slot
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._controls import NumberField, Picker
from motes.editor.widgets._questions import choose_output, may_replace
from motes.editor.widgets._session import Session

FORMATS = {
    "Sprite sheet (PNG and JSON atlas)": ("sheet", ".png"),
    "Animated GIF": ("gif", ".gif"),
    "Animated PNG": ("apng", ".apng"),
    "Animated WebP": ("webp", ".webp"),
    "MP4 video": ("mp4", ".mp4"),
    "WebM video": ("webm", ".webm"),
    "Still PNG": ("png", ".png"),
}
_BACKGROUNDS = {"Automatic": None, "Transparent": "transparent"}
_LOOPS = {"Automatic": None, "Seamless": True, "No": False}


class _Cancelled(Exception):
    """The signal that unwinds an export when Cancel is pressed."""


class OptionPicker(Picker):
    """A picker among fixed options, which keeps the chosen one in `value`."""

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__(self._fill)
        self._options = options
        self.choose(next(iter(options)))

    def _fill(self, menu: QMenu) -> None:
        for text in self._options:
            choose = functools.partial(self.choose, text)
            theme.add_item(menu, text, choose, current=text == self.caption)

    def choose(self, text: str) -> None:
        self.value = self._options[text]
        self.show_text(text)


class Automatic(NumberField):
    """A number that is left to the exporter while it is zero."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot, bar=False)
        self.edited.connect(lambda number: self.show_number(slot.limited(number)))

    def caption(self) -> tuple[str, str]:
        return super().caption() if self.number else ("Automatic", "")


class ExportDialog(QDialog):
    """The dialog that sets up an export, and shows its progress."""

    def __init__(self, parent: QWidget, session: Session, background: QColor, folder: Path) -> None:
        super().__init__(parent)
        self.session, self._folder = session, folder
        self.running = self._cancelled = False
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.format, self.loop = OptionPicker(FORMATS), OptionPicker(_LOOPS)
        self.background = OptionPicker(_BACKGROUNDS | {"As in the preview": background.name()})
        self.seconds = Automatic(Slot(float, 0, 3600, "s"))
        self.fps = Automatic(Slot(int, 0, 240))
        self.sides = [Automatic(Slot(int, 0, MAX_SIDE, "px", reach=1000)) for _ in "xy"]
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
        form.setContentsMargins(0, 0, 0, 0)
        rows = {
            "Format": self.format,
            "Length": self.seconds,
            "Frames a second": self.fps,
            "Frame size": theme.boxed(theme.across(*self.sides)),
            "Background": self.background,
            "Loop": self.loop,
        }
        for text, widget in rows.items():
            form.addRow(theme.label(text, "muted"), widget)
        self.form = QWidget()
        self.form.setLayout(form)
        self.problem = theme.label(style="problem", wrap=True)
        for field in (self.seconds, self.fps, *self.sides):
            field.refused.connect(self.problem.setText)
        self.progress = QProgressBar(textVisible=False)
        self.cancel, self.start = QPushButton("Cancel"), QPushButton("Export...")
        self.start.setDefault(True)
        self.cancel.clicked.connect(self.reject)
        self.start.clicked.connect(self._choose_file)
        buttons = theme.across(None, self.cancel, self.start, gap=8)
        parts = theme.label("Export", "title"), self.form, self.problem, self.progress
        self.setLayout(theme.down(*parts, buttons, gap=12, margin=18))
        self.progress.hide()
        self.setMinimumWidth(440)
        self.start.setFocus()

    def reject(self) -> None:
        """Cancel an export that is under way, or else close."""
        self._cancelled = True
        if not self.running:
            super().reject()

    def _choose_file(self) -> None:
        self.start.setFocus()  # which completes any typing
        name, suffix = self.format.value
        ending = f"-sheet{suffix}" if name == "sheet" else suffix
        suggested = self._folder / f"{self.session.document.name}{ending}"
        if (path := choose_output(self, "Export", suggested)) is None:
            return
        files = [path, path.with_suffix(".json")] if name == "sheet" else [path]
        try:
            self.session.document.refuse_overwriting(*files)
        except ValueError as error:
            self.problem.setText(str(error))
            return
        if all(may_replace(self, atlas) for atlas in files[1:]):
            self.export_to(path)

    def _advance(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        QApplication.processEvents()
        if self._cancelled:
            raise _Cancelled

    def _set_running(self, running: bool) -> None:
        self.running, self._cancelled = running, False
        self.form.setEnabled(not running)
        self.start.setEnabled(not running)
        self.progress.setVisible(running)

    def export_to(self, path: Path) -> None:
        width, height = (int(side.number) for side in self.sides)
        self.problem.setText("")
        self._set_running(True)
        try:
            self._advance(0, 0)
            with warnings.catch_warnings(record=True, action="always") as caught:
                export(
                    self.session.document.recipe.build(),
                    path,
                    format=self.format.value[0],
                    seconds=self.seconds.number or None,
                    fps=self.fps.number or None,
                    size=(width or height, height or width) if width or height else None,
                    seed=self.session.preview.seed,
                    background=self.background.value,
                    loop=self.loop.value,
                    progress=self._advance,
                )
        except _Cancelled:
            self.problem.setText("Cancelled. Nothing was written.")
        except Exception as error:  # a user's own class may raise anything
            self.problem.setText(explain(error))
        else:
            self.session.tell(f"Exported {path}", caught)
            self.accept()
        finally:
            self._set_running(False)
