"""Bytes a particle, and whether memory stays flat."""

import gc
import random
import tracemalloc
from collections.abc import Iterator

import motes
from benchmarks import scenes
from benchmarks.report import verdict
from motes.lowlevel import staged_code

LIVE = 100_000


def allocated() -> int:
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def memory() -> Iterator[str]:
    scenes.Bursts(1000).settled().draw()  # compiling is not a cost for each particle
    tracemalloc.start()
    before, scene = allocated(), scenes.Bursts(LIVE).settled()
    settled = allocated()
    each = (settled - before) / len(scene.world)
    target = verdict(f"80 {'met' if each <= 80 else 'MISSED'}")
    yield f"The reference burst takes {each:.1f} bytes a particle, spare room included.{target}"
    for _ in range(100_000):
        scene.update()
    growth = allocated() - settled
    tracemalloc.stop()
    yield (
        f"Over 100,000 more steps of births and deaths, its {settled - before:,} bytes "
        f"changed by {growth:+,}."
    )


def resident_megabytes() -> float:
    """The whole process, so that machine code counts too. Linux only."""
    gc.collect()
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) * 4096 / 1e6


def soak(steps: int = 1_000_000) -> Iterator[str]:
    """Plays presets at random, stopping each after a while, and draws now and then."""
    world, canvas, chance = motes.World(seed=1), motes.Canvas(320, 180), random.Random(1)
    effects = [motes.preset(name) for name in motes.presets()]
    world.warm_up(*effects, target=canvas)
    samples, played = [], 0
    for step in range(0, steps, 250):
        if not world.emitters or chance.random() < 0.2:
            playback = world.play(chance.choice(effects), at=(160, 90))
            world.clock.schedule_once(lambda dt, it=playback: it.stop(), chance.uniform(0.1, 2))
            world.clock.schedule_once(lambda dt, it=playback: world.remove(it), 20)
            played += 1
        world.step(30)
        world.draw(canvas)
        world.step(220)
        if (step + 250) % (steps // 5) == 0:
            samples.append((resident_megabytes(), staged_code.cache_info().misses))
    sizes = ", ".join(f"{size:.1f}" for size, _ in samples)
    kernels = ", ".join(str(count) for _, count in samples)
    yield (
        f"A soak of {steps:,} steps played {played:,} presets at random. After each fifth of it "
        f"the process took {sizes} MB, and had compiled {kernels} kernels."
    )
