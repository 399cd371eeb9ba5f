"""The files that emitters were made from, which nothing may write over."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from motes.images import Sprite, sprite_origins
from motes.params import Declared, Table, table_origins, values_of
from motes.shapes import Targets
from motes.simulation._access import loaded_from, settings_of
from motes.simulation._emitter import Emitter


def origins_of(emitters: Iterable[Emitter]) -> set[Path]:
    """Their effect files and all that those name, their images and tables, and their classes."""
    origins: set[Path] = set()
    for emitter in emitters:
        origins.update(loaded_from(emitter), _files_in(settings_of(emitter)))
    return origins


def _files_in(value: Any) -> Iterator[Path]:
    if isinstance(value, Targets):  # whose things may be the game's own
        yield from _files_in(tuple([each for each in value if isinstance(each, Declared)]))
    elif isinstance(value, Declared):
        yield from module_file(type(value))
        yield from _files_in(tuple(values_of(value).values()))
    elif isinstance(value, Sprite):
        yield from sprite_origins(value)
    elif isinstance(value, Table):
        yield from table_origins(value)
    elif type(value) is tuple:
        for item in value:
            yield from _files_in(item)


def module_file(cls: type) -> list[Path]:
    """The file that defines a class, if there is one."""
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return [Path(file)] if file else []
