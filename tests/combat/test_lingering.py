"""Trails with no head, and trails that outlive their particles."""

import numpy as np
import pytest
from combat.pictured import picture, played

from motes import Behavior, Circle, Emitter, Trail, World


def shot(linger=True, **settings):
    trail = Trail(0.2, 4, end_width=1, head=False, linger=linger)
    defaults = {"burst": 1, "angle": 0, "speed": 240, "lifetime": 0.25, "size": 6}
    return Emitter(**defaults | settings, trail=trail, color="orange")


class Halt(Behavior):
    def update(self, p, dt):
        if p.age > 0.25 - 1e-4:
            p.velocity = (0, 0)


def test_a_trail_with_no_head():
    world = played(shot(False, size=12), 10, (10, 40))
    emitter = world.emitters[0]
    emitter.trail.width = 0.25
    assert picture(world)[40, 30, 0] and not picture(world)[44, 50, 0]
    emitter.trail.head = True
    assert picture(world)[44, 50, 0]


@pytest.mark.parametrize("engine", ["auto", "numpy", "python"])
def test_it_is_drawn_as_if_its_particle_had_stopped(engine):
    dead = played(shot(), 12, (10, 40), engine)
    stopped = played(shot(False, lifetime=9, behaviors=[Halt()]), 12, (10, 40))
    seen = 0
    for _ in range(24):
        for world in (dead, stopped):
            world.update(0.013)
        assert abs(picture(dead) - picture(stopped)).max() <= 2
        seen += len(dead) == 0 and picture(dead)[..., 0].any()
    assert seen > 10 and not dead.playbacks


def test_nothing_else_knows_of_it_but_the_effect_waits():
    ended = []
    world = played(shot(), 18, (10, 40), on_finished=ended.append)
    (emitter,) = world.emitters
    assert picture(world)[..., 0].any() and not ended and not emitter.finished
    assert len(world) == len(emitter) == len(emitter.hits(Circle((70, 40), 50))) == 0
    world.step(12)
    assert len(ended) == 1 and not picture(world)[..., 0].any()


def test_a_kill_leaves_one_and_clearing_does_not():
    world = played(shot(), 10, (10, 40))
    (emitter,), before = world.emitters, picture(world)
    emitter.kill([0])
    assert np.array_equal(picture(world), before) and before[..., 0].any()
    emitter.clear()
    assert not picture(world)[..., 0].any()


@pytest.mark.parametrize("change", ["remove", "hide", "no trail", "segments", "no linger"])
def test_it_goes_with_its_emitter_or_its_trail(change):
    world = played(shot(), 17, (10, 40))
    (emitter,) = world.emitters
    assert picture(world)[..., 0].any()
    {
        "remove": lambda: world.remove(emitter),
        "hide": lambda: setattr(emitter, "visible", False),
        "no trail": lambda: setattr(emitter, "trail", None),
        "segments": lambda: setattr(emitter.trail, "segments", 2),
        "no linger": lambda: setattr(emitter.trail, "linger", False),
    }[change]()
    assert not picture(world)[..., 0].any()


def test_seeking_rewinding_and_saving_keep_it():
    world = played(shot(rate=30, duration=0.2, gravity=(0, 200)), 22, (90, 30), flip_x=True)
    snapshot, saved, before = world.snapshot(), world.to_bytes(), picture(world)
    world.step(5)
    after, loaded = picture(world), World.from_bytes(saved, engine="numpy")
    world.restore(snapshot)
    for each in (world, loaded):
        assert np.array_equal(picture(each), before)
        each.step(5)
        assert np.array_equal(picture(each), after)
    world.playbacks[0].seek(22 / 60)
    assert np.array_equal(picture(world), before) and not np.array_equal(before, after)
