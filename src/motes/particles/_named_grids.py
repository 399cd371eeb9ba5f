"""The grids that methods refer to without a Param, as through a global or a closure."""

from __future__ import annotations

from typing import Any

from motes.compiler import Tracer, Visit, located
from motes.params import Form, packed
from motes.particles._record import FIRST_PARAM_TABLE

MOST_NAMED_GRIDS = 8


def first_grid_table(form: Form) -> int:
    """Their tables follow the parameters' and the one of outside state."""
    return FIRST_PARAM_TABLE + form.size[1] + 1


def table_of_named(grids: list[Any], first: int, visit: Visit, grid: Any) -> Any:
    """The table by which a kernel reads a grid. `grids` has those met so far, and gains it."""
    if grid not in grids:
        if len(grids) == MOST_NAMED_GRIDS and isinstance(visit, Tracer):
            problem = (
                f"an emitter's methods can name at most {MOST_NAMED_GRIDS} grids. "
                "Hold further ones in parameters, declared as Param(type=Grid)"
            )
            raise visit.refuse(located(problem))
        grids.append(grid)
    number = first + grids.index(grid)
    if number < first + MOST_NAMED_GRIDS and visit.has_table(number):
        return number
    return packed(grid).tables[0]  # the `python` engine can meet one for the first time as it runs
