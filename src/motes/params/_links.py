"""Parameters that refer to an emitter, and the families that such links make."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self, TypeVar

MAX_GENERATIONS = 1000


class Linkable:
    """An object that a kernel refers to by number, rather than by content: an emitter."""

    __slots__ = ()

    def _clone(self, memo: dict[int, Any]) -> Self:
        raise NotImplementedError

    def _children(self) -> tuple[Any, ...]:
        """Those that it links to."""
        raise NotImplementedError

    def _columns(self) -> Any:
        """What is stored for each of its particles."""
        raise NotImplementedError

    def _link_label(self) -> str:
        """What to call it in a message."""
        raise NotImplementedError


class Link(NamedTuple):
    """A `Linkable` parameter, as it reads inside a behaviour."""

    number: int


class Peer(NamedTuple):
    """An emitter that is only looked at, and is no child, as it reads inside a behaviour."""

    table: int  # which holds it


Linked = TypeVar("Linked", bound=Linkable)


def family(parents: Iterable[Linked], labels: Mapping[Linked, str] = {}) -> list[Linked]:
    """The parents in order, each followed by its descendants that are not listed themselves.

    Raises ValueError if the links go deeper than `MAX_GENERATIONS` or form a cycle, whose members
    it names by any `labels`.
    """
    listed = dict.fromkeys(parents)
    for parent in listed:
        if parent._children():
            break
    else:  # the usual case, and much quicker
        return list(listed)
    found: dict[Linked, None] = {}
    heights: dict[Linked, int] = {}
    for parent in listed:
        found[parent] = None
        found |= {child: None for child in _descend(parent, heights, labels) if child not in listed}
    return list(found)


def youngest_first(parent: Linked) -> list[Linked]:
    """The descendants, each after all of its own."""
    heights: dict[Linked, int] = {}
    _descend(parent, heights, {})
    return list(heights)[:-1]


def _descend(
    parent: Linked, heights: dict[Linked, int], labels: Mapping[Linked, str]
) -> list[Linked]:
    """The descendants that `heights` lacks, as met. It gains how many generations each heads."""
    met: list[Linked] = []
    path = {} if parent in heights else {parent: iter(parent._children())}
    while path:
        member = next(reversed(path))
        child = next((child for child in path[member] if child not in heights), None)
        if child is None:
            del path[member]
            heights[member] = 1 + max(map(heights.__getitem__, member._children()), default=0)
            if heights[member] > MAX_GENERATIONS:
                raise ValueError(f"sub-emitters can go at most {MAX_GENERATIONS:,} levels deep")
        elif child in path:
            loop = [*list(path)[list(path).index(child) :], child]
            names = " -> ".join(labels.get(link) or link._link_label() for link in loop)
            raise ValueError(f"sub-emitters cannot form a cycle, as these would: {names}")
        else:
            met.append(child)
            path[child] = iter(child._children())
    return met
