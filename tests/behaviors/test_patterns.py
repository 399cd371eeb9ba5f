"""Values passed to children, particles that split, and aimed sub-emitters."""

import numpy as np
import pytest
from behaviors.running import positions, velocities

from motes import (
    Behavior,
    Bounce,
    Choice,
    Curve,
    Effect,
    Emitter,
    Field,
    Kill,
    Line,
    Param,
    Range,
    Rect,
    StandardParticle,
    SubEmitter,
    TraceError,
    World,
)


class Shard(StandardParticle):
    damage = Field(5)
    home = Field((0.0, 0.0))
    hot = Field(False)


def burst_into(child, passing, engine="numpy", n=3, steps=3, **settings):
    """Two parents each emit `n` with the values that `passing(p)` gives, in the second step."""

    class Shell(Shard):
        def update(self, p, dt):
            super().update(p, dt)
            if p.at(2 / 60):
                p.emit(child, n, **passing(p))

    world = World(seed=1, engine=engine)
    parent = world.add(Emitter(Shell, **settings))
    parent.emit(2, velocity=[(60, 0), (0, -60)], damage=[7, 2**30 + 1])
    world.step(steps)
    return child


def test_children_take_traced_values(engine):
    def passing(p):
        fields = {"damage": p.damage, "home": p.position, "hot": p.vx > 0}
        return {"angle": p.velocity.angle, "color": "red", "spin": p.id * 60, **fields}

    child = burst_into(Emitter(Shard, speed=120), passing, engine)
    particles = child.particles
    assert velocities(child).tolist() == [120] * 3 + [-120j] * 3
    assert positions(child) == pytest.approx([4] * 3 + [-4j] * 3)
    assert particles.damage.tolist() == [7] * 3 + [2**30 + 1] * 3
    assert particles.home == pytest.approx(np.repeat([(2, 0), (0, -2)], 3, axis=0))
    assert particles.hot.tolist() == [True] * 3 + [False] * 3
    assert particles.rotation == pytest.approx([0] * 3 + [1] * 3)
    assert (particles.color == (255, 0, 0, 255)).all()


def test_each_child_draws_its_own_and_every_engine_agrees():
    def passing(p):
        angle = p.velocity.angle + Range(-10, 10)
        return {"angle": angle, "speed": Range(p.age, 9), "tint": Choice("red", "blue")}

    children = [burst_into(Emitter(), passing, e, n=40) for e in ("native", "numpy", "python")]
    first = children[0]
    off = np.angle(velocities(first), deg=True) - np.repeat([0, -90], 40)
    assert -10 < off.min() < -8 and 8 < off.max() < 10 and len(set(off)) == 80
    assert {tuple(color) for color in first.particles.color} == {(255, 0, 0, 255), (0, 0, 255, 255)}
    for other in children[1:]:
        assert velocities(other).tobytes() == velocities(first).tobytes()


def test_a_list_gives_one_each():
    child = burst_into(Emitter(), lambda p: {"size": [1, 2, p.id + 3], "lifetime": None})
    assert child.particles.size.tolist() == [1, 2, 3, 1, 2, 4]


def test_traced_values_are_kept_within_limits():
    child = burst_into(Emitter(), lambda p: {"alpha": p.vx - 1, "size": p.vy}, n=1)
    assert (child.particles.alpha.tolist(), child.particles.size.tolist()) == ([1, 0], [0, 0])


def test_a_particles_angle_is_not_turned_again_in_a_turned_effect():
    class Onward(Behavior):
        child = Param(type=Emitter)

        def on_death(self, p):
            p.emit(self.child, angle=p.velocity.angle)

    onward = Onward(Emitter(name="child", speed=10))
    effect = Effect(Emitter(burst=1, angle=0, speed=5, lifetime=0.02, behaviors=[onward]))
    world = World(engine="numpy")
    playback = world.play(effect, rotation=90)
    world.step(3)
    assert velocities(playback["child"]) == pytest.approx([10j], abs=1e-5)


def test_requests_are_met_in_one_order_on_every_engine(engine):
    child = Emitter()

    class Either(Behavior):
        def update(self, p, dt):
            if p.id == 1:
                p.emit(child, size=1)
            else:
                p.emit(child, rotation=5, size=2)
            p.emit(child, p.id)

    world = World(engine=engine)
    world.add(Emitter(burst=2, behaviors=[Either()]))
    world.step()
    assert child.particles.size.tolist()[1:] == [2, 1]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"damge": 1}, "damage"),
        ({"size": [1, 2]}, "one for each"),
        ({"home": 1}, "a pair"),
        ({"speed": Curve(0, 1)}, "cannot follow a curve"),
        ({"size": object()}, "not a number"),
    ],
)
def test_a_bad_value_names_the_line(values, message):
    with pytest.raises(TraceError, match=rf"test_patterns.py, line \d+: .*{message}"):
        burst_into(Emitter(Shard), lambda p: values)


def test_a_passed_value_that_a_curve_overwrites_warns():
    with pytest.warns(RuntimeWarning, match="scale="):
        assert len(burst_into(Emitter(size=Curve(1, 0)), lambda p: {"size": 2})) == 6


