"""A kernel's run gives the same rows, events and sums however threads cut it up."""

import copy
import itertools
import threading

import numpy as np
import pytest
from compiler.running import kernel_for, rows_of

from motes import Emitter, Range, World
from motes.compiler import SUM
from motes.engines import _compiled, _shared
from motes.engines._kernel import Batch
from motes.engines._storage import FLAG, RecordTable
from motes.lowlevel import Sharing


def busy(row):
    n = row.load("n", "int")
    row.stores = {"n": n + 1, "place": row.index()}
    row.keep, row.flag = row.read(0, row.index(), "int") == 0, n % 1000 == 999
    row.output(n % 7 == 0, 1, n, row.index(), 0, 0)
    row.accumulate(n % 5 != 0, 3, n, n * 0.5)
    row.accumulate(n % 3 == 0, 4, row.index(), 1)


def sums_in(output):
    among = output.events[output.events[:, 1] == SUM][:, [0, 2, 3, 4]]
    return np.concatenate([among, *output.sums]).tolist()


def history(engine, counts):
    random, records = np.random.default_rng(1), RecordTable()
    columns = [np.arange(count, dtype=np.int32) for count in counts]
    stores = [rows_of(records, n=n, place=n) for n in columns]
    kernel, found = kernel_for(engine, busy, stores[0].layout), []
    for turn in range(12):
        for store in stores:
            marks = random.random(store.count + 1) < random.choice([0, 0.002, 0.2])
            marks[: random.integers(store.count // (2 if turn == 5 else 20) + 1)] = True
            store.set_tables([marks.astype(np.int32)])
        output = kernel.run(records, Batch(store.slot for store in reversed(stores)))
        found += [output.events[output.events[:, 1] != SUM].tolist(), sums_in(output)]
        found += [(store.live.tobytes(), store.ints[FLAG]) for store in stores]
    return found


@pytest.fixture
def cuts(monkeypatch):
    """Has every run after the first cut at random, and lists the cuts."""
    random, made, split = np.random.default_rng(2), [], Sharing.split

    def at_random(self, rows, most):
        bands = len(split(self, rows, 2 + len(made) % 4)) - 1
        made.append([0, *sorted(random.integers(rows + 1, size=bands - 1).tolist()), rows])
        return made[-1]

    monkeypatch.setattr(_compiled, "WORTH_SHARING", 0)
    monkeypatch.setattr(_shared.Sharing, "split", at_random)
    return made


@pytest.mark.parametrize("counts", [[3000], [40], [5, 0, 2000, 17, 0, 300, 900, 0]])
def test_any_cuts_give_what_numpy_does(cuts, counts):
    assert history("native", counts) == history("numpy", counts)
    assert max(map(len, cuts)) > 3


def test_sums_come_by_row_and_then_by_site(engine):
    records = RecordTable()
    store = rows_of(records, n=np.arange(19, dtype=np.int32), place=np.zeros(19, np.int32))
    store.set_tables([np.zeros(1, np.int32)])
    output = kernel_for(engine, busy, store.layout).run(records, Batch([store.slot]))
    expected = [
        [store.slot, key, n, int(np.float32(amount).view(np.int32))]
        for n in range(19)
        for key, amount, fires in [(3, n / 2, n % 5), (4, 1, n % 3 == 0)]
        if fires
    ]
    assert sums_in(output) == expected


def test_a_world_of_one_thread_shares_nothing(cuts):
    def shared_runs(world):
        before = len(cuts)
        world.step(3)
        return len(cuts) - before

    world = World(seed=1, engine="native", threads=1)
    world.add(Emitter(burst=500, speed=Range(0, 50), prewarm=0.1))
    world.restore(world.snapshot())
    assert len(cuts) == shared_runs(world) == shared_runs(copy.deepcopy(world)) == 0
    world.threads = 2
    assert shared_runs(world) == 3


def test_a_small_emitter_is_stepped_by_the_caller_alone(monkeypatch):
    monkeypatch.setattr(_compiled, "_clock", itertools.count(step=1e-5).__next__)
    monkeypatch.setattr(_shared, "SharedRuns", None)
    world, threads = World(seed=1, engine="native", threads=4), threading.active_count()
    world.add(Emitter(burst=500))
    world.step(5)
    assert threading.active_count() <= threads


def test_an_interrupt_while_parts_are_joined_leaves_no_row_twice(cuts, monkeypatch):
    def interrupted(store, parts):
        monkeypatch.setattr(_shared, "_joining", joining)
        yield from itertools.islice(joining(store, parts), 3)
        raise KeyboardInterrupt

    records, joining, n = RecordTable(), _shared._joining, np.arange(3000, dtype=np.int32)
    store = rows_of(records, n=n, place=n)
    kernel, batch = kernel_for("native", busy, store.layout), Batch([store.slot])
    store.set_tables([n * 0])
    kernel.run(records, batch)
    store.set_tables([n % 2])
    monkeypatch.setattr(_shared, "_joining", interrupted)
    with pytest.raises(KeyboardInterrupt):
        kernel.run(records, batch)
    assert store.column("n").tolist() == (n[::2] + 2).tolist()
