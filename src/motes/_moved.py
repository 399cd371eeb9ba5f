"""Modules that released pickles name, and that have moved since."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

_MOVED = {
    **{
        f"simulation.{name}": f"particles.{name}"
        for name in ("_behavior", "_events", "_kinds", "_looks", "_settings")
    },
    **{f"values.{name}": f"params.{name}" for name in ("_curves", "_cycles", "_draws", "_mixes")},
    "values": "params",
}


def _forward(module: str, name: str) -> object:
    if name.startswith("__"):  # tools that go through all modules must not cause imports
        raise AttributeError(name)
    return getattr(import_module(module), name)


def keep_old_names() -> None:
    """Put an empty module under each old name, which looks things up in the new one."""
    for old, new in _MOVED.items():
        module = sys.modules[f"motes.{old}"] = ModuleType(f"motes.{old}")
        vars(module)["__getattr__"] = partial(_forward, f"motes.{new}")
