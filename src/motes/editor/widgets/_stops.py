"""The graph of a curve and the bar of a gradient, whose stops are dragged."""

from __future__ import annotations

import bisect
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QIcon,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QWidget

from motes.color import Color
from motes.editor.model import _curve_edits as edits
from motes.editor.model._quantities import (
    Slot,
    bounds,
    round_up,
    snapped,
    typical,
)
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._colors import qcolor
from motes.editor.widgets._controls import number_text
from motes.params import EASES, Curve

_HINT = (
    "Drag a stop to move it. Double-click to add one; right-click it to remove it. "
    "Right-click a segment for its ease."
)
_QUARTERS = 0, 0.25, 0.5, 0.75, 1
_REACH = 9  # pixels from a stop within which it is hit
_SLACK = 3  # pixels that a drag must go along an axis to change it


def _sampled(curve: Curve, kind: type[Any], share: float = 0.5) -> list[tuple[float, Any]]:
    """Points along a curve, close enough together to be joined with straight lines."""
    flat = edits.flattened(curve, kind, share)
    values = flat.values
    points = [(0.0, values[0])]
    for index, ease in enumerate(edits.eases_of(flat)):
        (start, end), (a, b) = flat.times[index : index + 2], values[index : index + 2]
        parts = 1 if ease in ("linear", "step") else max(1, 96 // len(values))
        for part in range(parts):
            eased = np.add(a, np.subtract(b, a) * EASES[ease](part / parts)).tolist()
            value = eased if kind is float else kind(*eased)
            points.append((start + (end - start) * part / parts, value))
        if ease == "step":
            points.append((end - 1e-6, a))
    return [*points, (flat.times[-1], values[-1]), (1.0, values[-1])]


def _top_for(number: float) -> float:
    """A little above it, and with round quarters."""
    power = round_up(number * 1.001)
    return next(top for share in (0.6, 0.8, 1) if (top := power * share) >= number * 1.001)


def _blend_of(curve: Curve, left: float, right: float) -> QBrush:
    blend = QLinearGradient(left, 0, right, 0)
    for time, value in _sampled(curve, Color):
        blend.setColorAt(max(time, 0), qcolor(value))
    return QBrush(blend)


def icon_of(curve: Curve, kind: type[Any], size: QSize) -> QIcon:
    """A small picture of a gradient, or of a curve from 0 to 1."""
    pixmap = theme.clear_pixmap(size.width() * 2, size.height() * 2)
    box = QRectF(pixmap.rect()).adjusted(4, 5, -4, -5)
    with theme.smooth_painter(pixmap) as painter:
        if kind is Color:
            theme.fill_rounded(painter, box, _blend_of(curve, box.left(), box.right()), 6)
        else:
            theme.fill_rounded(painter, QRectF(pixmap.rect()), theme.WELL, 7)
            box.adjust(5, 3, -5, -3)
            painter.setPen(QPen(QColor(theme.TEXT), 2.4))
            points = [
                QPointF(t * box.width(), -v * box.height()) for t, v in _sampled(curve, float)
            ]
            painter.drawPolyline([box.bottomLeft() + point for point in points])
    return QIcon(pixmap)


class Stops(QWidget):
    """A curve's stops, which can be dragged along, added and removed."""

    edited = Signal(object)  # a function that gives the new curve, and the stop to select
    held = Signal(bool)
    chosen = Signal()
    ease_wanted = Signal(object)  # where on the screen to offer the selected segment's

    def __init__(self, slot: Slot, is_large: bool) -> None:
        super().__init__()
        self.is_large = is_large
        self.slot, self.curve, self.selected = slot, Curve(0.0), 0
        self._grab: tuple[Curve, int, QPointF] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setToolTip(theme.plain_tip(_HINT))

    def show_curve(self, curve: Curve) -> None:
        self.curve, self.selected = curve, min(self.selected, len(curve.times) - 1)
        self.update()

    @property
    def segment(self) -> int:
        return edits.segment_of(self.curve, self.selected)

    @property
    def plot(self) -> QRectF:
        margins = (42, 12, -16, -22) if self.is_large else (9, 9, -9, -9)
        return QRectF(self.rect()).adjusted(*margins)

    def x_of(self, time: float) -> float:
        return self.plot.left() + time * self.plot.width()

    def place_of(self, index: int) -> QPointF:
        raise NotImplementedError

    def raised(self, value: Any, pixels: float) -> Any:
        """A stop's value after being dragged this far up."""
        return value

    def value_at(self, time: float, point: QPointF) -> Any:
        return edits.flattened(self.curve, self.slot.type)(time)

    def _time_at(self, x: float) -> float:
        return round(min(max((x - self.plot.left()) / self.plot.width(), 0.0), 1.0), 2)

    def _stop_at(self, point: QPointF) -> int | None:
        gaps = [theme.distance(self.place_of(i), point) for i in range(len(self.curve.times))]
        return gaps.index(min(gaps)) if min(gaps) <= _REACH else None

    def remove(self, index: int) -> None:
        self.edited.emit(lambda: edits.with_stop_removed(self.curve, index))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._stop_at(event.position())
        if self._grab is not None:
            return
        if index is None:
            time = self._time_at(event.position().x())
            self.selected = max(bisect.bisect(self.curve.times, time) - 1, 0)
            self.chosen.emit()
            if event.button() == Qt.MouseButton.RightButton:
                self.ease_wanted.emit(event.globalPosition().toPoint())
            return
        if event.button() == Qt.MouseButton.RightButton:
            self.remove(index)
            return
        self.selected, self._grab = index, (self.curve, index, event.position())
        self.held.emit(True)
        self.chosen.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is None:
            over = self._stop_at(event.position()) is not None
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor
            )
            return
        curve, index, start = self._grab
        moved, time, value = event.position() - start, curve.times[index], curve.values[index]
        if abs(moved.x()) >= _SLACK:
            time = self._time_at(self.x_of(time) + moved.x())
        if abs(moved.y()) >= _SLACK:
            value = self.raised(value, -moved.y())
        if time in curve.times and time != curve.times[index]:
            time = self.curve.times[self.selected]  # wait beside the stop that is in the way
        self.edited.emit(lambda: edits.with_stop_moved(curve, index, time, value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grab is not None:
            self._grab = None
            self.held.emit(False)
            self.chosen.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point, curve = event.position(), self.curve
        time = self._time_at(point.x())
        if event.button() != Qt.MouseButton.LeftButton or self._stop_at(point) is not None:
            self.mousePressEvent(event)
        elif time not in curve.times:
            self.edited.emit(lambda: edits.with_stop_added(curve, time, self.value_at(time, point)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._grab is None:
            self.remove(self.selected)
        else:
            super().keyPressEvent(event)

    def _paint_times(self, painter: QPainter) -> None:
        """Label the span, under a large plot."""
        curve, top = self.curve, self.height() - 17
        span, unit = (curve.speed, " px/s") if curve.speed else (curve.seconds or 100, " s")
        unit = unit if curve.speed or curve.seconds else "%"
        painter.setPen(QColor(theme.FAINT))
        theme.use_font(painter, 10)
        for share in _QUARTERS:
            box = QRectF(min(self.x_of(share), self.width() - 24) - 30, top, 60, 14)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{span * share:.3g}{unit}")

    def _paint_stops(self, painter: QPainter, fill: Callable[[int], QColor], radius: float) -> None:
        count = len(self.curve.times)
        for index in sorted(range(count), key=lambda index: index == self.selected):
            selected = index == self.selected
            size = radius if selected or count <= 32 else 2.5
            if selected:
                painter.setPen(QPen(QColor("white"), 1.5))
                painter.setBrush(QColor(theme.WELL))
                painter.drawEllipse(self.place_of(index), size + 2.5, size + 2.5)
            painter.setPen(QPen(QColor(theme.WELL), 1.5))
            painter.setBrush(fill(index))
            painter.drawEllipse(self.place_of(index), size, size)


class CurveGraph(Stops):
    """A graph of a curve of numbers. Stops that vary show as a band."""

    def __init__(self, slot: Slot, is_large: bool) -> None:
        super().__init__(slot, is_large)
        self.setFixedHeight(190 if is_large else 88)
        self._low, self._high = 0.0, 1.0

    def show_curve(self, curve: Curve) -> None:
        if self._grab is None:  # the scale must hold still under the pointer
            low, high = bounds(curve)
            self._low = max(-_top_for(-low), self.slot.min) if low < 0 else 0
            self._high = min(_top_for(high), self.slot.max) if high > 0 else 0
            if self._low == self._high:
                self._high = self.slot.slider_span()[1] or 1
        super().show_curve(curve)

    def _point(self, time: float, value: float) -> QPointF:
        share = (value - self._low) / (self._high - self._low)
        return QPointF(self.x_of(time), self.plot.bottom() - share * self.plot.height())

    def place_of(self, index: int) -> QPointF:
        return self._point(self.curve.times[index], typical(self.curve.values[index], float))

    def raised(self, value: Any, pixels: float) -> Any:
        if not isinstance(value, float):
            return value
        span = self._high - self._low
        return self.slot.limited(snapped(value + pixels / self.plot.height() * span, span * 2))

    def value_at(self, time: float, point: QPointF) -> Any:
        return self.raised(float(self._low), self.plot.bottom() - point.y())

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = self.plot
        low, line, high = (
            [self._point(*point) for point in _sampled(self.curve, float, share)]
            for share in (0, 0.5, 1)
        )
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, QRectF(self.rect()), theme.WELL, 5)
            painter.setPen(QColor(theme.PANEL))
            for share in _QUARTERS:
                x, y = self.x_of(share), plot.top() + share * plot.height()
                painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            shade = QColor(theme.ACCENT)
            shade.setAlpha(24 if low == high else 60)
            base = [self._point(0, 0), self._point(1, 0)] if low == high else low
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade)
            painter.drawPolygon(QPolygonF([*high, *reversed(base)]))
            self._paint_scale(painter)
            painter.setPen(QPen(QColor(theme.ACCENT), 1.8))
            painter.drawPolyline(line)
            if self.is_large and self.segment >= 0:
                left, right = (self.x_of(self.curve.times[self.segment + end]) for end in (0, 1))
                painter.setPen(QPen(QColor("white"), 2.4))
                painter.drawPolyline([point for point in line if left <= point.x() <= right])
            self._paint_stops(painter, lambda _: QColor(theme.ACCENT), 4.5)

    def _paint_scale(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.FAINT))
        theme.use_font(painter, 10)
        plot, align = self.plot, Qt.AlignmentFlag
        if not self.is_large:
            painter.drawText(plot.adjusted(12, -2, 0, 2), align.AlignTop, number_text(self._high))
            painter.drawText(plot.adjusted(12, -2, 0, 2), align.AlignBottom, number_text(self._low))
            return
        for share in _QUARTERS:
            value = self._low + share * (self._high - self._low)
            box = QRectF(0, self._point(0, value).y() - 7, plot.left() - 9, 14)
            painter.drawText(box, align.AlignRight | align.AlignVCenter, number_text(value))
        self._paint_times(painter)


class GradientBar(Stops):
    """A bar for a curve of colours, or of vectors, whose stops likewise move only in time."""

    def __init__(self, slot: Slot, is_large: bool) -> None:
        super().__init__(slot, is_large)
        self.setFixedHeight(96 if is_large else 42)
        self._bottom = 66 if is_large else 30  # of the bar

    @property
    def plot(self) -> QRectF:
        return super().plot.adjusted(-26 * self.is_large, 0, 0, 0)

    def place_of(self, index: int) -> QPointF:
        return QPointF(self.x_of(self.curve.times[index]), self._bottom + 1)

    def value_at(self, time: float, point: QPointF) -> Any:
        return self.slot.type(*(float(round(part)) for part in super().value_at(time, point)))

    def _color(self, value: Any) -> QColor:
        return qcolor(value) if self.slot.type is Color else QColor(theme.FILL)

    def paintEvent(self, event: QPaintEvent) -> None:
        bar, kind = QRectF(0, 1, self.width(), self._bottom - 1), self.slot.type
        blend = _blend_of(self.curve, self.x_of(0), self.x_of(1)) if kind is Color else theme.FILL
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, bar, theme.checkers(), 5)
            theme.fill_rounded(painter, bar, blend, 5)
            if self.is_large:
                self._paint_times(painter)
            colors = [self._color(typical(value, kind)) for value in self.curve.values]
            self._paint_stops(painter, lambda index: QColor(colors[index].rgb()), 5.5)
