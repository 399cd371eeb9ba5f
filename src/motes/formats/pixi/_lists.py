"""PixiJS value lists and eases, as motes curves."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.formats.common._errors import EffectError, brief
from motes.formats.common._source import SourceFile
from motes.formats.common._translating import Entries, through, tidy
from motes.params import MAX_STOPS, Gradient

Floats = NDArray[np.float64]
_SAMPLES_PER_SEGMENT = 12
_SAMPLES_WITH_CORNERS = 256


def color_of(entries: Entries, name: str) -> tuple[int, ...]:
    value = entries.get(name)
    text = f"{value:06x}" if type(value) is int and value >= 0 else str(value).strip()
    if not (found := re.fullmatch(r"(?:#|0x)?(?:[0-9a-f]{2})?([0-9a-f]{6})", text.lower())):
        raise EffectError(f"{entries.prefix}{name} must be six hex digits, not {brief(value)}")
    return tuple(bytes.fromhex(found[1]))


def ease_of(entries: Entries, source: SourceFile) -> Floats | None:
    """Rows of a start, a control point and an end."""
    if not entries.get("ease"):
        return None
    if isinstance(entries.get("ease"), str):
        source.note(f"the ease {brief(entries.get('ease'))} is ignored: only segments are read")
        return None
    segments = entries.each("ease")
    return np.array([[part.number(name, None) for name in ("s", "cp", "e")] for part in segments])


def _eased(u: Floats, segments: Floats) -> Floats:
    index = np.clip(np.floor(len(segments) * u), 0, len(segments) - 1)
    t, (start, control, end) = len(segments) * u - index, segments[index.astype(int)].T
    return start + 2 * t * (1 - t) * (control - start) + t * t * (end - start)  # type: ignore[no-any-return]


class ValueList:
    """A value at each of some times in a life, with every ease already applied."""

    def __init__(
        self, entries: Entries, ease: Floats | None, source: SourceFile, colors: bool = False
    ) -> None:
        def read(owner: Entries, name: str) -> Any:
            return color_of(owner, name) if colors else (owner.number(name, None),)

        if "list" in entries:
            keys = entries.each("list")
            times = np.maximum.accumulate([key.number("time", None) for key in keys])
            values = np.array([read(key, "value") for key in keys], float)
        else:
            times = np.array([0.0, 1.0])
            last = "end" if "end" in entries else "start"
            values = np.array([read(entries, "start"), read(entries, last)], float)
        straight = len(times) > 1 and times[1] >= 1  # which PixiJS never steps
        if straight:
            times, values = np.array([0.0, 1.0]), values[:2]
        self.stepped = entries.flag("isStepped") and not straight
        eases = [each for each in (ease, ease_of(entries, source)) if each is not None]
        if eases:
            count = _SAMPLES_PER_SEGMENT * max(map(len, eases))
            count = min(count if straight else max(count, _SAMPLES_WITH_CORNERS), MAX_STOPS - 1)
            u = sampled = np.linspace(0, 1, count + 1)
            for segments in eases:
                u = np.clip(_eased(u, segments), -100, 100)
            if straight:
                values = values[0] + (values[1] - values[0]) * u[:, None]
            elif self.stepped:
                values = values[np.maximum(np.searchsorted(times, u) - 1, 0)]
            else:
                values = np.column_stack([np.interp(u, times, column) for column in values.T])
            times = sampled
        self.times, self.values = times.tolist(), values

    def curve(self, factor: float = 1) -> Any:
        ease = "step" if self.stepped else "linear"
        if self.values.shape[1] == 1:
            return through(self.times, [tidy(v * factor) for v in self.values[:, 0]], ease=ease)
        colors = np.clip(self.values, 0, 255).round().tolist()
        return through(self.times, list(map(tuple, colors)), Gradient, ease)

    def halt_at_zero(self) -> None:
        """PixiJS keeps the heading in the velocity, so a particle that rests never moves again."""
        zero = self.values[:, 0] == 0
        rests = zero if self.stepped else zero & np.append(zero[1:], True)
        rests[0] |= zero[0]
        self.values[np.logical_or.accumulate(rests)] = 0
