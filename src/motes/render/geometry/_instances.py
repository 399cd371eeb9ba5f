"""A pass's quads or segments as NumPy arrays, in the order in which they are drawn."""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import TypeVar

import numpy as np

from motes.render._passes import Lanes, Pass, Style, View, transform_of
from motes.render.geometry._quads import COLUMNS, Quad, quad_of
from motes.render.geometry._ribbons import Segment, State, emit_ribbon
from motes.render.geometry._shapes import Instance
from motes.scene import Layer

Fields = TypeVar("Fields", bound=tuple[Lanes, ...])


def select(fields: Fields, which: Lanes) -> Fields:
    """Index every array of a named tuple."""
    return type(fields)(*(field[which] for field in fields))


def concatenate(parts: list[Fields]) -> Fields:
    if len(parts) == 1:
        return parts[0]
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def columns_read(layout: Container[str], ribbons: bool) -> tuple[str, ...]:
    """Those of `COLUMNS` that a pass reads. A ribbon takes its width from the size alone."""
    unused = ("height", "stretch") if ribbons else ()
    return tuple(name for name in COLUMNS if name in layout and not name.endswith(unused))


class _ArrayHistory:
    """A `History` over NumPy arrays, which gathers the segments in a list."""

    def __init__(self, layer: Layer, order: Lanes) -> None:
        self._layer, self._order = layer, order
        self.segments: list[Segment] = []

    def position(self, index: Lanes) -> tuple[Lanes, Lanes]:
        x, y = (self._layer.column(f"trail_{axis}{index}")[self._order] for axis in "xy")
        return x, y

    def fold(self, count: Lanes, state: State, step: Callable[[Lanes, State], State]) -> State:
        for index in range(count):
            state = step(index, state)
        return state

    def emit(self, segment: Segment) -> None:
        self.segments.append(segment)


def instances_of(layer: Layer, drawing: Pass, view: View, *, snap: bool = False) -> Instance:
    """Everything that the pass has to draw, whether or not it falls on the target.

    With `snap`, quads that move over a pixel in a step, too fast for it to show, are moved to
    whole pixels, where they are cheaper to draw.
    """
    order = slice(None, None, -1 if drawing.newest_first else 1)
    names = columns_read(layer.columns, drawing.ribbons)
    columns = {name: layer.column(name)[order] for name in names}
    with np.errstate(all="ignore"):
        style, view = Style(*np.array(drawing.style, np.float32)), View(*np.array(view, np.float32))
        transform = transform_of(style, view, layer.carry)
        quads: Quad = quad_of(columns, style, transform, view.lag, drawing.fades_out)
        instances: Instance = quads
        if drawing.ribbons:
            history = _ArrayHistory(layer, order)
            emit_ribbon(quads, history, style, transform, view.lag, np.int32(layer.step))
            by_field = zip(*history.segments, strict=True)
            instances = Segment(*(np.stack(field, axis=1).ravel() for field in by_field))
        elif snap:
            moved = sum(abs(columns[axis] - columns[f"previous_{axis}"]) for axis in "xy")
            fast = moved * transform.scale > 1
            x, y = (
                np.where(fast, np.rint(centre - half) + half, centre)
                for centre, half in ((quads.x, quads.width / 2), (quads.y, quads.height / 2))
            )
            instances = quads._replace(x=x, y=y)
    shown = abs(instances.width) > 0
    return instances if shown.all() else select(instances, shown)
