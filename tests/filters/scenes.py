"""Small scenes for the filters, and their pictures."""

import numpy as np

from motes import Canvas, Choice, Emitter, Range, Trail, World

SIZE = (150, 110)
PALETTE = [(26, 28, 44), (177, 62, 83), (239, 125, 87), (255, 205, 117), (65, 166, 246)]


def marks(*places, engine="numpy", y_up=False, **look):
    """A world of particles at rest. With NumPy, nothing has to be compiled."""
    world = World(seed=1, engine=engine, y_up=y_up)
    world.add(Emitter(lifetime=None, **look)).emit(len(places), at=np.array(places, float))
    world.step()
    return world


def spray(engine="numpy", y_up=False, at=(75, 55), **look):
    """Light and matter, large and small, turned and not, with trails."""
    world = World(seed=2, engine=engine, y_up=y_up)
    moving = {"position": at, "speed": Range(10, 130), "lifetime": None}
    colors = Choice("#ff9030", "#40a0ff", "#b03050")
    world.add(Emitter(burst=14, size=Range(10, 30), color=colors, **moving, **look))
    world.add(Emitter(burst=9, size=Range(2, 6), blend="add", trail=Trail(), **moving))
    world.step(25)
    return world


def picture(world, filters, background="black", size=SIZE, camera=None):
    """The canvas's own premultiplied pixels, as integers that can be subtracted."""
    canvas = Canvas(*size, background)
    world.draw(canvas, camera, filters=filters)
    return canvas.buffer.astype(int)


def colors_in(pixels):
    return set(map(tuple, pixels.reshape(-1, pixels.shape[-1]).tolist()))


def is_on_grid(pixels, size, x=0, y=0):
    """Whether it is made of whole cells, one of which has its corner at that pixel."""
    rows, columns = (
        np.maximum((np.arange(count) - at) // size * size + at, 0)
        for count, at in zip(pixels.shape, (y, x), strict=False)
    )
    return (pixels == pixels[rows][:, columns]).all()
