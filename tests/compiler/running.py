"""Run a function of arrays through an engine, with no particles involved."""

import sys

import numpy as np

from motes.engines import KernelSource, choose_engine
from motes.engines._kernel import Batch
from motes.engines._storage import ColumnStore, RecordTable

COMPILED = "wasm" if sys.platform == "emscripten" else "native"
TYPES = {"f": "float", "i": "int"}


def kernel_for(engine, body, layout, appends=False):
    return choose_engine(engine).compile(KernelSource(body), layout, appends)


def rows_of(jobs, **columns):
    rows = ColumnStore({name: TYPES[array.dtype.kind] for name, array in columns.items()}, jobs)
    rows.replace(rows.layout, np.stack([array.view(np.int32) for array in columns.values()]))
    return rows


def evaluate(engine, function, *arrays, result=np.float32):
    """`function` applied to each row of the arrays."""
    inputs = {f"in{i}": np.ascontiguousarray(array) for i, array in enumerate(arrays)}
    jobs = RecordTable()
    rows = rows_of(jobs, **inputs, out=np.zeros(len(arrays[0]), result))

    def body(row):
        values = [row.load(name, rows.layout[name]) for name in inputs]
        state = {"out": row.load("out", rows.layout["out"])}
        row.run(lambda: state.update(out=function(*values)), state, ColumnStore)
        row.stores = state

    kernel_for(engine, body, rows.layout).run(jobs, Batch([rows.slot]))
    return rows.column("out").copy()


def same_bits(a, b):
    """Only the bits of a NaN may differ."""
    equal = a.view(np.int32) == b.view(np.int32) if a.itemsize == 4 else a == b
    return a.shape == b.shape and bool(np.all(equal | ((a != a) & (b != b))))
