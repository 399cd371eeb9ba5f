import numpy as np
import pytest
from behaviors.running import positions, run, scatter, start, velocities
from pytest import approx

from motes import Behavior, Field, Param, Range, TraceError, Vec2
from motes.engines import _numpy_nodes


class Census(Behavior):
    radius = Param(30)
    limit = Param(8, type=int)
    reach = Field(0.0, shared=True)
    count = Field(0, shared=True)
    checksum = Field(0, shared=True)
    dx = Field(0.0, shared=True)
    dy = Field(0.0, shared=True)
    spread = Field(0.0, shared=True)

    def update(self, p, dt):
        def measure(other):
            offset = other.position - p.previous_position
            return (other.id + 1) * (other.id + 1), offset, offset.length()

        near = p.neighbors(self.radius, self.limit)
        p.reach, p.count = self.radius, near.count
        p.checksum, (p.dx, p.dy), p.spread = near.sum(measure)


def census(points, radius=30, limit=8, **options):
    return run(Census(radius, limit), points=points, seconds=1 / 60, **options).particles


def check_against_brute_force(points, radius, limit, **options):
    found = census(points, radius, limit, **options)
    distances = abs(points[:, None] - points)
    np.fill_diagonal(distances, np.inf)
    near = distances <= found.reach[:, None]
    assert found.count.tolist() == np.minimum(near.sum(1), limit).tolist()
    room = near.sum(1) <= limit
    assert (
        found.checksum[room].tolist() == (near @ np.arange(1, len(points) + 1) ** 2)[room].tolist()
    )
    nearest = np.sort(np.where(near, distances, np.inf))[:, :limit]
    assert found.spread == approx(np.nan_to_num(nearest, posinf=0).sum(1), rel=1e-3)


