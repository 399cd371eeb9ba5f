import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from behaviors.running import positions, scatter, velocities
from pytest import approx

import motes
from motes import Bounce, Collide, Effect, Emitter, Fluid, Rect, World
from motes.spatial import _code

FROZEN = Path(__file__).parents[1] / "formats" / "frozen" / "crowds.toml"


def discs(
    points, velocity=0, size=6, *, box=(-1e5, -1e5, 2e5, 2e5), gravity=0, floor=0, world=None, **own
):
    """All have one form, so that it is compiled once."""
    world = world or World(seed=1)
    walls = Bounce(Rect(*box), inside=True, radius=3, restitution=0, friction=floor)
    behaviors = [Collide(**own), walls]
    emitter = world.add(Emitter(lifetime=None, gravity=(0, gravity), behaviors=behaviors))
    points, velocity = np.broadcast_arrays(np.array(points, complex), np.array(velocity, complex))
    x, y, vx, vy = points.real, points.imag, velocity.real, velocity.imag
    emitter.emit(len(points), x=x, y=y, vx=vx, vy=vy, size=size)
    return world, emitter


def nearest(emitter):
    distances = abs(positions(emitter)[:, None] - positions(emitter))
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1)


@pytest.mark.parametrize("step", [1 / 30, 1 / 60, 1 / 144])
@pytest.mark.parametrize(
    ("restitution", "after"), [(1, [60, 160]), (0.5, [70, 120]), (0, [80, 80])]
)
def test_a_head_on_hit_follows_the_masses_and_the_restitution(restitution, after, step):
    world, pair = discs(
        [0, 50.3], [100, 0], [20, 10], restitution=restitution, world=World(step=step)
    )
    world.step(round(1 / step))
    assert velocities(pair) == approx(after, abs=1)


def test_a_glancing_hit_of_equals_parts_them_at_a_right_angle():
    world, pair = discs([0, 50 + 6j], [100, 0], 10, restitution=1, friction=0)
    world.step(60)
    assert velocities(pair) == approx([36 - 48j, 64 + 48j], abs=1.5)


def test_a_crash_in_free_space_keeps_its_momentum():
    grid = (np.arange(8)[:, None] * 9 + np.arange(8) * 9j).ravel()
    sizes = np.random.default_rng(1).uniform(4, 8, 128)
    world, both = discs([*grid, *grid + 90 + 4j], [200] * 64 + [0] * 64, sizes)
    before = velocities(both) @ sizes**2
    world.step(90)
    assert velocities(both)[64:].real.mean() > 50
    assert velocities(both) @ sizes**2 == approx(before, rel=0.01)


