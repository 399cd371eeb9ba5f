import collections
import functools
import gc
import math
import tracemalloc
import weakref

import pytest
from clock.fake_time import Rig


@pytest.fixture
def rig():
    return Rig()


def test_interval(rig):
    rig.clock.schedule_interval(rig.record, 0.5)
    rig.tick_at(0.25, 0.5, 0.75, 1.0)
    assert rig.calls == [(0.5, 0.5), (1.0, 0.5)]


def test_once(rig):
    timer = rig.clock.schedule_once(rig.record, 0.75)
    rig.tick_at(0.5)
    assert timer.active
    rig.tick_at(0.75, 1.0)
    assert rig.calls == [(0.75, 0.75)]
    assert not timer.active


def test_unschedule_removes_every_timer_of_a_function(rig):
    rig.clock.schedule(rig.record)
    rig.clock.schedule_interval(rig.record, 1)
    rig.clock.schedule_once(rig.record, 2)
    rig.tick_at(1)
    rig.clock.unschedule(rig.record)
    rig.clock.unschedule(print)
    rig.tick_at(2, 3)
    assert rig.times == [1, 1]


def test_a_handle_cancels_only_its_own_timer(rig):
    a, b, _ = (rig.clock.schedule_once(rig.record, 1, name) for name in "abc")
    a.cancel()
    a.cancel()
    rig.clock.unschedule(b)
    rig.tick_at(1)
    assert rig.names == ["c"]


@pytest.mark.parametrize("fps", [60, 75, 144])
def test_intervals_do_not_drift(rig, fps):
    rig.clock.schedule_interval(rig.record, 1 / 60)
    for _ in range(10 * fps):
        rig.tick_at(rig.time.now + 1 / fps)
    assert len(rig.calls) == 600
    assert sum(dt for _, dt in rig.calls) == pytest.approx(10)


def test_a_long_gap_is_one_call_and_keeps_the_phase(rig):
    rig.clock.schedule_interval(rig.record, 1)
    rig.tick_at(10.5, 10.75, 11, 11.5)
    assert rig.calls == [(10.5, 10.5), (11, 0.5)]


def test_first_dt_counts_from_scheduling(rig):
    rig.tick_at(1)
    rig.time.now = 1.125
    rig.clock.schedule(rig.record, "each")
    rig.clock.schedule_once(rig.record, 0.5, "once")
    rig.tick_at(1.5, 1.625)
    assert rig.calls == [(1.5, 0.375, "each"), (1.625, 0.125, "each"), (1.625, 0.5, "once")]


def test_timers_due_together_fire_in_the_order_scheduled(rig):
    for name in range(0, 40, 2):
        rig.clock.schedule_interval(rig.record, 0.1, name)  # 3 * 0.1 is above 0.3 in floats
        rig.clock.schedule_once(rig.record, 0.3, name + 1)
    rig.tick_at(0.1, 0.2)
    rig.calls.clear()
    rig.tick_at(0.3)
    assert rig.names == list(range(40))


def test_overdue_timers_fire_earliest_first(rig):
    for delay in (3, 1, 2):
        rig.clock.schedule_once(rig.record, delay, delay)
    rig.tick_at(5)
    assert rig.names == [1, 2, 3]


@pytest.mark.parametrize("delay", [0, -1])
def test_rescheduling_in_a_callback_waits_for_the_next_tick(rig, delay):
    def again(dt):
        rig.record(dt)
        assert len(rig.calls) < 10
        rig.clock.schedule_once(again, delay)

    rig.clock.schedule_once(again, delay)
    rig.tick_at(1, 1, 2)
    assert rig.times == [1, 1, 2]


def test_a_tiny_interval_fires_once_a_tick(rig):
    rig.clock.schedule_interval(rig.record, 5e-324)
    rig.tick_at(1, 2)
    assert rig.times == [1, 2]


