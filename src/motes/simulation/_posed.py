"""Where a live emitter is, where it is going, and which particles it takes along."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from motes.engines import ColumnStore
from motes.particles import (
    KernelSet,
    array_writer,
)
from motes.simulation._companions import Companion
from motes.simulation._live_state import Progress
from motes.simulation._travel import AT_REST, Pose, carry, carry_between
from motes.vector import Vec2

_write_goal, _GOAL = array_writer("goal")
_write_carry, _CARRY = array_writer("carry")
_POSES = [array_writer(name) for name in ("from_pose", "to_pose", "pose", "goal")]


class PosedEmitter:
    """The part of a `LiveEmitter` that moves."""

    values: dict[str, Any]  # of its settings
    kernels: KernelSet
    store: ColumnStore
    progress: Progress
    moves_simply: bool  # whether a move needs no `aim`, but only its record's new goal
    companions: Sequence[Companion] = ()

    def goal(self) -> Pose:
        """Where it has been put."""
        return *self.values["position"], self.values["heading"]

    def aim(self, hurried: bool) -> None:
        """Set out for the goal. If `hurried`, the next step must cover all the way."""
        values, store = self.values, self.store
        if not self.progress.stepped:
            self.teleport()
        _write_goal(store.ints, _GOAL, *values["position"], values["heading"])
        store.record.hurried = hurried
        if values["space"] == "local":
            _write_carry(store.ints, _CARRY, *carry_between(store.record.pose[:], self.goal()))
        if values["per_pixel"]:
            self._wake()
        self.moves_simply = not (hurried or values["per_pixel"] or values["space"] == "local")
        self.moves_simply &= self.progress.stepped

    def _jump(self) -> None:
        words, (x, y, heading) = self.store.ints, self.goal()
        for write, offset in _POSES:
            write(words, offset, x, y, heading)
        _write_carry(words, _CARRY, *AT_REST)

    def teleport(self) -> None:
        """Be at the goal, without having travelled there."""
        if self._takes_particles_along():
            pose = tuple(self.store.record.pose)
            carry(self.store, self.kernels.columns.trail, pose, self.goal())
        self._jump()

    def _takes_particles_along(self) -> bool:
        if self.values["space"] == "local":
            return True
        return bool(self.companions) and any(each.hangs_from_emitter for each in self.companions)

    def shift_particles(self, shift: Vec2) -> None:
        """Move those that a teleport leaves behind."""
        if not self._takes_particles_along():
            carry(self.store, self.kernels.columns.trail, (0, 0, 0), (*shift, 0))

    def rest(self) -> None:
        """After a prewarm, let the emitter still be put in its place without leaving a trail."""
        self.progress.stepped = self.moves_simply = False
        self._wake()

    def hold_back(self, serial: int) -> None:
        """Local particles from this id on wait at the start of the coming step's journey."""
        pose, goal = tuple(self.store.record.pose), self.goal()
        if pose != goal:
            older = np.count_nonzero(self.store.column("id") - np.int32(serial) < 0)
            carry(self.store, self.kernels.columns.trail, goal, pose, int(older))

    def _wake(self) -> None:
        """Have the stepper look at its schedule in the next step."""
        self.store.record.wake = self.store.record.step + 1
