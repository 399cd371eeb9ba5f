"""When each emitter gives birth, as bars on a timeline, and what dragging them changes.

    delay   |====== duration ======|~~~ lifetime ~~~|
            begin    burst         end              last death

A time that varies is drawn at its middle, and is moved or stretched as a whole.
"""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple

from motes.behaviors import SubEmitter
from motes.editor.model._quantities import bounds, scaled, shifted, typical
from motes.editor.model._relevance import feeders_of, is_muted, is_only_fed
from motes.formats import Recipe
from motes.params import Frozen
from motes.particles import Burst

_MOST_REPEATS = 200  # of a burst, that are listed
_SHORTEST = 0.01  # seconds of a duration or a life that was dragged


class TrackGrip(NamedTuple):
    """A part of a track that can be dragged. A burst's `number` is None for the opening one."""

    part: Literal["whole", "begin", "end", "life", "burst"]
    time: float
    number: int | None = None


class Track(NamedTuple):
    """One emitter's first cycle, in seconds from the start of the effect."""

    begin: float
    end: float  # of its births; it may be infinite
    life: float  # the longest
    bursts: tuple[TrackGrip, ...] = ()
    repeats: tuple[float, ...] = ()
    has_bar: bool = False  # whether it lasts, rather than being only bursts
    period: float | None = None  # if it loops
    is_fed: bool = False  # its times are its parents', and only its life can be dragged

    @property
    def edges(self) -> list[TrackGrip]:
        edges = [TrackGrip("begin", self.begin), TrackGrip("end", self.end)]
        tail = [TrackGrip("life", self.end + self.life)] if self.end + self.life < math.inf else []
        return [*edges, *tail] if self.has_bar and not self.is_fed else tail


def _middle(value: Any) -> float:
    return math.inf if value is None else max(typical(value, float), 0.0)


def tracks_of(recipe: Recipe) -> dict[int, Track]:
    tracks: dict[int, Track] = {}

    def track_of(key: int) -> Track:
        if key not in tracks:
            tracks[key] = own = _scheduled(recipe.emitters[key])
            if is_only_fed(recipe, key):
                feeders = [each for each in feeders_of(recipe, key) if not is_muted(recipe, each)]
                spans = [_feeding(recipe, each, track_of(each[0])) for each in feeders]
                begin, end = zip(*spans or [(math.inf, math.inf)], strict=True)
                tracks[key] = Track(min(begin), max(end), own.life, has_bar=True, is_fed=True)
        return tracks[key]

    return {key: track_of(key) for key in recipe.emitters}


def _scheduled(node: Frozen) -> Track:
    begin, duration = _middle(node["delay"]), _middle(node["duration"])
    bursts = [TrackGrip("burst", begin)] if bounds(node["burst"])[1] else []
    repeats, last = [], begin
    for index, burst in enumerate(node["bursts"]):
        first, every = begin + burst["at"], burst["every"]
        bursts.append(TrackGrip("burst", first, index))
        times = math.inf if burst["times"] is None else burst["times"]
        last = max(last, first + every * (times - 1) if every else first)
        later = (
            first + every * k for k in range(1, int(min(times, _MOST_REPEATS)) if every else 0)
        )
        repeats += [time for time in later if time < begin + duration]
    flows = any(name in node.values for name in ("rate", "per_pixel", "minimum"))
    has_bar = flows or duration < math.inf
    end = begin + duration if has_bar else last
    if node["limit"] is not None and (slowest := bounds(node["rate"])[0]) > 0:
        end = min(end, begin + node["limit"] / slowest)
    lifetime = node["params"]["lifetime"]
    life = math.inf if lifetime is None else bounds(lifetime)[1]
    period = begin + duration if node["loop"] and 0 < begin + duration < math.inf else None
    return Track(begin, end, life, tuple(bursts), tuple(repeats), has_bar, period)


def _feeding(recipe: Recipe, address: tuple[Any, ...], parent: Track) -> tuple[float, float]:
    """When a behaviour may give birth."""
    link, end = recipe[address], math.inf if parent.period else parent.end
    on = link["on"] if issubclass(link.cls, SubEmitter) else "life"
    if on == "birth":
        return parent.begin, end
    lifetime = recipe[address[0], "params", "lifetime"]
    wait = max(bounds(lifetime)[0], 0) if on == "death" and lifetime is not None else 0
    return parent.begin + wait, end + parent.life


def dragged(recipe: Recipe, key: int, grip: TrackGrip, time: float) -> Recipe:
    """The recipe with a grip at another time, or as near to it as it can be."""
    node, track = recipe.emitters[key], tracks_of(recipe)[key]
    by = max(time - grip.time, -max(bounds(node["delay"])[0], 0))
    is_lone_burst = not track.has_bar and len(track.bursts) == 1 and grip.number is None
    if grip.part == "whole" or (grip.part == "burst" and is_lone_burst):
        node = node.with_value("delay", shifted(node["delay"], by))
    elif grip.part == "begin":
        if node["duration"] is not None:
            by = min(by, _middle(node["duration"]) - _SHORTEST)
            node = _lasting(node, _middle(node["duration"]) - by)
        node = node.with_value("delay", shifted(node["delay"], by))
    elif grip.part == "end":
        node = _lasting(node, time - track.begin)
    elif grip.part == "life":
        life = _stretched(node["params"]["lifetime"], track.life, time - track.end)
        return recipe.with_value((key, "params", "lifetime"), life)
    elif grip.number is not None:
        return recipe.with_value((key, "bursts", grip.number, "at"), _within_cycle(node, time))
    elif at := _within_cycle(node, time):  # the opening burst becomes a timed one
        node = _with_burst(node.with_value("burst", 0), node["burst"], at)
    return recipe.with_value((key,), node)


def _stretched(value: Any, now: float, wanted: float) -> Any:
    wanted = max(round(wanted, 4), _SHORTEST)
    return scaled(value, wanted / now) if 0 < now < math.inf else wanted


def _lasting(node: Frozen, seconds: float) -> Frozen:
    return node.with_value(
        "duration", _stretched(node["duration"], _middle(node["duration"]), seconds)
    )


def _within_cycle(node: Frozen, time: float) -> float:
    return round(min(max(time - _middle(node["delay"]), 0), _middle(node["duration"])), 4)


def _with_burst(node: Frozen, count: Any, at: float) -> Frozen:
    burst = Frozen(Burst).with_value("count", count).with_value("at", at)
    return node.with_value("bursts", (*node["bursts"], burst))


def with_burst_added(recipe: Recipe, key: int, time: float) -> Recipe:
    """It is as large as the emitter's last."""
    node = recipe.emitters[key]
    count = node["bursts"][-1]["count"] if node["bursts"] else node.values.get("burst", 10)
    return recipe.with_value((key,), _with_burst(node, count, _within_cycle(node, time)))


def with_burst_removed(recipe: Recipe, key: int, index: int | None) -> Recipe:
    if index is None:
        return recipe.with_value((key, "burst"), 0)
    bursts = recipe[key, "bursts"]
    return recipe.with_value((key, "bursts"), (*bursts[:index], *bursts[index + 1 :]))
