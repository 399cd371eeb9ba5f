"""The list of emitters and the list of the selected emitter's behaviours."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDropEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyledItemDelegate,
    QToolButton,
    QToolTip,
    QWidget,
)

from motes.behaviors import Muted
from motes.editor.model import _catalog as catalog
from motes.editor.model import _operations as operations
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._adding import offer_behaviors, offer_effects
from motes.editor.widgets._session import Session
from motes.formats import Recipe
from motes.particles import Particle, StandardParticle

_ROW_HEIGHT = 28
_SWITCH_WIDTH = 22


class ReorderList(QListWidget):
    """A list that only asks for its rows to be moved or removed; the document decides."""

    moved = Signal(int, int)
    removed = Signal()

    def __init__(self, when_empty: str) -> None:
        super().__init__()
        self._when_empty = when_empty
        self.setObjectName("rows")
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)

    def show_texts(self, texts: list[str], current: int, editable: bool = False) -> None:
        self.blockSignals(True)
        while self.count() > len(texts):
            self.takeItem(self.count() - 1)
        while self.count() < len(texts):
            item = QListWidgetItem(self)
            item.setSizeHint(QSize(0, _ROW_HEIGHT))
            if editable:
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        for row, text in enumerate(texts):
            self.item(row).setText(text)
        self.setCurrentRow(current)
        self.blockSignals(False)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.FAINT))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect().adjusted(14, 0, -14, 0), flags, self._when_empty
                )

    def dropEvent(self, event: QDropEvent) -> None:
        y = event.position().y() - self.visualItemRect(self.item(0)).top()
        gap, source = min(max(round(y / _ROW_HEIGHT), 0), self.count()), self.currentRow()
        event.setDropAction(Qt.DropAction.IgnoreAction)  # or Qt would remove the row itself
        self.stopAutoScroll()
        self.setState(QListWidget.State.NoState)
        self.moved.emit(source, gap - (gap > source))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removed.emit()
        else:
            super().keyPressEvent(event)


class _ListPanel(QWidget):
    """A titled list, with buttons to reorder and remove."""

    WHEN_EMPTY: str
    SWITCHES: int  # at the end of each row, counted from the right

    def __init__(
        self, session: Session, title: str, adders: list[QToolButton], *more: QToolButton
    ) -> None:
        super().__init__()
        self.session, self.rows, self.adder = session, ReorderList(self.WHEN_EMPTY), adders[-1]
        self.up = theme.tool_button("up", "Move up", lambda: self._shift(-1))
        self.down = theme.tool_button("down", "Move down", lambda: self._shift(1))
        self.delete = theme.tool_button("delete", "Delete", self._remove_current)
        self._needing_a_row = (self.delete, *more)
        heading = theme.across(theme.label(title, "heading"), None, *adders, gap=2)
        heading.setContentsMargins(3, 0, 0, 0)
        buttons = theme.across(*more, None, self.up, self.down, self.delete, gap=2)
        self.setLayout(theme.down(heading, self.rows, buttons, margin=8))
        self.rows.moved.connect(lambda a, b: session.attempt(lambda: self.reorder(a, b)))
        self.rows.removed.connect(self._remove_current)
        self.rows.currentRowChanged.connect(self._enable_buttons)
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        raise NotImplementedError

    def reorder(self, source: int, target: int) -> None:
        raise NotImplementedError

    def remove(self, row: int) -> None:
        raise NotImplementedError

    def switch_tip(self, place: int) -> str:
        raise NotImplementedError

    def flip_switch(self, row: int, place: int) -> None:
        raise NotImplementedError

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Gives the switches their clicks and tooltips."""
        presses = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if isinstance(event, QMouseEvent) and event.type() in presses:
            point = event.position().toPoint()
        elif isinstance(event, QHelpEvent):
            point = event.pos()
        else:
            return False
        row = self.rows.indexAt(point).row()
        place = max((self.rows.viewport().width() - 4 - point.x()) // _SWITCH_WIDTH, 0)
        if row < 0 or place >= self.SWITCHES:
            return False
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.switch_tip(place))
        else:
            self.flip_switch(row, place)
        return True

    def _shift(self, by: int) -> None:
        self.rows.moved.emit(self.rows.currentRow(), self.rows.currentRow() + by)

    def _remove_current(self) -> None:
        if (row := self.rows.currentRow()) >= 0:
            self.session.attempt(lambda: self.remove(row))

    def _enable_buttons(self) -> None:
        row = self.rows.currentRow()
        self.up.setEnabled(row > 0)
        self.down.setEnabled(0 <= row < self.rows.count() - 1)
        for button in self._needing_a_row:
            button.setEnabled(row >= 0)


