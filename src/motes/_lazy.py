"""Lets a package import each of its modules only when a name of it is first used.

Such a package lists its names in one table, from which tools/make_stubs.py writes the stub that
type checkers read. Use `package.name` where the module should wait until that line runs.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

HOMES: dict[str, dict[str, str]] = {}
"""For each such package that has been imported, the module of each of its names."""


def on_first_use(
    package: str, names_by_module: dict[str, str]
) -> tuple[list[str], Callable[[str], object]]:
    """A package's `__all__` and `__getattr__`. Each module's names are separated by spaces."""
    homes = HOMES[package] = {
        name: f"{package}.{module}"
        for module, names in names_by_module.items()
        for name in names.split()
    }

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = vars(sys.modules[package])[name] = getattr(import_module(homes[name]), name)
        return value

    return sorted(homes), find


def import_all(package: ModuleType) -> None:
    for name in package.__all__:
        getattr(package, name)
