"""The demos of grids and gravity answer the mouse."""

import numpy as np

from motes.demos.orbits import Orbits
from motes.demos.slime import Slime


def test_the_moulds_gather_at_food_and_flee_poison():
    demo = Slime(seed=1)

    def near_the_mouse(script):
        moulds = [mould.particles for mould in demo.simulate(0.5, script).world.emitters]
        return sum((np.hypot(each.x - 270, each.y - 270) < 40).sum() for each in moulds)

    calm = near_the_mouse("0 move 270 270")
    assert near_the_mouse("0 mousedown") > 2 * calm
    assert demo.screenshot().get_at((270, 270))[0] > 200
    assert near_the_mouse("0 mouseup; 0 mousedown 270 270 right") < calm


def test_a_drag_flings_a_galaxy_and_space_starts_again():
    demo = Orbits(seed=1).simulate(0.1, "0 mousedown 100 100; 0.05 mouseup 200 100")
    flung = demo.stars.particles.id >= 7000
    assert flung.sum() == 900 and 55 < demo.stars.particles.vx[flung].mean() < 65
    assert min(demo.screenshot().get_at((350, 290))[:3]) > 200
    assert len(demo.simulate(0.05, "0 key space").stars) == 7000
