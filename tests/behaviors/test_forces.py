import numpy as np
import pytest
from behaviors.running import STEPS, accelerations, positions, run, scatter, start, velocities
from pytest import approx

from motes import (
    AlignToVelocity,
    Attractor,
    Curve,
    Effect,
    Emitter,
    Flock,
    FlowField,
    MaxSpeed,
    Orbit,
    RadialForce,
    Range,
    Seek,
    SpeedOverLife,
    Stretch,
    Turbulence,
    Vortex,
    World,
)


def test_at_rest_on_every_centre_nothing_happens(engine):
    emitter = run(
        Attractor((0, 0), 500),
        Attractor((0, 0), 500, radius=0, falloff="inverse_square"),
        Vortex((0, 0), 500, radius=10, pull=5),
        RadialForce(100, 100, forward=100),
        Seek((0, 0), 100),
        MaxSpeed(0),
        Orbit(90),
        Stretch(),
        engine=engine,
    )
    assert positions(emitter).tolist() == velocities(emitter).tolist() == [0]


def test_engines_agree_to_the_bit_with_ranges_and_curves_everywhere():
    def state(engine):
        number = Curve(Range(20, 40), 80)
        behaviors = [
            RadialForce(number, number, number),
            Attractor((number, 5), number, number),
            Vortex((3, number), number, number, "inverse_square", True, number),
            Turbulence(number, number, number),
            FlowField(np.arange(24.0).reshape(3, 4, 2), number, (number * -1, -30), number),
            Flock(number, Range(0, 2), Curve(1, 0), Range(0, 2), limit=3, speed=number),
            Seek((number, number), number),
            Orbit(number),
            MaxSpeed(number),
            SpeedOverLife(Curve(2, -1)),
            AlignToVelocity(number),
            Stretch(Range(0, 0.1), limit=number),
        ]
        world = World(seed=3, engine=engine)
        settings = {"burst": 4, "rate": 60, "lifetime": 0.1, "speed": 40}
        emitters = [
            world.add(Emitter(behaviors=chosen, **settings))
            for chosen in (behaviors, [Orbit(number, number, Range(0, 360))])
        ]
        world.step(7)
        assert all(map(len, emitters))
        names = ("x", "y", "vx", "vy", "rotation")
        return [getattr(e.particles, name).tobytes() for e in emitters for name in names]

    assert state("native") == state("numpy") == state("python")


@pytest.mark.parametrize("step", STEPS)
def test_radial_acceleration_is_exact_about_the_place_of_birth(step):
    world, emitter = start(RadialForce(100), points=[13 + 4j], position=(10, 0), step=step)
    emitter.position = (500, 500)
    world.step(round(1 / step))
    assert positions(emitter) == approx([10 + (3 + 4j) * 11], abs=1e-2)


def test_a_local_radial_force_moves_with_the_emitter():
    world, emitter = start(RadialForce(100), points=[5], space="local")
    for k in range(60):
        emitter.position = (0, k * 10)
        world.step()
    assert positions(emitter) == approx([55 + 590j], abs=1e-2)


def test_tangential_turns_from_x_toward_y():
    assert accelerations(RadialForce(tangential=30), [5, 5j]) == approx([30j, -30])
    assert accelerations(Vortex((0, 0), 30, pull=10), [5, 5j]) == approx([30j - 10, -30 - 10j])


@pytest.mark.parametrize("step", STEPS)
def test_forward_braking_stops_without_reversing(step):
    emitter = run(RadialForce(forward=-100), velocity=70j, step=step)
    assert positions(emitter) == approx([24.5j], abs=0.02)
    assert velocities(emitter) == approx([0], abs=1e-4)


@pytest.mark.parametrize(
    ("options", "shares"),
    [
        ({}, [1, 1, 1]),
        ({"radius": 100}, [0.75, 0.5, 0]),
        ({"radius": 100, "falloff": "none"}, [1, 1, 0]),
        ({"radius": 100, "falloff": "inverse_square"}, [1, 1, 0.25]),
    ],
)
def test_attractor_falloff(options, shares):
    found = accelerations(Attractor((10, 0), 80, **options), [35, 60, 210])
    assert found == approx(-80 * np.array(shares))


@pytest.mark.parametrize("step", STEPS)
def test_a_planet_keeps_its_orbit_for_a_minute(step):
    sun = Attractor((0, 0), 10_000, radius=10, falloff="inverse_square")
    emitter = run(sun, points=[100], velocity=100j, seconds=60, step=step)
    assert abs(positions(emitter)) == approx(100, rel=1e-3)


