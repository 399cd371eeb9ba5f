import math

import numpy as np
import pygame
import pytest
from collisions.scenes import FLOORS, SOLIDS, STAR, launch, points, velocities
from pytest import approx

from motes import (
    Behavior,
    Bounce,
    Circle,
    Effect,
    Emitter,
    Line,
    Mask,
    Particle,
    Polygon,
    Polyline,
    Range,
    Rect,
    World,
)

floors = pytest.mark.parametrize("floor", FLOORS.values(), ids=FLOORS)
steps = pytest.mark.parametrize("step", [1 / 30, 1 / 60, 1 / 240])
GRAVITY = (0, 980)


@pytest.mark.parametrize("wall", [Line((30, -50), (30, 50)), Rect(30, -50, 0, 100)], ids=repr)
def test_a_fast_particle_bounces_off_a_wall_of_no_width(wall, engine):
    contacts = []
    world, emitter = launch(
        [Bounce(wall)], (0, 0), (6000, 0), engine=engine, on_contact=contacts.append
    )
    world.step()
    assert points(emitter)[0] == approx((-40, 0), abs=1e-4)
    assert velocities(emitter).tolist() == [[-6000, 0]]
    (events,) = contacts
    assert events.point.tolist() == [[30, 0]]
    assert events.normal.tolist() == [[-1, 0]]
    assert events.speed.tolist() == [6000]


@floors
def test_a_particle_on_the_floor_slides_without_sinking_or_reporting(floor):
    contacts = []
    world, emitter = launch(
        [Bounce(floor(), restitution=0)],
        (0, 100),
        (10, 0),
        engine="native",
        gravity=GRAVITY,
        on_contact=contacts.append,
    )
    for _ in range(600):
        world.step()
        assert emitter.particles.y[0] == approx(100, abs=0.01)
    assert emitter.particles.x[0] == approx(100, abs=0.1)
    assert contacts == []


@floors
def test_an_elastic_ball_keeps_its_height_for_a_minute(floor):
    world, emitter = launch([Bounce(floor())], (5, 0), engine="native", gravity=GRAVITY)
    for _ in range(120):
        world.step(30)
        (_, y), (_, vy) = points(emitter)[0], velocities(emitter)[0]
        assert 100 - y + vy**2 / (2 * 980) == approx(100, rel=0.002)


@steps
def test_restitution_gives_the_closed_form_at_any_step(step):
    bounce = Bounce(FLOORS["line"](), restitution=0.5)
    world, emitter = launch([bounce], (0, 0), step=step, gravity=GRAVITY)
    world.step(round(0.6 / step))
    fall = math.sqrt(200 / 980)
    speed, since = 980 * fall / 2, 0.6 - fall
    assert emitter.particles.y[0] == approx(100 - speed * since + 490 * since**2, abs=0.01)
    assert emitter.particles.vy[0] == approx(980 * since - speed, abs=0.05)


@steps
def test_a_bounce_with_drag_mirrors_the_free_path(step):
    world, emitter = launch([Bounce(FLOORS["line"]())], (0, 0), (0, 700), step=step, drag=2)
    world.step(round(0.5 / step))
    assert emitter.particles.y[0] == approx(200 - 350 * (1 - math.exp(-1)), abs=0.3)
    assert emitter.particles.vy[0] == approx(-700 * math.exp(-1), abs=0.01)


@steps
def test_friction_stops_a_slide_where_coulomb_says(step):
    bounce = Bounce(FLOORS["line"](), restitution=0.3, friction=0.5)
    world, emitter = launch([bounce], (0, 100), (300, 0), step=step, gravity=GRAVITY)
    world.step(round(1 / step))
    assert emitter.particles.x[0] == approx(300**2 / 980, abs=0.1)
    assert velocities(emitter).tolist() == [[0, 0]]


@steps
def test_friction_takes_its_share_of_an_impact(step):
    bounce = Bounce(FLOORS["line"](), restitution=0.5, friction=0.2)
    world, emitter = launch([bounce], (0, 0), (400, 430), step=step)
    world.step(round(0.5 / step))
    after, since = 400 - 0.2 * 1.5 * 430, 0.5 - 100 / 430
    assert velocities(emitter)[0] == approx((after, -215), abs=0.01)
    assert emitter.particles.x[0] == approx(400 * 100 / 430 + after * since, abs=0.01)


