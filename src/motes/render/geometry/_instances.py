"""A pass's quads or segments as NumPy arrays, in the order in which they are drawn."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Container, Iterable
from hashlib import sha256
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from motes.images import Sprite
from motes.render._passes import Lanes, Pass, Style, Transform, View, passes_of, transform_of
from motes.render.geometry._quads import COLUMNS, RARE_COLUMNS, Quad, quad_of
from motes.render.geometry._ribbons import Segment, State, emit_ribbon
from motes.render.geometry._shapes import Instance
from motes.render.geometry._spans import Leg, Span, leg_between, spans_of
from motes.scene import Carry, Layer, carries_of, words_of

Fields = TypeVar("Fields", bound=tuple[Lanes, ...])
_contents: WeakKeyDictionary[Sprite, object] = WeakKeyDictionary()


def select(fields: Fields, which: Lanes) -> Fields:
    """Index every array of a named tuple."""
    return type(fields)(*(field[which] for field in fields))


def concatenate(parts: list[Fields]) -> Fields:
    if len(parts) == 1:
        return parts[0]
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def columns_read(layout: Container[str], ribbons: bool, spans: bool = False) -> tuple[str, ...]:
    """The columns that a pass reads. A ribbon or a trail takes its width from the size alone."""
    unused = (("height", "stretch") if ribbons else ()) + (() if spans else ("id",))
    names = (*COLUMNS, *RARE_COLUMNS)
    return tuple(name for name in names if name in layout and not name.endswith(unused))


def is_integer(column: str) -> bool:
    return "color" in column or column == "id"


class _ArrayHistory:
    """A `History` over NumPy arrays, which gathers the segments in a list."""

    def __init__(self, column: Callable[[str], Lanes]) -> None:
        self._column = column
        self.segments: list[Segment] = []

    def position(self, index: Lanes) -> tuple[Lanes, Lanes]:
        return self._column(f"trail_x{index}"), self._column(f"trail_y{index}")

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
    return PassRun([(layer, drawing)]).instances(view, snap)


def runs_of(layers: Iterable[Layer]) -> list[PassRun]:
    """All the passes of some layers, in order."""

    def kind(pair: tuple[Layer, Pass]) -> object:
        layer, drawing = pair
        structure = drawing.newest_first, drawing.pivots, drawing.style.segments
        return drawing.appearance, structure, layer.columns

    sprites: dict[object, Sprite] = {}  # each emitter that is given an image makes its own copy

    def shared(drawing: Pass) -> Pass:
        sprite = sprites.setdefault(_content_of(drawing.sprite), drawing.sprite)
        return drawing if sprite is drawing.sprite else drawing._replace(sprite=sprite)

    pairs = ((layer, shared(drawing)) for layer in layers for drawing in passes_of(layer))
    return [PassRun(list(alike)) for _, alike in itertools.groupby(pairs, kind)]


def _content_of(sprite: Sprite) -> object:
    if sprite not in _contents:
        _contents[sprite] = sprite.frames.shape, sha256(sprite.frames.tobytes()).digest()
    return _contents[sprite]


class PassRun:
    """Neighbouring passes that differ only in numbers.

    NumPy costs much for each call, so their layers' particles are worked on as one array.
    """

    def __init__(self, passes: list[tuple[Layer, Pass]]) -> None:
        self._layers, self.drawing = [layer for layer, _ in passes], passes[0][1]
        self._styles = np.array([drawing.style for _, drawing in passes], np.float32)

    def is_empty(self) -> bool:
        return not any(layer.count for layer in self._layers)

    @np.errstate(all="ignore")
    def instances(self, view: View, snap: bool) -> Instance:
        layers, drawing, positions = self._layers, self.drawing, self._layers[0].columns
        parts, counts = words_of(layers)
        if drawing.newest_first:
            parts = [part[:, ::-1] for part in parts]
        words = np.concatenate(parts, axis=1) if len(parts) > 1 else parts[0]

        def column(name: str) -> Lanes:
            return words[positions[name]].view(np.int32 if is_integer(name) else np.float32)

        names = columns_read(positions, drawing.ribbons, drawing.spans)
        columns = {name: column(name) for name in names}
        style, view = Style(*_by_row(self._styles, counts)), View(*np.array(view, np.float32))
        transform = transform_of(style, view, Carry(*_by_row(carries_of(layers), counts)))
        fades_out = drawing.fades_out and not drawing.spans  # a span may fade toward one end
        quads: Quad = quad_of(columns, style, transform, view.lag, fades_out, drawing.pivots)
        instances: Instance = quads
        if drawing.spans:
            (step,) = _by_row(np.array([[layer.step] for layer in layers], np.float32), counts)
            instances = _spans(quads, columns["id"], counts, style, transform, step - view.lag)
        elif drawing.ribbons:
            history = _ArrayHistory(column)
            (step,) = _by_row(np.array([[layer.step] for layer in layers], np.int32), counts)
            emit_ribbon(quads, history, style, transform, view.lag, step)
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


def _spans(
    quads: Quad, ids: Lanes, counts: Lanes, style: Style, transform: Transform, steps: Lanes
) -> Span:
    """The ribbons of some layers, with so many rows each."""
    rows, point = np.arange(len(ids)), (quads.x, quads.y, ids)
    real = rows > (np.cumsum(counts) - counts).repeat(counts)
    legs = leg_between([each[rows - 1] for each in point], point, real, style, transform.scale)
    busy = np.flatnonzero(~legs.idle)  # the first is a break, and so ends the last ribbon too
    legs = select(legs, busy)
    lengths = np.where(legs.joined, legs.length, 0).astype(np.float64)
    ribbon = np.cumsum(~legs.joined) - 1
    totals = np.bincount(ribbon, lengths)
    remaining = np.cumsum(totals)[ribbon] - np.cumsum(lengths) + lengths
    shown = np.flatnonzero(legs.joined)
    near: list[Leg] = [select(legs, (shown + side) % max(len(busy), 1)) for side in (-1, 0, 1)]

    def at_ends(value: Lanes) -> Lanes:
        return value[busy[shown]] if np.ndim(value) else value

    spans = spans_of(
        (select(quads, busy[shown] - 1), select(quads, busy[shown])),
        (near[0], near[1], near[2]),
        (remaining[shown].astype(np.float32), totals[ribbon[shown]].astype(np.float32)),
        Style(*map(at_ends, style)),
        at_ends(transform.scale),
        at_ends(steps),
    )
    return Span(*(np.stack(field, axis=1).ravel() for field in zip(*spans, strict=True)))


def _by_row(table: NDArray[Any], counts: NDArray[np.int32]) -> list[Lanes]:
    """Each column of a table with a row for each layer: one number, or one for each particle."""
    if len(table) == 1:
        return list(table[0])
    alike = (table.view(np.int32) == table[0].view(np.int32)).all(axis=0)
    pairs = zip(table.T, alike, strict=True)
    return [column[0] if same else column.repeat(counts) for column, same in pairs]
