"""What holds for each preset: it is repeatable, portable, visible and of modest size."""

import functools
import json

import pytest
from presets.scenes import RECORDED, STEPS_PER_SECOND, fingerprint, run, start

import motes
from motes._presets import GROUPS

ONE_SHOTS = [*GROUPS["One-shots"], "pixel_explosion"]
IMMORTAL = {"galaxy", "flock"}


@pytest.fixture(params=motes.presets())
def name(request):
    return request.param


@functools.cache
def usual(name):
    return run(*start(motes.preset(name)))


def test_the_engines_agree_bit_for_bit(name):
    assert run(*start(motes.preset(name), "numpy")) == usual(name)


def test_it_matches_its_record(name):
    recorded = json.loads(RECORDED.read_text("utf-8"))[name]
    assert usual(name) == recorded, "if this change is meant, run: python tests/presets/scenes.py"


def test_a_restored_snapshot_runs_on_the_same(name):
    world, playback = start(motes.preset(name))
    world.step(3 if name in ONE_SHOTS else 7)
    snapshot, then = world.snapshot(), fingerprint(playback.emitters)
    first = run(world, playback)
    world.restore(snapshot)
    assert fingerprint(playback.emitters) == then
    assert run(world, playback) == first


def test_later_emitters_leave_it_alone(name):
    world, playback = start(motes.preset(name))
    world.add(motes.Emitter(rate=100, speed=motes.Range(0, 50)))
    twin = world.play(motes.preset(name), at=(320, 240))
    assert run(world, playback) == usual(name)
    assert len(world) > sum(map(len, playback.emitters)) + sum(map(len, twin.emitters))


def test_it_survives_saving_and_loading(name, tmp_path):
    motes.save(motes.preset(name), tmp_path / "effect.toml")
    loaded = motes.load(tmp_path / "effect.toml")
    assert [file.name for file in tmp_path.iterdir()] == ["effect.toml"]
    assert repr(loaded.emitters) == repr(motes.preset(name).emitters)
    assert run(*start(loaded)) == usual(name)


def test_every_emitter_takes_part_and_it_ends_as_the_gallery_says(name):
    world, playback = start(motes.preset(name))
    seen, most = set(), 0
    for _ in range(5 * STEPS_PER_SECOND):
        world.step()
        seen |= {emitter.name for emitter in playback.emitters if len(emitter)}
        most = max(most, len(world))
    assert sorted(seen) == sorted(emitter.name for emitter in playback.emitters)
    assert most <= 3000
    assert playback.finished == (name in ONE_SHOTS)
    playback.stop()
    world.step(6 * STEPS_PER_SECOND)
    assert playback.finished == (name not in IMMORTAL)


def test_killing_reads_only_what_is_stored(name):
    world = motes.World(engine="numpy")
    playback = world.play(motes.preset(name))
    for emitter in playback.emitters:
        kernels = emitter._live_emitter().kernels
        assert kernels.graph("cull").loads <= kernels.layout.keys()