@pytest.mark.parametrize("friction", [0, 0.3, 0.8])
def test_a_slope_holds_a_particle_only_if_friction_exceeds_its_gradient(friction):
    bounce = Bounce(Line((-400, -300), (800, 600)), restitution=0, friction=friction)
    world, emitter = launch([bounce], (40, 30), gravity=GRAVITY)
    world.step(60)
    slid = max(490 * (0.6 - 0.8 * friction), 0)
    assert points(emitter)[0] == approx((40 + 0.8 * slid, 30 + 0.6 * slid), abs=0.02 + slid / 1000)


@floors
@pytest.mark.parametrize("radius", [0, 6])
def test_bouncing_ends_in_perfect_rest(floor, radius):
    contacts = []
    bounce = Bounce(floor(), restitution=0.6, friction=0.4, radius=radius)
    at = np.random.default_rng(1).uniform((-100, 0), (100, 80), (50, 2))
    world, emitter = launch(
        [bounce], at, (80, 0), engine="native", gravity=GRAVITY, on_contact=contacts.append
    )
    world.step(200)
    settled, heard = points(emitter), len(contacts)
    world.step(101)
    assert settled[:, 1] == approx(100 - radius, abs=0.01)
    assert points(emitter) == approx(settled, abs=1e-4)
    assert not velocities(emitter).any()
    assert len(contacts) == heard > 0


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("radius", [0, 2])
def test_nothing_gets_through(name, inside, radius):
    shape, random = SOLIDS[name](), np.random.default_rng(2)
    at = random.uniform(-20, 120, (1500, 2))
    velocity = random.normal(size=at.shape) * 10 ** random.uniform(0, 4.5, (len(at), 1))
    behaviors = [
        Bounce(shape, Range(0, 1), Range(0, 0.3), inside, radius),
        Bounce(Rect(-30, -30, 160, 160), inside=True),
    ]
    size = max(2 * radius - 0.02, 0)
    world, emitter = launch(behaviors, at, velocity, engine="native", gravity=(90, 600), size=size)
    world.step(10)  # those that start on the wrong side are moved out
    for _ in range(40):
        world.step(3)
        assert len(emitter.hits(shape)) == (len(at) if inside else 0)
        assert (np.abs(points(emitter) - 50) <= 80).all()


@pytest.mark.parametrize("half_width", [3, 30, 100, 600])
@pytest.mark.parametrize("joined", [False, True])
def test_a_wedge_neither_leaks_nor_shakes(half_width, joined):
    corners = [(-half_width, 0), (0, 100), (half_width, 0)]
    shapes = [Polyline(corners)] if joined else [Line(*corners[:2]), Line(*corners[1:])]
    at = np.random.default_rng(3).uniform((-0.2 * half_width, 40), (0.2 * half_width, 70), (100, 2))
    behaviors = [Bounce(shape, restitution=0.4, friction=0.1) for shape in shapes]
    world, emitter = launch(behaviors, at, engine="native", gravity=GRAVITY)
    world.step(900)
    settled = points(emitter)
    world.step()
    assert np.abs(settled - (0, 100)).max() < 0.3
    assert points(emitter) == approx(settled, abs=0.002)
    assert np.abs(velocities(emitter)).max() < 0.01


@pytest.mark.parametrize("distance", [0, 60_000])
def test_a_shaken_outline_with_sharp_corners_holds_its_particles(distance):
    corners, random = np.array(STAR) * 3 + distance, np.random.default_rng(6)
    outline = Polyline([*corners, corners[0]])
    at = random.uniform(135, 165, (600, 2)) + distance
    velocity = random.normal(size=at.shape) * 10 ** random.uniform(0, 4, (len(at), 1))
    bounce = Bounce(outline, Range(0, 1), friction=0.05)
    world, emitter = launch([bounce], at, velocity, engine="native", gravity=(100, 900), size=0)
    for frame in range(200):
        outline.offset = 80 * math.sin(frame / 9), 60 * math.sin(frame / 5)
        world.step()
    assert len(emitter.hits(Polygon(corners, outline.offset))) == len(at)


def test_particles_can_be_wrapped_round_after_the_sweep():
    class Wrap(Behavior):
        def collide(self, p, dt):
            p.x %= 100

    world, emitter = launch([Bounce(Line((50, -9), (50, 9))), Wrap()], (95, 0), (600, 0))
    world.step(2)
    assert points(emitter)[0] == approx((15, 0), abs=1e-3)


