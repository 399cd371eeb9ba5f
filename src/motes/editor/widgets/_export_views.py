"""The export dialog's pictures: the animation with its crop box, and the sheet that it makes."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from motes._export import GUTTER, Crop, Frame
from motes.editor.model._export_setup import Stage
from motes.editor.widgets import _theme as theme

_REACH = 7  # pixels from an edge within which it is hit
_MOST_CELLS = 400  # of a sheet, that are drawn
_CURSORS = {
    (1, 0): Qt.CursorShape.SizeHorCursor,
    (0, 1): Qt.CursorShape.SizeVerCursor,
    (1, 1): Qt.CursorShape.SizeFDiagCursor,
    (1, -1): Qt.CursorShape.SizeBDiagCursor,
    (0, 0): Qt.CursorShape.SizeAllCursor,
}


def _image_of(frame: Frame) -> QImage:
    height, width = frame.shape[:2]
    straight = QImage(frame.data, width, height, QImage.Format.Format_RGBA8888)
    return straight.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _fitted(size: QSizeF, room: QRectF, ratio: float) -> QRectF:
    """Centred. When it is enlarged much, each pixel takes a whole number of the screen's."""
    scale = min(room.width() / size.width(), room.height() / size.height()) * ratio
    box = QRectF(QPointF(), size * (math.floor(scale) if scale >= 2 else scale) / ratio)
    box.moveCenter(room.center())
    box.moveTopLeft(QPointF(box.topLeft().toPoint()))
    return box


class StageView(QWidget):
    """The frames as they play, on a larger area in which the crop box is dragged."""

    cropped = Signal(object)
    dragged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.stage: Stage | None = None
        self.pictures: list[QImage] = []
        self.shown = 0
        self.box = QRectF()
        """The frame, in the stage's pixels."""
        self._y_up, self._grid = False, 1.0
        self._all: Frame | None = None  # every frame at once, to crop by
        self._ghost = QImage()
        self._grab: tuple[tuple[int, int], QRectF, QPointF] | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)

    def begin(self, stage: Stage, y_up: bool) -> None:
        """Drop the pictures, for others."""
        self.stage, self._y_up, self.pictures, self._all = stage, y_up, [], None

    def add(self, frame: Frame) -> None:
        self.pictures.append(_image_of(frame))
        self._all = frame if self._all is None else np.maximum(self._all, frame)
        self._ghost = _image_of(self._all)

    def show_area(self, area: Crop, cell: int | None) -> None:
        """`cell` is the side of the squares that the box must keep to, in the effect's pixels."""
        if (stage := self.stage) is not None and self._grab is None:
            x, y, width, height = area
            down = stage.area[1] + stage.area[3] - y - height if self._y_up else y - stage.area[1]
            self.box = QRectF(
                *(each * stage.zoom for each in (x - stage.area[0], down, width, height))
            )
            self._grid = cell * stage.zoom if cell else 1
        self.update()

    def _area(self, stage: Stage) -> Crop:
        box = self.box
        down = stage.size[1] - box.bottom() if self._y_up else box.top()
        x, y, width, height = (
            each / stage.zoom for each in (box.left(), down, box.width(), box.height())
        )
        return x + stage.area[0], y + stage.area[1], width, height

    @property
    def _whole(self) -> QRectF:
        size = QSizeF(*self.stage.size) if self.stage else QSizeF(1, 1)
        return _fitted(size, QRectF(self.rect()).adjusted(8, 8, -8, -8), self.devicePixelRatioF())

    @property
    def _scale(self) -> float:
        return self._whole.width() / (self.stage.size[0] if self.stage else 1)

    @property
    def box_on_screen(self) -> QRectF:
        corner = self._whole.topLeft() + self.box.topLeft() * self._scale
        return QRectF(corner, self.box.size() * self._scale)

    def _edges_at(self, point: QPointF) -> tuple[int, int] | None:
        """-1, 0 or 1 on each axis, for the low edge, neither or the high one."""
        box = self.box_on_screen
        if self.stage is None or not box.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(point):
            return None

        def side(at: float, low: float, high: float) -> int:
            return 1 if at > high - _REACH else -1 if at < low + _REACH else 0

        return side(point.x(), box.left(), box.right()), side(point.y(), box.top(), box.bottom())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (edges := self._edges_at(event.position())) is not None:
            self._grab = edges, self.box, event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is None or self.stage is None:
            if (found := self._edges_at(event.position())) is None:
                self.unsetCursor()
            else:
                self.setCursor(_CURSORS.get(found) or _CURSORS[-found[0], -found[1]])
            return
        edges, box, pressed = self._grab
        moved, grid = (event.position() - pressed) / self._scale, self._grid
        spans = [[box.left(), box.right()], [box.top(), box.bottom()]]
        for span, edge, by, side in zip(
            spans, edges, (moved.x(), moved.y()), self.stage.size, strict=True
        ):
            by = min(max(round(by / grid) * grid, -span[edge > 0]), side - span[edge >= 0])
            if edges == (0, 0):
                span[:] = span[0] + by, span[1] + by
            elif edge:
                span[edge > 0] += max(by * edge, grid - span[1] + span[0]) * edge
        (left, right), (top, bottom) = spans
        self.box = QRectF(QPointF(left, top), QPointF(right, bottom))
        self.update()
        self.dragged.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grab, self._grab = self._grab, None
        if grab is not None and self.stage is not None and grab[1] != self.box:
            self.cropped.emit(self._area(self.stage))

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, box = self._whole, self.box_on_screen
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.VOID))
            if self.stage is None:
                return
            painter.fillRect(box, theme.checkers(dark=True))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._scale < 2)
            if self.pictures:
                painter.setOpacity(0.4 if self._grab or self.underMouse() else 0)
                painter.drawImage(whole, self._ghost)
                painter.setOpacity(1 if self.stage.background.a < 255 or not self._grab else 0.6)
                painter.drawImage(whole, self.pictures[min(self.shown, len(self.pictures) - 1)])
                painter.setOpacity(1)
            outside = QPainterPath()
            outside.addRect(QRectF(self.rect()))
            outside.addRect(box)
            painter.fillPath(outside, QColor(14, 16, 20, 170))
            painter.setPen(QPen(QColor(theme.ACCENT), 1))
            painter.drawRect(box.adjusted(-1, -1, 0, 0))
            for across, down in np.ndindex(3, 3):
                at = box.topLeft() + QPointF(across * box.width(), down * box.height()) / 2
                if (across, down) != (1, 1):
                    painter.fillRect(QRectF(at.x() - 3, at.y() - 3, 6, 6), QColor(theme.ACCENT))


