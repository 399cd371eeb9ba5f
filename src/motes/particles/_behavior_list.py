"""`emitter.behaviors`: a list whose changes reach the running emitter."""

from __future__ import annotations

from collections.abc import MutableSequence
from typing import Any

from motes.particles._settings import Settings


class BehaviorList(MutableSequence[Any]):
    """A view of an emitter's behaviours, in which each change assigns the whole list."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def __len__(self) -> int:
        return len(self._settings.behaviors)

    def __getitem__(self, index: Any) -> Any:
        return list(self._settings.behaviors)[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        behaviors = list(self)
        behaviors[index] = value
        self._settings.behaviors = behaviors

    def __delitem__(self, index: Any) -> None:
        behaviors = list(self)
        del behaviors[index]
        self._settings.behaviors = behaviors

    def insert(self, index: int, value: Any) -> None:
        self[index:index] = [value]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple | BehaviorList) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __add__(self, other: list[Any]) -> list[Any]:
        return [*self, *other]

    # Whole, so that an error leaves the list as it was.
    def extend(self, more: Any) -> None:
        self[len(self) :] = more

    def reverse(self) -> None:
        self[:] = self[::-1]