def test_a_kind_that_moves_without_a_velocity_is_stopped_too():
    class Creeper(Particle):
        def update(self, p, dt):
            p.position += (60 * dt, 120 * dt)

    world, emitter = launch([Bounce(FLOORS["line"]())], (0, 90), kind=Creeper)
    world.step(30)
    assert points(emitter)[0] == approx((30, 100), abs=0.01)


def test_separate_walls_reflect_like_one_box():
    corners = [(0, 0), (100, 0), (100, 80), (0, 80)]
    walls = [Bounce(Line(corners[k - 1], corners[k])) for k in range(4)]
    random = np.random.default_rng(4)
    at, velocity = random.uniform(1, 79, (300, 2)), random.uniform(-3000, 3000, (300, 2))
    at[0], velocity[0] = (90, 70), (1200, 1200)  # straight into a corner
    world, emitter = launch(walls, at, velocity, engine="native")
    world.step(30)
    size = np.array([100, 80])
    folded = size - np.abs((at + velocity / 2) % (2 * size) - size)
    assert points(emitter) == approx(folded, abs=0.02)


def test_after_four_contacts_a_particle_stays_at_the_last():
    contacts = []
    bounce = Bounce(Rect(0, 0, 10, 10), inside=True)
    world, emitter = launch([bounce], (5, 5), (60000, 0), on_contact=contacts.append)
    world.step()
    assert contacts[0].point[:, 0].tolist() == [10, 0, 10, 0]
    assert points(emitter)[0] == approx((0, 5), abs=0.01)


def test_a_particle_slides_round_a_bowl_and_keeps_its_energy():
    contacts = []
    bounce = Bounce(Circle((0, 0), 100), restitution=0, inside=True)
    world, emitter = launch(
        [bounce], (0, 100), (300, 0), gravity=GRAVITY, on_contact=contacts.append
    )
    world.step(180)
    (x, y), velocity = points(emitter)[0], velocities(emitter)[0]
    assert math.hypot(x, y) == approx(100, abs=0.01)
    assert velocity @ velocity / 2 + 980 * (100 - y) == approx(300**2 / 2, rel=0.03)
    assert contacts == []


@pytest.mark.parametrize(
    "shape", [Rect(0, 0, 50, 50), Line((0, 0), (50, 0)), Polygon([(0, 0), (50, 0), (50, 50)])]
)
def test_a_radius_rounds_the_corners(shape):
    world, emitter = launch([Bounce(shape, radius=5)], (-3, -10), (0, 600))
    world.step()
    assert velocities(emitter)[0] == approx((-576, -168), abs=0.2)


def test_a_fountain_on_the_floor_rises():
    world, emitter = launch([Bounce(FLOORS["line"]())], (0, 100), (0, -300), gravity=GRAVITY)
    world.step(6)
    assert emitter.particles.y[0] == approx(100 - 30 + 4.9, abs=1e-3)


def test_nothing_slips_between_two_tiles():
    world, emitter = launch([Bounce(Mask(["#.", ".#"], cell=16))], (24, 8), (-960, 960))
    world.step()
    assert velocities(emitter).tolist() == [[960, -960]]


def test_a_tile_can_be_removed_while_running():
    mask = FLOORS["mask"]()
    world, emitter = launch([Bounce(mask, restitution=0)], [(10, 90), (30, 90)], gravity=GRAVITY)
    world.step(30)
    mask[:, 50] = False
    world.step(30)
    assert emitter.particles.y[0] > 200
    assert emitter.particles.y[1] == approx(100, abs=0.01)


MOVES = {
    "line": lambda shape, y: (setattr(shape, "a", (-1000, y)), setattr(shape, "b", (1000, y))),
    "rect": lambda shape, y: setattr(shape, "y", y),
    "flat rect": lambda shape, y: setattr(shape, "y", y),
    "polyline": lambda shape, y: setattr(shape, "offset", (0, y - 100)),
    "polygon": lambda shape, y: setattr(shape, "offset", (0, y - 100)),
    "mask": lambda shape, y: setattr(shape, "position", (-1000, y)),
}


@pytest.mark.parametrize("name", FLOORS)
def test_a_moving_shape_pushes_particles_ahead_without_compiling(name):
    shape = FLOORS[name]()
    world, emitter = launch([Bounce(shape)], [(5, 90), (25, 0)])
    plan = emitter._live_emitter().kernels
    for y in range(30, -400, -70):
        MOVES[name](shape, y)
        world.step()
    assert points(emitter) == approx(np.array([(5, y), (25, y)]), abs=0.02)
    assert not velocities(emitter).any()
    assert emitter._live_emitter().kernels is plan


