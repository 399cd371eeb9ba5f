"""Spells and powers that last."""

from typing import Any

from motes import Choice, Circle, Curve, Effect, Emitter, Line, Range, Ribbon, Strand, SubEmitter
from motes._presets._parts import cel, crisp, grow, needles, steady

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def shield() -> Effect:
    """A bubble of hexagons, 170 px across, that shimmers about whatever it follows."""
    return Effect(
        steady("halo", "ring", "#1450ff", 204, 0.7),
        steady("tint", "disc", "#0a37d2", 168, 0.16),
        steady("shield", "dome", "#0a46eb", 176, rate=8),
        steady("light", "dome", "#50c8ff", 176, 0.35, blend="add"),
        steady("pulse", "ring", "#46d2ff", grow(30, 196), 0.35, rate=0.8, lifetime=0.9),
        steady("cells", "cells", "#78ebff", 176, lifetime=0.7, rotation=Choice(*range(0, 360, 60))),
        steady("gleam", "crescent", "#50d2ff", 178, 0.7, rate=1.6, lifetime=0.9, spin=280,
               rotation=Choice(*range(0, 360, 60)), blend="add"),
        steady("rim", "wave", "#a0f0ff", 185, erosion=crisp(0.76)),
    )


def fireball() -> Effect:
    """A ball of fire that heads along +x. Its tail streams behind it, at rest or on the move."""

    def flames(name: str, color: str, cut: float, seconds: float, **more: Any) -> Emitter:
        look = {"burst": 0, "space": "world", "inherit_velocity": 1, **more}
        return cel(name, "tongue", color, grow(84, 78), cut, lifetime=seconds, drag=1.5,
                   pivot=(0.72, 0.5), **look)

    def head(name: str, color: str, size: float) -> Emitter:
        return cel(
            name, "tongue", color, grow(size * 1.1, size), height=grow(size * 0.6, size * 0.57),
            rate=20, lifetime=0.3, pivot=(0.7, 0.5),
        )

    orange, yellow = flames("orange", "#ff820f", 0.22, 0.4), flames("yellow", "#ffd732", 0.42, 0.27)
    red = flames(
        "fireball", "#dc2814", 0.04, 0.52, rate=48, shape=Circle((0, 0), 11), angle=Range(173, 187),
        speed=Range(260, 600), inherit_velocity=0.55,
        behaviors=[SubEmitter(orange, on="birth"), SubEmitter(yellow, on="birth")],
    )
    smoke = Emitter(
        name="smoke", rate=22, position=(-70, 0), angle=Range(168, 192),
        speed=Range(180, 300), drag=2, gravity=(0, -70), lifetime=Range(0.4, 0.7), image="smoke",
        size=Curve(36, 72, ease="out"), rotation=Range(0, 360), spin=Range(-90, 90),
        color="#5f4646", alpha=Curve(0, 0.35, 0),
    )
    return Effect(
        steady("light", "glow", "#ff6414", 210, 0.6, position=(-20, 0)),
        smoke,
        needles("embers", Range("#ff5a0f", "#ffd23c"), 14, 4, rate=36, angle=Range(145, 215),
                speed=Range(220, 520), drag=2, lifetime=Range(0.3, 0.6)),
        head("rim", "#dc2814", 118),
        red, orange,
        head("shell", "#ff820f", 104),
        yellow,
        head("head", "#ffd732", 86), head("core", "#ffffff", 60),
    )


def dash() -> Effect:
    """Speed lines and dust behind a character, 70 px tall, that rushes along +x."""
    back: dict[str, Any] = {"angle": 180, "drag": 3}
    puffs = cel(
        "dust", "cloud", Range("#c8d2e6", "#ffffff"), Range(0.5, 1.1) * grow(20, 62), burst=4,
        rate=20, space="world", per_pixel=0.02, position=(-8, 32), angle=Range(180, 198),
        speed=Range(200, 480), drag=3, lifetime=Range(0.35, 0.6), rotation=Range(-30, 30),
    )
    return Effect(
        needles("wake", Range("#1450ff", "#2878ff"), 190, 60, image="spark", rate=26,
                shape=Line((-50, -10), (-50, 10)), speed=Range(250, 420),
                lifetime=Range(0.25, 0.35), alpha=0.45, behaviors=[], **back),
        cel("rings", "wave", "#1e69ff", grow(22, 40), 0.4, height=grow(70, 125), burst=1,
            space="world", rate=4, speed=380, lifetime=0.42, **back),
        puffs,
        needles("dash", Range("#1450f0", "#32b4ff"), 130, 7, burst=5, rate=44, per_pixel=0.03,
                shape=Line((-35, -34), (-35, 30)), speed=Range(350, 750), lifetime=Range(0.2, 0.38),
                behaviors=[], **back),
        needles("streaks", Range("#c8f0ff", "#ffffff"), 100, 4, burst=3, rate=30,
                shape=Line((-25, -30), (-25, 26)), speed=Range(400, 800),
                lifetime=Range(0.15, 0.28), behaviors=[], **back),
    )


