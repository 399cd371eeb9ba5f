"""The colour picker: a small popup that leaves the preview in sight."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QHideEvent,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QSizePolicy, QWidget

from motes.color import Color, as_color
from motes.editor.model._colors import SWATCHES
from motes.editor.widgets import _theme as theme

_INSET = 6  # room for a marker at the very edge
_CHIPS_ACROSS, _CHIP_HEIGHT = 10, 19
_HEX_DIGITS = set("0123456789abcdefABCDEF")


def qcolor(color: Color) -> QColor:
    return QColor(*(round(channel) for channel in color))


def hex_of(color: Color) -> str:
    shown = qcolor(color)
    return shown.name() if shown.alpha() == 255 else f"{shown.name()}{shown.alpha():02x}"


class Pad(QWidget):
    """A patch of gradients in which a point is picked, as shares of its width and height."""

    picked = Signal(float, float)

    def __init__(self, height: int) -> None:
        super().__init__()
        self.setFixedSize(228, height + 2 * _INSET)
        self.across: list[QColor] = []
        self.darkens = False
        self.marker = 0.0, 0.5

    @property
    def patch(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        arm, patch = event.position() - self.patch.topLeft(), self.patch
        shares = arm.x() / patch.width(), arm.y() / patch.height()
        self.picked.emit(*(min(max(share, 0), 1) for share in shares))

    mousePressEvent = mouseMoveEvent

    def paintEvent(self, event: QPaintEvent) -> None:
        patch = self.patch
        across = QLinearGradient(patch.topLeft(), patch.topRight())
        for index, color in enumerate(self.across):
            across.setColorAt(index / (len(self.across) - 1), color)
        shade = QLinearGradient(patch.topLeft(), patch.bottomLeft())
        shade.setColorAt(0, QColor(0, 0, 0, 0))
        shade.setColorAt(1, QColor(0, 0, 0, 255 if self.darkens else 0))
        x, y = self.marker
        with theme.smooth_painter(self) as painter:
            for brush in (theme.checkers(), QBrush(across), QBrush(shade)):
                theme.fill_rounded(painter, patch, brush)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for ink, width in (("black", 3), ("white", 1.6)):
                painter.setPen(QPen(QColor(ink), width))
                center = patch.topLeft() + QPointF(x * patch.width(), y * patch.height())
                painter.drawEllipse(center, 4.5, 4.5)


class Chips(QWidget):
    """Colours in rows, to click on."""

    picked = Signal(int)
    dismissed = Signal(int)  # by a right click

    def __init__(self, colors: Sequence[Color] = ()) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.show_colors(colors)

    def show_colors(self, colors: Sequence[Color]) -> None:
        self.colors = list(colors)
        self.setFixedHeight(math.ceil(len(colors) / _CHIPS_ACROSS) * _CHIP_HEIGHT)
        self.update()

    def box_of(self, index: int) -> QRectF:
        (row, column), width = divmod(index, _CHIPS_ACROSS), (self.width() + 2) / _CHIPS_ACROSS
        return QRectF(column * width, row * _CHIP_HEIGHT, width - 2, _CHIP_HEIGHT - 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index in range(len(self.colors)):
            if self.box_of(index).adjusted(0, 0, 2, 2).contains(event.position()):
                is_right = event.button() == Qt.MouseButton.RightButton
                (self.dismissed if is_right else self.picked).emit(index)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        with theme.smooth_painter(self) as painter:
            for index, color in enumerate(self.colors):
                theme.fill_rounded(painter, self.box_of(index), qcolor(color), 3)


class ColorPopup(theme.Popup):
    """A picker that reports each colour tried. Escape undoes them; a click outside keeps one."""

    edited = Signal(object)
    closed = Signal()

    def __init__(
        self, anchor: QWidget, color: Color, opaque: bool = False, used: Sequence[Color] = ()
    ) -> None:
        """`used` are the effect's own colours."""
        super().__init__(anchor)
        self._first = self._color = color
        self._hue = self._saturation = self._value = 0.0
        self.shades, self.hues, self.opacities = Pad(132), Pad(12), Pad(12)
        self.shades.darkens = True
        self.hues.across = [QColor.fromHsvF(step / 6 % 1, 1, 1) for step in range(7)]
        self.text = QLineEdit(placeholderText="#rrggbb or a name")
        self.text.setFixedHeight(theme.CONTROL_HEIGHT)
        self.problem = theme.label(style="problem", wrap=True)
        self.swatches, self.used = Chips(SWATCHES), Chips(used[: 2 * _CHIPS_ACROSS])
        for chips in (self.swatches, self.used):
            chips.picked.connect(lambda index, chips=chips: self._use_swatch(chips.colors[index]))
        own = [theme.label("In this effect", "muted"), self.used] if used else []
        entry = theme.down(self.text, self.problem, self.swatches, *own, gap=6, margin=_INSET)
        self.setLayout(theme.down(self.shades, self.hues, self.opacities, entry, gap=0, margin=6))
        self.opacities.setVisible(not opaque)
        self.shades.picked.connect(lambda x, y: self._mix(self._hue, x, 1 - y))
        self.hues.picked.connect(lambda x, _: self._mix(x, self._saturation, self._value))
        self.opacities.picked.connect(
            lambda x, _: self._use(self._color._replace(a=round(x * 255.0)))
        )
        self._adopt(color)
        self._show()
        self.open_by(anchor)
        self.text.setFocus()

    def _adopt(self, color: Color) -> None:
        shown = qcolor(color)
        self._hue = max(shown.hsvHueF(), 0)
        self._saturation, self._value = shown.hsvSaturationF(), shown.valueF()

    def _mix(self, hue: float, saturation: float, value: float) -> None:
        """These are kept apart from the colour, as a grey has no hue to come back to."""
        self._hue, self._saturation, self._value = hue, saturation, value
        mixed = QColor.fromHsvF(hue % 1, saturation, value)
        self._use(Color(mixed.red(), mixed.green(), mixed.blue(), self._color.a))

    def _use_swatch(self, color: Color) -> None:
        self._adopt(color)
        self._use(color._replace(a=self._color.a or 255))

    def _use(self, color: Color) -> None:
        self._color = as_color(color)
        self._show()
        self.edited.emit(self._color)

    def _show(self) -> None:
        self.shades.across = [QColor("white"), QColor.fromHsvF(self._hue % 1, 1, 1)]
        self.opacities.across = [qcolor(self._color._replace(a=alpha)) for alpha in (0, 255)]
        self.shades.marker = self._saturation, 1 - self._value
        self.hues.marker, self.opacities.marker = (self._hue, 0.5), (self._color.a / 255, 0.5)
        self.text.setText(hex_of(self._color))
        self.text.selectAll()
        self.problem.hide()
        self.update()

    def _take_text(self) -> bool:
        if self.text.isModified():
            text = self.text.text().strip()
            try:
                self._use(as_color(f"#{text}" if set(text) <= _HEX_DIGITS else text))
            except ValueError as error:
                self.problem.setText(str(error))
                self.problem.show()
                return False
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._use(self._first)
            self.close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._take_text():
            self.close()

    def hideEvent(self, event: QHideEvent) -> None:
        self._take_text()
        self.closed.emit()


class Swatch(QAbstractButton):
    """A colour, which opens the picker. All that is tried there is one step of the history."""

    edited = Signal(object)
    held = Signal(bool)

    def __init__(self, used: Callable[[], Sequence[Color]]) -> None:
        super().__init__()
        self.color, self._used = Color(0, 0, 0), used
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self.pick)

    def sizeHint(self) -> QSize:
        return theme.SMALLEST

    def show_color(self, color: Color) -> None:
        self.color = color
        self.update()

    def pick(self) -> None:
        popup = ColorPopup(self, self.color, used=self._used())
        popup.edited.connect(self.edited)
        popup.closed.connect(lambda: self.held.emit(False))
        self.held.emit(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        color, box = qcolor(self.color), QRectF(self.rect())
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, box, theme.checkers())
            theme.fill_rounded(painter, box, color)
            light = (0.3 * color.red() + 0.6 * color.green()) * color.alphaF() > 110
            painter.setPen(QColor(theme.VOID if light else theme.TEXT))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, hex_of(self.color))
