import runpy
from pathlib import Path

import numpy as np
import pygame
import pytest

import motes
from motes.demos.dodge import Dodge
from motes.demos.fireworks import Fireworks
from motes.demos.fountain import Fountain
from motes.demos.gallery import Gallery
from motes.demos.timing import Timing

ESCAPE = "0 move 210 90; 2 move 440 160; 4 move 230 240; 6 move 510 290; 8 move 420 270"


def test_the_fountain_levels_off_and_a_click_adds_another():
    demo = Fountain(seed=1)
    assert [len(demo.simulate(1).world) for _ in range(4)] == [60, 120, 120, 120]
    assert demo.world.emitters[0].position == (320, 50)
    assert demo.screenshot().get_at((5, 5))[:3] == (133, 173, 242)
    assert len(demo.simulate(3, "0 click 100 80").world) == 240
    assert demo.world.emitters[1].position == (100, 80)


def test_each_click_makes_the_reference_burst():
    demo = Fireworks(seed=1).simulate(1.5, "0.5 click 200 100")
    sparks = demo.sparks.particles
    assert len(sparks) == 200 and sparks.alpha == pytest.approx(0.53, abs=1e-3)
    assert 280 < np.hypot(sparks.x - 200, sparks.y - 100 - 90).max() <= 300.01
    assert len(demo.simulate(1, "0.5 click").sparks) == 200


def test_the_three_rates_stay_level():
    demo = Timing()
    for _ in range(30):
        runners = demo.simulate(0.1).runners
        assert np.ptp([runner.y(smooth=True) for runner in runners]) < 0.01
        assert np.ptp([runner.y(smooth=False) for runner in runners]) <= 150 / 15
    assert [runner.steps for runner in runners] == [45, 180, 432]


def test_the_timing_demos_timers_follow_pause_and_slow_motion():
    demo = Timing()
    assert [demo.simulate(0.25).marker for _ in range(4)] == [True, False, False, True]
    assert demo.simulate(5, "0 key space").world.time == pytest.approx(1)
    assert demo.simulate(5, "0 key space; 0 key s").world.time == pytest.approx(2)
    assert demo.simulate(1.9, "0 key s").background == Timing.background
    assert demo.simulate(0.1).background != Timing.background


def distances(game):
    balls = game.balls.particles
    return np.hypot(balls.x - game.player.x, balls.y - game.player.y)


def folded(distance, side):
    return side - np.abs(distance % (2 * side) - side)


def test_dodge_starts_and_moves_by_its_rules():
    game = Dodge(seed=1).simulate(0)
    x, y = game.balls.particles.x, game.balls.particles.y
    assert (len(x), game.player) == (5, (320, 180)) and distances(game).min() > 100
    game.simulate(0.25, "0 move 640 180")
    assert game.velocity == pytest.approx((180, 0))
    assert game.player == pytest.approx((320 + 12 * 120 / 60, 180))  # 12 px/s more on each step
    assert game.simulate(0.25).velocity == pytest.approx((300, 0))
    balls = game.simulate(3.5).balls.particles
    assert balls.x == pytest.approx(folded(x + 150 * 4, 640), abs=0.1)
    assert balls.y == pytest.approx(folded(y + 300 * 4, 360), abs=0.1)


def test_a_game_that_dies():
    game = Dodge(seed=1).simulate(0)
    times = np.arange(600)[:, None] / 60
    x, y = game.balls.particles.x + 150 * times, game.balls.particles.y + 300 * times
    hit = (np.hypot(folded(x, 640) - 320, folded(y, 360) - 180) < 32).any(axis=1)
    death = times[hit][0, 0]
    assert game.simulate(death).alive
    assert not game.simulate(1 / 60).alive and game.survived == pytest.approx(death)
    assert len(game.simulate(28 / 60).explosion) > 0
    assert len(game.simulate(1 / 60).explosion) == 0 and game.survived == pytest.approx(death)
    game.simulate(0, "0 key space")
    assert (game.alive, game.survived, len(game.balls)) == (True, 0, 5)


def test_a_game_that_survives_by_dodging():
    assert not Dodge(seed=1).simulate(10).alive
    game = Dodge(seed=1).simulate(10, ESCAPE)
    assert game.alive and game.survived == pytest.approx(10)


def test_the_gallery_browses_in_both_directions():
    demo, names = Gallery(seed=1), motes.presets()
    assert demo.simulate(1, "0 key left").names[demo.index] == names[-1]
    assert demo.simulate(1, "0 key right; 0 click 100 200; 0 key b").index == 0
    assert demo.world.emitters == demo.playback.emitters
    assert (demo.playback.position - demo.camera.offset) * demo.camera.zoom == pytest.approx(
        (100, 200)
    )
    assert pygame.surfarray.array3d(demo.screenshot())[:, 100:500].std(axis=(0, 1)).max() > 1


def test_the_gallery_goes_by_group_and_enlarges_pixel_art_whole():
    demo = Gallery(seed=1).simulate(30, "0 key up; 0 key right")
    assert demo.names[demo.index] == "pixel_fire"
    picture = pygame.surfarray.array3d(demo.screenshot())[:, 120:540]
    assert picture.std(axis=(0, 1)).max() > 1
    assert (picture == picture[::6, ::6].repeat(6, axis=0).repeat(6, axis=1)).all()


def test_the_pygame_example_bursts_where_it_is_clicked(monkeypatch):
    frames = []

    def flip():
        frames.append(pygame.surfarray.array3d(pygame.display.get_surface()).max(axis=2))
        if len(frames) == 1:
            pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(300, 200), button=1))
        elif len(frames) == 9:
            pygame.event.post(pygame.event.Event(pygame.QUIT))

    class SteadyClock:
        def tick(self, fps):
            return 100

    monkeypatch.setattr(pygame.display, "flip", flip)
    monkeypatch.setattr(pygame.time, "Clock", SteadyClock)
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "pygame_fireworks.py"))
    assert frames[0].max() < 30
    assert np.median(np.nonzero(frames[-1] > 200), axis=1) == pytest.approx((300, 200), abs=50)
