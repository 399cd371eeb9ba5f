"""What `p.emit` and `p.split` output: requests for births, perhaps with starting values.

A plain request goes out on its child's channel. One with values has a channel for its form, which
says what the words after those of a `REQUEST` mean. Only the child knows what the names stand for,
so they are checked as it gives birth.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from motes.color import as_color
from motes.compiler import convert, located, type_of, users_place
from motes.params import Choice, Value, is_drawn_once, operands_of, placeholder
from motes.particles._events import REQUEST, words_of
from motes.particles._state import ParticleState, pack_color
from motes.vector import Vec2

FIRST_FORM_CHANNEL = 1 << 16
OWN_EMITTER = -1

AIM = "the aim"
"""As the name of a starting value, the heading: even if the child's kind has taken that word."""


class Passed(NamedTuple):
    """One starting value of a request. Each of its numbers travels as a float and as an int."""

    name: str
    shape: tuple[int, ...]  # of its numbers
    template: Any = None  # for a `Range` or the like, the value with placeholders for them


@dataclass(frozen=True)
class RequestForm:
    """What a request with values holds."""

    child: int  # the child's channel, or `OWN_EMITTER`
    copied: tuple[str, ...]  # columns of the parent, a word each
    passed: tuple[Passed, ...]
    place: tuple[str, int] | None = field(compare=False, repr=False)  # the user's file and line

    @property
    def width(self) -> int:
        """In words."""
        numbers = sum(math.prod(passed.shape) for passed in self.passed)
        return REQUEST.itemsize // 4 + len(self.copied) + 2 * numbers

    @cached_property
    def order(self) -> tuple[int, str]:
        """A sort key that does not depend on which request happened to be made first."""
        return self.child, repr(self.passed)


def request(
    state: ParticleState, child: int, n: Any, at: Any, spread: bool, values: dict[str, Any]
) -> None:
    """Ask for `n` births in the child on a channel, or in `OWN_EMITTER`."""
    count = convert(n, "int")
    end = state.vector("x", "y") if at is None else Vec2(*at)
    start, seconds = (state.previous_position, state.dt) if spread else (end, 0.0)
    velocity, color = state.vector("vx", "vy"), pack_color(state.color)
    words = words_of(
        REQUEST, count=count, end=end, velocity=velocity, color=color, start=start, seconds=seconds
    )
    if values or child == OWN_EMITTER:
        copied = state.columns.users_fields if child == OWN_EMITTER else ()
        numbers: list[Any] = []
        passed = tuple(_describe(state, name, values[name], numbers) for name in sorted(values))
        words += [state.values[column] for column in copied]
        words += [convert(number, type) for number in numbers for type in ("float", "int")]
        child = state.channel_of(RequestForm(child, copied, passed, users_place()))
    state.visit.output(count > 0, child, *words)


def _describe(state: ParticleState, name: str, value: Any, numbers: list[Any]) -> Passed:
    """Add a value's numbers to the list."""
    first, drawn = len(numbers), []

    def template(part: Any) -> Any:
        if isinstance(part, Value):
            if not is_drawn_once(part):
                raise TypeError("it is read once, so it cannot follow a curve or a cycle")
            drawn.append(part)
            operands = map(template, operands_of(part))
            if isinstance(part, Choice):
                return Choice(*operands, weights=part.weights)
            return type(part)(*operands)
        if type_of(part) is not None:
            numbers.append(part)
            return placeholder(len(numbers) - 1 - first)
        if isinstance(part, Enum):  # as a field stores it
            return template(list(type(part)).index(part))
        if isinstance(part, str):
            return template(as_color(part, name))
        if not hasattr(part, "__len__") or isinstance(part, dict | set):
            raise TypeError(f"{part!r} is not a number, a pair or a colour")
        return tuple(map(template, part))

    try:
        tree = template(math.inf if value is None and name == "lifetime" else value)
        shape = (len(numbers) - first,) if drawn else np.shape(tree)
    except (TypeError, ValueError) as error:
        raise state.visit.refuse(located(f"{name} cannot be given to a newborn: {error}")) from None
    return Passed(name, shape, tree if drawn else None)
