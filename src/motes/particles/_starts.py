"""The values that newborns can be given, and how a birth kernel reads them.

A table of starting values has a row for each name that is given, and a column for each newborn.
The quick ways of being born have fixed rows. All the combinations of `emit`'s keywords share one
general kernel instead, for which the table begins with a directory: for each name that could be
given, the number of its row, or -1.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.color import Color
from motes.compiler import Type, Visit
from motes.math import where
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
        self._visit, self._types, self._has_directory = visit, possible, mode.rows is None
        names = possible if mode.rows is None else mode.rows
        self._positions = {name: position for position, name in enumerate(names)}

    def __contains__(self, name: object) -> bool:
        return name in self._positions

    def has(self, name: str) -> Any:
        """Whether it was given."""
        if name not in self or not self._has_directory:
            return name in self
        return self._row(name) >= 0

    def get(self, name: str, otherwise: Any) -> Any:
        if name not in self:
            return otherwise
        visit, first = self._visit, len(self._positions) if self._has_directory else 0
        index = first + self._row(name) * signal(visit, "pending") + visit.index()
        return where(self.has(name), visit.read(STARTS_TABLE, index, self._types[name]), otherwise)

    def _row(self, name: str) -> Any:
        position = self._positions[name]
        return self._visit.read(STARTS_TABLE, position, "int") if self._has_directory else position


def with_directory(
    rows: NDArray[np.int32], given: Sequence[str], possible: Mapping[str, Type]
) -> NDArray[np.int32]:
    """The table for the general kernel, from a row for each name that is `given`."""
    numbers = {name: number for number, name in enumerate(given)}
    directory = np.array([numbers.get(name, -1) for name in possible], np.int32)
    return np.concatenate([directory, rows.ravel()])
