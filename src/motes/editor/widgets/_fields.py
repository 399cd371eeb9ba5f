"""The editors of single values. Each shows a value and reports a changed one; it keeps nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from motes.editor.model._colors import colors_in
from motes.editor.model._document import words
from motes.editor.model._quantities import Slot, contents, with_part
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._colors import Swatch
from motes.editor.widgets._controls import NumberField, Picker, Switch
from motes.editor.widgets._session import Session
from motes.images import BLENDS, FACTORS
from motes.params import Ref

Commit: TypeAlias = Callable[[Any], None]
"""Takes a new value to the document, or raises."""

RowMaker: TypeAlias = Callable[[str | QWidget, Slot, Commit], Any]


class Editor:
    """The base of editors of one value: `inline` goes beside a row's label and `block` below it.

    `row` makes a row for a part of the value, which is how values of any depth are edited.
    """

    inline: QWidget | None = None
    block: QWidget | None = None
    value: Any = None

    def __init__(self, session: Session, slot: Slot, commit: Commit, row: RowMaker) -> None:
        self.session, self.slot, self.commit, self.row = session, slot, commit, row
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Show `value`."""

    def offer(self, make: Callable[[], Any]) -> None:
        self.session.attempt(lambda: self.commit(make()))

    def number(self, slot: Slot, make: Callable[[float], Any], **look: Any) -> NumberField:
        field = NumberField(slot, **look)
        field.edited.connect(lambda number: self.offer(lambda: make(number)))
        field.held.connect(self.session.hold)
        field.refused.connect(self.session.refused)
        return field

    def swatch(self, make: Callable[[Any], Any]) -> Swatch:
        swatch = Swatch(lambda: colors_in(self.session.document.recipe))
        swatch.edited.connect(lambda color: self.offer(lambda: make(color)))
        swatch.held.connect(self.session.hold)
        return swatch

    def option(self, menu: QMenu, text: str, make: Callable[[], Any], **look: Any) -> None:
        theme.add_item(menu, text, lambda: self.offer(make), **look)


def _same(value: Any) -> Any:
    return value


class NumberEditor(Editor):
    """An editor of a constant number."""

    inline: NumberField

    def build(self) -> None:
        self.inline = self.number(self.slot, _same)

    def refresh(self) -> None:
        self.inline.show_number(self.value)


class ColorEditor(Editor):
    """An editor of a constant colour."""

    inline: Swatch

    def build(self) -> None:
        self.inline = self.swatch(_same)

    def refresh(self) -> None:
        self.inline.show_color(self.value)


class PairEditor(Editor):
    """An editor of two numbers side by side: a vector, or the ends of a range."""

    def build(self) -> None:
        ends = self.slot.type is float
        self.fields = [
            self.number(
                self.slot.component,
                lambda number, index=index: with_part(self.value, index, number),  # type: ignore[misc]
                prefix="" if ends else axis,
            )
            for index, axis in enumerate("xy")
        ]
        between = [theme.label("\N{EN DASH}", "muted")] if ends else []
        self.inline = theme.boxed(theme.across(self.fields[0], *between, self.fields[1], gap=3))

    def refresh(self) -> None:
        numbers = contents(self.value)
        for field, number in zip(self.fields, numbers, strict=True):
            field.show_number(number, *numbers)


class ColorRangeEditor(Editor):
    """An editor of a range between two constant colours."""

    def build(self) -> None:
        self.low = self.swatch(lambda color: with_part(self.value, 0, color))
        self.high = self.swatch(lambda color: with_part(self.value, 1, color))
        self.inline = theme.boxed(theme.across(self.low, self.high))

    def refresh(self) -> None:
        self.low.show_color(self.value.lo)
        self.high.show_color(self.value.hi)


class SwitchEditor(Editor):
    """An editor of a bool."""

    def build(self) -> None:
        self.switch = Switch()
        self.switch.clicked.connect(self._flip)
        self.inline = theme.boxed(theme.across(self.switch, None))

    def _flip(self) -> None:
        self.offer(lambda: not self.value)
        self.refresh()

    def refresh(self) -> None:
        self.switch.setChecked(self.value)


class TextEditor(Editor):
    """An editor of free text."""

    inline: QLineEdit

    def build(self) -> None:
        self.inline = QLineEdit()
        self.inline.setFixedHeight(theme.CONTROL_HEIGHT)
        self.inline.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.inline.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        if self.inline.isModified():
            self.inline.setModified(False)
            self.offer(self.inline.text)
            self.refresh()

    def refresh(self) -> None:
        if not self.inline.isModified():
            self.inline.setText(self.value)


class PickerEditor(Editor):
    """The base of editors that are a single menu."""

    inline: Picker

    def build(self) -> None:
        self.inline = Picker(self.fill)

    def fill(self, menu: QMenu) -> None:
        raise NotImplementedError

    def choice(self, menu: QMenu, text: str, value: Any, **look: Any) -> None:
        self.option(menu, text, lambda: value, current=value == self.value, **look)


class ChoicesEditor(PickerEditor):
    """An editor of a string that has fixed choices."""

    def fill(self, menu: QMenu) -> None:
        for choice in self.slot.param.choices if self.slot.param else ():
            self.choice(menu, words(choice), choice)

    def refresh(self) -> None:
        self.inline.show_text(words(self.value))


class BlendEditor(PickerEditor):
    """An editor of a blend mode."""

    def fill(self, menu: QMenu) -> None:
        for blend in BLENDS:
            self.choice(menu, words(blend), blend)
        menu.addSeparator()
        pairs = menu.addMenu("OpenGL factors")
        for source in FACTORS:
            targets = pairs.addMenu(source)
            for target in FACTORS:
                self.choice(targets, f"{source} / {target}", f"{source}/{target}")

    def refresh(self) -> None:
        self.inline.show_text(self.value if "/" in self.value else words(self.value))


class LinkEditor(PickerEditor):
    """An editor that chooses one of the effect's emitters."""

    def fill(self, menu: QMenu) -> None:
        recipe = self.session.document.recipe
        for key in recipe.emitters:
            if key != self.session.key:
                self.choice(menu, recipe.title(key), Ref(key))

    def refresh(self) -> None:
        title = self.session.document.recipe.title
        self.inline.show_text(title(self.value.key) if isinstance(self.value, Ref) else "Its own")


class AbsentEditor(PickerEditor):
    """A stand-in for `None`; its row fills the menu with what the value could be instead."""

    others: Callable[[QMenu], None]

    def fill(self, menu: QMenu) -> None:
        self.others(menu)

    def refresh(self) -> None:
        self.inline.show_text("None", empty=True)


class OpaqueEditor(Editor):
    """A stand-in for a value that only code can give."""

    def build(self) -> None:
        self.inline = theme.label("Set in code", "muted")
