import gc
import os
import sys
from importlib import import_module
from pathlib import Path

import pytest

os.environ.setdefault("MOTES_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "code"))
os.environ.setdefault("MOTES_BACKGROUND", "0")  # or an interpreter would stand in for the kernels
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("PYTEST_QT_API", "pyside6")

try:
    import_module("PySide6.QtWidgets")
except ImportError:  # Qt's system libraries are missing, so the editor's window tests will skip
    if os.environ.get("MOTES_REQUIRE_GUI") == "1":
        raise
else:
    pytest_plugins = ["pytestqt.plugin"]


def pytest_collection_finish():
    """Going through thousands of tests and their libraries again and again is a tenth of a run."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(params=["wasm"] if sys.platform == "emscripten" else ["native", "numpy", "python"])
def engine(request):
    """Runs a test once on each engine. tests/browser runs some of them in Pyodide too."""
    return request.param
