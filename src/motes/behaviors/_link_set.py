"""The links and pins of one running emitter, and the table from which its kernels read them.

Links are kept by id, in the order added. From that list follow the indices of their ends, which
change as particles die, and each particle's own stretch of the table. Both are worked out again
only once a linked particle has been born or has died, or a link has come or gone.
"""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.params import LARGEST, values_of
from motes.particles import Behavior
from motes.simulation import Accompanied, Companion, CompanionState, Lines

Ids = NDArray[np.int32]
Reals = NDArray[np.float32]

AS_FOUND = -1.0
"""The length of a link that is to be measured once both its particles are there."""

FREE, AT_POINT, ON_EMITTER, WHERE_BORN = range(4)
"""How a particle is pinned. The last becomes `AT_POINT` once the particle is there."""

NO_LINK = 1e30
"""The length of the shortest link of a particle that has none."""

NO_WIRING = np.zeros(2, np.int32)
"""Stands for the table in a behaviour's packed parameters."""

_recipe_in = operator.itemgetter(
    "columns", "rows", "across", "down", "starting_links", "starting_pins"
)
"""Gives the parameters that say how it starts."""

_UNBORN, _DEAD = -1, -2
_LEAST_MASS = 4  # of a particle, unless none has so many links; so a cloth's edge is no lighter
_LEAST_DRAG = 0.01  # px; less is rounding


class LinkList(NamedTuple):
    """Some links."""

    pairs: Ids
    lengths: Reals


class PinList(NamedTuple):
    """Some pins."""

    pinned: Ids
    ways: Ids
    points: Reals  # in the world, or from the emitter


def starting_links(values: dict[str, Any]) -> LinkList:
    """Those of the net, along its rows and then down its columns, and then those listed."""
    ids = np.arange(values["rows"] * values["columns"], dtype=np.int32)
    ids = ids.reshape(values["rows"], values["columns"])
    along, down = (np.stack(ends, -1).reshape(-1, 2) for ends in _neighbors_in(ids))
    listed = _rows_of(values["starting_links"], 3)
    lengths = [values["across"].length(), values["down"].length()]
    return LinkList(
        np.concatenate([along, down, listed[:, :2]]).astype(np.int32),
        np.append(np.repeat(lengths, [len(along), len(down)]), listed[:, 2]).astype(np.float32),
    )


def _neighbors_in(ids: Ids) -> tuple[tuple[Ids, Ids], ...]:
    return (ids[:, :-1], ids[:, 1:]), (ids[:-1], ids[1:])


def starting_pins(values: dict[str, Any]) -> PinList:
    """The net's first row, as those listed then change it."""
    top = np.arange(values["columns"] if values["rows"] else 0)
    net = np.column_stack([top, np.full(len(top), ON_EMITTER), np.outer(top, values["across"])])
    rows = np.concatenate([net, _rows_of(values["starting_pins"], 4)])
    ids, ways = rows[:, :2].T.astype(np.int32)
    return _latest(PinList(ids, ways, rows[:, 2:].astype(np.float32)))


def _rows_of(table: Any, width: int) -> NDArray[Any]:
    return np.zeros((0, width)) if table is None else table.array


def _latest(pins: PinList) -> PinList:
    """For each particle, the last that was said of it, unless that freed it."""
    _, from_end = np.unique(pins.pinned[::-1], return_index=True)
    last = len(pins.pinned) - 1 - from_end
    return PinList(*(array[last[pins.ways[last] != FREE]] for array in pins))


