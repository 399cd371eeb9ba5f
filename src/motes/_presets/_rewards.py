"""Good things that happen to a character."""

from typing import Any

from motes import (
    AlignToVelocity,
    Arc,
    Burst,
    Curve,
    Effect,
    Emitter,
    Fan,
    Glow,
    Normal,
    Range,
    Rect,
)
from motes._presets._parts import cel, circle, crisp, flare, glints, grow, needles, star

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def pickup() -> Effect:
    """A coin is taken: a ring snaps shut, a star pops, and glints float up."""
    peak = 0.08
    pop: dict[str, Any] = {"delay": peak - 0.02, "lifetime": 0.34}
    return Effect(
        flare("light", "glow", "#ffa014", grow(60, 170), 0.7, lifetime=0.45),
        cel("intake", "wave", "#ffc828", Curve(90, 16, ease="in"), 0.6, lifetime=peak + 0.02),
        cel("ring", "wave", "#ffaa14", grow(20, 92), 0.6, delay=peak, lifetime=0.26),
        needles("rays", "#ffd23c", 34, 6, burst=8, delay=peak, angle=22.5, speed=800, drag=9,
                lifetime=0.32, behaviors=[Fan(spacing=45, count=8), AlignToVelocity()]),
        glints("pickup", Range("#ff960f", "#ffeb78"), 24, burst=12, delay=peak,
               speed=Range(110, 340), drag=6, gravity=(0, -260), lifetime=Range(0.45, 0.85)),
        star("edge", "#f5820a", 150, **pop), star("star", "#ffd732", 118, **pop),
        star("core", "#ffffff", 76, **pop),
    )


def heal() -> Effect:
    """A circle opens under a character's feet, at the point, and green light and crosses rise."""
    rise: dict[str, Any] = {"angle": -90, "drag": 1, "delay": 0.2}
    crosses = Emitter(
        name="heal", burst=2, bursts=[Burst(1, 0.07, every=0.07, times=7)],
        shape=Rect(-48, -70, 96, 60), speed=Range(60, 130), gravity=(0, -70),
        lifetime=Range(0.6, 0.9), image="plus",
        size=Range(0.5, 1.1) * Curve({0: 0, 0.12: 32, 0.25: 24, 0.7: 22, 1: 0}),
        color=Range("#3cf064", "#beff96"), glow=Glow(2.2, 0.2), **rise,
    )

    def rings(name: str, color: str, cut: float) -> Emitter:
        return cel(name, "wave", color, grow(150, 100), cut, height=grow(46, 32), lifetime=0.65,
                   speed=260, bursts=[Burst(1, 0.22)], **rise)

    return Effect(
        circle("#0ab43c", 170, 1.3),
        flare("column", "shaft", "#009632", grow(136, 124), 1, delay=0.18, lifetime=1.1,
              height=grow(40, 200), pivot=(0.5, 0.9)),
        flare("light", "shaft", "#d2dc96", grow(95, 70), 0.5, delay=0.18, lifetime=0.7,
              height=grow(40, 170), pivot=(0.5, 0.92), blend="add"),
        rings("edge", "#0aaa37", 0.25), rings("rings", "#d2ffaa", 0.52),
        needles("rays", Range("#1ec85a", "#dcffbe"), 40, 3,
                bursts=[Burst(1, every=0.033, times=18)], shape=Rect(-55, -30, 110, 30),
                speed=Range(160, 320), lifetime=Range(0.3, 0.6), **rise),
        glints("motes", Range("#50f078", "#faffb4"), 16, bursts=[Burst(1, every=0.035, times=20)],
               shape=Rect(-62, -90, 124, 90), speed=Range(30, 100), lifetime=Range(0.5, 0.8),
               **rise),
        crosses,
    )


