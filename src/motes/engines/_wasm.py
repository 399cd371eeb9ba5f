"""The `wasm` engine: the native engine's kernels, as WebAssembly, for Python in a browser."""

from __future__ import annotations

from motes.engines._compiled import NativeEngine
from motes.lowlevel import wasm_obstacle


class WasmEngine(NativeEngine):
    """The engine that compiles graphs to WebAssembly. `lowlevel` prints for wherever it runs."""

    name = "wasm"
    library = "pyodide"

    def obstacle(self) -> Exception | None:
        return wasm_obstacle()

    def complaint(self, obstacle: Exception) -> str:
        return f"this page cannot run the WebAssembly that motes writes ({obstacle!r})"

    def refusal(self, obstacle: Exception) -> str:
        return f'the wasm engine needs Pyodide or pygbag, and SIMD ({obstacle}); use engine="auto"'
