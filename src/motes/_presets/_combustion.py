"""Things that burn."""

from motes import (
    AlignToVelocity,
    Attractor,
    Bounce,
    Circle,
    Curve,
    Effect,
    Emitter,
    Glow,
    Gradient,
    Line,
    Normal,
    Range,
    SubEmitter,
    Trail,
    Turbulence,
)

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def fire() -> Effect:
    """A camp fire, with licking flames, embers and a little smoke. The point is its base."""
    light = Emitter(
        name="light", position=(0, -40), rate=12, lifetime=0.5, image="glow", size=Range(220, 320),
        color="#ff5a14", alpha=Curve(0, 0.13, 0), blend="add",
    )
    smoke = Emitter(
        name="smoke", position=(0, -90), rate=12, angle=Range(-100, -80), speed=Range(50, 80),
        lifetime=Range(1.4, 2), image="smoke", size=Curve(45, 110), rotation=Range(0, 360),
        spin=Range(-40, 40), color="#4d4a4a", alpha=Curve({0: 0, 0.3: 0.25, 1: 0}),
    )
    core = Emitter(
        name="core", inherit_velocity=1, gravity=(0, -330), drag=1, lifetime=Range(0.35, 0.65),
        image="wisp", size=Curve(40, 74, 40), color=Gradient("#ffc878", "#ff9a28", "#ff5a0a"),
        alpha=Curve(0, 0.5, 0.3, 0), blend="add",
        behaviors=[
            Attractor((0, -110), 150, relative=True), Turbulence(260, scale=60, speed=3),
            AlignToVelocity(Range(-25, 25)),
        ],
    )
    flames = Emitter(
        name="fire", rate=110, shape=Line((-30, 0), (30, 0)), angle=-90, speed=Range(15, 70),
        gravity=(0, -330), drag=1, lifetime=Range(0.5, 0.95), image="wisp",
        size=Curve(44, 84, 70, 30), color=Gradient("#ff8a14", "#f5560a", "#c82808", "#701408"),
        alpha=Curve({0: 0, 0.15: 0.8, 0.7: 0.6, 1: 0}), order="newest_first",
        behaviors=[*core.behaviors, SubEmitter(core, on="birth")],
    )
    embers = Emitter(
        name="embers", position=(0, -20), rate=14, shape=Circle((0, 0), 24), angle=Range(-115, -65),
        speed=Range(60, 160), gravity=(0, -130), drag=1.4, lifetime=Range(0.9, 1.9),
        size=Range(2.5, 4.5) * Curve(1, 1, 0), color=Gradient("#ffe9a0", "#ff9420", "#e03c0a"),
        trail=Trail(0.07), glow=Glow(5, 0.4), behaviors=[Turbulence(300, scale=50, speed=1.5)],
    )
    return Effect(light, smoke, flames, embers)


def smoke() -> Effect:
    """A billowing column that leans with the wind and thins out."""
    billows = Emitter(
        name="smoke", rate=34, shape=Circle((0, 0), 6), angle=Range(-102, -78), speed=Range(70, 115),
        gravity=(12, -38), drag=0.7, lifetime=Range(2.4, 3.6), image="puff",
        size=Range(0.7, 1.2) * Curve({0: 14, 0.25: 58, 1: 135}), rotation=Range(-40, 40),
        spin=Range(-22, 22), color=Range("#666a73", "#a4a8b0"),
        alpha=Curve({0: 0, 0.04: 0.85, 0.4: 0.45, 0.75: 0.12, 1: 0}),
        behaviors=[Turbulence(22, scale=70)],
    )
    return Effect(billows)


