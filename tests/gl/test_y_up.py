"""An effect of one convention in a world of the other. None of this needs OpenGL.

Most tests do the same in two worlds, with every y mirrored in the second, and expect mirror images.
"""

import numpy as np
import pytest
from gl.pictures import BACKGROUND, CORNERS, SIZE, box, error_between, on_canvas, spray, still

import motes
from motes import (
    AlignToVelocity,
    Attractor,
    Bounce,
    Circle,
    Effect,
    Emitter,
    Kill,
    Line,
    Mask,
    Range,
    Rect,
    Seek,
    SubEmitter,
    Trail,
    Vortex,
    World,
)

HEIGHT = SIZE[1]
TILES = ["#......#", "#......#", "#.##...#", "#......#", "#....#.#", "########"]  # 20 px each


class Side:
    """One of the two worlds. Tests write every position as the y-down one sees it."""

    def __init__(self, y_up):
        self.world, self.y_up, self.sign = World(seed=5, y_up=y_up), y_up, -1 if y_up else 1

    def at(self, x, y):
        return x, HEIGHT - y if self.y_up else y

    def rect(self, x, y, width, height):
        return Rect(*self.at(x, y + height * self.y_up), width, height)

    def play(self, *emitters, at=(70, 40), rotation=0, **options):
        effect = Effect(*emitters)
        return self.world.play(effect, self.at(*at), rotation=rotation * self.sign, **options)

    def state(self, emitter):
        p = emitter.particles
        return np.stack(
            [*self.at(p.x, p.y), p.vx, p.vy * self.sign, p.rotation * self.sign, p.size]
        )


def assert_mirrored(scenario, steps=30):
    """`scenario(side)` sets a world up, and may return a function to call before each step."""
    sides = Side(False), Side(True)
    for side in sides:
        each_step = scenario(side)
        for step in range(steps):
            if callable(each_step):
                each_step(step)
            side.world.step()
    down, up = sides
    assert len(down.world) == len(up.world) > 0
    for one, other in zip(down.world.emitters, up.world.emitters, strict=True):
        assert up.at(*other.position) == pytest.approx(tuple(one.position), abs=1e-3)
        np.testing.assert_allclose(up.state(other), down.state(one), atol=0.05)
    assert error_between(on_canvas(down.world), on_canvas(up.world)) < 0.5


def fountain(**settings):
    return spray(**{"position": (10, 5), "angle": Range(-120, -30), **settings})


def test_an_emitter_added_directly_uses_the_worlds_numbers():
    world = World(y_up=True)
    emitter = world.add(Emitter(position=(10, 20), burst=1, angle=90, speed=30, gravity=(0, -8)))
    world.step(30)
    assert (emitter.particles.x[0], emitter.particles.y[0]) == pytest.approx((10, 34))


@pytest.mark.parametrize("world_up", [False, True])
@pytest.mark.parametrize("effect_up", [False, True])
def test_what_falls_in_its_own_frame_falls_on_the_screen(world_up, effect_up):
    drop = Emitter(burst=1, lifetime=2, image=CORNERS, gravity=(0, -80 if effect_up else 80))
    world = World(y_up=world_up)
    playing = world.play(Effect(drop, y_up=effect_up), at=(80, 60))
    world.step(60)
    (particle,) = playing.emitters[0]
    assert (particle.y, particle.vy) == pytest.approx((20, -80) if world_up else (100, 80))
    assert box(on_canvas(world)) == (75, 97, 85, 103)
    assert tuple(on_canvas(world)[97, 75]) == (255, 0, 0)  # upright


@pytest.mark.parametrize("y_up", [False, True])
def test_positive_rotation_turns_x_toward_y(y_up):
    picture = on_canvas(still((80, 60), y_up, rotation=90))
    upright = on_canvas(still((80, 60), y_up))[57:63, 75:85]
    assert abs(picture[55:65, 77:83] - np.rot90(upright, 1 if y_up else -1)).max() <= 1


@pytest.mark.parametrize("pose", [{}, {"rotation": 40}, {"scale": 0.6, "rotation": -100}])
def test_playing(pose):
    shaped = {"shape": Rect(0, 0, 20, 10), "behaviors": [AlignToVelocity()], "trail": Trail()}
    assert_mirrored(lambda side: side.play(fountain(), fountain(**shaped), **pose))


@pytest.mark.parametrize("space", ["world", "local"])
def test_moving_turning_and_teleporting(space):
    def scenario(side):
        playing = side.play(fountain(space=space, inherit_velocity=0.3), fountain(space=space))

        def each_step(step):
            if step < 10:
                playing.position = side.at(70 + step, 40 + 2 * step)
                playing.rotation = 3 * step * side.sign
            elif step == 12:
                playing.teleport(side.at(40, 70))
                assert tuple(playing.position) == side.at(40, 70)
            elif step == 15:
                playing.emitters[0].position = side.at(90, 30)
                playing.emitters[1].teleport(side.at(20, 90))
                playing.emitters[1].heading = 25 * side.sign

        return each_step

    assert_mirrored(scenario)


