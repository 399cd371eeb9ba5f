"""All the other particles at once, for forces that reach any distance."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from motes._spelling import suggest
from motes.compiler import convert, located, map_leaves, type_of
from motes.math import clamp, log
from motes.particles._columns import Scope
from motes.particles._other import source_for
from motes.particles._record import signal
from motes.particles._sights import Query, formula_for
from motes.particles._state import ParticleState
from motes.spatial import Group, node_count, sum_over_groups
from motes.vector import Vec2

T = TypeVar("T")


class OtherGroups:
    """The result of `p.groups`: every other particle, in exactly one group."""

    def __init__(
        self, state: ParticleState, scope: Scope, weight: Any, softening: Any, ratio: Any, of: Any
    ) -> None:
        for name, number in (("softening", softening), ("ratio", ratio)):
            if type_of(number) is None and not (name == "ratio" and number is None):
                problem = f"the {name} of p.groups is a number, not {number!r}"
                raise state.visit.refuse(located(problem))
        source, scope = source_for(state, scope, of, "p.groups")
        # In a pass all have moved already. Otherwise they are taken to the middle of the step.
        lead = 0.0 if state.in_pass else formula_for(signal(state.visit, "step_seconds") * 0.5)
        assert lead is not None
        query = Query("groups", source, lead, weight=_column_for(state, scope, weight))
        self._state, self._tables = state, state.sights.sight(query).tables
        # Rounded just as theirs are, or those on one spot would seem to be a little apart.
        middle = state.previous_position + state.previous_velocity * (state.dt * 0.5)
        self._point = state.vector("x", "y") if state.in_pass else middle
        if ratio is None:
            # The more groups there are, the more of their errors cancel.
            many = node_count(state.visit, self._tables) / 8000
            ratio = clamp(0.3 + 0.021 * log(many), 0.3, 0.37)
        self._softening, self._ratio = convert(softening, "float"), convert(ratio, "float")

    def sum(self, term: Callable[[Group], T]) -> T:
        """Add up `term(group)`: a number, a `Vec2` or a tuple of them. It cannot change `p`."""
        visit, zero = self._state.visit, convert(0, "float")
        blur, ratio = self._softening * self._softening, self._ratio * self._ratio

        def is_far(distance: Any, reach: Any) -> Any:  # as it is from a point that is NaN
            return ~(reach > (distance + blur) * ratio)

        def add(total: T, group: Group) -> T:
            sums: T = map_leaves(lambda a, b: a + b, total, term(group))
            return sums

        def zero_like(value: Any) -> Any:
            if type_of(value) is None:
                raise located(f"groups.sum adds numbers, vectors and tuples of them, not {value!r}")
            return zero

        zeros: T = map_leaves(zero_like, term(Group(Vec2(zero, zero), zero, (zero, zero, zero))))
        row = visit.index() if self._state.loaded else None  # a newborn is in no group yet
        return sum_over_groups(visit, self._tables, self._point, row, is_far, add, zeros)


def _column_for(state: ParticleState, scope: Scope, weight: Any) -> str:
    floats = {
        n: f.columns[0] for n, f in scope.items() if f.type == "float" and len(f.columns) == 1
    }
    columns: dict[Any, str] = {None: "", "size": "size", **floats}
    if not (weight is None or isinstance(weight, str)) or weight not in columns:
        hint = suggest(str(weight), ["size", *floats])
        problem = (
            f'the weight of p.groups names a Field of floats, as in weight="mass", not {weight!r}'
        )
        raise state.visit.refuse(located(problem + hint))
    return columns[weight]
