"""Contacts that only report, and what `Events` hold."""

import numpy as np
import pytest
from collisions.scenes import SOLIDS, launch, points

from motes import (
    Bounce,
    Circle,
    Color,
    Curve,
    Emitter,
    Field,
    Kill,
    Line,
    Rect,
    Sensor,
    StandardParticle,
    Targets,
    World,
)

ways = pytest.mark.parametrize("held", [lambda shape: shape, Targets], ids=["lone", "targets"])


def sense(behaviors, at, velocity=(0, 0), **options):
    heard = []
    return *launch(behaviors, at, velocity, on_contact=heard.extend, **options), heard


@ways
@pytest.mark.parametrize("speed", [60, 600, 60_000])
def test_each_entry_is_reported_once_and_changes_nothing(held, speed):
    """At the first two speeds a step ends exactly on the surface."""
    world, motes, heard = sense([Sensor(held(Rect(10, -5, 20, 10)))], (0, 0), (speed, 0))
    steps = max(2400 // speed, 1)
    world.step(steps)
    assert points(motes)[0] == pytest.approx((speed * steps / 60, 0))
    motes.particles.vx = -speed
    world.step(steps)
    found = [(*event.point, *event.normal, event.speed) for event in heard]
    assert np.array(found) == pytest.approx(
        np.array([(10, 0, -1, 0, speed), (30, 0, 1, 0, speed)]), abs=0.02
    )


@ways
@pytest.mark.parametrize("name", SOLIDS)
def test_one_born_inside_is_reported_once(held, name):
    shape = SOLIDS[name]()
    places = np.random.default_rng(1).uniform(0, 100, (40, 2))
    world, _, heard = sense([Sensor(held(shape))], places)
    world.step(3)
    assert [event.id for event in heard] == [i for i, at in enumerate(places) if shape.contains(at)]


@ways
def test_growing_counts_as_entering(held):
    shape = Circle((0, 0), 5)
    world, _, heard = sense([Sensor(held(shape), Curve(0, 20, seconds=0.1))], [(15, 0), (50, 0)])
    world.step(8)
    assert [event.id for event in heard] == [0]
    shape.radius = 40
    world.step(3)
    assert [event.id for event in heard] == [0, 1]


@pytest.mark.parametrize("count", [3, 8, 9, 70])
def test_every_thing_entered_in_one_step_is_reported_in_order(count):
    things = [Circle((20 + 5 * index, 0), 30) for index in range(count)][::-1]
    world, _, heard = sense([Sensor(things, radius=1)], (-20, 0), (60 * (5 * count + 20), 0))
    world.step(3)
    assert [event.target for event in heard] == things[::-1]
    assert [e.point.x for e in heard] == pytest.approx(np.arange(count) * 5 - 10, abs=0.01)


def test_a_blast_reports_a_whole_crowd_once():
    things = [Rect(x, 0, 5, 5) for x in range(0, 200, 10)] + [make() for make in SOLIDS.values()]
    world, _, heard = sense([Sensor(things, radius=96)], (0, 0))
    world.step(2)
    assert sorted(things.index(event.target) for event in heard) == [*range(10), *range(20, 25)]


def test_a_newcomer_over_a_particle_is_entered():
    things = [Circle((0, 0), 9)]
    world, _, heard = sense([Sensor(things)], (0, 0))
    world.step(2)
    things.insert(0, Circle((1, 0), 9))
    world.step(2)
    assert [event.target for event in heard] == things[::-1]


def test_nothing_is_sensed_beyond_a_wall_whatever_the_order():
    near, far = Circle((30, 0), 5), Circle((80, 0), 5)
    world, _, heard = sense([Sensor([near, far]), Kill(Line((50, -9), (50, 9)))], (0, 0), (6e3, 0))
    world.step()
    assert {event.target for event in heard} == {near, None}


class Shell(StandardParticle):
    damage = Field(5)
    aim = Field((1.0, 2.0))
    armed = Field(True)
    tint = Field(Color(1, 2, 3, 4))
    point = Field(2.5)


def test_events_carry_the_particles_fields(engine):
    heard, wall = [], Rect(10, -50, 10, 100)
    world = World(engine=engine)
    shells = Emitter(Shell, lifetime=3, color="red", size=7, behaviors=[Bounce([wall], 0.5)])
    world.add(shells).on_contact = heard.append
    shells.emit(2, at=[(0, 0), (0, 9)], vx=900, vy=0, damage=[3, 4])
    world.step()
    (events,) = heard
    assert events.damage.tolist() == [3, 4]
    assert events.velocity.tolist() == [[-450, 0]] * 2
    assert events.target.tolist() == [wall, wall]
    assert events.particles.point.tolist() == [2.5, 2.5]
    event = events[-1]
    assert (event.id, event.damage, event.aim, event.armed) == (1, 4, (1, 2), True)
    assert (event.color, event.tint) == ((255, 0, 0, 255), (1, 2, 3, 4))
    assert (event.size, event.lifetime, event.particles.point) == (7, 3, 2.5)
    assert event.age == pytest.approx(1 / 60)
    with pytest.raises(AttributeError, match="damage"):
        _ = event.damag


def test_deaths_on_either_side_of_a_change_of_fields_are_all_heard():
    class Marked(Sensor):
        mark = Field(7, shared=True)

    heard = []
    world, motes = launch([], [(0, 0)] * 2, on_death=heard.extend)
    motes.kill([0])
    motes.behaviors.append(Marked(Rect()))
    motes.kill([0])
    world.step()
    assert [event.id for event in heard] == [0, 1]
    assert heard[1].mark == 7
