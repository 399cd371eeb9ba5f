"""The records that Python and the kernels share, and the workspace in which kernels meet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from motes.render._passes import Style, View
from motes.render._quads import INTEGER_FIELDS
from motes.render.native._ir import (
    FLOAT,
    I32,
    I64,
    LANES,
    POINTER,
    Function,
    Struct,
    Type,
    Value,
    Variable,
)

BAND = Struct(
    jobs=POINTER,
    passes=POINTER,
    pixels=POINTER,  # where pixel (0, 0) is, or would be
    pitch=I64,  # bytes from one row to the next
    pass_count=I32,
    **dict.fromkeys(("left", "top", "right", "bottom"), I32),  # what this call may touch
    next_pass=I32,  # where to go on after stopping for a kernel that was not compiled yet
    next_chunk=I32,
    **dict.fromkeys(View._fields, FLOAT),
)
"""One thread's share of a drawing. Its workspace follows it."""

PASS = Struct(
    # These four point at cells that hold a kernel's address once it has been compiled.
    produce=POINTER,
    sample=POINTER,
    stamp_one_tile=POINTER,
    stamp_tiles=POINTER,
    columns=POINTER,  # the number in the layout of each column that `produce` reads
    stamps=POINTER,  # a `STAMP` for each whole width below `stamp_count`
    texels=POINTER,
    across=POINTER,
    down=POINTER,
    frame_bytes=I64,
    texels_per_row=I32,
    sprite_width=FLOAT,
    sprite_height=FLOAT,
    stamp_count=I32,
    newest_first=I32,
    rows_per_chunk=I32,
    slot=I32,  # of the layer's record in the job table
    **dict.fromkeys(Style._fields, FLOAT),
)

STAMP = Struct(
    tiles=POINTER,
    places=POINTER,  # each tile's byte and row within the stamp
    frame_bytes=I64,
    tile_count=I32,  # zero where there is no stamp of this width
    height=FLOAT,
    corner_x=FLOAT,  # from the centre of the quad to the corner of the first texel kept
    corner_y=FLOAT,
    columns=I32,  # the pixels that the tiles span
    rows=I32,
)

CHUNK = 256
"""Instances go from the kernel that produces them to one that paints them this many at a time."""
WINDOW = 64
"""A painter prepares this many with vector code, then paints those that show one by one."""
LARGEST_STAMP = 64
SCRATCH_SIDE = LARGEST_STAMP + 4

_INSTANCES = 256
_PREPARED = _INSTANCES + 16 * (CHUNK + 16) * 4
SCRATCH = _PREPARED + 40 * WINDOW * 4
"""Pixels that stand in for those outside the band."""
BAND_BYTES = SCRATCH + SCRATCH_SIDE * SCRATCH_SIDE * 4


class Arrays:
    """Named arrays of 32-bit values in a band's workspace."""

    def __init__(self, start: Value, length: int, types: Mapping[str, Type]) -> None:
        self._start, self._length, self._types = start, length, dict(types)

    def _address(self, name: str, index: Value) -> Value:
        return self._start.at(index, I32).at(list(self._types).index(name) * self._length, I32)

    def get(self, name: str, index: Value, lanes: int = 0) -> Value:
        return self._address(name, index).load(self._types[name].times(lanes))

    def put(self, index: Value, values: Mapping[str, Value]) -> None:
        for name, value in values.items():
            self._types.setdefault(name, value.type.times(0))
            self._address(name, index).store(value)


def instance_arrays(band: Value, fields: tuple[str, ...]) -> Arrays:
    """The chunk of quads or segments that is being drawn."""
    types = {name: I32 if name in INTEGER_FIELDS else FLOAT for name in fields}
    return Arrays(band.at(_INSTANCES), CHUNK + 16, types)


class Window:
    """Up to `WINDOW` instances: first `prepare` them, then visit `each_shown`."""

    def __init__(self, code: Function, band: Value, first: Value, count: Value) -> None:
        self._code, self._first = code, first
        self._count = code.select(count - first < WINDOW, count - first, WINDOW)
        self._prepared = Arrays(band.at(_PREPARED), WINDOW, {})
        self._shown = Variable(code.constant(I64, 0))

    @contextmanager
    def prepare(self) -> Iterator[Value]:
        """Loop over the indices in the chunk of whole vectors of instances."""
        with self._code.loop(0, self._count, LANES) as self._offset:
            yield self._first + self._offset

    def keep(self, shown: Value, values: Mapping[str, Value]) -> None:
        """While preparing, note which instances show and what painting them will need."""
        self._prepared.put(self._offset, values)
        bits = shown.as_bits().to(I64, signed=False)
        self._shown.set(self._shown.get() | bits << self._offset)

    @contextmanager
    def each_shown(self) -> Iterator[Prepared]:
        real = self._code.constant(I64, -1).shift_in_zeros(WINDOW - self._count)
        with self._code.each_bit(self._shown.get() & real) as index:
            yield Prepared(self._prepared, index)


class Prepared:
    """What was kept for one instance, by name."""

    def __init__(self, arrays: Arrays, index: Value) -> None:
        self._arrays, self._index = arrays, index

    def __getitem__(self, name: str) -> Value:
        return self._arrays.get(name, self._index)


@contextmanager
def each_window(code: Function, band: Value, count: Value) -> Iterator[Window]:
    with code.loop(0, count, WINDOW) as first:
        yield Window(code, band, first, count)
