"""Small scenes that the collision tests share."""

import numpy as np

from motes import Circle, Emitter, Line, Mask, Polygon, Polyline, Rect, Ring, World

STAR = [(50, 0), (60, 35), (100, 40), (65, 60), (80, 100), (50, 70), (15, 100), (35, 60), (0, 30)]
CAVE = ["##########", "#....#...#", "#.##.....#", "#..#..#..#", "##....##.#", "##########"]

SOLIDS = {
    "circle": lambda: Circle((50, 50), 40),
    "ring": lambda: Ring((50, 50), 20, 45),
    "rect": lambda: Rect(10, 20, 80, 50),
    "polygon": lambda: Polygon(STAR, offset=(3, -2)),
    "mask": lambda: Mask(CAVE, cell=11, position=(-3, 15)),
}

FLOORS = {  # each has its top at y = 100, from x = -1000 to 1000
    "line": lambda: Line((-1000, 100), (1000, 100)),
    "rect": lambda: Rect(-1000, 100, 2000, 50),
    "flat rect": lambda: Rect(-1000, 100, 2000, 0),
    "polyline": lambda: Polyline([(x, 100) for x in range(-1000, 1001, 20)]),
    "polygon": lambda: Polygon([(-1000, 100), (1000, 100), (0, 300)]),
    "mask": lambda: Mask(np.ones((2, 100)), cell=20, position=(-1000, 100)),
}


def launch(behaviors, at, velocity=(0, 0), step=1 / 60, engine="numpy", **options):
    """A world, and an emitter with a particle at each of the points `at`."""
    world = World(seed=1, step=step, engine=engine)
    emitter = world.add(Emitter(behaviors=behaviors, **{"lifetime": None} | options))
    at = np.array(at, float).reshape(-1, 2)
    vx, vy = np.broadcast_to(velocity, at.shape).T
    emitter.emit(len(at), at=at, vx=vx, vy=vy)
    return world, emitter


def points(emitter):
    return np.stack([emitter.particles.x, emitter.particles.y], axis=1).astype(float)


def velocities(emitter):
    return np.stack([emitter.particles.vx, emitter.particles.vy], axis=1).astype(float)
