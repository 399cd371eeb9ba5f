"""The colours that a grid is drawn in."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.color import Color
from motes.compiler import Visit, convert
from motes.engines import KernelSource, RecordTable, batch_of, choose_engine
from motes.params import Domain, Gradient, Reading, changes
from motes.scene import SHADES


class _Shade(NamedTuple):
    """A place between a grid's two levels, as something to read a gradient for."""

    age: float
    progress: float
    speed: float

    def draw(self, key: int) -> float:
        return 0.5


@functools.lru_cache(maxsize=64)
def palette_of(color: Any) -> NDArray[np.int32]:
    """`SHADES` words of premultiplied RGBA.

    They are worked out as the rows of a kernel, which is the quick way to read a value many times.
    """
    packed = Domain(Color).pack(color if changes(color) else Gradient("transparent", color))

    def body(visit: Visit) -> None:
        share = visit.index() / (SHADES - 1)
        shade = Reading(packed.form, visit, _Shade(share, share, share)).value()
        visit.stores = {
            name: convert(value, "float") for name, value in zip("rgba", shade, strict=True)
        }

    engine, records = choose_engine("numpy"), RecordTable()
    store = engine.new_store(dict.fromkeys("rgba", "float"), records)
    store.replace(store.layout, np.zeros((4, SHADES), np.int32))
    store.set_inputs(packed.words)
    store.set_tables(packed.tables)
    engine.compile(KernelSource(body), store.layout, False).run(records, batch_of(store.slot))
    channels = store.live.view(np.float32).clip(0, 255)
    channels[:3] *= channels[3] / 255
    return np.ascontiguousarray((channels.T + 0.5).astype(np.uint8)).view(np.int32).ravel()
