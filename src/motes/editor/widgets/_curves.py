"""The curve editor and the gradient editor."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QMenu, QWidget

from motes.color import Color
from motes.editor.model._document import words
from motes.editor.model._quantities import (
    Slot,
    bounds,
    flattened,
    round_up,
    snapped,
    typical,
    with_part,
    with_stop_moved,
    with_stops,
)
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._colors import qcolor
from motes.editor.widgets._controls import Picker, number_text
from motes.editor.widgets._fields import Editor
from motes.params import EASES, Curve

_HINT = "Drag a stop to move it. Double-click to add one; right-click it to remove it."
_REACH = 9  # pixels from a stop within which it is hit
_SLACK = 3  # pixels that a drag must go along an axis to change it


def _sampled(curve: Curve, kind: type[Any], share: float = 0.5) -> list[tuple[float, Any]]:
    """Points along a curve, close enough together to be joined with straight lines."""
    flat = flattened(curve, kind, share)
    values = flat.values
    parts = 1 if curve.ease in ("linear", "step") else max(1, 64 // len(values))
    points = [(0.0, values[0])]
    for start, end, a, b in zip(flat.times, flat.times[1:], values, values[1:], strict=False):
        for part in range(parts):
            eased = np.add(a, np.subtract(b, a) * EASES[curve.ease](part / parts)).tolist()
            value = eased if kind is float else kind(*eased)
            points.append((start + (end - start) * part / parts, value))
        if curve.ease == "step":
            points.append((end - 1e-6, a))
    return [*points, (flat.times[-1], values[-1]), (1.0, values[-1])]


class Stops(QWidget):
    """A curve's stops, which can be dragged along, added and removed."""

    edited = Signal(object)  # a function that gives the new curve, and the stop to select
    held = Signal(bool)
    chosen = Signal()

    def __init__(self, slot: Slot) -> None:
        super().__init__()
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
    def plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(9, 9, -9, -9)

    def x_of(self, time: float) -> float:
        return self.plot.left() + time * self.plot.width()

    def place_of(self, index: int) -> QPointF:
        raise NotImplementedError

    def raised(self, value: Any, pixels: float) -> Any:
        """A stop's value after being dragged this far up."""
        return value

    def value_at(self, time: float, point: QPointF) -> Any:
        return flattened(self.curve, self.slot.type)(time)

    def _time_at(self, x: float) -> float:
        return round(min(max((x - self.plot.left()) / self.plot.width(), 0.0), 1.0), 2)

    def _stop_at(self, point: QPointF) -> int | None:
        gaps = [theme.distance(self.place_of(i), point) for i in range(len(self.curve.times))]
        return gaps.index(min(gaps)) if min(gaps) <= _REACH else None

    def remove(self, index: int) -> None:
        stops = dict(zip(self.curve.times, self.curve.values, strict=True))
        del stops[self.curve.times[index]]
        self.edited.emit(lambda: (with_stops(self.curve, stops), max(index - 1, 0)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._stop_at(event.position())
        if index is None or self._grab is not None:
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
        self.edited.emit(lambda: with_stop_moved(curve, index, time, value))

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
            stops = dict(zip(curve.times, curve.values, strict=True))
            stops[time] = self.value_at(time, point)
            self.edited.emit(lambda: (with_stops(curve, stops), sorted(stops).index(time)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._grab is None:
            self.remove(self.selected)
        else:
            super().keyPressEvent(event)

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

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.setFixedHeight(88)
        self._low, self._high = 0.0, 1.0

    def show_curve(self, curve: Curve) -> None:
        if self._grab is None:  # the scale must hold still under the pointer
            low, high = bounds(curve)
            self._low = max(-round_up(-low * 1.001), self.slot.min) if low < 0 else 0
            self._high = min(round_up(high * 1.001), self.slot.max) if high > 0 else 0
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
            for share in (0, 0.25, 0.5, 0.75, 1):
                x, y = self.x_of(share), plot.top() + share * plot.height()
                painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            shade = QColor(theme.ACCENT)
            shade.setAlpha(24 if low == high else 60)
            base = [self._point(0, 0), self._point(1, 0)] if low == high else low
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade)
            painter.drawPolygon(QPolygonF([*high, *reversed(base)]))
            painter.setPen(QColor(theme.FAINT))
            font = painter.font()
            font.setPixelSize(10)
            painter.setFont(font)
            labels, align = plot.adjusted(12, -2, 0, 2), Qt.AlignmentFlag
            painter.drawText(labels, align.AlignTop, number_text(self._high))
            painter.drawText(labels, align.AlignBottom, number_text(self._low))
            painter.setPen(QPen(QColor(theme.ACCENT), 1.8))
            painter.drawPolyline(line)
            self._paint_stops(painter, lambda _: QColor(theme.ACCENT), 4.5)


class GradientBar(Stops):
    """A bar for a curve of colours, or of vectors, whose stops likewise move only in time."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.setFixedHeight(42)

    def place_of(self, index: int) -> QPointF:
        return QPointF(self.x_of(self.curve.times[index]), 31)

    def value_at(self, time: float, point: QPointF) -> Any:
        return self.slot.type(*(float(round(part)) for part in super().value_at(time, point)))

    def _color(self, value: Any) -> QColor:
        return qcolor(value) if self.slot.type is Color else QColor(theme.FILL)

    def paintEvent(self, event: QPaintEvent) -> None:
        bar, kind = QRectF(0, 1, self.width(), 29), self.slot.type
        blend = QLinearGradient(self.x_of(0), 0, self.x_of(1), 0)
        for time, value in _sampled(self.curve, kind):
            blend.setColorAt(max(time, 0), self._color(value))
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, bar, theme.checkers(), 5)
            theme.fill_rounded(painter, bar, QBrush(blend), 5)
            colors = [self._color(typical(value, kind)) for value in self.curve.values]
            self._paint_stops(painter, lambda index: QColor(colors[index].rgb()), 5.5)


class CurveEditor(Editor):
    """The stops, the selected one's time and value, and what the curve spans."""

    value: Curve

    def build(self) -> None:
        self.stops = (CurveGraph if self.slot.type is float else GradientBar)(self.slot.inner)
        self.stops.edited.connect(self._edit)
        self.stops.held.connect(self.session.hold)
        self.stops.chosen.connect(self.refresh)
        self.time = self.number(Slot(float, 0, 1), self._retimed, prefix="at")
        self.time.setToolTip(theme.plain_tip("Where the selected stop is, from 0 to 1."))
        self.stop = self.row(self.time, self.slot.inner, self._revalue)
        self.spans = {
            name: self.row(
                "Spans",
                Slot(float, 0.01, unit=unit, constant=True, reach=reach),
                functools.partial(self._respan, name),
            )
            for name, unit, reach in (("seconds", "s", 5), ("speed", "px/s", 500))
        }
        self.driver, self.ease = Picker(self._fill_drivers), Picker(self._fill_eases)
        self.driver.setToolTip(theme.plain_tip("What the curve spans."))
        self.ease.setToolTip(theme.plain_tip("The shape between stops."))
        self.inline = theme.boxed(theme.across(self.driver, self.ease))
        self.block = theme.boxed(theme.down(self.stops, self.stop, *self.spans.values()))

    @property
    def _whole(self) -> str:
        return "Duration" if self.slot.cyclic else "Life"

    def _edit(self, make: Callable[[], tuple[Curve, int]]) -> None:
        def edit() -> None:
            curve, selected = make()
            self.commit(curve)
            self.stops.selected = selected
            self.refresh()

        self.session.attempt(edit)

    def _retimed(self, time: float) -> Curve:
        index = self.stops.selected
        curve, self.stops.selected = with_stop_moved(
            self.value, index, time, self.value.values[index]
        )
        return curve

    def _revalue(self, value: Any) -> None:
        self.commit(with_part(self.value, self.stops.selected, value))

    def _respan(self, name: str, span: float) -> None:
        self.commit(with_stops(self.value, None, **{name: span}))

    def _change(self, menu: QMenu, text: str, current: bool, **options: Any) -> None:
        self.option(menu, text, lambda: with_stops(self.value, **options), current=current)

    def _fill_drivers(self, menu: QMenu) -> None:
        seconds, speed, repeat = self.value.seconds, self.value.speed, self.value.repeat
        self._change(
            menu, f"Over {self._whole.lower()}", not (seconds or speed), seconds=None, speed=None
        )
        self._change(menu, "Over seconds", bool(seconds), seconds=seconds or 1, speed=None)
        self._change(menu, "Over speed", bool(speed), seconds=None, speed=speed or 300)
        menu.addSeparator()
        self._change(menu, "Do not repeat" if repeat else "Repeat", False, repeat=not repeat)

    def _fill_eases(self, menu: QMenu) -> None:
        for ease in EASES:
            self._change(menu, words(ease), ease == self.value.ease, ease=ease)

    def refresh(self) -> None:
        curve = self.value
        self.stops.show_curve(curve)
        self.time.show_number(curve.times[self.stops.selected])
        self.stop.show_value(curve.values[self.stops.selected])
        for name, row in self.spans.items():
            row.setVisible(getattr(curve, name) is not None)
            row.show_value(getattr(curve, name) or 1.0)
        driver = "Seconds" if curve.seconds else "Speed" if curve.speed else self._whole
        self.driver.show_text(
            f"{driver} \N{CLOCKWISE OPEN CIRCLE ARROW}" if curve.repeat else driver
        )
        self.ease.show_text(words(curve.ease))
