"""Contacts and deaths that the game has yet to hear of, and targets that have yet to move."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from motes.compiler import STORED_AS, Layout
from motes.particles import CONTACT, DEATH, REPORT, Columns, Reports, reported_fields
from motes.saves._document import JsonObject
from motes.saves._game_things import GameThings
from motes.saves._particles import read_columns, write_columns
from motes.shapes import PoolState, Targets, holds_shapes, places_reached, state_reached

_CHANNELS = {"contacts": CONTACT, "deaths": DEATH}


def _layout_of(columns: Columns) -> Layout:
    """Of the words of a report."""
    layout: Layout = {n: "int" if n in ("id", "target", "color") else "float" for n in REPORT}
    fields = reported_fields(columns).values()
    return {**layout, **{column: field.type for field in fields for column in field.columns}}


def write_reports(waiting: dict[int, list[Any]], things: GameThings) -> dict[str, Any]:
    """`waiting` is one emitter's, by channel."""
    if waiting.keys() - _CHANNELS.values():
        things.leave_out("calls that are waiting to be made")
    return {
        name: [_write(reports, things) for reports in waiting[channel]]
        for name, channel in _CHANNELS.items()
        if channel in waiting
    }


def _write(reports: Reports, things: GameThings) -> dict[str, Any]:
    layout = _layout_of(reports.columns)
    arrays = write_columns(layout, reports.words[:, : len(layout)].T)
    del arrays["target"]
    if reports.targets is None:
        return {"events": arrays}
    return {"events": arrays, "targets": things.write_object(reports.targets, "events' targets")}


def read_reports(
    saved: JsonObject, columns: Columns, things: GameThings
) -> dict[int, list[Reports]]:
    return {
        channel: [_read(each, columns, things) for each in saved.sections(name)]
        for name, channel in _CHANNELS.items()
        if saved.sections(name)
    }


def _read(saved: JsonObject, columns: Columns, things: GameThings) -> Reports:
    layout = _layout_of(columns)
    arrays = read_columns(saved.section("events"), layout, things)
    if "id" not in arrays:
        raise saved.error("it is missing", "events", "id")
    words = np.empty((len(arrays["id"]), len(layout)), np.int32)
    for target, (column, type) in zip(words.T, layout.items(), strict=True):
        target.view(STORED_AS[type])[:] = arrays.get(column, columns.defaults.get(column, 0))
    return Reports(words, columns, things.read_object(saved.section("targets")))


def write_courses(
    used: Iterable[Targets], unwritten: PoolState, things: GameThings
) -> dict[str, Any]:
    """Where the things were at the last step, for each `Targets` that will have them again."""
    return {
        str(number): places_reached(targets, unwritten.pop(targets))
        for number, targets in enumerate(used)
        if targets in unwritten and (things.shared is not None or holds_shapes(targets))
    }


def read_courses(saved: JsonObject, used: Iterable[Targets]) -> PoolState:
    with saved.blamed():
        return {
            targets: state_reached(targets, saved.array(str(number)))
            for number, targets in enumerate(used)
            if str(number) in saved
        }
