"""The values that newborns can be given, and how a birth kernel reads them.

A table of starting values has a row for each name that is given, and a column for each newborn.
The quick ways of being born have fixed rows. All the combinations of `emit`'s keywords share one
general kernel instead, for which the table begins with a directory. It numbers the names that could
be given, and holds: how many rows there are; a bit for each name; the name of each row.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.color import Color
from motes.compiler import Type, Visit, apply, convert
from motes.math import loop, where
from motes.params import LARGEST, Param
from motes.particles._record import STARTS_TABLE, signal
from motes.vector import Vec2

TINT = ("tint_red", "tint_green", "tint_blue", "tint_opacity")

CIRCUMSTANCES: dict[str, Type] = {
    "rest": "float",  # the seconds of the step that are left after the birth
    "origin_x": "float",  # in place of the emitter's position
    "origin_y": "float",
    "push_x": "float",  # the velocity that `inherit_velocity` is a share of
    "push_y": "float",
    "parent_color": "int",
    "shapeless": "bool",  # whether to ignore the emitter's shape
    "heading": "float",  # NaN leaves the emitter's
    "age": "float",
    "scale": "float",
    **dict.fromkeys(TINT, "float"),
}
"""What can be given besides the particle's own values and its kind's parameters."""

NOT_GIVEN = math.inf
"""In a column that holds particles' own values of a parameter, it leaves the emitter's."""

_FLAGS = 31  # to a word
_WIDTHS = {float: 1, Vec2: 2, Color: 4}


class GivenParam(NamedTuple):
    """A parameter that particles can be given values of their own for."""

    rows: tuple[str, ...]  # also the columns that keep them, if it `lasts`
    limits: tuple[float, float]
    lasts: bool  # whether it is still read after the birth
    of_kind: bool  # or else of the emitter


def given_params(params: Mapping[str, Param[Any, Any]], of_kind: bool) -> dict[str, GivenParam]:
    """Those of some parameters that may differ from particle to particle."""
    return {
        name: GivenParam(
            tuple(f"own {name}[{axis}]" for axis in range(_WIDTHS[param.type])),
            (0, 255)
            if param.type is Color
            else (max(param.min, -LARGEST), min(param.max, LARGEST)),
            not param.at_birth,
            of_kind,
        )
        for name, param in params.items()
        if param.type in _WIDTHS and not param.constant
    }


def prefer_own(own: list[Any], emitters: Any) -> Any:
    """A particle's own value of a parameter, if it has one, or else its emitter's."""
    if emitters is None:
        return None
    value = own[0] if len(own) == 1 else type(emitters)(*own)
    return where(own[0] == NOT_GIVEN, emitters, value)


class BirthMode(NamedTuple):
    """A way of being born."""

    in_step: bool  # if so, the newborn is advanced by the rest of the step
    rows: tuple[str, ...] | None = ()  # of the table of starting values; None with a directory


STEADY = BirthMode(True)
TIMED = BirthMode(True, ("rest",))
FROM_PARENTS = BirthMode(True, ("rest", "origin_x", "origin_y", "push_x", "push_y", "parent_color"))
AT_ONCE = BirthMode(False)
WITH_VALUES = BirthMode(False, None)
FROM_PARENTS_WITH_VALUES = BirthMode(True, None)


class Starts:
    """One newborn's starting values. `in` asks whether a name could have been given."""

    def __init__(self, visit: Visit, mode: BirthMode, possible: Mapping[str, Type]) -> None:
        self._visit, self._types = visit, possible
        self._given: dict[str, Any] = dict.fromkeys(mode.rows or (), True)
        self._words = {name: self._word(0, row) for row, name in enumerate(self._given)}
        if mode.rows is None:
            self._follow_directory()

    def _word(self, first: Any, row: Any) -> Any:
        visit = self._visit
        return visit.read(
            STARTS_TABLE, first + row * signal(visit, "pending") + visit.index(), "int"
        )

    def _follow_directory(self) -> None:
        """Go through the rows that there are: a read for every name would cost far more."""
        names, read = list(self._types), partial(self._visit.read, STARTS_TABLE, type="int")
        rows, listed_at = read(0), 1 + _flag_words(len(names))

        def take(row: int, words: tuple[Any, ...]) -> tuple[Any, ...]:
            named, word = read(listed_at + row), self._word(listed_at + rows, row)
            return tuple(where(named == number, word, old) for number, old in enumerate(words))

        words = loop(take, (0,) * len(names), cap=len(names), count=rows)
        self._words = dict(zip(names, words, strict=True))
        for number, name in enumerate(names):
            self._given[name] = read(1 + number // _FLAGS) & (1 << number % _FLAGS) != 0

    def __contains__(self, name: object) -> bool:
        return name in self._given

    def has(self, name: str) -> Any:
        """Whether it was given."""
        return self._given.get(name, False)

    def get(self, name: str, otherwise: Any) -> Any:
        if name not in self:
            return otherwise
        word, type = self._words[name], self._types[name]
        value = apply("from_bits", "int", word) if type == "float" else convert(word, type)
        return where(self._given[name], value, otherwise)


def _flag_words(names: int) -> int:
    return -(-names // _FLAGS)


def with_directory(
    rows: NDArray[np.int32], given: Sequence[str], possible: Mapping[str, Type]
) -> NDArray[np.int32]:
    """The table for the general kernel, from a row for each name that is `given`."""
    numbers, flags = list(map(list(possible).index, given)), [0] * _flag_words(len(possible))
    for number in numbers:
        flags[number // _FLAGS] |= 1 << number % _FLAGS
    return np.concatenate([np.array([len(given), *flags, *numbers], np.int32), rows.ravel()])
