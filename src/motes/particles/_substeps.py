"""What happens to a particle in a step that has passes: the bodies of its several kernels.

    "step"       curves and every `update`, once, for the whole step; then the first move
    each pass    \\  once in each sub-step
    "substep"    /  every `collide`, then the next move
    "close"      `on_contact`, deaths and removal, once

`update` runs only once, so that what it emits, counts or calls does not depend on the number of
sub-steps, and dear forces are not worked out again. What it did to the particle's motion is taken
back, and then dealt out over the sub-steps: as a steady force that makes the same change of
velocity, and a steady shift for whatever that leaves of the move. A particle that meets nothing
thus ends where `update` put it.

What one kernel must tell the next lies in the `WORKING` columns. No row is removed before "close".
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from motes.math import where
from motes.params import derive_key
from motes.particles._columns import CONTACT_STATE, WORKING
from motes.particles._mote import Mote
from motes.particles._passes import PassTask
from motes.particles._record import signal
from motes.particles._state import Part, drag_integrals
from motes.particles._step import StepRules
from motes.vector import Vec2

_MOTION = ("x", "y", "vx", "vy")
_FATE = ("alive", "touched", "target", "struck", *CONTACT_STATE)


class SubstepRules(StepRules):
    """The rules of a step that is made of sub-steps and passes."""

    def step(self) -> None:
        state, before = self.state, dict(self.values)
        carried, trusted = self._open_step()
        velocity = state.vector("vx", "vy")
        self._call("update", state.dt)
        self._store_vector("first_v", state.previous_velocity)
        force, shift = self._steady_motion(velocity)
        self._store_vector("force_", force)
        self._store_vector("shift_", shift)
        self._store_past(carried)
        self._store_start()

        is_cut = signal(self.visit, "substeps") > 1
        start, velocity = self._before_carrying(state.start, velocity)
        if self.path is None or not state.local:  # else its path carries it, all at once
            start = where(self.values["jumped"], start, Vec2(before["x"], before["y"]))
            velocity = state.previous_velocity
        motion = dict(zip(_MOTION, (*start, *velocity), strict=True))
        self._move(0, force, shift, motion, when=is_cut)
        self._finish(before, trusted)

    def run_pass(self, task: PassTask) -> None:
        behavior, label = self.behaviors[task.owner], self.columns.labels[task.owner]
        before = self._resume()
        self.state.in_pass = True
        self._choose_moments(whole_step=behavior._step_passes[task.name].substep != "each")
        p = Mote(self.state, self.columns.scopes[task.owner], derive_key(0, f"{label}.{task.name}"))
        call, alive = partial(getattr(behavior, task.name), p, self.state.dt), self.values["alive"]
        self.visit.run(lambda: alive and call(), self.values, type(behavior))
        self._note_teleport()
        self._finish(before, before)

    def _choose_moments(self, whole_step: bool) -> None:
        """Set the ages between which `p.at` and `p.every` are true, so a pass meets each once."""
        state, visit = self.state, self.visit
        if whole_step:
            state.age_before, state.age = self._stored_age(steps_ago=1), self._stored_age()
        is_young = (state.step - visit.load("born", "int") == 1) & (
            state.age_before <= self.step_seconds
        )
        is_first = is_young & (whole_step or signal(visit, "substep") == 0)
        since = where(is_first, 0.0, state.age_before)  # it took no pass in the step of its birth
        state.age_before = where(signal(visit, "repeat") > 0, state.age, since)

    def substep(self) -> None:
        before = self._resume()
        self._call("collide", self.state.dt, when=self.values["alive"])
        self._call("_have_last_word", self.state.dt)
        self._note_teleport()
        following = signal(self.visit, "substep") + 1
        force, shift = self._load_vector("force_"), self._load_vector("shift_")
        self._move(following, force, shift, {}, when=following < signal(self.visit, "substeps"))
        self._finish(before, before)

    def close(self) -> None:
        state, before = self.state, dict(self.values)
        self._load_extras()
        self._load_fate()
        state.begin(self._stored_age(), self.step_seconds, self._stored_age(steps_ago=1))
        if self.path is not None:
            self._follow_path(self.path, carries=False)
        start = self._load_vector("previous_")
        state.resume(start, start, self._load_vector("first_v"))
        self._call("on_contact", when=self.values["touched"])
        self._settle({name: v for name, v in before.items() if name not in _MOTION}, ages=True)
        self._store_changes(before)
        self._leave_trail()
        self._note_teleport()

    # Sub-steps

    def _enter(self, substep: Any) -> None:
        """Begin the sub-step with this number."""
        state, count = self.state, signal(self.visit, "substeps")
        part = Part(substep / count, (substep + 1) / count)
        before, age = self._stored_age(steps_ago=1), self._stored_age()
        ages = [where(share > 0, age - (age - before) * (1 - share), before) for share in part]
        state.part, state.turn = part, (substep + 1) * 1024 + signal(self.visit, "repeat")
        state.former_pose = self._pose_at("from_pose", part.start)
        state.origin, state.heading = self._pose_at("to_pose", part.end)
        state.begin(ages[1], self.step_seconds / count, ages[0])

    def _pose_at(self, name: str, share: float) -> tuple[Vec2, float]:
        """Where the emitter is at one end of the sub-step, along any path that it has."""
        state, pose = self.state, self.state.pose(name)
        if self.path is None:
            return pose
        state.rest = 0.0 if state.local else self.step_seconds * (1 - share)
        placed: tuple[Vec2, float] = self.path._waypoint().placed(*pose)
        state.rest = 0.0
        return placed

    def _resume(self) -> dict[str, Any]:
        """Take up the sub-step where the last kernel left it. Returns the values as they are."""
        self._load_extras()
        self._load_fate()
        self._enter(signal(self.visit, "substep"))
        start = self._load_vector("start_")
        carried = self._load_vector("carried_") if self.state.local else start
        self.state.resume(start, carried, self._load_vector("start_v"))
        self._store_start()
        return dict(self.values)

    def _drag_over(self, seconds: float) -> tuple[float, float, float]:
        drag = self.state.drag()
        return drag_integrals(0.0 if drag is None else drag, seconds)

    def _steady_motion(self, velocity: Vec2) -> tuple[Vec2, Vec2]:
        """The force, and the shift in each second, that do what `update` has done."""
        state = self.state
        decay, reach, sweep = self._drag_over(state.dt)
        force = (state.vector("vx", "vy") - velocity * decay) * (1 / reach)
        shift = state.vector("x", "y") - state.start - velocity * reach - force * sweep
        return force, shift * (1 / state.dt)

    def _move(
        self, substep: Any, force: Vec2, shift: Vec2, motion: dict[str, Any], when: Any
    ) -> None:
        """Make a sub-step's move, from the present position and velocity or those in `motion`."""
        state, values, stores = self.state, self.values, self.visit.stores
        still, starts, moves = dict(values), dict(stores), when & values["alive"]
        state.set(**motion)
        self._enter(substep)
        if state.local:
            self._carry(state.pose("from_pose"), state.pose("to_pose"))
        decay, reach, sweep = self._drag_over(state.dt)
        velocity = state.vector("vx", "vy")
        x, y = state.vector("x", "y") + (velocity * reach + force * sweep + shift * state.dt)
        moved = zip(_MOTION, (x, y, *(velocity * decay + force * reach)), strict=True)
        self._store_start()
        stores |= {name: where(moves, stores[name], starts[name]) for name in _STARTS}
        values |= still | {name: where(moves, value, still[name]) for name, value in moved}

    def _before_carrying(self, point: Vec2, velocity: Vec2) -> tuple[Vec2, Vec2]:
        """As they were before the emitter's move in this step, if that carries its particles."""
        if not self.state.local:
            return point, velocity
        (start, was), (end, now) = self.state.pose("from_pose"), self.state.pose("to_pose")
        return start + (point - end).rotate(was - now), velocity.rotate(was - now)

    # The working columns

    def _load_vector(self, stem: str) -> Vec2:
        return Vec2(*(self.visit.load(stem + axis, "float") for axis in "xy"))

    def _store_vector(self, stem: str, vector: Vec2) -> None:
        self.visit.stores |= {stem + "x": vector.x, stem + "y": vector.y}

    def _load_fate(self) -> None:
        self.values |= {name: self.visit.load(name, WORKING[name]) for name in _FATE}
        self.state.struck_earlier = self.values["struck"]

    def _store_start(self) -> None:
        self._store_vector("start_", self.state.previous_position)
        self._store_vector("carried_", self.state.start)
        self._store_vector("start_v", self.state.previous_velocity)

    def _note_teleport(self) -> None:
        for pair in [("previous_x", "previous_y"), *self.columns.trail]:
            self.visit.stores |= {name: self.visit.load(name, "float") for name in pair}
        self._forget_path()
        if self.state.part is not None:
            self._store_start()

    def _finish(self, before: dict[str, Any], trusted: dict[str, Any]) -> None:
        """Store what has changed. "close" removes one that has become unsound, by its NaN `x`."""
        motion = {name: self.values[name] for name in _MOTION}
        _, sound = self._soundness(trusted | motion)
        self.state.set(x=where(sound, self.values["x"], math.nan))
        self._store_changes(before)
        self.visit.stores |= {name: self.values[name] for name in _FATE}


_STARTS = tuple(stem + axis for stem in ("start_", "carried_", "start_v") for axis in "xy")
