"""Parameters that hold one of the game's own objects."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import current_visit
from motes.params._links import Linkable, Peer
from motes.params._packing import Packed, Reading, pack


class _ObjectTable(np.ndarray[Any, Any]):
    """An empty table that carries an object, which so goes wherever an emitter's tables do."""

    held: Any


class OwnedTable(np.ndarray[Any, Any]):
    """A table that changes as the world runs, so that a copy of its owner has another: a grid's."""

    owner: Any


def owners_in(packed: Packed) -> list[Any]:
    return [table.owner for table in packed.tables if type(table) is OwnedTable]


def holder_of(value: Any) -> NDArray[Any]:
    holder = np.zeros(1, np.int32).view(_ObjectTable)
    holder.held = value
    return holder


def pack_object(value: Any) -> Packed:
    """Every object has the same form: what methods read from it is looked up at each step."""
    return pack(_read_object, tables=(holder_of(value),))


def pack_peer(emitter: Linkable) -> Packed:
    return pack(_read_peer, tables=(holder_of(emitter),))


def peers_in(packed: Packed) -> list[int]:
    """The numbers of the tables that hold peers."""
    held = [getattr(table, "held", None) for table in packed.tables]
    return [number for number, value in enumerate(held) if isinstance(value, Linkable)]


def _read_peer(reading: Reading) -> Peer:
    return Peer(reading.table)


def holds_objects(packed: Packed) -> bool:
    return any(isinstance(table, _ObjectTable) for table in packed.tables)


def held_object(packed: Packed, table: int) -> Any:
    holder: Any = packed.tables[table]
    return holder.held


def _read_object(reading: Reading) -> Any:
    visit = current_visit.get()
    assert visit is not None
    return visit.outside_object(reading.table)
