"""A new engine takes one class, and one line in the table."""

import pytest

from motes import Emitter, Range, World
from motes.engines import Engine, _choice
from motes.engines._numpy import NumpyKernel


class Bookkeeping(Engine):
    """Runs graphs with NumPy, and notes what it is asked for."""

    name = "bookkeeping"

    def __init__(self):
        self.stores, self.kernels = [], 0

    def compile(self, source, layout, appends):
        self.kernels += 1
        return NumpyKernel(source.graph.storing(layout), appends)

    def new_store(self, layout, records):
        self.stores.append(super().new_store(layout, records))
        return self.stores[-1]


def positions(engine):
    world = World(seed=1, engine=engine)
    emitter = world.add(Emitter(rate=60, speed=Range(0, 50)))
    world.step(10)
    assert world.engine == engine
    return emitter.particles.x.tolist()


def test_it_compiles_and_stores_for_a_world(monkeypatch):
    with pytest.raises(ValueError, match="engine cannot be"):
        World(engine="bookkeeping")
    engine = Bookkeeping()
    monkeypatch.setattr(_choice, "ENGINES", (*_choice.ENGINES, engine))
    assert positions("bookkeeping") == positions("python")
    assert (engine.kernels, [store.count for store in engine.stores]) == (2, [10])
