"""A menu with headings, descriptions and a search box."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QWidget,
)

from motes.editor.widgets import _theme as theme

_WIDTH, _TALLEST = 380, 480
_TITLE, _HEADING = 23, 28  # heights
_ABOUT = Qt.ItemDataRole.UserRole
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class MenuEntry(NamedTuple):
    """One thing that a `SearchMenu` offers."""

    heading: str
    title: str
    about: str
    action: Callable[[], object]

    def rank(self, words: list[str]) -> int | None:
        """Lower is a better match, and None is no match."""
        title = self.title.lower()
        if not all(word in f"{title} {self.heading} {self.about}".lower() for word in words):
            return None
        if title.replace(" ", "").startswith(wanted := "".join(words)):
            return -1 if len(title) == len(wanted) else 0
        return 1 if words[0] in title else 2


class _EntryPainter(QStyledItemDelegate):
    """A painter of a title over its description, or of a heading, which has none."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def sizeHint(self, option: Any, index: Any) -> QSize:
        if (about := index.data(_ABOUT)) is None:
            return QSize(0, _HEADING)
        box = theme.metrics(11).boundingRect(QRect(0, 0, _WIDTH - 56, 0), _WRAPPED, about)
        return QSize(0, _TITLE + (box.height() + 5 if about else 4))

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        about, box = index.data(_ABOUT), option.rect.adjusted(10, 0, -10, 0)
        painter.save()
        if about is None:
            theme.use_font(painter, 11, bold=True)
            painter.setPen(QColor(theme.ACCENT))
            painter.drawText(box.adjusted(0, 0, 0, -4), Qt.AlignmentFlag.AlignBottom, index.data())
        else:
            super().paint(painter, option, index)
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(box.adjusted(0, 5, 0, 0), Qt.AlignmentFlag.AlignTop, index.data())
            theme.use_font(painter, 11)
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(box.adjusted(0, _TITLE - 1, 0, 0), _WRAPPED, about)
        painter.restore()


class SearchMenu(theme.Popup):
    """A popup list of entries, which typing narrows. Enter takes the best match."""

    def __init__(self, anchor: QWidget, prompt: str, entries: Iterable[MenuEntry]) -> None:
        super().__init__(anchor)
        self._entries = list(entries)
        self.shown: dict[int, MenuEntry] = {}
        self.search, self.rows = QLineEdit(placeholderText=prompt), QListWidget()
        self.search.setFixedHeight(theme.CONTROL_HEIGHT + 4)
        self.rows.setItemDelegate(_EntryPainter(self.rows))
        self.rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.setMouseTracking(True)
        self.rows.itemEntered.connect(self._point_at)
        self.rows.itemClicked.connect(self._take)
        self.search.textChanged.connect(self._narrow)
        self.setLayout(theme.down(self.search, self.rows, margin=6))
        self._narrow("")
        needed = sum(map(self.rows.sizeHintForRow, range(self.rows.count())))
        self.setFixedSize(_WIDTH, min(needed + 52, _TALLEST))
        self.open_by(anchor)
        self.search.setFocus()

    def _narrow(self, text: str) -> None:
        words = text.lower().split()
        ranked = [(entry.rank(words) if words else 0, entry) for entry in self._entries]
        self.rows.clear()
        self.shown, heading, best = {}, "", (3, -1)
        for rank, entry in ranked:
            if rank is None:
                continue
            if entry.heading != heading:
                heading = entry.heading
                QListWidgetItem(heading, self.rows).setFlags(Qt.ItemFlag.NoItemFlags)
            row = self.rows.count()
            QListWidgetItem(entry.title, self.rows).setData(_ABOUT, entry.about)
            self.shown[row], best = entry, min(best, (rank, row))
        if not self.shown:
            QListWidgetItem("Nothing matches", self.rows).setFlags(Qt.ItemFlag.NoItemFlags)
        self.rows.setCurrentRow(best[1])

    def _point_at(self, item: QListWidgetItem) -> None:
        if self.rows.row(item) in self.shown:
            self.rows.setCurrentItem(item)

    def _take(self, item: QListWidgetItem | None) -> None:
        if item is not None and (entry := self.shown.get(self.rows.row(item))):
            self.close()
            entry.action()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        if event.key() in (keys.Key_Return, keys.Key_Enter):
            self._take(self.rows.currentItem())
        elif event.key() in (keys.Key_Up, keys.Key_Down, keys.Key_PageUp, keys.Key_PageDown):
            self.rows.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)
