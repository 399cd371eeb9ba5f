"""Living things, and bubbles."""

from motes import (
    AlignToVelocity,
    Attractor,
    Choice,
    Circle,
    Curve,
    Effect,
    Emitter,
    Flock,
    Gradient,
    Line,
    Range,
    Rect,
    SubEmitter,
    Trail,
    Turbulence,
)

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def fireflies() -> Effect:
    """Fireflies that wander and blink over 480x280 px."""

    def blink(lit: str) -> Gradient:
        return Gradient(lit + "00", lit, lit, lit + "20", lit, lit, lit + "00", ease="smooth")

    lanterns = Emitter(
        name="lanterns", lifetime=0.12, size=7, alpha=Curve(0.3, 0), blend="add",
        inherit_color=True,
    )
    flies = Emitter(
        name="fireflies", rate=9, burst=12, shape=Rect(-220, -120, 440, 240), speed=Range(10, 40),
        drag=1, lifetime=Range(2.5, 5), image="orb", size=Range(28, 56),
        color=Range(blink("#82d737"), blink("#f5be37")), trail=Trail(1, width=0.25, alpha=0.4),
        behaviors=[Turbulence(70, scale=35, speed=0.8), SubEmitter(lanterns, on="life", rate=60)],
    )
    distant = flies.copy()
    distant.name, distant.rate, distant.size, distant.trail = "distant", 18, Range(9, 19), None
    distant.behaviors = [Turbulence(35, scale=35, speed=0.8)]
    return Effect(distant, flies)


def bubbles() -> Effect:
    """Bubbles that wobble up from the point, jostle and pop."""
    spray = Emitter(
        name="spray", shape=Circle((0, 0), 12), emit_from="edge", along_normal=True,
        speed=Range(50, 130), drag=7, lifetime=Range(0.15, 0.3), image="snowball",
        size=Curve(5, 0), color="#c8ebff",
    )
    large = Emitter(
        name="bubbles", rate=9, shape=Line((-30, 0), (30, 0)), angle=Range(-150, -30),
        speed=Range(40, 120), gravity=(0, Range(-160, -100)), drag=1.5, lifetime=Range(2, 3.4),
        image="soap", color=Choice("#d2ebff", "#d2faff", "#f0d7ff", weights=(3, 3, 1)),
        size=(14 + Range(0, 7) * Range(1, 7)) * Curve({0: 0, 0.15: 0.8, 0.97: 1, 1: 1.2}),
        behaviors=[
            Flock(80, separation=0.16, alignment=0, cohesion=0, speed=None),
            Turbulence(50, scale=60), SubEmitter(spray, count=10),
        ],
    )
    fizz = Emitter(
        name="fizz", rate=30, shape=large.shape, angle=Range(-150, -30), speed=Range(10, 110),
        gravity=(0, Range(-190, -90)), drag=2, lifetime=Range(1.5, 3.5), image="soap",
        size=Range(4, 10), color="#d2ebff", alpha=Curve({0: 0, 0.05: 1, 0.8: 1, 1: 0}),
        behaviors=[Turbulence(70, scale=30)],
    )
    return Effect(fizz, large)


def flock() -> Effect:
    """Swallows that gather, split and wheel about the point until they are removed."""
    wings = Choice(*(Curve(1, 0.5, 1, seconds=s, repeat=True) for s in (0.24, 0.29, 0.35, 0.43)))
    birds = Emitter(
        name="flock", burst=110, shape=Circle((0, 0), 150), along_normal=True,
        angle=Range(30, 110), speed=120, lifetime=None, image="bird", size=Range(15, 21),
        height=wings * 24, alpha=Curve(0, 1, seconds=0.3), color=Range("#3750a5", "#6482dc"),
        behaviors=[
            Flock(52, separation=1, alignment=0.8, cohesion=0.5, limit=6, speed=Range(100, 135)),
            Attractor((0, 0), 150, relative=True), Turbulence(110, scale=60, speed=1),
            AlignToVelocity(),
        ],
    )
    return Effect(birds)
