"""One particle's move through all of an emitter's surfaces, the earliest contact first.

The move is swept as a straight chord. Its acceleration gives the time and the velocity of each
contact, and what a contact changes in the velocity is carried on to the end of the move.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from motes.behaviors._surfaces import Material, Meeting, Surface, TargetsSurface, moves
from motes.math import clamp, loop, maximum, minimum, sqrt, where
from motes.particles import Contact
from motes.shapes import NEVER, TINY, Hit, negate
from motes.vector import Vec2

MAX_CONTACTS = 4
_MAX_ROUNDS = 2 * MAX_CONTACTS  # getting out of a shape takes a round, but is not a contact
_JAMMED = 3  # rounds in a row


class Touch(NamedTuple):
    """A contact that is worth reporting."""

    contact: Contact
    target: int = 0


class Move(NamedTuple):
    """A particle's move in this step, as far as it has been solved."""

    start: Vec2  # as far as it is known to be free
    end: Vec2
    velocity: Vec2  # at the end
    acceleration: Vec2  # less what the surfaces that it rests on take up
    lags: tuple[Any, ...]  # for each surface, how far it has yet to move
    touches: tuple[Touch, ...]  # the first few that are worth reporting
    done: Any
    dead: Any = False
    support: Vec2 = Vec2()  # the normal of the last surface met, if it rests on that
    touched: int = 0
    contacts: int = 0
    stalls: int = 0  # rounds in a row that took it nowhere


class _Rebound(NamedTuple):
    """The outcome of one contact."""

    end: Vec2
    velocity: Vec2
    approach: float  # the speed along the normal at the contact
    late: float  # the seconds from the contact to the end of the step
    rests: Any
    sticks: Any


