"""Columns to the segments of trails, and the rule by which every renderer samples a segment.

A ribbon runs from the particle back through its history, and has the sprite's middle column as
its cross-section. Width and opacity change evenly with distance along it, so nothing jumps when
the history shifts. Neighbouring segments meet at the line that halves their angle, which gives
each pixel to one of them, and half of the sprite rounds off each end. Beyond a right angle, the
outside of a corner is round, and on the inside the two overlap.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from motes.render._passes import Lanes, Style, Transform, confine
from motes.render.geometry._quads import HUGE, Levels, Quad, level_for

EXTRA_SEGMENTS = 3
"""Beyond a trail's own number: one that grows while the last shrinks, and two ends."""

_SHORT = 0.01  # pixels; a segment shorter than this keeps its neighbour's direction
ROUND_MITRE = 1.25  # corners go from pointed at 1, a right angle, to round at this
_SHARPEST = 50  # the mitre of a turn of about 178 degrees or more
JOINT_SHARPNESS = 64  # joints are this many times crisper than a pixel, so that no seam shows
JOINT_NUDGE = 0.02  # pixels; without it, a joint at a round position would halve a row of pixels

State = tuple[Lanes, ...]


class Segment(NamedTuple):
    """A straight piece of a ribbon, in the target's pixels. Its axis points toward the tail."""

    x: Lanes  # the middle
    y: Lanes
    cos: Lanes
    sin: Lanes
    length: Lanes
    width: Lanes  # at the middle; zero if it is not to be drawn
    widening: Lanes  # from the head's end to the tail's
    opacity: Lanes  # at the middle; it multiplies coverage
    brightening: Lanes
    head_mitre: Lanes  # the tangent of half the turn at that end
    tail_mitre: Lanes
    cap: Lanes  # 1 for the half sprite at the head, -1 for that at the tail, and otherwise 0
    alpha: Lanes
    color: Lanes
    frame: Lanes


class History(Protocol):
    """The past positions of some particles, and the control flow that walks through them."""

    def position(self, index: Lanes) -> tuple[Lanes, Lanes]:
        """The columns `trail_x{index}` and `trail_y{index}`."""

    def fold(self, count: Lanes, state: State, step: Callable[[Lanes, State], State]) -> State:
        """Replace `state` by `step(index, state)` for each index below `count`."""

    def emit(self, segment: Segment) -> None:
        """Take each particle's next segment."""


def mitre_of(cos: Lanes, sin: Lanes, next_cos: Lanes, next_sin: Lanes) -> Lanes:
    """The tangent of half the turn from one direction to the next."""
    straightness, turn = 1 + cos * next_cos + sin * next_sin, cos * next_sin - sin * next_cos
    about_turn = np.where(turn < 0, turn * 0 - _SHARPEST, _SHARPEST)
    return np.where(straightness > 2 / _SHARPEST**2, turn / straightness, about_turn)


def emit_ribbon(
    head: Quad, history: History, style: Style, transform: Transform, lag: Lanes, step: Lanes
) -> None:
    """Emit `style.segments + EXTRA_SEGMENTS` segments behind each of the unstretched `head`s."""
    last = style.segments.astype(np.int32)
    every = style.every.astype(np.int32)
    since_shift = ((step + every - 1) % every).astype(np.float32) + (1 - lag)
    phase = since_shift / style.every

    def point(index: Lanes) -> tuple[Lanes, Lanes]:
        """The head, then the history, whose oldest point slides toward the one before it."""
        x, y = history.position(np.fmax(index - 1, 0))
        newer_x, newer_y = history.position(np.fmax(index - 2, 0))
        slide = np.where(index > last, phase, 0)
        x, y = transform.apply(x + (newer_x - x) * slide, y + (newer_y - y) * slide)
        return np.where(index == 0, head.x, x), np.where(index == 0, head.y, y)

    def leg(start: State, end: State, cos: Lanes, sin: Lanes) -> State:
        """The length and direction between two points; the direction given, if they have none."""
        dx, dy = end[0] - start[0], end[1] - start[1]
        length = np.sqrt(dx * dx + dy * dy)
        long = length > _SHORT
        return length, np.where(long, dx / length, cos), np.where(long, dy / length, sin)

    def measure(index: Lanes, state: State) -> State:
        x, y, total, cos, sin = state
        nearer = point(last - index)
        length, cos, sin = leg(nearer, (x, y), cos, sin)
        return *nearer, total + length, cos, sin

    zero = head.alpha * 0
    _, _, total, cos, sin = history.fold(
        last + 1, (*point(last + 1), zero, zero + 1, zero), measure
    )
    full_width = np.where((total > _SHORT) & (total < HUGE), head.width, 0)
    # Or the caps would show when a particle is nearly at rest.
    presence = confine(2 * total / full_width, 1 - style.caps, 1)

    def look(distance: Lanes) -> State:
        share = confine(distance / total, 0, 1)
        width = full_width * (1 + (style.end_width - 1) * share)
        return width, presence * (1 + (style.end_alpha - 1) * share)

    def emit_cap(x: Lanes, y: Lanes, cos: Lanes, sin: Lanes, distance: Lanes, side: int) -> None:
        width, opacity = look(distance)
        out = width * (-0.25 * side)
        history.emit(
            Segment(
                *(x + cos * out, y + sin * out, cos, sin, width * 0.5),
                *(
                    np.where(opacity * style.caps > 0, width, 0),
                    zero,
                    opacity,
                    zero,
                    zero,
                    zero,
                    zero + side,
                ),
                *(head.alpha, head.color, head.frame),
            )
        )

    def extend(index: Lanes, state: State) -> State:
        x, y, end_x, end_y, length, cos, sin, distance, head_mitre = state
        after = point(np.fmin(index + 2, last + 1))
        next_length, next_cos, next_sin = leg((end_x, end_y), after, cos, sin)
        mitre = mitre_of(cos, sin, next_cos, next_sin)
        (width, opacity), (end_width, end_opacity) = look(distance), look(distance + length)
        shown = length + abs(head_mitre) + abs(mitre) > 0
        history.emit(
            Segment(
                *((x + end_x) * 0.5, (y + end_y) * 0.5, cos, sin, length),
                *(np.where(shown, (width + end_width) * 0.5, 0), end_width - width),
                *((opacity + end_opacity) * 0.5, end_opacity - opacity, head_mitre, mitre, zero),
                *(head.alpha, head.color, head.frame),
            )
        )
        return end_x, end_y, *after, next_length, next_cos, next_sin, distance + length, mitre

    emit_cap(head.x, head.y, cos, sin, zero, 1)
    start, second = (head.x, head.y), point(last * 0 + 1)
    first = (*start, *second, *leg(start, second, cos, sin), zero, zero)
    x, y, _, _, _, cos, sin, _, _ = history.fold(last + 1, first, extend)
    emit_cap(x, y, cos, sin, total, -1)


