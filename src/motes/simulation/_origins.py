"""The files that emitters were made from, which nothing may write over."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from motes import shapes
from motes.compiler import is_motes
from motes.images import Sprite, sprite_origins
from motes.params import Declared, Table, table_origins, values_of
from motes.simulation._access import loaded_from, settings_of
from motes.simulation._emitter import Emitter


def origins_of(emitters: Iterable[Emitter]) -> set[Path]:
    """Their effect files and all that those name, their images and tables, and their classes."""
    origins: set[Path] = set()
    waiting: list[Any] = list(emitters)
    seen: dict[int, Any] = {}
    while waiting:
        if id(value := waiting.pop()) not in seen:
            seen[id(value)] = value
            origins.update(_files_of(value))
            waiting += _parts_of(value)
    return origins


def _files_of(value: Any) -> Iterable[Path]:
    if isinstance(value, Emitter):
        return loaded_from(value)
    if isinstance(value, Declared):
        return module_file(type(value))
    if isinstance(value, Sprite):
        return sprite_origins(value)
    return table_origins(value) if isinstance(value, Table) else ()


def _parts_of(value: Any) -> Iterable[Any]:
    """What it holds, or for a user's code, what it names. The game's objects are not entered."""
    if isinstance(value, Emitter):
        return [settings_of(value)]
    if isinstance(value, shapes.Targets):
        return list(value)
    if isinstance(value, Declared):
        theirs = [cls for cls in type(value).__mro__ if not is_motes(cls.__module__)]
        members = [member for cls in theirs for member in vars(cls).values()]
        return [*values_of(value).values(), *members]
    if type(value) is FunctionType and not is_motes(value.__module__):
        named = [value.__globals__.get(name) for name in value.__code__.co_names]
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # it has no value yet
                named.append(cell.cell_contents)
        return named
    return value if type(value) in (tuple, list) else ()


def module_file(cls: type) -> list[Path]:
    """The file that defines a class, if there is one."""
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return [Path(file)] if file else []
