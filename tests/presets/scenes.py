"""Fixed scenes and their fingerprints. Run this file to record them again."""

import hashlib
import json
from pathlib import Path

import motes

RECORDED = Path(__file__).with_name("fingerprints.json")
STEPS_PER_SECOND = 20  # long steps keep the NumPy engine's runs short
COLUMNS = ["id", "x", "y", "vx", "vy", "age", "lifetime", "size", "rotation", "color", "alpha"]


def start(effect, engine="native"):
    world = motes.World(seed=7, step=1 / STEPS_PER_SECOND, engine=engine)
    return world, world.play(effect, at=(320, 240))


def fingerprint(emitters):
    digest = hashlib.sha256()
    for emitter in emitters:
        for name in COLUMNS:
            column = getattr(emitter.particles, name)
            digest.update(column.astype(column.dtype.newbyteorder("<")).tobytes())
    return f"{sum(map(len, emitters))} {digest.hexdigest()[:16]}"


def run(world, playback):
    """Run for 2 s, with fingerprints closest at the start, as a one-shot has soon faded."""
    found = []
    for steps in (2, 4, 4, 10, 10, 10):
        world.step(steps)
        found.append(fingerprint(playback.emitters))
    return found


if __name__ == "__main__":
    found = {name: run(*start(motes.preset(name))) for name in motes.presets()}
    lines = [f"  {json.dumps(name)}: {json.dumps(prints)}" for name, prints in found.items()]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
