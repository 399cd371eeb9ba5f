"""Shows an emitter's kernels the other particles that they read; see `particles/_sights.py`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from motes.compiler import located
from motes.engines import ColumnStore
from motes.params import holder_of
from motes.particles import (
    LOOKOUT_TABLE,
    VARYING_RADIUS,
    Column,
    Columns,
    KernelSet,
    Query,
    Reference,
    Task,
    value_of,
)
from motes.scene import Placement
from motes.simulation._crowds import Crowd, joined_column
from motes.simulation._indexes import Index, index_for
from motes.spatial import Copy, Refill

_MOST_RADII = 16  # in one kernel on the `python` engine, which cannot tell if a radius varies


class Looker(Protocol):
    """A live emitter, as a lookout knows it."""

    kernels: KernelSet
    store: ColumnStore
    placement: Placement

    @property
    def links(self) -> tuple[Any, ...]: ...
    @property
    def identity(self) -> tuple[int, int]: ...
    @property
    def lookout(self) -> Lookout: ...
    def use_tables(self, tables: dict[int, NDArray[Any]]) -> None: ...


Finder = Callable[[Any], Looker | None]
"""Gives an emitter's running part, if it is in this world."""


class _StandingLook(NamedTuple):
    """What a pass is shown, for as long as its emitter is in the same state."""

    state: tuple[Any, ...]
    words: NDArray[np.int32]  # kept, so that no other array can have its id
    tables: dict[int, NDArray[Any]]
    refills: list[Refill]


def only_finds(kernels: KernelSet, task: Task) -> bool:
    """Whether a pass is all of a step that reads others, and only its own emitter's, by id."""
    if not kernels.engine.traces or any(map(kernels.looks_in, {*kernels.step_tasks} - {task})):
        return False
    return all(
        need.query == Query("ids")
        and all(column.name in kernels.layout for _, columns in need.copies for column in columns)
        for need in kernels.sights_for(task)
    )


