"""The dialog that exports an animation, a sprite sheet or a video, and shows it beforehand."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QProgressBar, QPushButton, QTabWidget, QWidget

from motes._export import FORMATS, ExportPlan, Frame, export, sheet_layout
from motes.editor.model._export_setup import ExportSetup, ExportShot, Progress
from motes.editor.model._problems import explain
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._export_form import ExportForm
from motes.editor.widgets._export_views import SheetView, StageView
from motes.editor.widgets._inspector import Inspector
from motes.editor.widgets._questions import choose_output, may_replace
from motes.editor.widgets._session import Session
from motes.formats import Recipe

_DRAWING_BUDGET = 0.012  # seconds at each tick
_SUFFIXES = {"sheet": ".png", "sequence": ".png"}


class _Cancelled(Exception):
    """The signal that unwinds an export, a trim or a crop when Cancel is pressed."""


class _DialogStep(NamedTuple):
    """A state that undo and redo can go to. The filters are the document's, hence `recipe`."""

    setup: ExportSetup
    recipe: Recipe


class ExportDialog(QDialog):
    """The dialog that sets up an export, previews it, and shows its progress.

    Changes only mark what is out of date. A timer then plans the export again if it must, and
    draws its frames a few at a time, so that the dialog answers while they come.
    """

    def __init__(self, parent: QWidget, session: Session, backdrop: str, folder: Path) -> None:
        super().__init__(parent)
        self.session, self._folder = session, folder
        self.running = self._cancelled = self._held = False
        self.shot: ExportShot | None = None
        self._planned: tuple[object, ExportPlan] | None = None
        self._shown: object = None  # what `shot` was made from
        self._staged: object = None  # and the stage's pictures
        self._undrawn: Iterator[Frame] | None = None
        self._history, self._at = [self._step], 0
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form, self.view = ExportForm(backdrop), StageView()
        self.sheet, self.filters = SheetView(self.view), Inspector(session, ("Filters",))
        self._lay_out()
        self.resize(QSize(1040, 660).boundedTo(parent.size() - QSize(40, 40)))
        self._connect()
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self.tick)
        self._timer.start()
        self.finished.connect(self._timer.stop)
        self._show_setup()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setExpanding(True)
        self.tabs.addTab(self.form, "Output")
        self.tabs.addTab(self.filters, "Filters")
        self.tabs.setFixedWidth(360)
        self.play = theme.tool_button(
            "pause", "Play or pause", lambda: self._pause(not self._paused)
        )
        self._paused = False
        self.counter, self.summary = theme.label(style="muted"), theme.label()
        self.problem = theme.label(style="problem", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.cancel, self.start = QPushButton("Close", autoDefault=False), QPushButton("Export...")
        self.start.setDefault(True)
        transport = theme.across(self.play, self.counter, None, self.summary)
        pictures = theme.down(self.view, transport, self.sheet, gap=6)
        pictures.setStretch(0, 1)
        buttons = theme.across(self.problem, self.progress, self.cancel, self.start, gap=8)
        buttons.setStretch(0, 1)
        buttons.setStretch(1, 1)
        layout = theme.down(theme.across(pictures, self.tabs, gap=10), buttons, gap=10, margin=14)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.progress.hide()
        self.start.setFocus()

    def _connect(self) -> None:
        form, seed = self.form, self.session.preview.seed
        form.edited.connect(self._change)
        for field in form.numbers.values():
            field.refused.connect(self.problem.setText)
            field.held.connect(self._hold)
        form.tighten.clicked.connect(lambda: self._derive(ExportShot.cropped_tightly))
        form.trim.clicked.connect(
            lambda: self._derive(lambda shot, progress: shot.trimmed_in_time(seed, progress))
        )
        self.view.cropped.connect(lambda crop: self._change("crop", crop))
        self.sheet.chosen.connect(self._stop_at)
        self.session.refused.connect(self.problem.setText)
        self.cancel.clicked.connect(self.reject)
        self.start.clicked.connect(self._choose_file)
        for keys, by in (("Ctrl+Z", -1), ("Ctrl+Shift+Z", 1), ("Ctrl+Y", 1)):
            QShortcut(QKeySequence(keys), self, lambda by=by: self._travel(by))

    # The choices

    @property
    def setup(self) -> ExportSetup:
        return self.session.exports.current

    @property
    def _step(self) -> _DialogStep:
        return _DialogStep(self.setup, self.session.document.recipe)

    def _use(self, setup: ExportSetup) -> None:
        self.session.exports.use(setup)
        self._record()
        self._show_setup()

    def _change(self, name: str, value: Any) -> None:
        exports = self.session.exports
        self._use(exports.of(value) if name == "format" else self.setup.changed(name, value))

    def _derive(self, make: Callable[[ExportShot, Progress], ExportSetup]) -> None:
        self.start.setFocus()  # which completes any typing
        self._bring_up_to_date()
        if (shot := self.shot) is None:
            return
        self.problem.setText("")
        self._set_running(True)
        try:
            self._advance(0, 0)
            with warnings.catch_warnings(action="ignore"):
                self._use(make(shot, self._advance))
        except _Cancelled:
            pass
        except Exception as error:  # a user's own class may raise anything
            self.problem.setText(explain(error))
        finally:
            self._set_running(False)
            self.start.setFocus()

    def _hold(self, held: bool) -> None:
        self._held = held

    @property
    def _is_held(self) -> bool:
        return self._held or self.session.document.is_held

    def _record(self) -> None:
        if not self._is_held and self._step != self._history[self._at]:
            self._at += 1
            self._history[self._at :] = [self._step]

    def _travel(self, by: int) -> None:
        self._record()
        if self._is_held or self.running or not 0 <= self._at + by < len(self._history):
            return
        self._at += by
        (setup, recipe), document = self._history[self._at], self.session.document
        while document.recipe != recipe and (
            document.undo_label if by < 0 else document.redo_label
        ):
            (document.undo if by < 0 else document.redo)()
        self._history[self._at] = _DialogStep(setup, document.recipe)
        self._use(setup)

    # The preview

    def tick(self) -> None:
        if self.running:
            return
        self._record()
        self._bring_up_to_date()
        deadline = time.perf_counter() + _DRAWING_BUDGET
        while self._undrawn is not None and time.perf_counter() < deadline:
            if not self.session.attempt(self._draw_another):
                self._undrawn = None
        if (shot := self.shot) is not None:
            if not self._paused and self.view.pictures:
                frame = int(time.perf_counter() * shot.plan.fps / shot.stride)
                self.view.shown = frame % len(self.view.pictures)
            frame = min(self.view.shown * shot.stride + 1, shot.plan.length)
            self.counter.setText(f"Frame {frame} of {shot.plan.length}")
        self.view.update()
        self.sheet.update()

    @property
    def is_ready(self) -> bool:
        """Whether the preview is whole, and shows the present choices."""
        return self._undrawn is None and self._shown == (self._step, False)

    def _draw_another(self) -> None:
        if (frame := next(self._undrawn or iter(()), None)) is None:
            self._undrawn = None
        else:
            self.view.add(frame)

    def _bring_up_to_date(self) -> None:
        if self._shown == (state := (self._step, self._is_held)):
            return
        self._shown = state
        self.problem.setText("")
        try:
            with warnings.catch_warnings(action="ignore"):  # the preview has given them already
                self._make_shot(*self._step)
        except Exception as error:  # a user's own class may raise anything
            self.shot = self._undrawn = self._staged = None
            self.problem.setText(explain(error))
        self._show_setup()

    def _make_shot(self, setup: ExportSetup, recipe: Recipe) -> None:
        """Planning plays the effect through, so in a drag the last plan serves."""
        needs = setup.format, setup.timing, setup.recipe_of(recipe)
        if self._planned is None or (self._planned[0] != needs and not self._is_held):
            with theme.busy():
                self._planned = needs, setup.plan(recipe, self.session.preview.seed)
        shot = ExportShot(setup, recipe, self._planned[1])
        shot.plan.format.check_size(shot.plan.length, shot.size, setup.columns or None)
        self.shot, stage = shot, shot.stage
        if self._staged != (staged := (self._planned[0], needs[2], stage)):
            self._staged, self._undrawn = staged, shot.frames(stage, shot.stride)
            self.view.begin(stage, recipe.y_up)
            self._draw_another()
        self.view.show_area(shot.area, shot.cell)

    def _show_setup(self) -> None:
        setup, shot, text = self.setup, self.shot, ""
        if shot is not None:
            length, sheet = shot.plan.length, self.sheet
            sheet.columns, whole = sheet_layout(length, shot.size, setup.columns or None)
            sheet.length, sheet.stride = length, shot.stride
            text = f"{length:,} frame{'s' * (length > 1)} of {_sides(shot.size)}"
            text += f", on a sheet of {_sides(whole)}" if setup.format == "sheet" else ""
        has_filters = bool(self.session.document.recipe.filters)
        self.form.show_setup(setup, shot, self.sheet.columns, has_filters)
        self.summary.setText(text)
        self.sheet.setVisible(setup.format == "sheet")

    def _pause(self, paused: bool) -> None:
        self._paused = paused
        self.play.setIcon(theme.icon("play" if paused else "pause"))

    def _stop_at(self, picture: int) -> None:
        self._pause(True)
        self.view.shown = picture

    # Writing

    def reject(self) -> None:
        """Cancel an export that is under way, or else close."""
        self._cancelled = True
        if not self.running:
            super().reject()

    def _choose_file(self) -> None:
        self.start.setFocus()  # which completes any typing
        self._bring_up_to_date()
        if (shot := self.shot) is None:
            return
        format = FORMATS[self.setup.format]
        suffix = _SUFFIXES.get(format.name) or format.suffixes[0]
        stem = self.session.document.name + "-sheet" * (format.name == "sheet")
        if (path := choose_output(self, "Export", self._folder / f"{stem}{suffix}")) is None:
            return
        files = list(format.files(path, shot.plan.length))
        try:
            self.session.document.refuse_overwriting(*files)
        except ValueError as error:
            self.problem.setText(str(error))
            return
        unasked = next((file for file in files if file != path and file.exists()), None)
        if unasked is None or may_replace(self, unasked):
            self._export_to(path, shot)

    def _advance(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        QApplication.processEvents()
        if self._cancelled:
            raise _Cancelled

    def _set_running(self, running: bool) -> None:
        self.running, self._cancelled = running, False
        for widget in (self.tabs, self.view, self.start):
            widget.setEnabled(not running)
        self.progress.setVisible(running)
        self.cancel.setText("Cancel" if running else "Close")

    def _export_to(self, path: Path, shot: ExportShot) -> None:
        effect, seed = self.session.document.recipe.build(), self.session.preview.seed
        self.problem.setText("")
        self._set_running(True)
        try:
            self._advance(0, 0)
            with warnings.catch_warnings(record=True, action="always") as caught:
                export(effect, path, seed=seed, progress=self._advance, **shot.keywords)
        except _Cancelled:
            self.problem.setText("Cancelled. Nothing was written.")
        except Exception as error:  # a user's own class may raise anything
            self.problem.setText(explain(error))
        else:
            self.session.tell(f"Exported {path}", caught)
            self.accept()
        finally:
            self._set_running(False)


def _sides(size: tuple[int, int]) -> str:
    return f"{size[0]}\N{MULTIPLICATION SIGN}{size[1]}"
