"""Each example runs in its host's own loop, shows particles, and closes cleanly."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gl.pictures import without_gl
from PIL import Image

HERE = Path(__file__).parent
EXAMPLES = [
    path
    for host in ("pyglet", "arcade", "moderngl")
    for path in (HERE.parents[1] / "examples").glob(f"{host}_*.py")
]
HEADLESS = {"PYGLET_HEADLESS": "True", "ARCADE_HEADLESS": "True", "SDL_VIDEODRIVER": "offscreen"}


def shown(example, folder, variables, runner=()):
    """Which pixels of the last frame are particles."""
    command = [*runner, sys.executable, HERE / "show_example.py", example, "15", folder]
    environment = {name: text for name, text in os.environ.items() if name not in HEADLESS}
    result = subprocess.run(
        command, env=environment | variables, capture_output=True, text=True, timeout=90
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr
    before, after = (np.asarray(Image.open(folder / f"{n}.png")) for n in ("before", "after"))
    return (before != after).any(axis=2)


def on_a_screen():
    if not shutil.which("xvfb-run"):
        without_gl("xvfb-run is not installed")
    return "xvfb-run", "-a", "-s", "-screen 0 2000x1300x24"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_example(arcade, example, tmp_path):
    if example.stem.startswith("moderngl"):
        particles = shown(example, tmp_path, HEADLESS)
    else:
        particles = shown(example, tmp_path, {}, on_a_screen())
    assert particles.sum() > 300


def test_the_pyglet_example_fills_a_dense_display(pyglet, tmp_path):
    example = HERE.parents[1] / "examples" / "pyglet_fireworks.py"
    particles = shown(example, tmp_path, {"SCREEN_SCALE": "2"}, on_a_screen())
    assert particles.shape == (1200, 1920)
    assert np.median(np.nonzero(particles)[1]) == pytest.approx(960, abs=200)
