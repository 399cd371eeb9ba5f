"""The draw calls of a scene follow it as emitters come, go and change."""

import random

from gl.pictures import CLEAR, on_framebuffer, read
from render.test_changing_scenes import calls_to_draw_after_a_play, churn, one_by_one

from motes import World


def test_a_changing_world_looks_as_its_emitters_do_one_by_one(framebuffer):
    world = World(seed=1)
    for _ in churn(world, random.Random(3), 30):
        together = on_framebuffer(world, framebuffer)
        framebuffer.clear(*CLEAR)
        one_by_one(world.emitters, framebuffer)
        assert (together == read(framebuffer)).all()
    assert len(world.emitters) > 5


def test_the_python_that_follows_a_play_does_not_grow_with_the_world(framebuffer):
    calls_to_draw_after_a_play(2, framebuffer)  # links the shaders
    few, many = (calls_to_draw_after_a_play(count, framebuffer) for count in (5, 150))
    assert few == many
