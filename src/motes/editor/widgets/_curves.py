"""The curve editor and the gradient editor."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QMenu, QWidget

from motes.color import Color
from motes.editor.model import _curve_edits as edits
from motes.editor.model._document import words
from motes.editor.model._quantities import (
    Slot,
    with_part,
    with_stops,
)
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._controls import Picker
from motes.editor.widgets._fields import Editor
from motes.editor.widgets._stops import CurveGraph, GradientBar, icon_of
from motes.params import EASES, Curve

_ICON = QSize(24, 16)
_EASE_NAMES = {
    "in": "Ease in",
    "out": "Ease out",
    "in_cubic": "Ease in, hard",
    "out_cubic": "Ease out, hard",
}


def ease_name(ease: str) -> str:
    return _EASE_NAMES.get(ease, words(ease))


class CurveEditor(Editor):
    """The stops, the selected one's time and value, and what the curve spans."""

    IS_LARGE = False
    value: Curve
    mirror: CurveEditor | None = None
    """The large editor, while it shows this curve."""

    def build(self) -> None:
        graph = CurveGraph if self.slot.type is float else GradientBar
        self.stops = graph(self.slot.inner, self.IS_LARGE)
        self.stops.edited.connect(self._edit)
        self.stops.held.connect(self.session.hold)
        self.stops.chosen.connect(self.refresh)
        self.stops.ease_wanted.connect(self._offer_segment_eases)
        self.time = self.number(Slot(float, 0, 1), self._retimed, prefix="at")
        self.time.setToolTip(theme.plain_tip("Where the selected stop is, from 0 to 1."))
        self.stop = self.row(self.time, self.slot.inner, self._revalue)
        self._lay_out()

    def _lay_out(self) -> None:
        noun = "gradient" if self.slot.type is Color else "curve"
        self.spans = {
            name: self.row(
                "Spans",
                Slot(float, 0.01, unit=unit, constant=True, reach=reach),
                functools.partial(self._respan, name),
            )
            for name, unit, reach in (("seconds", "s", 5), ("speed", "px/s", 500))
        }
        self.driver, self.ease = Picker(self._fill_drivers), Picker(self._fill_eases)
        self.driver.setToolTip(theme.plain_tip(f"What the {noun} spans."))
        self.ease.setToolTip(theme.plain_tip("The ease between stops, and ready-made ones."))
        self.enlarge = theme.tool_button(
            "enlarge", f"Open the large {noun} editor", lambda: self.session.curve_opened.emit(self)
        )
        self.stops.chosen.connect(lambda: self.session.curve_touched.emit(self))
        self.inline = theme.boxed(theme.across(self.driver, self.ease, self.enlarge, gap=3))
        self.block = theme.boxed(theme.down(self.stops, self.stop, *self.spans.values()))

    @property
    def title(self) -> str:
        """The parameter that the curve is in."""
        widget: QWidget | None = self.stops
        while widget is not None and not widget.accessibleName():
            widget = widget.parentWidget()
        return words(widget.accessibleName()) if widget else ""

    @property
    def _whole(self) -> str:
        return "Cycle" if self.slot.cyclic else "Life"

    def _edit(self, make: Callable[[], tuple[Curve, int]]) -> None:
        def edit() -> None:
            curve, selected = make()
            self.commit(curve)
            self.stops.selected = selected
            self.refresh()

        self.session.attempt(edit)

    def _retimed(self, time: float) -> Curve:
        index = self.stops.selected
        curve, self.stops.selected = edits.with_stop_moved(
            self.value, index, time, self.value.values[index]
        )
        return curve

    def _revalue(self, value: Any) -> None:
        self.commit(with_part(self.value, self.stops.selected, value))

    def _respan(self, name: str, span: float) -> None:
        self.commit(with_stops(self.value, None, **{name: span}))

    def _change(self, menu: QMenu, text: str, current: bool, **options: Any) -> None:
        self.option(menu, text, lambda: with_stops(self.value, **options), current=current)

    def _fill_drivers(self, menu: QMenu) -> None:
        seconds, speed, repeat = self.value.seconds, self.value.speed, self.value.repeat
        self._change(
            menu, f"Over {self._whole.lower()}", not (seconds or speed), seconds=None, speed=None
        )
        self._change(menu, "Over seconds", bool(seconds), seconds=seconds or 1, speed=None)
        self._change(menu, "Over speed", bool(speed), seconds=None, speed=speed or 300)
        menu.addSeparator()
        self._change(menu, "Do not repeat" if repeat else "Repeat", False, repeat=not repeat)

    def _add_eases(self, menu: QMenu, current: object, make: Callable[[str], Curve]) -> None:
        for ease in EASES:
            picture = icon_of(Curve({0: 0, 0.9: 1}, ease=ease), float, _ICON)
            eased = functools.partial(make, ease)
            self.option(menu, ease_name(ease), eased, picture=picture, current=ease == current)

    def _fill_eases(self, menu: QMenu) -> None:
        self._add_eases(menu, self.value.ease, lambda ease: with_stops(self.value, ease=ease))
        kind = self.slot.type
        menu.addSeparator()
        for name, shape in edits.ready_made(kind).items():
            make = functools.partial(edits.shaped, self.value, shape, self.slot.inner)
            self.option(menu, name, make, picture=icon_of(shape, kind, _ICON))

    def _offer_segment_eases(self, place: QPoint) -> None:
        if (segment := self.stops.segment) >= 0:
            menu, current = theme.passing_menu(self.stops), edits.eases_of(self.value)[segment]
            self._add_eases(menu, current, lambda ease: edits.with_ease(self.value, segment, ease))
            menu.popup(place)

    def refresh(self) -> None:
        curve = self.value
        self.stops.show_curve(curve)
        self.time.show_number(curve.times[self.stops.selected])
        self.stop.show_value(curve.values[self.stops.selected])
        self._refresh_options()
        if self.mirror is not None:
            self.mirror.value = curve
            self.mirror.refresh()

    def _refresh_options(self) -> None:
        curve = self.value
        for name, row in self.spans.items():
            row.setVisible(getattr(curve, name) is not None)
            row.show_value(getattr(curve, name) or 1.0)
        driver = "Seconds" if curve.seconds else "Speed" if curve.speed else self._whole
        self.driver.show_text(
            f"{driver} \N{CLOCKWISE OPEN CIRCLE ARROW}" if curve.repeat else driver
        )
        self.ease.show_text(ease_name(curve.ease) if isinstance(curve.ease, str) else "Mixed")
