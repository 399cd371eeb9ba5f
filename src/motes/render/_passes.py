"""Split a layer into passes (glow, ribbon, trails, sprites), and place them on a target."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from motes.images import BLENDS, Sprite, as_sprite
from motes.render._camera import Camera
from motes.render._roundness import is_round
from motes.scene import PROFILE, Carry, ErosionLook, Layer

Lanes: TypeAlias = Any
"""One float32 or int32 for each of many particles or pixels.

Code over `Lanes` is written once, in NumPy. Given arrays it computes; given the values of
`motes.lowlevel._ir` it writes the same arithmetic as vector machine code.
"""


def confine(value: Lanes, low: Lanes, high: Lanes) -> Lanes:
    """Keep `value` within bounds. Unlike `motes.math.clamp` it turns NaN into `low`.

    That makes whatever it returns safe to use as an index.
    """
    return np.fmin(np.fmax(value, low), high)


class View(NamedTuple):
    """The moment drawn, and the way from the world to the target's pixels."""

    lag: Lanes  # how far back from the newest state, in steps
    offset_x: Lanes
    offset_y: Lanes
    zoom_x: Lanes
    zoom_y: Lanes  # negative where y points up
    origin_y: Lanes  # the row at which the camera's offset appears


def view_of(y_up: bool, height: float, fraction: float, camera: Camera | None) -> View:
    """The view of a target `height` pixels high, whose rows count from its top."""
    (x, y), zoom = ((0.0, 0.0), 1.0) if camera is None else (camera.offset, camera.zoom)
    return View(1 - fraction, x, y, zoom, -zoom if y_up else zoom, height if y_up else 0)


class Style(NamedTuple):
    """The numbers that turn one layer's columns into one pass's shapes."""

    scale_x: Lanes  # these four are the layer's placement
    scale_y: Lanes
    shift_x: Lanes
    shift_y: Lanes
    aspect: Lanes  # the height of a particle that has none of its own, over its size
    frames: Lanes
    size: Lanes = 1  # a multiple of the particle's
    alpha: Lanes = 1  # likewise
    end_width: Lanes = 1  # these five are a trail's
    end_alpha: Lanes = 1
    segments: Lanes = 0
    every: Lanes = 1
    caps: Lanes = 1
    off_center_x: Lanes = 0  # from the particle to the quad's centre, in widths and heights
    off_center_y: Lanes = 0
    softness: Lanes = 0  # of erosion; with 0, erosion only fades
    tile: Lanes = PROFILE  # these five are a `RibbonLook`
    scroll: Lanes = 0
    points: Lanes = 1
    gap: Lanes = 0
    taper: Lanes = 0
    is_round: Lanes = 0  # 1 if turning it would change nothing, unless it is stretched


class Pass(NamedTuple):
    """All of a layer's particles, drawn once in one way."""

    sprite: Sprite
    blend: str
    smooth: bool
    newest_first: bool
    ribbons: bool  # whether it draws pieces of trails or of a ribbon, not quads
    style: Style
    spans: bool = False  # whether those pieces go from particle to particle
    erosion: ErosionLook | None = None

    @property
    def pivots(self) -> bool:
        return bool(self.style.off_center_x or self.style.off_center_y)

    @property
    def appearance(self) -> tuple[object, ...]:
        """Passes that agree in this can be painted as one."""
        return self.sprite, self.blend, self.smooth, self.ribbons, self.spans, self.erosion

    @property
    def fades_out(self) -> bool:
        """Whether zero alpha draws nothing, which a pair of blend factors does not promise."""
        return self.blend in BLENDS


def passes_of(layer: Layer) -> list[Pass]:
    """From back to front: all the halos, the ribbon, all the trails, then all the sprites."""
    sprite, blend, smooth, newest_first, trail, glow, pivot, ribbon, erosion, heads = layer.look
    style = Style(*layer.placement, sprite.height / sprite.width, len(sprite.frames))
    across, down = 0.5 - pivot[0], 0.5 - pivot[1]
    passes = []
    if ribbon is not None:
        style = style._replace(**ribbon._asdict())
    if glow is not None:
        light = glow.sprite or as_sprite("glow")
        halo = style._replace(frames=len(light.frames), size=glow.size, alpha=glow.alpha)
        if ribbon is not None:
            passes.append(Pass(light, "add", True, False, True, halo._replace(tile=PROFILE), True))
        if ribbon is None or heads:
            if glow.size and (across or down):
                halo = halo._replace(off_center_x=across / glow.size, off_center_y=down / glow.size)
            halo = halo._replace(is_round=is_round(light))
            passes.append(Pass(light, "add", True, newest_first, False, halo))
    eroded = style if erosion is None else style._replace(softness=erosion.softness)
    if ribbon is not None:
        passes.append(Pass(sprite, blend, True, False, True, eroded, True, erosion))
    if trail is not None:
        streak = style._replace(
            size=trail.width,
            alpha=trail.alpha,
            end_width=trail.end_width,
            end_alpha=trail.end_alpha,
            segments=trail.segments,
            every=trail.every,
            caps=trail.caps,
        )
        passes.append(Pass(sprite, blend, True, newest_first, True, streak))
    if heads:
        if across or down:
            eroded = eroded._replace(off_center_x=across, off_center_y=down)
        if smooth and blend in BLENDS and erosion is None and is_round(sprite):
            eroded = eroded._replace(is_round=1)
        passes.append(Pass(sprite, blend, smooth, newest_first, False, eroded, False, erosion))
    return passes


class Transform(NamedTuple):
    """The way from an emitter's own frame to the target's pixels."""

    gain_x: Lanes
    gain_y: Lanes
    skew_x: Lanes  # what y adds to x, while an emitter turns
    skew_y: Lanes
    shift_x: Lanes
    shift_y: Lanes
    scale: Lanes  # of sizes
    turn: Lanes  # degrees that are added to rotations
    turning: Lanes  # -1 in a mirror image, which reverses rotations, and otherwise 1

    def apply(self, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
        return (
            x * self.gain_x + y * self.skew_x + self.shift_x,
            y * self.gain_y + x * self.skew_y + self.shift_y,
        )


def transform_of(style: Style, view: View, carry: Carry) -> Transform:
    across, down = style.scale_x * view.zoom_x, style.scale_y * view.zoom_y
    cos = carry.cos_less_one + 1
    return Transform(
        across * cos,
        down * cos,
        across * -carry.sin,
        down * carry.sin,
        (style.shift_x - view.offset_x) * view.zoom_x + carry.shift_x * across,
        (style.shift_y - view.offset_y) * view.zoom_y + view.origin_y + carry.shift_y * down,
        abs(across),
        carry.degrees,
        across / abs(across) * (down / abs(down)),
    )
