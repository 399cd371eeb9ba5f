"""The `python` engine: calls the body itself for every row. Slow, but a debugger can follow it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import (
    Body,
    Layout,
    State,
    Type,
    Visit,
    apply,
    common_type,
    convert,
    iterate,
    map_leaves,
    run_body,
    scalar,
)
from motes.engines._engine import Engine, KernelSource
from motes.engines._kernel import InterpretedKernel, Kernel, VisitResult
from motes.engines._storage import ColumnStore


def _from_word(word: Any, type: Type) -> Any:
    return apply("from_bits", "int", int(word)) if type == "float" else scalar(word, type)


def _to_word(value: Any, type: Type) -> int:
    value = convert(value, type)
    return int(apply("to_bits", "float", value) if type == "float" else value)


class _ScalarVisit(Visit):
    """A visit to one real row, with real numbers."""

    def __init__(self, store: ColumnStore, words: list[int], ordinal: int) -> None:
        super().__init__()
        self._store, self._words, self._ordinal = store, words, ordinal

    def index(self) -> Any:
        return scalar(self._ordinal, "int")

    def load(self, column: str, type: Type) -> Any:
        return _from_word(self._words[self._store.index[column]], type)

    def input(self, word: int, type: Type) -> Any:
        return _from_word(self._store.inputs[word], type)

    def signal(self, word: int, type: Type) -> Any:
        return _from_word(self._store.ints[word], type)

    def read(self, table: int | NDArray[Any], index: Any, type: Type) -> Any:
        words = (self._store.tables[table] if isinstance(table, int) else table).view(np.int32)
        return _from_word(words[min(max(int(convert(index, "int")), 0), len(words) - 1)], type)

    def has_table(self, table: int) -> bool:
        return table < len(self._store.tables)

    def outside_object(self, table: int) -> Any:
        holder: Any = self._store.tables[table]
        return holder.held

    def run(self, function: Callable[[], object], state: dict[str, Any], owner: type) -> None:
        function()

    def loop(
        self, body: Callable[[State], State], going: Callable[[State], Any], state: State, cap: int
    ) -> State:
        def narrowed(tree: Any) -> Any:
            return map_leaves(lambda value: convert(value, common_type(value)), tree)

        final: State = iterate(lambda values: narrowed(body(values)), going, narrowed(state), cap)
        return final


class PythonKernel(InterpretedKernel):
    """A body that is called as it is."""

    def __init__(self, body: Body, appends: bool) -> None:
        self._body, self.appends = body, appends

    def visit(self, store: ColumnStore, first: int, count: int) -> VisitResult:
        kept, events, flagged = [], [], False
        for ordinal, words in enumerate(store.words[:, first : first + count].T.tolist()):
            visit = _ScalarVisit(store, words, ordinal)
            run_body(self._body, visit)
            flagged |= bool(visit.flag)
            events += [
                np.array([list(map(int, e.words))], np.int32) for e in visit.events if e.when
            ]
            if visit.keep:
                for column, value in visit.stores.items():
                    words[store.index[column]] = _to_word(value, store.layout[column])
                kept.append(words)
        # Written last, so that an exception in the body leaves the rows as they were.
        if kept:
            store.words[:, first : first + len(kept)] = np.array(kept, np.int32).T
        return VisitResult(len(kept), events, flagged)


class PythonEngine(Engine):
    """The engine that traces nothing."""

    name = "python"
    traces = False

    def compile(self, source: KernelSource, layout: Layout, appends: bool) -> Kernel:
        return PythonKernel(source.body, appends)
