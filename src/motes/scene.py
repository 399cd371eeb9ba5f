"""What the simulation hands to a renderer. Neither side knows more of the other than this.

Every layer has these columns: `x`, `y`, `previous_x`, `previous_y`, `size` (width), `rotation`
(degrees, +x toward +y), `alpha` (any finite float; clamp it) and `color` (an int, straight
r | g << 8 | b << 16 | a << 24, whose a multiplies `alpha`). It may also have:

- `height`: in the same units as `size`; absent or negative keeps the sprite's proportions.
- `stretch`: multiplies the width alone, after the height has been worked out; absent is 1.
- `frame`: a float; its floor, modulo the number of frames, picks the frame. Never interpolated.
- `previous_size`, `previous_rotation`, `previous_color`, `previous_alpha`, `previous_height`,
  `previous_stretch`: the value one step ago; absent means that it does not change.
- `erosion`, `previous_erosion`: from 0 to 1, if it has an `ErosionLook`.
- `id`: an int that counts births, if it has a `RibbonLook`.
- `trail_x0`, `trail_y0` ... up to and including `TrailLook.segments`: see `TrailLook`.

Rows are oldest first.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.engines import COUNT, FIRST_SIGNAL, START, ColumnStore, RecordTable
from motes.images import Sprite

STEP = FIRST_SIGNAL
"""The word of a layer's record that counts the steps its emitter has taken."""
CARRY = STEP + 1
"""The first word of its `Carry`."""


class Carry(NamedTuple):
    """A turn and then a shift, within an emitter's own frame, that drawing applies first.

    It puts local particles where their emitter has been put since the last step. It changes on
    every frame, so it lives in the layer's record. There, all zeros stand for no move.
    """

    cos_less_one: Any = 0.0
    sin: Any = 0.0
    shift_x: Any = 0.0
    shift_y: Any = 0.0
    degrees: Any = 0.0


Rank = tuple[int, ...]
"""A layer's place in the order of drawing, which it keeps as others come and go."""

_CHANGES_KEPT = 256


class Placement(NamedTuple):
    """The way from an emitter's own frame to the world: `world = own * scale + offset`.

    The two scales are the same but for their signs: a negative one mirrors that axis. Sizes scale
    with them. A mirror reverses rotations, and leaves sprites as they are.
    """

    scale_x: float = 1.0
    scale_y: float = 1.0
    offset_x: float = 0.0
    offset_y: float = 0.0


class TrailLook(NamedTuple):
    """A ribbon behind each particle, drawn under it in its colour.

    After step s, `trail_x{k}` is where the particle was at the end of step
    `((s - 1) // every - k) * every`, or its birthplace if it is younger than that. The ribbon
    covers the `segments * every` steps before the moment drawn.
    """

    segments: int
    every: int
    width: float  # at the head, as a multiple of the particle's size
    end_width: float  # at the tail, as a multiple of the head's
    alpha: float  # at the head, as a multiple of the particle's
    end_alpha: float  # at the tail, as a multiple of the head's
    caps: bool = True  # False cuts the ends square


class GlowLook(NamedTuple):
    """A soft additive halo under each particle, in its colour."""

    size: float  # a multiple of the particle's
    alpha: float  # a multiple of the particle's
    sprite: Sprite | None = None  # one frame for all, or one for each; by default "glow"


PROFILE, STRETCHED = 0.0, -1.0
"""The `tile` of a ribbon whose image does not repeat."""


class RibbonLook(NamedTuple):
    """A strip through the particles, oldest first, drawn under them."""

    tile: float  # the length of one image; or `PROFILE`, or `STRETCHED`
    scroll: float  # tiles in each step
    points: int  # it breaks before each id that is a multiple of this
    gap: float  # and between particles that are further apart than this
    taper: float  # the share of its length over which each end narrows to a point


class ErosionLook(NamedTuple):
    """Where the `erosion` column eats the sprite away."""

    map: Sprite  # of the sprite's shape; a texel goes as the erosion rises to its alpha
    softness: float


class Look(NamedTuple):
    """How all the particles of one emitter are drawn."""

    sprite: Sprite
    blend: str = "alpha"  # a value that `motes.images.check_blend` accepts
    smooth: bool = True  # False takes the nearest pixel
    newest_first: bool = False
    trail: TrailLook | None = None
    glow: GlowLook | None = None
    pivot: tuple[float, float] = (0.5, 0.5)  # the point of the sprite that is on the particle
    ribbon: RibbonLook | None = None
    erosion: ErosionLook | None = None
    heads: bool = True  # whether the sprite is drawn at each particle


