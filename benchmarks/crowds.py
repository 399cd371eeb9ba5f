"""`Collide` against pymunk and `Fluid` against Taichi's `pbf2d`: quality, speed and bad cases."""

import statistics
import time
from importlib.util import find_spec

import numpy as np
from scipy.spatial import cKDTree

from benchmarks import taichi_examples
from benchmarks.report import verdict
from motes import Bounce, Collide, Emitter, Fluid, Rect, World

WIDTH, HEIGHT, SIZE, GRAVITY = 1280, 720, 6, 900
MOST_GROWTH = 12  # of the cost, at ten times the count


def met(holds):
    return "met" if holds else "MISSED"


def boxed(behavior, x, y, width=WIDTH, size=SIZE, walls=True):
    world = World(seed=1)
    box = Bounce(Rect(0, 0, width, HEIGHT), inside=True, radius=3, restitution=0)
    behaviors = [behavior, box] if walls else [behavior]
    emitter = Emitter(lifetime=None, gravity=(0, GRAVITY), capacity=10**6, behaviors=behaviors)
    world.add(emitter).emit(len(x), x=x, y=y, size=size)
    world.warm_up(emitter)
    return world, emitter


def step_seconds(world, steps=30):
    seconds = []
    for _ in range(steps):
        began = time.perf_counter()
        world.step()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def side_by_side(behavior, settled, copies):
    """So many copies of a settled scene in one wide box, born in no order, and let settle again."""
    particles = settled.particles
    x = np.concatenate([particles.x + WIDTH * copy for copy in range(copies)])
    order = np.random.default_rng(1).permutation(len(x))
    world, _ = boxed(behavior, x[order], np.tile(particles.y, copies)[order], WIDTH * copies)
    world.step(30)
    return world


def growth(name, behavior, settled):
    few, many = (step_seconds(side_by_side(behavior(), settled, n), 9) for n in (1, 10))
    return f"Ten times as many {name} cost {many / few:.1f} times as much." + verdict(
        f"{MOST_GROWTH}x {met(many / few <= MOST_GROWTH)}"
    )


def bad_cases(behavior, settled):
    """The first steps of scenes that are hard on an index, as multiples of an ordinary step."""
    x, y = settled.particles.x.copy(), settled.particles.y.copy()
    first = np.arange(len(x)) == 0
    scenes = {
        "all born on one spot": (x * 0, y * 0, SIZE),
        "with a giant": (x, y, np.where(first, 600, SIZE)),
        "with one a long way off": (np.where(first, 1e12, x), y, SIZE),
        "with half of no size": (x, y, np.arange(len(x)) % 2 * SIZE),
    }
    usual = step_seconds(boxed(behavior(), x, y, walls=False)[0], 3)
    costs = {}
    for name, (x, y, size) in scenes.items():
        world, emitter = boxed(behavior(), x, y, size=size, walls=False)
        costs[name] = step_seconds(world, 3) / usual
        assert len(emitter) == len(x), f"{name}: some became infinite"
    return ", ".join(f"{cost:.1f}x {name}" for name, cost in costs.items())


def pymunk_seconds(x, y, settle):
    """A sixtieth of a second in four sub-steps, once discs from these points have had so many."""
    import pymunk

    space = pymunk.Space()
    space.gravity = 0, GRAVITY
    corners = [(-50, -50), (WIDTH + 50, -50), (WIDTH + 50, HEIGHT + 50), (-50, HEIGHT + 50)]
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        space.add(pymunk.Segment(space.static_body, a, b, 50))
    for point in zip(x.tolist(), y.tolist(), strict=True):
        body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, SIZE / 2))
        body.position = point
        disc = pymunk.Circle(body, SIZE / 2)
        disc.friction, disc.elasticity = 0.3, 0.2
        space.add(body, disc)
    seconds = []
    for _ in range(settle + 9):
        began = time.perf_counter()
        for _ in range(4):
            space.step(1 / 240)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds[settle:])


