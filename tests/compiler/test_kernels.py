"""Removal, appending, events, tables and loops, against plain Python."""

import struct

import numpy as np
import pytest
from compiler.running import COMPILED, evaluate, kernel_for, rows_of

from motes import Table
from motes.engines._kernel import Batch
from motes.engines._storage import FLAG, PENDING, SERIAL, RecordTable
from motes.math import loop


def remove_marked(row):
    row.keep = row.read(0, row.index(), "int") == 0
    row.stores = {"visits": row.load("visits", "int") + 1}


def append_serials(row):
    serial = row.signal(SERIAL, "int") + row.index()
    row.stores = {"id": serial, "visits": 0}
    row.keep = serial % 7 != 0


@pytest.mark.parametrize("engine", [COMPILED, "numpy"])
@pytest.mark.parametrize("size", [5, 70, 3000, 40_000])
def test_rows_keep_their_order_through_any_pattern_of_removal(engine, size):
    random, jobs = np.random.default_rng(size), RecordTable()
    rows = rows_of(jobs, id=np.zeros(0, np.int32), visits=np.zeros(0, np.int32))
    remove = kernel_for(engine, remove_marked, rows.layout)
    append = kernel_for(engine, append_serials, rows.layout, appends=True)
    ids, visits, serial = np.zeros(0, int), np.zeros(0, int), 0
    for turn in range(120):
        births = size if turn % 40 == 0 else int(random.integers(size // 20 + 3))
        rows.reserve(births)
        rows.ints[PENDING] = births
        append.run(jobs, Batch([rows.slot]))
        new = np.array([n for n in range(serial, serial + births) if n % 7], int)
        ids, visits, serial = np.r_[ids, new], np.r_[visits, 0 * new], serial + births
        marks = np.zeros(len(ids) + 1, np.int32)
        marks[: random.integers(size // 15 + 3)] = 1
        marks[random.random(len(marks)) < random.choice([0, 0, 0.001, 0.1])] = 1
        marks[:] |= turn % 40 == 39
        rows.set_tables([marks])
        remove.run(jobs, Batch([rows.slot]))
        ids, visits = ids[marks[:-1] == 0], visits[marks[:-1] == 0] + 1
        assert np.array_equal(rows.column("id"), ids)
        assert np.array_equal(rows.column("visits"), visits)


def test_events_come_by_job_then_row_then_site(engine):
    def body(row):
        n = row.load("n", "int")
        row.output(n % 2 == 0, 1, n)
        row.output(n % 3 == 0, 2, n, n * 10)
        row.flag = n == 25

    jobs = RecordTable()
    numbers = [range(19), range(0), range(20, 31)]
    sets = [rows_of(jobs, n=np.array(each, np.int32)) for each in numbers]
    output = kernel_for(engine, body, {"n": "int"}).run(jobs, Batch(r.slot for r in sets))
    expected = [
        [rows.slot, site, n, n * 10 * (site - 1)]
        for rows, each in zip(sets, numbers, strict=True)
        for n in each
        for site in (1, 2)
        if n % (site + 1) == 0
    ]
    assert output.events.tolist() == expected
    assert output.flagged
    assert [rows.ints[FLAG] for rows in sets] == [0, 0, 1]


def test_table_reads_are_clamped(engine):
    table = Table([10.0, 20.0, 30.0])
    index = np.array([-5, 0, 1.9, 2, 3, 1e30, -np.inf, np.nan], np.float32)
    assert evaluate(engine, lambda i: table[i], index).tolist() == [10, 10, 20, 30, 30, 30, 10, 10]


def test_a_loop_runs_its_own_count_up_to_the_cap(engine):
    def total(n):
        return loop(lambda i, so_far: so_far + i * 0.5, 0, count=n, cap=10)

    counts = np.arange(-2, 15, dtype=np.int32)
    expected = [sum(range(min(n, 10))) / 2 for n in counts.tolist()]
    assert evaluate(engine, total, counts).tolist() == expected == list(map(total, counts.tolist()))


def test_loops_nest_branch_and_stop_early(engine):
    def collatz(n):
        def halve_or_triple(i, state):
            return state[0] // 2 if state[0] % 2 == 0 else state[0] * 3 + 1, i + 1

        return loop(halve_or_triple, (n, 0), until=lambda state: state[0] == 1, cap=200)[1]

    def total(n):
        return loop(lambda i, so_far: so_far + collatz(i + 1), collatz(n + 1), count=n, cap=30)

    def steps(n):
        return 0 if n == 1 else 1 + steps(n * 3 + 1 if n % 2 else n // 2)

    expected = [sum(map(steps, range(1, n + 2))) for n in range(11)]
    counts = np.arange(11, dtype=np.int32)
    assert evaluate(engine, total, counts, result=np.int32).tolist() == expected


def read_everything(row):
    """Uses inputs, signals and tables that differ from store to store, in a loop too."""
    n = row.signal(SERIAL, "int") + row.index()
    total = loop(
        lambda i, total: total + row.read(0, i - 1, "float"), row.input(0, "float"), cap=9, count=n
    )
    row.stores = {"n": n, "total": total * row.read(1, 1, "float")}
    row.output(n % 4 == 0, 1, total)
    row.keep, row.flag = n % 3 != row.input(1, "int"), n == 6


@pytest.mark.parametrize("appends", [False, True])
@pytest.mark.parametrize("alike", [False, True])
def test_stores_that_numpy_visits_together_fare_as_on_the_native_engine(appends, alike):
    def outcome(engine):
        random, jobs, stores = np.random.default_rng(5), RecordTable(), []
        shared = [random.random(4, np.float32), random.random(2, np.float32)]
        for count in [3, 0, 1, 40, 5000, 2, 4000, 4000, 4000, 4000, 4000, 7]:
            store = rows_of(jobs, n=np.zeros(count, np.int32), total=np.zeros(count, np.float32))
            own = [random.random(random.integers(1, 6), np.float32) for _ in shared]
            store.set_tables(shared if alike or count == 40 else own)
            store.set_inputs(struct.pack("fi", *((1, 2) if alike else (count, count % 3))))
            store.reserve(count)
            store.ints[SERIAL], store.ints[PENDING] = random.integers(9), count * appends
            stores.append(store)
        kernel = kernel_for(engine, read_everything, stores[0].layout, appends)
        output = kernel.run(jobs, Batch(store.slot for store in stores))
        words = [[store.ints[word] for word in (FLAG, PENDING, SERIAL)] for store in stores]
        return output.events.tolist(), words, [store.live.tobytes() for store in stores]

    assert outcome("numpy") == outcome(COMPILED)
