"""What happens to a particle in a step, at its birth and when it is killed: the kernels' bodies.

All three engines run this same code, so the order of a step is written down only here.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from motes.clock._fixed_step import TOLERANCE
from motes.color import WHITE, Color
from motes.compiler._row import Row
from motes.compiler._rows import PENDING, SERIAL
from motes.math import clamp, lerp, where
from motes.params._packing import Form, Reading, derive_key
from motes.simulation._behavior import Behavior
from motes.simulation._columns import CHANNELS, INTERPOLATED, MUST_BE_FINITE, Columns
from motes.simulation._life import CONTACT_STATE, DEATH, Life, pack_color, unpack_color
from motes.simulation._mote import Mote
from motes.simulation._settings import Settings
from motes.simulation._signals import (
    EMIT_POSE,
    FIRST_PARAM_TABLE,
    FROM_POSE,
    INTERVAL,
    LEAD,
    STARTS_TABLE,
    STEP_SECONDS,
    STEPS_PER_SECOND,
    TO_POSE,
    TRAIL_EVERY,
)
from motes.vector import Vec2


class Births(NamedTuple):
    """A way of being born."""

    in_step: bool  # if so, the newborn is advanced by the rest of the step
    given: tuple[str, ...] = ()  # the columns of the table of starting values


STEADY = Births(True)
TIMED = Births(True, ("rest",))
FROM_PARENTS = Births(True, ("rest", "origin_x", "origin_y", "push_x", "push_y", "tint"))
AT_ONCE = Births(False)


class Program:
    """One visit to one particle."""

    def __init__(
        self, row: Row, form: Form, columns: Columns, channel_of: Callable[[Any], int], new: bool
    ) -> None:
        self.row, self.columns = row, columns
        if new:
            self.life = Life(
                row, columns, row.signal(SERIAL, "int") + row.index(), columns.defaults
            )
        else:
            stored = {name: row.load(name, type) for name, type in columns.types.items()}
            self.life = Life(row, columns, row.load("id", "int"), stored)
        self.state = self.life.state
        self.settings: Settings = Reading(form, row, self.life, table=FIRST_PARAM_TABLE).value()
        self.kind = self.settings.params
        self.stages: tuple[Behavior, ...] = (self.kind, *self.settings.behaviors)
        self.switches = self.settings._switches.split()
        self.life.stages = self.stages
        self.life.channel_of = channel_of
        self.life.reports_contacts = "on_contact" in self.switches
        self.life.local = self.settings.space == "local"
        self.step_seconds = row.signal(STEP_SECONDS, "float")
        self.tint: Color | None = None

    def step(self) -> None:
        row, life, before = self.row, self.life, dict(self.state)
        life.begin(self._stored_age(), self.step_seconds)
        if "tint" in self.columns.layout:
            self.tint = unpack_color(row.load("tint", "int"))
        if life.local:
            self._follow_emitter()
        self._follow_curves()
        trusted = before | {name: self.state[name] for name in ("alpha", *CHANNELS)}  # in limits
        self._advance()
        self._settle(trusted, ages=True)
        changed = {name: v for name, v in self.state.items() if v is not before[name]}
        row.stores = {name: value for name, value in changed.items() if name in self.columns.types}
        if not changed.keys().isdisjoint(CHANNELS):
            row.stores["color"] = pack_color(life.color)
        for name in INTERPOLATED:
            row.stores[f"previous_{name}"] = row.load(name, self.columns.layout[name])
        self._extend_trail()

    def cull(self) -> None:
        """Kill the particles that the table of starting values marks."""
        before = dict(self.state)
        self.life.begin(self._stored_age(), 0.0)
        self.life.set(alive=~self.row.read(STARTS_TABLE, self.row.index(), "bool"))
        self._settle(before, ages=False)

    def birth(self, births: Births) -> None:
        row, life, layout = self.row, self.life, self.columns.layout
        total = row.signal(PENDING, "int")
        given = {
            name: row.read(
                STARTS_TABLE,
                position * total + row.index(),
                "int" if name == "tint" else layout.get(name, "float"),
            )
            for position, name in enumerate(births.given)
        }
        rest = given.get("rest", 0.0)
        if births == STEADY:
            intervals = row.signal(LEAD, "float") - row.index()
            rest = clamp(intervals * row.signal(INTERVAL, "float"), 0.0, self.step_seconds)
        self._place(births, given, rest)
        fields = {name: value for name, value in given.items() if name in self.state}
        life.set(**fields)
        self._call("spawn")
        life.set(**fields)
        self._follow_curves()
        at_birth = self._storable()
        if births.in_step:
            life.origin, life.heading = life.pose(TO_POSE)
            life.begin(rest, rest)
            self._follow_curves()
            self._advance()
        self._settle({}, ages=births.in_step)
        row.stores = self._storable() | {"id": life.id, "born": life.step, "offset": rest}
        row.stores |= {f"previous_{name}": at_birth[name] for name in INTERPOLATED}
        for x, y in self.columns.trail:
            row.stores |= {x: at_birth["x"], y: at_birth["y"]}
        if "tint" in layout:
            row.stores["tint"] = pack_color(self.tint or WHITE)

    def _storable(self) -> dict[str, Any]:
        stores = {name: self.state[name] for name in self.columns.types}
        return stores | {"color": pack_color(self.life.color)}

    def _stored_age(self) -> Any:
        steps = self.life.step - self.row.load("born", "int")
        return steps / self.row.signal(STEPS_PER_SECOND, "float") + self.row.load("offset", "float")

    def _place(self, births: Births, given: dict[str, Any], rest: float) -> None:
        """Give a newborn its place, its inheritance and the values of the kind's parameters."""
        life, settings = self.life, self.settings
        start, end = life.pose(FROM_POSE), life.pose(TO_POSE)
        per_second = self.row.signal(STEPS_PER_SECOND, "float")
        if not births.in_step:
            life.origin, life.heading = life.pose(EMIT_POSE)
        elif not life.local:
            life.origin, life.heading = lerp(end, start, rest * per_second)
        if "origin_x" in given:
            life.origin = Vec2(given["origin_x"], given["origin_y"])
        push = (end[0] - start[0]) * per_second * (not life.local)
        if "push_x" in given:
            push = Vec2(given["push_x"], given["push_y"])
        if "tint" in given and "inherit_color" in self.switches:
            self.tint = unpack_color(given["tint"])
        (vx, vy), turn = push * settings.inherit_velocity, life.heading
        life.set(x=life.origin.x, y=life.origin.y, vx=vx, vy=vy)
        if settings.shape is not None:
            self._sample_shape()
        for name in ("lifetime", "size", "height", "color", "alpha", "frame", "rotation"):
            self._feed(name)
        life.set(rotation=self.state["rotation"] + turn)
        life.begin(0.0, 0.0)

    def _sample_shape(self) -> None:
        life, shape, edge = self.life, self.settings.shape, self.settings.emit_from == "edge"
        assert shape is not None
        site = derive_key(0, "shape")
        color = ("sample_" + channel for channel in CHANNELS)
        sampled: dict[str, Any] = dict.fromkeys(("x", "y", "normal_x", "normal_y", *color), 0.0)
        sampled["draws"] = 0
        colored = []

        def sample() -> None:
            def random() -> float:
                sampled["draws"] += 1
                return life.draw(derive_key(site, sampled["draws"]))

            point, normal, tint = shape._sample(random, edge)
            colored.append(tint is not None)
            sampled.update(zip(list(sampled), (*point, *normal, *(tint or WHITE)), strict=False))

        self.row.run(sample, sampled, type(shape))
        x, y, normal_x, normal_y, *tint, _ = sampled.values()
        x, y = life.origin + Vec2(x, y).rotate(life.heading)
        life.set(x=x, y=y)
        if "along_normal" in self.switches:
            life.heading += Vec2(normal_x, normal_y).angle
        if any(colored):
            self.tint = _tinted(Color(*tint), self.tint)

    def _feed(self, name: str) -> None:
        value = self.kind._start_of(name)
        if name == "color":
            self.life.color = _tinted(value, self.tint)
        elif value is not None:
            self.life.set(**{name: value})

    def _follow_curves(self) -> None:
        for name in self.kind._curves.split():
            self._feed(name)

    def _follow_emitter(self) -> None:
        life = self.life
        (start, was), (end, now) = life.pose(FROM_POSE), life.pose(TO_POSE)
        position = life.vector("x", "y")
        arm = position - start
        x, y = position + ((end - start) + (arm.rotate(now - was) - arm))
        vx, vy = life.vector("vx", "vy").rotate(now - was)
        life.set(x=x, y=y, vx=vx, vy=vy, rotation=self.state["rotation"] + (now - was))
        life.start = Vec2(x, y)

    def _advance(self) -> None:
        self._call("update", self.life.dt)
        self._call("collide", self.life.dt)
        self._call("on_contact", when=self.state["touched"])

    def _call(self, method: str, *arguments: Any, when: Any = True) -> None:
        columns = self.columns
        for stage, label, scope in zip(self.stages, columns.labels, columns.scopes, strict=True):
            if getattr(type(stage), method) is getattr(Behavior, method):
                continue
            p = Mote(self.life, scope, derive_key(0, f"{label}.{method}"))
            function = getattr(stage, method)
            self.life.set(draws=0)
            self.row.run(lambda: when and function(p, *arguments), self.state, type(stage))  # noqa: B023

    def _settle(self, trusted: dict[str, Any], ages: bool) -> None:
        """Decide whether the particle stays, and report it if not.

        Values that are still those in `trusted` are known to be finite. A particle with one that
        is not raises the flag, for `drop_unsound`: making removal wait for that check would
        slow every step by a tenth. Only a colour, which may not be stored, is dealt with here.
        """
        row, life, state = self.row, self.life, self.state

        def finite(names: tuple[str, ...]) -> Any:
            total = _sum([state[n] for n in names if state[n] is not trusted.get(n)] or [0.0])
            return total - total == 0

        storable = finite(CHANNELS)
        if state["lifetime"] is not trusted.get("lifetime"):
            storable &= state["lifetime"] == state["lifetime"]
        alive, sound = state["alive"], storable & finite(MUST_BE_FINITE)
        if ages:
            alive &= life.age < state["lifetime"] - self.step_seconds * TOLERANCE
        row.keep, row.flag = alive & storable, where(sound, False, True)
        dying, last_state = ~alive & sound, dict(state)
        self._call("on_death", when=dying)
        if "on_death" in self.switches:
            normal = [state[name] for name in CONTACT_STATE[2:4]]
            row.output(dying, DEATH, life.id, state["x"], state["y"], *normal, life.speed)
        state.update(last_state)  # nothing that is written to the dead needs storing

    def _extend_trail(self) -> None:
        row, trail = self.row, self.columns.trail
        if trail:
            shifts = (self.life.step - 1) % row.signal(TRAIL_EVERY, "int") == 0
            for newer, older in zip([("x", "y"), *trail], trail, strict=False):
                for source, column in zip(newer, older, strict=True):
                    values = row.load(source, "float"), row.load(column, "float")
                    row.stores[column] = where(shifts, *values)


def _sum(values: list[Any]) -> Any:
    """Added in pairs, so that the additions do not wait for one another."""
    half = len(values) // 2
    return _sum(values[:half]) + _sum(values[half:]) if half else values[0]


def _tinted(color: Color, tint: Color | None) -> Color:
    if tint is None:
        return color
    return Color(*(a * b / 255 for a, b in zip(color, tint, strict=True)))
