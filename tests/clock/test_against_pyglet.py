"""The same programs on both clocks, with times exact in binary so that pyglet cannot drift."""

import inspect
import random

import pytest
from clock.fake_time import Rig

from motes.clock import Clock

PygletClock = pytest.importorskip("pyglet.clock").Clock


def run(clock_class, program):
    rig = Rig(clock_class)
    rig.tick_at(0)
    program(rig)
    return rig.calls


def assert_same(program):
    ours, theirs = run(Clock, program), run(PygletClock, program)
    assert sorted(ours) == sorted(theirs)  # pyglet leaves the order of ties open


@pytest.mark.parametrize(
    "name",
    [name for name in dir(PygletClock) if "schedule" in name and name[0] in "su"]
    + ["tick", "get_sleep_time", "get_frequency", "update_time", "call_scheduled_functions"],
)
def test_parameter_names(name):
    ours, theirs = (inspect.signature(getattr(c, name)).parameters for c in (Clock, PygletClock))
    assert list(ours) == list(theirs)


@pytest.mark.parametrize("seed", range(20))
def test_random_programs(seed):
    def program(rig):
        rng, clock = random.Random(seed), rig.clock
        functions = [lambda dt, *a, **k: rig.record(dt, *a, **k) for _ in range(5)]
        for frame in range(1, 200):
            func, seconds = rng.choice(functions), rng.randrange(12) / 8
            match rng.randrange(8):
                case 0:
                    clock.schedule(func, frame)
                case 1:
                    clock.schedule_once(func, seconds, frame, key="value")
                case 2:
                    clock.schedule_interval(func, seconds, frame)
                case 3:
                    clock.unschedule(func)
            (dt,) = rig.tick_at(frame / 8)
            rig.record(dt, 0, clock.get_frequency(), clock.time())

    assert_same(program)


@pytest.mark.parametrize("duration", [0.5, 1, 2, 3.5, 5])
def test_for_duration(duration):
    def program(rig):
        rig.clock.schedule_interval_for_duration(rig.record, 1, duration, "extra")
        rig.tick_at(*(i / 4 for i in range(1, 40)))

    assert_same(program)


def test_soft_phases():
    def program(rig):
        for name in range(8):
            rig.clock.schedule_interval_soft(lambda dt, name: rig.record(0, name), 1, name)
        rig.tick_at(*(i / 16 for i in range(1, 49)))

    assert_same(program)


@pytest.mark.parametrize("clock_class", [Clock, PygletClock])
def test_sleep_time(clock_class):
    rig = Rig(clock_class)
    clock = rig.clock
    assert (clock.get_sleep_time(True), clock.get_sleep_time(False)) == (None, 0)
    assert clock.get_frequency() == 0
    clock.schedule_once(rig.record, 3)
    clock.schedule_interval(rig.record, 2)
    rig.time.now = 0.5
    assert (clock.get_sleep_time(True), clock.get_sleep_time(False)) == (1.5, 0)
    rig.time.now = 2.5
    assert clock.get_sleep_time(True) == 0
    clock.tick()
    assert clock.get_sleep_time(True) == 0.5
    clock.schedule(rig.record)
    assert clock.get_sleep_time(True) == 0


def test_a_tick_in_two_halves():
    def program(rig):
        clock = rig.clock
        rig.record(0, "nothing", clock.call_scheduled_functions(0))
        clock.schedule_once(rig.record, 1, "once")
        for rig.time.now in (0.5, 1, 1.5):
            dt = clock.update_time()
            rig.record(dt, "called", clock.call_scheduled_functions(dt))
        clock.schedule(rig.record, "every")
        clock.schedule_once(rig.record, 0.25, "not until the time is updated")
        rig.time.now = 2
        rig.record(0, "called", clock.call_scheduled_functions(0.125))

    assert_same(program)
