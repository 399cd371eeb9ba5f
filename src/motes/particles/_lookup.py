"""One particle, found by its id."""

from __future__ import annotations

from typing import Any

from motes.compiler import convert, located, type_of
from motes.math import where
from motes.particles._columns import Scope
from motes.particles._other import Neighbor, source_for
from motes.particles._sights import Column, Query, read_column
from motes.particles._state import ParticleState
from motes.spatial import row_of

_ALIVE = Column("alive", "bool", True)


class FoundNeighbor(Neighbor):
    """The result of `p.find`: a neighbour, with `found`. If it was not, its numbers are all 0."""

    def __init__(self, state: ParticleState, scope: Scope, id: Any, of: Any) -> None:
        visit = state.visit
        if type_of(id) != "int":
            hint = "; keep one in a Field(0), not a Field(0.0)" if type_of(id) == "float" else ""
            raise visit.refuse(located(f"p.find takes an id, which is a whole number{hint}"))
        source, scope = source_for(state, scope, of, "p.find")
        sight = state.sights.sight(Query("ids", source))
        is_there, row = row_of(visit, sight.tables, convert(id, "int"))

        def read(column: Column) -> Any:
            return where(is_there, read_column(visit, sight, column, row), convert(0, column.type))

        super().__init__(state, scope, read)
        vars(self)["_is_there"] = is_there

    _is_there: bool

    @property
    def found(self) -> bool:
        """False if no particle has the id: it has died, or is yet to be born."""
        if self._state.part is None:
            return self._is_there
        alive: bool = self._read(_ALIVE)  # the killed keep their rows until the step ends
        return alive

    def __bool__(self) -> bool:
        return bool(self.found)
