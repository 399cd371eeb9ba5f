"""Weather, which fills 640x360 px about the point, and dust."""

from typing import Any

from motes import (
    AlignToVelocity,
    Choice,
    Curve,
    Effect,
    Emitter,
    Line,
    Range,
    Rect,
    Stretch,
    SubEmitter,
    Turbulence,
)

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def rain() -> Effect:
    """Slanting rain over 640x360 px, which splashes and ripples along the bottom."""
    water, cloud = Range("#3764b4", "#b4d2fa"), Line((-320, -200), (390, -200))
    ripples = Emitter(
        name="ripples", lifetime=Range(0.35, 0.6), image="ring", size=Curve(4, 44, ease="out"),
        height=Curve(1, 12, ease="out"), color=water, alpha=Curve(1, 0),
    )
    splashes = Emitter(
        name="splashes", angle=Range(-135, -45), speed=Range(80, 190), gravity=(0, 900),
        lifetime=Range(0.18, 0.32), image="snowball", size=Range(2.5, 4), color="#d2e6ff",
        alpha=Curve(1, 1, 0),
        behaviors=[Stretch(0.012)],
    )
    drops = Emitter(
        name="rain", rate=180, shape=cloud, angle=100, speed=800, lifetime=Range(0.39, 0.475),
        image="raindrop", size=Range(36, 64), height=Range(2.8, 4), color="#d2e6ff",
        alpha=Range(0.65, 1),
        behaviors=[
            AlignToVelocity(), SubEmitter(ripples, chance=0.6), SubEmitter(splashes, count=5),
        ],
    )
    distant = Emitter(
        name="distant", rate=560, shape=cloud, angle=100, speed=Range(520, 600), lifetime=0.56,
        image="spark", size=Range(20, 38), height=2.4, color=Range("#2d55a0", "#648cd2"),
        alpha=Range(0.45, 0.85) * Curve({0.85: 1, 1: 0}), behaviors=[AlignToVelocity()],
    )
    mist = Emitter(
        name="mist", rate=14, shape=Line((-300, 128), (340, 128)), angle=180, speed=Range(10, 30),
        lifetime=2.5, image="smoke", size=Range(200, 300), height=Range(70, 120), color=water,
        alpha=Curve(0, 0.055, 0),
    )
    return Effect(distant, mist, drops)


def snow() -> Effect:
    """Snow drifting down over 640x360 px, at three depths."""

    def fall(name: str, rate: float, speed: float, image: str, size: Range, color: str) -> Emitter:
        return Emitter(
            name=name, rate=rate, burst=rate, shape=Rect(-360, -240, 690, 380), angle=80,
            speed=speed, drag=1, gravity=(speed * 0.2, speed * Range(0.8, 1.2)),
            lifetime=Range(2.5, 4), image=image, size=size, rotation=Range(0, 60),
            spin=Range(-50, 50), color=Range(color, "#f4f9ff"),
            alpha=Curve({0: 0, 0.2: 1, 0.8: 1, 1: 0}),
            behaviors=[Turbulence(speed * 0.5, scale=110)],
        )

    return Effect(
        fall("distant", 170, 24, "snowball", Range(2.2, 4), "#b4c8f0"),
        fall("snow", 65, 42, "snowball", Range(5, 8.5), "#f0f6ff"),
        fall("near", 9, 62, "crystal", Range(13, 23), "#f0f6ff"),
    )