class Lookout:
    """The keeper of the indexes and copies that one emitter's kernels read."""

    def __init__(self, live: Looker) -> None:
        self._live = live
        self._is_compiled = live.kernels.engine.runs_ir
        self._find: Finder = lambda emitter: None
        self.named: dict[Reference, Looker | None] = {}  # those that its kernels refer to
        self.touched_by: list[Looker] = []  # those that name it in `p.touching`
        self._indexed_for = live.kernels
        self._indexes: dict[Query, Index] = {}
        self._copies: dict[tuple[Task, int], Copy] = {}
        self._crowds: dict[Looker, Crowd] = {}
        self._views: dict[Looker, Crowd] = {}  # those of this step that are not copies
        self._at_start: dict[Looker, Crowd] = {}  # of the step, for the newborns at its end
        self._asked: dict[Query, _AskedSight] = {}
        self._standing: _StandingLook | None = None

    @property
    def _kernels(self) -> KernelSet:
        return self._live.kernels

    @property
    def peers(self) -> list[Any]:
        """The other emitters whose particles it reads."""
        return [*filter(None, self.named.values()), *self.touched_by]

    def meet(self, find: Finder) -> None:
        """Find the emitters that it refers to."""
        self._find, self.touched_by, self._at_start, self._views = find, [], {}, {}
        if self._kernels is not self._indexed_for:
            self._indexed_for, self._indexes, self._copies = self._kernels, {}, {}
            self._standing = None
        self.named = {each: find(self._emitter(each)) for each in self._kernels.sights.references}

    def _emitter(self, reference: Reference) -> Any:
        way, key = reference
        if way == "peer":
            holder: Any = self._live.store.tables[key]
            return holder.held
        return self._live.links[key] if way == "link" else key

    def look(self, task: Task) -> None:
        """Show a kernel the particles as they are now."""
        self._crowds = {}
        kernels = self._kernels
        lasts = not kernels.engine.traces or (task == "step" and kernels.sights.reach_births)
        for live in (self._live, *self.peers) if lasts else ():
            self._crowd(live, lasting=True)
        if task == "step":
            self._at_start = dict(self._crowds)
        self._show(task)

    def standing_look(self, task: Task) -> list[Refill]:
        """As `look`, for a pass that `only_finds`. It returns what is to be copied before each run.

        While no particle comes or goes, all of that stays the same from step to step.
        """
        live, store = self._live, self._live.store
        state = live.kernels, id(store.words), store.record.start, store.count, store.record.serial
        if self._standing is None or self._standing.state != state:
            self._crowds, crowd = {}, Crowd(store, live.placement, live.placement, False)
            tables = self._show(task)
            refills = [
                Refill(self._copies[task, number], list(map(crowd.column, columns)))
                for need in live.kernels.sights_for(task)
                for number, columns in need.copies
            ]
            self._standing = _StandingLook(state, store.words, tables, refills)
        live.use_tables(self._standing.tables)
        return self._standing.refills

    def forget(self) -> None:
        """The emitter has started again, so other particles may have the same count and serial."""
        self._standing = None

    def look_back(self, task: Task) -> None:
        """Show a kernel the particles as they were at the start of the step, if one has begun."""
        self._crowds = dict(self._at_start)
        self._show(task)

    def _crowd(self, live: Looker, lasting: bool = False) -> Crowd:
        if (crowd := self._crowds.get(live)) is None:
            frames = live.placement, self._live.placement
            crowd = None if lasting else self._views.get(live)
            if crowd is None or not crowd.still_views(live.store, *frames):
                crowd = Crowd(live.store, *frames, lasting)
                if not lasting:
                    self._views[live] = crowd
            self._crowds[live] = crowd
        return crowd

    def _show(self, task: Task) -> dict[int, NDArray[Any]]:
        """Returns the tables that it has given the kernel."""
        if not self._kernels.engine.traces:
            self._asked, self._indexes = {}, {}
            self._live.use_tables({LOOKOUT_TABLE: holder_of(self)})
            return {}
        tables: dict[int, NDArray[Any]] = {}
        for query, numbers, copies in self._kernels.sights_for(task):
            index, crowds = self._index(query)
            tables.update(zip(numbers, index.tables, strict=True))
            for number, columns in copies:
                if (copy := self._copies.get((task, number))) is None:
                    copy = self._copies[task, number] = Copy(self._is_compiled)
                copy.fill([joined_column(crowds, column) for column in columns], index.order)
                tables[number] = copy.table
        self._live.use_tables(tables)
        return tables

    def _index(self, query: Query) -> tuple[Index, list[Crowd]]:
        """A query's index, up to date, and the particles in it."""
        for reference in query.of:
            if reference not in self.named:
                self.named[reference] = self._find(self._emitter(reference))
        sources = [self.named[reference] for reference in query.of]
        if query.way == "touching":
            sources = [self._live, *sources, *self.touched_by]
        crowds = [self._crowd(live) for live in dict.fromkeys(sources or [self._live]) if live]
        if (index := self._indexes.get(query)) is None:
            index = self._indexes[query] = index_for(query, self._is_compiled)
        radius = query.radius
        if isinstance(radius, tuple):
            radius = value_of(radius, self._live.store)
        index.update(self._crowd(self._live), crowds, radius, self._live.store.records.threads)
        return index, crowds

    # On the `python` engine, it is the kernel's `Sights`.

    def sight(self, query: Query) -> _AskedSight:
        if query not in self._asked:
            if len(self._asked) >= _MOST_RADII and query.way == "nearby":
                raise located(VARYING_RADIUS)
            self._kernels.sights.note(query)
            self._asked[query] = _AskedSight(*self._index(query))
        return self._asked[query]

    def columns_of(self, reference: Reference) -> Columns:
        columns: Columns = self._emitter(reference)._columns()
        return columns


class _AskedSight:
    """A sight that copies each column as it is first read."""

    def __init__(self, index: Index, crowds: Sequence[Crowd]) -> None:
        self.tables, self._order, self._crowds = index.tables, index.order, crowds
        self._copies: dict[Column, Copy] = {}

    def place_of(self, column: Column) -> tuple[NDArray[Any], int]:
        if column not in self._copies:
            self._copies[column] = Copy(is_compiled=False)
            self._copies[column].fill([joined_column(self._crowds, column)], self._order)
        return self._copies[column].table, 0


def introduce(emitters: Iterable[Looker], find: Finder) -> None:
    """Before a step, have emitters find those that they read. Touching works both ways."""
    lookouts = {live: live.lookout for live in emitters}
    for lookout in lookouts.values():
        lookout.meet(find)
    naming = [live for live, lookout in lookouts.items() if lookout.named]
    for live in sorted(naming, key=lambda live: live.identity):
        for reference, other in live.lookout.named.items():
            if other in lookouts and live.kernels.sights.references[reference]:
                lookouts[other].touched_by.append(live)
