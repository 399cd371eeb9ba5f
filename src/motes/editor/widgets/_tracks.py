"""The bars of the timeline: one for each emitter, with its delay, duration, bursts and life."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from motes.editor.model import _tracks as model
from motes.editor.model._quantities import round_up
from motes.editor.model._tracks import Track, TrackGrip
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._ruler import NAMES_WIDTH, TimeScale
from motes.editor.widgets._session import Session
from motes.formats import Recipe

_ROW = 20
_REACH = 6  # pixels from a grip within which it is hit, or snaps to another
_DRAG_FROM = 3
_MOST_LAPS = 60  # of a loop, that are drawn
_NAMES = {
    "whole": "delay",
    "begin": "delay",
    "end": "duration",
    "life": "lifetime",
    "burst": "burst",
}
_HELP = (
    "Drag a bar to delay it, its ends for the duration, and its tail for the lifetime. "
    "Double-click to add a burst. Shift stops snapping."
)


class _Grab(NamedTuple):
    """A drag under way. Each move starts again from `recipe`, so that nothing drifts."""

    key: int
    grip: TrackGrip
    recipe: Recipe
    x: float


class Tracks(QWidget):
    """The emitters' bars, which are dragged to time the effect."""

    def __init__(self, session: Session, scale: TimeScale) -> None:
        super().__init__()
        self.session, self._scale = session, scale
        self._tracks: dict[int, Track] = {}
        self._first_row = self._rows = 0
        self._hovered: tuple[int, TrackGrip] | None = None
        self._grab: _Grab | None = None
        self._tag = ""  # what is being dragged, and its value
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self._tracks = model.tracks_of(self.session.document.recipe)
        keys = list(self._tracks)
        self._rows = min(len(keys), max(self.window().height() // 120, 4))
        self.setFixedHeight(self._rows * _ROW + 6)
        row = 0 if self.session.key is None else keys.index(self.session.key)
        self._scroll_to(min(max(self._first_row, row - self._rows + 1), row))

    def _scroll_to(self, row: int) -> None:
        self._first_row = min(max(row, 0), len(self._tracks) - self._rows)
        self.update()

    def place_of(self, key: int, seconds: float) -> QPointF:
        """An endless bar ends at the right edge, where it can be taken hold of."""
        row = list(self._tracks).index(key) - self._first_row
        x = self._scale.x_of(self._scale.length if seconds == math.inf else seconds)
        return QPointF(min(max(x, -1e4), 1e4), 3 + (row + 0.5) * _ROW)

    def _key_at(self, y: float) -> int | None:
        row, keys = math.floor((y - 3) / _ROW), list(self._tracks)
        return keys[row + self._first_row] if 0 <= row < self._rows else None

    def _grip_at(self, point: QPointF) -> tuple[int, TrackGrip] | None:
        if (key := self._key_at(point.y())) is None or point.x() < NAMES_WIDTH - _REACH:
            return None
        track = self._tracks[key]

        def gap(grip: TrackGrip) -> float:
            return abs(self.place_of(key, grip.time).x() - point.x())

        nearest = min([*reversed(track.bursts), *track.edges], key=gap, default=None)
        if nearest is not None and gap(nearest) <= _REACH:
            return key, nearest
        within = track.begin <= self._scale.time_at(point.x()) <= track.end + track.life
        return (key, TrackGrip("whole", track.begin)) if within and not track.is_fed else None

    def _snapped(self, time: float, key: int | None, freely: bool) -> float:
        """To another emitter's edge or burst, or to the time on show, or else to a round number."""
        scale, preview = self._scale, self.session.preview
        if freely:
            return round(time, 3)
        others = [track for other, track in self._tracks.items() if other != key]
        marks = [g.time for t in others if not t.is_fed for g in (*t.bursts, *t.edges)]
        marks += [0.0] if preview.playing else [0.0, preview.time]
        mark = min(marks, key=lambda mark: abs(mark - time))
        if abs(scale.x_of(mark) - scale.x_of(time)) < _REACH - 2:
            return round(mark, 4)
        every = round_up(scale.span / 250)
        return round(round(time / every) * every, 4)

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._grab is not None or (key := self._key_at(event.position().y())) is None:
            return
        found = self._grip_at(event.position())
        self.session.select(key)
        if found is not None and event.button() == Qt.MouseButton.LeftButton:
            self._grab = _Grab(*found, self.session.document.recipe, event.position().x())
            self._scale.hold(True)
            self.session.hold(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, scale = event.position().x(), self._scale
        if self._grab is None:
            self._hover(self._grip_at(event.position()))
            return
        key, grip, recipe, pressed = self._grab
        if not self._tag and abs(x - pressed) < _DRAG_FROM:
            return
        start = scale.length if grip.time == math.inf else grip.time
        freely = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        time = self._snapped(start + scale.time_at(x) - scale.time_at(pressed), key, freely)
        self._edit(f"Drag {_NAMES[grip.part]}", lambda: model.dragged(recipe, key, grip, time))
        track = self._tracks[key]
        seconds = {
            "end": track.end - track.begin,
            "life": track.life,
            "burst": max(time, track.begin),
        }
        self._tag = f"{_NAMES[grip.part]} {seconds.get(grip.part, track.begin):.3g} s"

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grab is not None:
            self._grab, self._tag = None, ""
            self._scale.hold(False)
            self.session.hold(False)
            self._hover(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        key, found = self._key_at(point.y()), self._grip_at(point)
        on_a_grip = found is not None and found[1].part != "whole"
        if key is None or on_a_grip or point.x() < NAMES_WIDTH or self._tracks[key].is_fed:
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._add_burst(key, point.x())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() or self._rows == len(self._tracks):
            self._scale.turn_wheel(event)
        elif turn := event.angleDelta().y():
            self._scroll_to(self._first_row + (1 if turn < 0 else -1))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = QPointF(event.pos())
        if (key := self._key_at(point.y())) is None or self._tracks[key].is_fed or self._grab:
            return
        menu, recipe = theme.passing_menu(self), self.session.document.recipe
        node, found = recipe.emitters[key], self._grip_at(point)

        def offer(text: str, make: Callable[..., Recipe], *arguments: object) -> None:
            edit = functools.partial(make, *arguments)
            theme.add_item(menu, text, lambda: self._edit(text, edit))

        if found is not None and found[1].part == "burst":
            offer("Remove burst", model.with_burst_removed, recipe, key, found[1].number)
        else:
            theme.add_item(menu, "Add a burst here", lambda: self._add_burst(key, point.x()))
        time = self._snapped(self._scale.time_at(point.x()), key, False)
        offer("End here", model.dragged, recipe, key, TrackGrip("end", math.inf), time)
        if node["duration"] is not None:
            offer("Never end", recipe.with_value, (key, "duration"), None)
            looping = "Play once" if node["loop"] else "Loop"
            offer(looping, recipe.with_value, (key, "loop"), not node["loop"])
        menu.popup(event.globalPos())

    def enterEvent(self, event: QEvent) -> None:
        self.session.described.emit(_HELP)

    def leaveEvent(self, event: QEvent) -> None:
        self.session.described.emit("")
        self._hover(None)

    def _hover(self, found: tuple[int, TrackGrip] | None) -> None:
        self._hovered, shapes = found, Qt.CursorShape
        held = found and (
            shapes.OpenHandCursor if found[1].part == "whole" else shapes.SizeHorCursor
        )
        self.setCursor(held or shapes.ArrowCursor)
        self.update()

    def _add_burst(self, key: int, x: float) -> None:
        recipe, time = (
            self.session.document.recipe,
            self._snapped(self._scale.time_at(x), key, False),
        )
        self._edit("Add burst", lambda: model.with_burst_added(recipe, key, time))

    def _edit(self, label: str, make: Callable[[], Recipe]) -> None:
        self.session.attempt(lambda: self.session.document.commit(make(), label))

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        session, box = self.session, QRectF(self.rect())
        shown = list(self._tracks)[self._first_row : self._first_row + self._rows]
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, box, theme.WELL, 5)
            theme.use_font(painter, 11)
            for key in shown:
                row = QRectF(3, self.place_of(key, 0).y() - _ROW / 2, box.width() - 6, _ROW)
                if key == session.key:
                    theme.fill_rounded(painter, row, theme.PANEL)
                title = " ".join(session.document.recipe.title(key).split())
                dim = theme.FAINT if key in session.unseen else theme.MUTED
                painter.setPen(QColor(theme.TEXT if key == session.key else dim))
                name = theme.elided(painter.fontMetrics(), title, NAMES_WIDTH - 20)
                painter.drawText(row.adjusted(7, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
            if self._rows < len(self._tracks):
                each = (box.height() - 6) / len(self._tracks)
                thumb = QRectF(box.width() - 4, 3 + self._first_row * each, 3, self._rows * each)
                theme.fill_rounded(painter, thumb, theme.FAINT, 1.5)
            painter.setClipRect(box.adjusted(NAMES_WIDTH - 6, 0, -5, 0))
            painter.setPen(QColor(255, 255, 255, 12))
            for time, is_labelled in self._scale.ticks():
                if is_labelled:
                    x = round(self._scale.x_of(time)) + 0.5
                    painter.drawLine(QLineF(x, 0, x, box.height()))
            for key in shown:
                self._paint_track(painter, key)
            now = self._scale.x_of(session.preview.time)
            painter.setPen(QPen(QColor(theme.TEXT), 1))
            painter.drawLine(QLineF(now, 0, now, box.height()))
            if self._grab is not None and self._tag:
                y = self.place_of(self._grab.key, 0).y()
                width = painter.fontMetrics().horizontalAdvance(self._tag) + 14
                theme.paint_tag(
                    painter, QRectF(box.width() - width - 8, y - 9, width, 18), self._tag
                )

    def _paint_track(self, painter: QPainter, key: int) -> None:
        track = self._tracks[key]
        if track.begin == math.inf:  # nothing feeds it
            return
        color = QColor(theme.ACCENT if key == self.session.key else theme.COOL)
        opacity = 0.4 if track.is_fed or key in self.session.unseen else 1
        laps = min(math.ceil(self._scale.length / track.period), _MOST_LAPS) if track.period else 1
        for lap in reversed(range(laps)):
            painter.setOpacity(opacity * (0.3 if lap else 1))
            self._paint_cycle(painter, key, lap * (track.period or 0), color)
        painter.setOpacity(1)

    def _paint_cycle(self, painter: QPainter, key: int, later: float, color: QColor) -> None:
        track = self._tracks[key]
        times = track.begin, track.end, track.end + track.life
        begin, end, last = (self.place_of(key, time + later).x() for time in times)
        y = self.place_of(key, 0).y()
        lit = self._hovered[1] if self._hovered and self._hovered[0] == key and not later else None
        tail = QLinearGradient(end, 0, last, 0)
        for share, alpha in ((0, 130), (1, 40)):
            tail.setColorAt(share, QColor(color.red(), color.green(), color.blue(), alpha))
        painter.fillRect(QRectF(begin, y - 2.5, last - begin, 5), tail)
        if track.has_bar:
            bar = QRectF(begin, y - 6, max(end - begin, 2), 12)
            theme.fill_rounded(painter, bar, color.darker(115 if lit else 135), 3)
        for grip in () if later else track.edges:
            x, half = self.place_of(key, grip.time).x(), 4 if grip.part == "life" else 6
            ink = QColor("white") if grip == lit else color
            theme.fill_rounded(painter, QRectF(x - 1.5, y - half, 3, 2 * half), ink, 1.5)
        painter.setPen(QPen(QColor(theme.WELL), 1))
        marks = [(time, 3.5, False) for time in track.repeats]
        for time, size, is_lit in [*marks, *((g.time, 6.5, g == lit) for g in track.bursts)]:
            at = self.place_of(key, time + later)
            painter.setBrush(QColor("white") if is_lit else color.lighter(130))
            corners = (size, 0), (0, size), (-size, 0), (0, -size)
            painter.drawPolygon([at + QPointF(*corner) for corner in corners])
