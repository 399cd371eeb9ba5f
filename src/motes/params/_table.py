"""Arrays that a behaviour can index."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motes.compiler import (
    STORED_AS,
    FollowedNumber,
    Number,
    Type,
    convert,
    current_visit,
    located,
    plainly,
)
from motes.math import clamp, trunc
from motes.params._domain import LARGEST
from motes.params._packing import Packed, Reading, pack

MAX_ENTRIES = 2**28


class Table:
    """An array of up to three dimensions that a behaviour can index with a per-particle value.

    Give an index for each dimension, as in `table[row, column]`. Each is rounded down and clamped
    to the table, so negative ones read the first entry. Entries are float32, int32 or bool, after
    the array's type; an empty table reads as 0. The array is copied:
    assign a new one to the parameter to change it.
    """

    __slots__ = ("_array", "_origins", "_read", "_shape", "_type")

    def __init__(self, array: ArrayLike | Table) -> None:
        try:
            source = array.array if isinstance(array, Table) else np.asarray(array)
        except ValueError as error:
            raise ValueError(f"a Table's rows must all have the same length: {error}") from None
        if source.dtype.kind not in "fiub":
            raise TypeError(f"a Table holds numbers, not {source.dtype} values")
        if not (1 <= source.ndim <= 3 and source.size <= MAX_ENTRIES):
            raise ValueError(
                f"a Table has 1 to 3 dimensions and up to {MAX_ENTRIES:,} entries, "
                f"not the shape {source.shape}"
            )
        kinds: dict[str, Type] = {"f": "float", "b": "bool"}
        self._type: Type = kinds.get(source.dtype.kind, "int")
        largest = LARGEST if self._type == "float" else 2**31 - 1
        low, high = (source.min().item(), source.max().item()) if source.size else (0, 0)
        if not (-largest - 1 <= low and high <= largest):
            raise ValueError(f"a Table's entries must be finite and within +-{largest:g}")
        stored = np.array(source, STORED_AS[self._type], order="C")
        stored.flags.writeable = False
        self._array: NDArray[Any] | None = stored
        self._shape: tuple[int, ...] = stored.shape
        self._read: Callable[[Any], Any] | None = None
        self._origins: tuple[Path, ...] = table_origins(array)

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each dimension; this works inside a behaviour too."""
        return self._shape

    @property
    def array(self) -> NDArray[Any]:
        """The entries, read-only."""
        if self._array is None:
            raise located(
                "inside a behaviour a Table's entries are inputs, so NumPy cannot have them. "
                "Use table[index] and table.shape, or `for entry in table`"
            )
        return self._array.astype(bool) if self._type == "bool" else self._array

    def __len__(self) -> int:
        return operator.index(self._shape[0])

    def __iter__(self) -> Any:
        if self._array is None and len(self._shape) == 1:
            return (self[index] for index in range(len(self)))
        return iter(self.array.tolist())

    def __getitem__(self, index: float | tuple[float, ...]) -> Any:
        indices = index if isinstance(index, tuple) else (index,)
        if len(indices) != len(self._shape):
            raise IndexError(f"this Table takes {len(self._shape)} indices, not {len(indices)}")
        flat = 0
        for position, length in zip(indices, self._shape, strict=True):
            if isinstance(position, FollowedNumber):
                position = convert(plainly(_whole, position), "int")
            whole = trunc(position) if isinstance(position, Number) else _whole(position)
            flat = flat * length + clamp(whole, 0, length - 1)
        if self._read is not None:
            return self._read(flat)
        if isinstance(flat, Number) and (row := current_visit.get()) is not None:
            return row.read(self._entries(), convert(flat, "int"), self._type)
        entry = self._entries().item(max(flat, 0))
        return bool(entry) if self._type == "bool" else entry

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and np.array_equal(self.array, other.array)

    def __hash__(self) -> int:
        return hash(self.array.shape)

    def __repr__(self) -> str:
        if self._array is None or self._array.size > 64:
            return f"<Table of shape {self._shape}>"
        return f"Table({self.array.tolist()})"

    def _entries(self) -> NDArray[Any]:
        """Flat, and never empty, as kernels clamp an index to the last."""
        assert self._array is not None
        return self._array.reshape(-1) if self._array.size else np.zeros(1, self._array.dtype)

    def _pack(self) -> Packed:
        detail = self._type, len(self._shape)
        return pack(_read_table, detail, ints=self._shape, tables=(self._entries(),))


def _whole(position: float) -> int:
    return trunc(clamp(position, 0, 2**31 - 1))


def table_origins(source: object) -> tuple[Path, ...]:
    """The files that a table, or an array that is to become one, is known to come from."""
    if isinstance(source, np.memmap) and source.filename:
        return (Path(source.filename),)
    return getattr(source, "_origins", ())


def table_from(array: ArrayLike, origins: Iterable[Path]) -> Table:
    table = Table(array)
    table._origins = tuple(origins)
    return table


def table_over(array: NDArray[np.float32]) -> Table:
    """One that uses the array itself, which must be finite and contiguous, and never change."""
    table = Table(np.zeros(0, np.float32))
    array.flags.writeable = False
    table._array, table._shape = array, array.shape
    return table


def _read_table(reading: Reading) -> Table:
    table = Table.__new__(Table)
    table._type, dimensions = reading.detail
    table._array = None
    table._shape = tuple(reading.number(axis, "int") for axis in range(dimensions))
    table._read = lambda index: reading.source.read(reading.table, index, table._type)
    return table