class LinkSet(Companion):
    """What a `Links` keeps for one running emitter."""

    def __init__(self, behavior: Behavior, live: Accompanied) -> None:
        super().__init__(behavior, live)
        self._values = values_of(behavior)
        self.rewind()

    def rewind(self) -> None:
        self._recipe = _recipe_in(self._values)
        self._take(starting_links(self._values), starting_pins(self._values))

    def _take(self, links: LinkList, pins: PinList) -> None:
        self._links, self._pins = links, pins
        self._new_links: list[LinkList] = []  # kept apart, so that adding one costs little
        self._new_pairs: list[tuple[int, int, float]] = []  # those added singly since then
        self._new_pins: list[PinList] = []
        self._seen: tuple[int, int] | None = None  # the emitter's count and serial, when located
        self._ends = self._joined = np.zeros((0, 2), np.int32)  # indices; and those not unborn
        self._pin_rows = np.zeros(0, np.int32)
        self._wiring: Ids | None = None  # None once it is out of date
        self._pins_are_shown = False

    # Changes

    def add(self, links: LinkList) -> None:
        if (links.lengths < 0).any():
            links = self._measured(links, self._indices_of(links.pairs))
        self._gather_pairs()
        self._new_links.append(links)

    def add_one(self, a: Any, b: Any, length: Any) -> bool:
        """A shortcut for `add`, as games add links in loops. False if it cannot measure it."""
        if length is None:
            one, other = self._point_of(a), self._point_of(b)
            if one is None or other is None:
                return False
            across, down = other[0] - one[0], other[1] - one[1]
            length = min(LARGEST, math.sqrt(across * across + down * down))
        self._new_pairs.append((a, b, length))
        return True

    def _point_of(self, id: int) -> tuple[float, float] | None:
        store = self.live.store
        living = store.column("id")
        row = living.searchsorted(np.int32(id))
        if row == len(living) or living[row] != id:
            return None
        return store.column("x").item(row), store.column("y").item(row)

    def _gather_pairs(self) -> None:
        if self._new_pairs:
            rows, self._new_pairs = np.array(self._new_pairs, float), []
            pairs, lengths = rows[:, :2].astype(np.int32), rows[:, 2].astype(np.float32)
            self._new_links.append(LinkList(pairs, lengths))

    def pin(self, pins: PinList) -> None:
        if (pins.ways == WHERE_BORN).any():
            pins = self._placed(pins, self._indices_of(pins.pinned))
        self._new_pins.append(pins)

    def remove(self, marked: NDArray[np.bool_]) -> int:
        """By a mark for each of `links`. Returns how many went."""
        if count := int(np.count_nonzero(marked)):
            kept = np.flatnonzero(~marked)
            self._links = LinkList(self._links.pairs.take(kept, axis=0), self._links.lengths[kept])
            self._note_ends(self._ends.take(kept, axis=0))
            self._wiring = None
        return count

    # What there is

    @property
    def links(self) -> LinkList:
        self._catch_up()
        return self._links

    @property
    def pins(self) -> PinList:
        self._catch_up()
        return self._pins

    @property
    def hangs_from_emitter(self) -> bool:
        return set(self.pins.ways.tolist()) == {ON_EMITTER}

    def segments(self) -> NDArray[np.float32]:
        """The x and the y, for each of `links`, of its two ends; NaN for one yet to be born."""
        self._catch_up()
        return self._points_at(self._ends)

    def _catch_up(self) -> None:
        if (recipe := _recipe_in(self._values)) != self._recipe:
            self.rewind()
        self._recipe = recipe  # an equal table is then the same one, and not compared again
        self._gather_pairs()
        record = self.live.store.record
        seen = record.count, record.serial  # for one serial, particles can only become fewer
        if self._new_links or seen != self._seen:
            self._locate_links()
        if self._new_pins or seen != self._seen:
            self._locate_pins()
        self._seen = seen

    def _locate_links(self) -> None:
        links, waiting = self._links, len(self._ends) - len(self._joined)
        if self._new_links:
            links = LinkList(*map(np.concatenate, zip(links, *self._new_links, strict=True)))
        ends = self._indices_of(links.pairs)
        if self._new_links or waiting or self._seen is None:
            links, self._wiring = self._measured(links, ends), None
        self._links, self._new_links = links, []
        self._note_ends(ends)
        if len(ends) and ends.min() == _DEAD:
            self.remove((ends[:, 0] == _DEAD) | (ends[:, 1] == _DEAD))

    def _note_ends(self, ends: Ids) -> None:
        self._ends = self._joined = ends
        if len(ends) and ends.min() < 0:
            self._joined = ends[_both_born(ends)]

    def _locate_pins(self) -> None:
        pins = self._pins
        if self._new_pins:
            pins = _latest(PinList(*map(np.concatenate, zip(pins, *self._new_pins, strict=True))))
        rows = self._indices_of(pins.pinned)
        pins, kept = self._placed(pins, rows), rows != _DEAD
        self._pins, self._new_pins = PinList(*(array[kept] for array in pins)), []
        self._pin_rows, self._pins_are_shown = rows[kept], False

    def _indices_of(self, ids: Ids) -> Ids:
        """Ids wrap round, so they are compared by how far they are from the next to be given."""
        store = self.live.store
        living, serial = store.column("id"), np.int32(store.record.serial)
        missing = np.where(ids - serial >= 0, np.int32(_UNBORN), np.int32(_DEAD))
        if not len(living):
            return missing
        if (living[-1:] - living[:1])[0] == len(living) - 1:  # there are no gaps
            rows = ids - living[0]
        elif living[0] < living[-1]:
            rows = living.searchsorted(ids).astype(np.int32)
        else:
            rows = (living - serial).searchsorted(ids - serial).astype(np.int32)
        return np.where(living.take(rows, mode="clip") == ids, rows, missing)

    def _points_at(self, rows: Ids) -> Reals:
        """With a first axis for x and y. NaN for a particle that is not there."""
        store = self.live.store
        if not store.count:
            return np.full((2, *rows.shape), np.nan, np.float32)
        points = np.stack([store.column(axis).take(rows, mode="clip") for axis in "xy"])
        return np.where(rows >= 0, points, np.float32(np.nan))

    def _world_points_at(self, rows: Ids) -> Reals:
        """With a last axis for x and y."""
        scale, offset = np.array(self.live.placement, np.float32).reshape(2, 2)
        points: Reals = self._points_at(rows).T * scale + offset
        return points

    def _measured(self, links: LinkList, ends: Ids) -> LinkList:
        if not (due := (links.lengths < 0) & _both_born(ends)).any():
            return links
        points, lengths = self._points_at(ends[due]).astype(float), links.lengths.copy()
        across, down = points[..., 1] - points[..., 0]
        lengths[due] = np.fmin(np.sqrt(across * across + down * down), LARGEST)
        return links._replace(lengths=lengths)

    def _placed(self, pins: PinList, rows: Ids) -> PinList:
        if not (due := (pins.ways == WHERE_BORN) & (rows >= 0)).any():
            return pins
        points = np.where(due[:, None], self._world_points_at(rows), pins.points)
        return PinList(pins.pinned, np.where(due, np.int32(AT_POINT), pins.ways), points)

    # A step

    def before_step(self, steps_left: int) -> None:
        self._catch_up()
        if self._wiring is None:
            self._wiring = self._wire()
        if not self._pins_are_shown:
            self._show_pins(steps_left)
        self.replace_table(NO_WIRING, self._wiring)

    def _wire(self) -> Ids:
        """For each end of each link, by particle: the id at the other end, and the length."""
        pairs, lengths = self._links
        if self._joined is not self._ends:
            born = _both_born(self._ends)
            pairs, lengths = pairs[born], lengths[born]
        rows = self._joined.T.ravel()  # two runs, which in a net are almost sorted already
        order, counts = (
            np.argsort(rows, kind="stable"),
            np.bincount(rows, None, self.live.store.count),
        )
        wiring = np.zeros((len(rows) + 1, 2), np.int32)
        wiring[:-1, 0] = pairs.T[::-1].ravel().take(order)
        wiring[:-1, 1] = np.tile(lengths, 2).take(order).view(np.int32)
        least = min(counts.max(initial=1), _LEAST_MASS)
        firsts, linked = counts.cumsum() - counts, np.flatnonzero(counts)
        (shortest,) = self.field("_shortest_link")
        shortest[:] = NO_LINK
        shortest[linked] = np.minimum.reduceat(wiring[:-1, 1].view(np.float32), firsts[linked])
        self.field("_first")[0][:] = firsts
        self.field("_count")[0][:] = counts
        self.field("_mass")[0][:] = np.maximum(counts, least) * len(self.live.companions)
        return wiring.ravel()

    def _show_pins(self, steps_left: int) -> None:
        born = self._pin_rows >= 0
        rows, (ways,) = self._pin_rows[born], self.field("_pinned")
        points = self._pins.points[born]
        if steps_left > 1:
            is_held = (ways[rows] == AT_POINT) & (self._pins.ways[born] == AT_POINT)
            points = self._part_way(rows, points, is_held, 1 / steps_left)
        ways[:] = FREE
        ways[rows] = self._pins.ways[born]
        for column, values in zip(self.field("_pin"), points.T, strict=True):
            column[rows] = values
        self._pins_are_shown = np.array_equal(points, self._pins.points[born])

    def _part_way(self, rows: Ids, goals: Reals, is_held: NDArray[np.bool_], share: float) -> Reals:
        """A drag is shared among an update's steps, so that its speed is the same at any rate."""
        points = self._world_points_at(rows)
        is_dragged = is_held & (abs(goals - points).max(axis=1) > _LEAST_DRAG)
        return np.where(is_dragged[:, None], points + (goals - points) * np.float32(share), goals)

    def after_step(self) -> None:
        if (tear := self._values["tear"]) is not None:
            self._tear(tear)

    @np.errstate(all="ignore")
    def _tear(self, tear: float) -> None:
        self._catch_up()
        if len(self._joined):
            x, y = (self.live.store.column(axis).take(self._ends, mode="clip") for axis in "xy")
            across, down = x[:, 1] - x[:, 0], y[:, 1] - y[:, 0]
            most = self._links.lengths * np.float32(tear)
            if (torn := (across * across + down * down > most * most) & (most > 0)).any():
                self.remove(torn & _both_born(self._ends))

    def lines(self) -> Lines:
        self._catch_up()
        return Lines(self._joined, self._values["width"], self._values["color"])

    # Snapshots

    def save(self) -> CompanionState:
        return self.links._asdict() | self.pins._asdict()

    def load(self, state: CompanionState) -> None:
        links, pins = len(state.get("lengths", ())), len(state.get("pinned", ()))
        expected = {
            "pairs": (np.int32, (links, 2)),
            "lengths": (np.float32, (links,)),
            "pinned": (np.int32, (pins,)),
            "ways": (np.int32, (pins,)),
            "points": (np.float32, (pins, 2)),
        }
        for name, (dtype, shape) in expected.items():
            array = state.get(name)
            if array is None or array.dtype != dtype or array.shape != shape:
                raise ValueError(f"{name} must be an array of {np.dtype(dtype)} and {shape}")
            if not np.isfinite(array).all():
                raise ValueError(f"{name} must be finite")
        self._take(
            LinkList(*(state[name] for name in LinkList._fields)),
            PinList(*(state[name] for name in PinList._fields)),
        )


def _both_born(ends: Ids) -> NDArray[np.bool_]:
    return (ends[:, 0] >= 0) & (ends[:, 1] >= 0)
