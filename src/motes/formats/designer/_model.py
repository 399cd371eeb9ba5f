"""Particle Designer's model, as Starling (pex) and Cocos2d (plist) run it."""

from __future__ import annotations

from typing import Any

from motes.behaviors import Fan, Orbit, RadialForce
from motes.formats.common._errors import EffectError
from motes.formats.common._source import BadImageError, SourceFile, opened_image
from motes.formats.common._textures import resized, unpacked
from motes.formats.common._translating import (
    FRAME,
    Entries,
    as_count,
    between,
    in_whole_frames,
    note_unknown,
    over_life,
    tidy,
    within,
)
from motes.images import FACTORS, Sprite, as_sprite
from motes.params import Gradient
from motes.shapes import Rect
from motes.simulation import Effect, Emitter

_GL_FACTORS = dict(zip((0, 1, *range(768, 776)), FACTORS, strict=True))
_STRAIGHT_BLENDS = {"src_alpha/one": "add", "src_alpha/one_minus_src_alpha": "alpha"}

_GRAVITY_MODE = (
    "speed speedVariance gravityx gravityy sourcePositionVariancex sourcePositionVariancey "
    "radialAcceleration radialAccelVariance tangentialAcceleration tangentialAccelVariance "
    "rotationIsDir"
)
_RADIUS_MODE = (
    "maxRadius maxRadiusVariance minRadius minRadiusVariance rotatePerSecond "
    "rotatePerSecondVariance"
)
# The editor's own state, and settings that the engines do not read either.
_WITHOUT_EFFECT = "sourcePositionx sourcePositiony absolutePosition blendAdditive configName"


def translate(entries: Entries, source: SourceFile, cocos: bool) -> Effect:
    if "maxParticles" not in entries:
        raise EffectError("not a particle effect: there is no maxParticles")
    reader = _DesignerTranslator(entries, source, cocos)
    mode = entries.number("emitterType")
    if mode not in (0, 1):
        raise EffectError(f"emitterType must be 0 (gravity) or 1 (radius), not {mode:g}")
    settings = reader.schedule() | reader.look()
    settings |= reader.radius_mode() if mode else reader.gravity_mode()
    settled = cocos or source.flip_y is not None
    if not settled and entries.number("yCoordFlipped") and reader.has_an_up(mode):
        source.note(
            "yCoordFlipped leaves the y axis ambiguous, and it is read as pointing down: pass "
            "flip_y=True if the effect is upside down, or flip_y=False if it is not"
        )
    if entries.number("positionType"):
        source.note('positionType is not read, as in Cocos2d-x; space = "local" is its equivalent')
    entries.ignore(*f"{_GRAVITY_MODE} {_RADIUS_MODE} {_WITHOUT_EFFECT} yCoordFlipped".split())
    note_unknown(source, entries.unread())
    return Effect(Emitter(name=source.path.stem, **settings), y_up=cocos)