LAYOUTS = {
    "even": scatter(700, 500),
    "outliers": np.append(scatter(300, 300), [1e9, 1e9 + 64j, -1e30, 1e30j]),
    "clump": np.append(scatter(400, 2) + 50 + 50j, scatter(100, 200, seed=1)),
    "one spot": np.full(200, 7 + 7j),
    "line": scatter(300, 3000).real - 1500 + 0j,
    "lattice": (np.arange(20)[:, None] * 30 + np.arange(20) * 30j).ravel(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("limit", [1, 8, 70])
def test_the_nearest_as_by_brute_force(layout, limit):
    check_against_brute_force(LAYOUTS[layout], 30, limit)


def test_every_small_population():
    world, emitter = start(Census(1000, 70), points=[])
    world.step()
    for count in range(1, 71):
        emitter.emit(1, at=(count * 7 % 11, count * 5 % 13))
        world.step()
        squares = np.arange(1, count + 1) ** 2
        assert emitter.particles.checksum.tolist() == (squares.sum() - squares).tolist()


def test_each_particle_may_have_its_own_radius(engine):
    check_against_brute_force(scatter(40, 100), Range(-10, 60), 4, engine=engine)


def test_engines_agree_on_ties():
    points = np.round(scatter(40, 4))
    native, numpy, python = (
        census(points, limit=5, engine=e).checksum.tolist() for e in ("native", "numpy", "python")
    )
    assert native == numpy == python


@pytest.mark.parametrize("jitter", [0, 1])
def test_no_direction_is_favoured_at_the_limit(jitter):
    lattice = (np.arange(64)[:, None] + np.arange(64) * 1j).ravel()
    found = census(lattice + scatter(len(lattice), jitter), limit=2)
    assert abs(found.dx.mean()) < 0.03
    assert abs(found.dy.mean()) < 0.03


@pytest.mark.parametrize("side", [0, 1e-3, 3000])
def test_work_per_particle_does_not_grow_with_the_crowd(side, monkeypatch):
    evaluate, reads = _numpy_nodes.evaluate, []

    def counting(node, values, rows, size):
        reads.append(size * (node.op == "read"))
        return evaluate(node, values, rows, size)

    monkeypatch.setattr(_numpy_nodes, "evaluate", counting)
    census(np.append(scatter(8000, side), 1e6), radius=1e7, engine="numpy")
    assert 10 < sum(reads) / 8000 < 500


class Looping(Behavior):
    first = Field(-1, shared=True)
    ahead = Field(0, shared=True)
    sizes = Field(0.0, shared=True)

    def update(self, p, dt):
        total = Vec2()
        for other in p.neighbors(40, 4):
            total += other.velocity
            p.sizes += other.size
            if other.x > p.previous_position.x:
                p.ahead += 1
        for other in p.neighbors(40, 4):
            p.first = other.id
            break
        if p.neighbors(40, 4):
            p.velocity = total


def test_a_for_loop_sees_the_start_of_the_step_nearest_first(engine):
    options = {"points": [0, 30, 10, 500], "velocity": [6000, 2j, 3j, 4], "size": 5}
    emitter = run(Looping(), seconds=1 / 60, engine=engine, **options)
    assert velocities(emitter).tolist() == [5j, 6000 + 3j, 6000 + 2j, 4]
    assert emitter.particles.first.tolist() == [2, 2, 0, -1]
    assert emitter.particles.ahead.tolist() == [2, 0, 1, 0]
    assert emitter.particles.sizes.tolist() == [10, 10, 10, 0]


class Nested(Behavior):
    pairs = Field(0, shared=True)

    def update(self, p, dt):
        def others_nearer_than(other):
            return p.neighbors(other.position.distance(p.position) - 0.1, 4).count

        p.pairs = p.neighbors(25, 4).sum(lambda o: others_nearer_than(o) + p.neighbors(15, 2).count)
        p.pairs += 100 * p.neighbors(15, 2).sum(lambda other: 1 if other.x > p.x else 0)


def test_searches_nest_and_terms_may_branch(engine):
    emitter = run(Nested(), points=[0, 10, 22, 90], seconds=1 / 60, engine=engine)
    assert emitter.particles.pairs.tolist() == [103, 105, 3, 0]


class KeepClear(Behavior):
    def spawn(self, p):
        p.kill(p.neighbors(10, 1).count > 0)


def test_newborns_see_the_living(engine):
    world, emitter = start(KeepClear(), points=np.arange(20) * 100, engine=engine)
    emitter.emit(3, at=[(5, 0), (50, 0), (1900, 0)])
    world.step()
    assert positions(emitter)[20:].tolist() == [50]


def test_survivors_of_deaths_still_skip_themselves():
    world, emitter = start(Census(1000, 70), points=[], rate=600, lifetime=Range(0, 0.1))
    for _ in range(30):
        before = emitter.particles.id.copy()
        world.step()
    live = emitter.particles
    assert set(live.count[np.isin(live.id, before)]) == {len(before) - 1}
    assert set(live.count[~np.isin(live.id, before)]) == {len(before)}


@pytest.mark.parametrize(
    ("use", "error", "message"),
    [
        (lambda p: p.neighbors(10, p.id), TraceError, "type=int"),
        (lambda p: p.neighbors(10, 5000), TraceError, "from 1 to 256"),
        (lambda p: p.neighbors((1, 2), 4), TraceError, "radius"),
        (lambda p: len(p.neighbors(10, 4)), TypeError, r"\.count"),
        (lambda p: p.neighbors(10, 4).sum(lambda other: None), TraceError, "adds numbers"),
        (lambda p: [o.aeg for o in p.neighbors(10, 4)], AttributeError, "no field 'aeg'.*age"),
        (lambda p: [setattr(o, "vx", 0) for o in p.neighbors(10, 4)], TraceError, "only p"),
    ],
)
def test_mistakes_are_named(use, error, message):
    class Mistaken(Behavior):
        def update(self, p, dt):
            use(p)

    with pytest.raises(error, match=message):
        start(Mistaken())
