"""The two built-in kinds of particle."""

from __future__ import annotations

import math
from typing import Any

from motes.color import Color
from motes.images import Sprite, SpriteSource, check_blend
from motes.params import (
    BUILT_IN_GROUPS,
    ColorValue,
    NumberValue,
    Param,
    Range,
    VectorValue,
    assign,
    built_in,
    changes,
    check_value,
    derived,
    params_of,
    refined,
    traits_of,
    values_of,
    with_traits,
)
from motes.particles._behavior import Behavior
from motes.particles._columns import BASICS
from motes.particles._looks import Flipbook, as_image, sprite_of
from motes.particles._mote import Mote, state_of, without_fields
from motes.particles._starts import GivenParam, given_params
from motes.particles._state import drag_integrals
from motes.vector import Vec2

EMITTER_NAMES = frozenset(
    {"kind", "position", "rate", "burst", "shape", "capacity", "behaviors", "target"}
    | {"emit", "particles", "teleport", "hits", "params"}
)
"""The names that a kind cannot declare. Against any other, the kind's declaration wins."""

_EXTRAS = ("height", "frame")
"""Built-in parameters that a kind may take over for a meaning of its own."""

_ALONG_THE_NORMAL = float("0")
"""A default `angle`. It is an object of its own, so that a 0 that was given can be told from it."""


@built_in(group="Kinds")
class Particle(Behavior):
    """The base kind: a life and a look, but no motion.

    In a subclass, `size = 4` changes a default, and `wobble = Param(40)` adds a parameter.
    """

    _is_family = True

    lifetime: Param[float, NumberValue | None] = Param(
        1, min=0, unit="s", optional=True, at_birth=True, description="None lives for ever."
    )
    image: Param[Sprite | Flipbook, SpriteSource | Flipbook] = with_traits(
        Param(
            "dot",
            type=Sprite,
            description="A built-in sprite's name, a path, an image, a list of them, "
            "or a Flipbook.",
        ),
        convert=as_image,
        affects="look",
        nests=True,
    )
    size: Param[float, NumberValue | None] = Param(
        None, min=0, unit="px", description="The width; None takes the image's."
    )
    height: Param[float, NumberValue | None] = Param(
        None, min=0, unit="px", description="None keeps the image's proportions."
    )
    color: Param[Color, ColorValue] = Param((255, 255, 255), description="Multiplies the image.")
    alpha: Param[float, NumberValue] = with_traits(
        Param(1, min=0, max=1, description="The opacity."),
        hint="alpha goes from 0 to 1, not to 255: divide by 255",
    )
    blend: Param[str, str] = with_traits(
        Param("alpha", description="alpha, add, multiply, screen, or OpenGL factors as SRC/DST."),
        convert=check_blend,
        affects="look",
    )
    frame: Param[float, NumberValue | None] = Param(
        None, description="Which of the image's frames shows; None leaves it to the image."
    )

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in sorted(EMITTER_NAMES & {*cls._params, *cls._fields}):
            raise TypeError(
                f"{cls.__name__} cannot declare {name!r}, which every Emitter has; "
                "give it another name"
            )
        for name in sorted({"position", "rate", "burst", "capacity", "behaviors"} & {*vars(cls)}):
            if not hasattr(vars(cls)[name], "__get__"):  # it would look like a default, and not be
                raise TypeError(
                    f"{name} belongs to the emitter, not to the kind: "
                    f"write Emitter({cls.__name__}, {name}=...)"
                )

    @classmethod
    def _declaration(
        cls, name: str, attribute: Any, inherited: Param[Any, Any] | None
    ) -> Param[Any, Any] | None:
        param = super()._declaration(name, attribute, inherited)
        redeclared = param is attribute and inherited is not None and traits_of(param).owner is None
        if (
            redeclared
            and inherited
            and traits_of(inherited).owner in BUILT_IN_GROUPS
            and name not in _EXTRAS
        ):
            try:
                check_value(inherited, attribute.default)
            except TypeError:
                if (
                    traits_of(inherited).owner is not Particle
                ):  # a meaning of its own; see `_motion`
                    return param
            return refined(inherited, attribute)  # the engine still reads it as its own
        return param

    @property
    def _sprite(self) -> Sprite:
        return sprite_of(self._values["image"])

    def _built_in(self, name: str) -> Any:
        param = self._params.get(name)
        return (
            self._values[name]
            if param is not None and traits_of(param).owner in BUILT_IN_GROUPS
            else None
        )

    @derived("image")
    def _image_size(self) -> float:
        return float(self._sprite.natural_width)

    @derived("image")
    def _image_frame(self) -> Any:
        image = self._values["image"]
        if len(self._sprite.frames) == 1:
            return None
        if not isinstance(image, Flipbook):
            image = Flipbook(image, play="random")
        return image._frame_value()

    @derived("image", "size", "height", "color", "alpha", "frame", "rotation", numbers=False)
    def _curves(self) -> str:
        """The fields that a curve rewrites at every step, separated by spaces."""
        names = ("size", "height", "color", "alpha", "frame", "rotation")
        return " ".join(name for name in names if changes(self._start_of(name)))

    def _built_in_drag(self) -> float | None:
        """The rate at which the kind itself slows a particle, if it does."""
        return None

    def _start_of(self, name: str) -> Any:
        """What a built-in field is set to, or None to leave it alone."""
        value = self._built_in(name)
        if value is not None:
            return value
        if name == "size":
            return self._image_size
        return self._image_frame if name == "frame" else math.inf if name == "lifetime" else None


