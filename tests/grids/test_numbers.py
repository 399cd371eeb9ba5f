"""Reading, depositing, diffusion and decay, against closed forms and plain Python."""

import math

import numpy as np
import pytest
from grids.scenes import Forage, foragers, scent, state_of, world_with

from motes import Behavior, Emitter, Field, Grid, Param, TraceError, World


def moments(grid):
    """The total, and the variance along x and y, in px^2."""
    numbers = grid.array.astype(float)
    variances = []
    for line in (numbers.sum(0), numbers.sum(1)):
        places = np.arange(len(line)) * grid.cell
        variances.append(np.cov(places, aweights=line.clip(0), ddof=0))
    return numbers.sum(), *variances


def test_at_reads_the_cell_that_holds_the_point():
    grid = Grid(4, 3, cell=10, position=(100, -20))
    grid.array = np.arange(12).reshape(3, 4) + 1
    points = (100, -20), (109.9, -10.1), (110, -20), (139, 9), (140, 0), (99.9, 0), (120, 10)
    assert [grid.at(point) for point in points] == [1, 1, 2, 12, 0, 0, 0]
    assert grid.at((math.nan, 0)) == grid.at((math.inf, 0)) == grid.at((1e300, 0)) == 0
    smooth = [grid.at(point, smooth=True) for point in ((110, -15), (110, -10), (101, -19))]
    assert smooth == pytest.approx([1.5, 3.5, 1])
    grid.edges = "wrap"
    assert [grid.at(point) for point in ((140, -20), (99, -21), (100 - 400, 280))] == [1, 12, 1]
    assert grid.at((100, -15), smooth=True) == pytest.approx(2.5)


class Probe(Behavior):
    field = Param(type=Grid)
    seen = Field(0.0, shared=True)
    blended = Field(0.0, shared=True)

    def update(self, p, dt):
        p.deposit(self.field, p.size)
        p.seen, p.blended = self.field.at(p.position), self.field.at(p.position, smooth=True)