class Rock(StandardParticle):
    generation = Field(0)
    owner = Field(0)

    def update(self, p, dt):
        super().update(p, dt)
        if p.at(0.1) and p.generation < 2:
            turns = [p.velocity.angle - 90, p.velocity.angle + 90]
            p.split(2, angle=turns, size=p.size / 2, generation=p.generation + 1)
            p.kill()


def test_a_split_copies_fields_and_starts_where_its_parent_is(engine):
    world = World(engine=engine)
    settings = {"shape": Rect(0, 0, 500, 500), "heading": 45, "speed": 100, "size": 8}
    rocks = world.add(Emitter(Rock, **settings))
    rocks.emit(1, x=0, y=0, velocity=(100, 0), owner=77)
    world.step(6)
    assert positions(rocks) == pytest.approx([10, 10]) and (rocks.particles.age == 0).all()
    world.step(12)
    assert positions(rocks) == pytest.approx([-10j, 20 - 10j, 20 + 10j, 10j], abs=1e-3)
    assert {(p.size, p.generation, p.owner) for p in rocks} == {(2, 2, 77)}


def test_a_split_copies_a_behaviours_private_fields_over_its_spawn():
    class Cell(Behavior):
        genes = Field(0.0)

        def spawn(self, p):
            p.genes = p.random()

        def update(self, p, dt):
            p.x = p.genes
            p.split(1)

    world = World(engine="numpy")
    cells = world.add(Emitter(burst=1, behaviors=[Cell()]))
    world.step(4)
    assert len(cells) == 16 and len(set(cells.particles.x)) == 1


def test_newborns_may_split_as_they_spawn_or_die(engine):
    class Tree(Rock):
        def spawn(self, p):
            p.split(2 * (p.generation < 3), generation=p.generation + 1)

        def on_death(self, p):
            p.split(p.generation == 0, generation=9)

    world = World(engine=engine)
    tree = world.add(Emitter(Tree, burst=1))
    tree.kill([0])
    assert tree.particles.generation.tolist() == [1] * 2 + [2] * 4 + [3] * 8 + [9]


def test_a_local_split_stays_with_its_emitter():
    world = World(engine="numpy")
    rocks = world.add(Emitter(Rock, space="local", burst=1))
    for step in range(20):
        rocks.position = (step * 10, 0)
        world.step()
    assert positions(rocks) == pytest.approx([190] * 4)


@pytest.mark.parametrize("overflow", ["drop", "replace"])
def test_doubling_at_every_step_stops_at_capacity(overflow):
    class Doubling(Behavior):
        def update(self, p, dt):
            p.split(1)

    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=1, capacity=500, overflow=overflow, behaviors=[Doubling()]))
    world.step(15)
    assert len(emitter) == 500 and emitter.overflowed > 0


@pytest.mark.parametrize("n", [1, 2, 10**9])
def test_splitting_for_ever_within_a_step_is_an_error_that_loses_nothing_else(n):
    class Endless(Behavior):
        def spawn(self, p):
            p.kill(p.id > 0)

        def on_death(self, p):
            p.split(n)

    world, deaths, sparks = World(engine="numpy"), [], Emitter()
    world.add(Emitter(burst=1, lifetime=0.01, capacity=5000, behaviors=[Endless()]))
    behaviors = [SubEmitter(sparks)]
    world.add(Emitter(burst=4, lifetime=0.01, behaviors=behaviors, on_death=deaths.append))
    with pytest.raises(TraceError, match=r"test_patterns.py, line \d+: p.split: newborns go on"):
        world.step()
    assert len(sparks) == len(deaths[0]) == 4
    world.step(2)
    assert sparks.particles.age == pytest.approx([2 / 60] * 4)


WALL = Line((0, 20), (20, 0))


@pytest.mark.parametrize(
    ("collider", "on", "aim", "expected"),
    [
        (Bounce(WALL), "contact", "normal", -135),
        (Bounce(WALL), "contact", "velocity", -90),
        (Kill(WALL), "death", "normal", -135),
        (Kill(WALL), "death", "velocity", 0),
        (Kill(WALL), "death", "heading", 40),
        (Kill(WALL), "birth", "normal", 40),
        (Kill(WALL), "life", "velocity", 0),
    ],
)
def test_a_sub_emitter_aims(collider, on, aim, expected):
    class Boid(StandardParticle):
        heading = Field(0.0)

    sparks = Emitter(Boid, angle=5, speed=10)
    sparks.settings.heading = 40
    world = World(engine="numpy")
    behaviors = [collider, SubEmitter(sparks, on=on, aim=aim)]
    world.add(Emitter(burst=1, angle=0, speed=100, behaviors=behaviors))
    world.step(20)
    angles = np.angle(velocities(sparks), deg=True)
    assert len(angles) and angles == pytest.approx(expected + 5, abs=0.01)


@pytest.mark.parametrize("own", [Param(3.0), 3.0, Field(3.0), lambda self: 3.0])
def test_a_subclass_of_sub_emitter_keeps_its_positions_and_its_own_aim(own):
    class Mine(SubEmitter):
        loudness = Param(0.0)
        aim = own

    sparks = Emitter()
    mine = Mine(sparks, "birth", 2, 30, 1, 0.5)
    World(engine="numpy").add(Emitter(burst=1, behaviors=[mine]))
    assert (mine.loudness, len(sparks)) == (0.5, 2)