@dataclass(eq=False, slots=True, weakref_slot=True)
class Layer:
    """One emitter's particles. A new object replaces it when its look, placement or columns change.

    Particles come and go all the time. Machine code finds them through the layer's record.
    """

    store: ColumnStore
    look: Look
    placement: Placement = Placement()  # noqa: RUF009 (immutable)

    @property
    def count(self) -> int:
        return self.store.count

    @property
    def step(self) -> int:
        """How many steps its emitter has taken."""
        return self.store.ints[STEP]

    @property
    def columns(self) -> dict[str, int]:
        """The position of each column in memory."""
        return self.store.index

    @property
    def slot(self) -> int:
        """The number of its record among those at `Scene.address`."""
        return self.store.slot

    def column(self, name: str) -> NDArray[Any]:
        """One value for each particle, good until the next step."""
        return self.store.column(name)


SHADES = 256


class GridLayer(NamedTuple):
    """A grid's numbers, and how they are drawn."""

    cells: NDArray[np.float32]  # (rows, columns)
    placement: Placement  # from cells to the world
    palette: NDArray[np.int32]  # `SHADES` words of premultiplied RGBA, for even steps
    low: float  # from this number
    high: float  # to this one
    blend: str  # one of `BLENDS`
    smooth: bool
    wraps: bool
    layer: int  # it lies under the layers whose ranks start with this number or more


@dataclass(eq=False, slots=True, weakref_slot=True)
class Scene:
    """Layers from back to front, each at its rank.

    It notes which ranks change, so that a painter can follow at a cost that does not grow with
    the number of layers.
    """

    layers: list[Layer]
    records: RecordTable
    y_up: bool
    compiled: bool  # whether the renderer may generate machine code
    ranks: list[Rank] = field(default_factory=list)  # ascending; by default, any that will do
    grids: Sequence[GridLayer] = ()  # from back to front; no part of its version
    sections: dict[int, Scene] = field(default_factory=dict)  # kept by `parts_of`
    _forgotten: int = 0  # changes before those in the list
    _changed: list[Rank] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.layers = list(self.layers)
        self.ranks = self.ranks or [(number,) for number in range(len(self.layers))]

    def put(self, rank: Rank, layer: Layer | None) -> None:
        """Add or replace the layer at a rank, or with None remove it."""
        if len(self._changed) >= 2 * _CHANGES_KEPT:
            self._forgotten += _CHANGES_KEPT
            del self._changed[:_CHANGES_KEPT]
        self._changed.append(rank)  # first, as an interrupt may only leave too much noted
        at = span_of(rank, rank, self.ranks)
        self.ranks[at], self.layers[at] = ([], []) if layer is None else ([rank], [layer])

    @property
    def version(self) -> int:
        """How many changes there have been."""
        return self._forgotten + len(self._changed)

    def changes_since(self, version: int) -> list[Rank] | None:
        """The ranks that have changed, in order; or None if that is too long ago."""
        first = version - self._forgotten
        return sorted(set(self._changed[first:])) if first >= 0 else None

    @property
    def address(self) -> int:
        """Where the layers' records are now."""
        return self.records.address


def words_of(layers: list[Layer]) -> tuple[list[NDArray[np.int32]], NDArray[np.int32]]:
    """For some of a scene's layers: views of their raw words, (columns, count), and the counts."""
    stores = [layer.store for layer in layers]
    records = stores[0].records.words[[store.slot for store in stores]]
    starts, counts = records[:, START], records[:, COUNT]
    spans = zip(stores, starts.tolist(), (starts + counts).tolist(), strict=True)
    return [store.words[:, start:end] for store, start, end in spans], counts


def carries_of(layers: list[Layer]) -> NDArray[np.float32]:
    """A row for each of a scene's layers, with the fields of its `Carry`."""
    records = layers[0].store.records.words
    slots = [layer.store.slot for layer in layers]
    return records[slots, CARRY : CARRY + len(Carry._fields)].view(np.float32)


def span_of(first: Rank, last: Rank, ranks: list[Rank]) -> slice:
    """The stretch of an ascending list from one rank to another, whether or not it has them."""
    return slice(bisect_left(ranks, first), bisect_right(ranks, last))


def parts_of(scene: Scene) -> list[Scene | GridLayer]:
    """From back to front: its grids, and scenes of the layers between them.

    If all the grids lie on one side of the layers, that is the scene itself.
    """
    cuts = [bisect_left(scene.ranks, (grid.layer,)) for grid in scene.grids]
    parts: list[Scene | GridLayer] = []
    for number, (first, end) in enumerate(pairwise([0, *cuts, len(scene.layers)])):
        if first < end:
            is_whole = end - first == len(scene.layers)
            parts.append(scene if is_whole else _section(scene, number, slice(first, end)))
        parts += scene.grids[number : number + 1]
    return parts


def _section(scene: Scene, number: int, span: slice) -> Scene:
    """The same scene as before for as long as it has the same layers, which spares painters."""
    known, layers = scene.sections, scene.layers[span]
    if number not in known or known[number].layers != layers:
        known[number] = Scene(layers, scene.records, scene.y_up, scene.compiled, scene.ranks[span])
    return known[number]
