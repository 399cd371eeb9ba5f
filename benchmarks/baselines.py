"""The best that a competent user would write without motes."""

import math
import random

import numpy as np
import pygame

from benchmarks.sparks import FADES, Spark, advanced
from benchmarks.workload import (
    BURST,
    DT,
    FLOOR,
    GRAVITY,
    KILL_CHANCE,
    LAST_ALPHA,
    LIFE,
    PLUS,
    PULL,
    SIZE,
    SPEED,
    Contender,
    burst_places,
    screen,
    soft_dot,
)


def surface_of(pixels: np.ndarray) -> pygame.Surface:
    screen()
    return pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGBA").convert_alpha()


def faded_frames(pixels: np.ndarray, additive: bool = False) -> list[pygame.Surface]:
    frames = []
    for alpha in np.linspace(1, LAST_ALPHA, FADES):
        faded = pixels.copy()
        faded[..., 3] = pixels[..., 3] * alpha
        if additive:  # adding ignores alpha, so it goes into the colour
            faded[..., :3] = faded[..., 3:]
        frames.append(surface_of(faded).convert() if additive else surface_of(faded))
    return frames


class ListBursts(Contender):
    """A list of slotted objects, drawn with one `fblits` from pre-faded frames."""

    def __init__(self, live: int, varied: bool = False) -> None:
        self.places, self.varied = burst_places(live), varied
        self.sparks: list[Spark] = []
        self.frames = faded_frames(PLUS)

    def update(self) -> None:
        if self.varied:
            for spark in random.sample(self.sparks, int(len(self.sparks) * KILL_CHANCE)):
                spark.fade = FADES
        self.sparks = advanced(self.sparks)
        for x, y in next(self.places):
            self.sparks += [
                Spark(x, y, random.uniform(1, 3) if self.varied else LIFE) for _ in range(BURST)
            ]

    def draw(self) -> None:
        frames = self.frames
        # A generator, as a list of so many tuples would keep the garbage collector busy.
        screen().fblits((frames[int(s.fade)], (s.x, s.y)) for s in self.sparks)


class ListEmitters(ListBursts):
    """Many steady emitters, which at best share one list and one `fblits`."""

    def __init__(self, positions: list[tuple[float, float]], each: int) -> None:
        super().__init__(0)
        self.positions, self.per_step = positions, each / LIFE * DT
        self.owed = [random.random() for _ in positions]

    def update(self) -> None:
        self.sparks = advanced(self.sparks)
        for index, (x, y) in enumerate(self.positions):
            self.owed[index] += self.per_step
            if self.owed[index] >= 1:
                self.owed[index] -= 1
                self.sparks.append(Spark(x, y, LIFE))


class NumpyBursts(Contender):
    """Preallocated float32 rows, updated in place and compacted with a mask."""

    def __init__(self, live: int, varied: bool = False, side: int = 3) -> None:
        self.places, self.varied = burst_places(live), varied
        self.random = np.random.default_rng(1)
        self.data, self.count = np.zeros((7, live * 2), np.float32), 0
        self.flags = pygame.BLEND_RGB_ADD if side > 3 else 0
        self.frames = np.empty(FADES, object)
        self.frames[:] = faded_frames(soft_dot(side) if side > 3 else PLUS, additive=side > 3)

    def update(self) -> None:
        self.advance()
        self.births()

    def advance(self) -> None:
        x, y, vx, vy, age, life, alpha = live = self.data[:, : self.count]
        vy += GRAVITY * DT
        x += vx * DT
        y += vy * DT
        age += DT
        np.multiply(age / life, LAST_ALPHA - 1, out=alpha)
        alpha += 1
        keep = age < life
        if self.varied:
            keep &= self.random.random(self.count, np.float32) >= KILL_CHANCE
        self.count = int(np.count_nonzero(keep))
        for row in live:
            row[: self.count] = row[keep]

    def births(self) -> None:
        for place in next(self.places):
            self.burst(*place)

    def burst(self, x: float, y: float) -> None:
        new = self.data[:, self.count : self.count + BURST]
        angle, speed, life = self.random.random((3, BURST), np.float32)
        angle *= math.tau
        speed *= SPEED
        new[0], new[1], new[4], new[6] = x, y, 0, 1
        new[2], new[3] = np.cos(angle) * speed, np.sin(angle) * speed
        new[5] = 1 + 2 * life if self.varied else LIFE
        self.count += BURST

    def draw(self) -> None:
        x, y, _, _, age, life, _ = self.data[:, : self.count]
        frames = self.frames[(age / life * FADES).astype(np.intp)].tolist()
        points = zip(x.astype(np.int32).tolist(), y.astype(np.int32).tolist(), strict=True)
        screen().fblits(zip(frames, points, strict=True), self.flags)


class NumpyAttractor(NumpyBursts):
    """The same bursts, also pulled toward a point and bouncing on a floor."""

    def advance(self) -> None:
        x, y, vx, vy = self.data[:4, : self.count]
        dx, dy = SIZE[0] / 2 - x, SIZE[1] / 2 - y
        square = dx * dx + dy * dy + 100
        pull = PULL * DT / (square * np.sqrt(square))
        vx += dx * pull
        vy += dy * pull
        below = np.flatnonzero(y > FLOOR)
        y[below] = FLOOR
        vy[below] *= -0.8
        super().advance()


class Rotozoom(NumpyBursts):
    """`rotozoom`, a tint and a `blit` for each sprite that is on the screen."""

    def __init__(self, live: int, image: np.ndarray) -> None:
        super().__init__(live)
        self.image = surface_of(image)
        self.looks = [(random.uniform(16, 64), random.uniform(0, 360)) for _ in range(live * 2)]

    def draw(self) -> None:
        target, image = screen(), self.image
        width, visible = image.get_width(), target.get_rect().inflate(90, 90)
        rows = self.data[:, : self.count].T.tolist()
        for (x, y, _, _, age, _, alpha), (size, angle) in zip(rows, self.looks, strict=False):
            if visible.collidepoint(x, y):
                sprite = pygame.transform.rotozoom(image, angle + 90 * age, size / width)
                sprite.fill((255, 160, 60, alpha * 255), special_flags=pygame.BLEND_RGBA_MULT)
                target.blit(sprite, sprite.get_rect(center=(x, y)))
