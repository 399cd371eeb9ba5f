"""Columns to the spans of a `Ribbon`, and the rule by which every renderer samples a span.

A span joins a particle to the one born after it. Spans meet as a trail's segments do, at the line
that halves their angle. A pixel's `share` is how far it lies from one of those lines to the next,
so that it is the same on both sides of a joint. Width, opacity, colour, erosion and the place in
the image all follow the share, and none of them jumps at a joint, however wide the ribbon.

Particles that lie on one another have no span, and their neighbours join past them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from motes.render._passes import Lanes, Style, confine
from motes.render.geometry._quads import HUGE, Levels, Quad, level_for, mix_colors
from motes.render.geometry._ribbons import JOINT_NUDGE, ROUND_MITRE, mitre_of
from motes.scene import PROFILE

SPANS_PER_ROW = 3
"""The span that ends at a particle, and a round end on each side of it."""
OPEN_START, OPEN_END, UPSIDE_DOWN = 1, 2, 4
"""The bits of `Span.flags`. An open end has no neighbour, and so is as soft as any other edge."""

SPAN_SHARPNESS = 1024
"""Of joints. Two spans that share a pixel leave it dim, and a ribbon may have a joint a pixel."""

_SHORT = 0.002  # pixels; a shorter leg has no direction
_ALMOST = 0.9999  # of an image; the whole of it would wrap round to its first column


class Leg(NamedTuple):
    """The way from one particle to the next."""

    length: Lanes
    cos: Lanes
    sin: Lanes
    joined: Lanes  # false where the ribbon breaks

    @property
    def idle(self) -> Lanes:
        """Whether the two are joined, but in one place."""
        return self.joined & (self.length < _SHORT)

    @property
    def shows(self) -> Lanes:
        return self.joined & (self.length >= _SHORT)


def leg_between(start: Lanes, end: Lanes, real: Lanes, style: Style, scale: Lanes) -> Leg:
    """Each end is an x, a y and an id. `real` is false before the first row and past the last."""
    dx, dy, points = end[0] - start[0], end[1] - start[1], style.points.astype(np.int32)
    length = np.sqrt(dx * dx + dy * dy)
    near = length <= np.fmin(style.gap * scale, HUGE)  # false for NaN too
    return Leg(
        length, dx / length, dy / length, real & near & (start[2] // points == end[2] // points)
    )


class Span(NamedTuple):
    """A straight piece of a ribbon, in the target's pixels, from the older particle to the newer.

    It starts and ends as a `Segment` does.
    """

    x: Lanes  # the middle
    y: Lanes
    cos: Lanes
    sin: Lanes
    length: Lanes
    width: Lanes  # at the middle; zero if it is not to be drawn
    widening: Lanes  # from the start to the end
    opacity: Lanes  # at the middle; it multiplies coverage
    brightening: Lanes
    start_mitre: Lanes
    end_mitre: Lanes
    u: Lanes  # at the start, in widths of the image, which repeats
    u_change: Lanes
    flags: Lanes
    end_color: Lanes
    alpha: Lanes
    color: Lanes  # as a `Quad`'s, at the start
    frame: Lanes


def spans_of(
    ends: tuple[Quad, Quad],
    legs: tuple[Leg, Leg, Leg],
    distances: tuple[Lanes, Lanes],
    style: Style,
    scale: Lanes,
    steps: Lanes,
) -> list[Span]:
    """`SPANS_PER_ROW` spans for a leg that shows, given with the legs on each side of it.

    `distances` are from its start to the ribbon's newest end, and the ribbon's whole length.
    `steps` is the emitter's time.
    """
    (before, leg, after), (remaining, total) = legs, distances

    def tapered(quad: Quad, distance: Lanes) -> Quad:
        share = confine(np.fmin(distance, total - distance) / (total * style.taper), 0, 1)
        return quad._replace(width=quad.width * np.where(style.taper > 0, share * (2 - share), 1))

    start, end = tapered(ends[0], remaining), tapered(ends[1], remaining - leg.length)
    zero, whole_zero = leg.length * 0, start.frame & 0
    is_profile, is_tiled, flipped = style.tile == PROFILE, style.tile > 0, style.scale_x < 0
    per_pixel = np.where(is_tiled, 1 / (style.tile * scale), _ALMOST / total)
    scrolled = style.scroll * steps
    stretched = np.fmax(_ALMOST - remaining * per_pixel, 0)
    u = np.where(is_tiled, np.floor(scrolled) - scrolled - remaining * per_pixel, stretched)
    alpha = np.fmax(start.alpha, end.alpha)
    first, last = (each.alpha / np.fmax(alpha, 1e-9) for each in ends)

    def placed(span: Span) -> Span:
        """A mirror image has a mirrored sprite, which must be read from its other side."""
        u = np.where(flipped, _ALMOST - span.u, span.u)
        return span._replace(
            u=u - np.floor(u),
            u_change=np.where(flipped, -span.u_change, span.u_change),
            flags=span.flags | np.where(flipped, whole_zero + UPSIDE_DOWN, 0),
        )

    def round_end(quad: Quad, opacity: Lanes, beyond: Leg, side: int) -> Span:
        out, shown = quad.width * (0.25 * side), is_profile & (beyond.joined == 0) & (opacity > 0)
        return Span(
            *(quad.x + leg.cos * out, quad.y + leg.sin * out, leg.cos, leg.sin, quad.width * 0.5),
            *(np.where(shown, quad.width, 0), zero, opacity, zero, zero, zero),
            *(zero + (0.5 if side > 0 else 0), zero + (_ALMOST - 0.5)),
            *(whole_zero + (OPEN_END if side > 0 else OPEN_START), quad.color),
            *(alpha, quad.color, quad.frame),
        )

    flags = np.where(before.joined | is_profile, whole_zero, OPEN_START)
    flags = flags | np.where(after.joined | is_profile, whole_zero, OPEN_END)
    middle = Span(
        *((start.x + end.x) * 0.5, (start.y + end.y) * 0.5, leg.cos, leg.sin, leg.length),
        *(np.where(alpha > 0, (start.width + end.width) * 0.5, 0), end.width - start.width),
        *((first + last) * 0.5, last - first),
        np.where(before.joined, mitre_of(before.cos, before.sin, leg.cos, leg.sin), 0),
        np.where(after.joined, mitre_of(leg.cos, leg.sin, after.cos, after.sin), 0),
        *(np.where(is_profile, 0.5, u), np.where(is_profile, 0, leg.length * per_pixel)),
        *(flags, end.color, alpha, start.color, end.frame),
    )
    spans = round_end(start, first, before, -1), middle, round_end(end, last, after, 1)
    return [placed(span) for span in spans]


class SpanShape(NamedTuple):
    """A span as the sampling rule needs it. It starts as a `QuadShape` does."""

    x: Lanes
    y: Lanes
    cos: Lanes
    sin: Lanes
    reach_along: Lanes
    reach_across: Lanes
    alpha: Lanes
    color: Lanes
    frame: Lanes
    end_color: Lanes
    half_length: Lanes
    width: Lanes  # at the start, as are `opacity` and `u`
    widening: Lanes
    opacity: Lanes
    brightening: Lanes
    start_mitre: Lanes
    end_mitre: Lanes
    start_sharpness: Lanes
    end_sharpness: Lanes
    u: Lanes
    u_change: Lanes
    first_column: Lanes  # these two are the level's texels across
    columns: Lanes
    rows: Lanes  # negative if it is upside down
    v_middle: Lanes
    v_radius: Lanes

    def at(self, along: Lanes, across: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
        """As `QuadShape.at`, and then the colour. Always smooth."""
        past_start = self.half_length - JOINT_NUDGE + along
        past_start = past_start - np.fmin(self.start_mitre * across, abs(across))
        before_end = self.half_length + JOINT_NUDGE - along
        before_end = before_end - np.fmin(self.end_mitre * across, abs(across))
        share = confine(past_start / (past_start + before_end), 0, 1)
        ends = confine(past_start * self.start_sharpness, -0.5, 0.5)
        ends = ends + confine(before_end * self.end_sharpness, -0.5, 0.5)

        # The outside of a sharp corner is round.
        mitre = np.where(along < 0, abs(self.start_mitre), abs(self.end_mitre))
        roundness = confine((mitre - 1) * (1 / (ROUND_MITRE - 1)), 0, 1)
        beyond = (along - confine(along, -self.half_length, self.half_length)) * roundness
        aside = np.sqrt(across * across + beyond * beyond)

        width = np.fmax(self.width + self.widening * share, 1e-6)
        sides = confine(width * 0.5 + 0.5 - aside, 0, np.fmin(width, 1))
        coverage = confine(ends * sides * (self.opacity + self.brightening * share), 0, 1)
        u = self.u + self.u_change * share
        u = confine((u - np.floor(u)) * self.columns - 0.5, 0, self.columns - 1) + self.first_column
        v = np.where(across < 0, -aside, aside) * self.rows / width
        v = confine(v, -self.v_radius, self.v_radius) + self.v_middle
        erosion = mix_colors(self.color >> 24 & 255, self.end_color >> 24 & 255, share)
        return coverage, u, v, mix_colors(self.color, self.end_color, share) | erosion << 24


def span_shape(span: Span, levels: Levels) -> SpanShape:
    image_length = span.length / np.fmax(abs(span.u_change), 1e-6)
    left, columns = level_for(image_length, levels.across, levels.width)
    top, rows = level_for(span.width, levels.down, levels.height)
    v_radius, half_length = (rows - 1) * 0.5, span.length * 0.5
    reach_across = (span.width + abs(span.widening)) * 0.5 + 0.5
    mitre = np.fmin(np.fmax(abs(span.start_mitre), abs(span.end_mitre)), ROUND_MITRE)
    joint = span.length * 0 + SPAN_SHARPNESS
    return SpanShape(
        *(span.x, span.y, span.cos, span.sin),
        *(half_length + mitre * reach_across + (0.5 + JOINT_NUDGE), reach_across),
        *(span.alpha, span.color, span.frame, span.end_color, half_length),
        *(span.width - span.widening * 0.5, span.widening),
        *(span.opacity - span.brightening * 0.5, span.brightening),
        *(span.start_mitre, span.end_mitre),
        np.where(span.flags & OPEN_START != 0, 1, joint),
        np.where(span.flags & OPEN_END != 0, 1, joint),
        *(span.u, span.u_change, left, columns),
        *(np.where(span.flags & UPSIDE_DOWN != 0, -rows, rows), top + v_radius, v_radius),
    )
