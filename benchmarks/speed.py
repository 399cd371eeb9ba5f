"""Each measurement of speed, as rows for the table."""

import compileall
import functools
import os
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec

import numpy as np

import motes
from benchmarks import baselines, peers, scenes
from benchmarks.report import Row
from benchmarks.workload import SIZE, Contender, medians, screen, soft_dot, timed
from motes import Range

LIVE = 100_000
THREADS = (1, 2)
LIST, NUMPY = "list + `fblits`", "NumPy"


def whole_frames(
    work: str, name: str, baseline: Contender, make: Callable[[int], scenes.Scene], *targets: float
) -> Row:
    ours = {threads: make(threads).settled() for threads in THREADS}
    calls = {"baseline": baseline.settled().frame} | {str(n): ours[n].frame for n in THREADS}
    base, *times = medians(calls).values()
    return Row(work, name, base, times, *targets, on_screen=ours[1].on_screen())


def updates(work: str, name: str, baseline: Contender, ours: Contender, *targets: float) -> Row:
    base, time = medians(
        {"baseline": baseline.settled().update, "": ours.settled().update}
    ).values()
    return Row(work, name, base, [time], *targets)


def bursts() -> Iterator[Row]:
    work = "Reference bursts, 100,000 live, whole frame"
    yield whole_frames(
        work, LIST, baselines.ListBursts(LIVE), lambda n: scenes.Bursts(LIVE, n), 40, 60
    )
    yield whole_frames(
        "The same, lives of 1-3 s and random kills",
        LIST,
        baselines.ListBursts(LIVE, varied=True),
        lambda threads: scenes.Bursts(LIVE, threads, **scenes.varied()),
        35,
        60,
    )


def update() -> Iterator[Row]:
    work = "Reference bursts, births and update only"
    yield updates(work, NUMPY, baselines.NumpyBursts(LIVE), scenes.Bursts(LIVE), 3, 5)
    baseline, ours = baselines.NumpyBursts(LIVE, True), scenes.Bursts(LIVE, **scenes.varied())
    yield updates("Lives of 1-3 s and kills, births and update only", NUMPY, baseline, ours, 3, 5)
    contenders = {
        "baseline": baselines.NumpyAttractor(LIVE),
        "behaviour": scenes.Bursts(LIVE, behaviors=[scenes.AttractorAndFloor()]),
        "kind": scenes.Bursts(LIVE, kind=scenes.Attracted),
    }
    births = {name: contender.settled().births for name, contender in contenders.items()}
    steps = {name: contender.advance for name, contender in contenders.items()}
    base, behavior, kind = medians(steps, untimed=births).values()
    work = "A user's attractor and floor as a behaviour, update and deaths only"
    yield Row(work, NUMPY, base, [behavior], 5, 10)
    yield Row("The same as a kind, with no drag or spin", NUMPY, base, [kind], 5, 10)


def sprites() -> Iterator[Row]:
    yield whole_frames(
        "16x16 additive, 20,000 live, whole frame",
        "NumPy + `fblits`",
        baselines.NumpyBursts(20_000, side=16),
        lambda threads: scenes.Bursts(20_000, threads, image=soft_dot(16), blend="add"),
        3,
        5,
    )
    look = {"size": Range(16, 64), "rotation": Range(0, 360), "spin": 90, "color": (255, 160, 60)}
    lopsided = soft_dot(32)
    lopsided[:16, :, 3] //= 2
    for work, image in (
        ("Rotated, scaled, tinted, 16-64 px, 2,000 live, whole frame", soft_dot(32)),
        ("The same with a sprite that is not round, and so must be turned", lopsided),
    ):
        make = functools.partial(scenes.Bursts, 2000, image=image, **look)
        name = "`rotozoom` + tint + `blit`"
        yield whole_frames(work, name, baselines.Rotozoom(2000, image), make, 4, 8)


def emitters() -> Iterator[Row]:
    spread = random.Random(1).uniform
    positions = [(spread(0, SIZE[0]), spread(0, SIZE[1] * 2 / 3)) for _ in range(200)]
    yield whole_frames(
        "200 emitters of 50, whole frame",
        LIST,
        baselines.ListEmitters(positions, 50),
        lambda threads: scenes.Emitters(positions, 50, threads),
        12,
        30,
    )


def million() -> Iterator[Row]:
    ours = {
        f"{live} {n}": scenes.Bursts(live, n).settled() for live in (LIVE, 10**6) for n in THREADS
    }
    times = list(medians({name: scene.frame for name, scene in ours.items()}).values())
    bases = [10 * time for time in times[:2]]
    share = ours["1000000 1"].on_screen()
    work = "1,000,000 live, whole frame"
    yield Row(work, "10 frames of 100,000", bases, times[2:], 1.5, 1.1, cost=True, on_screen=share)


