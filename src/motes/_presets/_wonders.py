"""Magic and the night sky."""

from typing import Any

from motes import (
    AlignToVelocity,
    Choice,
    Curve,
    Effect,
    Emitter,
    Glow,
    Gradient,
    Normal,
    Orbit,
    Polyline,
    Range,
    SubEmitter,
    Trail,
    Turbulence,
    Vec2,
)

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def magic() -> Effect:
    """A spell: comets circle an orb, shedding stars and coloured mist. It suits a moving point."""
    twinkle = Curve({0: 0, 0.1: 1, 0.3: 0.4, 0.5: 0.9, 0.7: 0.3, 0.85: 0.5, 1: 0})
    mist = Emitter(
        name="mist", rate=36, speed=Range(15, 60), drag=1, gravity=(0, -30), lifetime=Range(0.9, 1.6),
        image="wisp", size=Curve(40, 130, ease="out"), rotation=Range(0, 360), spin=Range(40, 120),
        color=Gradient("#46c8ff", "#7850ff", "#d23ce6"), alpha=Curve(0, 0.4, 0.2, 0),
    )
    stars = Emitter(
        name="magic", rate=30, per_pixel=0.25, speed=Range(10, 75), drag=1.2, gravity=(0, -25),
        lifetime=Range(0.7, 1.6), image="star", size=(6 + Range(0, 5) * Range(0, 6)) * twinkle,
        color=Choice("#5ad2ff", "#b482ff", "#ff82e6", "#ffd25a"), glow=Glow(1.6, 0.35),
        behaviors=[Turbulence(60, scale=50)],
    )
    comets = Emitter(
        name="comets", rate=3.5, lifetime=1.5, size=Curve(0, 10, 9, 0), trail=Trail(0.4, 16),
        color=Gradient("#8ce6ff", "#50b4ff", "#c86eff", "#ff64d2"), glow=Glow(5, 0.6),
        behaviors=[
            Orbit(Range(330, 460), radius=Curve(8, Range(55, 95), ease="out")),
            SubEmitter(stars, on="life", rate=14),
        ],
    )
    orb = Emitter(
        name="orb", rate=9, space="local", lifetime=0.6, image="star", size=Curve(40, 105),
        rotation=Range(-10, 10), color="#8cc8ff", alpha=Curve(0, 0.7, 0), blend="add",
        glow=Glow(1.8, 0.4),
    )
    return Effect(mist, comets, stars, orb)


def portal() -> Effect:
    """A ring of energy, 220 px across, that swirls down into darkness."""
    void = Emitter(
        name="void", rate=8, space="local", lifetime=1, image="dot", size=330, color="#12042e",
        alpha=Curve(0, 0.95, 0), glow=None,
    )
    swirl = Emitter(
        name="portal", rate=110, lifetime=Range(1, 1.6), image="wisp", size=Curve(105, 80, 24),
        color=Gradient("#a03cff", "#5a32f0", "#1e96ff"), alpha=Curve({0: 0, 0.15: 0.55, 0.5: 0.3, 1: 0}),
        behaviors=[Orbit(Curve(90, 300), radius=Curve(104, 8, ease="in")), AlignToVelocity()],
    )
    rim = Emitter(
        name="rim", rate=130, lifetime=Range(0.4, 0.8), image="wisp", size=Range(60, 95), height=38,
        color=Range("#3296ff", "#c850ff"), alpha=Curve(0, 0.55, 0), blend="add", glow=Glow(3, 0.1),
        behaviors=[Orbit(Range(120, 220), radius=Normal(100, 3)), AlignToVelocity()],
    )
    streaks = Emitter(
        name="streaks", rate=45, lifetime=Range(1, 1.5), size=Curve(0, 4, 3, 0), trail=Trail(0.25),
        color=Gradient("#c85aff", "#8c96ff", "#a0f0ff"), glow=Glow(4, 0.4),
        behaviors=[Orbit(Curve(60, 420, ease="in"), radius=Curve(Range(115, 165), 4, ease="in"))],
    )
    return Effect(void, swirl, rim, streaks)


def galaxy() -> Effect:
    """A two-armed spiral, 380 px across, that turns slowly until it is removed."""

    def arms(steps: int, turn: float = 0) -> Polyline:
        arm = [Vec2.from_angle(turn - 15 * i, 14 + 3 * i + 0.1 * i * i) for i in range(steps)]
        return Polyline([(round(x), round(y)) for x, y in [*arm[::-1], *(-v for v in arm)]])

    def layer(name: str, count: int, scatter: float, **look: Any) -> Emitter:
        return Emitter(
            name=name, burst=count, lifetime=None, speed=Normal(0, scatter * 40), drag=40,
            prewarm=0.1, rotation=Range(0, 360), behaviors=[Orbit(12)], **look,
        )

    twinkle = Choice(*(Curve(1, 0.3, 1, seconds=s, repeat=True) for s in (0.9, 1.3, 2.1)))
    return Effect(
        layer("halo", 2, 0, size=520, color="#141446", alpha=0.7),
        layer("gas", 170, 7, shape=arms(28), image="smoke", size=Range(40, 80), alpha=0.17,
              color=Range("#2864ff", "#823ce6")),
        layer("light", 110, 4, shape=arms(22), image="smoke", size=Range(25, 60), alpha=0.15,
              color=Range("#5aa0ff", "#c88cdc"), blend="add"),
        layer("core", 3, 0, image="glow", size=Range(150, 250), color="#ffb46e", alpha=0.55,
              blend="add"),
        layer("lanes", 130, 2, shape=arms(21, -22), image="smoke", size=Range(10, 24), alpha=0.3,
              color="#1e0f28"),
        layer("field", 600, 75, size=Range(1.2, 2.8), color=Range("#ffd2a0", "#a0b4ff")),
        layer("galaxy", 1500, 11, shape=arms(28), size=1.2 + Range(0, 1.6) * Range(0, 1.6),
              color=Choice("#8cb4ff", "#d2e1ff", "#ff82c8", weights=(5, 4, 1))),
        layer("giants", 36, 16, shape=arms(28), image="star", size=Range(7, 18), alpha=twinkle,
              color=Choice("#bedcff", "#ffa0d2"), glow=Glow(1.5, 0.4)),
    )
