"""Still scenes, and pictures of them."""

import numpy as np

from motes import Canvas, Emitter, World

QUARTERS = np.zeros((8, 16, 4), np.uint8)
"""Red and green over blue and yellow: an image that no flip or turn leaves as it is."""
QUARTERS[:4, :8], QUARTERS[:4, 8:] = (255, 0, 0, 255), (0, 255, 0, 255)
QUARTERS[4:, :8], QUARTERS[4:, 8:] = (0, 0, 255, 255), (255, 255, 0, 255)


def picture(world, size=(100, 80), background="black", **options):
    canvas = Canvas(*size, background)
    world.draw(canvas, **options)
    return canvas.to_array().astype(int)


def placed(points, values=None, engine="numpy", y_up=False, **settings):
    """A world with a particle for ever at each point."""
    world = World(seed=1, engine=engine, y_up=y_up)
    emitter = world.add(Emitter(**{"lifetime": None} | settings))
    emitter.emit(len(points), at=np.array(points, float), **values or {})
    return world


def played(effect, steps=0, at=(50, 40), engine="numpy", y_up=False, **options):
    world = World(seed=1, engine=engine, y_up=y_up)
    world.play(effect, at, **options)
    world.step(steps)
    return world


def points_of(emitter):
    return np.stack([emitter.particles.x, emitter.particles.y], axis=1).astype(float)