def dust() -> Effect:
    """The puff of a heavy landing: the air is pressed in, clouds roll out, and grit flies up."""
    peak, outward = 0.05, Choice(Range(-20, 0), Range(180, 200))
    haze = Emitter(
        name="haze", burst=26, delay=peak, position=(0, -10), angle=outward, speed=Range(40, 620),
        drag=4.6, gravity=(0, Range(-110, -20)), lifetime=Range(1, 1.8), image="smoke",
        size=Curve({0: 24, 0.15: 64, 1: 90}), rotation=Range(0, 360), spin=Range(-45, 45),
        color="#c4ab86", alpha=Curve({0: 0, 0.1: 0.4, 0.5: 0.16, 1: 0}),
    )
    clouds = Emitter(
        name="dust", burst=40, delay=peak, shape=Line((-14, -6), (14, -6)), angle=outward,
        speed=Range(120, 820), drag=7, gravity=(0, Range(-160, -20)), lifetime=Range(0.55, 1.1),
        image="puff", size=Range(0.5, 1.15) * Curve({0: 20, 0.14: 48, 1: 58}),
        rotation=Range(-30, 30), spin=Range(-60, 60), color=Range("#c8a878", "#f5e1be"),
        alpha=Curve({0.15: 1, 0.6: 0.3, 1: 0}),
    )
    grit = Emitter(
        name="grit", burst=30, delay=peak, angle=Range(-145, -35), speed=Range(300, 500),
        gravity=(0, 1300), lifetime=Range(0.35, 0.6), image="rock",
        size=Range(4, 12) * Curve({0.7: 1, 1: 0}), spin=Range(-500, 500),
        color=Range("#a5855f", "#dcc39b"),
    )
    width = Curve({0: 130, 0.2: 44, 1: 340}, ease=["in", "out"])
    ring = Emitter(
        name="ring", burst=1, lifetime=0.24, image="ring", size=width, height=width * 0.22,
        color="#f0d7aa", alpha=Curve({0.3: 1, 1: 0}, ease="out"),
    )
    return Effect(haze, grit, clouds, ring)


def leaves() -> Effect:
    """Autumn leaves that tumble and swing down the wind over 640x360 px, at two depths."""

    def beat(a: float, b: float, *periods: float) -> Choice:
        return Choice(*(Curve(a, b, a, seconds=s, repeat=True, ease="smooth") for s in periods))

    def fall(name: str, rate: float, size: float, *colors: str) -> Emitter:
        grown = Curve({0: 0, 0.06: size, 0.92: size, 1: 0})
        return Emitter(
            name=name, rate=rate, burst=rate, shape=Rect(-480, -280, 720, 380), angle=45,
            speed=size * 2.5, drag=1.5, gravity=(beat(-size * 3, size * 9, 1.7, 2.6), size * 3),
            lifetime=Range(3.5, 5), image="leaf", size=Range(0.8, 1.2) * grown,
            height=beat(1, 0.25, 0.8, 1.3) * grown, rotation=Range(0, 360), spin=Range(-130, 130),
            color=Choice(*colors), behaviors=[Turbulence(size * 2.5, scale=120)],
        )

    return Effect(
        fall("distant", 26, 18, "#b4501e", "#c88228", "#96321e", "#8c822d"),
        fall("leaves", 14, 34, "#f57319", "#ffbe28", "#dc3723", "#c8be32"),
    )


def fog() -> Effect:
    """Banks of fog that roll slowly along 640 px of ground, 100 px below the point."""

    def bank(name: str, rate: float, y: float, speed: float, height: float, **look: Any) -> Emitter:
        return Emitter(
            name=name, rate=rate, burst=rate * 2, shape=Rect(-340 - 2 * speed, y - 14, 680, 28),
            angle=0, speed=Range(speed * 0.5, speed), lifetime=Range(4, 5.5),
            size=Range(0.7, 1.2) * Curve(240, 320), height=Range(height * 0.6, height), **look,
        )

    def swell(alpha: float) -> Curve:
        return Curve({0: 0, 0.3: alpha, 1: 0}, ease="smooth")

    return Effect(
        bank("distant", 4, 10, 10, 240, image="smoke", color="#d2def5", alpha=swell(0.26)),
        bank("shade", 4, 84, 16, 120, image="smoke", color="#6e7da5", alpha=swell(0.5)),
        bank("fog", 6, 52, 22, 150, image="smoke", color="#e6eeff", alpha=swell(0.46)),
        bank("wisps", 3, 56, 42, 95, image="wisp", color="#f0f5ff", alpha=swell(0.32)),
    )
