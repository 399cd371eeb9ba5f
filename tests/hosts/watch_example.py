"""`python watch_example.py EXAMPLE FILE` runs an example, moves the mouse over its window, and
saves a picture of the screen once particles have had time to gather there."""

import itertools
import os
import runpy
import subprocess
import sys

from PIL import ImageGrab

from motes import World

example, picture = sys.argv[1:]
frames, update = itertools.count(1), World.update


def watched_update(world, dt):
    frame = next(frames)
    if frame in (2, 4):
        subprocess.run(["xdotool", "mousemove", str(200 + frame), "150"], check=True)
    if frame == 12:
        ImageGrab.grab().save(picture)
        os._exit(0)
    update(world, 0.25)  # however slow the machine


World.update = watched_update
sys.argv = [example]
runpy.run_path(example, run_name="__main__")
