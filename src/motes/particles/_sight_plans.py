"""The sights that a set of kernels asks for, as tracing finds them."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from motes import spatial
from motes.compiler import Tracer, Visit
from motes.engines import KernelSource
from motes.params import Packed, peers_in
from motes.particles._named_grids import MOST_NAMED_GRIDS, first_grid_table
from motes.particles._passes import PassTask
from motes.particles._record import FIRST_PARAM_TABLE, LOOKOUT_TABLE
from motes.particles._sights import Column, Query, Reference, Sights


class _PlannedSight:
    """A sight that will be there when the kernel runs, in tables whose numbers are known."""

    def __init__(self, query: Query, new_table: Callable[[], int]) -> None:
        self.query, self._new_table = query, new_table
        self.tables = [new_table(), new_table()]
        self.copies: list[int] = []
        self.columns: list[Column] = []

    def place_of(self, column: Column) -> tuple[int, int]:
        if column not in self.columns:
            if len(self.columns) % spatial.WIDTH == 0:
                self.copies.append(self._new_table())
            self.columns.append(column)
        copy, word = divmod(self.columns.index(column), spatial.WIDTH)
        return self.copies[copy], word


class Need(NamedTuple):
    """A `_PlannedSight` once tracing is over."""

    query: Query
    tables: tuple[int, ...]
    copies: tuple[tuple[int, tuple[Column, ...]], ...]  # each one's table and columns


class _Plan:
    """The sights that one trace has asked for."""

    def __init__(self, owner: SightPlans) -> None:
        self._owner, self._next_table = owner, owner.first_table
        self.columns_of = owner.columns_of
        self._sights: dict[Query, _PlannedSight] = {}

    def sight(self, query: Query) -> _PlannedSight:
        if query not in self._sights:
            self._owner.note(query)
            self._sights[query] = _PlannedSight(query, self._new_table)
        return self._sights[query]

    def _new_table(self) -> int:
        self._next_table += 1
        return self._next_table - 1

    def needs(self, read: Callable[[int], bool]) -> list[Need]:
        """Those with a table that the graph reads."""
        needs = []
        for each in self._sights.values():
            starts = range(0, len(each.columns), spatial.WIDTH)
            groups = [tuple(each.columns[start : start + spatial.WIDTH]) for start in starts]
            copies = tuple(copy for copy in zip(each.copies, groups, strict=True) if read(copy[0]))
            if copies or any(map(read, each.tables)):
                needs.append(Need(each.query, tuple(each.tables), copies))
        return needs


def _needs_from(data: Any) -> tuple[Need, ...]:
    """Needs, which may have been through JSON."""

    def frozen(part: Any) -> Any:
        return tuple(map(frozen, part)) if isinstance(part, list | tuple) else part

    return tuple(
        Need(
            Query(*query),
            tables,
            tuple((table, tuple(Column(*each) for each in columns)) for table, columns in copies),
        )
        for query, tables, copies in frozen(data)
    )


class SightPlans:
    """What each of a set's kernels needs to be shown, and the emitters that they refer to."""

    def __init__(self, packed: Packed) -> None:
        """`packed` has the parameters of an emitter with these kernels."""
        self.first_table = first_grid_table(packed.form) + MOST_NAMED_GRIDS
        self.needs: dict[Hashable, tuple[Need, ...]] = {}  # by task
        self._plans: dict[Hashable, _Plan] = {}
        # For each, whether it is touched, and so touches back.
        self.references: dict[Reference, bool] = {
            ("peer", FIRST_PARAM_TABLE + number): True for number in peers_in(packed)
        }
        self._links = [weakref.ref(link) for link in packed.links]
        self._columns: dict[Reference, Any] = {}

    def for_visit(self, visit: Visit, task: Hashable) -> Sights:
        if not isinstance(visit, Tracer):
            lookout: Sights = visit.outside_object(LOOKOUT_TABLE)
            return lookout
        plan = self._plans[task] = _Plan(self)
        return plan

    def note(self, query: Query) -> None:
        for reference in query.of:
            is_mutual = self.references.get(reference, False)
            self.references[reference] = is_mutual or query.way == "touching"

    def columns_of(self, reference: Reference) -> Any:
        """For a link, those of the first emitter's: a trace is shared by all with its form."""
        if reference not in self._columns:
            way, key = reference
            emitter: Any = self._links[key]() if way == "link" else key
            self._columns[reference] = emitter._columns()
        return self._columns[reference]

    def settle(self, task: Hashable, source: KernelSource) -> tuple[Need, ...]:
        """Find a kernel's needs, by tracing it unless an earlier run has."""

        def find() -> list[Need]:
            tables = source.graph.tables
            return self._plans[task].needs(tables.__contains__)

        needs = self.needs[task] = _needs_from(source.fact("sights", find))
        return needs

    @property
    def reach_births(self) -> bool:
        """Whether newborns may look for others, as they take the rest of their first step."""
        return any(
            need.query.way in ("tree", "ids", "groups")
            for task, needs in self.needs.items()
            if not isinstance(task, PassTask)
            for need in needs
        )
