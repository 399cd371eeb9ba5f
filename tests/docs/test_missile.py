"""The missile of the page on bullets, run as it is written there, among real pygame sprites."""

import re
from pathlib import Path

import numpy as np
import pygame
import pytest

import motes
from motes import Emitter, Field, Kill, StandardParticle, Targets, Vec2, World

PAGE = Path(__file__).parents[2] / "docs" / "bullets.md"
BLOCKS = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)
(EXAMPLE,) = [block for block in BLOCKS if "class Missile" in block]


class Ship(pygame.sprite.Sprite):
    def __init__(self, center, size):
        super().__init__()
        self.rect, self.hp = pygame.Rect((0, 0), size), 100
        self.rect.center = center

    @property
    def position(self):
        return self.rect.center


class Sound:
    plays = 0

    def play(self):
        self.plays += 1


def flown(angle, player_x, steps):
    """Where a missile is after each step, by the midpoint rule in Python's floats."""
    position, velocity, dt = Vec2(300, 50), Vec2.from_angle(angle, 240), 1 / 60
    for step in range(steps):
        pull = (Vec2(player_x(step), 900) - position - velocity * dt / 2).with_length(600)
        position, velocity = position + (velocity + pull * dt / 2) * dt, velocity + pull * dt
    return position, velocity


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("engine", ["native", "numpy", "python"])
def test_it_homes_hits_and_bursts(engine):
    world, sound = World(seed=1, engine=engine), Sound()
    player, struck, missed = (
        Ship((300, 900), (20, 20)),
        Ship((300, 200), (8, 8)),
        Ship((0, 0), (8, 8)),
    )
    game = {
        "world": world, "player": player, "boss": Ship((300, 50), (60, 60)),
        "enemies": pygame.sprite.Group(struck, missed), "pop_sound": sound, "motes": motes,
        **{kind.__name__: kind for kind in (Emitter, Field, Kill, StandardParticle, Targets, Vec2)},
    }  # fmt: skip

    class Shard(StandardParticle):
        damage = Field(0)

    game["shards"] = shards = Emitter(Shard, speed=100)
    exec(compile(EXAMPLE, str(PAGE), "exec"), game)
    missiles = game["missiles"]
    magic = [emitter for emitter in world.emitters if emitter not in (missiles, shards)]
    before = magic[0].position
    player.rect.x += 7
    world.update(0.001)
    assert magic[0].position - before == (7, 0)
    for emitter in magic:  # which would take the python engine a minute
        world.remove(emitter)

    def player_x(step):
        return 300 + 5 * max(step - 30, 0)

    for step in range(90):
        assert (sound.plays, len(shards)) == (0, 0)
        player.rect.centerx = player_x(step)
        world.step()
        if step == 88:
            places = [flown(angle, player_x, 89)[0] for angle in (80, 100)]
            flying = missiles.particles
            assert np.stack([flying.x, flying.y], 1) == pytest.approx(np.array(places), abs=0.05)

    assert (struck.hp, missed.hp, len(missiles), sound.plays) == (95, 100, 0, 2)
    ways = np.repeat([flown(angle, player_x, 90)[1].with_length(100) for angle in (80, 100)], 5, 0)
    flying = shards.particles
    assert np.stack([flying.vx, flying.vy], 1) == pytest.approx(ways, abs=0.05)
    assert flying.damage.tolist() == [5] * 10
