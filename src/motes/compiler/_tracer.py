"""The tracer: records a body as a graph, by running it on stand-ins for numbers.

Arithmetic on a `Traced` number adds a node instead of computing, so plain Python needs no parser
and may call any helper. An `if` asks a traced condition for its truth, which differs from row to
row. So the method is run once for each path through its ifs, depth first, and at each fork the
two outcomes are merged with a `select`:

    if p.y > 0: p.vy = 0          ->          vy = select(y > 0, 0, vy)

The graph is then free of branches, and eight rows can go through it side by side. Running a method
again is cheap, because the builder hands back the nodes that it already has. It is sound only if
the method does the same each time, which is checked by exploring users' code twice.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NoReturn, TypeVar

from numpy.typing import NDArray

from motes.compiler import _purity
from motes.compiler._errors import Caution, Place, TraceError, issue_cautions, located, users_place
from motes.compiler._followed import FollowedNumber
from motes.compiler._graph import Event, Graph, GraphBuilder, Node
from motes.compiler._numbers import Traced, common_type, convert, map_leaves, select, type_of
from motes.compiler._operations import Type
from motes.compiler._visit import Body, State, Visit, run_body

MAX_PATHS = 1024
MAX_NODES = 200_000
_MAX_TESTS = 100_000  # on one path, counting repeats of a condition that is already settled

_ENDLESS = (
    "this loop has no fixed length, so it cannot become vector code. "
    "Use `for _ in range(10)` with a plain number, or motes.math.loop with a cap"
)
_UNREPEATABLE = (
    "this method gave another result when run again, but it is only traced once for all "
    "particles. Use p.random() for random numbers, p.age for time and a Param for what changes"
)
RANDOM = (
    "random and numpy.random would give every particle the same number, since a method is "
    "traced once. Use p.random(), or a Range for a parameter"
)

Outcome = TypeVar("Outcome")


def trace(body: Body) -> Graph:
    tracer = Tracer()
    graph = record(body, tracer)
    issue_cautions(tracer.cautions)
    return graph


def record(body: Body, tracer: Tracer) -> Graph:
    run_body(body, tracer)
    node = tracer.node_of
    stores = {column: node(value) for column, value in tracer.stores.items()}
    changed = {c: n for c, n in stores.items() if (n.op, n.detail) != ("load", c)}
    events = [Event(node(e.when), tuple(map(node, e.words)), e.is_sum) for e in tracer.events]
    ordered = {
        table: tuple(value._node for value in values if isinstance(value, Traced))
        for table, values in tracer.ordered.items()
    }
    return Graph(changed, node(tracer.keep), node(tracer.flag), events, ordered)


@dataclass
class _Fork:
    """An `if` on the path being run, and the way that it is being taken."""

    condition: Node
    choice: bool
    first_outcome: list[Any] = field(default_factory=list)  # filled once the other side is taken


@dataclass
class _PathSearch:
    """A depth-first search over the paths of one function."""

    forks: list[_Fork] = field(default_factory=list)
    paths: int = 1
    # Of the path being run:
    settled: dict[Node, bool] = field(default_factory=dict)
    latest: dict[Hashable, bool] = field(default_factory=dict)
    tests: int = 0


class Tracer(Visit):
    """The visit that stands for every row at once, and records what the body does with it."""

    def __init__(self) -> None:
        super().__init__()
        self.builder = GraphBuilder()
        self._searches: list[_PathSearch] = []
        self._state: dict[str, Any] = {}
        self._loop_depth = 0
        self.error: Exception | None = None  # the first that was refused
        self.cautions: dict[Caution, None] = {}
        self.is_exhausted = False  # whether it gave up at a limit on paths

    @property
    def in_method(self) -> bool:
        """Whether code is running that may branch."""
        return bool(self._searches)

    def caution(self, message: str, place: Place | None = None) -> None:
        self.cautions[message, place or users_place()] = None

    def index(self) -> Any:
        return self._leaf("index", "int")

    def load(self, column: str, type: Type) -> Any:
        return self._leaf("load", type, column)

    def input(self, word: int, type: Type) -> Any:
        return self._leaf("input", type, word)

    def signal(self, word: int, type: Type) -> Any:
        return self._leaf("signal", type, word)

    def read(self, table: int | NDArray[Any], index: Any, type: Type) -> Any:
        source = table if isinstance(table, int) else table.tobytes()
        operands = (self.node_of(convert(index, "int")),)
        return Traced(self, self.builder.node("read", type, operands, source))

    def _leaf(self, op: str, type: Type, detail: Any = None) -> Traced:
        return Traced(self, self.builder.node(op, type, (), detail))

    def node_of(self, value: Any) -> Node:
        if not isinstance(value, Traced):
            type = common_type(value)
            if isinstance(value, FollowedNumber):
                return self.node_of(convert(value, type))
            return self.builder.constant(getattr(value, "_plain", value), type)
        node = value._node
        if value._tracer is not self or node.loops >> self._loop_depth:
            self.fail(
                "this value was kept from another run of a method or loop. "
                "Keep what a particle must remember in a Field"
            )
        if node.order > MAX_NODES:
            self.fail(f"over {MAX_NODES:,} operations: {_ENDLESS}")
        return node

    def refuse(self, error: Exception) -> Exception:
        self.error = self.error or error
        return error

    def fail(self, message: str) -> NoReturn:
        raise self.refuse(located(message))

    def plain_int(self, node: Node) -> int | None:
        """The value of a node that is the same for all rows, if the graph may depend on it."""
        return None

    def decide(self, condition: Node) -> bool:
        """Which way an `if` goes on the path being run."""
        if not self._searches:
            self.fail("a traced value was tested outside the method that it belongs to")
        search = self._searches[-1]
        search.tests += 1
        if search.tests > _MAX_TESTS:
            self.is_exhausted = True
            self.fail(_ENDLESS)
        if condition.op == "constant":
            return bool(condition.detail)
        if condition in search.settled:
            return search.settled[condition]
        caller = sys._getframe(2)
        site = caller.f_code, caller.f_lineno
        depth = len(search.settled)
        if depth == len(search.forks):
            search.paths += 1
            if search.paths > MAX_PATHS:
                self.is_exhausted = True
                self.fail(_ENDLESS if depth > MAX_PATHS // 2 else _too_many_paths())
            # Going the way this line last went reaches the limit quickly in an endless loop.
            search.forks.append(_Fork(condition, search.latest.get(site, True)))
        elif search.forks[depth].condition is not condition:
            self.fail(_UNREPEATABLE)
        search.settled[condition] = search.latest[site] = search.forks[depth].choice
        return search.settled[condition]

    def _explore(
        self, function: Callable[[], Outcome], merge: Callable[[Traced, Outcome, Outcome], Outcome]
    ) -> Outcome:
        """Run every path through a function and merge what they return."""
        search = _PathSearch()
        self._searches.append(search)
        try:
            while True:
                search.settled, search.latest, search.tests = {}, {}, 0
                outcome = function()
                if self.error is not None:
                    raise self.error
                if len(search.settled) != len(search.forks):
                    self.fail(_UNREPEATABLE)
                while search.forks and search.forks[-1].first_outcome:
                    fork = search.forks.pop()
                    sides = (outcome, *fork.first_outcome)[:: 1 if fork.choice else -1]
                    outcome = merge(Traced(self, fork.condition), *sides)
                if not search.forks:
                    return outcome
                search.forks[-1].first_outcome.append(outcome)
                search.forks[-1].choice ^= True
        finally:
            self._searches.pop()

    def run(self, function: Callable[[], object], state: dict[str, Any], owner: type) -> None:
        initial, earlier = dict(state), self.events
        self._state = state

        def path() -> _Effects:
            state.update(initial)
            self.events = []
            function()
            return dict(state), self.events

        if classes := _purity.users_classes(owner):
            effects = self._explore_warily(path, _purity.random_watcher(classes))
        else:
            effects = self._explore(path, _merge_effects)
        state.update(effects[0])
        self.events = earlier + effects[1]

    def _explore_warily(
        self, path: Callable[[], _Effects], random_state: Callable[[], bytes]
    ) -> _Effects:
        """Explore twice, and refuse code that would not do the same each time."""
        before = random_state()
        try:
            effects = self._explore(path, _merge_effects)
            repeatable = self._nodes(effects) == self._nodes(self._explore(path, _merge_effects))
        except TraceError as error:
            if _UNREPEATABLE not in str(error):
                raise
            self.error, repeatable = None, False
        if not repeatable or random_state() != before:

            def again() -> None:
                with contextlib.suppress(TraceError):
                    self._explore(path, _merge_effects)

            first_line, random_line = _purity.watch(again, random_state)
            if random_line is not None:  # otherwise it may have been another thread
                raise located(RANDOM, random_line)
            if not repeatable:
                raise located(_UNREPEATABLE, first_line)
        return effects

    def _nodes(self, effects: _Effects) -> list[Node]:
        values = [*effects[0].values(), *(v for e in effects[1] for v in (e.when, *e.words))]
        return [self.node_of(value) for value in values]

    def loop(
        self, body: Callable[[State], State], going: Callable[[State], Any], state: State, cap: int
    ) -> State:
        def enter(values: Any) -> Any:
            return convert(going(values), "bool"), values

        def once(values: Any) -> Any:
            before = dict(self._state), len(self.events)
            result = enter(body(values))
            written = any(self._state[name] is not value for name, value in before[0].items())
            if written or len(self.events) != before[1]:
                self.fail(
                    "the body of a loop cannot write to p or call p.random(), p.emit() or "
                    "p.kill(). Return the new state, and use the result after the loop"
                )
            return result

        def widen(value: Any, following: Any) -> Any:
            return convert(value, common_type(value, following))

        start = self._explore(lambda: enter(state), select)
        self._loop_depth += 1
        while True:  # again if a variable that starts as an int turns out to be a float
            carried = self._variables(start)
            following = self._explore(lambda: once(carried[1]), select)  # noqa: B023
            start = map_leaves(widen, start, following)
            if _leaves(start, type_of) == _leaves(carried, type_of):
                break
        following = map_leaves(widen, following, start)
        parts = [_leaves(tree, self.node_of) for tree in (start, carried, following)]
        self._loop_depth -= 1
        results = iter(self.builder.loop(int(cap), *parts))
        final: State = map_leaves(lambda _: Traced(self, next(results)), start)[1]
        return final

    def _variables(self, start: Any) -> Any:
        made: list[Traced] = []

        def variable(value: Any) -> Traced:
            detail = self._loop_depth - 1, len(made)
            made.append(self._leaf("carried", common_type(value), detail))
            return made[-1]

        return map_leaves(variable, start)


_Effects = tuple[dict[str, Any], list[Event]]


def _merge_effects(condition: Traced, yes: _Effects, no: _Effects) -> _Effects:
    state = {
        name: value if value is no[0][name] else select(condition, value, no[0][name])
        for name, value in yes[0].items()
    }
    events = []
    for is_sum in (False, True) if yes[1] or no[1] else ():  # a site has one sort of event
        for a, b in zip_longest(
            *([e for e in side[1] if e.is_sum is is_sum] for side in (yes, no))
        ):
            a, b = a or Event(False, b.words), b or Event(False, a.words)
            pairs = zip_longest(a.words, b.words, fillvalue=0)
            words = tuple([select(condition, *pair) for pair in pairs])
            events.append(Event(select(condition, a.when, b.when), words, is_sum))
    return state, events


def _leaves(tree: Any, function: Callable[[Any], Any]) -> list[Any]:
    found: list[Any] = []
    map_leaves(lambda leaf: found.append(function(leaf)), tree)
    return found


def _too_many_paths() -> str:
    return (
        f"this method has over {MAX_PATHS:,} paths through its ifs (the built-in min and max "
        "count as ifs, and so does a while). Use motes.math.where, clamp, minimum and maximum, "
        "which do not branch, or split it into several behaviours"
    )
