"""Without native code, layers that look alike are worked on together, to the same effect."""

import numpy as np
import pytest

from motes import Canvas, Curve, Emitter, Glow, Range, Trail, World
from motes._world import simulation_of
from motes.render.geometry._instances import runs_of


@pytest.mark.parametrize(
    "look", [{}, {"order": "newest_first"}, {"trail": Trail(0.1, 3)}, {"glow": Glow()}]
)
def test_they_give_the_picture_of_each_drawn_alone(look):
    world = World(3, engine="numpy")
    for number in range(6):
        image = np.full((4, 4, 4), 255 if number < 4 else 99, np.uint8)
        emitter = Emitter(
            rate=40 * number,
            speed=Range(0, 200),
            image=image,
            size=Curve(6, 2),
            space="local",
            **look,
        )
        playback = world.play(emitter, at=(20 + 9 * number, 40), scale=1 + number / 4)
        world.step(2)
        playback.position += (3, number)
    world.update(0.025)
    together, alone = Canvas(100, 80), Canvas(100, 80)
    world.draw(together)
    for emitter in world.emitters:
        emitter.draw(alone)
    assert alone.to_array().any()
    assert np.array_equal(together.to_array(), alone.to_array())


def test_emitters_that_were_each_given_the_same_image_are_one_run():
    world = World(engine="numpy")
    for level in (255, 255, 255, 99):
        world.add(Emitter(image=np.full((3, 3, 4), level, np.uint8)))
    layers = [live.layer for live in simulation_of(world).registry.live.values()]
    assert len(runs_of(layers)) == 2
