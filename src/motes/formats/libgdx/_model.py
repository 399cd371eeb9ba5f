"""libGDX's 2D emitters, in which every quantity is two draws and a timeline between them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from motes.behaviors import Displace, Drive, Fan
from motes.formats.common._errors import MAX_ENTRIES, EffectError, brief
from motes.formats.common._source import SourceFile
from motes.formats.common._textures import Textures, resized
from motes.formats.common._translating import (
    FRAME,
    Entries,
    as_count,
    between,
    in_whole_frames,
    note_unknown,
    scaled,
    through,
    tidy,
    within,
)
from motes.formats.libgdx._backlog import LONGEST_CYCLE, backlog_of
from motes.formats.libgdx._text import EmitterText, parse
from motes.images import Sprite, as_sprite
from motes.params import Gradient, Mix, PerCycle, Range, Value
from motes.particles import MAX_COUNT, Burst, Flipbook
from motes.shapes import Circle, Line, Rect, Shape
from motes.simulation import Effect, Emitter

_ARCS = {"both": Range(0, 360), "top": Range(-179, 0), "bottom": Range(0, 179)}


def sniff(content: bytes) -> bool:
    return b"- Delay -" in content[:4096]


def read(content: bytes, source: SourceFile) -> Effect:
    textures = Textures(source, ".atlas")
    emitters = [_GdxTranslator(text, source, textures).emitter() for text in parse(content)]
    return Effect(*emitters, y_up=True)


def _numbers(section: Entries, name: str) -> list[float]:
    count = section.number(f"{name}Count", None)
    if not 1 <= count <= MAX_ENTRIES:
        raise EffectError(f"{section.prefix}{name}Count must be from 1 to {MAX_ENTRIES:,}")
    return [section.number(f"{name}{index}", None) for index in range(int(count))]


def _times(section: Entries, points: float) -> list[float]:
    times = _numbers(section, "timeline")
    if len(times) > points:
        raise EffectError(f"{section.prefix}the timeline has more points than there are values")
    return np.maximum.accumulate(times).tolist()  # type: ignore[no-any-return]


def _after(skipped: float, times: list[float], stops: Any) -> tuple[list[float], Any]:
    """A timeline without its first part, and stretched to fill the rest."""
    if not skipped:
        return times, stops
    later = [skipped, *[time for time in times if time > skipped]]
    stops = np.interp(later, times, stops).tolist()
    return [(time - skipped) / (1 - skipped) for time in later], stops


@dataclass(frozen=True)
class _Scaled:
    """A libGDX quantity: a draw for its low, one for its high, and a timeline between them."""

    low: tuple[float, float] = (0, 0)
    high: tuple[float, float] = (0, 0)
    relative: bool = False
    times: tuple[float, ...] = (0,)
    shares: tuple[float, ...] = (1,)
    active: bool = False

    @classmethod
    def read(cls, section: Entries) -> _Scaled:
        section.ignore("independent")
        if not section.flag("active", True):
            section.ignore(*[name.removeprefix(section.prefix) for name in section.unread()])
            return cls()
        a, b, c, d = (section.number(n, None) for n in ("lowMin", "lowMax", "highMin", "highMax"))
        shares = _numbers(section, "scaling")
        times = _times(section, len(shares))
        relative = section.flag("relative", None)
        return cls((a, b), (c, d), relative, tuple(times), tuple(shares[: len(times)]), True)

    @property
    def changes(self) -> bool:
        """As libGDX judges it."""
        return len(self.times) > 1

    @property
    def means(self) -> list[float]:
        """At each of its times, for middling draws."""
        low, high = sum(self.low) / 2, sum(self.high) / 2
        return [low + (high if self.relative else high - low) * share for share in self.shares]

    @property
    def mean(self) -> float:
        return float(np.interp(np.linspace(0, 1, 33), self.times, self.means).mean())

    def value(self, unit: float = 1, skipped: float = 0) -> Any:
        """The plainest motes value that means the same."""
        low, high = (between(a * unit, b * unit) for a, b in (self.low, self.high))
        times, shares = _after(skipped, list(self.times), list(self.shares))
        if not isinstance(low, Value) and not isinstance(high, Value):
            span = high if self.relative else high - low
            return through(times, [tidy(low + span * share) for share in shares])
        share = through(times, [tidy(share) for share in shares])
        if self.relative or low == 0:
            rise = scaled(high, share)
            return rise if low == 0 else low if rise == 0 else low + rise
        if share in (0, 1):
            return high if share else low
        return Mix(low, high, within(share, 0, 1))


def _per_cycle(value: Any) -> Any:
    return PerCycle(value) if isinstance(value, Value) else value


class _GdxTranslator:
    """A translator of one libGDX emitter."""

    def __init__(self, text: EmitterText, source: SourceFile, textures: Textures) -> None:
        self.text, self.source, self.textures = text, source, textures
        self.options = text["Options"]
        self.behaviors: list[Any] = []
        self.life, offset = self.scaled("Life"), self.scaled("Life Offset")
        self.head_start = max(min(offset.mean, self.life.mean - 1), 0)
        self.skipped = self.head_start / max(self.life.mean, 1)
        """The share of its life that a newborn has already had."""
        if self.skipped and any(isinstance(v.value(), Value) for v in (self.life, offset)):
            self.note("a Life Offset that varies, or whose Life does, is taken at its mean")

    def note(self, message: str) -> None:
        self.source.note(f"in the emitter {brief(self.text.name)}, {message}")

    def scaled(self, title: str) -> _Scaled:
        scaled = _Scaled.read(self.text[title])
        overshoots = not all(-0.01 <= share <= 1.01 for share in scaled.shares)
        if overshoots and isinstance(scaled.value(), Mix):
            self.note(f"the timeline of {title} is kept between its low and its high")
        return scaled

    def over_life(self, scaled: _Scaled) -> Any:
        return scaled.value(skipped=self.skipped)

    def emitter(self) -> Emitter:
        settings = self.schedule() | self.look()
        shape, aimed = self.birthplace()
        settings |= {"shape": shape} | self.motion(aimed)
        settings["space"] = "local" if self.options.flag("attached") else "world"
        self.options.ignore("behind")  # a hint to the application
        unread = (name for section in self.text.sections.values() for name in section.unread())
        note_unknown(self.source, unread)
        return Emitter(name=self.text.name, behaviors=self.behaviors, **settings)

    def span(self, title: str) -> list[float]:
        section = self.text[title]
        default = None if section.flag("active", True) else 0
        ends = [max(section.number(name, default), 0) / 1000 for name in ("lowMin", "lowMax")]
        return ends if default is None else [0, 0]

    def schedule(self) -> dict[str, Any]:
        count = self.text["Count"]
        least = as_count(count.number("min", None), "Count min")
        most = as_count(count.number("max", None), "Count max")
        emission = self.scaled("Emission")
        whole = [(int(a), int(b)) for a, b in (emission.low, emission.high)]
        emission = replace(emission, low=whole[0], high=whole[1])
        rate = within(emission.value(), 0, MAX_COUNT)
        loops = self.options.flag("continuous") and bool(most) and (rate != 0 or least > 0)
        ends = self.span("Duration")
        if loops:
            duration = between(*[max(end, FRAME) for end in ends])
        else:
            duration = between(*[end and in_whole_frames(end) for end in ends])
        lifetime = within(self.life.value((1 - self.skipped) / 1000))
        if not self.text["Life"].flag("independent"):
            lifetime = _per_cycle(lifetime)
        elif isinstance(lifetime, Value) and self.life.changes:
            lifetime = self.independent_life()
        return {
            "delay": between(*self.span("Delay")),
            "duration": duration,
            "loop": loops,
            "rate": rate if most else 0,
            "burst": 0 if loops else min(most, 1),
            "bursts": self.catching_up(emission, duration, loops, most),
            "minimum": min(least, most) if duration != 0 else 0,
            "capacity": max(most, 1),
            "lifetime": lifetime,
        }

    def catching_up(self, emission: _Scaled, duration: Any, loops: bool, most: int) -> list[Burst]:
        """The bursts with which libGDX makes up for time at a low rate."""
        varies = isinstance(duration, Range)
        seconds, rates = (duration.lo + duration.hi) / 2 if varies else duration, emission.means
        if not (most and seconds and min(rates) < max(rates)):
            return []
        if seconds > LONGEST_CYCLE:
            if min(rates) < 1 / FRAME:
                self.note("time at a low Emission is not made up for, as the Duration is long")
            return []
        first = later = backlog_of(emission.times, rates, seconds)
        if loops and first.saved * rates[0] < 1:  # what is saved lasts into the next cycle
            later = backlog_of(emission.times, rates, seconds, first.saved)
        bursts = dict(later.bursts)
        if loops and first.saved * rates[0] >= 2:  # the next cycle pays as this one ends
            bursts[duration.lo if varies else seconds] = int(first.saved * rates[0])
        varies |= emission.low[0] != emission.low[1] or emission.high[0] != emission.high[1]
        if bursts and (varies or sum(later.bursts.values()) > sum(first.bursts.values()) + 2):
            self.note("time at a low Emission is made up for as in a usual cycle")
        # Rounded down, or one might fall after the cycle's end.
        return [Burst(min(n, most), math.floor(at * 1e4) / 1e4) for at, n in bursts.items()]

    def independent_life(self) -> Any:
        """Drawn for each particle, while its timeline still follows the emitter's cycle."""
        life, unit = self.life, (1 - self.skipped) / 1000
        low, high = (between(a * unit, b * unit) for a, b in (life.low, life.high))
        share = _per_cycle(within(through(life.times, life.shares), 0, 1))
        return within(low + high * share if life.relative else Mix(low, high, share))

    def look(self) -> dict[str, Any]:
        tint = self.text["Tint"]
        channels = np.clip(_numbers(tint, "colors"), 0, 1) * 255
        times = _times(tint, len(channels) // 3)
        cut = [_after(self.skipped, times, channels[c::3][: len(times)]) for c in range(3)]
        colors = [tuple(map(round, color)) for color in zip(*[c[1] for c in cut], strict=True)]
        opacity = replace(self.scaled("Transparency"), relative=False)
        height = self.scaled("Y Scale") if "y scale" in self.text.sections else _Scaled()
        return {
            "image": self.image(height.active),
            "blend": "add" if self.options.flag("additive") else "alpha",
            "size": self.length(self.scaled("X Scale")),
            "height": self.length(height) if height.active else None,
            "color": through(cut[0][0], colors, Gradient),
            "alpha": within(self.over_life(opacity), 0, 1),
        }

    def length(self, scaled: _Scaled) -> Any:
        if min(*scaled.low, *(scaled.low if scaled.relative else scaled.high)) < 0:
            self.note("a negative scale does not mirror the image")
        return within(scaled.value(-1 if scaled.mean < 0 else 1, self.skipped))

    def image(self, own_height: bool) -> Any:
        mode = self.options.text("spriteMode", "single").lower()
        premultiplied = self.options.flag("premultipliedAlpha")
        if mode not in ("single", "random", "animated"):
            raise EffectError(f"spriteMode must be single, random or animated, not {brief(mode)}")
        sprite = self.source.image
        self.textures.leave_unread(self.text.images)
        if sprite is None:
            names = self.text.images[: 1 if mode == "single" else None]
            found = self.textures.all(names) or [self.source.soft_dot()]
            frames = [frame or as_sprite("dot") for frame in found]
            if premultiplied:
                frames = [self.straightened(frame) for frame in frames]
            # Each image is scaled to the particle's size, whatever the others measure.
            width, height = max(f.width for f in frames), max(f.height for f in frames)
            fitted = {
                f: resized(f, width, height if own_height else round(f.height * width / f.width))
                for f in set(frames)
            }
            sprite = as_sprite([fitted[frame] for frame in frames])
        if mode == "animated" and isinstance(sprite, Sprite) and len(sprite.frames) > 1:
            return Flipbook(sprite)
        return sprite

    def straightened(self, sprite: Sprite) -> Sprite:
        color, alpha = np.split(sprite.frames.astype(np.int32), [3], axis=3)
        if (color > alpha + 2).any():
            if not isinstance(sprite.source, str):
                self.note("premultipliedAlpha is ignored, as the image is not premultiplied")
            return sprite
        color = np.minimum((color * 255 + alpha // 2) // np.maximum(alpha, 1), 255)
        return Sprite(np.concatenate([color, alpha], axis=3).astype(np.uint8))

    def birthplace(self) -> tuple[Shape | None, bool]:
        """The shape, and whether the place on it replaces the direction of travel."""
        section = self.text["Spawn Shape"]
        name, side = section.text("shape", None).lower(), section.text("side", "both").lower()
        edges = section.flag("edges") and name == "ellipse"
        if name not in ("point", "line", "square", "ellipse") or side not in _ARCS:
            raise EffectError(
                f"{section.prefix}there is no shape {brief(name)} with side {brief(side)}"
            )
        extent = tuple(_per_cycle(self.scaled(f"Spawn {n}").value()) for n in ("Width", "Height"))
        offset = tuple(between(*self.scaled(f"{axis} Offset").low) for axis in "XY")
        shape: Shape | None = None
        scale, aimed = (1, 1), False
        if name != "point" and extent != (0, 0) and not (name == "ellipse" and 0 in extent):
            fixed = not any(isinstance(length, Value) for length in extent)
            plain = fixed and (name != "ellipse" or extent[0] == extent[1])
            (width, height), scale = (extent, scale) if plain else ((1, 1), extent)
            if edges:
                # The place steers the launch, and the sprite only once it moves.
                aimed = self.scaled("Velocity").active and not self.scaled("Angle").changes
                fan = Fan(_ARCS[side], distance=width / 2, turn_launch=aimed, turn_sprite=False)
                self.behaviors.append(fan)
            elif name == "line":
                shape = Line((0, 0), (width, height))
            elif name == "square":
                shape = Rect(-abs(width) / 2, -abs(height) / 2, abs(width), abs(height))
            else:
                shape = Circle((0, 0), abs(width) / 2)
        if offset != (0, 0) or scale != (1, 1):
            self.behaviors.append(Displace(offset, scale))
        return shape, aimed

    def motion(self, aimed: bool) -> dict[str, Any]:
        titles = ("Velocity", "Angle", "Rotation", "Wind", "Gravity")
        velocity, angle, rotation, *drift = map(self.scaled, titles)
        aligned = self.options.flag("aligned") and (rotation.changes or not angle.changes)
        aligned &= velocity.active or (rotation.active and not (rotation.changes or angle.changes))
        speed, turn = self.over_life(velocity), self.over_life(rotation)
        heading = 0 if aimed else self.over_life(angle)
        wind = tuple(self.over_life(part) if velocity.active else 0 for part in drift)
        steady = not (velocity.changes or angle.changes or self.skipped)
        if steady and wind == (0, 0) and not aligned:
            return {"angle": heading, "speed": speed, "rotation": turn}
        head_start = tidy(self.head_start / 1000)
        self.behaviors.append(Drive(speed, heading, wind, turn if aligned else None, head_start))
        # Any launch speed serves to hand Drive the direction that Fan chose.
        return {"angle": 0, "speed": int(aimed), "rotation": 0 if aligned else turn}
