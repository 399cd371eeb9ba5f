"""Colliders against many moving things."""

import copy
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from collisions.scenes import FLOORS, SOLIDS, STAR, launch, points, velocities

from motes import (
    Bounce,
    Circle,
    Effect,
    Emitter,
    Field,
    Kill,
    Line,
    Polygon,
    Range,
    Rect,
    Seek,
    Sensor,
    StandardParticle,
    SubEmitter,
    Targets,
    World,
)

pygame = pytest.importorskip("pygame")


def sprite(x, y, w=16, h=16, *groups, **attributes):
    """A pygame sprite whose middle is at x, y."""
    made = pygame.sprite.Sprite(*groups)
    made.rect = pygame.Rect(x - w // 2, y - h // 2, w, h)
    vars(made).update(attributes)
    return made


def fire(behaviors, at, velocity=(0, 0), **options):
    """As `launch`, with a list that gathers the contacts."""
    heard = []
    return *launch(behaviors, at, velocity, on_contact=heard.extend, **options), heard


@pytest.mark.parametrize("fps", [20, 60, 144])
@pytest.mark.parametrize("collider", [Kill, Sensor])
@pytest.mark.parametrize("foe_speed", [0, 600])
def test_every_bullet_hits_once_at_any_frame_rate(fps, collider, foe_speed):
    foe = sprite(700, 100)
    starts = [(x * 1.37, 93 + x * 0.14) for x in range(100)]
    world, _, heard = fire([collider(Targets([foe]))], starts, (900, 0))
    for frame in range(fps):
        foe.rect.centerx = round(700 - foe_speed * frame / fps)
        world.update(1 / fps)
    assert sorted(event.id for event in heard) == list(range(100))
    assert all(event.target is foe and event.normal == (-1, 0) for event in heard)


@pytest.mark.parametrize("fps", [10, 60, 144])
def test_a_crossing_target_hits_only_what_it_meets_on_the_way(fps):
    """Both go at 600 px/s, at right angles: they meet if they reach the crossing within 16 px."""
    foe = SimpleNamespace(position=(0, -300), width=16, height=16)
    leads = np.arange(-40, 41, 10)
    step = (
        1 / 60 if fps < 144 else 1 / 48
    )  # a whole number of frames, as no time is given for moves
    world, _, heard = fire([Kill([foe])], [(-300 + d, 0) for d in leads], (600, 0), step=step)
    for frame in range(1, fps + 1):
        foe.position = 0, -300 + 600 * frame / fps
        world.update(1 / fps)
    assert sorted(leads[event.id] for event in heard) == [-10, 0, 10]


@pytest.fixture
def arcade(monkeypatch):
    """Headless, as the OpenGL tests need it: the first import decides for the whole process."""
    monkeypatch.setenv("ARCADE_HEADLESS", "True")
    return pytest.importorskip("arcade", exc_type=ImportError)


def test_each_kind_of_thing_is_read(arcade):
    plank = arcade.SpriteSolidColor(40, 10, 400, 100, angle=90)
    things = [
        sprite(0, 100, 20, 30),
        sprite(100, 100, radius=20),
        pygame.Rect(190, 70, 20, 60),
        Circle((300, 100), 5),
        plank,
        SimpleNamespace(x=500, y=100, radius=7),
        Line((590, 50), (610, 70)),
    ]
    for held in (things, *([thing] for thing in things)):  # each has a quick way of its own
        world, _, heard = fire([Kill(held)], [(x, 0) for x in range(0, 700, 100)], (0, 6000))
        world.step(2)
        tops = dict(zip(map(id, things), [85, 80, 70, 95, 80, 93, 60], strict=True))
        assert {id(e.target): e.point.y for e in heard} == pytest.approx(
            {id(thing): tops[id(thing)] for thing in held}, abs=0.01
        )


def test_an_arcade_sprite_turns_clockwise(arcade):
    planks = arcade.SpriteList(lazy=True)
    planks.append(arcade.SpriteSolidColor(100, 2, 0, 0, angle=45))
    world = World(y_up=True, engine="numpy")
    balls = world.add(Emitter(lifetime=None, behaviors=[Bounce(planks)]))
    balls.emit(1, at=(0, 50), vx=0, vy=-600)
    world.step(10)
    assert velocities(balls)[0] == pytest.approx((600, 0), abs=0.01)


def test_things_come_and_go_and_jump():
    group = pygame.sprite.Group()
    foes = Targets(group)
    world, mines, heard = fire([Kill(foes)], [(x, 0) for x in (100, 200, 300, 400)])
    world.step()
    foe = sprite(-50, 0, 16, 16, group)
    foe.rect.centerx = 150  # a newcomer's first move
    world.step()
    foe.rect.centerx = 250
    foes.teleport(foe)
    world.step()
    assert not heard
    foe.rect.centerx = 350
    world.step()
    assert [event.point.x for event in heard] == pytest.approx([300], abs=0.01)
    foe.rect.centerx = 450
    foe.kill()
    world.step()
    assert len(mines) == 3


def test_moves_made_while_the_world_was_empty_are_not_swept():
    foe, world = sprite(0, 0), World(engine="numpy")
    mine = Emitter(burst=1, lifetime=0.04, behaviors=[Kill([foe])])
    world.play(mine, at=(100, 0))
    world.step(5)
    foe.rect.centerx = 200
    world.step()
    world.play(mine, at=(100, 0))
    world.step()
    assert len(world) == 1


def test_a_child_and_a_prewarmed_emitter_meet_the_targets():
    floor = Targets([Rect(-99, 50, 198, 9)])
    drops = Emitter(lifetime=9, angle=90, speed=2000, behaviors=[Kill(floor)])
    world = World(engine="numpy")
    world.add(Emitter(rate=200, lifetime=0.02, prewarm=0.1, behaviors=[SubEmitter(drops)]))
    for _ in range(3):
        assert 0 < drops.particles.y.max() < 50
        world.step()


def test_newborns_are_swept_in_the_step_of_their_birth():
    world, walls = World(engine="numpy"), [Rect(5, -9, 1, 18), Rect(-9, 30, 18, 1)]
    shots = world.add(Emitter(rate=6000, angle=0, speed=6000, behaviors=[Kill(walls)]))
    world.step()
    assert 0 < shots.particles.x.max() < 5


def test_contains_works_in_a_behaviour(engine):
    zones = Targets([sprite(0, 0), Polygon(STAR, offset=(100, 0))])

    class Shy(StandardParticle):
        def update(self, p, dt):
            p.kill(zones.contains(p.position))

    world, motes = launch([], [(7, 7), (9, 7), (150, 50), (105, 90)], kind=Shy, engine=engine)
    world.step()
    assert motes.particles.id.tolist() == [1, 3]


def test_a_sprite_removed_in_the_callback_loses_no_event_and_is_not_hit_again():
    group = pygame.sprite.Group()
    first, second = sprite(100, 0, 16, 16, group), sprite(100, 50, 16, 16, group)
    heard = []

    def hit(events):
        for event in events:
            heard.append((event.id, event.target))
            event.target.kill()

    starts = [(80, 0), (80, 1), (80, 50), (65, 0)]
    world, bullets = launch([Kill(group)], starts, (900, 0), on_contact=hit)
    world.update(4 / 60)
    assert heard == [(0, first), (1, first), (2, second)]
    assert bullets.particles.id.tolist() == [3]


@pytest.mark.parametrize(
    ("things", "error", "message"),
    [
        ([object()], TypeError, "has no position"),
        ([pygame.sprite.Sprite()], TypeError, "has no position"),
        ([SimpleNamespace(position=(0, float("nan")))], ValueError, "must be finite"),
        ([Circle((0, 0), Range(1, 2))], TypeError, "plain numbers"),
        (iter([]), TypeError, "only once"),
        ({"a": 1}, TypeError, "values"),
        (3, TypeError, "takes a list"),
        ([Rect()] * 100_001, ValueError, "at most 100,000"),
    ],
)
def test_bad_things_are_refused(things, error, message):
    with pytest.raises(error, match=message):
        Targets(things)


def test_targets_have_no_inside_and_give_no_births():
    with pytest.raises(ValueError, match="one shape"):
        Bounce([Rect()], inside=True)
    with pytest.raises(TypeError, match="cannot be a Targets"):
        Emitter(shape=[Rect()])


def test_a_thing_that_goes_bad_stops_the_step_and_loses_nothing():
    foes = [sprite(100, 0)]
    world, bullets, heard = fire([Kill(foes)], (65, 0), (900, 0))
    world.step()
    foes.append(pygame.sprite.Sprite())
    with pytest.raises(TypeError, match="has no position"):
        world.step()
    assert points(bullets)[0] == pytest.approx((80, 0))
    foes.pop()
    world.step()
    assert [event.target for event in heard] == foes


def test_copies_share_the_targets():
    foes = Targets([sprite(0, 0)])
    emitter = Emitter(behaviors=[Kill(foes), Seek(foes)])
    played = World(engine="numpy").play(emitter).emitters[0]
    for twin in (emitter.copy(), copy.deepcopy(emitter), played):
        assert twin.behaviors[0].shape is twin.behaviors[1].target is foes
    walls = pickle.loads(pickle.dumps(Bounce([Rect(1, 2, 3, 4)]))).shape
    assert repr(walls) == "Targets([Rect(x=1, y=2, w=3, h=4)])"


@pytest.mark.parametrize("flip_x", [False, True])
@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("shape", [list, lambda things: things[0]], ids=["list", "lone"])
def test_a_scaled_and_mirrored_effect_hits_in_the_worlds_coordinates(flip_x, y_up, shape):
    way = np.array([-0.6 if flip_x else 0.6, -0.8 if y_up else 0.8])
    foe, heard = Circle((50, 20) + way * 300, 10), []
    behaviors = [Kill(shape([foe]), radius=2)]
    angle = np.degrees(np.arctan2(0.8, 0.6))
    shot = Emitter(burst=1, angle=angle, speed=100, size=4, lifetime=9, behaviors=behaviors)
    shot.on_contact = heard.extend
    world = World(y_up=y_up, engine="numpy")
    world.play(Effect(shot), at=(50, 20), scale=3, flip_x=flip_x)
    world.step(60)
    (event,) = heard
    assert event.point == pytest.approx((50, 20) + way * 290, abs=0.01)
    assert (event.x, event.y) == pytest.approx((50, 20) + way * 284, abs=0.01)
    assert event.normal == pytest.approx(-way, abs=1e-3)
    assert event.velocity == pytest.approx(way * 300, abs=0.01)
    assert (event.speed, event.size) == pytest.approx((300, 12), abs=0.01)


@pytest.mark.parametrize("count", [1, 33, 1500])
def test_the_first_box_on_each_path_is_the_one_that_brute_force_finds(count):
    random = np.random.default_rng(count)
    low, size = (
        random.uniform(0, 2000, (count, 2)),
        random.exponential(300 / count**0.5, (count, 2)),
    )
    size[0] = 1500, 3
    boxes = [Rect(*row) for row in np.hstack([low, size]).tolist()]
    starts, moves = random.uniform(0, 2000, (400, 2)), random.normal(0, 400, (400, 2))
    world, _, heard = fire([Kill(boxes)], starts, moves * 60)
    world.step()
    times = (np.stack([low, low + size])[:, None] - starts[:, None]) / moves[:, None]
    enter, leave = times.min(axis=0).max(axis=2), times.max(axis=0).min(axis=2)
    enter = np.where((enter < leave) & (enter < 1) & (leave > 0), np.maximum(enter, 0), np.inf)
    assert sorted(event.id for event in heard) == np.flatnonzero(enter.min(axis=1) < 1).tolist()
    assert len(heard) > 10
    for event in heard:
        assert enter[event.id, boxes.index(event.target)] == enter[event.id].min()


@pytest.mark.parametrize("name", SOLIDS)
def test_a_shape_in_a_list_bounces_as_it_does_alone(name):
    angles = np.linspace(0, 6.2, 40)
    ways = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    found = []
    for shape in (SOLIDS[name](), [Polygon(STAR, offset=(900, 0)), SOLIDS[name]()]):
        world, balls = launch([Bounce(shape, 0.5, radius=1)], ways * 90 + 51, ways * -600)
        world.step(10)
        found.append(np.hstack([points(balls), velocities(balls) / 60]))
    assert np.abs(found[0][:, 2:] + ways * 10).max(axis=1).min() > 0.1 or name == "mask"
    assert found[1] == pytest.approx(found[0], abs=0.02)


@pytest.mark.parametrize("name", FLOORS)
def test_particles_rest_on_and_ride_a_floor_in_a_list(name):
    floor = FLOORS[name]()
    world, balls = launch([Bounce([floor], 0)], [(-5, 99), (300, 99)], gravity=(0, 900))
    world.step(8)
    assert points(balls)[:, 1] == pytest.approx(100, abs=0.02)
    if name == "line":
        floor.a, floor.b = (-1000, 20), (1000, 20)
    elif "rect" in name:
        floor.y = 20
    elif name == "mask":
        floor.position = -1000, 20
    else:
        floor.offset = 0, -80
    world.step(2)
    assert points(balls)[:, 1] == pytest.approx(20, abs=0.02)


def test_a_particle_slides_over_the_seams_of_tiles_and_stays_in_a_pen_of_lines():
    tiles = [Rect(x, 100, 16, 16) for x in range(0, 320, 16)]
    world, balls = launch([Bounce(tiles, 0)], (3, 100), (600, 0), gravity=(0, 900))
    world.step(20)
    assert points(balls)[0] == pytest.approx((203, 100), abs=0.02)
    walls = [Line(a, b) for a, b in zip(STAR, STAR[1:] + STAR[:1], strict=True)]
    speeds = np.random.default_rng(1).normal(0, 2000, (300, 2))
    world, balls = launch([Bounce(walls, 0.7)], [(50, 50)] * 300, speeds, gravity=(0, 900))
    world.step(15)
    assert all(map(Polygon(STAR).contains, points(balls)))


def test_one_born_in_overlapping_things_gets_out():
    things = [Rect(0, 0, 50, 50), Circle((50, 25), 20)]
    world, balls = launch([Bounce(things)], [(45, 20), (10, 25), (60, 25)])
    world.step(3)
    assert not len(balls.hits(things, radius=0))


def test_a_polygon_may_join_a_running_list():
    things = [Rect(500, 0, 10, 10)]
    world, balls = launch([Kill(things)], [(50, 50), (5, 90)])
    world.step()
    things.append(Polygon(STAR))
    world.step()
    assert balls.particles.id.tolist() == [1]  # in its bounding box, but not in it


def test_a_snapshot_restores_where_the_things_were_coming_from():
    foe = sprite(0, 0)
    world, _, heard = fire([Kill([foe])], [(100, 0), (-100, 0)])
    world.step()
    snapshot = world.snapshot()
    for x in (200, -200, 200):
        foe.rect.centerx = x
        world.step()
        world.restore(snapshot)
    assert [event.id for event in heard] == [0, 1, 0]


class Homing(StandardParticle):
    damage = Field(5)
    seen = Field(-1)


def battle(engine):
    random = np.random.default_rng(3)
    group = pygame.sprite.Group(sprite(*random.uniform(0, 200, 2)) for _ in range(6))
    sprite(100, 100, 1, 1, group, radius=12)
    foes, walls, heard = Targets(group), [Line((0, 0), (200, 9)), Polygon(STAR)], []

    class Missile(Homing):
        def update(self, p, dt):
            super().update(p, dt)
            p.seen = p.nearest(foes).index

    behaviors = [
        Seek(foes, turn_rate=200),
        Bounce(walls),
        Sensor(foes, 2),
        Kill(Circle((0, 99), 9)),
    ]
    world = World(seed=2, engine=engine)
    missiles = world.add(Emitter(Missile, lifetime=None, speed=900, behaviors=behaviors))
    missiles.on_contact = lambda events: heard.extend(
        (e.id, e.point, e.normal, e.seen, e.target and foes_and_walls.index(e.target))
        for e in events
    )
    foes_and_walls = [*group, *walls]
    missiles.emit(6, at=random.uniform(0, 200, (6, 2)))
    for _ in range(3):
        for each in group:
            each.rect.move_ip(*random.integers(-9, 9, 2).tolist())
        world.update(2 / 60)
    return points(missiles).tobytes(), velocities(missiles).tobytes(), heard


@pytest.mark.parametrize("other", ["native", "python"])
def test_the_engines_agree_to_the_bit(other):
    expected = battle("numpy")
    assert len(expected[2]) > 3
    assert battle(other) == expected


def test_a_sub_emitter_sparks_on_a_target_and_death_names_it():
    foe, sparks, deaths = sprite(100, 0), Emitter(lifetime=1), []
    behaviors = [Kill([foe]), SubEmitter(sparks, on="contact", count=3)]
    world, _ = launch(behaviors, [(80, 0), (0, 50)], (900, 0), lifetime=0.1, on_death=deaths.extend)
    world.step(8)
    assert points(sparks) == pytest.approx(np.array([(92, 0)] * 3), abs=0.01)
    assert [event.target for event in deaths] == [foe, None]


def test_queries_agree_with_each_shape_alone():
    random = np.random.default_rng(5)
    shapes = [make() for make in SOLIDS.values()] + [Line((0, 90), (120, -10))]
    foes = Targets([*shapes, sprite(130, 20, 30, 10), sprite(130, 90, radius=9)])
    shapes += [Rect(115, 15, 30, 10), Circle((130, 90), 9)]
    _, motes = launch([], random.uniform(-20, 160, (500, 2)), size=Range(0, 9))
    expected = sorted([i, j] for j, shape in enumerate(shapes) for i in motes.hits(shape).tolist())
    assert motes.pairs(foes).tolist() == expected
    assert motes.hits(foes).tolist() == sorted({i for i, _ in expected})
    assert foes.contains((140, 22))
    assert not foes.contains((140, 42))
    assert foes.overlaps(Rect(135, 80, 9, 9))
    assert not foes.overlaps(Circle((140, 55), 9))
    assert motes.hits([]).tolist() == []
