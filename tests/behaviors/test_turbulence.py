"""What the reference says about how `Turbulence` spreads particles."""

import numpy as np
import pytest

from motes import Emitter, Rect, Turbulence, World


def densities(strength, drag):
    world, stir = World(seed=1), Turbulence(strength, scale=80)
    settings = {"burst": 40_000, "capacity": 40_000, "lifetime": None, "drag": drag}
    emitter = world.add(Emitter(shape=Rect(-1000, -1000, 2000, 2000), behaviors=[stir], **settings))
    world.step(360)
    return np.histogram2d(emitter.particles.x, emitter.particles.y, 40, [[-400, 400]] * 2)[0]


@pytest.mark.parametrize(("strength", "drag"), [(200, 2), (1000, 5)])
def test_a_little_drag_gathers_particles_into_webs(strength, drag):
    counts = densities(strength, drag)
    assert counts.max() > 10 * counts.mean()


@pytest.mark.parametrize(("strength", "drag"), [(200, 0), (200, 16), (1000, 36)])
def test_none_or_much_leaves_them_as_even_as_chance_does(strength, drag):
    counts = densities(strength, drag)
    assert counts.var() / counts.mean() < 1.3
