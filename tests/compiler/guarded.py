"""Run hostile emitters with every kernel buffer against a page that cannot be touched."""

import ctypes
import mmap
import resource
import sys
import warnings

import numpy as np

from motes import Behavior, Curve, Emitter, Flock, Param, Range, Table, Trail, World
from motes.engines import _compiled

PAGE = mmap.PAGESIZE
AFTER = sys.argv[1] == "after"


def guarded(array):
    inner = -(-array.nbytes // PAGE) * PAGE
    block = np.frombuffer(mmap.mmap(-1, inner + 2 * PAGE), np.uint8)
    for offset in (0, PAGE + inner):
        page = ctypes.c_void_p(block.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(page, ctypes.c_size_t(PAGE), 0) == 0
    start = PAGE + (inner - array.nbytes) * AFTER
    copy = block[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy


class GuardedNumpy:
    """Stands in for NumPy where event buffers are allocated."""

    int32 = np.int32

    def empty(self, shape, dtype):
        return guarded(np.empty(shape, dtype))


def run(kernel, records, batch, unguarded=_compiled.NativeKernel.run):
    for rows in (records.stores[slot] for slot in batch.slots):
        rows.words, rows.inputs = guarded(rows.words), guarded(rows.inputs)
        rows.record.columns = rows.words.ctypes.data
        rows.record.inputs = rows.inputs.ctypes.data
        rows.set_tables([guarded(table) for table in rows.tables])
    return unguarded(kernel, records, batch)


class Hostile(Behavior):
    table = Table(np.arange(12.0).reshape(3, 4))
    child = Param(type=Emitter)

    def update(self, p, dt):
        wild = (p.random() - 0.5) * 1e12 / (p.id % 3) * (p.id % 5)
        p.size = self.table[wild, -wild]
        p.x += wild * (p.id % 11 == 0)
        p.emit(self.child, 1)


_compiled.NativeKernel.run, _compiled.np = run, GuardedNumpy()
warnings.simplefilter("ignore")
for count in [*range(1, 40, 3), 600, 1500]:
    world = World(seed=count, engine="native")
    child = Emitter(capacity=count, overflow="replace", lifetime=0.05, alpha=Curve(*np.ones(20)))
    world.add(Emitter(rate=count * 10, lifetime=0.1, speed=9))
    emitter = world.add(
        Emitter(lifetime=Range(0, 0.2), trail=Trail(), behaviors=[Hostile(child=child), Flock()])
    )
    for _ in range(25):
        emitter.emit(count + 2, vx=np.arange(count + 2))
        emitter.kill([0])
        world.step()
    assert len(child)
print("all inside", flush=True)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
last = guarded(np.zeros(4, np.uint8))
ctypes.memset(last.ctypes.data + (4 if AFTER else -1), 0, 1)
