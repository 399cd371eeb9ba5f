"""Values that follow a particle's age or speed."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Any, Self

import numpy as np

from motes._displayed import notebook
from motes._spelling import suggest
from motes.color import Color, blendable, is_transparent
from motes.math import floor, lerp, maximum, minimum, where
from motes.params._domain import (
    Domain,
    Value,
    describe,
    parts_with_transparent,
    transparent_among,
    values_within,
)
from motes.params._packing import Packed, Reading, pack
from motes.params._param import infer_type

EASES: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "step": floor,
    "smooth": lambda t: t * t * (3 - 2 * t),
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
    "in_cubic": lambda t: t * t * t,
    "out_cubic": lambda t: 1 - (1 - t) * (1 - t) * (1 - t),
}

_CUBICS = {
    "linear": (1, 0, 0),
    "step": (0, 0, 0),
    "smooth": (0, 3, -2),
    "in": (0, 1, 0),
    "out": (2, -1, 0),
    "in_cubic": (0, 0, 1),
    "out_cubic": (3, -3, 1),
}
"""Each ease as the factors of t, t^2 and t^3. Where segments differ, their eases are such numbers,
so that one kernel serves every mixture."""
_MIXED = "mixed"

CURVE_OPTIONS = {"seconds": None, "speed": None, "repeat": False, "ease": "linear"}
"""The keywords of a curve, and their defaults."""

MAX_STOPS = 4096
MAX_VARYING_STOPS = 64
_SEARCH_FROM = 12  # with this many stops, searching a table beats comparing with each
_SHORTEST = 1e-6


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Curve(Value):
    """A value that passes through its stops over each particle's life, and holds the ends.

    Stops are evenly spaced, `Curve(0, 1, 0)`, or placed from 0 to 1, `Curve({0: 0, 0.1: 1, 1: 0})`.

    seconds: span this long from birth instead of the life.
    speed: span speeds from 0 to this many px/s instead of time.
    repeat: start again at the end of the span.
    ease: the shape between stops: linear, step, smooth, in, out, in_cubic or out_cubic. A list
        gives one for each segment, which is one fewer than the stops.
    """

    times: tuple[float, ...]
    values: tuple[Any, ...]
    seconds: float | None
    speed: float | None
    repeat: bool
    ease: str | tuple[str, ...]
    _changes = True

    def __init__(
        self,
        *stops: Any,
        seconds: float | None = None,
        speed: float | None = None,
        repeat: bool = False,
        ease: str | Sequence[str] = "linear",
    ) -> None:
        kind = type(self).__name__
        eases = tuple(ease) if isinstance(ease, list | tuple) else (ease,)
        for each in eases:
            if not isinstance(each, str) or each not in EASES:
                raise ValueError(f"ease cannot be {each!r}{suggest(str(each), EASES)}")
        shape = eases if len(set(eases)) > 1 else (*eases, "linear")[0]
        if seconds is not None and speed is not None:
            raise ValueError(f"a {kind} spans seconds or speed, not both")
        spans = {"seconds": seconds, "speed": speed}
        for name, span in spans.items():
            if span is not None:
                spans[name] = Domain(float, low=_SHORTEST).number(span, name)
        if len(stops) == 1 and isinstance(stops[0], Mapping):
            share = Domain(float, 0, 1, "a share of the life, or of `seconds`")
            placed = {share.check(time, "a stop's time"): stop for time, stop in stops[0].items()}
            times = tuple(sorted(placed))
            values = tuple(placed[time] for time in times)
        else:
            values = (
                tuple(stops[0])
                if len(stops) == 1 and isinstance(stops[0], list | np.ndarray)
                else stops
            )
            times = even_times(len(values), shape)
        is_plain = not any(values_within(values)) and not any(map(is_transparent, values))
        limit = MAX_STOPS if is_plain else MAX_VARYING_STOPS
        if not 1 <= len(values) <= limit:
            raise ValueError(f"a {kind} like this has 1 to {limit:,} stops, not {len(values):,}")
        if not isinstance(ease, str) and len(eases) != len(values) - 1:
            raise ValueError(
                f"a {kind} of {len(values)} stops takes one ease, or a list of "
                f"{len(values) - 1}, one for each segment, not of {len(eases)}"
            )
        vars(self).update(spans, times=times, values=values, repeat=bool(repeat), ease=shape)

    def __repr__(self) -> str:
        arguments = list(map(describe, self.values))
        if self.times != even_times(len(self.times), self.ease):
            pairs = (
                f"{describe(time)}: {text}"
                for time, text in zip(self.times, arguments, strict=True)
            )
            arguments = [f"{{{', '.join(pairs)}}}"]
        arguments += [f"{name}={describe(value)}" for name, value in curve_options(self).items()]
        return f"{type(self).__name__}({', '.join(arguments)})"

    def _repr_svg_(self) -> Any:
        return notebook().curve_svg(self)

    def __call__(self, t: float) -> Any:
        """The value at a share `t` of the span. The stops must be constants."""
        if any(values_within(self.values)):
            raise TypeError(f"{self!r} has no single value, as its stops vary")
        values = self._checked(Domain(infer_type(self)), "a stop").values
        t = t - floor(t) if self.repeat else t
        return _follow(t, self.times, _slopes(self.times), values, *self._easing)

    @property
    def _easing(self) -> tuple[str, list[float]]:
        """The ease as structure, and if the segments differ, three factors for each."""
        if isinstance(self.ease, str):
            return self.ease, []
        return _MIXED, [float(factor) for ease in self.ease for factor in _CUBICS[ease]]

    @property
    def _parts(self) -> tuple[Any, ...]:
        return self.values

    def _checked(self, domain: Domain, name: str) -> Self:
        twin = copy.copy(self)
        vars(twin)["values"] = tuple(domain.check(value, name) for value in self.values)
        return twin

    def _pack(self, domain: Domain) -> Packed:
        driver = "age" if self.seconds else "speed" if self.speed else "progress"
        ease, factors = self._easing
        style = driver, self.repeat, ease
        span, slopes, follows_life = (
            self.seconds or self.speed or 1,
            _slopes(self.times),
            driver == "progress",
        )
        clear = transparent_among(self.values)
        if len(self.values) < _SEARCH_FROM or clear or any(values_within(self.values)):
            parts = [domain.pack(value) for value in self.values]
            floats = [span, *self.times, *slopes, *factors]
            return pack(
                _read_stops, (*style, clear), floats=floats, parts=parts, follows_life=follows_life
            )
        cubics = [np.reshape([*factors, 0, 0, 0], (-1, 3))] if factors else []
        rows = np.column_stack([self.times, [*slopes, 0], self.values, *cubics]).astype(np.float32)
        detail = (*style, domain.type, *rows.shape)
        table = rows.reshape(-1)
        return pack(_read_table, detail, floats=[span], tables=(table,), follows_life=follows_life)


class Gradient(Curve):
    """A `Curve` of colours.

    A stop of "transparent" takes the colour of the stop on each side, so a fade keeps its hue.
    """

    def __init__(
        self,
        *stops: Any,
        seconds: float | None = None,
        speed: float | None = None,
        repeat: bool = False,
        ease: str | Sequence[str] = "linear",
    ) -> None:
        super().__init__(*stops, seconds=seconds, speed=speed, repeat=repeat, ease=ease)
        vars(self)["values"] = self._checked(Domain(Color), "a Gradient's stop").values


def curve_options(curve: Curve) -> dict[str, Any]:
    """The keywords that would make it again."""
    options = {name: getattr(curve, name) for name in CURVE_OPTIONS}
    return {name: value for name, value in options.items() if value != CURVE_OPTIONS[name]}


def even_times(count: int, ease: str | Sequence[str]) -> tuple[float, ...]:
    """Stepped stops each get an equal share, or the last would never be seen."""
    gaps = max(count if ease == "step" else count - 1, 1)
    return tuple(index / gaps for index in range(count))


def _slopes(times: Sequence[float]) -> list[float]:
    return [1 / max(end - start, 1e-9) for start, end in pairwise(times)]


def _between(t: float, segment: tuple[Any, ...], ease: str) -> Any:
    start, end, slope, a, b, *cubic = segment
    if ease == "step":
        return where(t >= end, b, a)
    share = minimum(1.0, maximum(0.0, (t - start) * slope))  # in this order, NaN gives 0
    if ease == _MIXED:
        eased = share * (cubic[0] + share * (cubic[1] + share * cubic[2]))
        return lerp(a, b, where(t >= end, 1.0, eased))
    return lerp(a, b, EASES[ease](share))


def _follow(
    t: float,
    times: Sequence[float],
    slopes: Sequence[float],
    values: Sequence[Any],
    ease: str,
    factors: Sequence[float],
) -> Any:
    if not slopes:
        return values[0]
    starts, ends = zip(*starmap(blendable, pairwise(values)), strict=True)
    cubics = [factors[power::3] for power in range(3) if factors]
    segment, *later = zip(times, times[1:], slopes, starts, ends, *cubics, strict=False)
    for candidate in later:
        segment = where(t >= candidate[0], candidate, segment)
    return _between(t, segment, ease)


def _position(reading: Reading) -> float:
    driver, repeat = reading.detail[:2]
    t: float = getattr(reading.subject, driver)
    if driver != "progress":
        t = t / reading.number(0)
    return t - floor(t) if repeat else t


def _read_stops(reading: Reading) -> Any:
    values = parts_with_transparent(reading, reading.detail[3])
    ease, stops = reading.detail[2], len(values)
    numbers = [reading.number(index) for index in range(1, 2 * stops)]
    factors = [reading.number(2 * stops + i) for i in range(3 * (stops - 1)) if ease == _MIXED]
    return _follow(_position(reading), numbers[:stops], numbers[stops:], values, ease, factors)


def _read_table(reading: Reading) -> Any:
    *_, ease, kind, stops, width = reading.detail
    cubic_at = width - 3 if ease == _MIXED else width

    def cell(stop: int, column: int) -> Any:
        return reading.source.read(reading.table, stop * width + column, "float")

    def value(stop: int) -> Any:
        return (
            cell(stop, 2) if kind is float else kind(*(cell(stop, c) for c in range(2, cubic_at)))
        )

    t, stop = _position(reading), 0
    for bit in reversed(range((stops - 2).bit_length())):
        ahead = stop + (1 << bit)
        stop = where((ahead < stops - 1) & (t >= cell(ahead, 0)), ahead, stop)
    segment = cell(stop, 0), cell(stop + 1, 0), cell(stop, 1), value(stop), value(stop + 1)
    cubic = [cell(stop, column) for column in range(cubic_at, width)]
    return _between(t, (*segment, *cubic), ease)
