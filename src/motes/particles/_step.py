"""What happens to a particle in a step, at its birth and when it is killed: the kernels' bodies.

All engines run this same code, so the order of a step is written down only here.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Container
from functools import partial
from typing import Any

from motes.clock import TOLERANCE
from motes.color import WHITE, Color
from motes.compiler import Visit, convert
from motes.math import clamp, lerp, where
from motes.params import Form, Reading, adjust, derive_key
from motes.particles._behavior import Behavior, Collider
from motes.particles._columns import CHANNELS, INTERPOLATED, MUST_BE_FINITE, Columns
from motes.particles._contact import report_death
from motes.particles._emitter_path import PATH_COLUMNS, EmitterPath, Waypoint
from motes.particles._lingering import leave_trail
from motes.particles._mote import Mote
from motes.particles._record import FIRST_PARAM_TABLE, STARTS_TABLE, signal
from motes.particles._settings import Settings
from motes.particles._starts import NOT_GIVEN, STEADY, TINT, BirthMode, Starts, prefer_own
from motes.particles._state import ParticleState, pack_color, unpack_color
from motes.vector import Vec2


class StepRules:
    """The rules of a step, a birth and a kill, as one visit to one particle applies them."""

    def __init__(
        self,
        visit: Visit,
        form: Form,
        columns: Columns,
        channel_of: Callable[[Any], int],
        new: bool,
    ) -> None:
        self.visit, self.columns = visit, columns
        if new:
            self.state = ParticleState(
                visit, columns, signal(visit, "serial") + visit.index(), columns.defaults
            )
        else:
            stored = {name: visit.load(name, type) for name, type in columns.types.items()}
            self.state = ParticleState(visit, columns, visit.load("id", "int"), stored)
            self.state.loaded = dict(self.state.values)
        self.values = self.state.values
        self.settings: Settings = Reading(form, visit, self.state, table=FIRST_PARAM_TABLE).value()
        self.kind, self.path = self.settings.params, self.settings.path
        self.behaviors: tuple[Behavior, ...] = (self.kind, *self.settings.behaviors)
        self.switches = self.settings._switches.split()
        self.state.drag = self.kind._built_in_drag
        self.state.channel_of = channel_of
        self.state.reports_contacts = "on_contact" in self.switches
        self.state.local = self.settings.space == "local"
        self.step_seconds = signal(visit, "step_seconds")
        self.tint: Color | None = None
        self.scale: float | None = None  # like `tint`, it multiplies what is fed to the particle

    def step(self) -> None:
        before = dict(self.values)
        carried, trusted = self._open_step()
        self._advance()
        self._settle(trusted, ages=True)
        self._store_changes(before)
        self._store_past(carried)
        self._leave_trail()

    def _open_step(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """All that comes before `update`. Returns what was carried, and what is known sound."""
        state, before = self.state, dict(self.values)
        state.begin(self._stored_age(), self.step_seconds, self._stored_age(steps_ago=1))
        self._load_extras()
        if state.local:
            self._carry(state.pose("from_pose"), state.pose("to_pose"))
        # Being carried is no part of what drawing interpolates, or it would lag the emitter.
        carried = {name: self.values[name] for name in ("x", "y", "rotation") if state.local}
        if self.path is not None:
            self._follow_path(self.path, carries=state.local)
        self._follow_curves()
        return carried, before | {name: self.values[name] for name in ("alpha", *CHANNELS)}

    def _store_changes(self, before: dict[str, Any]) -> None:
        changed = {name: v for name, v in self.values.items() if v is not before[name]}
        self.visit.stores |= {name: v for name, v in changed.items() if name in self.columns.types}
        if not changed.keys().isdisjoint(CHANNELS):
            self.visit.stores["color"] = pack_color(self.state.color)

    def _store_past(self, carried: dict[str, Any]) -> None:
        """What drawing needs of the steps before this one."""
        for name in INTERPOLATED:
            stored = self.visit.load(name, self.columns.layout[name])
            self.visit.stores[f"previous_{name}"] = carried.get(name, stored)
        if (erosion := self.settings.erosion) is not None:
            self.visit.stores["erosion"] = convert(erosion.amount, "float")
            self.visit.stores["previous_erosion"] = self.visit.load("erosion", "float")
        self._extend_trail()
        self._forget_path()

    def cull(self) -> None:
        """Kill the particles that the table of starting values marks."""
        # The channels are not stored if every step writes them before it reads them.
        self.state.color = unpack_color(self.visit.load("color", "int"))
        before = dict(self.values)
        self.state.begin(self._stored_age(), 0.0)
        self._load_extras()
        self.state.set(alive=~self.visit.read(STARTS_TABLE, self.visit.index(), "bool"))
        self._settle(before, ages=False)
        self._leave_trail()

    def birth(self, mode: BirthMode) -> None:
        visit, state, columns = self.visit, self.state, self.columns
        starts = Starts(visit, mode, columns.starts)
        rest = starts.get("rest", 0.0) if mode.in_step else 0.0
        if mode == STEADY:
            intervals = signal(visit, "lead") - visit.index()
            rest = clamp(intervals * signal(visit, "interval"), 0.0, self.step_seconds)
        state.rest, age = rest, starts.get("age", 0.0)
        self._prefer_own(starts, lambda row: starts.get(row, NOT_GIVEN))
        self._place(mode, starts, rest)
        state.begin(age, 0.0)
        self._take_values(starts)
        self._call("spawn")
        self._take_values(starts)
        self._take_scale_and_tint(starts)
        self._follow_curves()
        at_birth, state.rest = self._storable(), 0.0
        state.set(jumped=False)
        offset = age + rest if "age" in starts else rest
        if mode.in_step:
            state.origin, state.heading = state.pose("to_pose")
            if self.path is not None:
                self._follow_path(self.path, carries=False)
            state.begin(offset, rest, age)
            self._follow_curves()
            self._advance()
        self._settle({}, ages=mode.in_step)
        visit.stores = self._storable() | {"id": state.id, "born": state.step, "offset": offset}
        visit.stores |= {f"previous_{name}": at_birth[name] for name in INTERPOLATED}
        if (erosion := self.settings.erosion) is not None:
            amount = convert(erosion.amount, "float")
            visit.stores |= {"erosion": amount, "previous_erosion": amount}
        if self.path is not None and state.local:
            self._store_waypoint(self.path._waypoint())
        for x, y in self.columns.trail:
            visit.stores |= {x: at_birth["x"], y: at_birth["y"]}
        self._forget_path()
        visit.stores |= {name: starts.get(name, value) for name, value in columns.extras.items()}
        visit.stores |= {name: convert(0, type) for name, type in columns.working.items()}
        if "tint" in columns.extras:
            visit.stores["tint"] = pack_color(self.tint or WHITE)

    def _load_extras(self) -> None:
        visit, extras = self.visit, self.columns.extras
        if "tint" in extras:
            self.tint = unpack_color(visit.load("tint", "int"))
        if "scale" in extras:
            self.scale = visit.load("scale", "float")
        self._prefer_own(extras, lambda column: visit.load(column, "float"))

    def _prefer_own(self, available: Container[str], read: Callable[[str], Any]) -> None:
        """Have parameters read as the particle's own values, where it was given any."""
        for name, given in self.columns.params.items():
            if given.rows[0] in available:
                owner = self.kind if given.of_kind else self.settings
                adjust(owner, name, partial(prefer_own, list(map(read, given.rows))))

    def _take_values(self, starts: Starts) -> None:
        values = self.values
        self.state.set(**{n: starts.get(n, values[n]) for n in self.columns.types if n in starts})

    def _take_scale_and_tint(self, starts: Starts) -> None:
        if "scale" in starts:
            self.scale, size, height = (
                starts.get("scale", 1.0),
                *self.state.vector("size", "height"),
            )
            self.state.set(size=size * self.scale, height=height * self.scale)
        if TINT[0] in starts:
            tint, given = Color(*(starts.get(row, 255.0) for row in TINT)), starts.has(TINT[0])
            self.state.color = where(given, _tinted(self.state.color, tint), self.state.color)
            if "tint" in self.columns.extras:
                self.tint = where(given, _tinted(tint, self.tint), self.tint or WHITE)

    def _storable(self) -> dict[str, Any]:
        stores = {name: self.values[name] for name in self.columns.types}
        return stores | {"color": pack_color(self.state.color)}

    def _stored_age(self, steps_ago: int = 0) -> Any:
        steps = self.state.step - self.visit.load("born", "int")
        if steps_ago:
            steps -= steps_ago
        return steps / signal(self.visit, "steps_per_second") + self.visit.load("offset", "float")

    def _place(self, mode: BirthMode, starts: Starts, rest: float) -> None:
        """Give a newborn its place, its inheritance and the values of the kind's parameters."""
        state, settings = self.state, self.settings
        start, end = state.pose("from_pose"), state.pose("to_pose")
        per_second = signal(self.visit, "steps_per_second")
        if not mode.in_step:
            state.origin, state.heading = state.pose("emit_pose")
        elif not state.local:
            state.origin, state.heading = lerp(end, start, rest * per_second)
        state.origin = Vec2(*map(starts.get, ("origin_x", "origin_y"), state.origin))
        if "heading" in starts:
            heading = starts.get("heading", math.nan)
            state.heading = where(heading == heading, heading, state.heading)
        push = (end[0] - start[0]) * per_second * signal(self.visit, "pace") * (not state.local)
        push = Vec2(*map(starts.get, ("push_x", "push_y"), push))
        if self.path is not None:
            push += self._start_on_path(self.path)
        if "parent_color" in starts and "inherit_color" in self.switches:
            self.tint = unpack_color(starts.get("parent_color", -1))
        (vx, vy), turn = push * settings.inherit_velocity, state.heading
        state.set(x=state.origin.x, y=state.origin.y, vx=vx, vy=vy)
        if settings.shape is not None:
            self._sample_shape(starts.get("shapeless", False))
        for behavior in self.behaviors:
            if behavior._gives_color:
                self.tint = _tinted(behavior._tint_of(state.id), self.tint)
        for name in ("lifetime", "size", "height", "color", "alpha", "frame", "rotation"):
            self._feed(name)
        state.set(rotation=self.values["rotation"] + turn)

    def _sample_shape(self, ignored: Any) -> None:
        state, shape, edge = self.state, self.settings.shape, self.settings.emit_from == "edge"
        assert shape is not None
        site = derive_key(0, "shape")
        color = ("sample_" + channel for channel in CHANNELS)
        sampled: dict[str, Any] = dict.fromkeys(("x", "y", "normal_x", "normal_y", *color), 0.0)
        sampled["draws"] = 0
        colored = []

        def sample() -> None:
            def random() -> float:
                sampled["draws"] += 1
                return state.draw(derive_key(site, sampled["draws"]))

            point, normal, tint = shape._sample(random, edge)
            colored.append(tint is not None)
            sampled.update(zip(list(sampled), (*point, *normal, *(tint or WHITE)), strict=False))

        self.visit.run(sample, sampled, type(shape))
        x, y, normal_x, normal_y, *tint, _ = sampled.values()
        x, y = where(ignored, state.origin, state.origin + Vec2(x, y).rotate(state.heading))
        state.set(x=x, y=y)
        if "along_normal" in self.switches:
            state.heading += where(ignored, 0.0, Vec2(normal_x, normal_y).angle)
        if any(colored):
            self.tint = _tinted(Color(*tint), self.tint)

    def _feed(self, name: str) -> None:
        value = self.kind._start_of(name)
        if name == "color":
            self.state.color = _tinted(value, self.tint)
        elif value is not None:
            scaled = self.scale is not None and name in ("size", "height")
            self.state.set(**{name: value * self.scale if scaled else value})

    def _follow_curves(self) -> None:
        for name in self.kind._curves.split():
            self._feed(name)

    def _follow_path(self, path: EmitterPath, carries: bool) -> None:
        """Put the emitter where its path has got to at the end of the step.

        Local particles remember their own last waypoint, as a new cycle forgets the old one.
        """
        state, pose, waypoint = self.state, self.state.pose("to_pose"), path._waypoint()
        state.origin, state.heading = waypoint.placed(*pose)
        if carries:
            x, y, turn = (self.visit.load(column, "float") for column in PATH_COLUMNS)
            self._carry(Waypoint(Vec2(x, y), turn).placed(*pose), (state.origin, state.heading))
            self._store_waypoint(waypoint)

    def _store_waypoint(self, waypoint: Waypoint) -> None:
        self.visit.stores |= zip(PATH_COLUMNS, (*waypoint.point, waypoint.turn), strict=True)

    def _start_on_path(self, path: EmitterPath) -> Vec2:
        """Move a newborn's origin along the path. Returns the velocity that this adds."""
        state, rest, moment = self.state, self.state.rest, self.step_seconds * 0.25
        if state.local:  # like its emitter's own move, the rest of the step has been done
            state.rest = 0.0
        heading, progress = state.heading, path.progress
        state.origin, state.heading = path._waypoint().placed(state.origin, heading)
        state.rest = rest - moment
        speed = path._distance(progress, path.progress) / moment * (not state.local)
        state.rest = rest
        return Vec2.from_angle(heading + path._place(progress)[1], speed)

    def _carry(self, before: tuple[Vec2, float], after: tuple[Vec2, float]) -> None:
        """Take a local particle from one pose of its emitter to another."""
        state, (start, was), (end, now) = self.state, before, after
        position = state.vector("x", "y")
        arm = position - start
        x, y = position + ((end - start) + (arm.rotate(now - was) - arm))
        vx, vy = state.vector("vx", "vy").rotate(now - was)
        state.set(x=x, y=y, vx=vx, vy=vy, rotation=self.values["rotation"] + (now - was))
        state.start = Vec2(x, y)

    def _advance(self) -> None:
        self._call("update", self.state.dt)
        self._call("collide", self.state.dt)
        self._call("on_contact", when=self.values["touched"])

    def _call(self, method: str, *arguments: Any, when: Any = True) -> None:
        """Run one method of the kind and of each behaviour, in order."""
        columns = self.columns
        calls = [
            (behavior, Mote(self.state, scope, derive_key(0, f"{label}.{method}")))
            for behavior, label, scope in zip(
                self.behaviors, columns.labels, columns.scopes, strict=True
            )
            if getattr(type(behavior), method) is not getattr(Behavior, method)
        ]
        colliders = [call for call in calls if getattr(type(call[0]), method) is Collider.collide]
        for behavior, p in calls:
            if not any(p is view for _, view in colliders):
                call = partial(getattr(behavior, method), p, *arguments)
            elif isinstance(behavior, Collider) and p is colliders[0][1]:
                call = partial(behavior._collide_together, colliders, *arguments)
            else:
                continue
            self.state.set(draws=0)
            self.visit.run(lambda: when and call(), self.values, type(behavior))  # noqa: B023

    def _settle(self, trusted: dict[str, Any], ages: bool) -> None:
        """Decide whether the particle stays, and report it if not.

        Values that are still those in `trusted` are known to be finite. A particle with one that
        is not raises the flag, for `drop_unsound`: making removal wait for that check would
        slow every step by a tenth. Only a colour, which may not be stored, is dealt with here.
        """
        visit, state, values = self.visit, self.state, self.values
        alive, (storable, sound) = values["alive"], self._soundness(trusted)
        if ages:
            alive &= state.age < values["lifetime"] - self.step_seconds * TOLERANCE
        visit.keep, visit.flag = alive & storable, where(sound, False, True)
        dying, last_values = ~alive & sound, dict(values)
        self._dying = dying
        self._call("on_death", when=dying)
        if "on_death" in self.switches:
            report_death(state, dying)
        values.update(last_values)  # nothing that is written to the dead needs storing

    def _soundness(self, trusted: dict[str, Any]) -> tuple[Any, Any]:
        """Whether its colour and lifetime can be stored, and whether all its values can."""
        values = self.values

        def finite(names: tuple[str, ...]) -> Any:
            total = _sum([values[n] for n in names if values[n] is not trusted.get(n)] or [0.0])
            return total - total == 0

        storable = finite(CHANNELS)
        if values["lifetime"] is not trusted.get("lifetime"):
            storable &= values["lifetime"] == values["lifetime"]
        return storable, storable & finite(MUST_BE_FINITE)

    def _leave_trail(self) -> None:
        if (trail := self.settings.trail) is not None and trail._lingers:
            leave_trail(self.state, self._dying)

    def _extend_trail(self) -> None:
        visit, trail = self.visit, self.columns.trail
        if trail:
            shifts = (self.state.step - 1) % signal(visit, "trail_every") == 0
            for newer, older in zip([("x", "y"), *trail], trail, strict=False):
                for source, column in zip(newer, older, strict=True):
                    either = visit.load(source, "float"), visit.load(column, "float")
                    visit.stores[column] = where(shifts, *either)

    def _forget_path(self) -> None:
        """After a teleport, have drawing start from where the particle landed."""
        stores = self.visit.stores
        for x, y in [("previous_x", "previous_y"), *self.columns.trail]:
            stores[x], stores[y] = self.state.unless_teleported(Vec2(stores[x], stores[y]))


def _sum(values: list[Any]) -> Any:
    """Added in pairs, so that the additions do not wait for one another."""
    half = len(values) // 2
    return _sum(values[:half]) + _sum(values[half:]) if half else values[0]


def _tinted(color: Color, tint: Color | None) -> Color:
    if tint is None:
        return color
    return Color(*(a * b / 255 for a, b in zip(color, tint, strict=True)))
