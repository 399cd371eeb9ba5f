"""How an emitter gets from where it is to where it has been put."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from motes.compiler._rows import Rows
from motes.simulation._signals import FROM_POSE, TO_POSE
from motes.vector import Vec2

Pose = tuple[float, float, float]
"""x, y and heading."""

_POSE = struct.Struct("3f")


def publish(rows: Rows, word: int, pose: Pose) -> None:
    _POSE.pack_into(rows.floats, 4 * word, *pose)


def jump(rows: Rows, pose: Pose) -> None:
    publish(rows, FROM_POSE, pose)
    publish(rows, TO_POSE, pose)


def advance(rows: Rows, pose: Pose, goal: Pose, steps_left: int) -> tuple[Pose, float]:
    """Cover one step's share of the way. Returns the new pose, and the distance to it."""
    # The heading takes the short way round, and is renamed so as to end on the value asked for.
    turn = (goal[2] - pose[2] + 180) % 360 - 180
    left = 1 - 1 / steps_left
    x, y = goal[0] - (goal[0] - pose[0]) * left, goal[1] - (goal[1] - pose[1]) * left
    reached = x, y, goal[2] - turn * left
    publish(rows, FROM_POSE, (pose[0], pose[1], goal[2] - turn))
    publish(rows, TO_POSE, reached)
    return reached, math.hypot(x - pose[0], y - pose[1])


def carry(
    rows: Rows, trail: Sequence[tuple[str, str]], origin: Pose, destination: Pose, first: int = 0
) -> None:
    """Take local particles, from index `first` on, from one pose of their emitter to another."""

    def column(name: str) -> NDArray[Any]:
        return rows.column(name)[first:]

    start, end, turn = Vec2(*origin[:2]), Vec2(*destination[:2]), destination[2] - origin[2]
    cos, sin = Vec2.from_angle(turn)
    points = [("x", "y"), ("previous_x", "previous_y"), *trail]
    moves = [(*names, start, end) for names in points] + [("vx", "vy", Vec2(), Vec2())]
    for x_name, y_name, before, after in moves:
        x, y = column(x_name) - before.x, column(y_name) - before.y
        column(x_name)[:] = x * cos - y * sin + after.x
        column(y_name)[:] = x * sin + y * cos + after.y
    for name in {"rotation", "previous_rotation"} & rows.layout.keys():
        column(name)[:] += turn
