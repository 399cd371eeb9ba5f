"""Finds where a method mixes a particle's position with a point of the game's.

In a scaled, flipped or mirrored effect the two have different coordinates. `p.from_world` and
`p.to_world` multiply, so a number that has been through either counts as neither here.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

from motes.compiler import Node, Place

MIXED_FRAMES = (
    "this line takes a point of your game, but the effect is played scaled, flipped or with the "
    "other y axis, so its particles have coordinates of their own. Convert the point, as in "
    "p.from_world(player.position)"
)

_MAYBE_POINTS = ("load", "signal", "input")  # a field, the emitter's place, a parameter
_Role = Literal["own", "outside", "gap"]
"""A particle's coordinate, a number of the game's, or the first less the second."""


def mixed_frames(
    nodes: Iterable[Node],
    outside: Mapping[Node, Place | None],
    before: Iterable[Node],
    after: Iterable[Node],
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
        found = [roles.get(operand) for operand in node.operands]
        if node in roles or not any(found):
            continue
        place = next((places[each] for each in node.operands if each in places), None)
        if _is_mixing(node.op, found):
            return place
        if (role := _role_of(node, found)) is not None:
            roles[node] = role
            if role != "own":
                places[node] = place
    return next((places[node] for node in after if roles.get(node) == "outside"), None)


def _is_mixing(op: str, roles: list[_Role | None]) -> bool:
    if op in ("less", "at_most"):
        return "own" in roles and "outside" in roles
    if op == "subtract":
        return roles == ["outside", "own"]
    return op in ("multiply", "divide", "abs") and "gap" in roles  # unlike `p.x -= scroll`


def _role_of(node: Node, roles: list[_Role | None]) -> _Role | None:
    """A point that is moved a little is still a point."""
    match node.op, *roles:
        case "subtract", "own", "outside":
            return "gap"
        case "subtract", role, None if node.operands[1].op not in _MAYBE_POINTS:
            return role
        case "add", *_ if "own" in roles:
            return "own"
        case "add", *_ if any(each.op == "signal" for each in node.operands):
            return None  # an offset from the emitter's place
        case "add" | "select", *_:
            return "outside" if "outside" in roles else "own" if "own" in roles else None
    return None
