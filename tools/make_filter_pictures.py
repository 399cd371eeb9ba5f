"""Draw the pictures of docs/filters.md: `python tools/make_filter_pictures.py`."""

import contextlib
import re
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from motes import (
    Bloom,
    Bounce,
    Canvas,
    Distort,
    Emitter,
    Fluid,
    Liquid,
    Pixelate,
    Range,
    Rect,
    Trail,
    World,
    preset,
)

DOCS = Path(__file__).parents[1] / "docs"
WIDTH, HEIGHT = 300, 240
EMBERS = ["#1a1c2c", "#5d275d", "#b13e53", "#ef7d57", "#ffcd75", "#fff4d6"]


def backdrop(kind: str) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT, "#0b0e1e")
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    if kind != "night":
        sky = np.array([52, 120, 215]) + np.array([100, 80, 25]) * (rows / HEIGHT)[..., None]
        dark = (rows // 15 + columns // 15) % 2 * (kind == "chequers")
        canvas.buffer[..., :3] = sky * (1 - 0.35 * dark[..., None])
    return canvas


def playing(seconds: float, *effects: tuple[str, float, float]) -> World:
    world = World(seed=1)
    for name, x, y in effects:
        world.play(preset(name), at=(x, y))
    world.step(round(seconds * 60))
    return world


def neon() -> World:
    """Plain additive sparks, with no `Glow` of their own."""
    world = World(seed=1)
    for x, y, color in ((105, 125, "#ff7020"), (205, 100, "#30a0ff")):
        moving = {"position": (x, y), "speed": Range(0, 190), "drag": 1.5, "gravity": (0, 60)}
        look = {"size": Range(3, 6), "color": color, "blend": "add", "trail": Trail(0.25)}
        world.add(Emitter(burst=110, **moving, **look))
    world.step(36)
    return world


def pouring() -> World:
    world = World(seed=1)
    tank = Bounce(Rect(0, -200, WIDTH, HEIGHT + 200), inside=True, radius=3, restitution=0)
    jet = {"position": (20, 60), "shape": Rect(-10, -10, 20, 20), "angle": Range(-24, -20)}
    look = {"size": 12, "color": "#2080f0", "lifetime": None}
    moving = {"speed": Range(200, 220), "gravity": (0, 700), "behaviors": [Fluid(6), tank]}
    world.add(Emitter(rate=110, **jet, **look, **moving))
    world.step(270)
    return world


def strip(name: str, *panels: tuple[World, list, str]) -> None:
    pictures = []
    for world, filters, kind in panels:
        world.draw(canvas := backdrop(kind), filters=filters)
        pictures.append(canvas.to_array()[..., :3])
    save(Image.fromarray(np.hstack(pictures)), name, lossless=name == "pixelate")


def save(image: Image.Image, name: str, lossless: bool = False) -> None:
    image.save(DOCS / "images" / "filters" / f"{name}.webp", quality=92, lossless=lossless)


def line_art() -> Image.Image:
    """The page's own example at 5120x3840: all of it, and a part at its full size."""
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "filters.md").read_text("utf-8"), re.S)
    example = next(block for block in blocks if "class Flow" in block)
    program = "from motes import *\n" + example.replace("scale = 1 ", "scale = 4 ")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(program, names := {"__name__": "flow"})
    whole, both = Image.fromarray(names["paper"].to_array()), Image.new("RGB", (900, 420))
    both.paste(whole.resize((560, 420), Image.Resampling.LANCZOS))
    both.paste(whole.crop((2300, 1300, 2640, 1720)), (560, 0))
    return both


def main() -> None:
    (DOCS / "images" / "filters").mkdir(exist_ok=True)
    lights = neon()
    strip("bloom", (lights, [], "night"), (lights, [Bloom()], "night"), (lights, [Bloom()], "day"))
    fire, blast = playing(2, ("fire", 150, 210)), playing(0.4, ("explosion", 150, 125))
    strip(
        "pixelate",
        (fire, [Pixelate()], "night"),
        (fire, [Pixelate(4, EMBERS, outline=EMBERS[0])], "day"),
        (blast, [Pixelate(3, EMBERS, dither=True)], "night"),
    )
    water, slime = pouring(), Liquid("#60e030", radius=12, edge="#103010", shine=1)
    strip("liquid", (water, [], "night"), (water, [Liquid()], "night"), (water, [slime], "day"))
    wave = World()
    wave.add(Emitter(burst=1, image="ring", size=210, position=(150, 120)))
    strip(
        "distort",
        (wave, [Distort(9)], "chequers"),
        (fire, [Distort(12, opacity=1)], "chequers"),
        (water, [Liquid("#a0e0ff60"), Distort(opacity=1)], "chequers"),
    )
    save(line_art(), "line_art")


if __name__ == "__main__":
    main()
