"""The large curve editor, which opens under the preview."""

from __future__ import annotations

import functools

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton, QWidget

from motes.editor.model import _curve_edits as edits
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._clipboard import copy_value, pasted_value
from motes.editor.widgets._curves import CurveEditor, ease_name
from motes.editor.widgets._session import Session
from motes.editor.widgets._stops import icon_of
from motes.params import EASES, Curve

_TILE = QSize(30, 20)


def _tile_button(picture: QIcon, tip: str) -> QToolButton:
    button = theme.tool_button("curve", tip)
    button.setIcon(picture)
    button.setIconSize(_TILE)
    button.setFixedSize(_TILE + QSize(4, 4))
    return button


class LargeCurveEditor(CurveEditor):
    """A curve with room to work: ready-made shapes above it, and the segment's ease below."""

    IS_LARGE = True

    def _lay_out(self) -> None:
        kind = self.slot.type
        self.shapes: dict[str, QToolButton] = {}
        for name, shape in edits.ready_made(kind).items():
            button = self.shapes[name] = _tile_button(icon_of(shape, kind, _TILE), name)
            button.clicked.connect(functools.partial(self._use_shape, shape))
        self.eases: dict[str, QToolButton] = {}
        for ease in EASES:
            picture = icon_of(Curve({0: 0, 0.9: 1}, ease=ease), float, _TILE * 0.8)
            button = self.eases[ease] = _tile_button(picture, f"This segment: {ease_name(ease)}")
            button.setIconSize(_TILE * 0.8)
            button.setFixedWidth(28)
            button.setCheckable(True)
            button.clicked.connect(functools.partial(self._use_ease, ease))
        self.reverse = theme.tool_button(
            "reverse", "Reverse", lambda: self.offer(lambda: edits.reversed_curve(self.value))
        )
        self.copy = theme.tool_button("copy", "Copy", lambda: copy_value(self.value))
        self.paste = theme.tool_button(
            "paste", "Paste", lambda: self.offer(lambda: pasted_value(self.slot))
        )
        tools = theme.across(*self.shapes.values(), self.reverse, self.copy, self.paste, gap=0)
        self.inline = theme.boxed(tools)
        self.stop.setMaximumWidth(300)
        below = theme.across(self.stop, None, theme.label("Ease ", "muted"), *self.eases.values())
        below.setSpacing(0)
        below.setStretch(0, 3)
        self.block = theme.boxed(theme.down(self.stops, below))

    def _use_shape(self, shape: Curve, *_: object) -> None:
        self.offer(lambda: edits.shaped(self.value, shape, self.slot.inner))

    def _use_ease(self, ease: str, *_: object) -> None:
        self.offer(lambda: edits.with_ease(self.value, self.stops.segment, ease))
        self.refresh()

    def _refresh_options(self) -> None:
        eases = edits.eases_of(self.value)
        for ease, button in self.eases.items():
            button.setEnabled(bool(eases))
            button.setChecked(bool(eases) and eases[self.stops.segment] == ease)


class CurvePanel(QWidget):
    """A place for a large view of one of the inspector's curves. It closes when that one goes."""

    def __init__(self, session: Session, instead_of: QWidget) -> None:
        super().__init__()
        self.session, self._instead_of = session, instead_of
        self._source: CurveEditor | None = None
        self.editor: LargeCurveEditor | None = None
        self.title = theme.label(style="heading")
        self.title.setMinimumWidth(30)
        self.dismiss = theme.tool_button("close", "Back to the timeline", self.put_away)
        self._heading = theme.across(self.title, self.dismiss)
        self._heading.setStretch(0, 1)
        layout = theme.down(self._heading)
        layout.setContentsMargins(10, 0, 8, 8)
        self.setLayout(layout)
        self.hide()
        session.curve_opened.connect(self.open)
        session.curve_touched.connect(lambda source: self._source and self.open(source))

    def open(self, source: CurveEditor) -> None:
        if source is self._source:
            return
        self._let_go()
        self._source = source
        editor = self.editor = LargeCurveEditor(
            self.session, source.slot, source.commit, source.row
        )
        assert editor.inline is not None and editor.block is not None
        self._heading.insertWidget(1, editor.inline)
        theme.append(self, editor.block)
        self.title.setText(source.title)
        source.mirror = editor
        self._watching = source.stops.destroyed.connect(self.put_away)
        source.refresh()
        self._instead_of.hide()
        self.show()

    def _let_go(self) -> None:
        if self._source is not None and self.editor is not None:
            self._source.mirror = None
            self.disconnect(self._watching)  # type: ignore[call-overload]
            for widget in filter(None, (self.editor.inline, self.editor.block)):
                theme.dispose(widget)
        self._source = self.editor = None

    def put_away(self) -> None:
        self._let_go()
        self.hide()
        self._instead_of.show()
