"""An emitter as a collection, its parameters, and its life in a world."""

import warnings

import numpy as np
import pygame
import pytest

from motes import (
    Behavior,
    Canvas,
    Curve,
    Emitter,
    Field,
    Flipbook,
    Gradient,
    Param,
    Particle,
    Range,
    StandardParticle,
    Trail,
    World,
)


class Tagged(StandardParticle):
    tag = Field(0)
    hot = Field(False)
    home = Field((1, 2))

    def spawn(self, p):
        super().spawn(p)
        p.home = p.position


def state(emitter):
    return repr(emitter), [getattr(emitter.particles, n).tobytes() for n in dir(emitter.particles)]


def test_an_empty_emitter_is_a_true_collection():
    emitter = Emitter(Tagged)
    assert (bool(emitter), bool(World()), len(emitter), list(emitter)) == (True, True, 0, [])
    assert (emitter.particles.color.shape, emitter.particles.home.shape) == ((0, 4), (0, 2))
    with pytest.raises(RuntimeError, match=r"world\.add"):
        emitter.emit(1)


def test_emit_takes_starting_values(engine):
    emitter = World(engine=engine).add(Emitter(Tagged, speed=50))
    at = np.array([[1, 2], [3, 4]])
    emitter.emit(2, at, vx=[5, 6], vy=0, color=[(1, 2, 3), (4, 5, 6)], tag=[7, 8], hot=[0, 1])
    emitter.emit(1, x=9, color="red")
    first, second, third = emitter
    assert (first.position, first.velocity, first.color) == ((1, 2), (5, 0), (1, 2, 3, 255))
    assert (second.id, second.tag, second.hot, second.home) == (1, 8, True, (3, 4))
    assert (third.home, third.color, third.size) == ((9, 0), (255, 0, 0, 255), 16)
    particles = emitter.particles
    assert [a.dtype.name for a in (particles.x, particles.tag, particles.hot)] == [
        "float32",
        "int32",
        "bool",
    ]


def test_arrays_outlive_growth_and_cannot_be_written_by_mistake():
    world = World()
    emitter = world.add(Emitter(burst=3, position=(5, 0), speed=60))
    x = emitter.particles.x
    emitter.emit(200_000)
    world.step(2)
    world.remove(emitter)
    assert x.tolist() == [5, 5, 5]
    with pytest.raises(ValueError, match="read-only"):
        x[0] = 1


def test_arrays_can_be_assigned(engine):
    world = World(step=0.5, engine=engine)
    emitter = world.add(Emitter(burst=2))
    emitter.particles.vx, emitter.particles.color = [2, 4], "teal"
    world.step()
    assert [(p.x, p.color) for p in emitter] == [(1, (0, 128, 128, 255)), (2, (0, 128, 128, 255))]


def test_clear_and_reset_leave_nothing_stale():
    world = World(seed=1)
    emitter = world.add(Emitter(burst=10, rate=60, speed=Range(0, 9)))
    world.step(5)
    first_run = state(emitter)
    emitter.clear()
    world.step()
    assert len(emitter) == len(world) == 1
    emitter.reset()
    emitter.start()
    world.step(5)
    assert state(emitter) == first_run
    emitter.reset()
    emitter.position = (500, 0)
    emitter.emit(3)
    assert emitter.particles.x.tolist() == [500] * 3


def test_birth_parameters_are_copied_and_live_ones_are_read(engine):
    world = World(step=0.5, engine=engine)
    emitter = world.add(Emitter(burst=1, size=3, color="red", alpha=0.5, lifetime=4, rotation=10))
    emitter.size, emitter.color, emitter.alpha, emitter.lifetime = 7, pygame.Color("blue"), 1, 2
    emitter.speed, emitter.angle, emitter.rotation = 2, 0, 20
    emitter.gravity, emitter.spin = (0, 8), 2
    emitter.emit(1)
    world.step()
    assert [(p.size, p.color[2], p.alpha, p.lifetime, p.rotation, p.velocity) for p in emitter] == [
        (3, 0, 0.5, 4, 11, (0, 4)),
        (7, 255, 1, 2, 21, (2, 4)),
    ]


class Swell(Behavior):
    def update(self, p, dt):
        p.size += 1
        p.color = p.color * 0.999


def test_writes_persist_unless_a_curve_rewrites_the_field(engine):
    world = World(engine=engine)
    plain = world.add(Emitter(burst=1, size=3, behaviors=[Swell()]))
    curved = world.add(
        Emitter(burst=1, size=Curve(3, 3), color=Gradient("white"), behaviors=[Swell()])
    )
    world.step(10)
    assert [(p.size, p.color[0]) for p in (*plain, *curved)] == [(13, 252), (4, 255)]


def test_a_change_of_structure_keeps_the_particles(engine):
    world = World(step=0.25, engine=engine)
    emitter = world.add(Emitter(Tagged, angle=0, speed=4, size=2, color=(100, 0, 0)))
    emitter.emit(2, tag=[5, 6])
    world.step()
    emitter.alpha, emitter.trail = Curve(1, 0), Trail()
    emitter.behaviors.append(Swell())
    world.step()
    assert [(p.tag, p.x, p.alpha, p.size, p.color[0]) for p in emitter] == [
        (5, 2, 0.5, 3, 100),
        (6, 2, 0.5, 3, 100),
    ]
    emitter.behaviors.clear()
    world.step()
    assert emitter.particles.size.tolist() == [3, 3]


