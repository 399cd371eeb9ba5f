"""A row for any value, chosen by its declaration."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtGui import QContextMenuEvent, QEnterEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QToolButton, QWidget

from motes.color import Color
from motes.editor.model import _catalog as catalog
from motes.editor.model import _quantities as quantities
from motes.editor.model._quantities import QUANTITIES, Slot, form_of
from motes.editor.widgets import _fields as fields
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._clipboard import copy_value, pasted_value
from motes.editor.widgets._curves import CurveEditor
from motes.editor.widgets._fields import Commit, Editor
from motes.editor.widgets._nested import ChoiceEditor, ListEditor, NodeEditor, PartsEditor
from motes.editor.widgets._palettes import PaletteEditor
from motes.editor.widgets._pictures import ImageEditor, PivotEditor, TableEditor
from motes.editor.widgets._session import Session
from motes.images import Sprite, check_blend
from motes.params import Choice, Curve, Declared, Frozen, Range, Table, Value, traits_of
from motes.particles import OWN_PARAMS
from motes.simulation import Emitter

_LABEL_WIDTH = 108
_INDENT = 10


class ValueRow(QWidget):
    """A label, the editor that suits the value, and a button that changes the value's form."""

    def __init__(
        self, session: Session, depth: int, lead: str | QWidget, slot: Slot, commit: Commit
    ) -> None:
        super().__init__()
        self.session, self.slot, self.commit, self._depth = session, slot, commit, depth
        self.value: Any = None
        self.editor: Editor | None = None
        self.help = ""
        self.reset: Callable[[], None] | None = None
        self.remove: Callable[[], None] | None = None
        self.stand_in: Callable[[], Any] = lambda: None
        """What None amounts to here, if that is known."""
        width = max(_LABEL_WIDTH - depth * _INDENT, 56)
        if isinstance(lead, str):
            text, lead = lead, theme.label(style="muted")
            lead.setText(theme.elided(lead.fontMetrics(), text, width))
        self.lead = lead
        lead.setFixedSize(width, theme.CONTROL_HEIGHT)
        self.button: QToolButton = theme.menu_button("more", "Change its form", self._fill_menu)
        policy = self.button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.button.setSizePolicy(policy)
        self._line = theme.across(lead, None, self.button)
        self._line.setStretch(1, 0)
        self._below = QFrame()
        self._below.setObjectName("nested")
        inside = theme.down()
        inside.setContentsMargins(_INDENT - 1, 0, 0, 2)
        self._below.setLayout(inside)
        self.setLayout(theme.down(self._line, self._below))

    def show_value(self, value: Any) -> None:
        self.value, kind = value, _editor_for(value, self.slot)
        if self.editor is None or type(self.editor) is not kind:
            self.editor = self._install(kind)
        self.editor.value = value
        self.editor.refresh()
        picture = self._form if self._forms else "more"
        picture = "gradient" if picture == "curve" and self.slot.type is Color else picture
        plain = picture in ("constant", "none", "more")
        self.button.setIcon(theme.icon(picture, theme.FAINT if plain else theme.COOL))
        self.button.setVisible(bool(self._forms) or self.remove is not None)

    def show_customised(self, customised: bool) -> None:
        if isinstance(self.lead, QLabel) and (self.lead.objectName() == "muted") == customised:
            self.lead.setObjectName("" if customised else "muted")
            self.lead.setStyleSheet(f"color: {theme.TEXT if customised else theme.MUTED}")

    def _install(self, kind: type[Editor]) -> Editor:
        for widget in (self.editor.inline, self.editor.block) if self.editor else ():
            if widget is not None:
                theme.dispose(widget)
        nested = functools.partial(ValueRow, self.session, self._depth + 1)
        editor = kind(self.session, self.slot, self.commit, nested)
        if isinstance(editor, fields.AbsentEditor):
            editor.others = self._fill_menu
        if editor.inline is not None:
            self._line.insertWidget(1, editor.inline, 1)
            editor.inline.show()
        if editor.block is not None:
            theme.append(self._below, editor.block)
        self._below.setVisible(editor.block is not None)
        return editor

    @property
    def _form(self) -> str:
        if self.slot.type in QUANTITIES and not self.slot.many:
            return form_of(self.value)
        return "none" if self.value is None else "constant"

    @property
    def _forms(self) -> list[str]:
        """Those that the value can take, or nothing if there is no choice to make here."""
        slot = self.slot
        if slot.type in QUANTITIES and not slot.many:
            forms = [] if isinstance(self.value, Frozen) else quantities.forms_for(slot)
            return forms if len(forms) > 1 else []
        own_choice = slot.type is Color if slot.many else issubclass(slot.type, Declared)
        return ["none", "constant"] if slot.optional and not own_choice else []

    def _fill_menu(self, menu: QMenu) -> None:
        for form in self._forms:
            change = functools.partial(self.session.attempt, functools.partial(self._convert, form))
            text = quantities.form_name(form, self.slot)
            picture = theme.icon("gradient" if text == "Gradient" else form)
            theme.add_item(menu, text, change, picture, current=form == self._form)
        menu.addSeparator()
        if self._can_be_copied:
            theme.add_item(menu, "Copy", self.copy, theme.icon("copy"))
            theme.add_item(menu, "Paste", self.paste, theme.icon("paste"))
        extras = ("Reset", "undo", self.reset), ("Remove", "delete", self.remove)
        for text, name, action in extras:
            if action is not None:
                attempt = functools.partial(self.session.attempt, action)
                theme.add_item(menu, text, attempt, theme.icon(name))

    @property
    def _can_be_copied(self) -> bool:
        """An emitter belongs to its effect, and the game's objects to the game."""
        return self.slot.type not in (Emitter, object)

    def copy(self) -> None:
        if self._can_be_copied:
            self.session.attempt(lambda: copy_value(self.value))

    def paste(self) -> None:
        if self._can_be_copied:
            self.session.attempt(lambda: self.commit(pasted_value(self.slot)))

    def _convert(self, form: str) -> None:
        if form == self._form:
            return
        start = self.stand_in() if self.value is None else self.value
        if self.slot.type not in QUANTITIES or self.slot.many:
            keys = self.session.document.recipe.emitters
            other = next((key for key in keys if key != self.session.key), None)
            start = catalog.first_value(self.slot, other) if start is None else start
            self.commit(None if form == "none" else start)
            return
        value = quantities.converted(start, form, self.slot)
        try:
            self.commit(value)
        except ValueError:  # as when there is no life or duration for a new curve to span
            self.commit(quantities.over_seconds(value, 2))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = theme.passing_menu(self)
        self._fill_menu(menu)
        menu.popup(event.globalPos())

    def enterEvent(self, event: QEnterEvent) -> None:
        if self.help:
            self.session.described.emit(self.help)

    def leaveEvent(self, event: QEvent) -> None:
        if self.help:
            self.session.described.emit(next((row.help for row in self._above() if row.help), ""))

    def _above(self) -> Iterable[ValueRow]:
        widget = self.parentWidget()
        while widget is not None:
            if isinstance(widget, ValueRow):
                yield widget
            widget = widget.parentWidget()


