"""Sample files, and ways to run an effect and compare what comes of it."""

import os
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest

import motes

HERE = Path(__file__).parent
SAMPLES, FROZEN = HERE / "samples", HERE / "frozen"
CORPUS = Path(os.environ.get("MOTES_CORPUS") or HERE.parents[2] / "shared" / "corpus")
if os.environ.get("MOTES_CORPUS") and not (CORPUS / "EFFECTS.tsv").is_file():
    raise FileNotFoundError(f"MOTES_CORPUS is set, but there is no corpus in {CORPUS}")
COLUMNS = ("id", "x", "y", "vx", "vy", "age", "lifetime", "size", "rotation", "color", "alpha")


def corpus(*folders):
    """Parameters for the real files that are not shipped with the project."""
    if not CORPUS.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip(reason="there is no corpus"))]
    rows = (CORPUS / "EFFECTS.tsv").read_text().splitlines()[1:]
    names = [row.split("\t")[0] for row in rows if not folders or row.startswith(folders)]
    assert names, f"the corpus has no files in {folders}, and pytest would skip their tests"
    return [pytest.param(CORPUS / name, id=name) for name in names]


def load_quietly(path, **options):
    with warnings.catch_warnings(action="ignore", category=motes.EffectWarning):
        return motes.load(path, **options)


def edited(folder, sample, *changes):
    """A copy of a sample, with its image, in which each (old, new) has been replaced."""
    text = (SAMPLES / sample).read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    shutil.copy(SAMPLES / "tile.png", folder)
    (folder / sample).write_text(text)
    return folder / sample


def played(effect, steps, engine="numpy", seed=1):
    """The emitters of an effect after some steps, in the effect's own coordinates."""
    world = motes.World(seed=seed, y_up=effect.y_up, engine=engine)
    playback = world.play(effect)
    world.step(steps)
    return playback.emitters


def fingerprint(emitters):
    return [getattr(emitter.particles, name).tobytes() for emitter in emitters for name in COLUMNS]


def pooled(emitters, name):
    return np.concatenate([getattr(emitter.particles, name) for emitter in emitters])


def picture(effect, steps=1, size=64, background=(0, 0, 0)):
    world, canvas = motes.World(seed=1), motes.Canvas(size, size, background=background)
    world.play(effect, at=(size / 2, size / 2))
    world.step(steps)
    world.draw(canvas)
    return canvas.to_array().astype(int)
