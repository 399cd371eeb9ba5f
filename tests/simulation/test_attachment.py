"""Emitters and effects that ride on a game's objects."""

import itertools
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from motes import (
    Bounce,
    Canvas,
    Effect,
    Emitter,
    Line,
    Range,
    StandardParticle,
    SubEmitter,
    Vec2,
    World,
)


def sprite_at(x, y):
    sprite = pygame.sprite.Sprite()
    sprite.rect = pygame.Rect(0, 0, 10, 10)
    sprite.rect.center = x, y
    return sprite


def centre_of_light(draw, size=(700, 100)):
    canvas = Canvas(*size, "black")
    draw(canvas)
    light = canvas.to_array()[..., 0].astype(float)
    rows, columns = np.indices(light.shape) + 0.5
    return (light * columns).sum() / light.sum(), (light * rows).sum() / light.sum()


@pytest.mark.parametrize(
    "frames", [(0.016, 0.017, 0.017), (1 / 144,), (1 / 25, 1 / 40), (1 / 60,), (0.004, 0.05)]
)
def test_inherited_velocity_is_the_true_one_at_any_frame_rate(frames):
    world = World(engine="numpy")
    emitter = world.add(Emitter(rate=120, inherit_velocity=1, lifetime=9))
    world.step()
    emitter.clear()
    for dt in itertools.islice(itertools.cycle(frames), 90):
        emitter.position += (300 * dt, 0)
        world.update(dt)
    assert len(emitter) > 60
    assert emitter.particles.vx == pytest.approx(300, rel=0.002)


def test_a_move_from_a_timer_has_the_velocity_of_one_step():
    world = World(engine="numpy")
    emitter = world.add(Emitter(rate=120, inherit_velocity=1, lifetime=9))

    def move(dt):
        emitter.position += (5, 0)

    world.clock.schedule_interval(move, 1 / 60)
    world.step(2)
    emitter.clear()
    for _ in range(30):
        world.update(0.023)
    assert emitter.particles.vx == pytest.approx(300, rel=0.002)


@pytest.mark.parametrize("engine", ["native", "numpy"])
@pytest.mark.parametrize("fps", [25, 60, 144])
@pytest.mark.parametrize("moved_after_update", [False, True])
def test_a_local_particle_is_drawn_on_the_pose_last_given(engine, fps, moved_after_update):
    world = World(engine=engine)
    emitter = world.add(Emitter(space="local", lifetime=None, size=8, position=(50, 50)))
    emitter.emit(1, at=(70, 50))
    world.step()
    for frame in range(1, 13):
        if moved_after_update:
            world.update(1 / fps)
        emitter.position, emitter.heading = (50 + 600 * frame / fps, 50), 900 * frame / fps
        if not moved_after_update:
            world.update(1 / fps)
        expected = emitter.position + Vec2.from_angle(emitter.heading, 20)
        assert centre_of_light(world.draw) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(
    ("make", "move"),
    [
        (lambda: sprite_at(10, 20), lambda thing: setattr(thing.rect, "center", (70, 80))),
        (lambda: SimpleNamespace(position=(10, 20)), lambda t: setattr(t, "position", (70, 80))),
        (lambda: pygame.Rect(5, 15, 10, 10), lambda thing: thing.move_ip(60, 60)),
        (lambda: pygame.Vector2(10, 20), lambda thing: thing.update(70, 80)),
    ],
)
def test_an_emitter_keeps_to_what_it_follows(make, move):
    world, thing = World(engine="numpy"), make()
    emitter = world.add(Emitter()).follow(thing, offset=(1, 2))
    assert emitter.position == (11, 22)
    move(thing)
    world.update(1 / 1000)
    assert emitter.position == (71, 82)


def test_births_are_spread_along_the_followed_path_until_it_lets_go():
    world, place = World(step=0.1, engine="numpy"), [(0, 0)]
    emitter = world.add(Emitter(rate=100).follow(lambda: place[0]))
    world.step()
    emitter.clear()
    place[0] = 100, 0
    world.step()
    assert emitter.particles.x == pytest.approx(np.arange(10, 101, 10), abs=1e-3)
    emitter.follow(None)
    place[0] = 500, 0
    world.step()
    assert emitter.position == (100, 0)


def test_emit_and_draw_see_a_move_made_since_the_update():
    world, player = World(engine="numpy"), sprite_at(30, 40)
    gun = world.add(Emitter(space="local", size=8)).follow(player)
    world.step()
    player.rect.center = 60, 50
    gun.emit(1)
    player.rect.center = 90, 60
    assert centre_of_light(world.draw) == pytest.approx((90, 60), abs=0.1)


def test_an_effect_that_is_played_and_then_told_to_follow_starts_there():
    effect = Effect(
        Emitter(burst=5, speed=Range(0, 50), position=(4, 0)),
        Emitter(rate=50, prewarm=0.5, speed=30),
        Emitter(burst=3, space="local", speed=10),
    )
    one, other = World(seed=1, engine="numpy"), World(seed=1, engine="numpy")
    followed = one.play(effect, scale=2, flip_x=True).follow(sprite_at(200, 100))
    placed = other.play(effect, at=(200, 100), scale=2, flip_x=True)
    one.step(5)
    other.step(5)
    for a, b in zip(followed.emitters, placed.emitters, strict=True):
        assert len(a) == len(b) > 0
        assert a.particles.x == pytest.approx(b.particles.x, abs=1e-3)
        assert a.particles.y == pytest.approx(b.particles.y, abs=1e-3)


