"""Contacts and deaths, as game code hears of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes import shapes
from motes._spelling import suggest
from motes.color import Color
from motes.compiler import STORED_AS
from motes.particles._columns import Columns
from motes.particles._contact import REPORT, reported_fields
from motes.scene import Placement
from motes.vector import Vec2

_BUILT_IN = ("id", "age", "x", "y", "vx", "vy", "lifetime", "size", "rotation", "alpha", "color")
_UNPLACED = Placement()
_OWN = ("id", "point", "normal", "speed", "velocity", "target")
_POINT, _SPEED, _TARGET, _VELOCITY = (REPORT[name] for name in ("point_x", "speed", "target", "vx"))


class Reports(NamedTuple):
    """What one run of a kernel reported of one emitter, on one channel."""

    words: NDArray[np.int32]
    columns: Columns
    targets: list[Any] | None  # the thing that each names, or None if none does


def reports_of(
    words: NDArray[np.int32], columns: Columns, placement: Placement, pool: shapes.TargetPool
) -> Reports:
    """Look the things up now, as their keys only hold until the next step."""
    keys = words[:, _TARGET].tolist()
    if min(keys) < 0:
        parts = [_crowd(row, columns, placement, pool) for row in words]
        words = np.concatenate(parts)
        keys = words[:, _TARGET].tolist()
    return Reports(words, columns, pool.things_at(keys) if any(keys) else None)


def _crowd(
    report: NDArray[np.int32], columns: Columns, placement: Placement, pool: shapes.TargetPool
) -> NDArray[np.int32]:
    """A report for each of the things that one stands for."""
    if report[_TARGET] >= 0:
        return report[None]
    at = len(REPORT) + sum(len(field.columns) for field in reported_fields(columns).values())
    x0, y0, x1, y1, radius, x, y, *rest = report.view(np.float32)[at : at + 9].tolist()
    probe = shapes.Probe(Vec2(x0, y0), Vec2(x1, y1), radius, Vec2(x, y), *rest)
    entries = pool.entries(-int(report[_TARGET]), probe)
    reports = np.tile(report, (len(entries), 1))
    scale, offset = Vec2(*placement[:2]), Vec2(*placement[2:])
    velocity = Vec2(*report.view(np.float32)[_VELOCITY : _VELOCITY + 2].tolist())
    for row, entry in zip(reports, entries, strict=True):
        normal = entry.normal * np.sign(scale).tolist()
        speed = max(-velocity.dot(normal), 0)
        row.view(np.float32)[_POINT:_TARGET] = *((entry.point - offset) / scale), *normal, speed
        row[_TARGET] = entry.key
    return reports


class ReportedParticles:
    """The particles that some `Events` are about, as they then were: an array for each value."""

    def __init__(self, reports: Reports, placement: Placement) -> None:
        self._reports, self._placement = reports, placement

    def __len__(self) -> int:
        return len(self._reports.words)

    def __dir__(self) -> list[str]:
        return list(dict.fromkeys([*_BUILT_IN, *reported_fields(self._reports.columns)]))

    def __repr__(self) -> str:
        return f"<{len(self)} particles: {', '.join(self.__dir__())}>"

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        words, at = self._reports.words, len(REPORT)
        for known, field in reported_fields(self._reports.columns).items():
            if known == name:
                size = len(field.columns)
                array = words[:, at : at + size] if size > 1 else words[:, at]
                kind = bool if field.type == "bool" else STORED_AS[field.type]
                return field.shown(array.view(STORED_AS[field.type]).astype(kind))
            at += len(field.columns)
        if name not in _BUILT_IN:
            raise AttributeError(
                f"events have no {name!r}{suggest(name, [*_OWN, *self.__dir__()])}"
            )
        return _built_in(self, name)


def _built_in(particles: ReportedParticles, name: str) -> NDArray[Any]:
    """In the world's coordinates."""
    column = particles._reports.words[:, REPORT[name]].copy()
    if name in ("id", "color"):
        return column if name == "id" else column.astype("<i4").view(np.uint8).reshape(-1, 4)
    across, down, x, y = particles._placement
    factors = {"x": across, "y": down, "vx": across, "vy": down}
    factors |= {"size": abs(across), "rotation": down / across}
    values: NDArray[np.float32] = column.view(np.float32) * factors.get(name, 1)
    return values + {"x": x, "y": y}.get(name, 0)


