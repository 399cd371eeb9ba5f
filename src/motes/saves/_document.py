"""Reading a saved game's document, in which nothing is trusted and each mistake has a place."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from motes._spelling import brief
from motes.compiler import INT_MAX, INT_MIN
from motes.params import LARGEST, Place, PlacedError

T = TypeVar("T")

_ARRAY_TYPES = ("float32", "float64", "int32", "uint32", "uint8", "bool")
_INFINITIES = {"inf": math.inf, "-inf": -math.inf}  # which JSON lacks


class SavedNumber(NamedTuple):
    """How one number, flag or short list of numbers is saved: its name and its limits."""

    name: str
    type: type[Any] = float
    low: float = -LARGEST
    high: float = LARGEST
    length: int | None = None


def whole(name: str, low: float = INT_MIN, high: float = INT_MAX) -> SavedNumber:
    return SavedNumber(name, int, low, high)


Entries = dict[str, SavedNumber]
"""By the attribute that each is for."""


def write_entries(source: Any, entries: Entries) -> dict[str, Any]:
    def plain(value: Any, entry: SavedNumber) -> Any:
        return str(value) if abs(value) == math.inf else entry.type(value)

    data = {}
    for attribute, entry in entries.items():
        value = getattr(source, attribute)
        data[entry.name] = [plain(v, entry) for v in value] if entry.length else plain(value, entry)
    return data


class ArrayBytes:
    """The bytes that follow the document."""

    def __init__(self, view: memoryview) -> None:
        self._view, self._unread = view, len(view)

    def take(self, type: str, shape: list[int], at: int) -> NDArray[Any]:
        """A copy. Arrays cannot share bytes, so a small file cannot fill the memory."""
        stored = np.dtype("u1" if type == "bool" else type).newbyteorder("<")
        count = math.prod(shape)
        self._unread -= count * stored.itemsize
        if self._unread < 0 or at + count * stored.itemsize > len(self._view):
            raise ValueError("the array does not lie within the data")
        return np.frombuffer(self._view, stored, count, at).astype(type).reshape(shape)


class JsonObject:
    """A part of the document, with named values."""

    def __init__(self, data: Any, place: Place, arrays: ArrayBytes) -> None:
        if not isinstance(data, dict):
            raise PlacedError(f"expected named values, not {brief(data)}", place)
        self.data: dict[str, Any] = data
        self.place, self._arrays = place, arrays

    def __contains__(self, name: str) -> bool:
        return name in self.data

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def error(self, cause: str, *steps: str) -> PlacedError:
        return PlacedError(cause, (*self.place, *steps))

    @contextmanager
    def blamed(self, *steps: str) -> Iterator[None]:
        """Put this place on the error that bad values cause."""
        try:
            yield
        except PlacedError:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise self.error(str(error), *steps) from None

    def get(self, name: str, type: type[T]) -> T:
        if name not in self.data:
            raise self.error("it is missing", name)
        if not isinstance(value := self.data[name], type):
            raise self.error(f"expected {type.__name__}, not {brief(value)}", name)
        return value

    def section(self, name: str) -> JsonObject:
        """One that is missing is empty."""
        return JsonObject(self.data.get(name, {}), (*self.place, name), self._arrays)

    def sections(self, name: str) -> list[JsonObject]:
        items = enumerate(self.get(name, list) if name in self else ())
        return [JsonObject(item, (*self.place, name, index), self._arrays) for index, item in items]

    def read(self, entry: SavedNumber) -> Any:
        if entry.length is None:
            return self._number(self.get(entry.name, object), entry)
        if len(values := self.get(entry.name, list)) != entry.length:
            raise self.error(f"expected {entry.length} numbers", entry.name)
        return tuple(self._number(value, entry) for value in values)

    def read_all(self, entries: Entries) -> dict[str, Any]:
        return {attribute: self.read(entry) for attribute, entry in entries.items()}

    def _number(self, value: Any, entry: SavedNumber) -> Any:
        number: Any = _INFINITIES.get(value, value) if isinstance(value, str) else value
        allowed = (int, float) if entry.type is float else (entry.type,)
        if type(number) not in allowed or not entry.low <= number <= entry.high:
            raise self.error(f"it cannot be {brief(value)}", entry.name)
        return entry.type(number)

    def one_of(self, name: str, things: Sequence[T]) -> T:
        """The thing that an index stands for."""
        thing: T = things[self.read(whole(name, 0, len(things) - 1))]
        return thing

    def some_of(self, name: str, things: Sequence[T]) -> list[T]:
        entry = whole(name, 0, len(things) - 1)
        indices = self.get(name, list) if name in self else ()
        return [things[self._number(index, entry)] for index in indices]

    def array(self, name: str) -> NDArray[Any]:
        described = self.section(name)
        type, shape = described.get("array", str), described.get("shape", list)
        if type not in _ARRAY_TYPES or not 1 <= len(shape) <= 4:
            raise self.error(f"there is no array of {brief(type)} and {brief(shape)}", name)
        shape = [described._number(length, whole("shape", 0)) for length in shape]
        with self.blamed(name):
            return self._arrays.take(type, shape, described.read(whole("at", 0)))
