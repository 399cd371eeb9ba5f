"""Pixel art, for a screen of about 320x180.

Nothing is scaled, turned or faded, and each emitter has one colour, so every pixel is a whole one
of a few colours. Shapes change by `frame`, and bands of colour are emitters that fly together.
"""

from typing import Any

from motes import (
    Choice,
    Circle,
    Curve,
    Effect,
    Emitter,
    Fan,
    Flipbook,
    Line,
    Range,
    SubEmitter,
    Turbulence,
)

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def pixel_explosion() -> Effect:
    """A blast 64 px across: a flash, a ring, and a ball of fire that burns down to smoke."""

    def band(name: str, color: str, width: float, seconds: float, **more: Any) -> Emitter:
        return Emitter(
            name=name, inherit_velocity=1, drag=7, lifetime=Range(seconds * 0.7, seconds),
            image="pixel_ball", smooth=False, color=color,
            frame=Curve({0: width * 0.6, 0.2: width, 0.55: width * 0.75, 1: 0}), **more,
        )

    white = band("white", "#fff8e0", 11, 0.14, gravity=(-30, -190))
    yellow = band("yellow", "#ffd541", 13, 0.38, gravity=(-20, -160))
    orange = band("orange", "#fa7a0a", 16, 0.52, gravity=(-10, -130))
    smoke = Emitter(
        name="smoke", inherit_velocity=1.15, drag=7, gravity=(0, -130), lifetime=Range(0.6, 1),
        image="pixel_puff", smooth=False, color="#6d6482",
        frame=Curve({0: 3, 0.3: 6, 0.6: 7, 1: 11.9}),
    )
    fire = band(
        "pixel_explosion", "#c42430", 19, 0.62, gravity=(0, -90), burst=20, delay=0.07,
        angle=Range(-20, 20), speed=Choice(Range(115, 165), Range(30, 90), weights=(3, 2)),
        behaviors=[
            Fan(spacing=137.5, count=1000, turn_sprite=False),  # spreads them evenly
            *(SubEmitter(child, on="birth") for child in (smoke, orange, yellow, white)),
        ],
    )
    flash = Emitter(
        name="flash", burst=1, lifetime=0.3, image="pixel_ball", smooth=False, color="#fff8e0",
        frame=Curve(16, 7, 24, 24, 24, 20, 14, 7, ease="step"),
    )
    ring = Emitter(
        name="ring", burst=1, delay=0.07, lifetime=0.26, image=Flipbook("pixel_ring"),
        smooth=False, color="#ffd541",
    )
    sparks = Emitter(
        name="sparks", burst=14, delay=0.07, speed=Range(110, 210), drag=4, gravity=(0, 90),
        lifetime=Range(0.35, 0.8), image="pixel_ball", smooth=False, color="#fa7a0a",
        frame=Curve(3.5, 1),
    )
    return Effect(ring, smoke, sparks, fire, orange, yellow, white, flash)


def pixel_fire() -> Effect:
    """A fire 20 px wide and 32 px tall, in four colours. The point is its base."""

    def band(name: str, color: str, width: float, seconds: float, **more: Any) -> Emitter:
        return Emitter(
            name=name, inherit_velocity=1, gravity=(0, -70), drag=1,
            lifetime=Range(seconds * 0.75, seconds), image="pixel_flame", smooth=False, color=color,
            frame=Curve({0: width * 0.7, 0.2: width, 0.6: width * 0.6, 1: 1}), **more,
        )

    white = band("white", "#fff8e0", 5, 0.24)
    yellow = band("yellow", "#ffd541", 8, 0.42)
    orange = band("orange", "#fa7a0a", 10, 0.62)
    flames = band(
        "pixel_fire", "#c42430", 12, 0.8, rate=28, shape=Line((-5, -4), (5, -4)),
        angle=Range(-100, -80), speed=Range(12, 30),
        behaviors=[SubEmitter(child, on="birth") for child in (orange, yellow, white)],
    )
    embers = Emitter(
        name="embers", rate=6, shape=Circle((0, -12), 7), angle=-90, speed=Range(25, 45),
        lifetime=Range(0.5, 1), image="pixel_ball", smooth=False, color="#fa7a0a",
        frame=Curve(2.4, 1), behaviors=[Turbulence(60, scale=14, speed=2)],
    )
    return Effect(embers, flames, orange, yellow, white)


def pixel_smoke() -> Effect:
    """Shaded puffs that rise 45 px from the point, lean with the wind and break up."""

    def puffs(name: str, color: str, rate: float, seconds: float) -> Emitter:
        return Emitter(
            name=name, rate=rate, shape=Circle((0, 0), 2), angle=Range(-112, -72),
            speed=Range(20, 30), gravity=(5, -8), drag=0.6, lifetime=Range(seconds * 0.7, seconds),
            image="pixel_puff", smooth=False, color=color, order="newest_first",
            frame=Curve({0: 1, 0.55: 7, 1: 11.9}),
        )

    return Effect(puffs("shade", "#6d6482", 6, 2.3), puffs("pixel_smoke", "#b9b4cc", 7, 1.8))


def pixel_sparkle() -> Effect:
    """Stars that twinkle within 20 px of the point, for treasure and power-ups."""

    def stars(name: str, color: str, *frames: int, **more: Any) -> Emitter:
        return Emitter(
            name=name, lifetime=0.64, image="pixel_star", smooth=False, color=color,
            frame=Curve(*frames, ease="step"), **more,
        )

    hearts = stars("hearts", "#fff8e0", 0, 1, 2, 3, 2, 0, 0, 0)
    large = stars(
        "pixel_sparkle", "#ffb01e", 2, 3, 4, 5, 5, 6, 7, 8, burst=1, rate=5,
        shape=Circle((0, 0), 16), behaviors=[SubEmitter(hearts, on="birth")],
    )
    small = stars("small", "#fa7a0a", 1, 1, 2, 3, 2, 1, 2, 1, rate=10, shape=Circle((0, 0), 21))
    return Effect(small, large, hearts)