class Untraceable(Behavior):
    def update(self, p, dt):
        p.x = int(p.x)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda e: setattr(e, "gravity", (0, float("nan"))), "gravity must be a finite"),
        (lambda e: setattr(e, "gravity", 180), "gravity must be a pair"),
        (lambda e: setattr(e, "speed", "fast"), "speed must be a number"),
        (lambda e: setattr(e, "rate", -1), "rate must be at least 0"),
        (lambda e: setattr(e, "rate", Curve(1, 0)), "needs a duration"),
        (lambda e: setattr(e, "alpha", 128), "0 to 1"),
        (lambda e: setattr(e, "color", (300, 0, 0)), "color must have channels"),
        (lambda e: setattr(e, "blend", "ad"), "'add'"),
        (lambda e: setattr(e, "image", "nowhere.png"), "nowhere.png"),
        (lambda e: setattr(e, "lifetime", None), "seconds="),
        (lambda e: setattr(e, "gravty", (0, 1)), "did you mean 'gravity'"),
        (lambda e: setattr(e, "capacity", 2.5), "capacity must be a whole"),
        (lambda e: setattr(e, "position", (1, 2, 3)), "position must be a pair"),
        (lambda e: setattr(e, "on_finished", 3), "on_finished must be a function"),
        (lambda e: e.lifetme, "did you mean 'lifetime'"),
        (lambda e: e.particles.vz, "no 'vz'"),
        (lambda e: e.emit(-1), "number to emit must be at least 0"),
        (lambda e: e.emit(1.5), "whole"),
        (lambda e: e.emit(1, at=(0, float("inf"))), "at must be a finite"),
        (lambda e: e.emit(2, vx=[1, 2, 3]), "vx must have the shape"),
        (lambda e: e.emit(2, vx=[1, float("nan")]), "vx must be finite"),
        (lambda e: e.emit(2, sise=1), "did you mean 'size'"),
        (lambda e: e.kill([0, 99]), "99"),
        (lambda e: e.behaviors.append(Swell), r"Swell\(\)"),
        (lambda e: e.behaviors.append(Tagged()), "a kind, not a behaviour"),
        (lambda e: e.behaviors.append(Untraceable()), "trunc"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(act, message):
    def run(misuse):
        world = World(seed=1, engine="numpy")
        emitter = world.add(Emitter(burst=3, rate=60, speed=9, alpha=Curve(1, 0)))
        if misuse:
            with pytest.raises(Exception, match=message):
                act(emitter)
        world.step(2)
        return state(emitter)

    assert run(True) == run(False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Emitter(lifetme=1), "did you mean 'lifetime'"),
        (lambda: Emitter(Particle, speed=1), "Particle has no parameter 'speed'"),
        (lambda: Emitter(Swell), "behaviors="),
        (lambda: Emitter(Tagged, tag=1), "Field"),
        (lambda: Emitter(image=Flipbook("dot", columns=2), lifetime=None), "play="),
    ],
)
def test_bad_keywords(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize("field", ["x", "vy", "size", "alpha", "rotation"])
@pytest.mark.parametrize("numerator", [0, 1])
def test_particles_that_are_not_finite_go_with_one_warning(engine, field, numerator):
    class Divides(Behavior):
        def update(self, p, dt):
            setattr(p, field, numerator / (p.id % 2))

    world = World(engine=engine)
    emitter = world.add(Emitter(burst=4, rate=120, behaviors=[Divides()]))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        world.step(2)
    world.draw(Canvas(8, 8))
    assert emitter.particles.id.tolist() == [1, 3, 5, 7]
    assert [("Divides" in str(w.message), w.filename) for w in caught] == [(True, __file__)]


def test_kill_by_index_or_mask(engine):
    world, deaths = World(engine=engine), []
    emitter = world.add(Emitter(burst=6))
    emitter.kill([0, -1, 0])
    emitter.on_death = lambda events: deaths.append(events.id.tolist())
    emitter.kill(emitter.particles.id == 3)
    assert emitter.particles.id.tolist() == [1, 2, 4]
    world.step(2)
    assert deaths == [[3]]


def test_a_copy_is_independent():
    original = Emitter(behaviors=[Swell()], trail=Trail(), size=3)
    twin = original.copy()
    twin.size, twin.trail.width = 4, 2
    twin.behaviors.clear()
    assert repr(original) == "Emitter(behaviors=(Swell(),), trail=Trail(), size=3)"
    assert repr(twin) == "Emitter(trail=Trail(width=2), size=4)"


@pytest.mark.parametrize(
    ("options", "frames"),
    [
        ({}, [0, 0, 1, 1, 2, 2, 3, 3]),
        ({"play": "loop", "fps": 8}, [0, 1, 2, 3, 0, 1, 2, 3]),
        ({"play": "once", "fps": 8, "frames": 3}, [0, 1, 2, 2, 2, 2, 2, 2]),
    ],
)
def test_flipbooks_show_their_frames(options, frames):
    sheet = np.zeros((4, 4, 3), np.uint8)
    sheet[..., 0] = np.kron([[0, 50], [100, 150]], np.ones((2, 2)))
    world = World(step=0.125)
    world.add(Emitter(burst=1, position=(1, 1), image=Flipbook(sheet, 2, 2, **options)))
    shown = []
    for _ in frames:
        world.draw(canvas := Canvas(2, 2))
        shown.append(round(canvas.to_array()[0, 0, 0] / 50))
        world.step()
    assert shown == frames


class Gust(Behavior):
    strength = Param(1.0)

    def update(self, p, dt):
        p.x = self.strength


def test_a_shared_behaviour_steers_every_emitter():
    world, gust = World(), Gust()
    emitters = [world.add(Emitter(burst=1, behaviors=[gust])) for _ in range(3)]
    gust.strength = 5
    world.step()
    assert [emitter.particles.x[0] for emitter in emitters] == [5, 5, 5]
