"""The keywords of `emitter.emit`."""

import numpy as np
import pytest

from motes import (
    Canvas,
    Choice,
    Circle,
    Color,
    Curve,
    Effect,
    Emitter,
    Field,
    Flipbook,
    Gradient,
    Normal,
    Param,
    PerCycle,
    Range,
    StandardParticle,
    World,
)
from motes.simulation._access import membership_of

NAMES = ("id", "x", "y", "vx", "vy", "age", "lifetime", "size", "rotation", "alpha", "color")


def added(*kind, engine="numpy", **settings):
    world = World(seed=1, engine=engine)
    return world, world.add(Emitter(*kind, **settings))


def contents(emitter):
    return {name: getattr(emitter.particles, name).tolist() for name in NAMES}


def lit_size(world):
    canvas = Canvas(100, 100)
    world.draw(canvas)
    lit = canvas.to_array()[..., 3] > 127
    return lit.any(axis=0).sum(), lit.any(axis=1).sum()


class Charged(StandardParticle):
    power = Param(1.0, min=0, at_birth=True)
    wind = Param((0, 0))
    hue = Param("red", type=Color, at_birth=True)
    damage = Field(5)

    def spawn(self, p):
        super().spawn(p)
        p.size, p.color = self.power * 2, self.hue

    def update(self, p, dt):
        super().update(p, dt)
        p.accelerate(self.wind)


GIVEN = {
    "angle": Range(10, 80),
    "speed": Normal(100, 10),
    "lifetime": Range(1, 2) * 2,
    "spin": Choice(-90, 90),
    "gravity": (0, Range(10, 20)),
    "drag": 0.5,
    "power": Range(1, 5),
    "wind": Range((0, 0), (9, 9)),
    "hue": Range("red", "blue"),
    "alpha": 0.5,
    "heading": 30,
}


def test_a_keyword_does_what_the_parameter_does(engine):
    world, emitter = added(Charged, engine=engine, shape=Circle((5, 0), 3))
    emitter.emit(20, **GIVEN)
    world.step(5)
    other, configured = added(Charged, shape=Circle((5, 0), 3), **GIVEN)
    configured.emit(20)
    other.step(5)
    assert contents(emitter) == contents(configured)
    assert len(set(emitter.particles.vx)) == 20


def test_one_for_each(engine):
    world, emitter = added(engine=engine)
    emitter.emit(3, at=(1, 2), angle=[0, 90, 180], speed=240, color=["red", "blue", (0, 9, 0)])
    emitter.emit(2, velocity=[(1, 2), (3, 4)], lifetime=None)
    emitter.emit(2, velocity=(5, 6), spin=[60, -120])
    world.step()
    particles = emitter.particles
    assert particles.vx.tolist() == [240, 0, -240, 1, 3, 5, 5]
    assert particles.vy.tolist() == [0, 240, 0, 2, 4, 6, 6]
    assert particles.color[:3, :3].tolist() == [[255, 0, 0], [0, 0, 255], [0, 9, 0]]
    assert particles.rotation == pytest.approx([0, 0, 0, 0, 0, 1, -2])
    assert np.isinf(particles.lifetime).tolist() == [0, 0, 0, 1, 1, 0, 0]


def test_the_others_still_follow_the_emitter():
    world, emitter = added(spin=60, lifetime=None)
    emitter.emit(1)
    emitter.emit(1, spin=0)
    emitter.emit(1)
    emitter.spin = Curve(120, 120, seconds=1)
    world.step(30)
    assert emitter.particles.rotation == pytest.approx([60, 0, 60], abs=1e-3)


def test_age_starts_a_life_part_way(engine):
    world, emitter = added(engine=engine, size=Curve(0, 10))
    emitter.emit(2, age=[0.25, 0.9])
    assert emitter.particles.size == pytest.approx([2.5, 9])
    world.step(15)
    assert emitter.particles.age == pytest.approx([0.5])


@pytest.mark.parametrize("curved", [True, False])
def test_scale_and_tint_multiply(curved, engine):
    looks = {"size": Curve(8, 0), "color": Gradient((200, 100, 0), (0, 100, 0))}
    looks = looks if curved else {"size": 4, "color": (100, 100, 0)}
    world, emitter = added(engine=engine, **looks)
    emitter.emit(1)
    emitter.emit(2, scale=[2, 0.5], tint=(255, 51, 255, 102))
    emitter.emit(1)
    world.step(30)
    assert emitter.particles.size == pytest.approx([4, 8, 2, 4])
    plain, tinted = [100, 100, 0, 255], [100, 20, 0, 102]
    assert emitter.particles.color.tolist() == [plain, tinted, tinted, plain]


