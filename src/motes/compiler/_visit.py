"""What a kernel's body is written against, and control flow that works on any engine.

A body is a plain function of one `Visit`. The vector engines call it once, to record a graph;
the `python` engine calls it for every row.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, TypeVar

from numpy.typing import NDArray

from motes.compiler._errors import Place, located
from motes.compiler._graph import Event, Ordered
from motes.compiler._numbers import apply, convert, type_of
from motes.compiler._operations import INT_MIN, Type

State = TypeVar("State")

SUM = INT_MIN
"""The first word of the events that `Visit.accumulate` outputs."""


class Visit(ABC):
    """A body's view of one row: what it may read, and what it has decided so far."""

    subject: Any = None
    """What the body says that the row is, for code that it calls and that has only the visit."""

    def __init__(self) -> None:
        self.stores: dict[str, Any] = {}
        self.keep: Any = True
        self.flag: Any = False
        self.events: list[Event] = []
        self.ordered: Ordered = {}

    @abstractmethod
    def index(self) -> Any:
        """This row's ordinal in the run."""

    @abstractmethod
    def load(self, column: str, type: Type) -> Any:
        """A column as it was before the run."""

    @abstractmethod
    def input(self, word: int, type: Type) -> Any:
        """A word of the store's inputs."""

    @abstractmethod
    def signal(self, word: int, type: Type) -> Any:
        """A word of the store's record."""

    @abstractmethod
    def read(self, table: int | NDArray[Any], index: Any, type: Type) -> Any:
        """An entry of one of the store's tables, or of a fixed array. The index is clamped."""

    @abstractmethod
    def run(self, function: Callable[[], object], state: dict[str, Any], owner: type) -> None:
        """Call code that may branch, and whose only effects are events and writes to `state`.

        `owner` is the class that the code belongs to.
        """

    @abstractmethod
    def loop(
        self, body: Callable[[State], State], going: Callable[[State], Any], state: State, cap: int
    ) -> State:
        """Replace nested tuples of numbers by `body(state)` while `going(state)`, up to a cap."""

    def has_table(self, table: int) -> bool:
        """Whether the store has a table of this number. While tracing, any may yet be given."""
        return True

    def outside_object(self, table: int) -> Any:
        """The game's object that travels as one of the store's tables."""
        raise NotImplementedError

    def caution(self, message: str, place: Place | None = None) -> None:  # noqa: B027
        """Note something for a `TraceWarning`. Only a trace does so, as it sees each line once."""

    def note_store(self, name: str, value: Any, type: Type) -> None:  # noqa: B027
        """The user's code has written a field, in which the value may not fit."""

    def refuse(self, error: Exception) -> Exception:
        """Note an error that must surface even if the user's code catches it."""
        return error

    def output(self, when: Any, *values: Any) -> None:
        """Output an event if `when` holds. Floats travel as their bits."""
        words = [
            apply("to_bits", "float", value) if type_of(value) == "float" else convert(value, "int")
            for value in values
        ]
        self.events.append(Event(convert(when, "bool"), tuple(words)))

    def accumulate(self, when: Any, key: Any, index: Any, amount: Any) -> None:
        """Ask for a float to be added at an index of the array that `key` stands for.

        It is an event, so the caller of the kernel does the adding, in the order of the rows. Every
        row may have some, so an engine can give them a quicker way out: see `Output.sums`.
        """
        self.output(when, SUM, convert(key, "int"), convert(index, "int"), convert(amount, "float"))
        self.events[-1] = replace(self.events[-1], is_sum=True)


Body = Callable[[Visit], None]

current_visit: ContextVar[Visit | None] = ContextVar("current_visit", default=None)
"""The visit whose body is running, if any."""


def refuse_in_body(what: str, remedy: str) -> None:
    """Raise if called from a body: an effect on anything but the row would not happen per row."""
    if (visit := current_visit.get()) is not None:
        raise visit.refuse(located(f"{what} cannot be done inside a behaviour. {remedy}"))


def run_body(body: Body, visit: Visit) -> None:
    token = current_visit.set(visit)
    try:
        body(visit)
    finally:
        current_visit.reset(token)


def iterate(
    body: Callable[[State], State], going: Callable[[State], Any], state: State, cap: int
) -> State:
    """A capped `while` loop, run in plain Python."""
    for _ in range(cap):
        if not going(state):
            break
        state = body(state)
    return state
