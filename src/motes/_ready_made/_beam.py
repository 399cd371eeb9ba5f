"""A beam between two things that move."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from motes.behaviors import Strand, Stretch
from motes.color import Color, ColorLike, as_color
from motes.images import Sprite
from motes.params import Curve, Domain, Gradient, PerCycle, Range, as_point, values_of
from motes.particles import MAX_SECONDS, Glow, Ribbon
from motes.simulation import Effect, Emitter, Followed, placement_of, set_followed, stretch_lines
from motes.vector import Vec2

_FLICKER = 0.06  # seconds that each line of particles lasts, before another takes its place
_JAGS = 20


class _Aim(Followed):
    """One thing to keep to, and another to point at, as far as which any `Strand` must reach."""

    def __init__(self, thing: Any, other: Any) -> None:
        super().__init__(_movable(thing), (0, 0))
        self._other = Followed(_movable(other), (0, 0))

    def lead(self, follower: Any) -> None:
        # This runs at each update and drawing, so it keeps to plain floats, and to real changes.
        (x, y), (to_x, to_y) = self.point(), self._other.point()
        scale_x, scale_y, origin_x, origin_y = placement_of(follower)
        across, down = (to_x - x) / scale_x, (to_y - y) / scale_y
        start = (x - origin_x) / scale_x, (y - origin_y) / scale_y
        heading, reach = math.degrees(math.atan2(down, across)), (math.hypot(across, down), 0.0)
        values = values_of(settings := follower.settings)
        if values["position"] != start:
            settings.position = start
        if values["heading"] != heading:
            settings.heading = heading
        for behavior in values["behaviors"]:
            if isinstance(behavior, Strand) and (before := behavior.to) != reach:
                # A step would do it too, but drawing lags a step behind, and a game may be paused.
                stretch_lines(follower, behavior.points, reach[0] - before[0])
                behavior.to = reach


def _movable(end: Any) -> Any | Callable[[], Vec2]:
    """A list or an array may be changed in place, and so is read again as a sprite is."""
    if isinstance(end, tuple | list | np.ndarray):
        return functools.partial(as_point, end, "a beam's end")
    return end


def beam(
    a: Any,
    b: Any,
    *,
    color: ColorLike = "#28a8ff",
    width: float = 12,
    jitter: float = 0,
    seconds: float | None = None,
    **params: Any,
) -> Effect:
    """An effect that joins `a` to `b` as they move, until it is stopped or `seconds` are up.

    Each end is a sprite, a point, or a function that returns a point. `jitter` is how many px it
    strays sideways, which makes it lightning. `params` are those of its emitter "beam"; it also
    has "flares" at its ends, and "sparks" at `b`.
    """
    hue, width = as_color(color, "color"), Domain(float, 0, 1e4).number(width, "width")
    jitter = Domain(float, 0, 1e4).number(jitter, "jitter")
    points, swell = (_JAGS if jitter else 2), Curve(0.85, 1.1, 0.85)
    common: dict[str, Any] = {"layer": params.get("layer", 0), "target": params.get("target")}
    if seconds is not None:
        common["duration"] = Domain(float, 0.001, MAX_SECONDS).number(seconds, "seconds")
    fading: Any = 1 if seconds is None else PerCycle(Curve({0: 1.25, 0.2: 1, 0.6: 0.9, 1: 0.1}))
    line: dict[str, Any] = common | {"lifetime": _FLICKER, "space": "local", "angle": 0}

    defaults: dict[str, Any] = line | {
        "name": "beam",
        "image": _cross_section(hue),
        "size": swell * fading * width,
        "burst": points,
        "minimum": points,
        "ribbon": Ribbon(points=points),
        "glow": Glow(4, 0.5, color=hue),
    }
    behaviors = [Strand(points=points, jitter=jitter), *params.pop("behaviors", ())]
    ray = Emitter(**defaults | params, behaviors=behaviors)
    flares = Emitter(
        name="flares",
        image="star",
        size=Range(2.6, 3.8) * fading * width,
        rotation=Range(0, 90),
        glow=Glow(1.5, 0.7, color=hue),
        burst=2,
        minimum=2,
        behaviors=[Strand(points=2)],
        **line,
    )
    sparks = Emitter(
        name="sparks",
        image="spark",
        rate=70,
        lifetime=Range(0.12, 0.32),
        angle=Range(-80, 80),
        speed=Range(90, 320),
        drag=3,
        size=Curve(10, 3),
        color=Gradient("white", hue, hue),
        behaviors=[Stretch(0.006)],
        **common,
    )
    for emitter, aim in ((ray, _Aim(a, b)), (flares, _Aim(a, b)), (sparks, _Aim(b, a))):
        aim.lead(emitter)
        set_followed(emitter, aim)
    return Effect(ray, sparks, flares)


@functools.lru_cache(maxsize=32)
def _cross_section(color: Color) -> Sprite:
    """A disc with a white core, which a tint could not give. Its darker rim shows by day."""
    across = (np.arange(32) + 0.5) / 16 - 1
    radius = np.sqrt(across**2 + across[:, None] ** 2)[..., None]
    core, body = ((edge - radius).clip(0, soft) / soft for edge, soft in ((0.56, 0.34), (1, 0.25)))
    pixels = np.array(color) + (255 - np.array(color)) * core * (1, 1, 1, 0)
    pixels[..., :3] *= 1 - (radius - 0.55).clip(0, 0.4) * 0.8
    pixels[..., 3:] *= body
    return Sprite(np.rint(pixels).astype(np.uint8)[None])
