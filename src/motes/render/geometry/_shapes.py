"""What quads, segments and spans have in common: a turned rectangle of pixels."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from motes.render._passes import Lanes, confine
from motes.render.geometry._quads import Levels, Quad, QuadShape, quad_shape
from motes.render.geometry._ribbons import Segment, SegmentShape, segment_shape
from motes.render.geometry._spans import Span, SpanShape, span_shape

Instance: TypeAlias = Quad | Segment | Span
Patch: TypeAlias = QuadShape | SegmentShape | SpanShape


def instance_type(ribbons: bool, spans: bool) -> type[Instance]:
    """What a `Pass` with these two fields draws."""
    return Span if spans else Segment if ribbons else Quad


class Box(NamedTuple):
    """A rectangle of whole pixels, up to but not including `right` and `bottom`."""

    left: Any
    top: Any
    right: Any
    bottom: Any


def shape_of(instance: Instance, levels: Levels, smooth: bool) -> Patch:
    if isinstance(instance, Quad):
        return quad_shape(instance, levels, smooth)
    if isinstance(instance, Span):
        return span_shape(instance, levels)
    return segment_shape(instance, levels, smooth)


def box_of(shape: Patch, clip: Box) -> Box:
    """The pixels of `clip` that a shape may touch. Both boxes hold floats."""
    cos, sin = abs(shape.cos), abs(shape.sin)
    wide = cos * shape.reach_along + sin * shape.reach_across
    high = sin * shape.reach_along + cos * shape.reach_across
    return box_around(shape.x, shape.y, wide, high, clip)


def box_around(x: Lanes, y: Lanes, wide: Lanes, high: Lanes, clip: Box) -> Box:
    """The pixels of `clip` whose centres are within these distances of a point."""
    return Box(
        confine(np.floor(x - wide + 0.5), clip.left, clip.right),
        confine(np.floor(y - high + 0.5), clip.top, clip.bottom),
        confine(np.floor(x + wide + 0.5), clip.left, clip.right),
        confine(np.floor(y + high + 0.5), clip.top, clip.bottom),
    )


def sample_point(
    shape: Patch, x: Lanes, y: Lanes, smooth: bool, sharp: bool = True
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Coverage, texture position and colour at a point of the target.

    Without `sharp` it is quicker, but wrong for a segment that `turns_sharply`.
    """
    dx, dy = x - shape.x, y - shape.y
    along, across = dx * shape.cos + dy * shape.sin, dy * shape.cos - dx * shape.sin
    if isinstance(shape, SpanShape):
        return shape.at(along, across)
    if sharp and isinstance(shape, SegmentShape):
        return *shape.at_any_turn(along, across), shape.color
    return *shape.at(along, across, smooth), shape.color