def test_cancelling_in_a_callback(rig):
    def cancel_all(dt):
        rig.record(dt, "first")
        for timer in timers:
            timer.cancel()

    timers = [rig.clock.schedule_interval(cancel_all, 1)]
    timers += [rig.clock.schedule_interval(rig.record, 1 + i % 2, "no") for i in range(400)]
    rig.clock.schedule_interval(rig.record, 1, "kept")
    rig.tick_at(1, 2)
    assert rig.names == ["first", "kept", "kept"]


@pytest.mark.parametrize("method", ["schedule", "schedule_interval"])
def test_an_exception_reaches_the_caller_and_loses_no_timer(rig, method):
    def fail_once(dt):
        rig.record(dt, "failing")
        if len(rig.calls) == 1:
            raise KeyError("boom")

    getattr(rig.clock, method)(fail_once, *([1] if method == "schedule_interval" else []))
    rig.clock.schedule_once(rig.record, 1, "once")
    rig.clock.schedule_interval(rig.record, 1, "interval")
    with pytest.raises(KeyError, match="boom"):
        rig.tick_at(1)
    rig.tick_at(2)
    assert sorted(rig.calls[1:]) == [(2, 1, "failing"), (2, 2, "interval"), (2, 2, "once")]


def test_ticking_in_a_callback_is_refused(rig):
    rig.clock.schedule(lambda dt: rig.clock.tick())
    with pytest.raises(RuntimeError, match="callbacks"):
        rig.tick_at(1)


def test_a_duration_ends_only_its_own_timer(rig):
    short = rig.clock.schedule_interval_for_duration(rig.record, 1, 1.5, "short")
    rig.clock.schedule_interval(rig.record, 1, "endless")
    rig.tick_at(1, 2)
    assert rig.names == ["short", "endless", "endless"]
    assert not short.active


@pytest.mark.parametrize("count", [16, 2000])
def test_soft_intervals_share_out_the_load(rig, count):
    for _ in range(count):
        rig.clock.schedule_interval_soft(rig.record, 1)
    rig.tick_at(*(i / 16 for i in range(1, 33)))
    assert len(rig.calls) == 2 * count
    assert max(collections.Counter(rig.times).values()) <= 1.1 * count / 16


def test_cancelled_timers_are_forgotten(rig):
    def callback(dt): ...

    reference, timer = weakref.ref(callback), rig.clock.schedule_once(callback, 1000)
    del callback
    timer.cancel()
    assert reference() is None
    tracemalloc.start()
    try:
        for _ in range(3000):
            rig.clock.schedule_once(rig.record, 1000).cancel()
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 60_000
    finally:
        tracemalloc.stop()


def start(): ...


async def start_later(dt): ...


@pytest.mark.parametrize(
    ("method", "times"),
    [
        ("schedule", ()),
        ("schedule_once", (1,)),
        ("schedule_interval", (1,)),
        ("schedule_interval_soft", (1,)),
        ("schedule_interval_for_duration", (1, 2)),
    ],
)
def test_mistakes_fail_when_scheduled(rig, method, times):
    schedule = getattr(rig.clock, method)
    with pytest.raises(TypeError, match="without parentheses"):
        schedule(start(), *times)
    with pytest.raises(TypeError, match="lambda dt: start"):
        schedule(start, *times)
    with pytest.raises(TypeError, match="speed"):
        schedule(lambda dt, speed: None, *times)
    with pytest.raises(TypeError, match="async"):
        schedule(start_later, *times)
    for bad in (math.nan, math.inf, "1", None) if times else ():
        with pytest.raises((TypeError, ValueError), match=r"delay|interval|duration"):
            schedule(rig.record, *times[:-1], bad)
    assert rig.clock.get_sleep_time(True) is None


def test_decorated_partial_and_builtin_callbacks_are_accepted(rig):
    seen = collections.deque()
    rig.clock.schedule(functools.wraps(start)(lambda dt: seen.append("decorated")))
    rig.clock.schedule(functools.partial(lambda name, dt: seen.append(name), "partial"))
    rig.clock.schedule(seen.append)
    rig.tick_at(1)
    assert list(seen) == ["decorated", "partial", 1]
