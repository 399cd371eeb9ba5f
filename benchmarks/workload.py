"""What every contender is asked to do, and how it is timed."""

import os
import random
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from motes.lowlevel import finish_background

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

SIZE = (1280, 720)
DT = 1 / 60
BURST, SPEED, GRAVITY, LIFE, LAST_ALPHA = 200, 300, 180, 2, 0.06
KILL_CHANCE = 0.001  # in each step, where lives vary
PULL, FLOOR = 4e6, 700  # for the attractor, which is in the middle of the screen
TURN_SECONDS = 0.05

PLUS = np.full((3, 3, 4), 255, np.uint8)
PLUS[..., 3] = [[0, 128, 0], [128, 255, 128], [0, 128, 0]]


def soft_dot(side: int) -> np.ndarray:
    across = np.linspace(-1, 1, side + 2)[1:-1]
    pixels = np.full((side, side, 4), 255, np.uint8)
    pixels[..., 3] = 255 * (1 - np.hypot(*np.meshgrid(across, across)) ** 2).clip(0) ** 2
    return pixels


def screen() -> Any:
    import pygame  # which Pyodide's benchmarks do without

    return pygame.display.get_surface() or pygame.display.set_mode(SIZE)


def burst_places(live: int, life: float = LIFE) -> Iterator[list[tuple[float, float]]]:
    """For each frame, where the bursts go off that keep about `live` particles alive."""
    generator, owed = random.Random(1), 0.0
    while True:
        count, owed = divmod(owed + live / life * DT / BURST, 1)
        yield [
            (generator.uniform(0, SIZE[0]), generator.uniform(0, SIZE[1] * 2 / 3))
            for _ in range(int(count))
        ]


def medians(
    contenders: dict[str, Callable[[], object]],
    repeats: int = 9,
    untimed: dict[str, Callable[[], object]] | None = None,
) -> dict[str, float]:
    """Seconds a call. Contenders take turns; each turn gives a median, and so do the turns.

    `untimed` has work that must be done before each of a contender's calls.
    """
    turns: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, call in contenders.items():
            times: list[float] = []
            while sum(times) < TURN_SECONDS:
                if untimed:
                    untimed[name]()
                times.append(timed(call))
            turns[name].append(statistics.median(times))
        finish_background()  # these are times of finished code; `first_use` times what comes before
    return {name: statistics.median(times) for name, times in turns.items()}


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


class Contender:
    """Keeps a steady number of particles alive."""

    def update(self) -> None:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def frame(self) -> None:
        self.update()
        self.draw()

    def settled(self, seconds: float = 3.1) -> "Contender":
        for _ in range(round(seconds / DT)):
            self.update()
        return self
