"""The image and flipbook pickers, and the editor of tables."""

from __future__ import annotations

import functools
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QLineF, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QGridLayout,
    QMenu,
    QTableView,
    QToolButton,
    QWidget,
    QWidgetAction,
)

from motes.editor.model._document import words
from motes.editor.model._quantities import parse_number
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._fields import PairEditor, PickerEditor
from motes.editor.widgets._questions import choose_file
from motes.images import BUILT_IN_SPRITES, Sprite, as_sprite
from motes.params import Frozen, Table, thaw, traits_of
from motes.particles import Flipbook, sprite_of
from motes.vector import Vec2

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tga", ".tif", ".tiff")
IMAGE_FILTER = f"Images (*{' *'.join(IMAGE_SUFFIXES)});;All files (*)"
_ICON_SIDE = 76  # twice what is shown, for dense displays
_TILES_ACROSS = 8


@functools.lru_cache(maxsize=32)
def picture_of(sprite: Sprite) -> QImage:
    """The fullest frame, as an animation's first may be nearly empty."""
    fullest = sprite.frames[:, ::4, ::4, 3].sum(axis=(1, 2)).argmax()
    pixels, rgba = sprite.frames[fullest].tobytes(), QImage.Format.Format_RGBA8888
    return QImage(pixels, sprite.width, sprite.height, rgba).copy()


def _fitted(size: QSizeF, box: QRectF) -> QRectF:
    fitted = QRectF(box.topLeft(), size.scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    fitted.moveCenter(box.center())
    return fitted


@functools.lru_cache(maxsize=128)
def _icon_of(sprite: Sprite) -> QIcon:
    pixmap, picture = theme.clear_pixmap(_ICON_SIDE, _ICON_SIDE), picture_of(sprite)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, sprite.width > 24)
        painter.drawImage(_fitted(QSizeF(picture.size()), QRectF(pixmap.rect())), picture)
    return QIcon(pixmap)


class Sheet(QWidget):
    """A flipbook's image, with the cuts between its cells."""

    def __init__(self) -> None:
        super().__init__()
        self.book = Frozen(Flipbook)
        self.setFixedHeight(96)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = picture_of(self.book["image"])
        box = _fitted(QSizeF(picture.size()), QRectF(self.rect()).adjusted(6, 6, -6, -6))
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, QRectF(self.rect()), theme.WELL, 5)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, picture)
            painter.setPen(QColor(theme.COOL))
            for x in np.linspace(box.left(), box.right(), self.book["columns"] + 1):
                painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
            for y in np.linspace(box.top(), box.bottom(), self.book["rows"] + 1):
                painter.drawLine(QLineF(box.left(), y, box.right(), y))


