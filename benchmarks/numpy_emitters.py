"""Many nearly empty emitters on the `numpy` engine, where each call of NumPy counts."""

import random
from collections.abc import Iterator
from typing import Any

from benchmarks import scenes
from benchmarks.report import Row
from benchmarks.workload import LIFE, SIZE, medians
from motes import Curve, Gradient, Range

EMITTERS, EACH = 200, 5
EVERYDAY = {"image": "dot", "size": Range(3, 8) * Curve(1, 0.3), "color": Gradient("gold", "red")}


class Scattered(scenes.Scene):
    def __init__(self, emitters: int, each: int, **look: Any) -> None:
        super().__init__(engine="numpy")
        recipe, spread = scenes.reference_emitter(rate=each / LIFE, **look), random.Random(1)
        for index in range(emitters):
            place = spread.uniform(0, SIZE[0]), spread.uniform(0, SIZE[1] * 2 / 3)
            self.world.play(recipe, at=place)
            if index % 10 == 0:
                self.world.step()  # so that they do not all give birth in the same step


def numpy_emitters() -> Iterator[Row]:
    for name, look in (("3x3 sprite", {}), ("everyday look", EVERYDAY)):
        one, many = Scattered(1, EMITTERS * EACH, **look), Scattered(EMITTERS, EACH, **look)
        calls = {"one": one.settled(LIFE).frame, "many": many.settled(LIFE).frame}
        base, time = medians(calls).values()
        work = f"`numpy` engine: {EMITTERS} emitters of {EACH}, {name}, whole frame"
        yield Row(work, "one emitter of as many", base, [time], cost=True)
