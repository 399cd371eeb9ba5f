"""Short ways to run an emitter and read its particles. Vectors are complex numbers."""

import numpy as np

from motes import Emitter, World

STEPS = (1 / 30, 1 / 60, 1 / 144)


def start(*behaviors, points=(0,), velocity=0, engine="native", step=1 / 60, **settings):
    """A world, and an emitter with a particle at each point."""
    world = World(seed=1, step=step, engine=engine)
    emitter = world.add(Emitter(behaviors=behaviors, **{"lifetime": None, **settings}))
    points, velocity = np.broadcast_arrays(np.array(points, complex), np.array(velocity, complex))
    if len(points):
        emitter.emit(len(points), x=points.real, y=points.imag, vx=velocity.real, vy=velocity.imag)
    return world, emitter


def run(*behaviors, seconds=1, step=1 / 60, **options):
    world, emitter = start(*behaviors, step=step, **options)
    world.step(round(seconds / step))
    return emitter


def positions(emitter):
    return emitter.particles.x.astype(float) + 1j * emitter.particles.y


def velocities(emitter):
    return emitter.particles.vx.astype(float) + 1j * emitter.particles.vy


def accelerations(behavior, points, **options):
    """What a force does to particles at rest."""
    return velocities(run(behavior, points=points, seconds=1 / 60, **options)) * 60


def scatter(count, side, seed=0):
    x, y = np.random.default_rng(seed).uniform(0, side, (2, count)).astype(np.float32)
    return x.astype(float) + 1j * y
