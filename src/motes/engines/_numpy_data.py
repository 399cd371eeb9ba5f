"""The inputs, signals and tables that the `numpy` engine reads, of one store or of several."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from motes.engines._storage import ColumnStore, Header

_INPUTS = Header.inputs.offset // 4


class StoreData(Protocol):
    """What some rows read besides their columns: a word for each, or one for them all."""

    shared_inputs: bytes | None  # None if the rows' inputs differ

    def input(self, word: int) -> Any: ...
    def signal(self, word: int) -> Any: ...
    def read(self, table: int, index: Any) -> Any: ...
    def of_rows(self, rows: NDArray[np.intp]) -> StoreData:
        """For `read` by only these of the rows."""


class OneStore:
    """The data of rows that are all in one store."""

    def __init__(self, store: ColumnStore) -> None:
        self._store = store
        self.shared_inputs: bytes | None = store.inputs.tobytes()

    def input(self, word: int) -> Any:
        return self._store.inputs[word]

    def signal(self, word: int) -> Any:
        return np.int32(self._store.ints[word])

    def read(self, table: int, index: Any) -> Any:
        return self._store.tables[table].take(index, mode="clip")

    def of_rows(self, rows: NDArray[np.intp]) -> StoreData:
        return self


class _JoinedTable:
    """The same table of several stores, end to end. Those that they share appear once."""

    def __init__(self, tables: Sequence[NDArray[Any]]) -> None:
        distinct = {id(table): table for table in tables}
        ends = np.cumsum([len(table) for table in distinct.values()]).tolist()
        end_of = dict(zip(distinct, ends, strict=True))
        parts = [table.view(np.int32) for table in distinct.values()]
        self.shared = len(parts) == 1
        self.words = parts[0] if self.shared else np.concatenate(parts)
        self.last = np.array([len(table) - 1 for table in tables])
        self.first = np.array([end_of[id(table)] - len(table) for table in tables])


class SeveralStores:
    """The data of rows that were gathered from several stores, `counts` from each in turn.

    A word on which the stores agree stays a single value, so most are computed only once.
    """

    def __init__(
        self, stores: Sequence[ColumnStore], records: NDArray[np.int32], counts: NDArray[np.int32]
    ) -> None:
        self._stores, self._records = stores, records
        self._alike = (records == records[0]).all(axis=0).tolist()
        self.owners = np.repeat(np.arange(len(stores)), counts)  # each row's place in `stores`
        one_block = all(self._alike[_INPUTS : _INPUTS + 2])  # as for the copies of an effect
        inputs = [store.inputs.tobytes() for store in (stores[:1] if one_block else stores)]
        self.shared_inputs = inputs[0] if inputs.count(inputs[0]) == len(inputs) else None
        self._inputs = np.frombuffer(b"".join(inputs), np.int32).reshape(len(inputs), -1)
        self._tables: dict[int, _JoinedTable] = {}

    def input(self, word: int) -> Any:
        by_store = self._inputs[:, word]
        return by_store[0] if (by_store == by_store[0]).all() else by_store.take(self.owners)

    def signal(self, word: int) -> Any:
        by_store = self._records[:, word]
        return by_store[0] if self._alike[word] else by_store.take(self.owners)

    def read(self, table: int, index: Any) -> Any:
        if (joined := self._tables.get(table)) is None:
            tables = [store.tables[table] for store in self._stores]
            joined = self._tables[table] = _JoinedTable(tables)
        if not joined.shared:
            within = np.minimum(np.maximum(index, 0), joined.last.take(self.owners))
            index = within + joined.first.take(self.owners)
        return joined.words.take(index, mode="clip")

    def of_rows(self, rows: NDArray[np.intp]) -> StoreData:
        fewer = copy.copy(self)
        fewer.owners = self.owners[rows]
        return fewer
