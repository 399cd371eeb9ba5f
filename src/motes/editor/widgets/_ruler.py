"""The stretch of time that the timeline shows, and the ruler that scrubs it."""

from __future__ import annotations

import math
from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from motes.editor.model._quantities import round_up
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._session import Session

NAMES_WIDTH = 96
"""Pixels at the left of the timeline, where the emitters' names go."""
_MARGIN = 12
_SHORTEST_SPAN = 0.1


class TimeScale:
    """Where each moment lies across the timeline. It shows the whole effect until it is zoomed."""

    def __init__(self, session: Session, width: Callable[[], int]) -> None:
        self._session, self._width = session, width
        self._held_length: float | None = None
        self.show_all()
        session.opened.connect(self.show_all)

    def show_all(self) -> None:
        self._first, self._span = 0.0, math.inf

    def hold(self, held: bool) -> None:
        """A drag changes the effect's length, but the scale must keep still under the pointer."""
        self._held_length = self._session.preview.length if held else None

    @property
    def length(self) -> float:
        return self._held_length or self._session.preview.length

    @property
    def span(self) -> float:
        return min(self._span, self.length)

    @property
    def first(self) -> float:
        return min(max(self._first, 0), self.length - self.span)

    @property
    def _pixels(self) -> int:
        return max(self._width() - NAMES_WIDTH - _MARGIN, 1)

    def x_of(self, seconds: float) -> float:
        return NAMES_WIDTH + (seconds - self.first) / self.span * self._pixels

    def time_at(self, x: float) -> float:
        return self.first + (x - NAMES_WIDTH) / self._pixels * self.span

    def ticks(self) -> list[tuple[float, bool]]:
        """Round times, each with whether it deserves a label."""
        every = round_up(self.span * 56 / self._pixels) / 5
        first, last = self.first / every, (self.first + self.span) / every
        return [(n * every, not n % 5) for n in range(math.ceil(first), int(last + 1e-6) + 1)]

    def turn_wheel(self, event: QWheelEvent) -> None:
        """Zoom about the pointer; with Shift, or sideways, scroll."""
        turn, x = event.angleDelta(), max(event.position().x(), NAMES_WIDTH)
        if turn.x() or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._first = self.first - (turn.x() or turn.y()) / 1200 * self.span
            return
        anchor, span = self.time_at(x), max(self.span / 1.002 ** turn.y(), _SHORTEST_SPAN)
        self._span = span if span < self.length else math.inf
        self._first = anchor - (x - NAMES_WIDTH) / self._pixels * self.span


class Ruler(QWidget):
    """A strip that shows the time, and scrubs it when dragged."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.scale = session, TimeScale(session, self.width)
        self._was_playing: bool | None = None
        self.setFixedHeight(24)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setToolTip("Drag to scrub. The wheel zooms, and with Shift scrolls.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._was_playing is None:
            self._was_playing, self.session.preview.playing = self.session.preview.playing, False
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.session.preview.seek_soon(self.scale.time_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._was_playing is not None:
            self.session.preview.playing, self._was_playing = self._was_playing, None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scale.turn_wheel(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        height, now = self.height(), self.scale.x_of(self.session.preview.time)
        with theme.smooth_painter(self) as painter:
            painter.setClipRect(QRectF(self.rect()).adjusted(NAMES_WIDTH - 6, 0, 0, 0))
            theme.use_font(painter, 10)
            for time, is_labelled in self.scale.ticks():
                x = round(self.scale.x_of(time)) + 0.5
                painter.setPen(QColor(theme.FAINT if is_labelled else theme.LINE))
                painter.drawLine(QLineF(x, 5 if is_labelled else height - 6, x, height - 2))
                if is_labelled and x < self.width() - 36:
                    painter.setPen(QColor(theme.MUTED))
                    painter.drawText(QPointF(x + 4, 13), f"{time:.4g} s")
            painter.setPen(QPen(QColor(theme.TEXT), 1))
            painter.drawLine(QLineF(now, height - 8, now, height))
            painter.setBrush(QColor(theme.TEXT))
            corners = (-4, -12), (4, -12), (4, -7), (0, -3), (-4, -7)
            painter.drawPolygon([QPointF(now + x, height + y) for x, y in corners])
