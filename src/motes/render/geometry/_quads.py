"""Columns to quads, and the rule by which every renderer samples a quad.

Pixel (i, j) is sampled at (i + 0.5, j + 0.5), which lies `along` and `across` pixels from the
quad's centre on the quad's own axes. For each axis, with `size` the quad's width or height:

- Coverage is `clamp(size / 2 + 0.5 - abs(along), 0, min(size, 1))`, the overlap of the pixel with
  the quad. Edges stay one pixel soft at any scale, and a quad thinner than a pixel just dims.
- `level_for` picks the `Texture`'s level for the size. The level is stretched over the quad and
  read bilinearly, with its outermost texels repeated up to the edge.

The source is the premultiplied texel times the colour and alpha, and `blend_pixels` applies it in
proportion to the product of the two coverages. Without `smooth`, a pixel whose centre (moved by
`NUDGE`) is inside the quad takes the texel under it, from the sprite at full size.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from motes.compiler import COSINE, SINE, series
from motes.render._passes import Lanes, Style, Transform, confine
from motes.render._roundness import LEAST_ROUND

COLUMNS = (
    *("x", "y", "size", "rotation", "color", "alpha", "height", "stretch"),
    *("previous_x", "previous_y", "previous_size", "previous_rotation", "previous_color"),
    *("previous_alpha", "previous_height", "previous_stretch", "frame"),
)
"""All that drawing usually reads, but for trails."""
RARE_COLUMNS = ("erosion", "previous_erosion", "id")

HUGE = 1e7
"""Nothing is drawn that is more pixels than this in size, or from the origin."""
NUDGE = 1 / 256
"""Keeps the centres of pixels off the borders of texels, where rounding would pick the side."""


class Quad(NamedTuple):
    """A particle as it appears on the target, in pixels from the top-left corner."""

    x: Lanes
    y: Lanes
    width: Lanes  # negative for a mirror image; zero if it is not to be drawn
    height: Lanes
    rotation: Lanes  # degrees, clockwise as seen
    alpha: Lanes  # from 0 to 1, with the colour's own alpha already in it
    color: Lanes  # an int: r | g << 8 | b << 16, and in a pass that erodes, how much << 24
    frame: Lanes  # an int, in range


INTEGER_FIELDS = ("color", "frame", "end_color", "flags")


def _value_of(name: str, columns: Mapping[str, Lanes], lag: Lanes) -> Lanes:
    value, before = columns[name], columns.get(f"previous_{name}")
    return value if before is None else value - (value - before) * lag


def position_of(
    columns: Mapping[str, Lanes], transform: Transform, lag: Lanes
) -> tuple[Lanes, Lanes]:
    """Where some rows are on the target, `lag` steps before their newest state."""
    return transform.apply(_value_of("x", columns, lag), _value_of("y", columns, lag))


def quad_of(
    columns: Mapping[str, Lanes],
    style: Style,
    transform: Transform,
    lag: Lanes,
    fades_out: bool,
    pivots: bool = False,
) -> Quad:
    """The quads of some rows, `lag` steps before their newest state."""

    def now(name: str) -> Lanes:
        return _value_of(name, columns, lag)

    x, y = position_of(columns, transform, lag)
    scale = transform.scale * style.size
    width = now("size") * scale
    height = width * style.aspect
    sound = width > 0
    if "height" in columns:
        height = np.where(columns["height"] >= 0, now("height") * scale, height)
    if "stretch" in columns:
        width = width * now("stretch")

    rotation = columns["rotation"]
    if "previous_rotation" in columns:  # the short way round: a heading jumps from 180 to -180
        turn = rotation - columns["previous_rotation"]
        rotation = rotation - (turn - np.floor(turn * (1 / 360) + 0.5) * 360) * lag
    rotation = (rotation + transform.turn) * transform.turning
    if pivots:
        cos, sin = direction(rotation)
        along, across = width * style.off_center_x, height * style.off_center_y
        x, y = x + along * cos - across * sin, y + along * sin + across * cos

    color = columns["color"]
    opacity = _alpha_byte(color)
    if "previous_color" in columns:
        opacity = opacity - (opacity - _alpha_byte(columns["previous_color"])) * lag
        color = mix_colors(color, columns["previous_color"], lag)
    alpha = np.fmin(confine(now("alpha"), 0, 1) * opacity * (style.alpha / 255), 1)
    color = color & 0xFFFFFF
    if "erosion" in columns:
        gone, erodes = confine(now("erosion"), 0, 1), style.softness > 0
        color = color | np.where(erodes, gone * 255 + 0.5, 0).astype(np.int32) << 24
        alpha = np.where(erodes, alpha, alpha * (1 - gone))

    extent = abs(x) + abs(y) + abs(width) + height + abs(rotation) * 0.01
    sound = sound & (height > 0) & (extent < HUGE)  # false for NaN too
    if fades_out:
        sound = sound & (alpha > 0)
    upright = (style.is_round > 0) & (abs(width - height) < 0.01) & (height >= LEAST_ROUND)
    rotation = np.where(upright, 0, rotation)
    frame = _frame(columns["frame"], style.frames) if "frame" in columns else color & 0
    return Quad(x, y, np.where(sound, width, 0), height, rotation, alpha, color, frame)


def _alpha_byte(color: Lanes) -> Lanes:
    return (color >> 24 & 255).astype(np.float32)


def mix_colors(color: Lanes, other: Lanes, share: Lanes) -> Lanes:
    weight = (share * 256 + 0.5).astype(np.int32)

    def mix(mask: int) -> Lanes:  # red and blue lie far enough apart to go together
        total = (color & mask) * (256 - weight) + (other & mask) * weight + (mask & 0x808080)
        return total >> 8 & mask

    return mix(0xFF00FF) | mix(0x00FF00)


def _frame(frame: Lanes, count: Lanes) -> Lanes:
    whole = np.floor(confine(frame, -HUGE, HUGE))
    return confine(whole - np.floor((whole + 0.5) / count) * count, 0, count - 1).astype(np.int32)


def direction(degrees: Lanes) -> tuple[Lanes, Lanes]:
    """Cosine and sine, within 1e-6 and exact at right angles.

    It differs from the simulation's in the sine's last term, which no pixel needs, and in choosing
    between lanes with NumPy's `where`.
    """
    quarters = np.floor(degrees * (1 / 90) + 0.5)
    angle = confine(degrees - quarters * 90, -90, 90) * (math.pi / 180)
    square = angle * angle
    sin, cos = angle * series(square, [1, *SINE[:3]]), series(square, COSINE)
    quadrant = quarters.astype(np.int32)
    odd, opposite = quadrant & 1 != 0, quadrant & 2 != 0
    cos, sin = np.where(odd, -sin, cos), np.where(odd, cos, sin)
    return np.where(opposite, -cos, cos), np.where(opposite, -sin, sin)


class Levels(NamedTuple):
    """A `Texture`'s tables, and the last index of each: the sprite's width and height."""

    across: Lanes
    down: Lanes
    width: Lanes
    height: Lanes


def level_for(size: Lanes, table: Lanes, last: Lanes) -> tuple[Lanes, Lanes]:
    """The first texel, and the number of texels, of the level for a drawn size."""
    generous = size + np.fmin(size * 0.08, 0.45)  # a level a little too fine flickers the least
    entry = table.take(confine(generous, 0, last).astype(np.int32))
    return (entry >> 16).astype(np.float32), (entry & 0xFFFF).astype(np.float32)


class QuadAxis(NamedTuple):
    """The sampling rule along one of a quad's two axes."""

    reach: Lanes
    full: Lanes
    gain: Lanes
    middle: Lanes
    radius: Lanes

    def at(self, offset: Lanes, smooth: bool) -> tuple[Lanes, Lanes]:
        """Coverage and the place in the texture, so many pixels from the centre."""
        place = confine(offset * self.gain, -self.radius, self.radius) + self.middle
        inside = self.reach - abs(offset)
        if smooth:
            return confine(inside, 0, self.full), place
        return (inside > 0.5).astype(np.float32), np.floor(place + 0.5)


