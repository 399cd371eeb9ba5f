"""The IR's control flow and stand-in operations, and that only the printers know a target."""

import ast
import itertools
import re
import uuid
from pathlib import Path

import numpy as np
import pytest
from lowlevel.assembling import assembly

import motes
from motes.engines import choose_engine
from motes.engines._codegen import kernel_function
from motes.lowlevel import (
    FLOAT,
    I8,
    I16,
    I32,
    POINTER,
    SIZE,
    VOID,
    Function,
    StagedCode,
    Variable,
    _jit,
)
from motes.lowlevel._llvm import Machine, llvm_text
from motes.particles._kernels import KernelSet
from motes.render.compiled._driver import driver


def collatz_steps():
    """The steps that all the numbers up to the argument take, or -1 once there are too many."""
    code = Function(I32, I32)
    total = code.variable(I32)
    with code.loop(1, code.arguments[0] + 1) as start:
        number = Variable(start)
        with code.repeat(lambda: number.get() != 1):
            with code.when(number.get() & 1 == 0):
                number.set(number.get() >> 1)
            with code.otherwise():
                number.set(number.get() * 3 + 1)
            total.add(1)
        with code.when(total.get() > 300, rarely=True):
            code.leave(code.constant(I32, -1))
    code.leave(total.get())
    return code


def test_variables_follow_nested_loops_and_branches():
    function = _jit.machine_code(collatz_steps())
    published = [0, 1, 7, 2, 5, 8, 16, 3, 19, 6]  # OEIS A006577
    assert [function(n) for n in range(11)] == [0, *itertools.accumulate(published)]
    assert function(27) == -1


def test_data_may_be_empty():
    code = Function(I32)
    code.data(b"")
    code.leave(code.data(b"\x07").load(I8).to(I32))
    assert _jit.machine_code(code)() == 7


def test_code_that_is_asked_for_too_early_can_still_be_written():
    code = StagedCode(str(uuid.uuid4()))
    with pytest.raises(RuntimeError, match="write_with"):
        code.final()
    code.write_with(collatz_steps)
    assert code.final()(3) == 8


def test_variables_stay_out_of_memory():
    assert not re.search("alloca|load|store", llvm_text(collatz_steps(), _jit.host()))


FLOATS = np.array([-0.0, 0.5, -0.5, -3, 8388607.5, -1e30, np.inf, np.nan], np.float32)
SHORTS = np.random.default_rng(0).integers(-32767, 32768, (2, 16)).astype(np.int16)
BYTES = np.random.default_rng(1).integers(16, size=(2, 32)).astype(np.int8)
ORDER = np.array([7, 0, 0, 3, 2, 6, 1, 5], np.int32)


@pytest.mark.parametrize("baseline", [False, True])
@pytest.mark.parametrize(
    ("operation", "type", "inputs", "expected"),
    [
        ("floor", FLOAT.times(8), [FLOATS], np.floor(FLOATS)),
        ("permute", I32.times(8), [ORDER * 11 + 1, ORDER], (ORDER * 11 + 1)[ORDER]),
        ("shuffle", I8.times(32), BYTES, BYTES[0][BYTES[1] + np.arange(32) // 16 * 16]),
        ("scale", I16.times(16), SHORTS, (SHORTS.prod(0, int) + 16384 >> 15).astype(np.int16)),
    ],
)
def test_stand_ins_give_the_same_bits(monkeypatch, baseline, operation, type, inputs, expected):
    if baseline:
        machine = Machine(_jit.host().triple)
        monkeypatch.setattr(_jit, "host", lambda: machine)
    code, words = Function(VOID, POINTER), np.array(inputs)
    first, *rest = (code.arguments[0].at(n, type).load(type) for n in range(len(words)))
    code.arguments[0].store(getattr(first, operation)(*rest))
    _jit.machine_code(code)(words.ctypes.data)
    assert words[0].tobytes() == expected.tobytes()


def test_one_tree_prints_for_pointers_of_either_width():
    kernels = KernelSet(choose_engine("native"), motes.preset("fire").emitters[0].settings)
    step = kernel_function(kernels.graph("step"), kernels.layout, False)
    assert step.result == SIZE
    narrow = Machine("wasm32-unknown-unknown", features="+simd128", pointer_bits=32)
    assert "define i64" in llvm_text(step, Machine("x86_64-unknown-linux-gnu"))
    assert "define i32" in llvm_text(step, narrow)
    for function in (step, driver()):
        # Tables have entries of 64 bits on every target, but nothing computes with so many.
        assert "i64" not in llvm_text(function, narrow).replace("getelementptr i64", "")
        assert "f32x4" in assembly(function, narrow)


SPEAKS_LLVM = re.compile(
    r"llvm\.\w|getelementptr|shufflevector|\b[if]cmp\b|\balloca\b|\bctpop\b|\bfabs\b|\.sat\b"
    r"|label %|x86\.|aarch64\."
)
NAMES_A_TYPE = re.compile(r"\b(i8|i16|i32|i64|v128|i8x16|i16x8|i32x4|f32x4)\b")


def files_that_say(pattern):
    source, speakers = Path(motes.__file__).parent, set()
    for path in source.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        if any(isinstance(text, str) and pattern.search(text) for text in constants):
            speakers.add(path.relative_to(source).as_posix())
    return speakers


def test_only_the_printers_hold_their_targets_text():
    assert files_that_say(SPEAKS_LLVM) == {"lowlevel/_llvm.py"}
    outside_wasm = {f for f in files_that_say(NAMES_A_TYPE) if not f.startswith("lowlevel/wasm/")}
    assert outside_wasm == {"lowlevel/_llvm.py"}
