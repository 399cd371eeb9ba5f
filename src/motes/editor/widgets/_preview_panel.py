"""The middle of the window: messages, the viewport with its tools, and the timeline."""

from __future__ import annotations

import functools
import time
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from motes.color import as_color
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._colors import ColorPopup, qcolor
from motes.editor.widgets._controls import Picker
from motes.editor.widgets._pictures import IMAGE_FILTER
from motes.editor.widgets._questions import choose_file
from motes.editor.widgets._session import Session
from motes.editor.widgets._timeline import TimelinePanel
from motes.editor.widgets._viewport import Viewport

_BACKGROUNDS = {
    "Night": theme.VOID,
    "Black": "#000000",
    "Grey": "#5b606b",
    "Sky": "#85adf2",
    "White": "#ffffff",
}
_ZOOMS = (0.25, 0.5, 1, 2, 4)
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
        self.kinds_error, self.run_error = Banner("error", False), Banner("error", False)
        self.refusal, self.notes, self.notice = Banner("error"), Banner("notice"), Banner("notice")
        banners = self.kinds_error, self.run_error, self.refusal, self.notes, self.notice
        self.viewport.setLayout(theme.down(*banners, None, gap=1))
        self.readout = theme.label(style="muted")
        self.zoom = Picker(self._fill_zooms)
        self.zoom.setFixedWidth(72)
        self.grid = theme.tool_button("grid", "Show the grid", self._show_aids)
        self.handles = theme.tool_button("handles", "Show the handles (H)", self._show_aids)
        for button in (self.grid, self.handles):
            button.setCheckable(True)
            button.setChecked(True)
        self.background = theme.menu_button("image", "Background", self.fill_backgrounds)
        fit = theme.tool_button("fit", "Fit the effect in view (F)", lambda: self.viewport.fit(4))
        tools = theme.across(
            self.readout, None, self.background, self.grid, self.handles, fit, self.zoom
        )
        tools.setContentsMargins(12, 5, 8, 5)
        layout = theme.down(tools, self.viewport, self.timeline, gap=0)
        layout.setStretchFactor(self.viewport, 1)
        self.setLayout(layout)
        self._last, self._costs = time.perf_counter(), list[float]()
        self.timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        session.refused.connect(lambda text: self.refusal.say(text, 10))
        session.told.connect(lambda text: self.notice.say(text, 3))
        session.changed.connect(lambda: self.refusal.say(""))

    def tick(self) -> None:
        began, preview = time.perf_counter(), self.session.preview
        preview.advance(began - self._last)
        self._last = began
        self._costs.append(time.perf_counter() - began + self.viewport.draw_seconds)
        if len(self._costs) == _READOUT_FRAMES or not self.readout.text():
            typical, self._costs = sorted(self._costs)[len(self._costs) // 2], []
            self.readout.setText(f"{preview.count():,} particles   {typical * 1000:.1f} ms a frame")
        self.zoom.show_text(f"{self.viewport.zoom:.0%}")
        self.run_error.say(preview.error)
        if preview.warning:
            self.notes.say(preview.warning)
            preview.warning = ""
        self.session.ticked.emit()

    def _show_aids(self) -> None:
        self.viewport.shows_grid = self.grid.isChecked()
        self.viewport.shows_handles = self.handles.isChecked()

    def _fill_zooms(self, menu: QMenu) -> None:
        for zoom in _ZOOMS:
            choose = functools.partial(setattr, self.viewport, "zoom", zoom)
            theme.add_item(menu, f"{zoom:.0%}", choose)

    def fill_backgrounds(self, menu: QMenu) -> None:
        for name, color in _BACKGROUNDS.items():
            chip = QPixmap(14, 14)
            chip.fill(QColor(color))
            choose = functools.partial(self._use_color, QColor(color))
            theme.add_item(menu, name, choose, QIcon(chip))
        theme.add_item(menu, "Another colour...", self._pick_color, theme.icon("mix"))
        menu.addSeparator()
        theme.add_item(
            menu, "A screenshot of your game...", self._pick_screenshot, theme.icon("image")
        )

    def _use_color(self, color: QColor) -> None:
        self.viewport.color, self.viewport.screenshot = color, None

    def _pick_color(self) -> None:
        popup = ColorPopup(self.background, as_color(self.viewport.color.name()), opaque=True)
        popup.edited.connect(lambda color: self._use_color(qcolor(color._replace(a=255))))

    def _pick_screenshot(self) -> None:
        if path := choose_file(self, "Choose a screenshot", IMAGE_FILTER):
            self.use_screenshot(path)

    def use_screenshot(self, path: Path) -> None:
        if self.session.attempt(lambda: self.viewport.load_screenshot(path)):
            self.notice.say("Hold Shift and drag to move the screenshot behind the effect.", 6)