_BY_TYPE: dict[type[Any], type[Editor]] = {
    bool: fields.SwitchEditor,
    int: fields.NumberEditor,
    Sprite: ImageEditor,
    Table: TableEditor,
    Emitter: fields.LinkEditor,
}


def _editor_for(value: Any, slot: Slot) -> type[Editor]:
    if isinstance(value, Frozen) or (issubclass(slot.type, Declared) and not slot.many):
        return NodeEditor
    if slot.param is OWN_PARAMS["pivot"]:
        return PivotEditor
    if slot.many and slot.type is Color:
        return PaletteEditor
    if value is None:
        return fields.AbsentEditor if slot.type is not object else fields.OpaqueEditor
    if slot.many:
        return ListEditor
    if isinstance(value, Curve | Choice):
        return CurveEditor if isinstance(value, Curve) else ChoiceEditor
    if isinstance(value, Range) and type(value.lo) is type(value.hi) is slot.type:
        compact = {float: fields.PairEditor, Color: fields.ColorRangeEditor}
        return compact.get(slot.type, PartsEditor)
    if slot.type in QUANTITIES:
        if isinstance(value, Value) or type(value) is tuple:
            return PartsEditor
        constant = {float: fields.NumberEditor, Color: fields.ColorEditor}
        return constant.get(slot.type, fields.PairEditor)
    if slot.type is str and slot.param is not None:
        if traits_of(slot.param).convert is check_blend:
            return fields.BlendEditor
        return fields.ChoicesEditor if slot.param.choices else fields.TextEditor
    kind = type(value) if isinstance(value, Sprite | Table) else slot.type
    return _BY_TYPE.get(kind, fields.OpaqueEditor)
