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
        name="mist", rate=34, speed=Range(25, 85), drag=1, gravity=(0, -30),
        lifetime=Range(0.9, 1.6), image="wisp", size=Curve(50, 160, ease="out"),
        rotation=Range(0, 360), spin=Range(40, 120), alpha=Curve(0, 0.65, 0.35, 0),
        color=Gradient("#145af5", "#4b1ee6", "#a014d2"),
    )
    stars = Emitter(
        name="magic", rate=24, per_pixel=0.25, speed=Range(15, 90), drag=1.2, gravity=(0, -25),
        lifetime=Range(0.7, 1.6), image="star", size=(7 + Range(0, 5) * Range(0, 7)) * twinkle,
        color=Choice("#6edcff", "#c8a0ff", "#ff96eb", "#ffd76e"), glow=Glow(1.3, 0.3),
        behaviors=[Turbulence(60, scale=50)],
    )
    comets = Emitter(
        name="comets", rate=4, lifetime=1.5, image="orb", size=Curve(0, 40, 34, 0),
        color=Gradient("#b4f0ff", "#5aa0ff", "#b450ff", "#ff3cc8"), trail=Trail(0.4, 24, 0.9),
        behaviors=[
            Orbit(Range(300, 430), radius=Curve(8, Range(70, 125), ease="out")),
            SubEmitter(stars, on="life", rate=16),
        ],
    )
    orb = Emitter(
        name="orb", rate=6, space="local", lifetime=0.7, image="star", size=Curve(50, 125),
        color="#8cc8ff", alpha=Curve(0, 0.65, 0), blend="add", glow=Glow(1.3, 0.25),
    )
    return Effect(mist, comets, stars, orb)


def portal() -> Effect:
    """A ring of energy, 240 px across, that swirls down into darkness."""
    void = Emitter(
        name="void", rate=16, space="local", lifetime=0.6, size=Curve(60, 290, ease="out_cubic"),
        color="#12042e", alpha=Curve(0.5, 1, 1, 0),
    )
    swirl = Emitter(
        name="portal", rate=110, lifetime=Range(1, 1.6), image="wisp", size=Curve(110, 95, 30),
        height=Curve(90, 56, 14), color=Gradient("#9632ff", "#5a32f0", "#1e78ff", "#28c8ff"),
        alpha=Curve({0: 0, 0.15: 0.55, 0.5: 0.36, 0.85: 0.25, 1: 0}),
        behaviors=[Orbit(Curve(90, 300), radius=Curve(104, 8, ease="in")), AlignToVelocity()],
    )
    rim = Emitter(
        name="rim", rate=230, lifetime=Range(0.4, 0.8), image="wisp", size=Range(55, 90), height=26,
        color=Range("#32aaff", "#c86eff"), alpha=Curve(0, 0.42, 0), blend="add",
        behaviors=[Orbit(Range(120, 220), radius=Normal(100, 2)), AlignToVelocity()],
    )
    streaks = Emitter(
        name="streaks", rate=45, lifetime=Range(1, 1.5), size=Curve(0, 4, 3, 0), trail=Trail(0.25),
        color=Gradient("#c85aff", "#a0aaff", "#b4f5ff"),
        behaviors=[Orbit(Curve(60, 420, ease="in"), radius=Curve(Range(115, 165), 4, ease="in"))],
    )
    light = Emitter(
        name="light", rate=5, space="local", lifetime=0.6, size=Curve(360, 400), color="#6428f0",
        alpha=Curve(0, 0.4, 0),
    )
    return Effect(light, void, swirl, rim, streaks)


def galaxy() -> Effect:
    """A two-armed spiral, 380 px across, that turns slowly until it is removed."""

    def arms(steps: int, turn: float = 0) -> Polyline:
        arm = [Vec2.from_angle(turn - 20 * i, 12 + 3 * i + 0.17 * i * i) for i in range(steps)]
        return Polyline([(round(x), round(y)) for x, y in [*arm[::-1], *(-v for v in arm)]])

    def layer(name: str, count: int, scatter: float, blend: str = "add", **look: Any) -> Emitter:
        return Emitter(  # a kick that drag stops at once scatters them about the arms
            name=name, burst=count, lifetime=None, speed=Normal(0, scatter * 40), drag=40,
            prewarm=0.1, blend=blend, behaviors=[Orbit(12)], **look,
        )

    cloud: dict[str, Any] = {"image": "smoke", "rotation": Range(0, 360)}
    star = 1.3 + Range(0, 1.5) * Range(0, 1.5)
    twinkle = Choice(*(Curve(1, 0.3, 1, seconds=s, repeat=True) for s in (1, 1.5, 3)))
    return Effect(
        layer("halo", 56, 5, "alpha", shape=arms(20), size=Range(90, 135), alpha=0.32,
              color=Range("#191e96", "#2d198c")),
        layer("gas", 110, 11, "alpha", shape=arms(23), size=Range(60, 110), alpha=0.14,
              color=Range("#1e50e6", "#6432c8"), **cloud),
        layer("arms", 200, 7, shape=arms(21), size=Range(22, 60), alpha=0.085,
              color=Range("#3c96ff", "#9678e6"), **cloud),
        layer("inner", 70, 5, shape=arms(16), size=Range(30, 60), alpha=0.07, color="#e6968c",
              **cloud),
        layer("lanes", 220, 3, "alpha", shape=arms(19, -24), size=Range(10, 26), alpha=0.16,
              color="#190a28", **cloud),
        layer("core", 3, 0, image="orb", size=Range(130, 230), color="#ffb45a", alpha=0.42),
        layer("field", 700, 70, size=star, color=Range("#ffc896", "#8ca0ff"), alpha=0.7),
        layer("galaxy", 1500, 13, shape=arms(23), size=star,
              color=Choice("#6ea0ff", "#c8dcff", "#ff5ab4", weights=(5, 4, 1))),
        layer("giants", 40, 16, shape=arms(23), image="star", size=Range(7, 19), alpha=twinkle,
              color=Choice("#aad2ff", "#ff82be")),
    )
