"""Everything about an emitter that is not particular to its kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Self

from motes import shapes
from motes.clock import why_not_callable
from motes.params import (
    Affects,
    Curve,
    Declared,
    NumberValue,
    Param,
    built_in,
    derived,
    life_curves,
    params_of,
    values_of,
    values_within,
    walk,
    with_traits,
)
from motes.particles._behavior import Behavior
from motes.particles._emitter_path import EmitterPath
from motes.particles._kinds import Particle, follow_normal
from motes.particles._looks import Erosion, Glow, Ribbon, Trail
from motes.particles._merging import Merged, merge
from motes.particles._reports import Events
from motes.scene import Look
from motes.shapes import Shape
from motes.vector import Vec2, _Pair

MAX_CAPACITY = 50_000_000
MAX_COUNT = 1e9
MAX_SECONDS = 3600


def _setting(affects: Affects, default: Any, description: str, **options: Any) -> Param[Any, Any]:
    """A parameter that kernels do not read."""
    return with_traits(Param(default, description=description, **options), affects=affects)


def _late(affects: Affects, default: Any, description: str, **options: Any) -> Param[Any, Any]:
    """One that was added since the release, whose name a subclass of `Emitter` may be using."""
    return with_traits(_setting(affects, default, description, **options), late=True)


def _callback(affects: Affects, name: str, description: str) -> Param[Any, Any]:
    def check(function: Any) -> Any:
        if not callable(function):
            raise TypeError(f"{name} must be a function, passed without (), not {function!r}")
        if cause := why_not_callable(function, None):
            raise TypeError(f"{name} is called with one argument, but {cause}")
        return function

    param = Param(None, type=object, description=description)
    return with_traits(param, convert=check, affects=affects)


def _count(default: float, description: str) -> Param[Any, Any]:
    return _setting("schedule", default, description, min=0, max=MAX_COUNT, at_birth=True)


@built_in(group="Emission")
class Burst(Declared):
    """Particles born together at a set time in an emitter's cycle, perhaps again and again."""

    count: Param[float, NumberValue] = _count(10, "Particles each time.")
    at: Param[float, float] = _setting(
        "schedule", 0, "The first time.", min=0, unit="s", constant=True
    )
    every: Param[float | None, float | None] = _setting(
        "schedule", None, "Repeat at this interval.", min=1e-4, unit="s", constant=True
    )
    times: Param[int | None, int | None] = _setting(
        "schedule", None, "With `every`, stop after this many times.", type=int, min=0
    )

    def _validate(self) -> None:
        if self.every is None and (self.times or 0) > 1:
            raise ValueError(f"a Burst with times={self.times} needs `every`, the interval")


