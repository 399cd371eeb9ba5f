"""The worst frame of a game that plays five presets for the first time, with no `warm_up`."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import motes
from benchmarks.report import Row
from benchmarks.workload import timed

GAME = """
import json, sys, time
import numpy, pygame
screen, clock = pygame.display.set_mode((1280, 720)), pygame.Clock()

start = time.perf_counter()
import motes
world = motes.World()
setting_up, frames, playback = time.perf_counter() - start, [], None

for name in sys.argv[1:]:
    for frame in range(45):
        dt = clock.tick(60) / 1000 if frames else 1 / 60
        pygame.event.pump()
        start = time.perf_counter()
        if frame == 0 and name != "nothing":
            if playback is not None:
                playback.stop()
            playback = world.play(motes.preset(name), at=(640, 400))
        world.update(dt)
        screen.fill("black")
        world.draw(screen)
        frames.append(time.perf_counter() - start)
print(json.dumps({"setting_up": setting_up, "frames": frames}))
"""
PRESETS = ("explosion", "fire", "magic", "sparks", "dust")
OPENINGS = {"from a game's first frame": (), "0.75 s into a game": ("nothing",)}
REPEATS = 3
BASELINE = "`import numpy, pygame`"


def run(code: str, cache: str, *arguments: str) -> str:
    """What some code prints in a fresh process."""
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, env=os.environ | {"MOTES_CACHE": cache}, text=True)


def first_use() -> Iterator[Row]:
    compileall.compile_dir(motes.__path__[0], quiet=1)  # as installing does
    for when, opening in OPENINGS.items():
        bases, empty, warm = [], [], []
        for _ in range(REPEATS):
            with tempfile.TemporaryDirectory() as cache:
                bases += [timed(lambda: run("import numpy, pygame", cache)) for _ in range(3)]
                for games in (empty, warm):  # the second finds what the first left
                    games.append(json.loads(run(GAME, cache, *opening, *PRESETS)))
        base = statistics.median(bases)
        for work, games, target in (
            (f"Worst frame as five presets first play, {when}, warm cache", warm, 0.4),
            ("The same, empty cache", empty, 1),
        ):
            worst = statistics.median(max(game["frames"]) for game in games)
            yield Row(work, BASELINE, base, [worst], target, 0.07, cost=True)
    # A stall that was only moved out of the loop would show here.
    for cache, games in (("warm", warm), ("empty", empty)):
        setting_up = statistics.median(game["setting_up"] for game in games)
        work = f"`import motes` and `World()` before that loop, {cache} cache"
        yield Row(work, BASELINE, base, [setting_up], cost=True)