def lightning() -> Effect:
    """A forked bolt that crackles from the point to another, 320 px along +x."""
    end, flicker = (320, 0), 0.08

    def strip(name: str, image: str, color: str, width: float, *acts: Any, **more: Any) -> Emitter:
        return Emitter(
            name=name, space="local", lifetime=flicker, image=image, color=color, behaviors=acts,
            size=Range(0.7, 1.2) * Curve(width, width * 0.55), ribbon=Ribbon(points=24), **more,
        )

    def forks(name: str, size: float, rotation: Any, **more: Any) -> Emitter:
        return Emitter(
            name=name, space="local", lifetime=flicker, image="fork",
            color=Range("#553cf5", "#a0a0ff"), size=Range(size / 2, size), rotation=rotation,
            pivot=(0.04, 0.5), erosion=crisp(Curve(0.03, 0.3)), **more,
        )

    core = strip("core", "disc", "#ffffff", 5.5)
    halo = strip("halo", "dot", "#3719f0", 52, alpha=0.5)
    branches = forks("branches", 125, Range(-70, 70))
    bolt = strip(
        "lightning", "dot", "#5f46ff", 22, Strand(end, 24, 30), SubEmitter(core, on="birth"),
        SubEmitter(halo, on="birth"), SubEmitter(branches, on="birth", chance=0.16), burst=24,
        minimum=24,
    )
    flares = Emitter(
        name="flares", space="local", burst=2, minimum=2, lifetime=flicker, image="star",
        color="#ffffff", size=Range(60, 110), rotation=Range(0, 90), behaviors=[Strand(end, 2)],
    )
    return Effect(
        steady("light", "glow", "#3719f0", 130),
        steady("glare", "glow", "#3719f0", 170, position=end),
        halo,
        strip("stray", "disc", "#6e5aff", 2.5, Strand(end, 24, 42), burst=24, minimum=24),
        branches,
        forks("crackle", 70, Range(0, 360), position=end, rate=40),
        bolt, core,
        needles("sparks", Range("#6450ff", "#dce6ff"), 16, 4, position=end, rate=40,
                speed=Range(150, 420), drag=4, gravity=(0, 500), lifetime=Range(0.15, 0.4)),
        flares,
    )


def beam() -> Effect:
    """A ray of energy from the point to another, 320 px along +x, where it throws off sparks."""
    end = (320, 0)

    def band(name: str, image: str, color: str, width: float, jitter: float = 0) -> Emitter:
        return Emitter(
            name=name, space="local", burst=20, minimum=20, lifetime=0.05, image=image, color=color,
            size=Range(0.8, 1.2) * Curve(width, width * 0.9), ribbon=Ribbon(points=20),
            behaviors=[Strand(end, 20, jitter)],
        )

    def impact(name: str, color: str, size: float) -> Emitter:
        return cel(name, "burst", color, grow(size * 0.6, size), position=end, rate=15,
                   lifetime=0.14, rotation=Range(0, 360))

    return Effect(
        band("halo", "glow", "#ff0f5a", 120),
        steady("light", "glow", "#ff1e64", 210, 0.8, position=end),
        needles("streaks", Range("#f01464", "#ffaac8"), 90, 5, rate=36, space="local", angle=0,
                shape=Line((40, -34), (40, 34)), speed=Range(700, 1000), lifetime=0.26),
        steady("flare", "star", "#f00a55", 190, rate=20, lifetime=0.15),
        impact("edge", "#dc0a50", 170),
        band("outer", "disc", "#dc0a50", 31),
        steady("orb", "dot", "#ff78aa", 84, rate=20, lifetime=0.15),
        impact("impact", "#ff78aa", 130),
        band("beam", "disc", "#ff78aa", 22), band("crackle", "disc", "#ffc8dc", 2, jitter=30),
        steady("muzzle", "star", "#ffffff", 140, rate=20, lifetime=0.15),
        impact("flash", "#ffffff", 92),
        band("core", "disc", "#ffffff", 12),
        needles("sparks", Range("#ff2878", "#ffd2e1"), 30, 5, position=end, rate=70,
                angle=Range(95, 265), speed=Range(400, 800), drag=5, lifetime=Range(0.15, 0.35)),
    )
