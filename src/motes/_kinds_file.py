"""Running a Python file that the user names, to find the classes in it."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from motes.particles import Behavior

Base = TypeVar("Base")


def run_file(path: str | os.PathLike[str]) -> ModuleType:
    """Run the file as it is now, as a new module that can import its neighbours."""
    file = Path(path).absolute()
    # Not through importlib, whose bytecode cache misses an edit made within the same second.
    code = compile(Path(path).read_bytes(), str(file), "exec", dont_inherit=True)
    module = ModuleType(f"_motes_file_{file.stem.replace('.', '_')}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    exec(code, vars(module))
    return module


def subclasses_in(module: ModuleType, base: type[Base]) -> list[type[Base]]:
    """The subclasses of `base` that a module defines or imports, other than motes's own."""
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    return [
        found
        for found in dict.fromkeys(classes)
        if issubclass(found, base) and found.__module__.partition(".")[0] != "motes"
    ]


def load_kinds(path: str | os.PathLike[str]) -> list[type[Behavior]]:
    """The user's kinds and behaviours in a Python file, which is run afresh on every call.

    Whatever the file raises reaches the caller. A file with no such class raises `ValueError`.
    """
    kinds = subclasses_in(run_file(path), Behavior)
    if not kinds:
        raise ValueError(f"{path} has no subclass of motes.Particle or motes.Behavior")
    return kinds
