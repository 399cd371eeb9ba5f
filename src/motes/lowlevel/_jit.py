"""Turn a function of the IR into callable machine code. The only module that touches llvmlite."""

from __future__ import annotations

import ctypes
import functools
import os
from typing import Any

from motes.lowlevel import _cache
from motes.lowlevel._background import no_fork
from motes.lowlevel._ir import I32, POINTER, SIZE, VOID, Function
from motes.lowlevel._llvm import ENTRY, Machine, llvm_text

_LETTERS = {VOID: "v", I32: "i", SIZE: "s", POINTER: "p"}
_C_TYPES: Any = {"v": None, "i": ctypes.c_int32, "s": ctypes.c_ssize_t, "p": ctypes.c_void_p}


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


def compiler_identity() -> str:
    return f"{_binding().llvm_version_info} {host()}"


class Listing:
    """A function as LLVM's text, to be compiled as a draft or in full. Both give the same bits.

    A draft is made in a third of the time, and runs two or three times slower.
    """

    def __init__(self, function: Function) -> None:
        types = [function.result, *(argument.type for argument in function.arguments)]
        self._signature = "".join(_LETTERS[type] for type in types)
        self._text = llvm_text(function, host())

    def entry_name(self, draft: bool) -> str:
        """What its code is called in the cache."""
        key = f"{compiler_identity()} {draft} {self._signature}\n{self._text}"
        return _cache.name_for(key, _cache.CODE)

    def compile(self, draft: bool) -> Any:
        """The function, from the cache if it is there."""
        name = self.entry_name(draft)
        if (entry := _cache.read(name)) is None:
            entry = f"{self._signature}\n".encode() + object_code(self._text, draft)
            _cache.write(name, entry)
        return load(entry)


def machine_code(function: Function) -> Any:
    """The function as one of ctypes, which releases the GIL while it runs and owns its code."""
    return Listing(function).compile(draft=False)


def _target(draft: bool) -> Any:
    machine = host()
    target = _binding().Target.from_triple(machine.triple)
    level = 0 if draft else 2
    return target.create_target_machine(machine.cpu, machine.features, opt=level, jit=True)


def _parse(text: str, target: Any, context: Any = None) -> Any:
    module = _binding().parse_assembly(text, context)
    module.triple, module.data_layout = host().triple, str(target.target_data)
    module.verify()
    return module


@no_fork()
def object_code(text: str, draft: bool) -> bytes:
    """Run LLVM, which is the slow part.

    llvmlite holds one lock for every call, so a frame that needed any of them would wait for the
    background thread. This call shares nothing with other threads, and goes around that lock.
    """
    target = _target(draft)
    # A context is for one thread, and must be closed after its module.
    with _binding().create_context() as context, _parse(text, target, context) as module:
        return _emit(module, target)


def _emit(module: Any, target: Any) -> bytes:
    ffi = _binding().ffi
    emit = getattr(ffi.lib.LLVMPY_TargetMachineEmitToMemory, "_cfn", None)
    if emit is None:
        return bytes(target.emit_object(module))
    with ffi.OutputString() as error:
        if not (buffer := emit(target, module, 1, error)):
            raise RuntimeError(str(error))
    start, size = ffi.lib.LLVMPY_GetBufferStart(buffer), ffi.lib.LLVMPY_GetBufferSize(buffer)
    code = ctypes.string_at(start, size)
    ffi.lib.LLVMPY_DisposeMemoryBuffer(buffer)
    return code


@no_fork()
def load(entry: bytes) -> Any:
    """The function in an entry of the cache."""
    signature, _, code = entry.partition(b"\n")
    llvm, target = _binding(), _target(draft=True)
    # In the global context: the garbage collector might free any other before the engine.
    engine = llvm.create_mcjit_compiler(_parse("", target), target)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    prototype = ctypes.CFUNCTYPE(*[_C_TYPES[letter] for letter in signature.decode()])
    function: Any = prototype(engine.get_function_address(ENTRY))
    function.engine = engine
    return function


@functools.cache
@no_fork()
def native_obstacle() -> Exception | None:
    """What keeps native code from running here: an `ImportError` if llvmlite is just absent."""
    try:
        _binding().check_jit_execution()  # where that is banned, the probe below would crash
        machine_code(Function(VOID))()
    except Exception as error:  # a missing library, a ban on executable memory, ...
        return error
    _cache.open_notes()
    return None
