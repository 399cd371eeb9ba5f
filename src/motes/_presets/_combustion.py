"""Things that burn."""

from typing import Any

from motes import (
    AlignToVelocity,
    Attractor,
    Bounce,
    Circle,
    Curve,
    Effect,
    Emitter,
    Gradient,
    Line,
    Normal,
    Range,
    Stretch,
    SubEmitter,
    Trail,
    Turbulence,
)

# The recipes are shown in the gallery, where a keyword on each line would be too long to read.
# fmt: off


def fire() -> Effect:
    """A camp fire, with licking flames, embers and a little smoke. The point is its base."""
    light = Emitter(
        name="light", position=(0, -55), rate=12, angle=Range(-180, 0), speed=Range(0, 10),
        lifetime=Range(0.45, 0.55), image="glow", size=Curve(270, 310), rotation=Range(0, 90),
        spin=Range(-5, 5), color="#ff6414", alpha=Curve({0: 0, 0.5: 0.11, 1: 0}),
        behaviors=[Turbulence(30)],
    )
    smoke = Emitter(  # it differs from the light only in its numbers, so they share their code
        name="smoke", position=(0, -60), rate=11, angle=Range(-102, -78), speed=Range(75, 110),
        lifetime=Range(1.5, 2.1), image="smoke", size=Curve(30, 120), rotation=Range(0, 360),
        spin=Range(-50, 50), color="#555050", alpha=Curve({0.1: 0, 0.4: 0.2, 1: 0}),
        behaviors=[Turbulence(30)],
    )
    draught = [
        Attractor((0, -125), 400, relative=True), Turbulence(Curve(150, 750), scale=55, speed=3),
        AlignToVelocity(Range(-14, 14)),
    ]
    core = Emitter(
        name="core", inherit_velocity=1, gravity=(0, -330), drag=1.6, lifetime=Range(0.35, 0.8),
        image="wisp", size=Curve(36, 92, 70), height=Curve(44, 52, 16), blend="add",
        color=Gradient("#ffaa96", "#ff8c46", "#ff6414"), alpha=Curve(0, 0.38, 0.38, 0.25, 0),
        behaviors=draught,
    )
    flames = Emitter(
        name="fire", rate=90, shape=Line((-35, -8), (35, -8)), angle=-90,
        speed=Range(30, 110), gravity=(0, -330), drag=1.6, lifetime=Range(0.5, 1), image="wisp",
        size=Curve(40, 100, 95, 45), height=Curve(50, 70, 48, 10), order="newest_first",
        color=Gradient("#f0640a", "#f5640a", "#eb460a", "#b4280a"),
        alpha=Curve({0: 0, 0.12: 0.7, 0.75: 0.7, 1: 0}),
        behaviors=[*draught, SubEmitter(core, on="birth")],
    )
    embers = Emitter(
        name="embers", position=(0, -30), rate=14, shape=Circle((0, 0), 24), angle=Range(-115, -65),
        speed=Range(60, 160), gravity=(0, -150), drag=1.4, lifetime=Range(0.9, 1.9), image="orb",
        size=Range(9, 17) * Curve(1, 1, 0), color=Gradient("#ffe9a0", "#ffb43c", "#ff6414"),
        behaviors=[Turbulence(240, scale=50, speed=1.5), Stretch(0.006)],
    )
    return Effect(light, smoke, flames, embers)


def smoke() -> Effect:
    """A billowing column that leans with the wind and frays into wisps."""
    wind, eddies = (26, -48), Turbulence(Curve(25, 60), scale=60)
    haze = Emitter(
        name="haze", inherit_velocity=1, speed=Range(0, 22), gravity=wind, drag=0.8,
        lifetime=Range(2.6, 4), image="smoke", size=Range(0.7, 1.2) * Curve(25, 110, 165),
        rotation=Range(0, 360), spin=Range(-35, 35), color=Range("#70747d", "#b4b8c0"),
        alpha=Curve(0, 0.5, 0.3, 0.12, 0), behaviors=[eddies],
    )
    billows = Emitter(
        name="smoke", rate=22, shape=Circle((0, 0), 5), angle=Range(-106, -78),
        speed=Range(75, 125), gravity=wind, drag=0.8, lifetime=Range(1.7, 2.7), image="puff",
        size=Range(0.65, 1.2) * Curve({0: 14, 0.3: 56, 1: 100}), rotation=Range(-40, 40),
        spin=Range(-28, 28), color=Range("#666a73", "#b4b8c0"),
        alpha=Curve({0: 0, 0.04: 0.95, 0.35: 0.7, 0.7: 0.2, 1: 0}),
        behaviors=[eddies, SubEmitter(haze, on="birth")],
    )
    return Effect(haze, billows)