def explosion() -> Effect:
    """A flash, a shock wave, a fireball that cools to smoke, and burning debris."""
    smoke = Emitter(
        name="smoke", burst=26, speed=Range(90, 400), drag=4.5, gravity=(0, -70),
        lifetime=Range(1.2, 2.1), image="puff", rotation=Range(-50, 50), spin=Range(-30, 30),
        size=Range(0.7, 1.2) * Curve({0: 20, 0.15: 85, 1: 125}),
        color=Gradient({0.05: "#e8641e", 0.25: "#5c4a45", 1: "#5a5858"}),
        alpha=Curve({0: 0, 0.08: 0.9, 0.4: 0.6, 1: 0}),
    )
    fireball = Emitter(
        name="explosion", burst=34, speed=Range(30, 380), drag=5.5, gravity=(0, -90),
        lifetime=Range(0.45, 0.95), image="puff", rotation=Range(0, 360), spin=Range(-70, 70),
        size=Range(0.6, 1.15) * Curve({0: 25, 0.2: 78, 1: 92}), alpha=Curve({0.55: 1, 1: 0}),
        color=Gradient({0: "#fffbe0", 0.15: "#ffc83c", 0.4: "#ff6e14", 0.7: "#8c2810", 1: "#3c2c28"}),
    )
    heat = Emitter(
        name="heat", burst=26, speed=Range(20, 330), drag=5.5, gravity=(0, -90),
        lifetime=Range(0.35, 0.85), image="smoke", rotation=Range(0, 360), spin=Range(-90, 90),
        size=Curve(40, 100, ease="out_cubic"), color=Gradient("#ffd890", "#ff8c1e", "#c83205"),
        alpha=Curve(0.7, 0.55, 0), blend="add",
    )
    debris = Emitter(
        name="debris", burst=60, speed=Range(200, 820), drag=3.2, gravity=(0, 240),
        lifetime=Range(0.4, 1.4), size=Range(3, 6) * Curve(1, 0.8, 0), trail=Trail(0.1),
        color=Gradient("#fff2b4", "#ffa028", "#e6460f"), glow=Glow(4, 0.4),
    )
    wave = Emitter(
        name="wave", burst=1, lifetime=0.4, image="ring", size=Curve(30, 420, ease="out_cubic"),
        color="#ffc88c", alpha=Curve(0.8, 0, ease="out"),
    )
    flash = Emitter(
        name="flash", burst=2, lifetime=0.35, image="glow", size=Curve(260, 520, ease="out"),
        color=Gradient("#ffffff", "#ff9632", "#ff5a14"), alpha=Curve(1, 0, ease="out"), blend="add",
    )
    return Effect(wave, smoke, debris, fireball, heat, flash)


def sparks() -> Effect:
    """A shower from a grinder or a welder, which bounces on a floor 120 px below and splits."""
    cooling = Gradient({0: "#fffbe6", 0.15: "#ffd05a", 0.55: "#ff8c1e", 1: "#c8320a"})
    splinters = Emitter(
        name="splinters", speed=Range(50, 190), inherit_velocity=0.4, drag=3,
        lifetime=Range(0.1, 0.28), size=Curve(3, 1), color=cooling, trail=Trail(0.06),
    )
    shower = Emitter(
        name="sparks", rate=Curve(260, 60, 330, 120, 40, 260, seconds=1.1, repeat=True),
        angle=Normal(-90, 38), speed=Range(90, 440), gravity=(0, 760), drag=0.7,
        lifetime=Range(0.4, 1.7), size=Range(2.5, 4.5) * Curve(1, 1, 0.5), color=cooling,
        trail=Trail(0.07, 4), glow=Glow(6, 0.22),
        behaviors=[
            Bounce(Line((-2000, 120), (2000, 120)), Range(0.2, 0.5), 0.1, relative=True),
            SubEmitter(splinters, count=5, chance=0.25),
        ],
    )
    arc = Emitter(
        name="arc", rate=40, lifetime=0.08, image="star", size=Range(30, 95), rotation=Range(0, 90),
        color="#ffdc96", alpha=Curve(1, 0.3), blend="add", glow=Glow(2.2, 0.25),
    )
    return Effect(shower, arc)


def thruster() -> Effect:
    """A rocket's jet, pointing down from the point. Move and turn it to leave an exhaust trail."""
    exhaust = Emitter(
        name="exhaust", position=(0, 95), rate=45, angle=Range(80, 100), speed=Range(160, 260),
        drag=2.2, lifetime=Range(0.7, 1.3), image="smoke", size=Curve(22, 85, ease="out"),
        rotation=Range(0, 360), spin=Range(-90, 90), alpha=Curve({0: 0, 0.15: 0.35, 1: 0}),
        color=Gradient({0: "#ff9646", 0.3: "#78747a"}),
    )
    plume = Emitter(
        name="thruster", rate=220, space="local", angle=Range(87, 93), speed=Range(480, 620),
        lifetime=Range(0.16, 0.3), image="wisp", size=Curve(30, 80, 60), height=Curve(34, 54, 26),
        rotation=Range(82, 98), color=Gradient("#3c78ff", "#7864ff", "#ff783c", "#f0460f"),
        alpha=Curve({0: 0.2, 0.1: 0.7, 0.6: 0.6, 1: 0}),
    )
    core = Emitter(
        name="core", rate=300, space="local", angle=Range(89, 91), speed=Range(500, 600),
        lifetime=Range(0.1, 0.2), size=Curve(20, 44, 36), height=Curve(26, 20, 6), rotation=90,
        color=Gradient("#8cc8ff", "#64a0ff", "#ffb478"), alpha=Curve(0.6, 0.5, 0), blend="add",
        glow=Glow(4, 0.06),
    )
    sparks = Emitter(
        name="sparks", position=(0, 30), rate=30, angle=Normal(90, 8), speed=Range(350, 650), drag=2,
        lifetime=Range(0.25, 0.55), size=Curve(3.5, 0), color="#ffb446", trail=Trail(0.04),
    )
    return Effect(exhaust, sparks, plume, core)
