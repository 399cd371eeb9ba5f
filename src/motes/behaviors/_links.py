"""Particles that are joined to one another: ropes, cloth and bridges.

Each link is a very stiff spring with a damper, which short sub-steps keep stable. A particle counts
as heavier for each link that it has, so no number of them can pull it too hard. A spring that is
far from its length would store enough energy to fling its ends away; so the sum of a particle's
forces has a limit, and the rest of the way is closed by moving it, which gives it no speed. Such a
particle is braked too, as is one on a link of over twice its length, so that a wrench dies away.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motes.behaviors._link_input import (
    MAX_LINKS,
    appended,
    as_links,
    as_pins,
    check_recipe,
    crossed_by,
    is_one_link,
    pairs_among,
)
from motes.behaviors._link_set import (
    FREE,
    NO_LINK,
    NO_WIRING,
    ON_EMITTER,
    LinkList,
    LinkSet,
    PinList,
    starting_links,
    starting_pins,
)
from motes.color import Color, ColorLike
from motes.compiler import refuse_in_body
from motes.math import clamp, loop, maximum, minimum, trunc, where
from motes.params import (
    Packed,
    Param,
    Reading,
    Table,
    as_point,
    built_in,
    derived,
    pack,
    with_traits,
)
from motes.particles import Behavior, Field, Mote, state_of, step_pass, without_fields
from motes.simulation import Accompanied, companions_of
from motes.vector import Vec2, _Pair

SUBSTEPS = 16

# Shares of an error that a sub-step corrects. With a stronger spring, a slack rope never rests.
_SPRING, _DAMPER, _SHOVE = 1.0, 0.4, 0.5
_MOST_STRAIN = 1.0  # px, beyond which the force is at its limit
_MOST_AT_ONE = 1_000_000  # links that one particle feels
_BRAKE = 0.1  # of an overloaded particle's velocity, in a sub-step
_TINY = 1e-6

_Sums = tuple[Vec2, Vec2, float]
"""Over a particle's links: stretch, the speed of parting, and the most stretch past double."""


class _Wiring:
    """The table of links, as a kernel reads it: see `LinkSet._wire`."""

    def __init__(self, reading: Reading | None = None) -> None:
        self._reading = reading

    def _pack(self) -> Packed:
        return pack(_read_wiring, tables=(NO_WIRING,))

    def link(self, place: int) -> tuple[int, float]:
        reading: Any = self._reading
        other = reading.source.read(reading.table, place * 2, "int")
        return other, reading.source.read(reading.table, place * 2 + 1, "float")


def _read_wiring(reading: Reading) -> _Wiring:
    return _Wiring(reading)


def substeps_to_hang(count: int, length: float, gravity: float, stretch: float) -> float:
    """The fewest in 1/60 s with which a rope stretches by only that share of its length.

    A link gives `2 * gravity * dt**2 / _SPRING` for each particle below it, as each has two links.
    """
    return math.sqrt(count * (count - 1) * gravity / (_SPRING * stretch * length)) / 60


def _unseen(param: Param[Any, Any]) -> Param[Any, Any]:
    """A parameter that kernels do not read."""
    return with_traits(param, affects="nothing")


