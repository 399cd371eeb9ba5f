"""What `p.call` is to call, and with what.

A kernel can only output numbers. So it outputs the number of a *site*, and those of the arguments
that differ from particle to particle. The site has a recipe for all the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, repeat
from types import CellType, FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.compiler import STORED_AS, Number, Type, Visit, located, type_of
from motes.outside._follower import Follower
from motes.outside._reads import PACKED, Read, evaluate
from motes.outside._rebinding import Globals
from motes.outside._stand_ins import is_stand_in
from motes.outside._wrapper import REAL_BUILTINS, NotPlain
from motes.params import Link, Packed


class _Word(NamedTuple):
    """A number that the kernel outputs."""

    type: Type


class _Several(NamedTuple):
    """A tuple or a list that has such numbers in it."""

    kind: Any
    parts: tuple[Any, ...]


class _Own(NamedTuple):
    """The emitter's kind or one of its behaviours, or with a name, a method of it."""

    position: int
    name: str


class _Child(NamedTuple):
    """An emitter that a parameter holds."""

    link: Link


@dataclass(frozen=True, eq=False)
class _Given:
    """A value itself, where methods see the real game rather than stand-ins."""

    value: Any

    def __hash__(self) -> int:
        return hash(type(self.value))

    def __eq__(self, other: object) -> bool:
        """Each run of a method makes its lambdas and bound methods anew."""
        return isinstance(other, _Given) and self._identity() == other._identity()

    def _identity(self) -> Any:
        value = self.value
        if isinstance(value, FunctionType):
            return value.__code__
        return value if callable(value) or isinstance(value, str | float | int) else id(value)


class SiteOwner(NamedTuple):
    """What a site may refer to in the emitter whose particle reached it."""

    behaviors: Sequence[Any]
    packed: Packed


class CallSites:
    """The calls that one set of kernels can ask for."""

    def __init__(self, traces: bool) -> None:
        """Without a graph each call is a site of its own, which is dropped once it is made."""
        self._traces = traces
        self._sites: dict[int, tuple[Any, ...]] = {}
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._counter = count()

    def words_of(self, visit: Visit, behaviors: Sequence[Any], call: Sequence[Any]) -> list[Any]:
        """What a kernel outputs for a function and its arguments."""
        words: list[Any] = []
        site = tuple(_part(visit, behaviors, value, words) for value in call)
        if isinstance(visit, Follower) and visit.is_rehearsal:
            return [0, *words]
        if not self._traces or (number := self._numbers.get(site)) is None:
            number = next(self._counter) % 2**31
            self._sites[number] = site
            if self._traces:
                self._numbers[site] = number
        return [number, *words]

    def calls_of(self, rows: NDArray[np.int32], owner: SiteOwner) -> list[tuple[Any, ...]]:
        """For each row that was output, the function and then its arguments."""
        known: dict[Read, Any] = {PACKED: owner.packed}
        by_site = {}
        for number in set(numbers := rows[:, 0].tolist()):
            site = self._sites[number] if self._traces else self._sites.pop(number)
            words = iter(rows[rows[:, 0] == number, 1:].T)
            by_site[number] = _zipped(site, words, owner, known)
        return [next(by_site[number]) for number in numbers]


def _zipped(
    site: tuple[Any, ...], words: Iterator[NDArray[Any]], owner: SiteOwner, known: dict[Read, Any]
) -> Iterator[tuple[Any, ...]]:
    """One site's calls, from a column of words for each of its numbers."""

    def column(part: Any) -> Iterable[Any]:
        match part:
            case _Word(type):
                stored = next(words).view(STORED_AS[type])
                numbers: list[Any] = (stored != 0 if type == "bool" else stored).tolist()
                return numbers
            case _Several(kind, parts):
                make = list if kind is list else partial(tuple.__new__, kind)
                return map(make, zip(*map(column, parts), strict=False))
            case _Own(position, name):
                behavior = owner.behaviors[position]
                return repeat(getattr(behavior, name) if name else behavior)
            case _Child(link):
                return repeat(owner.packed.links[link.number])
            case _Given(value):
                return repeat(value)
        return repeat(evaluate(part, known))

    try:
        return zip(*map(column, site), strict=False)
    except Exception as error:  # it belongs to these calls, and must cost no others
        return repeat((_raise, error))


def _part(visit: Visit, behaviors: Sequence[Any], value: Any, words: list[Any]) -> Any:
    if isinstance(value, Number):
        words.append(value)
        return _Word(type_of(value) or "float")
    if not is_stand_in(value):
        if isinstance(value, Link):
            return _Child(value)
        if isinstance(value, tuple | list) and _has_numbers(value):
            return _Several(type(value), tuple(_part(visit, behaviors, v, words) for v in value))
        is_method = isinstance(value, MethodType)
        for position, behavior in enumerate(behaviors):
            if behavior is (value.__self__ if is_method else value):
                return _Own(position, value.__name__ if is_method else "")
    if not isinstance(visit, Follower):
        return _Given(value)
    try:
        return _read_of(visit, value)
    except NotPlain:
        raise visit.refuse(
            located(
                "p.call runs after the step, when p and self are gone, so it cannot take a "
                "function or an object that holds their values. Pass each value by itself, as in "
                "p.call(lambda x, y: explode(x, y), p.x, p.y)"
            )
        ) from None


def _has_numbers(value: Any) -> bool:
    if is_stand_in(value):
        return False
    if isinstance(value, tuple | list):
        return any(map(_has_numbers, value))
    return isinstance(value, Number)


def _read_of(trace: Follower, value: Any) -> Read:
    """A function that was defined inside the method is made again, to see the real world."""
    recipes = trace.recipes
    if id(value) in REAL_BUILTINS:
        return recipes.constant(REAL_BUILTINS[id(value)])
    if type(value) is not FunctionType:
        return trace.read_of(value)
    if not isinstance(value.__globals__, Globals):
        return recipes.constant(value)
    cells = [
        trace.rebinder.cell_origins.get(id(cell))
        or recipes.call(CellType, _read_of(trace, cell.cell_contents))
        for cell in value.__closure__ or ()
    ]
    defaults = trace.read_of(value.__defaults__), trace.read_of(value.__kwdefaults__)
    return recipes.call(_function, value.__code__, value.__globals__.real, *defaults, *cells)


def _function(code: Any, names: Any, defaults: Any, keyword_defaults: Any, *cells: Any) -> Any:
    function = FunctionType(code, names, None, defaults, cells)
    function.__kwdefaults__ = keyword_defaults
    return function


def _raise(error: Exception) -> None:
    raise error
