"""Weather, which fills 640x360 px about the point, and dust."""

from motes import (
    Choice,
    Curve,
    Effect,
    Emitter,
    Line,
    Range,
    Rect,
    SubEmitter,
    Turbulence,
)

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def rain() -> Effect:
    """Slanting rain over 640x360 px, which splashes and ripples along the bottom."""
    water = Range("#6f93c4", "#a9c6ec")
    ripples = Emitter(
        name="ripples", lifetime=Range(0.35, 0.6), image="ring", size=Curve(4, 42, ease="out"),
        height=Curve(1, 11, ease="out"), color=water, alpha=Curve(1, 0),
    )
    splashes = Emitter(
        name="splashes", angle=Range(-140, -40), speed=Range(50, 150), gravity=(0, 750),
        lifetime=Range(0.18, 0.32), size=Range(2, 3.8), color=water, alpha=Curve(1, 1, 0),
    )
    drops = Emitter(
        name="rain", rate=150, shape=Line((-320, -200), (390, -200)), angle=100, speed=800,
        lifetime=Range(0.39, 0.475), image="spark", size=Range(30, 52), height=Range(3, 4.5),
        rotation=100, color=water, alpha=Range(0.5, 0.95),
        behaviors=[SubEmitter(ripples, chance=0.6), SubEmitter(splashes, count=4)],
    )
    distant = Emitter(
        name="distant", rate=420, shape=drops.shape, angle=100, speed=Range(480, 600), lifetime=0.55,
        image="spark", size=Range(14, 28), height=2.2, rotation=100, color=water,
        alpha=Range(0.2, 0.5) * Curve({0.8: 1, 1: 0}),
    )
    mist = Emitter(
        name="mist", rate=9, shape=Line((-300, 125), (340, 125)), angle=180, speed=Range(10, 30),
        lifetime=2.5, image="smoke", size=Range(180, 260), height=80, color=water,
        alpha=Curve(0, 0.1, 0),
    )
    return Effect(distant, mist, drops)


def snow() -> Effect:
    """Snow drifting down over 640x360 px, in three depths. It is already falling as it starts."""

    def fall(name: str, image: str, rate: float, speed: float, size: Range, alpha: float) -> Emitter:
        return Emitter(
            name=name, rate=rate, shape=Rect(-360, -230, 690, 330), prewarm=3, angle=80, speed=speed,
            drag=1, gravity=(speed * 0.2, speed * Range(0.8, 1.2)), lifetime=Range(2.5, 4),
            image=image, size=size, rotation=Range(0, 60), spin=Range(-50, 50),
            color=Range("#9fbfe8", "#e4f0ff"), alpha=Curve({0: 0, 0.2: alpha, 0.8: alpha, 1: 0}),
            behaviors=[Turbulence(speed * 0.5, scale=110)],
        )

    return Effect(
        fall("distant", "dot", 150, 24, Range(2, 4.5), 0.7),
        fall("snow", "dot", 55, 42, Range(5, 9), 1),
        fall("near", "flake", 9, 62, Range(11, 21), 1),
    )


def dust() -> Effect:
    """The puff of a heavy landing: clouds roll out along the ground, and grit flies up."""
    clouds = Emitter(
        name="dust", burst=44, shape=Line((-14, -6), (14, -6)),
        angle=Choice(Range(-16, 0), Range(180, 196)), speed=Range(30, 480), drag=4.6,
        gravity=(0, Range(-75, -10)), lifetime=Range(0.7, 1.4), image="puff",
        size=Range(0.55, 1.15) * Curve({0: 12, 0.2: 42, 1: 66}), rotation=Range(-30, 30),
        spin=Range(-50, 50), color=Range("#b0946e", "#e0cba8"), alpha=Curve({0.1: 0.9, 0.5: 0.45, 1: 0}),
    )
    haze = Emitter(
        name="haze", burst=12, position=(0, -12), angle=Range(-175, -5), speed=Range(40, 190), drag=3.5,
        lifetime=Range(1, 1.7), image="smoke", size=Curve(30, 110, ease="out_cubic"),
        rotation=Range(0, 360), spin=Range(-25, 25), color="#c4ab86", alpha=Curve(0.3, 0),
    )
    grit = Emitter(
        name="grit", burst=26, angle=Range(-155, -25), speed=Range(150, 340), gravity=(0, 900),
        lifetime=Range(0.3, 0.5), image="square", size=Range(1.5, 4) * Curve({0.7: 1, 1: 0}),
        spin=Range(-500, 500), color=Range("#6e573c", "#b0946e"),
    )
    return Effect(haze, clouds, grit)
