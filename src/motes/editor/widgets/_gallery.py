"""The gallery of presets to start from."""

from __future__ import annotations

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QRectF, QSize, Qt, Signal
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

from motes._presets import GROUPS, recipe_for
from motes.editor.model import _thumbnails as thumbnails
from motes.editor.model._catalog import summary
from motes.editor.model._document import words
from motes.editor.model._thumbnails import BLANK, thumbnail_file
from motes.editor.widgets import _theme as theme

_TILE = QSize(*thumbnails.SIZE) / 2  # so that it is sharp on a dense display
_CELL = _TILE + QSize(12, 34)


def _tile(picture: QImage) -> QIcon:
    pixmap = theme.clear_pixmap(*thumbnails.SIZE)
    fill = theme.VOID if picture.isNull() else QBrush(picture)
    with theme.smooth_painter(pixmap) as painter:
        theme.fill_rounded(painter, QRectF(pixmap.rect()), fill, 12)
    tile = QIcon(pixmap)
    tile.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
    return tile


class GalleryDialog(QDialog):
    """The presets by kind. Their thumbnails are drawn by another process, and kept in `cache`."""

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
        self.kinds = QTabBar(expanding=False, drawBase=False)
        self.kinds.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.kinds.setObjectName("kinds")
        self.kinds.addTab("All")
        for heading, names in GROUPS.items():
            self.kinds.addTab(heading)
            for name in names:
                self._add_tile(name)
        self.undrawn = list(self.items)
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
        self.painter = QProcess(self)
        self.painter.readyReadStandardOutput.connect(self._show_thumbnails)
        self._show_thumbnails()
        if self.undrawn:
            arguments = ["-P", "-m", thumbnails.__name__, str(cache), *self.undrawn]
            self.painter.start(sys.executable, arguments)

    def done(self, result: int) -> None:
        self.painter.close()
        super().done(result)

    def _add_tile(self, name: str) -> None:
        item = self.items[name] = QListWidgetItem(_tile(QImage()), words(name))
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
            self.chosen.emit("" if name == BLANK else name)

    def _show_thumbnails(self) -> None:
        for name in list(self.undrawn):
            if not (picture := QImage(str(thumbnail_file(self._cache, name)))).isNull():
                self.items[name].setIcon(_tile(picture))
                self.undrawn.remove(name)


def _about(name: str) -> str:
    return summary(recipe_for(name)) if name != BLANK else "One plain emitter to build on."