class SegmentShape(NamedTuple):
    """A segment as the sampling rule needs it. It starts as a `QuadShape` does."""

    x: Lanes
    y: Lanes
    cos: Lanes
    sin: Lanes
    reach_along: Lanes
    reach_across: Lanes
    alpha: Lanes
    color: Lanes
    frame: Lanes
    half_length: Lanes
    width: Lanes
    width_slope: Lanes  # for each pixel along
    opacity: Lanes
    opacity_slope: Lanes
    head_mitre: Lanes
    tail_mitre: Lanes
    u_gain: Lanes
    u_middle: Lanes
    u_last: Lanes
    rows: Lanes
    v_middle: Lanes
    v_radius: Lanes

    def at(self, along: Lanes, across: Lanes, smooth: bool) -> tuple[Lanes, Lanes, Lanes]:
        """As `QuadShape.at`, for a segment with no turn beyond a right angle. Always smooth."""
        return self._at(along, across, self.head_mitre * across, self.tail_mitre * across)

    def at_any_turn(self, along: Lanes, across: Lanes) -> tuple[Lanes, Lanes, Lanes]:
        """The whole rule, which takes a quarter longer."""
        head_cut = np.fmin(self.head_mitre * across, abs(across))
        tail_cut = np.fmin(self.tail_mitre * across, abs(across))
        mitre: Lanes = np.where(along < 0, abs(self.head_mitre), abs(self.tail_mitre))
        roundness = confine((mitre - 1) * (1 / (ROUND_MITRE - 1)), 0, 1)
        beyond = (along - confine(along, -self.half_length, self.half_length)) * roundness
        aside = np.sqrt(across * across + beyond * beyond)
        return self._at(along, np.where(across < 0, -aside, aside), head_cut, tail_cut)

    def turns_sharply(self) -> Lanes:
        return np.fmax(abs(self.head_mitre), abs(self.tail_mitre)) > 1

    def _at(
        self, along: Lanes, across: Lanes, head_cut: Lanes, tail_cut: Lanes
    ) -> tuple[Lanes, Lanes, Lanes]:
        place = confine(along, -self.half_length, self.half_length)
        width = np.fmax(self.width + self.width_slope * place, 1e-6)
        past_head = self.half_length - JOINT_NUDGE + along - head_cut
        before_tail = self.half_length + JOINT_NUDGE - along - tail_cut
        ends = confine(past_head * JOINT_SHARPNESS, -0.5, 0.5)
        ends = ends + confine(before_tail * JOINT_SHARPNESS, -0.5, 0.5)
        sides = confine(width * 0.5 + 0.5 - abs(across), 0, np.fmin(width, 1))
        opacity = self.opacity + self.opacity_slope * place
        u = confine(place * self.u_gain + self.u_middle, 0, self.u_last)
        v = confine(across * self.rows / width, -self.v_radius, self.v_radius) + self.v_middle
        return confine(ends * sides * opacity, 0, 1), u, v


def segment_shape(segment: Segment, levels: Levels, smooth: bool) -> SegmentShape:
    top, rows = level_for(segment.width, levels.down, levels.height)
    v_radius, half_length = (rows - 1) * 0.5, segment.length * 0.5
    per_pixel = 1 / np.fmax(segment.length, 1e-6)
    reach_across = (segment.width + abs(segment.widening)) * 0.5 + 0.5
    mitre = np.fmin(np.fmax(abs(segment.head_mitre), abs(segment.tail_mitre)), ROUND_MITRE)
    u_last = segment.cap * 0 + (levels.width - 1)
    return SegmentShape(
        *(segment.x, segment.y, segment.cos, segment.sin),
        *(half_length + mitre * reach_across + 2 * JOINT_NUDGE, reach_across),
        *(segment.alpha, segment.color, segment.frame, half_length),
        *(segment.width, segment.widening * per_pixel),
        *(segment.opacity, segment.brightening * per_pixel),
        *(segment.head_mitre, segment.tail_mitre),
        abs(segment.cap) * per_pixel * (levels.width * -0.5),
        *(u_last * 0.5 + segment.cap * (levels.width * 0.25), u_last),
        *(rows, top + v_radius, v_radius),
    )
