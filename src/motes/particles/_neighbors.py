"""The particles near a particle, as they were before this step or pass."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Any, NoReturn, Protocol, TypeVar
from weakref import WeakKeyDictionary

from motes.compiler import Number, Traced, convert, located, map_leaves, type_of
from motes.math import loop, minimum
from motes.particles._columns import Scope
from motes.particles._other import Neighbor, Others, source_for
from motes.particles._sights import Query, formula_for, reference_to
from motes.particles._state import ParticleState
from motes.spatial import MAX_LIMIT, NOBODY, Search

T = TypeVar("T")

_BATCH = 32  # found by one search, whose every candidate is compared with as many

VARYING_RADIUS = (
    "the radius of p.nearby must be the same for all particles, such as a plain Param. "
    "Use the largest, and weigh each neighbour by its distance; or use p.neighbors"
)


class _Found(Protocol):
    """The slots that a search has found."""

    @property
    def count(self) -> int: ...
    def slots(self) -> Iterator[tuple[Any, int]]:
        """For each place up to the limit, whether a particle is there, and its slot."""

    def fold(self, add: Callable[[T, int], T], total: T) -> T: ...


class _TreeFinds:
    """What the tree finds. The tracer reruns a method for each path, and they all share it."""

    def __init__(self, search: Search, limit: int) -> None:
        self._search = search
        self._batches: list[tuple[int, ...]] = []
        for start in range(0, limit, _BATCH):
            after = self._batches[-1][-1] if start else -1
            self._batches.append(search.nearest(min(limit - start, _BATCH), after))
        keys = [key for batch in self._batches for key in batch]
        self._slots = [(key != NOBODY, search.slot(key)) for key in keys]
        self.count: int = sum((present for present, _ in self._slots), convert(0, "int"))

    def slots(self) -> Iterator[tuple[Any, int]]:
        return iter(self._slots)

    def fold(self, add: Callable[[T, int], T], total: T) -> T:
        def add_first(_: int, sums: tuple[T, tuple[int, ...]]) -> tuple[T, tuple[int, ...]]:
            total, (key, *rest) = sums
            return add(total, self._search.slot(key)), (*rest, NOBODY)

        for keys in self._batches:
            sums = total, keys
            total, _ = loop(add_first, sums, cap=len(keys), until=lambda s: s[1][0] == NOBODY)
        return total


class _Listed:
    """What has been listed for this particle's row. A newborn has no row yet, and no list."""

    def __init__(self, others: Others, limit: int) -> None:
        self._visit, self._limit = others.state.visit, limit
        spans, self._lists = others.sight.tables
        self._first = self.count = convert(0, "int")
        if others.state.loaded:
            span = self._visit.read(spans, self._visit.index(), "int")
            self._first, end = (self._visit.read(spans, span + word, "int") for word in (0, 1))
            self.count = end - self._first

    def _slot(self, place: int) -> int:
        slot: int = self._visit.read(self._lists, self._first + place, "int")
        return slot

    def slots(self) -> Iterator[tuple[Any, int]]:
        return ((self.count > place, self._slot(place)) for place in range(self._limit))

    def fold(self, add: Callable[[T, int], T], total: T) -> T:
        def add_four(four: int, total: T) -> T:
            row = (self._first >> 2) + four
            slots = tuple(self._visit.read(self._lists, row * 4 + n, "int") for n in range(4))
            left = minimum(self.count - four * 4, 4)
            return loop(add_first, (total, slots), cap=4, count=left)[0]

        def add_first(_: int, state: tuple[T, tuple[int, ...]]) -> tuple[T, tuple[int, ...]]:
            total, (slot, *rest) = state
            return add(total, slot), (*rest, rest[-1])

        # Four slots that lie side by side cost as little to fetch as one.
        return loop(add_four, total, cap=self._limit, count=self.count + 3 >> 2)


