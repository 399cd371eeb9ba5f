"""How an emitter gets from where it is to where it has been put."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.engines import ColumnStore
from motes.scene import Carry
from motes.vector import Vec2

Pose = tuple[float, float, float]
"""x, y and heading."""


AT_REST = (0.0,) * len(Carry._fields)


def carry_between(pose: Sequence[float], goal: Pose) -> tuple[float, ...]:
    """The `scene.Carry` that shows local particles at the goal, before a step takes them there."""
    turn = goal[2] - pose[2]
    cos, sin = Vec2.from_angle(turn) if turn else (1.0, 0.0)
    x, y = goal[0] - (pose[0] * cos - pose[1] * sin), goal[1] - (pose[0] * sin + pose[1] * cos)
    return cos - 1, sin, x, y, turn


def advance(records: Any, steps_left: int, pace: float) -> bool:
    """Have every emitter cover one step's share of its way. Returns whether any moved.

    `records` has an array for each field of the record. A frame's move is shared among whole
    steps, which last `pace` times as long as the frame: without that, velocities would flicker.
    """
    pose, goal = records.pose, records.goal
    way = goal - pose
    records.from_pose[:] = pose
    if np.count_nonzero(way[:, 2]):
        # The heading takes the short way round, and is renamed so as to end on the value asked for.
        way[:, 2] = (way[:, 2] + 180) % 360 - 180
        records.from_pose[:, 2] = goal[:, 2] - way[:, 2]
    reached = goal
    if steps_left > 1:
        reached = goal - way * ((1 - 1 / steps_left) * (1 - records.hurried))[:, None]
    records.pace[:] = 1 if pace == 1 else np.where(records.hurried, 1, pace)
    records.carry[:] = 0
    records.moved[:] = (way if reached is goal else reached - pose)[:, :2]
    records.to_pose[:] = pose[:] = reached
    return bool(np.count_nonzero(way))


def carry(
    store: ColumnStore,
    trail: Sequence[tuple[str, str]],
    origin: Pose,
    destination: Pose,
    first: int = 0,
) -> None:
    """Take local particles, from index `first` on, from one pose of their emitter to another."""

    def column(name: str) -> NDArray[Any]:
        return store.column(name)[first:]

    start, end, turn = Vec2(*origin[:2]), Vec2(*destination[:2]), destination[2] - origin[2]
    cos, sin = Vec2.from_angle(turn)
    points = [("x", "y"), ("previous_x", "previous_y"), *trail]
    moves = [(*names, start, end) for names in points] + [("vx", "vy", Vec2(), Vec2())]
    for x_name, y_name, before, after in moves:
        x, y = column(x_name) - before.x, column(y_name) - before.y
        column(x_name)[:] = x * cos - y * sin + after.x
        column(y_name)[:] = x * sin + y * cos + after.y
    for name in {"rotation", "previous_rotation"} & store.layout.keys():
        column(name)[:] += turn
