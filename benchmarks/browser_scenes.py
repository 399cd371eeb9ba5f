"""The scenes that are timed both in Pyodide and natively. They need only NumPy.

Run as a script, it answers each line of its input, a name, with that call's seconds.
"""

import functools
import os
import sys
import time
from array import array
from collections.abc import Callable

import motes
from benchmarks.scenes import AttractorAndFloor, Bursts, Scene, varied
from benchmarks.sparks import FADES, Spark, advanced
from benchmarks.workload import BURST, LIFE, SIZE, Contender, burst_places, soft_dot
from motes import Curve, Gradient, Range

LIVE = 100_000
TURN_SECONDS = 0.015
REFERENCE, LIST, HTML = "Reference bursts, 100,000 live", "list", "HTML canvas"
EVERYDAY = {
    "image": "dot",
    "size": Range(3, 8) * Curve(1, 0.3),
    "color": Gradient((255, 220, 90), (255, 60, 20)),
}
TURNED = {"size": Range(16, 64), "rotation": Range(0, 360), "spin": 90, "color": (255, 160, 60)}


class ListOnPixels(Contender):
    """A list of slotted objects, each drawn as a single opaque pixel.

    That is less than motes draws, and quicker than any call to the page for each particle.
    """

    def __init__(self) -> None:
        self.places, self.sparks = burst_places(LIVE), []
        self.pixels = array("I", bytes(4 * SIZE[0] * SIZE[1]))
        self.shades = [0xFF000000 | 0x010101 * (255 - 3 * fade) for fade in range(FADES)]

    def update(self) -> None:
        self.sparks = advanced(self.sparks)
        for x, y in next(self.places):
            self.sparks += [Spark(x, y, LIFE) for _ in range(BURST)]

    def draw(self) -> None:
        pixels, shades, (width, height) = self.pixels, self.shades, SIZE
        for spark in self.sparks:
            x, y = spark.x, spark.y
            if 0 <= x < width and 0 <= y < height:
                pixels[int(y) * width + int(x)] = shades[int(spark.fade)]


class Presets(Scene):
    """A few effects, as a game has them, whose stepping is mostly Python."""

    def __init__(self) -> None:
        super().__init__(1, "auto")
        for number, name in enumerate(("fire", "smoke", "magic", "sparks", "portal")):
            self.world.play(motes.preset(name), at=(200 + 220 * number, 400))


def bursts(live: int, **changes: object) -> Callable[[], Scene]:
    return lambda: Bursts(live, 1, "auto", **changes)


SCENES: dict[str, Callable[[], Contender]] = {
    REFERENCE: bursts(LIVE),
    "Sizes of 3-8 px that shrink, a gradient, 100,000 live": bursts(LIVE, **EVERYDAY),
    "Lives of 1-3 s, kills, an attractor and a floor, 100,000 live": bursts(
        LIVE, lifetime=Range(1, 3), behaviors=[*varied()["behaviors"], AttractorAndFloor()]
    ),
    "16x16 additive, 20,000 live": bursts(20_000, image=soft_dot(16), blend="add"),
    "Rotated, scaled, tinted, 16-64 px, 2,000 live": bursts(2000, image=soft_dot(32), **TURNED),
    "Five presets playing": Presets,
}


@functools.cache
def calls_of(name: str) -> dict[str, Callable[[], object]]:
    os.environ["MOTES_BACKGROUND"] = "0"  # these are times of finished code
    if name == HTML:
        import js

        world, canvas = motes.World(), js.OffscreenCanvas.new(*SIZE)
        world.add(motes.Emitter(burst=1, lifetime=None))
        world.step()
        return {"draw": functools.partial(world.draw, canvas)}
    if name == LIST:
        return {"frame": ListOnPixels().settled(LIFE + 0.1).frame}
    scene, canvas = SCENES[name]().settled(), motes.Canvas(*SIZE, "black")
    draw = functools.partial(scene.world.draw, canvas)
    return {"step": scene.update, "draw": draw, "frame": lambda: (scene.update(), draw())}


def seconds(request: str) -> float:
    """The mean time in one turn of "step", "draw" or "frame", a space, and a scene's name.

    A browser's clock is too coarse to time a single call.
    """
    part, _, name = request.partition(" ")
    call, calls = calls_of(name)[part], 0
    call()  # to bring its memory back into the cache
    began = time.perf_counter()
    while (taken := time.perf_counter() - began) < TURN_SECONDS:
        call()
        calls += 1
    return taken / calls


if __name__ == "__main__":
    for line in sys.stdin:
        print(seconds(line.strip()), flush=True)
