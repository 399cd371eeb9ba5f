"""The editors of values that are made of others, which get rows of their own."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from motes.editor.model import _catalog as catalog
from motes.editor.model import _quantities as quantities
from motes.editor.model._document import words
from motes.editor.model._quantities import FORMS, Slot, form_of, with_part
from motes.editor.model._relevance import idle_names
from motes.editor.model._stand_ins import stand_in
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._controls import NumberField, Picker, Switch, unit_sign
from motes.editor.widgets._fields import Editor, RowMaker
from motes.editor.widgets._pictures import IMAGE_FILTER, Sheet
from motes.editor.widgets._questions import choose_file
from motes.images import Sprite
from motes.params import Choice, Declared, Domain, Frozen, Param, Ref, freeze, params_of, traits_of
from motes.particles import EmitterPath, Flipbook
from motes.shapes import Mask
from motes.simulation import Emitter

if TYPE_CHECKING:
    from motes.editor.widgets._rows import ValueRow

_PAGE = 12  # items of a long list that have rows at one time


def help_for(param: Param[Any, Any]) -> str:
    facts = [unit_sign(param.unit)] if param.unit else []
    facts += Domain(float, param.min, param.max).bounds
    if param.at_birth and traits_of(param).affects == "inputs":
        facts.append("read at birth")
    heading = f"{param.name}  ({', '.join(facts)})" if facts else param.name
    return f"{heading}\n{param.description.replace('`', '')}".strip()


class ParamForm(QWidget):
    """A row for each of a class's parameters."""

    def __init__(
        self,
        cls: type[Declared],
        names: Iterable[str],
        commit: Callable[[Frozen, str], None],
        row: RowMaker,
    ) -> None:
        super().__init__()
        self.node, self._commit = Frozen(cls), commit
        self.rows: dict[str, ValueRow] = {}
        for name in names:
            param = params_of(cls)[name]
            commit_one = functools.partial(self._set, name)
            made = self.rows[name] = row(words(name), Slot.of(param), commit_one)
            made.help = help_for(param)
            made.lead.setToolTip(theme.plain_tip(made.help))
            made.setAccessibleName(name)
            if not param.required:
                made.reset = functools.partial(self._reset, name)
            made.stand_in = functools.partial(self._stand_in, made, name)
        self.setLayout(theme.down(*self.rows.values()))

    def _set(self, name: str, value: Any) -> None:
        self._commit(self.node.with_value(name, value), name)

    def _reset(self, name: str) -> None:
        self._set(name, self.node.default(name))

    def _stand_in(self, row: ValueRow, name: str) -> Any:
        return stand_in(row.session.document.recipe, self.node, name)

    @property
    def is_idle(self) -> bool:
        """Whether none of its parameters does anything at present."""
        return bool(self.rows) and all(row.isHidden() for row in self.rows.values())

    def show_node(self, node: Frozen) -> None:
        self.node, idle = node, None
        for name, row in self.rows.items():
            if idle is None:
                idle = idle_names(row.session.document.recipe, row.session.key, node)
            if row.isHidden() != (name in idle):
                row.setHidden(name in idle)
            row.show_value(node[name])
            row.show_customised(name in node.values)


