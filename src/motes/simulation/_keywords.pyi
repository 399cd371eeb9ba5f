# Written by tools/make_stubs.py: edit what it reads, and run it again.

from collections.abc import Callable, Iterable
from typing import Any, Literal

from motes.images import SpriteSource
from motes.params import ColorValue, NumberValue, VectorValue
from motes.particles import (
    Behavior,
    Burst,
    EmitterPath,
    Erosion,
    Events,
    Flipbook,
    Glow,
    Particle,
    Ribbon,
    StandardParticle,
    Trail,
)
from motes.vector import _Pair

class TypedEmitter:
    """The built-in keywords and attributes of `Emitter`."""

    name: str
    path: EmitterPath | None
    shape: Any
    emit_from: Literal["area", "edge"]
    along_normal: bool
    space: Literal["world", "local"]
    inherit_velocity: NumberValue
    inherit_color: bool
    rate: NumberValue
    per_pixel: float
    burst: NumberValue
    bursts: Iterable[Burst]
    delay: NumberValue
    duration: NumberValue | None
    loop: bool
    limit: int | None
    minimum: int
    prewarm: float
    autostart: bool
    capacity: int
    overflow: Literal["drop", "replace"]
    visible: bool
    layer: int
    order: Literal["oldest_first", "newest_first"]
    smooth: bool
    trail: Trail | None
    glow: Glow | None
    pivot: _Pair
    ribbon: Ribbon | None
    erosion: Erosion | None
    target: Any
    on_finished: Callable[[Any], object] | None
    on_contact: Callable[[Events], object] | None
    on_death: Callable[[Events], object] | None
    lifetime: NumberValue | None
    image: SpriteSource | Flipbook
    size: NumberValue | None
    height: NumberValue | None
    color: ColorValue
    alpha: NumberValue
    blend: str
    frame: NumberValue | None
    angle: NumberValue
    speed: NumberValue
    gravity: VectorValue
    drag: NumberValue
    rotation: NumberValue
    spin: NumberValue

    def __init__(
        self,
        kind: type[Particle] = StandardParticle,
        *,
        behaviors: Iterable[Behavior] = ...,
        name: str = ...,
        position: _Pair = ...,
        heading: float = ...,
        path: EmitterPath | None = ...,
        shape: Any = ...,
        emit_from: Literal["area", "edge"] = ...,
        along_normal: bool = ...,
        space: Literal["world", "local"] = ...,
        inherit_velocity: NumberValue = ...,
        inherit_color: bool = ...,
        rate: NumberValue = ...,
        per_pixel: float = ...,
        burst: NumberValue = ...,
        bursts: Iterable[Burst] = ...,
        delay: NumberValue = ...,
        duration: NumberValue | None = ...,
        loop: bool = ...,
        limit: int | None = ...,
        minimum: int = ...,
        prewarm: float = ...,
        autostart: bool = ...,
        capacity: int = ...,
        overflow: Literal["drop", "replace"] = ...,
        visible: bool = ...,
        layer: int = ...,
        order: Literal["oldest_first", "newest_first"] = ...,
        smooth: bool = ...,
        trail: Trail | None = ...,
        glow: Glow | None = ...,
        pivot: _Pair = ...,
        ribbon: Ribbon | None = ...,
        erosion: Erosion | None = ...,
        target: Any = ...,
        on_finished: Callable[[Any], object] | None = ...,
        on_contact: Callable[[Events], object] | None = ...,
        on_death: Callable[[Events], object] | None = ...,
        lifetime: NumberValue | None = ...,
        image: SpriteSource | Flipbook = ...,
        size: NumberValue | None = ...,
        height: NumberValue | None = ...,
        color: ColorValue = ...,
        alpha: NumberValue = ...,
        blend: str = ...,
        frame: NumberValue | None = ...,
        angle: NumberValue = ...,
        speed: NumberValue = ...,
        gravity: VectorValue = ...,
        drag: NumberValue = ...,
        rotation: NumberValue = ...,
        spin: NumberValue = ...,
        **params: Any,
    ) -> None: ...
