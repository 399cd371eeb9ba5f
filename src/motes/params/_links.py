"""Parameters that refer to an emitter, and the families that such links make."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self, TypeVar


class Linkable:
    """An object that a kernel refers to by number, rather than by content: an emitter."""

    __slots__ = ()

    def _clone(self, memo: dict[int, Any]) -> Self:
        raise NotImplementedError

    def _children(self) -> tuple[Any, ...]:
        """Those that it links to."""
        raise NotImplementedError

    def _link_label(self) -> str:
        """What to call it in a message."""
        raise NotImplementedError


class Link(NamedTuple):
    """A `Linkable` parameter, as it reads inside a behaviour."""

    number: int


Linked = TypeVar("Linked", bound=Linkable)


def family(parents: Iterable[Linked], labels: Mapping[Linked, str] = {}) -> list[Linked]:
    """The parents in order, each followed by its descendants that are not listed themselves.

    Raises ValueError if the links form a cycle, and names its members by any `labels`.
    """
    listed = dict.fromkeys(parents)
    if not any(parent._children() for parent in listed):
        return list(listed)
    found: dict[Linked, None] = {}
    checked: set[Linked] = set()

    def visit(member: Linked, ancestors: tuple[Linked, ...]) -> None:
        if member in ancestors:
            loop = (*ancestors[ancestors.index(member) :], member)
            names = " -> ".join(labels.get(link) or link._link_label() for link in loop)
            raise ValueError(f"sub-emitters cannot form a cycle, as these would: {names}")
        if not ancestors or member not in listed:
            found[member] = None
        if member not in checked:
            for child in member._children():
                visit(child, (*ancestors, member))
            checked.add(member)

    for parent in listed:
        visit(parent, ())
    return list(found)