def test_emitting_and_writing_particles():
    def scenario(side):
        (emitter,) = side.play(fountain(rate=0), scale=1.5).emitters
        emitter.emit(2, at=side.at(30, 20))
        emitter.emit(2, at=np.array([side.at(50, 25), side.at(60, 90)]))
        emitter.emit(1, y=side.at(0, 70)[1], vy=-20 * side.sign, rotation=15 * side.sign)
        np.testing.assert_allclose(side.state(emitter)[1], [20, 20, 25, 90, 70], atol=1e-3)
        emitter.particles.y = emitter.particles.y + 5 * side.sign
        emitter.particles.vy = 10 * side.sign

    assert_mirrored(scenario)


def test_hits_and_pairs_are_in_the_worlds_coordinates():
    world = World(y_up=True)
    (mirrored,) = world.play(Effect(Emitter(size=2)), at=(0, 100)).emitters
    direct = world.add(Emitter(size=2))
    mirrored.emit(3, at=np.array([(10, 10), (10, 110), (10, 190)]))
    direct.emit(1, at=(10, 190))
    assert mirrored.hits(Rect(0, 0, 20, 20)).tolist() == [0]
    assert mirrored.hits(Circle((10, 190), 3)).tolist() == [2]
    assert mirrored.pairs(direct).tolist() == [[2, 0]]


def test_events_are_in_the_worlds_coordinates():
    contacts, deaths = [], []
    world = World(y_up=True)
    floor = Kill(Line((0, 10), (100, 10)))
    drop = Emitter(burst=1, angle=90, speed=120, behaviors=[floor])  # downward, as y is in Effect
    drop.on_contact, drop.on_death = contacts.append, deaths.append
    world.play(Effect(drop), at=(40, 71))
    world.step(40)
    for (events,) in (contacts, deaths):
        np.testing.assert_allclose(events.point, [(40, 10)], atol=0.02)
        np.testing.assert_allclose(events.normal, [(0, 1)], atol=1e-6)
        assert events.speed[0] == pytest.approx(120)


@pytest.mark.parametrize("scale", [1, 1.5])
def test_a_y_down_effect_bounces_on_the_worlds_tile_map(scale):
    def scenario(side):
        tiles = Bounce(Mask(TILES, 20, y_up=side.y_up), restitution=0.6, radius=1)
        sparks = fountain(gravity=(0, 300), lifetime=3, behaviors=[tiles])
        (emitter,) = side.play(sparks, at=(60, 15), scale=scale).emitters

        def each_step(step):
            x, y, *_ = side.state(emitter)
            solid = np.array([list(row) for row in TILES]) == "#"
            assert not solid[(y // 20).astype(int), (x // 20).astype(int)][y > 0].any()
            assert step < 79 or y.max() > 90

        return each_step

    assert_mirrored(scenario, 80)


@pytest.mark.parametrize(
    "behavior",
    [
        lambda side: Attractor(side.at(30, 90), 400),
        lambda side: Attractor((-20, 30), 400, relative=True),
        lambda side: Vortex((-20, 30), 200, relative=True),
        lambda side: Seek(side.at(30, 90)),
        lambda side: Kill(side.rect(85, 0, 50, 35)),
        lambda side: Bounce(side.rect(50, 25, 60, 40), inside=True),
        lambda side: Bounce(Line((-50, -12), (50, -20)), relative=True),
        lambda side: SubEmitter(fountain(rate=0, inherit_velocity=0.5), "life", rate=5),
    ],
)
def test_behaviours_with_points_and_shapes(behavior):
    assert_mirrored(lambda side: side.play(fountain(behaviors=[behavior(side)])))


@pytest.mark.parametrize(("name", "upward"), [("fire", True), ("rain", False)])
def test_fire_rises_and_rain_falls(name, upward):
    world = World(seed=2, y_up=True, engine="numpy")
    playing = world.play(motes.preset(name), at=(160, 90))
    world.step(20)
    assert (playing[name].particles.vy.mean() > 0) == upward


def test_the_picture_is_the_one_that_pygame_shows():
    import pygame

    down, up = Side(False), Side(True)
    for side in (down, up):
        side.play(fountain(trail=Trail()))
        side.world.step(40)
    surface = pygame.Surface(SIZE, depth=32)
    surface.fill(BACKGROUND)
    down.world.draw(surface)
    shown = pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)
    assert error_between(on_canvas(up.world), shown) < 0.5
