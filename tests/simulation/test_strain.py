"""The world under strain: interrupts, and very many or very deep sub-emitters."""

import pickle
import random
import sys

import pytest

from motes import Burst, Effect, Emitter, SubEmitter, World

SPARK = Emitter(lifetime=0.05)
EFFECT = Effect(
    Emitter(rate=300, duration=0.1, lifetime=0.05, behaviors=[SubEmitter(SPARK)]),
    Emitter(bursts=[Burst(40, at=0.03)], lifetime=0.05),
)


def lines_run(function, interrupt_at=None):
    """Count the lines of motes that a call runs, and perhaps interrupt one."""
    count = 0

    def on_line(frame, event, argument):
        nonlocal count
        if not frame.f_globals.get("__name__", "").startswith("motes"):
            return None
        count += event == "line"
        if count == interrupt_at and event == "line":
            raise KeyboardInterrupt
        return on_line

    earlier = sys.gettrace()
    sys.settrace(on_line)
    try:
        function()
    finally:
        sys.settrace(earlier)
    return count


@pytest.mark.parametrize(("engine", "tries"), [("native", 200), ("numpy", 10)])
def test_every_finite_effect_ends_wherever_a_step_is_interrupted(engine, tries):
    world, ticks = World(seed=1, engine=engine), []
    world.warm_up(EFFECT)
    world.clock.schedule_interval(ticks.append, 1 / 60)
    added = world.add(Emitter(rate=100, duration=0.1, lifetime=0.05))
    world.play(EFFECT)
    start = world.snapshot()
    world.step(14)  # which compiles whatever is left
    world.restore(start)
    lines = lines_run(lambda: world.step(14))
    assert world.emitters == (added,)
    for line in random.Random(1).sample(range(1, lines // 10 * 9), tries):
        world.restore(start)
        with pytest.raises(KeyboardInterrupt):
            lines_run(lambda: world.step(30), interrupt_at=line)
        world.step(16)
        assert (world.emitters, len(world), added.finished) == ((added,), 0, True), line
        ticks.clear()
        world.step()
        assert len(ticks) == 1, line


def parent():
    return Emitter(behaviors=[SubEmitter(Emitter())])


def chain(levels, links=1):
    emitter = Emitter(lifetime=0.01)
    for _ in range(levels):
        emitter = Emitter(lifetime=0.01, behaviors=[SubEmitter(emitter, count=0)] * links)
    emitter.burst = 1
    return emitter


def test_removing_emitters_takes_work_in_proportion():
    def work(count):
        world = World(engine="numpy")
        emitters = [world.add(parent()) for _ in range(count)]
        lines = lines_run(lambda: [world.remove(emitter) for emitter in emitters])
        assert world.emitters == ()
        return lines

    assert work(200) <= 10.5 * work(20)


@pytest.mark.parametrize(("levels", "links"), [(10, 2), (100, 1)])
def test_deep_families_take_work_in_proportion(levels, links):
    world = World(engine="numpy")

    def work(effect):
        def use():
            playback = world.play(effect)
            world.step(3)
            assert playback.finished
            assert len(repr(effect.copy())) < 10_000

        use()
        return lines_run(use)

    assert work(chain(2 * levels, links)) <= 2.2 * work(chain(levels, links))


def test_a_long_chain_can_be_pickled():
    assert len(Effect(pickle.loads(pickle.dumps(chain(200, links=2)))).emitters) == 201


def test_a_family_beyond_the_limit_is_refused():
    world, effect = World(engine="numpy"), chain(1000)
    for use in (world.add, world.play, Emitter.copy):
        with pytest.raises(ValueError, match="at most 1,000 levels"):
            use(effect)
    assert world.emitters == ()


@pytest.mark.parametrize("order", [list, reversed])
def test_removing_each_emitter_empties_the_world(order):
    world = World(engine="numpy")
    first = world.add(parent())
    world.play(Effect(parent(), Emitter()))
    for emitter in order(world.emitters):
        world.remove(emitter)
    assert world.emitters == ()
    with pytest.raises(ValueError, match="does not hold"):
        world.remove(first)