def explosion() -> Effect:
    """Light draws in for 0.06 s; then a flash, a shock wave, a fireball, debris and smoke."""
    peak = 0.06

    # Emitters that differ only in their numbers share their code, so the first play is quicker.
    def light(name: str, image: str, seconds: float, *sizes: float, **look: Any) -> Emitter:
        times = 0, (peak - 0.01) / seconds, (peak + 0.02) / seconds, 1
        return Emitter(
            name=name, burst=1, lifetime=seconds, image=image,
            size=Curve(dict(zip(times, sizes, strict=True)), ease=["in", "linear", "out"]),
            alpha=Curve({0: 0.9, times[2]: 1, 1: 0}, ease="out_cubic"), **look,
        )

    flash = light("flash", "glow", 0.66, 120, 80, 380, 560,
                  color=Gradient({0.07: "#ffe6a0", 0.14: "#ff8c1e", 1: "#ff5a14"}))
    wave = light("wave", "ring", 0.27, 150, 50, 150, 420,
                 color=Gradient({0: "#ff6414", 0.28: "#ffb432", 0.6: "#ff6e14"}))
    smoke = Emitter(
        name="smoke", burst=30, delay=peak, speed=Range(90, 400), drag=4.5, gravity=(0, -90),
        lifetime=Range(1.2, 2.2), image="smoke", rotation=Range(0, 360), spin=Range(-35, 35),
        size=Range(0.7, 1.2) * Curve({0: 20, 0.15: 100, 1: 160}),
        color=Gradient({0.05: "#c8501e", 0.15: "#8a492e", 0.25: "#4b413e", 1: "#646262"}),
        alpha=Curve({0: 0, 0.12: 0.95, 0.4: 0.55, 1: 0}),
    )
    streaks = Emitter(
        name="streaks", speed=Range(0, 16), gravity=(0, -25), lifetime=Range(0.35, 1),
        image="smoke", rotation=Range(0, 360), spin=Range(-20, 20),
        size=Range(0.9, 1.1) * Curve({0: 11, 0.45: 28, 1: 34}),
        color=Gradient({0: "#ffe68c", 0.12: "#ff8220", 0.26: "#ac6936", 0.4: "#5a504d"}),
        alpha=Curve({0: 1, 0.3: 0.53, 0.65: 0.2, 1: 0}),
    )
    shards = Emitter(
        name="shards", burst=11, delay=peak, speed=Range(480, 780), drag=3, gravity=(0, 260),
        lifetime=Range(0.25, 0.5), image="orb", size=Curve(34, 12), color="#ffd264",
        behaviors=[SubEmitter(streaks, on="life", rate=Curve(170, 50))],
    )
    debris = Emitter(
        name="debris", burst=70, delay=peak, speed=Range(200, 820), drag=3.2, gravity=(0, 240),
        lifetime=Range(0.4, 1.5), size=Range(3, 6) * Curve(1, 0.8, 0), trail=Trail(0.1, 3),
        color=Gradient("#fff2b4", "#ffb43c", "#ff6414"),
    )
    fireball = Emitter(
        name="explosion", burst=44, delay=peak, speed=Range(80, 560), drag=8, gravity=(0, -130),
        lifetime=Range(0.45, 1.2), image="puff", rotation=Range(-60, 60), spin=Range(-70, 70),
        size=Range(0.5, 1.1) * Curve({0: 50, 0.12: 72, 1: 88}),
        color=Gradient({0: "#ffc878", 0.1: "#ff8c28", 0.36: "#e6500f", 0.62: "#50322a"}),
        alpha=Curve({0: 1, 0.5: 1, 0.75: 0.5, 1: 0}),
    )
    heat = Emitter(
        name="heat", burst=32, delay=peak, speed=Range(110, 530), drag=8, gravity=(0, -130),
        lifetime=Range(0.35, 1), image="smoke", rotation=Range(0, 360), spin=Range(-90, 90),
        size=Range(0.6, 1.1) * Curve({0: 50, 0.35: 80, 1: 90}),
        color=Gradient({0: "#ffc896", 0.25: "#ffa564", 0.5: "#ff8232", 1: "#e63c0a"}),
        alpha=Curve({0: 0.6, 0.5: 0.5, 0.75: 0.25, 1: 0}), blend="add",
    )
    blast = Emitter(
        name="blast", burst=16, delay=peak, speed=Range(700, 1400), drag=9, lifetime=0.17,
        image="spark", size=Curve(130, 220), height=Curve(44, 6),
        color=Gradient("#fff0be", "#ff8214"), alpha=Curve(1, 1, 0),
        behaviors=[AlignToVelocity(180)],
    )
    return Effect(flash, wave, smoke, streaks, shards, debris, blast, fireball, heat)


