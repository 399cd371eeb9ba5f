"""Jumps that are not travel, and the middle of a move."""

import numpy as np
import pytest
from behaviors.running import positions, start

from motes import (
    Attractor,
    Behavior,
    Bounce,
    Canvas,
    Effect,
    Emitter,
    Field,
    Kill,
    Rect,
    SubEmitter,
    Trail,
    World,
    Wrap,
)


class JumpBack(Behavior):
    def update(self, p, dt):
        if p.x > 190:
            p.teleport(p.x - 180, p.y)


@pytest.mark.parametrize("jump", [JumpBack(), Wrap(Rect(10, 0, 180, 20))])
@pytest.mark.parametrize("trail", [None, Trail(0.05)])
def test_nothing_is_drawn_between_the_ends_of_a_jump(jump, trail):
    world, emitter = start(
        jump, points=[170 + 10j], velocity=200, engine="numpy", size=4, trail=trail
    )
    lit = np.zeros(200, bool)
    for _ in range(30):
        world.update(1 / 144)
        canvas = Canvas(200, 20)
        world.draw(canvas)
        lit |= canvas.to_array()[..., 3].any(axis=0)
    assert emitter.particles.x[0] == pytest.approx(30, abs=4)
    assert lit[185] and lit[20] and not lit[40:160].any()


@pytest.mark.parametrize("jump", [JumpBack(), Wrap(Rect(10, 0, 180, 20))])
@pytest.mark.parametrize("first", [True, False])
def test_a_jump_passes_walls_and_lays_no_children(jump, first, engine):
    child = Emitter(lifetime=None)
    behaviors = [jump, Kill(Rect(90, -50, 5, 100))][:: 1 if first else -1]
    laying = SubEmitter(child, on="life", rate=600)
    world, emitter = start(*behaviors, laying, points=[180 + 5j], velocity=240, engine=engine)
    world.step(6)
    assert positions(emitter) == pytest.approx([24 + 5j], abs=1e-3)
    assert len(child) > 50 and not ((child.particles.x > 30) & (child.particles.x < 170)).any()


def test_a_newborn_can_wrap_in_its_first_step():
    world = World(engine="numpy")
    wrap = Wrap(Rect(0, 0, 100, 100))
    emitter = world.add(Emitter(position=(99, 50), rate=600, angle=0, speed=600, behaviors=[wrap]))
    world.step()
    assert emitter.particles.x == pytest.approx([8, 7, 6, 5, 4, 3, 2, 1, 0, 99], abs=1e-3)


def test_wrapping_is_a_remainder():
    rng = np.random.default_rng(1)
    velocity = rng.uniform(-9000, 9000, 200) + 1j * rng.uniform(-900, 900, 200)
    world, emitter = start(Wrap(Rect(-20, 5, 70, 30)), velocity=velocity, engine="numpy")
    world.step(10)
    free = velocity / 6
    assert emitter.particles.x == pytest.approx((free.real + 20) % 70 - 20, abs=0.01)
    assert emitter.particles.y == pytest.approx((free.imag - 5) % 30 + 5, abs=0.01)


def test_an_axis_of_no_length_does_not_wrap():
    world, emitter = start(Wrap(Rect(0, 0, 50, 0)), velocity=120 + 120j, engine="numpy")
    world.step(30)
    assert positions(emitter) == pytest.approx([10 + 60j], abs=1e-3)


def test_a_floor_on_the_edge_holds():
    behaviors = Bounce(Rect(-50, 40, 200, 9), restitution=0), Wrap(Rect(0, 0, 50, 40))
    world, emitter = start(*behaviors, velocity=120, gravity=(0, 900), engine="numpy")
    world.step(60)
    assert positions(emitter) == pytest.approx([20 + 40j], abs=0.1)


@pytest.mark.parametrize(("relative", "x"), [(False, 20), (True, 220)])
def test_the_rectangle_is_the_worlds_unless_relative(relative, x):
    wrap = Wrap(Rect(0, -50, 150, 100), relative=relative)
    world = World(engine="numpy")
    effect = Effect(Emitter(burst=1, lifetime=None, angle=0, speed=60, behaviors=[wrap]))
    (emitter,) = world.play(effect, at=(100, 0), scale=2).emitters
    world.step(35 + 25 * relative)
    assert emitter.particles.x == pytest.approx([x], abs=0.01)


def test_a_spring_sampled_at_the_midpoint_keeps_its_swing(engine):
    class Spring(Behavior):
        def update(self, p, dt):
            p.accelerate(p.midpoint * -40)

    world, emitter = start(Spring(), points=[100], engine=engine)
    world.step(600)
    particles = emitter.particles
    assert np.hypot(particles.x, particles.vx / 40**0.5) == pytest.approx([100], rel=0.005)


def test_neighbours_pull_each_other_equally_from_their_midpoints():
    class Bond(Behavior):
        def update(self, p, dt):
            p.accelerate(p.neighbors(999, 1).sum(lambda other: other.midpoint - p.midpoint) * 20)

    world, emitter = start(Bond(), points=[-50, 50], velocity=300, engine="numpy")
    world.step(300)
    gap, closing = np.diff(emitter.particles.x), np.diff(emitter.particles.vx)
    assert np.hypot(gap, closing / 40**0.5) == pytest.approx([100], rel=0.005)
    assert emitter.particles.vx.mean() == pytest.approx(300, abs=0.1)


def test_a_field_named_midpoint_leaves_a_built_in_force_alone():
    class Mine(Attractor):
        midpoint = Field(7.0)

    ends = []
    for force in (Mine((50, 0)), Attractor((50, 0))):
        world, emitter = start(force, velocity=30j, engine="numpy")
        world.step(9)
        ends.append(positions(emitter))
    assert ends[0] == ends[1]
