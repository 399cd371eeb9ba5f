import shutil

import pytest
from formats.support import SAMPLES
from PIL import Image

import motes


def write(path, lines):
    path.write_text(f'format = 1\n[[emitter]]\nlifetime = "none"\n{lines}\n')
    return path


def test_the_world_replays_a_file_when_it_is_saved(tmp_path):
    world, path = motes.World(engine="numpy"), write(tmp_path / "e.toml", "burst = 3")
    watched = motes.watch(world, path, at=(5, 6))
    world.step(20)
    assert len(world) == 3 and not watched.poll()
    watched.playback.teleport(50, 60)
    write(path, "burst = 40")
    world.step(20)
    assert len(world) == 40 and world.emitters[0].particles.x[0] == 50
    watched.stop()
    write(path, "burst = 500")
    world.step(20)
    assert len(world) == 40 and not watched.poll()


def test_the_last_good_version_outlives_a_mistake_and_a_deletion(tmp_path):
    world, path = motes.World(engine="numpy"), write(tmp_path / "e.toml", "burst = 3")
    watched = motes.watch(world, path)
    for spoil, cause in [(lambda: write(path, "brust = 10"), "burst"), (path.unlink, "no such")]:
        spoil()
        with pytest.warns(motes.EffectWarning, match=cause) as caught:
            world.step(40)
        assert len(caught) == 1 and len(world) == 3 and cause in str(watched.error)
    write(path, "burst = 7")
    assert watched.poll() and watched.error is None and len(world) == 7


def test_saving_an_image_replays_too_even_after_the_effect_has_finished(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    world = motes.World(engine="numpy", step=0.5)
    watched = motes.watch(world, tmp_path / "jet.json")
    world.step(8)
    assert watched.playback.finished
    Image.new("RGBA", (30, 30)).save(tmp_path / "tile.png")
    assert watched.poll() and watched.playback.emitters[0].image.width == 30


def test_a_file_that_is_bad_from_the_start_raises(tmp_path):
    with pytest.raises(motes.EffectError):
        motes.watch(motes.World(), write(tmp_path / "e.toml", "size = -1"))


@pytest.mark.parametrize("wait", [0, 90])
@pytest.mark.parametrize(
    "stop",
    [lambda _, playback: playback.stop(), motes.World.remove, lambda world, _: world.clear()],
)
def test_what_the_game_has_stopped_stays_stopped(tmp_path, stop, wait):
    world, path = motes.World(engine="numpy"), tmp_path / "e.toml"
    motes.save(motes.Emitter(rate=60, lifetime=0.5), path)
    watched = motes.watch(world, path)
    world.step(5)
    stop(world, watched.playback)
    world.step(wait)
    motes.save(motes.Emitter(burst=40, lifetime=9), path)
    world.step(60)
    assert len(world) == 0 and watched.effect.emitters[0].burst == 40
    watched.playback.seek(0)  # and once it is started again, the new version takes over
    assert watched.poll() and len(world) == 40


def test_a_new_version_keeps_the_facing_pace_and_leader_of_the_old(tmp_path):
    world, path = motes.World(engine="numpy"), write(tmp_path / "e.toml", "burst = 3")
    watched, place = motes.watch(world, path), [(1, 2)]
    world.remove(watched.playback)
    watched.playback = world.play(watched.effect, flip_x=True, time_scale=0.5)
    watched.playback.follow(lambda: place[0])
    write(path, "burst = 40")
    assert watched.poll()
    place[0] = (30, 40)
    world.step(6)
    playback = watched.playback
    assert playback.flip_x and playback.position == (30, 40) and playback.time == 0.05
