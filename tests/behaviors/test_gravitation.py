"""`Gravitation` against the direct sum and Kepler, and `p.groups`, on which it is built."""

import math

import numpy as np
import pytest

from motes import (
    Behavior,
    Emitter,
    Field,
    Gravitation,
    Param,
    Range,
    StandardParticle,
    TraceError,
    World,
    step_pass,
)
from motes.engines import _compiled
from motes.spatial import Groups


def layouts(count):
    random = np.random.default_rng(1)
    centres, sizes = random.uniform(0, 1000, (2, 12)), random.uniform(3, 60, 12)
    cluster = random.integers(12, size=count)
    uniform = random.random((2, count)) * [[1280], [720]]
    outlier, spots = uniform.copy(), centres[:, cluster % 3]
    outlier[:, :2] = [[1e9, 2e38], [-1e12, 0]]
    points = {
        "uniform": uniform,
        "clustered": centres[:, cluster] + random.normal(size=(2, count)) * sizes[cluster],
        "lattice": np.array(np.divmod(np.arange(count), 37)) * 8,
        "line": uniform * [[1], [0]],
        "outlier": outlier,
        "three spots": spots,
        "every scale": np.exp(random.uniform(-80, 30, (2, count))),
    }
    return {name: each.astype(np.float32) for name, each in points.items()}


LAYOUTS = layouts(1500)


def bodies(world, points, *behaviors, kind=StandardParticle, **values):
    emitter = world.add(Emitter(kind, lifetime=None, speed=0, behaviors=behaviors))
    emitter.emit(len(points[0]), x=points[0], y=points[1], **values)
    return emitter


@pytest.mark.parametrize("softening", [0, 5])
@pytest.mark.parametrize("layout", list(LAYOUTS)[:-1])
def test_it_is_within_two_percent_of_the_direct_sum(layout, softening):
    world, points = World(), LAYOUTS[layout].astype(float)
    stars = bodies(world, points, Gravitation(7, softening))
    world.step()
    offsets = points[:, None, :] - points[:, :, None]
    squares = (offsets**2).sum(0) + softening**2
    exact = 7 * (offsets / np.where(squares, squares, 1) ** 1.5).sum(2)
    error = np.array([stars.particles.vx, stars.particles.vy]) * 60 - exact
    assert np.sqrt((error**2).sum() / (exact**2).sum()) < 0.015


def test_bodies_that_travel_on_one_spot_stay_there():
    world = World()
    stars = bodies(world, np.full((2, 100), 333.3), Gravitation(1e6, 0), vx=77.7, vy=-0.1)
    world.step(30)
    assert set(stars.particles.vx) == {np.float32(77.7)}


def test_a_circular_orbit_keeps_its_radius_for_100_turns():
    radius, turn = 50, 1.0  # px, s
    speed = 2 * math.pi * radius / turn
    strength = speed**2 / radius * (4 * radius**2 + 25) ** 1.5 / (2 * radius)
    world = World()
    pair = bodies(world, [[-radius, radius], [0, 0]], Gravitation(strength), vy=[-speed, speed])
    radii = []
    for _ in range(100 * 60 // 7):
        world.step(7)
        radii.append(np.hypot(pair.particles.x[0], pair.particles.y[0]))
    assert abs(np.array(radii) / radius - 1).max() < 0.01


def test_engines_and_threads_give_the_same_bits(monkeypatch):
    def run(engine, count, threads=1):
        world = World(seed=2, engine=engine, threads=threads)
        for burst in (count, 3):
            flow = {"rate": 90, "lifetime": Range(0.02, 0.2), "speed": Range(0, 900)}
            world.add(Emitter(burst=burst, **flow, behaviors=[Gravitation(3e4)]))
        world.step(4)
        return [np.array([e.particles.x, e.particles.vy]).tobytes() for e in world.emitters]

    assert run("python", 12) == run("numpy", 12) == run("native", 12)
    monkeypatch.setattr(_compiled, "WORTH_SHARING", 0)
    assert run("numpy", 700) == run("native", 700) == run("native", 700, threads=5)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_machine_code_and_numpy_build_the_same_tree(layout):
    x, y = LAYOUTS[layout].copy()
    weights = np.random.default_rng(1).normal(1, 1, len(x)).astype(np.float32)
    x[5], y[6], weights[7] = math.nan, math.inf, math.nan
    for count in (0, 1, 2, 5, len(x)):
        trees = [Groups(is_compiled) for is_compiled in (True, False)]
        for tree in trees:
            tree.build(x[:count], y[:count], weights[:count])
        (nodes, turns), (same_nodes, same_turns) = (tree.tables for tree in trees)
        assert np.array_equal(nodes, same_nodes)
        assert np.array_equal(turns[: len(turns) // 3], same_turns[: len(turns) // 3])


class Surveyor(StandardParticle):
    other = Param(None, type=Emitter)
    mass = Field(1.0)
    total = Field(0.0)
    moment = Field(0.0)
    terms = Field(0.0)

    def update(self, p, dt):
        groups = p.groups(weight="mass", of=self.other)
        p.terms, p.total, p.moment = groups.sum(
            lambda g: (1, g.weight, g.weight * (g.offset.x**2 + g.covariance[0]))
        )


@pytest.mark.parametrize("layout", [*LAYOUTS, "one spot"])
def test_every_other_particle_is_in_one_of_few_groups(layout):
    world, points = World(), layouts(6000).get(layout, np.ones((2, 6000)))
    mass = np.arange(6000) % 3
    found = bodies(world, points, kind=Surveyor, mass=mass)
    world.step()
    weights = mass * (abs(points[0]) < 1e15)
    assert found.particles.total.tolist() == (weights.sum() - weights).tolist()
    assert found.particles.terms.max() < 600
    if layout == "clustered":
        moments = (points[0] - points[0, :50, None].astype(float)) ** 2 @ mass
        assert found.particles.moment[:50] == pytest.approx(moments, rel=1e-4)


def test_groups_may_be_of_another_emitter(engine):
    world = World(engine=engine)
    suns = bodies(world, [[10, 20], [0, 0]], kind=Surveyor, mass=[2, 3])
    dust = world.add(Emitter(Surveyor, lifetime=None, other=suns))
    dust.emit(3, x=[10, 0, 30], mass=50)
    world.step()
    assert dust.particles.moment.tolist() == [300, 1400, 1100]
    suns.clear()
    world.step()
    assert dust.particles.terms.tolist() == [0, 0, 0]


def test_a_pass_sees_where_the_others_are_now():
    class Gap(Behavior):
        gap = Field(0.0, shared=True)

        @step_pass(max_dt=1 / 120)
        def measure(self, p, dt):
            p.gap = p.groups().sum(lambda group: group.offset.x)

    world = World(engine="numpy")
    pair = bodies(world, [[0, 10], [0, 0]], Gap(), vx=[0, 60])
    world.step()
    assert pair.particles.gap == pytest.approx([11, -11])


def test_a_wrong_weight_is_named():
    class Wrong(Surveyor):
        def update(self, p, dt):
            p.groups(weight="mas")

    with pytest.raises(TraceError, match=r"names a Field of floats.*did you mean 'mass'"):
        World().add(Emitter(Wrong))
