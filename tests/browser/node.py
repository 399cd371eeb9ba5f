"""Run Python in Pyodide under Node.js, where it has NumPy, motes, and only what it is lent."""

import importlib.util
import os
import shutil
import subprocess
from pathlib import Path

from hosts.needs import need, without

ROOT = Path(__file__).resolve().parents[2]


def need_runtime():
    if not (ROOT / "examples" / "browser" / "runtime" / "runtime.json").exists():
        without("Pyodide: fetch it with python examples/browser/serve.py --no-serve")


def lend(folder, *modules):
    """Copy some of this Python's pure packages into a folder."""
    need(*modules)
    for module in modules:
        file = Path(importlib.util.find_spec(module).origin)
        if file.name == "__init__.py":
            shutil.copytree(file.parent, folder / module, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy(file, folder)


def in_pyodide(*arguments, folder=""):
    """What it prints. It can import from `folder`."""
    need(programs=["node"])
    need_runtime()
    environment = {name: text for name, text in os.environ.items() if "MOTES_" not in name}
    done = subprocess.run(
        ["node", ROOT / "tools" / "in_pyodide.mjs", *arguments],
        env=environment | {"PYODIDE_PATH": str(folder)},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
