"""Edits to a curve's stops and eases, and the ready-made shapes and gradients."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from motes.color import Color
from motes.editor.model._quantities import Slot, bounds, snapped, typical, with_stops
from motes.params import Curve, Gradient, curve_options

SHAPES = {
    "Flat": Curve(1, 1),
    "Fall": Curve(1, 0),
    "Rise": Curve(0, 1),
    "Drop fast": Curve(1, 0, ease="out_cubic"),
    "Grow fast": Curve(0, 1, ease="out_cubic"),
    "Hold, then fall": Curve({0: 1, 0.6: 1, 1: 0}, ease=["linear", "in"]),
    "Swell": Curve(0, 1, 0, ease=["out", "in"]),
    "Pop": Curve({0: 0, 0.15: 1, 1: 0}, ease=["out_cubic", "in"]),
    "Flash": Curve({0: 0, 0.1: 1, 1: 0}, ease=["linear", "out_cubic"]),
    "Overshoot": Curve({0: 0, 0.2: 1, 0.4: 0.7, 1: 0.7}, ease=["out", "smooth", "linear"]),
    "Flicker": Curve(1, 0.3, 0.9, 0.2, 0.6, 0.1, 0.3, 0, ease="smooth"),
}
"""From 0 to 1."""

GRADIENTS = {
    "Fire": Gradient({0: "#fffbe0", 0.25: "#ffc845", 0.6: "#f4561c", 1: "#6e1414"}),
    "Ember": Gradient({0: "#ffe9a8", 0.3: "#ff8a2a", 1: "#3a2a2a"}),
    "Ice": Gradient({0: "#ffffff", 0.35: "#9be8ff", 1: "#2a5fe0"}),
    "Magic": Gradient({0: "#ffffff", 0.3: "#ff8ef2", 1: "#5326d6"}),
    "Poison": Gradient({0: "#f4ffc2", 0.35: "#8fe63a", 1: "#14603c"}),
    "Gold": Gradient({0: "#ffffff", 0.3: "#ffe066", 1: "#c47a12"}),
    "Blood": Gradient("#e8323c", "#5c0a14"),
    "Smoke": Gradient("#b9bcc4", "#3b3e47"),
    "Rainbow": Gradient("#ff4b4b", "#ffc83d", "#5fe05a", "#3cc8ff", "#9a5cff"),
}


def ready_made(kind: type[Any]) -> Mapping[str, Curve]:
    return SHAPES if kind is float else GRADIENTS if kind is Color else {}


def eases_of(curve: Curve) -> list[str]:
    """One for each segment."""
    return [curve.ease] * (len(curve.times) - 1) if isinstance(curve.ease, str) else [*curve.ease]


def stops_of(curve: Curve) -> dict[float, Any]:
    return dict(zip(curve.times, curve.values, strict=True))


def segment_of(curve: Curve, stop: int) -> int:
    """The segment that leaves a stop, or that arrives at the last. -1 if there is none."""
    return min(stop, len(curve.times) - 2)


def with_ease(curve: Curve, segment: int, ease: str) -> Curve:
    eases = eases_of(curve)
    if not eases:
        return with_stops(curve, ease=ease)
    eases[segment] = ease
    return with_stops(curve, ease=eases)


def with_stop_added(curve: Curve, time: float, value: Any) -> tuple[Curve, int]:
    """Also gives its index. Both halves of the segment that it splits keep that one's ease."""
    stops, eases = stops_of(curve) | {time: value}, eases_of(curve)
    index = sorted(stops).index(time)
    if isinstance(curve.ease, str):
        return with_stops(curve, stops), index
    split = min(max(index - 1, 0), len(eases) - 1)
    return with_stops(curve, stops, ease=[*eases[: split + 1], *eases[split:]]), index


def with_stop_removed(curve: Curve, index: int) -> tuple[Curve, int]:
    """Also gives the stop to select instead."""
    stops, eases = stops_of(curve), eases_of(curve)
    del stops[curve.times[index]]
    if isinstance(curve.ease, str):
        return with_stops(curve, stops), max(index - 1, 0)
    del eases[segment_of(curve, index)]
    return with_stops(curve, stops, ease=eases), max(index - 1, 0)


def with_stop_moved(curve: Curve, index: int, time: float, value: Any) -> tuple[Curve, int]:
    """Also gives the stop's new index. One that lands on another's time keeps its own."""
    stops = dict(zip(curve.times, curve.values, strict=True))
    del stops[curve.times[index]]
    time = curve.times[index] if time in stops else time
    moved = with_stops(curve, stops | {time: value})
    return moved, moved.times.index(time)


def flattened(curve: Curve, kind: type[Any], share: float = 0.5) -> Curve:
    """A curve of constants, which can be called, to draw for one whose stops may vary."""
    stops = {t: typical(v, kind, share) for t, v in zip(curve.times, curve.values, strict=True)}
    return Curve(stops, ease=curve.ease)


def reversed_curve(curve: Curve) -> Curve:
    opposite = {"in": "out", "out": "in", "in_cubic": "out_cubic", "out_cubic": "in_cubic"}
    eases = [opposite.get(ease, ease) for ease in reversed(eases_of(curve))]
    stops = {round(1 - time, 12): value for time, value in stops_of(curve).items()}
    return with_stops(curve, stops, ease=eases or curve.ease)


def shaped(curve: Curve, shape: Curve, slot: Slot) -> Curve:
    """A ready-made shape or gradient, over the same span. A shape keeps the curve's peak."""
    stops = stops_of(shape)
    if slot.type is float:
        peak = max(bounds(curve), key=abs) or slot.slider_span()[1] / 2
        scaled = {t: peak if v == 1 else snapped(v * peak, abs(peak)) for t, v in stops.items()}
        stops = {time: slot.limited(value) for time, value in scaled.items()}
    options: dict[str, Any] = curve_options(curve) | {"ease": shape.ease}
    return type(shape)(stops, **options)
