"""The way to `wasm`, which is imported only in a browser."""

from __future__ import annotations

from motes.lowlevel._background import IN_BROWSER


def wasm_obstacle() -> Exception | None:
    """What keeps WebAssembly from running here: a `ModuleNotFoundError` outside a browser."""
    if not IN_BROWSER:
        return ModuleNotFoundError("this Python is not in a browser", name="pyodide")
    from motes.lowlevel.wasm._runtime import page_obstacle

    return page_obstacle()