def test_a_moving_shape_cannot_push_a_particle_through_a_wall():
    press = Circle((0, 0), 30)
    world, emitter = launch([Bounce(press), Bounce(FLOORS["line"]())], [(0, 95), (4, 95)])
    for y in range(0, 96, 5):
        press.center = (0, y)
        world.step()
        assert (emitter.particles.y <= 100).all()
    world.step(5)
    assert emitter.particles.x[1] > 29


def test_removing_a_behaviour_does_not_look_like_the_next_one_moving():
    walls = [Bounce(Line((x, -50), (x, 50))) for x in (-10, 10)]
    world, emitter = launch(walls, (0, 0))
    world.step()
    del emitter.behaviors[0]
    world.step()
    assert points(emitter).tolist() == [[0, 0]]


@pytest.mark.parametrize("scale", [1, 2.5])
def test_a_world_shape_stays_put_for_a_mirrored_and_scaled_effect(scale):
    contacts = []
    floor = Bounce(Line((-900, 20), (900, 20)), restitution=0, radius=2)
    recipe = Emitter(
        burst=1, gravity=GRAVITY, lifetime=9, behaviors=[floor], on_contact=contacts.append
    )
    world = World(y_up=True, engine="numpy")
    (emitter,) = world.play(Effect(recipe), at=(40, 300), scale=scale).emitters
    world.step(90)
    assert points(emitter)[0] == approx((40, 20 + 2 * scale), abs=0.01)
    assert contacts[0].point[0] == approx((40, 20), abs=1e-3)
    assert contacts[0].normal.tolist() == [[0, 1]]


@pytest.mark.parametrize("space", ["world", "local"])
def test_a_relative_shape_follows_the_emitter(space):
    floor = Bounce(Line((-50, 10), (50, 10)), restitution=0, relative=True)
    world, emitter = launch(
        [floor], (5000, 900), position=(5000, 900), gravity=GRAVITY, space=space
    )
    world.step(30)
    for y in range(870, 500, -30):
        emitter.position = (5000, y)
        world.step()
    assert emitter.particles.y[0] == approx(y + 10, abs=0.05)


def test_a_subclass_can_choose_when_to_collide():
    class Late(Bounce):
        def collide(self, p, dt):
            if p.id == 1:
                super().collide(p, dt)

    world, emitter = launch([Late(FLOORS["line"]())], [(0, 95)] * 2, (0, 600))
    world.step()
    assert emitter.particles.y == approx([105, 95], abs=1e-3)


def test_a_pygame_rect_is_a_shape():
    bounce = Bounce(pygame.Rect(0, 100, 50, 10))
    bounce.shape = pygame.FRect(10, 0.5, -10, 4)
    assert repr(bounce) == "Bounce(shape=Rect(y=0.5, w=10, h=4))"


def test_a_line_has_no_inside():
    with pytest.raises(ValueError, match="Line has no inside"):
        Bounce(Line(), inside=True)


@pytest.mark.parametrize("name", [*SOLIDS, "line"])
def test_the_engines_agree_to_the_bit(name):
    random, results = np.random.default_rng(5), []
    at, velocity = random.uniform(-10, 110, (8, 2)), random.uniform(-2000, 2000, (8, 2))
    for engine in ("native", "numpy", "python"):
        shape = SOLIDS[name]() if name in SOLIDS else Line((0, 20), (100, 90))
        behaviors = [Bounce(shape, 0.7, 0.2, radius=1.5), Bounce(Circle((50, 50), 90), inside=True)]
        world, emitter = launch(behaviors, at, velocity, engine=engine, gravity=GRAVITY, drag=0.3)
        world.step(4)
        results.append(np.hstack([points(emitter), velocities(emitter)]).tobytes())
    assert len(set(results)) == 1


def test_a_relative_shape_turns_with_its_effect(engine):
    wall = Bounce(Line((30, -50), (30, 50)), relative=True)
    world = World(step=0.1, engine=engine)
    playback = world.play(Emitter(burst=1, angle=0, speed=100, behaviors=[wall]), rotation=90)
    world.step(5)
    (particle,) = playback.emitters[0]
    assert (*particle.position, *particle.velocity) == pytest.approx((0, 10, 0, -100), abs=0.01)
