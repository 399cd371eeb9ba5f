"""The instancer writes into a driver's memory, so it must keep within the room that it asks for."""

import numpy as np
import pytest

from motes import Emitter, Trail, World
from motes.render._passes import view_of
from motes.render.gl._draw_calls import collector_for

UNTOUCHED = 0x55555555


def written(engine, count, trail):
    """The instances and their starts, for a row of particles of which every third is invisible."""
    world = World(seed=1, engine=engine)
    emitter = world.add(Emitter(speed=90, angle=0, lifetime=None, trail=trail))
    emitter.emit(count, size=[0 if number % 3 == 1 else 5 for number in range(count)])
    world.step(30)
    ((_, scene),) = world._simulation.scenes()
    collector = collector_for(scene)
    room = collector.prepare(scene, view_of(False, 100, 0.5, None))
    words = np.full(room + 64, UNTOUCHED, np.int32)
    starts = np.zeros((2, 3 if trail else 2), np.int32)
    collector.write(words.ctypes.data, starts.ctypes.data)
    assert (words[room:] == UNTOUCHED).all()
    return words[: starts[1, -1]].tolist(), starts.tolist()


@pytest.mark.parametrize("trail", [None, Trail()], ids=["quads", "ribbons"])
@pytest.mark.parametrize("count", [1, 8, 9, 257])
def test_both_collectors_agree_and_keep_within_their_room(count, trail):
    words, starts = written("native", count, trail)
    assert starts[0][-1] - starts[0][-2] == count - (count + 1) // 3
    assert (words, starts) == written("numpy", count, trail)
