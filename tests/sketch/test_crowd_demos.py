import numpy as np

from motes.demos.life import Life
from motes.demos.water import Water


def test_the_water_tilts_and_can_be_topped_up():
    demo = Water(seed=1)
    before = len(demo.simulate(0.1).water)
    demo.simulate(0.2, "0 mousedown 700 100; 0 keydown right")
    assert len(demo.water) - before == 90
    assert demo.water.gravity == (450, 900)


def test_life_gathers_into_cells_of_one_species():
    cells = Life(seed=1).simulate(1.5).cells.particles
    points = cells.x + 1j * cells.y
    nearest = np.argsort(abs(points[:300, None] - points))[:, 1]
    assert np.mean(cells.species[nearest] == cells.species[:300]) > 0.4  # by chance, 0.2
