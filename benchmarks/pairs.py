"""How collision queries and tile maps scale."""

import time

import numpy as np

from motes import Bounce, Emitter, Mask, World


def best_time(work, repeats=7):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def pairs_cost(count, size=4.0, outliers=False):
    """Seconds for each particle and pair, at a density that does not depend on the count."""
    world, random = World(seed=1), np.random.default_rng(1)
    a, b = (world.add(Emitter(size=size, lifetime=None)) for _ in range(2))
    for emitter in (a, b):
        emitter.emit(count, at=random.uniform(0, 8 * count**0.5, (count, 2)))
        if outliers:
            emitter.emit(2, at=[(1e20, -1e20), (0, 0)], size=[size, 1000])
    items = len(a) + len(b) + len(a.pairs(b))
    return best_time(lambda: a.pairs(b)) / items


def tile_map_cost(rooms, count=100_000):
    """Seconds for each particle and step, in a map of `rooms` squared rooms of ten tiles each."""
    room = [[0, 1, 1, 1, 0], [1, 0, 0, 0, 1], [1, 0, 0, 0, 1], [0, 1, 1, 1, 0]]
    tiles, random = np.tile(room, (rooms, rooms)), np.random.default_rng(1)
    world = World(seed=1)
    bounce = Bounce(Mask(tiles, cell=32))
    emitter = world.add(Emitter(speed=200, lifetime=None, behaviors=[bounce]))
    places = random.integers(rooms, size=(count, 2)) * (5, 4)
    emitter.emit(count, at=(places + random.uniform((1, 1), (4, 3), (count, 2))) * 32)
    world.step(10)
    return best_time(lambda: world.step(5)) / (5 * count)


def compared(title, costs):
    first, *_ = costs.values()
    cases = (f"{cost / first:.2f}x for {name}" for name, cost in costs.items())
    return f"{title} ({first * 1e9:.0f} ns at first): {'; '.join(cases)}."


def figures():
    yield compared(
        "`pairs`, time for each particle and pair",
        {f"{count:,} against {count:,}": pairs_cost(count) for count in (10_000, 30_000, 100_000)}
        | {
            "the last with 16 times the pairs": pairs_cost(100_000, size=16),
            "it with a giant and a far outlier": pairs_cost(100_000, outliers=True),
        },
    )
    yield compared(
        "`Bounce` on a tile map, time for each particle and step",
        {f"{10 * rooms**2:,} tiles": tile_map_cost(rooms) for rooms in (1, 20, 60)},
    )
