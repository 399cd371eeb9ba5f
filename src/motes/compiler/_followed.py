"""Plain numbers that stand for a value which may be another at each step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from motes.compiler._operations import Type

Result = TypeVar("Result")


class FollowedNumber:
    """A number from outside the particle, while a method is traced.

    It passes for a plain number, and any code may treat it as one. But `float()` and the `math`
    module fix it at its present value, which costs a new trace when that changes; `plainly` does
    not. Call its methods through `type(number)`, as its attributes are the plain number's.
    """

    __slots__ = ()

    def as_number(self, type: Type) -> Any:
        """As a traced number, which a kernel reads afresh at each run."""
        raise NotImplementedError

    def compute(self, function: Callable[..., Any], *operands: Any) -> Any:
        """A function of plain numbers, this among them, to be worked out again at each step."""
        raise NotImplementedError


def plainly(function: Callable[..., Result], *numbers: Any) -> Result:
    """Call a function of plain numbers, so that the result follows any that are followed."""
    for number in numbers:
        if isinstance(number, FollowedNumber):
            result: Result = type(number).compute(number, function, *numbers)
            return result
    return function(*numbers)


def as_traced(number: FollowedNumber, kind: Type) -> Any:
    return type(number).as_number(number, kind)
