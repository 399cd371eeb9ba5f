"""A number that is written straight to the kernels' inputs acts as one that went the long way."""

import random

import numpy as np
import pytest

from motes import (
    Attractor,
    Bounce,
    Burst,
    Canvas,
    Circle,
    Curve,
    Emitter,
    Glow,
    Range,
    Ring,
    Trail,
    Turbulence,
    World,
)


def scene(engine):
    world, shared = World(seed=5, engine=engine), Attractor((50, 0), 900)
    first = Emitter(
        rate=90, trail=Trail(), speed=40, shape=Ring((0, 0), 3, 9), behaviors=[shared, Turbulence()]
    )
    second = Emitter(rate=70, glow=Glow(), speed=20, behaviors=[Bounce(Circle((0, 30), 9)), shared])
    return world, [world.add(first), world.add(second)]


def change(world, emitters, rng):
    emitter, number = rng.choice(emitters), rng.uniform(4, 9)
    owner, name, value = rng.choice(
        [
            (emitter, "gravity", (number, 3)),
            (emitter, "drag", rng.choice([number, 1, Curve(0, 1)])),
            (emitter, "size", rng.choice([number, number, Range(1, 2)])),
            (emitter, "color", rng.choice(["red", (1, 2, 3), (9, 8.5, 7, 99)])),
            (emitter, "position", (number, number)),
            (emitter, "heading", number),
            (emitter, "capacity", rng.choice([20, 500])),
            (emitter, "minimum", rng.choice([0, 30, 40])),
            (emitter, "layer", rng.randrange(3)),
            (emitters[0].trail, "seconds", number / 30),
            (emitters[1].glow, "alpha", number / 9),
            (emitter, "rate", rng.choice([0, 80, number * 20])),
            (emitter, "inherit_velocity", number / 9),
            (emitters[0].shape, "radius", number),
            (emitters[0].behaviors[0], "strength", number * 100),
            (emitters[1].behaviors[0].shape, "center", (0, number * 3)),
        ]
    )
    setattr(owner, name, value)
    if rng.random() < 0.1:
        emitter.copy()  # which packs it again
    world.step(rng.randrange(2))


def run(engine, seed):
    rng, (world, emitters) = random.Random(seed), scene(engine)
    for _ in range(200):
        change(world, emitters, rng)
    names = ("x", "y", "vx", "size", "color")
    canvas = Canvas(40, 40)
    world.draw(canvas)
    arrays = [getattr(each.particles, name) for each in emitters for name in names]
    return [array.tobytes() for array in (*arrays, canvas.to_array())]


@pytest.mark.parametrize("seed", range(2))
def test_random_changes_give_the_same_particles_either_way(seed, monkeypatch):
    quick = run("numpy", seed)
    monkeypatch.setattr("motes.params._declared.Declared._new_writer", lambda *_: None)
    assert quick == run("numpy", seed)
    assert all(quick)


def test_a_copy_of_an_effect_changes_alone(engine):
    world, effect = World(engine=engine), Emitter(burst=1, gravity=(0, 60))
    (one,), (other,) = world.play(effect).emitters, world.play(effect).emitters
    for _ in range(3):
        one.gravity = 0, -60
    world.step()
    assert (one.particles.vy, other.particles.vy) == pytest.approx((-1, 1))


def test_bad_numbers_are_still_refused_once_it_is_quick():
    emitter = World(engine="numpy").add(Emitter(shape=Ring((0, 0), 3, 9)))
    for _ in range(3):
        emitter.alpha, emitter.gravity, emitter.shape.radius = 0.5, (1, 2), 8
    for owner, name, value in [
        (emitter, "alpha", 2),
        (emitter, "alpha", np.nan),
        (emitter, "alpha", True),
        (emitter, "gravity", (1, np.inf)),
        (emitter, "gravity", (1, 2, 3)),
        (emitter.shape, "radius", 1),
    ]:
        with pytest.raises((TypeError, ValueError), match=name):
            setattr(owner, name, value)
    assert (emitter.alpha, emitter.gravity, emitter.shape.radius) == (0.5, (1, 2), 8)


def test_it_follows_an_emitter_from_world_to_world():
    first, second = World(engine="numpy"), World(engine="numpy")
    emitter = first.add(Emitter(rate=60))
    for x in range(3):
        emitter.position, emitter.gravity, emitter.rate = (x, 0), (x, 0), 60 + x
    first.remove(emitter)
    second.add(emitter)
    emitter.position, emitter.gravity, emitter.rate = (50, 0), (0, 0), 120
    second.step(5)
    assert emitter.particles.x.tolist() == [50] * 10


def picture(world):
    world.step(30)
    world.draw(canvas := Canvas(60, 20))
    return canvas.to_array().tobytes()


def comet(**options):
    return Emitter(
        **{"burst": 1, "position": (5, 10), "angle": 0, "speed": 90, "size": 3} | options
    )


def used_alone(world, name, part):
    return lambda: world.add(comet(**{name: part}))


def given_later(world, name, part):
    emitter = world.add(comet())
    return lambda: setattr(emitter, name, part)


def restored(world, name, part):
    world.add(comet(**{name: part}))
    snapshot = world.snapshot()
    return lambda: world.restore(snapshot)


def moved(world, name, part):
    emitter = (other := World(engine="numpy")).add(comet(**{name: part}))
    return lambda: (other.remove(emitter), world.add(emitter))


def shared(world, name, part):
    world.add(comet(**{name: part}, visible=False))
    return used_alone(world, name, part)


@pytest.mark.parametrize("story", [used_alone, given_later, restored, moved, shared])
@pytest.mark.parametrize(("kind", "number"), [(Glow, "size"), (Trail, "seconds")])
def test_a_look_still_changes_after_its_holders_have(story, kind, number):
    world, name, part = World(engine="numpy"), kind.__name__.lower(), kind(**{number: 0.1})
    go_on = story(world, name, part)
    setattr(part, number, getattr(part, number))  # which makes it quick
    go_on()
    setattr(part, number, 4.0)
    expected = World(engine="numpy")
    expected.add(comet(**{name: kind(**{number: 4})}))
    assert picture(world) == picture(expected)


def test_a_burst_that_was_changed_before_its_use_still_changes():
    world, burst = World(engine="numpy"), Burst(5)
    burst.at = 100
    emitter = world.add(Emitter(bursts=[burst]))
    world.step(3)
    burst.at = 0.1
    world.step(5)
    assert len(emitter) == 5


def test_a_snapshot_holds_a_trail_that_has_only_just_changed():
    world = World(engine="numpy")
    world.add(comet(trail=Trail(0.1))).trail.seconds = 0.5
    snapshot, first = world.snapshot(), picture(world)
    world.restore(snapshot)
    assert picture(world) == first
