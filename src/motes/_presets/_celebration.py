"""Fireworks and confetti."""

from motes import Choice, Curve, Effect, Emitter, Glow, Range, Trail


def fireworks() -> Effect:
    """A rocket rises to the point, and bursts into trails that crackle as they fade."""
    rocket = Emitter(
        name="rocket",
        position=(0, 250),
        burst=1,
        angle=-90,
        speed=900,
        gravity=(0, 1600),
        lifetime=0.5,
        size=7,
        color="#ffd9a0",
        trail=Trail(0.15),
    )
    stars = Emitter(
        name="fireworks",
        delay=0.5,
        burst=220,
        speed=Range(60, 380),
        drag=2.2,
        gravity=(0, 70),
        lifetime=Range(1.2, 1.9),
        size=6,
        color=Choice("#ff5a7a", "#ffc45a"),
        alpha=Curve(1, 1, 0),
        blend="add",
        trail=Trail(0.35),
        glow=Glow(),
    )
    return Effect(rocket, stars)
