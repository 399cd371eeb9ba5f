import pytest

from motes.clock._simulated import SimulatedClock


@pytest.fixture
def clock():
    return SimulatedClock(1 / 60)


def advance(clock, steps):
    for _ in range(steps):
        clock.advance()


def log_steps(clock):
    steps = []
    return steps, lambda dt: steps.append(round(clock.time() * 60))


@pytest.mark.parametrize(("delay", "due"), [(0, 1), (120, 120), (120.0009, 120), (120.0011, 121)])
def test_due_within_a_thousandth_of_a_step(clock, delay, due):
    advance(clock, 100_000)
    steps, log = log_steps(clock)
    clock.schedule_once(log, delay / 60)
    advance(clock, 130)
    assert steps == [100_000 + due]


def test_intervals_fall_on_exact_steps(clock):
    steps, log = log_steps(clock)
    dts = []
    clock.schedule_interval(log, 0.1)
    clock.schedule(dts.append)
    advance(clock, 6000)
    assert steps == list(range(6, 6001, 6))
    assert dts == pytest.approx([1 / 60] * 6000)
    assert clock.get_frequency() == pytest.approx(60)


def test_restore_rewinds_timers_and_handles_again_and_again(clock):
    steps, log = log_steps(clock)
    interval, once = clock.schedule_interval(log, 0.1), clock.schedule_once(log, 0.25)
    advance(clock, 8)
    state = clock.save()
    later = clock.schedule(log)
    for _ in range(3):
        clock.load(state)
        assert (interval.active, once.active, later.active) == (True, True, False)
        steps.clear()
        advance(clock, 10)
        interval.cancel()
        advance(clock, 10)
        assert steps == [12, 15, 18]
        clock.paused = True


def test_snapshot_and_restore_from_callbacks(clock):
    steps, log = log_steps(clock)
    states = []
    clock.schedule_once(lambda dt: states.append(clock.save()), 0.1)
    clock.schedule_once(lambda dt: clock.load(states[0]), 0.2)
    clock.schedule_once(log, 0.15)
    clock.schedule_once(log, 0.2)  # Always pre-empted by the rewind.
    advance(clock, 24)
    assert (steps, len(states)) == ([9, 9, 9], 1)


def test_steps_inside_a_callback_are_counted(clock):
    steps, log = log_steps(clock)
    clock.schedule_once(lambda dt: advance(clock, 10), 0)
    clock.schedule_once(log, 5 / 60)
    advance(clock, 2)
    assert steps == [12]


def test_timers_can_be_paused_and_scaled(clock):
    steps, log = log_steps(clock)
    clock.schedule_once(log, 1)
    clock.paused = True
    advance(clock, 100)
    clock.paused, clock.time_scale = False, 2
    advance(clock, 29)
    assert steps == []
    advance(clock, 1)
    assert steps == [60]


def test_tick_and_limiter_say_what_to_use(clock):
    with pytest.raises(RuntimeError, match=r"world\.update"):
        clock.tick()
    with pytest.raises(RuntimeError, match=r"motes\.Clock"):
        clock.max_fps = 60