class Settings(Declared):
    """An emitter's own parameters. Each is also a keyword and an attribute of `Emitter`."""

    _validates_numbers = False

    params: Param[Particle, Particle] = Param(type=Particle, description="The kind's parameters.")
    behaviors: Param[tuple[Behavior, ...], Iterable[Behavior]] = with_traits(
        Param((), type=Behavior, description="Run in this order, after the kind."), many=True
    )
    name: Param[str, str] = _setting("nothing", "", "A label, for files and the editor.")

    position: Param[Vec2, _Pair] = _setting(
        "pose", (0, 0), "Where particles are born.", unit="px", constant=True
    )
    heading: Param[float, float] = _setting(
        "pose",
        0,
        "Turns the shape, and each launch and sprite at birth.",
        unit="deg",
        constant=True,
    )
    path: Param[EmitterPath | None, EmitterPath | None] = _late(
        "inputs", None, "A way to go in each cycle, from `position`.", type=EmitterPath
    )
    shape: Param[Shape | None, Any] = Param(
        None, type=Shape, description="Spreads births over a shape, placed relative to `position`."
    )
    emit_from: Param[str, str] = Param(
        "area", choices=("area", "edge"), description="Which part of the shape."
    )
    along_normal: Param[bool, bool] = _setting(
        "structure",
        False,
        "Measure `angle` from the shape's outward normal; its default becomes 0.",
    )
    space: Param[str, str] = Param(
        "world", choices=("world", "local"), description="Local particles move with the emitter."
    )
    inherit_velocity: Param[float, NumberValue] = Param(
        0,
        at_birth=True,
        description="The share of the emitter's or the parent particle's velocity given at birth.",
    )
    inherit_color: Param[bool, bool] = _setting(
        "structure", False, "Multiply the colour by the parent particle's."
    )

    rate: Param[float, NumberValue] = _setting(
        "schedule", 0, "Steady births. A curve spans `duration`.", min=0, max=MAX_COUNT, unit="1/s"
    )
    per_pixel: Param[float, float] = _setting(
        "schedule",
        0,
        "Births for each pixel that the emitter travels.",
        min=0,
        max=1e6,
        constant=True,
    )
    burst: Param[float, NumberValue] = _count(0, "Particles born as each cycle starts.")
    bursts: Param[tuple[Burst, ...], Iterable[Burst]] = with_traits(
        Param((), type=Burst, description="Timed and repeating bursts."),
        many=True,
        affects="schedule",
    )
    delay: Param[float, NumberValue] = _setting(
        "schedule", 0, "The wait before each cycle.", min=0, unit="s", at_birth=True
    )
    duration: Param[float | None, NumberValue | None] = _setting(
        "schedule", None, "The length of a cycle; None never ends.", min=0, unit="s", at_birth=True
    )
    loop: Param[bool, bool] = _setting("schedule", False, "Start another cycle when one ends.")
    limit: Param[int | None, int | None] = _setting(
        "schedule", None, "Stop after this many scheduled births in all.", type=int, min=0
    )
    minimum: Param[int, int] = _setting(
        "schedule",
        0,
        "While a cycle lasts, top the live count up to this.",
        type=int,
        min=0,
        max=MAX_CAPACITY,
    )
    prewarm: Param[float, float] = _setting(
        "nothing",
        0,
        "Simulate this long on starting.",
        min=0,
        max=MAX_SECONDS,
        unit="s",
        constant=True,
    )
    autostart: Param[bool, bool] = _setting(
        "nothing", True, "Start on being added; else wait for start()."
    )
    capacity: Param[int, int] = _setting(
        "room", 2_000_000, "The most particles alive at once.", type=int, min=1, max=MAX_CAPACITY
    )
    overflow: Param[str, str] = _setting(
        "nothing",
        "drop",
        "When full, drop births or replace the oldest.",
        choices=("drop", "replace"),
    )

    visible: Param[bool, bool] = _setting("scene", True, "Whether the world draws it.")
    layer: Param[int, int] = _setting(
        "scene", 0, "Higher layers are drawn over lower ones.", type=int
    )
    order: Param[str, str] = _setting(
        "look",
        "oldest_first",
        "Which particles are drawn first.",
        choices=("oldest_first", "newest_first"),
    )
    smooth: Param[bool, bool] = _setting(
        "look", True, "False takes the nearest pixel, for pixel art."
    )
    trail: Param[Trail | None, Trail | None] = Param(
        None, type=Trail, description="A streak behind each particle."
    )
    glow: Param[Glow | None, Glow | None] = _setting(
        "look", None, "A halo under each one.", type=Glow
    )
    pivot: Param[Vec2, _Pair] = _late(
        "look",
        (0.5, 0.5),
        "The point of the image that is on the particle; (0, 0) is its top left corner.",
        min=-64,
        max=64,
        constant=True,
    )
    ribbon: Param[Ribbon | None, Ribbon | None] = _late(
        "look", None, "A strip through the particles.", type=Ribbon
    )
    erosion: Param[Erosion | None, Erosion | None] = _late(
        "inputs", None, "Dissolves the sprite.", type=Erosion
    )
    target: Param[Any, Any] = _setting(
        "scene", None, "Drawn on this instead of the world's.", type=object
    )

    on_finished: Param[Any, Callable[[Any], object] | None] = _callback(
        "schedule", "on_finished", "Called with the emitter each time that it finishes."
    )
    on_contact: Param[Any, Callable[[Events], object] | None] = _callback(
        "structure", "on_contact", "Called after a step with its contacts, as `Events`."
    )
    on_death: Param[Any, Callable[[Events], object] | None] = _callback(
        "structure", "on_death", "Called after a step with its deaths, as `Events`."
    )

    @derived("on_contact", "on_death", "along_normal", "inherit_color")
    def _switches(self) -> str:
        """The options that are on, as structure, so that those that are off cost nothing."""
        names = ("on_contact", "on_death", "along_normal", "inherit_color")
        return " ".join(name for name in names if self._values[name] not in (None, False))

    def _set(self, name: str, value: Any) -> None:
        before = self._values.get(name)
        super()._set(name, value)
        if name == "along_normal":
            follow_normal(self.params, bool(before), self.along_normal)

    def _as_packed(self, name: str) -> Any:
        if name != "behaviors":
            return self._values[name]
        if (state := vars(self)).get("_acting") is None:
            former: Merged = state.get("_merged", {})
            state["_acting"], state["_merged"] = merge(self._values[name], former)
        return state["_acting"]

    def _changed(self, name: str) -> None:
        if name == "behaviors":
            vars(self)["_acting"] = None
        super()._changed(name)

    def _clone(self, memo: dict[int, Any]) -> Self:
        twin = super()._clone(memo)
        if vars(self).get("_merged"):  # the copy has colliders of its own to merge
            twin._forget("behaviors")
        return twin

    def _validate(self) -> None:
        values = self._values
        for behavior in values["behaviors"]:
            if isinstance(behavior, Particle):
                kind = type(behavior).__name__
                raise TypeError(f"{kind} is a kind, not a behaviour: write Emitter({kind}, ...)")
        if values["shape"] is not None and isinstance(values["shape"], shapes.Targets):
            raise TypeError(
                "an emitter's shape cannot be a Targets or a list: give it one shape, "
                "or call emit(n, at=points)"
            )
        if values["rate"].__class__ is not float:
            self._validate_timing("rate", values["rate"], "; use per_pixel")
        if values["path"] is not None:
            self._validate_timing("a path's progress", values["path"].progress)
        if values_of(values["params"])["lifetime"] is None and self._pack().follows_life:
            owner, name = next(life_curves(self))
            if name == "_image_frame" or (isinstance(owner, Particle) and name == "image"):
                raise ValueError('with lifetime=None a Flipbook needs play="loop" or "once"')
            raise ValueError(
                f"with lifetime=None there is no life for the curve in {name} to span: "
                "give it seconds=, as in Curve(1, 0, seconds=2)"
            )

    def _validate_timing(self, name: str, timed: Any, hint: str = "") -> None:
        for value in values_within(timed):
            if isinstance(value, Curve) and value.speed:
                raise ValueError(f"{name} cannot follow speed{hint}")
            if isinstance(value, Curve) and not value.seconds and self.duration is None:
                raise ValueError(f"a curve in {name} needs a duration to span, or its own seconds=")


