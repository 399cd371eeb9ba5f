"""`Emitter`'s built-in keywords and attributes, spelt out for type checkers and editors.

Nothing here runs. A test keeps it in step with the declarations.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Literal

from motes.images import SpriteSource
from motes.params import ColorValue, NumberValue, VectorValue
from motes.particles import (
    Behavior,
    Burst,
    Events,
    Flipbook,
    Glow,
    Particle,
    StandardParticle,
    Trail,
)
from motes.vector import _Pair

class TypedEmitter:
    rate: NumberValue
    burst: NumberValue
    shape: Any
    capacity: int
    target: Any
    name: str
    emit_from: Literal["area", "edge"]
    along_normal: bool
    space: Literal["world", "local"]
    inherit_velocity: NumberValue
    inherit_color: bool
    per_pixel: float
    bursts: Iterable[Burst]
    delay: NumberValue
    duration: NumberValue | None
    loop: bool
    limit: int | None
    minimum: int
    prewarm: float
    autostart: bool
    overflow: Literal["drop", "replace"]
    visible: bool
    layer: int
    order: Literal["oldest_first", "newest_first"]
    smooth: bool
    trail: Trail | None
    glow: Glow | None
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
        position: _Pair = ...,
        rate: NumberValue = ...,
        burst: NumberValue = ...,
        shape: Any = ...,
        capacity: int = ...,
        behaviors: Iterable[Behavior] = ...,
        target: Any = ...,
        name: str = ...,
        heading: float = ...,
        emit_from: Literal["area", "edge"] = ...,
        along_normal: bool = ...,
        space: Literal["world", "local"] = ...,
        inherit_velocity: NumberValue = ...,
        inherit_color: bool = ...,
        per_pixel: float = ...,
        bursts: Iterable[Burst] = ...,
        delay: NumberValue = ...,
        duration: NumberValue | None = ...,
        loop: bool = ...,
        limit: int | None = ...,
        minimum: int = ...,
        prewarm: float = ...,
        autostart: bool = ...,
        overflow: Literal["drop", "replace"] = ...,
        visible: bool = ...,
        layer: int = ...,
        order: Literal["oldest_first", "newest_first"] = ...,
        smooth: bool = ...,
        trail: Trail | None = ...,
        glow: Glow | None = ...,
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