@pytest.mark.parametrize("make", [Attractor, Seek])
@pytest.mark.parametrize("y_up", [False, True])
def test_points_are_in_the_world_unless_relative(make, y_up):
    def moved(**options):
        world = World(seed=1, y_up=y_up)
        effect = Effect(Emitter(burst=1, lifetime=9, behaviors=[make((100, 500), 20, **options)]))
        playing = world.play(effect, at=(100, 100), scale=2)
        world.step(60)
        return positions(playing.emitters[0]) - (100 + 100j)

    assert moved() == approx([10j], abs=1e-2)
    toward = (1 - 5j if y_up else 1 + 5j) / 26**0.5
    assert moved(relative=True) == approx([20 * toward], abs=1e-2)


def test_relative_points_turn_with_the_heading():
    attractor = Attractor((50, 0), 10, relative=True)
    assert accelerations(attractor, [7], position=(7, 0), heading=90) == approx([10j])


@pytest.mark.parametrize("step", STEPS)
def test_orbit_is_exact(step):
    circle = run(Orbit(90), points=[110], position=(10, 0), step=step)
    assert positions(circle) == approx([10 + 100j], abs=2e-3)
    spiral = run(Orbit(Curve(0, 180, seconds=1)), velocity=50, step=step)
    assert positions(spiral) == approx([50j], abs=2e-3)


@pytest.mark.parametrize("step", STEPS)
def test_orbit_with_a_radius_follows_the_emitter(step):
    orbit = Orbit(90, radius=Curve(100, 0), angle=180)
    world, emitter = start(orbit, points=[], burst=1, lifetime=2, gravity=(0, 900), step=step)
    assert positions(emitter) == approx([-100])
    emitter.position = (300, 0)
    world.step(round(1 / step))
    assert positions(emitter) == approx([300 - 50j], abs=1e-2)
    assert velocities(emitter) == approx([50 * np.pi / 2 + 50j], abs=0.05)


def test_orbit_can_circle_the_place_of_birth():
    world, emitter = start(Orbit(90, radius=10, follow=False), points=[])
    emitter.emit(400, at=(200, 0))
    world.step(20)
    arms = positions(emitter) - 200
    assert abs(arms) == approx(10, abs=1e-3)
    assert abs(arms.mean()) < 1.5


def test_a_local_orbit_turns_with_the_emitter():
    world, emitter = start(Orbit(0, radius=10, angle=0), points=[], burst=1, space="local")
    world.step()
    emitter.heading = 90
    world.step()
    assert positions(emitter) == approx([10j], abs=1e-4)


def test_turbulence_swirls_without_gathering_and_is_as_strong_as_asked():
    points, h = scatter(3000, 3000), 0.25
    here, right, left, down, up = (
        accelerations(Turbulence(100, 80), points + offset)
        for offset in (0, h, -h, h * 1j, -h * 1j)
    )
    divergence = (right - left).real + (down - up).imag
    curl = (right - left).imag - (down - up).real
    assert divergence.std() < 0.005 * curl.std()
    assert np.sqrt(np.mean(abs(here) ** 2)) == approx(100, rel=0.1)
    assert abs(here.mean()) < 5


@pytest.mark.parametrize(("speed", "changes"), [(0, False), (1, True)])
def test_turbulence_evolves_at_its_speed(speed, changes):
    world, emitter = start(Turbulence(speed=speed), points=[], lifetime=1.5 / 60)
    felt = []
    for _ in range(2):
        emitter.emit(1, at=(33, 44))
        world.step()
        felt += velocities(emitter).tolist()
        world.step(60)
    assert (felt[0] != felt[1]) == changes


def test_a_curved_path_hardly_depends_on_the_step():
    forces = Turbulence(200, 120), Vortex((50, 50), 100, 400)
    ends = [positions(run(*forces, points=scatter(50, 300), step=step)) for step in STEPS]
    assert ends[0] == approx(ends[2], abs=0.6)


def test_flow_field_matches_scipy():
    from scipy.ndimage import map_coordinates

    field, points = np.random.default_rng(1).normal(size=(3, 5, 2)), scatter(500, 80) - 10j
    cells = (points - (10 + 5j)) / 10
    where = [cells.imag - 0.5, cells.real - 0.5]
    expected = map_coordinates(field @ [1, 1j], where, order=1, mode="nearest")
    inside = (abs(cells.real - 2.5) <= 2.5) & (abs(cells.imag - 1.5) <= 1.5)
    found = accelerations(FlowField(field, 10, (10, 5), 7), points)
    assert found == approx(7 * expected * inside, abs=1e-3)


def test_flow_field_can_be_replaced_and_refuses_a_wrong_shape():
    flow = FlowField(np.zeros((1, 1, 2)))
    world, emitter = start(flow, points=[5 + 5j])
    flow.field = np.full((2, 3, 2), 60.0)
    with pytest.raises(ValueError, match=r"\(rows, columns, 2\), not \(4, 4\)"):
        flow.field = np.zeros((4, 4))
    world.step()
    assert velocities(emitter) == approx([1 + 1j])
