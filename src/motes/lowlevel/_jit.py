"""Turn a function of the IR into callable machine code. The only module that touches llvmlite."""

from __future__ import annotations

import ctypes
import functools
import os
import threading
from typing import Any

from motes.lowlevel._cache import cached
from motes.lowlevel._ir import I32, POINTER, SIZE, VOID, Function
from motes.lowlevel._llvm import ENTRY, Machine, llvm_text

_C_TYPES: Any = {VOID: None, I32: ctypes.c_int32, SIZE: ctypes.c_ssize_t, POINTER: ctypes.c_void_p}

# LLVM's global context is not thread-safe, and ctypes releases the GIL.
_lock = threading.RLock()


@functools.cache
def _binding() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


@functools.cache
def host() -> Machine:
    """This processor, or its architecture's baseline when `MOTES_CPU=baseline` is set."""
    llvm = _binding()
    machine = Machine(llvm.get_process_triple(), pointer_bits=8 * ctypes.sizeof(ctypes.c_void_p))
    if os.environ.get("MOTES_CPU") == "baseline":
        return machine
    features = llvm.get_host_cpu_features().flatten()
    return machine._replace(cpu=llvm.get_host_cpu_name(), features=features)


def _parse(text: str, target: Any) -> Any:
    module = _binding().parse_assembly(text)
    module.triple, module.data_layout = host().triple, str(target.target_data)
    module.verify()
    return module


def machine_code(function: Function) -> Any:
    """The function as one of ctypes, which releases the GIL while it runs and owns its code."""
    types = [function.result, *(argument.type for argument in function.arguments)]
    return _load(llvm_text(function, host()), ctypes.CFUNCTYPE(*[_C_TYPES[t] for t in types]))


@functools.lru_cache(maxsize=256)  # so that equal functions share their code
def _load(text: str, signature: Any) -> Any:
    with _lock:
        llvm, machine = _binding(), host()
        target = llvm.Target.from_triple(machine.triple).create_target_machine(
            cpu=machine.cpu, features=machine.features, opt=2, jit=True
        )
        code = cached(
            f"{llvm.llvm_version_info} {machine}\n{text}",
            lambda: target.emit_object(_parse(text, target)),
        )
        engine = llvm.create_mcjit_compiler(_parse("", target), target)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        function = signature(engine.get_function_address(ENTRY))
    function.engine = engine
    return function


@functools.cache
def native_obstacle() -> Exception | None:
    """What keeps native code from running here: an `ImportError` if llvmlite is just absent."""
    try:
        _binding().check_jit_execution()  # where that is banned, the probe below would crash
        machine_code(Function(VOID))()
    except Exception as error:  # a missing library, a ban on executable memory, ...
        return error
    return None
