"""The code cache, other processors, and that kernels stay inside their buffers."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from lowlevel.assembling import assembly

import motes
from motes.engines import choose_engine
from motes.engines._codegen import kernel_function
from motes.lowlevel import I32, Function, _cache, _jit
from motes.lowlevel._llvm import Machine
from motes.particles._kernels import KernelSet
from motes.particles._step import STEADY


def answer(number):
    code = Function(I32)
    code.leave(code.constant(I32, number))
    return _jit.machine_code(code)()


def test_cached_code_is_reused_and_damage_is_mended(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTES_CACHE", str(tmp_path))
    assert answer(41) == 41
    (entry,) = tmp_path.iterdir()
    whole = entry.read_bytes()
    os.utime(entry, (1, 1))
    assert (answer(41), entry.stat().st_mtime) == (41, 1)
    entry.write_bytes(whole[:-9])
    assert (answer(41), entry.read_bytes()) == (41, whole)


def test_the_cache_is_bounded_and_touches_only_its_own_files(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTES_CACHE", str(tmp_path))
    monkeypatch.setattr(_cache, "MOST_ENTRIES", 4)
    (tmp_path / "notes.txt").touch()
    assert [answer(n) for n in range(12)] == list(range(12))
    assert (tmp_path / "notes.txt").exists()
    assert len(list(tmp_path.iterdir())) <= 5


def test_a_cache_that_cannot_be_written_is_skipped(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MOTES_CACHE", str(tmp_path / "file" / "folder"))
    assert answer(7) == 7


@pytest.mark.parametrize(
    ("triple", "vector_instruction"),
    [("aarch64-unknown-linux-gnu", ".4s"), ("x86_64-unknown-linux-gnu", "mulps")],
)
def test_kernels_compile_to_vector_code_for_baseline_processors(triple, vector_instruction):
    behaviors = [motes.Bounce(motes.Circle((0, 0), 9)), motes.SubEmitter(motes.Emitter())]
    emitter = motes.Emitter(behaviors=behaviors, trail=motes.Trail(), size=motes.Curve(*range(20)))
    kernels, machine = KernelSet(choose_engine("native"), emitter.settings), Machine(triple)
    for kind in ("step", STEADY):
        text = assembly(
            kernel_function(kernels.graph(kind), kernels.layout, kind == STEADY), machine
        )
        assert vector_instruction in text
        assert "floorf" not in text


@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
@pytest.mark.parametrize("side", ["before", "after"])
def test_no_kernel_touches_a_guard_page(side):
    script = Path(__file__).with_name("guarded.py")
    run = subprocess.run([sys.executable, script, side], capture_output=True, text=True)
    # The script ends by overstepping on purpose, which shows that the guards work.
    assert run.stdout == "all inside\n", run.stderr
    assert run.returncode < 0


def test_code_in_a_reference_cycle_is_freed_safely():
    """The collector finalises in any order, and LLVM's objects must go before their context."""
    program = """
import gc
from motes.lowlevel import VOID, Function
from motes.lowlevel._jit import machine_code
for _ in range(20):
    function = machine_code(Function(VOID))
    function.itself = function
    del function
    gc.collect()
"""
    poisoned = os.environ | {"MALLOC_PERTURB_": "165"}  # so that glibc spoils freed memory
    assert subprocess.run([sys.executable, "-c", program], env=poisoned).returncode == 0
