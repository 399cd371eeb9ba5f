"""A step of 20,000 flocking particles, against the same rules on SciPy's cKDTree and NumPy."""

import time

import numpy as np
from scipy.spatial import cKDTree

from benchmarks.report import verdict
from motes import Emitter, Flock, Range, World

COUNT, RADIUS, LIMIT, SPEED, DT = 20_000, 40.0, 8, 120.0, 1 / 60
TARGET = 0.5
ROUNDS = 15


def scipy_step(position, velocity):
    """Flock's rules with its default weights. Points are complex numbers, which is quickest."""
    points = position.view(np.float32).reshape(-1, 2)
    tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
    _, found = tree.query(points, LIMIT + 1, distance_upper_bound=RADIUS)
    present = found[:, 1:] < len(points)
    others = np.where(present, found[:, 1:], np.arange(len(points))[:, None])
    gain = velocity[others] - velocity[:, None]
    offset = position[others] - position[:, None] + gain * (DT / 2)
    distance = np.maximum(abs(offset), 1e-9)
    crowding = -(offset * (np.maximum(1 - distance / (RADIUS / 2), 0) / distance)).sum(1)
    share = 1 / np.maximum(present.sum(1), 1).astype(np.float32)
    matching, cruising = (float(1 - np.exp(-rate * DT)) / DT for rate in (4, 3))
    push = crowding * (12 * RADIUS) + (offset.sum(1) * 4 + gain.sum(1) * matching) * share
    push += velocity * (SPEED / abs(velocity) - 1) * cruising
    return position + velocity * DT + push * (DT * DT / 2), velocity + push * DT


def state_of(emitter):
    live = emitter.particles
    return (live.x + 1j * live.y).astype("c8"), (live.vx + 1j * live.vy).astype("c8")


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def measure(side):
    """The best seconds per step for motes and SciPy, on a flock that starts in a square."""
    world = World(seed=1, step=DT)
    flock = Flock(RADIUS, limit=LIMIT, speed=SPEED)
    birds = world.add(Emitter(lifetime=None, speed=Range(60, 180), behaviors=[flock]))
    x, y = np.random.default_rng(1).uniform(0, side, (2, COUNT))
    birds.emit(COUNT, x=x, y=y)
    world.step(30)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        seconds, (_, expected) = timed(scipy_step, *state_of(birds))
        theirs.append(seconds)
        ours.append(timed(world.step)[0])
        # The two may choose differently between neighbours that are all but equally near.
        agreeing = np.mean(abs(state_of(birds)[1] - expected) < 0.01)
        assert agreeing > 0.95, f"only {agreeing:.1%} of the velocities agree"
    return min(ours), min(theirs)


def figures():
    for name, side in (("crowded", 500), ("evenly spread", 2000), ("sparse", 8000)):
        ours, theirs = measure(side)
        met = "met" if ours / theirs <= TARGET else "MISSED"
        yield (
            f"A step of {COUNT:,} flocking particles, {name}, takes {ours * 1e3:.1f} ms: "
            f"{ours / theirs:.2f}x the time of SciPy's `cKDTree`." + verdict(f"{TARGET}x {met}")
        )
