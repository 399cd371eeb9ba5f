"""Particles as a plain list of objects, which needs no library."""

import math
import random

from benchmarks.workload import DT, GRAVITY, SPEED

FADES = 64


class Spark:
    __slots__ = ("fade", "fade_step", "vx", "vy", "x", "y")

    def __init__(self, x: float, y: float, life: float) -> None:
        angle, speed = random.random() * math.tau, random.random() * SPEED * DT
        self.x, self.y, self.fade, self.fade_step = x, y, 0.0, FADES * DT / life
        self.vx, self.vy = math.cos(angle) * speed, math.sin(angle) * speed


def advanced(sparks: list[Spark]) -> list[Spark]:
    pull = GRAVITY * DT * DT
    for spark in sparks:
        spark.vy += pull
        spark.x += spark.vx
        spark.y += spark.vy
        spark.fade += spark.fade_step
    return [spark for spark in sparks if spark.fade < FADES]
