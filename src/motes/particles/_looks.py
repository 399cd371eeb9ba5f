"""Flipbooks, trails, ribbons, glow and erosion: settings that add to how particles are drawn."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from motes.color import Color
from motes.images import Sprite, SpriteSource, as_sprite
from motes.params import (
    ColorValue,
    Curve,
    Declared,
    NumberValue,
    Param,
    Range,
    Value,
    built_in,
    derived,
    with_traits,
)
from motes.scene import PROFILE, STRETCHED, ErosionLook, GlowLook, RibbonLook, TrailLook

MAX_STRAND = 1 << 30


@built_in(group="Looks")
class Flipbook(Declared):
    """An `image` with several frames: a sheet cut into equal cells, or a list of images."""

    image: Param[Sprite, SpriteSource] = with_traits(
        Param(type=Sprite, description="The sheet, or a list of frames."),
        convert=as_sprite,
        affects="look",
    )
    columns: Param[int, int] = Param(1, type=int, min=1, max=8192, description="Cells across.")
    rows: Param[int, int] = Param(1, type=int, min=1, max=8192, description="Cells down.")
    frames: Param[int | None, int | None] = Param(
        None, type=int, min=1, max=65536, description="Use only the first so many cells."
    )
    play: Param[str, str] = Param(
        "life",
        choices=("life", "loop", "once", "random"),
        description="Spread the frames over each life, play them at `fps`, or pick one at birth.",
    )
    fps: Param[float, float] = Param(
        12, min=0.001, max=1000, unit="1/s", constant=True, description="For loop and once."
    )
    random_start: Param[bool, bool] = Param(
        False, description="Start each particle's loop on a frame of its own."
    )

    def _validate(self) -> None:
        sheet = self.image
        if self.columns > sheet.width or self.rows > sheet.height:
            raise ValueError(
                f"a {sheet.width}x{sheet.height} image is too small for "
                f"columns={self.columns} and rows={self.rows}"
            )
        cells = self.columns * self.rows * len(sheet.frames)
        if self.frames is not None and self.frames > cells:
            raise ValueError(f"frames is {self.frames}, but there are only {cells} cells")

    @property
    def _sprite(self) -> Sprite:
        return _cut(self.image, self.columns, self.rows, self.frames)

    def _frame_value(self) -> Value:
        count = len(self._sprite.frames)
        if self.play == "random":
            return Range(0, count)
        seconds = None if self.play == "life" else count / self.fps
        # Starting a hair in keeps rounding from showing a frame late; the last frame is held.
        stops = {0: 1e-3, 1 - 0.5 / count: count - 0.5 + 1e-3}
        curve = Curve(stops, seconds=seconds, repeat=self.play == "loop")
        return curve + Range(0, count) if self.random_start and self.play == "loop" else curve


@functools.lru_cache(maxsize=32)
def _cut(sheet: Sprite, columns: int, rows: int, frames: int | None) -> Sprite:
    """Pixels beyond the last whole cell are left out."""
    if (columns, rows, frames) == (1, 1, None):
        return sheet
    width, height = sheet.width // columns, sheet.height // rows
    cells = sheet.frames[:, : rows * height, : columns * width]
    cells = cells.reshape(-1, rows, height, columns, width, 4).swapaxes(2, 3)
    return Sprite(np.ascontiguousarray(cells.reshape(-1, height, width, 4)[:frames]))


def as_image(image: Any) -> Sprite | Flipbook:
    return image if isinstance(image, Flipbook) else as_sprite(image)


def sprite_of(image: Sprite | Flipbook) -> Sprite:
    """The frames that an `image` parameter shows."""
    return image._sprite if isinstance(image, Flipbook) else image


def _share(default: float, description: str, most: float = 1) -> Param[float, float]:
    param = Param(default, min=0, max=most, constant=True, description=description)
    return with_traits(param, affects="look")


def _look_param(default: Any, description: str, late: bool = False, **options: Any) -> Any:
    param = Param(default, description=description, **options)
    return with_traits(param, affects="look", late=late)


@built_in(group="Looks")
class Trail(Declared):
    """A streak along each particle's recent path, in its colour, that tapers and fades."""

    seconds: Param[float, float] = with_traits(
        Param(0.3, min=0, max=60, unit="s", constant=True, description="How far back it reaches."),
        affects="look",
    )
    segments: Param[int, int] = Param(
        8, type=int, min=1, max=32, description="Straight pieces; each lasts whole steps."
    )
    width: Param[float, float] = _share(1, "At the head, as a multiple of the size.", 16)
    end_width: Param[float, float] = _share(0, "At the tail, as a multiple of the head's.", 16)
    alpha: Param[float, float] = _share(1, "At the head, as a multiple of the particle's.")
    end_alpha: Param[float, float] = _share(0, "At the tail, as a multiple of the head's.")
    head: Param[bool, bool] = _look_param(True, "Draw the particle's sprite too.", late=True)
    linger: Param[bool, bool] = _look_param(
        False, "Outlive the particle, and shorten to where it died.", late=True
    )
    caps: Param[bool, bool] = _look_param(
        True, "Round off the ends. Without, one drawing's trail joins the next exactly.", late=True
    )

    @derived("linger")
    def _lingers(self) -> int:
        """As structure, so that kernels output the dead only if they must."""
        return int(self._values["linger"] is True)

    def _look(self, step: float) -> TrailLook:
        """Segments last whole steps, so a short trail uses fewer of them."""
        steps = self.seconds / step
        every = max(1, -int(-(steps - 1e-3) // self.segments))
        segments = min(max(1, round(steps / every)), self.segments)
        shares = self.width, self.end_width, self.alpha, self.end_alpha
        return TrailLook(segments, every, *shares, self._values["caps"] is not False)


@built_in(group="Looks")
class Glow(Declared):
    """A soft halo of light under each particle, in its colour."""

    size: Param[float, float] = _share(3, "As a multiple of the particle's size.", 64)
    alpha: Param[float, float] = _share(0.3, "As a multiple of the particle's alpha.")
    outline: Param[bool, bool] = _look_param(
        False, "Follow the sprite's outline; a size of about 1.5 suits it.", late=True
    )
    color: Param[Color | None, ColorValue | None] = _look_param(
        None, "Multiplies the particle's.", late=True, type=Color, constant=True
    )

    def _look(self, sprite: Sprite) -> GlowLook:
        outline, color, size = self._values["outline"], self._values["color"], self.size
        if outline is not True and not isinstance(color, Color):  # a subclass may own the names
            return GlowLook(size, self.alpha)
        from motes.particles._look_images import halo_of, tinted

        halo = as_sprite("glow")
        if outline:  # each size needs an image, so a size that pulses must come back to a few
            size = 1 + 2 ** (round(math.log2(max(size - 1, 0.05)) * 8) / 8)
            halo = halo_of(sprite, size)
        return GlowLook(size, self.alpha, halo if color is None else tinted(halo, color))


@built_in(group="Looks")
class Ribbon(Declared):
    """A strip through an emitter's particles in order of birth, with their sizes and colours."""

    fit: Param[str, str] = _look_param(
        "profile",
        "The image's middle column as the cross-section, with round ends; "
        "the image stretched from end to end; or the image repeated.",
        choices=("profile", "stretch", "tile"),
    )
    tile: Param[float, float] = _look_param(
        64, "The length of each repeat.", min=0.01, max=1e6, unit="px", constant=True
    )
    scroll: Param[float, float] = _look_param(
        0, "Repeats slide toward the newest end.", min=-1e6, max=1e6, unit="px/s", constant=True
    )
    points: Param[int | None, int | None] = _look_param(
        None, "Start another strip after every so many births.", type=int, min=2, max=1_000_000
    )
    gap: Param[float | None, float | None] = _look_param(
        None, "Break where two particles are further apart.", min=0, unit="px", constant=True
    )
    taper: Param[float, float] = _share(0, "Of its length, over which each end narrows.", 0.5)
    sprites: Param[bool, bool] = _look_param(False, "Draw each particle's sprite too.")

    def _look(self, step: float) -> RibbonLook:
        tile = {"profile": PROFILE, "stretch": STRETCHED, "tile": self.tile}[self.fit]
        gap = math.inf if self.gap is None else self.gap
        scroll = self.scroll * step / self.tile
        return RibbonLook(tile, scroll, self.points or MAX_STRAND, gap, self.taper)


@built_in(group="Looks")
class Erosion(Declared):
    """A sprite's dissolving: it is eaten away, while what is left keeps its opacity."""

    amount: Param[float, NumberValue] = Param(
        Curve(0, 1), min=0, max=1, description="How much has gone."
    )
    softness: Param[float, float] = _look_param(
        0.1, "The share of `amount` over which a texel fades.", min=0.001, max=1, constant=True
    )
    grain: Param[float, float] = _look_param(
        0.25, "The size of the holes, as a share of the width.", min=0.001, max=1, constant=True
    )
    noise: Param[float, float] = _share(0.5, "0 takes the faintest texels first; 1 is all holes.")
    map: Param[Sprite | None, SpriteSource | None] = with_traits(
        Param(
            None,
            type=Sprite,
            description="In place of those: an image whose dark or clear texels go first.",
        ),
        convert=as_sprite,
        affects="look",
    )
    solid: Param[bool, bool] = _look_param(
        False, "Make what is left opaque, which cuts a soft image into a crisp shape."
    )

    def _look(self, sprite: Sprite) -> tuple[Sprite, ErosionLook]:
        from motes.particles._look_images import erosion_images

        floor = None if self.solid else self.softness
        sprite, map = erosion_images(sprite, self.map, self.noise, self.grain, floor)
        return sprite, ErosionLook(map, self.softness)
