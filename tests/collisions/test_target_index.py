"""Machine code and NumPy build the same index of a `Targets`."""

import numpy as np
import pytest

from motes.lowlevel import native_obstacle
from motes.shapes._target_blocks import block_of
from motes.shapes._target_index import indexer_code


@pytest.mark.skipif(native_obstacle() is not None, reason="needs the native engine")
@pytest.mark.parametrize("count", [1, 2, 31, 33, 200, 1025, 2500])
@pytest.mark.parametrize("spread", [(0, 0), (2000, 300), (5, 1e6), (1e15, 1e15)])
@pytest.mark.parametrize("turned", [False, True])
def test_the_words_are_the_same(count, spread, turned):
    indexer_code().final()
    random = np.random.default_rng(count)
    now = random.uniform(0, [*spread, 40, 40, 9, 90 * turned], (count, 6)).T
    was = now + random.normal(0, [5, 5, 0, 0, 0, turned], (count, 6)).T
    materials = random.uniform(0, 3, (3, count))
    compiled, reference = (block_of(now, was, True, [], materials, way) for way in (True, False))
    assert np.array_equal(compiled, reference)
    assert compiled[-1] != 0  # the last bin's summary has every group
