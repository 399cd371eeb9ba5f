"""Fireworks and confetti."""

from typing import Any

from motes import (
    Burst,
    Choice,
    Curve,
    Effect,
    Emitter,
    Glow,
    Gradient,
    Normal,
    Range,
    SubEmitter,
    Trail,
    Turbulence,
)
from motes._presets._parts import cel, crisp

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def fireworks() -> Effect:
    """A rocket bursts at the point, and two smaller ones beside it; the trails end in crackle."""
    sphere = 1 - Range(0, 1) * Range(0, 0.9)  # seen flat, a shell is densest at its rim
    gold = Gradient("#fff0b4", "#ffaa1e", "#f0500a")
    glitter = Emitter(
        name="glitter", speed=Range(0, 22), gravity=(0, 45), lifetime=Range(0.3, 1),
        size=Range(2.5, 5.5), color=gold, alpha=Curve(1, 0.4, 1, 0.3, 1, 0),
    )
    crackle = Emitter(
        name="crackle", speed=Range(15, 90), drag=4, gravity=(0, 50), lifetime=Range(0.2, 0.7),
        image="glint", size=Curve({0: 6, 0.6: 8, 0.75: Range(14, 28), 1: 0}),
        color=Range("#fff0aa", "#ff5a0a"), glow=Glow(1.5, 0.12),
    )
    heat = Emitter(  # flies with each star, and makes it white-hot
        name="heat", inherit_velocity=1, drag=2, gravity=(0, 60), lifetime=1.4, size=Curve(4, 5, 4),
        color="#ffeedd", alpha=Curve(0.15, 1, 0.9, 0), blend="add", trail=Trail(0.35, 3, 0.5),
    )
    stars = Emitter(
        name="fireworks", speed=380 * sphere, drag=2, gravity=(0, 60), lifetime=Range(1.4, 2.1),
        size=Curve(7, 9, 6.5), alpha=Curve({0.8: 1, 1: 0.8}), inherit_color=True,
        trail=Trail(0.8, 6, width=1, end_width=0.1, end_alpha=0.65), glow=Glow(3, 0.08),
        behaviors=[
            SubEmitter(heat, on="birth"), SubEmitter(glitter, on="life", rate=Curve(0, 5, 12)),
            SubEmitter(crackle, count=4, chance=0.6),
        ],
    )
    small = stars.copy()
    small.name, small.speed, small.behaviors = "small", 200 * sphere, stars.behaviors
    heart = Emitter(
        name="heart", speed=170 * sphere, drag=2.4, gravity=(0, 50), lifetime=Range(1.2, 1.8),
        size=Curve(5, 5, 4, 0), color=gold, trail=Trail(0.6, 4, width=0.7),
    )
    flash = Emitter(
        name="flash", lifetime=1.3, image="glow", size=Curve(260, 520, ease="out_cubic"),
        alpha=Curve({0: 1, 0.15: 0.25, 1: 0}), inherit_color=True,
    )

    def rocket(name: str, at: float, angle: float, shell: Emitter, colors: Choice) -> Emitter:
        count = 190 if shell is stars else 70
        return Emitter(
            name=name, position=(0, 240), bursts=[Burst(1, at)], angle=angle, speed=880,
            gravity=(0, 1600), lifetime=0.5, size=11, color=colors,
            trail=Trail(0.2, end_alpha=0.8), glow=Glow(3, 0.3),
            behaviors=[
                SubEmitter(flash), SubEmitter(shell, count=count),
                SubEmitter(heart, count=count // 3), SubEmitter(glitter, on="life", rate=240),
            ],
        )

    return Effect(
        flash, stars, small, heart, heat, glitter, crackle,
        rocket("rocket", 0, -90, stars, Choice("#f50f50", "#2846ff", "#9b1efa")),
        rocket("left", 0.45, -115, small, Choice("#00a53c", "#00a05a", "#2da500")),
        rocket("right", 0.8, -65, small, Choice("#f5460a", "#f05f00", "#eb230f")),
    )


def confetti() -> Effect:
    """A party popper squeezes and pops: paper and streamers shoot up, then flutter down."""
    peak = 0.07

    def beat(a: float, b: float, *periods: float) -> Choice:
        return Choice(*(Curve(a, b, a, seconds=s, repeat=True, ease="smooth") for s in periods))

    colors = Choice("#ff4d6d", "#ffc233", "#2fd180", "#2aa9ff", "#a866ff", "#ff8ad4")
    paper = Emitter(
        name="confetti", burst=220, delay=peak, angle=Normal(-90, 21), speed=Range(300, 1250),
        drag=Range(3.6, 5), gravity=(beat(-260, 260, 0.7, 0.9, 1.3), 330), lifetime=Range(1.8, 3.4),
        image="square", size=Range(7, 11), height=beat(7, 1, 0.22, 0.29, 0.37, 0.5),
        rotation=Range(0, 360), spin=Range(-400, 400), color=colors, alpha=Curve({0.85: 1, 1: 0}),
        behaviors=[Turbulence(110, scale=45, speed=1.5)],
    )
    streamers = Emitter(
        name="streamers", burst=12, delay=peak, angle=Range(-125, -55), speed=Range(600, 1100),
        drag=3.6, gravity=(beat(-2300, 2300, 0.25, 0.3, 0.36), 380), lifetime=Range(1.6, 3),
        image="disc", size=3, color=colors, alpha=Curve({0.8: 1, 1: 0}),
        trail=Trail(0.53, 32, end_width=0.6, end_alpha=0.8),
    )
    intake = Emitter(
        name="intake", burst=1, lifetime=peak, image="ring", size=Curve(110, 20),
        color="#ff4d6d",
    )

    def pop(name: str, color: str, size: float, **more: Any) -> Emitter:
        swelling = Curve({0: 0.25, 0.26: 0.14, 0.36: 0.9, 1: 1.15}, ease="out")
        return cel(name, "burst", color, size * swelling, lifetime=0.24,
                   erosion=crisp(Curve({0.4: 0.03, 1: 1})), **more)

    return Effect(
        streamers, paper, intake,
        pop("pop", "#ffa51e", 180, glow=Glow(1.5, 0.5), alpha=Curve({0.5: 1, 1: 0})),
        pop("core", "#ffffff", 125),
    )
