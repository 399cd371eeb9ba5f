"""The editor of a list of colours."""

from __future__ import annotations

from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from motes.color import WHITE
from motes.editor.model._colors import PALETTES, colors_in, palette_of
from motes.editor.model._quantities import with_part
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._colors import Chips, ColorPopup
from motes.editor.widgets._fields import PickerEditor
from motes.editor.widgets._pictures import IMAGE_FILTER
from motes.editor.widgets._questions import choose_file


class PaletteEditor(PickerEditor):
    """A menu of ready-made palettes, over the colours, each of which opens the picker."""

    block: QWidget

    def build(self) -> None:
        super().build()
        self.chips = Chips()
        self.chips.setToolTip("Click a colour to change it, or right-click to remove it.")
        self.chips.picked.connect(self._pick)
        self.chips.dismissed.connect(lambda index: self.offer(lambda: self._without(index)))
        self.add = theme.tool_button("add", "Add a colour", self._lengthen)
        self.block = theme.boxed(theme.across(self.chips, self.add))

    def fill(self, menu: QMenu) -> None:
        if self.slot.optional:
            self.choice(menu, "Any colour", None)
        if used := tuple(colors_in(self.session.document.recipe)):
            self.choice(menu, "The effect's colours", used)
        menu.addSeparator()
        for name, colors in PALETTES.items():
            self.choice(menu, name, colors)
        menu.addSeparator()
        theme.add_item(menu, "From an image...", self._browse, theme.icon("open"))

    def _browse(self) -> None:
        if path := choose_file(self.inline, "Take the colours of an image", IMAGE_FILTER):
            self.offer(lambda: palette_of(path))

    def _without(self, index: int) -> Any:
        return (*self.value[:index], *self.value[index + 1 :]) or None

    def _lengthen(self) -> None:
        self.offer(lambda: (*self.value, self.value[-1] if self.value else WHITE))
        self._pick(len(self.value) - 1)

    def _pick(self, index: int) -> None:
        used = colors_in(self.session.document.recipe)
        popup = ColorPopup(self.chips, self.value[index], opaque=True, used=used)
        popup.edited.connect(lambda color: self.offer(lambda: with_part(self.value, index, color)))
        popup.closed.connect(lambda: self.session.hold(False))
        self.session.hold(True)

    def refresh(self) -> None:
        colors = self.value or ()
        name = next((name for name, known in PALETTES.items() if known == colors), "")
        count = f"{len(colors)} colour{'s' * (len(colors) != 1)}"
        self.inline.show_text(name or (count if colors else "Any colour"), empty=not colors)
        self.chips.show_colors(colors)
        self.block.parentWidget().setVisible(self.value is not None)  # type: ignore[union-attr]
