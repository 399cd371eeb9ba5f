"""Births that particles have asked for with starting values: by `p.emit`, or by `p.split`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import located
from motes.particles import (
    FROM_PARENTS,
    FROM_PARENTS_WITH_VALUES,
    OWN_EMITTER,
    REQUEST,
    WITH_VALUES,
    Passed,
    RequestForm,
    by_name,
    launches_by_angle,
    launches_by_speed,
)
from motes.simulation._births import births_of, child_starts
from motes.simulation._live import LiveEmitter
from motes.simulation._starts import Keyword, Rows, drawn, keywords_for, placed_rows, table_of

MAX_GENERATIONS = 64
"""How many times in one step the newborns of a split may split again."""


class Order:
    """One emitter's requests of one form, and the emitter that is to meet them."""

    def __init__(
        self, parent: LiveEmitter, child: LiveEmitter, form: RequestForm, words: NDArray[np.int32]
    ) -> None:
        self.parent, self.child, self.form, self._words = parent, child, form, words
        self.splits = form.child == OWN_EMITTER
        # The newborns of a split wait for the next step, or an `update` could split for ever.
        self.mode = WITH_VALUES if self.splits else FROM_PARENTS_WITH_VALUES
        self._requests = by_name(words)
        self.count = int(self._requests["count"].sum(dtype=np.int64))
        self.keywords = keywords_for([passed.name for passed in form.passed], child)

    def starts(self) -> tuple[tuple[str, ...], NDArray[np.int32]]:
        """The table of starting values, and the names of its rows."""
        child, most = self.child, self.child.values["capacity"]
        if child.values["overflow"] == "drop":
            most = max(most - child.store.count, 1)
        basics = child_starts(self._requests, self.parent.placement, child.placement, most)
        rows: Rows = dict(zip(FROM_PARENTS.rows or (), basics, strict=True))
        counts = births_of(self._requests, most)
        words = np.repeat(self._words[:, REQUEST.itemsize // 4 :], counts, axis=0).T
        if self.splits:
            rows |= dict(zip(self.form.copied, words, strict=False))
            rows["shapeless"] = np.ones(1, np.int32)
        words = words[len(self.form.copied) :]
        for passed in self.form.passed:
            size = 2 * int(np.prod(passed.shape))
            rows |= self._passed(passed, self.keywords[passed.name], words[:size], counts)
            words = words[size:]
        self._take_angle_as_it_is(rows)
        self._take_speed_as_it_is(rows)
        table, rests = table_of(rows, basics.shape[1]), basics[0].view(np.float32)
        return tuple(rows), table[:, np.argsort(-rests, kind="stable")] if rests.any() else table

    def _passed(
        self, passed: Passed, keyword: Keyword, words: NDArray[np.int32], counts: NDArray[Any]
    ) -> Rows:
        floats, births = np.ascontiguousarray(words[::2]).view(np.float32), words.shape[1]
        if passed.template is not None:
            array = drawn(passed.name, passed.template, keyword, self.child, births, floats)
        else:
            numbers = words[1::2] if keyword.type == "int" else floats
            array = self._for_each(passed, keyword, numbers.T.reshape(-1, *passed.shape), counts)
            array = array.clip(*keyword.limits)
        return placed_rows(array, keyword, self.parent.placement, self.child.placement)

    def _for_each(
        self, passed: Passed, keyword: Keyword, array: NDArray[Any], counts: NDArray[Any]
    ) -> NDArray[Any]:
        """Each newborn's own numbers, from all those of its request."""
        width = len(keyword.rows)
        if width == 1:
            array = array[..., None]
        elif width == 4 and passed.shape[-1:] == (3,):
            array = np.concatenate([array, np.full_like(array[..., :1], 255)], axis=-1)
        if array.shape[1:] == (width,):
            return array
        if array.shape[2:] != (width,) or (self._requests["count"] != array.shape[1]).any():
            each = "a number" if width == 1 else "a pair" if width == 2 else "a colour"
            raise ValueError(
                f"{passed.name} must be {each}, or one for each newborn, "
                f"not of shape {passed.shape}"
            )
        births = np.arange(len(array))
        own: NDArray[Any] = array[births, births - np.repeat(np.cumsum(counts) - counts, counts)]
        return own

    def _take_angle_as_it_is(self, rows: Rows) -> None:
        """A particle's angles are measured from +x, and not from the heading of an emitter."""
        child, given = self.child, self.child.kernels.columns.params.get("angle")
        if given is None or not launches_by_angle(child.values["params"]):
            return
        (row,) = given.rows
        along_normal = child.values["along_normal"] and child.values["shape"] and not self.splits
        if row not in rows or "heading" in rows or along_normal:
            return
        angles, theirs, ours = rows[row], self.parent.placement, child.placement
        if theirs.scale_x * ours.scale_x < 0:
            angles = 180 - angles
        if theirs.scale_y * ours.scale_y < 0:
            angles = -angles
        rows[row] = angles - np.float32(child.store.record.to_pose[2])

    def _take_speed_as_it_is(self, rows: Rows) -> None:
        """Like its size and its velocity, a particle's speeds are in its own effect's scale."""
        child, given = self.child, self.child.kernels.columns.params.get("speed")
        ratio = abs(self.parent.placement.scale_x / child.placement.scale_x)
        if given is not None and ratio != 1 and launches_by_speed(child.values["params"]):
            for row in rows.keys() & given.rows:
                rows[row] = rows[row] * np.float32(ratio)


@contextmanager
def noting_errors(form: RequestForm, errors: list[Exception]) -> Iterator[None]:
    """Keep a request's error for later, at the user's line: the step must go on for the others."""
    try:
        yield
    except (TypeError, ValueError, RuntimeWarning) as error:
        method = "p.split" if form.child == OWN_EMITTER else "p.emit"
        errors.append(
            error if isinstance(error, Warning) else located(f"{method}: {error}", form.place)
        )


class Cascade:
    """The splits of one step, in which newborns may split again as they spawn or die."""

    def __init__(self) -> None:
        self.generation = 0
        self._again: Counter[LiveEmitter] = Counter()

    def check(self, order: Order) -> None:
        if not (order.splits and self.generation):
            return
        if self.generation > MAX_GENERATIONS or (
            self._again[order.child] > order.child.values["capacity"]
        ):
            raise ValueError(
                "newborns go on splitting as they are born, so the rest were dropped. "
                "Count the generations in a Field, and stop at some number"
            )
        self._again[order.child] += order.count