class Solver(NamedTuple):
    """The solver of one particle's move among all its surfaces together."""

    surfaces: Sequence[Surface | TargetsSurface]
    acceleration: Vec2
    dt: float
    step: float  # the same, or the seconds of the step that this is a sub-step of

    @property
    def bounces(self) -> bool:
        """Whether any surface does. If not, a particle has one contact at most."""
        return not all(surface.material.kills for surface in self.surfaces)

    def solve(self, start: Vec2, end: Vec2, velocity: Vec2, alive: Any, touches: int) -> Move:
        up = -self.acceleration
        near = alive & False
        for surface in self.surfaces:
            near |= surface.is_near(start, end, up)
        lags = tuple(surface.first_lag for surface in self.surfaces)
        blank = (Touch(Contact(Vec2(), Vec2(), 0.0)),) * touches
        move = Move(start, end, velocity, self.acceleration, lags, blank, negate(near & alive))
        move = loop(self._round, move, cap=_MAX_ROUNDS, until=lambda move: move.done)
        return move._replace(end=where(move.done, move.end, move.start))

    def _round(self, _: int, move: Move) -> Move:
        squeezed = (move.stalls >= _JAMMED) | (move.contacts >= MAX_CONTACTS)
        found = [
            (surface.meet(move.start, move.end, -self.acceleration, lag, squeezed), which)
            for which, (surface, lag) in enumerate(zip(self.surfaces, move.lags, strict=True))
        ]
        first = reduce(lambda a, b: where(b[0].hit.time < a[0].hit.time, b, a), found)
        move = move._replace(done=first[0].hit.time >= NEVER)
        return loop(lambda _, move: self._meet(move, *first), move, cap=1, until=lambda m: m.done)

    def _meet(self, move: Move, meeting: Meeting, which: int) -> Move:
        hit, material, lag, target = meeting
        normal, buried, share = hit.normal, hit.time < 0, maximum(hit.time, 0.0)
        gap = move.start + lag - hit.point
        height = gap.dot(normal)
        dies = (negate(buried) | (gap.length() > hit.skin)) & material.kills
        rebound = self._rebound(move, hit, material, height)
        place = where(buried, move.start, hit.point - lag * (1 - share))

        # Resting and sliding are contacts too, but of no interest to a game.
        pressure = maximum(-self.acceleration.dot(normal), 0.0) * self.step
        strikes = (rebound.approach > pressure) & ((height > hit.skin * 2) | negate(rebound.rests))
        reported = dies | (strikes & negate(buried | hit.glides))
        point = place - normal * where(buried, 0.0, material.radius)
        touch = Touch(Contact(point, normal, rebound.approach), target)
        touches = [where(move.touched == k, touch, old) for k, old in enumerate(move.touches)]
        stalled = (move.end - move.start).length() * share <= hit.skin * 4
        move = move._replace(
            touches=tuple(touches),
            touched=move.touched + reported,
            stalls=where(stalled, move.stalls + 1, 0),
        )
        at_contact = move.velocity - move.acceleration * rebound.late
        killed = move._replace(end=place, velocity=at_contact, dead=True, done=True)
        spared = self._free(move, meeting, which)
        if self.bounces:
            spared = where(buried, spared, self._bounce(move, hit, lag, rebound))
        return where(dies, killed, spared)

    def _free(self, move: Move, meeting: Meeting, which: int) -> Move:
        """Take a shape that holds the particle to have just moved over it.

        The push is then swept like any move, and cannot force it through another shape.
        """
        hit, _, lag, target = meeting
        way_out = hit.point + hit.normal * hit.skin - move.start
        lags = [
            where(which == k, surface.lag_to_free(other, target, way_out), other)
            for k, (surface, other) in enumerate(zip(self.surfaces, move.lags, strict=True))
        ]
        return move._replace(
            end=where(move.stalls > 1, move.start + way_out, move.end + way_out - lag),
            velocity=where(move.stalls >= _JAMMED, Vec2(), move.velocity),
            lags=tuple(lags),
        )

    def _bounce(self, move: Move, hit: Hit, lag: Vec2, rebound: _Rebound) -> Move:
        normal, left = hit.normal, 1 - hit.time
        travel = (move.end - move.start) * hit.time
        start, spent = move.start + travel, move.contacts + 1 >= MAX_CONTACTS
        held = (rebound.rests & rebound.sticks) | self._is_wedged(move, normal, travel, rebound)
        held |= spent & (move.stalls >= _JAMMED)
        stays = held | spent | (moves(lag) & (move.stalls > 1) & (move.contacts > 0))
        borne = normal * where(rebound.rests, minimum(move.acceleration.dot(normal), 0.0), 0.0)
        lags = zip(self.surfaces, move.lags, strict=True)
        return move._replace(
            start=start,
            end=where(stays, start + lag * left, rebound.end),  # staying, it goes with the shape
            velocity=where(held, Vec2(), rebound.velocity),
            acceleration=move.acceleration - borne,
            support=where(rebound.rests, normal, Vec2()),
            lags=tuple(surface.lag_left(other, left) for surface, other in lags),
            contacts=move.contacts + 1,
            done=spent & negate(moves(lag)),
        )

    def _rebound(self, move: Move, hit: Hit, material: Material, height: float) -> _Rebound:
        """Go back from the end of the move to the contact, and on again with the new velocity."""
        normal, skin, dt = hit.normal, hit.skin, self.dt
        clearance = (move.end - hit.point).dot(normal)
        depth = maximum(where(height < skin * 2, height, 0.0) - clearance, 0.0)
        rising, lift = move.velocity.dot(normal), move.acceleration.dot(normal)
        struck = sqrt(maximum(rising * rising + 2 * lift * depth, 0.0))
        late = where(hit.glides, dt, clamp(2 * depth / maximum(struck - rising, TINY), 0.0, dt))
        approach = maximum(lift * late - rising, 0.0)
        leaving = approach * where(hit.glides, 0.0, material.restitution)
        impact = approach + leaving
        clearance_after, rising_after = clearance + impact * late, rising + impact

        # A hop that would be over within the step, or no higher than the skin, is not made.
        falls_back = (clearance_after <= skin * 2) & (rising_after <= abs(rising) * 1e-4)
        too_low = (leaving * leaving < lift * skin * -4) & (rising < 0)
        rests = falls_back | too_low | hit.glides
        bearing = where(rests, -rising_after, 0.0)
        raised = where(rests, skin, maximum(clearance_after, skin)) - clearance

        # Friction takes at most its share of the impact at once, and of the bearing over time.
        tangent = Vec2(-normal.y, normal.x)
        tangent = tangent * where(move.velocity.dot(tangent) < 0, -1.0, 1.0)
        sliding = move.velocity.dot(tangent)
        sliding_then = sliding - move.acceleration.dot(tangent) * late
        at_once = clamp(sliding_then, 0.0, material.friction * impact)
        loss = minimum(at_once + material.friction * maximum(bearing, 0.0), sliding)
        # A curved wall turns the particle, but does no work on it.
        work = self.acceleration.dot(normal) * raised
        energy = maximum(move.velocity.length_squared() + 2 * work, 0.0)
        onward = maximum(where(hit.glides, sqrt(energy), sliding) - loss, 0.0)
        end = move.end + normal * raised - tangent * ((at_once + loss) * 0.5 * late)
        velocity = normal * (rising_after + bearing) + tangent * onward
        sticks = (loss >= sliding) & (abs(sliding_then) * late <= skin) & (material.friction > 0)
        return _Rebound(end, velocity, approach, late, rests, sticks)

    def _is_wedged(self, move: Move, normal: Vec2, travel: Vec2, rebound: _Rebound) -> Any:
        """Whether it is pressed into the angle between this surface and its support."""
        support, up, dt = move.support, -self.acceleration, self.dt
        turn = support.cross(normal)
        between = (support.cross(up) * turn > 0) & (up.cross(normal) * turn > 0)
        step_gain = up.length() * dt
        stops = (rebound.rests & (support.dot(normal) < 0)) | (move.velocity.length() <= step_gain)
        return between & stops & (travel.length() <= step_gain * dt)