@dataclass(frozen=True, eq=False)
class Events:
    """One emitter's contacts or deaths in one step, as arrays with a row for each.

    For a contact, `normal` points to the side that the particle came from and `speed` is the
    speed of approach along it. For a death, `normal` and `target` are those of a contact in the
    same step, and `speed` is the particle's. It also has the particle's fields, such as `size` or
    your own `damage`. Looping over it gives an event at a time, with the same names.
    """

    id: NDArray[np.int32]
    point: NDArray[np.float32]
    normal: NDArray[np.float32]
    speed: NDArray[np.float32]

    @property
    def particles(self) -> ReportedParticles:
        """The particles' values, even a field that has the name of something else here."""
        if "_particles" not in vars(self):
            raise AttributeError("only the Events that motes makes know their particles")
        particles: ReportedParticles = vars(self)["_particles"]
        return particles

    @cached_property
    def target(self) -> NDArray[np.object_]:
        """The thing of a `Targets` that was met: the game's own object. Otherwise None."""
        return np.fromiter(_targets(self), object, len(self))

    @cached_property
    def velocity(self) -> NDArray[np.float32]:
        """The particle's, after any bounce."""
        return np.stack([_built_in(self.particles, name) for name in ("vx", "vy")], axis=1)

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_") or name == "particles":
            raise AttributeError(f"these Events have no {name!r}")
        array: NDArray[Any] = getattr(self.particles, name)
        return array

    def __len__(self) -> int:
        return len(self.id)

    def __iter__(self) -> Iterator[EventRow]:
        lists = _Lists(self)
        return map(EventRow, repeat(lists), range(len(self)))

    def __getitem__(self, row: int) -> EventRow:
        return EventRow(_Lists(self), range(len(self))[row])


def _targets(events: Events) -> list[Any]:
    return events.particles._reports.targets or [None] * len(events)


class _Lists(dict[str, list[Any]]):
    """The arrays of some `Events`, as lists of plain values, each made when it is first read."""

    def __init__(self, source: Events | ReportedParticles) -> None:
        self.source = source

    def __missing__(self, name: str) -> list[Any]:
        if name == "target" and isinstance(self.source, Events):  # no need of an array
            return self.setdefault(name, _targets(self.source))
        array = getattr(self.source, name)
        if isinstance(array, ReportedParticles):
            lists = _Lists(array)
            values: list[Any] = [EventRow(lists, row) for row in range(len(array))]
        elif array.ndim == 2:
            kind: Callable[..., Any] = Vec2 if array.shape[1] == 2 else Color
            values = [kind(*parts) for parts in array.tolist()]
        else:
            values = array.tolist()
        self[name] = values
        return values


class EventRow:
    """One row of an `Events`, with plain numbers, and a `Vec2` for each pair."""

    __slots__ = ("_lists", "_row")

    def __init__(self, lists: _Lists, row: int) -> None:
        self._lists, self._row = lists, row

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_":
            raise AttributeError(name)
        value = self._lists[name][self._row]
        # Getting here takes ten times as long as a property, so each name does it only once.
        setattr(EventRow, name, property(lambda row: row._lists[name][row._row]))
        return value

    def __repr__(self) -> str:
        source = self._lists.source
        names = _OWN if isinstance(source, Events) else source.__dir__()
        return f"<Event {' '.join(f'{name}={getattr(self, name)!r}' for name in names)}>"


def events_of(reports: Sequence[Reports], placement: Placement) -> list[Events]:
    """In the world's coordinates. There is one, unless the emitter's fields changed among them."""
    groups = groupby(reports, lambda each: each.columns)
    return [_events(_joined(list(group)), placement) for _, group in groups]


def _joined(reports: list[Reports]) -> Reports:
    if len(reports) == 1:
        return reports[0]
    width = min(each.words.shape[1] for each in reports)
    words = np.concatenate([each.words[:, :width] for each in reports])
    targets = [thing for each in reports for thing in each.targets or [None] * len(each.words)]
    return Reports(words, reports[0].columns, targets)


def _events(reports: Reports, placement: Placement) -> Events:
    floats = reports.words.view(np.float32)
    point, normal = floats[:, _POINT : _POINT + 2], floats[:, _POINT + 2 : _SPEED]
    speed = floats[:, _SPEED]
    if placement != _UNPLACED:
        scale, offset = np.array(placement, np.float32).reshape(2, 2)
        point, normal, speed = (
            point * scale + offset,
            normal * np.sign(scale),
            speed * abs(scale[0]),
        )
    events = Events(reports.words[:, 0], point, normal, speed)
    vars(events)["_particles"] = ReportedParticles(reports, placement)
    return events
