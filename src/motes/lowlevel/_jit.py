"""Turn LLVM IR text into callable machine code. The only module that touches llvmlite."""

from __future__ import annotations

import ctypes
import functools
import os
import threading
from dataclasses import dataclass
from typing import Any

from motes.lowlevel._cache import cached

# LLVM's global context is not thread-safe, and ctypes releases the GIL.
_lock = threading.RLock()


@dataclass(frozen=True)
class Machine:
    """A processor to generate code for."""

    triple: str
    cpu: str = "generic"
    features: str = ""

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")


@functools.cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


@functools.cache
def host() -> Machine:
    """This processor, or its architecture's baseline when `MOTES_CPU=baseline` is set."""
    llvm = _llvm()
    if os.environ.get("MOTES_CPU") == "baseline":
        return Machine(llvm.get_process_triple())
    features = llvm.get_host_cpu_features().flatten()
    return Machine(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def _target(machine: Machine) -> Any:
    target = _llvm().Target.from_triple(machine.triple)
    return target.create_target_machine(cpu=machine.cpu, features=machine.features, opt=2, jit=True)


def _module(text: str, machine: Machine, target: Any) -> Any:
    module = _llvm().parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(target.target_data)
    module.verify()
    return module


class Library:
    """Machine code for the host. It is freed with the last function taken from it.

    LLVM's IR passes are not run: they are slow, and our IR is written not to need them.
    """

    def __init__(self, text: str) -> None:
        with _lock:
            llvm, machine = _llvm(), host()
            target = _target(machine)
            code = cached(
                f"{llvm.llvm_version_info} {machine}\n{text}",
                lambda: target.emit_object(_module(text, machine, target)),
            )
            self._engine = llvm.create_mcjit_compiler(_module("", machine, target), target)
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()

    def function(self, name: str, result: Any, *arguments: Any) -> Any:
        """A ctypes function, which releases the GIL while it runs."""
        with _lock:
            address = self._engine.get_function_address(name)
        function: Any = ctypes.CFUNCTYPE(result, *arguments)(address)
        function.library = self
        return function


def assembly(text: str, machine: Machine) -> str:
    """Compile for any processor that LLVM knows, without running anything."""
    with _lock:
        _llvm().initialize_all_targets()
        _llvm().initialize_all_asmprinters()
        target = _target(machine)
        return str(target.emit_assembly(_module(text, machine, target)))


@functools.cache
def native_obstacle() -> Exception | None:
    """What keeps native code from running here: an `ImportError` if llvmlite is just absent."""
    try:
        _llvm().check_jit_execution()  # where that is banned, the probe below would crash
        Library("define i32 @probe() { ret i32 0 }").function("probe", ctypes.c_int32)()
    except Exception as error:  # a missing library, a ban on executable memory, ...
        return error
    return None
