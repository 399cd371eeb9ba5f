"""Lines between particles, as a layer of thin rectangles that every painter can draw.

Each line is a row of a store of its own. Just before drawing, one kernel works out the rows from
the particles at their two ends, so a world that is not drawn pays nothing.
"""

from __future__ import annotations

import functools
from struct import Struct
from typing import Any

from motes.color import WHITE
from motes.compiler import INT_MAX, Layout, Visit
from motes.engines import Engine, Kernel, KernelSource, RecordTable, batch_of
from motes.images import as_sprite
from motes.math import minimum, where
from motes.scene import CARRY, Carry, Layer, Look
from motes.simulation._companions import Companion
from motes.vector import Vec2

_MOVING = ("x", "y", "size", "rotation")
_LAYOUT: Layout = {
    **dict.fromkeys(("one_end", "other_end", "color"), "int"),
    **dict.fromkeys((*_MOVING, "height", "alpha"), "float"),
    **{f"previous_{name}": "float" for name in _MOVING},
}
_READ = ("x", "y", "previous_x", "previous_y", "color", "alpha")
_INPUTS = Struct(f"{len(_READ)}if?3x4B")  # where those columns start; width; a colour, if any
_WIDTH, _HAS_COLOR, _COLOR = range(len(_READ), len(_READ) + 3)
_CARRY = slice(CARRY, CARRY + len(Carry._fields))


class LineLayer:
    """The layer for one companion's lines."""

    def __init__(self, companion: Companion, records: RecordTable) -> None:
        self.companion, live = companion, companion.live
        self._engine, self._ends, self._words = live.kernels.engine, None, None
        self.store = self._engine.new_store(_LAYOUT, records)
        self.store.record.limit = INT_MAX  # so that the stepper never looks at it
        look = live.layer.look
        self.layer = Layer(
            self.store, Look(as_sprite("square"), look.blend, look.smooth), live.placement
        )

    _ends: object
    _words: object

    @property
    def kernel(self) -> Kernel:
        return _kernel_for(self._engine)

    def refresh(self) -> None:
        store, particles = self.store, self.companion.live.store
        ends, width, color = self.companion.lines()
        if not width:
            store.record.count, self._ends = 0, None
            return
        if ends is not self._ends:
            store.record.count = store.record.start = 0
            store.reserve(len(ends))
            store.record.count, self._ends = len(ends), ends
            store.live[:2] = ends.T
        if not len(ends):
            return
        if particles.words is not self._words:
            self._words = particles.words
            store.set_tables([particles.words.reshape(-1)])
        start, stride = particles.record.start, particles.record.stride
        starts = [particles.index[name] * stride + start for name in _READ]
        channels = map(round, color or WHITE)
        store.set_inputs(_INPUTS.pack(*starts, width, color is not None, *channels))
        store.ints[_CARRY] = particles.ints[_CARRY]
        self.kernel.run(store.records, batch_of(store.slot))

    def release(self) -> None:
        self.store.records.release(self.store.slot)


@functools.cache
def _kernel_for(engine: Engine) -> Kernel:
    return engine.compile(KernelSource(_place_line, fingerprint="lines"), _LAYOUT, appends=False)


def _place_line(visit: Visit) -> None:
    rows = visit.load("one_end", "int"), visit.load("other_end", "int")

    def at_ends(column: str) -> list[Any]:
        start, type = visit.input(_READ.index(column), "int"), _LAYOUT[column]
        return [visit.read(0, start + row, type) for row in rows]

    for when in ("", "previous_"):
        a, b = map(Vec2, at_ends(f"{when}x"), at_ends(f"{when}y"))
        place = *((a + b) * 0.5), (b - a).length(), (b - a).angle
        visit.stores |= {when + name: value for name, value in zip(_MOVING, place, strict=True)}
    one, other = at_ends("color")
    mean = (one & other) + ((one ^ other) >> 1 & 0x7F7F7F7F)  # of each byte
    visit.stores |= {
        "color": where(visit.input(_HAS_COLOR, "bool"), visit.input(_COLOR, "int"), mean),
        "alpha": minimum(*at_ends("alpha")),
        "height": visit.input(_WIDTH, "float"),
    }
