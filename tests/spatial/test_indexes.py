"""The indexes that machine code builds, against NumPy's."""

import numpy as np
import pytest

from motes.spatial import CompiledLists, Discs, NumpyLists, Tree, _cells

pytest.importorskip("llvmlite")


def discs(count, side):
    """With giants, outliers and numbers that make no sense."""
    random = np.random.default_rng(count)
    x, y = random.uniform(-side, side, (2, count)).astype(np.float32)
    size = random.uniform(2, 8, count).astype(np.float32)
    size[::50], size[7::77], size[8::99], size[9::400] = 90, np.nan, 0, np.inf
    x[3::333], y[4::444] = 1e30, np.nan
    return x, y, size


def listed(lists, *arguments):
    lists.build(*arguments)
    count = arguments[1] if isinstance(arguments[1], int) else len(arguments[1].x)
    spans = [lists.spans[at : at + 2] for at in lists.spans[:count]]
    return [lists.order[lists.lists[first:end]].tolist() for first, end in spans]


@pytest.mark.parametrize("side", [0, 10, 300])
@pytest.mark.parametrize("count", [1, 2, 17, 900])
def test_code_and_numpy_build_the_same(count, side):
    x, y, size = discs(count, side)
    for search in (
        (Discs(x, y), count, 10, 32),
        (Discs(x, y), Discs(y[:9], x[:9]), 10, 8),
        (Discs(x, y, size), count, 0, 16),
        (Discs(x, y, size), (count + 1) // 2, 0, 256),
    ):
        assert listed(CompiledLists(), *search) == listed(NumpyLists(), *search)
    ours, numpys = Tree(is_compiled=True), Tree(is_compiled=False)
    for tree in (ours, numpys):
        tree.build(x, y, None)
    assert ours.tables[0].tobytes() == numpys.tables[0].tobytes()
    slots = ours.tables[1][3 * len(ours.order) :]
    assert slots.tolist() == numpys.tables[1][3 * len(ours.order) :].tolist()
    assert ours.order[slots[:count]].tolist() == list(range(count))


def test_the_sample_of_a_crowd_favours_no_direction():
    x, y = np.random.default_rng(1).uniform(0, 60, (2, 8000)).astype(np.float32)
    others = np.array(listed(CompiledLists(), Discs(x, y), len(x), 10, 64)[:4000], object)
    inner = [i for i in range(4000) if 10 < x[i] < 50 and 10 < y[i] < 50]
    assert {len(others[i]) for i in inner} == {64}
    for axis in (x, y):
        assert abs(np.mean([axis[list(others[i])].mean() - axis[i] for i in inner])) < 0.3


def test_lists_too_long_to_count_are_refused(monkeypatch):
    monkeypatch.setattr(_cells, "_MOST_LISTED", 50_000)
    x, y, _ = discs(900, 10)
    lists = CompiledLists()
    assert max(map(len, listed(lists, Discs(x, y), 900, 10, 32))) == 32
    with pytest.raises(MemoryError, match="900 particles have too many neighbours"):
        lists.build(Discs(x, y), 900, 10, 256)
