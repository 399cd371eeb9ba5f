"""Kinds that use grids, for several files of tests."""

import numpy as np

from motes import Behavior, Emitter, Grid, Param, Range, World


class Forage(Behavior):
    """Drifts up the slope of a grid, and adds to it."""

    scent = Param(type=Grid)

    def update(self, p, dt):
        ahead = self.scent.at((p.x + self.scent.cell, p.y), smooth=True)
        p.accelerate((ahead - self.scent.at(p.position)) * 40, 0)
        p.deposit(self.scent, 0.1 + p.random())

    def on_death(self, p):
        p.deposit(self.scent, -0.5, at=(p.x + 3, p.y))


def foragers(behavior, **params):
    settings = {"rate": 100, "burst": 12, "lifetime": Range(0.05, 0.3), "speed": Range(0, 90)}
    return Emitter(**{"position": (14, 9), **settings, **params}, behaviors=[behavior])


def scent(**params):
    return Grid(**{"columns": 40, "rows": 32, "diffusion": 90, "decay": 2, **params})


def state_of(world):
    particles = [np.stack([e.particles.x, e.particles.vx]).tobytes() for e in world.emitters]
    return [*particles, *(grid.array.tobytes() for grid in world.grids)]


def world_with(engine="auto", **params):
    world = World(seed=3, engine=engine)
    grid = world.add(scent(**params))
    world.add(foragers(Forage(grid)))
    return world, grid