class PivotPad(QWidget):
    """The selected emitter's image, with its pivot to drag. It snaps to edges and the middle."""

    moved = Signal(object)
    held = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.sprite, self.pivot = as_sprite("dot"), Vec2(0.5, 0.5)
        self.setFixedHeight(76)
        self.setCursor(Qt.CursorShape.CrossCursor)

    @property
    def box(self) -> QRectF:
        size = QSizeF(self.sprite.width, self.sprite.height)
        return _fitted(size, QRectF(self.rect()).adjusted(8, 8, -8, -8))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.held.emit(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        def share(pixels: float, side: float) -> float:
            mark = round(pixels / side * 2) / 2
            return (mark if abs(mark * side - pixels) < 4 else round(pixels / side, 2)) + 0.0

        arm, box = event.position() - self.box.topLeft(), self.box
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.moved.emit(Vec2(share(arm.x(), box.width()), share(arm.y(), box.height())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.held.emit(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.box
        at = box.topLeft() + QPointF(self.pivot.x * box.width(), self.pivot.y * box.height())
        with theme.smooth_painter(self) as painter:
            theme.fill_rounded(painter, QRectF(self.rect()), theme.WELL, 5)
            theme.fill_rounded(painter, box, theme.PANEL, 0)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, picture_of(self.sprite))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for ink, width in ((theme.VOID, 3.5), (theme.COOL, 1.6)):
                painter.setPen(QPen(QColor(ink), width))
                painter.drawEllipse(at, 4.5, 4.5)


class PivotEditor(PairEditor):
    """An editor of an emitter's pivot: its two numbers, over the image that it is a point of."""

    def build(self) -> None:
        self.slot = replace(self.slot, min=-math.inf, max=math.inf, reach=1)  # to drag by shares
        super().build()
        self.block = self.pad = PivotPad()
        self.pad.moved.connect(lambda pivot: self.offer(lambda: pivot))
        self.pad.held.connect(self.session.hold)

    def refresh(self) -> None:
        super().refresh()
        if (emitter := self.session.emitter) is not None:
            self.pad.sprite = sprite_of(thaw(emitter["params"]["image"], {}))
        self.pad.pivot = self.value
        self.pad.update()


class SpriteGrid(QWidget):
    """The built-in sprites, as pictures to click."""

    chosen = Signal(object)

    def __init__(self, current: Sprite) -> None:
        super().__init__()
        layout = QGridLayout(self)
        layout.setSpacing(0)
        layout.setContentsMargins(0, 0, 0, 0)
        self.buttons: dict[str, QToolButton] = {}
        for index, name in enumerate(BUILT_IN_SPRITES):
            sprite, button = as_sprite(name), QToolButton()
            button.setObjectName("tile")
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIcon(_icon_of(sprite))
            button.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE) / 2)
            button.setText(words(name))
            button.setFixedSize(66, 62)
            button.setCheckable(sprite is current)
            button.setChecked(True)
            button.clicked.connect(lambda _=False, sprite=sprite: self.chosen.emit(sprite))
            layout.addWidget(button, *divmod(index, _TILES_ACROSS))
            self.buttons[button.text()] = button


class ImageEditor(PickerEditor):
    """An editor that picks a built-in sprite or image files."""

    def fill(self, menu: QMenu) -> None:
        grid, action = SpriteGrid(self.value), QWidgetAction(menu)
        grid.chosen.connect(menu.close)
        grid.chosen.connect(lambda sprite: self.offer(lambda: sprite))
        action.setDefaultWidget(grid)
        menu.addAction(action)
        menu.addSeparator()
        tip = "Several files become frames, in the order of their names."
        theme.add_item(menu, "Image files...", self._browse, theme.icon("open"), tip)
        if self.slot.param is not None and traits_of(self.slot.param).nests:
            tip = "Cut this image into cells, or say how its frames play."
            book = Frozen(Flipbook, {"image": self.value})
            self.choice(menu, "Make a flipbook", book, picture=theme.icon("flipbook"), tip=tip)

    def _browse(self) -> None:
        source = self.value.source
        near = source if isinstance(source, Path) else self.session.document.path
        folder = str(near.parent) if near else ""
        paths, _ = QFileDialog.getOpenFileNames(
            self.inline, "Choose an image", folder, IMAGE_FILTER
        )
        if paths:
            self.offer(lambda: as_sprite(sorted(paths, key=lambda path: (len(path), path))))

    def refresh(self) -> None:
        sprite = self.value
        if sprite.source is None:
            frames = f", {len(sprite.frames)} frames" if len(sprite.frames) > 1 else ""
            name = f"{sprite.width}\N{MULTIPLICATION SIGN}{sprite.height}{frames}"
        else:
            name = sprite.source.name if isinstance(sprite.source, Path) else words(sprite.source)
        self.inline.show_text(name)
        self.inline.setIcon(_icon_of(sprite))


class _Cells(QAbstractTableModel):
    """A table's entries; a third dimension is laid out along the rows."""

    def __init__(self, editor: TableEditor, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor = editor
        self._height = len(editor.value)
        self._width = int(np.prod(editor.value.shape[1:]))

    def rowCount(self, parent: Any = None) -> int:
        return self._height

    def columnCount(self, parent: Any = None) -> int:
        return self._width

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section)
        return ", ".join(map(str, np.unravel_index(section, self._editor.value.shape[1:] or 1)))

    def data(self, index: Any, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return None
        return str(self._editor.value.array.flat[index.row() * self._width + index.column()])

    def setData(self, index: Any, value: Any, role: int = 0) -> bool:
        def changed() -> Table:
            array, number = self._editor.value.array.copy(), parse_number(value)
            if array.dtype.kind != "f" and array.dtype.type(number) != number:
                raise ValueError(f"this table holds {array.dtype} entries, which {value} is not")
            array.flat[index.row() * self._width + index.column()] = number
            return Table(array)

        if value != self.data(index, Qt.ItemDataRole.EditRole):
            self._editor.offer(changed)
        return True


class TableEditor(PickerEditor):
    """An editor of a `Table`, whose entries open in a dialog."""

    def fill(self, menu: QMenu) -> None:
        theme.add_item(menu, "Edit entries...", self._edit, theme.icon("grid"))
        array = self.value.array
        self.option(menu, "Repeat the last row", lambda: np.concatenate([array, array[-1:]]))
        self.option(menu, "Remove the last row", lambda: array[:-1])
        theme.add_item(menu, "Load a .npy file...", self._load, theme.icon("open"))

    def _edit(self) -> None:
        dialog, view = QDialog(self.inline.window()), QTableView()
        dialog.setWindowTitle("Table")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLayout(theme.down(view, margin=8))
        dialog.resize(520, 360)
        view.setModel(_Cells(self, view))
        dialog.open()

    def _load(self) -> None:
        if path := choose_file(self.inline, "Load a table", "NumPy arrays (*.npy)"):
            self.offer(lambda: Table(np.lib.format.open_memmap(path, mode="r")))

    def refresh(self) -> None:
        self.inline.show_text("Table " + "\N{MULTIPLICATION SIGN}".join(map(str, self.value.shape)))
