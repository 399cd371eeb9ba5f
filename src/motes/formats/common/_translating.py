"""What the importers share: checked reading of foreign settings, and tidy motes values."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from motes.formats.common._errors import (
    MAX_ENTRIES,
    MAX_IMPORTED_PARTICLES,
    EffectError,
    brief,
    check_limit,
)
from motes.formats.common._source import SourceFile
from motes.params import MAX_STOPS, Curve, Domain, Range, Value

FRAME = 1 / 60
"""The step that other engines are taken to run at, where their results depend on it."""

_MAX_JSON_VALUES = 500_000
_LARGEST = 1e15
_APART = 1e-6


def parse_json(content: bytes) -> Any:
    check_limit(content.count(b","), _MAX_JSON_VALUES, "values")  # before a long parse
    try:
        return json.loads(content)
    except ValueError as error:
        raise EffectError(f"not valid JSON: {error}") from None


def as_number(value: Any, name: str) -> float:
    try:
        if isinstance(value, str) and "_" in value:  # which Python alone takes for a separator
            raise ValueError
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        comma = isinstance(value, str) and "," in value
        hint = "; write it with a decimal point and no commas" if comma else ""
        raise EffectError(f"{name} must be a number, not {brief(value)}{hint}") from None
    if not abs(number) <= _LARGEST:
        raise EffectError(f"{name} must be a finite number within +-1e15, not {brief(value)}")
    return number


def as_flag(value: Any, name: str) -> bool:
    text = str(value).strip().lower()
    if text not in ("true", "false", "yes", "no", "1", "0", "1.0", "0.0"):
        raise EffectError(f"{name} must be true or false, not {brief(value)}")
    return text in ("true", "yes", "1", "1.0")


def as_count(number: float, name: str) -> int:
    """A number of particles."""
    if number > MAX_IMPORTED_PARTICLES:
        raise EffectError(
            f"{name} is {number:,.0f}, above the limit of {MAX_IMPORTED_PARTICLES:,} particles"
        )
    return max(int(number), 0)


class Entries:
    """A foreign file's settings, in any case. Remembers which were never asked for."""

    def __init__(self, values: Any, prefix: str = "") -> None:
        if not isinstance(values, Mapping):
            raise EffectError(f"{prefix.rstrip('.: ')} must hold named values, not {brief(values)}")
        self.prefix = prefix
        self._unread = {str(key).strip().lower(): str(key) for key in values}
        self._values = {str(key).strip().lower(): value for key, value in values.items()}
        self._inner: dict[str, Entries] = {}

    def __contains__(self, name: str) -> bool:
        return self._values.get(name.lower()) is not None

    def get(self, name: str, default: Any = None) -> Any:
        self._unread.pop(name.lower(), None)
        return self._values[name.lower()] if name in self else default

    def _needed(self, name: str, default: Any) -> Any:
        if (value := self.get(name, default)) is None:
            raise EffectError(f"{self.prefix}{name} is missing")
        return value

    def number(self, name: str, default: float | None = 0.0) -> float:
        """With a default of None, it is required."""
        return as_number(self._needed(name, default), self.prefix + name)

    def flag(self, name: str, default: bool | None = False) -> bool:
        return as_flag(self._needed(name, default), self.prefix + name)

    def text(self, name: str, default: str | None = "") -> str:
        if not isinstance(value := self._needed(name, default), str):
            raise EffectError(f"{self.prefix}{name} must be text, not {brief(value)}")
        return value.strip()

    def inner(self, name: str) -> Entries:
        if name not in self._inner:
            self._inner[name] = Entries(self.get(name, {}), f"{self.prefix}{name}.")
        return self._inner[name]

    def items(self, name: str) -> list[Any]:
        if not isinstance(value := self._needed(name, None), list) or not value:
            raise EffectError(
                f"{self.prefix}{name} must be a list with entries, not {brief(value)}"
            )
        if len(value) > MAX_ENTRIES:
            raise EffectError(f"{self.prefix}{name} is longer than the limit of {MAX_ENTRIES:,}")
        return value

    def each(self, name: str) -> list[Entries]:
        items = enumerate(self.items(name), 1)
        entries = [Entries(item, f"{self.prefix}{name}[{n}].") for n, item in items]
        self._inner |= {inner.prefix: inner for inner in entries}
        return entries

    def ignore(self, *names: str) -> None:
        for name in names:
            self.get(name)

    def unread(self) -> list[str]:
        own = [self.prefix + name for name in self._unread.values()]
        return own + [name for inner in self._inner.values() for name in inner.unread()]


def note_unknown(source: SourceFile, names: Iterable[str]) -> None:
    if names := list(names):
        source.note(f"unknown settings were ignored: {brief(names)[1:-1]}")


def tidy(number: float) -> float:
    """Without the noise that arithmetic and float32 leave in the last digits."""
    return float(f"{number:.7g}")


def between(low: float, high: float) -> Any:
    low, high = sorted((tidy(low), tidy(high)))
    return low if low == high else Range(low, high)


def within(value: Any, low: float = 0, high: float = math.inf) -> Any:
    """The value, clamped wherever it leaves its parameter's limits."""
    if not isinstance(value, Value):
        return min(max(value, low), high)
    try:
        return Domain(float, low, high).check(value, "")
    except ValueError:
        return value + 0  # the parts of a sum are free, and its result is clamped


def scaled(value: Any, factor: Any) -> Any:
    if factor == 1 or value == 0:
        return value
    return factor if value == 1 else value * factor


def over_life(start: Any, end: Any, kind: type[Curve] = Curve) -> Any:
    """From one draw to another."""
    parts = start if isinstance(start, tuple) else (start,)
    fixed = start == end and not any(isinstance(part, Value) for part in parts)
    return start if fixed else kind(start, end)


def through(
    times: Sequence[float], stops: Sequence[Any], kind: type[Curve] = Curve, ease: str = "linear"
) -> Any:
    """A curve, or a constant, through constant stops whose times may repeat or be out of order."""
    if len(stops) > MAX_STOPS:
        raise EffectError(f"a timeline has more points than the limit of {MAX_STOPS:,}")
    placed, last = {}, -_APART
    for index, (time, stop) in enumerate(zip(times, stops, strict=True)):
        room = 1 - (len(stops) - 1 - index) * _APART
        last = min(max(tidy(time), last + _APART, 0), room)
        placed[last] = stop
    if len(set(stops)) == 1:
        return stops[0]
    even = kind(*stops, ease=ease)
    is_even = all(abs(a - b) < _APART for a, b in zip(even.times, placed, strict=True))
    return even if is_even else kind(placed, ease=ease)


def in_whole_frames(seconds: float) -> float:
    """Other engines emit for the whole of the frame in which a duration runs out."""
    frames = max(math.ceil(seconds / FRAME - 1e-3), 1)
    return seconds if abs(frames - seconds / FRAME) < 1e-3 else frames * FRAME
