"""Drawing a `Range`, or the like, for particles that are about to be born.

It runs on the `numpy` engine, which compiles nothing and gives the bits that any engine would.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import Layout, Visit, mix_bits, unit_interval
from motes.engines import Kernel, KernelSource, batch_of, choose_engine
from motes.params import Domain, Form, Reading, derive_key
from motes.particles import STARTS_TABLE, Record, signal
from motes.simulation._live import LiveEmitter


class _Newborn:
    """A particle of which only the id is known, as something to read values for."""

    age = progress = speed = 0.0

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._identity = mix_bits(signal(visit, "serial") + visit.index() + signal(visit, "key"))

    def draw(self, key: int) -> float:
        number: float = unit_interval(mix_bits(self._identity ^ key))
        return number

    def number(self, row: int) -> Any:
        index = row * signal(self._visit, "pending") + self._visit.index()
        return self._visit.read(STARTS_TABLE, index, "float")


def _layout(width: int) -> Layout:
    return {str(axis): "float" for axis in range(width)}


@lru_cache(maxsize=256)
def _kernel(form: Form, name: str, width: int) -> Kernel:
    def body(visit: Visit) -> None:
        key = derive_key(derive_key(0, "params"), name)  # as for the kind's parameter of this name
        value = Reading(form, visit, _Newborn(visit), key=key).value()
        visit.stores = dict(zip(_layout(width), value if width > 1 else [value], strict=True))

    return choose_engine("numpy").compile(KernelSource(body), _layout(width), appends=True)


def draw(
    value: Any,
    domain: Domain,
    name: str,
    width: int,
    live: LiveEmitter,
    count: int,
    numbers: NDArray[np.float32] | None = None,
) -> NDArray[np.float32]:
    """A checked value for each of an emitter's next particles: (count, width).

    `numbers` has a row for each of the value's placeholders.
    """
    engine, packed = choose_engine("numpy"), domain.pack(value)
    store = engine.new_store(_layout(width), engine.new_records(Record))
    store.reserve(count)
    store.set_inputs(packed.words)
    if numbers is not None:
        store.set_tables([numbers.ravel()])
    record, theirs = store.record, live.store.record
    record.key, record.serial, record.pending = theirs.key, theirs.serial, count
    _kernel(packed.form, name, width).run(store.records, batch_of(store.slot))
    return store.live.view(np.float32).T
