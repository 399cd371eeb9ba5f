"""Emitters together with their sub-emitters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from motes.simulation._emitter import Emitter


def family(emitters: Iterable[Emitter]) -> list[Emitter]:
    """Emitters in order, each followed by those of its sub-emitters that are not listed."""
    listed = dict.fromkeys(emitters)
    if not any(emitter._children() for emitter in listed):
        return list(listed)
    found: dict[Emitter, None] = {}
    checked: set[Emitter] = set()

    def visit(emitter: Emitter, ancestors: tuple[Emitter, ...]) -> None:
        if emitter in ancestors:
            loop = (*ancestors[ancestors.index(emitter) :], emitter)
            names = " -> ".join(link._settings.name or type(link._kind).__name__ for link in loop)
            raise ValueError(f"sub-emitters cannot form a cycle, as these would: {names}")
        if not ancestors or emitter not in listed:
            found[emitter] = None
        if emitter not in checked:
            for child in emitter._children():
                visit(child, (*ancestors, emitter))
            checked.add(emitter)

    for emitter in listed:
        visit(emitter, ())
    return list(found)
