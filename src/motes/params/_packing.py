"""Splits a value into its structure, which decides the graph, and its numbers, which are inputs.

Packing gives a `Form` and the data. Reading the form, in a kernel, rebuilds the value from inputs.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary
from zlib import crc32

from numpy.typing import NDArray

from motes.compiler import Type


class Form:
    """The structure of a value. Its own words, tables and links come before those of its parts.

    Equal forms are one object, which makes them quick to compare.
    """

    __slots__ = ("__weakref__", "detail", "own", "parts", "read", "size")

    def __init__(
        self,
        read: Callable[[Reading], Any],
        detail: Any,
        parts: tuple[Form, ...],
        own: tuple[int, int, int],
    ) -> None:
        self.read, self.detail, self.parts, self.own = read, detail, parts, own
        words, tables, links = own
        for part in parts:
            words, tables, links = words + part.size[0], tables + part.size[1], links + part.size[2]
        self.size: tuple[int, int, int] = words, tables, links


_interned: WeakValueDictionary[object, Form] = WeakValueDictionary()


def _form(*identity: Any) -> Form:
    if (form := _interned.get(identity)) is None:
        form = _interned[identity] = Form(*identity)
    return form


class Packed(NamedTuple):
    """A value, split into its form and its data."""

    form: Form
    words: bytes
    tables: tuple[NDArray[Any], ...]
    links: tuple[Any, ...]  # objects that a kernel refers to by number
    follows_life: bool  # whether it holds a curve that needs a lifetime to span


def pack(
    read: Callable[[Reading], Any],
    detail: object = None,
    *,
    floats: Sequence[float] = (),
    ints: Sequence[int] = (),
    tables: tuple[NDArray[Any], ...] = (),
    links: tuple[Any, ...] = (),
    parts: Sequence[Packed] = (),
    follows_life: bool = False,
) -> Packed:
    """`read` must be a function that is defined once, and `detail` hashable: forms are
    compared by them."""
    words = struct.pack(f"{len(floats)}f{len(ints)}i", *floats, *ints)
    own = len(floats) + len(ints), len(tables), len(links)
    forms: tuple[Form, ...] = ()
    if parts:
        forms, more_words, more_tables, more_links, follow = zip(*parts, strict=True)
        words += b"".join(more_words)
        tables, links = sum(more_tables, tables), sum(more_links, links)
        follows_life |= any(follow)
    return Packed(_form(read, detail, forms, own), words, tables, links, follows_life)


class Source(Protocol):
    """Where packed data is read from: a kernel's row, or the data itself."""

    def input(self, word: int, type: Type) -> Any: ...
    def read(self, table: int, index: Any, type: Type) -> Any: ...


class Subject(Protocol):
    """What a value is read for: a particle, or a cycle of an emitter."""

    @property
    def age(self) -> float: ...
    @property
    def progress(self) -> float: ...
    @property
    def speed(self) -> float: ...
    def draw(self, key: int) -> float:
        """A number in [0, 1) that is always the same for this subject and key."""


def derive_key(key: int, label: object) -> int:
    return crc32(f"/{label}".encode(), key)


class Reading(NamedTuple):
    """A form, and where its data lies."""

    form: Form
    source: Source
    subject: Subject
    word: int = 0
    table: int = 0
    link: int = 0
    key: int = 0  # names the value's place, for random draws

    @property
    def detail(self) -> Any:
        return self.form.detail

    def value(self) -> Any:
        return self.form.read(self)

    def number(self, index: int = 0, type: Type = "float") -> Any:
        return self.source.input(self.word + index, type)

    def draw(self, label: object = "") -> float:
        return self.subject.draw(derive_key(self.key, label))

    def part(self, index: int, label: object = None) -> Any:
        return self._parts(index + 1)[-1]._labelled(index if label is None else label).value()

    def parts(self, labels: Sequence[object] | None = None) -> list[Any]:
        readings = self._parts(len(self.form.parts))
        pairs = zip(readings, labels or range(len(readings)), strict=True)
        return [reading._labelled(label).value() for reading, label in pairs]

    def _labelled(self, label: object) -> Reading:
        return Reading(*self[:-1], derive_key(self.key, label))

    def _parts(self, count: int) -> list[Reading]:
        word, table, link, step = self.word, self.table, self.link, self.form.own
        readings = []
        for form in self.form.parts[:count]:
            word, table, link, step = word + step[0], table + step[1], link + step[2], form.size
            readings.append(Reading(form, self.source, self.subject, word, table, link, self.key))
        return readings


class _PlainSource(NamedTuple):
    """Packed data, read outside any kernel."""

    packed: Packed

    def input(self, word: int, type: Type) -> Any:
        return struct.unpack_from("f" if type == "float" else "i", self.packed.words, 4 * word)[0]

    def read(self, table: int, index: Any, type: Type) -> Any:
        return self.packed.tables[table].take(index, mode="clip").item()


def evaluate(packed: Packed, subject: Subject, key: int = 0) -> Any:
    """Read a value outside any kernel, as plain numbers."""
    return Reading(packed.form, _PlainSource(packed), subject, key=key).value()
