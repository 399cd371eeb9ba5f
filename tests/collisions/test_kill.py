import numpy as np
import pytest
from collisions.scenes import FLOORS, SOLIDS, launch, points
from pytest import approx

from motes import Bounce, Circle, Emitter, Kill, Line, Rect, SubEmitter, World


@pytest.mark.parametrize("floor", FLOORS.values(), ids=FLOORS)
def test_a_drop_splashes_where_it_meets_the_floor(floor, engine):
    splash = Emitter(lifetime=5)
    behaviors = [Kill(floor()), SubEmitter(splash, on="death")]
    world, drops = launch(behaviors, (0, 90), (600, 1200), step=1 / 30, engine=engine)
    world.step()
    assert len(drops) == 0
    assert points(splash) == approx(np.array([(5, 100)]), abs=1e-4)


@pytest.mark.parametrize("floor", FLOORS.values(), ids=FLOORS)
def test_one_born_on_the_surface_may_leave_it(floor):
    world, emitter = launch([Kill(floor())], [(5, 100)] * 2, [(0, -99), (0, 99)], gravity=(0, 9))
    world.step()
    assert emitter.particles.id.tolist() == [0]


def test_inside_kills_on_leaving_and_reports_both_contact_and_death():
    contacts, deaths = [], []
    world, emitter = launch(
        [Kill(Circle((0, 0), 10), inside=True)],
        [(0, 0)] * 2,
        [(60, 0), (720, 960)],
        on_contact=contacts.append,
        on_death=deaths.append,
    )
    world.step()
    assert emitter.particles.id.tolist() == [0]
    for (events,) in (contacts, deaths):
        assert events.id.tolist() == [1]
        assert events.point[0] == approx((6, 8), abs=1e-4)
        assert events.normal[0] == approx((-0.6, -0.8))
        assert events.speed[0] == approx(1200)


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize("inside", [False, True])
def test_those_on_the_wrong_side_die_where_they_are(name, inside):
    shape, deaths = SOLIDS[name](), []
    at = np.random.default_rng(1).uniform(-20, 120, (200, 2)).astype(np.float32)
    world, _ = launch([Kill(shape, inside)], at, on_death=deaths.append)
    world.step()
    doomed = [shape.contains(point) != inside for point in at]
    assert deaths[0].point.tolist() == at[doomed].tolist()


@pytest.mark.parametrize("order", [1, -1])
def test_the_earlier_surface_wins_whatever_the_order(order):
    def survivors(wall, trap):
        behaviors = [Bounce(Line((wall, -9), (wall, 9))), Kill(Line((trap, -9), (trap, 9)))]
        world, emitter = launch(behaviors[::order], (0, 0), (6000, 0))
        world.step()
        return len(emitter)

    assert survivors(wall=30, trap=50) == 1  # shielded by the wall
    assert survivors(wall=30, trap=20) == 0  # though it would end up short of the trap
    assert survivors(wall=30, trap=-20) == 0  # met on the way back


def test_a_moving_line_kills_what_it_passes():
    blade = Line((0, -9), (0, 9))
    world, emitter = launch([Kill(blade)], [(10, 0), (20, 30), (90, 0)])
    blade.a, blade.b = (50, -9), (50, 9)
    world.step()
    assert emitter.particles.id.tolist() == [1, 2]


def test_killing_by_index_reaches_on_death(engine):
    deaths = []
    at = [(x, 0) for x in range(0, 50, 10)]
    world, emitter = launch([], at, engine=engine, size=2, on_death=deaths.append)
    emitter.kill(emitter.hits(Rect(5, -5, 20, 10)))
    assert emitter.particles.id.tolist() == [0, 3, 4]
    with pytest.raises(IndexError, match="there are 3 particles"):
        emitter.kill([0, 3])
    emitter.kill(emitter.particles.x > 35)
    world.step()
    assert [events.id.tolist() for events in deaths] == [[1, 2, 4]]


def test_rewinding_restores_a_moving_shape_too():
    world, paddle = World(seed=3, engine="numpy"), Rect(-50, 40, 100, 2)
    emitter = world.add(Emitter(rate=300, speed=200, gravity=(0, 500), behaviors=[Bounce(paddle)]))

    def play():
        for _ in range(10):
            paddle.y -= 3
            world.step()
        return points(emitter).tobytes()

    play()
    snapshot = world.snapshot()
    first = play()
    world.restore(snapshot)
    assert play() == first
