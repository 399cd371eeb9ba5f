"""Discs that bounce off one another and pile up.

In each sub-step every disc sums what its contacts do to it, all at once, so the order of the
particles cannot matter. A contact acts in one of two ways:

    new       a hit: one impulse, exact for a lone pair, which gives the `restitution`
    lasting   a spring, as stiff as the sub-step can stand, with some damping and friction

Friction between two discs that remember nothing can slow a slide, but never stop it. So a disc that
is pressed by others is also *held*, as if by the ground: that lets a heap stand, and a pile come to
a dead stop. The hold is in proportion to the outside forces, so in free space there is none.
"""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

from motes.behaviors._crowding import TINY, Crowding, firm_up, is_soft, kick, nudge, substeps_param
from motes.math import clamp, maximum, minimum, where
from motes.params import NumberValue, Param, built_in, with_traits
from motes.particles import Field, Mote, Neighbor, state_of, step_pass
from motes.simulation import Emitter
from motes.vector import Vec2

# The shares of a pair's overlap, and of its relative speed, that one sub-step undoes. Six contacts
# together are stable while the spring and twice the damping stay under 4/3.
_SPRING, _DAMPING, _SLIDING = 0.85, 0.2, 0.1
_FULL_LOAD = 3.0  # that of six equal neighbours; beyond it, all of a disc's contacts are weakened

# Overlaps, as shares of a disc's size.
_DEEPEST = 0.5  # a spring pushes no harder beyond this
_CLEAR, _JAMMED, _BURIED = 0.03, 0.2, 0.4  # of all its contacts together

# The hold at a friction of 1, as a share of the pressure; and its limit, in weights.
_HOLD_DOWN, _HOLD_ACROSS, _MOST_HOLD_ACROSS = 0.3, 0.15, 8.0

_UNSTICKING = 2.0  # tries in a second
_LEAST_REPORTED = 20.0  # px/s; the rustling of a pile is of no interest to a game


class _Push(NamedTuple):
    """What a contact does to a disc in a sub-step, or the sum of several."""

    kick: Vec2  # to its velocity
    shift: Vec2
    load: float  # its share of the pair's change; the lighter disc has the larger
    # Of a hit:
    hit_load: float
    speed: float
    # Of a lasting contact:
    overlap: float
    pressure: float  # how hard it is pushed, as a speed
    sideways: float  # the part of that which is across the outside forces


_NO_PUSH = _Push(Vec2(), Vec2(), *[0.0] * 6)


@built_in(group="Interaction")
class Collide(Crowding):
    """Makes particles solid discs, `size` across and as heavy as their area, that bounce and pile.

    With `others`, they also collide with those emitters' particles. Naming one of two emitters in
    the other is enough. Particles that have no `Collide` of their own push, but are not pushed.
    """

    restitution: Param[float, NumberValue] = Param(
        0.2, min=0, max=1, description="The share of the speed of a hit that is given back."
    )
    friction: Param[float, NumberValue] = Param(
        0.3, min=0, max=2, description="How much they grip: 0 flows level, and 1 heaps steeply."
    )
    others: Param[tuple[Emitter, ...], Any] = with_traits(
        Param((), type=Emitter, description="Further emitters to collide with."),
        many=True,
        peers=True,
    )
    substeps: Param[int, int] = substeps_param(10)

    # Shared, so that subclasses read one another's. Other particles read as the defaults.
    _disc_restitution = Field(-1.0, shared=True, description="Negative if nothing can move it.")
    _disc_friction = Field(0.0, shared=True)
    _crowd_firmness = Field(0.0, shared=True)

    def update(self, p: Mote, dt: float) -> None:
        p._disc_restitution, p._disc_friction = self.restitution, self.friction

    @step_pass(max_dt="_longest_step")
    def push_apart(self, p: Mote, dt: float) -> None:
        outside = p.velocity - p.previous_velocity  # what gravity and the like have just added
        weight = outside.length()
        down = outside * (1 / maximum(weight, TINY))
        total = p.touching(others=self.others).sum(lambda other: _contact(p, other, down, dt))

        normal = total.shift.normalize()
        point = p.position - normal * (p.size * 0.5)
        p.touch(point, normal, total.speed, when=total.speed > _LEAST_REPORTED)
        firm_up(p, total.overlap < p.size * _CLEAR, total.overlap > p.size * _BURIED, dt)
        scale = 1 / maximum(maximum(total.load * (1 / _FULL_LOAD), total.hit_load), 1.0)
        kick(p, total.kick * scale)
        p.position += total.shift * scale + _unsticking(p, total, down, dt)
        p.accelerate(_hold(p, total, down, weight) * (1 / dt))


