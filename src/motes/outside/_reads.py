"""What a trace took from outside: values to fetch at each step, and assumptions to check.

A `Read` is a recipe for one value, such as "the attribute x of the global player". A trace leaves
two lists of them. *Inputs* are numbers that its kernel finds in a table. *Guards* are values that
shaped the graph, which is good for as long as each stays the same.
"""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from motes.compiler import Place, Type
from motes.params import Packed

_COMPARED_BY_VALUE = (numbers.Number, str, bytes, range, frozenset)


@dataclass(eq=False, slots=True)
class Read:
    """A recipe for a value: a function of other reads, or else a constant."""

    function: Callable[..., Any] | None
    operands: tuple[Read, ...] = ()
    constant: Any = None
    # Arithmetic may lie on the side of an `if` that is not taken, so its errors give NaN.
    is_arithmetic: bool = False

    @property
    def is_constant(self) -> bool:
        return self.function is None and self is not PACKED


PACKED = Read(None)
"""An emitter's packed parameters, which have the objects that they hold."""


class Guard(NamedTuple):
    """The value that a read had while tracing, and the user's line that relied on it."""

    expected: Any
    place: Place | None


def is_same(value: Any, expected: Any) -> bool:
    if value is expected:
        return True
    if type(value) is not type(expected) or not isinstance(value, _COMPARED_BY_VALUE):
        return False
    return bool(value == expected or (value != value and expected != expected))


def evaluate(read: Read, known: dict[Read, Any]) -> Any:
    """The present value. `known` must have `PACKED`, and keeps all that is worked out."""
    for step in () if read in known else _in_order([read], known):
        if step.function is None:
            known[step] = step.constant
        else:
            known[step] = step.function(*[known[operand] for operand in step.operands])
    return known[read]


def _in_order(reads: Iterable[Read], done: dict[Read, Any]) -> list[Read]:
    """All that some reads need, operands first. A long sum would be too deep for recursion."""
    ordered: dict[Read, None] = {}
    stack = list(reads)
    while stack:
        read = stack[-1]
        if read in done or read in ordered:
            stack.pop()
        elif missing := [o for o in read.operands if o not in done and o not in ordered]:
            stack += missing
        else:
            ordered[stack.pop()] = None
    return list(ordered)


class Recipes:
    """Makes reads, reusing any that already exists."""

    def __init__(self) -> None:
        self._known: dict[Any, Read] = {}

    def constant(self, value: Any, key: Hashable = None) -> Read:
        """Equal keys promise equal values."""
        if key is None:
            by_value = type(value) is str or isinstance(value, _COMPARED_BY_VALUE)
            key = repr(value) if by_value else id(value)
        if (read := self._known.get((type(value), key))) is None:
            read = self._known[type(value), key] = Read(None, (), value)
        return read

    def call(self, function: Callable[..., Any], *operands: Any, arithmetic: bool = False) -> Read:
        """Operands that are not reads are constants."""
        reads = tuple([o if type(o) is Read else self.constant(o) for o in operands])
        if (read := self._known.get((function, reads))) is None:
            read = self._known[function, reads] = Read(function, reads, None, arithmetic)
        return read


Fetch = Callable[[Packed, Any, Any], bool]
"""Given an emitter's parameters, writes the inputs, as floats or ints. False if a guard fails."""


class Reliance:
    """The inputs and guards of some traces."""

    def __init__(self) -> None:
        self.inputs: dict[tuple[Read, Type], int] = {}  # each with its word in the table
        self.guards: dict[Read, Guard] = {}  # in the order met, so a later may rely on an earlier

    def copy(self) -> Reliance:
        twin = Reliance()
        twin.inputs, twin.guards = dict(self.inputs), dict(self.guards)
        return twin

    @property
    def depend_on_parameters(self) -> bool:
        """Whether two emitters with the same kernels may find different values."""
        return PACKED in _in_order([*self.guards, *(read for read, _ in self.inputs)], {})

    def broken_guard(self, packed: Packed) -> Guard | None:
        known: dict[Read, Any] = {PACKED: packed}
        for read, guard in self.guards.items():
            try:
                if not is_same(evaluate(read, known), guard.expected):
                    return guard
            except Exception:
                return guard
        return None

    def compile(self) -> Fetch:
        """Straight-line Python, as it runs at every step. No text of the user's enters it."""
        names: dict[Read, str] = {PACKED: "packed"}
        scope: dict[str, Any] = {"is_same": is_same, "nan": math.nan}
        lines = ["pass"]

        def named(value: Any) -> str:
            scope[name := f"c{len(scope)}"] = value
            return name

        def fetched(read: Read) -> str:
            for step in _in_order([read], names):
                if step.function is None:
                    names[step] = named(step.constant)
                    continue
                name = names[step] = f"v{len(names)}"
                operands = ", ".join(names[operand] for operand in step.operands)
                line = f"{name} = {named(step.function)}({operands})"
                if step.is_arithmetic:
                    lines.append(f"try: {line}")
                    line = f"except (ArithmeticError, ValueError): {name} = nan"
                lines.append(line)
            return names[read]

        for read, guard in self.guards.items():
            value, wanted = fetched(read), named(guard.expected)
            test = f"{value} is not {wanted} and not is_same({value}, {wanted})"
            lines.append(f"if {test}: return False")
        for (read, type), word in self.inputs.items():
            value = fetched(read)
            lines.append(f"{'floats' if type == 'float' else 'ints'}[{word}] = {value}")
        body = "\n        ".join(lines)
        source = (
            "def fetch(packed, floats, ints):\n"
            f"    try:\n        {body}\n"
            "    except Exception:\n        return False\n"
            "    return True"
        )
        exec(compile(source, "<outside state>", "exec"), scope)
        fetch: Fetch = scope["fetch"]
        return fetch
