"""The transport buttons, over the ruler and the emitters' bars."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from motes.editor.model._preview import MAX_LENGTH
from motes.editor.model._quantities import Slot
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._controls import NumberField, Picker
from motes.editor.widgets._ruler import Ruler
from motes.editor.widgets._session import Session
from motes.editor.widgets._tracks import Tracks

_SPEEDS = (0.05, 0.1, 0.25, 0.5, 1, 2)


class TimelinePanel(QWidget):
    """The transport buttons, the seed, the ruler and the tracks."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.ruler = session, Ruler(session)
        self.tracks = Tracks(session, self.ruler.scale)
        self._seen: object = None
        self.restart = theme.tool_button("restart", "Back to the start (Home)", self.rewind)
        self.back = theme.tool_button("back", "One step back (,)", lambda: session.preview.step(-1))
        self.play = theme.tool_button("play", "Play or pause (Space)", self.toggle)
        self.forward = theme.tool_button(
            "forward", "One step on (.)", lambda: session.preview.step(1)
        )
        self.loop = theme.tool_button("loop", "Play again at the end (L)", self._set_looping)
        self.loop.setCheckable(True)
        self.speed = Picker(self._fill_speeds)
        self.speed.setToolTip("Slow motion")
        self.speed.setFixedWidth(66)
        self.clock = theme.label()
        self.clock.setFixedWidth(self.fontMetrics().horizontalAdvance("000.00 s"))
        self.clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.length = self._field(
            Slot(float, 0, MAX_LENGTH, "s", reach=30), "of", self._set_length, 80
        )
        self.length.setToolTip("How long the timeline is; 0 leaves it to the effect")
        self.seed = self._field(Slot(int, 0, 2**31, reach=50), "seed", self._set_seed, 88)
        self.seed.held.connect(session.hold)
        self.dice = theme.tool_button(
            "dice", "Another seed", lambda: self._set_seed(random.randrange(10_000))
        )
        transport = self.restart, self.back, self.play, self.forward, self.loop
        line = theme.across(
            *transport, self.speed, None, self.clock, self.length, None, self.seed, self.dice
        )
        self.setLayout(theme.down(line, theme.down(self.ruler, self.tracks, gap=0), margin=8))
        session.ticked.connect(self.refresh)
        self.refresh()

    def _field(
        self, slot: Slot, prefix: str, apply: Callable[[float], None], width: int
    ) -> NumberField:
        field = NumberField(slot, prefix, bar=False)
        field.setFixedWidth(width)
        field.edited.connect(lambda number: apply(slot.limited(number)))
        field.refused.connect(self.session.refused)
        return field

    def rewind(self) -> None:
        self.session.preview.seek(0)

    def toggle(self) -> None:
        self.session.preview.set_playing(not self.session.preview.playing)

    def _set_looping(self) -> None:
        self.session.preview.looping = self.loop.isChecked()

    def _set_length(self, seconds: float) -> None:
        self.session.preview.chosen_length = max(seconds, 0.1) if seconds else None

    def _set_seed(self, seed: float) -> None:
        self.session.document.restage("Change seed", seed=int(seed))

    def _fill_speeds(self, menu: QMenu) -> None:
        preview = self.session.preview
        for speed in _SPEEDS:
            choose = functools.partial(setattr, preview, "speed", speed)
            theme.add_item(menu, _times(speed), choose, current=speed == preview.speed)

    def refresh(self) -> None:
        preview = self.session.preview
        picture = theme.icon("pause" if preview.playing else "play", theme.TEXT)
        if picture.cacheKey() != self.play.icon().cacheKey():
            self.play.setIcon(picture)
        self.loop.setChecked(preview.looping)
        self.speed.show_text(_times(preview.speed))
        self.clock.setText(f"{preview.time:.2f} s")
        for field, number in ((self.length, preview.length), (self.seed, preview.seed)):
            if field.number != number:
                field.show_number(number)
        if self._seen != (seen := (preview.time, self.ruler.scale.first, self.ruler.scale.span)):
            self._seen = seen
            self.ruler.update()
            self.tracks.update()


def _times(speed: float) -> str:
    return f"{speed:g}\N{MULTIPLICATION SIGN}"