class NodeEditor(Editor):
    """A shape, a trail, a burst or a flipbook: which class it is, and that class's parameters."""

    block: QWidget

    def build(self) -> None:
        self.form: ParamForm | None = None
        self.sheet, self.picker, self.switch = Sheet(), Picker(self._fill), Switch()
        self.switch.clicked.connect(self._flip)
        self.classes = [] if self.slot.type is Sprite else catalog.classes_in(self.slot)
        self.inline = theme.boxed(theme.across(self.switch, self.picker))
        self.inline.layout().setAlignment(self.switch, Qt.AlignmentFlag.AlignLeft)  # type: ignore[union-attr]
        self.switch.setVisible(len(self.classes) == 1 and self.slot.optional)
        self.picker.setVisible(len(self.classes) != 1)
        self.block = theme.boxed(theme.down(self.sheet))
        self.sheet.setVisible(self.slot.type is Sprite)

    def _flip(self) -> None:
        self.offer(lambda: None if self.value else catalog.new_node(self.classes[0]))
        self.refresh()

    def _fill(self, menu: QMenu) -> None:
        if self.slot.type is Sprite:
            self.option(menu, "Plain image", lambda: self.value["image"])
        if self.slot.optional:
            self.option(menu, "None", lambda: None, current=self.value is None)
        for cls in self.classes:
            current = self.value is not None and self.value.cls is cls
            make = functools.partial(self._as, cls)
            self.option(menu, cls.__name__, make, tip=catalog.summary(cls), current=current)
        if Mask in self.classes:
            menu.addSeparator()
            theme.add_item(menu, "From an image...", self._mask_from_image)
            theme.add_item(menu, "From text...", self._mask_from_text)

    def _mask_from_image(self) -> None:
        y_up = self.session.document.recipe.y_up
        if path := choose_file(self.picker, "Choose an image", IMAGE_FILTER):
            self.offer(lambda: freeze(Mask.from_image(path, colors=True, y_up=y_up), {}))

    def _mask_from_text(self) -> None:
        text, accepted = QInputDialog.getText(self.inline, "motes", "The text to make a shape of:")
        y_up = self.session.document.recipe.y_up
        if accepted:
            self.offer(lambda: freeze(Mask.from_text(text, 96, y_up=y_up), {}))

    def _as(self, cls: type[Declared]) -> Frozen:
        node: Frozen = self.value
        return node if node is not None and node.cls is cls else catalog.changed_class(node, cls)

    def refresh(self) -> None:
        node = self.value
        self.switch.setChecked(node is not None)
        self.picker.show_text("None" if node is None else node.cls.__name__, empty=node is None)
        if self.form is not None and (node is None or self.form.node.cls is not node.cls):
            theme.dispose(self.form)
            self.form = None
        self.block.parentWidget().setVisible(node is not None)  # type: ignore[union-attr]
        if node is None:
            return
        if self.form is None:
            is_path = self.slot.param is params_of(EmitterPath)["shape"]  # which is only a line
            names = [name for name in params_of(node.cls) if not (is_path and name == "thickness")]
            self.form = ParamForm(node.cls, names, lambda node, _: self.commit(node), self.row)
            theme.append(self.block, self.form)
        self.form.show_node(node)
        if node.cls is Flipbook:
            self.sheet.book = node
            self.sheet.update()


class PartsEditor(Editor):
    """A value made of other values, with a row for each."""

    inline: QWidget
    block: QWidget

    def build(self) -> None:
        self.rows: list[ValueRow] = []
        self._layout: list[tuple[str, Slot]] = []
        self.caption = theme.label(style="muted")
        self.add = theme.tool_button("add", "Add one", lambda: self.offer(self.lengthened))
        self.inline = theme.boxed(theme.across(self.caption, None, self.add))
        self.block = theme.boxed(theme.down())

    def parts(self) -> list[quantities.ValuePart]:
        return quantities.parts_of(self.value, self.slot)

    def lengthened(self) -> Any:
        raise NotImplementedError

    def new_row(self, index: int, part: quantities.ValuePart) -> ValueRow:
        row: ValueRow = self.row(part.label, part.slot, functools.partial(self.replace, index))
        return row

    def replace(self, index: int, part: Any) -> None:
        self.commit(with_part(self.value, index, part))

    def refresh(self) -> None:
        self.show_parts(self.parts())
        self.caption.setText(quantities.form_name(form_of(self.value), self.slot))
        self.add.hide()

    def show_parts(self, parts: list[quantities.ValuePart]) -> None:
        if (layout := [(part.label, part.slot) for part in parts]) != self._layout:
            for row in self.rows:
                theme.dispose(row)
            self._layout = layout
            self.rows = [self.new_row(index, part) for index, part in enumerate(parts)]
            for row in self.rows:
                theme.append(self.block, row)
        for row, part in zip(self.rows, parts, strict=True):
            row.show_value(part.value)