def level_up() -> Effect:
    """Light gathers at a character's feet, then a golden pillar shoots up, with chevrons."""
    peak = 0.3
    rise: dict[str, Any] = {"angle": -90, "delay": peak}

    def pillar(name: str, color: str, width: float, seconds: float, blend: str) -> Emitter:
        return flare(
            name, "shaft", color, grow(width, width * 0.6), 1, delay=peak, lifetime=seconds,
            height=grow(250, 335), pivot=(0.5, 0.95), blend=blend,
        )

    def ripple(name: str, color: str, cut: float) -> Emitter:
        return cel(
            name, "wave", color, grow(60, 330), cut, delay=peak, lifetime=0.6, height=grow(16, 84),
        )

    chevrons = Emitter(
        name="chevrons", space="local", position=(0, -30),
        bursts=[Burst(1, 0.08, every=0.17, times=3)], speed=300, drag=1.2, gravity=(0, -100),
        lifetime=0.95, image="chevron", color="#ffbe28", glow=Glow(2, 0.2),
        size=Curve({0: 20, 0.12: 76, 0.3: 62, 0.8: 56, 1: 0}), **rise,
    )
    return Effect(
        circle("#ff9b0a", 200, 1.6),
        needles("drawn", Range("#ffa014", "#ffe164"), 44, 5, burst=18,
                shape=Arc((0, -6), 130, -180, 180), along_normal=True, angle=Range(-4, 4),
                speed=Range(-430, -320), lifetime=Range(0.24, peak)),
        ripple("edge", "#f5780a", 0.3), ripple("ripple", "#ffeb8c", 0.52),
        pillar("pillar", "#ff8c0a", 170, 1.2, "alpha"), pillar("light", "#ffdc78", 120, 0.9, "add"),
        needles("rays", Range("#ff960f", "#fff5be"), 90, 5, burst=10,
                bursts=[Burst(1, every=0.033, times=18)], shape=Rect(-70, -50, 140, 30),
                speed=Range(350, 800), drag=2, lifetime=Range(0.3, 0.55), **rise),
        glints("level_up", Range("#ff960f", "#fff096"), 28, burst=44, delay=peak, position=(0, -20),
               angle=Range(-128, -52), speed=Range(300, 1000), drag=3.5, gravity=(0, 220),
               lifetime=Range(0.8, 1.6)),
        chevrons,
        Emitter(name="flash", burst=1, space="local", lifetime=peak + 0.16, image="star",
                color="#fffae1", size=Curve({0: 0, 0.55: 90, 0.68: 440, 1: 260}),
                height=Curve({0: 0, 0.55: 90, 0.68: 260, 1: 0})),
    )


def teleport() -> Effect:
    """Rings close on a character whose feet are at the point. A beam hides it at 0.4 s."""
    peak = 0.4

    def column(name: str, color: str, cut: float, width: float) -> Emitter:
        return cel(
            name, "shaft", color,
            Curve({0: 4, 0.14: 8, 0.24: width, 0.5: width * 0.8, 0.72: 8, 1: 0}), delay=peak - 0.11,
            lifetime=0.45, height=Curve({0: 120, 0.24: 300, 1: 340}), pivot=(0.5, 0.95),
            erosion=crisp(cut), gravity=(0, Curve({0.6: 0, 1: -30000})),
        )

    def ripple(name: str, color: str, cut: float) -> Emitter:
        return cel(
            name, "wave", color, grow(50, 250), cut, delay=peak, lifetime=0.5, height=grow(14, 66),
        )

    bits = Emitter(
        name="teleport", burst=40, delay=peak - 0.04, shape=Rect(-28, -130, 56, 125),
        angle=Normal(-90, 30), speed=Range(20, 190), drag=3, gravity=(0, -200),
        lifetime=Range(0.45, 1), image="square", size=Range(3, 9) * Curve(1, 0.8, 0),
        color=Range("#a03cff", "#6ef0ff"), glow=Glow(3, 0.3),
    )
    return Effect(
        circle("#963cff", 160, 1.1),
        flare("light", "shaft", "#8232ff", grow(130, 90), 0.8, delay=0.15, lifetime=0.85,
              height=grow(30, 230), pivot=(0.5, 0.92)),
        cel("rings", "wave", "#9664ff", grow(170, 80), 0.35,
            height=grow(48, 24), lifetime=0.32, angle=-90, speed=440,
            bursts=[Burst(1, 0.08, every=0.08, times=2)]),
        needles("rays", Range("#8c3cff", "#8cf0ff"), 55, 3.5,
                bursts=[Burst(1, every=0.02, times=27)], angle=-90, shape=Rect(-55, -30, 110, 30),
                speed=Range(250, 600), lifetime=Range(0.2, 0.4)),
        ripple("swell", "#7828f0", 0.3), ripple("ripple", "#b4f5ff", 0.55),
        bits,  # behind the beam, which leaves them as it thins
        column("edge", "#7828f0", 0.08, 124), column("beam", "#50d2ff", 0.22, 104),
        column("core", "#ffffff", 0.4, 80),
    )
