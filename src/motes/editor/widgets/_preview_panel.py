"""The middle of the window: messages, the viewport with its tools, and the timeline."""

from __future__ import annotations

import functools
import time
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from motes.color import Color, as_color
from motes.editor.model._motion import MOTIONS, PACES, Motion
from motes.editor.model._pixel_art import cell_of
from motes.editor.model._staging import Backdrop
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._backdrop import BACKDROPS
from motes.editor.widgets._colors import ColorPopup, qcolor
from motes.editor.widgets._controls import Picker
from motes.editor.widgets._curve_panel import CurvePanel
from motes.editor.widgets._pictures import IMAGE_FILTER
from motes.editor.widgets._questions import choose_file
from motes.editor.widgets._session import Session
from motes.editor.widgets._timeline import TimelinePanel
from motes.editor.widgets._viewport import Viewport

_ZOOMS = (0.25, 0.5, 1, 2, 3, 4, 6, 8)
_LONGEST_MESSAGE = 700
_READOUT_FRAMES = 12


class Banner(QFrame):
    """A message over the top of the viewport, which never takes the keyboard."""

    def __init__(self, style: str, closable: bool = True) -> None:
        super().__init__()
        self.setObjectName(style)
        self.message = theme.label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = theme.tool_button("close", "Dismiss", lambda: self.say(""))
        line = theme.across(self.message, close)
        line.setContentsMargins(12, 6, 6, 6)
        self.setLayout(line)
        close.setVisible(closable)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self.say(""))
        self.text = ""
        self.hide()

    def say(self, text: str, seconds: float = 0) -> None:
        """For so many seconds, or until dismissed; an empty text takes it away."""
        if text != self.text:
            self.text, long = text, len(text) > _LONGEST_MESSAGE
            shortened = f"{text[:_LONGEST_MESSAGE]}\N{HORIZONTAL ELLIPSIS}"
            self.message.setText(shortened if long else text)
            self.message.setToolTip(theme.plain_tip(text[:5000] if long else ""))
            self.setVisible(bool(text))
        self._timer.stop()
        if seconds:
            self._timer.start(round(seconds * 1000))