def test_height_and_frame_show():
    world, emitter = added(image="square", size=20, position=(50, 50))
    assert lit_size(world) == (0, 0)
    emitter.emit(1, height=10, scale=2)
    assert lit_size(world) == (40, 20)
    sheet = np.zeros((4, 8, 4), np.uint8)
    sheet[:, 4:] = 255
    world, emitter = added(image=Flipbook(sheet, 2, play="random"), position=(50, 50))
    emitter.emit(20, frame=0)
    assert lit_size(world) == (0, 0)
    emitter.emit(1, frame=1)
    assert lit_size(world) == (4, 4)


def test_inherit_velocity_can_be_given():
    world, emitter = added()
    world.step()
    emitter.position = (10, 0)
    world.step()
    emitter.emit(2, inherit_velocity=[0, 0.5])
    assert emitter.particles.vx == pytest.approx([0, 300])


def test_one_kernel_serves_every_combination_and_adds_no_column():
    _, emitter = added(Charged)
    kernels = membership_of(emitter).live.kernels
    emitter.emit(1, damage=1)
    compiled = dict(kernels._kernels)
    emitter.emit(2, at=[(0, 0), (1, 1)])
    emitter.emit(2, color="red", speed=Range(0, 9), scale=2, tint="blue", age=0.1, power=2)
    assert kernels._kernels == compiled and membership_of(emitter).live.kernels is kernels


@pytest.mark.parametrize(
    ("name", "curve", "value", "advice"),
    [
        ("size", Curve(1, 0), 3, "scale="),
        ("color", Gradient("red", "blue"), "green", "tint="),
        ("alpha", Curve(1, 0), 0.5, "tint="),
        ("rotation", Curve(1, 0), 3, "curve"),
    ],
)
def test_a_value_that_a_curve_overwrites_warns(name, curve, value, advice):
    _, emitter = added(**{name: curve})
    with pytest.warns(RuntimeWarning, match=f"{name}.*{advice}") as caught:
        emitter.emit(1, **{name: value})
    assert len(emitter) == 1 and caught[0].filename == __file__


def test_a_kinds_own_names_win():
    class Old(StandardParticle):
        speed, tint, age = Field(0.0), Field(0), Field(0.0)
        scale = Param(1.0, at_birth=True)
        seen = Field(0.0)

        def spawn(self, p):
            super().spawn(p)
            p.seen = self.scale

    _, emitter = added(Old, size=Curve(3, 0))
    emitter.emit(1, speed=7, tint=2, age=0.5, scale=9)
    (p,) = emitter
    assert (p.speed, p.tint, p.age, p.seen, p.vx, p.size) == (7, 2, 0.5, 9, 0, 3)


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ({"sped": 1}, TypeError, "speed"),
        ({"rate": 1}, TypeError, "set it there"),
        ({"blend": "add"}, TypeError, "set it there"),
        ({"angle": [1, 2]}, ValueError, r"angle must have the shape \(3,\)"),
        ({"speed": Curve(0, 1)}, TypeError, "cannot follow a curve"),
        ({"speed": PerCycle(Range(0, 1))}, TypeError, "cannot follow"),
        ({"drag": -1}, ValueError, "drag must be"),
        ({"spin": float("nan")}, ValueError, "spin must be finite"),
        ({"scale": Range(-1, 1)}, ValueError, "scale must be at least 0"),
        ({"age": -1}, ValueError, "age must be"),
        ({"tint": "rde"}, ValueError, "red"),
        ({"velocity": 3}, ValueError, "velocity must have the shape"),
    ],
)
def test_bad_values_change_nothing(values, error, message):
    _, emitter = added()
    kernels = membership_of(emitter).live.kernels
    with pytest.raises(error, match=message):
        emitter.emit(3, height=2, **values)
    assert len(emitter) == 0 and membership_of(emitter).live.kernels is kernels


@pytest.mark.parametrize(("overflow", "kept"), [("drop", [0, 1, 2]), ("replace", [2, 3, 4])])
def test_values_stay_with_their_particles_at_capacity(overflow, kept):
    _, emitter = added(capacity=3, overflow=overflow)
    emitter.emit(5, x=np.arange(5), speed=Range(0, 1), size=2)
    assert emitter.particles.x.tolist() == kept and emitter.overflowed == 2
    emitter.emit(10**9, speed=Range(0, 1))
    assert len(emitter) == 3


def test_a_placed_effect_takes_places_and_headings_as_the_world_has_them():
    world = World(engine="numpy", y_up=True)
    (gun,) = world.play(Effect(Emitter(angle=0, speed=10)), at=(5, 5), scale=2).emitters
    gun.emit(1, at=[(7, 8)], heading=90)
    gun.emit(1, velocity=(3, 4))
    assert [(p.position, p.velocity) for p in gun] == [((7, 8), (0, 20)), ((5, 5), (3, 4))]


def test_a_snapshot_keeps_what_particles_were_given():
    world, emitter = added(size=Curve(8, 0))
    emitter.emit(2, spin=[10, 20], scale=3)
    snapshot = world.snapshot()
    world.step(9)
    expected = contents(emitter)
    emitter.emit(1, drag=2)
    world.restore(snapshot)
    world.step(9)
    assert contents(emitter) == expected