class _RowPainter(QStyledItemDelegate):
    """The base of painters that leave a row's background to Qt, and draw the rest."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.text = ""


class _EmitterRow(_RowPainter):
    """A painter of an emitter's name, its live count, and the switches that solo and hide."""

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        session, box, recipe = self._session, QRect(option.rect), self._session.document.recipe
        if index.row() >= len(recipe.emitters):
            return
        key, middle = list(recipe.emitters)[index.row()], box.center().y() - 7
        solo, hidden = key in session.solo, key in session.hidden
        switches = [
            theme.icon("hidden" if hidden else "shown", theme.ACCENT if hidden else theme.FAINT),
            theme.icon("solo", theme.ACCENT if solo else theme.FAINT),
        ]
        for place, switch in enumerate(switches, 1):
            switch.paint(painter, QRect(box.right() - place * _SWITCH_WIDTH, middle, 16, 16))
        box.adjust(8, 0, -2 * _SWITCH_WIDTH - 6, 0)
        if recipe.parents(key):
            theme.icon("child", theme.FAINT).paint(painter, QRect(box.left(), middle + 1, 14, 14))
            box.adjust(18, 0, 0, 0)
        count, metrics = f"{len(session.preview.emitters.get(key, ())):,}", option.fontMetrics
        centred, right = Qt.AlignmentFlag.AlignVCenter, Qt.AlignmentFlag.AlignRight
        painter.setPen(QColor(theme.FAINT))
        painter.drawText(box, centred | right, count)
        room = box.width() - metrics.horizontalAdvance(count) - 6
        name = theme.elided(metrics, " ".join(index.data().split()), room)
        painter.setPen(QColor(theme.FAINT if key in session.unseen else theme.TEXT))
        painter.drawText(box, centred, name)


class EmitterPanel(_ListPanel):
    """The list of the effect's emitters."""

    WHEN_EMPTY = "Press + to add an emitter."
    SWITCHES = 2

    def __init__(self, session: Session) -> None:
        self.session = session
        adder = theme.tool_button("add", "Add an emitter", self._add)
        twin = theme.tool_button("copy", "Duplicate", self.duplicate)
        child = theme.tool_button("child", "Add a sub-emitter", self.add_child)
        bringer = theme.tool_button("bring", "Bring in from a preset or a file", self.bring_in)
        super().__init__(session, "Emitters", [bringer, adder], twin, child)
        self.bringer = bringer
        self.twin, self.child = twin, child
        self._kinds = theme.lazy_menu(self, self._fill_kinds)
        self.rows.setItemDelegate(_EmitterRow(session, self.rows))
        self.rows.viewport().installEventFilter(self)
        self.rows.currentRowChanged.connect(self._selected)
        self.rows.itemChanged.connect(self._renamed)
        self.refresh()

    @property
    def _recipe(self) -> Recipe:
        return self.session.document.recipe

    def _key(self, row: int) -> int:
        return list(self._recipe.emitters)[row]

    def refresh(self) -> None:
        keys, key = list(self._recipe.emitters), self.session.key
        current = -1 if key is None else keys.index(key)
        self.rows.show_texts([self._recipe.title(key) for key in keys], current, editable=True)
        self._enable_buttons()

    def _selected(self, row: int) -> None:
        if row >= 0:
            self.session.select(self._key(row))

    def _made(self, make: Callable[..., int], *arguments: Any) -> None:
        self.session.attempt(lambda: self.session.select(make(self.session.document, *arguments)))

    def _add(self) -> None:
        if any(issubclass(kind, Particle) for kind in self.session.document.kinds):
            self._kinds.popup(self.adder.mapToGlobal(self.adder.rect().bottomLeft()))
        else:
            self.add()

    def add(self) -> None:
        self._made(operations.add_emitter, StandardParticle)

    def _fill_kinds(self, menu: QMenu) -> None:
        for cls in catalog.classes_for(Particle, self.session.document.kinds):
            add = functools.partial(self._made, operations.add_emitter, cls)
            theme.add_item(menu, cls.__name__, add, tip=catalog.summary(cls))

    def bring_in(self) -> None:
        offer_effects(self.session, self.bringer)

    def duplicate(self) -> None:
        if self.session.key is not None:
            self._made(operations.duplicate_emitter, self.session.key)

    def add_child(self) -> None:
        if self.session.key is not None:
            self._made(operations.add_sub_emitter, self.session.key)

    def rename(self) -> None:
        if self.session.key is not None:
            self.rows.editItem(self.rows.currentItem())

    def _renamed(self, item: QListWidgetItem) -> None:
        key, name = self._key(self.rows.row(item)), item.text()
        self.session.attempt(lambda: operations.rename_emitter(self.session.document, key, name))
        self.refresh()

    def reorder(self, source: int, target: int) -> None:
        operations.move_emitter(self.session.document, source, target)

    def remove(self, row: int) -> None:
        operations.remove_emitter(self.session.document, self._key(row))

    def switch_tip(self, place: int) -> str:
        return (
            f"{'Show only this' if place else 'Hide this'} in the preview; the file is not affected"
        )

    def flip_switch(self, row: int, place: int) -> None:
        self.session.toggle(self.session.solo if place else self.session.hidden, self._key(row))


