"""Each example runs in its host's own loop, shows particles, and closes cleanly."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

HERE = Path(__file__).parent
EXAMPLES = [
    path
    for host in ("pyglet", "arcade", "moderngl")
    for path in (HERE.parents[1] / "examples").glob(f"{host}_*.py")
]
HEADLESS = {"PYGLET_HEADLESS": "True", "ARCADE_HEADLESS": "True", "SDL_VIDEODRIVER": "offscreen"}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_example(arcade, example, tmp_path):
    command = [sys.executable, HERE / "show_example.py", example, "15", tmp_path]
    result = subprocess.run(
        command, env=os.environ | HEADLESS, capture_output=True, text=True, timeout=90
    )
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stderr
    before, after = (np.asarray(Image.open(tmp_path / f"{n}.png")) for n in ("before", "after"))
    assert (before != after).any(axis=2).sum() > 300
