"""Scenes as games have them: sizes and colours that vary, and emitters that move."""

import itertools
import math
import random
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks import baselines, scenes
from benchmarks.baselines import FADES, Spark, advanced, surface_of
from benchmarks.report import Row
from benchmarks.speed import LIST
from benchmarks.workload import (
    DT,
    LAST_ALPHA,
    LIFE,
    SIZE,
    Contender,
    medians,
    screen,
    soft_dot,
    timed,
)
from motes import Curve, Emitter, Gradient, Range

Point = tuple[float, float]
Moves = Iterator[list[tuple[int, Point]]]
"""For each frame, the emitters that move, by number, and where to."""

FIRST_COLOR, LAST_COLOR = (255, 220, 90), (255, 60, 20)
LOOK = {
    "image": "dot",
    "size": Range(3, 8) * Curve(1, 0.3),
    "color": Gradient(FIRST_COLOR, LAST_COLOR),
}


def anywhere(generator: random.Random) -> Point:
    return generator.uniform(0, SIZE[0]), generator.uniform(0, SIZE[1] * 2 / 3)


def gliding(count: int) -> Moves:
    """Every emitter sweeps about the screen. The paths are worked out ahead, and repeat."""
    generator, turns = random.Random(1), np.linspace(0, math.tau, 600, endpoint=False)[:, None]
    across, down = np.array([anywhere(generator) for _ in range(count)]).T
    xs = SIZE[0] * (0.5 + 0.4 * np.sin(3 * turns + across))
    ys = SIZE[1] * (0.33 + 0.25 * np.sin(4 * turns + down))
    frames = zip(xs.tolist(), ys.tolist(), strict=True)
    return itertools.cycle([list(enumerate(zip(x, y, strict=True))) for x, y in frames])


def jumping(count: int) -> Moves:
    """All are placed in the first frame, and in each after it one goes somewhere else."""
    generator = random.Random(1)
    yield [(number, anywhere(generator)) for number in range(count)]
    for number in itertools.cycle(range(count)):
        yield [(number, anywhere(generator))]


class SizedSpark(Spark):
    __slots__ = ("frames",)


def everyday_frames(size: int) -> list[Any]:
    frames = []
    for age in np.linspace(0, 1, FADES):
        pixels = soft_dot(max(round(size * (1 - 0.7 * age)), 1))
        pixels[..., :3] = np.multiply(FIRST_COLOR, 1 - age) + np.multiply(LAST_COLOR, age)
        pixels[..., 3] = pixels[..., 3] * (1 + (LAST_ALPHA - 1) * age)
        frames.append(surface_of(pixels))
    return frames


class SteadyList(baselines.ListBursts):
    """Moving emitters of the 3x3 sprite, which share one list and one `fblits`."""

    def __init__(self, count: int, each: int, moves: Callable[[int], Moves]) -> None:
        super().__init__(0)
        self.moves, self.positions = moves(count), [(0.0, 0.0)] * count
        self.owed, self.per_step = [random.random() for _ in range(count)], each / LIFE * DT

    def update(self) -> None:
        positions, owed = self.positions, self.owed
        for number, point in next(self.moves):
            positions[number] = point
        self.sparks = advanced(self.sparks)
        for number, (x, y) in enumerate(positions):
            owed[number] += self.per_step
            if owed[number] >= 1:
                count, owed[number] = divmod(owed[number], 1)
                self.sparks += self.born(x, y, int(count))

    def born(self, x: float, y: float, count: int) -> list[Spark]:
        return [Spark(x, y, LIFE) for _ in range(count)]


class EverydayList(SteadyList):
    """The same with the everyday look, from frames for each of six sizes and each age."""

    def __init__(self, count: int, each: int, moves: Callable[[int], Moves]) -> None:
        super().__init__(count, each, moves)
        self.sizes = [everyday_frames(size) for size in range(3, 9)]

    def born(self, x: float, y: float, count: int) -> list[Spark]:
        sparks = [SizedSpark(x, y, LIFE) for _ in range(count)]
        for spark, frames in zip(sparks, random.choices(self.sizes, k=count), strict=True):
            spark.frames = frames
        return sparks

    def draw(self) -> None:
        screen().fblits((s.frames[int(s.fade)], (s.x, s.y)) for s in self.sparks)