@pytest.mark.parametrize("packed", [False, True])
def test_a_deep_pile_comes_to_rest_without_sinking_into_itself(packed):
    index = np.arange(500)
    block = 4 + index % 9 * 6.6 + 1j * (5 + index // 9 * 6.6) + scatter(500, 0.2)
    rain = scatter(500, 1).real * 58 + 3 + 1j * (scatter(500, 714).imag + 3)
    world, pile = discs(block if packed else rain, box=(0, 0, 64, 720), gravity=900)
    world.step(300)
    assert len(pile.particles.x) == 500
    assert np.percentile(nearest(pile), 2) > 0.9 * 6
    assert abs(velocities(pile)).mean() < 5
    assert (720 - pile.particles.y.mean()) * 2 == approx(500 * 31.2 / 64, rel=0.1)


def test_friction_makes_a_heap_stand():
    heights = []
    for friction in (0, 1):
        world, sand = discs(
            [0], box=(-150, -300, 300, 300), gravity=900, floor=friction, friction=friction
        )
        for offset in scatter(400, 12):
            sand.emit(1, at=(offset.real - 6, offset.imag - 150), size=5 + offset.real % 1 * 2)
            world.step()
        world.step(300)
        heights.append(-np.percentile(sand.particles.y, 2))
    assert heights[0] < 52 < 80 < heights[1]


def test_those_born_on_one_spot_spread_out_gently():
    world, crowd = discs([0] * 500)
    for _ in range(30):
        world.step(5)
        assert abs(velocities(crowd)).max() < 300
    assert nearest(crowd).min() > 0.95 * 6


def test_a_giant_rests_on_dust_and_odd_sizes_disturb_nothing():
    dust = scatter(300, 114) + 3 + 283j
    sizes = [60, 0, 1e-30, 6, *[6] * 300]
    world, pile = discs(
        [60 + 200j, 5, 9, 1e9, *dust], size=sizes, box=(0, 0, 120, 400), gravity=900
    )
    world.step(200)
    assert len(pile.particles.x) == 304
    assert pile.particles.y[0] < 345
    assert abs(positions(pile)[4:] - positions(pile)[0]).min() > 31
    assert pile.particles.y[1] == approx(397, abs=0.1)  # with no size, it falls through


@pytest.mark.parametrize("mutual", [False, True])
def test_naming_another_emitter_works_both_ways(mutual, engine):
    world, small = discs([16], size=10, restitution=1, world=World(engine=engine))
    _, large = discs([0], 100, 20, restitution=1, others=[small], world=world)
    if mutual:
        small.behaviors[0].others = [large]
    world.step(2)
    assert [*velocities(large), *velocities(small)] == approx([60, 160])


def test_subclasses_collide_as_equals():
    class Steel(Collide):
        pass

    world, small = discs([16], size=10, restitution=1, world=World(engine="numpy"))
    large = world.add(Emitter(lifetime=None, behaviors=[Steel(others=[small])]))
    large.emit(1, vx=100, size=20)
    world.step(2)
    assert [*velocities(large), *velocities(small)] == approx([60, 160])


@pytest.mark.parametrize("behavior", [Collide, Fluid])
def test_a_crowd_that_is_given_the_behaviour_later_spreads_out_gently(behavior):
    world = World(seed=1, engine="numpy")
    crowd, points = world.add(Emitter(lifetime=None)), scatter(30, 4)
    crowd.emit(30, x=points.real, y=points.imag, size=6)
    world.step(20)
    crowd.behaviors = [behavior()]
    world.step(3)
    assert 0 < abs(velocities(crowd)).max() < 100


def test_particles_without_it_push_but_are_not_pushed():
    world = World()
    pegs = world.add(Emitter(lifetime=None))
    pegs.emit(1, at=(50, 0), size=2)
    _, ball = discs([0], 100, 20, restitution=1, others=[pegs], world=world)
    world.step(60)
    assert [*velocities(ball), *velocities(pegs)] == approx([-100, 0])


def test_a_hit_is_a_contact():
    world, pair = discs([0, 50], [100, 0], 10)
    heard = []
    pair.on_contact = heard.extend
    world.step(60)
    assert [(round(hit.speed), *hit.normal) for hit in heard] == [(100, -1, 0), (100, 1, 0)]


def test_copies_of_an_effect_collide_within_themselves_and_with_the_worlds_emitters():
    world, ground = discs([0])
    effect = motes.load(FROZEN)
    effect["balls"].behaviors[0].others = [effect["sand"], ground]
    for copied in (effect.copy(), world.play(effect)):
        balls, sand, _ = copied.emitters
        assert balls.behaviors[0].others == (sand, ground)
        assert sand.behaviors[0].others == (balls,)
    lone = effect["sand"].copy()
    assert lone.behaviors[0].others == (effect["balls"],)
    sand = pickle.loads(pickle.dumps(motes.load(FROZEN)["sand"]))
    assert sand.behaviors[0].others[0].behaviors[0].others == (sand,)


def test_a_saved_effect_names_its_others(tmp_path):
    first = Emitter(behaviors=[Collide()])
    motes.save(Effect(first, Emitter(behaviors=[Collide(others=[first])])), tmp_path / "two.toml")
    first, second = motes.load(tmp_path / "two.toml").emitters
    assert second.behaviors[0].others == (first,)


def test_engines_snapshots_and_saved_games_give_the_same_bits():
    def state(world):
        return [positions(emitter).tolist() for emitter in world.emitters]

    ends = []
    for engine in ("native", "numpy"):
        world = World(seed=3, engine=engine)
        for emitter in motes.load(FROZEN).emitters:
            emitter.speed = 40
            world.add(emitter)
        world.step(3)
        snapshot, twins = (
            world.snapshot(),
            [World.from_bytes(world.to_bytes()), copy.deepcopy(world)],
        )
        world.step(3)
        ends.append(state(world))
        world.restore(snapshot)
        for each in (world, *twins):
            each.step(3)
            assert state(each) == ends[0]


def test_others_must_be_a_list():
    with pytest.raises(TypeError, match="others must be a list of Emitters"):
        Collide(others=Emitter())


def test_warming_up_leaves_no_index_to_compile(monkeypatch):
    _code.staged.cache_clear()
    world, _ = discs([0, 5])
    world.warm_up()
    monkeypatch.setattr(_code.StagedCode, "draft", None)
    world.step()
