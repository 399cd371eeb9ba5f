import sys

import numpy as np
import pygame
import pytest
from export.reading import centroid, frames_of, runner

from motes import Sketch


class Logger(Sketch):
    size = (96, 32)

    def setup(self):
        self.log, self.updates = [], 0
        self.disc = self.world.add(runner(position=(16, 16), lifetime=9))

    def update(self, dt):
        assert dt == self.step
        self.updates += 1

    def note(self, *what):
        self.log.append((self.updates, *what))

    def on_mouse_down(self, position, button):
        self.note("down", *position, button)

    def on_mouse_up(self, position, button):
        self.note("up", *position, button)

    def on_mouse_move(self, position):
        self.note("move", *position)

    def on_scroll(self, amount):
        self.note("scroll", amount)

    def on_key_down(self, key):
        self.note("keydown", key)

    def on_key_up(self, key):
        self.note("keyup", key)


SCRIPT = "0 move 1 2; 0.1 click 3 4 right\n0.5 key SPACE # a comment\n0.21 scroll -2\n1 mousedown"
LOG = [
    (0, "move", 1, 2),
    (6, "move", 3, 4),
    (6, "down", 3, 4, "right"),
    (6, "up", 3, 4, "right"),
    (12, "scroll", -2),
    (30, "keydown", "space"),
    (30, "keyup", "space"),
    (60, "down", 3, 4, "left"),
]


def test_scripted_input_arrives_between_the_right_steps():
    sketch = Logger().simulate(1, SCRIPT)
    assert sketch.log == LOG
    assert (sketch.updates, sketch.world.time, sketch.buttons) == (60, 1, {"left"})


@pytest.mark.parametrize("fps", [7, 25, 144])
def test_the_frame_rate_of_a_recording_changes_nothing(tmp_path, fps):
    sketch = Logger()
    sketch.record(tmp_path / "a.apng", 1, SCRIPT, fps=fps)
    assert (sketch.log, sketch.updates) == (LOG, 60)
    frames, _ = frames_of(tmp_path / "a.apng")
    places = [centroid(frame[..., 0])[0] for frame in frames]
    assert places == pytest.approx(16 + np.maximum(np.arange(fps) * 60 / fps - 1, 0), abs=0.1)


def test_a_recorded_still_is_the_last_moment(tmp_path):
    Logger().record(tmp_path / "a.png", 1)
    assert centroid(frames_of(tmp_path / "a.png")[0][0, ..., 0])[0] == pytest.approx(75, abs=0.1)


def test_a_script_file_may_be_saved_on_windows(tmp_path):
    (tmp_path / "s.txt").write_bytes(SCRIPT.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert Logger().simulate(1, tmp_path / "s.txt").log == LOG


def test_held_keys_and_later_calls():
    sketch = Logger().simulate(0.5, "0 keydown left; 0 keydown a; 0.75 keyup a")
    assert (sketch.keys, sketch.mouse) == ({"left", "a"}, (48, 16))
    assert sketch.simulate(0.5).keys == {"left"}
    assert sketch.simulate(0.5, "0.25 keyup left").log[-1] == (75, "keyup", "left")


def test_pause_and_slow_motion_apply_to_update_but_not_to_the_clock():
    sketch, ticks = Logger().simulate(0), []
    sketch.clock.schedule_interval(ticks.append, 0.5)
    sketch.world.time_scale = 0.25
    assert sketch.simulate(1).updates == 15
    sketch.world.paused = True
    assert sketch.simulate(1, "0.5 key a").updates == 15
    assert (len(ticks), len(sketch.log), sketch.world.time) == (4, 2, 0.25)


def test_escape_quits():
    assert Logger().simulate(1, "0.5 key escape").updates == 30


def test_a_seed_repeats_the_run():
    def draw(seed):
        return Logger(seed=seed).simulate(0).random.random()

    assert draw(1) == draw(1) != draw(2)
    assert draw(None) != draw(None)


def test_a_screenshot_has_the_background_and_the_world():
    sketch = Logger()
    sketch.background = "navy"
    screen = sketch.screenshot()
    assert screen.get_size() == (96, 32)
    assert (screen.get_at((80, 2))[:3], screen.get_at((16, 16))[:3]) == ((0, 0, 128), (255,) * 3)


def test_the_window_loop_passes_on_real_events():
    class Poster(Logger):
        def update(self, dt):
            super().update(dt)
            if self.updates == 1:
                pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_LSHIFT))
                pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(5, 6), button=2))
                pygame.event.post(pygame.event.Event(pygame.QUIT))

    (sketch := Poster()).run(30)
    assert (sketch.keys, sketch.buttons, sketch.mouse) == ({"lshift"}, {"middle"}, (5, 6))
    assert sketch.world.time < 1


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("0 move 1 2\nclick 3 4", "line 2: expected seconds and then an action"),
        ("-1 click", "expected seconds"),
        ("nan click", "expected seconds"),
        ("1 clik", "did you mean 'click'"),
        ("1 move 5", "SECONDS move X Y"),
        ("1 move", "SECONDS move X Y"),
        ("1 click 5 inf", "SECONDS click"),
        ("1 key", "SECONDS key NAME"),
        ("1 key spcae", "did you mean 'space'"),
    ],
)
def test_a_bad_script_is_refused_before_anything_runs(script, message):
    sketch = Logger()
    with pytest.raises(ValueError, match=message):
        sketch.simulate(1, script)
    assert not hasattr(sketch, "log")


def test_a_method_with_the_wrong_arguments_or_name_is_explained():
    class NoScreen(Sketch):
        def draw(self):
            pass

    class FromPyglet(Sketch):
        def on_key_press(self, key):
            pass

    with pytest.raises(TypeError, match=r"def draw\(self, screen\)"):
        NoScreen().simulate(0)
    with pytest.warns(RuntimeWarning, match="never calls FromPyglet.on_key_press"):
        FromPyglet().simulate(0)


def test_no_pygame_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.raises(ImportError, match=r"motes\[pygame\]"):
        Sketch().run()
