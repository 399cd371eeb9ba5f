"""The basic controls: a slider that can be typed in, a switch and a picker."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
)

from motes.editor.model._quantities import Slot, parse_number, snapped
from motes.editor.widgets import _theme as theme

_UNIT_SIGNS = {"deg": "°", "deg/s": "°/s", "1/s": "/s"}
_DRAG_FROM = 3  # pixels; a shorter move is a click
_DRAG_WIDTH = 240  # pixels that cross a slider's whole span, however narrow it is drawn


def unit_sign(unit: str) -> str:
    return _UNIT_SIGNS.get(unit, unit).replace("^2", "²").replace("^3", "³")


def number_text(number: float) -> str:
    return f"{number:,.0f}" if 1e4 <= abs(number) < 1e10 else f"{number:.4g}"


class NumberField(QLineEdit):
    """A number to drag as a slider (Shift for fine), click to type, or step with up and down.

    It reports only what the user changes, so rounding for display never alters a value.
    """

    edited = Signal(float)
    held = Signal(bool)
    refused = Signal(str)

    def __init__(self, slot: Slot, prefix: str = "", bar: bool = True) -> None:
        super().__init__()
        self.slot, self._prefix, self._bar = slot, prefix, bar
        self.number: float = 0
        self._span = slot.slider_span()
        self._grip: float | None = None  # the pointer's last x, while the button is down
        self._dragged: float | None = None
        self.setObjectName("number")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFixedHeight(theme.CONTROL_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)
        self._rest()

    def sizeHint(self) -> QSize:
        return theme.SMALLEST

    minimumSizeHint = sizeHint

    def show_number(self, number: float, *others: float) -> None:
        """`others` are numbers beside this one that the slider's scale should also suit."""
        self.number = number
        if self._dragged is None:
            self._span = self.slot.slider_span(number, *others)
        if self.isReadOnly():
            self._rest()
        elif not self.isModified():
            self._start_typing()

    def caption(self) -> tuple[str, str]:
        """The number and the unit, as they are shown while not being typed."""
        unit = unit_sign(self.slot.unit)
        return number_text(self.number), unit if unit[:1] in "°" else f" {unit}"

    def _rest(self) -> None:
        self.setReadOnly(True)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setText(number_text(self.number))
        self.update()

    def _start_typing(self) -> None:
        self.setReadOnly(False)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setText(f"{self.number:.10g}")
        self.selectAll()

    def _finish_typing(self) -> None:
        text, typed = self.text(), self.isModified()
        self._rest()
        if typed:
            try:
                number = parse_number(text.removesuffix(unit_sign(self.slot.unit)), self.slot.unit)
            except ValueError as error:
                self.refused.emit(str(error))
            else:
                self.edited.emit(number)

    def _offer(self, number: float, span: float) -> None:
        rounded = round(number) if self.slot.type is int else snapped(number, span)
        self.edited.emit(self.slot.limited(rounded))

    def event(self, event: QEvent) -> bool:
        """Until something is typed, undo and redo belong to the document."""
        asked = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if asked and not self.isModified() and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y):  # type: ignore[attr-defined]
            return False
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.isReadOnly():
            self._start_typing()
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._finish_typing()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.setModified(self.isModified() and key != Qt.Key.Key_Escape)
            self._finish_typing()
            self.clearFocus()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            span = self._span[1] - self._span[0]
            step = 1 if self.slot.type is int else snapped(span / 100, span)
            self.setModified(False)
            self._offer(self.number + (step if key == Qt.Key.Key_Up else -step), span)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.isReadOnly():
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._grip = event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            if not self.isReadOnly():
                super().mouseMoveEvent(event)
            return
        moved = event.position().x() - self._grip
        if self._dragged is None:
            if abs(moved) < _DRAG_FROM:
                return
            self.window().setFocus()  # which completes any typing, as a step of its own
            self._dragged = self.number
            self.held.emit(True)
        fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        span = (self._span[1] - self._span[0]) * (0.1 if fine else 1)
        self._grip += moved
        self._dragged = self.slot.limited(self._dragged + moved * span / _DRAG_WIDTH)
        self._offer(self._dragged, span)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            super().mouseReleaseEvent(event)
        elif self._dragged is None:
            self.setFocus(Qt.FocusReason.MouseFocusReason)
            self._start_typing()
        else:
            self._dragged = None
            self.held.emit(False)
            self.show_number(self.number)
        self._grip = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with theme.smooth_painter(self) as painter:
            box, (low, high) = QRectF(self.rect()), self._span
            theme.fill_rounded(painter, box, theme.WELL)
            if self.isReadOnly():
                if self._bar and high > low:
                    ends = sorted((min(max(0, low), high), self.number))
                    left, right = ((end - low) / (high - low) * box.width() for end in ends)
                    painter.setClipRect(QRectF(left, 0, right - left, box.height()))
                    theme.fill_rounded(painter, box, theme.FILL)
                    painter.setClipping(False)
                if self.underMouse():
                    painter.setPen(QColor(theme.LINE))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
                width = self.fontMetrics().horizontalAdvance
                number, unit = self.caption()
                runs = [(f"{self._prefix} " if self._prefix else "", theme.MUTED)]
                runs += [(number, theme.TEXT if self.isEnabled() else theme.FAINT)]
                if sum(width(text) for text, _ in runs) + width(unit) < box.width() - 4:
                    runs.append((unit, theme.MUTED))
                x = max((box.width() - sum(width(text) for text, _ in runs)) / 2, 2)
                for text, color in runs:
                    painter.setPen(QColor(color))
                    painter.drawText(box.adjusted(x, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
                    x += width(text)
                return
        super().paintEvent(event)


class Switch(QAbstractButton):
    """An on and off button."""

    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setFixedSize(32, theme.CONTROL_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        on = self.isChecked() and self.isEnabled()
        with theme.smooth_painter(self) as painter:
            if self.hasFocus():
                theme.fill_rounded(painter, QRectF(0, 3, 32, 18), theme.TEXT, 9)
            theme.fill_rounded(painter, QRectF(1, 4, 30, 16), theme.ACCENT if on else theme.LINE, 8)
            knob = QRectF(17 if self.isChecked() else 3, 6, 12, 12)
            theme.fill_rounded(painter, knob, theme.WELL if on else theme.MUTED, 6)


class Picker(QPushButton):
    """A button that shows a choice and opens a menu of the others. The wheel scrolls past it."""

    def __init__(self, fill: Callable[[QMenu], object]) -> None:
        super().__init__()
        self.caption, self._empty = "", False
        self.setAutoDefault(False)
        self.setFixedHeight(theme.CONTROL_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(theme.lazy_menu(self, fill))

    def sizeHint(self) -> QSize:
        return theme.SMALLEST

    minimumSizeHint = sizeHint

    def show_text(self, text: str, empty: bool = False) -> None:
        """`empty` dims it, for a choice of nothing."""
        if (text, empty) != (self.caption, self._empty):
            self.caption, self._empty = text, empty
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        lit, box = self.underMouse() or self.hasFocus(), self.rect().adjusted(8, 0, -20, 0)
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, QRectF(self.rect()), theme.LINE if lit else theme.RAISED)
            theme.icon("down").paint(painter, QRect(self.width() - 18, 6, 12, 12))
            if not self.icon().isNull():
                self.icon().paint(painter, QRect(6, 3, 18, 18))
                box.setLeft(30)
            dimmed = self._empty or not self.isEnabled()
            painter.setPen(QColor(theme.MUTED if dimmed else theme.TEXT))
            text = theme.elided(self.fontMetrics(), self.caption, box.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
