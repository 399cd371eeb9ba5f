"""What the game hands to `Links`, checked and made into arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motes._spelling import brief
from motes.behaviors._link_set import (
    AS_FOUND,
    AT_POINT,
    WHERE_BORN,
    Ids,
    LinkList,
    PinList,
    Reals,
)
from motes.compiler import INT_MAX, INT_MIN, type_of
from motes.params import LARGEST, Table, table_over
from motes.vector import Vec2

MAX_LINKS = 4_000_000
"""The most particles in a net, and the most links or pins that can be given to start with."""

_EXACT = 2**24  # the ids that a table of floats can hold


def as_ids(ids: ArrayLike, name: str) -> Ids:
    array = np.atleast_1d(ids)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(
            f"{name} takes particles' ids, which are whole numbers as in emitter.particles.id, "
            f"not {brief(ids)}"
        )
    if array.size and not INT_MIN <= array.min() <= array.max() <= INT_MAX:
        raise ValueError(f"{name}: an id is at most {INT_MAX:,}")
    return array.astype(np.int32)


def _as_reals(numbers: ArrayLike, name: str, least: float) -> Reals:
    array = np.asarray(numbers)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} takes numbers, not {brief(numbers)}")
    if not ((array >= least) & (array <= LARGEST)).all():
        wanted = "finite" if least else "finite and at least 0"
        raise ValueError(f"{name} must be {wanted}, not {brief(numbers)}")
    return array.astype(np.float32)


def _matched(**arrays: NDArray[Any]) -> list[NDArray[Any]]:
    """Flat, with one of each for every link."""
    shapes = {name: array.shape for name, array in arrays.items() if array.size != 1}
    if len(set(shapes.values())) > 1:
        given = ", ".join(f"{name} has the shape {shape}" for name, shape in shapes.items())
        raise ValueError(f"give one value for all links or one for each, but {given}")
    return [array.ravel() for array in np.broadcast_arrays(*arrays.values())]


def is_one_link(a: Any, b: Any, length: Any) -> bool:
    """Whether these are plain numbers that `as_links` would accept. It takes far less time."""
    return bool(
        type_of(a) == type_of(b) == "int"
        and INT_MIN <= a <= INT_MAX
        and INT_MIN <= b <= INT_MAX
        and a != b
        and (length is None or (type_of(length) in ("int", "float") and 0 <= length <= LARGEST))
    )


def as_links(a: ArrayLike, b: ArrayLike, length: ArrayLike | None) -> LinkList:
    lengths = np.array(AS_FOUND, np.float32) if length is None else _as_reals(length, "length", 0)
    ones, others, lengths = _matched(a=as_ids(a, "a"), b=as_ids(b, "b"), length=lengths)
    if (looped := ones == others).any():
        raise ValueError(f"a particle cannot be linked to itself, as {ones[looped][0]} would be")
    return LinkList(np.column_stack([ones, others]), lengths)


def as_pins(ids: ArrayLike, at: Any) -> PinList:
    pinned = as_ids(ids, "ids").ravel()
    points = np.zeros(2, np.float32) if at is None else _as_reals(at, "at", -LARGEST)
    if points.shape not in ((2,), (len(pinned), 2)):
        raise ValueError(
            f"at takes one point, or one for each of the {len(pinned)} ids, not {brief(at)}"
        )
    ways = np.full(len(pinned), WHERE_BORN if at is None else AT_POINT, np.int32)
    return PinList(pinned, ways, np.broadcast_to(points, (len(pinned), 2)))


def pairs_among(pairs: Ids, a: ArrayLike, b: ArrayLike | None) -> NDArray[np.bool_]:
    """Which of the pairs join `a` and `b`, either way round, or have one of `a` in them."""
    if b is None:
        ends = np.isin(pairs, as_ids(a, "a"))
        return ends[:, 0] | ends[:, 1]
    wanted = np.column_stack(_matched(a=as_ids(a, "a"), b=as_ids(b, "b")))
    either_way = np.concatenate([wanted, wanted[:, ::-1]])
    keys = [np.ascontiguousarray(each).view(np.int64)[:, 0] for each in (pairs, either_way)]
    return np.isin(keys[0], keys[1])


@np.errstate(all="ignore")
def crossed_by(segments: Reals, start: Vec2, end: Vec2) -> NDArray[np.bool_]:
    """Which segments a stroke crosses or touches. One that lies along it is not crossed."""
    (ax, bx), (ay, by) = (segments[axis].T.copy() - start[axis] for axis in (0, 1))
    x, y = end - start
    side_a, side_b = x * ay - y * ax, x * by - y * bx
    from_start = ax * by - ay * bx
    from_end = (ax - x) * (by - y) - (ay - y) * (bx - x)
    crossed: NDArray[np.bool_] = (side_a * side_b <= 0) & (from_start * from_end <= 0)
    crossed &= side_a != side_b
    return crossed


def appended(table: Table | None, rows: NDArray[Any]) -> Table | None:
    """A table with more rows, each led by ids. It grows in place while there is room after it.

    Tables that share its memory never see that, and so adding rows one by one takes linear time.
    """
    if not len(rows):
        return table
    _check_rows(rows, "Links that is not in a world")
    held = np.zeros((0, rows.shape[1]), np.float32) if table is None else table.array
    room, end = held.base, len(held) + len(rows)
    if not (isinstance(room, _Room) and room.used == len(held) and end <= len(room)):
        room = _Room((2 * end, rows.shape[1]), np.float32)
        room[: len(held)] = held
    room[len(held) : end], room.used = rows, end
    return table_over(np.ndarray((end, rows.shape[1]), np.float32, room))


class _Room(np.ndarray[Any, Any]):
    """Memory for a table to grow in."""

    used: int


def _check_rows(rows: NDArray[Any], name: str) -> None:
    ids = rows[:, :2]
    if not ((ids >= 0) & (ids <= _EXACT) & (ids % 1 == 0)).all():
        raise ValueError(f"{name} takes ids that are whole numbers from 0 to {_EXACT:,}")


def check_recipe(values: dict[str, Any]) -> None:
    if values["rows"] * values["columns"] > MAX_LINKS:
        raise ValueError(
            f"a net has at most {MAX_LINKS:,} particles, "
            f"not {values['columns']:,} columns of {values['rows']:,}"
        )
    for name, width in (("starting_links", 3), ("starting_pins", 4)):
        if (table := values[name]) is None:
            continue
        if table.shape[1:] != (width,) or len(table) > MAX_LINKS:
            raise ValueError(
                f"{name} has up to {MAX_LINKS:,} rows of {width} numbers, "
                f"not the shape {table.shape}"
            )
        if not isinstance(table.array.base, _Room):  # else each row was checked as it came
            _check_rows(table.array, name)
