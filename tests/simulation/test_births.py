"""When and where particles are born."""

import numpy as np
import pytest

from motes import Burst, Curve, Emitter, Range, World


def added(step=1 / 60, engine="auto", **params):
    world = World(seed=1, step=step, engine=engine)
    return world, world.add(Emitter(**{"lifetime": 100} | params))


def birth_times(seconds, **params):
    world, emitter = added(**params)
    world.step(round(seconds / params.get("step", 1 / 60)))
    return (world.time - emitter.particles.age.astype(float)).tolist()


def test_births_are_spread_along_a_move(engine):
    world, emitter = added(0.1, engine)
    world.step()
    emitter.rate, emitter.position = 100, (100, 0)
    world.step()
    assert emitter.particles.x == pytest.approx(range(10, 101, 10), abs=1e-3)
    assert emitter.particles.age == pytest.approx(np.arange(9, -1, -1) / 100, abs=1e-6)


def test_a_move_is_spread_over_all_the_steps_of_the_next_update():
    world, emitter = added(0.05)
    world.step()
    emitter.rate, emitter.position = 50, (100, 0)
    world.update(0.01)
    world.update(0.19)
    world.update(0.05)
    assert emitter.particles.x == pytest.approx([*range(10, 101, 10), 100, 100], abs=1e-3)


def test_a_teleport_leaves_no_trail(engine):
    world, emitter = added(0.1, engine)
    world.step()
    emitter.rate = 100
    emitter.teleport((1000, 0))
    world.step()
    assert emitter.particles.x.tolist() == [1000] * 10


def test_a_move_before_the_first_step_is_a_teleport():
    world, emitter = added(0.1, rate=100)
    emitter.position = (1000, 0)
    world.step()
    assert emitter.particles.x.tolist() == [1000] * 10


@pytest.mark.parametrize("fps", [20, 60, 240])
@pytest.mark.parametrize("step", [1 / 20, 1 / 60, 1 / 240])
def test_the_rate_holds_at_any_frame_rate(fps, step):
    world, emitter = added(step, rate=10)
    for _ in range(round(2.05 * fps)):
        world.update(1 / fps)
    assert world.time - emitter.particles.age == pytest.approx(np.arange(1, 21) / 10, abs=1e-5)


@pytest.mark.parametrize("rate", [0.1, 7, 60, 120_000])
def test_births_do_not_drift(rate):
    world, emitter = added(rate=rate, lifetime=0.02)
    world.step(6000)
    assert emitter.particles.id[-1] + 1 == round(rate * 100)


def test_time_at_rate_zero_builds_no_backlog():
    world, emitter = added(rate=0)
    world.step(600)
    emitter.rate = 120
    world.step()
    assert len(emitter) == 2


def test_a_long_frame_drops_its_backlog():
    world = World(max_steps=5)
    emitter = world.add(Emitter(rate=120))
    world.update(10)
    assert (round(world.time * 60), len(emitter)) == (5, 10)
    world.update(1 / 60)
    assert (round(world.time * 60), len(emitter)) == (6, 12)


def test_a_newborn_that_is_already_dead_is_dropped(engine):
    world, emitter = added(0.1, engine, rate=100, lifetime=0.025)
    world.step()
    assert emitter.particles.id.tolist() == [7, 8, 9]


@pytest.mark.parametrize("step", [1 / 60, 0.07, 0.35])
@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"rate": 10, "delay": 0.25, "duration": 0.3}, [0.35, 0.45, 0.55]),
        ({"rate": 10, "limit": 4}, [0.1, 0.2, 0.3, 0.4]),
        ({"burst": 2, "delay": 0.33}, [0.33, 0.33]),
        ({"burst": 1, "duration": 0.6, "loop": True}, [0, 0.6, 1.2, 1.8]),
        ({"rate": 5, "delay": 0.5, "duration": 0.4, "loop": True}, [0.7, 0.9, 1.6, 1.8]),
        ({"bursts": [Burst(2, at=0.31), Burst(1)]}, [0, 0.31, 0.31]),
        ({"bursts": [Burst(1, at=0.1, every=0.02, times=3)]}, [0.1, 0.12, 0.14]),
        ({"bursts": [Burst(1, every=0.5)], "duration": 1, "loop": True}, [0, 0.5, 1, 1.5, 2]),
        ({"bursts": [Burst(1, at=0.26)], "rate": 4, "duration": 0.8}, [0.25, 0.26, 0.5, 0.75]),
        ({"burst": 3, "rate": 10, "limit": 4}, [0, 0, 0, 0.1]),
        ({"burst": 3, "autostart": False}, []),
    ],
)
def test_schedules_do_not_depend_on_the_step(step, params, expected):
    assert birth_times(2.1, step=step, **params) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "params", [{"rate": Curve(0, 200), "duration": 1}, {"rate": Curve(0, 200, 0, seconds=1)}]
)
def test_a_rate_curve_gives_its_integral(params):
    world, emitter = added(**params)
    world.step(30)
    assert len(emitter) == (25 if "duration" in params else 50)
    world.step(60)
    assert len(emitter) == 100
    emitter.clear()
    assert emitter.finished


