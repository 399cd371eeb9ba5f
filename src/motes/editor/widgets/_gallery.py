"""The gallery of presets to start from."""

from __future__ import annotations

import math
import zlib
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QBrush, QIcon, QImage
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QTabBar,
    QWidget,
)

import motes
from motes._export import survey_effect
from motes._presets import GROUPS, PRESETS
from motes._world import World
from motes.editor.model._catalog import summary
from motes.editor.model._document import words
from motes.editor.model._operations import blank
from motes.editor.model._pixel_art import cell_of, zoomed
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._viewport import image_of
from motes.formats import Recipe
from motes.render import Canvas, pixels_of
from motes.simulation import Effect

_TILE = QSize(156, 104)
_CELL = _TILE + QSize(12, 34)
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
    """Pixel art is drawn at its own size, and enlarged by a whole number."""
    size, found = (_TILE.width() * _DENSITY, _TILE.height() * _DENSITY), survey_effect(effect)
    camera, times = found.view(size, 0, 0.02)[1], 1
    if cell_of(Recipe.of(effect)) and camera.zoom >= 1:
        times = min(int(camera.zoom), 8)
        size = math.ceil(size[0] / times), math.ceil(size[1] / times)
        camera = found.view(size, 0, zoom=1)[1]
    world, canvas = World(0), Canvas(*size, theme.VOID)
    world.play(effect)
    world.step(round(found.fullest * 60))
    world.draw(canvas, camera, filters=zoomed(effect.filters, camera.zoom))
    return image_of(pixels_of(canvas)).scaled(size[0] * times, size[1] * times).copy()


class GalleryDialog(QDialog):
    """The presets by kind. Their thumbnails are drawn one at a time, and kept in `cache`."""

    chosen = Signal(str)
    browsed = Signal()

    def __init__(self, parent: QWidget, cache: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("New effect")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._cache, self.tiles = cache, QListWidget()
        self.tiles.setViewMode(QListWidget.ViewMode.IconMode)
        self.tiles.setMovement(QListWidget.Movement.Static)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.tiles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tiles.setIconSize(_TILE)
        self.items: dict[str, QListWidgetItem] = {}
        self._add_tile(BLANK)
        self.kinds = QTabBar(expanding=False, drawBase=False, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.kinds.setObjectName("kinds")
        self.kinds.addTab("All")
        for heading, names in GROUPS.items():
            self.kinds.addTab(heading)
            for name in names:
                self._add_tile(name)
        self._undrawn = list(self.items)
        self.search = QLineEdit(placeholderText="Search")
        self.search.setFixedSize(180, theme.CONTROL_HEIGHT + 2)
        self.about = theme.label(style="muted", wrap=True)
        browse, start = QPushButton("Open a file..."), QPushButton("Start")
        start.setDefault(True)
        top = theme.across(
            theme.label("Start from", "title"), self.kinds, None, self.search, gap=18
        )
        buttons = theme.across(self.about, browse, start, gap=8)
        buttons.setStretchFactor(self.about, 1)
        self.setLayout(theme.down(top, self.tiles, buttons, gap=12, margin=18))
        self.resize(_CELL.width() * 6 + 56, min(parent.height() - 40, 760))
        self.tiles.currentRowChanged.connect(self._describe)
        self.tiles.setCurrentRow(0)
        self.tiles.setFocus()
        self.tiles.doubleClicked.connect(self._start)
        self.kinds.currentChanged.connect(self._narrow)
        self.search.textChanged.connect(self._narrow)
        start.clicked.connect(self._start)
        browse.clicked.connect(self.reject)
        browse.clicked.connect(self.browsed)
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._draw_another)
        self._timer.start()
        self.finished.connect(self._timer.stop)

    def _add_tile(self, name: str) -> None:
        item = self.items[name] = QListWidgetItem(_tile(QImage()), words(name) or "Blank")
        item.setSizeHint(_CELL)
        self.tiles.addItem(item)

    def _narrow(self) -> None:
        kind, wanted = GROUPS.get(self.kinds.tabText(self.kinds.currentIndex())), self.search.text()
        for name, item in self.items.items():
            matches = wanted.lower().strip() in f"{item.text()} {_about(name)}".lower()
            item.setHidden(not matches or (kind is not None and name not in kind))
        if shown := [item for item in self.items.values() if not item.isHidden()]:
            self.tiles.setCurrentItem(
                min(shown, key=lambda i: wanted.lower() not in i.text().lower())
            )

    def _describe(self, row: int) -> None:
        self.about.setText(_about(list(self.items)[row]))

    def _start(self) -> None:
        name = list(self.items)[self.tiles.currentRow()]
        if not self.items[name].isHidden():
            self.accept()
            self.chosen.emit(name)

    def _draw_another(self) -> None:
        """Those in sight come first."""
        if not self._undrawn:
            self._timer.stop()
            return
        sight, box_of = self.tiles.viewport().rect(), self.tiles.visualItemRect
        name = min(self._undrawn, key=lambda name: not box_of(self.items[name]).intersects(sight))
        self._undrawn.remove(name)
        effect = blank().build() if name == BLANK else motes.preset(name)
        file = self._cache / f"{zlib.crc32(f'{motes.__version__} {effect}'.encode()):08x}.png"
        if (picture := QImage(str(file))).isNull():
            picture = _thumbnail(effect)
            with suppress(OSError):  # it will be drawn again next time
                file.parent.mkdir(parents=True, exist_ok=True)
                picture.save(str(file))
        self.items[name].setIcon(_tile(picture))


def _about(name: str) -> str:
    return summary(PRESETS[name]) if name else "One plain emitter to build on."
