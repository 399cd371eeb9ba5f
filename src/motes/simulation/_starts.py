"""From the keywords of `emit`, `p.emit` and `p.split` to rows of starting values."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes._spelling import suggest
from motes.color import Color, as_color
from motes.compiler import STORED_AS, Type, warn
from motes.params import LARGEST, Domain, Value, is_drawn_once, params_of, values_of
from motes.particles import AIM, BASICS, CHANNELS, TINT, curved_names
from motes.scene import Placement
from motes.simulation._arrays import as_rows, check_limits, conversion, limits_of
from motes.simulation._draws import draw
from motes.simulation._live import LiveEmitter
from motes.vector import Vec2

Rows = dict[str, NDArray[Any]]
"""For each row of a table of starting values, a number for each newborn, or one for all."""


class Keyword(NamedTuple):
    """What a keyword gives to a newborn."""

    rows: tuple[str, ...]
    limits: tuple[float, float]
    type: Type = "float"

    @classmethod
    def of(cls, *rows: str, type: Type = "float") -> Keyword:
        return cls(rows, limits_of(rows[0], type), type)

    @property
    def domain(self) -> Domain:
        low, high = (math.copysign(math.inf, x) if abs(x) == LARGEST else x for x in self.limits)
        return Domain({1: float, 2: Vec2, 4: Color}[len(self.rows)], low, high)


# A kind's fields come before all of these, and its parameters before the second lot.
_PLAIN = {name: Keyword.of(name) for name in BASICS} | {"color": Keyword.of(*CHANNELS)}
_FURTHER = {
    "velocity": Keyword.of("vx", "vy"),
    "heading": Keyword.of("heading"),
    "frame": Keyword.of("frame"),
    "height": Keyword(("height",), (0, LARGEST)),
    "age": Keyword(("age",), (0, LARGEST)),
    "scale": Keyword(("scale",), (0, LARGEST)),
    "tint": Keyword(TINT, (0, 255)),
}
_PLACE = Keyword.of("origin_x", "origin_y")
_REMEDIES = {"size": "scale", "height": "scale", "color": "tint", "alpha": "tint"}


def keyword_for(name: str, live: LiveEmitter) -> Keyword:
    columns, kind = live.kernels.columns, live.values["params"]
    if (field := columns.public.get(name)) is not None:
        return Keyword.of(*field.columns, type=field.type)
    if name in _PLAIN:
        return _PLAIN[name]
    if (given := columns.params.get(name)) is not None:
        if given.of_kind and values_of(kind)[name] is None:
            raise TypeError(f"{name} cannot be given to particles while the emitter's is None")
        return Keyword(given.rows, given.limits)
    if name in _FURTHER or name == AIM:
        return _FURTHER.get(name, _FURTHER["heading"])
    if name == "position":
        raise TypeError("particles take position as at, or as x and y")
    hint = suggest(name, [*columns.public, *_PLAIN, *columns.params, *_FURTHER])
    if name in params_of(kind) or name in params_of(live.settings):
        hint = ": it is the same for all of an emitter's, so set it there"
    raise TypeError(f"{name!r} is not a value that particles can be given{hint}")


def keywords_for(names: Iterable[str], live: LiveEmitter) -> dict[str, Keyword]:
    """Look some keywords up, and warn of those that would come to nothing."""
    keywords = {name: keyword_for(name, live) for name in sorted(names)}
    curved = curved_names(live.values["params"])
    for name, keyword in keywords.items():
        if name in curved and keyword.rows[0] in (name, CHANNELS[0]):
            remedy = f"; {_REMEDIES[name]}= multiplies the curve" if name in _REMEDIES else ""
            warn(f"the {name} given to new particles is overwritten by the emitter's curve{remedy}")
    return keywords


def columns_for(keywords: dict[str, Keyword], live: LiveEmitter) -> frozenset[str]:
    """The columns that an emitter still lacks, for its particles to remember these keywords."""
    rows = {row for keyword in keywords.values() for row in keyword.rows}
    curved = curved_names(live.values["params"])
    needed = rows & {"height", *live.kernels.columns.lasting}
    if "scale" in rows and ("size" in curved or "height" in curved):
        needed.add("scale")
    if TINT[0] in rows and "color" in curved:
        needed.add("tint")
    return frozenset(needed.difference(live.store.layout))


def given_rows(
    live: LiveEmitter, count: int, at: Any, values: dict[str, Any], keywords: dict[str, Keyword]
) -> Rows:
    """Check what `emit` was given, in the world's coordinates."""
    rows: Rows = {}
    if at is not None:
        points = np.asarray(at)
        if points.shape != (count, 2):
            raise ValueError(f"at must be a point or {count} points, not of shape {points.shape}")
        rows |= _checked("at", points, _PLACE, live, count)
    for name, keyword in keywords.items():
        field = live.kernels.columns.public.get(name)
        value = values[name] if field is None else field.numbers_of(values[name])
        rows |= _checked(name, value, keyword, live, count)
    return rows


def _checked(name: str, value: Any, keyword: Keyword, live: LiveEmitter, count: int) -> Rows:
    width = len(keyword.rows)
    if value is None and keyword.rows == ("lifetime",):
        value = math.inf
    if _is_drawn(value, width):
        array = drawn(name, value, keyword, live, min(count, live.values["capacity"]))
    else:
        array = as_rows(name, _as_colors(value, name) if width == 4 else value, count, width)
        check_limits(name, array, keyword.limits)
    return placed_rows(array, keyword, Placement(), live.placement)


def _is_drawn(value: Any, width: int) -> bool:
    parts = value if width > 1 and isinstance(value, tuple | list) and len(value) <= width else ()
    return any(isinstance(each, Value) for each in (value, *parts))


def _as_colors(value: Any, name: str) -> Any:
    if isinstance(value, tuple | list) and any(isinstance(each, str) for each in value):
        return [as_color(each, name) for each in value]
    return as_color(value, name) if isinstance(value, str) else value


def drawn(
    name: str, value: Any, keyword: Keyword, live: LiveEmitter, count: int, numbers: Any = None
) -> NDArray[Any]:
    """A `Range`, or the like, for each of an emitter's next particles."""
    if not is_drawn_once(value := keyword.domain.check(value, name)):
        raise TypeError(f"{name} is given once, so it cannot follow a curve or a cycle")
    return draw(value, keyword.domain, name, len(keyword.rows), live, count, numbers)


def placed_rows(
    array: NDArray[Any], keyword: Keyword, source: Placement, target: Placement
) -> Rows:
    """A keyword's rows, from an array with a column for each, in another frame."""
    rows = {}
    for name, row in zip(keyword.rows, array.T, strict=True):
        if source != target:
            (factor, offset), (to_factor, to_offset) = (
                conversion(name, p) for p in (source, target)
            )
            if (factor, offset) != (to_factor, to_offset):
                row = (row * factor + offset - to_offset) / to_factor
        rows[name] = (row != 0 if keyword.type == "bool" else row).astype(STORED_AS[keyword.type])
    return rows


def table_of(rows: Rows, most: int) -> NDArray[np.int32]:
    """Rows as words. Where each is one for all, it has `most` columns."""
    lengths = [len(row) for row in rows.values() if len(row) != 1]
    table = np.empty((len(rows), max(lengths, default=most)), np.int32)
    for target, row in zip(table, rows.values(), strict=True):
        words = row.view(np.int32)  # a drawn row has only as many as there can be room for
        target[:] = words if len(words) in (1, len(target)) else np.resize(words, len(target))
    return table