class Neighbors:
    """The result of `p.neighbors`, `p.nearby` or `p.touching`: loop over it, or use `sum`."""

    def __init__(self, others: Others, found: _Found) -> None:
        self._others, self._found = others, found

    @property
    def count(self) -> int:
        """How many there are, from 0 to the limit."""
        return self._found.count

    def __bool__(self) -> bool:
        return bool(self.count > 0)

    def __len__(self) -> NoReturn:
        raise TypeError("the number of neighbours differs from particle to particle: use .count")

    def __iter__(self) -> Iterator[Neighbor]:
        for present, slot in self._found.slots():
            if not present:
                return
            yield self._others.at(slot)

    def sum(self, term: Callable[[Neighbor], T]) -> T:
        """Add up `term(other)`: a number, a `Vec2` or a tuple of them. Zeros if there are none.

        Unlike a `for` loop it is traced once, whatever the limit. `term` cannot change `p`.
        """
        others = self._others

        def add(total: T, slot: int) -> T:
            sums: T = map_leaves(lambda a, b: a + b, total, term(others.at(slot)))
            return sums

        _, first = next(self._found.slots())
        zeros: T = map_leaves(_zero, term(others.at(first)))
        return self._found.fold(add, zeros)


_found: WeakKeyDictionary[ParticleState, dict[Hashable, _TreeFinds]] = WeakKeyDictionary()


def nearest_others(
    state: ParticleState, scope: Scope, radius: float, limit: int, of: Any
) -> Neighbors:
    _check_limit(state, "neighbors", limit)
    radius = _radius(state, "neighbors", radius)
    source, scope = source_for(state, scope, of, "p.neighbors")
    others = Others(state, scope, state.sights.sight(Query("tree", source)))
    centre = state.vector("x", "y") if state.in_pass else state.previous_position
    key = limit, source, *(n._node if isinstance(n, Traced) else repr(n) for n in (*centre, radius))
    known = _found.setdefault(state, {})
    if key not in known:
        search = Search(state.visit, others.sight.tables, state.id, centre, radius)
        known[key] = _TreeFinds(search, limit)
    return Neighbors(others, known[key])


def nearby_others(
    state: ParticleState, scope: Scope, radius: float, limit: int, of: Any
) -> Neighbors:
    _check_limit(state, "nearby", limit)
    formula = formula_for(_radius(state, "nearby", radius)) if state.loaded else 0.0
    if formula is None:
        raise state.visit.refuse(located(VARYING_RADIUS))
    source, scope = source_for(state, scope, of, "p.nearby")
    return _listed(state, scope, Query("nearby", source, formula, limit))


def touching_others(state: ParticleState, scope: Scope, limit: int, others: Any) -> Neighbors:
    _check_limit(state, "touching", limit)
    if not hasattr(others, "__len__") or hasattr(others, "_fields"):
        others = [others]  # one emitter, or the named tuple that stands for one
    source = tuple(reference_to(state.visit, each, "`others` in p.touching") for each in others)
    return _listed(state, scope, Query("touching", source, 0.0, limit))


def _listed(state: ParticleState, scope: Scope, query: Query) -> Neighbors:
    others = Others(state, scope, state.sights.sight(query))
    return Neighbors(others, _Listed(others, query.limit))


def _check_limit(state: ParticleState, method: str, limit: int) -> None:
    if isinstance(limit, Number) or type_of(limit) != "int" or not 1 <= limit <= MAX_LIMIT:
        problem = (
            f"the limit of p.{method} must be a plain whole number from 1 to {MAX_LIMIT}, "
            f"not {limit!r}. As a parameter, declare it with Param(8, type=int)"
        )
        raise state.visit.refuse(located(problem))


def _radius(state: ParticleState, method: str, radius: float) -> float:
    if type_of(radius) is None:
        raise state.visit.refuse(located(f"the radius of p.{method} is a number, not {radius!r}"))
    number: float = convert(radius, "float")
    return number


def _zero(like: Any) -> Any:
    if (type := type_of(like)) is None:
        raise located(f"neighbors.sum adds numbers, vectors and tuples of them, not {like!r}")
    return convert(0, "float" if type == "float" else "int")