class _DesignerTranslator:
    """A translator of Particle Designer's settings into an emitter's keywords."""

    def __init__(self, entries: Entries, source: SourceFile, cocos: bool) -> None:
        self.entries, self.source, self.cocos = entries, source, cocos
        self.number = entries.number
        self.life = max(self.number("particleLifespan"), 0 if cocos else 0.01)
        self.flip = -1 if cocos and self.number("yCoordFlipped", 1) < 0 else 1

    def varied(self, name: str, variance: str = "", times: float = 1, plus: float = 0) -> Any:
        middle, spread = self.number(name), self.number(variance or f"{name}Variance")
        return between((middle - spread) * times + plus, (middle + spread) * times + plus)

    def has_an_up(self, mode: float) -> bool:
        aimed = abs(self.number("angleVariance")) < 180 and bool(mode or self.number("speed"))
        return aimed or bool(not mode and self.number("gravityy"))

    def schedule(self) -> dict[str, Any]:
        most = as_count(self.number("maxParticles"), "maxParticles")
        spread = self.number("particleLifespanVariance")
        duration = self.number("duration", 0 if self.cocos else -1)
        settings: dict[str, Any] = {"capacity": max(most, 1)}
        if self.cocos:
            rate = self.number("emissionRate") or most / max(self.life, FRAME)
            settings["duration"] = None if duration == -1 else in_whole_frames(duration)
        else:
            rate, settings["burst"] = max(most - 1, 1) / self.life, min(most, 1)
            settings["duration"] = None if duration < 0 else duration
        settings["rate"] = tidy(min(max(rate, 0), most / FRAME))
        if self.cocos and duration != -1 and duration <= FRAME:  # one frame's births are a burst
            settings["burst"] = int(settings.pop("rate") * FRAME + 1e-3)
        return settings | {"lifetime": within(between(self.life - spread, self.life + spread))}

    def look(self) -> dict[str, Any]:
        start, end = self.varied("startParticleSize"), self.varied("finishParticleSize")
        keeps_size = self.cocos and self.number("finishParticleSize") == -1
        sign = -1 if self.cocos else 1  # both engines turn sprites clockwise
        turns = [self.varied(name, times=sign) for name in ("rotationStart", "rotationEnd")]
        image, premultiplied = self.image()
        return {
            "image": image,
            "blend": self.blend(premultiplied),
            "size": within(start) if keeps_size else over_life(within(start), within(end)),
            "rotation": over_life(*turns),
            "color": self.color(),
            "alpha": self.channel("Alpha", 1),
        }

    def ends(self, channel: str, most: float) -> list[Any]:
        names = ("startColor", "finishColor")
        return [self.varied(name + channel, f"{name}Variance{channel}", most) for name in names]

    def channel(self, name: str, most: float) -> Any:
        """Cocos2d clamps the two ends; Starling clamps only what it draws."""
        ends = self.ends(name, most)
        if self.cocos:
            return over_life(*[within(end, 0, most) for end in ends])
        return within(over_life(*ends), 0, most)

    def color(self) -> Any:
        names = ("Red", "Green", "Blue")
        channels = [self.ends(name, 255) for name in names]
        if all(isinstance(end, float) and 0 <= end <= 255 for ends in channels for end in ends):
            start, end = (tuple(map(round, color)) for color in zip(*channels, strict=True))
            return over_life(start, end, Gradient)
        return tuple(self.channel(name, 255) for name in names)

    def blend(self, premultiplied: bool) -> str:
        factors = []
        for name, usual in (("blendFuncSource", 1), ("blendFuncDestination", 771)):
            code = self.number(name, usual)
            if code == 776:  # saturate, which is zero over an opaque target
                code = 0
            if code not in _GL_FACTORS:
                raise EffectError(f"{name} is {code:g}, which is not an OpenGL blend factor")
            factors.append(_GL_FACTORS[int(code)])
        pair = "/".join(factors)
        if pair == "one/one_minus_src_alpha":  # the one pair for which the tint is premultiplied
            return "alpha"
        return pair if premultiplied else _STRAIGHT_BLENDS.get(pair, pair)

    def image(self) -> tuple[Any, bool]:
        """Also says whether the engine premultiplies it."""
        name, data = self.entries.text("textureFileName"), self.entries.text("textureImageData")
        path, trouble = self.source.find(name), "is missing" if name else ""
        if self.source.image is not None:
            return self.source.image, True
        for embedded in (False, True) if self.cocos else (True, False):
            try:
                if embedded and data:
                    with opened_image(unpacked(data), name) as image:
                        return self.fitted(as_sprite(image), image.mode)
                if not embedded and path:
                    with self.source.opening(path), opened_image(path, name) as image:
                        return self.fitted(self.source.sprite(path), image.mode)
            except BadImageError as error:
                trouble = str(error)
        return self.source.soft_dot(name, trouble), False

    def fitted(self, sprite: Sprite, mode: str) -> tuple[Sprite, bool]:
        """Cocos2d draws every texture square, and premultiplies all but the grey ones."""
        if not self.cocos:
            return sprite, True
        side = max(sprite.width, sprite.height)
        return resized(sprite, side, side), mode != "LA"

    def gravity_mode(self) -> dict[str, Any]:
        flip, behaviors = self.flip, list[Any]()
        across, down = (abs(tidy(self.number(f"sourcePositionVariance{axis}"))) for axis in "xy")
        settings = {
            "shape": Rect(-across, -down, 2 * across, 2 * down) if across or down else None,
            "angle": self.varied("angle"),
            "speed": self.varied("speed", times=flip),
            "gravity": [tidy(self.number(f"gravity{axis}") * flip) for axis in "xy"],
            "behaviors": behaviors,
        }
        if self.cocos and self.entries.flag("rotationIsDir"):
            behaviors.append(Fan(settings["angle"]))
            turn = self.varied("rotationStart") - self.varied("rotationEnd")
            settings |= {"angle": 0, "rotation": 0, "spin": turn / max(self.life, FRAME)}
            if turn != 0 and self.number("particleLifespanVariance"):
                self.source.note("with rotationIsDir, the spin is worked out for the mean life")
        radial = self.varied("radialAcceleration", "radialAccelVariance", flip)
        tangential = self.varied("tangentialAcceleration", "tangentialAccelVariance", flip)
        if radial != 0 or tangential != 0:
            behaviors.append(RadialForce(radial, tangential))
        return settings

    def radius_mode(self) -> dict[str, Any]:
        def varied(name: str, times: float = 1) -> Any:
            truncated = self.cocos and self.entries.text("configName")
            fraction = self.number(name) - int(self.number(name)) if truncated else 0
            return self.varied(name, times=times, plus=-fraction * times)

        start = varied("maxRadius")
        keeps_radius = self.cocos and self.number("minRadius") == -1
        orbit = Orbit(
            varied("rotatePerSecond", self.flip),
            start if keeps_radius else over_life(start, varied("minRadius")),
            self.varied("angle", times=self.flip, plus=180),  # the engines subtract the radius
            follow=not self.cocos,
        )
        return {"behaviors": [orbit]}
