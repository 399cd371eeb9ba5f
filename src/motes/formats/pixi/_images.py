"""The texture and animation behaviours of a PixiJS file."""

from __future__ import annotations

from typing import Any

from motes.behaviors import FramesInTurn
from motes.formats.common._errors import MAX_FRAMES, check_limit
from motes.formats.common._source import SourceFile
from motes.formats.common._textures import Textures
from motes.formats.common._translating import Entries, through
from motes.images import Sprite, as_sprite
from motes.params import Choice, Curve
from motes.particles import Flipbook, sprite_of

TYPES = ("textureSingle", "textureRandom", "textureOrdered", "animatedSingle", "animatedRandom")
_USUAL_WIDTH = 44.0  # of the image that the PixiJS editor starts with, which scales are tuned to


class PixiImages:
    """The images of a PixiJS emitter.

    `settings` and `behaviors` are for the emitter; `width` is its size at a scale of 1.
    """

    def __init__(self, configs: dict[str, Entries], source: SourceFile) -> None:
        kind = next((name for name in reversed(configs) if name in TYPES), "textureRandom")
        config = configs.get(kind, Entries({}))
        self._names: list[str] = []
        frame = None
        if kind.startswith("animated"):
            anims = config.each("anims") if "anims" in config else [config.inner("anim")]
            frames = [self._animation(anim) for anim in anims]
            frame = Choice(frames) if len(frames) > 1 else frames[0]
        elif config.get("textures") or config.get("texture"):
            names = config.items("textures") if "textures" in config else [config.get("texture")]
            self._names = [Entries({"texture": n}, config.prefix).text("texture") for n in names]
        image: Sprite | Flipbook
        textures = Textures(source, ".json")
        if source.image is not None:
            textures.leave_unread(self._names)
            image, real = source.image, True
        else:
            if not self._names:
                source.soft_dot()
            found = textures.all(self._names)
            real = any(found)
            image = as_sprite([each or "dot" for each in found] if real else "dot")
        sprite = sprite_of(image)
        count = len(sprite.frames)
        self.width = sprite.natural_width if real else _USUAL_WIDTH
        self.settings: dict[str, Any] = {"image": image}
        if count > 1 and isinstance(image, Sprite):
            self.settings["frame"] = frame
        self.behaviors = [FramesInTurn(count)] if kind == "textureOrdered" and count > 1 else []

    def _animation(self, anim: Entries) -> Any:
        """The frame as a value. Animations share the images that they have in common."""
        starts, frames, total = [], [], 0
        for item in anim.items("textures"):
            entry = Entries(item if isinstance(item, dict) else {"texture": item}, anim.prefix)
            name = entry.text("texture", None)
            if name not in self._names:
                self._names.append(name)
            starts.append(total)
            frames.append(self._names.index(name))
            total += max(int(entry.number("count", 1)), 1)
            check_limit(max(total, len(self._names)), MAX_FRAMES, "frames")
        rate, loops = anim.number("framerate") or 60, anim.flag("loop")
        curve = through([start / total for start in starts], frames, ease="step")
        if rate < 0 or not isinstance(curve, Curve):
            return curve
        stops = {start / total: frame for start, frame in zip(starts, frames, strict=True)}
        return Curve(stops, seconds=total / rate, repeat=loops, ease="step")