@pytest.mark.parametrize("edges", ["closed", "wrap"])
def test_behaviours_read_the_start_of_the_step_and_add_in_order(engine, edges):
    random, world = np.random.default_rng(1), World(engine=engine)
    grid = world.add(Grid(5, 3, cell=4, position=(-2, 6), edges=edges))
    grid.array = expected = random.random((3, 5), np.float32)
    count = 40 if engine == "python" else 1500
    x, y = random.integers(-40, 100, (2, count)) / 4 + 0.125
    sizes = (10 ** random.uniform(-3, 3, count)).astype(np.float32)
    probes = [world.add(Emitter(lifetime=None, behaviors=[Probe(grid)])) for _ in range(2)]
    for probe, part in zip(probes, (np.s_[: count // 2], np.s_[count // 2 :]), strict=True):
        probe.emit(count // 2, x=x[part], y=y[part], size=sizes[part])
    probes[0].behaviors = probes[0].behaviors  # whichever kernel runs first
    points = list(zip(x.tolist(), y.tolist(), strict=True))
    seen, blended = ([grid.at(at, smooth=smooth) for at in points] for smooth in (False, True))
    world.step()
    for (across, down), size in zip(points, sizes, strict=True):
        column, row = math.floor((across + 2) / 4), math.floor((down - 6) / 4)
        if edges == "wrap" or (0 <= column < 5 and 0 <= row < 3):
            expected[row % 3, column % 5] += size
    assert np.array_equal(grid.array, expected)
    assert [n for probe in probes for n in probe.particles.seen.tolist()] == seen
    assert np.concatenate([p.particles.blended for p in probes]) == pytest.approx(blended, abs=1e-5)


def test_all_engines_give_the_same_bits():
    def run(engine):
        world, _ = world_with(engine, edges="wrap")
        world.step(8)
        return state_of(world)

    assert run("native") == run("numpy") == run("python")


def test_the_interpreter_deposits_as_compiled_code_does(monkeypatch):
    from motes.engines import _compiled
    from motes.lowlevel import StagedCode

    def run():
        world, _ = world_with("native")
        world.step(8)
        return state_of(world)

    compiled = run()
    monkeypatch.setattr(_compiled, "may_put_off", lambda: True)
    monkeypatch.setattr(_compiled, "staged_code", StagedCode)
    monkeypatch.setattr(_compiled, "_WORTH_COMPILING", math.inf)
    assert run() == compiled


@pytest.mark.parametrize("step", [1 / 240, 1 / 60, 1 / 2])
@pytest.mark.parametrize("diffusion", [3, 100, 700])
def test_a_spot_spreads_and_fades_as_the_equation_says(step, diffusion):
    world = World(step=step)
    grid = world.add(Grid(131, 125, cell=2, diffusion=diffusion, decay=1.5))
    grid.array[62, 65] = 1000
    world.step(round(0.5 / step))
    total, *variances = moments(grid)
    assert total == pytest.approx(1000 * math.exp(-0.75), rel=1e-4)
    assert variances == pytest.approx([diffusion] * 2, rel=1e-3)
    assert grid.array.min() >= 0
    if diffusion > 3:
        bell = np.exp(-(((np.arange(131) - 65) * 2.0) ** 2) / (2 * diffusion))
        assert abs(grid.array.sum(0) / total - bell / bell.sum()).max() < 0.06 / bell.sum()


@pytest.mark.parametrize("edges", ["closed", "wrap"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (53, 37), (300, 9)])
def test_any_rate_keeps_the_total_and_ends_level(edges, shape):
    def spread(engine, diffusion, threads=1):
        world = World(engine=engine, threads=threads)
        grid = world.add(Grid(*shape, diffusion=diffusion, edges=edges))
        grid.array = np.random.default_rng(1).random(shape[::-1]) ** 8
        total = grid.array.sum()
        world.step(2)
        assert grid.array.sum() == pytest.approx(total, rel=1e-4)
        return grid.array

    for diffusion in (15, 4000, 3e38):
        numbers = spread("native", diffusion, threads=3)
        assert np.array_equal(numbers, spread("numpy", diffusion))
    assert np.ptp(numbers) < 1e-3 * numbers.mean()


def test_only_wrapped_edges_let_anything_through():
    world = World()
    grids = [world.add(Grid(40, 40, diffusion=10, edges=edges)) for edges in ("closed", "wrap")]
    for grid in grids:
        grid.array[0, 0] = 1
    world.step(5)
    assert grids[0].array[-1, -1] == 0
    assert grids[1].array[-1, -1] == pytest.approx(grids[1].array[1, 1]) and grids[1].at((1, 1))


def test_nan_and_infinity_stay_out():
    class Spill(Behavior):
        def update(self, p, dt):
            for amount, at in [(0 / p.vx, p.position), (1 / p.vx, (1, 1)), (1, (0 / p.vx, 1))]:
                p.deposit(grid, amount, at=at)
            p.deposit(grid, 1, at=(1 / p.vx, 3e38))

    world = World()
    grid = world.add(Grid(40, 40, edges="wrap"))
    world.add(Emitter(burst=3, speed=0, behaviors=[Spill()]))
    world.step()
    assert not grid.array.any()
    grid.diffusion, grid.array = 500, 1
    grid.array[3, 3], grid.array[30, 9] = math.nan, math.inf
    world.step(3)
    assert np.isfinite(grid.array).all() and grid.array.mean() > 0.5


def test_births_and_kills_between_steps_deposit_at_once(engine):
    class Mark(Behavior):
        charge = Field(0.0, shared=True)

        def spawn(self, p):
            if p.charge > 0:  # a path that only `emit` with a value takes
                p.deposit(births, p.charge + deaths.at((0, 0)))

        def on_death(self, p):
            p.deposit(deaths, 1)

    world = World(engine=engine)
    births, deaths = world.add(Grid(2, 2)), world.add(Grid(2, 2))
    marks = world.add(Emitter(speed=0, behaviors=[Mark()]))
    marks.emit(2)
    marks.kill([True, True])
    marks.emit(3, at=(1, 0), charge=5)
    assert (births.array.tolist(), deaths.array.tolist()) == ([[0, 21], [0, 0]], [[2, 0], [0, 0]])


def test_another_size_or_rate_needs_no_other_code():
    worlds = [world_with("numpy")[0], World(engine="numpy")]
    worlds[1].add(foragers(Forage(scent(columns=9, cell=3, edges="wrap", diffusion=0))))
    assert worlds[0].emitters[0].graph() == worlds[1].emitters[0].graph()


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"columns": 0}, "columns must be at least 1"),
        ({"columns": 8192, "rows": 8192}, "at most 16,777,216 cells"),
        ({"cell": 0}, "cell must be at least"),
        ({"diffusion": -1}, "diffusion must be at least 0"),
        ({"edges": "warp"}, "wrap"),
        ({"levels": (1, 1)}, "two different numbers"),
    ],
)
def test_bad_parameters_are_refused_and_change_nothing(params, message):
    with pytest.raises(ValueError, match=message):
        scent(**params)
    grid = scent(rows=8192)
    grid.array[1, 1] = 1
    with pytest.raises(ValueError, match=message):
        setattr(grid, *next(iter(params.items())))
    assert grid.array.shape == (8192, 40) and grid.at((1, 1)) == 1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda p, grid: p.deposit(1, grid), "takes a Grid and then an amount"),
        (lambda p, grid: p.deposit(grid, p.position), "amount of p.deposit is a number"),
        (lambda p, grid: grid.at(p.x), "grid.at takes a point"),
        (lambda p, grid: grid.array, "reads a grid with grid.at"),
        (lambda p, grid: grid.color, "color cannot be read"),
    ],
)
def test_mistakes_in_a_behaviour_say_what_to_do(mistake, message):
    class Mistaken(Behavior):
        field = Param(type=Grid)

        def update(self, p, dt):
            mistake(p, self.field)

    with pytest.raises(TraceError, match=message):
        World().add(Emitter(behaviors=[Mistaken(Grid(2, 2))]))
