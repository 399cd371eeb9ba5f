"""The emitters of PixiJS particle-emitter."""

from __future__ import annotations

import math
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from motes.behaviors import AlignToVelocity, Displace, Drive, Fan, MaxSpeed, Weave
from motes.formats.common._errors import EffectError, brief
from motes.formats.common._source import SourceFile
from motes.formats.common._translating import (
    FRAME,
    Entries,
    as_count,
    between,
    note_unknown,
    parse_json,
    scaled,
    tidy,
    within,
)
from motes.formats.pixi import _images, _old
from motes.formats.pixi._expression import tabulate
from motes.formats.pixi._lists import ValueList, color_of, ease_of
from motes.params import MAX_OPTIONS, Choice, Curve, Mix, Range, Value
from motes.particles import Burst
from motes.shapes import Polyline, Rect
from motes.simulation import Effect, Emitter
from motes.vector import Vec2

_BLENDS = {"normal": "alpha", "add": "add", "multiply": "multiply", "screen": "screen"}
_MOVES = ("moveSpeed", "moveSpeedStatic", "moveAcceleration", "movePath")
_TYPES = (
    *[name + form for name in ("alpha", "color", "scale", "rotation") for form in ("", "Static")],
    *("noRotation", "blendMode", "spawnPoint", "spawnBurst", "spawnShape"),
    *_MOVES,
    *_images.TYPES,
)
_MAX_SEGMENTS = 4 * MAX_OPTIONS
_SHORTEST_WAVE = 1e-3
_LATE = 1e-4  # in PixiJS, what is due just as a frame ends mostly falls in the next


def sniff(content: bytes) -> bool:
    return content.startswith(b"{")


def read(content: bytes, source: SourceFile) -> Effect:
    data = parse_json(content)
    if not isinstance(data, dict) or "lifetime" not in Entries(data):
        sheet = isinstance(data, dict) and "frames" in data
        cause = "it is a sprite sheet" if sheet else "there is no lifetime or particleLifespan"
        raise EffectError(f"not a PixiJS or Particle Designer effect: {cause}")
    return Effect(_PixiTranslator(Entries(data), source).emitter())


