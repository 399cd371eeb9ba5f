"""The outside state of one set of kernels: tracing with it, and keeping it up to date."""

from __future__ import annotations

import math
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from motes.compiler import (
    Body,
    Graph,
    Place,
    TraceError,
    Tracer,
    issue_cautions,
    place_of_error,
    record,
)
from motes.outside._follower import Follower, adopt, real_object
from motes.outside._reads import Guard, Recipes, Reliance
from motes.outside._recorder import TraceAgain
from motes.params import Packed, held_object, holds_objects

_SPARE_INPUTS = 64


class OutsideState:
    """All that the methods of one structure of emitter take from outside."""

    def __init__(self, packed: Packed, first_table: int) -> None:
        """`packed` has the parameters of an emitter to trace with. Kernels have its tables from
        number `first_table` on, and a feed's table after them."""
        self.packed, self._first_table = _unlinked(packed), first_table
        self._recipes, self._needs = Recipes(), Reliance()
        self._fetch = self._needs.compile()
        self._room: float = math.inf
        self._unforked: set[Place | None] = set()
        self._warned: set[tuple[str, Place | None]] = set()
        self.mixes_frames: Place | None = None  # a line that is wrong in a scaled effect
        self.shared: Feed | None = None  # if one feed serves all its emitters
        self._feeds: WeakValueDictionary[tuple[int, ...], Feed] = WeakValueDictionary()

    # Tracing

    follow = staticmethod(adopt)
    real = staticmethod(real_object)

    def trace(self, body: Body) -> Graph:
        follower, outcome = self._follow(body)
        if isinstance(outcome, Exception):
            self._adopt(follower.needs)  # its guards tell for how long it would fail again
            if not follower.handed_out:
                raise outcome
            outcome = self._trace_plainly(body, follower, outcome)
        self._adopt(follower.needs)
        self._warn(follower)
        return outcome

    def rehearse(self, body: Body) -> None:
        """Give the warnings that tracing would, for an engine that has no use for the graph."""
        self._warn(self._follow(body, is_rehearsal=True)[0])

    def _follow(self, body: Body, is_rehearsal: bool = False) -> tuple[Follower, Graph | Exception]:
        while True:
            needs, unforked = self._needs.copy(), self._unforked
            layout = self.packed, self._first_table, self._room
            follower = Follower(self._recipes, needs, *layout, unforked)
            follower.is_rehearsal, follower.is_for_all = is_rehearsal, self.shared is not None
            try:
                return follower, record(body, follower)
            except Exception as error:
                if isinstance(follower.error, TraceAgain):
                    continue
                suspects = follower.against_python[-1:]
                if not suspects and follower.is_exhausted:
                    suspects = list(follower.forked)
                if not suspects:
                    return follower, follower.error or error
                unforked.update(suspects)

    def _trace_plainly(self, body: Body, follower: Follower, error: Exception) -> Graph:
        """Some code will not take a stand-in. It still runs, with the values of this moment."""
        if isinstance(error, TraceError):
            raise error
        tracer = _PlainTracer(self.packed, self._first_table)
        graph = record(body, tracer)  # a mistake of the user's own is raised from here
        follower.cautions |= tracer.cautions
        follower.caution(
            "this line cannot work on values that are being followed, so what this emitter's "
            "methods read from outside keeps the value that it has now. Do it in your game loop, "
            f"and keep the result in a variable or a Param ({type(error).__name__}: {error})",
            place_of_error(error),
        )
        return graph

    def _adopt(self, needs: Reliance) -> None:
        before, self._needs = self._needs, needs
        if (len(needs.inputs), len(needs.guards)) != (len(before.inputs), len(before.guards)):
            self._fetch = needs.compile()
            for feed in self._feeds.values():  # a kernel that is traced late is about to run
                feed.refresh()

    def _warn(self, follower: Follower) -> None:
        self.mixes_frames = self.mixes_frames or follower.mixes_frames
        new = [caution for caution in follower.cautions if caution not in self._warned]
        self._warned.update(new)
        issue_cautions(new)

    # Running

    def close(self) -> None:
        """Fix the size of the table. Kernels that are traced later may need more of it, as
        `spawn` takes further paths when `emit` gives it values."""
        self._room = 2 * len(self._needs.inputs) + _SPARE_INPUTS
        if not (self._needs.depend_on_parameters or holds_objects(self.packed)):
            self.shared = self.feed(self.packed)

    def feed(self, packed: Packed) -> Feed:
        """The inputs of an emitter with these parameters."""
        if self.shared is not None:
            return self.shared
        key = tuple(map(id, packed.tables))  # the same for all the copies of an effect
        if (feed := self._feeds.get(key)) is None:
            feed = self._feeds[key] = Feed(self, _unlinked(packed), int(self._room))
            feed.refresh()
        return feed

    def fetch(self, packed: Packed, floats: Any, ints: Any) -> bool:
        if not self._fetch(packed, floats, ints):
            return False
        self.packed = packed  # known to suit the guards, should there be more to trace
        return True

    def suits(self, packed: Packed) -> bool:
        """Whether what was traced is right for an emitter with these parameters, just now."""
        if self._room == math.inf:  # tracing failed, so there is no table
            return self.broken_guard(packed) is None
        return self.feed(packed).refresh()

    def broken_guard(self, packed: Packed) -> Guard | None:
        return self._needs.broken_guard(packed)


def _unlinked(packed: Packed) -> Packed:
    """Without its sub-emitters, which must not be kept alive for as long as the kernels are."""
    return packed._replace(links=())


class Feed:
    """The table from which kernels take outside numbers."""

    __slots__ = ("__weakref__", "_floats", "_ints", "_packed", "_state", "table")

    def __init__(self, state: OutsideState, packed: Packed, size: int) -> None:
        self._state, self._packed = state, packed
        self.table = np.zeros(size, np.int32)
        self._ints = self.table.data.cast("B").cast("i")
        self._floats = self.table.data.cast("B").cast("f")

    def refresh(self) -> bool:
        """Fetch the present values. False if the kernels no longer suit them."""
        return self._state.fetch(self._packed, self._floats, self._ints)


class _PlainTracer(Tracer):
    """A tracer that hands methods the objects of their parameters as they are."""

    def __init__(self, packed: Packed, first_table: int) -> None:
        super().__init__()
        self._packed, self._first_table = packed, first_table

    def outside_object(self, table: int) -> Any:
        return held_object(self._packed, table - self._first_table)
