"""Clearing a world, and drawing a part of it."""

import numpy as np
import pytest

from motes import Canvas, Effect, Emitter, World

COLORS = {-1: (255, 0, 0), 0: (0, 255, 0), 5: (0, 0, 255)}


def dot(layer, **more):
    place = 10 + 20 * list(COLORS).index(layer), 10
    return Emitter(
        burst=1, image="square", size=8, color=COLORS[layer], layer=layer, position=place, **more
    )


def layers_shown(draw):
    canvas = Canvas(60, 20, "black")
    draw(canvas)
    row = canvas.to_array()[10, :, :3]
    return [layer for layer, color in COLORS.items() if (row == color).all(axis=1).any()]


@pytest.mark.parametrize(
    ("layers", "shown"),
    [(None, [-1, 0, 5]), (0, [0]), ([5, -1], [-1, 5]), (range(10**9), [0, 5]), ((), [])],
)
def test_only_the_chosen_layers_are_drawn(layers, shown):
    world = World(engine="numpy")
    for layer in COLORS:
        world.add(dot(layer))
    assert layers_shown(lambda canvas: world.draw(canvas, layers=layers)) == shown


def test_a_choice_of_layers_follows_the_emitters():
    world = World(engine="numpy")
    emitter = world.add(dot(0))
    assert layers_shown(lambda canvas: world.draw(canvas, layers=np.int64(3))) == []
    emitter.layer = 3
    assert layers_shown(lambda canvas: world.draw(canvas, layers=3)) == [0]


@pytest.mark.parametrize("layers", ["top", 1.5, [1, None]])
def test_layers_are_whole_numbers(layers):
    with pytest.raises(TypeError, match="layers takes"):
        World(engine="numpy").draw(Canvas(4, 4), layers=layers)


def test_a_playback_draws_its_own_visible_emitters():
    world = World(engine="numpy")
    world.add(dot(-1))
    playback = world.play(Effect(dot(0), dot(5, visible=False)))
    assert layers_shown(playback.draw) == [0]
    playback.emitters[1].visible = True
    assert layers_shown(playback.draw) == [0, 5]
    world.remove(playback)
    assert layers_shown(playback.draw) == []


def test_clearing_keeps_added_emitters_and_nothing_else():
    world, heard = World(engine="numpy"), []
    fountain = world.add(Emitter(rate=60, on_death=heard.append))
    playback = world.play(Emitter(rate=60), on_finished=heard.append)
    world.step(10)
    world.clear()
    assert (len(world), world.emitters, playback.finished) == (0, (fountain,), True)
    world.step(3)
    assert (len(world), heard) == (3, [])