def test_a_ranged_burst_is_drawn_for_each_cycle():
    times = np.round(birth_times(3, burst=Range(5, 50), duration=0.1, loop=True), 3)
    counts = np.unique(times, return_counts=True)[1]
    assert 5 <= counts.min() < 15 < 40 < counts.max() <= 50


def test_a_loop_of_no_length_still_ends_each_step():
    assert len(birth_times(0.1, burst=1, duration=0, loop=True)) == 101


def test_births_per_pixel_are_evenly_spaced_at_any_speed(engine):
    world, emitter = added(engine=engine, per_pixel=0.1)
    world.step(3)
    for x in (3, 14, 15, 77, 77, 100):
        emitter.position = (x, 0)
        world.step()
    world.step(3)
    assert emitter.particles.x == pytest.approx(range(10, 101, 10), abs=1e-3)


def test_prewarm_is_not_capped():
    _, emitter = added(0.01, rate=10, lifetime=2, angle=90, speed=100, prewarm=5.05)
    assert emitter.particles.age == pytest.approx(np.arange(195, 0, -10) / 100, abs=1e-4)
    assert emitter.particles.y == pytest.approx(range(195, 0, -10), abs=1e-2)


def test_prewarm_equals_a_normal_run():
    params = {"rate": 64, "size": Range(0.25, 0.9)}
    (world, normal), (warmed_world, warmed) = added(**params), added(prewarm=2, **params)
    world.step(120)
    assert (len(set(warmed.particles.size)), warmed_world.time) == (128, 0)
    assert np.array_equal(warmed.particles.size, normal.particles.size)


@pytest.mark.parametrize(("overflow", "kept"), [("drop", [0, 1, 2, 3]), ("replace", [2, 3, 4, 5])])
@pytest.mark.parametrize("way", ["at once", "one by one", "steady", "timed"])
def test_capacity(engine, overflow, kept, way):
    flow = {"steady": {"rate": 6}, "timed": {"bursts": [Burst(6, at=0.5)]}}.get(way, {})
    world, emitter = added(1, engine, capacity=4, overflow=overflow, **flow)
    for count in {"at once": [6], "one by one": [1] * 6}.get(way, []):
        emitter.emit(count)
    world.step()
    assert (emitter.particles.id.tolist(), emitter.overflowed) == (kept, 2)
    if way == "steady":
        assert emitter.particles.age == pytest.approx((5 - np.array(kept)) / 6, abs=1e-6)


def test_a_huge_request_costs_no_more_than_the_capacity():
    world, emitter = added(capacity=10, rate=1e9, bursts=[Burst(1e9, at=0.02)])
    emitter.emit(10**9)
    world.step(3)
    assert (len(emitter), emitter.overflowed) == (10, 2 * 10**9 + 5 * 10**7 - 10)


def test_a_total_limit_is_not_the_live_cap():
    ids = []
    world, emitter = added(rate=100, lifetime=0.05, limit=30, on_death=lambda d: ids.extend(d.id))
    world.step(120)
    assert (ids, emitter.finished) == (list(range(30)), True)


def test_velocity_is_inherited(engine):
    world, emitter = added(0.1, engine, rate=10, inherit_velocity=0.5)
    world.step()
    emitter.position = (10, -4)
    world.step()
    emitter.emit(1)
    world.step()
    assert [p.velocity for p in emitter] == [(0, 0), (50, -20), (50, -20), (0, 0)]


def test_heading_turns_launches_the_short_way_round(engine):
    world, emitter = added(0.1, engine, heading=170, angle=0, speed=10, rotation=5)
    world.step()
    emitter.rate, emitter.heading = 40, -170
    world.step()
    expected = [175, 180, 185, 190]
    assert [p.velocity.angle % 360 for p in emitter] == pytest.approx(expected, abs=1e-3)
    assert (emitter.particles.rotation - 5) % 360 == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("jump", [False, True])
def test_local_particles_move_and_turn_with_the_emitter(engine, jump):
    world, emitter = added(0.5, engine, space="local", burst=1, angle=0, speed=10)
    world.step()
    emitter.heading = 90
    emitter.teleport(100, 0) if jump else setattr(emitter, "position", (100, 0))
    world.step(2)
    (particle,) = emitter
    assert (*particle.velocity, particle.rotation) == pytest.approx((0, 10, 90), abs=1e-4)
    assert particle.position == pytest.approx((100, 15), abs=1e-4)


def test_a_minimum_is_topped_up_while_the_cycle_lasts():
    world, emitter = added(0.1, minimum=5, rate=10, delay=0.2, duration=1, lifetime=0.35)
    counts = []
    for _ in range(17):
        world.step()
        counts.append(len(emitter))
    assert counts[:3] == [0, 0, 5]
    assert min(counts[2:12]) == 5
    assert (counts[-1], emitter.finished) == (0, True)
