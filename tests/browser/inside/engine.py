"""Tests that run only inside Pyodide. tests/browser/test_in_node.py takes them there."""

import ctypes
import gc
import importlib.util
import platform
import sys
import types

import js
import numpy as np
import pyodide_js
import pytest

import motes
from motes import Behavior, Canvas, Emitter, Range, World
from motes.engines import _choice
from motes.lowlevel import I32, Function
from motes.lowlevel.wasm import _runtime

EMSCRIPTEN = pyodide_js._module


def sparks(*behaviors, **options):
    world = World(seed=1, **options)
    look = {"size": Range(2, 9), "color": motes.Gradient("gold", "hsl(0, 100%, 50%)")}
    motion = {"position": (40, 30), "speed": Range(0, 90), "lifetime": Range(0.1, 0.5)}
    world.add(Emitter(rate=900, **look, **motion, behaviors=list(behaviors)))
    return world


def film(world, between=lambda: None):
    canvas, frames = Canvas(80, 60), []
    for _ in range(6):
        world.step(4)
        between()
        world.draw(canvas)
        frames += [world.emitters[0].particles.x.tobytes(), canvas.buffer.tobytes()]
    assert canvas.buffer.any()
    return frames


def test_it_is_chosen_and_threads_are_not_missed():
    assert sparks().engine == "wasm"
    assert film(sparks(threads=4)) == film(sparks(engine="wasm", threads=1))
    with pytest.raises(RuntimeError, match="llvmlite"):
        World(engine="native")


def test_a_kernel_is_interpreted_until_compiling_it_would_have_paid(monkeypatch):
    monkeypatch.delenv("MOTES_BACKGROUND")
    world, reference = (sparks(motes.Turbulence(), engine=name) for name in ("wasm", "numpy"))
    world.step()
    functions = EMSCRIPTEN.wasmTable.length
    world.step(20)
    assert EMSCRIPTEN.wasmTable.length == functions
    reference.step(21)
    for each in world, reference:
        each.emitters[0].emit(20_000)
        each.step(4)
    assert EMSCRIPTEN.wasmTable.length > functions
    assert (world.emitters[0].particles.x == reference.emitters[0].particles.x).all()


def test_memory_may_grow_between_steps_and_within_them():
    ballast, sizes = [], set()

    def grow():
        before = EMSCRIPTEN.memory.buffer.byteLength
        while EMSCRIPTEN.memory.buffer.byteLength == before:
            ballast.append(np.empty(16 << 20, np.uint8))
        sizes.add(EMSCRIPTEN.memory.buffer.byteLength)

    class Calls(Behavior):
        function = motes.Param(type=object)

        def update(self, p, dt):
            if (p.id % 100 == 7) & p.at(0.05):
                p.call(self.function)

    assert film(sparks(Calls(grow)), grow) == film(sparks(Calls(lambda: None)))
    assert len(sizes) >= 9


def test_a_very_long_method_is_compiled_and_freed():
    class Long(Behavior):
        def update(self, p, dt):
            x = p.x
            for _ in range(2500):
                x = x * 0.5 + 3
            p.x = x

    world = World()
    world.add(Emitter(burst=1, behaviors=[Long()]))
    world.step(2)
    assert world.emitters[0].particles.x.tolist() == [6]
    del world, Long
    gc.collect()


def answer(number):
    code = Function(I32)
    code.leave(code.constant(I32, number))
    return _runtime.wasm_code(code)


def test_a_function_that_is_dropped_leaves_the_table():
    function = answer(42)
    slot = ctypes.cast(function, ctypes.c_void_p).value
    assert function() == 42 and EMSCRIPTEN.wasmTable.get(slot)
    del function
    gc.collect()
    assert not EMSCRIPTEN.wasmTable.get(slot)


@pytest.fixture
def anew():
    """Has the page looked at again, now and after the test."""

    def forget():
        for cached in (_runtime.page, _runtime.page_obstacle, _runtime.has_relaxed_simd):
            cached.cache_clear()
        _choice._fastest.cache_clear()

    forget()
    yield
    forget()


def test_a_stand_in_for_pygbags_page_runs_kernels(anew, monkeypatch):
    js.wasmMemory, js.wasmTable = EMSCRIPTEN.memory, EMSCRIPTEN.wasmTable
    monkeypatch.setattr(platform, "window", types.SimpleNamespace(eval=js.eval), raising=False)
    assert isinstance(_runtime.page(), _runtime.PygbagPage)
    assert answer(7)() == 7
    worlds = [sparks(motes.Vortex(), engine=engine) for engine in ("auto", "numpy")]
    assert film(worlds[0])[::2] == film(worlds[1])[::2]
    assert worlds[0].engine == "wasm"


@pytest.mark.parametrize("change", ["gone", "another"])
def test_if_pyodide_changes_it_falls_back_with_a_warning(anew, monkeypatch, change):
    private = js.Object.new()
    private.wasmTable = EMSCRIPTEN.wasmTable
    if change == "another":
        private.memory = js.WebAssembly.Memory.new(initial=1)
    changed = types.SimpleNamespace(_module=private)
    monkeypatch.setitem(sys.modules, "pyodide_js", changed)
    with pytest.warns(RuntimeWarning, match="cannot run the WebAssembly.*slower numpy engine"):
        world = sparks()
    assert world.engine == "numpy" and film(world)
    with pytest.raises(RuntimeError, match="the wasm engine needs"):
        World(engine="wasm")


def test_numpy_is_enough_for_every_name_and_for_files_and_saved_games(tmp_path):
    assert not any(map(importlib.util.find_spec, ["PIL", "platformdirs", "defusedxml", "rich"]))
    exec("from motes import *", {})
    motes.save(motes.preset("fire"), tmp_path / "fire.toml")
    assert repr(motes.load(tmp_path / "fire.toml").emitters) == repr(motes.preset("fire").emitters)
    world = sparks()
    world.step(9)
    assert film(World.from_bytes(world.to_bytes())) == film(world)


@pytest.mark.parametrize(
    "use",
    [
        lambda file: Canvas(4, 4).save(file),
        lambda file: motes.export(motes.preset("dust"), file),
        lambda file: motes.Mask.from_text("A"),
        lambda file: Emitter(image=file),
        lambda file: motes.floating_text("9", font=file),
    ],
)
def test_what_needs_pillow_says_so(use, tmp_path):
    (file := tmp_path / "picture.png").write_bytes(b"kept")
    with pytest.raises(ModuleNotFoundError, match=r'needs Pillow.*micropip.install\("pillow"\)'):
        use(file)
    assert file.read_bytes() == b"kept"


def test_addresses_past_two_gibibytes_work():
    expected, ballast = film(sparks()), []
    for size in (64 << 20, 1 << 20, 1 << 14, 512):  # until every gap below is full
        while not ballast or ballast[-1].ctypes.data < 2**31 or len(ballast[-1]) != size:
            ballast.append(np.empty(size, np.uint8))
    assert film(sparks()) == expected
    assert answer(5)() == 5
    canvas = Canvas(80, 60, "navy")
    assert canvas.buffer.ctypes.data > 2**31

    # Node.js has no HTML canvas, so this stands in for one's context.
    context = js.eval("""({
        canvas: {width: 80, height: 60},
        data: new Uint8ClampedArray(new Uint32Array(80 * 60).fill(0xff800000).buffer),
        getImageData() { return {data: this.data.slice()} },
        putImageData(image) { this.data = image.data },
    })""")
    (world := sparks()).step(9)
    world.draw(context)
    world.draw(canvas)
    assert list(context.data) == canvas.buffer.ravel().tolist()