@built_in(group="Interaction")
class Links(Behavior):
    """Joins particles by id, each pair at a set distance, and draws a line between them.

    A link goes when either of its particles does. What is added or pinned before the emitter is
    in a world is how it starts, in its copies and files too. What is done later belongs to the
    running emitter, as its particles do.
    """

    stiffness: Param[float, float] = Param(
        1, min=0, max=1, constant=True, description="1 hardly gives; 0.1 is like elastic."
    )
    tear: Param[float | None, float | None] = _unseen(
        Param(None, min=1, constant=True, description="A link goes at so many times its length.")
    )
    substeps: Param[int, int] = _unseen(
        Param(
            SUBSTEPS,
            type=int,
            min=1,
            max=256,
            description="In each 1/60 s. Twice as many make links four times as stiff.",
        )
    )
    width: Param[float, float] = _unseen(
        Param(1.5, min=0, unit="px", constant=True, description="Of the lines; 0 draws none.")
    )
    color: Param[Color | None, ColorLike | None] = _unseen(
        Param(None, type=Color, constant=True, description="Of the lines; None is the particles'.")
    )
    columns: Param[int, int] = _unseen(
        Param(1, type=int, min=1, max=MAX_LINKS, description="Of the net.")
    )
    rows: Param[int, int] = _unseen(
        Param(
            0,
            type=int,
            min=0,
            max=MAX_LINKS,
            description="The first rows x columns particles start as a net, whose first row is "
            "pinned to the emitter.",
        )
    )
    across: Param[Vec2, _Pair] = Param(
        (10, 0), unit="px", constant=True, description="From one column of the net to the next."
    )
    down: Param[Vec2, _Pair] = Param(
        (0, 10), unit="px", constant=True, description="From one row of the net to the next."
    )
    starting_links: Param[Table | None, ArrayLike | Table | None] = _unseen(
        Param(None, type=Table, description="Rows of two ids and a length, or -1, as `add` writes.")
    )
    starting_pins: Param[Table | None, ArrayLike | Table | None] = _unseen(
        Param(None, type=Table, description="Rows of an id, a way, x and y, as `pin` writes.")
    )

    _first = Field(0, description="Where its links start in the table.")
    _count = Field(0, description="How many it has.")
    _mass = Field(1.0)
    _shortest_link = Field(NO_LINK, description="Which `Collide` reads.")
    _pinned = Field(FREE, description="In which way.")
    _pin = Field((0.0, 0.0))

    def _validate(self) -> None:
        check_recipe(self._values)

    # What the game does

    def add(self, a: ArrayLike, b: ArrayLike, length: ArrayLike | None = None) -> None:
        """Join particles by id: one pair, arrays of them, or one particle to many.

        Without a `length` each keeps the distance that it has. A link to a particle that is yet to
        be born waits for it, and one to a particle that has died is left out.
        """
        if (running := self._running()) is None:
            rows = np.column_stack(as_links(a, b, length))
            self.starting_links = appended(self.starting_links, rows)
        elif not (is_one_link(a, b, length) and running.add_one(a, b, length)):
            running.add(as_links(a, b, length))

    def remove(self, a: ArrayLike, b: ArrayLike | None = None) -> int:
        """Take away the links between `a` and `b`, or all those of `a`. Returns how many went."""
        running = self._running_for("remove")
        return running.remove(pairs_among(running.links.pairs, a, b))

    def cut(self, start: _Pair, end: _Pair) -> int:
        """Take away the links that a stroke between two points crosses. Returns how many went."""
        running = self._running_for("cut")
        place = running.live.placement  # the particles of a playing effect have their own frame
        stroke = ((as_point(point, "cut") - place[2:]) / place[:2] for point in (start, end))
        return running.remove(crossed_by(running.segments(), *stroke))

    def pin(self, ids: ArrayLike, at: _Pair | ArrayLike | None = None) -> None:
        """Hold particles where they are, or `at` a point, or at one each.

        Pinning one again at another point drags it there.
        """
        self._change_pins(as_pins(ids, at))

    def unpin(self, ids: ArrayLike | None = None) -> None:
        """Let some particles go, or all. One that was being dragged keeps its speed."""
        pins = as_pins(self.pinned if ids is None else ids, None)
        self._change_pins(pins._replace(ways=np.full_like(pins.ways, FREE)))

    def _change_pins(self, pins: PinList) -> None:
        if (running := self._running()) is None:
            self.starting_pins = appended(self.starting_pins, np.column_stack(pins))
        else:
            running.pin(pins)

    @property
    def pairs(self) -> NDArray[np.int32]:
        """A copy of the links: a row of two ids for each, in the order added."""
        return self._links().pairs.copy()

    @property
    def lengths(self) -> NDArray[np.float32]:
        """The length at rest of each of `pairs`; -1 for one that is yet to be measured."""
        return self._links().lengths.copy()

    @property
    def pinned(self) -> NDArray[np.int32]:
        """The ids of the particles that are pinned."""
        running = self._running()
        return (starting_pins(self._values) if running is None else running.pins).pinned.copy()

    def __len__(self) -> int:
        return len(self._links().pairs)

    def __bool__(self) -> bool:
        return True

    def _links(self) -> LinkList:
        running = self._running()
        return starting_links(self._values) if running is None else running.links

    def _running(self) -> LinkSet | None:
        refuse_in_body("using Links", "Write p.call(links.add, p.id, other.id), or the like")
        found: Any = companions_of(self)
        if len(found) > 1:
            raise RuntimeError(
                f"this Links is in use {len(found)} times, so its ids could be those of any of "
                "them: give each emitter a Links of its own"
            )
        return found[0] if found else None

    def _running_for(self, method: str) -> LinkSet:
        if (running := self._running()) is None:
            raise RuntimeError(
                f"{method} needs the emitter to be in a world: call world.add(emitter) first"
            )
        return running

    def _new_companion(self, live: Accompanied) -> LinkSet:
        return LinkSet(self, live)

    # What the particles do

    @derived()
    def _wiring(self) -> _Wiring:
        return _Wiring()

    @derived("substeps")
    def _longest_step(self) -> float:
        return 1 / (60 * self.substeps)

    @derived("columns", "rows")
    def _net(self) -> Vec2:
        """Its columns and particles. As a vector they are numbers, and not structure."""
        values = self._values
        return Vec2(values["columns"], values["columns"] * values["rows"])

    def spawn(self, p: Mote) -> None:
        p, (columns, count) = without_fields(p), map(trunc, self._net)
        if (p.id >= 0) & (p.id < count):
            place = self.across * (p.id % columns) + self.down * (p.id // columns)
            p.position = p.origin + place.rotate(p.heading)

    @step_pass(max_dt="_longest_step")
    def _pull(self, p: Mote, dt: float) -> None:
        first, count, mass = p._first, where(p._pinned == FREE, p._count, 0), p._mass
        p, wiring = without_fields(p), self._wiring
        here, velocity = p.midpoint, p.previous_velocity
        pace = minimum(dt / self._longest_step, 1.0) * self.stiffness  # the same at shorter steps

        def add_link(number: int, sums: _Sums) -> _Sums:
            id, length = wiring.link(first + number)
            other = p.find(id)
            span = other.midpoint - here
            distance = span.length()
            apart = Vec2(clamp(id - p.id, -1, 1), 0.0)  # where nothing else gives a way
            along = where(distance > _TINY, span * (1 / distance), apart)
            stretch = distance - length
            parting = (other.previous_velocity - velocity).dot(along)
            holds = other.found & (abs(stretch + parting) < 1e30)  # which NaN is not
            excess = maximum(sums[2], stretch * (pace * pace) - length)
            return where(
                holds, (sums[0] + along * stretch, sums[1] + along * parting, excess), sums
            )

        nothing = Vec2(), Vec2(), 0.0
        stretch, parting, excess = loop(add_link, nothing, cap=_MOST_AT_ONE, count=count)
        share = 1 / mass
        strain = stretch * (share * pace * pace)
        elastic = strain * minimum(_MOST_STRAIN / maximum(strain.length(), _TINY), 1.0)
        p.accelerate(elastic * (_SPRING / (dt * dt)) + parting * (share * pace * _DAMPER / dt))
        p.position += (strain - elastic) * _SHOVE
        overload = maximum(strain.length(), excess) / _MOST_STRAIN - 1
        p.velocity *= 1 - clamp(overload, 0.0, 1.0) * _BRAKE

    def _have_last_word(self, p: Mote, dt: float) -> None:
        """Put a pinned particle in its place, whatever has pushed it."""
        way, point, state = p._pinned, p._pin, state_of(p)
        p = without_fields(p)
        assert state.part is not None
        if way == ON_EMITTER:
            origin, heading = state.former_pose
            p.position = p.origin + point.rotate(p.heading)
            moved = p.position - (origin + point.rotate(heading))
            p.velocity = Vec2() if p.local else moved * (1 / dt)
        elif way != FREE:
            point = p.from_world(point)
            p.position = point + (p.previous_position - point) * state.part.still_to_go
            p.velocity = p.travel * (1 / dt)
