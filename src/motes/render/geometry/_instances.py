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
from motes.render._passes import Lanes, Pass, Style, View, passes_of, transform_of
from motes.render.geometry._quads import COLUMNS, Quad, quad_of
from motes.render.geometry._ribbons import Segment, State, emit_ribbon
from motes.render.geometry._shapes import Instance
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


def columns_read(layout: Container[str], ribbons: bool) -> tuple[str, ...]:
    """Those of `COLUMNS` that a pass reads. A ribbon takes its width from the size alone."""
    unused = ("height", "stretch") if ribbons else ()
    return tuple(name for name in COLUMNS if name in layout and not name.endswith(unused))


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
        return drawing.appearance, drawing.newest_first, drawing.style.segments, layer.columns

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
            return words[positions[name]].view(np.int32 if "color" in name else np.float32)

        columns = {name: column(name) for name in columns_read(positions, drawing.ribbons)}
        style, view = Style(*_by_row(self._styles, counts)), View(*np.array(view, np.float32))
        transform = transform_of(style, view, Carry(*_by_row(carries_of(layers), counts)))
        quads: Quad = quad_of(columns, style, transform, view.lag, drawing.fades_out)
        instances: Instance = quads
        if drawing.ribbons:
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


def _by_row(table: NDArray[Any], counts: NDArray[np.int32]) -> list[Lanes]:
    """Each column of a table with a row for each layer: one number, or one for each particle."""
    if len(table) == 1:
        return list(table[0])
    alike = (table.view(np.int32) == table[0].view(np.int32)).all(axis=0)
    pairs = zip(table.T, alike, strict=True)
    return [column[0] if same else column.repeat(counts) for column, same in pairs]