OWN_PARAMS = {name: param for name, param in params_of(Settings).items() if name != "params"}
"""The parameters that every emitter has, whatever its kind."""


def acting_behaviors(settings: Settings) -> tuple[Behavior, ...]:
    """The behaviours as kernels run them, where many colliders act as one."""
    acting: tuple[Behavior, ...] = settings._as_packed("behaviors")
    return acting


def targets_in(settings: Settings) -> list[shapes.Targets]:
    """Those that its kind and behaviours hold in parameters."""
    owners = (settings.params, *acting_behaviors(settings))
    return [each for owner in owners for each in walk(owner) if isinstance(each, shapes.Targets)]


def look_of(settings: Settings, step: float) -> Look:
    """How an emitter's particles are drawn, in a world whose steps last so many seconds."""
    values = values_of(settings)
    kind, trail, glow = values["params"], values["trail"], values["glow"]
    image, ribbon, erosion = kind._sprite, values["ribbon"], values["erosion"]
    sprite, eroding = (image, None) if erosion is None else erosion._look(image)
    return Look(
        sprite,
        values_of(kind)["blend"],
        values["smooth"],
        values["order"] == "newest_first",
        trail and trail._look(step),
        glow and glow._look(image),
        values["pivot"],
        ribbon and ribbon._look(step),
        eroding,
        (ribbon is None or ribbon.sprites) and (trail is None or bool(values_of(trail)["head"])),
    )
