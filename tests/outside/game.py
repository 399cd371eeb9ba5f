"""A little game, whose state is kept in all the ways that Python programmers keep it."""

import collections
import dataclasses
import enum
import functools
import random
import sys
import weakref
from typing import NamedTuple

import numpy as np
import pygame

from motes import Circle, Vec2

this = sys.modules[__name__]


class Weather(enum.Enum):
    CALM = 1
    STORM = 2

    def push(self):
        return self.value * wind

    def reach(self):
        return player.x


class Rank(enum.IntEnum):
    LOW = 1
    HIGH = 5


class Stats(NamedTuple):
    strength: float
    luck: int

    def bonus(self):
        return self.strength + wind


@dataclasses.dataclass
class Config:
    gravity: float = 9.5
    scale = 2


@dataclasses.dataclass(frozen=True, slots=True)
class Spring:
    rest: float

    def pull(self, x):
        return (self.rest - x) * wind


class Body(pygame.sprite.Sprite):
    def __init__(self, x):
        super().__init__()
        self.x, self.hp, self.rect = x, 10, pygame.Rect(x, 0, 20, 10)
        self.pos, self.visible, self.target = pygame.Vector2(x, 4), True, None

    @property
    def position(self):
        return self.x, self.x / 2

    def distance_to(self, x):
        return abs(self.x - x) + wind

    def hurt(self, amount):
        self.hp -= amount

    @staticmethod
    def drift():
        return wind * 3

    @classmethod
    def top_speed(cls):
        return cls.speed


class Boss(Body):
    def distance_to(self, x):
        return super().distance_to(x) * 2


class Dice:
    rng = random.Random(1)
    generator = np.random.default_rng(1)

    @property
    def roll(self):
        return self.rng.random()


class Turnstile:
    turns = 0

    @property
    def is_open(self):
        self.turns += 1
        return True


class Lookup:
    def __getitem__(self, x):
        return x * wind

    def __call__(self, x):
        return x + wind


@functools.cache
def slow_square(n):
    return n * n


def gust(x, factor=2):
    return x + wind * factor


def reset():
    global player, boss, foes, group, config, settings, grid, heights, log, wall, dice, lookup
    player, boss, config, dice, lookup = Body(10), Boss(70), Config(), Dice(), Lookup()
    foes, log, wall = [Body(1), Body(2)], [], Circle((0, 0), 10)
    group = pygame.sprite.Group(foes)
    settings = {"physics": {"wind": 0}, "levels": [{"speed": 0}]}
    grid, heights = np.zeros((2, 3)), np.zeros(4, np.float32)
    this.turnstile, this.weak_player = Turnstile(), weakref.ref(player)
    this.trail = collections.deque(maxlen=2)
    advance(0)


def advance(turn):
    """Change everything. Whole numbers become floats, and objects are replaced by others."""
    global wind, level, paused, weather, rank, name, stats, spot, ticks, keys, maybe, tint
    wind, level, paused = (2, -3.5, 8.25)[turn], turn + 1, turn == 1
    weather, rank = (Weather.STORM, Rank.HIGH) if turn == 1 else (Weather.CALM, Rank.LOW)
    name, stats, spot = ("ice", "fire", "ice")[turn], Stats(wind, turn), Vec2(wind, 4)
    ticks, keys, maybe = 10**12 + turn * 250, {turn, 7}, None if turn == 1 else wind
    tint = pygame.Color(40 * turn, 0, 9)
    player.x, player.visible = (10, 50.5, 90)[turn], turn != 1
    player.rect = pygame.Rect(turn * 18 - 4, 0, 20, 10)
    player.pos.update(3 + turn, 4)
    player.target = None if turn == 0 else boss
    boss.x, config.gravity, Config.scale, Body.speed = 70 + turn, 9.5 + turn, 2 + turn, 5 + turn
    settings["physics"] = {"wind": wind}
    settings["levels"][0]["speed"] = 100 * turn
    grid[:], heights[:], wall.center = np.arange(6).reshape(2, 3) * wind, turn, (turn * 20, 0)
    this.trail.append(wind)
    for index, foe in enumerate(foes):
        foe.x, foe.hp = foe.x + 7, (index + turn) % 2 + 1
    if turn == 2:
        foes.append(Body(33))
        group.add(foes[-1])