def dropped():
    """Where 10,000 discs start, and their world and emitter five seconds later."""
    x, y = np.random.default_rng(1).uniform(3, (WIDTH - 3, HEIGHT - 3), (10_000, 2)).T
    world, discs = boxed(Collide(), x, y)
    world.step(300)
    return (x, y), world, discs


def against_pymunk():
    """It takes a minute and a half, as pymunk must drop the discs itself."""
    if find_spec("pymunk") is None:
        yield "pymunk is not installed, so there is no comparison with it."
        return
    start, world, discs = dropped()
    ours, theirs = step_seconds(world), pymunk_seconds(*start, settle=300)
    placed, ratio = pymunk_seconds(discs.particles.x, discs.particles.y, settle=5), theirs / ours
    yield (
        f"After the same five seconds, pymunk at four sub-steps takes {theirs * 1e3:.0f} ms: "
        f"{ratio:.0f} times as long. With the discs placed at rest, and not dropped, "
        f"it takes {placed / ours:.0f} times as long."
        + verdict(f"20x {met(ratio >= 20)}; goal 60x {met(ratio >= 60)}")
    )


def pile():
    _, world, discs = dropped()
    points = np.column_stack([discs.particles.x, discs.particles.y])
    clear = np.mean(cKDTree(points).query(points, 2)[0][:, 1] > 0.9 * SIZE)
    speed = np.hypot(discs.particles.vx, discs.particles.vy).mean()
    yield (
        f"Five seconds after 10,000 discs are dropped into a box, {clear:.1%} are over 0.9 of a "
        f"diameter from their nearest, and their mean speed is {speed:.1f} px/s."
        + verdict(f"99% {met(clear >= 0.99)}, 5 px/s {met(speed < 5)}")
    )
    yield f"A step of that pile takes {step_seconds(world) * 1e3:.1f} ms."
    yield growth("discs", Collide, discs)
    yield f"Beside an ordinary step, discs cost {bad_cases(Collide, discs)}."


def column(count, columns, width):
    index = np.arange(count)
    x, y = (index % columns + 0.5) * SIZE, HEIGHT - (index // columns + 0.5) * SIZE
    return boxed(Fluid(spacing=SIZE), x, y, width)


def water():
    world, drops = column(3000, 30, 600)
    world.step(600)
    x, y, implied = drops.particles.x, drops.particles.y, 3000 * SIZE**2 / 600
    depths = [HEIGHT - y[x // 100 == part].min() + SIZE / 2 for part in range(6)]
    holds = len(x) == 3000 and all(abs(depth / implied - 1) < 0.1 for depth in depths)
    yield (
        f"Ten seconds after a column of 3,000 is let go in a tank, {len(x):,} lie from "
        f"{min(depths):.0f} to {max(depths):.0f} px deep; their spacing implies {implied:.0f}."
        + verdict(f"10% {met(holds)}")
    )
    world, drops = column(20_000, 170, WIDTH)
    world.step(120)  # it is still sloshing, as Taichi's is
    ours = step_seconds(world)
    line = f"A step of 20,000 takes {ours * 1e3:.1f} ms"
    if taichi_examples.is_installed():
        sizes = {"screen_res": (3200, 1600), "num_particles_x": 250, "num_particles": 20_000}
        step = "move_board(); run_pbf()"
        ratio = (
            taichi_examples.step_seconds("pbf2d", sizes, "init_particles()", step, 60, 30) / ours
        )
        yield f"{line}: {ratio:.1f} times as fast as Taichi's `pbf2d` example." + verdict(
            f"3x {met(ratio >= 3)}; goal 6x {met(ratio >= 6)}"
        )
    else:
        yield f"{line}. {taichi_examples.ABSENT}"
    world, drops = column(10_000, 200, WIDTH)
    world.step(200)
    yield growth("particles of water", Fluid, drops)
    yield f"Beside an ordinary step, water costs {bad_cases(Fluid, drops)}."
