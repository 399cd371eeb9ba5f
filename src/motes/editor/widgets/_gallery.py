"""The gallery of presets to start from."""

from __future__ import annotations

import zlib
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QBrush, QIcon, QImage
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QPushButton, QWidget

import motes
from motes._export import survey_effect
from motes._presets import PRESETS
from motes._world import World
from motes.editor.model._catalog import summary
from motes.editor.model._document import words
from motes.editor.model._operations import blank
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._viewport import image_of
from motes.render import Canvas, pixels_of
from motes.simulation import Effect

_TILE = QSize(156, 104)
_DENSITY = 2
BLANK = ""


def _tile(picture: QImage) -> QIcon:
    pixmap = theme.clear_pixmap(_TILE.width() * _DENSITY, _TILE.height() * _DENSITY)
    fill = theme.VOID if picture.isNull() else QBrush(picture)
    with theme.smooth_painter(pixmap) as painter:
        theme.fill_rounded(painter, QRectF(pixmap.rect()), fill, 12)
    tile = QIcon(pixmap)
    tile.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
    return tile


def _thumbnail(effect: Effect) -> QImage:
    size, found = (_TILE.width() * _DENSITY, _TILE.height() * _DENSITY), survey_effect(effect)
    world, canvas = World(0), Canvas(*size, theme.VOID)
    world.play(effect)
    world.step(round(found.fullest * 60))
    world.draw(canvas, found.view(size, 0, 0.02)[1])
    return image_of(pixels_of(canvas)).copy()


class GalleryDialog(QDialog):
    """A choice of presets, whose thumbnails are drawn one at a time and kept in `cache`."""

    chosen = Signal(str)
    browsed = Signal()

    def __init__(self, parent: QWidget, cache: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("New effect")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.names = [BLANK, *motes.presets()]
        self.tiles = QListWidget()
        self.tiles.setViewMode(QListWidget.ViewMode.IconMode)
        self.tiles.setMovement(QListWidget.Movement.Static)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.tiles.setIconSize(_TILE)
        self.tiles.setGridSize(_TILE + QSize(14, 36))
        self._undrawn: list[tuple[QListWidgetItem, Effect, Path]] = []
        for name in self.names:
            effect = blank().build() if name == BLANK else motes.preset(name)
            file = cache / f"{zlib.crc32(f'{motes.__version__} {effect}'.encode()):08x}.png"
            picture = QImage(str(file))
            item = QListWidgetItem(_tile(picture), words(name) or "Blank")
            if picture.isNull():
                self._undrawn.append((item, effect, file))
            item.setSizeHint(_TILE + QSize(10, 32))
            self.tiles.addItem(item)
        self.about = theme.label(style="muted", wrap=True)
        browse, start = QPushButton("Open a file..."), QPushButton("Start")
        start.setDefault(True)
        heading = theme.label("Start from a preset", "title")
        buttons = theme.across(self.about, browse, start, gap=8)
        buttons.setStretchFactor(self.about, 1)
        self.setLayout(theme.down(heading, self.tiles, buttons, gap=12, margin=18))
        self.resize(self.tiles.gridSize().width() * 6 + 50, min(parent.height() - 40, 540))
        self.tiles.currentRowChanged.connect(self._describe)
        self.tiles.setCurrentRow(0)
        self.tiles.doubleClicked.connect(self._start)
        start.clicked.connect(self._start)
        browse.clicked.connect(self.reject)
        browse.clicked.connect(self.browsed)
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._draw_another)
        self._timer.start()
        self.finished.connect(self._timer.stop)

    def _describe(self, row: int) -> None:
        name = self.names[row]
        self.about.setText(summary(PRESETS[name]) if name else "One plain emitter to build on.")

    def _start(self) -> None:
        name = self.names[self.tiles.currentRow()]
        self.accept()
        self.chosen.emit(name)

    def _draw_another(self) -> None:
        if not self._undrawn:
            self._timer.stop()
            return
        item, effect, file = self._undrawn.pop(0)
        picture = _thumbnail(effect)
        item.setIcon(_tile(picture))
        with suppress(OSError):  # it will be drawn again next time
            file.parent.mkdir(parents=True, exist_ok=True)
            picture.save(str(file))
