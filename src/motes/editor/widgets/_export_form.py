"""The controls of the export dialog."""

from __future__ import annotations

import functools
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QMenu, QPushButton, QWidget

from motes._export import MAX_SIDE
from motes.editor.model._export_setup import ExportSetup, ExportShot
from motes.editor.model._pixel_art import LARGEST_CELL
from motes.editor.model._quantities import Slot
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._controls import NumberField, Picker

FORMAT_NAMES = {
    "Sprite sheet and atlas": "sheet",
    "PNG sequence": "sequence",
    "Animated GIF": "gif",
    "Animated PNG": "apng",
    "Animated WebP": "webp",
    "MP4 video": "mp4",
    "WebM video": "webm",
    "Still PNG": "png",
}
_NUMBERS = {
    "start": Slot(float, 0, 3600, "s", reach=1),
    "seconds": Slot(float, 0, 3600, "s", reach=2),
    "frames": Slot(int, 0, 250_000, reach=40),
    "fps": Slot(float, 0, 240),
    "zoom": Slot(float, 0, 1e4, reach=4),
    "pixel": Slot(int, 0, LARGEST_CELL, "px"),
    "width": Slot(int, 0, MAX_SIDE, "px", reach=500),
    "height": Slot(int, 0, MAX_SIDE, "px", reach=500),
    "columns": Slot(int, 0, 10_000, reach=20),
}


class OptionPicker(Picker):
    """A picker among fixed options."""

    chosen = Signal(object)

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__(self._fill)
        self._options = options

    def _fill(self, menu: QMenu) -> None:
        for text, value in self._options.items():
            choose = functools.partial(self.chosen.emit, value)
            theme.add_item(menu, text, choose, current=text == self.caption)

    def show_value(self, value: Any) -> None:
        self.show_text(next((t for t, v in self._options.items() if v == value), str(value)))


class Automatic(NumberField):
    """A number that is left to the exporter while it is zero, and then shows what that chose."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot, bar=False)
        self._is_automatic = True
        self.setToolTip("0 leaves it automatic")

    def show_choice(self, number: float, automatic: float) -> None:
        self._is_automatic = not number
        self.show_number(number or automatic)

    def caption(self) -> tuple[str, str]:
        number, unit = super().caption()
        return ("", f"auto: {number}{unit}") if self._is_automatic else (number, unit)


def _button(text: str, tip: str) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.setToolTip(theme.plain_tip(tip))
    button.setObjectName("small")
    button.setFixedHeight(theme.CONTROL_HEIGHT)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class ExportForm(QWidget):
    """A control for each choice in an `ExportSetup`. It shows those that the format uses."""

    edited = Signal(str, object)

    def __init__(self, backdrop: str) -> None:
        super().__init__()
        self.numbers = numbers = {name: Automatic(slot) for name, slot in _NUMBERS.items()}
        backgrounds = {
            "Automatic": None,
            "Transparent": "transparent",
            "As in the preview": backdrop,
        }
        self.pickers = pickers = {
            "format": OptionPicker(FORMAT_NAMES),
            "loop": OptionPicker({"Automatic": None, "Seamless": True, "No": False}),
            "background": OptionPicker(backgrounds),
            "filters": OptionPicker({"Apply": True, "Leave out": False}),
        }
        for name, field in numbers.items():
            field.edited.connect(functools.partial(self._number_edited, name))
        for name, picker in pickers.items():
            picker.chosen.connect(functools.partial(self.edited.emit, name))
        self.trim = _button("Trim", "Start and end where anything is visible")
        self.tighten = _button("Tight", "Crop to the pixels that these frames cover")
        self.uncrop = _button("Automatic", "Forget the crop")
        self.uncrop.clicked.connect(lambda: self.edited.emit("crop", None))
        self._rows = {
            "Format": pickers["format"],
            "Start": numbers["start"],
            "Length": theme.boxed(theme.across(numbers["seconds"], self.trim)),
            "Frames": numbers["frames"],
            "Frames a second": numbers["fps"],
            "Loop": pickers["loop"],
            "Crop": theme.boxed(theme.across(self.tighten, self.uncrop)),
            "Zoom": numbers["zoom"],
            "Pixel size": numbers["pixel"],
            "Frame size": theme.boxed(theme.across(numbers["width"], numbers["height"])),
            "Columns": numbers["columns"],
            "Background": pickers["background"],
            "Filters": pickers["filters"],
        }
        self._form = QFormLayout(self, horizontalSpacing=14, verticalSpacing=7)
        self._form.setContentsMargins(12, 12, 4, 0)
        for text, widget in self._rows.items():
            self._form.addRow(theme.label(text, "muted"), widget)

    def _number_edited(self, name: str, number: float) -> None:
        slot = _NUMBERS[name]
        self.edited.emit(
            name, round(slot.limited(number)) if slot.type is int else slot.limited(number)
        )

    def show_setup(
        self, setup: ExportSetup, shot: ExportShot | None, columns: int, has_filters: bool
    ) -> None:
        """`shot` is the last that could be made, which says what automatic comes to."""
        automatic: dict[str, float] = {"columns": columns}
        if shot is not None:
            plan, (width, height) = shot.plan, shot.size
            automatic |= {"seconds": plan.length / plan.fps, "frames": plan.length, "fps": plan.fps}
            automatic |= {"zoom": shot.zoom, "pixel": round(shot.zoom * (shot.cell or 1))}
            automatic |= {"width": width, "height": height}
        for name, field in self.numbers.items():
            field.show_choice(getattr(setup, name), automatic.get(name, 0))
        for name, picker in self.pickers.items():
            picker.show_value(getattr(setup, name))
        self.uncrop.setEnabled(setup.crop is not None)
        is_pixel_art = shot is not None and shot.cell is not None
        hidden = {"Zoom" if is_pixel_art else "Pixel size"}
        hidden |= (
            {"Length", "Frames", "Frames a second", "Loop"} if setup.format == "png" else set()
        )
        hidden |= set() if setup.format == "sheet" else {"Columns"}
        hidden |= set() if has_filters else {"Filters"}
        for text, widget in self._rows.items():
            self._form.setRowVisible(widget, text not in hidden)