class PreviewPanel(QWidget):
    """The middle of the window, which runs the preview a frame at each tick of its timer."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.viewport, self.timeline = Viewport(session), TimelinePanel(session)
        self.curves = CurvePanel(session, self.timeline.tracks)
        self.kinds_error, self.run_error = Banner("error", False), Banner("error", False)
        self.refusal, self.notes, self.notice = Banner("error"), Banner("notice"), Banner("notice")
        banners = self.kinds_error, self.run_error, self.refusal, self.notes, self.notice
        self.viewport.setLayout(theme.down(*banners, None, gap=1))
        self.readout = theme.label(style="muted")
        self.zoom = Picker(self._fill_zooms)
        self.zoom.setFixedWidth(72)
        self.grid = theme.tool_button("grid", "Show the grid", self._show_aids)
        self.handles = theme.tool_button("handles", "Show the handles (H)", self._show_aids)
        self.filters = theme.tool_button("filters", "Show the filters", self._show_aids)
        self.crisp = theme.tool_button(
            "pixels", "Game pixels: draw at 100%, and enlarge crisply (P)", self._show_aids
        )
        for button in (self.grid, self.handles, self.filters, self.crisp):
            button.setCheckable(True)
            button.setChecked(button is not self.crisp)
        self._is_pixel_art = False
        self.motion = Picker(self.fill_motions)
        self.motion.setIcon(theme.icon("motion"))
        self.motion.setToolTip(
            "Test motion: moves the effect in the preview, and is not part of it"
        )
        self.motion.setFixedWidth(146)
        self.background = theme.menu_button("image", "Backdrop", self.fill_backgrounds)
        fit = theme.tool_button("fit", "Fit the effect in view (F)", self.fit)
        aids = self.background, self.filters, self.crisp, self.grid, self.handles
        tools = theme.across(self.readout, self.motion, *aids, fit, self.zoom)
        tools.setStretch(0, 1)
        self.readout.setMinimumWidth(1)
        tools.setContentsMargins(12, 5, 8, 5)
        layout = theme.down(tools, self.viewport, self.timeline, self.curves, gap=0)
        layout.setStretchFactor(self.viewport, 1)
        self.setLayout(layout)
        self._last, self._costs = time.perf_counter(), list[float]()
        self.timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        session.refused.connect(lambda text: self.refusal.say(text, 10))
        session.told.connect(lambda text: self.notice.say(text, 3))
        session.noted.connect(self.notes.say)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        recipe = self.session.document.recipe
        self.refusal.say("")
        self.filters.setVisible(bool(recipe.filters))
        if self._is_pixel_art != (cell_of(recipe) is not None):
            self._is_pixel_art = not self._is_pixel_art
            self.crisp.setChecked(self._is_pixel_art)
            self._show_aids()

    def fit(self) -> None:
        self.viewport.fit(8 if self._is_pixel_art else 4)

    def frame_new_effect(self) -> None:
        """Life-size at most, unless it is pixel art."""
        self.viewport.fit(6 if self._is_pixel_art else 1)

    def tick(self) -> None:
        began, preview = time.perf_counter(), self.session.preview
        preview.advance(began - self._last)
        self._last = began
        self._costs.append(time.perf_counter() - began + self.viewport.draw_seconds)
        if len(self._costs) == _READOUT_FRAMES or not self.readout.text():
            typical, self._costs = sorted(self._costs)[len(self._costs) // 2], []
            self.readout.setText(f"{preview.count():,} particles   {typical * 1000:.1f} ms a frame")
        self.zoom.show_text(f"{self.viewport.zoom:.0%}")
        self.motion.show_text(MOTIONS[preview.motion.kind].removesuffix(" the mouse"))
        self.run_error.say(preview.error)
        if preview.warning:
            self.notes.say(preview.warning)
            preview.warning = ""
        self.session.ticked.emit()

    def _show_aids(self) -> None:
        self.viewport.shows_grid = self.grid.isChecked()
        self.viewport.shows_handles = self.handles.isChecked()
        self.viewport.shows_filters = self.filters.isChecked()
        self.viewport.is_crisp = self.crisp.isChecked()

    def fill_motions(self, menu: QMenu) -> None:
        now = self.session.preview.motion
        for kind, text in MOTIONS.items():
            move = functools.partial(self._move, kind, now.period)
            theme.add_item(menu, text, move, current=kind == now.kind)
        menu.addSeparator()
        for text, period in PACES.items():
            move = functools.partial(self._move, now.kind, period)
            theme.add_item(menu, text, move, current=period == now.period)

    def _move(self, kind: str, period: float) -> None:
        preview = self.session.preview
        motion = Motion(kind, self.viewport.reach, period)
        self.session.document.restage("Change test motion", motion=motion)
        preview.set_playing(preview.playing or kind == "pointer")

    def _fill_zooms(self, menu: QMenu) -> None:
        for zoom in _ZOOMS:
            choose = functools.partial(setattr, self.viewport, "zoom", zoom)
            theme.add_item(menu, f"{zoom:.0%}", choose)

    def fill_backgrounds(self, menu: QMenu) -> None:
        for name, backdrop in BACKDROPS.items():
            chip = QPixmap(14, 14)
            chip.fill(QColor(backdrop.color))
            choose = functools.partial(self.viewport.use_backdrop, backdrop)
            theme.add_item(
                menu, name, choose, QIcon(chip), current=backdrop == self.viewport.backdrop
            )
        theme.add_item(menu, "Another colour...", self._pick_color, theme.icon("mix"))
        menu.addSeparator()
        theme.add_item(
            menu, "A screenshot of your game...", self._pick_screenshot, theme.icon("image")
        )

    def _use_color(self, color: Color) -> None:
        self.viewport.use_backdrop(Backdrop(qcolor(color).name()))

    def _pick_color(self) -> None:
        popup = ColorPopup(self.background, as_color(self.viewport.backdrop.color), opaque=True)
        popup.edited.connect(self._use_color)
        popup.closed.connect(lambda: self.session.hold(False))
        self.session.hold(True)

    def _pick_screenshot(self) -> None:
        if path := choose_file(self, "Choose a screenshot", IMAGE_FILTER):
            self.use_screenshot(path)

    def use_screenshot(self, path: Path) -> None:
        backdrop = Backdrop(screenshot=path.absolute(), center=self.viewport.center)
        if self.session.attempt(lambda: self.viewport.use_backdrop(backdrop)):
            self.notice.say("Hold Shift and drag to move the screenshot behind the effect.", 6)