class _BehaviorRow(_RowPainter):
    """A painter of a behaviour's name, and of the switch that mutes it."""

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        emitter, box = self._session.emitter, QRect(option.rect)
        if emitter is None or index.row() >= len(emitter["behaviors"]):
            return
        muted = emitter["behaviors"][index.row()].cls is Muted
        switch = QRect(box.right() - _SWITCH_WIDTH, box.center().y() - 7, 16, 16)
        theme.icon("power", theme.ACCENT if muted else theme.FAINT).paint(painter, switch)
        box.adjust(8, 0, -_SWITCH_WIDTH - 6, 0)
        font = option.font
        font.setStrikeOut(muted)
        painter.save()
        painter.setFont(font)
        painter.setPen(QColor(theme.FAINT if muted else theme.TEXT))
        name = theme.elided(option.fontMetrics, " ".join(index.data().split()), box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()


class BehaviorPanel(_ListPanel):
    """The list of the selected emitter's behaviours."""

    WHEN_EMPTY = "Press + to add a force, a collision or a sub-emitter."
    SWITCHES = 1

    def __init__(self, session: Session) -> None:
        adder = theme.tool_button("add", "Add a behaviour (B)", self.add)
        super().__init__(session, "Behaviours", [adder])
        self.rows.setItemDelegate(_BehaviorRow(session, self.rows))
        self.rows.viewport().installEventFilter(self)
        self.rows.clicked.connect(lambda index: session.behavior_chosen.emit(index.row()))
        session.behavior_chosen.connect(self.rows.setCurrentRow)
        self.refresh()

    def refresh(self) -> None:
        emitter, recipe = self.session.emitter, self.session.document.recipe
        texts = [
            " \N{RIGHTWARDS ARROW} ".join(
                [operations.unmuted(node).cls.__name__, *map(recipe.title, node.links)]
            )
            for node in (emitter["behaviors"] if emitter else ())
        ]
        self.rows.show_texts(texts, min(self.rows.currentRow(), len(texts) - 1))
        self.adder.setEnabled(emitter is not None)
        self._enable_buttons()

    def add(self) -> None:
        offer_behaviors(self.session, self.adder)

    def toggle_mute(self, row: int) -> None:
        session = self.session
        if (key := session.key) is not None and row >= 0:
            session.attempt(lambda: operations.toggle_mute(session.document, key, row))

    def switch_tip(self, place: int) -> str:
        return "Mute, or unmute. It keeps its values (M)"

    def flip_switch(self, row: int, place: int) -> None:
        self.toggle_mute(row)

    def reorder(self, source: int, target: int) -> None:
        if self.session.key is not None:
            operations.move_behavior(self.session.document, self.session.key, source, target)
            self.rows.setCurrentRow(target)

    def remove(self, row: int) -> None:
        if self.session.key is not None:
            operations.remove_behavior(self.session.document, self.session.key, row)