def test_following_survives_seeking_and_snapshots_and_ends_with_the_effect():
    world, player = World(engine="numpy"), sprite_at(0, 0)
    playback = world.play(Emitter(rate=60)).follow(player)
    snapshot = world.snapshot()
    playback.follow(None)
    world.restore(snapshot)
    playback.seek(0.1)
    player.rect.center = 40, 0
    world.step()
    assert playback.position == (40, 0)
    world.remove(playback)
    player.rect.center = 80, 0
    world.step()
    assert playback.position == (40, 0)


@pytest.mark.parametrize(
    ("thing", "message"),
    [((1, 2), "never moves"), ("player", "follow takes"), (lambda: None, "being followed")],
)
def test_what_has_no_place_cannot_be_followed(thing, message):
    world = World(engine="numpy")
    emitter = world.add(Emitter(position=(3, 4)))
    with pytest.raises(TypeError, match=message):
        emitter.follow(thing)
    world.step()
    assert emitter.position == (3, 4)


def arrow():
    pixels = np.zeros((9, 15, 4), np.uint8)
    pixels[3:6, :], pixels[:4, 10:] = (255, 0, 0, 255), (0, 255, 0, 255)
    return pixels


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_flip_x_gives_the_mirror_image(engine):
    effect = Emitter(
        burst=6, position=(12, 3), angle=Range(-40, 10), speed=90, gravity=(30, 50), spin=80,
        image=arrow(), size=22, heading=15,
    )  # fmt: skip
    pictures = []
    for flip_x in (False, True):
        world, canvas = World(seed=3, engine=engine), Canvas(200, 120, "black")
        world.play(effect, at=(100, 60), rotation=-20 if flip_x else 20, flip_x=flip_x)
        world.step(20)
        world.draw(canvas)
        pictures.append(canvas.to_array().astype(int))
    assert np.count_nonzero(pictures[0][..., :3]) > 300
    assert abs(pictures[0] - pictures[1][:, ::-1]).max() <= 4


def test_a_flipped_effect_speaks_the_worlds_coordinates():
    world, contacts = World(engine="numpy"), []
    wall = Bounce(Line((50, -100), (50, 100)), radius=2)
    shot = Emitter(burst=1, angle=0, speed=600, size=6, behaviors=[wall])
    shot.on_contact = contacts.append
    (emitter,) = world.play(shot, at=(100, 0), flip_x=True).emitters
    assert (emitter.particles.vx, emitter.particles.size) == (-600, 6)
    world.step(10)
    assert emitter.particles.x == pytest.approx(104, abs=0.1)
    assert (contacts[0].speed, contacts[0].normal[0, 0]) == pytest.approx((600, 1))


def test_a_playing_effect_can_turn_round():
    world = World(engine="numpy")
    playback = world.play(Emitter(burst=1, position=(10, 0)), at=(100, 0))
    playback.flip_x = True
    playback.position = 200, 0
    assert playback.emitters[0].particles.x == 90
    assert playback.emitters[0].position == (190, 0)
    with pytest.raises(TypeError, match="flip_x"):
        playback.flip_x = "left"


@pytest.mark.parametrize("pace", [0.25, 2])
def test_an_effect_keeps_its_own_pace(pace):
    child = Emitter(lifetime=1)
    effect = Emitter(burst=1, angle=0, speed=100, lifetime=1, behaviors=[SubEmitter(child)])
    world, ended = World(engine="numpy"), []
    playback = world.play(effect, time_scale=pace, on_finished=lambda _: ended.append(world.time))
    world.step(round(30 / pace))
    assert playback.time == pytest.approx(0.5)
    assert playback.emitters[0].particles.x == pytest.approx(50, abs=1e-3)
    playback.seek(0.2)
    assert playback.emitters[0].particles.x == pytest.approx(20, abs=1e-3)
    playback.seek(0.5)
    world.step(round(100 / pace))
    assert ended == [pytest.approx(2 / pace)]


@pytest.mark.parametrize("options", [{"time_scale": 0}, {"time_scale": "2"}, {"flip_x": 1}])
def test_bad_ways_to_play_change_nothing(options):
    world = World(engine="numpy")
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        world.play(Emitter(burst=1), **options)
    assert world.emitters == ()


def test_an_effects_pace_can_be_read_but_not_set():
    world = World(engine="numpy")
    paces = [0.001, 0.1, 0.7, 1, 1.7, 1000]
    playing = [world.play(Emitter(), time_scale=pace) for pace in paces]
    assert [each.time_scale for each in playing] == paces
    with pytest.raises(AttributeError, match="fixed when it starts"):
        playing[0].time_scale = 2


def test_a_speed_passed_out_of_a_scaled_effect_agrees_with_a_velocity():
    world = World(engine="numpy")
    dust = world.add(Emitter())

    class Spark(StandardParticle):
        def on_death(self, p):
            p.emit(dust, 1, angle=p.velocity.angle, speed=p.velocity.length())
            p.emit(dust, 1, velocity=p.velocity)

    world.play(Emitter(Spark, burst=1, angle=0, speed=100, lifetime=0.01), flip_x=True, scale=2)
    world.step()
    assert dust.particles.vx == pytest.approx([-200, -200])
