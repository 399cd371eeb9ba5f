"""What flies up when something lands."""

from motes import Arc, Bounce, Burst, Choice, Curve, Effect, Emitter, Glow, Line, Normal, Range
from motes._presets._parts import cel, crisp, flare, glints, grow, needles, spray

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def splash() -> Effect:
    """Something falls into water, whose surface is at the point: a crown, drops and ripples."""

    def sheet(name: str, color: str, cut: float) -> Emitter:
        return cel(name, "crown", color, grow(90, 220), cut, delay=0.05, lifetime=0.62,
                   height=Curve({0: 10, 0.55: 150, 1: 120}, ease="out"), pivot=(0.5, 0.93),
                   erosion=crisp(Curve({0: cut, 0.45: cut, 1: 0.9})))

    def ripples(name: str, color: str, cut: float) -> Emitter:
        return cel(name, "wave", color, grow(30, 260), cut, lifetime=0.85, height=grow(12, 60),
                   bursts=[Burst(1, 0.22), Burst(1, 0.5)])

    return Effect(
        ripples("swell", "#1e6edc", 0.22), ripples("ripples", "#d2f5ff", 0.52),
        spray("splash", Range("#1e82f0", "#96e6ff"), 13, burst=26, delay=0.09,
              angle=Range(-112, -68), speed=Range(420, 680), drag=0.6,
              lifetime=Range(0.6, 0.85)),
        spray("spray", Range("#1e82f0", "#c8f5ff"), 8, burst=30, delay=0.04,
              angle=Range(-145, -35), speed=Range(200, 380),
              drag=0.6, lifetime=Range(0.3, 0.5)),
        sheet("deep", "#1464d7", 0.04), sheet("water", "#46b9fa", 0.18),
        sheet("shine", "#f0fcff", 0.58),
        cel("foam", "cloud", Range("#bee6ff", "#ffffff"), Range(0.5, 1.1) * grow(14, 38), burst=14,
            delay=0.07, position=(0, 4), angle=Choice(Range(-10, 4), Range(176, 190)),
            speed=Range(10, 330), drag=6, lifetime=Range(0.45, 0.8), rotation=Range(-40, 40)),
    )


def debris() -> Effect:
    """Rock bursts from the ground at the point, bounces, and lies a moment in the dust."""
    peak, ground = 0.05, Line((-2000, 8), (2000, 8))

    def rocks(name: str, count: int, size: Range, spread: float) -> Emitter:
        return Emitter(
            name=name, burst=count, delay=peak, shape=Line((-26, -8), (26, -8)),
            angle=Normal(-90, spread), speed=Range(380, 760), gravity=(0, 1500), drag=0.6,
            lifetime=Range(1.2, 1.7), image="rock", size=size * Curve({0.85: 1, 1: 0}),
            rotation=Range(0, 360), spin=Range(-700, 700) * Curve({0.4: 1, 0.7: 0}),
            color=Range("#a0968c", "#e1d2be"),
            behaviors=[Bounce(ground, 0.35, 0.6, radius=size.lo / 3, relative=True)],
        )

    dust = Emitter(
        name="dust", burst=16, delay=peak, angle=Range(-180, 0), speed=Range(80, 420), drag=5,
        gravity=(0, -30), lifetime=Range(0.7, 1.4), image="smoke", size=Curve(30, 100, ease="out"),
        rotation=Range(0, 360), spin=Range(-45, 45), color="#b4a087",
        alpha=Curve({0: 0, 0.1: 0.4, 1: 0}), position=(0, -16),
    )
    clouds = cel(
        "clouds", "cloud", Range("#b9a082", "#ebdabe"), Range(0.5, 1.1) * grow(24, 66), burst=16,
        delay=peak, position=(0, -8), angle=Choice(Range(-25, 0), Range(180, 205)),
        speed=Range(60, 520), drag=5, lifetime=Range(0.4, 0.8), rotation=Range(-40, 40),
    )
    return Effect(
        dust,
        needles("spikes", Range("#8c785f", "#dcc8aa"), 120, 10, burst=12, delay=peak - 0.02,
                position=(0, -20), angle=Range(-140, -40), speed=Range(400, 1000), drag=9,
                lifetime=Range(0.15, 0.28)),
        clouds,
        rocks("grit", 30, Range(5, 12), 26), rocks("debris", 12, Range(18, 42), 18),
        cel("crack", "burst", "#fff0d2", grow(60, 170), lifetime=0.14, height=grow(20, 90)),
    )


def shockwave() -> Effect:
    """Energy gathers at the point for 0.25 s, and bursts in a ring 420 px across."""
    peak = 0.25

    def ring(name: str, color: str, cut: float) -> Emitter:
        return cel(name, "wave", color, grow(50, 440), cut, delay=peak, lifetime=0.55)

    return Effect(
        flare("light", "glow", "#5a46ff", grow(200, 380), 0.9, delay=peak, lifetime=0.25),
        flare("wake", "wave", "#5a46ff", grow(40, 380), 0.8, delay=peak, lifetime=0.55),
        Emitter(name="intake", burst=1, lifetime=peak, image="wave", color="#5050ff",
                size=Curve(250, 10, ease="in"), alpha=Curve(0, 1)),
        needles("drawn", Range("#5a50ff", "#8ce1ff"), 60, 6, burst=16,
                shape=Arc((0, 0), 115, 0, 360), along_normal=True, angle=Range(-4, 4),
                speed=Range(-480, -340), lifetime=Range(0.2, peak)),
        cel("echo", "wave", "#6e5aff", grow(30, 290), 0.6, delay=peak + 0.08, lifetime=0.55,
            rotation=90),
        ring("edge", "#4632e6", 0.3), ring("shockwave", "#46b4ff", 0.48),
        ring("core", "#ffffff", 0.66),
        needles("lines", Range("#5a50ff", "#b4f0ff"), 80, 6, burst=22, delay=peak,
                speed=Range(700, 1500), drag=6, lifetime=Range(0.25, 0.5)),
        glints("motes", Range("#6e5aff", "#8ce1ff"), 28, burst=26, delay=peak,
               speed=Range(300, 950), drag=5, lifetime=Range(0.45, 0.85)),
        Emitter(name="heart", burst=1, lifetime=peak + 0.12, image="star", color="#f0faff",
                size=Curve({0: 0, 0.5: 110, 0.64: 50, 0.75: 440, 1: 0}), glow=Glow(1.3, 0.35)),
    )
