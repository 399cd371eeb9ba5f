"""`p.nearest`, and `Seek` with targets or a rate of turn."""

from types import SimpleNamespace

import numpy as np
import pytest
from collisions.scenes import launch, points, velocities

from motes import (
    Behavior,
    Circle,
    Effect,
    Emitter,
    Field,
    Kill,
    Param,
    Seek,
    Targets,
    TraceError,
    World,
)


def thing(x, y):
    return SimpleNamespace(position=(x, y), radius=5)


class Look(Behavior):
    foes = Param(type=Targets)
    found = Field(False, shared=True)
    place = Field((0.0, 0.0), shared=True)
    distance = Field(0.0, shared=True)
    index = Field(0, shared=True)

    def update(self, p, dt):
        p.found, place, p.distance, p.index = p.nearest(self.foes)
        p.place = p.to_world(place)


def test_nearest_agrees_with_brute_force():
    random = np.random.default_rng(1)
    places, starts, things = random.uniform(0, 500, (40, 2)), random.uniform(0, 500, (99, 2)), []
    world, motes = launch([Look(things)], starts)
    world.step()
    assert not motes.particles.found.any()
    assert set(motes.particles.index) == {-1}
    things += [thing(*place) for place in places]
    world.step()
    distances = np.linalg.norm(starts[:, None] - places, axis=2)
    assert motes.particles.found.all()
    assert motes.particles.index.tolist() == distances.argmin(axis=1).tolist()
    assert motes.particles.distance == pytest.approx(distances.min(axis=1), abs=1e-3)
    assert motes.particles.place == pytest.approx(places[distances.argmin(axis=1)], abs=1e-3)


def test_a_shot_is_aimed_at_where_the_target_is_as_it_is_fired(engine):
    foe = thing(0, 0)
    foes = Targets([foe])

    class Aimed(Behavior):
        def spawn(self, p):
            if near := p.nearest(foes):
                p.velocity = near.position - p.position

    world = World(engine=engine)
    shots = world.add(Emitter(behaviors=[Aimed()]))
    for place in [(10, 20), (30, 40)]:
        foe.position = place
        shots.emit(1)
    assert velocities(shots).tolist() == [[10, 20], [30, 40]]


def test_nearest_says_how_to_pass_a_list():
    class Lost(Behavior):
        def update(self, p, dt):
            p.nearest([])

    with pytest.raises(TraceError, match=r"Targets\(enemies\)"):
        launch([Lost()], (0, 0))


def test_seek_pulls_toward_the_nearest_and_not_at_all_without_one():
    things = [thing(-100, 0), thing(100, 0)]
    world, motes = launch([Seek(things, 60)], [(-10, 0), (100, 30)])
    world.step()
    things.clear()
    world.step()
    assert velocities(motes) == pytest.approx(np.array([(-1, 0), (0, -1)]))


@pytest.mark.parametrize("step", [1 / 20, 1 / 120])
def test_a_turn_at_the_limit_is_a_circle_at_a_steady_speed(step):
    world, motes = launch([Seek((-1e6, 1e3), turn_rate=90)], (0, 0), (100, 0), step=step)
    world.step(round(1 / step))
    radius = 100 / (np.pi / 2)
    assert velocities(motes)[0] == pytest.approx((0, 100), abs=0.01)
    assert points(motes)[0] == pytest.approx((radius, radius), abs=0.05)


@pytest.mark.parametrize("y_up", [False, True])
def test_a_missile_of_a_scaled_and_mirrored_effect_gets_there(y_up):
    foes, heard = Targets([Circle((300, -200), 4)]), []
    behaviors = [Seek(foes, turn_rate=360), Kill(foes)]
    missile = Emitter(burst=5, speed=200, lifetime=9, behaviors=behaviors, on_contact=heard.extend)
    world = World(seed=1, y_up=y_up, engine="numpy")
    world.play(Effect(missile), at=(20, 30), scale=2, flip_x=True)
    world.step(100)
    assert [event.target for event in heard] == [foes[0]] * 5


def test_seek_follows_a_single_object():
    player = thing(0, 0)
    world, motes = launch([Seek(player, 60)], (0, 0))
    player.position = 0, 100
    world.step()
    assert velocities(motes)[0] == pytest.approx((0, 1))


def test_a_subclass_keeps_its_own_turn_rate_and_its_arguments_places():
    class Mine(Seek):
        boost = Param(1)
        turn_rate = Param(2)

    mine = Mine((100, 0), 60, False, 3, 4)
    assert (mine.boost, mine.turn_rate) == (3, 4)
    world, motes = launch([mine], (0, 0))
    world.step()
    assert velocities(motes)[0] == pytest.approx((1, 0))
    with pytest.raises(TypeError, match="at most 3"):
        Seek((0, 0), 1, False, 90)
