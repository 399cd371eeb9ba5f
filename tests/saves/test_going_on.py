"""A loaded world goes on as the saved one does."""

import copy
import json
import os
import pickle
import subprocess
import sys
from enum import Enum
from pathlib import Path

import numpy as np
import pytest
from saves import games
from saves.games import KINDS, busy_world, fingerprint, go_on, picture

import motes
from motes import (
    Behavior,
    Bounce,
    Circle,
    Curve,
    Emitter,
    Field,
    Kill,
    Param,
    Range,
    Rect,
    StandardParticle,
    SubEmitter,
    Targets,
    World,
)

FROZEN = Path(__file__).with_name("frozen")


@pytest.fixture(autouse=True)
def sparks_in_no_world(monkeypatch):
    monkeypatch.setattr(games, "SPARKS", games.SPARKS.copy())


def reloaded(world, kinds=KINDS, engine="numpy", **options):
    return World.from_bytes(world.to_bytes(), kinds, engine=engine, **options)


def new_world():
    return World(seed=1, engine="numpy")


def test_every_preset_goes_on_in_another_process(tmp_path):
    worlds = [busy_world()]
    for name in motes.presets():
        worlds.append(world := World(seed=5, step=1 / 20, engine="numpy"))
        world.play(motes.preset(name), at=(320, 240))
        world.update(0.23)
        world.update(0.13)
    paths = [tmp_path / f"{number}.sav" for number in range(len(worlds))]
    for path, world in zip(paths, worlds, strict=True):
        path.write_bytes(world.to_bytes())
    command = [sys.executable, games.__file__, "native", *paths]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "random"})
    assert all(map(len, worlds))
    assert json.loads(output) == [go_on(world, 6) for world in worlds]


def test_the_engine_may_change_and_change_back():
    world = busy_world()
    loaded = reloaded(world, engine="python")
    assert loaded.engine == "python" and go_on(loaded, 2) == go_on(world, 2)
    assert go_on(reloaded(loaded), 8) == go_on(world, 8)


def test_it_looks_the_same_and_saves_the_same():
    world = busy_world()
    loaded = reloaded(world)
    assert loaded.to_bytes() == world.to_bytes()
    assert picture(world).any() and np.array_equal(picture(loaded), picture(world))
    assert (loaded.seed, loaded.y_up, loaded.time_scale) == (-3, True, 0.9)


def test_saving_at_every_frame_changes_nothing():
    world = busy_world()
    loaded = reloaded(world)
    for frame in range(8):
        for each in (world, loaded):
            each["spiral"].emit(1)
            each["spiral"].position = (frame * 7, 0)
            each.update(0.13 if frame % 2 else 0.02)
        loaded = reloaded(loaded)
        assert fingerprint(loaded) == fingerprint(world)


def test_the_frozen_sample_goes_on_as_it_did():
    """Never change these files: a new format adds others."""
    world = World.from_bytes((FROZEN / "format1.sav").read_bytes(), KINDS, engine="numpy")
    assert go_on(world) == json.loads((FROZEN / "format1.json").read_text())


def test_what_was_shared_is_shared_again():
    loaded = reloaded(busy_world())
    assert loaded["gun"].behaviors[0] is loaded["spiral"].behaviors[0]
    assert loaded["spiral"].behaviors[3].child is loaded["dust"]
    loaded.remove(loaded["spiral"])
    assert [emitter.name for emitter in loaded.emitters] == ["gun", "sparks", "ring", "puff"]


def test_a_playback_can_be_moved_sought_and_finished():
    world = busy_world()
    loaded = reloaded(world)
    for each in (world, loaded):
        (playback,) = each.playbacks
        assert (playback.flip_x, playback.scale, playback.position) == (True, 2, (39, 13))
        playback.seek(playback.time / 2)
        playback.rotation, playback.position = 10, (0, 0)
    assert go_on(loaded, 10) == go_on(world, 10)
    for name in ("gun", "spiral", "ring"):
        loaded.remove(loaded[name])
    loaded.playbacks[0].stop()
    loaded.step(70)
    assert loaded.playbacks == ()


