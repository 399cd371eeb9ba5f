"""The game's own objects, as `follow` and `Targets` both read them, and indices into them."""

import copy
from types import SimpleNamespace

import pygame
import pytest

from motes import Emitter, Kill, StandardParticle, Targets, Vec2, World


def sprite_at(x, y):
    sprite = pygame.sprite.Sprite()
    sprite.rect = pygame.Rect(x - 8, y - 8, 16, 16)
    return sprite


class Walker:
    x, y, radius = 50, 0, 5

    def position(self):
        return "a method, and not a place"


@pytest.mark.parametrize(
    "thing",
    [
        SimpleNamespace(pos=pygame.Vector2(50, 0), radius=5),
        SimpleNamespace(center=(50, 0), width=10, height=10),
        SimpleNamespace(rect=None, position=(50, 0), radius=5),  # as pygame-ce's sprites begin
        Walker(),
    ],
)
def test_whatever_can_be_followed_can_be_hit(thing):
    world, hits = World(engine="numpy"), []
    assert Emitter().follow(thing).position == (50, 0)
    world.add(Emitter(burst=1, angle=0, speed=900, behaviors=[Kill(thing)], on_contact=hits.extend))
    world.step(4)
    assert [(hit.target, round(hit.point.x)) for hit in hits] == [(thing, 45)]


def test_a_point_cannot_be_followed():
    with pytest.raises(TypeError, match="never moves"):
        Emitter().follow(Vec2(1, 2))


def test_the_indices_of_pairs_hold_while_sprites_are_killed():
    sprites = [sprite_at(x, 0) for x in (0, 100, 200, 300)]
    group = pygame.sprite.Group(sprites)
    foes, bullets = Targets(group), World(engine="numpy").add(Emitter(size=4))
    bullets.emit(3, x=[0, 0, 100])
    for _, index in bullets.pairs(foes):
        foes[index].kill()
    assert set(group) == set(foes) == set(sprites[2:])


@pytest.mark.parametrize("engine", ["numpy", "python"])
def test_the_indices_of_nearest_hold_while_calls_kill_sprites(engine):
    sprites = [sprite_at(x, 0) for x in (0, 100, 200, 300)]
    group = pygame.sprite.Group(sprites)
    foes = Targets(group)

    class Mine(StandardParticle):
        def update(self, p, dt):
            p.call(lambda index: foes[index].kill(), p.nearest(foes).index)
            p.kill()

    world = World(engine=engine)
    world.add(Emitter(Mine)).emit(2, x=[10, 110])
    world.step()
    assert set(group) == set(sprites[2:])


def test_a_copy_of_a_world_sees_foes_that_come_to_an_empty_group():
    world, group = World(engine="numpy"), pygame.sprite.Group()
    world.add(Emitter(name="mines", burst=1, behaviors=[Kill(group)]))
    twin = copy.deepcopy(world)
    group.add(sprite_at(0, 0))
    twin.step()
    assert len(twin["mines"]) == 0


def test_saving_warns_of_a_list_of_foes_that_is_empty_for_now():
    world = World(engine="numpy")
    world.add(Emitter(name="mines", burst=1, behaviors=[Kill([])]))
    world.step()
    with pytest.warns(RuntimeWarning, match="leaves out: the Targets in shape of Kill"):
        data = world.to_bytes()
    assert len(World.from_bytes(data, engine="numpy")["mines"]) == 1