def sparks() -> Effect:
    """A welder's shower of sparks, which split, and bounce on a floor 120 px below the point."""
    cooling = Gradient({0: "#ffb428", 0.12: "#ff730a", 0.45: "#f5460a", 1: "#d21e0a"})
    light = Emitter(
        name="light", rate=30, lifetime=0.1, image="glow", size=Range(110, 220), color="#ff640f",
        alpha=Curve(0.4, 0.15),
    )
    splinters = Emitter(
        name="splinters", angle=Range(-180, 0), speed=Range(90, 260), inherit_velocity=0.3, drag=3,
        lifetime=Range(0.1, 0.28), size=Curve(4, 2), color=cooling,
        trail=Trail(0.08, 2, end_alpha=0.6),
    )
    heat = Emitter(  # a bright core in a deep colour shows against any sky
        name="heat", inherit_velocity=0.9, lifetime=0.05, size=3.6, color="#ffcd5a", alpha=0.7,
        blend="add", trail=Trail(0.05, 2, end_width=0.4, end_alpha=0.7),
    )
    shower = Emitter(
        name="sparks", rate=Curve(420, 90, 520, 200, 60, 420, seconds=1, repeat=True),
        angle=Normal(-90, 50), speed=Range(160, 560), gravity=(0, 900), drag=1,
        lifetime=Range(0.25, 1.4), size=Range(6.5, 9) * Curve(1, 0.9, 0.45), color=cooling,
        trail=Trail(0.09, 3, end_width=0.15, end_alpha=0.9),
        behaviors=[
            Bounce(Line((-2000, 120), (2000, 120)), Range(0.25, 0.55), 0.1, relative=True),
            SubEmitter(splinters, count=5, chance=0.25),
            SubEmitter(heat, on="life", rate=Curve(80, 60, 15, 0)),
        ],
    )
    arc = Emitter(
        name="arc", rate=30, lifetime=0.07, image="star", size=Range(40, 100),
        rotation=Range(0, 90), color="#ffe6be", alpha=Curve(0.9, 0.3), blend="add",
    )
    return Effect(light, shower, splinters, arc, heat)


def thruster() -> Effect:
    """A rocket's jet, pointing down from the point. Move and turn it to leave an exhaust trail."""
    exhaust = Emitter(
        name="exhaust", position=(0, 50), rate=45, angle=Range(83, 97), speed=Range(280, 420),
        drag=1.6, lifetime=Range(0.7, 1.3), image="smoke", size=Curve(14, 90),
        rotation=Range(0, 360), spin=Range(-90, 90), alpha=Curve({0.1: 0, 0.3: 0.26, 1: 0}),
        color=Gradient({0.1: "#ff9646", 0.45: "#827e84"}), behaviors=[Turbulence(160, scale=50)],
    )
    sparks = Emitter(
        name="sparks", position=(0, 30), rate=40, angle=Normal(90, 9), speed=Range(350, 650),
        drag=2, lifetime=Range(0.25, 0.55), size=Curve(4, 3, 0), color="#ffb446",
        trail=Trail(0.04, 2),
    )
    plume = Emitter(
        name="thruster", position=(0, 8), rate=220, space="local", angle=Range(87, 93),
        speed=Range(520, 660), lifetime=Range(0.18, 0.33), image="wisp", size=Curve(30, 95, 70),
        height=Curve(44, 62, 26), rotation=Range(82, 98),
        color=Gradient("#2864ff", "#3c64ff", "#a05af0", "#ff7832", "#f05014"),
        alpha=Curve({0: 0.5, 0.1: 0.7, 0.7: 0.6, 1: 0}),
    )
    core = Emitter(  # swells and pinches at fixed distances, as shock diamonds do
        name="core", position=(0, 6), rate=360, space="local", angle=Range(89.3, 90.7), speed=600,
        lifetime=0.22, size=26, height=Curve(26, 22, 8, 20, 6, 16, 4, 11, 2), rotation=90,
        color=Gradient("#96d2ff", "#78b4ff", "#ffc88c"), blend="add",
        alpha=Range(0.6, 1) * Curve(0.6, 0.5, 0.15, 0.6, 0.1, 0.6, 0.1, 0.5, 0),
    )
    light = Emitter(
        name="light", position=(0, 50), rate=30, space="local", lifetime=0.1, image="glow",
        size=Range(110, 150), height=Range(220, 280), color="#3c6eff", alpha=0.2,
    )
    return Effect(light, exhaust, sparks, plume, core)
