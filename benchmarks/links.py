"""Ropes and cloth at their default settings: how well they hold, and how their cost grows."""

import time

import numpy as np

from benchmarks.report import verdict
from motes import Canvas, Circle, Emitter, Links, World, cloth, rope

DOWN = (0, 900)
GROWTH = 12  # the most that ten times the count may cost


def marked(text, target, met):
    return text + verdict(f"{target} {'met' if met else 'MISSED'}")


def world_with(*emitters):
    world = World(seed=1, threads=1)
    world.warm_up(emitters[0])
    for emitter in emitters:
        world.add(emitter)
    return world


def least_seconds(*functions, rounds=12):
    """Taken in turn, so that all meet the same load."""
    times = np.empty((rounds, len(functions)))
    for row in times:
        for index, function in enumerate(functions):
            start = time.thread_time()
            function()
            row[index] = time.thread_time() - start
    return times.min(axis=0)


def sheet(columns, rows, **params):
    return cloth((0, 0, 5 * (columns - 1), 5 * (rows - 1)), columns, rows, gravity=DOWN, **params)


def hanging_rope(count, length):
    world = world_with(line := rope((0, 0), (length, 0), count, gravity=DOWN))
    world.step(600)
    hangs = line.particles.y[-1]
    text = (
        f"A rope of {count} particles and {length} px, let fall from level, "
        f"hangs {hangs:.1f} px long."
    )
    return marked(text, "3%", abs(hangs / length - 1) <= 0.03)


def resting_cloth():
    world = world_with(net := sheet(100, 100, tear=2))
    world.step(480)
    particles, links, canvas = net.particles, net.behaviors[0], Canvas(600, 600)
    speed, sag = np.hypot(particles.vx, particles.vy).mean(), particles.y.max() / 495 - 1
    world.warm_up(net, target=canvas)
    step, draw = least_seconds(world.step, lambda: world.draw(canvas))
    text = (
        f"A cloth of 100 x 100 with `tear=2` keeps {len(links):,} of its 19,800 links, sags by "
        f"{sag:.1%}, and after 8 s moves at {speed:.2f} px/s. On one thread a step takes "
        f"{step * 1e3:.1f} ms, and drawing it {draw * 1e3:.1f} ms."
    )
    return marked(text, "whole and at rest", len(links) == 19_800 and speed < 1)


def cloth_of(count):
    return world_with(sheet(count // 100, 100, tear=2)).step


def torn_cloth_of(count):
    """It loses a particle at each step, so that all its links are looked up again."""
    world = world_with(net := sheet(count // 100, 100))
    return lambda: (net.kill([len(net) // 2]), world.step())


def hub_of(count):
    links = Links()
    world = world_with(Emitter(burst=count + 1, lifetime=None, shape=Circle(), behaviors=[links]))
    links.add(0, np.arange(1, count + 1), 50)
    return world.step


def ropes_of(count):
    return world_with(*(rope((x, 0), (x, 300), 31, gravity=DOWN) for x in range(count))).step


def rope_of(count):
    return world_with(rope((0, 0), (0, 3 * count), count, gravity=DOWN)).step


def figures():
    yield hanging_rope(31, 300)
    yield hanging_rope(200, 600)
    yield resting_cloth()
    for scene, count, what in (
        (cloth_of, 2000, "particles of cloth"),
        (torn_cloth_of, 2000, "particles of cloth, with a death at each step,"),
        (hub_of, 1000, "links to one hub"),
        (ropes_of, 10, "ropes of 31"),
        (rope_of, 100, "particles in one rope"),
    ):
        few, many = least_seconds(scene(count), scene(10 * count))
        text = (
            f"A step of {10 * count:,} {what} takes {many * 1e3:.1f} ms: "
            f"{many / few:.1f}x that of {count:,}."
        )
        yield marked(text, f"{GROWTH}x", many / few <= GROWTH)
    (few, many) = least_seconds(cloth_of(10_000), cloth_of(100_000), rounds=5)
    text = f"A step of 100,000 particles of cloth takes {many / few:.1f}x that of 10,000."
    yield marked(text, f"{GROWTH}x", many / few <= GROWTH)
