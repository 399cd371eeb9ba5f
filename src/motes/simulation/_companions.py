"""What a behaviour keeps for one running emitter, beyond its particles' fields."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from motes.color import Color
from motes.engines import ColumnStore
from motes.params import packed
from motes.particles import FIRST_PARAM_TABLE, Behavior, KernelSet
from motes.scene import Layer, Placement

CompanionState = Mapping[str, NDArray[Any]]
"""Arrays by name, which are never written again."""


class Lines(NamedTuple):
    """Lines to draw between an emitter's particles."""

    ends: NDArray[np.int32]  # a pair of indices each; the same array for as long as they last
    width: float
    color: Color | None  # None takes the particles'


class Accompanied(Protocol):
    """A live emitter, as its companions see it."""

    store: ColumnStore
    kernels: KernelSet
    placement: Placement
    layer: Layer
    companions: Sequence[Companion]

    def use_tables(self, tables: dict[int, NDArray[Any]]) -> None: ...


class Companion(ABC):
    """The running part of a behaviour with passes. It lasts while its emitter has the behaviour.

    The behaviour's `_new_companion` makes it.
    """

    def __init__(self, behavior: Behavior, live: Accompanied) -> None:
        self.behavior, self.live = behavior, live
        self._owner = 0  # its behaviour's number; the kind's is 0
        self._tables: dict[int, int] = {}  # the numbers of that behaviour's tables, by their `id`

    def field(self, name: str) -> list[NDArray[Any]]:
        """The columns of one of its behaviour's fields, to be written."""
        stored = self.live.kernels.columns.scopes[self._owner][name]
        return [self.live.store.column(column) for column in stored.columns]

    def replace_table(self, stand_in: NDArray[Any], table: NDArray[Any]) -> None:
        """Have kernels read a table in the place of one among its behaviour's parameters."""
        self.live.use_tables({self._tables[id(stand_in)]: table})

    @property
    @abstractmethod
    def hangs_from_emitter(self) -> bool:
        """Whether the emitter alone holds the particles, so that they go along as it teleports."""

    @abstractmethod
    def rewind(self) -> None:
        """Be as it was made."""

    @abstractmethod
    def before_step(self, steps_left: int) -> None:
        """Give the kernels what they read. The update has so many steps to go, with this one."""

    @abstractmethod
    def after_step(self) -> None:
        """The particles have moved and died; those of this step are yet to be born."""

    @abstractmethod
    def lines(self) -> Lines: ...

    @abstractmethod
    def save(self) -> CompanionState: ...

    @abstractmethod
    def load(self, state: CompanionState) -> None:
        """Raises ValueError for what `save` could not have given."""


def companions_for(live: Accompanied, behaviors: Sequence[Behavior]) -> list[Companion]:
    """Those of a kind and its behaviours, now that these may have changed."""
    known = {id(each.behavior): each for each in live.companions}
    companions, first_table = [], FIRST_PARAM_TABLE
    for owner, behavior in enumerate(behaviors):
        tables = packed(behavior).tables
        if companion := known.pop(id(behavior), None) or behavior._new_companion(live):
            companion._owner = owner
            companion._tables = {id(table): n for n, table in enumerate(tables, first_table)}
            companions.append(companion)
        first_table += len(tables)
    if companions != list(live.companions):
        for companion in set(companions).intersection(live.companions):
            companion.load(companion.save())  # so that it works everything out again
    return companions
