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
    Glow,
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
    blink = Choice(
        *(Curve(0.15, 1, 0.8, 0.15, seconds=s, repeat=True, ease="smooth") for s in (1.1, 1.7, 2.6))
    )
    flies = Emitter(
        name="fireflies", rate=12, shape=Rect(-220, -120, 440, 240), prewarm=3, speed=Range(10, 40),
        drag=1, lifetime=Range(3, 6), size=Range(5, 11), color=Range("#a5e022", "#ffd52e"),
        alpha=blink * Curve({0: 0, 0.15: 1, 0.8: 1, 1: 0}), glow=Glow(7, 0.6),
        trail=Trail(0.7, width=0.45, alpha=0.4), behaviors=[Turbulence(55, scale=45, speed=0.8)],
    )
    distant = flies.copy()
    distant.name, distant.rate, distant.size, distant.trail = "distant", 18, Range(2, 4), None
    return Effect(distant, flies)


def bubbles() -> Effect:
    """Bubbles that wobble up from the point, and pop."""
    spray = Emitter(
        name="spray", shape=Circle((0, 0), 11), emit_from="edge", along_normal=True,
        speed=Range(40, 110), drag=7, lifetime=Range(0.15, 0.3), size=Curve(4, 0), color="#6ec3f0",
    )
    large = Emitter(
        name="bubbles", rate=11, shape=Line((-24, 0), (24, 0)), angle=Range(-135, -45),
        speed=Range(30, 100), gravity=(0, Range(-150, -90)), drag=1.5, lifetime=Range(2, 3.4),
        image="bubble", size=(12 + Range(0, 7) * Range(1, 7)) * Curve({0: 0, 0.1: 0.8, 0.97: 1, 1: 1.2}),
        color=Choice("#5ab9f0", "#78d2eb", "#96aaff", weights=(3, 3, 1)),
        behaviors=[Turbulence(50, scale=60), SubEmitter(spray, count=9)],
    )
    fizz = Emitter(
        name="fizz", rate=30, shape=large.shape, angle=Range(-130, -50), speed=Range(10, 60),
        gravity=(0, Range(-150, -70)), drag=2, lifetime=Range(1.5, 3.5), image="bubble",
        size=Range(3, 8), color="#6ec3f0", alpha=Curve(1, 1, 0), behaviors=[Turbulence(70, scale=30)],
    )
    return Effect(fizz, large)


def flock() -> Effect:
    """Swallows that gather, split and wheel about the point until they are removed."""
    wings = Choice(*(Curve(1, 0.45, 1, seconds=s, repeat=True) for s in (0.24, 0.29, 0.35, 0.43)))
    birds = Emitter(
        name="flock", burst=170, shape=Circle((0, 0), 140), speed=110, lifetime=None, image="bird",
        size=Range(12, 17), height=wings * 19, color=Range("#3c5a96", "#8cb4e6"),
        behaviors=[
            Flock(42, separation=1.2, cohesion=0.6, speed=Range(105, 135)),
            Attractor((0, 0), 150, relative=True), Turbulence(70, scale=160), AlignToVelocity(),
        ],
    )
    return Effect(birds)