@built_in(group="Kinds")
class StandardParticle(Particle):
    """The default kind: launched, pulled by gravity, slowed by drag, and spinning.

    Its motion is exact for constant acceleration and drag, at any step length.
    """

    angle: Param[float, NumberValue] = Param(
        Range(0, 360), unit="deg", at_birth=True, description="The direction of launch."
    )
    speed: Param[float, NumberValue] = with_traits(
        Param(0, unit="px/s", at_birth=True, description="The speed of launch."),
        hint="to change speed as particles age, add the SpeedOverLife behaviour",
    )
    gravity: Param[Vec2, VectorValue] = Param((0, 0), unit="px/s^2", description="Acceleration.")
    drag: Param[float, NumberValue] = Param(
        0, min=0, unit="1/s", description="Velocity decays as exp(-drag * time)."
    )
    rotation: Param[float, NumberValue] = Param(0, unit="deg", description="The sprite's angle.")
    spin: Param[float, NumberValue] = Param(0, unit="deg/s", description="How fast it turns.")

    def _motion(self, name: str) -> Any:
        """A parameter above, or its default where a subclass has given the name another type."""
        value = self._built_in(name)
        return params_of(StandardParticle)[name].default if value is None else value

    def _built_in_drag(self) -> float:
        rate: float = self._motion("drag")
        return rate

    def spawn(self, p: Mote) -> None:
        p = without_fields(p)  # a subclass may have taken these names for its own fields
        angle = self._built_in("angle")
        angle = state_of(p).draw(0) * 360 if angle is None else angle
        p.velocity += Vec2.from_angle(angle + p.heading, self._motion("speed"))

    def update(self, p: Mote, dt: float) -> None:
        p = without_fields(p)
        state_of(p).coast(self._motion("gravity"), *drag_integrals(self._built_in_drag(), dt))
        p.rotation += self._motion("spin") * dt


def curved_names(kind: Particle) -> list[str]:
    """The built-in values that a curve rewrites at every step."""
    return kind._curves.split()


def start_of(kind: Particle, name: str) -> Any:
    """What a built-in value is set to, which for a parameter of None may follow from the image."""
    return kind._start_of(name)


def params_to_give(kind: type[Particle]) -> dict[str, GivenParam]:
    """The parameters that `emit` takes, other than those that merely start a built-in value."""
    params = {
        name: param
        for name, param in params_of(kind).items()
        if name not in (*BASICS, "color") and traits_of(param).owner is not Particle
    }
    return given_params(params, of_kind=True)


def launches_by_angle(kind: Particle) -> bool:
    """Whether it has an `angle`, and has not given that a meaning of its own."""
    return kind._built_in("angle") is not None


def launches_by_speed(kind: Particle) -> bool:
    """Likewise for `speed`."""
    return kind._built_in("speed") is not None


def default_angle(kind: type[Particle], along_normal: object) -> Any:
    """The `angle` that an emitter has unless it is given one; None if the kind has no angle."""
    param = params_of(kind).get("angle")
    if along_normal and param is params_of(StandardParticle)["angle"]:
        return _ALONG_THE_NORMAL
    return None if param is None else param.default


def follow_normal(kind: Particle, before: bool, along_normal: bool) -> None:
    """Change an `angle` that was never given, as `along_normal` changes its default."""
    old, new = default_angle(type(kind), before), default_angle(type(kind), along_normal)
    if old is not new and values_of(kind)["angle"] is old:
        assign(kind, "angle", new)
