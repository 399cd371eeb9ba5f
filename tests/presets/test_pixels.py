"""Every preset's pixels, against a record. Run this file to record them again."""

import hashlib
import json
from pathlib import Path

import pytest

import motes

RECORDED = Path(__file__).with_name("pixels.json")


def pictures(name):
    """Hashes of four moments, each between two steps, on an opaque and on a clear canvas."""
    world = motes.World(seed=7)
    world.play(motes.preset(name), at=(320, 240))
    found = []
    for frames in (5, 8, 13, 13):
        for _ in range(frames):
            world.update(1 / 47)
        digest = hashlib.sha256()
        for background in ((10, 20, 30), (0, 0, 0, 0)):
            canvas = motes.Canvas(640, 480, background)
            world.draw(canvas)
            digest.update(canvas.to_array().tobytes())
        found.append(digest.hexdigest()[:16])
    return found


@pytest.mark.parametrize("name", motes.presets())
def test_it_draws_as_recorded(name):
    recorded = json.loads(RECORDED.read_text("utf-8"))[name]
    assert pictures(name) == recorded, "if this is meant, run: python tests/presets/test_pixels.py"


if __name__ == "__main__":
    lines = [f"  {json.dumps(name)}: {json.dumps(pictures(name))}" for name in motes.presets()]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
