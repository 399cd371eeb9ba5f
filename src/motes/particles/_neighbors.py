"""The particles near a particle, as they were at the start of the step."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, NoReturn, TypeVar
from weakref import WeakKeyDictionary

from motes.compiler import Number, Traced, convert, located, map_leaves, type_of
from motes.math import loop
from motes.particles._record import TREE_TABLE
from motes.particles._state import ParticleState
from motes.spatial import NOBODY, Search
from motes.vector import Vec2

T = TypeVar("T")

MAX_LIMIT = 256
_BATCH = 32  # found by one search, whose every candidate is compared with as many


class Neighbor:
    """Another particle, as it was at the start of the step. Read-only."""

    def __init__(self, search: Search, key: int, dt: float) -> None:
        vars(self).update(_search=search, _key=key, _dt=dt)

    _search: Search
    _key: int
    _dt: float

    @cached_property
    def id(self) -> int:
        number: int = self._search.value("id", self._key)
        return number

    @cached_property
    def size(self) -> float:
        width: float = self._search.value("size", self._key)
        return width

    @cached_property
    def position(self) -> Vec2:
        return Vec2(self._search.value("x", self._key), self._search.value("y", self._key))

    @cached_property
    def velocity(self) -> Vec2:
        return Vec2(self._search.value("vx", self._key), self._search.value("vy", self._key))

    @property
    def midpoint(self) -> Vec2:
        """The middle of its move in this step, to go with `p.midpoint`."""
        return self.position + self.velocity * (self._dt * 0.5)

    @property
    def x(self) -> float:
        return self.position.x

    @property
    def y(self) -> float:
        return self.position.y

    @property
    def vx(self) -> float:
        return self.velocity.x

    @property
    def vy(self) -> float:
        return self.velocity.y

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise located(f"a neighbour's {name} cannot be written: a behaviour changes only p")

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            "a neighbour has id, x, y, vx, vy, position, midpoint, velocity and size, "
            f"but not {name!r}"
        )


class _Found:
    """The result of a search. The tracer reruns a method for each path, and they all share it."""

    def __init__(self, state: ParticleState, radius: float, limit: int) -> None:
        self.search = Search(state.visit, TREE_TABLE, state.id, state.previous_position, radius)
        self.dt = state.dt
        self.batches: list[tuple[int, ...]] = []
        for start in range(0, limit, _BATCH):
            after = self.batches[-1][-1] if start else -1
            self.batches.append(self.search.nearest(min(limit - start, _BATCH), after))
        keys = [key for batch in self.batches for key in batch]
        self.others = [(key != NOBODY, Neighbor(self.search, key, state.dt)) for key in keys]
        self.count: int = sum((present for present, _ in self.others), convert(0, "int"))


_found: WeakKeyDictionary[ParticleState, dict[Hashable, _Found]] = WeakKeyDictionary()


class Neighbors:
    """The result of `p.neighbors`: loop over it, nearest first, or use `count` and `sum`."""

    def __init__(self, state: ParticleState, radius: float, limit: int) -> None:
        if isinstance(limit, Number) or type_of(limit) != "int" or not 1 <= limit <= MAX_LIMIT:
            problem = (
                f"the limit of p.neighbors must be a plain whole number from 1 to {MAX_LIMIT}, "
                f"not {limit!r}. As a parameter, declare it with Param(8, type=int)"
            )
            raise state.visit.refuse(located(problem))
        if type_of(radius) is None:
            raise state.visit.refuse(
                located(f"the radius of p.neighbors is a number, not {radius!r}")
            )
        radius = convert(radius, "float")
        numbers = (*state.previous_position, radius, state.dt)
        query = limit, *(n._node if isinstance(n, Traced) else repr(n) for n in numbers)
        known = _found.setdefault(state, {})
        if query not in known:
            known[query] = _Found(state, radius, limit)
        self._found = known[query]

    @property
    def count(self) -> int:
        """How many there are, from 0 to the limit."""
        return self._found.count

    def __bool__(self) -> bool:
        return bool(self.count > 0)

    def __len__(self) -> NoReturn:
        raise TypeError("the number of neighbours differs from particle to particle: use .count")

    def __iter__(self) -> Iterator[Neighbor]:
        for present, other in self._found.others:
            if not present:
                return
            yield other

    def sum(self, term: Callable[[Neighbor], T]) -> T:
        """Add up `term(other)`: a number, a `Vec2` or a tuple of them. Zeros if there are none.

        Unlike a `for` loop it is traced once, whatever the limit. `term` cannot change `p`.
        """
        found = self._found

        def add(_: int, sums: tuple[Any, tuple[int, ...]]) -> tuple[Any, tuple[int, ...]]:
            total, (key, *rest) = sums
            value = term(Neighbor(found.search, key, found.dt))
            return map_leaves(lambda a, b: a + b, total, value), (*rest, NOBODY)

        total: T = map_leaves(_zero, term(found.others[0][1]))
        for keys in found.batches:
            total, _ = loop(add, (total, keys), cap=len(keys), until=lambda s: s[1][0] == NOBODY)
        return total


def _zero(like: Any) -> Any:
    if (type := type_of(like)) is None:
        raise located(f"neighbors.sum adds numbers, vectors and tuples of them, not {like!r}")
    return convert(0, "float" if type == "float" else "int")