def test_children_that_were_removed_or_are_leaving_stay_so():
    world, gone, leaving = new_world(), Emitter(), Emitter(lifetime=0.2)
    behaviors = [SubEmitter(gone, "birth"), SubEmitter(leaving, "birth")]
    parent = world.add(Emitter(rate=60, behaviors=behaviors))
    world.step(3)
    world.remove(gone)
    loaded = reloaded(world)
    assert len(loaded.emitters) == 2 and go_on(loaded, 4) == go_on(world, 4)
    parent.behaviors.clear()
    loaded = reloaded(world)
    assert go_on(loaded, 12) == go_on(world, 12) and len(loaded.emitters) == 1


@pytest.mark.parametrize("count", [1, 12])
@pytest.mark.parametrize("listed", [False, True])
def test_platforms_that_have_just_moved_still_sweep(count, listed):
    world, platforms = new_world(), [Rect(k * 50, 30, 40, 2) for k in range(count)]
    behaviors = [Bounce(Targets(platforms))] if listed else [Bounce(each) for each in platforms]
    emitter = world.add(Emitter(lifetime=None, behaviors=behaviors))
    emitter.emit(1, at=(20, 10))
    world.step(2)
    platforms[0].y = 0
    loaded = reloaded(world)
    assert go_on(loaded, 2) == go_on(world, 2) and emitter.particles.y[0] < 1


def test_an_effect_that_finishes_as_a_callback_saves_is_still_forgotten():
    world, saved = new_world(), []
    world.play(Emitter(burst=1, lifetime=0.01, on_finished=lambda _: saved.append(reloaded(world))))
    with pytest.warns(RuntimeWarning, match="on_finished"):
        world.step()
    assert len(saved[0].playbacks) == 1
    saved[0].step()
    assert saved[0].playbacks == saved[0].emitters == ()


def test_deaths_that_were_waiting_are_heard_after_loading():
    world, heard = new_world(), []
    gun = world.add(Emitter(games.Bullet, name="gun", on_death=print))
    gun.emit(2, at=(3, 4), damage=[8, 9])
    gun.kill([1])
    with pytest.warns(RuntimeWarning, match="on_death of gun"):
        loaded = reloaded(world)
    loaded["gun"].on_death = heard.extend
    loaded.step()
    assert [(event.id, event.point, event.damage) for event in heard] == [(1, (3, 4), 9)]


def test_the_clock_keeps_its_time():
    world = new_world()
    world.step(30)
    world.clock.time_scale, world.paused = 2, True
    world.step(30)
    loaded = reloaded(world)
    assert (loaded.clock.time(), loaded.time, loaded.paused) == (1.5, 1, True)


class Sprite:
    def __init__(self, x, y):
        self.position, self.radius = (x, y), 5


class Chase(Behavior):
    player = Param(type=object)
    label = Param(None, type=object)

    def update(self, p, dt):
        p.position = self.player.position


class Gun(Emitter):
    def __init__(self, ammo):
        super().__init__(name="own")
        self.ammo = ammo


def entangled_world():
    world, player, hits = new_world(), Sprite(1, 2), []
    foes = Targets([Sprite(-30, 0)])
    shots = Emitter(name="shots", burst=1, behaviors=[Kill(foes)], on_contact=hits.extend)
    world.add(shots)
    world.add(Emitter(name="pet", burst=1, behaviors=[Chase(player, "Rex")]))
    world.add(Gun(3)).follow(player)
    world.play(Emitter(rate=1), on_finished=print).follow(player)
    world.step()
    return world, player, foes, hits


def test_one_warning_names_all_that_is_left_out():
    world, player, *_ = entangled_world()
    world.clock.schedule_once(print, 5)
    with pytest.warns(RuntimeWarning) as caught:
        data = world.to_bytes()
    (warning,) = caught
    for words in ("timers", "on_contact of shots", "player of Chase", "Targets", "own follows"):
        assert words in str(warning.message)
    assert warning.filename == __file__
    with pytest.raises(ValueError, match=r"objects=\{'player'"):
        World.from_bytes(data, [Chase, Gun], engine="numpy")
    loaded = World.from_bytes(data, [Chase, Gun], objects={"player": player}, engine="numpy")
    player.position = (7, 8)
    loaded.step()
    assert (loaded["pet"].particles.x[0], loaded["pet"].behaviors[0].label) == (7, "Rex")
    assert len(loaded["shots"].behaviors[0].shape) == 0 and loaded["shots"].on_contact is None
    assert type(loaded["own"]) is Gun and loaded["own"].position == (1, 2)


