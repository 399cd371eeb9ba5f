"""What ribbons, erosion, pivots and the ready-made effects cost, each beside the plain way."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.workload import DT, SIZE, medians, screen
from motes import (
    Emitter,
    Erosion,
    Range,
    Rect,
    Ribbon,
    Strand,
    Trail,
    World,
    beam,
    dissolve,
    floating_text,
    shatter,
)


def frame_of(*emitters: Emitter, each: Callable[[World], object] = len) -> Callable[[], None]:
    """An update and a drawing on one thread, after a second in which to fill up."""
    world, target = World(seed=1, threads=1), screen()
    for emitter in emitters:
        world.add(emitter)

    def frame() -> None:
        each(world)
        world.update(DT)
        world.draw(target)

    frame()
    world.warm_up(target=target)
    for _ in range(60):
        frame()
    return frame


def puffs(**settings: object) -> Callable[[], None]:
    looks = {"image": "puff", "size": 32, "rotation": Range(0, 360)} | settings
    return frame_of(Emitter(shape=Rect(0, 0, *SIZE), rate=2000, **looks))


def tracers(linger: bool) -> Callable[[], None]:
    trail = Trail(0.2, linger=linger)
    return frame_of(Emitter(shape=Rect(0, 0, *SIZE), rate=2000, speed=150, size=3, trail=trail))


def bolts(points: int) -> Callable[[], None]:
    line, ribbon = Strand((1200, 0), points), Ribbon("stretch", points=points)
    counts = {"burst": 20_000, "lifetime": None}
    return frame_of(Emitter(position=(40, 360), size=4, ribbon=ribbon, behaviors=[line], **counts))


def figures() -> Iterator[str]:
    plain, *others = medians(
        {"plain": puffs(), "pivot": puffs(pivot=(0, 0.5)), "erosion": puffs(erosion=Erosion())}
    ).values()
    yield (
        f"2,000 turned puffs of 32 px take {plain * 1e3:.1f} ms a frame: "
        f"{others[0] / plain:.2f}x that with a pivot, and {others[1] / plain:.2f}x with erosion."
    )
    vanishing, lingering = medians({"gone": tracers(False), "linger": tracers(True)}).values()
    yield (
        f"2,000 trails take {vanishing * 1e3:.1f} ms a frame, and {lingering / vanishing:.2f}x "
        "that with 400 more that linger."
    )
    short, long = medians({"short": bolts(200), "long": bolts(20_000)}).values()
    yield (
        f"20,000 particles in 100 ribbons of 4 px take {short * 1e3:.1f} ms a frame, "
        f"and {long / short:.2f}x that as one ribbon."
    )
    numbers = itertools.count(100)
    sprite = np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8)
    world = World(seed=1)
    world.warm_up(floating_text(0), shatter(sprite), dissolve(sprite), beam((0, 0), (9, 9)))
    makers = {
        "a new number": lambda: floating_text(next(numbers)),
        "`shatter`": lambda: shatter(sprite),
        "`dissolve`": lambda: dissolve(sprite),
        "`beam`": lambda: beam((0, 0), (9, 9)),
    }
    times = medians(
        {name: lambda m=make: world.remove(world.play(m())) for name, make in makers.items()}
    )
    costs = "; ".join(f"{name} {time * 1e3:.2f} ms" for name, time in times.items())
    yield f"Making and playing, with a sprite of 64x64: {costs}."
