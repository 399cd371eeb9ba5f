"""An emitter's particles in a saved game: an array for each of their values, by its name.

The names do not depend on the engine, or on how columns are laid out. A value that is missing
starts as it would if the emitter's structure changed while they lived.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes._spelling import brief
from motes.compiler import STORED_AS, Layout, Type
from motes.engines import ColumnStore
from motes.particles import OPTIONAL, WORKING, Columns, Kept, Settings, columns_of
from motes.saves._document import JsonObject
from motes.saves._game_things import GameThings

Arrays = dict[str, NDArray[Any]]

_COLORS = ("color", "previous_color", "tint")  # each a word, which is saved as RGBA
_RENAMED = {"born": "birth_step", "offset": "age_at_birth_step"}
_AXIS = re.compile(r"\[\d]$|:\w+$|(?<=^trail_[xy])\d+$")


@lru_cache(maxsize=4096)
def _saved_name(column: str) -> str:
    """Columns that share a name are saved as one array, with a row for each particle."""
    name = _AXIS.sub("", column)
    if "." in name:
        return f"field {name.removeprefix('.')}"
    return _RENAMED.get(name, name).replace("own ", "parameter ", 1)


def _by_name(columns: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for column in columns:
        groups[_saved_name(column)].append(column)
    return groups


def write_columns(layout: Layout, words: NDArray[np.int32]) -> Arrays:
    rows, arrays = dict(zip(layout, words, strict=True)), {}
    for name, columns in _by_name(layout).items():
        type = layout[columns[0]]
        array = np.stack([rows[c] for c in columns], axis=1) if columns[1:] else rows[columns[0]]
        if name in _COLORS:
            arrays[name] = array.astype("<i4").view(np.uint8).reshape(-1, 4)
        else:
            arrays[name] = array != 0 if type == "bool" else array.view(STORED_AS[type])
    return arrays


def read_columns(saved: JsonObject, possible: Layout, things: GameThings) -> Arrays:
    """By column. A field that has changed its type is converted, and one that has gone is lost."""
    found, groups, count = {}, _by_name(possible), None
    for name in saved:
        array, columns = saved.array(name), groups.get(name, [])
        if count not in (None, count := len(array)):
            raise saved.error("the arrays differ in length", name)
        if name in _COLORS:
            if array.shape[1:] != (4,) or array.dtype != np.uint8:
                raise saved.error("a colour is four bytes", name)
            array = array.view("<i4")
        array = array[:, None] if array.ndim == 1 else array
        if array.shape[1:] != (len(columns),):
            things.leave_out(f"the particles' {brief(name)}")
            continue
        for column, values in zip(columns, array.T, strict=True):
            found[column] = _as_stored(values, possible[column])
    return found


def _as_stored(values: NDArray[Any], type: Type) -> NDArray[Any]:
    if values.dtype == STORED_AS[type] and type != "bool":
        return values
    with np.errstate(all="ignore"):
        return (values != 0 if type == "bool" else values).astype(STORED_AS[type])


def _enums_in(columns: Columns) -> dict[str, list[str]]:
    """For each column that holds an `Enum`, the names that its numbers stand for."""
    fields = [field for scope in columns.scopes for field in scope.values() if field.members]
    return {field.columns[0]: [member.name for member in field.members] for field in fields}


def write_particles(columns: Columns, layout: Layout, words: NDArray[np.int32]) -> dict[str, Any]:
    arrays = write_columns(layout, words)
    data: dict[str, Any] = {"particles": {n: a for n, a in arrays.items() if n not in WORKING}}
    if enums := _enums_in(columns):
        data["members"] = {_saved_name(column): names for column, names in enums.items()}
    return data


def _renumber(arrays: Arrays, members: JsonObject, columns: Columns, things: GameThings) -> None:
    """An `Enum` may have gained, lost or moved members since the game was saved."""
    for column, names in _enums_in(columns).items():
        if column in arrays and _saved_name(column) in members:
            former, default = members.get(_saved_name(column), list), columns.defaults[column]
            numbers = [names.index(name) if name in names else default for name in former]
            arrays[column] = np.array([*numbers, default], np.int32).take(
                arrays[column], mode="clip"
            )
            for name in former:
                if name not in names:
                    things.leave_out(f"the member {brief(name)}")


def read_particles(
    emitter: JsonObject, settings: Settings, things: GameThings
) -> tuple[Layout, Arrays, Kept]:
    """The columns that were saved, and those among them that the emitter must be told to keep."""
    saved, usual = emitter.section("particles"), columns_of(settings)
    widest = columns_of(settings, frozenset({"tint", "scale", *usual.lasting}))
    arrays = read_columns(saved, widest.layout, things)
    _renumber(arrays, emitter.section("members"), usual, things)
    for column in ("id", "born", "offset", "color"):
        if column not in arrays:
            raise saved.error("it is missing", _saved_name(column))
    kept = (widest.extras.keys() - usual.extras.keys()) & arrays.keys()
    kept |= {
        name for name in OPTIONAL.keys() & arrays.keys() if (arrays[name] != OPTIONAL[name]).any()
    }
    return {column: widest.layout[column] for column in arrays}, arrays, frozenset(kept)


def fill(store: ColumnStore, layout: Layout, arrays: Arrays) -> None:
    store.replace(layout, np.stack([arrays[column].view(np.int32) for column in layout]))
