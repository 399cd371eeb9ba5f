"""Grids come and go with worlds, emitters and effects, and are kept with them."""

import copy
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from grids.scenes import Forage, foragers, scent, state_of, world_with

from motes import Behavior, Effect, Emitter, Grid, Param, World

GAME = SimpleNamespace(trail=None)
TRAIL = None


class ByGlobal(Behavior):
    def update(self, p, dt):
        forage(p, TRAIL)


class ByObject(Behavior):
    game = Param(type=object)

    def update(self, p, dt):
        forage(p, self.game.trail)


class ByParam(Behavior):
    trail = Param(type=Grid)

    def update(self, p, dt):
        forage(p, self.trail)


def forage(p, grid):
    p.vx += grid.at(p.position) * grid.cell
    p.deposit(grid, 1)


def reaching(way, grid):
    global TRAIL
    TRAIL = GAME.trail = grid

    class ByClosure(Behavior):
        def update(self, p, dt):
            forage(p, grid)

    makers = {"global": ByGlobal, "closure": ByClosure, "object": lambda: ByObject(GAME)}
    return ByParam(grid) if way == "param" else makers[way]()


@pytest.mark.parametrize("way", ["global", "closure", "object"])
def test_every_way_of_reaching_a_grid_does_the_same(engine, way):
    def run(way, engine):
        world, grid = World(seed=1, engine=engine), scent()
        world.add(foragers(reaching(way, grid), burst=3))
        world.step(3)
        grid.columns, grid.cell, grid.decay = 13, 2, 9
        world.step(3)
        assert world.grids == (grid,) and grid.array.shape == (32, 13) and grid.array.any()
        return state_of(world)

    assert run(way, engine) == run("param", "numpy")


def test_a_global_may_come_to_name_another_grid(engine):
    global TRAIL
    world = World(engine=engine)
    first = TRAIL = world.add(Grid(1, 1, cell=100))
    world.add(Emitter(burst=2, speed=0, position=(1, 1), behaviors=[ByGlobal()]))
    world.step()
    second = TRAIL = world.add(Grid(1, 1, cell=100))
    world.step(2)
    assert (first.at((0, 0)), second.at((0, 0))) == (2, 4)


def test_a_grid_that_was_brought_along_goes_with_its_last_user():
    world, grid = World(), scent()
    users = [world.add(foragers(Forage(grid))) for _ in range(2)]
    with pytest.raises(ValueError, match="in another world"):
        World().add(foragers(Forage(grid)))
    world.remove(users[0])
    assert world.grids == (grid,)
    users[1].behaviors = []
    assert world.grids == ()
    world.add(grid)
    world.remove(world.add(foragers(Forage(grid))))
    assert world.grids == (grid,)


def test_a_removed_grid_stands_still():
    world, grid = world_with()
    world.step(2)
    world.remove(grid)
    before = grid.array.copy()
    world.emitters[0].speed = 3
    world.restore(world.snapshot())
    world.step(2)
    assert world.grids == () and np.array_equal(grid.array, before)
    with pytest.raises(ValueError, match="does not hold"):
        world.remove(grid)


def test_a_snapshot_has_numbers_parameters_and_members():
    world, grid = world_with()
    view = grid.array
    world.step(3)
    snapshot = world.snapshot()
    world.step(4)
    expected = state_of(world)
    late = world.add(Grid(2, 2))
    grid.decay = 0
    world.remove(grid)
    for _ in range(2):
        world.restore(snapshot)
        world.step(4)
        assert state_of(world) == expected and grid.array is view
        grid.position = 5, 5
    World().add(late)


@pytest.mark.parametrize("way", ["param", "global"])
def test_a_saved_game_goes_on_with_grids_of_its_own(engine, way):
    world = World(seed=1, engine="numpy")
    world.add(Grid(2, 2, decay=1, name="unused")).array = 5
    grid = world.add(scent(name="trail", color="red"))
    world.add(foragers(reaching(way, grid), burst=3))
    world.step(3)
    twins = [World.from_bytes(world.to_bytes(), [ByParam, ByGlobal], engine=engine)]
    twins += [pickle.loads(pickle.dumps(world)), copy.deepcopy(twins[0])]
    for each in (world, *twins):
        each.step(3)
    for twin in twins:
        assert state_of(twin) == state_of(world)
        assert twin["trail"] is not grid and repr(twin["trail"]) == repr(grid)


def test_copies_of_an_effect_share_the_worlds_grid_and_have_their_own_of_others():
    world = World(seed=1)
    shared, own = world.add(scent()), scent()
    own.array[0, 0] = 7
    effect = Effect(foragers(Forage(shared)), foragers(Forage(own)), foragers(Forage(own)))
    world.play(effect), world.play(effect, at=(100, 50))
    first, second = world.grids[1:]
    assert (first.at((0, 0)), second.at((100, 50))) == (7, 7)
    world.step(3)
    assert shared.array.any() and own.array.sum() == 7
    assert first.at((14, 9)) > 0 and second.at((114, 59)) > 0
    world.clear()
    assert world.grids == (shared,)
    other = World()
    other.play(effect)
    assert shared not in other.grids


def test_an_effects_own_grid_is_scaled_and_mirrored_with_it():
    world, still = World(), {"burst": 1, "rate": 0, "speed": 0, "position": (5.5, 2.5)}
    shared, own = world.add(Grid(200, 200)), Grid(8, 8, decay=1)
    effect = Effect(*(Emitter(**still, behaviors=[ByParam(grid)]) for grid in (shared, own)))
    playback = world.play(effect, at=(100, 100), scale=2, flip_x=True, time_scale=3)
    world.step()
    own = world.grids[1]
    assert shared.array[105, 89] == 1
    assert own.at((89, 105)) == own.array[2, 5] == pytest.approx(np.exp(-3 / 60))
    playback.flip_x = False
    assert own.at((111, 105)) > 0


def test_seeking_replays_an_effects_own_grid_and_spares_the_worlds():
    world = World(seed=1)
    shared, own = world.add(scent(diffusion=0, decay=0)), scent()
    own.array = 0.25
    playback = world.play(Effect(foragers(Forage(own)), foragers(Forage(shared))))
    world.step(6)
    expected = world.grids[1].array.copy()
    world.step(3)
    before = shared.array.copy()
    playback.seek(0.1)
    assert np.array_equal(world.grids[1].array, expected)
    assert np.array_equal(shared.array, before)


def test_a_prewarm_runs_the_grids_that_nothing_else_uses():
    stepped, _ = world_with()
    stepped.step(6)
    warmed = World(seed=3)
    warmed.add(foragers(Forage(warmed.add(scent())), prewarm=0.1))
    assert state_of(warmed) == state_of(stepped)


def test_a_copy_of_a_grid_has_numbers_of_its_own():
    _, grid = world_with()
    grid.array = 2
    for twin in (copy.copy(grid), copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))):
        World().add(twin).array[0, 0] += 1
        assert (twin.at((0, 0)), twin.at((1, 0)), grid.at((0, 0))) == (3, 2, 2)


def test_the_deposits_of_an_interrupted_step_do_not_outlive_it(monkeypatch):
    def interrupt(*arguments):
        monkeypatch.undo()
        raise KeyboardInterrupt

    (world, _), (steady, _) = world_with(), world_with()
    world.step(3)
    snapshot = world.snapshot()
    monkeypatch.setattr("motes.simulation._nursery.Nursery.give_timed", interrupt)
    with pytest.raises(KeyboardInterrupt):
        world.step()
    world.restore(snapshot)
    world.step(2), steady.step(5)
    assert state_of(world) == state_of(steady)
