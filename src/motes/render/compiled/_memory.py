"""The records that Python and the kernels share, and the workspace in which kernels meet."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.lowlevel import FLOAT, I8, I32, LANES, POINTER, SIZE, Expr, ExprType, Struct
from motes.render._passes import Style, View
from motes.render.geometry._quads import INTEGER_FIELDS

BAND = Struct(
    records=POINTER,
    passes=POINTER,
    pixels=POINTER,  # where pixel (0, 0) is, or would be
    pitch=SIZE,  # bytes from one row to the next
    pass_count=I32,
    **dict.fromkeys(("left", "top", "right", "bottom"), I32),  # what this call may touch
    next_pass=I32,  # where to go on after stopping for a kernel that was not compiled yet
    next_chunk=I32,
    **dict.fromkeys(View._fields, FLOAT),
)
"""One thread's share of a drawing. Its workspace follows it."""

PASS = Struct(
    # These eight point at cells, which hold an address once Python has been asked for it.
    produce=POINTER,
    walk=POINTER,
    sample=POINTER,
    stamp_square=POINTER,
    stamp_tiles=POINTER,
    upright=POINTER,
    small=POINTER,
    planes=POINTER,
    columns=POINTER,  # the number in the layout of each column that `produce` reads
    stamps=POINTER,  # a `STAMP_ENTRY` for each whole width up to `widest_stamp`
    texels=POINTER,
    across=POINTER,
    down=POINTER,
    heights=POINTER,  # of erosion
    frame_texels=I32,
    texels_per_row=I32,
    sprite_width=FLOAT,
    sprite_height=FLOAT,
    widest_stamp=FLOAT,
    narrowest_upright=FLOAT,  # that the upright painters can draw
    paints_quads=I32,  # 0 if it has no quads, erodes them, or records its instances
    newest_first=I32,
    rows_per_chunk=I32,
    instance_words=I32,
    recorded=I32,  # counts instances when they go to a buffer instead of a target
    slot=I32,  # of the layer's record in the table of records
    **dict.fromkeys(Style._fields, FLOAT),
)
PASS_TAIL = struct.Struct(f"=i{len(Style._fields)}f")
"""The fields from `slot` on, which differ between layers that look the same."""

STAMP_ENTRY = Struct(
    cell=POINTER,  # of a `STAMP`
    height=FLOAT,  # negative where there is no stamp of this width
    is_square=I32,  # whether it is a single square
)
STAMP = Struct(
    tiles=POINTER,
    square=POINTER,
    spans=POINTER,  # for each strip, its first column, and the rows that are not blank
    frame_bytes=I32,
    strip_bytes=I32,
    halves=I32,  # of strips
    corner_x=FLOAT,  # from the centre of the quad to the corner of the first texel kept
    corner_y=FLOAT,
    columns=I32,  # the pixels that the tiles span
    rows=I32,
)

BLOCK = Struct(
    upper=POINTER,  # its two rows of pixels
    lower=POINTER,
    color=I32,
    alpha=FLOAT,
    thinness=FLOAT,  # for `GLARE`
    unused=I32,  # so that no vector straddles a cache line
    index=I32.times(LANES),  # of the first of each pixel's four texels
    across=I32.times(LANES),  # the bilinear fractions, in the lowest 15 bits
    down=I32.times(LANES),
    weight=I32.times(LANES),  # coverage, times alpha if the blend fades out
    colors=I32.times(LANES),  # in place of `color`, for spans
)
"""Eight pixels that are waiting to be sampled and blended."""

CHUNK = 256
"""Instances go from the kernel that produces them to one that paints them this many at a time."""
SMALL = 8.5
"""Up to this size a level is at most eight texels across, and a quad covers at most ten pixels."""
LARGEST_STAMP = 64
SCRATCH_PITCH = (LARGEST_STAMP + 16) * 4
_LOOK_AHEAD = 16  # instances; painting this many small ones takes as long as a read from memory

