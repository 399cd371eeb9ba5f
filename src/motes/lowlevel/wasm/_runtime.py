"""Turn a function of the IR into a WebAssembly function that Python can call.

All that motes takes from the page's Python is here: its memory and its table of functions. Neither
Pyodide nor pygbag promises those, so `page_obstacle` tries them before anything relies on them.
"""

from __future__ import annotations

import ctypes
import functools
import os
import sys
import weakref
from importlib import import_module
from typing import Any, Protocol

from motes.lowlevel._ir import I16, I32, POINTER, SIZE, VOID, Function
from motes.lowlevel.wasm._assembler import StaticMemory
from motes.lowlevel.wasm._encoding import ENTRY
from motes.lowlevel.wasm._printer import wasm_module

_C_TYPES: Any = {VOID: None, I32: ctypes.c_int32, SIZE: ctypes.c_ssize_t, POINTER: ctypes.c_void_p}


class Page(Protocol):
    """The JavaScript that Python runs in."""

    def accepts(self, module: bytes) -> bool:
        """Whether this browser can run the module."""

    def install(self, module: bytes) -> int:
        """Compile it, and put its function in a new slot of the table. That is its address."""

    def remove(self, slot: int) -> None: ...


class PyodidePage(Page):
    """A page, a worker or Node.js that runs Pyodide. No text is evaluated, so any policy suits."""

    def __init__(self) -> None:
        js, emscripten = import_module("js"), import_module("pyodide_js")._module
        self._to_js, self._bytes = import_module("pyodide.ffi").to_js, js.Uint8Array
        self._api, self._table = js.WebAssembly, emscripten.wasmTable
        self._imports, self._null = js.Object.new(), js.JSON.parse("null")
        env = self._imports.env = js.Object.new()
        env.memory, env.table = emscripten.memory, self._table
        # Code that ran on some other memory might trap, which Pyodide does not survive.
        mark = ctypes.create_string_buffer(b"motes")
        seen = js.Uint8Array.new(env.memory.buffer, ctypes.addressof(mark), len(mark))
        if bytes(list(seen)) != mark.raw:
            raise RuntimeError("the memory that Pyodide shows is not Python's")

    def _copied(self, module: bytes) -> Any:
        """By way of a list, as Pyodide turns bytes that lie past 2 GiB into zeros."""
        return self._bytes.new(self._to_js(list(module)))

    def accepts(self, module: bytes) -> bool:
        return bool(self._api.validate(self._copied(module)))

    def install(self, module: bytes) -> int:
        compiled = self._api.Module.new(self._copied(module))
        instance = self._api.Instance.new(compiled, self._imports)
        slot: int = self._table.grow(1)
        self._table.set(slot, getattr(instance.exports, ENTRY))
        return slot

    def remove(self, slot: int) -> None:
        self._table.set(slot, self._null)


class PygbagPage(Page):
    """A page of pygbag's, whose memory and table are globals. Only numbers go in its scripts."""

    def __init__(self) -> None:
        self._evaluate = import_module("platform").window.eval

    def _view(self, module: bytes) -> str:
        """Its bridge cannot pass bytes, so a script reads them where they lie."""
        address = ctypes.cast(ctypes.c_char_p(module), ctypes.c_void_p).value
        return f"new Uint8Array(wasmMemory.buffer, {address:d}, {len(module):d})"

    def accepts(self, module: bytes) -> bool:
        return bool(self._evaluate(f"+WebAssembly.validate({self._view(module)})"))

    def install(self, module: bytes) -> int:
        script = f"""(() => {{
            const module = new WebAssembly.Module({self._view(module)});
            const env = {{memory: wasmMemory, table: wasmTable}};
            const kernel = new WebAssembly.Instance(module, {{env}}).exports.{ENTRY};
            const slot = wasmTable.grow(1);
            wasmTable.set(slot, kernel);
            return slot;
        }})()"""
        return int(self._evaluate(script))

    def remove(self, slot: int) -> None:
        self._evaluate(f"wasmTable.set({slot:d}, null)")


@functools.cache
def page() -> Page:
    """The page that this Python runs in."""
    return PygbagPage() if hasattr(sys.modules.get("platform"), "window") else PyodidePage()


def _probe() -> Function:
    """It squares sixteen fractions in place."""
    code = Function(VOID, POINTER)
    (numbers,) = code.arguments
    fractions = numbers.load(I16.times(16))
    numbers.store(fractions.scale(fractions))
    return code


@functools.cache
def has_relaxed_simd() -> bool:
    """False if the browser lacks it, or `MOTES_CPU=baseline` is set."""
    module = wasm_module(_probe(), StaticMemory(), relaxed=True)
    return os.environ.get("MOTES_CPU") != "baseline" and page().accepts(module)


def wasm_code(function: Function) -> Any:
    """The function as one of ctypes, which owns its code."""
    memory = StaticMemory()
    module = wasm_module(function, memory, has_relaxed_simd())
    slot = page().install(module)
    types = [function.result, *(argument.type for argument in function.arguments)]
    compiled: Any = ctypes.CFUNCTYPE(*[_C_TYPES[type] for type in types])(slot)
    compiled.memory = memory
    # The slot is not used again, as Emscripten remembers what each has held.
    weakref.finalize(memory, page().remove, slot).atexit = False
    return compiled


@functools.cache
def page_obstacle() -> Exception | None:
    """What keeps WebAssembly of motes' own from running in this page."""
    try:
        halves = (ctypes.c_int16 * 16)(*[16384] * 16)
        wasm_code(_probe())(ctypes.addressof(halves))
        if list(halves) != [8192] * 16:
            raise RuntimeError("a trial function gave the wrong answer")
    except Exception as error:  # a private name has gone, the browser has no SIMD, ...
        return error
    return None
