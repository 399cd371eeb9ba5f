"""Blows and shots."""

from motes import Arc, Curve, Effect, Emitter, Glow, Range
from motes._presets._parts import banded, cel, crisp, flare, grow, needles, spray, star

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def hit() -> Effect:
    """A blow lands: a white flash, a jagged star that splinters, a ring and sparks."""
    peak = 0.035

    def band(name: str, color: str, size: float, seconds: float) -> Emitter:
        return cel(name, "burst", color, grow(size * 0.7, size), lifetime=seconds)

    stars = banded(
        band("edge", "#eb3214", 215, 0.23), band("hit", "#ffb91e", 172, 0.22),
        band("core", "#ffffff", 125, 0.2), delay=peak, speed=1,  # a new way round each time
    )
    return Effect(
        flare("light", "glow", "#ff7814", grow(140, 260), 0.7, lifetime=0.3),
        cel("ring", "wave", "#ffaa28", grow(70, 190), 0.7, delay=peak + 0.02, lifetime=0.24),
        needles("lines", Range("#ffbe28", "#ffe678"), 75, 6, burst=7, delay=peak,
                speed=Range(800, 1300), drag=10, lifetime=Range(0.14, 0.24)),
        needles("sparks", Range("#ff500f", "#ffbe28"), 20, 6, burst=16, delay=peak,
                speed=Range(300, 750), drag=6, gravity=(0, 500), lifetime=Range(0.3, 0.55)),
        *stars, cel("flash", "dot", "#ffffff", grow(62, 40), lifetime=0.06),
    )


def slash() -> Effect:
    """A blade glints, then sweeps down through +x in an arc 120 px from the point."""
    start = 0.08

    def band(name: str, color: str, cut: float, size: float = 250) -> Emitter:
        return cel(
            name, "crescent", color, grow(size * 0.88, size), delay=start, lifetime=0.34,
            rotation=grow(-130, 8), erosion=crisp(Curve({0: 0.5 + cut / 2, 0.17: cut, 1: 1})),
        )

    return Effect(
        flare("light", "crescent", "#1e50ff", grow(222, 252), delay=start, lifetime=0.3,
              rotation=grow(-130, 8), glow=Glow(1.3, 0.9, outline=True)),
        band("echo", "#2864ff", 0.5, 168), band("edge", "#1e46e6", 0.03),
        band("slash", "#32c8ff", 0.17), band("core", "#ffffff", 0.42),
        needles("sparks", Range("#1e64ff", "#8ce6ff"), 34, 5.5, burst=20, delay=start + 0.07,
                shape=Arc((0, 0), 112, -55, 115), along_normal=True, angle=Range(35, 85),
                speed=Range(200, 600), drag=7, lifetime=Range(0.22, 0.48)),
        star("glint", "#dcfaff", 80, position=(5, -100), lifetime=0.13),
    )


def muzzle_flash() -> Effect:
    """A shot along +x from a muzzle at the point: flame, sparks and a curl of smoke."""
    peak = 0.033

    def band(name: str, color: str, cut: float) -> Emitter:
        return cel(name, "blast", color, grow(110, 190), cut, lifetime=0.13, pivot=(0.03, 0.5))

    smoke = Emitter(
        name="smoke", burst=14, delay=0.07, position=(16, 0), angle=Range(-16, 16),
        speed=Range(20, 640), drag=7, gravity=(0, -130), lifetime=Range(0.35, 0.65), image="smoke",
        size=Curve(22, 66, ease="out"), rotation=Range(0, 360), spin=Range(-90, 90),
        color="#8c8791", alpha=Curve({0: 0, 0.15: 0.4, 1: 0}),
    )
    return Effect(
        smoke,
        flare("light", "glow", "#ff821e", grow(160, 230), 0.7, position=(40, 0), delay=peak,
              lifetime=0.14),
        cel("ring", "wave", "#ffaa50", grow(16, 36), 0.35, height=grow(30, 105), delay=0.06,
            lifetime=0.22, position=(30, 0), angle=0, speed=420, drag=8),
        needles("sparks", Range("#ff6414", "#ffd23c"), 30, 4.5, burst=10, angle=Range(-20, 20),
                delay=peak, speed=Range(600, 1500), drag=8, lifetime=Range(0.12, 0.3)),
        *banded(band("edge", "#f04b0f", 0.04), band("muzzle_flash", "#ffbe28", 0.22),
                band("core", "#ffffff", 0.45), angle=Range(-4, 4), speed=1, delay=peak),
        star("primer", "#ffd23c", 80, space="local", lifetime=0.06, glow=Glow(1, 0.4)),
    )


def blood() -> Effect:
    """A wound: a splat that tears apart, and drops thrown along +x."""
    peak = 0.033

    def splat(name: str, color: str, cut: float) -> Emitter:
        return cel(name, "splat", color, grow(80, 190), cut, lifetime=0.45, drag=3,
                   gravity=(0, 90), pivot=(0.35, 0.5))

    mist = Emitter(
        name="mist", burst=7, delay=peak, angle=Range(-50, 30), speed=Range(40, 420), drag=7,
        gravity=(0, 90), lifetime=Range(0.35, 0.65), image="smoke", size=Curve(25, 85, ease="out"),
        rotation=Range(0, 360), spin=Range(-90, 90), color="#a00a19",
        alpha=Curve({0: 0, 0.15: 0.22, 1: 0}),
    )
    return Effect(
        mist,
        spray("specks", Range("#be0f23", "#e6192d"), 8, burst=26, delay=0.05, angle=Range(-120, 70),
              speed=Range(120, 520), drag=2.5, lifetime=Range(0.35, 0.8)),
        spray("blood", Range("#c80f23", "#ff2837"), 15, burst=20, delay=0.05, angle=Range(-65, 12),
              speed=Range(180, 620), drag=2.5, lifetime=Range(0.4, 0.8)),
        *banded(splat("shade", "#8c051e", 0.03), splat("splat", "#cd0f28", 0.2),
                splat("shine", "#ff3741", 0.62), angle=Range(-45, -5), speed=110, delay=peak),
        cel("flash", "burst", "#ffe6e1", Curve({0: 44, 0.3: 26, 0.5: 100, 1: 110}), lifetime=0.11,
            rotation=Range(0, 360)),
    )