class QuadShape(NamedTuple):
    """A quad as the sampling rule needs it, worked out once for all its pixels."""

    x: Lanes
    y: Lanes
    cos: Lanes
    sin: Lanes
    reach_along: Lanes  # nothing is drawn further than this from the centre
    reach_across: Lanes
    alpha: Lanes
    color: Lanes
    frame: Lanes
    full_along: Lanes  # the most coverage that a pixel can have
    full_across: Lanes
    u_gain: Lanes  # texels to a pixel
    u_middle: Lanes
    u_radius: Lanes  # from the middle to the centre of the outermost texel
    v_gain: Lanes
    v_middle: Lanes
    v_radius: Lanes

    def at(self, along: Lanes, across: Lanes, smooth: bool) -> tuple[Lanes, Lanes, Lanes]:
        """Coverage, and a place in the texture at which whole numbers are the centres of texels."""
        first, second = self.axes()
        (cover_along, u), (cover_across, v) = first.at(along, smooth), second.at(across, smooth)
        return cover_along * cover_across, u, v

    def axes(self) -> tuple[QuadAxis, QuadAxis]:
        return (
            QuadAxis(self.reach_along, self.full_along, self.u_gain, self.u_middle, self.u_radius),
            QuadAxis(
                self.reach_across, self.full_across, self.v_gain, self.v_middle, self.v_radius
            ),
        )


def quad_shape(quad: Quad, levels: Levels, smooth: bool) -> QuadShape:
    width, height, nudge = abs(quad.width), quad.height, 0 if smooth else NUDGE
    left, columns = level_for(width, levels.across, levels.width)
    top, rows = level_for(height, levels.down, levels.height)
    u_radius, v_radius = (columns - 1) * 0.5, (rows - 1) * 0.5
    return QuadShape(
        *(quad.x - nudge, quad.y - nudge, *direction(quad.rotation)),
        *(width * 0.5 + 0.5, height * 0.5 + 0.5, quad.alpha, quad.color, quad.frame),
        *(np.fmin(width, 1), np.fmin(height, 1)),
        *(columns / quad.width, left + u_radius, u_radius),
        *(rows / height, top + v_radius, v_radius),
    )