def test_a_deep_copy_shares_the_games_things():
    world, player, foes, hits = entangled_world()
    twin, gun = copy.deepcopy((world, world["own"]))
    player.position, foes[0].position = (7, 8), (30, 0)
    twin.step()
    assert gun is twin["own"] and (gun.ammo, gun.position) == (3, (7, 8))
    assert twin["pet"].particles.x[0] == 7 and twin.playbacks[0].position == (7, 8)
    assert [hit.target for hit in hits] == [foes[0]]
    assert (len(twin["shots"]), len(world["shots"]), twin.engine) == (0, 1, "numpy")


class Level(World):
    def __init__(self, title):
        super().__init__(engine="numpy", threads=2)
        self.title = title


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))])
def test_pickles_and_copies_go_on(duplicate):
    world = busy_world()
    assert go_on(duplicate(world), 6) == go_on(world, 6)
    level = duplicate(Level(["one"]))
    assert (type(level), level.title, level.threads, level.engine) == (Level, ["one"], 2, "numpy")


def test_a_later_version_of_the_game_loads_it():
    class Shot(StandardParticle):
        old = Param(1.0)
        damage, gone = Field(0), Field(0.0)

    world = new_world()
    world.add(Emitter(Shot, name="shots", old=2)).emit(1, damage=7)

    class Shot(StandardParticle):
        new = Param(3.0)
        damage, fresh = Field(0.0), Field(4)

    with pytest.warns(RuntimeWarning, match="'old' of Shot.*gone"):
        shots = reloaded(world, [Shot])["shots"]
    assert (shots.new, shots.particles.damage[0], shots.particles.fresh[0]) == (3, 7.0, 4)


def test_an_enum_is_saved_by_name():
    def kind(members):
        states = Enum("State", members)
        return states, type("Foe", (StandardParticle,), {"state": Field(states.IDLE)})

    world, (states, old) = new_world(), kind("IDLE FLY HIDE")
    world.add(Emitter(old, name="foes")).emit(3, state=list(states))
    states, new = kind("DIVE FLY IDLE")
    with pytest.warns(RuntimeWarning, match="HIDE"):
        loaded = reloaded(world, [new])
    assert list(loaded["foes"].particles.state) == [states.IDLE, states.FLY, states.IDLE]


def test_an_image_is_saved_and_its_path_is_not(tmp_path):
    canvas = motes.Canvas(6, 4, "teal")
    canvas.save(tmp_path / "secret.png")
    world = new_world()
    for image in (tmp_path / "secret.png", ["star", "disc"]):
        world.play(Emitter(burst=1, image=image, size=Curve(30, 0), speed=Range(0, 900)))
    world.step(4)
    data = world.to_bytes()
    (tmp_path / "secret.png").unlink()
    assert b"secret" not in data and b"motes." not in data
    assert np.array_equal(picture(World.from_bytes(data, engine="numpy")), picture(world))


def test_an_untouched_angle_still_follows_along_normal():
    world = new_world()
    world.add(Emitter(name="ring", shape=Circle((0, 0), 5), along_normal=True))
    ring = reloaded(world)["ring"]
    assert ring.angle == 0
    ring.along_normal = False
    assert ring.angle == Range(0, 360)


def test_emitters_are_found_by_name():
    world = new_world()
    played = world.play(Emitter(name="fire", rate=1))
    assert world["fire"] is played["fire"]
    added = world.add(Emitter(name="fire"))
    assert world["fire"] is added
    with pytest.raises(KeyError, match="did you mean 'fire'"):
        world["fir"]
    with pytest.raises(TypeError, match="not iterable"):
        list(world)
