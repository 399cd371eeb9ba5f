"""Finds where a method mixes a particle's position with a point of the game's.

In a scaled, flipped or mirrored effect the two have different coordinates. A number of the game's
may as well be a distance, which needs no converting, so only what cannot be one gives a warning.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from motes.compiler import Node, Place

MIXED_FRAMES = (
    "this line takes a point of your game, but the effect is played scaled, flipped or with the "
    "other y axis, so its particles have coordinates of their own. Convert the point, as in "
    "p.from_world(player.position)"
)

_MAYBE_POINTS = ("load", "signal", "input")  # a field, the emitter's place, a parameter
_Role = Literal["own", "outside", "gap", "local", "converting"]
"""What a number is:

- own: a particle's coordinate;
- outside: a number of the game's;
- gap: the first less the second, which may be a way to a point, or only a scrolled coordinate;
- local: perhaps another point in the particles' frame;
- converting: an outside number less a local one, which is how `p.from_world` begins.
"""


def mixed_frames(
    nodes: Iterable[Node],
    outside: Mapping[Node, Place | None],
    before: Iterable[Node],
    after: Sequence[Node],
) -> Place | None:
    """The first line that read a number which is used as a coordinate.

    `before` and `after` are the particle's x and y on either side of the method.
    """
    roles: dict[Node, _Role] = dict.fromkeys(before, "own")
    roles |= dict.fromkeys(outside, "outside")
    places = dict(outside)
    for node in nodes:
        if node.op == "load" and node.detail in ("x", "y"):  # as they were before other methods
            roles[node] = "own"
        elif node.op in _MAYBE_POINTS:
            roles.setdefault(node, "local")
        found = [roles.get(operand) for operand in node.operands]
        if node in roles or not any(found):
            continue
        place = next((places[each] for each in node.operands if each in places), None)
        if _is_mixing(node.op, found):
            return place
        if (role := _role_of(node.op, found)) is not None:
            roles[node] = "own" if role == "gap" and node in after else role
            if roles[node] in ("outside", "gap"):
                places[node] = place
    return next((places[node] for node in after if roles.get(node) == "outside"), None)


def _is_mixing(op: str, roles: list[_Role | None]) -> bool:
    match op, *roles:
        case ("less" | "at_most", "own", "outside") | ("less" | "at_most", "outside", "own"):
            return True
        case ("subtract", "outside", "own") | ("multiply", "gap", "gap") | ("abs", "gap"):
            return True  # the way to a point, or its length
    return False


def _role_of(op: str, roles: list[_Role | None]) -> _Role | None:
    """A point that is moved a little is still a point."""
    match op, *roles:
        case "subtract", "own", "outside":
            return "gap"
        case "subtract", "outside", "local":
            return "converting"
        case "multiply", *_ if "converting" in roles:
            return "local"
        case ("subtract", _, None) | ("subtract", "local", "outside"):
            return roles[0]
        case "add", *_:
            return _first_among(roles, "own", "local", "outside")
        case "select", *_:
            return _first_among(roles, "outside", "own", "local")
    return None


def _first_among(roles: list[_Role | None], *ranked: _Role) -> _Role | None:
    return next((role for role in ranked if role in roles), None)
