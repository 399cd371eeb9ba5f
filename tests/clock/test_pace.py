"""Pause, time scale and the frame limiter."""

import math
import random

import pytest
from clock.fake_time import FakeTime, Rig

from motes.clock import Clock


def test_pause_stops_time_and_loses_none():
    rig = Rig()
    rig.clock.schedule_once(rig.record, 1)
    rig.tick_at(0.25)
    rig.time.now = 0.5
    rig.clock.paused = True
    each = rig.clock.schedule(rig.record)
    assert rig.tick_at(5, 10) == [0, 0]
    assert rig.clock.get_sleep_time(True) is None
    each.cancel()
    rig.clock.paused = False
    assert rig.tick_at(10.25, 10.5) == [0.5, 0.25]
    assert rig.calls == [(10.5, 1)]
    assert rig.clock.time() == 1


def test_time_scale_applies_from_when_it_is_set():
    rig = Rig()
    rig.clock.schedule_interval(rig.record, 2)
    rig.tick_at(0, 1)
    rig.clock.time_scale = 0.5
    assert rig.clock.get_sleep_time(True) == 2
    assert rig.tick_at(2, 3) == [0.5, 0.5]
    assert rig.calls == [(3, 2)]
    assert rig.clock.get_frequency() == 1
    rig.clock.time_scale = 0
    assert rig.clock.get_sleep_time(True) is None


def test_a_time_source_set_back_gives_no_negative_dt():
    assert Rig().tick_at(0, 5, 2, 3) == [0, 5, 0, 1]


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_limiter_holds_the_rate(fps):
    time = FakeTime()
    clock = Clock(time, max_fps=fps, sleep_function=time.sleep)
    for _ in range(10 * fps):
        time.now += 0.002
        clock.max_fps = fps
        clock.tick()
    assert time.now == pytest.approx(10, abs=1e-3)
    assert clock.get_frequency() == pytest.approx(fps)


def test_limiter_makes_up_for_oversleeping():
    time, rng = FakeTime(), random.Random(1)
    clock = Clock(time, max_fps=144, sleep_function=lambda s: time.sleep(s + rng.uniform(0, 0.015)))
    for _ in range(1440):
        clock.tick()
    assert 10 <= time.now <= 10.015


def test_limiter_does_not_race_after_a_stall():
    time = FakeTime()
    clock = Clock(time, max_fps=60, sleep_function=time.sleep)
    clock.tick()
    time.now += 3
    assert [clock.tick() for _ in range(3)] == pytest.approx([3, 1 / 60, 1 / 60])


def test_limiter_waits_while_paused_but_not_when_polled_or_off():
    time = FakeTime()
    clock = Clock(time, max_fps=10, sleep_function=time.sleep)
    clock.paused = True
    clock.tick()
    clock.tick(poll=True)
    clock.max_fps = None
    clock.tick()
    assert time.now == pytest.approx(0.1)


def test_limiter_waits_stay_short_when_time_stands_still():
    waits = []
    clock = Clock(FakeTime(), max_fps=10, sleep_function=waits.append)
    for _ in range(50):
        clock.tick()
    assert max(waits) <= 0.2


def test_pygame_habits_name_the_limiter():
    with pytest.raises(TypeError, match=r"limiter.*max_fps=60"):
        Clock().tick(60)
    with pytest.raises(TypeError, match="max_fps=60"):
        Clock(60)


@pytest.mark.parametrize("name", ["time_scale", "max_fps"])
@pytest.mark.parametrize("value", [-1, math.nan, math.inf, "2"])
def test_bad_settings_change_nothing(name, value):
    clock = Clock(max_fps=1)
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(clock, name, value)
    assert getattr(clock, name) == 1
