"""Slime on a grid, against Taichi's `physarum` example; and gravity, against the direct sum."""

import math
import statistics
import time

import numpy as np

from benchmarks import taichi_examples
from benchmarks.report import verdict
from motes import Behavior, Emitter, Gravitation, Grid, Param, Rect, World, Wrap

AGENTS, SIDE = 200_000, 1024
SAMPLE = 1000  # bodies whose pull is summed directly


class Slime(Behavior):
    """The example's rules and numbers: in a step it moves 2 px, and may turn by 18 degrees."""

    trail = Param(type=Grid)
    reach = Param(4.0)
    spread = Param(36.0)
    turn = Param(18.0)

    def update(self, p, dt):
        ahead = p.velocity.with_length(self.reach)
        left, front, right = (
            self.trail.at(p.position + ahead.rotate(angle))
            for angle in (-self.spread, 0, self.spread)
        )
        turn = 0.0
        if left < front < right:
            turn = self.turn
        elif left > front > right:
            turn = -self.turn
        elif front < left and front < right:
            turn = self.turn if p.random() < 0.5 else -self.turn
        p.velocity = p.velocity.rotate(turn)
        p.deposit(self.trail, 1)


def step_seconds(world, settle, steps):
    world.warm_up()
    world.step(settle)
    seconds = []
    for _ in range(steps):
        began = time.perf_counter()
        world.step()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def slime_seconds(agents, side, threads=None):
    world, area = World(seed=1, threads=threads), Rect(0, 0, side, side)
    # As a 3x3 blur, and 0.95 left, in each step.
    trail = world.add(Grid(side, side, diffusion=20, decay=-60 * math.log(0.95), edges="wrap"))
    behaviors = [Slime(trail), Wrap(area)]
    world.add(Emitter(burst=agents, shape=area, speed=120, lifetime=None, behaviors=behaviors))
    seconds = step_seconds(world, 60, 120)
    assert math.isclose(trail.array.sum(dtype=float), agents * 0.95 / 0.05, rel_tol=1e-3)
    return seconds


def met(is_met):
    return "met" if is_met else "MISSED"


def growth(name, small, large, limit):
    ratio = large / small
    return f"{name}: {small * 1e3:.3g} and {large * 1e3:.3g} ms, {ratio:.1f}x." + verdict(
        f"at most {limit}x {met(ratio <= limit)}"
    )


def slime():
    ours, alone = slime_seconds(AGENTS, SIDE), slime_seconds(AGENTS, SIDE, threads=1)
    yield (
        f"A step of {AGENTS:,} slime agents on a {SIDE}x{SIDE} grid takes {ours * 1e3:.1f} ms, "
        f"or {alone * 1e3:.1f} ms on one thread."
    )
    if taichi_examples.is_installed():
        sizes = {"PARTICLE_N": AGENTS, "GRID_SIZE": SIDE}
        theirs = taichi_examples.step_seconds("physarum", sizes, "init()", "step(i % 2)", 60, 60)
        ratio = theirs / ours
        yield (
            f"Taichi's `physarum` example at that size takes {theirs * 1e3:.0f} ms on the same "
            f"cores: motes is {ratio:.1f}x as fast."
        ) + verdict(f"5x {met(ratio >= 5)}; goal 10x {met(ratio >= 10)}")
    else:
        yield taichi_examples.ABSENT
    tenth = slime_seconds(AGENTS // 10, SIDE)
    yield growth(f"{AGENTS // 10:,} and {AGENTS:,} agents on that grid", tenth, ours, 12)
    tenth = slime_seconds(AGENTS // 10, round(SIDE / math.sqrt(10)))
    yield growth("The same, with a tenth of the cells for the tenth of the agents", tenth, ours, 12)


def bodies(layout, count):
    random = np.random.default_rng(1)
    if layout == "uniform":
        return random.random((2, count)) * [[1280], [720]]
    centres, sizes = random.uniform(0, 1000, (2, 12)), random.uniform(3, 60, 12)
    cluster = random.integers(12, size=count)
    return centres[:, cluster] + random.normal(size=(2, count)) * sizes[cluster]


def measure_gravity(layout, count):
    """The seconds for a step, and two root mean squares of the errors in a sample: as a share of
    that of all the pulls, and with each as a share of its own pull."""
    world, points = World(seed=1), bodies(layout, count).astype(np.float32).astype(float)
    stars = world.add(Emitter(lifetime=None, speed=0, behaviors=[Gravitation(20)]))
    stars.emit(count, x=points[0], y=points[1])
    world.warm_up()
    world.step()
    found, exact = np.array([stars.particles.vx, stars.particles.vy])[:, :SAMPLE] * 60, []
    for point in points.T[:SAMPLE]:
        offsets = points - point[:, None]
        exact.append(20 * offsets @ ((offsets**2).sum(0) + 25) ** -1.5)
    errors, pulls = np.hypot(*(found - np.transpose(exact))), np.hypot(*np.transpose(exact))
    overall = np.linalg.norm(errors) / np.linalg.norm(pulls)
    return step_seconds(world, 5, 15), (overall, np.sqrt(np.mean((errors / pulls) ** 2)))


def gravity():
    for layout in ("uniform", "clustered"):
        (small, error), (large, other) = (measure_gravity(layout, n) for n in (10_000, 100_000))
        yield growth(f"A step of 10,000 and of 100,000 {layout} bodies", small, large, 15)
        overall, each = map(max, error, other)
        yield (
            f"Their pull is within {overall:.1%} of the direct sum, or {each:.1%} if each body's "
            "error is taken as a share of its own pull."
        ) + verdict(f"2% {met(max(overall, each) <= 0.02)}")