def _contact(p: Mote, other: Neighbor, down: Vec2, dt: float) -> _Push:
    offset, velocity = p.position - other.position, p.velocity - other.velocity
    distance, touching = offset.length(), (p.size + other.size) * 0.5
    if (linked := _linked_distance(p, other)) is not None:  # or the two would fight
        touching = minimum(touching, linked * 0.95)
    normal = offset * (1 / maximum(distance, TINY))
    overlap, parting = touching - distance, velocity.dot(normal)
    is_hit = (offset - velocity * dt).length_squared() >= touching * touching
    ours, theirs = _mass_of(p.size), _mass_of(other.size)
    is_fixed = other._disc_restitution < 0
    share = where(is_fixed, 1.0, theirs / (ours + theirs))
    restitution = maximum(p._disc_restitution, other._disc_restitution)

    # The spring is measured in the middle of the sub-step, as forces are.
    spring = minimum(overlap + parting * (dt * 0.5), touching * _DEEPEST) * (_SPRING / dt)
    # A firm disc is not shot away by a soft one.
    firmness = where(is_soft(p) | is_fixed, 1.0, other._crowd_firmness)
    damping = _DAMPING * (1.04 - restitution * restitution)
    pressing = maximum(spring * firmness - parting * damping, 0.0)
    push = where(is_hit, -parting * (1 + restitution), pressing) * share
    grip = push * maximum(p._disc_friction, other._disc_friction)
    sliding = normal.cross(velocity) * share * where(is_hit, 1.0, _SLIDING)
    change = normal * push + Vec2(normal.y, -normal.x) * clamp(sliding, -grip, grip)

    # A hit leaves a little overlap, so that a pair that is pressed together has a lasting contact.
    easing = (pressing + spring * (1 - firmness)) * (dt * 0.5)
    shift = normal * (where(is_hit, overlap * 0.99, easing) * share)
    hit = where(is_hit, (share, -parting), (0.0, 0.0))
    overlap, pressure = where(is_hit, (0.0, 0.0), (overlap, push))
    contact = _Push(
        change, shift, share, *hit, overlap, pressure, pressure * abs(normal.cross(down))
    )
    return contact if linked is None else where(distance < touching, contact, _NO_PUSH)


def _linked_distance(p: Mote, other: Neighbor) -> float | None:
    """The closest that links could hold two discs. None for an emitter that has no `Links`."""
    state, distances = state_of(p), []
    for scope in state.columns.scopes:
        if (field := scope.get("_shortest_link")) is not None:
            theirs = Neighbor(state, scope, other._read)._shortest_link
            distances.append(maximum(state.values[field.columns[0]], theirs))
    return reduce(minimum, distances) if distances else None


def _mass_of(size: float) -> float:
    return minimum(size * size + 1e-30, 1e30)


def _hold(p: Mote, total: _Push, down: Vec2, weight: float) -> Vec2:
    """What the hold adds to its velocity. That is always less than its weight, so nothing hangs."""
    friction = p._disc_friction
    most_down = friction * _HOLD_DOWN * minimum(total.pressure, weight)
    most_across = friction * minimum(total.sideways * _HOLD_ACROSS, weight * _MOST_HOLD_ACROSS)
    falling = clamp(p.velocity.dot(down), -most_down, most_down)
    sliding = clamp(down.cross(p.velocity), -most_across, most_across)
    return Vec2(down.y, -down.x) * sliding - down * falling


def _unsticking(p: Mote, total: _Push, down: Vec2, dt: float) -> Vec2:
    """A move for discs in an arrangement so perfect that nothing tells them which way to go.

    Those on one spot, or in a tower, are nudged. A row that a hard landing has squeezed along a
    flat floor would never buckle, so now and then one of them hops out of it.
    """
    chance, has_weight = p.random(), down.length_squared() > 0
    is_due = chance < _UNSTICKING * dt
    is_tower = has_weight & (total.sideways < total.pressure * 0.01) & is_due
    is_stuck = is_tower | is_soft(p) | (total.overlap >= p.size * 0.99)
    in_row = (total.sideways > total.pressure * 0.77) & (total.load > 1)
    hops = in_row & (total.overlap > p.size * _JAMMED) & is_due
    return (where(is_stuck, nudge(chance), Vec2()) - down * where(hops, 0.8, 0.0)) * p.size