class _PixiTranslator:
    """A translator of one PixiJS emitter."""

    def __init__(self, top: Entries, source: SourceFile) -> None:
        self.top, self.source = top, source
        self.configs = self.behavior_configs() if "behaviors" in top else _old.upgraded(top)
        self.ease = ease_of(top, source)
        self.lives = [top.inner("lifetime").number(end, None) for end in ("min", "max")]
        self.per_wave = max(as_count(top.number("particlesPerWave"), "particlesPerWave"), 1)
        self.settings: dict[str, Any] = {}
        self.behaviors: list[Any] = []

    def behavior_configs(self) -> dict[str, Entries]:
        configs = {}
        for behavior in self.top.each("behaviors") if self.top.get("behaviors") else ():
            name = behavior.text("type", None)
            if name not in _TYPES:
                behavior.ignore("config")
                self.source.note(f"the unknown behavior {brief(name)} is skipped")
                continue
            if name in configs:
                self.source.note(f"of several {name} behaviors, only the last is used")
            configs[name] = Entries(behavior.get("config") or {}, f"{name}.")
        return configs

    def config(self, *names: str) -> tuple[str, Entries]:
        """The last of some behaviours that do the same job; a blank name if there is none."""
        *others, name = ["", *[name for name in self.configs if name in names]]
        for other in others[1:]:
            self.source.note(f"{other} is ignored, in favour of {name}")
            del self.configs[other]
        return name, self.configs.get(name, Entries({}))

    def emitter(self) -> Emitter:
        self.schedule()
        self.look()
        self.motion()
        # `pos` is a spot on the editor's canvas; a game says when an effect runs by playing it.
        self.top.ignore("pos", "emit", "autoUpdate", *_old.KEYS)
        parts = self.top, *self.configs.values()
        note_unknown(self.source, [name for part in parts for name in part.unread()])
        return Emitter(name=self.source.path.stem, behaviors=self.behaviors, **self.settings)

    def schedule(self) -> None:
        top, settings = self.top, self.settings
        interval = top.number("frequency") if top.number("frequency") > 0 else 1
        most = as_count(math.ceil(top.number("maxParticles")), "maxParticles") or 1000
        waves = _waves(top.number("emitterLifetime"), interval)
        if waves == 0:
            self.source.note("nothing is emitted, as emitterLifetime is not above frequency")
        elif self.per_wave > 1 and interval >= _SHORTEST_WAVE:
            settings["bursts"] = [Burst(self.per_wave, every=interval, times=waves)]
        else:
            settings["burst"] = self.per_wave
            settings["rate"] = min(self.per_wave / interval, most / FRAME)
            settings["duration"] = waves and tidy((waves - 0.5) * interval)
        lifetime, chance = within(between(*self.lives)), top.number("spawnChance")
        if not isinstance(lifetime, Value) and _dies_on_time(lifetime):
            lifetime = tidy(lifetime - 2 * _LATE)
        if 0 < chance < 1:
            lifetime = Choice(lifetime, 0, weights=[chance, tidy(1 - chance)])
        order = "newest_first" if top.flag("addAtBack") else "oldest_first"
        settings |= {"lifetime": lifetime, "capacity": most, "order": order, "delay": _LATE}

    def values(self, config: Entries, name: str) -> ValueList:
        return ValueList(config.inner(name), self.ease, self.source, colors=name == "color")

    def look(self) -> None:
        settings = self.settings
        self.config(*_images.TYPES)
        images = _images.PixiImages(self.configs, self.source)
        settings |= images.settings
        self.behaviors += images.behaviors
        name, config = self.config("scale", "scaleStatic")
        if name == "scale":
            size = self.values(config, "scale").curve(images.width)
            size = scaled(size, between(config.number("minMult", 1), 1))
        else:
            size = between(*[config.number(end, 1) * images.width for end in ("min", "max")])
        settings["size"] = within(size)
        if settings["size"] != size:
            self.source.note("a negative scale hides the image, rather than mirroring it")
        name, config = self.config("alpha", "alphaStatic")
        if name == "alpha":
            settings["alpha"] = within(self.values(config, "alpha").curve(), 0, 1)
        else:
            settings["alpha"] = within(config.number("alpha", 1), 0, 1)
        name, config = self.config("color", "colorStatic")
        if name == "color":
            settings["color"] = self.values(config, "color").curve()
        elif name:
            settings["color"] = color_of(config, "color")
        blend = self.config("blendMode")[1].text("blendMode", "normal").lower()
        settings["blend"] = _BLENDS.get(blend.removesuffix("_npm"), "alpha")
        if blend.removesuffix("_npm") not in _BLENDS:
            self.source.note(f"the blendMode {brief(blend)} is drawn as normal")

    def motion(self) -> None:
        """The launch goes the way that the sprite points at birth."""
        settings = self.settings
        fixed, held = self.config("noRotation")
        name, move = self.config(*_MOVES)
        faces_velocity = name == "moveAcceleration" and move.flag("rotate")
        self.birthplace(turn_sprite=not fixed)
        limits = {"rotation": ("minStart", "maxStart"), "rotationStatic": ("min", "max")}
        given = [kind for kind in limits if kind in self.configs]
        starts = [between(*map(self.configs[kind].number, limits[kind])) for kind in given]
        start = sum(starts[1:], starts[0]) if starts else 0
        settings["angle"] = start
        settings["rotation"] = held.number("rotation") if fixed else start
        if name and isinstance(start, Value) and not (fixed or faces_velocity):
            settings["angle"] = settings["rotation"] = 0
            self.behaviors.append(Fan(start))
        self.spin()
        if name in ("moveSpeed", "movePath"):
            self.move_by_list(name, move)
        elif name == "moveSpeedStatic":
            settings["speed"] = between(move.number("min"), move.number("max"))
        elif name:
            settings["speed"] = between(move.number("minStart"), move.number("maxStart"))
            settings["gravity"] = _point(move.inner("accel"))
            if move.number("maxSpeed") > 0:
                self.behaviors.append(MaxSpeed(move.number("maxSpeed")))
            if faces_velocity:
                self.behaviors.append(AlignToVelocity())

    def spin(self) -> None:
        config = self.config("rotation")[1]
        spin = between(config.number("minSpeed"), config.number("maxSpeed"))
        if gain := config.number("accel"):
            longest = max(*self.lives, FRAME)
            lag = gain * FRAME / 2  # a curve is read at the end of a step, not in its middle
            spin += Curve(tidy(-lag), tidy(gain * longest - lag), seconds=longest)
        self.settings["spin"] = spin

    def move_by_list(self, name: str, config: Entries) -> None:
        speeds, least = self.values(config, "speed"), config.number("minMult", 1)
        if name == "moveSpeed":
            speeds.halt_at_zero()
        speed = scaled(speeds.curve(), between(least, 1))
        first, slowest, fastest = speeds.values[0, 0], speeds.values.min(), speeds.values.max()
        if name == "movePath":  # before Drive, which may start at rest and so hide the heading
            reach = np.outer([0, slowest, fastest], [least, 1]) * max(*self.lives, 0)
            self.weave(config.text("path", None), math.floor(reach.min()), math.ceil(reach.max()))
        if slowest == fastest and (name == "moveSpeed" or first > 0):
            self.settings["speed"] = speed
        else:
            self.settings["speed"] = abs(tidy(first)) or 1  # only its direction counts
            self.behaviors.append(Drive(speed))

    def weave(self, path: str, start: int, end: int) -> None:
        offsets = tabulate(path, np.linspace(start, end, min(max(2 * (end - start), 256), 16384)))
        sound = np.abs(offsets) < 1e9
        if not sound.all():
            self.source.note(f"the path {brief(path)} is taken as 0 where it has no finite value")
        if "random" in path:
            self.source.note("random() in a path is taken as 0.5")
        self.behaviors.append(Weave(np.where(sound, offsets, 0), end, start))

    def birthplace(self, turn_sprite: bool) -> None:
        name, config = self.config("spawnPoint", "spawnBurst", "spawnShape")
        if name == "spawnBurst":
            start, spacing = config.number("start"), config.number("spacing")
            angle, count = (start, self.per_wave) if spacing else (Range(0, 360), 1)
            distance = config.number("distance")
            self.behaviors.append(Fan(angle, spacing, count, distance, turn_sprite=turn_sprite))
        if name != "spawnShape":
            return
        shape = config.text("type", None).lower()
        if shape == "rect":
            x, y, w, h = (config.inner("data").number(key) for key in "xywh")
            self.settings["shape"] = Rect(min(x, x + w), min(y, y + h), abs(w), abs(h))
        elif shape in ("torus", "circle"):
            data = config.inner("data")
            distance = between(data.number("innerRadius"), data.number("radius"))
            turns = data.flag("affectRotation")
            if turns or distance != 0:
                fan_out = Fan(Range(0, 360), 0, 1, distance, turns, turns and turn_sprite)
                self.behaviors.append(fan_out)
            if center := _point(data):
                self.behaviors.append(Displace(center))
        elif shape == "polygonalchain":
            self.chains(config.items("data") if config.get("data") else [])
        else:
            config.ignore("data")
            self.source.note(f"the unknown spawn shape {brief(shape)} is taken as a point")

    def chains(self, data: list[Any]) -> None:
        lists = data if all(isinstance(chain, list) for chain in data) else [data]
        chains = [
            [_point(Entries(point, "a chain's point.")) for point in chain] for chain in lists
        ]
        segments = [(a, b) for chain in chains for a, b in pairwise(chain) if a.distance(b) > 1e-6]
        if len(chains) == 1 and segments:
            self.settings["shape"] = Polyline(chains[0])
        elif len(segments) > _MAX_SEGMENTS:
            raise EffectError(f"the chains have more segments than the limit of {_MAX_SEGMENTS:,}")
        elif segments:
            options = [(Mix(a, b, Range(0, 1)), tidy(a.distance(b))) for a, b in segments]
            self.behaviors.append(Displace(_weighted(options)))


def _point(entries: Entries) -> Vec2:
    return Vec2(entries.number("x"), entries.number("y"))


def _weighted(options: list[tuple[Any, float]]) -> Choice:
    if len(options) > MAX_OPTIONS:
        groups = [options[i : i + MAX_OPTIONS] for i in range(0, len(options), MAX_OPTIONS)]
        options = [(_weighted(group), sum(weight for _, weight in group)) for group in groups]
    values, weights = zip(*options, strict=True)
    return Choice(*values, weights=weights)


def _dies_on_time(life: float) -> bool:
    """Whether a life of whole frames ends with its last. The rounding of their sum decides."""
    frames = round(life / FRAME)
    if not 0 < frames <= 3600 or abs(frames * FRAME - life) > 1e-9:
        return False
    *_, age = accumulate([FRAME] * frames)
    return age > life


def _waves(seconds: float, interval: float) -> int | None:
    """PixiJS subtracts an interval before each wave, so rounding decides an exact multiple."""
    if seconds <= 0 or seconds / interval > 1e15:
        return None
    if seconds / interval > 100_000:
        return math.ceil(seconds / interval) - 1
    waves = 0
    while (seconds := seconds - interval) > 0:
        waves += 1
    return waves
