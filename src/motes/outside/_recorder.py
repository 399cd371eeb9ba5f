"""The tracer that also records what methods take from outside the particle."""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any, NoReturn

from motes.compiler import (
    INT_MAX,
    INT_MIN,
    OPERATIONS,
    Node,
    Place,
    Traced,
    Tracer,
    Type,
    is_motes,
    users_place,
)
from motes.outside._frames import mixed_frames
from motes.outside._reads import PACKED, Guard, Read, Recipes, Reliance, evaluate
from motes.outside._wide_ints import TOO_WIDE, IntBounds
from motes.params import Packed

MOST_FORKS = 6
"""How many outside conditions one path may branch on. Each doubles the time to trace."""


class TraceAgain(Exception):
    """The trace must start over, without branching on some outside condition."""


class Recorder(Tracer):
    """One attempt at tracing a body.

    An `if` on outside state is traced both ways, so that its changing costs nothing. The side that
    Python would not take now may well fail, as in `if foes: foes[0].x`. The line then joins
    `unforked`, and the next attempt goes Python's way there, behind a guard.
    """

    is_rehearsal = False  # made only for its warnings, as the engine runs the methods themselves
    is_for_all = False  # its guards are checked once for all emitters, so not on their parameters

    def __init__(
        self,
        recipes: Recipes,
        needs: Reliance,
        packed: Packed,
        first_table: int,
        room: float,
        unforked: set[Place | None],
    ) -> None:
        """Kernels have the parameters' tables from number `first_table` on. Inputs go in the one
        after those, which has `room` for so many."""
        super().__init__()
        self.recipes, self.needs, self.unforked = recipes, needs, unforked
        self.forked: set[Place | None] = set()
        self.first_table, self._table = first_table, first_table + len(packed.tables)
        self._room = room
        self._ints = IntBounds(self.builder, self.caution)
        self.bools_read: set[Place | None] = set()
        self.mixes_frames: Place | None = None  # a line that is wrong in a scaled effect
        self._read_at: dict[Node, Place | None] = {}
        self._values: dict[Read, Any] = {PACKED: packed}
        self.begin_path()

    def run(self, function: Callable[[], object], state: dict[str, Any], owner: type) -> None:
        def path() -> None:
            self.begin_path()
            function()
            self.end_path()

        def position() -> list[Node]:
            return [self.node_of(state[name]) for name in ("x", "y") if name in state]

        is_users, before = not is_motes(owner.__module__), position()
        self._ints.watch(is_users)
        self._read_at.clear()
        super().run(path, state, owner)
        self._ints.watch(False)
        if is_users and self._read_at and self.mixes_frames is None:
            self.mixes_frames = mixed_frames(self.builder.nodes, self._read_at, before, position())
        self.begin_path()

    def begin_path(self) -> None:
        self._forks: dict[Read, Place | None] = {}
        self.against_python: list[Place | None] = []  # the forks taken the other way than now

    def end_path(self) -> None:
        pass

    def value(self, read: Read) -> Any:
        """The present value, which is fetched only once in a trace."""
        try:
            return evaluate(read, self._values)
        except Exception as error:
            if self.against_python:
                if read.is_arithmetic and isinstance(error, ArithmeticError | ValueError):
                    return self._values.setdefault(read, math.nan)
                self.refuse(error)  # even if caught: it may not come once this side is real
            if read.function is not None:
                self.pin(self.recipes.call(_error_of, read.function, *read.operands))
            raise

    def pin(self, read: Read) -> Any:
        """The present value, on which the graph may now depend."""
        value = self.value(read)
        if not read.is_constant and read not in self.needs.guards:
            self.needs.guards[read] = Guard(value, users_place())
        return value

    def as_input(self, read: Read, type: Type) -> Any:
        """A number that the kernel finds in its table."""
        inputs = self.needs.inputs
        fits = type != "int" or INT_MIN <= self.value(read) <= INT_MAX
        if not fits or ((read, type) not in inputs and len(inputs) >= self._room):
            return Traced(self, self.builder.constant(self.pin(read), type))
        number = self.read(self._table, inputs.setdefault((read, type), len(inputs)), type)
        if type == "float":
            self._read_at.setdefault(self.node_of(number), users_place())
        return number

    def plain_int(self, node: Node) -> int | None:
        """A table's length is an input, but it can be fixed at the price of a guard."""
        if node.op == "constant":
            return int(node.detail) if node.type != "float" else None
        if (node.op, node.type) == ("input", "int") and not self.is_for_all:
            return int(self.pin(self.recipes.call(_word_of, PACKED, node.detail)))
        if node.varies or node.type == "float" or node.op not in OPERATIONS:
            return None
        operands = [self.plain_int(operand) for operand in node.operands]
        return None if None in operands else int(OPERATIONS[node.op](*operands))

    def note_store(self, name: str, value: Any, type: Type) -> None:
        if type != "int" or not isinstance(value, Traced | float):
            return
        node = self.node_of(value)
        if self._ints.may_overflow(node):
            self.caution(TOO_WIDE)
        elif not _is_whole(node):
            self.caution(
                f"p.{name} holds an int, so the fraction is dropped at each write. Declare it with "
                f"a float, as in `{name} = Field(3.0)`, or say so with motes.math.trunc"
            )

    def test(self, read: Read) -> bool:
        """The truth of a read, on the path being run."""
        truth, place = self.recipes.call(bool, read), users_place()
        now: bool = self.value(truth)
        if place in self.unforked or not self.in_method or truth in self.needs.guards:
            self.pin(truth)
            return now
        self._forks.setdefault(truth, place)
        if len(self._forks) > MOST_FORKS:
            self.give_up_fork(Counter(self._forks.values()).most_common(1)[0][0])
        self.forked.add(place)
        choice = bool(self.as_input(truth, "bool"))
        if choice != now:
            self.against_python.append(place)
        return choice

    def give_up_fork(self, place: Place | None) -> NoReturn:
        self.unforked.add(place)
        raise self.refuse(TraceAgain())


def _word_of(packed: Packed, word: int) -> int:
    return int.from_bytes(packed.words[4 * word : 4 * word + 4], sys.byteorder, signed=True)


def _is_whole(node: Node) -> bool:
    """Whether it surely has no fraction."""
    waiting, seen = [node], set()
    while waiting:
        node = waiting.pop()
        if node in seen or node.type != "float" or node.op in ("floor", "to_float"):
            continue
        seen.add(node)
        if node.op in ("add", "subtract", "multiply", "negate", "abs", "select"):
            waiting += node.operands
        elif node.op == "input":  # a Param's 5 is a float too, so this may well be whole
            continue
        elif node.op != "constant" or not node.detail.is_integer():
            return False
    return True


def _error_of(function: Callable[..., Any], *operands: Any) -> type[Exception] | None:
    try:
        function(*operands)
    except Exception as error:
        return type(error)
    return None