class ChoiceEditor(PartsEditor):
    """An editor of a `Choice`. Each option has its weight where its label would be."""

    value: Choice

    @property
    def weights(self) -> list[float]:
        return list(self.value.weights or [1.0] * len(self.value.options))

    def lengthened(self) -> Choice:
        options, weights = self.value.options, self.value.weights
        return Choice(*options, options[-1], weights=weights and (*weights, weights[-1]))

    def _weighted(self, index: int, weight: float) -> Choice:
        return Choice(*self.value.options, weights=with_part(tuple(self.weights), index, weight))

    def _remove(self, index: int) -> None:
        options, weights = list(self.value.options), self.weights
        del options[index], weights[index]
        self.commit(Choice(*options, weights=self.value.weights and weights))

    def new_row(self, index: int, part: quantities.ValuePart) -> ValueRow:
        weighted = functools.partial(self._weighted, index)
        weight = self.number(Slot(float, 0, reach=5), weighted, prefix="weight")
        row: ValueRow = self.row(weight, part.slot, functools.partial(self.replace, index))
        row.remove = functools.partial(self._remove, index)
        return row

    def refresh(self) -> None:
        self.show_parts(self.parts())
        self.caption.setText(FORMS["choice"])
        for row, weight in zip(self.rows, self.weights, strict=True):
            assert isinstance(row.lead, NumberField)
            row.lead.show_number(weight)


class ListEditor(PartsEditor):
    """An editor of a list, such as of bursts. A long one shows a page at a time."""

    def build(self) -> None:
        super().build()
        self.first = 0
        self.turners = [
            theme.tool_button("back", "Earlier items", lambda: self._turn(-_PAGE)),
            theme.tool_button("forward", "Later items", lambda: self._turn(_PAGE)),
        ]
        for button in reversed(self.turners):
            self.inline.layout().insertWidget(2, button)  # type: ignore[union-attr]

    def _turn(self, by: int) -> None:
        self.first = max(self.first + by, 0)
        self.refresh()

    def parts(self) -> list[quantities.ValuePart]:
        shown = range(self.first, min(self.first + _PAGE, len(self.value)))
        return [quantities.ValuePart(f"#{i + 1}", self.slot.inner, self.value[i]) for i in shown]

    def lengthened(self) -> tuple[Any, ...]:
        self.first = len(self.value) // _PAGE * _PAGE
        if self.slot.type is Emitter:
            keys = (key for key in self.session.document.recipe.emitters if key != self.session.key)
            other = next((key for key in keys if Ref(key) not in self.value), None)
            return *self.value, catalog.first_value(self.slot.inner, other)
        return *self.value, self.value[-1] if self.value else catalog.first_value(self.slot.inner)

    def replace(self, index: int, part: Any) -> None:
        super().replace(self.first + index, part)

    def _remove(self, index: int) -> None:
        self.commit((*self.value[: self.first + index], *self.value[self.first + index + 1 :]))

    def new_row(self, index: int, part: quantities.ValuePart) -> ValueRow:
        row = super().new_row(index, part)
        row.remove = functools.partial(self._remove, index)
        return row

    def refresh(self) -> None:
        count = len(self.value)
        self.first = min(self.first, max(count - 1, 0) // _PAGE * _PAGE)
        self.show_parts(self.parts())
        self.caption.setText({0: "None", 1: "1 item"}.get(count, f"{count} items"))
        self.block.parentWidget().setVisible(count > 0)  # type: ignore[union-attr]
        for button in self.turners:
            button.setVisible(count > _PAGE)