_ARRAY = CHUNK + 16  # words; the odd cache line keeps the arrays out of each other's cache sets
_SHOWN_ORDER = 128  # a byte for each instance that shows: its index
DISTANCES = _SHOWN_ORDER + CHUNK + 48
"""Four floats that the producer of spans keeps from one chunk to the next."""
_INSTANCES = DISTANCES + 16
_PREPARED = _INSTANCES + 18 * _ARRAY * 4
QUEUE = _PREPARED + 34 * _ARRAY * 4
QUEUE_END = QUEUE + 48 * BLOCK.size
SCRATCH = QUEUE_END + 128  # its first row may begin a little early
"""Pixels that stand in for those outside the band."""
BAND_BYTES = SCRATCH + SCRATCH_PITCH * (LARGEST_STAMP + 4)


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -address_of(room) % 64)
    copy[...] = array
    return copy


def new_workspace() -> NDArray[Any]:
    """Room for a `BAND` and all that follows it."""
    return aligned(np.zeros(BAND_BYTES, np.uint8))


class Arrays:
    """Named arrays of 32-bit values in a band's workspace."""

    def __init__(self, start: Expr, types: Mapping[str, ExprType]) -> None:
        self._start, self._types = start, dict(types)

    def _address(self, name: str, index: Expr) -> Expr:
        return self._start.at(index, I32).at(list(self._types).index(name) * _ARRAY, I32)

    def get(self, name: str, index: Expr, lanes: int = 0) -> Expr:
        return self._address(name, index).load(self._types[name].times(lanes))

    def put(self, index: Expr, values: Mapping[str, Expr]) -> None:
        for name, value in values.items():
            self._types.setdefault(name, value.type.times(0))
            self._address(name, index).store(value)

    def drop_first(self, count: Expr) -> None:
        """Move the later values of every array down over so many."""
        with count.code.loop(0, len(self._types) * _ARRAY, LANES) as word:
            place = self._start.at(word, I32)
            place.store(place.at(count, I32).load(I32.times(LANES)))


def instance_arrays(band: Expr, fields: tuple[str, ...]) -> Arrays:
    """The chunk of quads or segments that is being drawn."""
    types = {name: I32 if name in INTEGER_FIELDS else FLOAT for name in fields}
    return Arrays(band.at(_INSTANCES), types)


class Chunk:
    """A painter's instances, which it must first `prepare` by vectors, and then paint singly."""

    def __init__(self, band: Expr, count: Expr) -> None:
        self._code, self._count = band.code, count
        self._order, self._listed = band.at(_SHOWN_ORDER), band.code.variable(SIZE)
        self._prepared = Arrays(band.at(_PREPARED), {})

    @contextmanager
    def prepare(self) -> Iterator[Expr]:
        """Loop over the indices of whole vectors of instances."""
        with self._code.loop(0, self._count, LANES) as self._index:
            yield self._index

    def keep(self, shown: Expr, values: Mapping[str, Expr]) -> None:
        """While preparing, note which instances show and what painting them will need."""
        self._prepared.put(self._index, values)
        left = (self._count - self._index).min(LANES)
        bits = shown.as_bits() & (self._code.constant(SIZE, 1) << left) - 1
        self._order.at(self._listed.get()).store(bits.set_bits() + self._index.to(I8))
        self._listed.add(bits.count_bits())

    @contextmanager
    def each_shown(self, fetch: Callable[[Prepared], None] | None = None) -> Iterator[Prepared]:
        """Loop over those that show. `fetch` sees each a little earlier, to warm the cache."""
        end = self._order.at(self._listed.get())
        end.store(self._order.load(I8).spread(_LOOK_AHEAD))  # stale ones would waste fetches
        if fetch is not None:
            with self._code.loop(0, _LOOK_AHEAD) as number:
                fetch(Prepared(self._prepared, self._order.at(number)))
        with self._code.loop(self._order, end) as place:
            instance = Prepared(self._prepared, place)
            if fetch is not None:
                fetch(instance.later(_LOOK_AHEAD))
            yield instance


class Prepared:
    """One instance of a chunk: the values that were kept for it, by name."""

    def __init__(self, arrays: Arrays, place: Expr) -> None:
        self._arrays, self._place = arrays, place
        self._index = place.load(I8).to(SIZE, signed=False)

    def __getitem__(self, name: str) -> Expr:
        return self._arrays.get(name, self._index)

    def unpack(self, fields: Any) -> Any:
        """A named tuple whose fields were all kept."""
        return fields(*(self[name] for name in fields._fields))

    def later(self, distance: Expr | int) -> Prepared:
        """An instance that is painted a little later. Past the last one, it is the first again."""
        return Prepared(self._arrays, self._place.at(distance))