FIRST_FRAME = """
import numpy, pygame
from motes import Curve, Emitter, Range, World
world = World()
sparks = Emitter(image=numpy.full((3, 3, 4), 255, "uint8"), speed=Range(0, 300), gravity=(0, 180),
                 lifetime=2, alpha=Curve(1, 0.06))
world.add(sparks).emit(200, at=(640, 360))
world.update(1 / 60)
world.draw(pygame.Surface((1280, 720), 0, 32))
"""


def start() -> Iterator[Row]:
    def process(code: str, **variables: str) -> Callable[[], object]:
        environment = os.environ | variables
        return lambda: subprocess.run([sys.executable, "-c", code], check=True, env=environment)

    compileall.compile_dir(motes.__path__[0], quiet=1)  # as installing does
    calls = {
        "baseline": process("import numpy, pygame"),
        "usual": process(FIRST_FRAME),
        "first": process(FIRST_FRAME, MOTES_CACHE="0"),
    }
    base, time, first = medians(calls, repeats=15).values()
    yield Row(
        "Process start to first frame", "`import numpy, pygame`", base, [time], 2.5, 1.7, cost=True
    )
    work = "The same, with nothing in the code cache"
    yield Row(work, "`import numpy, pygame`", base, [first], 2.5, 1.7, cost=True)


def play() -> Iterator[Row]:
    baseline, world = baselines.ListBursts(1000).settled(), motes.World()
    effect, bases, times = motes.Effect(scenes.reference_emitter(burst=200)), [], []
    for _ in range(15):
        bases.append(statistics.fmean(timed(baseline.frame) for _ in range(24)))
        times.append(
            statistics.median(timed(lambda: world.play(effect, at=(9, 9))) for _ in range(40))
        )
        world.step(120)
    base, time = statistics.median(bases), statistics.median(times)
    yield Row(
        "`world.play` of an effect seen before",
        "a frame of a 1,000-particle list",
        base,
        [time],
        5,
        20,
    )


def jitter() -> Iterator[Row]:
    runs = []
    for threads in THREADS:
        scene = scenes.Bursts(LIVE, threads).settled()
        scene.frame()
        runs.append([timed(scene.frame) for _ in range(1000)])
    middle, tail, worst = np.percentile(runs, [50, 99, 100], axis=1).tolist()
    yield Row(
        "99th percentile of 1,000 frames at 100,000",
        "the median frame",
        middle,
        tail,
        2,
        1.3,
        cost=True,
    )
    yield Row("The worst of those frames", "the median frame", middle, worst, cost=True)


def fallback() -> Iterator[Row]:
    ours = scenes.Bursts(10_000, engine="numpy").settled()
    calls = {"baseline": baselines.ListBursts(10_000).settled().frame, "": ours.frame}
    base, time = medians(calls).values()
    work = "`numpy` engine: reference bursts, 10,000 live, whole frame"
    yield Row(work, LIST, base, [time], 2.5, on_screen=ours.on_screen())


def libraries() -> Iterator[Row]:
    for name, peer, live, *targets in (
        ("arcade", peers.Arcade, 10_000, 500),
        ("lepton", peers.Lepton, LIVE),
    ):
        if find_spec(name) is None:
            print(f"{name} is not installed, so its row is left out", file=sys.stderr)
        else:
            work = f"Reference bursts, {live:,} live, births and update only"
            yield updates(work, name, peer(live), scenes.Bursts(live), *targets)


def limits() -> Iterator[Row]:
    """How far the update and the drawing are from simply moving their bytes."""
    for live in (LIVE, 10**6):
        scene = scenes.Bursts(live, 1).settled()
        # A step reads or writes 14 of the 16 columns, and writes 10.
        touched = np.ones((14, live), np.int32)

        def stream(columns: np.ndarray = touched) -> None:
            columns[:10] += 1
            columns[10:].max()

        base, time = medians({"baseline": stream, "": scene.update}).values()
        yield Row(
            f"Update, {live:,} live", "a NumPy pass over as many bytes", base, [time], cost=True
        )
    for side, live, look in ((3, LIVE, {}), (16, 20_000, {"image": soft_dot(16), "blend": "add"})):
        scene = scenes.Bursts(live, 1, **look).settled()
        fill, time = medians({"baseline": lambda: screen().fill(0x203040), "": scene.draw}).values()
        pixels = len(scene.world) * scene.on_screen() * (side + 1) ** 2
        base = fill * pixels / (SIZE[0] * SIZE[1])
        work = f"Drawing {side}x{side}, {live:,} live"
        yield Row(work, "a plain fill of as many pixels", base, [time], cost=True)


def presets() -> Iterator[Row]:
    def mean_frame(name: str, threads: int) -> float:
        scene = scenes.Playing(motes.preset(name), threads)
        scene.world.warm_up(scene.effect, target=screen())
        scene.settled(2)
        return statistics.fmean(timed(scene.frame) for _ in range(240))

    costs = {name: [mean_frame(name, threads) for threads in THREADS] for name in motes.presets()}
    for name in sorted(costs, key=costs.__getitem__, reverse=True)[:5]:
        yield Row(f"Preset `{name}`, mean frame", "a frame at 60 Hz", 1 / 60, costs[name])