class SheetView(QWidget):
    """The sprite sheet, cut from a stage's frames by its crop box."""

    chosen = Signal(int)

    def __init__(self, source: StageView) -> None:
        super().__init__()
        self._source = source
        self.length = self.columns = self.stride = 1
        self.setFixedHeight(132)
        source.dragged.connect(self.update)

    def _cells(self) -> list[QRectF]:
        cell, count = self._source.box.size(), min(self.length, _MOST_CELLS)
        across, down = cell.width() + GUTTER, cell.height() + GUTTER
        size = QSizeF(self.columns * across, math.ceil(count / self.columns) * down)
        whole = _fitted(size, QRectF(self.rect()).adjusted(6, 6, -6, -6), self.devicePixelRatioF())
        scale = whole.width() / size.width()
        places = (divmod(index, self.columns) for index in range(count))
        corners = (QPointF(column * across, row * down) * scale for row, column in places)
        return [QRectF(whole.topLeft() + corner, cell * scale) for corner in corners]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, cell in enumerate(self._cells()):
            if cell.contains(event.position()):
                self.chosen.emit(index // self.stride)

    def paintEvent(self, event: QPaintEvent) -> None:
        source, cells = self._source, self._cells()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.VOID))
            smoothly = cells[0].width() < source.box.width() * 2
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smoothly)
            painter.setPen(QPen(QColor(theme.ACCENT), 1))
            for index, cell in enumerate(cells if source.stage else ()):
                painter.fillRect(cell, QColor(theme.PANEL))
                if index // self.stride < len(source.pictures):
                    painter.drawImage(cell, source.pictures[index // self.stride], source.box)
                if index == source.shown * self.stride:
                    painter.drawRect(cell.adjusted(-1, -1, 0, 0))
