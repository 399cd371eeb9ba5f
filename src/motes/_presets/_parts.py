"""Emitters that many recipes use. Those of one form are traced and compiled only once."""

from typing import Any

from motes import AlignToVelocity, Curve, Emitter, Erosion, Glow, Range, Stretch, SubEmitter

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def cel(name: str, image: str, color: Any, size: Any, cut: float = 0.03, **more: Any) -> Emitter:
    """A flat, hard-edged shape that wears away. A higher `cut` is a band within a lower one."""
    wear = crisp(Curve({0: cut, 0.2: cut, 1: 1}))
    look = {"burst": 1, "space": "local", "erosion": wear, **more}
    return Emitter(name=name, image=image, color=color, size=size, **look)


def grow(start: float, end: float) -> Curve:
    """Fast, and then slow."""
    return Curve(start, end, ease="out_cubic")


def flare(name: str, image: str, color: str, size: Any, alpha: float = 1, **more: Any) -> Emitter:
    """One sprite that comes at once and fades."""
    fading = Curve({0: alpha / 2, 0.15: alpha, 1: 0})
    look = {"burst": 1, "space": "local", "alpha": fading, **more}
    return Emitter(name=name, image=image, color=color, size=size, **look)


def needles(name: str, color: Any, size: float, height: float, **more: Any) -> Emitter:
    """Streaks that point the way they fly, and thin to nothing."""
    look = {"image": "needle", "behaviors": [AlignToVelocity()], **more}
    return Emitter(
        name=name, color=color, size=Range(0.6, 1.2) * Curve({0: size / 2, 0.2: size, 1: size / 4}),
        height=Curve(height, 0, ease="in"), **look,
    )


def glints(name: str, color: Any, size: float, **more: Any) -> Emitter:
    """Stars that twinkle twice."""
    twinkle = Curve({0: 0, 0.12: size, 0.4: size * 0.45, 0.6: size * 0.8, 1: 0})
    return Emitter(name=name, image="glint", color=color, size=Range(0.4, 1.1) * twinkle, **more)


def spray(name: str, color: Any, size: float, **more: Any) -> Emitter:
    """Drops that fall, and are longer the faster they go."""
    return Emitter(
        name=name, image="drop", color=color, size=Range(0.35, 1.1) * Curve({0.6: size, 1: 0}),
        gravity=(0, 1000), behaviors=[Stretch(0.0018)], **more,
    )


def steady(name: str, image: str, color: str, size: Any, alpha: float = 1, **more: Any) -> Emitter:
    """A sprite that stays on the emitter until it stops. Each fades in as the last fades out."""
    look = {"burst": 1, "rate": 4, "lifetime": 0.5, "alpha": Curve(0, alpha, 0), **more}
    return Emitter(name=name, space="local", image=image, color=color, size=size, **look)


def circle(color: str, size: float, seconds: float) -> Emitter:
    """A magic circle that opens on the ground."""
    opening = Curve({0: 0.1, 0.2: 0.94, 1: 1}, ease="out_cubic")
    return Emitter(
        name="circle", burst=1, space="local", lifetime=seconds, image="sigil", color=color,
        size=size * opening, height=size * 0.3 * opening, alpha=Curve({0.6: 1, 1: 0}),
        glow=Glow(1.5, 0.25),
    )


def crisp(cut: Any) -> Erosion:
    """Makes a soft image solid where its opacity is above `cut`, and clear elsewhere."""
    return Erosion(cut, softness=0.05, noise=0, solid=True)


def star(name: str, color: str, size: float, **more: Any) -> Emitter:
    """One star that pops, turns upright and shrinks away."""
    return Emitter(
        name=name, burst=1, image="glint", color=color, rotation=grow(-45, 0),
        size=Curve({0: size / 5, 0.2: size, 1: 0}, ease="out"), **more,
    )


def banded(edge: Emitter, middle: Emitter, core: Emitter, **launch: Any) -> list[Emitter]:
    """Three cels as one shape, which points the way that `middle` is launched."""
    for band in (edge, core):
        band.burst, band.inherit_velocity, band.behaviors = 0, 1, [AlignToVelocity()]
    for name, value in launch.items():
        setattr(middle, name, value)
    middle.behaviors = [AlignToVelocity(), *(SubEmitter(band, on="birth") for band in (edge, core))]
    return [edge, middle, core]
