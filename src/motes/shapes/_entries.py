"""Which things of a `Targets` a particle has just entered."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from motes.math import maximum, where
from motes.shapes._sweeps import LEAST_SKIN, NEVER, Hit, Path, leeway, negate
from motes.shapes._target_view import TargetView, Thing
from motes.vector import Vec2

T = TypeVar("T")


class Probe(NamedTuple):
    """A particle's move, in the things' coordinates."""

    start: Vec2
    end: Vec2
    radius: float
    last: Vec2  # where it was when it was last sensed
    last_radius: float  # negative if it never has been
    share: float  # of the step that it has lived through


class Entry(NamedTuple):
    """A particle's coming into a shape."""

    time: float  # the share of its move before that
    point: Vec2
    normal: Vec2
    key: int = 0  # the thing's


NO_ENTRY = Entry(NEVER, Vec2(), Vec2())


def entry_of(hit: Hit, start: Vec2, end: Vec2, lag: Vec2, radius: float) -> Entry:
    """The entry of a move that hit a shape, started in it, or ended within its leeway."""
    swept = hit.point - lag * (1 - hit.time) - hit.normal * radius
    point = where(hit.time < 0, start, where(hit.time < NEVER, swept, end - hit.normal * radius))
    return Entry(where(hit.time < NEVER, maximum(hit.time, 0.0), 1.0), point, hit.normal)


def fold_entries(view: TargetView, probe: Probe, note: Callable[[Entry, T], T], state: T) -> T:
    """Run `state = note(entry, state)` for each thing near; the time is NEVER unless it entered.

    Whether it was in a thing already is worked out again, from where both were. So a particle
    remembers nothing of the things, and may be in any number at once.
    """
    start, end, radius = probe.start, probe.end, probe.radius
    path = Path(start, end, radius, False, Vec2(), LEAST_SKIN)

    def visit(thing: Thing, state: T) -> T:
        box, lag = thing.box(), thing.carry(start) * probe.share
        hit = thing.sweep(path._replace(start=start + lag), box)
        is_in = thing.touches(end, radius + leeway(end), box)
        was_in = thing.touches(
            probe.last, probe.last_radius + leeway(probe.last), thing.former_box()
        )
        enters = (is_in | (hit.time < NEVER)) & negate(
            was_in & thing.is_known & (probe.last_radius >= 0)
        )
        entry = entry_of(hit, start, end, lag, radius)
        return note(entry._replace(time=where(enters, entry.time, NEVER), key=thing.key), state)

    return view.fold(*path.box(radius + leeway(end)), visit, state)


def all_entries(view: TargetView, probe: Probe) -> list[Entry]:
    """Outside a kernel, where they can be listed: the earliest first."""
    found: list[Entry] = []
    fold_entries(view, probe, lambda entry, _: found.append(entry), None)
    return sorted((entry for entry in found if entry.time < NEVER), key=lambda entry: entry.time)