class Moved(scenes.Scene):
    """Steady emitters, moved by assigning to `position`."""

    def __init__(
        self,
        count: int,
        each: int,
        moves: Callable[[int], Moves],
        played: bool = False,
        **look: Any,
    ) -> None:
        super().__init__()
        self.moves, self.handles = moves(count), []
        for _, point in next(self.moves):
            emitter = scenes.reference_emitter(rate=each / LIFE, **look)
            if played:
                self.handles.append(self.world.play(emitter, at=point))
            else:
                emitter.position = point
                self.handles.append(self.world.add(emitter))
            self.world.step()  # so that they do not all give birth in the same step

    def update(self) -> None:
        handles = self.handles
        for number, point in next(self.moves):
            handles[number].position = point
        self.world.update(DT)


class Teleported(Moved):
    def update(self) -> None:
        for number, point in next(self.moves):
            self.handles[number].teleport(point)
        self.world.update(DT)


def frames(work: str, baseline: Contender, ours: scenes.Scene, *targets: float) -> Row:
    name = "NumPy + `fblits`" if isinstance(baseline, baselines.NumpyBursts) else LIST
    calls = {"baseline": baseline.settled().frame, "motes": ours.settled().frame}
    base, time = medians(calls, repeats=15).values()
    return Row(work, name, base, [time], *targets, on_screen=ours.on_screen())


def everyday() -> Iterator[Row]:
    scene = 1, 50_000, gliding
    work = "Everyday look, 50,000 live, from one moving emitter"
    yield frames(work, EverydayList(*scene), Moved(*scene, **LOOK), 20, 40)


def moved() -> Iterator[Row]:
    scene = 200, 50, gliding
    work = "200 emitters of 50, everyday look, all moved by `emitter.position`"
    yield frames(work, EverydayList(*scene), Moved(*scene, **LOOK), 6, 12)
    work = "The same through `playback.position`"
    yield frames(work, EverydayList(*scene), Moved(*scene, played=True, **LOOK), 5, 12)


def teleported() -> Iterator[Row]:
    scene = 200, 50, jumping
    work = "200 emitters of 50, 3x3, one teleported each frame"
    yield frames(work, SteadyList(*scene), Teleported(*scene), 12, 30)
    scene = 1, 100_000, jumping
    work = "100,000 of the 3x3, from an emitter teleported each frame"
    yield frames(work, SteadyList(*scene), Teleported(*scene), 40, 60)


def additive() -> Iterator[Row]:
    ours = scenes.Bursts(20_000, 1, image=soft_dot(16), blend="add")
    work = "16x16 additive, 20,000 live, on one thread"
    yield frames(work, baselines.NumpyBursts(20_000, side=16), ours, 4, 6)


class Plain:
    @property
    def value(self) -> Any:
        return self._value

    @value.setter
    def value(self, value: Any) -> None:
        self._value = value


def writes() -> Iterator[Row]:
    scene, plain = Moved(1, 50, jumping, **LOOK).settled(0.1), Plain()
    emitter, numbers = scene.handles[0], [20 + n / 100 for n in range(500)]
    pairs = [(0.0, number) for number in numbers]

    def assigning(target: Any, name: str, values: list[Any]) -> Callable[[], None]:
        """Plain assignments, as `setattr` would add to both sides and flatter the ratio."""
        names = {"target": target, "values": values}
        exec(f"def assign():\n for value in values: target.{name} = value", names)
        return names["assign"]

    cases = {"gravity": pairs, "speed": numbers, "drag": numbers, "rate": numbers}
    calls = {name: assigning(emitter, name, values) for name, values in cases.items()}
    base, *times = medians({"": assigning(plain, "value", pairs)} | calls, repeats=5).values()
    for name, time in zip(cases, times, strict=True):
        work = f"`emitter.{name} = ...`, {len(numbers)} times"
        yield Row(work, "a plain Python property", base, [time], 30, 10, cost=True)


def crowded() -> Iterator[Row]:
    scene, generator = scenes.Scene(), random.Random(1)
    recipe = scenes.reference_emitter(rate=1)
    for _ in range(5000):
        scene.world.play(recipe, at=anywhere(generator))
    scene.settled().draw()
    burst: Emitter = scenes.reference_emitter(burst=20, lifetime=1000)
    quiet, after = [], []
    for _ in range(60):
        scene.frame()
        scene.update()
        quiet.append(timed(scene.draw))
        scene.update()
        scene.world.play(burst, at=anywhere(generator))
        after.append(timed(scene.draw))
    base, time = statistics.median(quiet), statistics.median(after)
    work = "A draw just after `world.play`, among 5,000 emitters"
    yield Row(work, "a quiet draw", base, [time], 1.5, 1.1, cost=True)
