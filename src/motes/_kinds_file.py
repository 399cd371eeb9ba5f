"""Running a Python file that the user names, to find the classes in it."""

from __future__ import annotations

import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from motes.params import BUILT_IN_GROUPS
from motes.particles import Behavior

Base = TypeVar("Base")

_IMPORTED_AS = "__motes_imported_as__"
"""A global of each file that is run: the name that a game would import it by."""


def run_file(path: str | os.PathLike[str]) -> ModuleType:
    """Run the file as it is now, as a new module that can import its neighbours."""
    file = Path(path).absolute()
    # Not through importlib, whose bytecode cache misses an edit made within the same second.
    code = compile(Path(path).read_bytes(), str(file), "exec", dont_inherit=True)
    module = ModuleType(f"_motes_file_{file.stem.replace('.', '_')}")
    vars(module).update({"__file__": str(file), _IMPORTED_AS: file.stem})
    sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    exec(code, vars(module))
    return module


def subclasses_in(module: ModuleType, base: type[Base]) -> list[type[Base]]:
    """The subclasses of `base` that a module defines or imports, other than motes's own."""
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    own = [cls for cls in classes if cls is not base and cls not in BUILT_IN_GROUPS]
    return [cls for cls in dict.fromkeys(own) if issubclass(cls, base)]


def module_of(cls: type) -> str:
    """The module that a game would import a user's class from."""
    return getattr(sys.modules.get(cls.__module__), _IMPORTED_AS, cls.__module__)


def place_in_users_file(error: BaseException) -> tuple[str, int] | None:
    """The path and line nearest to an error, among the files that `run_file` ran."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if _IMPORTED_AS in frame.f_globals:
            return frame.f_code.co_filename, line
    return None


def load_kinds(path: str | os.PathLike[str]) -> list[type[Behavior]]:
    """The user's kinds and behaviours in a Python file, which is run afresh on every call.

    Whatever the file raises reaches the caller. A file with no such class raises `ValueError`.
    """
    kinds = subclasses_in(run_file(path), Behavior)
    if not kinds:
        raise ValueError(f"{path} has no subclass of motes.Particle or motes.Behavior")
    return kinds
