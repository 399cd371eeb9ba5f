"""Bullets among moving sprites, and what many platforms cost to compile."""

import os
import random
import subprocess
import sys
import time

import pygame

from benchmarks.report import verdict
from motes import Emitter, Field, Kill, StandardParticle, Targets, Vec2, World

BULLETS, ENEMIES = 5000, 200
ARENA = pygame.Rect(0, 0, 1920, 1080)
DT, SPEED, LIFE = 1 / 60, 300, 2.0


class Enemy(pygame.sprite.Sprite):
    def __init__(self, dice):
        super().__init__()
        self.rect = pygame.Rect(dice.uniform(0, ARENA.w), dice.uniform(0, ARENA.h), 16, 16)
        self.velocity, self.hp = (dice.choice((-2, -1, 1, 2)), dice.choice((-2, -1, 1, 2))), 0

    def update(self):
        self.rect.move_ip(self.velocity)
        if not ARENA.contains(self.rect):
            self.velocity = -self.velocity[0], -self.velocity[1]


class Bullet:
    __slots__ = ("damage", "life", "rect", "vx", "vy", "x", "y")

    def __init__(self, x, y, angle):
        self.x, self.y, self.life, self.damage = x, y, LIFE, 1
        self.vx, self.vy = Vec2.from_angle(angle, SPEED)
        self.rect = pygame.Rect(x, y, 6, 6)


class ByHand:
    """A list of slotted objects with `Rect.collidelist`, which tests only where each one ends."""

    def __init__(self, enemies):
        self.enemies, self.bullets = enemies, []

    def fire(self, shots):
        self.bullets += [Bullet(*shot) for shot in shots]

    def update(self):
        enemies = self.enemies.sprites()
        rects, kept = [enemy.rect for enemy in enemies], []
        for bullet in self.bullets:
            bullet.x += bullet.vx * DT
            bullet.y += bullet.vy * DT
            bullet.life -= DT
            bullet.rect.center = bullet.x, bullet.y
            if (index := bullet.rect.collidelist(rects)) >= 0:
                enemies[index].hp -= bullet.damage
            elif bullet.life > 0:
                kept.append(bullet)
        self.bullets = kept


class Shot(StandardParticle):
    damage = Field(1)


class WithMotes:
    def __init__(self, enemies):
        self.world = World(seed=1)
        behaviors = [Kill(Targets(enemies), radius=3)]
        self.bullets = self.world.add(
            Emitter(Shot, lifetime=LIFE, behaviors=behaviors, on_contact=self.hit)
        )
        self.world.warm_up(self.bullets)

    def hit(self, events):
        for event in events:
            event.target.hp -= event.damage

    def fire(self, shots):
        vx, vy = zip(*(Vec2.from_angle(angle, SPEED) for *_, angle in shots), strict=True)
        self.bullets.emit(len(shots), at=[shot[:2] for shot in shots], vx=vx, vy=vy)

    def update(self):
        self.world.update(DT)


def frames_of(kind):
    """Yields the seconds that each frame's update and hits take, and its hits.

    Moving the sprites, and firing to keep up the number of bullets, are not timed.
    """
    dice = random.Random(1)
    enemies = pygame.sprite.Group(Enemy(dice) for _ in range(ENEMIES))
    game = kind(enemies)
    while True:
        enemies.update()
        if missing := BULLETS - len(game.bullets):
            limits = (*ARENA.size, 360)
            game.fire([[dice.uniform(0, most) for most in limits] for _ in range(missing)])
        before, start = sum(enemy.hp for enemy in enemies), time.thread_time()
        game.update()
        yield time.thread_time() - start, before - sum(enemy.hp for enemy in enemies)


def bullets():
    """Median seconds and hits in a frame: by hand, and with motes. They take turns."""
    games = frames_of(ByHand), frames_of(WithMotes)
    results = [], []
    for _ in range(6):
        for game, found in zip(games, results, strict=True):
            found += [next(game) for _ in range(30)][5:]
    return [[sorted(column)[len(column) // 2] for column in zip(*r, strict=True)] for r in results]


PLATFORMS = {
    "one `Bounce(Rect)`": "[Bounce(rects[0])]",
    "200 in one `Targets`": "[Bounce(Targets(rects))]",
    "200 in a list": "[Bounce(rects)]",
    "200 separate `Bounce(Rect)`": "[Bounce(rect) for rect in rects]",
}
COMPILING = """
import time
from motes import *
World().add(Emitter(burst=1, gravity=(0, 1)))  # loads the compiler
rects = [Rect(40 * k, 100 + k, 30, 10) for k in range(200)]
start, world = time.process_time(), World()
sparks = world.add(Emitter(rate=600, gravity=(0, 900), behaviors={}))
world.step()
first = time.process_time()
if len(sparks.behaviors) > 1:
    sparks.behaviors.append(Bounce(Circle((0, 50), 9)))
else:
    rects.append(Circle((0, 50), 9))
world.step()
print(first - start, time.process_time() - first)
"""


def compile_seconds(behaviors):
    """To the end of the first step, and for one more platform: waiting, and with no cache."""
    command = [sys.executable, "-c", COMPILING.format(behaviors)]
    settings = {"MOTES_CACHE": "0", "MOTES_BACKGROUND": "0"}
    printed = subprocess.check_output(command, env=os.environ | settings, text=True)
    return [float(word) for word in printed.split()]


def figures():
    (by_hand, their_hits), (seconds, hits) = bullets()
    yield (
        f"{BULLETS:,} bullets among {ENEMIES} moving pygame sprites, update and hits: "
        f"{seconds * 1000:.2f} ms a frame ({hits} hits), against {by_hand * 1000:.1f} ms "
        f"({their_hits} hits) for slotted objects with `Rect.collidelist`. That is "
        f"{by_hand / seconds:.1f}x."
        + verdict(f"15x {'met' if by_hand >= 15 * seconds else 'MISSED'}; goal 40x")
    )
    tries = [{name: compile_seconds(code) for name, code in PLATFORMS.items()} for _ in range(3)]
    (name, (one, _)), *others = ((name, min(each[name] for each in tries)) for name in PLATFORMS)
    cases = [
        f"{first / one:.2f}x for {name} (one more takes {more * 1000:.1f} ms)"
        for name, (first, more) in others
    ]
    target = verdict(
        f"2x {'met' if all(first <= 2 * one for _, (first, _) in others) else 'MISSED'}"
    )
    yield f"Compiling platforms, against {one:.2f} s for {name}: {'; '.join(cases)}.{target}"


if __name__ == "__main__":
    print(*figures(), sep="\n")
