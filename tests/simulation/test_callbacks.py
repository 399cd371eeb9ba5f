"""Emitters, clocks and sketches check a callback in one way."""

import functools

import pytest

import motes


def with_volume(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments, 0.5)

    return wrapper


def without_arguments(function):
    return functools.wraps(function)(lambda: function(None))


def give_to_emitter(name):
    def give(world, callback):
        floor = motes.Bounce(motes.Line((-9, 1), (9, 1)))
        falling = {"burst": 1, "lifetime": 0.1, "gravity": (0, 900), "behaviors": [floor]}
        world.add(motes.Emitter(**falling, **{name: callback}))

    return give


GIVERS = [
    *map(give_to_emitter, ["on_finished", "on_death", "on_contact"]),
    lambda world, callback: world.clock.schedule_once(callback, 0.1),
]


@pytest.mark.parametrize("give", GIVERS)
def test_only_the_outermost_signature_counts(give):
    world, volumes = motes.World(engine="numpy"), []
    give(world, with_volume(lambda first, volume: volumes.append(volume)))
    world.step(10)
    assert volumes[:1] == [0.5]
    with pytest.raises(TypeError, match="too many positional"):
        give(world, without_arguments(lambda first: None))


def test_so_it_does_for_a_sketchs_hooks():
    pytest.importorskip("pygame")

    class Loud(motes.Sketch):
        @with_volume
        def update(self, dt, volume):
            self.volume = volume

    assert Loud().simulate(0.1).volume == 0.5
